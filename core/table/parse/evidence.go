package parse

import (
	"slices"

	"rowmill/core/table"
)

// Evidence is what a column's cells could be. The zero value has seen none.
// Its fields are exported only so that it survives JSON.
type Evidence struct {
	Counts [tallies]int64 `json:",omitzero"`
	Seen   sightings      `json:",omitzero"`
	// Point and Comma describe the numbers as read with each decimal mark.
	Point numberFacts `json:",omitzero"`
	Comma numberFacts `json:",omitzero"`
	// Places is the most digits that a number needs after its mark, plus
	// spareZeros. ClockPlaces is the same for a time's seconds, plus nothing.
	Places      int `json:",omitzero"`
	ClockPlaces int `json:",omitzero"`
	// Words are the cells that are not numbers, sorted, while they are few.
	Words []string `json:",omitzero"`
	// TwoWayNumber and TwoWayDate are the lowest cells that read two ways.
	TwoWayNumber string `json:",omitzero"`
	TwoWayDate   string `json:",omitzero"`
}

// The indexes of Counts.
const (
	values = iota // cells that are not null, `\N` apart
	booleans
	nonFinites
	numbers
	onlyPoint // of the numbers, those that read with only one mark
	onlyComma
	readable     // those that read with the stated mark, if any; of them:
	tenDigits    // those with ten digits before any mark
	manyDigits   // with sixteen or nineteen
	compactDates // that spell a date
	fractions    // the others that are not whole
	recentEpochs // that are a time from 2001 to 2039 in some unit
	dates        // with or without a time of day
	onlyDayFirst // of the dates, those that read in only one order
	onlyMonthFirst
	clocks // times of day alone
	tallies
)

// sightings are the things that matter if even one cell shows them.
type sightings uint32

const (
	sawSlashN        sightings = 1 << iota
	sawQuoted                  // a JSON string that spells a number or a boolean
	sawProse                   // the cells that are not numbers are not just a few words
	sawCommaFraction           // 1,234 but not 1,000
	sawClock                   // a date with a time of day
	sawDaytime                 // one that is not midnight
	sawLocal                   // a date or date-time with no zone
	sawShortYear
	sawMaybeYearFirst
	sawSurelyYearLast // a short year that cannot be anything else
	sawUnusual
	sawPastNanos // a date that an int64 of nanoseconds may not reach
	sawAncient   // a year below 1000, which TsFile's DATE lacks
	sawSixteenDigits
	sawNineteenDigits
	sawTicks // a TsFile's stored time
)

const (
	maxWords      = 8
	maxWordLength = 24
	spareZeros    = 10

	firstNanoDay, lastNanoDay = -106750, 106749 // 1677-09-23 and 2262-04-09: safe at any offset
	firstTsFileDay            = -354285         // 1000-01-01
)

// Observe adds the rows that are not dropped. A typed column counts as it prints.
func (e *Evidence) Observe(src *table.Column, b *table.Batch, c Conventions) {
	if src.Type == table.Instant && src.Unit == table.Unitless {
		e.Seen |= sawTicks
		return
	}
	o := observer{Evidence: e, commaStated: c.Decimal == comma, pointStated: c.Decimal == point}
	var printed []byte
	for row := range b.Rows {
		var text []byte
		switch {
		case b.IsDropped(row):
		case src.Type == table.Text:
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
	if text[0] <= '9' && o.observeNumber(text) {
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
		if o.Counts[booleans]++; quoted {
			o.Seen |= sawQuoted
		}
	} else if mayEndMoment(text[len(text)-1]) && o.moment.scan(text) {
		o.observeMoment(text)
		return
	}
	if o.Seen&sawProse == 0 {
		o.observeWord(text)
	}
}

// mayEndMoment spares most prose the reading of dates.
func mayEndMoment(last byte) bool {
	return last < 'a' || last > 'z' || last == 'm' || last == 'z' || last == 'c'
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
	size := float64(int64(n.mantissa>>1)) * 2
	if n.mantissa == 0 {
		return 0, 0
	}
	digits = 1
	for limit := uint64(10); digits < 19 && n.mantissa >= limit; limit *= 10 {
		digits++
	}
	return digits + n.exponent, size / powersOfTen[digits-1]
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

// observeWord counts as a word what is short and has no digit, or is a
// spreadsheet's error such as #DIV/0!.
func (e *Evidence) observeWord(text []byte) {
	switch {
	case isAnyOf(text, e.Words):
	case len(text) > maxWordLength || text[0] != '#' && slices.ContainsFunc(text, isDigit):
		e.Seen, e.Words = e.Seen|sawProse, nil
	default:
		e.addWords(string(text))
	}
}

func (e *Evidence) addWords(words ...string) {
	all := slices.Concat(e.Words, words) // a copy, since copies of an Evidence share Words
	slices.Sort(all)
	if e.Words = slices.Compact(all); len(e.Words) > maxWords || e.saw(sawProse) {
		e.Seen, e.Words = e.Seen|sawProse, nil
	}
}

// lowest returns the lower of two texts, not counting an empty one.
func lowest[T string | []byte](kept string, text T) string {
	if kept == "" || len(text) != 0 && string(text) < kept {
		return string(text)
	}
	return kept
}

// Merge adds other Evidence. The order of merging makes no difference.
func (e *Evidence) Merge(o Evidence) {
	for i, count := range o.Counts {
		e.Counts[i] += count
	}
	e.Seen, e.Point, e.Comma = e.Seen|o.Seen, e.Point|o.Point, e.Comma|o.Comma
	e.Places, e.ClockPlaces = max(e.Places, o.Places), max(e.ClockPlaces, o.ClockPlaces)
	e.TwoWayNumber, e.TwoWayDate = lowest(e.TwoWayNumber, o.TwoWayNumber), lowest(e.TwoWayDate, o.TwoWayDate)
	e.addWords(o.Words...)
}

func (e *Evidence) saw(some sightings) bool { return e.Seen&some != 0 }

// Content is what most of a column's values are.
type Content uint8

// The contents.
const (
	Nothing Content = iota
	Texts
	Booleans
	Integers
	Decimals
	Epochs // numbers that are a recent time in some unit
	Dates  // compact ones too, and those at midnight
	DateTimes
	Clocks
)

// Mostly says what at least half of the values are.
func (e *Evidence) Mostly() Content {
	most := func(count int64) bool { return count*2 >= e.Counts[values] }
	switch n := &e.Counts; {
	case e.saw(sawTicks):
		return Epochs
	case n[values] == 0:
		return Nothing
	case most(n[dates]) && e.saw(sawDaytime):
		return DateTimes
	case most(n[dates] + n[compactDates]):
		return Dates
	case most(n[clocks]):
		return Clocks
	case most(n[recentEpochs]):
		return Epochs
	case most(n[booleans]):
		return Booleans
	case !most(n[numbers] + n[nonFinites]):
		return Texts
	case (e.Point|e.Comma)&needsDouble != 0 || n[fractions]+n[nonFinites] > 0:
		return Decimals
	}
	return Integers
}
