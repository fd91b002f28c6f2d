package tsfile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// endWord is the value that ends a Gorilla or Chimp stream: Java's NaN, or the
// least integer.
func endWord(t Type) int64 {
	switch t {
	case Float:
		return 0x7FC00000
	case Double:
		return 0x7FF8 << 48
	}
	return -1 << (t.Bits() - 1)
}

// endStream adds the byte that readers fetch after one that is full.
func (w *bitWriter) endStream() []byte {
	w.put(0, 1)
	return w.bytes()
}

// appendGorilla takes words that close with the endWord.
func appendGorilla(dst []byte, words []int64, size uint) []byte {
	w, mask, countBits := bitWriter{dst: dst}, lowBits(size), uint(bits.Len(size-1))
	previous := words[0]
	w.put(uint64(previous)&mask, size)
	var window uint64 // the bits that may differ without a new header
	var length, trailing uint
	for _, v := range words[1:] {
		xor := uint64(v^previous) & mask
		previous = v
		if xor == 0 {
			w.put(0, 1)
			continue
		}
		if xor&^window == 0 {
			w.put(0b10, 2)
		} else {
			top := uint(bits.Len64(xor))
			trailing = uint(bits.TrailingZeros64(xor))
			length = top - trailing
			window = lowBits(length) << trailing
			w.put(uint64((0b11<<countBits|(size-top))<<countBits|(length-1)), 2+2*countBits)
		}
		w.put(xor>>(trailing&63), length)
	}
	return w.endStream()
}

// chimp finds an earlier value that ends in the same bits.
type chimp struct {
	latest [1 << 14]uint16 // by a value's low bits, its last place in the page
}

// append takes words that close with the endWord.
func (c *chimp) append(dst []byte, words []int64, size uint) []byte {
	// Leading zeros are rounded down to one of eight counts.
	const counts, codes = "\x00\x08\x0c\x10\x12\x14\x16\x18", "0000000011112222334455667"
	w, mask := bitWriter{dst: dst}, lowBits(size)
	ring, lengthBits := int(2*size), uint(bits.Len(size-1))
	ringBits := lengthBits + 1
	keyMask := int64(lowBits(lengthBits + ringBits + 1))
	w.put(uint64(words[0])&mask, size)
	const none = 65
	leading := uint(none)
	for i := 1; i < len(words); i++ {
		v := words[i]
		c.latest[words[i-1]&keyMask] = uint16(i - 1)
		// An entry left by another page points ahead, or at other low bits.
		from := int(c.latest[v&keyMask])
		alike := from < i && i-from <= ring && (words[from]^v)&keyMask == 0
		if !alike {
			from = i - 1
		}
		xor := uint64(v^words[from]) & mask
		code := uint64(codes[min(size-uint(bits.Len64(xor)), 24)] - '0')
		zeros := uint(counts[code])
		switch slot := uint64(from % ring); {
		case xor == 0:
			w.put(slot, 2+ringBits)
			leading = none
		case alike:
			trailing := uint(bits.TrailingZeros64(xor))
			length := size - zeros - trailing
			w.put(((1<<ringBits|slot)<<3|code)<<lengthBits|uint64(length), 5+ringBits+lengthBits)
			w.put(xor>>trailing, length)
			leading = none
		case zeros == leading:
			w.put(0b10, 2)
			w.put(xor, size-zeros)
		default:
			w.put(0b11<<3|code, 5)
			w.put(xor, size-zeros)
			leading = zeros
		}
	}
	return w.endStream()
}

func wordToFloat(word int64, t Type) float64 {
	if t == Float {
		return float64(math.Float32frombits(uint32(word)))
	}
	return math.Float64frombits(uint64(word))
}

func floatToWord(v float64, t Type) int64 {
	if t == Float {
		return int64(math.Float32bits(float32(v)))
	}
	return int64(math.Float64bits(v))
}

// appendScaling appends to dst how a page's floats became the integers that it
// appends to integers. If they do not all scale, all are marked as raw bits.
func appendScaling(dst []byte, integers, words []int64, t Type) ([]byte, []int64) {
	scaled, decimals, exact := scale(integers, words, t)
	if !exact {
		const twoBitmaps = math.MaxInt32 - 1
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, twoBitmaps), uint64(len(words)))
		dst = append(dst, make([]byte, len(words)/8+1)...)
		for left := len(words); left >= 0; left -= 8 {
			dst = append(dst, byte(lowBits(uint(min(left, 8)))))
		}
		scaled, decimals = scaled[:0], 0
		for _, word := range words {
			scaled = append(scaled, word<<(64-t.Bits())>>(64-t.Bits()))
		}
	}
	return append(dst, byte(decimals)), scaled
}

// scale appends floats as integers times ten to the least power from which all
// of them return bit for bit. Integers and powers stay within the type's own
// precision, so that it does not matter in which width a reader divides.
func scale(dst, words []int64, t Type) (scaled []int64, decimals int, exact bool) {
	limit, mostDecimals := float64(1<<53), 18
	if t == Float {
		limit, mostDecimals = 1<<24, 10
	}
	power := 1.0
	for len(dst) < len(words) {
		word := words[len(dst)]
		whole := math.RoundToEven(wordToFloat(word, t) * power)
		switch {
		case !(math.Abs(whole) <= limit) || decimals > mostDecimals:
			return dst, 0, false
		case floatToWord(float64(int64(whole))/power, t) == word:
			dst = append(dst, int64(whole))
		default:
			dst, decimals, power = dst[:0], decimals+1, power*10
		}
	}
	return dst, decimals, true
}
