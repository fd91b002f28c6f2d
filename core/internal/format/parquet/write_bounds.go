package parquet

import (
	"bytes"
	"math"

	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// bounds finds the least and the greatest value, in the order of their type.
type bounds struct {
	field       table.Field
	found       bool
	low, high   int64 // of words, as their ranks
	least, most []byte
}

func (b *bounds) reset(f table.Field) {
	*b = bounds{field: f, low: math.MaxInt64, high: math.MinInt64, least: b.least, most: b.most}
}

// rank maps a word to one that is in order as a signed integer, and back.
func rank(word, flip, flipNegative int64) int64 { return word ^ flip ^ word>>63&flipNegative }

func (b *bounds) flips() (flip, flipNegative int64) {
	if b.field.Type.HasFloats() {
		return 0, math.MaxInt64
	} else if b.field.Form == table.Unsigned {
		return math.MinInt64, 0
	}
	return 0, 0
}

func (b *bounds) add(v *columnar.Vector) {
	low, high := b.low, b.high
	flip, flipNegative := b.flips()
	for _, word := range v.Words {
		ranked := rank(word, flip, flipNegative)
		low, high = min(low, ranked), max(high, ranked)
	}
	b.low, b.high, b.found = low, high, b.found || len(v.Words) > 0
	for i := range v.Spans {
		value := v.Bytes(i)
		if !b.found || b.before(value, b.least) {
			b.least = append(b.least[:0], value...)
		}
		if !b.found || b.before(b.most, value) {
			b.most = append(b.most[:0], value...)
		}
		b.found = true
	}
}

func (b *bounds) before(x, y []byte) bool {
	switch {
	case len(x) == 0 || len(y) == 0:
		return len(x) < len(y)
	case x[0] == y[0]:
		return bytes.Compare(x, y) < 0
	case b.field.Form == table.Decimal:
		return int8(x[0]) < int8(y[0])
	}
	return x[0] < y[0]
}

// statistics leaves out bounds that are long, and those of floats with a NaN, which readers order in different ways.
func (b *bounds) statistics(l *leaf, nulls int) spec.Statistics {
	const longest = 1024
	s := spec.Statistics{NullCount: int64(nulls)}
	if !b.found || l.hasStrings() && max(len(b.least), len(b.most)) > longest {
		return s
	}
	if l.hasStrings() {
		s.MinValue, s.MaxValue = append([]byte{}, b.least...), append([]byte{}, b.most...)
		return s
	}
	flip, flipNegative := b.flips()
	words := []int64{rank(b.low, flip, flipNegative), rank(b.high, flip, flipNegative)}
	if b.field.Type.HasFloats() {
		if math.IsNaN(math.Float64frombits(uint64(words[0]))) || math.IsNaN(math.Float64frombits(uint64(words[1]))) {
			return s
		}
		if words[0] == 0 { // a zero as a bound stands for both zeros
			words[0] = math.MinInt64
		}
		if words[1] == math.MinInt64 {
			words[1] = 0
		}
	}
	if l.Width == 4 {
		_ = columnar.Narrow(words, b.field.Type) // they were narrowed before
	}
	s.MinValue, s.MaxValue = l.appendPlain(nil, &columnar.Vector{Words: words[:1]}), l.appendPlain(nil, &columnar.Vector{Words: words[1:]})
	return s
}
