package pivot

import (
	"encoding/binary"
	"io"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/spill"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// Wide is a pivoted table, as tasks in the order of their rows.
type Wide struct {
	// Schema has so many IDs, and then a column for each name.
	Schema table.Schema
	IDs    int
	Rows   int64

	spool *storage.Spool
	ends  []int64 // of the tasks
}

func (w *Wide) add(task []byte) error {
	_, records := spill.CutSample(task)
	_, err := w.spool.Write(records)
	w.ends = append(w.ends, w.spool.Size())
	return err
}

// Close frees the table.
func (w *Wide) Close() error { return w.spool.Close() }

// Scan starts on the rows. Its progress goes up to size.
func (w *Wide) Scan(size int64) format.Scan { return &scan{wide: w, size: size} }

type scan struct {
	wide     *Wide
	next     int
	at, size int64
}

func (s *scan) Next(dst []byte) ([]byte, error) {
	if s.next == len(s.wide.ends) {
		return nil, io.EOF
	}
	start, n := len(dst), int(s.wide.ends[s.next]-s.at)
	dst = slices.Grow(dst, n)[:start+n]
	_, err := s.wide.spool.ReadAt(dst[start:], s.at)
	s.at, s.next = s.wide.ends[s.next], s.next+1
	return dst, err
}

func (s *scan) Progress() int64 {
	return int64(float64(s.size) * float64(s.at) / float64(max(s.wide.spool.Size(), 1)))
}

// FirstRows returns the id of the first long row of each of some wide rows, which count from 0.
func (w *Wide) FirstRows(rows []int64) (map[int64]int64, error) {
	var d decoder
	ids, passed, tasks := map[int64]int64{}, int64(0), w.Scan(0)
	for passed <= slices.Max(rows) && passed < w.Rows {
		task, err := tasks.Next(d.data[:0])
		if err != nil {
			return nil, err
		}
		d.Reset(task)
		for _, row := range rows {
			if at := row - passed; at >= 0 && at < int64(len(d.points)) {
				ids[row] = d.points[at].Order
			}
		}
		passed += int64(len(d.points))
	}
	return ids, nil
}

// Reading returns how a Wide table is read, with the traits of its long one.
func Reading(long *format.Reading) *format.Reading {
	return &format.Reading{
		Binary: true, Typed: long.Typed, Kinds: long.Kinds, Grid: long.Grid,
		NewDecoder: func(setup format.Setup) (format.Decoder, error) {
			stride := table.BatchRows(len(setup.Columns))
			cells := stride * len(setup.Columns)
			return &decoder{
				schema: setup.Columns, kinds: long.Kinds, stride: stride, typed: map[int]*table.Column{},
				spans: make([]table.Span, cells), null: make([]bool, cells), literal: make([]bool, cells),
			}, nil
		},
	}
}

// decoder lays a task's cells out by column, and leaves their text where it is.
type decoder struct {
	schema table.Schema
	kinds  bool
	task   spill.Task
	data   []byte
	points []spill.Point // of the rows to come

	stride        int
	spans         []table.Span
	null, literal []bool
	typed         map[int]*table.Column
}

func (d *decoder) Reset(task []byte) {
	d.task.Reset(task)
	if !d.task.Collect(d.task.Groups[0], wideForm) {
		d.task.Sort()
	}
	d.data, d.points = task, d.task.Points
}

func (d *decoder) Next(b *table.Batch) (bool, error) {
	rows := min(len(d.points), d.stride)
	if rows == 0 {
		return false, nil
	}
	clear(d.spans)
	clear(d.literal)
	for i := range d.null {
		d.null[i] = true
	}
	for row, p := range d.points[:rows] {
		d.place(row, int(p.At))
	}
	d.points, b.Rows = d.points[rows:], rows
	for i, field := range d.schema {
		from, to := i*d.stride, i*d.stride+rows
		column := table.Column{Field: field, Data: d.data, Spans: d.spans[from:to:to]}
		if null := d.null[from:to:to]; slices.Contains(null, true) {
			column.Null = null
		}
		if literal := d.literal[from:to:to]; d.kinds || slices.Contains(literal, true) {
			column.Literal = literal
		}
		if !hasText(field.Type) {
			column = d.unpacked(i, &column)
		}
		b.Columns = append(b.Columns, column)
	}
	return true, nil
}

// place files the cells of the record at an offset.
func (d *decoder) place(row, at int) {
	data := d.data[:at+wideForm.Size(d.data[at:])]
	for at += spill.HeadBytes; at < len(data); {
		column, head := uint64(data[at]), uint64(data[at+1])
		if column|head < 0x80 {
			at += 2
		} else {
			var n, m int
			column, n = binary.Uvarint(data[at:])
			head, m = binary.Uvarint(data[at+n:])
			at += n + m
		}
		cell, end := int(column)*d.stride+row, at+int(head>>markBits)
		d.null[cell], d.literal[cell] = head&isNull != 0, head&isLiteral != 0
		if end > at {
			d.spans[cell] = table.Span{Start: uint32(at), End: uint32(end)}
		}
		at = end
	}
}

func (d *decoder) unpacked(i int, packed *table.Column) table.Column {
	if d.typed[i] == nil {
		d.typed[i] = new(table.Column)
	}
	c := d.typed[i]
	c.Reset(packed.Field)
	for row := range packed.Spans {
		if packed.IsNull(row) {
			c.AppendNull()
		} else {
			unpack(c, packed.Bytes(row))
		}
	}
	return *c
}
