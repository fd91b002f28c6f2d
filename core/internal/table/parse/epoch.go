package parse

import (
	"cmp"
	"math"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// The epochs that are not units of a TsFile.
const (
	rawEpoch      = "raw"
	calendarEpoch = "calendar"    // the digits spell a date
	sheetEpoch    = "spreadsheet" // days since 1899-12-30, on a wall clock
	epoch1904     = "s1904"
)

// seconds1904 lie between the start of 1904 and that of 1970.
const seconds1904 = 2082844800

// unitOfEpoch returns the unit of an epoch that counts decimal parts of a second.
func unitOfEpoch(epoch string) (table.Unit, bool) {
	return table.ParseUnit(strings.TrimSuffix(epoch, "1904"))
}

// unitOfDigits returns the unit in which a recent time has about so many digits, above 13.
func unitOfDigits(digits int) table.Unit {
	if digits > 16 {
		return table.Nanos
	}
	return table.Micros
}

var epochs = []string{"s", "ms", "us", "ns", "min", "h", "d", epoch1904, calendarEpoch, sheetEpoch, rawEpoch}

// longUnits has the seconds of the epochs whose fractions are no decimal digits of a second.
var longUnits = map[string]float64{"min": 60, "h": 3600, "d": table.SecondsPerDay, sheetEpoch: table.SecondsPerDay}

var epochMeanings = map[string]string{
	"s": "count seconds since 1970", "ms": "count milliseconds since 1970", "us": "count microseconds since 1970",
	"ns": "count nanoseconds since 1970", "min": "count minutes since 1970", "h": "count hours since 1970", "d": "count days since 1970",
	calendarEpoch: "spell dates, as 202607 is July 2026", sheetEpoch: "are a spreadsheet's days, as 45474 is 1 July 2024",
	epoch1904: "count seconds since 1904, as in LabVIEW", rawEpoch: "are stored as they are",
}

// resolveNumbers sets Epoch and Decimal, and returns the digits of a second
// that the numbers need.
func (d *decider) resolveNumbers(spec *TimeSpec) int {
	n := &d.e.Counts
	spec.Epoch = cmp.Or(spec.Stated.Epoch, spec.Stated.KeptEpoch)
	spec.Sure = spec.Epoch != ""
	if !spec.Sure && few(n[readable], n[readable]+n[dates]) && (n[compactDates] == 0 || n[compactDates] < n[readable]) {
		return 0 // they are damage among the dates
	}
	spec.Decimal = d.decimal()
	if !spec.Sure {
		spec.Epoch = d.epoch(spec)
		d.guess("epoch", "has numbers that "+epochMeanings[spec.Epoch])
	}
	if unit, ok := unitOfEpoch(spec.Epoch); ok {
		return placesOf(unit) + d.e.Places - spareZeros
	}
	return 0
}

// epoch weighs the name, the calendar and the count of digits.
func (d *decider) epoch(spec *TimeSpec) string {
	e, n, hints := d.e, &d.e.Counts, d.c.Hints
	rare := func(count int64) bool { return few(count, n[readable]) }
	usual := func(count int64) bool { return rare(n[readable] - count) }
	switch {
	case hints.Unit != "" && (hints.Unit != "s" || rare(n[recentEpochs]-n[tenDigits])) && !usual(n[compactDates]):
		spec.Sure = true
		return hints.Unit
	case usual(n[compactDates]), e.nearlyAll(compactHours) && !hints.Unix, e.nearlyAll(shortDates) && hints.Dated:
		return calendarEpoch
	case usual(n[tenDigits]) && (n[recentEpochs] > 0 || hints.Unix || d.c.NeverAsk):
		return "s"
	case hints.Unix && usual(n[nineDigits]+n[tenDigits]):
		spec.Sure = true
		return "s"
	case e.nearlyAll(sheetDays) && hints.Dated:
		return sheetEpoch
	case d.c.NeverAsk && rare(n[fractions]):
	case usual(n[tenDigits]):
		d.askEpoch("as seconds since 1970, the times would lie after 2039", epoch1904, "s")
	case !rare(n[tenDigits]):
		d.askEpoch("only some of the times have the ten digits of seconds since 1970", "s", "ms")
	case e.nearlyAll(nineDigits):
		d.askEpoch("the times have nine digits, as seconds since 1970 had until 2001", "s")
	case e.nearlyAll(sheetDays):
		d.askEpoch("the times may be a spreadsheet's day numbers", sheetEpoch, "s")
	case e.nearlyAll(shortDates) && n[readable] > 1:
		d.askEpoch("the digits of the times may spell years or months", calendarEpoch, "s")
	case !rare(n[fractions]):
		d.askEpoch("the times are numbers with fractions, in an unknown unit", "s", "ms", "min", "h", "d")
	case !rare(n[manyDigits]) && !e.digitsSuit(spec.Precision):
		d.askEpoch("the times have too many digits to be milliseconds since 1970", "us", "ns")
	case hints.Dated && rare(n[recentEpochs]+n[manyDigits]) && n[longNumbers] == 0:
		d.askDigits()
	}
	return rawEpoch
}

// askDigits asks about numbers that are named as dates, and are too small for milliseconds.
func (d *decider) askDigits() {
	var choices []table.Choice
	example := d.e.DateDigits
	for _, text := range []string{"yyMMdd", "ddMMyy", "MMddyy", "ddMMyyyy", "MMddyyyy"} {
		pattern, err := javatime.Compile(text)
		if err != nil || len(text) != len(example) {
			continue
		}
		if date, ok := pattern.Parse([]byte(example)); ok && !date.Altered {
			choices = append(choices, table.Choice{Value: text, Label: example + " is " + dateInWords(date.Days)})
		}
	}
	if len(choices) > 0 {
		d.ask("time-pattern", example, "the digits of the dates could be in several orders", choices...)
	}
	d.askEpoch("the numbers are named as dates, but nothing says what they count", "d", sheetEpoch, "s")
}

// digitsSuit reports whether the long integers are all times in a unit.
func (e *Evidence) digitsSuit(unit table.Unit) bool {
	return !e.saw(sawSixteenDigits.when(unit != table.Micros) | sawNineteenDigits.when(unit != table.Nanos))
}

func (d *decider) askEpoch(message string, offered ...string) {
	var choices []table.Choice
	for _, epoch := range append(offered, rawEpoch) {
		choices = append(choices, table.Choice{Value: epoch, Label: "they " + epochMeanings[epoch]})
	}
	d.ask("epoch", "", message, choices...)
}

// calendarDigits reads yyyy, yyyyMM, yyyyDDD or yyyyMMddHH, whose hour may be 24.
func calendarDigits(text []byte) (days int64, hour int, ok bool) {
	s := scanner{text}
	year, _ := s.digits(4)
	rest, count := s.digits(6)
	switch {
	case !s.done() || !isLikelyYear(year):
	case count == 0:
		days, ok = dayOf(year, 1, 1)
	case count == 2:
		days, ok = dayOf(year, rest, 1)
	case count == 3:
		days, ok = dayOfYear(year, rest)
	case count == 6 && rest%100 <= 24:
		days, ok = dayOf(year, rest/1e4, rest/100%100)
		hour = rest % 100
	}
	return days, hour, ok
}

func dayOfYear(year, day int) (int64, bool) {
	return table.DaysFromCivil(year, 1, 1) + int64(day-1), day >= 1 && day <= 337+table.DaysInMonth(year, 2)
}

// scanCompactNumber reads the digits of a compact date from 1700 to 2199.
func (m *moment) scanCompactNumber(text []byte) bool {
	return len(text) >= 8 && string(text[:2]) >= "17" && string(text[:2]) <= "21" && m.scan(text) && m.unusual
}

// inSeconds converts a count of a long unit to whole milliseconds. A fraction
// such as .0417 of a day stands for 01:00, so the time is the roundest that
// would be written with the same digits.
func (n *number) inSeconds(unit float64) (seconds, nanos int64, ok bool) {
	step := math.Pow10(n.exponent) * unit * 1000
	millis := float64(n.mantissa) * step
	for _, round := range [...]float64{60_000, 1000, 1} {
		if near := math.Round(millis/round) * round; round == 1 || math.Abs(near-millis) <= step/2 && step < round {
			millis = near
			break
		}
	}
	if n.sign == '-' {
		millis = -millis
	}
	seconds, rest := table.FloorDiv(int64(millis), 1000)
	return seconds, rest * 1e6, math.Abs(millis) < maxExactInt
}
