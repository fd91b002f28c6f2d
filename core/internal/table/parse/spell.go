package parse

import (
	"cmp"
	"iter"
	"slices"
)

// Spelled is one input's column, with its decimal mark and date order decided.
type Spelled struct {
	// Evidence is the column's as it then reads, and so merges with that of other inputs.
	Evidence           Evidence
	Decimal, DateOrder string

	target Target
	// What was guessed and asked counts only if the column gets such a type.
	numbers, dates decider
}

// Spell decides how one input's column is written.
func Spell(name string, e Evidence, t Target, c Conventions) *Spelled {
	s := &Spelled{Evidence: e, target: t, numbers: decider{name: name, e: &e, c: c}, dates: decider{name: name, e: &e, c: c}}
	s.spellNumbers()
	s.spellDates()
	if c.Hints.Dated {
		s.Evidence.Counts[versionLikes] = 0
	}
	return s
}

func (s *Spelled) spellNumbers() {
	d, e := &s.numbers, &s.Evidence
	n := &e.Counts
	s.Decimal = d.decimal()
	if s.Decimal == "" && n[twoWayPoints] > 0 && d.c.Hints.Commas {
		d.askDecimal(e.TwoWayPoint)
		if d.c.Hints.Decimal == comma {
			d.question.Message += ", since other columns have decimal commas"
			d.question.Choices[0].Label += ", and columns with decimal commas are text"
			d.question.Remedy += " or, if only this column has decimal points, give it the type double with --type"
		}
	}
	contrary := n[onlyComma]
	if s.Decimal == comma {
		contrary, e.Point = n[onlyPoint], e.Comma
	}
	if d.question == nil && !s.setsAside(contrary, n[numbers], d.c.Decimal) || undecided(n[onlyPoint], n[onlyComma]) && n[onlyPoint] > 0 {
		e.Seen |= sawMixedMarks
	}
	e.Comma, n[onlyPoint], n[onlyComma] = e.Point, 0, 0
}

func (s *Spelled) spellDates() {
	d, e := &s.dates, &s.Evidence
	n := &e.Counts
	s.DateOrder = d.dateOrder()
	contrary := min(n[onlyDayFirst], n[onlyMonthFirst])
	switch s.DateOrder {
	case dayFirst:
		contrary = n[onlyMonthFirst]
	case monthFirst:
		contrary = n[onlyDayFirst]
	}
	if !s.setsAside(contrary, n[dates], d.c.DateOrder) {
		e.Seen |= sawMixedOrders
	}
}

// setsAside reports whether the column can do without the cells that contradict
// its spelling. They become misfits where text would spoil a series or a
// filter, and where the user has said how the column is written.
func (s *Spelled) setsAside(contrary, total int64, stated string) bool {
	return contrary == 0 || lone(contrary, total) && (stated != "" || s.target.unquotes()) && !s.numbers.c.NeverAsk
}

// Asks reports whether a setting, "decimal" or "date-order", is a question of the column.
func (s *Spelled) Asks(setting string) bool {
	n := &s.Evidence.Counts
	if setting == "decimal" {
		return s.numbers.question != nil && n[numbers]*2 >= n[values]
	}
	return s.dates.question != nil && n[dates]*2 >= n[values]
}

// FileHints returns what the columns of one file suggest to each other.
func FileHints(columns iter.Seq[Evidence], semicolons bool) (h Hints) {
	var marks, orders, loneOrders []string
	var column Evidence
	for column = range columns {
		d := decider{e: &column}
		e, n := d.e, &d.e.Counts
		if n[dates]*2 >= n[values] && !undecided(n[onlyDayFirst], n[onlyMonthFirst]) {
			if order := d.likelyDateOrder(); e.hasLoneOrder() {
				loneOrders = append(loneOrders, order)
			} else {
				orders = append(orders, order)
			}
		}
		if n[numbers] == 0 || e.saw(sawProse) || e.isList() {
			continue
		}
		if e.mayHaveWords() {
			h.Markers = append(h.Markers, e.Words...)
		}
		if mark := d.likelyDecimal(); mark == point && e.Point&needsText == 0 || mark == comma && e.Comma&needsText == 0 {
			marks = append(marks, mark)
		}
	}
	if orders == nil {
		orders = loneOrders
	}
	h.Decimal, h.DateOrder, h.Semicolons = agreed(marks), agreed(orders), semicolons
	h.Commas = slices.Contains(marks, comma) || semicolons && len(marks) == 0
	slices.Sort(h.Markers)
	h.Markers = slices.Compact(h.Markers)
	return h
}

// agreed returns the one text that a list repeats, if it has no other.
func agreed(texts []string) string {
	if len(slices.Compact(slices.Clone(texts))) != 1 {
		return ""
	}
	return cmp.Or(texts...)
}
