package delimited

import (
	"math/bits"
	"slices"
)

// columnProfile is what the values of each column mostly look like.
type columnProfile struct {
	shapes [shapedColumns]cellShape // typed, or else emptyShape
	typed  int                      // how many are
	// Each of these has a bit for a column.
	pure      uint64 // typed with hardly an exception
	someYears uint64
	allYears  uint64
	stepped   bool // most rows count in even steps
}

func newColumnProfile(rows []sniffedRow) *columnProfile {
	rows = rows[:min(len(rows), shapedRows)]
	var counts [shapedColumns][shapeCount]int
	p := &columnProfile{allYears: ^uint64(0)}
	for i := range rows {
		for column, shape := range rows[i].shapes {
			counts[column][shape]++
			if shape.typed() {
				p.allYears &^= 1 << column &^ rows[i].years
			}
		}
		p.someYears |= rows[i].years
	}
	p.stepped = countSniffed(rows, func(r *sniffedRow) bool { return r.steps > 2 })*2 > len(rows)
	for column, count := range counts {
		most := slices.Max(count[numberShape:])
		others := count[textShape] + count[numberShape] + count[momentShape] + count[truthShape] - most
		if most > 0 && most >= others {
			p.shapes[column] = numberShape + cellShape(slices.Index(count[numberShape:], most))
			p.typed++
			if others*50 <= most {
				p.pure |= 1 << column
			}
		}
	}
	return p
}

// compare returns a bit for each typed column in which a row is like the
// others, and for each in which it has something else.
func (p *columnProfile) compare(row *sniffedRow) (like, unlike uint64) {
	for column, shape := range row.shapes {
		switch {
		case !p.shapes[column].typed() || shape < textShape:
		case shape == p.shapes[column]:
			like |= 1 << column
		default:
			unlike |= 1 << column
		}
	}
	if p.numbersAreNames(row, like) {
		return 0, like | unlike
	}
	return like, unlike
}

// numbersAreNames knows years, and other even steps such as wavelengths or the
// column numbers of pandas, above columns that do not go on that way.
func (p *columnProfile) numbersAreNames(row *sniffedRow, like uint64) bool {
	switch {
	case like == 0:
		return false
	case like&^row.years == 0 && like&p.allYears != like:
		return row.steps > 2 && !p.stepped || like&p.someYears == 0 && (!row.shapes[0].typed() || row.steps > 1)
	}
	return !p.stepped && !row.shapes[0].typed() && (row.steps > 4 || row.steps > 1 && row.shapes[0] == emptyShape && p.pure&1 != 0)
}

// names reports whether a row differs from the columns as their names would.
func (p *columnProfile) names(row *sniffedRow) bool {
	like, unlike := p.compare(row)
	return unlike != 0 && (bits.OnesCount64(unlike) >= bits.OnesCount64(like) || unlike&p.pure&1 != 0)
}

// holds reports whether a row looks like data of these columns.
func (p *columnProfile) holds(row *sniffedRow) bool {
	like, _ := p.compare(row)
	return like != 0 && !p.names(row)
}

// startsWithNames reports whether the first row is a header. It is, unless it
// looks like the rows below, so a table that is all text has one.
func startsWithNames(rows []sniffedRow) bool {
	if len(rows) == 0 {
		return true
	}
	first := &rows[0]
	if len(rows) > 1 {
		return first.filled > 0 && !newColumnProfile(rows[1:]).holds(first)
	}
	typed := first.typedCells()
	return typed < first.filled && typed == bits.OnesCount64(first.years)
}

func (r *sniffedRow) typedCells() int {
	n := 0
	for _, shape := range r.shapes {
		if shape.typed() {
			n++
		}
	}
	return n
}

// findWidth returns the table's number of columns. Rows longer than the first
// widen it if they are most of the rows, or many and a good share of them.
func (s *sniffer) findWidth(rows []sniffedRow, header, sawAll bool) int {
	first := &rows[0]
	var widths []int
	for i := range rows {
		if !rows[i].broken && (i > 0 || !header) {
			widths = append(widths, rows[i].width)
		}
	}
	slices.Sort(widths)
	reach := first.width
	if n := len(widths); n > 0 {
		enough := min(n/2+1, max(10, n/4))
		reach = max(reach, widths[n-enough])
	}
	used := 1
	for i := range rows {
		if rows[i].width <= reach {
			used = max(used, rows[i].used)
		}
	}
	switch {
	case used > first.width && header && !first.broken:
		s.guess("width", "Many rows have more fields than the header's %d, so the table has %d columns.", first.width, used)
	case used == first.width-1 && (header || sawAll):
		// Without a name to go by, a later row might fill the column.
		s.guess("width", "The delimiter at the end of each row starts no column.")
	default:
		return max(used, first.width)
	}
	return used
}
