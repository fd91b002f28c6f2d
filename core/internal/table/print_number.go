package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const zeroDigits = 0x3030303030303030

// eightDigits spreads n, below 1e8, over a word's bytes as digit values, the
// first digit lowest. The multipliers divide each lane by 100 and then by 10.
func eightDigits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	x := high | (n-high*10000)<<32
	q := x * 10486 >> 20 & 0x0000007f0000007f
	x = q | (x-q*100)<<16
	q = x * 103 >> 10 & 0x000f000f000f000f
	return q | (x-q*10)<<8
}

// appendFirst appends the low n bytes of a word.
func appendFirst(dst []byte, word uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n]
}

// unpadded turns a result of eightDigits into text without leading zeros.
func unpadded(digits uint64) (word uint64, n int) {
	zeros := bits.TrailingZeros64(digits|1<<56) >> 3
	return (digits | zeroDigits) >> (zeros * 8 & 63), 8 - zeros
}

// AppendInt appends v in decimal.
func AppendInt(dst []byte, v int64) []byte {
	n := uint64(v)
	if v < 0 {
		dst, n = append(dst, '-'), -n
	}
	if n < 1e8 {
		word, size := unpadded(eightDigits(n))
		return appendFirst(dst, word, size)
	}
	high := n / 1e8
	if high < 1e8 {
		word, size := unpadded(eightDigits(high))
		dst = appendFirst(dst, word, size)
	} else {
		dst = AppendInt(dst, int64(high))
	}
	return binary.LittleEndian.AppendUint64(dst, eightDigits(n-high*1e8)|zeroDigits)
}

// AppendFloat appends v, a float of 32 or 64 bits, as Double.toString and
// Float.toString do from JDK 19 on: 45.0, 0.001, 1.0E7, NaN, Infinity.
func AppendFloat(dst []byte, v float64, size int) []byte {
	abs := math.Abs(v)
	if !(abs >= 1e-3 && abs < 1e7) {
		return appendFarFloat(dst, v, size)
	}
	// Decimals at this scale lie further apart than floats do, so one that
	// returns v is the only one, and without its zeros the shortest.
	var scaled uint64 // abs * 1e8
	var short bool
	if size == 64 {
		n := int64(abs*1e8 + 0.5)
		scaled, short = uint64(n), float64(n)/1e8 == abs
	} else {
		scale, rest := 1e8, int64(1)
		for abs*scale >= 1<<23 && rest < 1e8 {
			scale, rest = scale/100, rest*100
		}
		n := int64(abs*scale + 0.5)
		scaled, short = uint64(n*rest), float32(float64(n)/scale) == float32(abs)
	}
	if !short && (size != 64 || math.Float64bits(v)<<12 == 0) { // it has a fraction
		return strconv.AppendFloat(dst, v, 'f', -1, size)
	}
	if v < 0 {
		dst = append(dst, '-')
	}
	whole := uint64(int64(abs))
	word, n := unpadded(eightDigits(whole))
	dst = appendFirst(dst, word|'.'<<(n*8&63), n+1)
	if !short {
		return appendLongFraction(dst, abs, whole)
	}
	fraction := eightDigits(scaled - whole*1e8)
	return appendFirst(dst, fraction|zeroDigits, 8-bits.LeadingZeros64(fraction|1)>>3)
}

// PowersOfFive goes as far as powers of ten are exact doubles.
var PowersOfFive = func() (powers [23]int64) {
	powers[0] = 1
	for i := range powers[1:] {
		powers[i+1] = powers[i] * 5
	}
	return powers
}()

// appendLongFraction appends the shortest digits after the point of a double from
// 1e-3 to 1e7 that is no power of two, and needs more than eight of them.
//
// It takes so many places that the next double is from 1 to 10 units away. Of the
// decimals that round to this one, at most one then ends in 0, and is the
// shortest. If none does, the nearest is the answer.
func appendLongFraction(dst []byte, abs float64, whole uint64) []byte {
	const hidden = 1 << 52
	exponent := 1075 - int(math.Float64bits(abs)>>52) // abs is its 53 bits / 2^exponent
	places := exponent*1233>>12 + 1                   // 1233/4096 is log10(2), closely enough
	step, shift := PowersOfFive[places], uint(exponent-places)&63
	high, low := bits.Mul64(math.Float64bits(abs)%hidden+hidden, uint64(step))
	digits, rest := int64(high<<(64-shift)|low>>shift), int64(low&(1<<shift-1)) // rest and step count 2^-shift units
	if tens := (digits + (rest+step/2)>>shift) / 10 * 10; (digits-tens)<<shift+rest <= step/2 {
		digits = tens
	} else {
		digits += (rest + digits&1 + 1<<(shift-1) - 1) >> shift // a tie goes to the even digit
	}
	fraction := uint64(digits) - whole*uint64(step)<<places
	if places > 16 {
		dst = appendFirst(dst, (eightDigits(fraction/1e16)|zeroDigits)>>((24-places)*8&63), places-16)
		fraction %= 1e16
	} else {
		fraction *= uint64(PowersOfFive[16-places]) << (16 - places)
	}
	first, second := eightDigits(fraction/1e8), eightDigits(fraction%1e8)
	if second != 0 {
		dst, first = binary.LittleEndian.AppendUint64(dst, first|zeroDigits), second
	}
	return appendFirst(dst, first|zeroDigits, 8-bits.LeadingZeros64(first|1)>>3)
}

// appendFarFloat prints what Java does not print as a plain decimal, and zero.
func appendFarFloat(dst []byte, v float64, size int) []byte {
	if math.IsNaN(v) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(v) {
		dst, v = append(dst, '-'), -v
	}
	switch {
	case v == 0:
		return append(dst, '0', '.', '0')
	case math.IsInf(v, 0):
		return append(dst, "Infinity"...)
	}
	var buf [32]byte
	text := strconv.AppendFloat(buf[:0], v, 'E', -1, size)
	if text[1] != '.' { // Java takes the nearest of two digits: 4.9E-324
		text = strconv.AppendFloat(buf[:0], v, 'E', 1, size)
	}
	sign := bytes.IndexByte(text, 'E') + 1
	dst = append(dst, text[:sign]...)
	if text[sign] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimPrefix(text[sign+1:], []byte{'0'})...)
}
