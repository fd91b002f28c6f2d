package shape

import (
	"slices"

	"rowmill/core/internal/table"
)

// take makes dst some rows of src, and returns it. It shares src's bytes and items.
func take(dst, src *table.Column, rows []int32) table.Column {
	*dst = table.Column{
		Field: src.Field, Data: src.Data, Items: src.Items, Keys: src.Keys,
		Null: pick(dst.Null, src.Null, rows), Literal: pick(dst.Literal, src.Literal, rows),
		Ints: pick(dst.Ints, src.Ints, rows), Floats: pick(dst.Floats, src.Floats, rows), Spans: pick(dst.Spans, src.Spans, rows),
	}
	return *dst
}

// pick returns some items of src, or none if it has none, in dst's memory.
func pick[T any](dst, src []T, rows []int32) []T {
	if len(src) == 0 {
		return dst[:0]
	}
	dst = slices.Grow(dst[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
	return dst
}

// isLiteral reports whether a cell of text is JSON other than a string.
func isLiteral(c *table.Column, row int) bool { return len(c.Literal) != 0 && c.Literal[row] }
