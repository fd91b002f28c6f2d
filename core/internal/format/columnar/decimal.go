package columnar

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"rowmill/core/internal/table"
)

// MaxPrecision is the most digits of a decimal: those that 256 bits hold.
const MaxPrecision = 76

// wide is an integer of 256 bits in two's complement, its low word first.
type wide [4]uint64

// wideOf reads an integer of any length, and reports whether it fits.
func wideOf(stored []byte, bigEndian bool) (w wide, fits bool) {
	if len(stored) == 0 {
		return w, true
	}
	var little [32]byte
	var sign byte
	if bigEndian {
		sign = byte(int8(stored[0]) >> 7)
		for len(stored) > len(little) && stored[0] == sign && stored[1]&0x80 == sign&0x80 {
			stored = stored[1:]
		}
	} else {
		sign = byte(int8(stored[len(stored)-1]) >> 7)
	}
	n := copy(little[:], stored)
	if bigEndian {
		slices.Reverse(little[:n])
	}
	for i := n; i < len(little); i++ {
		little[i] = sign
	}
	for i := range w {
		w[i] = binary.LittleEndian.Uint64(little[8*i:])
	}
	return w, n == len(stored)
}

func (w *wide) negate() {
	var borrow uint64
	for i := range w {
		w[i], borrow = bits.Sub64(0, w[i], borrow)
	}
}

// appendDigits appends the integer in decimal.
func (w wide) appendDigits(dst []byte) []byte {
	if sign := uint64(int64(w[0]) >> 63); w[1] == sign && w[2] == sign && w[3] == sign {
		return table.AppendInt(dst, int64(w[0]))
	}
	if int64(w[3]) < 0 {
		dst = append(dst, '-')
		w.negate()
	}
	const part = 1e18
	var parts [5]int64
	n := 0
	for ; w != (wide{}); n++ {
		var rest uint64
		for i := len(w) - 1; i >= 0; i-- {
			w[i], rest = bits.Div64(rest, w[i], part)
		}
		parts[n] = int64(rest)
	}
	dst = table.AppendInt(dst, parts[n-1])
	for _, digits := range slices.Backward(parts[:n-1]) {
		at := len(dst) // the leading 1 keeps the part's zeros
		dst = slices.Delete(table.AppendInt(dst, part+digits), at, at+1)
	}
	return dst
}

// placePoint divides the integer that text ends with, from start on, by 10^scale.
func placePoint(text []byte, start, scale int) []byte {
	if text[start] == '-' {
		start++
	}
	for ; scale < 0 && text[start] != '0'; scale++ {
		text = append(text, '0')
	}
	if scale <= 0 {
		return text
	}
	for len(text)-start <= scale {
		text = slices.Insert(text, start, '0')
	}
	return slices.Insert(text, len(text)-scale, '.')
}

// parseDecimal returns a number times 10^Scale, and whether that is whole and within the Precision.
func parseDecimal(text []byte, f *table.Field) (w wide, fits bool) {
	text, negative := bytes.CutPrefix(text, []byte{'-'})
	whole, fraction, _ := bytes.Cut(text, []byte{'.'})
	whole, fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	if len(text) == 0 || len(fraction) > int(f.Scale) || len(whole) > int(f.Precision-f.Scale) {
		return w, false
	}
	for i := range len(whole) + int(f.Scale) {
		var digit byte
		if i < len(whole) {
			digit = whole[i] - '0'
		} else if i-len(whole) < len(fraction) {
			digit = fraction[i-len(whole)] - '0'
		}
		if digit > 9 {
			return w, false
		}
		if i < wordDigits {
			w[0] = w[0]*10 + uint64(digit)
			continue
		}
		carry := uint64(digit)
		for k := range w {
			high, low := bits.Mul64(w[k], 10)
			w[k], carry = bits.Add64(low, carry, 0)
			carry += high
		}
	}
	if negative {
		w.negate()
	}
	return w, true
}

// wordDigits is how many digits always fit a word.
const wordDigits = 18

// DecimalBytes is the size of a written decimal: a word, or a little-endian string of 16 or 32 bytes.
func DecimalBytes(f *table.Field) int {
	switch {
	case f.Precision <= wordDigits:
		return 8
	case f.Precision <= 38:
		return 16
	}
	return 32
}
