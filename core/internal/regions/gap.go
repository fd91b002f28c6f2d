package regions

import (
	"math/bits"
	"slices"

	"rowmill/core/internal/table"
)

// Kind is what a gap among the rows holds.
type Kind uint8

// The kinds of Gap.
const (
	None      Kind = iota // rows after all
	Notes                 // lines of words, and then more rows
	Repeat                // the header block again, with any preamble
	Footer                // all that follows the last row
	NewHeader             // the preamble of another header, which is the row at End
)

// Gap is a stretch of rows that are not the table's: those from Start up to End.
type Gap struct {
	Kind       Kind
	Start, End int
}

// Lookahead is how many rows Judge needs past the last that is not plainly a row.
const Lookahead = 3

// Judge returns the first Gap in rows, which start with one that is not plainly
// a row of the table. ended says that the file ends with them.
func (b *Body) Judge(rows []*Row, ended bool) Gap {
	odd := slices.IndexFunc(rows, b.IsRow)
	if odd < 0 {
		odd = len(rows)
	}
	closing := ended && odd == len(rows) && !b.NoFooter
	for i, row := range rows[:odd] {
		switch {
		case b.Repeats(row):
			return Gap{Repeat, b.notesStart(rows[:i]), i + 1 + b.restOfHeader(rows[i+1:odd])}
		case !b.startsTable(rows[i:], ended):
		case ended && !b.NoFooter && row.AfterBlank && !b.SharesNames(row) && len(rows)-i <= mostSummaryRows && (len(rows)-i)*3 < b.Rows:
			return Gap{Footer, b.notesStart(rows[:i]), len(rows)}
		default:
			return Gap{NewHeader, b.notesStart(rows[:i]), i}
		}
	}
	if closing {
		if start := b.notesStart(rows); start < len(rows) {
			return Gap{Footer, start, len(rows)}
		}
	}
	if start := slices.IndexFunc(rows[:odd], b.IsAside); start >= 0 {
		return Gap{Notes, start, start + 1}
	}
	return Gap{}
}

// mostSummaryRows bounds a small table that counts as part of a footer or a preamble.
const mostSummaryRows = 12

// notesStart returns the first row from which all are notes. That one has to
// be a note by itself, and then sets the others apart.
func (b *Body) notesStart(rows []*Row) int {
	is := func(r *Row, apart bool) bool {
		return b.isNote(r, apart) || b.isTitle(r) || r.Hashed() && !b.Holds(r) && (apart || b.LeadsTyped()) && b.Width > 1 && !r.isNumbered()
	}
	start := 1 + lastIndex(rows, func(r *Row) bool { return r.Filled > 0 && !is(r, true) })
	for start < len(rows) && (rows[start].Filled == 0 || !is(rows[start], rows[start].AfterBlank)) {
		start++
	}
	return start
}

// restOfHeader counts the rows that repeat the header block under its names.
func (b *Body) restOfHeader(rows []*Row) int {
	n := 0
	for n < len(rows) && slices.ContainsFunc(b.Header[1:], func(cells []string) bool { return sameCells(rows[n], cells) }) {
		n++
	}
	return n
}

// startsTable reports whether the first row names the columns of those after it.
func (b *Body) startsTable(rows []*Row, ended bool) bool {
	names := rows[0]
	if names.Filled < 2 || names.Filled*2 <= names.Used || names.typedCells() > 0 || names.IsRule() || names.isAbsent() || names.IsRemark() && !b.SharesNames(names) {
		return false
	}
	rows = rows[:min(len(rows), mostHeaderRows+Lookahead)]
	shared := b.SharesNames(names)
	data := 1 + slices.IndexFunc(rows[1:], func(r *Row) bool { return !r.IsRule() && (!r.hasUnits() || !isWords(r)) })
	if data == 0 {
		return shared && ended && len(rows) < mostHeaderRows
	}
	below := rows[data:min(len(rows), data+2)]
	fit := count(below, func(r *Row) bool { return r.Width == names.Width || r.Used == names.Used })
	columns := NewProfile(below)
	_, unlike := columns.compare(names)
	if shared {
		return fit > 0 && (unlike != 0 || b.Typed == 0 || names.Width != b.Width)
	}
	if fit < len(below) || unlike == 0 || !names.IsDistinct() || names.hasUnits() && !names.HasUsualName() && len(b.Header) > 1 || !all(below, columns.Holds) {
		return false
	}
	_, unlike = b.compare(names)
	words := bits.OnesCount64(unlike)
	return names.Width != b.Width && (len(below) > 1 || names.AfterBlank) && (!b.Ragged || names.Width > b.Width || names.AfterBlank) ||
		names.AfterBlank && (words > 1 || names.HasUsualName()) || words == b.Typed && (words > 2 || words > 1 && names.HasUsualName())
}

// Note is what the Report says of a row that is left out. It is the Guess of a Tally.
func (k Kind) Note(row *Row) table.Guess {
	switch k {
	case Footer:
		return table.Guess{Setting: "footer-lines", Text: "Left out below the table: " + row.Quote() + "."}
	case Repeat:
		return table.Guess{Setting: "all-rows", Text: "Left out where the header repeats (" + table.Count + "×): " + row.Quote() + "."}
	}
	return table.Guess{Setting: "all-rows", Text: "Left out among the rows (" + table.Count + "×): " + row.Quote() + "."}
}
