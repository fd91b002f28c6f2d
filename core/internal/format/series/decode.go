package series

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// Decoder turns the tasks of a Scan into Batches.
type Decoder struct {
	shape   Shape
	frames  *tsfile.FrameDecoder
	columns []table.Column
}

// NewDecoder returns a Decoder for the tasks of the Scan that has a Shape.
func NewDecoder(shape Shape) *Decoder {
	d := &Decoder{shape: shape, columns: make([]table.Column, len(shape.Schema))}
	storedAs := map[table.Type]tsfile.Type{table.Text: tsfile.String}
	for stored, read := range readTypes {
		storedAs[read] = stored
	}
	var fields []tsfile.FieldInfo
	for i, field := range shape.Schema {
		d.columns[i].Field = field
		if i > shape.Tags {
			fields = append(fields, tsfile.FieldInfo{Name: field.Name, Type: storedAs[field.Type]})
		}
	}
	d.frames = tsfile.NewFrameDecoder(fields, shape.Tree)
	return d
}

// Reset starts on a task, which it borrows until Next returns false.
func (d *Decoder) Reset(task []byte) { d.frames.Reset(task) }

// Next sets the Batch's Rows and Columns, and clears its Dropped and Faults. It
// rejects a row with text that is not UTF-8, or with a date that is no day. It
// returns false after the task's last row.
func (d *Decoder) Next(b *table.Batch) (bool, error) {
	frame, err := d.frames.Next(table.BatchRows(len(d.columns)))
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	if err != nil {
		return false, readProblem(err)
	}
	b.Rows, b.Columns, b.Dropped, b.Faults = len(frame.Times), d.columns, b.Dropped[:0], b.Faults[:0]
	d.columns[0].Ints = frame.Times
	for tag := range d.shape.Tags {
		d.fillTag(b, tag, frame.Devices)
	}
	for i := range frame.Fields {
		at := 1 + d.shape.Tags + i
		dst, src := &d.columns[at], &frame.Fields[i]
		dst.Null, dst.Ints, dst.Floats, dst.Data = src.Null, src.Ints, src.Floats, src.Data
		switch dst.Type {
		case table.Text:
			rejectBadText(b, at, spanCells(dst, src.Ends))
		case table.Bytes:
			spanCells(dst, src.Ends)
		case table.Date:
			datesToDays(b, at)
		}
	}
	return true, nil
}

// fillTag stores each device's value once, for all its rows to share.
func (d *Decoder) fillTag(b *table.Batch, tag int, devices []tsfile.DeviceRows) {
	column := &d.columns[1+tag]
	column.Data, column.Null = column.Data[:0], column.Null[:0]
	column.Spans = slices.Grow(column.Spans[:0], b.Rows)[:b.Rows]
	valid := true
	for _, device := range devices {
		value := keyOf(device.ID, tag, d.shape.Tree)
		valid = valid && utf8.ValidString(value.Text)
		span := table.Span{Start: uint32(len(column.Data)), End: uint32(len(column.Data) + len(value.Text))}
		column.Data = append(column.Data, value.Text...)
		spans := column.Spans[device.Start:device.End]
		spans[0] = span
		for filled := 1; filled < len(spans); filled *= 2 { // loops are slow in wasm, and long copies are not
			copy(spans[filled:], spans[:filled])
		}
		if !value.Null {
			continue
		}
		if len(column.Null) == 0 {
			column.Null = append(column.Null, make([]bool, b.Rows)...)
		}
		for row := device.Start; row < device.End; row++ {
			column.Null[row] = true
		}
	}
	rejectBadText(b, 1+tag, valid)
}

// spanCells sets a column's Spans, and reports whether each cell is valid UTF-8.
func spanCells(column *table.Column, ends []uint32) (valid bool) {
	column.Spans = slices.Grow(column.Spans[:0], len(ends))[:len(ends)]
	spans, data := column.Spans, column.Data
	valid = column.Type == table.Text && utf8.Valid(data)
	var start uint32
	for row, end := range ends {
		spans[row] = table.Span{Start: start, End: end}
		if start < end && !utf8.RuneStart(data[start]) {
			valid = false
		}
		start = end
	}
	return valid
}

// rejectBadText rejects each row whose cell is not UTF-8, unless all are known to be
// valid. The cell becomes its bytes in hex, so that the rejected row still shows them.
func rejectBadText(b *table.Batch, at int, valid bool) {
	if valid {
		return
	}
	column := &b.Columns[at]
	raw := table.Column{Field: table.Field{Type: table.Bytes}, Data: column.Data, Spans: column.Spans}
	for row := range b.Rows {
		cell := raw.Bytes(row)
		if utf8.Valid(cell) {
			continue
		}
		rejectCell(b, row, at, table.Excerpt(cell), "the text is not valid UTF-8")
		start := len(column.Data)
		column.Data = raw.AppendCell(column.Data, row)
		column.Spans[row] = table.Span{Start: uint32(start), End: uint32(len(column.Data))}
	}
}

// datesToDays turns a column of year×10000 + month×100 + day into days since 1970.
func datesToDays(b *table.Batch, at int) {
	column := &b.Columns[at]
	for row, stored := range column.Ints {
		if column.IsNull(row) {
			continue
		}
		year, month, day := int(stored/10000), int(stored/100%100), int(stored%100)
		if month < 1 || month > 12 || day < 1 || day > table.DaysInMonth(year, month) {
			text := strconv.FormatInt(stored, 10)
			rejectCell(b, row, at, text, text+" is not a date in the form yyyymmdd")
			if len(column.Null) == 0 {
				column.Null = make([]bool, b.Rows)
			}
			column.Ints[row], column.Null[row] = 0, true
			continue
		}
		column.Ints[row] = table.DaysFromCivil(year, month, day)
	}
}

func rejectCell(b *table.Batch, row, at int, value, message string) {
	b.Reject(row, func() *table.Problem {
		return &table.Problem{
			Kind: table.BadData, Column: at + 1, Field: b.Columns[at].Name, Value: value,
			Message: message + " at time " + strconv.FormatInt(b.Columns[0].Ints[row], 10),
			Remedy:  "leave the column out to keep the row",
		}
	})
}
