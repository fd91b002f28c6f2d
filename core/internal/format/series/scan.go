package series

import (
	"errors"
	"io"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// taskCells is about how many cells make a megabyte of text.
const taskCells = 128 << 10

// Shape describes the rows of a Scan. It survives JSON.
type Shape struct {
	// Schema has the time, then the tags or the device, then the fields.
	Schema table.Schema
	Tags   int  // how many columns are tags; the device counts as one
	Tree   bool // the second column is the device's path
	// Text says of each column whether it is stored as TEXT rather than STRING.
	Text []bool
}

// Scan hands out the pages of a table.
type Scan struct {
	scanner *tsfile.Scanner
	shape   Shape
}

// Scan starts on a table's rows, as Where, Since, Until and TimeUnit select and
// type them. Columns, unless nil, names the fields to keep; the time and the tags
// are always there. Zone is that of a Since or Until that names none, and may be nil.
func (a *Archive) Scan(name string, in recipe.Input, columns []string, zone *time.Location) (*Scan, error) {
	s, err := a.choose(name, in, zone)
	if err != nil {
		return nil, err
	}
	return a.scan(s, columns)
}

func (a *Archive) scan(s selection, columns []string) (_ *Scan, err error) {
	shape := Shape{Tags: len(keyNames(s.info)), Tree: s.info.IsTree()}
	if s.query.Fields, err = shape.addColumns(columnNames(s.info, s.fields), s.fields, columns, s.unit); err != nil {
		return nil, err
	}
	scanner, err := a.file.Scan(s.info, s.query)
	if err != nil {
		return nil, readProblem(err)
	}
	return &Scan{scanner, shape}, nil
}

// addColumns adds the time, the tags and the wanted fields, and returns those fields.
func (s *Shape) addColumns(names []string, fields []tsfile.FieldInfo, wanted []string, unit table.Unit) ([]tsfile.FieldInfo, error) {
	chosen := make([]bool, len(names))
	finder := newNameFinder("column", "select", names)
	for _, name := range wanted {
		i, err := finder.find(name)
		if err != nil {
			return nil, err
		}
		chosen[i] = true
	}
	kept := []tsfile.FieldInfo{}
	for i, name := range names {
		stored := tsfile.String
		if i == 0 {
			stored = tsfile.Timestamp
		} else if i > s.Tags {
			if wanted != nil && !chosen[i] {
				continue
			}
			field := fields[i-1-s.Tags]
			kept, stored = append(kept, field), field.Type
		}
		field := table.Field{Name: name, Type: readTypes[stored]}
		if field.Type == table.Instant {
			field.Unit = unit
		}
		s.Schema, s.Text = append(s.Schema, field), append(s.Text, stored == tsfile.Text)
	}
	if len(s.Schema) > table.MaxColumns {
		problem := table.Errorf(table.Limit, "the table has %d columns, and the limit is %d", len(s.Schema), table.MaxColumns)
		problem.Remedy = "select a device or some of the columns"
		return nil, problem
	}
	return kept, nil
}

// readTypes gives the type in which each stored type is read. The rest are Text.
var readTypes = map[tsfile.Type]table.Type{
	tsfile.Boolean: table.Bool, tsfile.Int32: table.Int32, tsfile.Int64: table.Int64,
	tsfile.Float: table.Float32, tsfile.Double: table.Float64,
	tsfile.Timestamp: table.Instant, tsfile.Date: table.Date, tsfile.Blob: table.Bytes,
}

// keyOf returns a device's value in one of the columns that keyNames names.
func keyOf(id tsfile.DeviceID, tag int, tree bool) tsfile.Segment {
	switch {
	case tree:
		return tsfile.Segment{Text: id.String()}
	case 1+tag < len(id):
		return id[1+tag]
	}
	return tsfile.Segment{Null: true}
}

// Shape describes the rows, and is what a Decoder needs.
func (s *Scan) Shape() Shape { return s.shape }

// Next appends a task for a Decoder: compressed pages worth about a megabyte of
// text. After the last it returns io.EOF.
func (s *Scan) Next(dst []byte) (task []byte, err error) {
	task, err = s.scanner.AppendPages(dst, taskCells)
	if err != nil && !errors.Is(err, io.EOF) {
		return task, readProblem(err)
	}
	return task, err
}

// Progress is about how many bytes of the file have been dealt with.
func (s *Scan) Progress() int64 { return s.scanner.Progress() }
