package jsonrows

import (
	"bytes"
	"encoding/binary"
	"encoding/json/jsontext"
	"math"
	"math/bits"
	"slices"

	"rowmill/core/internal/table"
)

// Writer is a table.Writer of one object a line, in an array or as JSON Lines.
type Writer struct {
	lines       bool
	open, close string    // around a row's members
	keys        []prefix  // by column
	members     []*nested // in place of keys, if some columns go into objects
	keyBytes    int
	scratch     []byte
}

// prefix is what comes before a value: a comma if need be, the key and a colon.
type prefix struct {
	text  []byte
	start [32]byte // of text
}

// NewWriter makes a Writer of JSON Lines, or else of an array. The schema's
// names must differ.
func NewWriter(schema table.Schema, lines bool) *Writer {
	w := &Writer{lines: lines, open: ",\n{", close: "}", keys: make([]prefix, len(schema))}
	if lines {
		w.open, w.close = "{", "}\n"
	}
	for i, field := range schema {
		text := []byte(",")
		if i == 0 {
			text = []byte(w.open)
		}
		text = append(appendString(text, []byte(field.Name)), ':')
		w.keys[i].text, w.keyBytes = text, w.keyBytes+len(text)
		copy(w.keys[i].start[:], text)
	}
	return w
}

// AppendHead appends the array's opening bracket.
func (w *Writer) AppendHead(dst []byte) []byte {
	if w.lines {
		return dst
	}
	return append(dst, '[')
}

// Joiner is the length of the comma that starts each row of an array.
func (w *Writer) Joiner() int {
	if w.lines {
		return 0
	}
	return len(",")
}

// AppendTail appends the array's closing bracket.
func (w *Writer) AppendTail(dst []byte, rows int64) []byte {
	switch {
	case w.lines:
		return dst
	case rows == 0:
		return append(dst, "]\n"...)
	}
	return append(dst, "\n]\n"...)
}

// AppendRows appends each row that is not dropped, and to ends the length of
// dst after it. It rejects a row whose map has a key twice.
func (w *Writer) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	columns := b.Columns[:len(w.keys)]
	for i := range columns {
		if columns[i].Type == table.Map {
			rejectRepeatedKeys(&columns[i], b)
		}
	}
	if w.members == nil && len(columns) > 0 {
		return w.appendFlat(dst, ends, b)
	}
	for row := range b.Rows {
		if !b.IsDropped(row) {
			dst = append(w.appendNested(append(dst, w.open...), columns, row), w.close...)
			ends = append(ends, uint32(len(dst)))
		}
	}
	return dst, ends
}

// appendFlat is AppendRows without nested objects. It copies keys and short texts
// by the word, into the room past the end of dst.
func (w *Writer) appendFlat(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	const short = 24
	columns, keys := b.Columns[:len(w.keys)], w.keys
	dst = slices.Grow(dst, b.Rows*w.keyBytes)
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		for i := range keys {
			key, c, n := &keys[i], &columns[i], len(dst)
			if len(key.text) > len(key.start) || cap(dst)-n < 64 {
				dst = w.appendValue(append(dst, key.text...), c, row)
				continue
			}
			room := (*[64]byte)(dst[n : n+64])
			*(*[32]byte)(room[:]) = key.start
			at := len(key.text) & 63
			if c.Type == table.Text && len(c.Literal) != 0 && c.Literal[row] && !c.IsNull(row) {
				if span := c.Spans[row]; span.End-span.Start <= short && int(span.Start)+short <= cap(c.Data) {
					*(*[short]byte)(room[at:]) = [short]byte(c.Data[span.Start : span.Start+short])
					dst = dst[:n+at+int(span.End-span.Start)]
					continue
				}
			}
			dst = w.appendValue(dst[:n+at], c, row)
		}
		dst = append(dst, '}')
		if w.lines {
			dst = append(dst, '\n')
		}
		ends = append(ends, uint32(len(dst)))
	}
	return dst, ends
}

func (w *Writer) appendValue(dst []byte, c *table.Column, row int) []byte {
	if c.IsNull(row) {
		return append(dst, "null"...)
	}
	switch c.Type {
	case table.Text, table.Geometry:
		text := c.Data[c.Spans[row].Start:c.Spans[row].End]
		if len(c.Literal) != 0 && c.Literal[row] {
			return append(dst, text...)
		}
		return appendString(dst, text)
	case table.Int32, table.Int64:
		return table.AppendInt(dst, c.Ints[row])
	case table.Bool:
		return c.AppendCell(dst, row)
	case table.Float32, table.Float64:
		if math.Abs(c.Floats[row]) <= math.MaxFloat64 {
			return c.AppendCell(dst, row)
		}
	case table.Instant:
		if c.Unit == table.Unitless {
			return table.AppendInt(dst, c.Ints[row])
		}
	case table.List, table.Map:
		return w.appendItems(dst, c, row)
	}
	// Times, bytes, NaN and the infinities print with nothing to escape.
	return append(c.AppendCell(append(dst, '"'), row), '"')
}

func (w *Writer) appendItems(dst []byte, c *table.Column, row int) []byte {
	opener := byte('[')
	if c.Type == table.Map {
		opener = '{'
	}
	dst = append(dst, opener)
	first, end := int(c.Spans[row].Start), int(c.Spans[row].End)
	for item := first; item < end; item++ {
		if item > first {
			dst = append(dst, ',')
		}
		if c.Type == table.Map {
			w.scratch = c.Keys.AppendCell(w.scratch[:0], item)
			dst = append(appendString(dst, w.scratch), ':')
		}
		dst = w.appendValue(dst, c.Items, item)
	}
	return append(dst, closerOf(opener))
}

// rejectRepeatedKeys rejects the rows whose map a JSON reader would shorten.
func rejectRepeatedKeys(c *table.Column, b *table.Batch) {
	var text []byte
	var keys [][]byte
	for row, items := range c.Spans[:b.Rows] {
		text, keys = text[:0], keys[:0]
		for item := items.Start; item < items.End; item++ {
			start := len(text)
			text = c.Keys.AppendCell(text, int(item))
			keys = append(keys, text[start:])
		}
		slices.SortFunc(keys, bytes.Compare)
		for i := 1; i < len(keys); i++ {
			if bytes.Equal(keys[i-1], keys[i]) {
				b.Reject(row, func() *table.Problem {
					problem := repeatedKey(string(keys[i]))
					problem.Field = c.Name
					return problem
				})
			}
		}
	}
}

// appendString appends valid UTF-8 as a JSON string. It copies whole words, and
// so may read text's spare capacity, and write to dst's.
func appendString(dst, text []byte) []byte {
	n, padded := len(dst), (len(text)+7)&^7
	if cap(text) >= padded && cap(dst)-n >= padded+2 {
		from, to := text[:padded], dst[n+1:n+1+padded]
		plain := padded
		for i := 0; i < padded; i += 8 {
			word := binary.LittleEndian.Uint64(from[i:])
			binary.LittleEndian.PutUint64(to[i:], word)
			if marks := specials(word); marks != 0 {
				plain = i + bits.TrailingZeros64(marks)>>3
				break
			}
		}
		if plain >= len(text) {
			dst = dst[:n+len(text)+2]
			dst[n], dst[len(dst)-1] = '"', '"'
			return dst
		}
	}
	dst, _ = jsontext.AppendQuote(dst, text) // fails only on invalid UTF-8
	return dst
}
