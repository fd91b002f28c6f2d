package delimited

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// Kind is what the scanner found at a record's start.
type Kind uint8

// The kinds of Record.
const (
	Row        Kind = iota
	Blank           // an empty line
	Comment         // a line that starts with a comment prefix
	Unclosed        // a quote never closes
	AfterQuote      // text follows a closing quote
	LastEscape      // the input ends in the escape character
	Padding         // NULs, or a Ctrl-Z
	Cut             // it breaks off at a run of NULs, or at the end of the input
	TooLong         // the record is past the limit
	incomplete      // more data is needed to tell
)

// Record is one step of the scanner. It is valid until the next.
type Record struct {
	Kind       Kind
	Start, End int // in the scanned data, with the line end
	Lines      int // line ends in it
	// Width is a Row's number of fields, or the faulty field's, from 1.
	Width int
	// Fields locates a Row's values in Data. Past table.MaxColumns, one more
	// Span stands for all the rest, and is empty only if they all are.
	Fields []table.Span
	// Data is the scanned data, followed by the values that were unescaped.
	Data []byte
	// Quoted counts the quoted fields, and Spanning those that hold a line end.
	Quoted, Spanning int
	// Opened is the offset of the last quote that broke or spanned lines.
	Opened int
}

// Field returns a Row's value.
func (r *Record) Field(i int) []byte { return r.Data[r.Fields[i].Start:r.Fields[i].End] }

// Records scans data from its start. Unless final, it leaves out a last
// record that more data could change. Data is not written to.
func Records(d Dialect, data []byte, final bool) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		s := scanner{Dialect: &d}
		s.reset(data[:len(data):len(data)], final, table.MaxRecordBytes)
		for pos := 0; pos < len(data); pos = s.End {
			s.scan(pos)
			if s.Kind == incomplete || !yield(s.Record) || s.Kind == TooLong {
				return
			}
		}
	}
}

// scanner reads one record at a time, in any Dialect.
type scanner struct {
	*Dialect
	Record
	input     []byte
	final     bool
	maxRecord int

	view    []byte // input, as far as this record may reach
	viewEnd bool   // the input ends where view does
	bare    bool   // this record is being read with bare quotes
	outran  bool   // its quote is still open at the limit on a record
}

func (s *scanner) reset(input []byte, final bool, maxRecord int) {
	s.input, s.Data, s.final, s.maxRecord = input, input, final, maxRecord
}

// scan reads the record that starts at pos.
func (s *scanner) scan(pos int) {
	s.scanOnce(pos)
	if s.bareQuotes && (s.Kind == AfterQuote || s.Kind == Unclosed) && !s.scanBare(pos) {
		s.scanOnce(pos)
	}
}

// scanBare reports whether a record is a Row if only a quote that ends a field closes it.
func (s *scanner) scanBare(pos int) bool {
	s.bare = true
	s.scanOnce(pos)
	s.bare = false
	return s.Kind == Row
}

func (s *scanner) scanOnce(pos int) {
	s.outran = false
	s.Kind, s.Start, s.Fields = Row, pos, s.Fields[:0]
	s.Lines, s.Width, s.Quoted, s.Spanning = 0, 0, 0, 0
	s.view = s.input[:min(len(s.input), pos+s.maxRecord)]
	s.viewEnd = s.final && len(s.view) == len(s.input)

	if end := s.skipPadding(pos); end > pos {
		s.Kind, s.End = Padding, end
		return
	}
	if s.backslashText && s.has(pos, `\.`) && (pos+2 == len(s.view) || s.lineEndAt(pos+2) > 0) { // ends PostgreSQL's COPY
		s.endWithLine(Comment, pos)
		return
	}
	for _, prefix := range s.comments {
		if s.has(pos, prefix) {
			s.endWithLine(Comment, pos)
			return
		}
	}
	pos = s.skipRun(pos)
	if !s.keepBlank && (s.lineEndAt(pos) > 0 || pos == len(s.view)) {
		s.endWithLine(Blank, pos)
		return
	}
	if s.cuts != nil && s.scanAligned(pos) {
		return
	}
	if s.border && s.delimits(s.skipSpaces(pos)) {
		pos = s.skipSpaces(pos) + len(s.delimiter)
	}
	for {
		s.Width++
		if s.trimStart {
			pos = s.skipSpaces(pos)
		}
		if s.has(pos, s.quote) {
			pos = s.quotedField(pos)
		} else {
			pos = s.plainField(pos)
		}
		if s.Kind != Row {
			return
		}
		if !s.delimits(pos) {
			break
		}
		pos = s.skipRun(pos + len(s.delimiter))
		if s.runs && (pos == len(s.view) || s.lineEndAt(pos) > 0) {
			break
		}
	}
	s.end(pos)
}

