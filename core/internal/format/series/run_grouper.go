package series

import (
	"encoding/binary"
	"math"
	"slices"

	"rowmill/core/internal/table"
)

// A run is its counts of rows and of records, and then for each bucket in use
// its number, its length and its segments. Each number takes four bytes.
const (
	runHeadBytes    = 8
	bucketHeadBytes = 8
)

// Grouper turns the Batches of a block into a run. It is for one goroutine.
type Grouper struct {
	layout  *Layout
	devices deviceSet
	records []byte
	filed   []filedRecord
	rows    int

	// For the Batch in hand.
	stored       []*table.Column // each column as it is stored
	converted    []table.Column
	tags         []*table.Column
	paths        map[string]string
	live, fed    []int32  // rows
	starts       []uint32 // of each row's record
	key, printed []byte

	// For AppendRun.
	next, order []uint32
}

type filedRecord struct{ device, size uint32 }

// NewGrouper returns an empty Grouper.
func (l *Layout) NewGrouper() *Grouper {
	columns := len(l.src.Schema)
	return &Grouper{layout: l, stored: make([]*table.Column, columns), converted: make([]table.Column, columns),
		paths: map[string]string{}, key: make([]byte, 64)}
}

// Add takes the rows that are not dropped, and rejects those that a TsFile
// cannot hold. A row's number in its block is b.First plus its index.
func (g *Grouper) Add(b *table.Batch) {
	if b.Rows == 0 {
		return
	}
	g.convert(b)
	g.live = g.live[:0]
	for row := range b.Rows {
		if !b.IsDropped(row) {
			g.live = append(g.live, int32(row))
		}
	}
	g.rows += len(g.live)
	for number, form := range g.layout.forms {
		rows := g.live
		if g.layout.pathColumns {
			g.fed = slices.DeleteFunc(append(g.fed[:0], rows...), func(row int32) bool { return !g.hasValue(form, int(row)) })
			rows = g.fed
		}
		if len(rows) > 0 {
			g.file(number, rows)
			g.fill(form, b, rows)
		}
	}
}

// file finds each row's device, and makes room for its record.
func (g *Grouper) file(formNumber int, rows []int32) {
	form, first := g.layout.forms[formNumber], len(g.filed)
	g.filed = slices.Grow(g.filed, len(rows))[:first+len(rows)]
	filed := g.filed[first:]
	var device uint32
	if len(g.tags) == 0 {
		device = g.devices.number(formKey(g.key, formNumber))
	}
	for i, row := range rows {
		if len(g.tags) > 0 {
			g.key = tagKey(g.key, g.tags, int(row))
			device = g.devices.number(g.key)
		}
		filed[i] = filedRecord{device, uint32(form.width)}
	}
	for _, slot := range form.texts {
		spans := g.stored[slot.column].Spans
		for i, row := range rows {
			filed[i].size += spans[row].End - spans[row].Start
		}
	}
	starts, end := resized(g.starts, len(rows)), len(g.records)
	for i := range starts {
		starts[i] = uint32(end)
		end += int(filed[i].size)
	}
	g.starts, g.records = starts, append(g.records, make([]byte, end-len(g.records))...)
}

// fill writes the records of rows, a column at a time.
func (g *Grouper) fill(form *recordForm, b *table.Batch, rows []int32) {
	records, starts := g.records, g.starts[:len(rows)]
	times, first := b.Columns[g.layout.src.Time].Ints, b.First
	for i, row := range rows {
		head := records[starts[i]:][:recordSlotsAt]
		binary.LittleEndian.PutUint64(head, uint64(times[row]))
		binary.LittleEndian.PutUint32(head[recordRowAt:], uint32(first+int(row)))
	}
	for field, slot := range form.slots {
		c := g.stored[slot.column]
		if !form.schema.Fields[field].Type.IsBinary() {
			fillSlots(records[slot.at:], starts, rows, c, slot.size)
		}
		if len(c.Null) == 0 {
			continue
		}
		nulls, bit := records[form.nullsAt+field/8:], byte(1)<<(field%8)
		for i, row := range rows {
			if c.Null[row] {
				nulls[starts[i]] |= bit
			}
		}
	}
	if len(form.texts) == 0 {
		return
	}
	for i, row := range rows {
		record, end := records[starts[i]:], form.width
		for _, slot := range form.texts {
			end += copy(record[end:], g.stored[slot.column].Bytes(int(row)))
			binary.LittleEndian.PutUint32(record[slot.at:], uint32(end))
		}
	}
}

