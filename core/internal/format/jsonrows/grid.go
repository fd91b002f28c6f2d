package jsonrows

import (
	"slices"

	"rowmill/core/internal/table"
)

// grid holds the cells of a Batch, a column after another.
type grid struct {
	stride  int // the rows that each column has room for
	spans   []table.Span
	null    []bool
	literal []bool
	values  []int // by column, the cells that are not null
	records []table.Span
	texts   []table.Span
	columns []table.Column
}

func (g *grid) full() bool { return len(g.records) == g.stride }

func (g *grid) reset(width int) {
	g.records, g.stride = g.records[:0], 0
	g.widen(width)
}

// widen adds columns of nulls, unless that width needs a Batch of fewer rows
// and this one has begun.
func (g *grid) widen(width int) bool {
	if stride := table.BatchRows(width); stride != g.stride {
		if len(g.records) > 0 {
			return false
		}
		g.stride = stride
		g.spans, g.null, g.literal, g.values = g.spans[:0], g.null[:0], g.literal[:0], g.values[:0]
	}
	old, size := len(g.null), width*g.stride
	g.spans, g.literal, g.values = extend(g.spans, size), extend(g.literal, size), extend(g.values, width)
	g.null = slices.Grow(g.null, size-old)[:size]
	if added := g.null[old:]; len(added) > 0 {
		added[0] = true
		for n := 1; n < len(added); n *= 2 {
			copy(added[n:], added[:n])
		}
	}
	return true
}

// extend lengthens s to size with zeros.
func extend[T any](s []T, size int) []T { return append(s, make([]T, size-len(s))...) }

func (g *grid) add(cells []cell, record table.Span) {
	row := len(g.records)
	g.records = append(g.records, record)
	for i := range cells {
		c := &cells[i]
		column := c.name.column
		if column < 0 {
			continue
		}
		at := column*g.stride + row
		if c.null {
			g.literal[at] = c.literal
		} else {
			g.spans[at], g.null[at], g.literal[at] = c.span, false, c.literal
			g.values[column]++
		}
	}
}

// fill points a Batch at the rows, whose spans are in text.
func (g *grid) fill(batch *table.Batch, names []*name, text []byte) {
	rows := len(g.records)
	g.columns = extend(g.columns[:0], len(names))
	for i, n := range names {
		c := &g.columns[i]
		from, to := i*g.stride, i*g.stride+rows
		c.Name, c.Data, c.Spans, c.Literal = n.text, text, g.spans[from:to:to], g.literal[from:to:to]
		if g.values[i] < rows {
			c.Null = g.null[from:to:to]
		}
	}
	batch.Rows, batch.Columns, batch.Records = rows, g.columns, g.records
}

// trimmed returns the records without their line ends.
func (g *grid) trimmed(text []byte) []table.Span {
	g.texts = append(g.texts[:0], g.records...)
	for i := range g.texts {
		for isBreak(text[g.texts[i].End-1]) {
			g.texts[i].End--
		}
	}
	return g.texts
}
