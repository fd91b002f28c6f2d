package series

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// A task is a length in four bytes, a sample of that length, and a stream of
// segments, in input order for each device. Only a part of a device that was cut
// has a sample: a stream, the same for each part, that decides the encodings.
//
// A result is its count of records in four bytes, and then frames. A frame is the
// number of a form and a length, in four bytes each, and a chunk group; or else
// duplicateFrame, a length, and the dropped row, the kept row and their time.
const (
	frameHeadBytes = 8
	duplicateFrame = math.MaxUint32
)

// Encoder runs a Builder's tasks. It is for one goroutine.
type Encoder struct {
	layout   *Layout
	groups   tsfile.Encoder
	devices  deviceSet
	chains   []segmentChain // by device, and later in the order of keys
	segments []taskSegment
	records  int

	points, spare []point
	id            tsfile.DeviceID
	times         []int64
	columns       []tsfile.Column
	nulls         []byte
}

// segmentChain links the segments of a device.
type segmentChain struct{ device, first, last uint32 }

type taskSegment struct {
	base       int64
	start, end uint32
	next       uint32
}

// point is a record's time, its place in the task and its segment.
type point struct {
	time        int64
	at, segment uint32
}

// NewEncoder returns an Encoder for the tasks of a Builder with an equal Layout.
func (l *Layout) NewEncoder() *Encoder { return &Encoder{layout: l} }

// Run appends the result of a task, which depends on nothing else.
func (e *Encoder) Run(dst, task []byte) (_ []byte, err error) {
	sampleEnd := 4 + binary.LittleEndian.Uint32(task)
	sample, task := task[4:sampleEnd], task[sampleEnd:]
	var encodings []tsfile.Encoding
	e.chain(sample)
	if len(sample) > 0 && e.segments[0].start < e.segments[0].end {
		_, form, group := e.load(nil, sample, e.chains[0])
		if encodings, err = e.groups.Choose(e.layout.forms[form].schema, group); err != nil {
			return nil, table.AsProblem(err, table.Bug)
		}
	}
	e.chain(task)
	start := len(dst)
	// Growing by small steps would leave several times the result as garbage.
	dst, e.records = append(slices.Grow(dst, len(task)), 0, 0, 0, 0), 0
	for _, chain := range e.chains {
		out, form, group := e.load(dst, task, chain)
		group.Whole, group.Encodings = len(sample) == 0, encodings
		out = binary.LittleEndian.AppendUint64(out, uint64(form))
		if dst, err = e.groups.AppendGroup(out, e.layout.forms[form].schema, group); err != nil {
			return nil, table.AsProblem(err, table.Bug)
		}
		binary.LittleEndian.PutUint32(dst[len(out)-4:], uint32(len(dst)-len(out)))
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(e.records))
	return dst, nil
}

// load returns the number of a device's form and its rows in order of time. It
// appends a frame for each duplicate.
func (e *Encoder) load(dst, task []byte, chain segmentChain) ([]byte, int, tsfile.Group) {
	key := e.devices.key(chain.device)
	form := e.layout.formOf(key)
	rising := e.collect(task, form, chain)
	e.records += len(e.points)
	if !rising {
		e.sortPoints()
		dst = e.dropDuplicates(dst, task)
	}
	e.gather(task, form)
	e.id = e.layout.deviceID(e.id, key)
	return dst, e.layout.formNumber(key), tsfile.Group{Device: e.id, Times: e.times, Columns: e.columns[:len(form.slots)]}
}

// chain finds each device's segments, and orders the devices.
func (e *Encoder) chain(task []byte) {
	e.devices.reset()
	e.chains, e.segments = e.chains[:0], e.segments[:0]
	var device uint32
	for r := (segmentReader{data: task}); r.next(); {
		if len(r.key) > 0 {
			device = e.devices.number(r.key)
		}
		segment := uint32(len(e.segments))
		e.segments = append(e.segments, taskSegment{base: r.base, start: uint32(r.at - len(r.records)), end: uint32(r.at)})
		if int(device) == len(e.chains) {
			e.chains = append(e.chains, segmentChain{device, segment, segment})
		}
		chain := &e.chains[device]
		e.segments[chain.last].next, chain.last = segment, segment
	}
	slices.SortFunc(e.chains, func(a, b segmentChain) int { return bytes.Compare(e.devices.key(a.device), e.devices.key(b.device)) })
}

