package tsfile

import (
	"errors"
	"io"
	"math"
)

// Frame is a run of rows, by column.
type Frame struct {
	Times   []int64
	Devices []DeviceRows // in the order of the rows
	Fields  []Column
}

// DeviceRows says that a Frame's rows from Start up to End belong to a device.
// Its ID may lack trailing null tags.
type DeviceRows struct {
	ID         DeviceID
	Start, End int
}

// FrameDecoder turns the bytes of Scanner.AppendPages into Frames. It needs no
// Reader, so several can work at once, anywhere.
type FrameDecoder struct {
	fields []FieldInfo
	tree   bool
	in     cursor
	frame  Frame
	values valueDecoder

	piece        piece
	series       []decodedSeries // by field
	present      []int           // the fields that the piece has pages of
	times        []int64         // of an aligned piece
	row          int             // the next of those
	aligned      bool
	since, until int64 // the times to keep of an aligned piece
	stack        *stackDecoder

	pageTimes []int64
	pageRows  Column
}

// decodedSeries is a piece's values of one field.
type decodedSeries struct {
	Column
	times []int64 // unless it is aligned
	next  int     // the next of those
	ahead int     // next, while times are being merged
	used  bool
}

// NewFrameDecoder returns a FrameDecoder for a Scanner's Fields. Tree is its table's IsTree.
func NewFrameDecoder(fields []FieldInfo, tree bool) *FrameDecoder {
	d := &FrameDecoder{fields: fields, tree: tree, frame: Frame{Fields: make([]Column, len(fields))}, series: make([]decodedSeries, len(fields))}
	for i, field := range fields {
		d.frame.Fields[i].Type = field.Type
	}
	return d
}

// Reset starts on other pages, which it borrows until Next returns an error.
func (d *FrameDecoder) Reset(pages []byte) {
	d.in = cursor{data: pages}
	d.dropPiece()
}

func (d *FrameDecoder) dropPiece() {
	for _, field := range d.present {
		d.series[field].used = false
	}
	d.present, d.times, d.row = d.present[:0], d.times[:0], 0
}

// Next returns at least one row and at most so many, or io.EOF after the last. The
// Frame is valid until the next call, and the caller may change its values.
func (d *FrameDecoder) Next(rows int) (*Frame, error) {
	const enoughBytes = 16 << 20
	frame := &d.frame
	frame.Times, frame.Devices = frame.Times[:0], frame.Devices[:0]
	for i := range frame.Fields {
		frame.Fields[i].Reset(frame.Fields[i].Type)
	}
	for decoded := 0; ; {
		start := len(frame.Times)
		if d.aligned {
			d.takeAligned(rows)
		} else {
			d.takeMerged(rows)
		}
		if end := len(frame.Times); end > start {
			frame.Devices = append(frame.Devices, DeviceRows{d.piece.device, start, end})
		}
		if len(frame.Times) >= rows || d.in.left() == 0 || decoded > enoughBytes && len(frame.Times) > 0 {
			break
		}
		size, err := d.decodeNext()
		if err != nil {
			d.Reset(nil)
			return nil, err
		}
		decoded += size
	}
	if len(frame.Times) == 0 {
		return nil, io.EOF
	}
	for i := range frame.Fields {
		frame.Fields[i].padWithNulls(len(frame.Times))
	}
	return frame, nil
}

var errOtherPages = errors.New("these are not the pages of a Scanner with the same fields")

// decodeNext decodes the next piece or stack, and returns how many bytes of text it has.
func (d *FrameDecoder) decodeNext() (size int, err error) {
	d.dropPiece()
	if d.in.u8() == kindStack {
		return d.decodeStack()
	}
	size, err = d.decodePiece()
	return size, inLayer(d.piece.file, err)
}

// use returns a field's series, which is empty if the piece has had no page of it.
func (d *FrameDecoder) use(field int) *decodedSeries {
	series := &d.series[field]
	if !series.used {
		series.Reset(d.fields[field].Type)
		series.times, series.next, series.used = series.times[:0], 0, true
		d.present = append(d.present, field)
	}
	return series
}

