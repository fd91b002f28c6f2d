package table

// The methods here build a Column that owns its slices, a row at a time.

// Reset empties the column for a Field, and keeps its memory.
func (c *Column) Reset(f Field) {
	c.Field = f
	c.Null, c.Literal = c.Null[:0], c.Literal[:0]
	c.Ints, c.Floats = c.Ints[:0], c.Floats[:0]
	c.Data, c.Spans = c.Data[:0], c.Spans[:0]
	if f.Type == List || f.Type == Map {
		c.Items = resetInner(c.Items, Field{Type: f.Item, Unit: f.Unit})
	}
	if f.Type == Map {
		c.Keys = resetInner(c.Keys, Field{Type: f.Key, Unit: f.Unit})
	}
}

func resetInner(c *Column, f Field) *Column {
	if c == nil {
		c = new(Column)
	}
	c.Reset(f)
	return c
}

// HasInts reports whether the type's values are in Ints.
func (t Type) HasInts() bool { return t >= Bool && t <= LocalTime && !t.HasFloats() }

// HasFloats reports whether the type's values are in Floats.
func (t Type) HasFloats() bool { return t == Float32 || t == Float64 }

// Len returns the number of rows.
func (c *Column) Len() int {
	switch {
	case c.Type.HasInts():
		return len(c.Ints)
	case c.Type.HasFloats():
		return len(c.Floats)
	}
	return len(c.Spans)
}

// AppendInt adds a row to a column whose values are in Ints.
func (c *Column) AppendInt(v int64) {
	c.Ints = append(c.Ints, v)
	c.Null = appendFalse(c.Null)
}

// AppendFloat adds a row to a column whose values are in Floats.
func (c *Column) AppendFloat(v float64) {
	c.Floats = append(c.Floats, v)
	c.Null = appendFalse(c.Null)
}

// AppendText adds a copy of text to a Text, Bytes or Geometry column.
func (c *Column) AppendText(text []byte) {
	start := len(c.Data)
	c.Data = append(c.Data, text...)
	c.AppendSpan(start, len(c.Data))
}

// AppendSpan adds a row whose bytes are already in Data, or items in Items.
func (c *Column) AppendSpan(start, end int) {
	c.Spans = append(c.Spans, Span{uint32(start), uint32(end)})
	c.Null, c.Literal = appendFalse(c.Null), appendFalse(c.Literal)
}

// AppendNull adds a row with no value.
func (c *Column) AppendNull() {
	switch {
	case c.Type.HasInts():
		c.AppendInt(0)
	case c.Type.HasFloats():
		c.AppendFloat(0)
	default:
		c.AppendSpan(0, 0)
	}
	c.Null = setLast(c.Null, c.Len(), true)
}

// AppendFrom adds a copy of a row of a column of the same type.
func (c *Column) AppendFrom(src *Column, row int) {
	switch {
	case src.IsNull(row):
		c.AppendNull()
	case c.Type.HasInts():
		c.AppendInt(src.Ints[row])
	case c.Type.HasFloats():
		c.AppendFloat(src.Floats[row])
	case c.Type == List || c.Type == Map:
		start := c.Items.Len()
		for i := src.Spans[row].Start; i < src.Spans[row].End; i++ {
			c.Items.AppendFrom(src.Items, int(i))
			if c.Type == Map {
				c.Keys.AppendFrom(src.Keys, int(i))
			}
		}
		c.AppendSpan(start, c.Items.Len())
	default:
		c.AppendText(src.Bytes(row))
		if len(src.Literal) != 0 {
			c.Literal = setLast(c.Literal, len(c.Spans), src.Literal[row])
		}
	}
}

// appendFalse keeps marks in step with the rows, unless they are not in use.
func appendFalse(marks []bool) []bool {
	if len(marks) == 0 {
		return marks
	}
	return append(marks, false)
}

// setLast brings marks into use for so many rows, and sets the last.
func setLast(marks []bool, rows int, mark bool) []bool {
	marks = append(marks, make([]bool, rows-len(marks))...)
	marks[rows-1] = mark
	return marks
}
