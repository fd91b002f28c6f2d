package parse

import (
	"bytes"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// moment is a date, a time of day or both, as they were written.
type moment struct {
	reading
	zone *time.Location // a named zone that came with no offset
}

// reading is the part of a moment that has no pointer, and so is quick to set.
type reading struct {
	// A date that ends in its year is read both day first and month first.
	days   [2]int64
	valid  [2]bool
	nano   int64 // of the day
	offset int64

	hasDate, hasClock, hasOffset bool
	hasSeconds                   bool
	shortYear                    bool
	maybeYearFirst               bool // as 21-03-04 is
	unusual                      bool // a spelling that other kinds of value share, or that says more than a type holds
	// partial says that the text is an interval or a month, of which this is the start.
	partial bool
	dotted  bool
	// unpadded says that the year is first, and that no 0 fills up the month or the day.
	unpadded bool
}

const (
	nanosPerDay   = table.SecondsPerDay * 1e9
	longestMoment = 80
	pivotYear     = 69 // of two digits: 1969 to 2068, as in POSIX
)

// scan reads a whole text in any of the common spellings.
func (m *moment) scan(text []byte) bool {
	if len(text) < 4 || len(text) > longestMoment {
		return false
	}
	s := scanner{text}
	if start, end, cut := bytes.Cut(text, []byte(" - ")); cut && m.scan(end) && m.hasClock && m.scan(start) && m.hasClock {
		m.unusual, m.partial = true, true
		return true
	}
	*m = moment{}
	if start, ok := startOf(text); ok {
		return m.scanStart(start)
	}
	if isClock(text) {
		ok := m.scanClock(&s)
		m.scanClockRange(&s)
		return ok && m.scanZone(&s) && s.done()
	}
	weekday := s.name(javatime.WeekdayNames)
	if weekday != 0 {
		s.takeAny(".,", ",", ".")
		s.spaces()
	}
	if !m.scanDate(&s) {
		return false
	}
	for order, days := range m.days {
		m.valid[order] = m.valid[order] && (weekday == 0 || javatime.Weekday(days) == weekday-1)
	}
	if !s.done() && !m.hasClock {
		joined := s.takeAny("T", "t", ",", "_", ":")
		joined = s.spaces() || joined
		if s.takeAny("- ") {
			s.spaces()
		}
		if !joined || !m.scanClock(&s) {
			return false
		}
	}
	return m.scanZone(&s) && s.done() && (m.valid[0] || m.valid[1])
}

// isClock reports whether a text starts as a time of day, and not as a date.
func isClock(text []byte) bool {
	return text[1] == ':' || text[2] == ':' || text[0] >= 0x80 || len(text) <= len("12 p.m.") && isDigit(text[0]) && text[len(text)-1] > '9' &&
		bytes.ContainsAny(text[len(text)-2:], "Mm")
}

// startOf returns the first half of an ISO interval, or a month such as 2021-03.
func startOf(text []byte) (start []byte, ok bool) {
	if len(text) < len("2021-03") || text[4] != '-' {
		return nil, false
	}
	start, end, cut := bytes.Cut(text, []byte{'/'})
	return start, len(text) == len("2021-03") || cut && len(end) > 2 && (end[0] == 'P' || isDigit(end[0])) && !bytes.Contains(start, []byte{'['})
}

func (m *moment) scanStart(text []byte) bool {
	s := scanner{text}
	year, _ := s.digits(4)
	s.take('-')
	month, count := s.digits(2)
	var iso isoReader
	if s.done() && count == 2 && isLikelyYear(year) {
		m.hasDate = m.setDate(year, month, 1)
	} else if !iso.scan(m, text) {
		return false
	}
	m.unusual, m.partial = true, true
	return m.hasDate
}

func isLikelyYear(year int) bool { return year >= 1700 && year < 2200 }

// isVersionLike reports whether a date could be a version, as 2024.1.5 could.
func (m *moment) isVersionLike() bool { return m.dotted && m.unpadded && !m.hasClock }

// isOddClock reports whether a time of day could be a score or a duration, or is no LocalTime.
func (m *moment) isOddClock(text []byte) bool {
	return m.hasOffset || m.unusual || m.nano == nanosPerDay || !m.hasSeconds && len(text) < len("10:15")
}

// datePart is a number, or a month's name if it has no digits.
type datePart struct{ value, digits int }

func (p datePart) isName() bool  { return p.digits == 0 && p.value != 0 }
func (p datePart) isSmall() bool { return p.digits == 1 || p.digits == 2 }

func (p datePart) isPadded() bool { return p.digits == 2 && p.value < 10 }

func (s *scanner) datePart() datePart {
	value, count := s.digits(17)
	if count == 0 {
		return datePart{value: s.month()}
	}
	if len(s.word()) == 2 {
		s.takeAny("st", "nd", "rd", "th")
	}
	return datePart{value, count}
}

// dateSeparator returns '-', '/' or '.', with 年 and 月 as '-', or else 0.
func (s *scanner) dateSeparator() byte {
	switch b := s.peek(); {
	case s.take('-') || s.take('/'):
		return b
	case s.take('.'):
		s.take(' ')
		return b
	case s.takeAny("年", "月"):
		return '-'
	}
	s.take(',')
	s.spaces()
	return 0
}

func (m *moment) scanDate(s *scanner) bool {
	sign := s.peek()
	m.hasDate, m.unusual = true, s.take('-') || s.take('+')
	a := s.datePart()
	switch {
	case a.digits >= 8 && !m.unusual:
		return m.scanCompact(s, a)
	case a == datePart{} || m.unusual && (a.digits < 4 || a.digits > 9):
		return false
	case sign == '-':
		a.value = -a.value
	}
	first := s.dateSeparator()
	b := s.datePart()
	second := s.dateSeparator()
	if a.isName() && len(s.text) > 2 && s.text[2] == ':' { // Mar 04 10:15:00 UTC 2021
		if !m.scanClock(s) || !m.scanZone(s) {
			return false
		}
		s.spaces()
	}
	c := s.datePart()
	s.takeAny("日")
	return m.setParts(a, b, c, first, second)
}

// setParts decides which part is which.
func (m *moment) setParts(a, b, c datePart, first, second byte) bool {
	numeric := b.isSmall() && first != 0 && first == second
	m.dotted = numeric && first == '.'
	if a.digits == 4 || m.unusual {
		m.unpadded = !b.isPadded() && !c.isPadded()
		return (numeric || b.isName()) && c.isSmall() && m.setDate(a.value, b.value, c.value)
	}
	year := c.value
	if c.digits == 2 {
		m.shortYear, year = true, fullYear(year)
	} else if c.digits != 4 {
		return false
	}
	switch {
	case a.isName():
		return b.isSmall() && m.setDate(year, a.value, b.value)
	case !a.isSmall():
		return false
	case b.isName():
		return m.setDate(year, b.value, a.value)
	}
	m.days[0], m.valid[0] = dayOf(year, b.value, a.value)
	m.days[1], m.valid[1] = dayOf(year, a.value, b.value)
	if m.shortYear && a.digits == 2 && first != '.' {
		_, m.maybeYearFirst = dayOf(2000+a.value, b.value, c.value)
	}
	return numeric
}

func fullYear(twoDigits int) int { return 1900 + pivotYear + (twoDigits+100-pivotYear)%100 }

func dayOf(year, month, day int) (int64, bool) {
	if month < 1 || month > 12 || day < 1 || day > table.DaysInMonth(year, month) {
		return 0, false
	}
	return table.DaysFromCivil(year, month, day), true
}

func (m *moment) setDate(year, month, day int) bool {
	days, ok := dayOf(year, month, day)
	m.days, m.valid = [2]int64{days, days}, [2]bool{ok, ok}
	return ok
}

// scanCompact reads yyyyMMdd, perhaps with HHmm, HHmmss or HHmmssSSS, which may
// be set apart.
func (m *moment) scanCompact(s *scanner, all datePart) bool {
	m.unusual = true
	scale := int(powersOfTen[all.digits-8])
	date, clock := all.value/scale, datePart{all.value % scale, all.digits - 8}
	if apart := *s; clock.digits == 0 && apart.takeAny("T", " ", "_", "-", ":") {
		if part := apart.datePart(); part.digits >= 4 {
			*s, clock = apart, part
		}
	}
	if !m.setDate(date/1e4, date/100%100, date%100) || clock.digits == 0 {
		return m.valid[0]
	}
	if clock.digits != 4 && clock.digits != 6 && clock.digits != 9 {
		return false
	}
	v := clock.value * int(powersOfTen[9-clock.digits])
	nano, ok := int64(v%1000)*1e6, true
	m.hasSeconds = clock.digits > 4
	if clock.digits == 6 && s.take('.') {
		nano, ok = s.fraction()
	}
	return ok && m.setClock(v/1e7, v/1e5%100, v/1000%100, nano)
}

// scanClock reads H:mm, with optional seconds, fraction and AM or PM. It also
// takes what is unusual: the hour alone, 10.15.00, 10:15:00:250 and 10时15分.
func (m *moment) scanClock(s *scanner) bool {
	morning, afternoon := s.takeAny("上午", "午前", "오전"), s.takeAny("下午", "午後", "오후")
	s.spaces()
	hour, hourDigits := s.digits(2)
	var minute, second, count int
	var nano int64
	ok, separator := hourDigits > 0, s.peek()
	hourAlone := !s.take(':') && !s.take('.') && !s.takeAny("时", "時", "h")
	m.unusual = m.unusual || separator != ':'
	if !hourAlone {
		minute, count = s.digits(2)
		ok = ok && (count == 2 || count == 1 && separator != '.' || count == 0 && separator > ':')
		if s.takeAny("分") && isDigit(s.peek()) || separator <= ':' && s.take(separator) {
			m.hasSeconds = true
			second, count = s.digits(2)
			ok = ok && count > 0 && m.scanFraction(s, &nano)
			s.takeAny("秒")
		}
	}
	half := *s
	half.spaces()
	if !morning && !afternoon {
		morning = half.takeAny("AM", "am", "a.m.", "a. m.")
		afternoon = !morning && half.takeAny("PM", "pm", "p.m.", "p. m.")
	}
	if morning || afternoon {
		*s, ok, hour = half, ok && (hour >= 1 || morning) && hour <= 12, inHalf(hour, afternoon)
	} else if hourAlone && (hourDigits != 2 || !m.hasDate) {
		return false
	}
	return ok && m.setClock(hour, minute, second, nano)
}

func inHalf(hour int, afternoon bool) int {
	if afternoon {
		return hour%12 + 12
	}
	return hour % 12
}

// scanFraction reads any fraction of a second. After a colon it is three digits of milliseconds.
func (m *moment) scanFraction(s *scanner, nano *int64) (ok bool) {
	if s.take(':') {
		millis, count := s.digits(4)
		m.unusual, *nano = true, int64(millis)*1e6
		return count == 3
	}
	if s.take('.') || s.take(',') {
		*nano, ok = s.fraction()
		return ok
	}
	return true
}

// scanClockRange passes the end of 10:00-10:15, since a time of day with no seconds has no offset.
func (m *moment) scanClockRange(s *scanner) {
	var end moment
	rest := *s
	if !m.hasSeconds && rest.takeAny("-", "–", "~") && end.scanClock(&rest) && rest.done() {
		*s, m.unusual, m.partial = rest, true, true
	}
}

// setClock takes 24:00 as the end of the day, and refuses a leap second.
func (m *moment) setClock(hour, minute, second int, nano int64) bool {
	m.hasClock, m.nano = true, int64(hour*3600+minute*60+second)*1e9+nano
	return minute < 60 && second < 60 && m.nano <= nanosPerDay
}

// scanZone reads an offset, a region or both, if one is next.
func (m *moment) scanZone(s *scanner) bool {
	s.spaces()
	if s.done() || isDigit(s.peek()) {
		return true
	}
	if s.peek() != '[' {
		m.offset, m.hasOffset = s.offset()
		if !m.hasOffset {
			m.offset, m.hasOffset = s.abbreviation()
			m.unusual = true
		}
		if !m.hasOffset || !m.hasClock {
			return false
		}
	}
	if s.take('[') {
		zone, rest := javatime.CutZone(s.text)
		s.text = rest
		if !m.hasOffset {
			m.zone, m.hasOffset = zone, true
		}
		return zone != nil && s.take(']') && m.hasClock
	}
	return true
}
