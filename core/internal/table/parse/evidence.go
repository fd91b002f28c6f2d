package parse

import "slices"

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
	// These are the lowest cells that read two ways: 1,234, 1.234 and 03/04/2021.
	TwoWayComma string `json:",omitzero"`
	TwoWayPoint string `json:",omitzero"`
	TwoWayDate  string `json:",omitzero"`
	// DateDigits is the lowest cell of just six or eight digits.
	DateDigits string `json:",omitzero"`
	// Odd is the start of the lowest cell that is no number, boolean or time.
	Odd []byte `json:",omitzero"`
}

// The indexes of Counts.
const (
	values = iota // cells that are not null, `\N` apart
	booleans
	nonFinites
	numbers
	onlyPoint // of the numbers, those that read with only one mark
	onlyComma
	twoWayCommas // those that read with either, as 1,234 does
	twoWayPoints // and 1.234
	listLikes    // that could be lists, as 101,102,103
	phoneLikes   // or phone numbers, as 612 345 678
	groupShowers // that are grouped, and could not
	readable     // those that read with the stated mark, if any; of them:
	nineDigits   // those with nine digits before any mark
	tenDigits    // with ten
	manyDigits   // with over thirteen, that spell no date
	longNumbers  // with over ten
	compactDates // that spell a date, perhaps with minutes and more
	compactHours // that spell a date and an hour, in ten digits
	shortDates   // that spell a year, perhaps with a month or a day of the year
	sheetDays    // that are a spreadsheet's number for a day from 1954 to 2064
	fractions    // the others that are not whole
	recentEpochs // that are a time from 2001 to 2039 in some unit
	dates        // with or without a time of day
	onlyDayFirst // of the dates, those that read in only one order
	onlyMonthFirst
	versionLikes // that could be versions, as 2024.1.5
	clocks       // times of day alone
	tallies
)

// sightings are the things that matter if even one cell shows them.
type sightings uint32

const (
	sawSlashN sightings = 1 << iota
	sawQuoted           // a JSON string that spells a number
	sawQuotedBool
	sawProse         // the cells that are not numbers are not just a few words
	sawCommaFraction // 1,234 but not 1,000
	sawClock         // a date with a time of day
	sawDaytime       // one that is not midnight
	sawLocal         // a date or date-time with no zone
	sawShortYear
	sawMaybeYearFirst
	sawSurelyYearLast // a short year that cannot be anything else
	sawUnusual
	sawPastNanos // a date that an int64 of nanoseconds may not reach
	sawAncient   // a year below 1000, which TsFile's DATE lacks
	sawSixteenDigits
	sawNineteenDigits
	sawTicks // a TsFile's stored time
	sawNonZero
	sawBare // a number from 1 to 999 with no mark
	sawOffset
	sawOddClock     // a time of day that could be something else, as 1:05, or that is none, as 24:00
	sawUndottedDate // a date that reads two ways and is not written with points
	// Spell leaves these.
	sawMixedMarks
	sawMixedOrders
)

const (
	maxWords      = 8
	maxWordLength = 24
	spareZeros    = 10

	firstNanoDay, lastNanoDay = -106750, 106749 // 1677-09-23 and 2262-04-09: safe at any offset
	firstTsFileDay            = -354285         // 1000-01-01
)

// isWord reports whether a text is short and has no digit, or is a
// spreadsheet's error such as #DIV/0!.
func isWord(text []byte) bool {
	return len(text) <= maxWordLength && (text[0] == '#' || !slices.ContainsFunc(text, isDigit))
}

func (e *Evidence) observeWord(text []byte) {
	switch {
	case isAnyOf(text, e.Words):
	case !isWord(text):
		e.Seen, e.Words = e.Seen|sawProse, nil
	default:
		e.addWords(string(text))
	}
}

func (e *Evidence) addWords(words ...string) {
	all := slices.Concat(e.Words, words) // a copy, since copies of an Evidence share Words
	slices.Sort(all)
	e.Words = slices.Compact(all)
	if len(e.Words) > maxWords || e.saw(sawProse) {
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
	e.TwoWayComma, e.TwoWayPoint = lowest(e.TwoWayComma, o.TwoWayComma), lowest(e.TwoWayPoint, o.TwoWayPoint)
	e.TwoWayDate, e.DateDigits = lowest(e.TwoWayDate, o.TwoWayDate), lowest(e.DateDigits, o.DateDigits)
	e.addWords(o.Words...)
	if o.Odd != nil {
		e.observeOdd(o.Odd)
	}
}

func (e *Evidence) observeOdd(text []byte) {
	const kept = 256 // more than a message shows
	if e.Odd == nil || text[0] <= e.Odd[0] && string(text) < string(e.Odd) {
		e.Odd = slices.Clone(text[:min(len(text), kept)])
	}
}

// AddTimeOfDay notes the clock times of another column, which completes these dates.
func (e *Evidence) AddTimeOfDay(clock Evidence) {
	e.ClockPlaces = max(e.ClockPlaces, clock.ClockPlaces)
	e.Counts[values], e.Counts[clocks] = e.Counts[values]+clock.Counts[clocks], e.Counts[clocks]+clock.Counts[clocks]
}

// AddSeconds notes the fractions of another column, which has the time's seconds.
func (e *Evidence) AddSeconds(seconds Evidence) {
	e.ClockPlaces = max(e.ClockPlaces, seconds.Places-spareZeros)
}

// HasTimes reports whether any value is a date.
func (e *Evidence) HasTimes() bool { return e.Counts[dates] > 0 }

// NeedsZone reports whether the values are times of which some name no zone.
func (e *Evidence) NeedsZone() bool { return e.saw(sawLocal) && e.saw(sawClock) }

// MayBeDates reports whether nearly all values are numbers that could be years,
// months or a spreadsheet's days.
func (e *Evidence) MayBeDates() bool { return e.nearlyAll(shortDates) || e.nearlyAll(sheetDays) }

// HasReadings reports whether the values are numbers with a few words among them.
func (e *Evidence) HasReadings() bool {
	return e.Counts[numbers] > 0 && len(e.Words) > 0 && e.mayHaveWords()
}

// IsMixed reports whether some values are numbers and others are not.
func (e *Evidence) IsMixed() bool { return e.Counts[numbers] > 0 && e.words() > 0 }

// HasOnlyWords reports whether the values are a few words, which could yet prove to stand among numbers.
func (e *Evidence) HasOnlyWords() bool { return e.Counts[numbers] == 0 && !e.saw(sawProse) }

func (e *Evidence) nearlyAll(tally int) bool {
	return e.Counts[tally] > 0 && lone(e.Counts[readable]-e.Counts[tally], e.Counts[readable])
}

// words counts the values that are no numbers.
func (e *Evidence) words() int64 { return e.Counts[values] - e.Counts[numbers] - e.Counts[nonFinites] }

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
	case most(n[dates]+n[compactDates]) && e.saw(sawDaytime), most(n[compactHours]):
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
