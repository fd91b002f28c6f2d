package tsfile

import (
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
