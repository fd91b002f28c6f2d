package shape

import (
	"math"
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// unpivot makes a row of name and value for each cell of some columns that has a
// value. A row with none at all keeps its first cell, so that no row disappears.
type unpivot struct {
	schema       table.Schema
	kept, melted []int
	labels       table.Column // a row for each melted column

	from, which []int32 // of each new row: its row, and its place in melted
	owned, out  []table.Column
	name, value table.Column
	shared      table.Column // the value, where it points into the melted columns' own text
}

func newUnpivot(r *recipe.Recipe, columns table.Schema) (table.Stage, error) {
	if len(r.Shape.Unpivot) == 0 {
		return nil, nil
	}
	u := new(unpivot)
	index, isMelted := table.NewNameIndex(columns.Names()), make([]bool, len(columns))
	for _, name := range r.Shape.Unpivot {
		i, err := index.Need("unpivot", name)
		if err != nil {
			return nil, err
		}
		if !isMelted[i] {
			u.melted, isMelted[i] = append(u.melted, i), true
			u.labels.AppendText([]byte(columns[i].Name))
		}
	}
	u.labels.Data = slices.Grow(u.labels.Data, 8) // writers copy by the word where there is room
	value := columns[u.melted[0]]
	var own []int
	for i, field := range columns {
		if isMelted[i] {
			value = common(value, field)
		} else {
			own = append(own, len(u.kept))
			u.kept, u.schema = append(u.kept, i), append(u.schema, field)
		}
	}
	value.Name = "value"
	u.schema, u.owned = append(u.schema, table.Field{Name: "name"}, value), make([]table.Column, len(u.kept))
	makeUnique(u.schema, own)
	return u, nil
}

// common returns a type that holds the values of two others.
func common(a, b table.Field) table.Field {
	a.Name, b.Name = "", ""
	switch {
	case a == b:
		return a
	case isInteger(a.Type) && isInteger(b.Type):
		return table.Field{Type: table.Int64}
	case isNumber(a.Type) && isNumber(b.Type):
		return table.Field{Type: table.Float64}
	}
	return table.Field{}
}

func isInteger(t table.Type) bool { return t == table.Int32 || t == table.Int64 }

func isNumber(t table.Type) bool { return isInteger(t) || t.HasFloats() }

func (u *unpivot) Schema() table.Schema { return u.schema }

func (u *unpivot) Run(b *table.Batch) {
	u.listCells(b)
	out := u.out[:0]
	for i, column := range u.kept {
		out = append(out, take(&u.owned[i], &b.Columns[column], u.from))
	}
	out = append(out, take(&u.name, &u.labels, u.which), u.values(b))
	for i := range out {
		out[i].Field = u.schema[i]
	}
	u.out = out
	b.Reshape(out, u.from)
}

func (u *unpivot) listCells(b *table.Batch) {
	size := b.Rows * len(u.melted)
	from, which := slices.Grow(u.from[:0], size)[:size], slices.Grow(u.which[:0], size)[:size]
	n, rows := 0, 0
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		first := n
		for i, column := range u.melted {
			from[n], which[n] = int32(row), int32(i)
			if c := &b.Columns[column]; c.HasValue(row) && u.fits(b, c, row) {
				n++
			}
		}
		switch {
		case b.IsDropped(row):
			n = first
			continue
		case n == first:
			which[n] = 0
			n++
		}
		rows++
	}
	u.from, u.which = from[:n], which[:n]
	b.Tallies.Add(table.Guess{Setting: "unpivot", Text: "Empty cells make no rows: " + table.Count + "."}, int64(rows*len(u.melted)-n))
}

// fits rejects an integer that would change among floats.
func (u *unpivot) fits(b *table.Batch, c *table.Column, row int) bool {
	if c.Type != table.Int64 || u.schema[len(u.schema)-1].Type != table.Float64 {
		return true
	}
	if v := float64(c.Ints[row]); v < math.MaxInt64 && int64(v) == c.Ints[row] {
		return true
	}
	b.Reject(row, func() *table.Problem {
		return &table.Problem{
			Kind: table.BadData, Field: c.Name, Value: string(c.AppendCell(nil, row)),
			Message: "the integer is too long to share a column with decimals", Remedy: "leave its column out of --unpivot",
		}
	})
	return false
}

// values returns the new rows' values.
func (u *unpivot) values(b *table.Batch) table.Column {
	field := u.schema[len(u.schema)-1]
	if data, shared := u.sharedText(b); shared {
		return u.spans(b, data)
	}
	value := &u.value
	value.Reset(field)
	for i, row := range u.from {
		switch c, row := &b.Columns[u.melted[u.which[i]]], int(row); {
		case c.IsNull(row) || c.Type == field.Type && (c.Unit == field.Unit || c.Type == table.Text) || isInteger(field.Type):
			value.AppendFrom(c, row)
		case field.Type == table.Float64 && c.Type.HasInts():
			value.AppendFloat(float64(c.Ints[row]))
		case field.Type == table.Float64:
			value.AppendFloat(c.Floats[row])
		default:
			start := len(value.Data)
			value.Data = c.AppendCell(value.Data, row)
			value.AppendSpan(start, len(value.Data))
			if c.Type == table.Bool || isInteger(c.Type) || c.Type.HasFloats() && math.Abs(c.Floats[row]) <= math.MaxFloat64 {
				value.MarkLiteral(true)
			}
		}
	}
	return *value
}

// sharedText returns the text that all melted columns point into, if there is one.
func (u *unpivot) sharedText(b *table.Batch) (data []byte, shared bool) {
	for _, column := range u.melted {
		c := &b.Columns[column]
		if c.Type != table.Text || len(data) > 0 && len(c.Data) > 0 && &data[0] != &c.Data[0] {
			return nil, false
		}
		if len(c.Data) > len(data) {
			data = c.Data
		}
	}
	return data, true
}

// spans makes the values without copying their text.
func (u *unpivot) spans(b *table.Batch, data []byte) table.Column {
	value, marked, kinds := &u.shared, false, false
	for _, column := range u.melted {
		marked, kinds = marked || len(b.Columns[column].Null) != 0, kinds || len(b.Columns[column].Literal) != 0
	}
	value.Data, value.Null, value.Literal = data, value.Null[:0], value.Literal[:0]
	value.Spans = slices.Grow(value.Spans[:0], len(u.from))[:len(u.from)]
	for i, row := range u.from {
		c := &b.Columns[u.melted[u.which[i]]]
		value.Spans[i] = c.Spans[row]
		if marked {
			value.Null = append(value.Null, c.IsNull(int(row)))
		}
		if kinds {
			value.Literal = append(value.Literal, isLiteral(c, int(row)))
		}
	}
	return *value
}
