package regions

import (
	"bytes"
	"slices"
	"strings"
)

// Body is what a table's rows look like, as plain data. With it a reader tells
// rows from other lines anywhere in a file, by nothing but what follows them.
type Body struct {
	Profile
	// Width is that of most rows, and Used how far half of them are filled.
	Width, Used int
	// Plain has a bit for each Pure column in which no value starts as a word does.
	Plain uint64
	// Ragged says that some rows are short.
	Ragged bool `json:",omitzero"`
	// Prose says that some rows have a comma and a space, as sentences do.
	Prose bool `json:",omitzero"`
	// Rows counts the rows that were seen.
	Rows int
	// Header has the first cells of each row of the header block.
	Header [][]string `json:",omitzero"`
	// Titles has the first cell of some rows of the preamble.
	Titles []string `json:",omitzero"`
	Sums   Sums
	// NoFooter says that the table's end is stated.
	NoFooter bool `json:",omitzero"`
}

func newBody(preamble, header, rows []*Row, ended bool) Body {
	rows = withoutSummary(rows)
	width := CommonWidth(rows)
	if len(header) > 0 && header[0].Width == 1 && count(rows, func(r *Row) bool { return r.Width == 1 })*2 > len(rows) {
		width = 1
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return r.Filled == 0 || r.Broken })
	full := slices.DeleteFunc(slices.Clone(rows), func(r *Row) bool { return r.Width != width })
	// Lines that are no rows must not say what rows look like.
	valued := slices.DeleteFunc(slices.Clone(full), func(r *Row) bool { return isWords(r) || r.totalLabel() >= 0 })
	if loose := NewProfile(valued); len(valued) > 1 && count(full, isWords) <= len(valued)+len(header)*len(valued) && loose.Typed > 0 {
		full = slices.DeleteFunc(valued, func(r *Row) bool { return r.AfterBlank && !loose.Holds(r) })
	}
	b := Body{Profile: NewProfile(full), Width: width, Used: usualReach(full), Rows: len(full)}
	if last := lastIndex(rows, func(r *Row) bool { return r.Width >= width && (b.Typed == 0 || b.Holds(r)) }); last > 0 {
		b.Ragged = slices.ContainsFunc(rows[:last], func(r *Row) bool { return r.Width < width && !r.Hashed() && (!b.LeadsTyped() || b.Holds(r)) })
	}
	b.Prose = slices.ContainsFunc(full, func(r *Row) bool { return r.isProse() && !r.AfterBlank })
	b.Plain = b.Pure
	for _, row := range full {
		for column, cell := range row.Cells {
			if len(cell) > 0 && StartsWord(cell[0]) {
				b.Plain &^= 1 << column
			}
		}
	}
	for _, row := range header {
		b.Header = append(b.Header, texts(row.Cells))
	}
	const mostTitles = 50
	for _, row := range preamble[:min(len(preamble), mostTitles)] {
		if row.lead() == Text {
			b.Titles = append(b.Titles, texts(row.Cells[:1])...)
		}
	}
	b.Sums = newSums(rows, ended)
	return b
}

// withoutSummary drops a few last rows that stand apart, if none is like those above.
func withoutSummary(rows []*Row) []*Row {
	for at := max(len(rows)-mostSummaryRows, 2); at < len(rows); at++ {
		if !rows[at].AfterBlank {
			continue
		}
		if above := NewProfile(rows[:at]); above.Typed > 0 && !slices.ContainsFunc(rows[at:], above.Holds) {
			return rows[:at]
		}
	}
	return rows
}

func texts(cells [][]byte) []string {
	all := make([]string, len(cells))
	for i, cell := range cells {
		all[i] = strings.ToValidUTF8(string(cell), "?")
	}
	return all
}

func lastIndex(rows []*Row, test func(*Row) bool) int {
	i := len(rows) - 1
	for i >= 0 && !test(rows[i]) {
		i--
	}
	return i
}

// IsRow reports whether a row is plainly one of the table's, and so ends a gap.
func (b *Body) IsRow(row *Row) bool {
	if row.Broken {
		return true // it is rejected, never left out
	}
	if row.Filled == 0 || row.Width != b.Width && (!b.Ragged || row.Width > b.Width || b.Typed == 0) || b.Repeats(row) || b.isTotal(row, row.AfterBlank) {
		return false
	}
	if row.AfterBlank && !b.Prose && row.isProse() {
		return false
	}
	if b.Typed > 0 {
		return b.Holds(row)
	}
	return row.Filled >= min(b.Width, 2) && !row.IsRule() && !row.countsRows() && !b.SharesNames(row)
}

