package table

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"
)

// Short is a cell's text, if that is short, with its length in the last byte.
// Printing a column at a time into Shorts is far faster than printing cell by
// cell, since no value waits for the length of the one before.
type Short [16]byte

// NotShort is the length of a cell that must be printed in the usual way.
const NotShort = 0xff

const shortLength = len(Short{}) - 1

// Len returns the text's length, or NotShort.
func (s *Short) Len() int { return int(s[shortLength]) }

// SetLen sets the text's length, which is at most 15, or NotShort.
func (s *Short) SetLen(n int) { s[shortLength] = byte(n) }

// HasShorts reports whether PrintShorts prints any values of the type.
func (t Type) HasShorts() bool { return t == Bool || t == Int32 || t == Int64 || t == Float64 }

// PrintShorts prints a range of rows as AppendCell does, into every step-th element of dst.
func (c *Column) PrintShorts(dst []Short, step, from, to int) {
	switch c.Type {
	case Bool:
		words := [2]Short{{'f', 'a', 'l', 's', 'e', shortLength: 5}, {'t', 'r', 'u', 'e', shortLength: 4}}
		for i, v := range c.Ints[from:to] {
			dst[i*step] = words[v&1]
		}
	case Int32, Int64:
		printShortInts(dst, step, c.Ints[from:to])
	case Float64:
		printShortFloats(dst, step, c.Floats[from:to])
	default:
		for i := range to - from {
			dst[i*step].SetLen(NotShort)
		}
	}
	if len(c.Null) > 0 {
		for i, null := range c.Null[from:to] {
			if null {
				dst[i*step].SetLen(0)
			}
		}
	}
}

// quads has each number below 10,000 as text in the low half of a word, and
// that text's length in the high half.
type quads struct {
	whole    [1e4]uint64 // without leading zeros
	fraction [1e4]uint64 // as four decimals, of which the length leaves out the trailing zeros
}

var allQuads = sync.OnceValue(func() *quads {
	q := new(quads)
	for n := range uint64(1e4) {
		digits := eightDigits(n)
		word, size := unpadded(digits)
		q.whole[n] = word | uint64(size)<<32
		q.fraction[n] = (digits|zeroDigits)>>32 | uint64(4-bits.LeadingZeros64(digits|1<<32)>>3)<<32
	}
	return q
})

// put writes the text of a quad at an offset below 12, and returns its length.
func (s *Short) put(at uint64, quad uint64) uint64 {
	binary.LittleEndian.PutUint32(s[at:at+4:at+4], uint32(quad))
	return quad >> 32
}

// putEight writes a number below 10^8 at offset 0 or 1, and returns where it ends.
func (q *quads) putEight(s *Short, at, n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	if high == 0 {
		return at + s.put(at, q.whole[n])
	}
	at += s.put(at, q.whole[high])
	s.put(at, q.fraction[n-high*1e4])
	return at + 4
}

func printShortInts(dst []Short, step int, values []int64) {
	q := allQuads()
	for i, v := range values {
		s, n := &dst[i*step], uint64(v)
		if n < 1e4 {
			s.SetLen(int(s.put(0, q.whole[n])))
			continue
		}
		if i > 0 && v == values[i-1] {
			*s = dst[(i-1)*step]
			continue
		}
		sign := n >> 63
		s[0], n = '-', (n^-sign)+sign
		switch {
		case n < 1e8:
			s.SetLen(int(q.putEight(s, sign, n)))
		case n < 1e14:
			high := n / 1e8
			at := q.putEight(s, sign, high)
			binary.LittleEndian.PutUint64(s[at&7:], eightDigits(n-high*1e8)|zeroDigits)
			s.SetLen(int(at) + 8)
		default:
			s.SetLen(NotShort)
		}
	}
}

// printShortFloats prints the plain decimals that have at most four digits after the point.
func printShortFloats(dst []Short, step int, values []float64) {
	q := allQuads()
	for i, v := range values {
		s, at, abs := &dst[i*step], math.Float64bits(v)>>63, math.Abs(v)
		n := int64(abs*1e4 + 0.5)
		if !(abs < 1e7) || float64(n)/1e4 != abs || uint64(n-1) < 9 { // below 0.001 there is an exponent
			s.SetLen(NotShort)
			continue
		}
		whole := uint64(int64(abs))
		s[0] = '-'
		if whole < 1e4 {
			at += s.put(at, q.whole[whole])
		} else {
			at = q.putEight(s, at, whole)
		}
		s[at&15] = '.'
		s.SetLen(int(at + 1 + s.put(at+1, q.fraction[uint64(n)-whole*1e4])))
	}
}
