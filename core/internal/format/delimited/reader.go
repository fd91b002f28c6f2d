package delimited

import (
	"slices"

	"rowmill/core/internal/table"
)

// Layout is the table that a Reader makes of the records.
type Layout struct {
	// Schema has a Text field for each column. A short record is padded, and
	// a long one is rejected unless its surplus is empty.
	Schema table.Schema
	// Ragged takes records of any length, and fills Batch.Widths.
	Ragged bool
	// Whole fills Batch.Whole, as Commons CSV prints a record.
	Whole bool
	// OneLine rejects a line whose quote does not close on it.
	OneLine bool
}

// Reader is the table.Reader for delimited text.
type Reader struct {
	scanner
	layout Layout
	width  int
	block  *table.Block

	alphabet alphabet
	marks    []mark
	marked   int // bytes that marks describe
	invalid  int // offset of the next byte that is not UTF-8
	rewrite  *rewriting

	rows, most, stride int
	spans              []table.Span // column c starts at c*stride
	records            []table.Span
	widths             []int32
	nulls              []bool
	whole              wholeRecords
}

// NewReader returns a Reader for one goroutine.
func NewReader(d Dialect, layout Layout) *Reader {
	width := len(layout.Schema)
	most := table.BatchRows(width)
	return &Reader{
		scanner: scanner{Dialect: &d}, layout: layout, width: width,
		alphabet: alphabet{markByte(d.delimiter), markByte(d.quote), markByte(d.escape)},
		most:     most, stride: most | 1, // odd, so that columns do not share cache sets
		spans: make([]table.Span, width*(most|1)), records: make([]table.Span, most), widths: make([]int32, most),
	}
}

// Reset starts on a Block.
func (r *Reader) Reset(block *table.Block) {
	r.block = block
	r.reset(block.Data, block.Final, block.MaxRecord)
	r.invalid = firstInvalid(block.Data, 0)
	r.marked = 0
	if r.regular() {
		r.markBlock()
	}
}

// markBlock marks the Block and a little of the record that may cross its Limit.
func (r *Reader) markBlock() {
	const piece = 256 // marks a call: V8 optimises a function only between calls
	count := max(min(len(r.input)-overrun, r.block.Limit+4096, r.block.MaxRecord), 0) / 64
	r.marked = count * 64
	r.marks = slices.Grow(r.marks[:0], count+1)[:count+1]
	before := 0
	for i := 0; i < count; i += piece {
		marks := r.marks[i:min(i+piece, count)]
		classify(marks, r.input[i*64:], r.alphabet)
		before = countDelims(marks, before)
	}
	r.marks[count] = mark{events: ^uint64(0), before: before}
}

// laneEnd is the offset that the fast lanes must stay below.
func (r *Reader) laneEnd() int { return min(r.marked, r.invalid) }

// Next reads the next rows.
func (r *Reader) Next(batch *table.Batch) (bool, error) {
	block := r.block
	r.rows, r.Data = 0, r.Data[:len(r.input)]
	r.whole.surplus = r.whole.surplus[:0]
	most := r.most
	if r.rewrite != nil {
		most = min(most, r.rewrite.detour)
	}
	for r.rows < most && block.Used < block.Limit {
		if block.Used < r.laneEnd() {
			r.index(most)
			if r.rows == most || block.Used >= block.Limit {
				break
			}
		}
		r.scan(block.Used)
		if r.Kind == incomplete {
			break
		}
		if err := r.takeRecord(); err != nil {
			return false, err
		}
	}
	if r.rows > 0 {
		r.fill(batch)
	}
	return r.rows > 0, nil
}

// takeRecord makes a row, a fault or nothing of the scanner's record.
func (r *Reader) takeRecord() error {
	block := r.block
	if r.layout.OneLine && r.Lines > 1 {
		r.broken(Unclosed, r.Start)
	} else if r.Kind == Row && r.Width != r.width && r.Spanning == 1 && r.commons == nil && r.swallowsRows() {
		r.broken(Unclosed, r.Opened)
	}
	switch {
	case r.Kind == TooLong:
		return tooLong(block)
	case r.Kind == Blank, r.onlySpaces():
		block.Blank++
	case r.Kind == Comment:
		block.Comments++
	case r.Kind != Row:
		block.Reject(r.Start, r.End, r.Opened, r.explainBroken)
	case r.invalid < r.End:
		block.Reject(r.Start, r.End, r.invalid, r.explainEncoding)
	case r.surplusAt() >= 0 && !r.layout.Ragged:
		block.Reject(r.Start, r.End, r.Start, r.explainLong)
	default:
		r.addRow()
	}
	block.Used, block.Lines = r.End, block.Lines+r.Lines
	if r.invalid < r.End {
		r.invalid = firstInvalid(r.input, r.End)
	}
	return nil
}

