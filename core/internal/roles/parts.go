package roles

import (
	"bytes"
	"slices"
	"strings"

	"rowmill/core/internal/table/parse"
)

const year = "year"

// partName has the names of the columns that hold a part of a time. The brief
// ones also mean other things, so they count only next to another part.
type partName struct {
	part         string
	plain, brief vocabulary
}

var partNames = []partName{
	{year, " year yr yyyy yy jahr année annee año ano anno jaar år rok 年 年份 ", " y "},
	{parse.Month, " month mon mnth monat mois mes mês mese maand 月 月份 ", " mm mo m mn "},
	{parse.DayOfYear, " doy dayofyear jday julianday yday ", " day julian jd ddd "},
	{parse.Day, " day dayofmonth jour dia día giorno dag 日 ", " dd dy da d tag "},
	{parse.HHMM, " hhmm hrmn hourminute hrmin hhmmss ", " "},
	{parse.Hour, " hour hh hourofday hourending stunde heure hora uur 时 時 小时 ", " hr h he std "},
	{parse.Minute, " minute minuto minuut 分 分钟 ", " min mm mn mi m minutes "},
	{parse.Second, " second sekunde seconde segundo 秒 ", " sec ss s seconds secs "},
	{parse.Millisecond, " millisecond milliseconds millitm 毫秒 ", " ms msec millis "},
}

// partKey is a name without its case, its punctuation and any word for its zone.
func partKey(name string) string {
	words := slices.DeleteFunc(wordsOf(name), vocabulary(" utc gmt local lst ").has)
	return strings.Join(words, "")
}

// partOf returns the part that a name plainly stands for, or "".
func partOf(name string) string {
	key := partKey(name)
	for _, names := range partNames {
		if names.plain.has(key) {
			return names.part
		}
	}
	return ""
}

var dottedClock = pattern(`^(\.[0-5]\d){1,2}$`)

// extent is the range of a column's whole numbers.
type extent struct {
	least, most int64
	// sexagesimal says that each pair of digits after the first is below 60, and
	// padded that all values have the same number of digits.
	sexagesimal, padded bool
	// fractions says that some have one, and dotted that all are written as 10.15 or 10.15.00.
	fractions, dotted bool
}

// extentOf fails unless nearly every row has a number that is not negative.
func (s *timeSearch) extentOf(column int) (e extent, ok bool) {
	e = extent{least: 1 << 62, sexagesimal: true, padded: true, dotted: true}
	numbers, width := 0, 0
	for row := range s.sample.Rows {
		whole, fraction := s.text(column, row), []byte(nil)
		if mark := bytes.IndexAny(whole, ".,"); mark >= 0 {
			whole, fraction = whole[:mark], whole[mark:]
		}
		v, isNumber := parse.Int(whole)
		if !isNumber {
			v = int64(parse.MonthOf(whole))
		}
		if !isNumber && v == 0 || bytes.HasPrefix(whole, []byte{'-'}) {
			continue
		}
		e.fractions = e.fractions || len(bytes.Trim(fraction, ".,0")) > 0
		e.dotted = e.dotted && dottedClock().Match(fraction)
		e.least, e.most = min(e.least, v), max(e.most, v)
		e.sexagesimal = e.sexagesimal && v%100 < 60 && v/100%100 < 60
		e.padded, width = e.padded && (numbers == 0 || len(whole) == width), len(whole)
		numbers++
	}
	return e, numbers > 0 && (s.sample.Rows-numbers)*20 <= s.sample.Rows
}

// find returns the column that is named for a part of a time and whose values
// lie in a range, or -1. With no names, that is the next column.
func (s *timeSearch) find(t Time, part string, least, most int64) (int, extent) {
	names := partNames[slices.IndexFunc(partNames, func(n partName) bool { return n.part == part })]
	own := t.Columns()
	first, next := slices.Min(own), slices.Max(own)+1
	fits := func(i int) bool {
		c := &s.columns[i]
		key, near := partKey(c.name), i >= first-2 && i <= next
		return !c.taken && !slices.Contains(own, i) && (names.plain.has(key) || near && names.brief.has(key) ||
			i == next && (isPlaceholder(c.name) || (part == parse.HHMM || part == parse.Hour) && c.hint >= dateNamed))
	}
	for offset := range s.columns {
		if i := (next + offset) % len(s.columns); fits(i) {
			if e, ok := s.extentOf(i); ok && e.least >= least && e.most <= most && (!e.fractions || takesFractions(part, s.columns[i].name)) {
				return i, e
			}
		}
	}
	return -1, extent{}
}

func takesFractions(part, name string) bool {
	return part == parse.Second || part == parse.Hour && !isPlaceholder(name)
}

