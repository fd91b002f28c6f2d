package series

import (
	"fmt"
	"math"
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// convert finds the stored form of each tag and field, and rejects the rows that
// have none.
func (g *Grouper) convert(b *table.Batch) {
	l := g.layout
	g.tags = g.tags[:0]
	for _, tag := range l.tags {
		if tag.column >= 0 {
			g.tags = append(g.tags, g.convertTag(b, tag.column))
		}
	}
	for _, form := range l.forms {
		for i, slot := range form.slots {
			c := &b.Columns[slot.column]
			switch t := form.schema.Fields[i].Type; {
			case t == tsfile.Date:
				c = g.convertDates(b, slot.column)
			case t == tsfile.Timestamp:
				c = g.convertTimestamps(b, slot.column)
			case t.IsBinary() && c.Type != table.Text && c.Type != table.Bytes:
				c = g.convertToText(b, slot.column, c.AppendCell)
			}
			g.stored[slot.column] = c
		}
	}
	if l.model != modelUnaligned && !l.pathColumns {
		return
	}
	for row := range b.Rows {
		if !slices.ContainsFunc(l.forms, func(form *recordForm) bool { return g.hasValue(form, row) }) {
			b.Reject(row, func() *table.Problem {
				return &table.Problem{Kind: table.BadData, Message: "the row has no value, so no series would hold it", Remedy: "remove the row, or use the table model"}
			})
		}
	}
}

func (g *Grouper) hasValue(form *recordForm, row int) bool {
	for _, slot := range form.slots {
		if !g.stored[slot.column].IsNull(row) {
			return true
		}
	}
	return false
}

// rejectCell rejects a row. The message follows the cell, unless that is empty.
func (g *Grouper) rejectCell(b *table.Batch, column, row int, message, remedy string) {
	b.Reject(row, func() *table.Problem {
		value := table.Excerpt(b.Columns[column].AppendCell(nil, row))
		if value != "" {
			message = fmt.Sprintf("%q %s", value, message)
		}
		return &table.Problem{Kind: table.BadData, Field: g.layout.src.Schema[column].Name, Value: value, Message: message, Remedy: remedy}
	})
}

func (g *Grouper) convertTag(b *table.Batch, column int) *table.Column {
	c := &b.Columns[column]
	if g.layout.pathTag {
		c = g.convertToText(b, column, func(dst []byte, row int) []byte { return g.appendPath(dst, &b.Columns[column], row) })
	} else if c.Type != table.Text || len(c.Null) > 0 {
		c = g.convertToText(b, column, c.AppendCell)
	}
	if g.layout.model != modelTable {
		for row, span := range c.Spans[:b.Rows] {
			if span.Start == span.End {
				g.rejectCell(b, column, row, "an empty tag cannot be a level of a path", "fill it in, or use the table model")
			}
		}
	}
	return c
}

func (g *Grouper) appendPath(dst []byte, c *table.Column, row int) []byte {
	g.printed = c.AppendCell(g.printed[:0], row)
	if len(g.printed) == 0 {
		return dst
	}
	path, known := g.paths[string(g.printed)]
	if !known {
		path = g.layout.devicePath(string(g.printed))
		g.paths[string(g.printed)] = path
	}
	return append(dst, path...)
}

func (g *Grouper) convertToText(b *table.Batch, column int, appendCell func(dst []byte, row int) []byte) *table.Column {
	c := &g.converted[column]
	c.Null, c.Data, c.Spans = b.Columns[column].Null, c.Data[:0], resized(c.Spans, b.Rows)
	for row := range c.Spans {
		start := len(c.Data)
		if !b.IsDropped(row) {
			c.Data = appendCell(c.Data, row)
		}
		c.Spans[row] = table.Span{Start: uint32(start), End: uint32(len(c.Data))}
	}
	return c
}

// convertedInts returns a column's Ints, and a column for what they become.
func (g *Grouper) convertedInts(b *table.Batch, column int) ([]int64, *table.Column) {
	src, c := &b.Columns[column], &g.converted[column]
	c.Type, c.Null, c.Ints = table.Int64, src.Null, resized(c.Ints, b.Rows)
	return src.Ints[:b.Rows], c
}

func (g *Grouper) convertDates(b *table.Batch, column int) *table.Column {
	dates, c := g.convertedInts(b, column)
	for row, days := range dates {
		year, month, day := table.CivilFromDays(days)
		c.Ints[row] = int64(year*10000 + month*100 + day)
		if year < 1000 || year > 9999 {
			g.rejectCell(b, column, row, "is outside the years 1000 to 9999 of a TsFile DATE", "read the column as text")
		}
	}
	return c
}

func (g *Grouper) convertTimestamps(b *table.Batch, column int) *table.Column {
	from, to := b.Columns[column].Unit, g.layout.src.Precision
	if from == to || from == table.Unitless || to == table.Unitless {
		return &b.Columns[column]
	}
	times, c := g.convertedInts(b, column)
	up, down := max(to.PerSecond()/from.PerSecond(), 1), max(from.PerSecond()/to.PerSecond(), 1)
	least, most := math.MinInt64/up, math.MaxInt64/up
	for row, ticks := range times {
		c.Ints[row] = ticks / down * up
		switch {
		case ticks%down != 0:
			g.rejectCell(b, column, row, "has digits finer than the precision "+to.String(), "set a finer precision, or read the column as text")
		case ticks < least || ticks > most:
			g.rejectCell(b, column, row, "is too far from 1970 for the precision "+to.String(), "set a coarser precision, or read the column as text")
		}
	}
	return c
}
