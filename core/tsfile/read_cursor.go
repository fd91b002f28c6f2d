package tsfile

import (
	"encoding/binary"
	"math"
)

// cursor reads the format's primitives from bytes. Once anything is missing or
// out of range, bad is set and all reads give zeros, so callers check once.
type cursor struct {
	data []byte
	pos  int
	bad  bool
}

func (c *cursor) left() int { return len(c.data) - c.pos }

func (c *cursor) fail() { c.pos, c.bad = len(c.data), true }

func (c *cursor) bytes(n int) []byte {
	if n < 0 || n > c.left() {
		c.fail()
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos]
}

func (c *cursor) u8() byte {
	if c.pos >= len(c.data) {
		c.bad = true
		return 0
	}
	c.pos++
	return c.data[c.pos-1]
}

// fixed reads a big-endian number of up to eight bytes.
func (c *cursor) fixed(size int) (v uint64) {
	field := c.bytes(size)
	if len(field) == 8 {
		return binary.BigEndian.Uint64(field)
	}
	for _, b := range field {
		v = v<<8 | uint64(b)
	}
	return v
}

func (c *cursor) i32() int { return int(int32(c.fixed(4))) }

func (c *cursor) i64() int64 { return int64(c.fixed(8)) }

func (c *cursor) uvar64() uint64 {
	v, n := binary.Uvarint(c.data[c.pos:])
	if n <= 0 {
		c.fail()
		return 0
	}
	c.pos += n
	return v
}

func (c *cursor) svar64() int64 {
	v := c.uvar64()
	return int64(v>>1) ^ -int64(v&1)
}

// uvar reads a count or a size, which Java holds in an int.
func (c *cursor) uvar() int {
	v := c.uvar64()
	if v > math.MaxInt32 {
		c.fail()
		return 0
	}
	return int(v)
}

func (c *cursor) svar() int { return int(int32(c.svar64())) }

// items checks a count of things that each take at least a byte.
func (c *cursor) items(count int) int {
	if count < 0 || count > c.left() {
		c.fail()
		return 0
	}
	return count
}

// varString reads what appendVarString wrote. A null gives nil.
func (c *cursor) varString() []byte {
	n := c.svar()
	if n == -1 {
		return nil
	}
	return c.bytes(n)
}

func (c *cursor) intString() []byte { return c.bytes(c.i32()) }

func (c *cursor) deviceID() DeviceID {
	count := c.items(c.uvar())
	id := make(DeviceID, 0, min(count, 8))
	for ; count > 0 && !c.bad; count-- {
		text := c.varString()
		id = append(id, Segment{Text: string(text), Null: text == nil})
	}
	return id
}

// summary is what a reader needs of the statistics of a page, chunk or series.
type summary struct {
	count      int
	start, end int64
	// first, last and sum are the bits of numbers. Texts have fingerprints, and no sum.
	first, last, sum uint64
}

// objectType is known well enough to be passed over.
const objectType Type = 12

func (c *cursor) statistics(t Type) summary {
	s := summary{count: c.uvar(), start: c.i64(), end: c.i64()}
	switch t {
	case Boolean:
		s.first, s.last, s.sum = c.fixed(1), c.fixed(1), c.fixed(8)
	case Int32, Date, Float, Int64, Timestamp, Double:
		size := t.Bits() / 8
		c.bytes(2 * size)
		s.first, s.last, s.sum = c.fixed(size), c.fixed(size), c.fixed(8)
	case Text, String:
		s.first, s.last = fingerprint(c.intString()), fingerprint(c.intString())
		if t == String {
			c.intString()
			c.intString()
		}
	case Blob, Vector, objectType:
	default:
		c.fail()
	}
	return s
}
