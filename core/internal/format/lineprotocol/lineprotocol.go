// Package lineprotocol reads InfluxDB's line protocol, as a table for each measurement:
//
//	measurement[,tag=value...] field=value[,field=value...] [timestamp]
//
// It follows docs.influxdata.com/influxdb/v2/reference/syntax/line-protocol, and
// also takes CRLF, a line break in a string, and a field whose type changes.
// The file is surveyed once when it is opened, so it is read as a binary one is.
package lineprotocol

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"slices"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Formats has the one input format.
var Formats = []*format.Format{{
	Name: "line-protocol", Label: "InfluxDB line protocol", Extensions: []string{".lp", ".line"}, MediaType: "text/plain",
	Read: &format.Reading{Binary: true, Textual: true, Typed: true, Tables: true, Recognise: recognise, Open: open, NewDecoder: newDecoder},
}}

// recognise refuses line protocol that was saved as InfluxDB would not read it,
// which would otherwise pass for delimited text.
func recognise(head []byte, whole bool) (bool, error) {
	const enough = 16 << 10
	if startsWithPoints(bytes.TrimPrefix(head, byteOrderMark), whole) {
		return true, nil
	}
	head, whole = head[:min(len(head), enough)], whole && len(head) <= enough
	if name, size := charset.Mark(head); name != "" {
		codec, _ := charset.Lookup(name)
		head = codec.Decode(nil, head[size:])
	}
	if startsWithPoints(bytes.ReplaceAll(head, []byte{'\r'}, []byte{'\n'}), whole) {
		return false, &table.Problem{Kind: table.BadData, Message: "this is InfluxDB line protocol, but not in UTF-8 with line feeds", Remedy: "save it so"}
	}
	return false, nil
}

// startsWithPoints wants most of the first lines to be points. A log whose lines
// start with a time may have the same grammar, and is not line protocol.
func startsWithPoints(head []byte, whole bool) bool {
	const enough = 20
	if !whole {
		head = head[:bytes.LastIndexByte(head, '\n')+1]
	}
	var p point
	points, others := 0, 0
	for len(head) > 0 && points < enough && others <= points+1 {
		line, size := cutLine(head)
		if name := measurementOf(line); name != nil {
			var err error
			if size, err = p.read(head); err == nil && name[0] >= 'A' && !bytes.ContainsAny(name, `[{=`) {
				points++
			} else {
				others++
			}
		}
		head = head[size:]
	}
	return points > others || points > 0 && points == others && p.hasTime
}

// layout is what a decoder knows of its table. Names are as they are written.
type layout struct {
	Measurement  string
	Tags, Fields []string
	// A timestamp times Multiplier over Divisor is in the column's unit.
	Multiplier, Divisor int64
	// Others, in the table that takes the lines which belong to none, names the other tables.
	Others []string `json:",omitzero"`
	Strays bool     `json:",omitzero"`
	// Broken says that a point may take several lines.
	Broken bool `json:",omitzero"`
}

func open(files []format.File, o format.Options) ([]*format.Table, error) {
	s, err := surveyFile(files[0], o)
	if err != nil {
		return nil, err
	}
	if len(s.measurements) == 0 {
		return nil, table.Errorf(table.BadData, "no line is a point of InfluxDB's line protocol")
	}
	var tables []*format.Table
	var names []string
	for _, m := range s.measurements {
		name := string(appendUnescaped(nil, []byte(m.name), measurementEscapes))
		names = append(names, name)
		if o.Input.Table != "" && o.Input.Table != name {
			continue
		}
		t, err := s.table(files[0], m, len(tables) == 0, o)
		if err != nil {
			return nil, err
		}
		t.Name, tables = name, append(tables, t)
	}
	if len(tables) == 0 {
		problem := table.Unknown("measurement", o.Input.Table, names)
		problem.Setting = "from-table"
		return nil, problem
	}
	return tables, nil
}

func (s *survey) table(file format.File, m *measurement, first bool, o format.Options) (t *format.Table, err error) {
	l := layout{Measurement: m.name, Tags: m.tags.names, Fields: m.fields.names, Strays: first, Broken: s.broken}
	t = &format.Table{Settings: o.Input, RejectsExtension: ".lp", Roles: new(format.Roles)}
	t.Roles.Precision, l.Multiplier, l.Divisor, t.Guesses = s.timeUnit(o.Input.TimeUnit)
	t.Columns = table.Schema{{Name: "time", Type: table.Instant, Unit: t.Roles.Precision}}
	for _, key := range m.tags.names {
		t.Roles.Tags, t.Columns = append(t.Roles.Tags, len(t.Columns)), append(t.Columns, table.Field{Name: key})
	}
	for i, key := range m.fields.names {
		field := m.values[i].field()
		field.Name = key
		t.Columns = append(t.Columns, field)
	}
	for _, field := range t.Columns {
		t.Labels = append(t.Labels, string(appendUnescaped(nil, []byte(field.Name), keyEscapes)))
	}
	t.Labels = table.UniqueNames(t.Labels)
	for i, name := range t.Labels {
		t.Columns[i].Name = name
	}
	if m.unordered && !m.timeless && !o.Recipe.Shape.IsSet() {
		t.Found.Shape.Join = t.Labels[:1+len(m.tags.names)] // lines of one series and time are one point
	}
	if first {
		t.Skipped = s.skipped
		for _, other := range s.measurements {
			l.Others = append(l.Others, other.name)
		}
	}
	wanted := slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.chunks, s.strays))))
	t.Scan = func() (format.Scan, error) { return &scan{file: file, all: s.chunks, wanted: wanted}, nil }
	t.Layout, err = json.Marshal(l)
	return t, err
}

// field returns a type that holds all of the values.
func (v fieldValues) field() table.Field {
	switch {
	case v.kinds == boolean:
		return table.Field{Type: table.Bool}
	case v.kinds&^(integer|unsigned) == 0 && !v.huge:
		return table.Field{Type: table.Int64}
	case v.kinds == unsigned:
		return table.Field{Form: table.Unsigned}
	case v.kinds&(boolean|quoted) == 0 && !v.long:
		return table.Field{Type: table.Float64}
	}
	return table.Field{}
}

// timeUnit returns the coarsest unit that loses nothing, but none coarser than
// milliseconds. Timestamps count nanoseconds, unless another unit is stated or
// only another puts them all between 1980 and 2100.
func (s *survey) timeUnit(stated string) (unit table.Unit, multiplier, divisor int64, guesses []table.Guess) {
	const from, until = 315_532_800, 4_102_444_800
	perSecond := int64(1e9)
	for _, given := range []struct {
		setting, name string
		perSecond     int64
	}{{"s", "seconds", 1}, {"ms", "milliseconds", 1e3}, {"us", "microseconds", 1e6}} {
		if stated == "" && s.least <= s.most && s.least/given.perSecond >= from && s.most/given.perSecond < until {
			stated = given.setting
			guesses = []table.Guess{{Setting: "time-unit", Text: fmt.Sprintf("The timestamps count %s.", given.name)}}
		}
		if stated == given.setting {
			perSecond = given.perSecond
		}
	}
	for _, unit = range []table.Unit{table.Millis, table.Micros, table.Nanos} {
		multiplier, divisor = max(unit.PerSecond()/perSecond, 1), max(perSecond/unit.PerSecond(), 1)
		if s.grain%divisor == 0 {
			break
		}
	}
	return unit, multiplier, divisor, guesses
}