// end closes the record at its line end, or at the end of the view.
func (s *scanner) end(pos int) {
	size := s.lineEndAt(pos)
	s.End = pos + size
	switch {
	case !s.viewEnd && (size == 0 || s.End == len(s.view) && s.view[s.End-1] == '\r'):
		s.ranOut()
	case s.lineEnd != "" || s.Lines > 0:
		s.Lines = table.CountLines(s.view[s.Start:s.End])
		if s.lineEnd == "\r" && size > 0 && s.has(s.End, "\n") {
			s.Lines-- // the next record counts this CRLF
		}
	case size > 0:
		s.Lines = 1
	}
}

// endWithLine makes the record reach to the end of the line that holds pos.
func (s *scanner) endWithLine(kind Kind, pos int) {
	for pos < len(s.view) && (s.view[pos] > '\r' || s.lineEndAt(pos) == 0) {
		pos++
	}
	s.Kind = kind
	s.end(pos)
}

// skipLine takes the line at pos as a Blank record, whatever it holds.
func (s *scanner) skipLine(pos int) {
	s.Start, s.Lines, s.view, s.viewEnd = pos, 0, s.input, s.final
	s.endWithLine(Blank, pos)
}

func (s *scanner) ranOut() {
	s.Kind, s.End = incomplete, len(s.view)
	if len(s.view) < len(s.input) {
		s.Kind = TooLong
	}
}

func (s *scanner) plainField(pos int) int {
	view, stops := s.view, &s.stopsPlain
	value := unescaped{from: pos, start: -1}
	for {
		for pos < len(view) && !stops[view[pos]] {
			pos++
		}
		if s.endsField(pos) {
			break
		}
		switch {
		case s.has(pos, s.escape):
			pos = s.unescape(&value, pos)
		case s.padded && (view[pos] == 0 || view[pos] == endOfFile):
			pos = s.passPadding(&value, pos, s.endsField)
		default:
			pos++
		}
		if s.Kind != Row {
			return pos
		}
	}
	span := s.finish(value, pos)
	for s.trimEnd && span.End > span.Start {
		r, size := utf8.DecodeLastRune(s.Data[span.Start:span.End])
		if !isSpace(r) {
			break
		}
		span.End -= uint32(size)
	}
	s.add(span)
	return pos
}

func (s *scanner) quotedField(open int) int {
	view, stops := s.view, &s.stopsQuoted
	pos, spanning := open+len(s.quote), false
	value := unescaped{from: pos, start: -1}
	for {
		for pos < len(view) && !stops[view[pos]] {
			pos++
		}
		switch {
		case pos == len(view):
			if !s.viewEnd && len(view) == len(s.input) {
				s.ranOut()
				return pos
			}
			s.outran = !s.viewEnd
			return s.broken(Unclosed, open)
		case s.bare && s.has(pos, s.quote) && !s.endsField(pos+len(s.quote)):
			pos += len(s.quote)
		case s.bare && s.lineEndAt(pos) > 0:
			return s.broken(Unclosed, open)
		case s.padded && view[pos] == 0:
			pos = s.passPadding(&value, pos, func(at int) bool { return s.has(at, s.quote) && s.endsField(at+len(s.quote)) })
			if s.Kind != Row {
				return pos
			}
		case s.has(pos, s.quote):
			after := pos + len(s.quote)
			if !s.has(after, s.quote) {
				return s.closeQuote(value, open, pos, spanning)
			}
			s.keep(&value, after)
			pos = after + len(s.quote)
			value.from = pos
		case s.has(pos, s.escape):
			pos = s.unescape(&value, pos)
			if s.Kind == LastEscape {
				return s.broken(Unclosed, open)
			}
		default:
			if view[pos] == '\n' || view[pos] == '\r' {
				spanning, s.Lines = true, 1
			}
			pos++
		}
	}
}

// closeQuote ends a quoted field and checks what follows its closing quote.
func (s *scanner) closeQuote(value unescaped, open, closing int, spanning bool) int {
	pos := closing + len(s.quote)
	if s.commons != nil && s.commons.TrailingData {
		s.keep(&value, closing)
		for value.from = pos; !s.endsField(pos); {
			pos++
		}
		closing = pos
	}
	if !s.endsField(pos) {
		pos = s.skipSpaces(pos)
	}
	switch end := s.skipPadding(pos); {
	case s.endsField(end):
		pos = end
	case end > pos+1 && s.view[pos] == 0:
		return s.cutAt(pos)
	case !s.viewEnd && len(s.view)-end < max(utf8.UTFMax, len(s.delimiter)): // perhaps half a delimiter
		s.ranOut()
		return pos
	case spanning: // that quote belongs to a later record
		return s.broken(Unclosed, open)
	default:
		return s.broken(AfterQuote, open)
	}
	s.Quoted++
	if spanning {
		s.Spanning++
		s.Opened = open
	}
	s.add(s.finish(value, closing))
	return pos
}

