package javatime

import "strings"

// The English names, from January and from Monday.
var (
	MonthNames = []string{
		"January", "February", "March", "April", "May", "June",
		"July", "August", "September", "October", "November", "December",
	}
	WeekdayNames = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}
)

// Weekday returns a day's index in WeekdayNames.
func Weekday(days int64) int { return int((days%7 + 10) % 7) }

// letterStep translates a run of one pattern letter.
func letterStep(letter byte, count int) (step, bool) {
	if i := strings.IndexByte("dhKkHms", letter); i >= 0 {
		return smallNumber([...]field{dayOfMonth, clockHour12, hour12, clockHour24, hour, minute, second}[i], count)
	}
	if i := strings.IndexByte("AnN", letter); i >= 0 {
		return step{kind: number, field: [...]field{milliOfDay, nano, nanoOfDay}[i], least: count, most: anyWidth}, count <= anyWidth
	}
	switch letter {
	case 'u':
		return yearStep(year, count)
	case 'y', 'Y':
		return yearStep(yearOfEra, count)
	case 'D':
		if count == 1 {
			return smallNumber(dayOfYear, 1)
		}
		return step{kind: number, field: dayOfYear, least: count, most: 3}, count <= 3
	case 'S':
		return step{kind: fraction, field: nano, least: count, most: count}, count <= 9
	case 'X', 'x', 'Z', 'O', 'V', 'z':
		return zoneStep(letter, count)
	}
	return namedStep(letter, count)
}

func smallNumber(f field, count int) (step, bool) {
	if count == 1 {
		return step{kind: number, field: f, sign: minusOnly, least: 1, most: anyWidth}, true
	}
	return step{kind: number, field: f, least: 2, most: 2}, count == 2
}

func yearStep(f field, count int) (step, bool) {
	s := step{kind: number, field: f, sign: plusIfWide, least: count, most: anyWidth}
	if count == 2 {
		s.kind, s.sign, s.most = shortYear, unsigned, 2
	} else if count < 4 {
		s.sign = minusOnly
	}
	return s, count < anyWidth
}

func namedStep(letter byte, count int) (step, bool) {
	var f field
	var short, full, narrow []string
	switch letter {
	case 'a':
		return step{kind: name, field: halfDay, names: []string{"AM", "PM"}}, count == 1
	case 'G':
		f, short, full = era, []string{"BC", "AD"}, []string{"Before Christ", "Anno Domini"}
	case 'M', 'L':
		f, short, full = month, prefixes(MonthNames, 3), MonthNames
	case 'E', 'e', 'c':
		f, short, full = weekday, prefixes(WeekdayNames, 3), WeekdayNames
	case 'Q', 'q':
		f, short = quarter, []string{"Q1", "Q2", "Q3", "Q4"}
		full = []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}
	default:
		return step{}, false
	}
	if count <= 2 && (f == month || f == quarter) {
		return smallNumber(f, count)
	}
	narrow = prefixes(full, 1)
	names := [...][]string{short, full, narrow}[min(max(count-3, 0), 2)]
	return step{kind: name, field: f, names: names}, count <= 5 && (count > 2 || letter == 'E' || letter == 'G')
}

func prefixes(names []string, length int) []string {
	cut := make([]string, len(names))
	for i, full := range names {
		cut[i] = full[:length]
	}
	return cut
}

// isoOffset is Z, +01:00 or +01:00:30.
var isoOffset = step{kind: offset, field: offsetSeconds, least: 2, most: 3, colons: true, text: "Z"}

func zoneStep(letter byte, count int) (step, bool) {
	switch {
	case letter == 'V' || letter == 'z':
		s := step{kind: zoneName, field: offsetSeconds, text: "UTC"}
		if count == 4 {
			s.text = "Coordinated Universal Time"
		}
		return s, count == 2 || letter == 'z' && count <= 4
	case letter == 'O' || letter == 'Z' && count == 4:
		return step{kind: gmtOffset, field: offsetSeconds, least: min(count, 2)}, count == 1 || count == 4
	case letter == 'Z' && count == 5:
		return isoOffset, true
	case letter == 'Z' && count < 4:
		letter, count = 'x', 2
	}
	s := step{kind: offset, field: offsetSeconds, least: min(count, 2), most: 2 + count/4, colons: count == 3 || count == 5, text: "Z"}
	if letter == 'x' {
		switch {
		case s.colons:
			s.text = "+00:00"
		case count == 1:
			s.text = "+00"
		default:
			s.text = "+0000"
		}
	}
	return s, count <= 5
}

// ranges holds each field's lowest and highest value under the smart resolver.
var ranges = [fieldCount][2]int64{
	era: {0, 1}, yearOfEra: {1, 999_999_999}, year: {-999_999_999, 999_999_999}, quarter: {1, 4}, month: {1, 12},
	dayOfMonth: {1, 31}, dayOfYear: {1, 366}, weekday: {0, 6}, halfDay: {0, 1},
	clockHour12: {0, 12}, hour12: {0, 11}, clockHour24: {0, 24}, hour: {0, 24}, minute: {0, 59}, second: {0, 59},
	nano: {0, 1e9 - 1}, milliOfDay: {0, nanosPerDay/1e6 - 1}, nanoOfDay: {0, nanosPerDay - 1},
	offsetSeconds: {-maxOffset, maxOffset},
}

const (
	nanosPerDay = 86400e9
	maxOffset   = 18 * 3600
)

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}
