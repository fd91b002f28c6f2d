package expr

import (
	"strconv"

	"rowmill/core/internal/table"
)

const (
	millisPerDay  = 86_400_000
	nanosPerMilli = 1_000_000
)

// column returns the step that loads an input column, from 1, or the whole
// record for 0.
func (c *compiler) column(number int) *step {
	if s := c.columns[number]; s != nil {
		return s
	}
	var field table.Field
	if number > 0 && number <= len(c.env.Schema) {
		field = c.env.Schema[number-1]
	}
	c.needs.Whole, c.needs.Columns = c.needs.Whole || number == 0, max(c.needs.Columns, number)
	cells := c.env.cells(number)
	if cells != nil {
		field = cells.Typed.Field
	}
	in := input{number: number, strict: !c.plain, buffer: c.m.addBuffer(number)}
	s := &step{name: "$" + strconv.Itoa(number), column: number, idle: c.plain && number > 0, load: in.load}
	s.shape.kinds = c.m.kindOfType(field.Type, field.Unit)
	if c.plain && (field.Unit == table.Micros || field.Unit == table.Nanos) {
		s.shape.unit = field.Unit
	}
	if s.shape.kinds&kindContainer != 0 {
		s.shape.items, s.shape.depth = c.m.kindOfType(field.Item, field.Unit), 1
		if field.Type == table.Map {
			s.shape.keys = c.m.kindOfType(field.Key, field.Unit)
		}
		c.m.addBuffer(number) // for the keys
	}
	if cells != nil {
		s.load = cells.loader(in.buffer, c.m.addBuffer(number))
	}
	if c.json {
		s.shape.kinds, s.load = kindJSON, asJSON(s.load)
	}
	c.columns[number] = s
	return c.add(s)
}

func (m *machine) kindOfType(t table.Type, unit table.Unit) kind {
	switch {
	case t == table.Instant && unit == table.Unitless:
		return kindLong
	case !m.plain && (t == table.Date || t == table.LocalDateTime):
		return kindDate
	case !m.plain && t == table.LocalTime:
		return kindText
	}
	return [...]kind{
		table.Text: kindText, table.Bool: kindBool, table.Int32: kindInt, table.Int64: kindLong,
		table.Float32: kindFloat, table.Float64: kindDouble, table.Date: kindDay, table.Instant: kindDate,
		table.LocalDateTime: kindWall, table.LocalTime: kindClock, table.Bytes: kindBytes,
		table.Geometry: kindGeometry, table.List: kindList, table.Map: kindMap,
	}[t]
}

// input loads one column of a Batch.
type input struct {
	number int
	strict bool // a column past the record's end fails
	buffer uint32
}

func (in input) load(m *machine, out []value, b *table.Batch, first int) {
	present := in.number <= len(b.Columns)
	if in.number == 0 {
		loadCells(m, out, &b.Whole, first, in.buffer)
	} else if present {
		loadCells(m, out, &b.Columns[in.number-1], first, in.buffer)
	}
	if present && (!in.strict || len(b.Widths) == 0) {
		return
	}
	for row := range out {
		width := len(b.Columns)
		if len(b.Widths) > 0 {
			width = min(width, int(b.Widths[first+row]))
		}
		if width < in.number {
			out[row] = m.fail(wholeOf(kindInt, int64(width)), "is the record's last column")
		}
	}
}

func loadCells(m *machine, out []value, column *table.Column, first int, buffer uint32) {
	if column.Type != table.Text {
		for row := range out {
			before := m.size()
			out[row] = m.cell(column, first+row, buffer)
			m.room[row] += roomPerInputByte * (m.size() - before + cellBytes(column, first+row))
		}
		return
	}
	m.buffers[buffer] = column.Data
	room := m.room[:len(out)]
	for row, span := range column.Spans[first:][:len(out)] {
		out[row] = spanOf(kindText, buffer, span.Start, span.End)
		room[row] += roomPerInputByte * int(span.End-span.Start)
	}
	if len(column.Null) > 0 {
		for row, null := range column.Null[first:][:len(out)] {
			if null {
				out[row] = value{}
			}
		}
	}
}

func cellBytes(column *table.Column, row int) int {
	if column.Type == table.Bytes || column.Type == table.Geometry {
		return len(column.Bytes(row))
	}
	return 0
}

// cell reads a cell of any type. A map's keys use the buffer after its own.
func (m *machine) cell(column *table.Column, row int, buffer uint32) value {
	if column.IsNull(row) {
		return value{}
	}
	switch k := m.kindOfType(column.Type, column.Unit); {
	case column.Type == table.LocalTime && k == kindText:
		return m.made(kindText, column.AppendCell(m.text, row))
	case column.Type == table.Date:
		return wholeOf(k, column.Ints[row]*millisPerDay)
	case k&(kindTime|kindClock) != 0:
		return timeOfTicks(k, column.Ints[row], column.Unit.PerSecond())
	case k&(kindBool|kindWhole) != 0:
		return wholeOf(k, column.Ints[row])
	case k&kindReal != 0:
		return realOf(k, column.Floats[row])
	case k&kindContainer != 0:
		start := len(m.items)
		for i := int(column.Spans[row].Start); i < int(column.Spans[row].End); i++ {
			if k == kindMap {
				m.items = append(m.items, m.cell(column.Keys, i, buffer+1))
			}
			m.items = append(m.items, m.cell(column.Items, i, buffer))
		}
		return m.itemsSince(k, start)
	default:
		m.buffers[buffer] = column.Data
		v := spanOf(kindText, buffer, column.Spans[row].Start, column.Spans[row].End)
		if k == kindGeometry {
			return toGeometry(m, v)
		}
		v.kind = k
		return v
	}
}

func timeOfTicks(k kind, ticks, perSecond int64) value {
	if perSecond <= 1000 {
		return wholeOf(k, ticks*(1000/perSecond))
	}
	perMilli := perSecond / 1000
	millis, rest := table.FloorDiv(ticks, perMilli)
	return value{k, uint32(rest * (nanosPerMilli / perMilli)), uint64(millis)}
}

// ticks is the reverse of timeOfTicks, for Millis, Micros or Nanos.
func (v value) ticks(unit table.Unit) int64 {
	perMilli := unit.PerSecond() / 1000
	return v.whole()*perMilli + int64(v.extra)/(nanosPerMilli/perMilli)
}
