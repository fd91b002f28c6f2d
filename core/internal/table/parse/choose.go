package parse

import (
	"fmt"

	"rowmill/core/internal/table"
)

// Choose infers the type that every value of a column survives. Its error is a
// Question.
//
// The Spec's Parser has no misfit among those values, and any other value that
// would change the type or its spelling is one. The exception is a column that
// is text because it has more words than numbers: it takes any more numbers.
func Choose(name string, e Evidence, t Target, c Conventions) (Spec, []table.Guess, error) {
	d := decider{name: name, e: &e, c: c}
	text := Spec{Field: table.Field{Name: name}, Inferred: true, Target: t}
	spec, typed, n := text, false, &e.Counts
	switch {
	case t == ForJSON && e.saw(sawSlashN), e.saw(sawQuoted):
	case n[values] == 0:
		text.Guard = AnyValue
	case n[booleans] == n[values]:
		spec.Type, typed = table.Bool, true
	case n[dates] == n[values]:
		typed = d.inferTime(&spec)
	case n[numbers]+n[nonFinites] == n[values]:
		typed = d.inferNumber(&spec)
	case t == ForJSON || e.saw(sawProse) || c.Words == keepWords:
	case n[numbers] == 0:
		text.Guard = AnyNumber
	default:
		typed = d.inferAmongWords(&spec)
	}
	switch {
	case d.question != nil:
		return Spec{}, nil, d.question
	case typed:
		return spec, d.guesses, nil
	}
	return text, d.whyText(), nil
}

// whyText explains a column that a reader would expect to have a type.
func (d *decider) whyText() []table.Guess {
	n, kind := &d.e.Counts, ""
	d.guesses = nil
	switch {
	case n[values] == 0:
	case d.e.saw(sawQuoted) && n[numbers] == n[values]:
		d.guess("type", "is text, since its numbers are JSON strings")
	case d.e.Odd == nil || d.c.Words == keepWords:
	case n[numbers]*2 >= n[values]:
		kind = "number"
	case n[dates]*2 >= n[values]:
		kind = "date"
	}
	if kind != "" {
		d.guess("type", fmt.Sprintf("is text, since %q is not a %s", table.Excerpt(d.e.Odd), kind))
	}
	return d.guesses
}

func (d *decider) inferNumber(spec *Spec) bool {
	n := &d.e.Counts
	asPoint, asComma := d.numberType(d.e.Point, spec.Target), d.numberType(d.e.Comma, spec.Target)
	if n[onlyComma] > 0 || d.c.Decimal == comma {
		asPoint = table.Text
	}
	if n[onlyPoint] > 0 || d.c.Decimal == point {
		asComma = table.Text
	}
	if asPoint == table.Text && asComma == table.Text {
		return false
	}
	// A declared column may need a mark that is settled by plain decimals. Here
	// only a value that is not plain does, so that later plain ones change nothing.
	spec.Decimal = d.c.Decimal
	if n[onlyComma] > 0 || d.e.Point&needsMark != 0 {
		spec.Decimal = d.decimal()
	}
	spec.Type = asPoint
	if spec.Decimal == comma {
		spec.Type = asComma
	}
	return spec.Type != table.Text
}

// numberType returns Text if no type holds all the numbers.
func (d *decider) numberType(facts numberFacts, t Target) table.Type {
	nonFinite := d.e.Counts[nonFinites] > 0
	double := nonFinite || facts&needsDouble != 0
	switch {
	case facts&needsText != 0, facts&needsInt64 != 0 && (double || t == ForJSON), nonFinite && t == ForJSON:
		return table.Text
	case double:
		return table.Float64
	}
	return table.Int64
}

func (d *decider) inferAmongWords(spec *Spec) bool {
	n := &d.e.Counts
	if words := n[values] - n[numbers] - n[nonFinites]; words > n[numbers] || !d.inferNumber(spec) {
		return false
	}
	spec.Words = d.e.Words
	words := quoteAll(spec.Words)
	if d.c.Words != dropWords {
		d.ask("words", spec.Words[0], "the numbers have words among them: "+words,
			table.Choice{Value: dropWords, Label: "numbers, with no value in place of each word"},
			table.Choice{Value: keepWords, Label: "text, with every word and number as it is"})
	}
	d.guess("words", fmt.Sprintf("has no value in place of %s", words))
	return true
}

func (d *decider) inferTime(spec *Spec) bool {
	e, n := d.e, &d.e.Counts
	notDayFirst := n[onlyMonthFirst] > 0 || d.c.DateOrder == monthFirst
	notMonthFirst := n[onlyDayFirst] > 0 || d.c.DateOrder == dayFirst
	spec.Type = table.Date
	if e.saw(sawClock) {
		spec.Type, spec.Unit, spec.Local = table.Instant, unitFor(e.ClockPlaces), e.saw(sawLocal)
	}
	if notDayFirst && notMonthFirst || e.Seen&spec.intolerable() != 0 {
		return false
	}
	spec.DateOrder = d.dateOrder()
	if spec.Local {
		d.zone()
	}
	return true
}

// intolerable returns what keeps a column of dates from an inferred time type.
func (s Spec) intolerable() sightings {
	return sawShortYear | sawUnusual | sawPastNanos.when(s.Unit == table.Nanos) |
		sawAncient.when(s.Type == table.Date && s.Target == ForTsFile)
}

// Settle fills what a declared type leaves open: the decimal mark, the order of
// day and month, and the unit. Values that are not of the type have no say. Its
// error is a Question.
func Settle(name string, declared Spec, e Evidence, c Conventions) (Spec, []table.Guess, error) {
	d, spec := decider{name: name, e: &e, c: c}, declared
	spec.Name = name
	switch {
	case !spec.Open():
	case !isNumber(spec.Type):
		d.settleTime(&spec)
	case !spec.Type.HasFloats() && c.Decimal == "" && e.saw(sawCommaFraction) && e.Counts[onlyComma] == 0:
		spec.Decimal = point // only then is 1,234 an integer
	default:
		spec.Decimal = d.decimal()
	}
	if d.question != nil {
		return Spec{}, nil, d.question
	}
	return spec, d.guesses, nil
}

func (d *decider) settleTime(spec *Spec) {
	e := d.e
	if spec.Pattern != "" {
		if spec.Type == table.Instant {
			d.zoneOfPattern(spec.Pattern)
		}
		return
	}
	if spec.Variant == variantJavaDate && e.saw(sawClock) {
		spec.Type, spec.Variant = table.Instant, variantZoned
	}
	if spec.Type != table.LocalTime {
		spec.DateOrder = d.dateOrder()
	}
	if !spec.FixedUnit && spec.Type != table.Date && (e.Counts[dates] > 0 || !spec.takesTicks()) {
		spec.Unit = unitFor(e.ClockPlaces)
	}
	if spec.Type == table.Instant && (e.saw(sawLocal) || !spec.takesTicks() && e.Counts[compactDates] > 0) {
		d.zone()
	}
}
