package parse

import "slices"

// The parts of a time that may have columns of their own.
const (
	Month     = "month"
	Day       = "day"
	DayOfYear = "day-of-year"
	Hour      = "hour"        // from 0 to 24
	HourFrom1 = "hour-from-1" // the first hour of the day is 1, and its minutes go up to 60
	Minute    = "minute"
	Second    = "second"
	HHMM      = "hhmm"
	HHMMSS    = "hhmmss"
)

// Parts lists them from the longest to the shortest.
var Parts = []string{Month, Day, DayOfYear, Hour, HourFrom1, HHMM, HHMMSS, Minute, Second}

// startsWithYear reports whether a time column with these parts holds only the year.
func startsWithYear(parts []string) bool {
	return slices.Contains(parts, Month) || slices.Contains(parts, DayOfYear)
}

// readParts sets the clock from the time column's cell and those of the parts.
func (p *TimeParser) readParts(first []byte, cells [][]byte) fault {
	c, parts := &p.clock, p.spec.Stated.Parts
	year, month, day := 0, 1, 1
	if startsWithYear(parts) {
		var ok bool
		if year, ok = wholePart(first, 9999); !ok {
			return notType
		}
		if year < 100 {
			year = fullYear(year)
		}
		c.moment = moment{reading: reading{hasDate: true}}
	} else if why := p.readDate(first); why != fits || c.nano != 0 {
		return max(why, notType)
	}
	dated := true
	for i, part := range parts {
		v, ok := wholePart(cells[i], 240000)
		switch part {
		case Month:
			month = v
			c.day, dated = dayOf(year, month, day)
		case Day:
			day = v
			c.day, dated = dayOf(year, month, day)
		case DayOfYear:
			c.day, dated = dayOfYear(year, v)
		case Second:
			ok = c.addSeconds(cells[i])
		default:
			ok = ok && c.addClockPart(part, v)
		}
		if !ok || !dated {
			return notType
		}
	}
	return fits
}

// wholePart reads an integer from 0 to most, which may be written as 07 or 7.0.
func wholePart(text []byte, most int64) (int, bool) {
	var n number
	if !n.scan(text, '.') {
		return 0, false
	}
	v, why := n.scaled(0)
	return int(v), why == fits && v >= 0 && v <= most
}

func (c *clock) addClockPart(part string, v int) bool {
	var hour, minute, second int
	switch part {
	case Hour:
		hour = v
	case HourFrom1:
		hour = v - 1
	case Minute:
		hour, minute = v/60, v%60
	case HHMM:
		hour, minute = v/100, v%100
	case HHMMSS:
		hour, minute, second = v/1e4, v/100%100, v%100
	}
	c.hasClock, c.nano = true, c.nano+int64(hour*3600+minute*60+second)*1e9
	return hour >= 0 && minute < 60 && second < 60 && c.nano <= nanosPerDay && (part != Minute || v <= 60)
}

func (c *clock) addSeconds(text []byte) bool {
	var n number
	if !n.scan(text, '.') && !n.scan(text, ',') || n.groups > 0 && !n.scan(text, ',') {
		return false
	}
	nanos, why := n.scaled(9)
	c.hasClock, c.nano = true, c.nano+nanos
	return why == fits && nanos >= 0 && nanos <= 60e9
}
