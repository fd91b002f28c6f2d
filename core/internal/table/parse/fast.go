package parse

import (
	"encoding/binary"
	"math"
	"math/bits"

	"rowmill/core/internal/table"
)

// The kernels here convert the commonest spellings, eight bytes at a time. Each
// appends to left the rows that it does not take, for the general code. What a
// kernel takes is valid for a declared type and for an inferred one.

const zeroDigits = 0x3030303030303030

// digitValues loads eight bytes, turning each digit into its value.
func digitValues(data []byte, at int) uint64 {
	return binary.LittleEndian.Uint64(data[at:at+8]) ^ zeroDigits
}

// nonDigits sets the top bit of the first byte that is above 9, and of no byte before it.
func nonDigits(values uint64) uint64 {
	return (values + 0x7676767676767676 | values) & 0x8080808080808080
}

// firstDigits keeps from 1 to 8 bytes, and puts zeros before them.
func firstDigits(values uint64, count int) uint64 { return values << ((64 - 8*count) & 63) }

// joinDigits returns the number that eight digit values spell.
func joinDigits(values uint64) int64 {
	values = values * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	values = values * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(values * (10000<<32 + 1) >> 32)
}

// fastInts takes integers of up to 16 digits, and of at most limit.
func fastInts(out []int64, left []int32, data []byte, spans []table.Span, limit int64) []int32 {
	for row, span := range spans[:len(out)] {
		start, end := int(span.Start), int(span.End)
		if start+9 <= len(data) {
			sign := int64(1)
			if data[start] == '-' {
				sign, start = -1, start+1
			}
			count, head := end-start, digitValues(data, start)
			var v int64
			var bad uint64
			padded := head&0xff == 0 && (count > 1 || sign < 0)
			if count > 8 {
				tail := digitValues(data, end-8)
				head = firstDigits(head, count-8)
				v, bad = joinDigits(head)*1e8+joinDigits(tail), nonDigits(head)|nonDigits(tail)
			} else {
				head = firstDigits(head, count)
				v, bad = joinDigits(head), nonDigits(head)
			}
			if bad == 0 && uint(count-1) < 16 && !padded && v <= limit {
				out[row] = v * sign
				continue
			}
		}
		left = append(left, int32(row))
	}
	return left
}

// fastFloats takes up to 7 digits, perhaps with a mark and more. With up to 8
// more they are exact as an integer, so one division rounds them correctly.
func fastFloats(out []float64, left []int32, data []byte, spans []table.Span, mark byte, size int) []int32 {
	for row, span := range spans[:len(out)] {
		start, end := int(span.Start), int(span.End)
		if start+18 <= len(data) {
			var sign uint64
			if data[start] == '-' {
				sign, start = 1<<63, start+1
			}
			head := digitValues(data, start)
			whole := min(bits.TrailingZeros64(nonDigits(head))>>3, end-start)
			ok := uint(whole-1) < 7 && (head&0xff != 0 || whole == 1)
			units := joinDigits(firstDigits(head, whole))
			v := float64(units)
			if places := end - start - whole - 1; ok && places > 8 {
				v, ok = longFloat(units, whole, data[end-places:end])
				ok = ok && data[start+whole] == mark
			} else if ok && places >= 0 {
				tail, scale := firstDigits(digitValues(data, start+whole+1), places), powersOfTen[places&15]
				ok = places > 0 && data[start+whole] == mark && nonDigits(tail) == 0
				v = (v*scale + float64(joinDigits(tail))) / scale
			}
			if ok && size == 32 {
				v, ok = narrow(v)
			}
			if ok {
				out[row] = math.Float64frombits(math.Float64bits(v) | sign)
				continue
			}
		}
		left = append(left, int32(row))
	}
	return left
}

// longFloat adds more than 8 digits of a fraction to so many whole ones. It
// takes only what a double returns.
func longFloat(units int64, whole int, fraction []byte) (float64, bool) {
	places := len(fraction)
	if places > 18 || units > 0 && whole+places > 18 {
		return 0, false
	}
	first := (places-1)%8 + 1
	head := firstDigits(digitValues(fraction, 0), first)
	digits, bad := units*int64(powersOfTen[first])+joinDigits(head), nonDigits(head)
	for at := first; at < places; at += 8 {
		next := digitValues(fraction, at)
		digits, bad = digits*1e8+joinDigits(next), bad|nonDigits(next)
	}
	if bad != 0 || digits < 1e15 {
		return float64(digits) / powersOfTen[places], bad == 0
	}
	v, same, ok := nearestDouble(uint64(digits), places)
	return v, same && ok
}

