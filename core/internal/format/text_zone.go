package format

import (
	"cmp"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Clock shows instants in the output's zone. It remembers the last stretch
// between two changes of the offset, so it is for one goroutine.
type Clock struct {
	zone                *time.Location
	from, until, offset int64
}

// NewClock returns the Clock of a Target.
func NewClock(target Target) (*Clock, error) {
	zone, err := parse.LoadZone(cmp.Or(target.Recipe.Output.Zone, "UTC"))
	if err != nil {
		problem := table.AsProblem(err, table.BadSetting)
		problem.Setting = "out-zone"
		return nil, problem
	}
	return &Clock{zone: zone}, nil
}

// Offset returns the seconds east of UTC at so many seconds since 1970.
func (c *Clock) Offset(seconds int64) int64 {
	if seconds < c.from || seconds >= c.until {
		at := time.Unix(seconds, 0).In(c.zone)
		_, offset := at.Zone()
		start, end := at.ZoneBounds()
		c.from, c.until, c.offset = start.Unix(), end.Unix(), int64(offset)
		if end.IsZero() {
			c.until = 1 << 62
		}
	}
	return c.offset
}

// AppendInstant appends ISO 8601 with the zone's offset, or with Z where that is zero.
func (c *Clock) AppendInstant(dst []byte, ticks int64, unit table.Unit) []byte {
	seconds, _ := table.FloorDiv(ticks, unit.PerSecond())
	offset := c.Offset(seconds) / 60 * 60 // ISO 8601 has no seconds there, as local mean times do
	wall := ticks + offset*unit.PerSecond()
	if offset == 0 || wall < ticks != (offset < 0) { // or it overflows
		return table.AppendInstant(dst, ticks, unit)
	}
	dst = table.AppendInstant(dst, wall, unit)
	dst[len(dst)-1] = '+'
	if offset < 0 {
		dst[len(dst)-1], offset = '-', -offset
	}
	hours, minutes := byte(offset/3600), byte(offset/60%60)
	return append(dst, '0'+hours/10, '0'+hours%10, ':', '0'+minutes/10, '0'+minutes%10)
}

// Respell makes a Writer that prints some columns otherwise. spell fills dst,
// which is empty Text, from the Batch's column of an index, or returns false.
func Respell(writer table.Writer, spell func(dst *table.Column, b *table.Batch, column int) bool) table.Writer {
	return &respeller{Writer: writer, spell: spell}
}

type respeller struct {
	table.Writer
	spell        func(*table.Column, *table.Batch, int) bool
	owned, shown []table.Column
}

func (r *respeller) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	given := b.Columns
	r.shown = append(r.shown[:0], given...)
	for i := range given {
		if i == len(r.owned) {
			r.owned = append(r.owned, table.Column{})
		}
		r.owned[i].Reset(table.Field{Name: given[i].Name})
		if r.spell(&r.owned[i], b, i) {
			r.shown[i] = r.owned[i]
		}
	}
	b.Columns = r.shown
	dst, ends = r.Writer.AppendRows(dst, ends, b)
	b.Columns = given
	return dst, ends
}

// zoned makes a Writer print instants in the Target's zone, if it has one.
func zoned(writer table.Writer, target Target) (table.Writer, error) {
	if target.Recipe.Output.Zone == "" {
		return writer, nil
	}
	clock, err := NewClock(target)
	return Respell(writer, func(dst *table.Column, b *table.Batch, column int) bool {
		return clock.show(dst, &b.Columns[column])
	}), err
}

// show prints a column of instants, or of lists or maps of them.
func (c *Clock) show(dst, src *table.Column) bool {
	if src.Unit == table.Unitless {
		return false
	}
	if (src.Type == table.List || src.Type == table.Map) && src.Item == table.Instant {
		items := new(table.Column)
		c.show(items, src.Items)
		*dst = table.Column{Field: src.Field, Items: items}
		dst.Item, dst.Keys = table.Text, src.Keys
		dst.Null, dst.Spans = append(dst.Null, src.Null...), append(dst.Spans, src.Spans...)
		return true
	}
	if src.Type != table.Instant {
		return false
	}
	for row, ticks := range src.Ints {
		if src.IsNull(row) {
			dst.AppendNull()
			continue
		}
		start := len(dst.Data)
		dst.Data = c.AppendInstant(dst.Data, ticks, src.Unit)
		dst.AppendSpan(start, len(dst.Data))
	}
	return true
}
