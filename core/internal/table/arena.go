package table

// Arena holds copies of many short columns in a few slices.
type Arena struct {
	ints   []int64
	floats []float64
	marks  []bool
	spans  []Span
	data   []byte
}

// Reset ends the life of the copies, and keeps their memory.
func (a *Arena) Reset() {
	*a = Arena{a.ints[:0], a.floats[:0], a.marks[:0], a.spans[:0], a.data[:0]}
}

// Keep returns a copy of a column that is no List or Map. It shares Data that is the lasting one.
func (a *Arena) Keep(c *Column, lasting []byte) Column {
	kept := Column{Field: c.Field, Null: keep(&a.marks, c.Null)}
	switch {
	case c.Type.HasInts():
		kept.Ints = keep(&a.ints, c.Ints)
	case c.Type.HasFloats():
		kept.Floats = keep(&a.floats, c.Floats)
	case len(c.Data) > 0 && len(lasting) > 0 && &c.Data[0] == &lasting[0]:
		kept.Data, kept.Spans, kept.Literal = c.Data, keep(&a.spans, c.Spans), keep(&a.marks, c.Literal)
	default:
		kept.Data, kept.Spans, kept.Literal = keep(&a.data, c.Data), keep(&a.spans, c.Spans), keep(&a.marks, c.Literal)
	}
	return kept
}

func keep[T any](store *[]T, values []T) []T {
	start := len(*store)
	*store = append(*store, values...)
	return (*store)[start:len(*store):len(*store)]
}
