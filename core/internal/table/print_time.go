package table

import "encoding/binary"

// AppendInstant appends ISO 8601 in UTC, with the 3, 6 or 9 digits that the
// unit needs. A Unitless time prints as its integer.
func AppendInstant(dst []byte, ticks int64, unit Unit) []byte {
	if unit == Unitless {
		return AppendInt(dst, ticks)
	}
	return append(appendDateTime(dst, ticks, unit), 'Z')
}

func appendDateTime(dst []byte, ticks int64, unit Unit) []byte {
	seconds, fraction := FloorDiv(ticks, unit.PerSecond())
	days, clock := FloorDiv(seconds, SecondsPerDay)
	return appendClock(append(AppendDate(dst, days), 'T'), uint32(clock), uint32(fraction), unit)
}

// AppendDate appends 2021-03-04. As in Java, a year that is negative or has
// over four digits gets a sign.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := CivilFromDays(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	} else if year > 9999 {
		dst = append(dst, '+')
	}
	if year > 9999 {
		dst, year = AppendInt(dst, int64(year/10000)), year%10000
	}
	d := eightDigits(uint64(year*10000+month*100+day)) | zeroDigits
	dst = binary.LittleEndian.AppendUint64(dst, d&0xffffffff|'-'<<32|d>>32&0xffff<<40|'-'<<56)
	return append(dst, byte(d>>48), byte(d>>56))
}

func appendClock(dst []byte, seconds, fraction uint32, unit Unit) []byte {
	d := eightDigits(uint64(seconds/3600%100*1000000+seconds/60%60*1000+seconds%60)) | zeroDigits
	dst = binary.LittleEndian.AppendUint64(dst, d|0x0a<<16|0x0a<<40) // '0' becomes ':'
	switch unit {
	case Nanos:
		dst = append(dst, '.', '0'+byte(fraction/1e8))
		return binary.LittleEndian.AppendUint64(dst, eightDigits(uint64(fraction%1e8))|zeroDigits)
	case Micros:
		return appendFirst(dst, (eightDigits(uint64(fraction))|zeroDigits)>>16<<8|'.', 7)
	default:
		return appendFirst(dst, (eightDigits(uint64(fraction))|zeroDigits)>>40<<8|'.', 4)
	}
}
