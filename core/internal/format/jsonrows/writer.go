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
	scratch     []byte
}

// prefix is what comes before a value: a comma if need be, the key and a colon.
type prefix struct {
	text      []byte
	low, high uint64 // its first 16 bytes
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
		var words [16]byte
		copy(words[:], text)
		w.keys[i] = prefix{text, binary.LittleEndian.Uint64(words[:]), binary.LittleEndian.Uint64(words[8:])}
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
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		if w.members != nil {
			dst = append(w.appendNested(append(dst, w.open...), columns, row), w.close...)
			ends = append(ends, uint32(len(dst)))
			continue
		}
		if len(columns) == 0 {
			dst = append(dst, w.open...)
		}
		for i := range columns {
			key := &w.keys[i]
			if n := len(dst); len(key.text) <= 16 && cap(dst)-n >= 16 {
				room := dst[n : n+16]
				binary.LittleEndian.PutUint64(room, key.low)
				binary.LittleEndian.PutUint64(room[8:], key.high)
				dst = dst[:n+len(key.text)]
			} else {
				dst = append(dst, key.text...)
			}
			dst = w.appendValue(dst, &columns[i], row)
		}
		dst = append(dst, w.close...)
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
		text := c.Data[c.Spans[row].Start:c.Spans[row].End:len(c.Data)]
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
