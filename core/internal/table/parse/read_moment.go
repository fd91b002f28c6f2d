package parse

import (
	"cmp"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// Moment is a date, a time of day or both, as they were written.
type Moment struct {
	// Days count from 1970-01-01, Nano from midnight, and Offset in seconds east of UTC.
	Days, Nano, Offset int64
	// HasOffset is also set with a Zone, which is one that was named in place of an offset.
	HasDate, HasClock, HasSeconds, HasOffset bool
	Zone                                     *time.Location
}

// ReadMoment reads a text in any spelling that a column takes. It fails on a
// date that reads two ways, unless dateOrder is "dmy" or "mdy".
func ReadMoment(text []byte, dateOrder string) (Moment, bool) {
	c := clock{order: dateOrder, eitherOrder: true}
	if c.read(text) != fits {
		return Moment{}, false
	}
	return c.export(c.day), true
}

func (m *moment) export(days int64) Moment {
	return Moment{days, m.nano, m.offset, m.hasDate, m.hasClock, m.hasSeconds, m.hasOffset, m.zone}
}

// ISOReader reads ISO 8601 alone, and is quickest on runs of one date. The zero value is ready.
type ISOReader struct{ iso isoReader }

// Read takes 2021-03-04, perhaps with T or a space and 10:15, seconds, a fraction, and Z or +01:00.
func (r *ISOReader) Read(text []byte) (Moment, bool) {
	var m moment
	if !r.iso.scan(&m, text) {
		return Moment{}, false
	}
	return m.export(m.days[0]), true
}

// Ticks returns the time since 1970 in UTC, if the unit holds it. A Moment with
// no offset is in local, or in UTC if that is nil.
func (m Moment) Ticks(unit table.Unit, local *time.Location) (int64, bool) {
	midnight := m.Days * table.SecondsPerDay
	if zone := cmp.Or(m.Zone, local); m.Zone != nil || !m.HasOffset && zone != nil {
		m.Offset = (&javatime.Zone{Location: zone}).Offset(midnight + m.Nano/1e9)
	}
	ticks, why := ticksOf(midnight-m.Offset, m.Nano, unit)
	return ticks, why == fits
}
