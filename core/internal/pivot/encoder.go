package pivot

import (
	"encoding/binary"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
)

// encoder makes a Fragment of a block: a frame with the count and the keys of
// its names, in the order of their first appearance, and then a run. A row's key is
// of its ids, and last of their marks, which are left out if all are zero.
type encoder struct {
	*layout
	run     spill.Run
	seen    spill.KeySet // the names
	key     []byte
	keyed   []*table.Column
	printed table.Column
	packed  []table.Column
	marks   table.Column
}

func newEncoder(target format.Target) (format.Encoder, error) {
	l, err := newLayout(target)
	return &encoder{layout: l, key: make([]byte, 64), packed: make([]table.Column, len(target.Schema))}, err
}

func (e *encoder) Add(_ *format.Fragment, b *table.Batch) {
	e.keyColumns(b)
	if e.isJoin {
		e.addJoined(b)
		return
	}
	names, values := []*table.Column{e.nameColumn(b)}, e.asText(b, e.values)
	spans, marked := names[0].Spans, len(b.Columns[e.values].Null)+len(values.Literal) > 0
	key, keyRow := uint32(0), -1
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		if spans[row].Start == spans[row].End {
			e.refuseNameless(b, row)
			continue
		}
		e.key = spill.Key(e.key, names, row)
		head := e.seen.Number(e.key)
		if marked {
			head |= uint32(marksOf(&b.Columns[e.values], row)) << 24
		}
		// Rows of one key are either neighbours or far apart, so looking keys up gains nothing.
		if keyRow < 0 || !sameCells(e.keyed, keyRow, row) {
			e.key = spill.Key(e.key, e.keyed, row)
			key, keyRow = e.run.Keys.Add(e.key), row
		}
		e.file(key, head, b.First+row, values.Data, values.Spans[row])
	}
}

func (e *encoder) addJoined(b *table.Batch) {
	values := make([]*table.Column, len(e.joined))
	for i, column := range e.joined {
		values[i] = e.asText(b, column)
	}
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		e.key = spill.Key(e.key, e.keyed, row)
		key, before := e.run.Keys.Add(e.key), len(e.run.Filed)
		for i, column := range e.joined {
			if c := &b.Columns[column]; c.HasValue(row) {
				e.file(key, uint32(i)|uint32(marksOf(c, row))<<24, b.First+row, values[i].Data, values[i].Spans[row])
			}
		}
		if len(e.run.Filed) == before {
			e.file(key, uint32(len(e.joined)), b.First+row, nil, table.Span{})
		}
	}
}

// file adds a long record, whose head is its name's number and its marks.
func (e *encoder) file(key, head uint32, row int, data []byte, value table.Span) {
	at, size := len(e.run.Records), spill.HeadBytes+int(value.End-value.Start)
	if cap(e.run.Records) < at+size+8 {
		e.run.Records = slices.Grow(e.run.Records, size+8)
	}
	record := e.run.Records[at : at+size+8]
	binary.LittleEndian.PutUint64(record, uint64(head)|uint64(size)<<32)
	binary.LittleEndian.PutUint32(record[spill.RowAt:], uint32(row))
	copyShort(record[spill.HeadBytes:], data[value.Start:], size-spill.HeadBytes)
	e.run.Records, e.run.Filed = e.run.Records[:at+size], append(e.run.Filed, spill.Filed{Key: key, Size: uint32(size)})
}

// sameCells reports whether two rows have the same texts. It compares from the
// end, where times differ.
func sameCells(columns []*table.Column, a, b int) bool {
	for _, c := range columns {
		x, y := c.Bytes(a), c.Bytes(b)
		if len(x) != len(y) {
			return false
		}
		n := len(x)
		for ; n >= 8; n -= 8 {
			if binary.LittleEndian.Uint64(x[n-8:]) != binary.LittleEndian.Uint64(y[n-8:]) {
				return false
			}
		}
		for ; n > 0; n-- {
			if x[n-1] != y[n-1] {
				return false
			}
		}
	}
	return true
}

// copyShort copies n bytes, and may copy a word in all if they are fewer.
func copyShort(dst, src []byte, n int) {
	if n <= 8 && len(src) >= 8 {
		binary.LittleEndian.PutUint64(dst, binary.LittleEndian.Uint64(src))
		return
	}
	copy(dst, src[:n])
}

// refuseNameless rejects a row that names no column, unless it is wholly empty.
func (e *encoder) refuseNameless(b *table.Batch, row int) {
	if !slices.ContainsFunc(b.Columns, func(c table.Column) bool { return len(c.AppendCell(nil, row)) > 0 }) {
		b.Drop(row)
		return
	}
	b.Reject(row, func() *table.Problem {
		return &table.Problem{Kind: table.BadData, Field: e.schema[e.names].Name, Message: "the cell is empty, so the row's value has no column to go to", Remedy: "give it a name"}
	})
}

func (e *encoder) nameColumn(b *table.Batch) *table.Column {
	c := &b.Columns[e.names]
	if c.Type == table.Text {
		return c
	}
	return spell(&e.printed, c, b.Rows, func(dst []byte, c *table.Column, row int) []byte { return c.AppendCell(dst, row) })
}

// asText returns a column with each value as bytes.
func (e *encoder) asText(b *table.Batch, column int) *table.Column {
	if c := &b.Columns[column]; !hasText(c.Type) {
		return spell(&e.packed[column], c, b.Rows, appendPacked)
	}
	return &b.Columns[column]
}

func spell(dst, src *table.Column, rows int, appendValue func([]byte, *table.Column, int) []byte) *table.Column {
	dst.Reset(table.Field{})
	for row := range rows {
		start := len(dst.Data)
		if !src.IsNull(row) {
			dst.Data = appendValue(dst.Data, src, row)
		}
		dst.AppendSpan(start, len(dst.Data))
	}
	return dst
}

// keyColumns lists the columns that make each row's key.
func (e *encoder) keyColumns(b *table.Batch) {
	marked := false
	e.keyed = e.keyed[:0]
	for _, id := range e.ids {
		if !e.dropped[id] {
			e.keyed = append(e.keyed, e.asText(b, id))
			marked = marked || len(b.Columns[id].Null)+len(b.Columns[id].Literal) > 0
		}
	}
	marks := &e.marks
	marks.Reset(table.Field{})
	marks.Spans = append(marks.Spans, make([]table.Span, b.Rows)...)
	for row := 0; marked && row < b.Rows; row++ {
		start, any := len(marks.Data), byte(0)
		for _, id := range e.ids {
			if !e.dropped[id] {
				mark := marksOf(&b.Columns[id], row)
				marks.Data, any = append(marks.Data, mark), any|mark
			}
		}
		if any != 0 {
			marks.Spans[row] = table.Span{Start: uint32(start), End: uint32(len(marks.Data))}
		}
	}
	marks.Data = append(marks.Data, make([]byte, 8)...) // so that a word can be loaded
	e.keyed = append(e.keyed, marks)
}

func (e *encoder) Flush(f *format.Fragment) error {
	start := len(f.Bytes)
	f.Bytes = binary.LittleEndian.AppendUint64(f.Bytes, uint64(e.seen.Len()))
	for number := range uint32(e.seen.Len()) {
		f.Bytes = append(f.Bytes, e.seen.Key(number)[spill.KeyHashBytes:]...)
	}
	binary.LittleEndian.PutUint32(f.Bytes[start+4:], uint32(len(f.Bytes)-start-spill.FrameHeadBytes))
	e.seen.Reset()
	f.Bytes = e.run.Append(f.Bytes)
	return nil
}
