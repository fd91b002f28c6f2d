package javatime

import (
	"math"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a browser has no zone files

	"rowmill/core/internal/table"
)

// Zone finds the offsets of wall times. It remembers the last stretch between
// two transitions, so it is for one goroutine.
type Zone struct {
	Location *time.Location

	from, until, offset int64 // the offset holds for wall times in [from, until)
}

// Offset returns the seconds east of UTC at a wall time, which is in seconds
// since 1970-01-01T00:00. A repeated or skipped time has the offset from before
// the transition: the first takes its earlier instant, the second moves forward.
func (z *Zone) Offset(wall int64) int64 {
	if wall < z.from || wall >= z.until {
		z.find(wall)
	}
	return z.offset
}

func (z *Zone) find(wall int64) {
	at := time.Unix(wall-table.SecondsPerDay, 0).In(z.Location) // before the instant, at any offset
	for {
		start, end := at.ZoneBounds()
		z.from, z.until, z.offset = math.MinInt64, math.MaxInt64, offsetAt(at)
		if !start.IsZero() {
			z.from = start.Unix() + max(z.offset, offsetAt(start.Add(-time.Second)))
		}
		if end.IsZero() {
			return
		}
		if !end.After(at) { // past its listed transitions, Go ends a leap year a day early
			end = at.Add(time.Hour)
		}
		z.until = end.Unix() + max(z.offset, offsetAt(end))
		if wall < z.until {
			return
		}
		at = end
	}
}

func offsetAt(t time.Time) int64 {
	_, seconds := t.Zone()
	return int64(seconds)
}

// Repeats reports whether the wall time of an instant occurs twice.
func (z *Zone) Repeats(unixSeconds int64) bool {
	at := time.Unix(unixSeconds, 0).In(z.Location)
	wall := unixSeconds + offsetAt(at)
	for _, near := range [...]time.Duration{-24 * time.Hour, 24 * time.Hour} {
		other := offsetAt(at.Add(near))
		if other != offsetAt(at) && offsetAt(time.Unix(wall-other, 0).In(z.Location)) == other {
			return true
		}
	}
	return false
}

// abbreviations gives the zone that Java takes each for, whatever the season.
var abbreviations = [...][2]string{
	{" EST EDT ", "America/New_York"}, {" CST CDT ", "America/Chicago"}, {" MST MDT ", "America/Denver"},
	{" PST PDT ", "America/Los_Angeles"}, {" AKST AKDT ", "America/Juneau"}, {" HST ", "Pacific/Honolulu"},
	{" CET CEST ", "Europe/Paris"}, {" EET EEST ", "Europe/Bucharest"}, {" WET WEST ", "Atlantic/Canary"},
	{" MSK ", "Europe/Moscow"}, {" JST ", "Asia/Tokyo"}, {" KST ", "Asia/Seoul"}, {" HKT ", "Asia/Hong_Kong"},
	{" AEST AEDT ", "Australia/Sydney"}, {" NZST NZDT ", "Pacific/Auckland"}, {" Z UT UTC GMT ", "UTC"},
}

// zones caches what CutZone has read, misses too, up to a bound.
var zones struct {
	sync.Mutex
	byName map[string]*time.Location
}

const maxCachedZones, maxZoneName = 4096, 40

// CutZone reads a zone from the start of a text: an IANA name, a common
// abbreviation, or +01:00, perhaps after UTC or GMT. The zone is nil if there is none.
func CutZone(text []byte) (zone *time.Location, rest []byte) {
	seconds, n, fixed := cutFixedZone(text)
	if !fixed {
		n = zoneNameLength(text)
	}
	zones.Lock()
	defer zones.Unlock()
	zone, known := zones.byName[string(text[:n])]
	if known {
		return zone, text[n:]
	}
	if fixed {
		zone = time.FixedZone(string(text[:n]), int(seconds))
	} else {
		zone = loadZone(string(text[:n]))
	}
	if zones.byName == nil || len(zones.byName) == maxCachedZones {
		zones.byName = map[string]*time.Location{}
	}
	zones.byName[string(text[:n])] = zone
	return zone, text[n:]
}

func cutFixedZone(text []byte) (seconds int64, length int, ok bool) {
	rest := text
	for _, prefix := range [...]string{"UTC", "UT", "GMT"} {
		if rest, ok = cut(text, prefix); ok {
			break
		}
	}
	if !hasSign(rest) {
		return 0, 0, false
	}
	seconds, rest, ok = isoOffset.readOffset(rest)
	return seconds, len(text) - len(rest), ok && max(seconds, -seconds) <= maxOffset
}

func zoneNameLength(text []byte) int {
	inRegion := false
	for n, b := range text {
		inRegion = inRegion || b == '/'
		if n == maxZoneName || !isLetter(b) && (!inRegion || b-'0' > 9 && strings.IndexByte("/_+-", b) < 0) {
			return n
		}
	}
	return len(text)
}

func loadZone(name string) *time.Location {
	if name == "" || name == "Local" || !isLetter(name[0]) {
		return nil
	}
	for _, entry := range abbreviations {
		if strings.Contains(entry[0], " "+name+" ") {
			name = entry[1]
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil
	}
	return zone
}