// addDate adds the month and day, or the day of the year, to a column of years.
func (s *timeSearch) addDate(t *Time) bool {
	name := s.columns[t.Column].name
	unnamed := isPlaceholder(name)
	if key := partKey(name); !unnamed && !partNames[0].plain.has(key) && !partNames[0].brief.has(key) {
		return false
	}
	if e, ok := s.extentOf(t.Column); !ok || e.fractions || (e.least < 1700 || e.most >= 2200) && (unnamed || e.most > 99) {
		return false
	}
	if month, _ := s.find(*t, parse.Month, 1, 12); month >= 0 {
		t.Parts = []Part{{parse.Month, month}}
		if day, _ := s.find(*t, parse.Day, 1, 31); day >= 0 {
			t.Parts = append(t.Parts, Part{parse.Day, day})
			return true
		}
		if !unnamed {
			return true
		}
		t.Parts = nil
	}
	if day, _ := s.find(*t, parse.DayOfYear, 1, 366); day >= 0 && (!unnamed || s.countsUp(day)) {
		t.Parts = []Part{{parse.DayOfYear, day}}
	}
	return t.Parts != nil
}

// addClock adds the columns of numbers that hold the time of day. One with no
// name counts only if it tells rows apart as a clock would.
func (s *timeSearch) addClock(t *Time) {
	believes := func(column int, e extent, reaches int64) bool {
		return column >= 0 && (!isPlaceholder(s.columns[column].name) || e.most >= reaches && s.repeats(*t) && s.countsUp(column))
	}
	hour, hours := s.find(*t, parse.Hour, 0, 24)
	if believes(hour, hours, 2) && s.addOddHours(t, hour, hours) {
		return
	}
	if !believes(hour, hours, 2) || hours.padded && len(s.text(hour, 0)) >= len("0010") && !hours.fractions {
		if column, e := s.find(*t, parse.HHMM, 0, 240000); believes(column, e, 25) && e.sexagesimal {
			s.addDigits(t, column, e)
		}
		return
	}
	t.Parts = append(t.Parts, Part{parse.Hour, hour})
	minute, minutes := s.find(*t, parse.Minute, 0, 60)
	if !believes(minute, minutes, 10) {
		return
	}
	if minutes.most == 60 && hours.least >= 1 {
		t.Parts[len(t.Parts)-1].Name = parse.HourFrom1
	}
	t.Parts = append(t.Parts, Part{parse.Minute, minute})
	if second, seconds := s.find(*t, parse.Second, 0, 60); believes(second, seconds, 10) {
		t.Parts = append(t.Parts, Part{parse.Second, second})
	}
}

// addOddHours adds a column that is written as a clock with points, or that is a
// spreadsheet's fraction of a day. It also reports that one named only as a time
// is not sure to be hours.
func (s *timeSearch) addOddHours(t *Time, column int, e extent) (done bool) {
	namedTime := partOf(s.columns[column].name) != parse.Hour && s.columns[column].hint >= dateNamed
	switch {
	case e.dotted && e.fractions && namedTime:
		t.TimeOfDay = column
	case e.fractions && e.most == 0 && namedTime:
		t.Parts = append(t.Parts, Part{parse.DayFraction, column})
	default:
		return namedTime && !s.repeats(*t) && len(s.text(column, 0)) < len("0010")
	}
	return true
}

// addDetails adds the milliseconds, and a column of AM and PM, to a time with a clock.
func (s *timeSearch) addDetails(t *Time) {
	if millis, _ := s.find(*t, parse.Millisecond, 0, 999); millis >= 0 && !isPlaceholder(s.columns[millis].name) &&
		(partOf(s.columns[millis].name) != "" || s.repeats(*t)) {
		t.Parts = append(t.Parts, Part{parse.Millisecond, millis})
	}
	next := slices.Max(t.Columns()) + 1
	for row := range s.sample.Rows {
		if next == len(s.columns) || s.columns[next].taken || !vocabulary(" am pm ").has(strings.ToLower(string(s.text(next, row)))) {
			return
		}
	}
	t.Parts = append(t.Parts, Part{parse.HalfDay, next})
}

// addDigits adds a column such as 1030 or 103000. Small numbers that are not
// padded could as well be hours or a count.
func (s *timeSearch) addDigits(t *Time, column int, e extent) {
	name, width := s.columns[column].name, len(s.text(column, 0))
	switch {
	case strings.Contains(strings.ToLower(name), "hhmmss"), e.padded && width == len("103000"), e.most > 9999:
		t.Parts = append(t.Parts, Part{parse.HHMMSS, column})
	case e.most <= 2400 && (e.most >= 100 || e.padded && width == len("1030") || partOf(name) == parse.HHMM):
		t.Parts = append(t.Parts, Part{parse.HHMM, column})
	}
}

// countsUp reports whether a column of numbers mostly moves one way, as a clock does between its turns.
func (s *timeSearch) countsUp(column int) bool {
	var ups, downs int
	var last int64
	for row := range s.sample.Rows {
		v, _ := parse.Int(s.text(column, row))
		if row > 0 && v > last {
			ups++
		} else if row > 0 && v < last {
			downs++
		}
		last = v
	}
	return min(ups, downs)*2 <= max(ups, downs)
}
