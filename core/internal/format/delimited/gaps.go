package delimited

import (
	"bytes"
	"math/bits"
	"slices"
	"strings"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
)

// gapReach is how many rows a gap may have. It bounds how far a Reader looks ahead.
const gapReach = 1000

// gaps is the state of a Reader's watch for lines that are no rows. A few bytes
// of each record say whether it may start a gap, and only then is it shaped.
type gaps struct {
	watching bool
	// stops marks how the records start that leavesLanes must look at.
	stops pairs
	// words may start a gap, as may any word if wordsAreOdd. They are filed by their first bytes.
	words       [256][]string
	wordsAreOdd bool
	// key, unless zero, is a column in which any word may.
	key int

	// plainUntil is an offset before which no further gap starts.
	plainUntil int
	ahead      []*regions.Row
	ends       []int // of each row of ahead
}

// pairs is a set of a text's first two bytes. It tells the second by its low five
// bits, which a letter has in both cases.
type pairs [256]uint32

func (p *pairs) has(first, second byte) bool { return p[first]>>(second&31)&1 != 0 }

func (p *pairs) addFirst(first byte) { p[first] = ^uint32(0) }

func (r *Reader) watchForGaps() {
	r.stops.addFirst(endOfFile)
	for _, prefix := range r.comments {
		for b := range r.stops {
			if prefix[0] == byte(b) || prefix[0] == '"' {
				r.stops.addFirst(byte(b))
			}
		}
	}
	body := r.layout.Body
	if body == nil || r.layout.AllRows {
		return
	}
	r.watching, r.wordsAreOdd = true, body.Plain&1 != 0
	if len(body.Header) > 0 {
		if at := slices.IndexFunc(body.Header[0], func(name string) bool { return name != "" }); at >= 0 {
			r.watchFor(body.Header[0][at], "\uFEFF"+body.Header[0][at], "\uFEFF\""+body.Header[0][at])
		}
	}
	if !r.layout.Verbatim {
		r.watchFor("--")
		r.watchFor(body.Titles...)
		if body.Typed > 0 {
			r.watchFor(regions.TotalWords...)
		}
		if key := bits.TrailingZeros64(body.Plain); key < r.width && body.Plain != 0 {
			r.key = key
		}
	}
	for b := range r.stops {
		if r.wordsAreOdd && regions.StartsWord(byte(b)) || strings.IndexByte(` "`+r.quote+r.delimiter, byte(b)) >= 0 {
			r.stops.addFirst(byte(b))
		}
	}
}

func (r *Reader) watchFor(words ...string) {
	for _, word := range words {
		firsts := []byte{word[0]}
		if isLetter(word[0]) {
			firsts = append(firsts, word[0]^0x20)
		}
		for _, first := range firsts {
			r.words[first] = append(r.words[first], word)
			if len(word) == 1 {
				r.stops.addFirst(first)
			} else {
				r.stops[first] |= 1 << (word[1] & 31)
			}
		}
	}
}

// leavesLanes reports whether the record at pos needs the scanner for how it starts.
func (r *Reader) leavesLanes(pos int) bool {
	rest := r.input[pos:]
	for _, prefix := range r.comments {
		if rest[0] == prefix[0] {
			return true
		}
	}
	return rest[0] == endOfFile || r.watching && r.startsOddly(rest)
}

// startsOddly looks at the first value of a record, which may go on past its end.
func (r *Reader) startsOddly(record []byte) bool {
	at, first := 0, true
	for at < len(record) && (record[at] == ' ' || record[at] == r.alphabet.quote || record[at] == r.alphabet.delim) {
		first = first && (record[at] != r.alphabet.delim || r.runs)
		at++
	}
	value := record[at:]
	switch {
	case len(value) == 0 || value[0] == '\n' || value[0] == '\r':
		return !r.layout.Verbatim
	case r.wordsAreOdd && first && regions.StartsWord(value[0]):
		return true
	}
	for _, word := range r.words[value[0]] {
		if n := len(word); n <= len(value) && (n == len(value) || !continuesWord(value[n])) && bytes.EqualFold(value[:n], []byte(word)) {
			return true
		}
	}
	return false
}

func continuesWord(b byte) bool {
	return '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_'
}

func (r *Reader) startsWithWord(value table.Span) bool {
	for value.End > value.Start && r.Data[value.Start] == ' ' {
		value.Start++
	}
	return value.End > value.Start && regions.StartsWord(r.Data[value.Start])
}

// mayOpenGap reports whether the scanner's record is one to look ahead from. The
// fast lanes leave each such record to the scanner.
func (r *Reader) mayOpenGap() bool {
	switch {
	case r.Start < r.plainUntil:
		return false
	case r.Kind == Blank:
		return r.watching || r.layout.KeepBlank
	case r.Kind != Row || !r.watching:
		return false
	}
	var start [3]byte
	copy(start[:], r.input[r.Start:r.End])
	return r.Width == 1 && r.width > 1 || r.surplusAt() >= 0 && !r.startsAsRow() || r.key > 0 && r.key < len(r.Fields) && r.startsWithWord(r.Fields[r.key]) ||
		r.stops.has(cursorOn(start[:]).lead(0)) && r.startsOddly(r.input[r.Start:r.End])
}

// startsAsRow reports whether the scanner's record starts with a digit, in a table whose rows never start with a word.
func (r *Reader) startsAsRow() bool {
	first := r.input[r.Start]
	return r.wordsAreOdd && '0' <= first && first <= '9'
}

