package regions

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
)

// search looks for the end of what stands above the rows of the common width.
type search struct {
	Profile
	rows  []*Row
	width int // of the table's rows
	used  int // how far most of them are filled
}

// findTop returns the index of the header, or of the first row of data.
func findTop(rows []*Row) int {
	width := CommonWidth(rows)
	body := slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return r.Width != width || r.Filled < min(width, 2) })
	if valued := slices.DeleteFunc(slices.Clone(body), isWords); len(valued) > 1 && len(valued)*4 > len(body) && !isWords(body[len(body)-1]) {
		body = valued // clear of a header block that repeats
	}
	if len(body) == 0 || len(rows) < 2 {
		return 0
	}
	body = body[min((len(body)+1)/2, len(body)-1):] // clear of titles that happen to be as wide
	s := search{NewProfile(body), rows, width, usualReach(body)}

	remarks := s.leadingRemarks()
	for i, row := range rows {
		if !row.Hashed() {
			break
		}
		if s.isMarkedHeader(row) && !row.IsRemark() {
			return i
		}
	}
	s.rows = rows[remarks:]
	data := slices.IndexFunc(s.rows, func(r *Row) bool { return r.Width == width && r.Filled*2 > s.used && s.Holds(r) })
	switch {
	case width == 1:
		return remarks
	case data < 0:
		return remarks + s.headerOfText()
	}
	return remarks + cmp.Or(s.headerUnderSettings(data), s.headerAbove(data))
}

// headerUnderSettings finds the header of two columns that lines of "key,value"
// look like, by the blank line above it. It returns 0 if there is none.
func (s *search) headerUnderSettings(data int) int {
	at := slices.IndexFunc(s.rows[data:], func(r *Row) bool { return r.AfterBlank && s.isFullHeader(r) }) + data
	if s.used != 2 || s.Shapes[0].Typed() || at <= data || at+2 >= len(s.rows) {
		return 0
	}
	first, header := s.rows[0], s.rows[at]
	if header.isAbsent() || first.HasUsualName() && !first.readsAsTitle() || recurs(s.rows[data], 1, s.rows[data+1:]) ||
		slices.ContainsFunc(s.rows[:at], func(r *Row) bool { return bytes.Equal(r.Text, header.Text) }) {
		return 0
	}
	return at
}

// leadingRemarks counts the lines at the top that start with # and are neither
// data, such as #102030, nor the header block.
func (s *search) leadingRemarks() int {
	n := slices.IndexFunc(s.rows, func(r *Row) bool { return !r.Hashed() })
	if n <= 0 {
		return 0
	}
	namesFollow := s.isFullHeader(s.rows[n])
	last := n - 1 // the one that may hold the names
	for last > 0 && s.rows[last].Filled == 1 && s.width > 1 && !s.rows[last].Wordy(1) && s.Typed > 0 {
		last-- // a bare hash, or a rule
	}
	for last > 0 && s.rows[last].hasUnits() && s.isFullHeader(s.rows[last-1]) && s.rows[last-1].Width == s.rows[last].Width {
		last--
	}
	for i, row := range s.rows[:n] {
		remark := row.IsRemark()
		switch {
		case s.width == 1:
			if !remark || !namesFollow && (n == 1 || i == last && s.Typed > 0) {
				return i
			}
		case namesFollow && (remark || row.Width != s.width || i < last || i > 0 || s.Shapes[0].Typed()):
		case row.Width == 1 && (remark || !s.Holds(row) && (s.Shapes[0].Typed() || i < last && s.width > 2)):
		case remark && (i < last || bytes.Contains(row.Text, []byte(": ")) || s.Typed > 0 && !s.isFullHeader(row) && !s.isMarkedHeader(row)) && !s.Holds(row):
		case i < last && s.Shapes[0].Typed() && (row.Width != s.width || !row.isNumbered()):
		case i < last && !s.Holds(row) && s.Typed > 0 && row.Width != s.width:
		default:
			return i
		}
	}
	return n
}

// isMarkedHeader knows "# x y" above two columns, where the hash is a cell of its own.
func (s *search) isMarkedHeader(row *Row) bool {
	return row.Width == s.width+1 && row.HasMarkCell() && row.typedCells() == 0
}

