package series

import (
	"encoding/binary"
	"math"
	"slices"

	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
)

// A run is its counts of rows and of records, in four bytes each, a byte that says
// whether a double in it is NaN, and a spill.Run.
const runHeadBytes = 9

// Grouper turns the Batches of a block into a run. It is for one goroutine.
type Grouper struct {
	layout *Layout
	run    spill.Run
	rows   int
	hasNaN bool

	// For the Batch in hand.
	stored       []*table.Column // each column as it is stored
	converted    []table.Column
	tags         []*table.Column
	paths        map[string]string
	live, fed    []int32  // rows
	starts       []uint32 // of each row's record
	key, printed []byte
}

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
	for i := range b.Columns {
		if c := &b.Columns[i]; c.Type == table.Float64 && !g.hasNaN {
			g.hasNaN = holdsNaN(c.Floats[:b.Rows])
		}
	}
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
	form, first := g.layout.forms[formNumber], len(g.run.Filed)
	g.run.Filed = slices.Grow(g.run.Filed, len(rows))[:first+len(rows)]
	filed := g.run.Filed[first:]
	var device uint32
	if len(g.tags) == 0 {
		device = g.run.Keys.Number(spill.NumberKey(g.key, formNumber))
	}
	for i, row := range rows {
		if len(g.tags) > 0 {
			g.key = spill.Key(g.key, g.tags, int(row))
			device = g.run.Keys.Number(g.key)
		}
		filed[i] = spill.Filed{Key: device, Size: uint32(form.Width)}
	}
	for _, slot := range form.texts {
		spans := g.stored[slot.column].Spans
		for i, row := range rows {
			filed[i].Size += spans[row].End - spans[row].Start
		}
	}
	starts, end := resized(g.starts, len(rows)), len(g.run.Records)
	for i := range starts {
		starts[i] = uint32(end)
		end += int(filed[i].Size)
	}
	g.starts, g.run.Records = starts, append(g.run.Records, make([]byte, end-len(g.run.Records))...)
}

// fill writes the records of rows, a column at a time.
func (g *Grouper) fill(form *recordForm, b *table.Batch, rows []int32) {
	records, starts := g.run.Records, g.starts[:len(rows)]
	times, first := b.Columns[g.layout.src.Time].Ints, b.First
	for i, row := range rows {
		head := records[starts[i]:][:spill.HeadBytes]
		binary.LittleEndian.PutUint64(head, uint64(times[row]))
		binary.LittleEndian.PutUint32(head[spill.RowAt:], uint32(first+int(row)))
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
		record, end := records[starts[i]:], form.Width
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
	dst = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(dst, uint32(g.rows)), uint32(len(g.run.Filed)))
	dst = append(dst, 0)
	if g.hasNaN {
		dst[len(dst)-1] = 1
	}
	g.rows, g.hasNaN = 0, false
	clear(g.paths)
	return g.run.Append(dst)
}

func holdsNaN(values []float64) bool { return slices.ContainsFunc(values, math.IsNaN) }
