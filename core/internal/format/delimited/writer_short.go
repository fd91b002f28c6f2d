package delimited

import (
	"encoding/binary"
	"slices"

	"rowmill/core/internal/table"
)

// suitsShorts reports whether rows are better printed a column at a time: when
// they are mostly numbers, and need nothing but a delimiter between their cells.
func (w *Writer) suitsShorts(columns []table.Column) bool {
	numbers := 0
	for i := range columns {
		if columns[i].Type.HasShorts() {
			numbers++
		}
	}
	return len(columns) > 1 && 2*numbers >= len(columns) && len(w.delimiter) == 1 && w.bareNumbers && !w.spreadsheet
}

// appendShortRows is AppendRows for columns that suit it.
func (w *Writer) appendShortRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	const cachedCells = 1024
	width, delim := len(b.Columns), w.delimiter[0]
	step, room := max(cachedCells/width, 4), (width+1)*len(table.Short{})
	w.shorts = slices.Grow(w.shorts[:0], step*width)[:step*width]
	for from := 0; from < b.Rows; from += step {
		to := min(from+step, b.Rows)
		for i := range b.Columns {
			if column := &b.Columns[i]; column.Type == table.Text {
				copyShortTexts(w.shorts[i:], width, column.Data, column.Spans[from:to], delim)
			} else {
				column.PrintShorts(w.shorts[i:], width, from, to)
			}
		}
		for row := from; row < to; row++ {
			if b.IsDropped(row) {
				continue
			}
			cells := w.shorts[(row-from)*width:][:width]
			for done := 0; done < width; done++ {
				if cap(dst)-len(dst) < room-done*len(table.Short{}) {
					dst = slices.Grow(dst, room)
				}
				size, joined := joinShorts(dst, cells[done:], delim)
				dst, done = dst[:size], done+joined
				if done < width {
					dst = append(w.appendLong(dst, &b.Columns[done], row), delim)
				}
			}
			dst[len(dst)-1] = '\n'
			ends = append(ends, uint32(len(dst)))
		}
	}
	return dst, ends
}

// joinShorts copies cells past the end of dst, which has room, up to the first that
// is not short. It returns where they end, and how many they are.
func joinShorts(dst []byte, cells []table.Short, delim byte) (end, joined int) {
	out, end := cursorOn(dst), len(dst)
	for i := range cells {
		size := cells[i].Len()
		if size == table.NotShort {
			return end, i
		}
		*out.bytes16(end) = cells[i]
		out.set(end+size, delim)
		end += size + 1
	}
	return end, len(cells)
}

// copyShortTexts fills every step-th element of dst. A text is short if it is one word that surely needs no quotes.
func copyShortTexts(dst []table.Short, step int, data []byte, spans []table.Span, delim byte) {
	src, split := cursorOn(data), uint64(delim)*ones
	for i, span := range spans {
		s, size := &dst[i*step], span.End-span.Start
		s.SetLen(table.NotShort)
		if size > 8 || int(span.Start)+8 > cap(data) {
			continue
		}
		word := binary.LittleEndian.Uint64(src.bytes8(int(span.Start))[:])
		if mayNeedQuotes(word, split, split)<<(32-4*size)<<(32-4*size) == 0 {
			binary.LittleEndian.PutUint64(s[:], word)
			s.SetLen(int(size))
		}
	}
}

// appendLong appends a cell that is not short.
func (w *Writer) appendLong(dst []byte, column *table.Column, row int) []byte {
	switch split := uint64(w.delimiter[0]) * ones; {
	case column.Type == table.Text:
		from, to, plain := int(column.Spans[row].Start), int(column.Spans[row].End), 0
		if to+8 <= cap(column.Data) && len(dst)+to-from+8 <= cap(dst) {
			plain = copyPlain(dst, column.Data, from, to, split, split)
		}
		if plain >= to-from {
			return dst[:len(dst)+to-from]
		}
		return w.appendText(dst, column.Data[from:to], plain)
	case column.Type == table.Float64:
		return table.AppendFloat(dst, column.Floats[row], 64)
	case column.Type == table.Instant:
		return w.instants.Append(dst, column.Ints[row], column.Unit)
	case column.Type <= table.Bytes:
		return column.AppendCell(dst, row)
	}
	w.cell = column.AppendCell(w.cell[:0], row)
	return w.appendText(dst, w.cell, 0)
}