// onlySpaces reports a line that looks blank, and is too short to be a row.
func (r *Reader) onlySpaces() bool {
	return r.Width == 1 && r.width > 1 && r.Kind == Row && r.Quoted == 0 && r.commons == nil && len(trimBlanks(r.Field(0))) == 0
}

// swallowsRows reports whether a record of the wrong width is really a stray
// quote that a later one happened to close: its lines are rows by themselves.
func (r *Reader) swallowsRows() bool {
	unquoted := *r.Dialect
	unquoted.quote = ""
	probe := scanner{Dialect: &unquoted}
	probe.reset(r.input[r.Opened:r.End:r.End], true, r.maxRecord)
	probe.scan(0)
	first, next := probe.Width, probe.End
	probe.scan(next)
	second := probe.Width
	probe.Dialect = r.Dialect
	probe.reset(r.input[r.Start:r.Opened:r.Opened], true, r.maxRecord)
	probe.scan(0)
	return max(probe.Width, 1)+first-1 == r.width && second == r.width
}

// surplusAt returns the index of the first value past the table's width, or -1.
func (r *Reader) surplusAt() int {
	for i := r.width; i < len(r.Fields); i++ {
		if r.Fields[i].End > r.Fields[i].Start {
			return i
		}
	}
	return -1
}

func (r *Reader) addRow() {
	for column := range r.width {
		var span table.Span
		if column < len(r.Fields) {
			span = r.Fields[column]
		}
		r.spans[column*r.stride+r.rows] = span
	}
	if r.layout.Whole && len(r.Fields) > r.width {
		r.whole.surplus = append(r.whole.surplus, r.Fields[r.width:]...)
	}
	r.records[r.rows] = table.Span{Start: uint32(r.Start), End: uint32(r.End)}
	r.widths[r.rows] = int32(len(r.Fields))
	r.rows++
}

func (r *Reader) fill(batch *table.Batch) {
	batch.Rows, batch.Records = r.rows, r.records[:r.rows]
	if r.layout.Whole {
		r.printWhole(batch)
	}
	batch.Columns = slices.Grow(batch.Columns[:0], r.width)[:r.width]
	for i := range batch.Columns {
		batch.Columns[i] = table.Column{Field: r.layout.Schema[i], Data: r.Data, Spans: r.spans[i*r.stride:][:r.rows]}
	}
	if r.layout.Ragged {
		batch.Widths = r.widths[:r.rows]
		r.markNulls(batch)
	}
}

// markNulls makes null the cells past a record's end, and Commons CSV's null text.
func (r *Reader) markNulls(batch *table.Batch) {
	null := ""
	if r.commons != nil {
		null = r.commons.Null
	}
	first := int(slices.Min(batch.Widths))
	if null != "" {
		first = 0
	}
	if first < r.width && r.nulls == nil {
		r.nulls = make([]bool, len(r.spans))
	}
	for i := first; i < r.width; i++ {
		column := &batch.Columns[i]
		column.Null = r.nulls[i*r.stride:][:r.rows]
		for row := range column.Null {
			column.Null[row] = i >= int(batch.Widths[row]) || null != "" && string(column.Bytes(row)) == null
			if column.Null[row] {
				column.Spans[row] = table.Span{}
			}
		}
	}
}

// Resync takes the first line start from which the next records look regular.
// A line end inside a quoted field seldom passes that test.
func (r *Reader) Resync(data []byte) int {
	const candidates, records, reach = 32, 3, 1 << 16
	probe := scanner{Dialect: r.Dialect}
	probe.reset(data[:len(data):len(data)], false, len(data))
	first, line := -1, 0
	for range candidates {
		probe.skipLine(line)
		if probe.Kind != Blank {
			break
		}
		line = probe.End
		if first < 0 {
			first = line
		}
		if r.quote == "" || line > first+reach {
			break
		}
		regular := true
		for pos, n := line, 0; regular && n < records && pos < len(data); pos, n = probe.End, n+1 {
			probe.scan(pos)
			regular = probe.Kind == Row && probe.Width == r.width || probe.Kind == Comment ||
				n > 0 && (probe.Kind == Blank || probe.Kind == incomplete)
		}
		if regular {
			return line
		}
		if !slices.Contains(data[first:min(line+reach, len(data))], r.quote[0]) {
			break
		}
	}
	return first
}
