package tsfile

import (
	"encoding/binary"
	"slices"
)

// bitSource is a page as big-endian words, so that any 64 bits take two loads.
// Zero words follow, so a decoder need only check its position once per value.
type bitSource []uint64

const bitSourcePadding = 4

func (w bitSource) load(data []byte) bitSource {
	whole := len(data) / 8
	w = slices.Grow(w[:0], whole+1+bitSourcePadding)[:whole+1+bitSourcePadding]
	for i := range w[:whole] {
		w[i] = binary.BigEndian.Uint64(data[8*i:])
	}
	clear(w[whole:])
	for i, b := range data[8*whole:] {
		w[whole] |= uint64(b) << (56 - 8*i)
	}
	return w
}

// peek returns the 64 bits from a bit position on.
func (w bitSource) peek(pos uint) uint64 {
	return w[pos>>6]<<(pos&63) | w[pos>>6+1]>>1>>(^pos&63)
}

// field returns from 1 to 64 bits as a number.
func (w bitSource) field(pos, width uint) uint64 { return w.peek(pos) >> (-width & 63) }

// numberSource decodes the values of a page that are numbers. Each method fills
// dst and sets bad if it cannot. Of a 32-bit value only the low half is right.
type numberSource struct {
	cursor
	bits  bitSource
	width uint // 32 or 64
}

// packed reads numbers of a width into dst, from size bytes.
func (in *numberSource) packed(dst []int64, width uint, size int) {
	pos, bits := uint(in.pos)*8, in.bits
	in.bytes(size)
	if in.bad || width > in.width {
		in.fail()
		return
	}
	if width == 0 {
		clear(dst)
		return
	}
	for i := range dst {
		dst[i] = int64(bits.field(pos, width))
		pos += width
	}
}

// bitRange returns the positions of the next bit and of the end.
func (in *numberSource) bitRange() (pos, end uint) { return uint(in.pos) * 8, uint(len(in.data)) * 8 }