// fastBools takes true and false in any case.
func fastBools(out []int64, left []int32, data []byte, spans []table.Span) []int32 {
	const (
		lowerCase = 0x2020202020
		wordTrue  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
		wordFalse = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24 | 'e'<<32
	)
	for row, span := range spans[:len(out)] {
		if start := int(span.Start); start+8 <= len(data) {
			word, size := binary.LittleEndian.Uint64(data[start:start+8])|lowerCase, span.End-span.Start
			if size == 4 && uint32(word) == wordTrue || size == 5 && word&(1<<40-1) == wordFalse {
				out[row] = int64(5 - size)
				continue
			}
		}
		left = append(left, int32(row))
	}
	return left
}

// fastInstants takes the ISO times from 1678 to 2261 that a unit holds.
func (c *clock) fastInstants(out []int64, left []int32, data []byte, spans []table.Span, unit table.Unit) []int32 {
	perSecond, m := unit.PerSecond(), &c.moment
	tick := 1e9 / perSecond
	for row, span := range spans[:len(out)] {
		if c.iso.scan(m, data[span.Start:span.End]) && m.days[0] >= firstNanoDay && m.days[0] <= lastNanoDay {
			midnight, ticks := m.days[0]*table.SecondsPerDay, m.nano/tick
			if !m.hasOffset && c.local.isCalm(midnight+m.nano/1e9) {
				m.hasOffset, m.offset = true, c.local.offset
			}
			if m.hasOffset && ticks*tick == m.nano {
				out[row] = (midnight-m.offset)*perSecond + ticks
				continue
			}
		}
		left = append(left, int32(row))
	}
	return left
}

// isoReader reads 2021-03-04, perhaps with T10:15:00, a fraction, and Z or
// +01:00. It remembers the last date, which the next row mostly repeats.
type isoReader struct {
	month uint64 // the text of "2021-03-"
	day   uint16
	days  int64
}

func (r *isoReader) scan(m *moment, text []byte) bool {
	if len(text) < 10 || text[4] != '-' {
		return false
	}
	month, day := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint16(text[8:])
	if (month != r.month || day != r.day) && !r.setDate(month, day) {
		return false
	}
	m.reading = reading{days: [2]int64{r.days, r.days}, valid: [2]bool{true, true}, hasDate: true}
	if m.zone != nil {
		m.zone = nil
	}
	if len(text) < 16 {
		return len(text) == 10
	}
	const colons = (':' ^ '0') * (1<<16 | 1<<40)
	var clock uint64
	rest := text[16:]
	m.hasSeconds = len(text) >= 19 && text[16] == ':'
	if m.hasSeconds {
		clock, rest = digitValues(text, 11)^colons, text[19:]
	} else {
		clock = digitValues(text, 8)>>24 ^ colons&(1<<40-1)
	}
	pairs := clock * (10<<8 + 1) >> 8
	hour, minute, second := pairs&0xff, pairs>>24&0xff, pairs>>48&0xff
	if nonDigits(clock)|clock&(0xff<<16|0xff<<40) != 0 || hour > 23 || minute > 59 || second > 59 || text[10] != 'T' && text[10] != ' ' {
		return false
	}
	m.hasClock, m.nano = true, int64(hour*3600+minute*60+second)*1e9
	if len(rest) == 0 {
		return true
	}
	if (len(rest) == 4 || len(rest) == 5 && rest[4] == 'Z') && rest[0] == '.' && m.hasSeconds {
		millis := digitValues(text, 15) >> 40 << 40
		if nonDigits(millis) == 0 {
			m.nano, m.hasOffset = m.nano+joinDigits(millis)*1e6, len(text) == 24
			return true
		}
	}
	s := scanner{rest}
	if m.hasSeconds && s.take('.') {
		value, count := s.digits(9)
		m.nano += int64(value) * int64(powersOfTen[9-count])
		if count == 0 {
			return false
		}
	}
	if s.done() || len(s.text) == 1 {
		m.hasOffset = s.take('Z')
		return s.done()
	}
	m.offset, m.hasOffset = s.offset()
	return m.hasOffset && s.done()
}

func (r *isoReader) setDate(month uint64, day uint16) bool {
	values := (month&0xffffffff | month>>40&0xffff<<32 | uint64(day)<<48) ^ zeroDigits
	pairs := values * (10<<8 + 1) >> 8
	days, ok := dayOf(int(pairs&0xff*100+pairs>>16&0xff), int(pairs>>32&0xff), int(pairs>>48&0xff))
	if !ok || nonDigits(values) != 0 || month>>56 != '-' {
		return false
	}
	*r = isoReader{month, day, days}
	return true
}
