package tsfile

// Column holds one value for each row, in the slices that its Type uses. A
// null's slot holds zero or no bytes.
type Column struct {
	Type   Type
	Null   []bool    // empty when no row is null
	Ints   []int64   // Boolean (0 or 1), Int32, Int64, Timestamp, Date
	Floats []float64 // Float (widened exactly), Double
	Data   []byte    // Text, String, Blob: the values back to back
	Ends   []uint32  // where each row's value ends in Data
}

// Len is the number of rows.
func (c *Column) Len() int {
	switch {
	case c.Type.IsBinary():
		return len(c.Ends)
	case c.Type.IsFloat():
		return len(c.Floats)
	}
	return len(c.Ints)
}

// IsNull reports whether the row has no value.
func (c *Column) IsNull(row int) bool { return len(c.Null) != 0 && c.Null[row] }

// Bytes returns a row of a Text, String or Blob column.
func (c *Column) Bytes(row int) []byte { return c.Data[c.start(row):c.Ends[row]] }

func (c *Column) start(row int) uint32 {
	if row == 0 {
		return 0
	}
	return c.Ends[row-1]
}

// AppendBytes adds a row to a Text, String or Blob column.
func (c *Column) AppendBytes(value []byte) {
	c.Data = append(c.Data, value...)
	c.Ends = append(c.Ends, uint32(len(c.Data)))
}

// Reset empties the column and keeps its memory.
func (c *Column) Reset(t Type) {
	*c = Column{t, c.Null[:0], c.Ints[:0], c.Floats[:0], c.Data[:0], c.Ends[:0]}
}
