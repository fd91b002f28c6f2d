package expr

import (
	"bytes"
	"cmp"
	"math"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/paulmach/orb"
)

// operator is what a comparison holds for.
type operator struct{ equality, less, greater, orEqual bool }

func operatorNamed(name string) operator {
	return operator{name == "==" || name == "!=", name[0] == '<', name[0] == '>', len(name) == 2 && name[0] != '!'}
}

func (o operator) holds(order int) bool {
	return order < 0 && o.less || order > 0 && o.greater || order == 0 && o.orEqual
}

// comparison is an operator of a converter's predicates, which converts nothing.
func comparison(name string) *definition {
	o := operatorNamed(name)
	return &definition{gives: kindBool, impure: true, operation: takingNull(func(m *machine, args []value) value {
		a, b := args[0], args[1]
		if o.equality {
			return boolOf(m.equal(a, b) == o.orEqual)
		}
		order, ok := m.order(a, b)
		if !ok {
			return m.failToOrder(a, b)
		}
		return boolOf(o.holds(order))
	})}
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
	case a.is(kindText | kindBytes | kindRegex | kindJSON):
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
	return cmp.Or(cmp.Compare(a.whole(), b.whole()), cmp.Compare(a.extra, b.extra)), a.is(kindScalar)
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