// isFullHeader reports whether a row names every typed column, and reaches as
// far as the data.
func (s *search) isFullHeader(row *Row) bool {
	like, unlike := s.compare(row)
	return like == 0 && unlike != 0 && bits.OnesCount64(unlike) >= s.Typed-1 && !row.IsRule() &&
		row.Used >= s.used && row.Filled >= s.used-1 && (row.Used <= s.width || s.isMarkedHeader(row))
}

func (s *search) isFullHeaderOfWords(row *Row) bool { return isWords(row) && s.isFullHeader(row) }

// couldBeHeader also takes a header that lacks some names or has some to spare.
// A row of another width that holds values is about something else.
func (s *search) couldBeHeader(row *Row) bool {
	if row.IsRule() || row.Width != s.width && row.Used != s.used && row.typedCells() > bits.OnesCount64(row.years) && row.steps < 3 {
		return false
	}
	return row.Filled*2 > s.used && row.Filled >= 2 && !s.Holds(row) ||
		row.Filled == s.used-1 && row.Used == s.used && s.NamedBy(row) // an unnamed index column
}

// headerAbove returns where the table starts whose first row of data is known.
func (s *search) headerAbove(data int) int {
	above := s.rows[:data]
	first := slices.IndexFunc(above, s.couldBeHeader)
	if first < 0 {
		return s.startWithoutHeader(data)
	}
	for i := first + 1; i < data; i++ {
		if s.isFullHeader(above[i]) && above[i].Filled >= s.used && (above[i].Used <= s.used || isWords(above[i])) && s.displaces(i, first, data) {
			first = i
		}
	}
	// Under rows of settings, the names may have one to spare for a column that stays empty.
	if last := above[data-1]; data-first > 2 && last.Used == s.width+1 && last.Filled == last.Used && isWords(last) && !last.hasUnits() &&
		!last.Wordy(last.Used) && !all(above[first:], isWords) && !slices.ContainsFunc(above[:first+1], s.isFullHeaderOfWords) {
		return data - 1
	}
	if s.NamedBy(above[first]) && !s.mayBeTableRows(first) {
		return first
	}
	return 0
}

// mayBeTableRows reports whether the rows above a likely header could just as
// well be the header or thin rows of data, with words for values in the next.
// The more they are like rows, the more convincing the header has to be.
func (s *search) mayBeTableRows(header int) bool {
	row := s.rows[header]
	like, unlike := s.compare(row)
	clean := like == 0 && !row.echoes
	complete := clean && row.Filled >= s.used-1
	convincing := like == 0 && (bits.OnesCount64(unlike) > 1 || row.AfterBlank && row.Filled > 2 || complete && row.HasUsualName())
	titled := slices.ContainsFunc(s.rows[:header], (*Row).isFilled)
	return slices.ContainsFunc(s.rows[:header], func(above *Row) bool {
		switch {
		case above.Width != s.width:
			return false
		case above.Filled == 0:
			return !titled && !complete
		case s.Holds(above):
			return !complete || !convincing
		case above.Filled > 1:
			return !convincing && (!clean || !row.AfterBlank && !above.Wordy(3) && !above.readsAsTitle())
		}
		return !convincing && !row.AfterBlank && !above.Wordy(2) && (!clean || row.Filled <= 2)
	})
}

