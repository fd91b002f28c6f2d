package series

import (
	"encoding/binary"
	"math"
	"slices"

	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// Encoder runs a Builder's tasks. It is for one goroutine.
//
// A result is its count of records in four bytes, and then frames: of the number
// of a form and a chunk group, or of a duplicate. The sample of a device that was
// cut decides its encodings.
type Encoder struct {
	layout  *Layout
	groups  tsfile.Encoder
	task    spill.Task
	records int

	id      tsfile.DeviceID
	times   []int64
	columns []tsfile.Column
	nulls   []byte
}

// NewEncoder returns an Encoder for the tasks of a Builder with an equal Layout.
func (l *Layout) NewEncoder() *Encoder { return &Encoder{layout: l} }

// Run appends the result of a task, which depends on nothing else.
func (e *Encoder) Run(dst, task []byte) (_ []byte, err error) {
	sample, task := spill.CutSample(task)
	var encodings []tsfile.Encoding
	e.task.Reset(sample)
	if !e.task.IsEmpty() {
		_, form, group := e.load(nil, sample, e.task.Groups[0])
		if encodings, err = e.groups.Choose(e.layout.forms[form].schema, group); err != nil {
			return nil, table.AsProblem(err, table.Bug)
		}
	}
	e.task.Reset(task)
	e.task.SortGroups()
	start := len(dst)
	// Growing by small steps would leave several times the result as garbage.
	dst, e.records = append(slices.Grow(dst, len(task)), 0, 0, 0, 0), 0
	for _, device := range e.task.Groups {
		out, form, group := e.load(dst, task, device)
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
func (e *Encoder) load(dst, task []byte, device spill.Group) ([]byte, int, tsfile.Group) {
	key := e.task.Key(device)
	form := e.layout.formOf(key)
	rising := e.task.Collect(device, form.Form)
	e.records += len(e.task.Points)
	if !rising {
		e.task.Sort()
		dst = e.task.DropDuplicates(dst, e.layout.keepLast)
	}
	e.gather(task, form)
	e.id = e.layout.deviceID(e.id, key)
	return dst, e.layout.formNumber(key), tsfile.Group{Device: e.id, Times: e.times, Columns: e.columns[:len(form.slots)]}
}

// gather turns the records of the points into columns.
func (e *Encoder) gather(task []byte, form *recordForm) {
	points := e.task.Points
	times, nulls := resized(e.times, len(points)), resized(e.nulls, form.Width-form.nullsAt)
	clear(nulls)
	for i, p := range points {
		times[i] = p.Order
		for j, set := range task[int(p.At)+form.nullsAt:][:len(nulls)] {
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
				c.Null[i] = task[int(p.At)+form.nullsAt+field/8]&bit != 0
			}
		}
		if !c.Type.IsBinary() {
			gatherSlots(c, task[slot.at:], points, slot.size)
			continue
		}
		for _, p := range points {
			record, start := task[p.At:], uint32(form.Width)
			if previousText >= 0 {
				start = binary.LittleEndian.Uint32(record[previousText:])
			}
			c.AppendBytes(record[start:binary.LittleEndian.Uint32(record[slot.at:])])
		}
		previousText = slot.at
	}
}

func gatherSlots(c *tsfile.Column, slots []byte, points []spill.Point, size int) {
	if c.Type.IsFloat() {
		c.Floats = resized(c.Floats, len(points))
	} else {
		c.Ints = resized(c.Ints, len(points))
	}
	switch ints, floats := c.Ints, c.Floats; {
	case c.Type == tsfile.Double:
		for i, p := range points {
			floats[i] = math.Float64frombits(binary.LittleEndian.Uint64(slots[p.At:]))
		}
	case c.Type == tsfile.Float:
		for i, p := range points {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(slots[p.At:])))
		}
	case size == 8:
		for i, p := range points {
			ints[i] = int64(binary.LittleEndian.Uint64(slots[p.At:]))
		}
	case size == 4:
		for i, p := range points {
			ints[i] = int64(int32(binary.LittleEndian.Uint32(slots[p.At:])))
		}
	default:
		for i, p := range points {
			ints[i] = int64(slots[p.At])
		}
	}
}
