package regions

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shape is what a value looks like. It is much looser than a type: it only
// has to tell data from names, and whole values from pieces of them.
type Shape uint8

// The shapes.
const (
	Empty   Shape = iota
	Missing       // NA, a dash
	Text
	Number // also £1,200.50, 12% and <5
	Moment // a date or a time of day
	Truth
	shapeCount
)

// Typed reports whether the shape is that of a value other than text.
func (s Shape) Typed() bool { return s >= Number }

// longestTyped is the length past which a value counts as text.
const longestTyped = 48

// ShapeOf takes a value without the spaces around it.
func ShapeOf(cell []byte) Shape {
	switch {
	case len(cell) == 0:
		return Empty
	case len(cell) > longestTyped:
		return Text
	case looksLikeNumber(cell):
		return Number
	case looksLikeMoment(cell):
		return Moment
	case isOneOf(cell, "true", "false"):
		return Truth
	case isOneOf(cell, "-", "--", "---", ".", "..", "?", "*", "n/a", "#n/a", "null", "nan", "none", "inf", "-inf", `\N`), string(cell) == "NA":
		return Missing
	}
	return Text
}

func isOneOf(cell []byte, words ...string) bool {
	for _, word := range words {
		if len(cell) == len(word) && cell[0]|0x20 == word[0]|0x20 && strings.EqualFold(string(cell), word) {
			return true
		}
	}
	return false
}

func isDecimalDigit(b byte) bool { return '0' <= b && b <= '9' }

func leadingDigits(text []byte) int {
	n := 0
	for n < len(text) && isDecimalDigit(text[n]) {
		n++
	}
	return n
}

func looksLikeNumber(cell []byte) bool {
	if !isDecimalDigit(cell[0]) || !isDecimalDigit(cell[len(cell)-1]) {
		cell = bytes.TrimFunc(cell, func(r rune) bool {
			return r < 'A' && strings.ContainsRune("+-<>=$%()., ", r) || r > unicode.MaxASCII && (r == '−' || unicode.Is(unicode.Sc, r))
		})
	}
	for marks := 0; ; marks++ {
		n := leadingDigits(cell)
		if n == 0 {
			return false
		}
		cell = cell[n:]
		if len(cell) == 0 {
			return true
		}
		switch mark := cell[0]; {
		case marks > 0 && n != 3 && mark|0x20 != 'e': // only thousands come between two marks
			return false
		case mark == '.', mark == ',', (mark == ' ' || mark == '\'') && leadingDigits(cell[1:]) == 3:
			cell = cell[1:]
		case mark|0x20 == 'e':
			cell = bytes.TrimLeft(cell[1:], "+-")
			return len(cell) > 0 && leadingDigits(cell) == len(cell)
		default:
			return false
		}
	}
}

// looksLikeMoment takes groups of digits and month names, joined as in dates.
func looksLikeMoment(cell []byte) bool {
	numbers, months, clock := 0, 0, false
	for i := 0; i < len(cell); {
		start := i
		switch b := cell[i]; {
		case isDecimalDigit(b):
			i += leadingDigits(cell[i:])
			numbers++
			clock = clock || i-start == 8 && i < len(cell) && cell[i] == 'T' // 20240131T1200
		case 'a' <= b|0x20 && b|0x20 <= 'z':
			for i < len(cell) && 'a' <= cell[i]|0x20 && cell[i]|0x20 <= 'z' {
				i++
			}
			word := cell[start:i]
			if isOneOf(word[:min(len(word), 3)], "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec") {
				months++
			} else if numbers == 0 || !isOneOf(word, "t", "z", "am", "pm", "utc", "gmt") {
				return false
			}
		case strings.IndexByte("-/.:+ ", b) >= 0, b == ',' && (clock && numbers >= 3 || months > 0):
			clock = clock || b == ':'
			i++
		default:
			return false
		}
	}
	joined := months > 0 || bytes.ContainsAny(cell, "-/.:")
	return joined && (numbers+months >= 3 || numbers == 2 && clock || numbers == 1 && months == 1 && bytes.ContainsAny(cell, "-/"))
}

// wholeNumber returns the value of up to six digits.
func wholeNumber(cell []byte) (value int, ok bool) {
	if len(cell) == 0 || len(cell) > 6 || leadingDigits(cell) < len(cell) {
		return 0, false
	}
	for _, b := range cell {
		value = value*10 + int(b-'0')
	}
	return value, true
}

// Trim is bytes.TrimSpace, with a quick way out for most values.
func Trim(cell []byte) []byte {
	if n := len(cell); n == 0 || ' ' < cell[0] && cell[0] < utf8.RuneSelf && ' ' < cell[n-1] && cell[n-1] < utf8.RuneSelf {
		return cell
	}
	return bytes.TrimSpace(cell)
}
