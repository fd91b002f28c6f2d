package engine

import (
	"cmp"
	"math"
	"slices"
)

// bucket has the earliest time and the extreme values of a span of time.
type bucket struct {
	time      int64
	low, high float64
	filled    bool
}

// buckets reduces points that come in any order over a range not known ahead.
// A span is 1<<shift ticks, the least that lets the ring cover every point, so
// the outcome does not depend on the order.
type buckets struct {
	ring        []bucket
	shift       uint
	first, last int64
}

func newBuckets(count int) *buckets {
	return &buckets{ring: make([]bucket, count), first: math.MaxInt64, last: math.MinInt64}
}

func (s *buckets) add(point bucket) {
	if point.time < s.first || point.time > s.last {
		s.first, s.last = min(s.first, point.time), max(s.last, point.time)
		s.widen()
	}
	at := (point.time >> s.shift) % int64(len(s.ring))
	if at < 0 {
		at += int64(len(s.ring))
	}
	if old := &s.ring[at]; old.filled {
		old.time, old.low, old.high = min(old.time, point.time), min(old.low, point.low), max(old.high, point.high)
	} else {
		*old, old.filled = point, true
	}
}

// widen doubles the spans until the range fits, and merges what they hold.
func (s *buckets) widen() {
	before := s.shift
	for uint64(s.last>>s.shift-s.first>>s.shift) >= uint64(len(s.ring)) {
		s.shift++
	}
	if s.shift == before {
		return
	}
	held := s.inOrder()
	clear(s.ring)
	for _, span := range held {
		s.add(span)
	}
}

func (s *buckets) inOrder() []bucket {
	held := slices.DeleteFunc(slices.Clone(s.ring), func(span bucket) bool { return !span.filled })
	slices.SortFunc(held, func(a, b bucket) int { return cmp.Compare(a.time, b.time) })
	return held
}
