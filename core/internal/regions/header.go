package regions

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

// mostHeaderRows bounds a header block that is found unaided.
const mostHeaderRows = 8

// startsWithNames reports whether the first row is a header. It is, unless it
// looks like the rows below, so a table that is all text has one.
func startsWithNames(rows []*Row) bool {
	if len(rows) == 0 {
		return true
	}
	first := rows[0]
	if len(rows) == 1 {
		typed := first.typedCells()
		return typed < first.Filled && typed == bits.OnesCount64(first.years)
	}
	below := NewProfile(rows[1:])
	sparse := first.Filled == 1 && first.Used == 1 && first.Width > 2 && usualReach(rows[len(rows)/2:]) > 2 && !first.HasUsualName()
	if !below.namesBeyond(first) && (first.isNumbered() || sharesMarks(first, rows[1:])) {
		return false
	}
	return first.Filled > 0 && !below.Holds(first) && (!sparse || below.NamedBy(first))
}

// headerRows counts the rows of a header block, whose first has the names.
func headerRows(rows []*Row) int {
	reach := usualReach(rows)
	plain := slices.IndexFunc(rows[1:min(len(rows), mostHeaderRows+1)], func(r *Row) bool {
		return slices.ContainsFunc(r.Shapes[:min(reach, len(r.Shapes))], Shape.Typed) && !r.hasUnits() && !r.Hashed()
	}) + 1
	if plain == 0 {
		plain = min(len(rows), 2) // a table of text, under which only a rule can stand out
	}
	body := slices.DeleteFunc(slices.Clone(rows[plain:min(len(rows), profiledRows)]), func(r *Row) bool {
		return r.lead() == Text && r.Width != rows[plain].Width || r.totalLabel() >= 0 && rows[plain].lead().Typed() || slices.ContainsFunc(rows[:plain], func(above *Row) bool { return bytes.Equal(above.Text, r.Text) })
	})
	columns, n := NewProfile(body), 1
	for i := 1; i < plain; i++ {
		if rows[i].Filled == 0 {
			continue
		}
		if !columns.describedBy(rows[i], rows[0], i > 1 && n == i, body) {
			break
		}
		n = i + 1
	}
	return n
}

// describedBy reports whether a row under the names is about the columns, and not
// a row of data with words in it. continues says that the row above it was.
func (p *Profile) describedBy(row, names *Row, continues bool, body []*Row) bool {
	if row.IsRule() {
		return row.Filled == names.Filled && !slices.ContainsFunc(body, (*Row).IsRule) || row.Width == 1 && names.Width > 1 || p.Typed > 0 && row.Filled > 1 && row.Shapes[0] == Text
	}
	if row.Broken || p.Typed == 0 {
		return false
	}
	if row.Filled == names.Filled && row.Filled > 1 && p.LeadsTyped() && len(bytes.Trim(bytes.Join(row.Cells, nil), "-")) == 0 &&
		!slices.ContainsFunc(body, func(r *Row) bool { return r.lead() == Missing }) {
		return true // a dash for each unit, even where no row lacks a value
	}
	if row.Hashed() && names.Hashed() {
		return row.IsRemark() || row.typedCells() == 0 && p.Shapes[0].Typed()
	}
	var words uint64 // the typed columns in which it has text
	others := 0      // cells of the other columns that read as values
	for column, shape := range row.Shapes {
		switch {
		case p.Shapes[column].Typed() && shape == Text:
			words |= 1 << column
		case !p.Shapes[column].Typed() && shape >= Text && !looksLikeUnit(row.Cells[column]):
			others++
		}
	}
	n := bits.OnesCount64(words)
	switch {
	case n == 0 || words&p.Pure == 0 || row.Width == 1 && (names.Used > 1 || len(row.Cells[0]) == 1) || row.isAbsent() || recurs(row, words, body):
		return false
	case row.hasUnits() && (others == 0 || n > 2*others):
		return true
	case row.typedCells() > 0: // which may be settings, in columns that no row fills
		return n == p.Typed && n > 1 && p.LeadsTyped() && slices.ContainsFunc(row.Cells, looksLikeUnit)
	case continues || n == p.Typed && n > 2 && row.IsDistinct():
		return n*2 >= p.Typed || others == 0
	}
	if row.lead() == Empty && others == 0 && n == p.Typed && all(body, func(r *Row) bool { return r.lead() != Empty }) {
		return true // it lacks what every row starts with
	}
	return others == 0 && p.LeadsTyped() && (n > 1 && (row.IsDistinct() || n == p.Typed && p.Shapes[0] == Moment) || row.lead() == Empty && p.Shapes[0] == Moment)
}

// JoinNames returns the names of a header whose first row may only name groups, as
// merged cells do: "Pump 1", "" above "Flow", "Head" gives "Pump 1 Flow", "Pump 1 Head".
func JoinNames(upper, lower []string) []string {
	cells, grouped := make([][]byte, len(lower)), false
	for i, name := range lower {
		cells[i] = []byte(name)
		grouped = grouped || name != "" && (upper[i] == "" || i > 0 && upper[i] == upper[i-1])
	}
	if row := NewRow(nil, cells); !grouped || row.hasUnits() || row.IsRule() || row.Filled < 2 {
		return upper
	}
	names, group := slices.Clone(upper), ""
	for i, name := range lower {
		group = cmp.Or(upper[i], group)
		if name != "" {
			names[i] = strings.TrimSpace(group + " " + name)
		}
	}
	return names
}

func isWords(r *Row) bool { return r.typedCells() == 0 }

// isNumbered knows "#1,red".
func (r *Row) isNumbered() bool {
	return r.Hashed() && len(r.Cells[0]) > 1 && ShapeOf(r.Cells[0][1:]) == Number && isDecimalDigit(r.Cells[0][1])
}

// namesBeyond reports whether a row has words above typed columns other than the first.
func (p *Profile) namesBeyond(row *Row) bool {
	_, unlike := p.compare(row)
	return unlike > 1
}

// sharesMarks reports whether a row has the punctuation of all others in a column,
// as in a list of MAC addresses, UUIDs, mail addresses or "Doe, Jane".
func sharesMarks(row *Row, others []*Row) bool {
	marks := func(cell []byte) []byte {
		return bytes.Map(func(r rune) rune {
			if strings.ContainsRune(":-@", r) {
				return r
			}
			return -1
		}, cell)
	}
	listed := func(r *Row) bool { return r.Width == 1 && bytes.Count(r.Cells[0], []byte(", ")) == 1 }
	if listed(row) && !row.HasUsualName() && all(others, listed) {
		return true
	}
	for column, cell := range row.Cells {
		own := marks(cell)
		mail := string(own) == "@" && bytes.Contains(cell, []byte("."))
		if (len(own) > 2 && len(bytes.Trim(cell, "0123456789abcdefABCDEF:-")) == 0 || mail) && all(others[:min(len(others), profiledRows)], func(r *Row) bool {
			return column < len(r.Cells) && (mail && bytes.Contains(r.Cells[column], own) || len(r.Cells[column]) == len(cell) && bytes.Equal(marks(r.Cells[column]), own))
		}) {
			return true
		}
	}
	return false
}
