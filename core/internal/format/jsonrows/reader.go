// Package jsonrows reads and writes rows as JSON (RFC 8259).
//
// Records are the elements of an array, which may be under a key of one
// object, or a sequence of values such as JSON Lines. Numbers keep their
// digits, nested objects flatten to dotted names, and arrays stay JSON text. As
// in RFC 7493, a repeated key, a lone surrogate or invalid UTF-8 is a fault.
//
// Series that lie inside the records are sought in a sketch of the first ones.
// Elements then takes their arrays apart, for the shape stages.
//
// A record starts at its first byte, and owns the separator after it. The
// array's closing bracket starts a last stretch that makes no row.
package jsonrows

import (
	"cmp"
	"errors"
	"slices"

	"rowmill/core/internal/table"
)

const (
	// afterArray is the Block's State once only white space may follow.
	afterArray = 1
	// gapRoom is how far past MaxRecord the next record may start.
	gapRoom = 256
	// manyNames is how many NewNames make a Reader look ahead for too many.
	manyNames = 4096
)

// errBatchFull says that a record's new columns need a Batch of fewer rows.
var errBatchFull = errors.New("the batch is full")

// Reader is a table.Reader of Text columns with Null and Literal.
type Reader struct {
	flattener
	shape Shape
	known int // columns that the Reader was told of
	open  bool

	block     *table.Block
	final     bool // the input ends where data does
	surveying bool
	withText  bool // Batches get each record's text
	grid      grid
	labels    table.Defaults
}

// NewReader makes a Reader of the columns in names, which must differ. If open,
// other keys become the Block's NewNames. If not they are ignored, and an
// object whose own name is listed, but none of its keys, stays JSON text.
func NewReader(shape Shape, names []string, open bool) *Reader {
	r := &Reader{shape: shape, known: len(names), open: open, labels: table.Defaults{Values: shape.Labels}}
	for _, text := range names {
		r.addColumn(&name{text: text})
	}
	if !open {
		r.selected = slices.Sorted(slices.Values(names))
	}
	r.forget()
	return r
}

// Reset starts on a Block.
func (r *Reader) Reset(block *table.Block) {
	r.block, r.text = block, block.Data
	r.keepColumns(r.known)
}

// Next reads the next records. A record is not read until Data holds the first
// byte of the one after it, or is Final.
func (r *Reader) Next(batch *table.Batch) (bool, error) {
	r.grid.reset(len(r.columns))
	r.text = r.text[:len(r.block.Data)]
	before := len(r.columns) - r.known
	err := r.read()
	if err == nil && before < manyNames && len(r.columns)-r.known >= manyNames {
		err = r.lookAhead()
	}
	if err != nil {
		return false, err
	}
	r.grid.fill(batch, r.columns, r.text)
	r.labels.Fill(batch)
	if r.withText {
		batch.Whole = table.Column{Data: r.text, Spans: r.grid.trimmed(r.text)}
	}
	return batch.Rows > 0, nil
}

// Survey reads the rest of the Block as Next would, but makes no rows. It finds
// NewNames in a time that does not grow with the number of columns.
func (r *Reader) Survey() error {
	r.surveying = true
	defer func() { r.surveying = false }()
	return r.read()
}

// lookAhead finds an error in the rest of the Block, such as too many columns,
// before time is spent on very wide Batches.
func (r *Reader) lookAhead() error {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.text
	}
	rest := *r.block
	rest.Data, rest.Faults, rest.NewNames, rest.Explain = slices.Clip(rest.Data), nil, nil, false
	scout := NewReader(r.shape, names, true)
	scout.later, scout.whole, scout.places = r.later, r.whole, r.places
	scout.Reset(&rest)
	return scout.Survey()
}

// read takes records until the Batch is full or the Block can go no further.
func (r *Reader) read() error {
	b := r.block
	most := r.maxRecord()
	for b.Used < b.Limit && (r.surveying || !r.grid.full()) {
		if b.State == afterArray {
			return r.readEnd()
		}
		start := b.Used
		r.data = b.Data[:min(len(b.Data), start+most+gapRoom)]
		r.final = b.Final && len(r.data) == len(b.Data)
		switch err := r.readRecord(start); {
		case err == nil:
		case errors.Is(err, ErrShort) && len(r.data) < len(b.Data):
			return r.tooLong(start)
		case errors.Is(err, ErrShort), errors.Is(err, errBatchFull):
			return nil
		default:
			return err
		}
	}
	return nil
}

func (r *Reader) maxRecord() int { return cmp.Or(r.block.MaxRecord, table.MaxRecordBytes) }

// readRecord moves the Block past the record at start, or leaves it as it was.
func (r *Reader) readRecord(start int) error {
	if r.shape.Array && r.data[start] == ']' {
		return r.readClosing(start)
	}
	end := r.flatten(start, r.shape.Opener)
	if end < 0 || r.tooWide() {
		return r.readDamaged(start)
	}
	if end-start > r.maxRecord() {
		return r.tooLong(start)
	}
	inner := r.lines
	next, err := r.separator(end)
	if err != nil {
		return err
	}
	if next < 0 {
		return r.skipLines(start, r.junk(end))
	}
	if !r.shape.Array {
		end = skipBreak(r.data, end)
	}
	if err := r.addRow(start, end); err != nil {
		return err
	}
	b := r.block
	b.Used, b.Lines = next, b.Lines+r.lines
	if !r.shape.Array {
		b.Blank += max(r.lines-inner-1, 0)
	}
	return nil
}

// separator returns where the record after end starts, and counts the line ends
// up to there. In a sequence, it returns -1 if the line goes on with junk.
func (r *Reader) separator(end int) (int, error) {
	data, lines := r.data, r.lines
	next := r.space(end)
	comma := next
	if peek(data, comma) == ',' {
		next = r.space(comma + 1)
	}
	switch {
	case next == len(data) && !r.final:
		return 0, ErrShort
	case r.shape.Array:
		return next, r.checkComma(end, comma, next)
	case next == len(data) || r.lines > lines || data[next] == r.shape.Opener:
		return next, nil
	}
	return -1, nil
}

// addRow makes the record's cells a row, with new columns if it needs them.
func (r *Reader) addRow(start, end int) error {
	if r.open {
		if err := r.addColumns(start); err != nil {
			return err
		}
	}
	if r.surveying {
		r.text = r.text[:len(r.block.Data)]
	} else {
		r.grid.add(r.cells, span(start, end))
	}
	return nil
}

func (r *Reader) addColumns(start int) error {
	width := len(r.columns)
	for i := range r.cells {
		if r.cells[i].name.column < 0 {
			width++
		}
	}
	switch {
	case width == len(r.columns):
		return nil
	case width > table.MaxColumns:
		return r.locate(start, tooManyColumns())
	case !r.surveying && !r.grid.widen(width):
		return errBatchFull
	}
	for _, c := range r.cells {
		if c.name.column < 0 {
			r.addColumn(c.name)
			r.block.NewNames = append(r.block.NewNames, table.Late{Path: c.name.path}.Encode())
		}
	}
	if r.columnBytes > table.MaxRecordBytes {
		return r.locate(start, namesTooLong())
	}
	return nil
}

// advance moves the Block to an offset, the slow way.
func (r *Reader) advance(next int) {
	b := r.block
	b.Lines += table.CountLines(b.Data[b.Used:next])
	b.Used = next
}

// locate gives a Problem the line of an offset.
func (r *Reader) locate(at int, problem *table.Problem) error {
	return locate(r.block.Data, at, problem)
}
