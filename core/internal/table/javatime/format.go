package javatime

import (
	"slices"

	"rowmill/core/internal/table"
)

// AppendFormat appends an instant as the pattern spells it in UTC.
func (p *Pattern) AppendFormat(dst []byte, unixMillis int64) []byte {
	days, millis := table.FloorDiv(unixMillis, table.SecondsPerDay*1000)
	var f fields
	f.putDate(days)
	f.putSecondOfDay(millis / 1000)
	v := &f.values
	v[halfDay], v[hour12] = v[hour]/12, v[hour]%12
	v[clockHour12], v[clockHour24] = (v[hour]+11)%12+1, (v[hour]+23)%24+1
	v[nano], v[milliOfDay], v[nanoOfDay] = millis%1000*1e6, millis, millis*1e6
	return f.appendSteps(dst, p.steps)
}

func (f *fields) appendSteps(dst []byte, steps []step) []byte {
	for i := range steps {
		s, start := &steps[i], len(dst)
		switch value := f.values[s.field]; s.kind {
		case optional:
			dst = f.appendSteps(dst, s.inner)
		case name:
			dst = append(dst, s.names[value-ranges[s.field][0]]...)
		case number:
			dst = s.appendNumber(dst, value)
		case shortYear:
			dst = s.appendNumber(dst, max(value, -value)%100)
		case fraction:
			dst = s.appendNumber(dst, value/powersOfTen[9-s.most])
		case gmtOffset:
			dst = append(dst, "GMT"...)
		default:
			dst = append(dst, s.text...)
		}
		dst = padLeft(dst, start, s.pad, ' ')
	}
	return dst
}

func (s *step) appendNumber(dst []byte, value int64) []byte {
	if value < 0 {
		dst = append(dst, '-')
	}
	start := len(dst)
	dst = table.AppendInt(dst, max(value, -value))
	if s.sign == plusIfWide && value > 0 && len(dst)-start > s.least {
		return slices.Insert(dst, start, '+')
	}
	return padLeft(dst, start, s.least, '0')
}

// padLeft fills dst[start:] up to a width, from the left.
func padLeft(dst []byte, start, width int, fill byte) []byte {
	missing := width - (len(dst) - start)
	if missing <= 0 {
		return dst
	}
	dst = append(dst, make([]byte, missing)...)
	copy(dst[start+missing:], dst[start:])
	for i := range missing {
		dst[start+i] = fill
	}
	return dst
}
