package table

// Defaults fills the empty cells of text columns with what a file states once for all of its rows.
type Defaults struct {
	// Values has a text for each of the first columns, which is empty where there is none.
	Values []string
	filled []Column
}

// Fill replaces the Batch's columns that have a default. They are valid until the next call.
func (d *Defaults) Fill(b *Batch) {
	if d.filled == nil {
		d.filled = make([]Column, len(d.Values))
	}
	for i, value := range d.Values[:min(len(d.Values), len(b.Columns))] {
		if value == "" {
			continue
		}
		from, to := &b.Columns[i], &d.filled[i]
		to.Field, to.Literal = from.Field, append(to.Literal[:0], from.Literal...)
		to.Data, to.Spans = append(to.Data[:0], value...), to.Spans[:0]
		for row := range b.Rows {
			span := Span{End: uint32(len(value))}
			if !from.IsNull(row) && len(from.Bytes(row)) > 0 {
				span.Start = uint32(len(to.Data))
				to.Data = append(to.Data, from.Bytes(row)...)
				span.End = uint32(len(to.Data))
			}
			to.Spans = append(to.Spans, span)
		}
		*from = *to
	}
}
