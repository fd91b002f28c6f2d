package tsfile

import (
	"encoding/binary"
	"math/bits"
)

// bitWriter appends bits, most significant first, a word at a time.
type bitWriter struct {
	dst  []byte
	word uint64
	used uint // bits of word, below 64
}

// put writes a value of 1 to 64 bits, which has no bit set above them.
func (w *bitWriter) put(v uint64, width uint) {
	w.used += width
	if w.used < 64 {
		w.word |= v << (-w.used & 63)
		return
	}
	w.flush(v)
}

// flush ends the word with the start of v, and starts the next with the rest.
//
//go:noinline
func (w *bitWriter) flush(v uint64) {
	w.used -= 64
	w.dst = binary.BigEndian.AppendUint64(w.dst, w.word|v>>(w.used&63))
	w.word = v << 1 << (^w.used & 63)
}

// bytes pads the last byte with zeros, and returns all that was written.
func (w *bitWriter) bytes() []byte {
	return binary.BigEndian.AppendUint64(w.dst, w.word)[:len(w.dst)+int(w.used+7)/8]
}

// appendPacked appends each value less a base in width bits, padded to a byte.
func appendPacked(dst []byte, values []int64, base int64, width uint) []byte {
	if width == 0 {
		return dst
	}
	w, mask := bitWriter{dst: dst}, lowBits(width)
	for _, v := range values {
		w.put(uint64(v-base)&mask, width)
	}
	return w.bytes()
}

func lowBits(width uint) uint64 { return 1<<width - 1 }

// appendWord appends the low 32 or all 64 bits of a value.
func appendWord(dst []byte, v int64, size uint) []byte {
	if size == 32 {
		return binary.BigEndian.AppendUint32(dst, uint32(v))
	}
	return binary.BigEndian.AppendUint64(dst, uint64(v))
}

// insertLength puts before dst[start:] its length, as an unsigned varint.
func insertLength(dst []byte, start int) []byte {
	length := uint64(len(dst) - start)
	dst = binary.AppendUvarint(dst, length)
	copy(dst[start+(bits.Len64(length|1)+6)/7:], dst[start:])
	binary.PutUvarint(dst[start:], length)
	return dst
}
