package delimited

import (
	"bytes"
	"math/bits"
	"slices"
)

// titleSearch looks for the end of what stands above a table. A data row that
// is skipped is lost, so wherever it is in doubt the table starts at the top.
type titleSearch struct {
	rows    []sniffedRow
	width   int // of the table's rows
	used    int // how far most of them are filled
	columns *columnProfile
}

// findTableTop returns the index of the header, or of the first row of data.
func findTableTop(rows []sniffedRow, width int) int {
	var body []sniffedRow
	for _, row := range rows {
		if row.width == width && row.filled >= min(width, 2) {
			body = append(body, row)
		}
	}
	if len(body) == 0 || len(rows) < 2 {
		return 0
	}
	body = body[min((len(body)+1)/2, len(body)-1):] // clear of titles that happen to be as wide
	used := make([]int, len(body))
	for i := range body {
		used[i] = body[i].used
	}
	slices.Sort(used)
	s := titleSearch{rows, width, used[len(used)/2], newColumnProfile(body)}

	remarks := s.leadingRemarks()
	s.rows = rows[remarks:]
	top := 0
	data := slices.IndexFunc(s.rows, func(r sniffedRow) bool { return r.width == width && r.filled*2 > s.used && s.columns.holds(&r) })
	switch {
	case width == 1:
	case data < 0:
		top = s.headerOfText()
	default:
		top = s.headerAbove(data)
	}
	if s.holdsATable(s.rows[:top]) {
		top = 0
	}
	return remarks + top
}

// leadingRemarks counts the lines at the top that start with # and are neither
// data, such as #102030, nor the header.
func (s *titleSearch) leadingRemarks() int {
	n := slices.IndexFunc(s.rows, func(r sniffedRow) bool { return !r.hashed() })
	if n <= 0 {
		return 0
	}
	next := &s.rows[n]
	namesFollow := s.isFullHeader(next)
	for i := range n {
		row := &s.rows[i]
		spaced := bytes.HasPrefix(row.raw, []byte("# "))
		switch {
		case s.width == 1:
			if !spaced || !namesFollow && (n == 1 || i == n-1 && s.columns.typed > 0) {
				return i
			}
		case namesFollow && (spaced || row.width != s.width || i < n-1):
		case row.width == 1 && (spaced || !s.columns.holds(row) && s.columns.shapes[0].typed()):
		case spaced && (i < n-1 || bytes.Contains(row.raw, []byte(": "))) && !s.columns.holds(row):
		case i < n-1 && s.columns.shapes[0].typed():
		default:
			return i
		}
	}
	return n
}

// isFullHeader reports whether a row names every typed column, and reaches as
// far as the data.
func (s *titleSearch) isFullHeader(row *sniffedRow) bool {
	like, unlike := s.columns.compare(row)
	return like == 0 && unlike != 0 && bits.OnesCount64(unlike) >= s.columns.typed-1 &&
		row.used >= s.used && row.filled >= s.used-1 && row.used <= s.width
}

// couldBeHeader also takes a header that lacks some names or has some to spare.
func (s *titleSearch) couldBeHeader(row *sniffedRow) bool {
	return row.filled*2 > s.used && row.filled >= 2 && !s.columns.holds(row) ||
		row.filled == s.used-1 && row.used == s.used && s.columns.names(row) // an unnamed index column
}

// headerAbove returns where the table starts whose first row of data is known.
func (s *titleSearch) headerAbove(data int) int {
	above := s.rows[:data]
	first := slices.IndexFunc(above, func(r sniffedRow) bool { return s.couldBeHeader(&r) })
	if first < 0 {
		return s.startWithoutHeader(data)
	}
	for i := first + 1; i < data; i++ {
		if s.isFullHeader(&above[i]) && above[i].filled >= s.used && s.displaces(i, first) {
			first = i
		}
	}
	if s.columns.names(&above[first]) && !s.mayBeTableRows(first) {
		return first
	}
	return 0
}

// mayBeTableRows reports whether the rows above a likely header could just as
// well be the header or thin rows of data, with words for values in the next.
// The more they are like rows, the more convincing the header has to be.
func (s *titleSearch) mayBeTableRows(header int) bool {
	row := &s.rows[header]
	like, unlike := s.columns.compare(row)
	clean := like == 0 && !row.echoes
	complete := clean && row.filled >= s.used-1
	convincing := like == 0 && (bits.OnesCount64(unlike) > 1 || row.afterBlank && row.filled > 2)
	titled := countSniffed(s.rows[:header], func(r *sniffedRow) bool { return r.filled > 0 }) > 0
	return slices.ContainsFunc(s.rows[:header], func(above sniffedRow) bool {
		switch {
		case above.width != s.width:
			return false
		case above.filled == 0:
			return !titled && !complete
		case s.columns.holds(&above):
			return !complete || !convincing
		case above.filled > 1:
			return !convincing && (!clean || !row.afterBlank && !above.wordy(3))
		}
		return !convincing && !row.afterBlank && !above.wordy(2) && (!clean || row.filled <= 2)
	})
}