// collect lists a device's points, and reports whether their times already rise.
func (e *Encoder) collect(task []byte, form *recordForm, chain segmentChain) (rising bool) {
	points, previous := e.points[:0], int64(math.MinInt64)
	rising = true
	for number := chain.first; ; number = e.segments[number].next {
		for at, end := e.segments[number].start, e.segments[number].end; at < end; {
			record := task[at:]
			time := recordTime(record)
			if time <= previous {
				rising = false
			}
			points, previous = append(points, point{time, at, number}), time
			at += uint32(form.size(record))
		}
		if number == chain.last {
			e.points = points
			return rising
		}
	}
}

// sortPoints is a radix sort by time, which keeps equal times in input order.
func (e *Encoder) sortPoints() {
	if len(e.points) < 32 {
		slices.SortStableFunc(e.points, func(a, b point) int { return cmp.Compare(a.time, b.time) })
		return
	}
	points, spare := e.points, resized(e.spare, len(e.points))
	least, differing := points[0].time, uint64(0)
	for _, p := range points {
		least = min(least, p.time)
	}
	for _, p := range points {
		differing |= uint64(p.time - least)
	}
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += 8 {
		var places [256]uint32
		for _, p := range points {
			places[byte(uint64(p.time-least)>>(shift&63))]++
		}
		var total uint32
		for digit, count := range &places {
			places[digit], total = total, total+count
		}
		for _, p := range points {
			place := &places[byte(uint64(p.time-least)>>(shift&63))]
			spare[*place] = p
			*place++
		}
		points, spare = spare, points
	}
	e.points, e.spare = points, spare
}

// dropDuplicates keeps one point of each time, and appends a frame for each other.
func (e *Encoder) dropDuplicates(dst, task []byte) []byte {
	row := func(p point) int64 { return e.segments[p.segment].base + recordRow(task[p.at:]) }
	unique := e.points[:0]
	for rest := e.points; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].time == rest[0].time {
			n++
		}
		kept, dropped := rest[0], rest[1:n]
		if e.layout.keepLast {
			kept, dropped = rest[n-1], rest[:n-1]
		}
		for _, p := range dropped {
			for _, word := range [...]int64{24<<32 | duplicateFrame, row(p), row(kept), p.time} {
				dst = binary.LittleEndian.AppendUint64(dst, uint64(word))
			}
		}
		unique, rest = append(unique, kept), rest[n:]
	}
	e.points = unique
	return dst
}

// gather turns the records of the points into columns.
func (e *Encoder) gather(task []byte, form *recordForm) {
	points := e.points
	times, nulls := resized(e.times, len(points)), resized(e.nulls, form.width-form.nullsAt)
	clear(nulls)
	for i, p := range points {
		times[i] = p.time
		for j, set := range task[int(p.at)+form.nullsAt:][:len(nulls)] {
			nulls[j] |= set
		}
	}
	e.times, e.nulls = times, nulls
	e.columns = append(e.columns, make([]tsfile.Column, max(len(form.slots)-len(e.columns), 0))...)
	previousText := -1
	for field, slot := range form.slots {
		c := &e.columns[field]
		c.Reset(form.schema.Fields[field].Type)
		if bit := byte(1) << (field % 8); nulls[field/8]&bit != 0 {
			c.Null = resized(c.Null, len(points))
			for i, p := range points {
				c.Null[i] = task[int(p.at)+form.nullsAt+field/8]&bit != 0
			}
		}
		if !c.Type.IsBinary() {
			gatherSlots(c, task[slot.at:], points, slot.size)
			continue
		}
		for _, p := range points {
			record, start := task[p.at:], uint32(form.width)
			if previousText >= 0 {
				start = binary.LittleEndian.Uint32(record[previousText:])
			}
			c.AppendBytes(record[start:binary.LittleEndian.Uint32(record[slot.at:])])
		}
		previousText = slot.at
	}
}

func gatherSlots(c *tsfile.Column, slots []byte, points []point, size int) {
	if c.Type.IsFloat() {
		c.Floats = resized(c.Floats, len(points))
	} else {
		c.Ints = resized(c.Ints, len(points))
	}
	switch ints, floats := c.Ints, c.Floats; {
	case c.Type == tsfile.Double:
		for i, p := range points {
			floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(slots[p.at:]))
		}
	case c.Type == tsfile.Float:
		for i, p := range points {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(slots[p.at:])))
		}
	case size == 8:
		for i, p := range points {
			ints[i] = int64(binary.LittleEndian.Uint64(slots[p.at:]))
		}
	case size == 4:
		for i, p := range points {
			ints[i] = int64(int32(binary.LittleEndian.Uint32(slots[p.at:])))
		}
	default:
		for i, p := range points {
			ints[i] = int64(slots[p.at])
		}
	}
}
