package javatime

import (
	"math/bits"

	"rowmill/core/internal/table"
)

const clockFields = 1<<(nanoOfDay+1) - 1<<halfDay

// resolve makes a date and a time from the fields, as ResolverStyle.SMART does.
func (f *fields) resolve() (Parsed, bool) {
	for set := f.set; set != 0; set &= set - 1 {
		which := bits.TrailingZeros32(set)
		if v := f.values[which]; v < ranges[which][0] || v > ranges[which][1] {
			return Parsed{}, false
		}
	}
	var p Parsed
	if !f.resolveDate(&p) || !f.mergeClock() || !f.resolveClock(&p) {
		return Parsed{}, false
	}
	p.Altered = p.Altered || !p.HasTime && f.set&clockFields != 0
	switch {
	case f.has(offsetSeconds):
		p.HasOffset, p.OffsetSeconds = true, int32(f.values[offsetSeconds])
	case f.zone != nil:
		zone := Zone{Location: f.zone}
		p.HasOffset, p.OffsetSeconds = true, int32(zone.Offset(p.Days*table.SecondsPerDay+p.NanoOfDay/1e9))
	}
	return p, true
}

func (f *fields) resolveDate(p *Parsed) bool {
	v := &f.values
	if f.has(yearOfEra) {
		y := v[yearOfEra]
		if f.has(era) && v[era] == 0 || !f.has(era) && f.has(year) && v[year] <= 0 {
			y = 1 - y
		}
		if !f.put(year, y) {
			return false
		}
	}
	y := int(v[year])
	switch {
	case !f.has(year):
		return true
	case f.has(month) && f.has(dayOfMonth):
		day := min(v[dayOfMonth], int64(table.DaysInMonth(y, int(v[month]))))
		p.Altered, v[dayOfMonth] = day != v[dayOfMonth], day
		p.Days = table.DaysFromCivil(y, int(v[month]), int(day))
	case f.has(dayOfYear):
		p.Days = table.DaysFromCivil(y, 1, 1) + v[dayOfYear] - 1
	default:
		return true
	}
	p.HasDate = true
	const redundant = 1<<era | 1<<quarter | 1<<dayOfYear | 1<<weekday
	return f.set&redundant == 0 || f.putDate(p.Days)
}

// putDate sets each field of a date, and fails if one has another value.
func (f *fields) putDate(days int64) bool {
	y, m, d := table.CivilFromDays(days)
	return f.put(year, int64(y)) && f.put(era, int64(min(max(y, 0), 1))) && f.put(yearOfEra, int64(max(y, 1-y))) &&
		f.put(quarter, int64(m+2)/3) && f.put(month, int64(m)) && f.put(dayOfMonth, int64(d)) &&
		f.put(dayOfYear, days-table.DaysFromCivil(y, 1, 1)+1) && f.put(weekday, int64(Weekday(days)))
}

// putSecondOfDay sets the hour, minute and second.
func (f *fields) putSecondOfDay(s int64) bool {
	return f.put(hour, s/3600) && f.put(minute, s/60%60) && f.put(second, s%60)
}

// mergeClock turns the other ways to tell the time into the hour, minute,
// second and nano.
func (f *fields) mergeClock() bool {
	v := &f.values
	return (!f.has(clockHour24) || f.put(hour, v[clockHour24]%24)) &&
		(!f.has(clockHour12) || f.put(hour12, v[clockHour12]%12)) &&
		(!f.has(halfDay) || !f.has(hour12) || f.put(hour, v[halfDay]*12+v[hour12])) &&
		(!f.has(nanoOfDay) || f.putSecondOfDay(v[nanoOfDay]/1e9) && f.put(nano, v[nanoOfDay]%1e9)) &&
		(!f.has(milliOfDay) || f.putSecondOfDay(v[milliOfDay]/1e3) && f.put(nano, v[milliOfDay]%1e3*1e6+v[nano]%1e6))
}

func (f *fields) resolveClock(p *Parsed) bool {
	v := &f.values
	if f.set&clockFields == 1<<halfDay { // Java takes the middle of the half
		f.put(hour, v[halfDay]*12+6)
	}
	if !f.has(hour) || f.has(second) && !f.has(minute) || f.has(nano) && !f.has(second) {
		return true
	}
	p.HasTime, p.NanoOfDay = true, (v[hour]*3600+v[minute]*60+v[second])*1e9+v[nano]
	if p.NanoOfDay > nanosPerDay {
		return false
	}
	if p.NanoOfDay == nanosPerDay {
		p.NanoOfDay = 0
		if p.HasDate {
			p.Days++
		}
	}
	return f.put(halfDay, v[hour]%24/12) && f.put(hour12, v[hour]%12)
}
