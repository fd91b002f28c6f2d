package regions

import (
	"bytes"
	"math/bits"
	"slices"
)

// profiledRows is how many rows say what a column looks like.
const profiledRows = 250

// Profile is what the values of each column mostly look like.
type Profile struct {
	// Shapes has Empty for a column that is not typed.
	Shapes [ShapedColumns]Shape
	// Typed counts the others.
	Typed int
	// Pure has a bit for each column that is typed with hardly an exception.
	Pure uint64
	// SomeYears and AllYears have a bit for each column whose numbers could be years.
	SomeYears, AllYears uint64
	// Stepped says that most rows count in even steps.
	Stepped bool
}

// NewProfile looks at the first of the rows.
func NewProfile(rows []*Row) Profile {
	rows = rows[:min(len(rows), profiledRows)]
	var counts [ShapedColumns][shapeCount]int
	p := Profile{AllYears: 1<<ShapedColumns - 1}
	for _, row := range rows {
		for column, shape := range row.Shapes {
			counts[column][shape]++
			if shape.Typed() {
				p.AllYears &^= 1 << column &^ row.years
			}
		}
		p.SomeYears |= row.years
	}
	p.Stepped = count(rows, func(r *Row) bool { return r.steps > 2 })*2 > len(rows)
	for column, count := range counts {
		most := slices.Max(count[Number:])
		others := count[Text] + count[Number] + count[Moment] + count[Truth] - most
		if most > 0 && most >= others {
			p.Shapes[column] = Number + Shape(slices.Index(count[Number:], most))
			p.Typed++
			if others*50 <= most {
				p.Pure |= 1 << column
			}
		}
	}
	return p
}

// LeadsTyped reports whether each row starts with a number, a time or a boolean.
func (p *Profile) LeadsTyped() bool { return p.Pure&1 != 0 }

// compare returns a bit for each typed column in which a row is like the
// others, and for each in which it has something else.
func (p *Profile) compare(row *Row) (like, unlike uint64) {
	for column, shape := range row.Shapes {
		switch {
		case !p.Shapes[column].Typed() || shape < Text:
		case shape == p.Shapes[column]:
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
func (p *Profile) numbersAreNames(row *Row, like uint64) bool {
	switch {
	case like == 0:
		return false
	case like&^row.years == 0 && like&p.AllYears != like:
		return row.steps > 2 && !p.Stepped || like&p.SomeYears == 0 && (!row.lead().Typed() || row.steps > 1)
	}
	return !p.Stepped && !row.lead().Typed() && (row.steps > 4 || row.steps > 1 && row.lead() == Empty && p.LeadsTyped())
}

// NamedBy reports whether a row differs from the columns as their names would.
func (p *Profile) NamedBy(row *Row) bool {
	like, unlike := p.compare(row)
	return unlike != 0 && (bits.OnesCount64(unlike) >= bits.OnesCount64(like) || unlike&p.Pure&1 != 0)
}

// Holds reports whether a row looks like data of these columns.
func (p *Profile) Holds(row *Row) bool {
	like, _ := p.compare(row)
	return like != 0 && !p.NamedBy(row)
}

// recurs reports whether one of a row's cells that a mask chooses is also a
// value of its column, in a row that is otherwise another.
func recurs(row *Row, mask uint64, body []*Row) bool {
	for _, other := range body[:min(len(body), profiledRows)] {
		if slices.EqualFunc(row.Cells, other.Cells, bytes.Equal) {
			continue
		}
		for column, cell := range row.Cells[:min(len(row.Cells), len(other.Cells))] {
			if mask>>column&1 != 0 && len(cell) > 0 && bytes.Equal(cell, other.Cells[column]) {
				return true
			}
		}
	}
	return false
}

// CommonWidth returns the width whose repeats hold most cells, so that neither
// many lines of "key,value" nor one long row passes for the table.
func CommonWidth(rows []*Row) int {
	repeats := map[int]int{}
	best, most := 1, -1
	for _, row := range rows {
		if row.Width > 1 && (!row.IsRemark() || len(rows) < 3) {
			if weight := repeats[row.Width] * row.Width; weight > most {
				best, most = row.Width, weight
			}
			repeats[row.Width]++
		}
	}
	return best
}

// usualReach returns how far half of the rows are filled.
func usualReach(rows []*Row) int {
	if len(rows) == 0 {
		return 0
	}
	used := make([]int, len(rows))
	for i, row := range rows {
		used[i] = row.Used
	}
	slices.Sort(used)
	return used[len(used)/2]
}
