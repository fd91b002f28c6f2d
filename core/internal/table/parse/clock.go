package parse

import (
	"math"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// clock reads dates and times, by a pattern or in any common spelling. Its
// methods speak of the moment that was last read.
type clock struct {
	moment
	day     int64 // the date in the right order
	iso     isoReader
	pattern *javatime.Pattern
	order   string
	// eitherOrder takes, while no order is set, a date that reads only one way.
	eitherOrder bool
	local       localZone
}

// begin starts on a Batch.
func (c *clock) begin() { c.local.near, c.local.question = c.local.near[:0], nil }

func (c *clock) usePattern(pattern string) (err error) {
	if pattern != "" {
		c.pattern, err = javatime.Compile(pattern)
	}
	return err
}

func (c *clock) read(text []byte) fault {
	if c.pattern != nil {
		p, ok := c.pattern.Parse(text)
		c.reading = reading{nano: p.NanoOfDay, offset: int64(p.OffsetSeconds), hasDate: p.HasDate, hasClock: p.HasTime, hasOffset: p.HasOffset}
		c.day, c.zone = p.Days, nil
		if !ok || p.Altered {
			return notPattern
		}
		return fits
	}
	if c.iso.scan(&c.moment, text) {
		c.day = c.days[0]
		return fits
	}
	if !c.scan(text) {
		return notType
	}
	order := 0
	if c.order == monthFirst || c.order == "" && !c.valid[0] {
		order = 1
	}
	c.day = c.days[order]
	switch {
	case c.order == "" && (c.readsTwoWays() || c.maybeYearFirst || c.valid[0] != c.valid[1] && !c.eitherOrder):
		return needsOrder
	case c.hasDate && !c.valid[order]:
		return otherOrder
	}
	return fits
}

func (m *moment) readsTwoWays() bool { return m.valid[0] && m.valid[1] && m.days[0] != m.days[1] }

// instant returns the time since 1970 in UTC.
func (c *clock) instant(unit table.Unit) (int64, fault) {
	offset := c.offset
	if wall := c.day*table.SecondsPerDay + c.nano/1e9; c.zone != nil {
		offset = (&javatime.Zone{Location: c.zone}).Offset(wall)
	} else if !c.hasOffset {
		var why fault
		offset, why = c.local.offsetOf(wall, c.nano%1e9, c.hasClock)
		if why != fits {
			return 0, why
		}
	}
	return ticksOf(c.day*table.SecondsPerDay-offset, c.nano, unit)
}

// ticksOf adds seconds and nanoseconds, which are not negative, in a unit.
func ticksOf(seconds, nanos int64, unit table.Unit) (int64, fault) {
	perSecond := unit.PerSecond()
	scaled := nanos % 1e9 * perSecond
	fraction := scaled / 1e9
	if fraction*1e9 != scaled {
		return 0, tooFine
	}
	seconds += nanos / 1e9
	if seconds > 9e9 || seconds < -9e9 { // nearer times fit every unit
		first, firstFraction := table.FloorDiv(math.MinInt64, perSecond)
		last, lastFraction := table.FloorDiv(math.MaxInt64, perSecond)
		if seconds < first || seconds > last || seconds == first && fraction < firstFraction || seconds == last && fraction > lastFraction {
			return 0, outOfRange
		}
	}
	return seconds*perSecond + fraction, fits
}

// placesOf returns the digits of a second that a unit has.
func placesOf(unit table.Unit) int {
	return [...]int{table.Millis: 3, table.Micros: 6, table.Nanos: 9, table.Seconds: 0, table.Unitless: 3}[unit]
}

// unitFor returns the coarsest unit, from Millis on, with so many digits of a second.
func unitFor(places int) table.Unit {
	switch {
	case places > 6:
		return table.Nanos
	case places > 3:
		return table.Micros
	}
	return table.Millis
}
