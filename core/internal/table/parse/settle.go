package parse

import "rowmill/core/internal/table"

// Settle fills what a declared type leaves open: the decimal mark, the order of
// day and month, the unit and the zone. Values that are not of the type have no
// say. Its error is a Question.
func Settle(name string, declared Spec, e Evidence, c Conventions) (Spec, []table.Guess, error) {
	d, spec := decider{name: name, e: &e, c: c}, declared
	spec.Name = name
	switch {
	case !spec.Open():
	case isNumber(spec.Type):
		d.settleNumber(&spec)
	default:
		d.settleTime(&spec)
	}
	if d.question != nil {
		return Spec{}, nil, d.question
	}
	return spec, d.guesses, nil
}

func (d *decider) settleNumber(spec *Spec) {
	e, n := d.e, &d.e.Counts
	switch whole := !spec.Type.HasFloats() && d.c.Decimal == ""; {
	case whole && e.saw(sawCommaFraction) && n[onlyComma] == 0:
		spec.Decimal = point // only then is 1,234 an integer
	case whole && n[twoWayPoints] > 0 && n[onlyPoint] == 0 && d.c.Hints.Commas:
		spec.Decimal = comma
	default:
		spec.Decimal = d.decimal()
	}
	if d.c.Words == dropWords || d.c.Words == splitWords && e.words() > 0 {
		spec.Words = d.c.Words
	}
}

func (d *decider) settleTime(spec *Spec) {
	e := d.e
	if spec.Pattern != "" {
		if spec.Type == table.Instant {
			spec.Zone = d.zoneOfPattern(spec.Pattern)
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
		spec.Zone = d.zone()
	} else if spec.Type == table.Instant {
		spec.Zone = d.spareZone()
	}
}
