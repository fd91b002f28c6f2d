package parse

import (
	"math"
	"strconv"

	"rowmill/core/internal/table"
)

// number is a decimal as it was written: mantissa × 10^exponent.
type number struct {
	mantissa   uint64 // the first 19 significant digits
	exponent   int
	cut        bool // digits past those were not all zero
	sign       byte // '-', '+' or 0
	zeroPadded bool // as 007 is
	decimal    bool // it has a decimal mark or an exponent
	groups     int  // thousands separators
	separator  byte // their first byte
	lead       int  // the digits before the first of them
}

const (
	maxExactInt = 1 << 53
	maxExponent = 9999
	// minusSign is what typesetters, and spreadsheets in Sweden, put for a hyphen.
	minusSign = "\u2212"
)

var powersOfTen = [...]float64{
	1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Int reads an optional sign and decimal digits that fit an int64.
func Int(text []byte) (int64, bool) {
	var n number
	if !n.scan(text, '.') || n.decimal || n.groups != 0 || text[0] == minusSign[0] {
		return 0, false
	}
	v, why := n.scaled(0)
	return v, why == fits
}

// Float reads an optional sign, digits with an optional point, and an optional
// exponent, as the nearest float of 32 or 64 bits. Overflow fails, as do NaN
// and Infinity.
func Float(text []byte, bits int) (float64, bool) {
	var n number
	if !n.scan(text, '.') || n.groups != 0 || text[0] == minusSign[0] {
		return 0, false
	}
	return n.float(text, '.', bits)
}

// scan reads a whole text with '.' or ',' as its decimal mark.
func (n *number) scan(text []byte, mark byte) bool {
	*n = number{}
	if len(text) > 1 && (text[0] == '-' || text[0] == '+') {
		n.sign, text = text[0], text[1:]
	} else if len(text) > len(minusSign) && text[0] == minusSign[0] && string(text[:len(minusSign)]) == minusSign {
		n.sign, text = '-', text[len(minusSign):]
	}
	var mantissa uint64
	i, markAt := 0, -1
	for ; i < len(text) && i < 19; i++ {
		if digit := text[i] - '0'; digit <= 9 {
			mantissa = mantissa*10 + uint64(digit)
		} else if text[i] == mark && markAt < 0 {
			markAt = i
		} else {
			break
		}
	}
	n.zeroPadded = len(text) > 1 && text[0] == '0' && isDigit(text[1])
	if i < len(text) {
		return i > 0 && n.scanRare(text, mark)
	}
	n.mantissa = mantissa
	if markAt >= 0 {
		n.decimal, n.exponent = true, markAt+1-i
		return i > 1
	}
	return i > 0
}

// scanRare reads the numbers that are long, grouped or have an exponent.
func (n *number) scanRare(text []byte, mark byte) bool {
	rest := n.digits(text, 0)
	count := len(text) - len(rest)
	if count > 0 && count <= 3 && text[0] != '0' {
		rest, n.lead = n.scanGroups(rest, mark), count
	}
	if len(rest) > 0 && rest[0] == mark {
		after := n.digits(rest[1:], -1)
		n.decimal, count, rest = true, count+len(rest)-1-len(after), after
	}
	if len(rest) == 0 || count == 0 {
		return count > 0
	}
	if rest[0]|0x20 != 'e' || n.groups != 0 {
		return false
	}
	s := scanner{text: rest[1:]}
	negative := s.take('-')
	if !negative {
		s.take('+')
	}
	exponent, count := s.digits(9)
	if negative {
		n.exponent -= exponent
	} else {
		n.exponent += exponent
	}
	n.decimal = true
	return count > 0 && s.done() && exponent <= maxExponent
}

// digits takes a run of digits. Each one that is kept adds step to the exponent.
func (n *number) digits(text []byte, step int) []byte {
	for len(text) > 0 && isDigit(text[0]) {
		if n.mantissa < 1e18 {
			n.mantissa, n.exponent = n.mantissa*10+uint64(text[0]-'0'), n.exponent+step
		} else {
			n.cut, n.exponent = n.cut || text[0] != '0', n.exponent+step+1
		}
		text = text[1:]
	}
	return text
}

// thousandsSeparators ends with the no-break, narrow no-break and thin spaces.
var thousandsSeparators = [...]string{",", ".", " ", "'", "’", "\u00a0", "\u202f", "\u2009"}

// scanGroups takes groups of three digits that each follow the same separator.
func (n *number) scanGroups(text []byte, mark byte) []byte {
	for _, separator := range thousandsSeparators {
		size := len(separator)
		for separator[0] != mark && len(text) >= size+3 && text[0] == separator[0] && string(text[:size]) == separator &&
			isDigit(text[size]) && isDigit(text[size+1]) && isDigit(text[size+2]) {
			n.digits(text[size:size+3], 0)
			n.groups, n.separator, text = n.groups+1, separator[0], text[size+3:]
		}
		if n.groups != 0 {
			break
		}
	}
	return text
}

// scaled returns the number times 10^shift, if that is an int64.
func (n *number) scaled(shift int) (int64, fault) {
	v, exponent := n.mantissa, n.exponent+shift
	for ; exponent > 0 && v != 0; exponent-- {
		if v > math.MaxUint64/10 {
			return 0, outOfRange
		}
		v *= 10
	}
	for ; exponent < 0 && v != 0; exponent++ {
		if v%10 != 0 {
			return 0, tooFine
		}
		v /= 10
	}
	switch {
	case v > 1<<63 || v == 1<<63 && n.sign != '-':
		return 0, outOfRange
	case n.cut:
		return 0, tooFine
	case n.sign == '-':
		return -int64(v), fits
	}
	return int64(v), fits
}

// significant returns the mantissa without its trailing zeros, and its exponent.
func (n *number) significant() (uint64, int) {
	mantissa, exponent := n.mantissa, n.exponent
	for mantissa != 0 && mantissa%10 == 0 {
		mantissa, exponent = mantissa/10, exponent+1
	}
	return mantissa, exponent
}

// narrow rounds to a float32 a normal double that is itself correctly rounded.
// The result is right unless the double lies halfway between two of them.
func narrow(v float64) (float64, bool) {
	return float64(float32(v)), math.Float64bits(v)&(1<<29-1) != 1<<28
}

// float converts the text that was scanned.
func (n *number) float(text []byte, mark byte, bits int) (float64, bool) {
	if n.mantissa <= maxExactInt && n.exponent <= 0 && -n.exponent < len(powersOfTen) {
		v, exact := float64(int64(n.mantissa))/powersOfTen[-n.exponent], true // one rounding of exact operands
		if bits == 32 {
			v, exact = narrow(v)
		}
		if n.sign == '-' {
			v = -v
		}
		if exact {
			return v, true
		}
	}
	if bits == 64 && !n.cut {
		if v, _, ok := nearestDouble(n.mantissa, -n.exponent); ok && n.sign == '-' {
			return -v, true
		} else if ok {
			return v, true
		}
	}
	plain := make([]byte, 0, 32)
	if text[0] == minusSign[0] {
		plain = append(plain, '-')
	}
	for _, b := range text {
		if b == mark {
			plain = append(plain, '.')
		} else if isDigit(b) || b == '-' || b|0x20 == 'e' {
			plain = append(plain, b)
		}
	}
	v, err := strconv.ParseFloat(string(plain), bits)
	return v, err == nil
}

// numberFacts says what some numbers need of an inferred type.
type numberFacts uint8

const (
	needsText   numberFacts = 1 << iota // no number type returns it
	needsDouble                         // it is not an integer as written
	needsInt64                          // an integer past 2^53
	needsMark                           // it reads differently, or not at all, in plain notation
)

func (f numberFacts) when(holds bool) numberFacts {
	if holds {
		return f
	}
	return 0
}

func (n *number) facts(text []byte, mark byte) numberFacts {
	var facts numberFacts
	if n.separator == ',' || n.separator == '.' || n.decimal && mark == ',' {
		facts = needsMark
	}
	switch {
	case n.zeroPadded || n.cut || n.sign == '+' && !n.decimal || n.isAddress():
		return facts | needsText
	case n.decimal && !n.survivesDouble(text, mark):
		return facts | needsText
	case n.decimal || n.mantissa == 0 && n.sign == '-':
		return facts | needsDouble
	case n.mantissa <= maxExactInt:
		return facts
	}
	if _, why := n.scaled(0); why != fits {
		return facts | needsText
	}
	return facts | needsInt64
}

// isListLike reports whether a grouped number could as well be a list or a phone
// number, as 101,102,103 and 612 345 678 could.
func (n *number) isListLike() bool {
	if n.groups == 0 || n.lead != 3 || n.decimal || n.sign != 0 {
		return false
	}
	if n.separator != ',' {
		return n.mantissa%1000 != 0 && (n.separator == ' ' || n.separator == '.' && n.groups > 1)
	}
	for rest := n.mantissa; rest > 0; rest /= 1000 {
		if rest%1000 < 100 { // a list's items have no zeros before them
			return false
		}
	}
	return n.groups > 1
}

// isAddress reports whether a grouped number could be an IPv4 address.
func (n *number) isAddress() bool {
	v := n.mantissa
	return n.groups == 3 && n.separator == '.' && !n.decimal && max(v%1e3, v/1e3%1e3, v/1e6%1e3, v/1e9) <= 255
}

// survivesDouble reports whether the nearest double, printed with as many
// digits, is the same decimal.
func (n *number) survivesDouble(text []byte, mark byte) bool {
	mantissa, exponent := n.significant()
	if mantissa == 0 || mantissa < 1e15 && exponent > -290 && exponent < 290 {
		return true
	}
	if _, same, ok := nearestDouble(mantissa, -exponent); ok && same {
		return true
	}
	v, ok := n.float(text, mark, 64)
	var buf [32]byte
	digits := len(strconv.AppendUint(buf[:0], mantissa, 10))
	for _, places := range [...]int{-1, digits - 1} { // the shortest digits are not always the nearest
		var back number
		if ok && back.scan(strconv.AppendFloat(buf[:0], v, 'e', places, 64), '.') {
			if backMantissa, backExponent := back.significant(); mantissa == backMantissa && exponent == backExponent {
				return true
			}
		}
	}
	return false
}

// nearestDouble rounds digits / 10^places, and reports whether the double prints
// back as those digits. It gives up on very large and very small numbers.
//
// A division comes within a step or so of the answer, fraction × 2^exponent. Times
// 10^places / 2^exponent, its error is a small integer, which arithmetic
// modulo 2^64 finds exactly, and one step of the double is 5^places.
func nearestDouble(digits uint64, places int) (v float64, same, ok bool) {
	if uint(places) >= uint(len(powersOfTen)) || digits-1 >= 1<<63-1 {
		return 0, false, false
	}
	const hidden = 1 << 52
	estimate := math.Float64bits(float64(int64(digits)) / powersOfTen[places])
	fraction, shift := int64(estimate%hidden+hidden), 1075-int(estimate>>52)-places
	if shift < 0 {
		return 0, false, false
	}
	step := table.PowersOfFive[places]
	rest := int64(digits<<uint(shift)) - fraction*step
	moved := (2*rest+step)>>63 - (step-2*rest)>>63 // -1, 0 or 1, with no branch to mispredict
	rest -= moved * step
	miss := 2 * max(rest, -rest)
	same = shift > 60 || miss <= 1<<uint(shift)
	return math.Float64frombits(estimate + uint64(moved)), same, miss <= step && uint64(fraction+moved-hidden-1) < hidden-1
}

// nonFinite reads NaN, Inf and Infinity, in any case and with any sign.
func nonFinite(text []byte) (float64, bool) {
	sign := 1
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		sign, text = ','-int(text[0]), text[1:] // '+' and '-' lie either side of ','
	}
	if sameWord(text, "nan") {
		return math.NaN(), true
	}
	return math.Inf(sign), sameWord(text, "inf") || sameWord(text, "infinity")
}

// markOf returns the decimal mark that a setting names.
func markOf(decimal string) byte {
	if decimal == comma {
		return ','
	}
	return '.'
}
