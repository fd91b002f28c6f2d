// Package pivot turns a long table, whose rows may come in any order, into a wide one.
//
// A join of rows is the same, with each row giving several values, under their own names.
//
// It is written as a format is. Its Writing files each row's value under the row's
// other cells, on the spilling sort, and its Gatherer then joins those of each key
// and orders them by first appearance. Its Reading decodes the wide Table.
package pivot

import (
	"encoding/binary"
	"math"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// A long record has the number of its name in 3 bytes, its marks in 1, its size
// and its row's number in 4 each, and then its value.
var longForm = spill.Form{SizeAt: 4, Spare: ^uint64(1<<24 - 1)}

// A wide record has the id of its first long row in 8 bytes and its size in 4, and
// then cells. A cell is its column, and its length above its marks, as varints,
// and its value.
var wideForm = spill.Form{SizeAt: 8}

// The marks of a value.
const (
	isLiteral = 1 << iota
	isNull
	markBits = iota
)

func marksOf(c *table.Column, row int) (marks byte) {
	if len(c.Literal) != 0 && c.Literal[row] {
		marks = isLiteral
	}
	if c.IsNull(row) {
		marks |= isNull
	}
	return marks
}

// layout says what each column of the long table is for.
type layout struct {
	schema        table.Schema
	names, values int
	// ids identify a row. The dropped ones among them do not, and are null.
	ids []int
	// joined, in a join, lists the other columns. A row with no value in any has
	// one under the number after the last, so that it is not lost.
	joined   []int
	isJoin   bool
	dropped  []bool
	keepLast bool
}

func newLayout(target format.Target) (*layout, error) {
	r := target.Recipe
	l := &layout{schema: slices.Clone(target.Schema), dropped: make([]bool, len(target.Schema)), isJoin: len(r.Shape.Join) > 0}
	for i, name := range table.UniqueNames(l.schema.Names()) {
		l.schema[i].Name = name
	}
	index := table.NewNameIndex(l.schema.Names())
	if l.isJoin {
		return l, l.placeJoin(r, index)
	}
	return l, l.placePivot(r, index)
}

func (l *layout) placePivot(r *recipe.Recipe, index *table.NameIndex) error {
	names, values, err := r.Shape.PivotColumns()
	if err != nil {
		return err
	}
	if l.names, err = index.Need("pivot", names); err != nil {
		return err
	}
	if l.values, err = index.Need("pivot", values); err != nil {
		return err
	}
	if l.names == l.values {
		return &table.Problem{Kind: table.BadSetting, Setting: "pivot", Field: l.schema[l.names].Name, Message: "one column cannot give both the names and the values"}
	}
	for _, name := range r.Drop {
		if i := index.Find(name); i >= 0 {
			l.dropped[i] = true
		}
	}
	for i := range l.schema {
		if i != l.names && i != l.values {
			l.ids = append(l.ids, i)
		}
	}
	l.keepLast = r.TsFile.Duplicates == "last"
	return nil
}

func (l *layout) placeJoin(r *recipe.Recipe, index *table.NameIndex) error {
	if r.Shape.Pivots() {
		return &table.Problem{Kind: table.BadSetting, Setting: "join-rows", Message: "rows cannot be both joined and pivoted"}
	}
	isID := make([]bool, len(l.schema))
	for _, name := range r.Shape.Join {
		i, err := index.Need("join-rows", name)
		if err != nil {
			return err
		}
		isID[i] = true
	}
	for i := range l.schema {
		if isID[i] {
			l.ids = append(l.ids, i)
		} else {
			l.joined = append(l.joined, i)
		}
	}
	l.keepLast = r.TsFile.Duplicates != "first"
	return nil
}

// isPlaceholder reports whether a value's number only stands for a row that has none.
func (l *layout) isPlaceholder(number int64) bool { return l.isJoin && int(number) == len(l.joined) }

// Writing is the half of a pivot that any core runs. Its Sink is a Gatherer.
var Writing = &format.Writing{
	Schema: true,
	Check: func(target format.Target) ([]table.Guess, error) {
		_, err := newLayout(target)
		return nil, err
	},
	NewEncoder: newEncoder,
	NewRunner:  newJoiner,
}

// hasText reports whether a type's values are in Data and Spans.
func hasText(t table.Type) bool { return t == table.Text || t == table.Bytes || t == table.Geometry }

// appendPacked appends a value of any type, so that unpack gives it back.
func appendPacked(dst []byte, c *table.Column, row int) []byte {
	switch {
	case c.Type.HasInts():
		return binary.AppendVarint(dst, c.Ints[row])
	case c.Type.HasFloats():
		return binary.LittleEndian.AppendUint64(dst, math.Float64bits(c.Floats[row]))
	}
	span := c.Spans[row]
	dst = binary.AppendUvarint(dst, uint64(span.End-span.Start))
	if hasText(c.Type) {
		return append(dst, c.Bytes(row)...)
	}
	for item := int(span.Start); item < int(span.End); item++ {
		if c.Type == table.Map {
			dst = appendPacked(dst, c.Keys, item)
		}
		marks := marksOf(c.Items, item)
		dst = append(dst, marks)
		if marks&isNull == 0 {
			dst = appendPacked(dst, c.Items, item)
		}
	}
	return dst
}

// unpack adds a row to a column, and returns the bytes after its value.
func unpack(c *table.Column, packed []byte) []byte {
	switch {
	case c.Type.HasInts():
		v, n := binary.Varint(packed)
		c.AppendInt(v)
		return packed[n:]
	case c.Type.HasFloats():
		c.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(packed)))
		return packed[8:]
	}
	count, n := binary.Uvarint(packed)
	packed = packed[n:]
	if hasText(c.Type) {
		c.AppendText(packed[:count])
		return packed[count:]
	}
	start := c.Items.Len()
	for range count {
		if c.Type == table.Map {
			packed = unpack(c.Keys, packed)
		}
		marks := packed[0]
		packed = packed[1:]
		if marks&isNull != 0 {
			c.Items.AppendNull()
			continue
		}
		packed = unpack(c.Items, packed)
		if marks&isLiteral != 0 {
			c.Items.MarkLiteral(true)
		}
	}
	c.AppendSpan(start, c.Items.Len())
	return packed
}
