package expr

import (
	"bytes"
	"cmp"
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/paulmach/orb"
)

// comparison is an operator of predicates. A loose one, for filters, first
// reads a text as the type that it is compared with, and orders any numbers.
func comparison(operator string, loose bool) *definition {
	equality, less, greater := operator == "==" || operator == "!=", operator[0] == '<', operator[0] == '>'
	orEqual := len(operator) == 2 && operator[0] != '!'
	apply := func(m *machine, args []value) value {
		a, b := args[0], args[1]
		if loose {
			a = m.readLike(a, b)
			if a.is(kindFault) {
				return a
			}
			b = m.readLike(b, a)
			if b.is(kindFault) {
				return b
			}
		}
		if equality {
			return boolOf(m.equal(a, b) == orEqual)
		}
		order, ok := m.order(a, b)
		if loose && a.is(kindNumber) && b.is(kindNumber) {
			if order, ok = compareNumbers(a, b); !ok {
				return boolOf(false)
			}
		}
		if !ok {
			return m.failToOrder(a, b)
		}
		return boolOf(order < 0 && less || order > 0 && greater || order == 0 && orEqual)
	}
	return &definition{gives: kindBool, impure: true, operation: operation{onNull: nullIsTaken, apply: apply}}
}

// readLike converts a text to the kind of another value, and a double to the
// precision of a float, so that a float column can equal 0.1.
func (m *machine) readLike(v, other value) value {
	switch {
	case v.kind == kindDouble && other.kind == kindFloat:
		return toFloat(m, v)
	case v.kind != kindText:
		return v
	case other.is(kindNumber):
		if n, ok := parseWhole(m.bytes(v)); ok {
			return wholeOf(kindLong, n)
		}
		return m.readLike(toDouble(m, v), other)
	case other.kind == kindBool:
		return toBoolean(m, v)
	case other.kind == kindDate:
		return readISODate(m, v)
	}
	return v
}

func (m *machine) failToOrder(a, b value) value {
	if b.isNull() {
		a = b
	}
	if a.isNull() {
		return m.fail(a, "has no order")
	}
	return m.fail(a, "cannot be ordered against the other value, which must be of the same type")
}

// compareNumbers orders by value. It is false if either is NaN.
func compareNumbers(a, b value) (int, bool) {
	if a.is(kindWhole) && b.is(kindWhole) {
		return cmp.Compare(a.whole(), b.whole()), true
	}
	x, y := a.number(), b.number()
	return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
}

// equal is Scala's ==, which compares numbers by value across types.
func (m *machine) equal(a, b value) bool {
	if a.is(kindNumber) && b.is(kindNumber) {
		order, ok := compareNumbers(a, b)
		return ok && order == 0
	}
	return m.same(a, b)
}

// same is Java's equals, for which the types must match.
func (m *machine) same(a, b value) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.is(kindText | kindBytes | kindRegex):
		return bytes.Equal(m.bytes(a), m.bytes(b))
	case a.is(kindSpatial):
		return orb.Equal(m.geometry(a), m.geometry(b))
	case a.is(kindContainer):
		xs, ys := m.contents(a), m.contents(b)
		// Lists that share their items can be vast, so looking takes room.
		m.limit -= len(xs)
		if len(xs) != len(ys) || m.full() {
			return false
		}
		for i, x := range xs {
			if !m.same(x, ys[i]) {
				return false
			}
		}
		return true
	}
	return a == b
}

// order is Java's compareTo. It is false unless both are of one ordered type.
func (m *machine) order(a, b value) (int, bool) {
	switch {
	case a.kind != b.kind:
		return 0, false
	case a.is(kindText):
		return compareUTF16(m.bytes(a), m.bytes(b)), true
	case a.is(kindReal):
		return cmp.Compare(totalOrder(a.real()), totalOrder(b.real())), true
	}
	return cmp.Or(cmp.Compare(a.whole(), b.whole()), cmp.Compare(a.extra, b.extra)), a.is(kindWhole | kindDate | kindBool)
}

// totalOrder puts -0.0 before 0.0, and NaN last.
func totalOrder(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	bits := int64(math.Float64bits(f))
	return bits ^ int64(uint64(bits>>63)>>1)
}

func compareUTF16(a, b []byte) int {
	for len(a) > 0 && len(b) > 0 {
		x, size := utf8.DecodeRune(a)
		if y, _ := utf8.DecodeRune(b); x != y {
			return cmp.Or(cmp.Compare(firstUnit(x), firstUnit(y)), cmp.Compare(x, y))
		}
		a, b = a[size:], b[min(size, len(b)):]
	}
	return cmp.Compare(len(a), len(b))
}

func firstUnit(r rune) rune {
	if r > 0xFFFF {
		r, _ = utf16.EncodeRune(r)
	}
	return r
}