// passGap looks ahead from the scanner's record, and reports whether it has dealt
// with a gap that starts there. If not, the scanner has the record again, or is
// incomplete. A gap is passed as a whole, so no block starts inside one.
func (r *Reader) passGap() bool {
	start, kept := r.Start, len(r.Data)
	odd, ended := r.lookAhead()
	if r.Kind == incomplete {
		return false
	}
	var gap regions.Gap
	switch rows := r.ahead[:len(r.ends)]; {
	case len(rows) == 0 && ended:
		r.passNotes(regions.None, r.End)
		return true
	case odd > 0:
		gap = r.withOwnDefaults(r.layout.Body.Judge(rows, ended))
	}
	gap = r.withinReach(gap, odd, ended)
	switch {
	case gap.Start > 0:
		r.plainUntil = r.ends[gap.Start-1]
	case gap.Kind == regions.None:
		r.plainUntil = r.End
		if len(r.ends) > 0 {
			r.plainUntil = r.ends[0]
		}
	case gap.Kind == regions.NewHeader:
		header := r.ends[gap.End] - len(r.ahead[gap.End].Text)
		r.block.Turn, r.block.Above = table.NewHeader, table.CountLines(r.input[start:header])
		return true
	default:
		r.passNotes(gap.Kind, r.ends[gap.End-1])
		return true
	}
	r.Data = r.Data[:kept]
	r.scanMended(start)
	return false
}

// lookAhead shapes the rows from the scanner's record on, and counts those before
// the first that is plainly a row. ended says that the input ends with them.
func (r *Reader) lookAhead() (odd int, ended bool) {
	start, afterBlank, closed, enough := r.Start, false, false, 2*gapReach+regions.Lookahead
	r.ends = r.ends[:0]
	for {
		switch {
		case r.Kind == TooLong, r.End-start > r.maxRecord && r.Kind != incomplete:
			return odd, false
		case r.Kind == incomplete:
			if len(r.input)-start > r.maxRecord {
				r.Kind = TooLong
			}
			return odd, false
		case r.Kind == Blank, r.Kind == Comment, r.Kind == Padding, r.onlySpaces():
			afterBlank = afterBlank || r.Kind != Padding
		case !r.watching, len(r.ends) == 0 && r.Start > start && r.Width == r.layout.Body.Width && !r.mayOpenGap():
			r.End = r.Start
			return 0, false
		default:
			if len(r.ends) == len(r.ahead) {
				r.ahead = append(r.ahead, new(regions.Row))
			}
			row := r.probe.shape(r.ahead[len(r.ends)], &r.Record, r.input)
			row.AfterBlank, row.Broken = afterBlank, r.Kind != Row
			r.ends, afterBlank = append(r.ends, r.End), row.Filled == 0
			closed = closed || r.layout.Body.IsRow(row)
			if !closed {
				odd++
			}
			if r.layout.Body.Repeats(row) {
				enough = min(enough, len(r.ends)+len(r.layout.Body.Header)-1)
			}
			if odd == 0 || len(r.ends) == min(odd+regions.Lookahead, enough) {
				return odd, r.final && r.End == len(r.input)
			}
		}
		if r.End == len(r.input) {
			if !r.final {
				r.Kind = incomplete
			}
			return odd, r.final
		}
		r.scanMended(r.End)
	}
}

// withinReach returns the Gap as this Reader treats it, and as a Reader that
// started at any of its rows would. Its Start counts the rows that are plain.
func (r *Reader) withinReach(gap regions.Gap, odd int, ended bool) regions.Gap {
	if gap.Kind == regions.Notes {
		gap = regions.Gap{} // each is told by itself
	}
	switch {
	case gap.Kind == regions.None && odd > 2*gapReach && !ended:
		return regions.Gap{Start: gapReach}
	case gap.Kind == regions.None:
		return regions.Gap{Start: odd}
	case r.layout.Verbatim && gap.Kind != regions.NewHeader:
		return regions.Gap{Start: gap.End}
	case r.layout.Verbatim && r.ahead[gap.End].Used <= r.width && !r.layout.Body.SharesNames(r.ahead[gap.End]):
		return regions.Gap{Start: gap.End + 1} // another table, which stays as it is written
	case r.layout.Verbatim:
		gap.Start = gap.End
	}
	// The empty rows that set it apart go with it.
	for gap.Start > 0 && r.ahead[gap.Start-1].Filled == 0 {
		gap.Start--
	}
	gap.Start = max(gap.Start, gap.End-gapReach)
	return gap
}

// passNotes leaves out the records up to an offset, and has the Report quote them.
func (r *Reader) passNotes(kind regions.Kind, end int) {
	for r.block.Used < end {
		r.scanMended(r.block.Used)
		if row := r.probe.shape(&r.probe.row, &r.Record, r.input); r.Kind == Row && row.Filled > 0 {
			r.tallies.Add(kind.Note(row), 1)
			r.block.Notes++
		} else {
			r.countSkipped()
		}
		r.advance()
	}
}

// passAside reports whether the scanner's record is a line of words among the rows, and counts it if so.
func (r *Reader) passAside() bool {
	if !r.wordsAreOdd || r.layout.Verbatim || !r.startsWithWord(r.Fields[0]) {
		return false
	}
	row := r.probe.shape(&r.probe.row, &r.Record, r.input)
	if !r.layout.Body.IsAside(row) {
		return false
	}
	r.tallies.Add(regions.Notes.Note(row), 1)
	r.block.Notes++
	return true
}
