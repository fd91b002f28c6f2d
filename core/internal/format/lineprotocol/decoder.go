package lineprotocol

import (
	"bytes"
	"encoding/binary"
	"encoding/json/v2"
	"errors"
	"math"
	"strconv"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

var errTimeRange = errors.New("the timestamp is too large for its unit")

// appendSkipped starts a task, whose text follows so many lines that no task has.
func appendSkipped(dst []byte, lines int64) []byte { return binary.AppendUvarint(dst, uint64(lines)) }

// decoder makes rows of one measurement's lines, and passes over the others.
type decoder struct {
	layout
	others       map[string]bool
	tags, fields keys
	schema       table.Schema
	columns      []table.Column

	data    []byte
	lines   int
	point   point
	records []record
}

type record struct {
	text []byte
	line int
}

func newDecoder(setup format.Setup) (format.Decoder, error) {
	d := &decoder{schema: setup.Columns, columns: make([]table.Column, len(setup.Columns)), others: map[string]bool{}}
	err := json.Unmarshal(setup.Layout, &d.layout)
	for _, name := range d.Tags {
		d.tags.add(name)
	}
	for _, name := range d.Fields {
		d.fields.add(name)
	}
	for _, name := range d.Others {
		d.others[name] = true
	}
	return d, err
}

func (d *decoder) Reset(task []byte) {
	skipped, n := binary.Uvarint(task)
	d.data, d.lines = task[n:], int(skipped)
}

func (d *decoder) Lines() int { return d.lines }

func (d *decoder) Record(index int) (text []byte, line int64) {
	text = d.records[index].text
	if !bytes.HasSuffix(text, []byte{'\n'}) {
		text = append(bytes.Clone(text), '\n')
	}
	return text, int64(d.records[index].line)
}

func (d *decoder) Next(b *table.Batch) (bool, error) {
	for i, field := range d.schema {
		d.columns[i].Reset(field)
	}
	d.records = d.records[:0]
	type fault struct {
		row int
		err error
	}
	var faults []fault
	for most := table.BatchRows(len(d.schema)); len(d.data) > 0 && len(d.records) < most; {
		line, size := cutLine(d.data)
		name, lines := measurementOf(line), 1
		mine := name != nil && (string(name) == d.Measurement || d.Strays && !d.others[string(name)])
		var err error
		if mine || name != nil && d.Broken {
			size, err = d.point.read(d.data)
		}
		if d.Broken {
			lines = max(bytes.Count(d.data[:size], []byte{'\n'}), 1)
		}
		if mine {
			if err == nil {
				err = d.addRow()
			}
			if err != nil {
				faults = append(faults, fault{len(d.records), err})
			}
			d.records = append(d.records, record{d.data[:size], d.lines + 1})
			d.padTo(len(d.records))
		}
		d.data, d.lines = d.data[size:], d.lines+lines
	}
	b.Rows, b.Columns = len(d.records), append(b.Columns, d.columns...)
	for _, f := range faults {
		b.Reject(f.row, func() *table.Problem {
			line, _ := cutLine(d.records[f.row].text)
			return &table.Problem{Kind: table.BadData, Value: table.Excerpt(line), Message: f.err.Error(), Remedy: "mend the line"}
		})
	}
	return b.Rows > 0, nil
}

// padTo gives null to the columns that the last point has no value for.
func (d *decoder) padTo(rows int) {
	for i := range d.columns {
		if d.columns[i].Len() < rows {
			d.columns[i].AppendNull()
		}
	}
}

// addRow adds the point in hand, or nothing if it has a fault.
func (d *decoder) addRow() error {
	p := &d.point
	if string(p.measurement) != d.Measurement || d.tags.number(p.tags) != nil || d.fields.number(p.fields) != nil {
		return errRepeatedKey // for which alone the survey passes over a point
	}
	if p.hasTime {
		if p.time > math.MaxInt64/d.Multiplier || p.time < math.MinInt64/d.Multiplier {
			return errTimeRange
		}
		d.columns[0].AppendInt(p.time * d.Multiplier / d.Divisor)
	}
	for i, tag := range p.tags {
		appendText(&d.columns[1+d.tags.found[i]], tag.value, keyEscapes)
	}
	for i := range p.fields {
		field, c := &p.fields[i], &d.columns[1+len(d.Tags)+d.fields.found[i]]
		switch c.Type {
		case table.Float64:
			v, _ := strconv.ParseFloat(string(field.value), 64) // the point has been checked
			c.AppendFloat(v)
		case table.Text:
			appendField(c, field)
		default:
			c.AppendInt(field.number)
		}
	}
	return nil
}

func appendText(c *table.Column, text []byte, escapes string) {
	start := len(c.Data)
	c.Data = appendUnescaped(c.Data, text, escapes)
	c.AppendSpan(start, len(c.Data))
}

func appendField(c *table.Column, field *pair) {
	switch {
	case field.kind == boolean:
		c.AppendText(strconv.AppendBool(make([]byte, 0, 8), field.number != 0))
	case c.Form == table.Unsigned:
		c.AppendText(strconv.AppendUint(make([]byte, 0, 24), uint64(field.number), 10))
		c.MarkLiteral(true)
	default:
		appendText(c, field.value, stringEscapes)
		c.MarkLiteral(false) // an empty string is a value
	}
}
