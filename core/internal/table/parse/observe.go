package parse

import (
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// Observe adds the rows that are not dropped. A typed column counts as it prints.
func (e *Evidence) Observe(src *table.Column, b *table.Batch, c Conventions) {
	if src.Type == table.Instant && src.Unit == table.Unitless {
		e.Seen |= sawTicks
		return
	}
	o := observer{Evidence: e, commaStated: c.Decimal == comma, pointStated: c.Decimal == point}
	var printed []byte
	plain := !o.commaStated && !anyLooksTyped(c.Null)
	for row := range b.Rows {
		var text []byte
		switch {
		case b.IsDropped(row):
		case src.Type == table.Text:
			text = src.Bytes(row)
			if plain && !src.IsNull(row) && !isString(src, row) && o.observePlain(text) {
				continue
			}
			text = valueOf(src, row, c.Null)
		default:
			printed = src.AppendCell(printed[:0], row)
			text = printed
		}
		if len(text) != 0 {
			o.observe(text, isString(src, row))
		}
	}
}

type observer struct {
	*Evidence
	commaStated, pointStated bool
	iso                      isoReader
	moment                   moment
}

func (o *observer) observe(text []byte, quoted bool) {
	if len(text) == len(slashN) && string(text) == slashN {
		o.Seen |= sawSlashN
		return
	}
	o.Counts[values]++
	if o.iso.scan(&o.moment, text) {
		o.observeMoment(text)
		return
	}
	if (text[0] <= '9' || text[0] == minusSign[0]) && o.observeNumber(text) {
		if quoted {
			o.Seen |= sawQuoted
		}
		return
	}
	if _, ok := nonFinite(text); ok && !quoted {
		o.Counts[nonFinites]++
		return
	}
	if _, ok := plainBool(text); ok {
		o.Counts[booleans]++
		if quoted {
			o.Seen |= sawQuoted
		}
	} else if mayBeMoment(text) && o.moment.scan(text) {
		o.observeMoment(text)
		return
	} else {
		o.observeOdd(text)
	}
	if o.Seen&sawProse == 0 {
		o.observeWord(text)
	}
}

// mayBeMoment spares most prose the reading of dates, which start with a digit,
// a sign or the name of a month or a day.
func mayBeMoment(text []byte) bool {
	if len(text) < 3 || !isLetter(text[0]) {
		return text[0] <= '9'
	}
	return slices.Contains(nameStarts, uint32(text[0]|0x20)<<16|uint32(text[1]|0x20)<<8|uint32(text[2]|0x20))
}

var nameStarts = func() (starts []uint32) {
	for _, name := range slices.Concat(javatime.MonthNames, javatime.WeekdayNames) {
		starts = append(starts, uint32(name[0]|0x20)<<16|uint32(name[1])<<8|uint32(name[2]))
	}
	return starts
}()

// observePlain is observe for the commonest numbers: a short integer or decimal,
// or a time in milliseconds. It returns false, having done nothing, for the rest.
func (e *Evidence) observePlain(text []byte) bool {
	negative := len(text) > 1 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if len(text) == 0 || len(text) > 15 {
		return false
	}
	whole, last := len(text), -1 // the offsets of the point, and of the last digit that is not 0
	for i, b := range text {
		switch {
		case b-'1' <= 8:
			last = i
		case b == '.' && whole == len(text):
			whole = i
		case b != '0':
			return false
		}
	}
	decimal, millis := whole < len(text), whole == 13 && len(text) == 13 && text[0] == '1' && !negative
	if whole == 0 || whole > 7 && !millis || text[0] == '0' && (whole > 1 || negative && last < 0) {
		return false
	}
	e.Counts[values]++
	e.Counts[numbers]++
	e.Counts[readable]++
	if last > whole {
		e.Counts[fractions]++
		e.Places = max(e.Places, spareZeros+last-whole)
	} else if last >= 0 {
		e.Places = max(e.Places, spareZeros+last+1-whole)
	}
	switch {
	case millis:
		e.Counts[recentEpochs]++
	case !decimal:
	case len(text)-whole == 4 && whole <= 3 && text[0] != '0': // the point may separate thousands
		e.Point, e.Comma = e.Point|needsDouble, e.Comma|needsMark
	default:
		e.Point |= needsDouble
		e.Counts[onlyPoint]++
	}
	return true
}

func plainBool(text []byte) (value, ok bool) {
	value = sameWord(text, "true")
	return value, value || sameWord(text, "false")
}

func (o *observer) observeNumber(text []byte) bool {
	var p, c number
	isPoint := p.scan(text, '.')
	isComma := isPoint && !p.decimal && p.separator != ','
	if isComma {
		c = p
	} else if !isPoint || p.exponent == -3 || p.groups != 0 || !slices.Contains(text, '.') {
		isComma = c.scan(text, ',')
	}
	switch {
	case !isPoint && !isComma:
		return false
	case !isComma:
		o.Counts[onlyPoint]++
	case !isPoint:
		o.Counts[onlyComma]++
	case p.separator == ',':
		o.TwoWayNumber = lowest(o.TwoWayNumber, text)
		if c.mantissa%1000 != 0 {
			o.Seen |= sawCommaFraction
		}
	}
	o.Counts[numbers]++
	if isPoint {
		o.Point |= p.facts(text, '.')
	}
	if isComma {
		o.Comma |= c.facts(text, ',')
	}
	switch {
	case isComma && !o.pointStated && (o.commaStated || !isPoint || p.separator == ','):
		o.observeEpoch(&c, text)
	case isPoint && !o.commaStated:
		o.observeEpoch(&p, text)
	}
	return true
}

// observeEpoch notes what a number would be as a time.
func (o *observer) observeEpoch(n *number, text []byte) {
	o.Counts[readable]++
	mantissa, exponent := n.significant()
	if places := spareZeros - exponent; mantissa != 0 && places <= spareZeros+9 && !n.cut {
		o.Places = max(o.Places, places)
	}
	digits, leading := 0, 0.0
	if n.mantissa >= 1e7 || n.exponent > 0 {
		digits, leading = n.wholeDigits()
	}
	switch {
	case digits == 10:
		o.Counts[tenDigits]++
	case digits == 16 || digits == 19:
		o.Counts[manyDigits]++
		o.Seen |= sawSixteenDigits.when(digits == 16) | sawNineteenDigits.when(digits == 19)
	case exponent < 0 && mantissa != 0:
		o.Counts[fractions]++
	case leading >= 1.9 && leading < 2.2 && o.moment.scanCompactNumber(text):
		o.Counts[compactDates]++
	}
	if digits >= 10 && digits%3 == 1 && leading < 2.2 && n.sign == 0 {
		o.Counts[recentEpochs]++
	}
}

// wholeDigits returns the count of digits before the mark, and the number
// scaled to lie from 1 to 10.
func (n *number) wholeDigits() (digits int, leading float64) {
	if n.mantissa == 0 {
		return 0, 0
	}
	digits = 1
	for limit := uint64(10); digits < 19 && n.mantissa >= limit; limit *= 10 {
		digits++
	}
	return digits + n.exponent, float64(n.mantissa) / powersOfTen[digits-1]
}

// scanCompactNumber reads the digits of a compact date from 1900 to 2199.
func (m *moment) scanCompactNumber(text []byte) bool {
	return len(text) >= 8 && string(text[:2]) >= "19" && string(text[:2]) <= "21" && m.scan(text) && m.unusual
}

func (o *observer) observeMoment(text []byte) {
	m := &o.moment
	o.Seen, o.Words = o.Seen|sawProse, nil
	if m.nano%1e3 != 0 {
		o.ClockPlaces = 9
	} else if m.nano%1e6 != 0 {
		o.ClockPlaces = max(o.ClockPlaces, 6)
	}
	if !m.hasDate {
		o.Counts[clocks]++
		return
	}
	o.Counts[dates]++
	switch {
	case !m.valid[0]:
		o.Counts[onlyMonthFirst]++
	case !m.valid[1]:
		o.Counts[onlyDayFirst]++
	case m.readsTwoWays():
		o.TwoWayDate = lowest(o.TwoWayDate, text)
	}
	o.Seen |= m.reach() | sawClock.when(m.hasClock) | sawDaytime.when(m.nano != 0) | sawLocal.when(!m.hasOffset) |
		sawUnusual.when(m.unusual) | sawShortYear.when(m.shortYear) | sawMaybeYearFirst.when(m.maybeYearFirst) |
		sawSurelyYearLast.when(m.shortYear && !m.maybeYearFirst)
}

// reach notes a date that, in either order, is too far for some type.
func (m *moment) reach() sightings {
	first, last := min(m.days[0], m.days[1]), max(m.days[0], m.days[1])
	return sawPastNanos.when(first < firstNanoDay || last > lastNanoDay) | sawAncient.when(first < firstTsFileDay)
}

func (s sightings) when(seen bool) sightings {
	if seen {
		return s
	}
	return 0
}
