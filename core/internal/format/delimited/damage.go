package delimited

import (
	"bytes"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
)

// probe reads single lines, apart from the Reader's own record.
type probe struct {
	scanner
	unquoted *Dialect
	cells    [][]byte
	row      regions.Row
}

// lineOf points the probe at a part of the input.
func (r *Reader) lineOf(d *Dialect, from, to int) *scanner {
	r.probe.Dialect = d
	r.probe.reset(r.input[from:to:to], true, r.maxRecord)
	return &r.probe.scanner
}

// widthOf counts the fields of the first record in a part of the input. It is 0 for a broken one.
func (r *Reader) widthOf(d *Dialect, from, to int) int {
	line := r.lineOf(d, from, to)
	line.scanOnce(0)
	if line.Kind == Blank {
		return 1
	}
	if line.Kind != Row {
		return 0
	}
	return line.Width
}

// withoutQuotes is the dialect in which a stray quote does no harm.
func (r *Reader) withoutQuotes() *Dialect {
	if r.probe.unquoted == nil {
		r.probe.unquoted = new(*r.Dialect)
		r.probe.unquoted.quote = ""
	}
	return r.probe.unquoted
}

// shape makes a Row of a record.
func (p *probe) shape(row *regions.Row, record *Record, input []byte) *regions.Row {
	p.cells = p.cells[:0]
	for i := range record.Fields {
		p.cells = append(p.cells, record.Field(i))
	}
	row.Set(input[record.Start:record.End], p.cells)
	return row
}

// fits reports whether a line, by itself, has the width and the types of a row.
func (r *Reader) fits(d *Dialect, from, to int) bool {
	body, p := r.layout.Body, &r.probe
	return r.isTableWidth(r.widthOf(d, from, to)) && (body == nil || body.Typed == 0 || body.Holds(p.shape(&p.row, &p.Record, p.input)))
}

// isTableWidth also takes the width of rows that end in a delimiter.
func (r *Reader) isTableWidth(width int) bool {
	return width == r.width || r.layout.Body != nil && width == r.layout.Body.Width
}

// endOfLine returns where the line that holds pos ends, or -1 if that takes more data.
func (r *Reader) endOfLine(pos int) int {
	line := scanner{Dialect: r.Dialect, input: r.input, final: r.final}
	line.skipLine(pos)
	if line.Kind != Blank {
		return -1
	}
	return line.End
}

// scanMended reads a record, and decides how far damage to its quotes reaches.
func (r *Reader) scanMended(pos int) {
	r.scan(pos)
	switch {
	case r.Kind == incomplete || r.Kind == TooLong:
	case r.layout.OneLine:
		if r.Lines > 1 {
			r.broken(Unclosed, r.Start)
		}
	case r.commons != nil:
	case r.outran && !r.rowsFollow():
		r.Kind = TooLong
	case r.Kind == Row && r.Spanning == 1 && r.swallowsRows():
		r.broken(Unclosed, r.Opened)
	case (r.Kind == Unclosed || r.Kind == AfterQuote) && r.width > 1 && !r.outran:
		r.takeRestOfBroken()
	}
}

// firstLineWidth counts the fields of the line where the record's quote opens, as if it did not.
func (r *Reader) firstLineWidth() int {
	before := r.widthOf(r.Dialect, r.Start, r.Opened)
	return before + r.widthOf(r.withoutQuotes(), r.Opened, r.End) - 1
}

// Lines in quotes are rows if there are so many of them: of the table's width
// and types, or of its width where it has no types.
const (
	manyTypedLines = 3
	manyLines      = 10
)

// mayHoldRows is what the fast lanes can tell of swallowsRows, from a record's
// inner line ends and all of its delimiters: its lines have about a row's number of them.
func (r *Reader) mayHoldRows(lineEnds, delimiters int) bool {
	lines := lineEnds + 1
	return r.width > 1 && lines >= manyTypedLines && delimiters*10 >= 9*lines*(r.width-1) && delimiters <= 2*lines*r.width
}

