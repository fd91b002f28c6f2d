package delimited

import (
	"bytes"
	"slices"

	"rowmill/core/internal/regions"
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
	Surroundings
	// OpenEscape and OpenQuotes say that the settings of escapes and of bare
	// quotes are unset, so that a record that depends on one is a Turn.
	OpenEscape, OpenQuotes bool
}

// Surroundings is what the start of a file shows of its rows. It is a Table's Layout.
type Surroundings struct {
	// Body is nil where nothing is detected.
	Body *regions.Body `json:",omitzero"`
	// Verbatim keeps every line as a row, and AllRows also one that names other columns.
	Verbatim, AllRows bool `json:",omitzero"`
	// KeepBlank makes a row of a blank line between the values of one column.
	KeepBlank bool `json:",omitzero"`
	// Defaults is the annotation that gives the values of empty cells.
	Defaults string `json:",omitzero"`
}

// Reader is the table.Reader for delimited text.
type Reader struct {
	scanner
	layout  Layout
	width   int
	block   *table.Block
	tallies *table.Tallies
	gaps
	probe    probe
	defaults table.Defaults

	alphabet alphabet
	marks    []mark
	marked   int // bytes that marks describe
	unusual  int // offset of the next byte that the fast lanes must not reach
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
	r := &Reader{
		scanner: scanner{Dialect: &d}, layout: layout, width: width,
		alphabet: alphabet{markByte(d.delimiter), markByte(d.quote), markByte(d.escape)},
		most:     most, stride: most | 1, // odd, so that columns do not share cache sets
		spans: make([]table.Span, width*(most|1)), records: make([]table.Span, most), widths: make([]int32, most),
	}
	r.defaults.Values = defaultsIn(layout.Defaults, d)
	r.watchForGaps()
	return r
}

// Reset starts on a Block.
func (r *Reader) Reset(block *table.Block) {
	r.block = block
	r.reset(block.Data, block.Final, block.MaxRecord)
	r.unusual, r.marked, r.plainUntil = firstUnusual(block.Data, 0, r.findRare), 0, 0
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
func (r *Reader) laneEnd() int { return min(r.marked, r.unusual) }

// findRare returns the offset in a range of the first NUL, or of the first backslash
// whose meaning is still open, or else the range's end.
func (r *Reader) findRare(from, to int) int {
	if at := bytes.IndexByte(r.input[from:to], 0); at >= 0 && r.padded {
		to = from + at
	}
	if r.layout.OpenEscape {
		return r.findEscape(r.input, from, to)
	}
	return to
}

// Next reads the next rows.
func (r *Reader) Next(batch *table.Batch) (bool, error) {
	block := r.block
	r.rows, r.Data, r.tallies = 0, r.Data[:len(r.input)], &batch.Tallies
	r.whole.surplus = r.whole.surplus[:0]
	most := r.most
	if r.rewrite != nil {
		most = min(most, r.rewrite.detour)
	}
	for r.rows < most && block.Used < block.Limit && block.Turn == 0 {
		if block.Used < r.laneEnd() {
			r.index(most)
			if r.rows == most || block.Used >= block.Limit {
				break
			}
		}
		r.scanMended(block.Used)
		if r.Kind != incomplete && r.mayOpenGap() && r.passGap() {
			continue
		}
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
	if r.Kind == TooLong {
		return tooLong(block)
	}
	invalid := r.End
	if r.unusual < r.End {
		invalid = firstInvalid(r.input[:r.End], r.Start)
	}
	switch {
	case r.dependsOnOpenSetting():
		block.Turn = table.NewEscapes
		return nil
	case r.Kind == Blank && r.layout.KeepBlank:
		r.addRow()
	case r.Kind == Blank, r.Kind == Comment, r.Kind == Padding, r.onlySpaces():
		r.countSkipped()
	case r.Kind != Row:
		block.Reject(r.Start, r.End, r.Opened, r.explainBroken)
	case invalid < r.End:
		block.Reject(r.Start, r.End, invalid, r.explainEncoding)
	case r.passAside():
	case r.isCutOff():
		r.cutAt(r.End)
		block.Reject(r.Start, r.End, r.Start, r.explainBroken)
	case r.surplusAt() < 0 || r.layout.Ragged:
		r.addRow()
	case r.layout.Verbatim && r.readsAsNote():
		line := bytes.TrimRight(r.input[r.Start:r.End], "\r\n")
		r.Fields = append(r.Fields[:0], table.Span{Start: uint32(r.Start), End: uint32(r.Start + len(line))})
		r.addRow()
	default:
		block.Reject(r.Start, r.End, r.Start, r.explainLong)
	}
	r.advance()
	return nil
}

// advance moves the Block past the scanner's record.
func (r *Reader) advance() {
	r.block.Used, r.block.Lines = r.End, r.block.Lines+r.Lines
	if r.unusual < r.End {
		r.unusual = firstUnusual(r.input, r.End, r.findRare)
	}
}

// countSkipped counts a record that holds nothing.
func (r *Reader) countSkipped() {
	switch r.Kind {
	case Comment:
		r.block.Comments++
	case Padding:
		zeros := bytes.Count(r.input[r.Start:r.End], []byte{0})
		r.tallies.Add(table.Guess{Text: "Skipped " + table.Count + " NUL bytes, such as a power cut leaves."}, int64(zeros))
	default:
		r.block.Blank++
	}
}

// dependsOnOpenSetting reports whether the record would read otherwise with
// escapes or bare quotes, on which nothing has been decided.
func (r *Reader) dependsOnOpenSetting() bool {
	if r.layout.OpenEscape && r.unusual < r.End && r.Kind != Comment && r.findEscape(r.input, r.Start, r.End) < r.End {
		return true
	}
	return r.layout.OpenQuotes && (r.Kind == AfterQuote || r.Kind == Unclosed) && r.lineOf(r.Dialect, r.Start, r.End).scanBare(0) && r.probe.Width == r.width
}

// onlySpaces reports a line that looks blank, and is too short to be a row.
func (r *Reader) onlySpaces() bool {
	return r.Width == 1 && r.width > 1 && r.Kind == Row && r.Quoted == 0 && r.commons == nil && len(regions.Trim(r.Field(0))) == 0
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
	} else if r.backslashText {
		r.markDumpedNulls(batch)
	}
	r.defaults.Fill(batch)
}

// markDumpedNulls makes null each \N. One that was spelled \\N has been copied past the input.
func (r *Reader) markDumpedNulls(batch *table.Batch) {
	if r.nulls == nil {
		r.nulls = make([]bool, len(r.spans))
	}
	for i := range batch.Columns {
		column, nulls := &batch.Columns[i], r.nulls[i*r.stride:][:r.rows]
		for row, span := range column.Spans {
			nulls[row] = int(span.Start) < len(r.input) && string(column.Bytes(row)) == `\N`
			if nulls[row] {
				column.Null, column.Spans[row] = nulls, table.Span{}
			}
		}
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
