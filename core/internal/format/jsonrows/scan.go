package jsonrows

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"rowmill/core/internal/table"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// specials marks the quotes, backslashes and control characters of a word.
// Only the lowest mark is sure.
func specials(word uint64) uint64 {
	quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
	return ((quotes - ones) | (backslashes - ones) | (word - ones*' ')) &^ word & highs
}

func isSpecial(c byte) bool { return c == '"' || c == '\\' || c < ' ' }
func isBreak(c byte) bool   { return c == '\n' || c == '\r' }
func isSpace(c byte) bool   { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

// plainEnd finds the first byte from i that a JSON string cannot hold as it
// is, or the end of data, and reports whether the bytes before it are ASCII.
func plainEnd(data []byte, i int) (end int, ascii bool) {
	var seen uint64
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		if marks := specials(word); marks != 0 {
			seen |= word & (marks ^ (marks - 1))
			return i + bits.TrailingZeros64(marks)>>3, seen&highs == 0
		}
		seen |= word
	}
	for ; i < len(data) && !isSpecial(data[i]); i++ {
		seen |= uint64(data[i])
	}
	return i, seen&highs == 0
}

// stringEnd returns the offset past the string that opens at i. It checks
// nothing, but gives up at a line end or the end of data, and returns that.
func stringEnd(data []byte, i int) (end int, closed bool) {
	for i++; ; i++ {
		i, _ = plainEnd(data, i)
		switch {
		case i >= len(data):
			return len(data), false
		case data[i] == '"':
			return i + 1, true
		case data[i] == '\\':
			i++
		case isBreak(data[i]):
			return i, false
		}
	}
}

// numberEnd returns the offset past the number at i, or -1 (RFC 8259, section 6).
func numberEnd(data []byte, i int) int {
	if peek(data, i) == '-' {
		i++
	}
	end := digitsEnd(data, i)
	if end == i || data[i] == '0' && end > i+1 {
		return -1
	}
	if peek(data, end) == '.' {
		i = end + 1
		end = digitsEnd(data, i)
		if end == i {
			return -1
		}
	}
	if peek(data, end)|0x20 == 'e' {
		i = end + 1
		if c := peek(data, i); c == '+' || c == '-' {
			i++
		}
		end = digitsEnd(data, i)
		if end == i {
			return -1
		}
	}
	return end
}

func digitsEnd(data []byte, i int) int {
	for uint(i) < uint(len(data)) && data[i]-'0' <= 9 {
		i++
	}
	return i
}

// peek returns the byte at i, or zero outside data.
func peek(data []byte, i int) byte {
	if uint(i) < uint(len(data)) {
		return data[i]
	}
	return 0
}

func skipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
		i++
	}
	return i
}

// skipBlanks passes the white space within a line.
func skipBlanks(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\t') {
		i++
	}
	return i
}

// skipComma passes white space and at most one comma.
func skipComma(data []byte, i int) int {
	i = skipSpace(data, i)
	if peek(data, i) == ',' {
		return skipSpace(data, i+1)
	}
	return i
}

// lineEnd returns the offset of the first CR or LF from i, or the end of data.
func lineEnd(data []byte, i int) int {
	for i < len(data) && !isBreak(data[i]) {
		i++
	}
	return i
}

// skipBreak passes one line end, if there is one at i.
func skipBreak(data []byte, i int) int {
	if peek(data, i) == '\r' {
		i++
	}
	if peek(data, i) == '\n' {
		i++
	}
	return i
}

// extent is what skim learns of a value.
type extent struct {
	end    int  // past the value, or where skim gave up
	closed bool // the value has an end
	depth  int  // its deepest nesting
}

// short reports whether more data might have closed the value.
func (e extent) short(data []byte) bool { return !e.closed && e.end >= len(data) }

// skim finds the end of the value at i by its brackets and quotes alone, so it
// passes damage that leaves them sound, such as NaN or a bad escape. It gives
// up past table.MaxNesting.
func skim(data []byte, i int) (e extent) {
	var closers [table.MaxNesting]byte
	depth := 0
	for i < len(data) && !e.closed {
		switch c := data[i]; c {
		case '"':
			var closed bool
			i, closed = stringEnd(data, i)
			// A quote that is missing turns the rest inside out, which shows here.
			if !closed || depth > 0 && i < len(data) && !endsWord(data[i]) {
				e.end = i
				return e
			}
		case '{', '[':
			e.depth = max(e.depth, depth+1)
			if depth == len(closers) {
				e.end = i
				return e
			}
			closers[depth] = closerOf(c)
			depth++
			i++
		case '}', ']':
			if depth == 0 || closers[depth-1] != c {
				e.end = i
				return e
			}
			depth--
			i++
		default:
			for i++; depth == 0 && i < len(data) && !endsWord(data[i]); {
				i++
			}
		}
		e.closed = depth == 0
	}
	e.end = i
	return e
}

func endsWord(c byte) bool { return c == ',' || c == ':' || c == '}' || c == ']' || isSpace(c) }

// closerOf turns { into } and [ into ].
func closerOf(opener byte) byte { return opener + 2 }

// membersOf yields the quoted keys and the values of the object that starts
// data, or the elements of the array, as far as its brackets are sound. The last
// value may be cut short.
func membersOf(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for i := skipSpace(data, 1); i < len(data) && data[i] != closerOf(data[0]); {
			var key []byte
			if data[0] == '{' {
				end, _ := stringEnd(data, i)
				key, i = data[i:end], skipSpace(data, end)
				if key[0] != '"' || peek(data, i) != ':' {
					return
				}
				i = skipSpace(data, i+1)
			}
			e := skim(data, i)
			if e.end == i || !yield(key, data[i:e.end]) || !e.closed {
				return
			}
			i = skipComma(data, e.end)
		}
	}
}