// swallowsRows reports whether a record is really a stray quote that a later one
// happened to close: its lines are rows by themselves.
func (r *Reader) swallowsRows() bool {
	regular := r.Width >= r.width && r.surplusAt() < 0
	if regular && !r.mayHoldRows(table.CountLines(bytes.TrimRight(r.input[r.Start:r.End], "\r\n")), bytes.Count(r.input[r.Start:r.End], []byte(r.delimiter))) {
		return false
	}
	second := r.endOfLine(r.Opened)
	if second < 0 || !r.isTableWidth(r.firstLineWidth()) {
		return false
	}
	if !regular && r.widthOf(r.withoutQuotes(), second, r.End) == r.width {
		return true
	}
	// The first and the last line have a quote in a value, so only their widths tell.
	last := r.Start + bytes.LastIndexAny(bytes.TrimRight(r.input[r.Start:r.End], "\r\n"), "\r\n") + 1
	if !r.isTableWidth(r.widthOf(r.withoutQuotes(), last, r.End)) {
		return false
	}
	lines, rows := r.countRows(second, last)
	return rows*10 >= lines*9 && (lines+2 >= manyLines || lines+2 >= manyTypedLines && r.layout.Body != nil && r.layout.Body.Typed > 0)
}

// countRows counts the lines that start in a range, and those that fit the table.
func (r *Reader) countRows(from, to int) (lines, rows int) {
	for from < to {
		end := r.endOfLine(from)
		if end < 0 {
			break
		}
		if r.fits(r.withoutQuotes(), from, end) {
			rows++
		}
		from, lines = end, lines+1
	}
	return lines, rows
}

// rowsFollow tells a stray quote from the start of a value past the limit on a record.
func (r *Reader) rowsFollow() bool {
	const enough = 256 << 10
	lines, rows := r.countRows(r.End, min(r.End+enough, r.Start+r.maxRecord/2))
	return r.width > 1 && rows*2 > lines
}

// takeRestOfBroken extends a broken record over the lines that are no rows, and to
// the one that closes its quote. They would otherwise be taken for short rows.
func (r *Reader) takeRestOfBroken() {
	const enoughRows, mostLines = 3, 100
	short, quote := r.firstLineWidth() < r.width, []byte(r.quote)
	if r.Kind == AfterQuote && !short && bytes.Count(r.input[r.Start:r.End], quote)%2 == 0 {
		return
	}
	ragged := r.layout.Body != nil && r.layout.Body.Ragged
	end := r.End
	for from, rows, lines := r.End, 0, 0; rows < enoughRows && (lines < mostLines || rows == 0 && !ragged) && (from < len(r.input) || !r.final); lines++ {
		to := r.endOfLine(from)
		switch {
		case to-r.Start > r.maxRecord, to < 0 && len(r.input)-r.Start > r.maxRecord:
			r.Kind = TooLong
			return
		case to < 0:
			r.Kind = incomplete
			return
		}
		line := r.input[from:to]
		isRow := r.fits(r.Dialect, from, to) || r.fits(r.withoutQuotes(), from, to)
		switch {
		case (!isRow || short && bytes.Count(line, quote)%2 == 1) && r.closesField(from, to):
			end, rows = to, enoughRows
		case isRow, r.startsRecord(from, to):
			rows++
		case rows == 0 && !ragged && len(regions.Trim(line)) > 0:
			end = to
		}
		from = to
	}
	r.End, r.Lines = end, table.CountLines(r.input[r.Start:end])
}

// startsRecord reports whether a line that does not fit is a damaged row of its own.
func (r *Reader) startsRecord(from, to int) bool {
	body, p := r.layout.Body, &r.probe
	width := r.widthOf(r.withoutQuotes(), from, to)
	if body == nil || !body.LeadsTyped() {
		return width >= r.width
	}
	return width > 1 && p.Kind == Row && p.shape(&p.row, &p.Record, p.input).Shapes[0] == body.Shapes[0]
}

// closesField reports whether a line has a quote after which come the fields that the broken record lacks.
func (r *Reader) closesField(from, to int) bool {
	const mostQuotes = 64
	for range mostQuotes {
		at := bytes.Index(r.input[from:to], []byte(r.quote))
		if at < 0 {
			break
		}
		from += at + len(r.quote)
		if r.lineOf(r.Dialect, from, to).startsBetweenFields() && r.widthOf(r.Dialect, from, to) == r.width-r.Width+1 {
			return true
		}
	}
	return false
}

func (s *scanner) startsBetweenFields() bool {
	s.view = s.input
	return s.endsField(0)
}

// isCutOff reports whether the record is the last, has no line end, and is short where no other is.
func (r *Reader) isCutOff() bool {
	body := r.layout.Body
	if body == nil || body.Ragged || body.Rows == 0 || r.Width >= min(body.Width, r.width) || r.End < len(r.input) {
		return false
	}
	last := r.input[r.End-1]
	return last != '\n' && last != '\r' && !r.readsAsNote()
}

func (r *Reader) readsAsNote() bool {
	return r.layout.Body != nil && r.layout.Body.ReadsAsNote(r.probe.shape(&r.probe.row, &r.Record, r.input))
}