// displaces reports whether a full header makes a title of an earlier row that
// could be one too. Otherwise it is part of the header block, or data with words in it.
func (s *search) displaces(later, earlier, data int) bool {
	row, header := s.rows[earlier], s.rows[later]
	apart := later > earlier+1 || header.AfterBlank
	valued := func(r *Row) bool { return r.typedCells() > bits.OnesCount64(r.years) && !s.isFullHeader(r) }
	unitsFollow := later+1 < data && s.rows[later+1].hasUnits() && !s.rows[later+1].IsRule()
	named := s.isFullHeader(row) && !row.readsAsTitle() && (s.used > 2 || row.HasUsualName())
	switch {
	case slices.ContainsFunc(s.rows[earlier:later], (*Row).hasUnits) && named && !header.AfterBlank && !slices.ContainsFunc(s.rows[earlier:later], valued):
		return false
	case header.hasUnits() && !header.HasUsualName() && !apart && (named || !unitsFollow && !valued(row) && row.Used >= s.used-1 && row.Used <= s.width+1 && !row.readsAsTitle()):
		return false
	case row.Used > s.width && !s.isMarkedHeader(row):
		return row.Wordy(2*row.Width) && header.Width == s.width || header.HasUsualName() && !row.HasUsualName() ||
			(unitsFollow && header.Width == s.width || apart || valued(row) || later+1 < data && s.isFullHeader(s.rows[later+1])) && s.Typed > 1
	case row.Width < s.width && row.Width < header.Used:
		return apart || s.Typed > 1 || header.HasUsualName()
	case row.Used < s.used:
		return apart && (header.AfterBlank || s.Typed > 1) || !header.echoes && (s.Typed > 1 || header.HasUsualName())
	case header.echoes || recurs(header, s.Pure, s.rows[data:]):
		return false
	case row.readsAsTitle() && !header.readsAsTitle(), header.HasUsualName() && !row.HasUsualName() && (!named || row.Wordy(1) && !header.Wordy(1)):
		return true
	case s.Typed < 2 && !header.HasUsualName():
		return false
	}
	// Settings, or a site's table, may be as wide as the real one.
	return slices.ContainsFunc(s.rows[earlier:later], valued) || row.echoes || header.AfterBlank && later > 1 && (earlier > 0 || s.used == 2) ||
		s.used == 2 && !named && s.Typed > 1
}

// startWithoutHeader skips lines that cannot be rows: they are not as wide, and
// have words where each row starts with a number or a time.
func (s *search) startWithoutHeader(data int) int {
	if !s.Shapes[0].Typed() || !slices.ContainsFunc(s.rows[:data], (*Row).isFilled) {
		return 0
	}
	for _, row := range s.rows[:data] {
		if row.Broken || row.Filled > 0 && row.lead() != Text || row.Width == s.width && row.Filled > 0 && (data == 1 || row.Filled > 1) {
			return 0
		}
	}
	if top := s.rows[0]; data == 1 && !s.rows[1].AfterBlank && (top.Filled != 1 || !top.Wordy(1)) && top.typedCells() == 0 {
		return 0 // a header that names too few columns
	}
	if data == 1 && all(s.rows[data:], func(r *Row) bool { return ShapeOf(Trim(r.Text)) == Number }) {
		return 0 // the name of a column of decimal commas
	}
	return data
}

// headerOfText finds the header of a table that has no typed column to go by.
// Only thin rows are skipped, and only above a row that is filled throughout.
func (s *search) headerOfText() int {
	top := slices.IndexFunc(s.rows, func(r *Row) bool { return r.Filled > 1 && (r.Filled*2 > s.used || r.Used == s.used) })
	if top <= 0 {
		return 0
	}
	header, below := s.rows[top], s.rows[top+1:]
	if len(below) == 0 || len(below) < top && !header.AfterBlank && !header.HasUsualName() || header.Filled < s.used || header.echoes ||
		header.typedCells() > bits.OnesCount64(header.years) {
		return 0
	}
	// Above a row like any other, a padded line is a sparse row.
	plausible := header.HasUsualName() || !recurs(header, 1<<ShapedColumns-1, below) && !sharesPattern(header, below)
	for _, row := range s.rows[:top] {
		switch {
		case row.Broken:
			return 0
		case row.Filled == 0 && (header.AfterBlank && top > 1 || row.Width == 1 || s.used > 2):
		case row.Filled > 0 && header.AfterBlank && (row.Used < s.used || row.Width != s.width):
		case row.Used == 1 && row.Width < s.width && (row.Wordy(1) || plausible && (top > 1 || header.Filled > 3)):
		case row.Used == 1 && header.Filled > 2 && plausible && (row.Wordy(2) || header.HasUsualName() || top == 1 && (row.Wordy(1) || header.Filled > 3)):
		default:
			return 0
		}
	}
	return top
}

// sharesPattern reports whether a row is like all others in a column whose
// values have a mark of their own: one length, a digit or an at sign.
func sharesPattern(row *Row, others []*Row) bool {
	others = others[:min(len(others), profiledRows)]
	for column, cell := range row.Cells {
		marked := bytes.ContainsAny(cell, "0123456789@")
		if len(others) > 1 && all(others, func(r *Row) bool {
			return column < len(r.Cells) && (len(r.Cells[column]) == len(cell) || marked && bytes.ContainsAny(r.Cells[column], "0123456789@"))
		}) {
			return true
		}
	}
	return false
}
