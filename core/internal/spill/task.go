package spill

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// CutSample splits a task into two streams of segments, each in input order for
// each key. Only a part of a group that was cut has a sample, which is the same
// for each part, and has the group's first records if Options ask for Samples.
func CutSample(task []byte) (sample, rest []byte) {
	end := 4 + binary.LittleEndian.Uint32(task)
	return task[4:end], task[end:]
}

// Task reads a stream of segments, a group after another.
type Task struct {
	// Groups lists the keys' records, in the order of their first appearance.
	Groups []Group
	// Points lists the records of the group in hand.
	Points []Point

	data     []byte
	keys     KeySet
	segments []segment
	spare    []Point
}

// Group links the segments of one key.
type Group struct{ key, first, last uint32 }

type segment struct {
	base       int64
	start, end uint32
	next       uint32
}

// Point is a record's order and its offset in the stream.
type Point struct {
	Order       int64
	At, segment uint32
}

// Reset finds the Groups of a stream, which it borrows.
func (t *Task) Reset(data []byte) {
	t.keys.Reset()
	t.data, t.Groups, t.segments = data, t.Groups[:0], t.segments[:0]
	var key uint32
	for r := (segmentReader{data: data}); r.next(); {
		if len(r.Key) > 0 {
			key = t.keys.Number(r.Key)
		}
		number := uint32(len(t.segments))
		t.segments = append(t.segments, segment{base: r.Base, start: uint32(r.at - len(r.Records)), end: uint32(r.at)})
		if int(key) == len(t.Groups) {
			t.Groups = append(t.Groups, Group{key, number, number})
		}
		group := &t.Groups[key]
		t.segments[group.last].next, group.last = number, number
	}
}

// IsEmpty reports whether the stream has no records.
func (t *Task) IsEmpty() bool {
	return !slices.ContainsFunc(t.segments, func(s segment) bool { return s.end > s.start })
}

// SortGroups puts the Groups in the order of their keys.
func (t *Task) SortGroups() {
	slices.SortFunc(t.Groups, func(a, b Group) int { return bytes.Compare(t.Key(a), t.Key(b)) })
}

// Key returns a Group's key.
func (t *Task) Key(g Group) []byte { return t.keys.Key(g.key) }

// Row returns the id of a Point's row.
func (t *Task) Row(p Point) int64 { return t.segments[p.segment].base + Row(t.data[p.At:]) }

// Collect lists a Group's Points in input order, and reports whether their orders already rise.
func (t *Task) Collect(g Group, form Form) (rising bool) {
	points, previous := t.Points[:0], int64(math.MinInt64)
	rising = true
	for number := g.first; ; number = t.segments[number].next {
		for at, end := t.segments[number].start, t.segments[number].end; at < end; {
			record := t.data[at:]
			order := form.Order(record)
			if order <= previous {
				rising = false
			}
			points, previous = append(points, Point{order, at, number}), order
			at += uint32(form.Size(record))
		}
		if number == g.last {
			t.Points = points
			return rising
		}
	}
}

// Sort is a radix sort of the Points by order, which keeps equal ones in input order.
func (t *Task) Sort() {
	if len(t.Points) < 32 {
		slices.SortStableFunc(t.Points, func(a, b Point) int { return cmp.Compare(a.Order, b.Order) })
		return
	}
	points, spare := t.Points, resized(t.spare, len(t.Points))
	least, differing := points[0].Order, uint64(0)
	for _, p := range points {
		least = min(least, p.Order)
	}
	for _, p := range points {
		differing |= uint64(p.Order - least)
	}
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += 8 {
		var places [256]uint32
		for _, p := range points {
			places[byte(uint64(p.Order-least)>>(shift&63))]++
		}
		var total uint32
		for digit, count := range &places {
			places[digit], total = total, total+count
		}
		for _, p := range points {
			place := &places[byte(uint64(p.Order-least)>>(shift&63))]
			spare[*place] = p
			*place++
		}
		points, spare = spare, points
	}
	t.Points, t.spare = points, spare
}

// DuplicateFrame is the number of a frame that has a dropped row, the row that
// is kept in its place, and their order.
const DuplicateFrame = math.MaxUint32

// DropDuplicates keeps one of the sorted Points of each order, and appends a frame for each other.
func (t *Task) DropDuplicates(dst []byte, keepLast bool) []byte {
	unique := t.Points[:0]
	for rest := t.Points; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Order == rest[0].Order {
			n++
		}
		kept, dropped := rest[0], rest[1:n]
		if keepLast {
			kept, dropped = rest[n-1], rest[:n-1]
		}
		for _, p := range dropped {
			for _, word := range [...]int64{24<<32 | DuplicateFrame, t.Row(p), t.Row(kept), p.Order} {
				dst = binary.LittleEndian.AppendUint64(dst, uint64(word))
			}
		}
		unique, rest = append(unique, kept), rest[n:]
	}
	t.Points = unique
	return dst
}

// Duplicate reads the body of a DuplicateFrame.
func Duplicate(body []byte) (dropped, kept, order int64) {
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint64(body[8*i:])) }
	return word(0), word(1), word(2)
}
