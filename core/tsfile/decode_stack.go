package tsfile

import (
	"cmp"
	"slices"
)

// stackDecoder merges pieces of one device that overlap in time.
type stackDecoder struct {
	pieces *FrameDecoder
	// The rows of all pieces, from the piece that counts least on.
	times   []int64
	fields  []Column
	deleted []bool
	// order lists the rows that remain by time, and ends says where each time's end in it.
	order []stackRow
	ends  []int
}

type stackRow struct {
	time int64
	row  int
}

// decodeStack reads what layersScan.appendHeld wrote, and leaves its rows as those of
// an aligned piece.
func (d *FrameDecoder) decodeStack() (size int, err error) {
	if d.stack == nil {
		d.stack = &stackDecoder{pieces: NewFrameDecoder(d.fields, d.tree), fields: make([]Column, len(d.fields))}
	}
	s, in := d.stack, &d.in
	s.times, s.deleted = s.times[:0], s.deleted[:0]
	for i, field := range d.fields {
		s.fields[i].Reset(field.Type)
	}
	d.piece.device = in.deviceID()
	pieces, since, until := in.items(in.uvar()), in.i64(), in.i64()
	for range pieces {
		cuts, first := cursor{data: in.intString()}, len(s.times)
		if err := s.pile(in.intString(), since, until); err != nil {
			return 0, err
		}
		s.cut(&cuts, first)
		if in.bad || cuts.bad {
			return 0, errOtherPages
		}
	}
	d.aligned, d.since, d.until, d.times = true, since, until, s.sort(d.times)
	for field := range s.fields {
		series := d.use(field)
		s.pick(&series.Column, &s.fields[field])
		size += len(series.Data)
	}
	return size, nil
}

// pile adds the rows of a piece that lie between two times.
func (s *stackDecoder) pile(piece []byte, since, until int64) error {
	const frameCells = 256 << 10
	s.pieces.Reset(piece)
	for frame, err := range untilEOF(func() (*Frame, error) { return s.pieces.Next(frameCells/(len(s.fields)+1) + 1) }) {
		if err != nil {
			return err
		}
		start, end := rowsBetween(frame.Times, since, until)
		if start == end {
			continue
		}
		for i := range s.fields {
			s.fields[i].putRows(len(s.times), &frame.Fields[i], start, end)
		}
		s.times = append(s.times, frame.Times[start:end]...)
	}
	s.deleted = paddedWith(s.deleted, len(s.times), false)
	return nil
}

// rowsBetween finds the rising times that are neither before since nor after until.
func rowsBetween(times []int64, since, until int64) (start, end int) {
	start, _ = slices.BinarySearch(times, since)
	end, found := slices.BinarySearch(times, until)
	if found {
		end++
	}
	return start, max(start, end)
}

// cut applies a piece's cuts to its rows, which start at first.
func (s *stackDecoder) cut(cuts *cursor, first int) {
	for cuts.left() > 0 {
		field, gone := cuts.uvar()+timeField, s.deleted
		start, end := rowsBetween(s.times[first:], cuts.i64(), cuts.i64())
		switch {
		case field >= len(s.fields):
			cuts.fail()
		case field != timeField:
			column := &s.fields[field]
			column.Null = paddedWith(column.Null, len(s.times), false)
			gone = column.Null
		}
		for row := first + start; row < first+end; row++ {
			gone[row] = true
		}
	}
}

// sort orders the rows that remain, and appends each of their times once.
func (s *stackDecoder) sort(times []int64) []int64 {
	s.order, s.ends = s.order[:0], s.ends[:0]
	for row, time := range s.times {
		if !s.deleted[row] {
			s.order = append(s.order, stackRow{time, row})
		}
	}
	slices.SortFunc(s.order, func(a, b stackRow) int { return cmp.Or(cmp.Compare(a.time, b.time), a.row-b.row) })
	for i, at := range s.order {
		if i+1 == len(s.order) || s.order[i+1].time != at.time {
			times, s.ends = append(times, at.time), append(s.ends, i+1)
		}
	}
	return times
}

// pick gives each time the last value that the pile has for it.
func (s *stackDecoder) pick(dst, pile *Column) {
	var at, start, end, first int // a run of the pile's rows, and its place
	for place, last := range s.ends {
		i := last - 1
		for i > first && pile.IsNull(s.order[i].row) {
			i--
		}
		first = last
		row := s.order[i].row
		if pile.IsNull(row) {
			continue
		}
		if row != end || place != at+end-start {
			if end > start {
				dst.putRows(at, pile, start, end)
			}
			at, start, end = place, row, row
		}
		end++
	}
	if end > start {
		dst.putRows(at, pile, start, end)
	}
	dst.padWithNulls(len(s.ends))
}
