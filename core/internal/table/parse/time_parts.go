package parse

import (
	"slices"

	"rowmill/core/internal/table"
)

// The parts of a time that may have columns of their own.
const (
	Month       = "month"
	Day         = "day"
	DayOfYear   = "day-of-year"
	Hour        = "hour"        // from 0 to 24
	HourFrom1   = "hour-from-1" // the first hour of the day is 1, and its minutes go up to 60
	Minute      = "minute"
	Second      = "second"
	HHMM        = "hhmm"
	HHMMSS      = "hhmmss"
	Millisecond = "millisecond"
	DayFraction = "day-fraction" // as in a spreadsheet, where 0.5 is noon
	// OptionalClock is a time of day that may be empty, which leaves the start of the date.
	OptionalClock = "optional-clock"
	HalfDay       = "am-pm"
)

// Parts lists them from the longest to the shortest.
var Parts = []string{Month, Day, DayOfYear, OptionalClock, DayFraction, Hour, HourFrom1, HHMM, HHMMSS, Minute, Second, Millisecond, HalfDay}

// startsWithYear reports whether a time column with these parts holds only the year.
func startsWithYear(parts []string) bool {
	return slices.Contains(parts, Month) || slices.Contains(parts, DayOfYear)
}

// readParts sets the clock from the time column's cell, and from those of the
// parts and of any time of day, which is last.
func (p *TimeParser) readParts(first []byte, cells [][]byte) fault {
	c, parts := &p.clock, p.spec.Stated.Parts
	dated := 0
	if startsWithYear(parts) {
		c.moment = moment{reading: reading{hasDate: true}}
		dated = c.setDateParts(first, parts, cells)
		if dated == 0 {
			return notType
		}
	} else if why := p.readDate(first); why != fits || c.nano != 0 {
		return max(why, notType)
	}
	if len(cells) > len(parts) && c.addTimeOfDay(cells[len(parts)]) != fits {
		return notType
	}
	for i := dated; i < len(parts); i++ {
		c.hasClock = true
		if !c.addClockPart(parts[i], cells[i]) || c.nano > nanosPerDay {
			return notType
		}
	}
	return fits
}

// setDateParts returns how many parts it has taken, or 0 if they are no date.
func (c *clock) setDateParts(yearCell []byte, parts []string, cells [][]byte) (taken int) {
	year, ok := wholePart(yearCell, 9999)
	if year < 100 {
		year = fullYear(year)
	}
	day, valid := 1, false
	switch {
	case parts[0] == DayOfYear:
		day, _ = wholePart(cells[0], 366)
		c.day, valid = dayOfYear(year, day)
	case len(parts) > 1 && parts[1] == Day:
		day, _ = wholePart(cells[1], 31)
		taken++
		fallthrough
	default:
		month, isNumber := wholePart(cells[0], 12)
		if !isNumber {
			month = MonthOf(cells[0])
		}
		c.day, valid = dayOf(year, month, day)
	}
	if !ok || !valid {
		return 0
	}
	return taken + 1
}

// MonthOf returns the number of a month's English name, or 0.
func MonthOf(text []byte) int {
	s := scanner{text}
	if month := s.month(); s.done() {
		return month
	}
	return 0
}

// wholePart reads an integer from 0 to most, which may be written as 07 or 7.0.
func wholePart(text []byte, most int64) (int, bool) {
	var n number
	if !n.scan(text, '.') {
		return 0, false
	}
	v, why := n.scaled(0)
	if why != fits || v < 0 || v > most {
		return 0, false
	}
	return int(v), true
}

func (c *clock) addClockPart(part string, text []byte) bool {
	switch part {
	case OptionalClock:
		return len(text) == 0 || c.addTimeOfDay(text) == fits
	case HalfDay:
		hour, afternoon := int(c.nano/3600e9), sameWord(text, "pm")
		c.nano += int64(inHalf(hour, afternoon)-hour) * 3600e9
		return hour <= 12 && (afternoon || sameWord(text, "am"))
	case HHMM, HHMMSS:
		v, ok := wholePart(text, 240000)
		if part == HHMM {
			v *= 100
		}
		c.nano += int64(v/1e4*3600+v/100%100*60+v%100) * 1e9
		return ok && v/100%100 < 60 && v%100 < 60
	case HourFrom1:
		v, ok := wholePart(text, 24)
		c.nano += int64(v-1) * 3600e9
		return ok && v > 0
	}
	var n number
	if (!n.scan(text, '.') || n.groups > 0) && !n.scan(text, ',') || n.sign == '-' {
		return false
	}
	nanos, most, ok := n.inNanos(part)
	c.nano += nanos
	return ok && nanos <= most
}

// inNanos converts a count of a part, which may have a fraction, and returns the most that it may be.
func (n *number) inNanos(part string) (nanos, most int64, ok bool) {
	var why fault
	unit, most := float64(table.SecondsPerDay), int64(nanosPerDay)
	switch part {
	case Second:
		nanos, why = n.scaled(9)
		return nanos, 60e9, why == fits
	case Millisecond:
		nanos, why = n.scaled(6)
		return nanos, 1e9 - 1, why == fits
	case Minute:
		unit, most = 60, 3600e9
	case Hour:
		unit = 3600
	}
	seconds, nanos, ok := n.inSeconds(unit)
	return seconds*1e9 + nanos, most, ok && seconds <= table.SecondsPerDay
}