func (d *FrameDecoder) decodePiece() (size int, err error) {
	d.piece.parse(&d.in, len(d.series))
	if d.in.bad || len(d.piece.pages) == 0 {
		return 0, errOtherPages
	}
	pages := d.piece.pages
	d.aligned = pages[0].field == timeField
	if d.aligned {
		if d.pageTimes, err = d.values.timePage(d.pageTimes, &pages[0]); err != nil {
			return 0, err
		}
		d.since, d.until = pages[0].since, pages[0].until
		d.times, pages = append(d.times, d.pageTimes[d.piece.from:d.piece.to]...), pages[1:]
	}
	for i := range pages {
		page := &pages[i]
		series := d.use(page.field)
		size -= len(series.Data)
		if d.aligned {
			err = d.decodeAligned(series, page)
		} else {
			err = d.decodePoints(series, page)
		}
		size += len(series.Data)
		if err == nil && size > 4*maxPageBytes {
			err = errPageTooLarge(page.offset)
		}
		if err != nil {
			return 0, err
		}
	}
	return size, nil
}

func (d *FrameDecoder) decodeAligned(series *decodedSeries, page *piecePage) error {
	t, whole, rows := series.Type, len(d.times) == len(d.pageTimes), &d.pageRows
	if whole {
		rows = &series.Column
	}
	if err := d.values.valuePage(rows, page, d.pageTimes); err != nil {
		return err
	}
	rows.cast(t)
	if !whole {
		series.putRows(0, rows, d.piece.from, d.piece.to)
	}
	return nil
}

func (d *FrameDecoder) decodePoints(series *decodedSeries, page *piecePage) (err error) {
	var values []byte
	if d.pageTimes, values, err = d.values.pointTimes(d.pageTimes, page); err != nil {
		return err
	}
	if err := d.values.checkedValues(&d.pageRows, page, values); err != nil {
		return err
	}
	d.pageRows.cast(series.Type)
	times := d.pageTimes
	for row := 0; row < len(times); row++ {
		start := row
		for row < len(times) && page.since <= times[row] && times[row] <= page.until {
			row++
		}
		if row > start {
			series.putRows(len(series.times), &d.pageRows, start, row)
			series.times = append(series.times, times[start:row]...)
		}
	}
	return nil
}

// takeAligned moves rows of an aligned piece to the Frame, until that has so many.
func (d *FrameDecoder) takeAligned(rows int) {
	frame, times := &d.frame, d.times
	for d.row < len(times) && len(frame.Times) < rows {
		since, until := d.since, d.until
		start, end := d.row, d.row
		for limit := min(len(times), start+rows-len(frame.Times)); end < limit; end++ {
			if times[end] < since || times[end] > until || d.tree && d.isEmpty(end) {
				break
			}
		}
		d.row = max(end, start+1)
		if end == start {
			continue
		}
		for _, field := range d.present {
			frame.Fields[field].putRows(len(frame.Times), &d.series[field].Column, start, end)
		}
		frame.Times = append(frame.Times, times[start:end]...)
	}
}

func (d *FrameDecoder) isEmpty(row int) bool {
	for _, field := range d.present {
		if !d.series[field].IsNull(row) {
			return false
		}
	}
	return true
}

// takeMerged is takeAligned for series that each have their own times.
func (d *FrameDecoder) takeMerged(rows int) {
	frame, first := &d.frame, len(d.frame.Times)
	d.mergeTimes(rows)
	times := frame.Times
	for _, field := range d.present {
		series := &d.series[field]
		for row := first; series.next < series.ahead; row++ {
			start, at := series.next, row
			for series.next < series.ahead && series.times[series.next] == times[row] {
				series.next++
				row++
			}
			if series.next > start {
				frame.Fields[field].putRows(at, &series.Column, start, series.next)
			}
		}
	}
}

// mergeTimes appends the next times of all series to the Frame, until it has so many.
func (d *FrameDecoder) mergeTimes(rows int) {
	for _, field := range d.present {
		d.series[field].ahead = d.series[field].next
	}
	for len(d.frame.Times) < rows {
		least, found := int64(math.MaxInt64), false
		for _, field := range d.present {
			if series := &d.series[field]; series.ahead < len(series.times) {
				least, found = min(least, series.times[series.ahead]), true
			}
		}
		if !found {
			return
		}
		for _, field := range d.present {
			if series := &d.series[field]; series.ahead < len(series.times) && series.times[series.ahead] == least {
				series.ahead++
			}
		}
		d.frame.Times = append(d.frame.Times, least)
	}
}
