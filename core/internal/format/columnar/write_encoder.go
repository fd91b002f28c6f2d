package columnar

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"

	"github.com/parquet-go/bitpack/unsafecast"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// encoder files a block's rows by column. A Fragment has the weight of each row,
// and then for each lane a segment of each strand.
type encoder struct {
	columns []columnEncoder
	// weights has about each row's bytes, which is how groups are measured.
	weights []uint32
	lane    []byte

	kept  Vector
	items table.Column
}

type columnEncoder struct {
	field    table.Field
	segments []segment
	stored   table.Column // the cells of a Form, as they are written
}

// segment is a strand's values in one block: first those that a dictionary
// numbers, and from where that stops paying, the rest as they are.
type segment struct {
	count      int
	null       []bool // empty when none is
	dictionary Dictionary
	ids        []uint16
	rest       Vector
	// pause is for how many blocks no dictionary is tried.
	pause int
}

func newEncoder(target format.Target) (format.Encoder, error) {
	e := &encoder{columns: make([]columnEncoder, len(target.Schema))}
	for i, field := range target.Schema {
		e.columns[i] = columnEncoder{field: field, segments: make([]segment, len(Strands(field)))}
	}
	return e, nil
}

func (e *encoder) Add(_ *format.Fragment, b *table.Batch) {
	for i := range e.columns {
		if c := &e.columns[i]; c.field.Type == table.Text && c.field.Form != table.Free {
			c.store(b, i)
		}
	}
	first := len(e.weights)
	weights := Extend(&e.weights, b.Rows)
	for row := range weights {
		weights[row] = valueWeight * uint32(len(e.columns))
	}
	for i := range e.columns {
		c, cells := &e.columns[i], &b.Columns[i]
		if c.field.Type == table.Text && c.field.Form != table.Free {
			cells = &c.stored
		}
		weigh(weights, cells)
		if len(c.segments) > 1 {
			e.addNested(c.segments, cells, b)
		} else {
			e.add(&c.segments[0], cells, b.Rows, b.Dropped)
		}
	}
	if len(b.Dropped) > 0 {
		e.weights = e.weights[:first]
		for row, weight := range weights {
			if !b.Dropped[row] {
				e.weights = append(e.weights, weight)
			}
		}
	}
}

// valueWeight is that of a word, and that of a string beyond its bytes. In a
// segment it takes 2 bytes if it is numbered, and otherwise 8.
const valueWeight = 4

// stringWeight counts a long string thrice, since one column may have nearly all
// of a group's bytes, and a task is held about three times over.
func stringWeight(span table.Span) uint32 {
	size := span.End - span.Start
	return 3*size - 2*min(size, 8)
}

func weigh(weights []uint32, cells *table.Column) {
	if cells.Type.HasInts() || cells.Type.HasFloats() {
		return
	}
	if cells.Type != table.List && cells.Type != table.Map {
		for row, span := range cells.Spans[:len(weights)] {
			weights[row] += stringWeight(span)
		}
		return
	}
	for _, inner := range innerColumns(cells) {
		for row, items := range cells.Spans[:len(weights)] {
			weights[row] += valueWeight * (items.End - items.Start)
			for item := items.Start; item < items.End && len(inner.Spans) > 0; item++ {
				weights[row] += stringWeight(inner.Spans[item])
			}
		}
	}
}

func innerColumns(nested *table.Column) []*table.Column {
	if nested.Type == table.Map {
		return []*table.Column{nested.Keys, nested.Items}
	}
	return []*table.Column{nested.Items}
}

// store turns the text of a Form into its values, and rejects the rows whose text is not of it.
func (c *columnEncoder) store(b *table.Batch, at int) {
	cells, stored := &b.Columns[at], &c.stored
	if c.field.Form == table.Unsigned || c.field.Form == table.Decimal && DecimalBytes(&c.field) == 8 {
		stored.Reset(table.Field{Type: table.Int64})
	} else {
		stored.Reset(table.Field{Type: table.Bytes})
	}
	for row := range b.Rows {
		if cells.IsNull(row) || b.IsDropped(row) {
			stored.AppendNull()
		} else if !c.storeCell(cells.Bytes(row), len(cells.Literal) > 0 && cells.Literal[row]) {
			stored.AppendNull()
			b.Reject(row, func() *table.Problem {
				return &table.Problem{
					Kind: table.BadData, Field: c.field.Name, Value: table.Excerpt(cells.Bytes(row)),
					Message: "the value does not fit " + c.field.TypeName(), Remedy: "give the column the type text with --type",
				}
			})
		}
	}
}

