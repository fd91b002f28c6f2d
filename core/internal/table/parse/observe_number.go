package parse

import "slices"

// observePlain is observe for the commonest numbers: a short integer or decimal,
// or a time in milliseconds. It returns false, having done nothing, for the rest.
func (e *Evidence) observePlain(cell []byte, certain bool) bool {
	text, negative := cell, len(cell) > 1 && cell[0] == '-'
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
	e.Seen |= sawNonZero.when(last >= 0) | sawBare.when(last >= 0 && !decimal && whole <= 3)
	if whole >= 4 && whole <= 7 && !negative {
		e.observeShort(text[:whole], decimal)
	}
	switch {
	case millis:
		e.Counts[recentEpochs]++
		e.Counts[longNumbers]++
	case !decimal && len(cell) == 6 && !negative:
		e.DateDigits = lowest(e.DateDigits, cell)
	case !decimal:
	case certain:
		e.Point, e.Comma = e.Point|needsDouble, e.Comma|needsDouble
	case len(text)-whole == 4 && whole <= 3 && text[0] != '0': // the point may separate thousands
		e.Point, e.Comma = e.Point|needsDouble, e.Comma|needsMark
		e.Counts[twoWayPoints]++
		e.TwoWayPoint = lowest(e.TwoWayPoint, cell)
	default:
		e.Point |= needsDouble
		e.Counts[onlyPoint]++
	}
	return true
}

// observeShort notes the dates that four to seven whole digits could be.
func (e *Evidence) observeShort(whole []byte, decimal bool) {
	if len(whole) == 5 && whole[0] >= '2' && whole[0] < '6' {
		e.Counts[sheetDays]++
	} else if !decimal && whole[0] <= '2' {
		if _, _, ok := calendarDigits(whole); ok {
			e.Counts[shortDates]++
		}
	}
}

func (o *observer) observeNumber(text []byte) bool {
	var p, c number
	isPoint := p.scan(text, '.')
	if isPoint && o.certain {
		facts := p.facts(text, '.')
		o.Counts[numbers]++
		o.Point, o.Comma = o.Point|facts, o.Comma|facts
		o.observeValue(&p, text)
		return true
	}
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
		o.observeGroups(&p)
	case !isPoint:
		o.Counts[onlyComma]++
		o.observeGroups(&c)
	case p.separator == ',':
		o.Counts[twoWayCommas]++
		o.TwoWayComma = lowest(o.TwoWayComma, text)
		o.Seen |= sawCommaFraction.when(c.mantissa%1000 != 0)
	case c.separator == '.':
		o.Counts[twoWayPoints]++
		o.TwoWayPoint = lowest(o.TwoWayPoint, text)
	default:
		o.observeGroups(&p)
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
		o.observeValue(&c, text)
	case isPoint && !o.commaStated:
		o.observeValue(&p, text)
	default:
		o.Seen |= sawNonZero
	}
	return true
}

func (o *observer) observeGroups(n *number) {
	switch {
	case n.groups == 0:
	case !n.isListLike():
		o.Counts[groupShowers]++
	case n.separator == ',':
		o.Counts[listLikes]++
	default:
		o.Counts[phoneLikes]++
	}
}

// observeValue notes a number's size, and what it would be as a time.
func (o *observer) observeValue(n *number, text []byte) {
	o.Counts[readable]++
	mantissa, exponent := n.significant()
	if places := spareZeros - exponent; mantissa != 0 && places <= spareZeros+9 && !n.cut {
		o.Places = max(o.Places, places)
	}
	digits, leading := n.wholeDigits()
	plain := n.sign == 0 && n.groups == 0 && !n.zeroPadded && digits <= len(text)
	o.Seen |= sawNonZero.when(mantissa != 0) | sawBare.when(mantissa != 0 && !n.decimal && digits <= 3)
	switch {
	case digits == 10:
		o.Counts[tenDigits]++
		if _, _, ok := calendarDigits(text); ok {
			o.Counts[compactHours]++
		}
	case exponent < 0 && mantissa != 0 && digits <= 13:
		o.Counts[fractions]++
	case leading >= 1.7 && leading < 2.2 && digits >= 8 && digits != 13 && o.moment.scanCompactNumber(text):
		o.Counts[compactDates]++
		o.Seen |= sawDaytime.when(o.moment.nano != 0)
	case digits > 13:
		o.Counts[manyDigits]++
		o.Seen |= sawSixteenDigits.when(digits <= 16) | sawNineteenDigits.when(digits > 16)
	}
	if digits > 10 {
		o.Counts[longNumbers]++
	}
	if (len(text) == 6 || len(text) == 8) && n.sign == 0 && n.groups == 0 && !n.decimal {
		o.DateDigits = lowest(o.DateDigits, text)
	}
	switch {
	case digits == 9 && n.sign == 0:
		o.Counts[nineDigits]++
	case digits >= 4 && digits <= 7 && plain:
		o.observeShort(text[:digits], n.decimal)
	case digits >= 10 && digits%3 == 1 && leading < 2.2 && n.sign == 0:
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
