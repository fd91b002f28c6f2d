package expr

import (
	"math"
	"slices"

	"rowmill/core/internal/expr/geometry"
	"rowmill/core/internal/table"
)

// output turns the values of a step into a column.
type output struct {
	field  table.Field
	shared int // the input column that it is, from 1, or 0
	step   *step

	sharing bool // in this Batch
	values  []value
	builder builder
}

func (c *compiler) newOutput(f *field) output {
	o := output{step: f.step}
	if c.env.AsText && f.step.column == 0 {
		o.step = c.asWritten(f.step)
	}
	o.step = c.asWKT(o.step)
	s := o.step.shape
	if c.plain && !c.env.AsText && s.kinds&kindDouble != 0 && s.kinds&^kindNumber == 0 {
		s.kinds = kindDouble // as for max of whole numbers and decimals
	}
	o.field = table.Field{Type: typeOfKinds(s.kinds)}
	if o.field.Type != table.Text && s.kinds&(kindDate|kindWall|kindClock) != 0 {
		o.field.Unit = s.unit
	}
	if s.kinds == kindList || s.kinds == kindMap {
		o.field.Item, o.field.Separator = typeOfKinds(s.items&^kindContainer), ","
		if s.items&kindContainer != 0 {
			o.field.Item = table.Text
		}
		o.builder.items = &builder{kinds: s.items, Column: table.Column{Field: table.Field{Type: o.field.Item}}}
	}
	if s.kinds == kindMap {
		o.field.Key = typeOfKinds(s.keys)
		o.builder.keys = &builder{kinds: s.keys, Column: table.Column{Field: table.Field{Type: o.field.Key}}}
	}
	if column := f.step.column; column > 0 && column <= len(c.env.Schema) && !f.TextOnly && !c.json {
		o.field, o.shared = c.env.Schema[column-1], column
	}
	o.field.Name = f.Name
	o.builder.kinds, o.builder.Field = s.kinds, o.field
	return o
}

// typeOfKinds is Text for kinds that no one type holds.
func typeOfKinds(kinds kind) table.Type {
	switch kinds {
	case kindBool:
		return table.Bool
	case kindInt:
		return table.Int32
	case kindLong, kindWhole:
		return table.Int64
	case kindFloat:
		return table.Float32
	case kindDouble:
		return table.Float64
	case kindDate:
		return table.Instant
	case kindWall, kindWall | kindDay:
		return table.LocalDateTime
	case kindDay:
		return table.Date
	case kindClock:
		return table.LocalTime
	case kindBytes:
		return table.Bytes
	case kindPoint, kindGeometry, kindSpatial:
		return table.Geometry
	case kindList:
		return table.List
	case kindMap:
		return table.Map
	}
	return table.Text
}

// stored returns a value as the Ints of a column hold it.
func (v value) stored(field table.Field) int64 {
	switch {
	case field.Type == table.Date:
		return v.whole() / millisPerDay
	case field.Unit != table.Millis:
		return v.ticks(field.Unit)
	}
	return v.whole()
}

// typeCheck rejects a row on which a word among numbers or times has come
// through to a column of their type, or to the items of one.
func (o *output) typeCheck(f *field) check {
	isText := func(v value) bool { return v.kind == kindText }
	c := check{of: f, remedy: "correct the value, or make it null with --null"}
	c.reason = "is not of the type " + o.field.Type.String()
	c.firstFailure = func(_ *machine, values []value) int { return slices.IndexFunc(values, isText) }
	if o.field.Type == table.List && o.field.Item != table.Text {
		c.reason = "has an item that is not of the type " + o.field.Item.String()
		c.firstFailure = func(m *machine, values []value) int {
			return slices.IndexFunc(values, func(v value) bool { return v.kind == kindList && slices.ContainsFunc(m.contents(v), isText) })
		}
	}
	return c
}

func (o *output) begin(b *table.Batch) {
	o.values, o.sharing = o.values[:0], o.shared > 0 && o.shared <= len(b.Columns)
}

func (o *output) collect(rows int) {
	if !o.sharing {
		o.values = append(o.values, o.step.out[:rows]...)
	}
}

func (o *output) finish(m *machine, b *table.Batch) table.Column {
	if o.sharing {
		column := b.Columns[o.shared-1]
		column.Name = o.field.Name
		return column
	}
	if o.step.shape.depth > 1 {
		o.rejectTooLarge(m, b)
	}
	for row, dropped := range b.Dropped {
		if dropped {
			o.values[row] = value{}
		}
	}
	m.limit = math.MaxInt
	o.builder.build(m, o.values)
	return o.builder.Column
}