func (s *scanner) broken(kind Kind, open int) int {
	s.Opened, s.Lines = open, 1
	s.endWithLine(kind, open)
	return s.End
}

// unescaped builds a value. One without escapes stays where it is.
type unescaped struct {
	from  int // the first input byte that is not yet kept
	start int // of the value's copy in Data, or -1
}

func (s *scanner) keep(value *unescaped, to int) {
	if value.start < 0 {
		value.start = len(s.Data)
	}
	s.Data = append(s.Data, s.view[value.from:to]...)
}

func (s *scanner) finish(value unescaped, to int) table.Span {
	if value.start < 0 {
		return table.Span{Start: uint32(value.from), End: uint32(to)}
	}
	s.keep(&value, to)
	return table.Span{Start: uint32(value.start), End: uint32(len(s.Data))}
}

// unescape resolves the escape at pos. Before an ordinary character it is data.
func (s *scanner) unescape(value *unescaped, pos int) int {
	next := pos + len(s.escape)
	if next == len(s.view) {
		if s.viewEnd && s.commons != nil {
			s.Opened = pos
			s.endWithLine(LastEscape, pos)
		}
		return next
	}
	c := s.view[next]
	if s.has(next, s.delimiter) || s.has(next, s.quote) || s.has(next, s.escape) || s.commons != nil && isEscapable(c) ||
		s.backslashText && (isEscapable(c) || c == '\'' || c == '"') {
		if c == '\r' || c == '\n' {
			s.Lines = 1
		}
		s.keep(value, pos)
		value.from = next
		return next + 1
	}
	if at := strings.IndexByte(controlLetters, c); at >= 0 && (s.backslashText || s.commons != nil && at < commonsControls) {
		s.keep(value, pos)
		s.Data = append(s.Data, controls[at])
		value.from = next + 1
		return next + 1
	}
	return next
}

func isEscapable(c byte) bool { return c == '\r' || c == '\n' || c == '\t' || c == '\b' || c == '\f' }

// Each of controlLetters stands, after an escape, for one of controls. Commons
// CSV knows only the first few.
const (
	controlLetters  = "rntbfv0Z"
	controls        = "\r\n\t\b\f\v\x00\x1A"
	commonsControls = 5
)

func (s *scanner) add(span table.Span) {
	if len(s.Fields) <= table.MaxColumns {
		s.Fields = append(s.Fields, span)
	} else if span.End > span.Start {
		s.Fields[table.MaxColumns] = span
	}
}

func (s *scanner) has(pos int, text string) bool {
	return text != "" && pos+len(text) <= len(s.view) && s.view[pos] == text[0] &&
		(len(text) == 1 || string(s.view[pos:pos+len(text)]) == text)
}

// delimits reports whether a delimiter is at pos. A run may mix in tabs.
func (s *scanner) delimits(pos int) bool {
	return s.has(pos, s.delimiter) || s.runs && s.has(pos, "\t")
}

func (s *scanner) endsField(pos int) bool {
	return pos == len(s.view) || s.delimits(pos) || s.lineEndAt(pos) > 0
}

// lineEndAt returns the length of the line end at pos, or 0.
func (s *scanner) lineEndAt(pos int) int {
	switch {
	case pos == len(s.view) || s.view[pos] > '\r':
		return 0
	case s.lineEnd != "":
		if s.has(pos, s.lineEnd) {
			return len(s.lineEnd)
		}
	case s.view[pos] == '\n':
		return 1
	case s.view[pos] == '\r':
		if s.has(pos+1, "\n") {
			return 2
		}
		return 1
	}
	return 0
}

// skipRun passes the rest of a run of delimiters, where a run counts as one.
func (s *scanner) skipRun(pos int) int {
	for s.runs && s.delimits(pos) {
		pos++
	}
	return pos
}

func (s *scanner) skipSpaces(pos int) int {
	for pos < len(s.view) {
		r, size := utf8.DecodeRune(s.view[pos:])
		if !isSpace(r) || s.endsField(pos) {
			break
		}
		pos += size
	}
	return pos
}

// isSpace is Java's Character.isWhitespace, by which Commons CSV trims.
func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || r >= '\t' && r <= '\r' || r >= 0x1C && r <= 0x1F
	}
	return unicode.IsSpace(r) && r != 0x85 && r != 0xA0 && r != 0x2007 && r != 0x202F
}