// Repeats reports whether a row is the row of names again.
func (b *Body) Repeats(row *Row) bool {
	return len(b.Header) > 0 && (b.Width > 1 || b.Typed > 0) && row.Filled > 0 && row.Width <= max(b.Width+1, len(b.Header[0])) && sameCells(row, b.Header[0])
}

func sameCells(row *Row, cells []string) bool {
	for i := range max(len(row.Cells), len(cells)) {
		var a []byte
		var b string
		if i < len(row.Cells) {
			a = row.Cells[i]
		}
		if rest, marked := bytes.CutPrefix(a, []byte("\uFEFF")); marked { // as in files that were joined
			a = bytes.Trim(rest, `"`)
		}
		if i < len(cells) {
			b = cells[i]
		}
		if string(a) != b {
			return false
		}
	}
	return true
}

// SharesNames reports whether a row has at least half of the header's names, or they are half of it.
func (b *Body) SharesNames(row *Row) bool {
	if len(b.Header) == 0 || b.Width < 2 && b.Typed == 0 {
		return false
	}
	names := b.Header[0]
	shared := count(row.Cells, func(cell []byte) bool { return len(cell) > 0 && isWord(cell, names) })
	fewer := min(count(row.Shapes, func(s Shape) bool { return s != Empty }), count(names, func(name string) bool { return name != "" }))
	return shared > 0 && shared*2 >= fewer && (shared > 1 || b.Typed > 0 && (b.Pure&1 != 0 || b.Typed > 1 || row.Width != b.Width))
}

// isNote reports whether a row is a line of words about the table. apart says
// that a blank line, or another note, stands between it and the rows.
func (b *Body) isNote(row *Row, apart bool) bool {
	if row.Broken {
		return false
	}
	if row.IsRule() && b.Width > 1 || row.countsRows() || b.isTotal(row, apart) || apart && b.Width > 1 && b.Typed > 0 && !b.Prose && row.isProse() {
		return true
	}
	worded := row.lead() == Text && (row.Wordy(1) || !isDecimalDigit(row.Cells[0][0]))
	thin := row.Filled == 1 && b.Used > 1 || row.Width != b.Width && row.Filled*2 <= b.Used
	labelled := row.IsRemark() || worded && (bytes.Contains(row.Cells[0], []byte(": ")) || bytes.Contains(row.Cells[0], []byte(" = ")) || bytes.HasSuffix(row.Cells[0], []byte(":")))
	switch {
	case b.Width == 1:
		return b.LeadsTyped() && apart && worded && row.Wordy(2)
	case b.LeadsTyped() && !worded:
		return apart && row.lead() == Empty && row.typedCells() == 0 && row.Filled == 1
	case b.LeadsTyped() && apart:
		return row.Width != b.Width || labelled || thin || row.typedCells() <= 1 && (row.Wordy(2) || b.Typed > 1 && !bytes.ContainsAny(row.Cells[0], "0123456789"))
	case b.LeadsTyped():
		return !b.Holds(row) && (thin && (row.Wordy(1) || row.Width == 1) || labelled || isWords(row) && row.Wordy(3) && row.Width != b.Width)
	case b.Holds(row):
		return apart && row.Width != b.Width && !b.Ragged
	case apart:
		return labelled || thin && (row.Wordy(2) || row.Width < b.Width && !b.Ragged) || b.Typed > 0 && row.Width != b.Width && row.Wordy(2)
	}
	return thin && (labelled || row.Wordy(3) && row.Width < b.Width && !b.Ragged && b.Typed > 0)
}

// ReadsAsNote reports whether a row is about the table, whatever stands around it.
func (b *Body) ReadsAsNote(row *Row) bool {
	return row.Filled > 0 && (b.isNote(row, false) || b.isTitle(row) || b.Typed > 0 && isWords(row) && row.Wordy(3) && bytes.Contains(row.Cells[0], []byte(": ")))
}

// isTitle reports whether a row starts as one of the preamble does.
func (b *Body) isTitle(row *Row) bool {
	return !row.Broken && slices.Contains(b.Titles, string(row.Cells[0])) && (row.Width != b.Width || !b.Holds(row) && b.Typed > 0)
}

// StartsWord reports whether a byte is likelier to start a line of words than a number or a time.
func StartsWord(b byte) bool { return b >= 'A' || b == '#' || b == '(' || b == '*' || b == '=' }

// IsAside reports whether a line of words could not be taken for a row, even among others.
func (b *Body) IsAside(row *Row) bool {
	return b.Plain&1 != 0 && b.Width > 1 && !row.Broken && row.lead() == Text && StartsWord(row.Cells[0][0]) &&
		(row.Filled == 1 && (row.Hashed() || row.Wordy(1) && row.Width == 1) || b.Typed > 1 && row.Width != b.Width && !b.Prose && isWords(row) && row.isProse())
}
