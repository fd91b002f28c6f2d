package table

import "encoding/binary"

// InstantPrinter is AppendInstant for rows in the order of time, whose dates
// mostly repeat. The zero value is ready, and is for one goroutine.
type InstantPrinter struct {
	from, until int64    // the milliseconds of the last date
	date        [16]byte // its text and a T
}

// Append appends what AppendInstant does.
func (p *InstantPrinter) Append(dst []byte, ticks int64, unit Unit) []byte {
	const dateSize, size = len("2021-03-04T"), len("2021-03-04T10:15:00.000Z")
	start := len(dst)
	if unit != Millis || ticks < p.from || ticks >= p.until || cap(dst)-start < size+8 {
		dst = AppendInstant(dst, ticks, unit)
		if unit == Millis && len(dst)-start == size {
			days, _ := FloorDiv(ticks, SecondsPerDay*1000)
			p.from, p.until = days*SecondsPerDay*1000, (days+1)*SecondsPerDay*1000
			copy(p.date[:], dst[start:])
		}
		return dst
	}
	millis := uint32(ticks - p.from)
	seconds := millis / 1000
	out := (*[size + 8]byte)(dst[start : start+size+8])
	*(*[16]byte)(out[:]) = p.date
	binary.LittleEndian.PutUint64(out[dateSize:], clockDigits(seconds))
	binary.LittleEndian.PutUint64(out[dateSize+8:], (eightDigits(uint64(millis-seconds*1000))|zeroDigits)>>40<<8|'.'|'Z'<<32)
	return dst[:start+size]
}

// clockDigits returns the bytes of 10:15:00.
func clockDigits(seconds uint32) uint64 {
	return eightDigits(uint64(seconds/3600*1000000+seconds/60%60*1000+seconds%60)) | zeroDigits | 0x0a<<16 | 0x0a<<40 // '0' becomes ':'
}
