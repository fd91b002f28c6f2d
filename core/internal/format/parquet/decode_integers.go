package parquet

import (
	"encoding/binary"

	"rowmill/core/internal/format/columnar"
)

// padding is the spare capacity that a page has, so that any bits of it can be loaded as a word.
const padding = 16

func errValues() error { return columnar.Damaged("a page's values do not match its header") }

// fill sets each element, by long copies, which in wasm are far faster than a loop.
func fill[T any](s []T, value T) {
	done := min(len(s), 16)
	for i := range done {
		s[i] = value
	}
	for ; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}

// hybrid reads the RLE and bit-packing hybrid, and can stop anywhere.
type hybrid struct {
	data  []byte // after the run under way
	width int

	left   int    // values of the run
	value  int32  // if it repeats
	packed []byte // or else, with its padding
	bit    int
}

func (h *hybrid) reset(data []byte, width int) { *h = hybrid{data: data, width: width} }

// nextRun reports whether there is a run with values left.
func (h *hybrid) nextRun() bool {
	for h.left == 0 {
		header, size := binary.Uvarint(h.data)
		if size <= 0 || header>>32 != 0 {
			return false
		}
		h.data, h.left, h.value, h.packed, h.bit = h.data[size:], int(header>>1), 0, nil, 0
		switch stored := (h.width + 7) / 8; {
		case header&1 == 1 && h.width == 0:
			h.left *= 8
		case header&1 == 1:
			stored = min(h.left*h.width, len(h.data)) // some writers leave out the last group's padding
			h.left, h.packed, h.data = stored*8/h.width, h.data[:stored+padding], h.data[stored:]
		case stored > len(h.data):
			h.left = 0
			return false
		default:
			h.value = int32(binary.LittleEndian.Uint64(h.data[:8]) & (1<<(8*stored) - 1))
			h.data = h.data[stored:]
		}
	}
	return true
}

// read fills dst, and reports whether there were enough values.
func (h *hybrid) read(dst []int32) bool {
	for len(dst) > 0 && h.nextRun() {
		n := min(h.left, len(dst))
		if h.packed == nil {
			fill(dst[:n], h.value)
		} else {
			unpack(dst[:n], h.packed, uint(h.bit), uint(h.width))
		}
		dst, h.left, h.bit = dst[n:], h.left-n, h.bit+n*h.width
	}
	return len(dst) == 0
}

func unpack(dst []int32, packed []byte, bit, width uint) {
	mask, shift := uint64(1)<<width-1, width&63
	for ; len(dst) >= 4 && width <= 14; dst, bit = dst[4:], bit+4*width { // any load has 57 whole bits
		at := bit >> 3
		first := binary.LittleEndian.Uint64(packed[at:at+8:at+8]) >> (bit & 7)
		second := first >> shift
		third := second >> shift
		dst[0], dst[1], dst[2], dst[3] = int32(first&mask), int32(second&mask), int32(third&mask), int32(third>>shift&mask)
	}
	for i := range dst {
		at := bit >> 3
		dst[i] = int32(binary.LittleEndian.Uint64(packed[at:at+8:at+8]) >> (bit & 7) & mask)
		bit += width
	}
}

// skip passes over n values, and reports whether there were so many.
func (h *hybrid) skip(n int) bool {
	for n > 0 && h.nextRun() {
		passed := min(h.left, n)
		n, h.left, h.bit = n-passed, h.left-passed, h.bit+passed*h.width
	}
	return n == 0
}

// skipRun passes over the next n values if they are one run of a value.
func (h *hybrid) skipRun(n int, value int32) bool {
	return h.nextRun() && h.packed == nil && h.value == value && h.left >= n && h.skip(n)
}

// deltas reads DELTA_BINARY_PACKED, and can stop anywhere.
type deltas struct {
	data                   []byte // after the miniblock under way
	miniblocks, miniValues int
	left                   int // values in all
	first                  bool
	last, least            int64

	widths      []byte // of the block's later miniblocks
	packed      []byte
	width, bit  uint
	inMiniblock int // values left
}

// reset reads the header, and reports whether it is valid.
func (d *deltas) reset(data []byte) bool {
	var header [3]uint64
	for i := range header {
		value, size := binary.Uvarint(data)
		if size <= 0 || value>>31 != 0 {
			return false
		}
		header[i], data = value, data[size:]
	}
	first, size := binary.Varint(data)
	if size <= 0 || header[0] == 0 || header[1] == 0 || header[0]%(8*header[1]) != 0 {
		return false
	}
	*d = deltas{data: data[size:], miniblocks: int(header[1]), miniValues: int(header[0] / header[1]), left: int(header[2]), first: true, last: first}
	return true
}

func (d *deltas) nextMiniblock() bool {
	if len(d.widths) == 0 {
		least, size := binary.Varint(d.data)
		if size <= 0 || d.miniblocks > len(d.data)-size {
			return false
		}
		d.least, d.widths, d.data = least, d.data[size:size+d.miniblocks], d.data[size+d.miniblocks:]
	}
	d.width, d.bit, d.widths, d.inMiniblock = uint(d.widths[0]), 0, d.widths[1:], min(d.miniValues, d.left)
	stored := min(d.miniValues/8*int(d.width), len(d.data))
	d.packed, d.data = d.data[:stored+padding], d.data[stored:]
	return d.width <= 64 && d.inMiniblock*int(d.width) <= 8*stored
}

// read fills dst, and reports whether there were enough values.
func (d *deltas) read(dst []int64) bool {
	if len(dst) > d.left {
		return false
	}
	if d.first && len(dst) > 0 {
		dst[0], dst, d.first, d.left = d.last, dst[1:], false, d.left-1
	}
	for len(dst) > 0 {
		if d.inMiniblock == 0 && !d.nextMiniblock() {
			return false
		}
		n, mask := min(d.inMiniblock, len(dst)), uint64(1)<<d.width-1
		last, bit := d.last, d.bit
		for i := range dst[:n] {
			nine := d.packed[bit>>3:][:9]
			delta := binary.LittleEndian.Uint64(nine)>>(bit&7) | uint64(nine[8])<<1<<(63-bit&7)
			last += d.least + int64(delta&mask)
			dst[i], bit = last, bit+d.width
		}
		dst, d.last, d.bit, d.inMiniblock, d.left = dst[n:], last, bit, d.inMiniblock-n, d.left-n
	}
	return true
}

// rest returns what follows the values of deltas that were just reset.
func (d deltas) rest() ([]byte, bool) {
	for d.left--; d.left > 0; d.left -= d.inMiniblock {
		if !d.nextMiniblock() {
			return nil, false
		}
	}
	return d.data, true
}
