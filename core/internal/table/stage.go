package table

// Stage changes Batches on their way from a reader to a writer.
type Stage interface {
	// Schema is the columns that come out.
	Schema() Schema
	// Run replaces the Batch's columns. It changes the rows only through Reshape.
	Run(b *Batch)
}

// Origin returns the index of the record that a row came from.
func (b *Batch) Origin(row int) int {
	if len(b.Origins) == 0 {
		return row
	}
	return int(b.Origins[row])
}

// Reshape gives the Batch other rows. from has the present row that each new
// one comes from, in order, and leaves out dropped rows. The Batch takes over
// from and borrows the columns.
func (b *Batch) Reshape(columns []Column, from []int32) {
	if len(b.Lines) > 0 {
		lines := make([]int64, len(from))
		for i, row := range from {
			lines[i] = b.Lines[row]
		}
		b.Lines = lines
	}
	if len(b.Whole.Spans) > 0 {
		spans := make([]Span, len(from))
		for i, row := range from {
			spans[i] = b.Whole.Spans[row]
		}
		b.Whole.Spans = spans
	}
	for i, row := range from {
		from[i] = int32(b.Origin(int(row)))
	}
	b.Rows, b.Origins, b.Widths = len(from), from, nil
	b.Columns, b.Dropped = append(b.Columns[:0], columns...), b.Dropped[:0]
}

// Nulls makes dst a column of so many nulls, and returns it.
func Nulls(dst *Column, field Field, rows int) Column {
	dst.Reset(field)
	for range rows {
		dst.AppendNull()
	}
	return *dst
}

// HasValue reports whether a cell is neither null nor, in a text without JSON's kinds, empty.
func (c *Column) HasValue(row int) bool {
	return !c.IsNull(row) && (c.Type != Text || c.Spans[row].Start != c.Spans[row].End || len(c.Literal) != 0)
}

// MarkLiteral gives a column that owns its slices JSON's kinds, and sets that of its last row.
func (c *Column) MarkLiteral(literal bool) { c.Literal = setLast(c.Literal, len(c.Spans), literal) }