func (c *columnEncoder) storeCell(text []byte, literal bool) bool {
	switch stored := &c.stored; {
	case c.field.Form == table.Unsigned:
		value, err := strconv.ParseUint(unsafecast.String(text), 10, 64)
		if err != nil {
			return false
		}
		stored.AppendInt(int64(value))
	case c.field.Form == table.Decimal:
		unscaled, fits := parseDecimal(text, &c.field)
		if !fits {
			return false
		}
		if stored.Type == table.Int64 {
			stored.AppendInt(int64(unscaled[0]))
		} else {
			stored.AppendText(unsafecast.Slice[byte](unscaled[:])[:DecimalBytes(&c.field)])
		}
	case literal:
		stored.AppendText(text)
	default:
		start := len(stored.Data)
		stored.Data, _ = jsontext.AppendQuote(stored.Data, text) // fails only on invalid UTF-8
		stored.AppendSpan(start, len(stored.Data))
	}
	return true
}

func (e *encoder) addNested(segments []segment, cells *table.Column, b *table.Batch) {
	e.items.Reset(table.Field{Type: table.Int32})
	for _, items := range cells.Spans[:b.Rows] {
		e.items.AppendInt(int64(items.End - items.Start))
	}
	e.items.Null = append(e.items.Null, cells.Null...)
	e.add(&segments[0], &e.items, b.Rows, b.Dropped)
	for i, inner := range innerColumns(cells) {
		e.items.Reset(inner.Field)
		for row, items := range cells.Spans[:b.Rows] {
			for item := items.Start; item < items.End && !b.IsDropped(row) && !cells.IsNull(row); item++ {
				e.items.AppendFrom(inner, int(item))
			}
		}
		e.add(&segments[1+i], &e.items, e.items.Len(), nil)
	}
}

// add takes the cells of the rows that are not dropped.
func (e *encoder) add(s *segment, cells *table.Column, rows int, dropped []bool) {
	var values Vector
	switch {
	case cells.Type.HasInts():
		values.Words = cells.Ints[:rows]
	case cells.Type.HasFloats():
		values.Words = unsafecast.Slice[int64](cells.Floats[:rows])
	default:
		values.Data, values.Spans = cells.Data, cells.Spans[:rows]
	}
	if len(dropped) == 0 && len(s.null) == 0 && !slices.Contains(cells.Null, true) {
		s.count += rows
		s.add(values)
		return
	}
	s.null = append(s.null, make([]bool, s.count-len(s.null))...)
	e.kept = Vector{Words: e.kept.Words[:0], Spans: e.kept.Spans[:0], Data: values.Data}
	for row := range rows {
		if len(dropped) > 0 && dropped[row] {
			continue
		}
		null := cells.IsNull(row)
		s.null = append(s.null, null)
		if !null && len(values.Spans) > 0 {
			e.kept.Spans = append(e.kept.Spans, values.Spans[row])
		} else if !null {
			e.kept.Words = append(e.kept.Words, values.Words[row])
		}
	}
	s.count = len(s.null)
	s.add(e.kept)
}

func (s *segment) add(values Vector) {
	const mostDistinct, fairTrial, pause = 4096, 64, 8
	if s.pause > 0 || s.rest.Len() > 0 || values.Len() > mostDistinct {
		s.rest.appendVector(values)
		return
	}
	number(&s.dictionary, Extend(&s.ids, values.Len()), values)
	if distinct := len(s.dictionary.keys); distinct > mostDistinct || distinct > max(len(s.ids)*3/4, fairTrial) {
		s.pause = pause
	}
}

// flush appends the segment, and empties it.
func (s *segment) flush(dst []byte) []byte {
	distinct := s.dictionary.Values()
	dst = PackSlice(PackInt(dst, s.count), s.null)
	dst = s.rest.pack(PackSlice(distinct.pack(dst), s.ids))
	s.count, s.null, s.ids, s.pause = 0, s.null[:0], s.ids[:0], max(s.pause-1, 0)
	s.dictionary.reset()
	s.rest.Reset()
	return dst
}

func (e *encoder) Flush(f *format.Fragment) error {
	f.Bytes, e.weights = PackSlice(f.Bytes, e.weights), e.weights[:0]
	for lane := range laneCount(len(e.columns)) {
		from, to := laneColumns(lane, len(e.columns))
		e.lane = e.lane[:0]
		for _, column := range e.columns[from:to] {
			for i := range column.segments {
				e.lane = column.segments[i].flush(e.lane)
			}
		}
		f.Bytes = PackSlice(f.Bytes, e.lane)
	}
	return nil
}
