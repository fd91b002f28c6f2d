package tsfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// ErrStatistics says that a page decodes, but not to what its statistics say. Such an
// error also wraps ErrDamaged. A Query that is Unchecked reads past it.
var ErrStatistics = errors.New("a page disagrees with its statistics")

// strictness is how closely pages are held to their statistics.
type strictness byte

const (
	// checkRounded lets a sum round otherwise, since Apache's C++ writer adds in lanes.
	checkRounded strictness = iota
	checkExactly
	checkNothing
)

// sumsProperty marks a file whose sums were added in the order of the values.
const sumsProperty, sumsInOrder = "sums", "ordered"

func (r *Reader) strictness(q Query) strictness {
	switch {
	case q.Unchecked:
		return checkNothing
	case r.properties[sumsProperty] == sumsInOrder:
		return checkExactly
	}
	return checkRounded
}

func errStatisticsAt(page *piecePage) error {
	return fmt.Errorf("%w at byte %d: %w", ErrDamaged, page.offset, ErrStatistics)
}

// fingerprint stands for a text in a summary.
func fingerprint(text []byte) uint64 { return uint64(len(text))<<32 | uint64(crc32.ChecksumIEEE(text)) }

// checkTimes holds the times of a page to its statistics, and to rising.
func checkTimes(page *piecePage, times []int64) error {
	previous, rising := times[0], true
	for _, time := range times[1:] {
		if time <= previous {
			rising = false
		}
		previous = time
	}
	if page.check != checkNothing && (!rising || times[0] != page.start || previous != page.end) {
		return errStatisticsAt(page)
	}
	return nil
}

// checkPlaces holds the first and the last row that have a value to the statistics.
func checkPlaces(page *piecePage, times []int64, null []bool) error {
	first, last := max(slices.Index(null, false), 0), len(times)-1
	for len(null) > 0 && null[last] {
		last--
	}
	if page.check != checkNothing && (times[first] != page.start || times[last] != page.end) {
		return errStatisticsAt(page)
	}
	return nil
}

// checkValues holds a page's values, without its nulls, to the first, the last and
// the sum of its statistics. The format has no checksum, so that is all there is to tell by.
func checkValues(page *piecePage, c *Column) error {
	t, last, agree := page.kind, page.count-1, true
	switch {
	case page.check == checkNothing || t == Blob:
	case t.IsBinary():
		agree = fingerprint(c.Bytes(0)) == page.first && fingerprint(c.Bytes(last)) == page.last
	case t.IsFloat() && (isScaled(page.encoding) || page.encoding == Sprintz): // which do not give back the values that Java summed up
	case t.IsFloat():
		agree = sameFloat(c.Floats[0], floatFromBits(int64(page.first), t)) &&
			sameFloat(c.Floats[last], floatFromBits(int64(page.last), t)) && addUpTo(c.Floats, page)
	case t.Bits() == 64:
		agree = c.Ints[0] == int64(page.first) && c.Ints[last] == int64(page.last) && addUpTo(c.Ints, page)
	default:
		var sum int64
		for _, v := range c.Ints {
			sum += v
		}
		agree = uint32(c.Ints[0]) == uint32(page.first) && uint32(c.Ints[last]) == uint32(page.last) && sum == int64(page.sum)
	}
	if !agree {
		return errStatisticsAt(page)
	}
	return nil
}

func addUpTo[N int64 | float64](values []N, page *piecePage) bool {
	var sum, size float64
	for _, v := range values {
		sum += float64(v)
	}
	stated := math.Float64frombits(page.sum)
	if same := sameFloat(sum, stated); same || page.check == checkExactly {
		return same
	}
	for _, v := range values {
		size += math.Abs(float64(v))
	}
	overflows := math.IsInf(size, 0) && !slices.ContainsFunc(values, func(v N) bool { return math.IsInf(float64(v), 0) })
	return overflows || math.Abs(sum-stated) < size*0x1p-52*float64(len(values))
}

func sameFloat(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
