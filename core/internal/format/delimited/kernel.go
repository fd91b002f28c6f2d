package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"
)

// overrun is how far past a range the copying kernels may read and write.
const overrun = 32

// mark describes 64 bytes of a Block, with bit i for byte i.
type mark struct {
	events uint64 // quotes, CR, LF and the watched byte
	delims uint64
	before int // delimiters in the marks before this one
}

// alphabet is the bytes that marks are made of, beside CR and LF.
type alphabet struct{ delim, quote, watch byte }

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
	lows  = 0x7F7F7F7F7F7F7F7F
)

// nonzero sets the high bit of each byte of x that is not zero, and leaves
// the other bits undefined.
func nonzero(x uint64) uint64 { return (x&lows + lows) | x }

// gather packs the inverted high bits of x's bytes into 8 bits.
func gather(x uint64) uint64 { return (^x & highs) * 0x0002040810204081 >> 56 }

// classifyPortable sets events and delims for src, which has 64 bytes a mark.
func classifyPortable(dst []mark, src []byte, a alphabet) {
	delim, quote, watch := uint64(a.delim)*ones, uint64(a.quote)*ones, uint64(a.watch)*ones
	for i := range dst {
		var events, delims uint64
		group := (*[64]byte)(src[i*64:])
		for at := 56; at >= 0; at -= 8 {
			x := binary.LittleEndian.Uint64(group[at:])
			events = events<<8 | gather(nonzero(x^quote)&nonzero(x^watch)&nonzero(x^('\n'*ones))&nonzero(x^'\r'*ones))
			delims = delims<<8 | gather(nonzero(x^delim))
		}
		dst[i].events, dst[i].delims = events, delims
	}
}

// cursor is an unchecked view of a slice, for the fast lanes. Their callers
// keep every offset within the marked bytes, which end overrun before the slice.
type cursor struct{ base unsafe.Pointer }

func cursorOn[T any](slice []T) cursor { return cursor{unsafe.Pointer(unsafe.SliceData(slice))} }

func (c cursor) at(pos int) byte           { return *(*byte)(unsafe.Add(c.base, pos)) }
func (c cursor) set(pos int, value byte)   { *(*byte)(unsafe.Add(c.base, pos)) = value }
func (c cursor) bytes8(pos int) *[8]byte   { return (*[8]byte)(unsafe.Add(c.base, pos)) }
func (c cursor) bytes16(pos int) *[16]byte { return (*[16]byte)(unsafe.Add(c.base, pos)) }

// mark returns the mark that holds a position.
func (c cursor) mark(pos int) *mark {
	return (*mark)(unsafe.Add(c.base, uintptr(pos>>6)*unsafe.Sizeof(mark{})))
}

// nextEvent returns the first event at or after pos. A closing mark that is
// all events ends the search.
func (c cursor) nextEvent(pos int) int {
	for {
		if events := c.mark(pos).events >> (pos & 63); events != 0 {
			return pos + bits.TrailingZeros64(events)
		}
		pos = pos&^63 + 64
	}
}

// delimsBefore counts the delimiters before pos.
func (c cursor) delimsBefore(pos int) int {
	m := c.mark(pos)
	return m.before + bits.OnesCount64(m.delims&(1<<(pos&63)-1))
}

// swapPortable copies src[from:to] to dst[out:] with every old byte xored by flip.
func swapPortable(dst cursor, out int, src cursor, from, to int, old, flip byte) {
	for olds := uint64(old) * ones; from < to; from, out = from+8, out+8 {
		x := binary.LittleEndian.Uint64(src.bytes8(from)[:])
		binary.LittleEndian.PutUint64(dst.bytes8(out)[:], x^(^nonzero(x^olds)&highs>>7)*uint64(flip))
	}
}

// copyShort copies src[from:to] to dst[out:] without a call.
func copyShort(dst cursor, out int, src cursor, from, to int) {
	for ; from < to; from, out = from+16, out+16 {
		*dst.bytes16(out) = *src.bytes16(from)
	}
}

// chunkEnd returns where a piece of text that is checked at once ends, between two characters.
func chunkEnd(data []byte, from int) int {
	to := min(from+2048, len(data))
	for back := 0; back < utf8.UTFMax-1 && to < len(data) && !utf8.RuneStart(data[to]); back++ {
		to--
	}
	return to
}

// screenPortable reports whether data[from:to] may hold a byte past ASCII, and
// whether it may hold a NUL or a backslash.
func screenPortable(data []byte, from, to int) (high, rare bool) {
	return true, bytes.IndexByte(data[from:to], 0) >= 0 || bytes.IndexByte(data[from:to], '\\') >= 0
}

// firstInvalid returns the offset of the first byte from a line's start on that
// is not UTF-8, or len(data).
func firstInvalid(data []byte, from int) int { return firstUnusual(data, from, nil) }

// firstUnusual is firstInvalid, but also stops where findRare does. That gets each
// range that has a NUL or a backslash, and returns its end to go on.
func firstUnusual(data []byte, from int, findRare func(from, to int) int) int {
	for high := false; from < len(data); {
		to := chunkEnd(data, from)
		stop, valid, rare := to, true, false
		if !high { // text that has left ASCII once seldom returns to it
			high, rare = screen(data, from, to)
		}
		if high {
			valid, rare = plainlyValid(data, from, to)
		}
		if rare && findRare != nil {
			stop = findRare(from, to)
		}
		if !valid && !utf8.Valid(data[from:to]) {
			for from < stop {
				r, size := utf8.DecodeRune(data[from:])
				if r == utf8.RuneError && size == 1 {
					return from
				}
				from += size
			}
		}
		if stop < to {
			return stop
		}
		from = max(from, to)
	}
	return from
}

// lead returns the first two bytes of a record's first value.
func (c cursor) lead(pos int) (first, second byte) {
	if c.at(pos) == '"' {
		pos++
	}
	return c.at(pos), c.at(pos + 1)
}