// displaces reports whether a full header makes a title of an earlier row that
// could be one too. Otherwise it is a row of units, or data with words in it.
func (s *titleSearch) displaces(later, earlier int) bool {
	row, header := &s.rows[earlier], &s.rows[later]
	apart := later > earlier+1 || header.afterBlank
	switch {
	case later-1 > earlier && s.isFullHeader(&s.rows[later-1]) && !header.afterBlank:
		return false
	case row.used > s.width:
		unitsFollow := later+1 < len(s.rows) && s.isFullHeader(&s.rows[later+1])
		return row.wordy(2*row.width) && header.width == s.width || (apart || unitsFollow) && s.columns.typed > 1
	case row.width < s.width && row.width < header.used:
		return apart || s.columns.typed > 1
	case row.used < s.used:
		return apart && (header.afterBlank || s.columns.typed > 1)
	}
	// Lines of "key,value" are as wide as a table of two columns.
	return header.afterBlank && !header.echoes && later > 1 && s.columns.typed > 1 && (earlier > 0 || s.used == 2)
}

// startWithoutHeader skips lines that cannot be rows: they are not as wide, and
// have words where each row starts with a number or a time.
func (s *titleSearch) startWithoutHeader(data int) int {
	if !s.columns.shapes[0].typed() || countSniffed(s.rows[:data], func(r *sniffedRow) bool { return r.filled > 0 }) == 0 {
		return 0
	}
	for i := range data {
		row := &s.rows[i]
		if row.broken || row.filled > 0 && row.shapes[0] != textShape || row.width == s.width && row.filled > 0 && (data == 1 || row.filled > 1) {
			return 0
		}
	}
	if top := &s.rows[0]; data == 1 && !s.rows[1].afterBlank && (top.filled != 1 || !top.wordy(1)) {
		return 0 // a header that names too few columns
	}
	if countSniffed(s.rows[data:], (*sniffedRow).isOneNumber) == len(s.rows)-data && data == 1 {
		return 0 // the name of a column of decimal commas
	}
	return data
}

func (r *sniffedRow) isOneNumber() bool { return shapeOf(trimBlanks(r.raw)) == numberShape }

// headerOfText finds the header of a table that has no typed column to go by.
// Only thin rows are skipped, and only above a row that is filled throughout.
func (s *titleSearch) headerOfText() int {
	top := slices.IndexFunc(s.rows, func(r sniffedRow) bool { return r.filled > 1 && (r.filled*2 > s.used || r.used == s.used) })
	if top <= 0 {
		return 0
	}
	header := &s.rows[top]
	below := len(s.rows) - top - 1
	if below == 0 || below < top && !header.afterBlank || header.filled < s.used || header.echoes || header.typedCells() > bits.OnesCount64(header.years) {
		return 0
	}
	for i := range top {
		switch row := &s.rows[i]; {
		case row.broken:
			return 0
		case row.filled == 0 && (header.afterBlank && top > 1 || row.width == 1 || s.used > 2):
		case row.filled > 0 && header.afterBlank && (row.used < s.used || row.width != s.width):
		case row.used == 1 && (row.wordy(1) || top > 1 || header.filled > 3) && (row.width < s.width || header.filled > 2):
		default:
			return 0
		}
	}
	return top
}

// holdsATable reports whether rows that would be skipped are another table.
func (s *titleSearch) holdsATable(rows []sniffedRow) bool {
	run := 0
	for i := range rows {
		row := &rows[i]
		switch typed := row.typedCells(); {
		case typed >= 2 && typed*2 >= row.filled, typed > 0 && row.filled > 1 && row.shapes[0].typed():
			run++
			if run == 2 {
				return true
			}
		default:
			run = 0
		}
	}
	return false
}

// commentPrefix returns what starts a comment among the rows, if that is
// certain: no such line could be a row, and the other rows are never short.
func (s *sniffer) commentPrefix(t *dialectTrial) string {
	rows := t.rows[t.top:]
	if s.stated.CommentPrefixes != nil || len(rows) < 2 || t.width < 2 || rows[0].hashed() {
		return ""
	}
	hashed := countSniffed(rows, (*sniffedRow).hashed)
	if hashed == 0 || countSniffed(rows, func(r *sniffedRow) bool { return r.hashed() == (r.width >= t.width) }) > 0 {
		return ""
	}
	if countSniffed(rows, func(r *sniffedRow) bool { return bytes.HasPrefix(r.raw, []byte("# ")) }) == hashed {
		return "# "
	}
	others := slices.DeleteFunc(slices.Clone(rows[1:]), func(r sniffedRow) bool { return r.hashed() })
	worded := countSniffed(rows, func(r *sniffedRow) bool { return r.hashed() && r.wordy(1) })
	if worded > 0 && newColumnProfile(others).pure&1 != 0 {
		return "#"
	}
	return ""
}
