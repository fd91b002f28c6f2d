package expr

import (
	"math"

	"rowmill/core/internal/table"
)

// kind is the type of a value. Kinds are bits, so that a kind can also be the
// set of those that an expression may give. Null is the empty set.
type kind uint32

const kindNull kind = 0

const (
	kindText     kind = 1 << iota // a span of a buffer
	kindBytes                     // a span of a buffer
	kindBool                      // 0 or 1
	kindInt                       // an int64 that fits 32 bits
	kindLong                      // an int64
	kindFloat                     // a float64 that fits 32 bits
	kindDouble                    // a float64
	kindDate                      // milliseconds since 1970
	kindWall                      // milliseconds since 1970 on a clock whose zone is not known
	kindDay                       // as kindWall, at midnight
	kindClock                     // milliseconds since midnight
	kindPoint                     // an index of machine.points
	kindGeometry                  // an index of machine.geometries
	kindList                      // a span of machine.items
	kindMap                       // a span of machine.items: key, value, key, value
	kindRegex                     // its source, as a span of a buffer
	kindJSON                      // valid JSON with no white space around it, as a span of a buffer
	kindFault                     // an index of machine.faults

	kindWhole     = kindInt | kindLong
	kindReal      = kindFloat | kindDouble
	kindNumber    = kindWhole | kindReal
	kindTime      = kindDate | kindWall | kindDay
	kindScalar    = kindBool | kindNumber | kindTime | kindClock
	kindSpatial   = kindPoint | kindGeometry
	kindContainer = kindList | kindMap
)

// value is one cell. The zero value is null.
type value struct {
	kind kind
	// extra is the buffer that a span is of, or a date's nanoseconds past its
	// millisecond, which only input columns have.
	extra uint32
	bits  uint64
}

func (v value) is(kinds kind) bool { return v.kind&kinds != 0 }
func (v value) isNull() bool       { return v.kind == kindNull }
func (v value) whole() int64       { return int64(v.bits) }
func (v value) real() float64      { return math.Float64frombits(v.bits) }
func (v value) span() table.Span   { return table.Span{Start: uint32(v.bits), End: uint32(v.bits >> 32)} }

// number widens any kind of number.
func (v value) number() float64 {
	if v.is(kindWhole) {
		return float64(v.whole())
	}
	return v.real()
}

// part returns bytes from to to of a text.
func (v value) part(from, to int) value {
	start := uint32(v.bits)
	return spanOf(v.kind, v.extra, start+uint32(from), start+uint32(to))
}

// within returns a part of a text, given as a slice of its bytes.
func (v value) within(bytes, part []byte) value {
	from := cap(bytes) - cap(part)
	return v.part(from, from+len(part))
}

func spanOf(k kind, buffer, start, end uint32) value {
	return value{k, buffer, uint64(start) | uint64(end)<<32}
}

func wholeOf(k kind, n int64) value  { return value{kind: k, bits: uint64(n)} }
func realOf(k kind, f float64) value { return value{kind: k, bits: math.Float64bits(f)} }

func boolOf(b bool) value {
	if b {
		return value{kind: kindBool, bits: 1}
	}
	return value{kind: kindBool}
}

// shape is what is known of an expression's values before it runs.
type shape struct {
	kinds kind
	items kind // of items and map values, at any depth
	keys  kind // of map keys, at any depth
	depth int  // of lists and maps within each other
	// unit is the finest that its times need, from Millis on.
	unit table.Unit
}

func (s shape) or(o shape) shape {
	return shape{s.kinds | o.kinds, s.items | o.items, s.keys | o.keys, max(s.depth, o.depth), max(s.unit, o.unit)}
}

// listed is the shape of a list of such values.
func (s shape) listed() shape { return shape{kindList, s.kinds | s.items, s.keys, s.depth + 1, s.unit} }

// item is the shape of what such a list or map holds.
func (s shape) item() shape {
	if s.items&kindContainer == 0 {
		return shape{kinds: s.items, unit: s.unit}
	}
	return shape{s.items, s.items, s.keys, s.depth - 1, s.unit}
}