// rejectTooLarge rejects lists of lists that are too vast to print, as they can
// be when they share their items.
func (o *output) rejectTooLarge(m *machine, b *table.Batch) {
	start := len(m.text)
	for row, v := range o.values {
		m.limit = m.size() + roomPerRow
		if v.is(kindContainer) {
			m.limit += roomPerInputByte * valueSize * len(m.contents(v))
			m.write(v, asCell)
		}
		if m.full() {
			b.Reject(row, tooLarge)
		}
		m.text = m.text[:start]
	}
}

// builder fills a column whose slices it owns, except for Data.
type builder struct {
	table.Column
	kinds       kind
	items, keys *builder
	gathered    []value // for a builder of items or keys
}

func (b *builder) isMixed() bool { return b.Type == table.Text && b.kinds&^kindText != 0 }

func resize[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

func (b *builder) build(m *machine, values []value) {
	b.Null = b.Null[:0]
	for row, v := range values {
		if v.isNull() {
			if len(b.Null) == 0 {
				b.Null = append(b.Null, make([]bool, len(values))...)
			}
			b.Null[row] = true
		}
	}
	switch b.Type {
	case table.Text, table.Bytes, table.Geometry:
		b.buildTexts(m, values)
	case table.List, table.Map:
		b.buildContainers(m, values)
	case table.Float32, table.Float64:
		floats := resize(b.Floats, len(values))
		for row, v := range values {
			floats[row] = v.number()
		}
		b.Floats = floats
	default:
		ints := resize(b.Ints, len(values))
		for row, v := range values {
			ints[row] = v.stored(b.Field)
		}
		b.Ints = ints
	}
}

// buildTexts points into the buffer that holds all the values, if one does,
// and otherwise prints the rest into the machine's own.
func (b *builder) buildTexts(m *machine, values []value) {
	stored := kindText
	if b.Type == table.Bytes {
		stored = kindBytes
	}
	buffer := commonBuffer(values, stored)
	spans := resize(b.Spans, len(values))
	for row, v := range values {
		start := uint32(len(m.text))
		switch {
		case v.isNull(), v.kind == stored && v.extra == buffer:
			spans[row] = v.span()
			continue
		case v.kind == stored:
			m.text = append(m.text, m.bytes(v)...)
		case v.kind == kindPoint:
			m.text = geometry.AppendPoint(m.text, m.points[v.bits])
		default:
			m.write(v, asCell)
		}
		spans[row] = table.Span{Start: start, End: uint32(len(m.text))}
	}
	b.Spans, b.Data = spans, slices.Clip(m.buffer(buffer))
	if b.isMixed() && b.kinds&(kindBool|kindNumber) != 0 {
		b.Literal = resize(b.Literal, len(values))
		for row, v := range values {
			b.Literal[row] = v.is(kindBool|kindWhole) || v.is(kindReal) && math.Abs(v.real()) <= math.MaxFloat64
		}
	}
}

// commonBuffer returns the input buffer of which all values are spans, or 0.
func commonBuffer(values []value, stored kind) (buffer uint32) {
	for _, v := range values {
		if v.isNull() {
			continue
		}
		if v.kind != stored || v.extra == 0 || buffer != 0 && v.extra != buffer {
			return 0
		}
		buffer = v.extra
	}
	return buffer
}

func (b *builder) buildContainers(m *machine, values []value) {
	b.Spans = resize(b.Spans, len(values))
	items, keys := b.items.gathered[:0], []value(nil)
	if b.keys != nil {
		keys = b.keys.gathered[:0]
	}
	for row, v := range values {
		start := len(items)
		for i, item := range m.contents(v) {
			if b.keys != nil && i%2 == 0 {
				keys = append(keys, item)
			} else {
				items = append(items, item)
			}
		}
		b.Spans[row] = table.Span{Start: uint32(start), End: uint32(len(items))}
	}
	b.Items = b.items.buildPart(m, items)
	if b.keys != nil {
		b.Keys = b.keys.buildPart(m, keys)
	}
}

func (b *builder) buildPart(m *machine, values []value) *table.Column {
	b.gathered = values
	b.build(m, values)
	return &b.Column
}