func fillSlots(slots []byte, starts []uint32, rows []int32, c *table.Column, size int) {
	starts = starts[:len(rows)]
	switch ints, floats := c.Ints, c.Floats; {
	case c.Type == table.Float64:
		for i, row := range rows {
			binary.LittleEndian.PutUint64(slots[starts[i]:], math.Float64bits(floats[row]))
		}
	case c.Type == table.Float32:
		for i, row := range rows {
			binary.LittleEndian.PutUint32(slots[starts[i]:], math.Float32bits(float32(floats[row])))
		}
	case size == 8:
		for i, row := range rows {
			binary.LittleEndian.PutUint64(slots[starts[i]:], uint64(ints[row]))
		}
	case size == 4:
		for i, row := range rows {
			binary.LittleEndian.PutUint32(slots[starts[i]:], uint32(ints[row]))
		}
	default:
		for i, row := range rows {
			slots[starts[i]] = byte(ints[row])
		}
	}
}

// AppendRun appends the rows added so far as an opaque run, and forgets them.
func (g *Grouper) AppendRun(dst []byte) []byte {
	// next holds the size of each device's records, and then where its next one goes.
	next := resized(g.next, len(g.devices.spans))
	clear(next)
	for _, record := range g.filed {
		next[record.device] += record.size
	}
	start := len(dst)
	dst = slices.Grow(dst, runHeadBytes+len(g.records)+len(g.devices.keys)+len(next)*(4+bucketHeadBytes))
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(dst, uint32(g.rows)), uint32(len(g.filed)))
	bucket, bucketStart := -1, 0
	for _, device := range g.byBucket() {
		key, size := g.devices.key(device), int(next[device])
		if keyBucket(key) != bucket {
			bucket = keyBucket(key)
			dst = binary.LittleEndian.AppendUint64(dst, uint64(bucket))
			bucketStart = len(dst)
		}
		dst = appendSegmentHead(dst, key, size)
		next[device] = uint32(len(dst) - start)
		dst = slices.Grow(dst, size)[:len(dst)+size]
		binary.LittleEndian.PutUint32(dst[bucketStart-4:], uint32(len(dst)-bucketStart))
	}
	run, records := dst[start:], g.records
	for _, record := range g.filed {
		copyRecord(run[next[record.device]:], records[:record.size])
		next[record.device] += record.size
		records = records[record.size:]
	}
	g.devices.reset()
	clear(g.paths)
	g.next, g.records, g.filed, g.rows = next, g.records[:0], g.filed[:0], 0
	return dst
}

// byBucket lists the devices in the order of their buckets.
func (g *Grouper) byBucket() []uint32 {
	var places [bucketCount + 1]uint32
	devices := uint32(len(g.devices.spans))
	for device := range devices {
		places[keyBucket(g.devices.key(device))+1]++
	}
	for i := range bucketCount {
		places[i+1] += places[i]
	}
	g.order = resized(g.order, int(devices))
	for device := range devices {
		place := &places[keyBucket(g.devices.key(device))]
		g.order[*place] = device
		*place++
	}
	return g.order
}

// copyRecord copies by the word, since a short memmove is slow in wasm. A record
// is longer than a word.
func copyRecord(dst, record []byte) {
	if len(record) > 128 {
		copy(dst, record)
		return
	}
	last := len(record) - 8
	for i := 0; i < last; i += 8 {
		binary.LittleEndian.PutUint64(dst[i:i+8], binary.LittleEndian.Uint64(record[i:i+8]))
	}
	binary.LittleEndian.PutUint64(dst[last:], binary.LittleEndian.Uint64(record[last:]))
}
