package expr

import (
	"bytes"
	"math"
	"strconv"
	"sync"

	"rowmill/core/internal/table/javatime"
	"rowmill/core/internal/table/parse"
)

// signed writes a sign or parentheses around the digits that body appends, and
// the zeros that fill the width.
func (m *machine) signed(s specifier, negative bool, body func()) {
	start := len(m.text)
	switch {
	case negative && s.has(flagParentheses):
		m.text = append(m.text, '(')
	case negative:
		m.text = append(m.text, '-')
	case s.has(flagPlus):
		m.text = append(m.text, '+')
	case s.has(flagSpace):
		m.text = append(m.text, ' ')
	}
	digits := len(m.text)
	body()
	if s.has(flagGroup) {
		end := digits
		for end < len(m.text) && isDigit(m.text[end]) {
			end++
		}
		for at := end - 3; at > digits; at -= 3 {
			m.pad(at, 1, ',')
		}
	}
	if negative && s.has(flagParentheses) {
		m.text = append(m.text, ')')
	}
	if s.has(flagZero) {
		m.pad(digits, s.width-(len(m.text)-start), '0')
	}
}

func (m *machine) formatDecimal(s specifier, n int64) {
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	m.signed(s, n < 0, func() { m.text = strconv.AppendUint(m.text, magnitude, 10) })
}

// formatBits writes the two's complement in octal or hexadecimal.
func (m *machine) formatBits(s specifier, v value) {
	if v.kind == kindInt {
		v.bits = uint64(uint32(v.bits))
	}
	base, prefix := 16, "0x"
	if s.conversion == 'o' {
		base, prefix = 8, "0"
	}
	if s.has(flagAlternate) {
		m.text, s.width = append(m.text, prefix...), s.width-len(prefix)
	}
	m.signed(s, false, func() { m.text = strconv.AppendUint(m.text, v.bits, base) })
}

func (m *machine) formatReal(s specifier, f float64) {
	if math.IsNaN(f) {
		m.text = append(m.text, "NaN"...)
		return
	}
	if math.IsInf(f, 0) {
		s.flags &^= flagZero | flagSpace
		m.signed(s, f < 0, func() { m.text = append(m.text, "Infinity"...) })
		return
	}
	var buffer [32]byte
	d, places, scientific := shortestDecimal(buffer[:0], math.Abs(f)), s.precision, s.conversion == 'e'
	if places < 0 {
		places = 6
	}
	if s.conversion == 'g' {
		significant := max(places, 1)
		d = d.round(significant)
		scientific = d.point < -3 || d.point > significant
		if scientific {
			places = significant - 1
		} else {
			places = significant - d.point
		}
	}
	m.signed(s, math.Signbit(f), func() {
		if !scientific {
			m.text = d.round(d.point+places).appendFixed(m.text, places, s.has(flagAlternate))
			return
		}
		d = d.round(places + 1)
		exponent, sign := d.point-1, "e+"
		d.point = 1
		if exponent < 0 {
			exponent, sign = -exponent, "e-"
		}
		m.text = append(d.appendFixed(m.text, places, s.has(flagAlternate)), sign...)
		if exponent < 10 {
			m.text = append(m.text, '0')
		}
		m.text = strconv.AppendInt(m.text, int64(exponent), 10)
	})
}

// decimal is 0.digits times ten to the power of point.
type decimal struct {
	digits []byte
	point  int
}

// shortestDecimal gives the digits that Java rounds, which are not the exact
// ones: 1.005 rounds to 1.01.
func shortestDecimal(buffer []byte, f float64) decimal {
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer, f, 'e', -1, 64), []byte("e"))
	power, _ := parse.Int(exponent)
	if len(mantissa) > 1 {
		mantissa = append(mantissa[:1], mantissa[2:]...)
	}
	return decimal{mantissa, int(power) + 1}
}

// round keeps so many digits, rounding half up.
func (d decimal) round(keep int) decimal {
	switch {
	case keep >= len(d.digits):
		return d
	case keep < 0 || d.digits[keep] < '5':
		return decimal{d.digits[:max(keep, 0)], d.point}
	}
	kept := bytes.TrimRight(d.digits[:keep], "9")
	if len(kept) == 0 {
		return decimal{append(d.digits[:0], '1'), d.point + 1}
	}
	kept[len(kept)-1]++
	return decimal{kept, d.point}
}

func (d decimal) appendFixed(dst []byte, places int, alwaysPoint bool) []byte {
	for i := min(d.point-1, 0); i < d.point+places; i++ {
		digit := byte('0')
		if i >= 0 && i < len(d.digits) {
			digit = d.digits[i]
		}
		dst = append(dst, digit)
		if i == d.point-1 && (places > 0 || alwaysPoint) {
			dst = append(dst, '.')
		}
	}
	return dst
}

// dateFieldPatterns spells the letters after %t as DateTimeFormatter patterns.
// The seconds and milliseconds since 1970 have none, and stand for themselves.
var dateFieldPatterns = [128]string{
	'H': "HH", 'I': "hh", 'k': "H", 'l': "h", 'M': "mm", 'S': "ss", 'L': "SSS", 'N': "SSS'000000'", 'p': "a",
	'z': "'+0000'", 'Z': "'UTC'", 's': "s", 'Q': "Q", 'B': "MMMM", 'b': "MMM", 'h': "MMM", 'A': "EEEE", 'a': "EEE",
	'Y': "yyyy", 'y': "yy", 'j': "DDD", 'm': "MM", 'd': "dd", 'e': "d", 'R': "HH:mm", 'T': "HH:mm:ss",
	'r': "hh:mm:ss a", 'D': "MM/dd/yy", 'F': "yyyy-MM-dd", 'c': "EEE MMM dd HH:mm:ss 'UTC' yyyy",
}

var dateFields = sync.OnceValue(func() (compiled [len(dateFieldPatterns)]*javatime.Pattern) {
	for field, pattern := range dateFieldPatterns {
		compiled[field], _ = javatime.Compile(pattern) // a test prints each of them
	}
	return compiled
})

func appendDateField(dst []byte, field byte, millis int64) []byte {
	switch field {
	case 's':
		return strconv.AppendInt(dst, millis/1000, 10)
	case 'Q':
		return strconv.AppendInt(dst, millis, 10)
	}
	dst = dateFields()[field].AppendFormat(dst, millis)
	if field == 'p' {
		dst[len(dst)-2] |= 0x20
		dst[len(dst)-1] |= 0x20
	}
	return dst
}
