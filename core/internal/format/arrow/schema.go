package arrow

import (
	"reflect"
	"strconv"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// The members of the union Type.
const (
	typeNull = 1 + iota
	typeInt
	typeFloatingPoint
	typeBinary
	typeUtf8
	typeBool
	typeDecimal
	typeDate
	typeTime
	typeTimestamp
	typeInterval
	typeList
	typeStruct
	typeUnion
	typeFixedSizeBinary
	typeFixedSizeList
	typeMap
	typeDuration
	typeLargeBinary
	typeLargeUtf8
	typeLargeList
	typeRunEndEncoded
	typeBinaryView
	typeUtf8View
	typeListView
	typeLargeListView
)

// timeUnits are the members of TimeUnit.
var timeUnits = []table.Unit{table.Seconds, table.Millis, table.Micros, table.Nanos}

// layout is how an array's buffers hold its values.
type layout uint8

const (
	nulls layout = iota
	bits
	words
	fixedStrings
	offsetStrings
	viewStrings
	lists
	fixedLists
	viewLists
	structs
	sparseUnion
	denseUnion
	runs
	encoded // by a dictionary
)

// bufferCounts has the buffers of each layout after its bitmap of nulls, and but for those that views point into.
var bufferCounts = [...]int{bits: 1, words: 1, fixedStrings: 1, offsetStrings: 2, viewStrings: 1, lists: 1, viewLists: 2, sparseUnion: 1, denseUnion: 2, encoded: 1}

// field is a type as it is stored.
type field struct {
	name   string
	layout layout
	// width is the bytes of a value, an offset or an index, or the items of a fixed list.
	width    int
	unsigned bool
	scalar   columnar.Scalar
	children []*field
	isMap    bool
	typeIDs  []int64 // of a union's children

	dictionary int64  // the id of an encoded field's
	values     *field // and the type of that
}

// schemaReader makes fields of a Schema.
type schemaReader struct {
	limits       columnar.SchemaLimits
	dictionaries map[int64]*field
}

func (r *schemaReader) read(schema object) (fields []*field, err error) {
	r.dictionaries = map[int64]*field{}
	err = guard(func() (err error) {
		if schema.first(littleEndian) != littleEndian {
			return columnar.NotRead("big-endian Arrow", "have an Arrow library on a little-endian machine write it again")
		}
		fields, err = r.fields(schema, schemaFields, 0)
		return err
	})
	return fields, err
}

func (r *schemaReader) fields(parent object, slot, depth int) (fields []*field, err error) {
	for i := range parent.count(slot) {
		f, err := r.field(parent.element(slot, i), depth)
		if err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	return fields, nil
}

func (r *schemaReader) field(o object, depth int) (*field, error) {
	if err := r.limits.Enter(depth); err != nil {
		return nil, err
	}
	name, err := r.limits.Name("", string(o.vector(fieldName, 1)))
	if err != nil {
		return nil, err
	}
	f := new(field)
	if f.children, err = r.fields(o, fieldChildren, depth+1); err != nil {
		return nil, err
	}
	if err := f.setType(o.byte(fieldKind), o.child(fieldType)); err != nil {
		return nil, columnar.InColumn(err, name)
	}
	f.extend(extensionOf(o))
	if o.has(fieldDictionary) {
		const id, indexType = 0, 1
		encoding := o.child(fieldDictionary)
		f = &field{layout: encoded, width: 4, dictionary: encoding.long(id), values: f}
		if encoding.has(indexType) {
			f.setInteger(encoding.child(indexType))
		}
		if other := r.dictionaries[f.dictionary]; f.width == 0 || other != nil && !reflect.DeepEqual(other, f.values) {
			return nil, columnar.InColumn(errType(), name)
		}
		r.dictionaries[f.dictionary] = f.values
	}
	f.name = name
	return f, nil
}

func errType() error { return columnar.Damaged("a column has no valid type") }

func extensionOf(o object) []byte {
	const key, value, most = 0, 1, 64
	for i := range min(o.count(fieldMetadata), most) {
		if pair := o.element(fieldMetadata, i); string(pair.vector(key, 1)) == "ARROW:extension:name" {
			return pair.vector(value, 1)
		}
	}
	return nil
}

// extend applies the canonical extension types that change what the stored values mean.
func (f *field) extend(extension []byte) {
	switch stored := f.scalar.Field.Type; {
	case string(extension) == "arrow.uuid" && f.layout == fixedStrings && stored == table.Bytes && f.width == 16:
		f.scalar = columnar.Typed(table.Text, columnar.UUID)
	case string(extension) == "arrow.json" && (f.layout == offsetStrings || f.layout == viewStrings) && stored == table.Text:
		f.scalar = columnar.JSONText
	case string(extension) == "arrow.bool8" && f.layout == words && f.width == 1:
		f.scalar = columnar.Typed(table.Bool, columnar.Flag)
	}
}

// setInteger leaves the width zero if it is not valid.
func (f *field) setInteger(t object) {
	const bitWidth, isSigned = 0, 1
	f.width, f.unsigned = 0, t.byte(isSigned) == 0
	if size := t.integer(bitWidth, 0); size == 8 || size == 16 || size == 32 || size == 64 {
		f.width = size / 8
	}
}

func (f *field) setScalar(l layout, width int, scalar columnar.Scalar) {
	f.layout, f.width, f.scalar = l, width, scalar
}

// setType takes the type's own table, whose slots and defaults are in Schema.fbs.
// A member of an enumeration that is out of range panics, as an offset would.
func (f *field) setType(kind int, t object) (err error) {
	text, bytes := columnar.Typed(table.Text, columnar.AsIs), columnar.Typed(table.Bytes, columnar.AsIs)
	valid := len(f.children) == 0
	switch kind {
	case typeNull:
		f.scalar = columnar.Typed(table.Text, columnar.Nothing)
	case typeBool:
		f.setScalar(bits, 0, columnar.Typed(table.Bool, columnar.AsIs))
	case typeInt:
		f.setInteger(t)
		f.layout, f.scalar, valid = words, columnar.Typed(table.Int32, columnar.AsIs), valid && f.width > 0
		if f.width == 8 && f.unsigned {
			f.scalar = columnar.Typed(table.Text, columnar.Uint64)
		} else if f.width == 8 || f.width == 4 && f.unsigned {
			f.scalar.Field.Type = table.Int64
		}
	case typeFloatingPoint:
		*f = []field{
			{layout: fixedStrings, width: 2, scalar: columnar.Typed(table.Float32, columnar.Half)},
			{layout: words, width: 4, scalar: columnar.Typed(table.Float32, columnar.Single)},
			{layout: words, width: 8, scalar: columnar.Typed(table.Float64, columnar.AsIs)},
		}[t.first(0)]
	case typeDecimal:
		size := t.integer(2, 128)
		f.layout, f.width, valid = fixedStrings, size/8, valid && (size == 32 || size == 64 || size == 128 || size == 256)
		f.scalar, err = columnar.Decimal(columnar.DecimalLittle, t.integer(0, 0), t.integer(1, 0))
	case typeDate:
		unit := t.first(1)
		f.setScalar(words, 4+4*unit, columnar.Typed(table.Date, []columnar.Storage{columnar.AsIs, columnar.DateMillis}[unit]))
	case typeTime:
		size := t.integer(1, 32)
		f.setScalar(words, size/8, columnar.Timed(table.LocalTime, timeUnits[t.first(1)]))
		valid = valid && (size == 32 || size == 64)
	case typeTimestamp:
		f.setScalar(words, 8, columnar.Timed(table.LocalDateTime, timeUnits[t.first(0)]))
		if zone := t.vector(1, 1); len(zone) > 0 {
			f.scalar.Field.Type = table.Instant
		}
	case typeDuration:
		f.setScalar(words, 8, columnar.Scalar{Storage: columnar.Duration, Unit: timeUnits[t.first(1)]})
	case typeInterval:
		*f = []field{
			{layout: words, width: 4, scalar: columnar.Typed(table.Text, columnar.Months)},
			{layout: fixedStrings, width: 8, scalar: columnar.Typed(table.Text, columnar.DayMillis)},
			{layout: fixedStrings, width: 16, scalar: columnar.Typed(table.Text, columnar.MonthDayNanos)},
		}[t.first(0)]
	case typeFixedSizeBinary:
		f.setScalar(fixedStrings, t.integer(0, 0), bytes)
	case typeBinary:
		f.setScalar(offsetStrings, 4, bytes)
	case typeLargeBinary:
		f.setScalar(offsetStrings, 8, bytes)
	case typeBinaryView:
		f.setScalar(viewStrings, 0, bytes)
	case typeUtf8:
		f.setScalar(offsetStrings, 4, text)
	case typeLargeUtf8:
		f.setScalar(offsetStrings, 8, text)
	case typeUtf8View:
		f.setScalar(viewStrings, 0, text)
	default:
		valid, err = f.setNested(kind, t)
	}
	if err == nil && (!valid || f.width < 0) {
		return errType()
	}
	return err
}

func (f *field) setNested(kind int, t object) (valid bool, err error) {
	valid = len(f.children) == 1
	switch kind {
	case typeList:
		f.layout, f.width = lists, 4
	case typeLargeList:
		f.layout, f.width = lists, 8
	case typeListView:
		f.layout, f.width = viewLists, 4
	case typeLargeListView:
		f.layout, f.width = viewLists, 8
	case typeFixedSizeList:
		f.layout, f.width = fixedLists, t.integer(0, 0)
	case typeMap:
		f.layout, f.width, f.isMap = lists, 4, true
		valid = valid && f.children[0].layout == structs && len(f.children[0].children) == 2
	case typeStruct:
		f.layout, valid = structs, true
	case typeRunEndEncoded:
		f.layout, valid = runs, len(f.children) == 2 && f.children[0].layout == words
	case typeUnion:
		const typeIDs, most = 1, 128
		var ids columnar.Vector
		stated := t.vector(typeIDs, 4)
		ids.AppendIntegers(stated[:min(len(stated), 4*most)], 4)
		for i := 0; i < len(f.children) && len(stated) == 0; i++ {
			ids.Words = append(ids.Words, int64(i))
		}
		f.layout, f.typeIDs = []layout{sparseUnion, denseUnion}[t.first(0)], ids.Words
		valid = len(f.typeIDs) == len(f.children)
	default:
		err = columnar.NotRead("Arrow's type number "+strconv.Itoa(kind), "write the file without this column")
	}
	return valid, err
}

// plain returns the type of the field's values, whatever their encoding.
func (f *field) plain() *field {
	switch f.layout {
	case encoded:
		return f.values.plain()
	case runs:
		return f.children[1].plain()
	}
	return f
}

// parts returns the fields of the children of a plain field's Node.
func (f *field) parts() []*field {
	if f.isMap {
		return f.children[0].children
	}
	return f.children
}

func (f *field) newNode() *columnar.Node {
	plain := f.plain()
	node := &columnar.Node{Name: f.name, Scalar: plain.scalar}
	switch plain.layout {
	case lists, fixedLists, viewLists:
		node.Shape = columnar.List
		if plain.isMap {
			node.Shape = columnar.Map
		}
	case structs:
		node.Shape = columnar.Struct
	case sparseUnion, denseUnion:
		node.Shape = columnar.Union
	}
	for _, part := range plain.parts() {
		node.Children = append(node.Children, part.newNode())
	}
	return node
}
