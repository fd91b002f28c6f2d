package columnar

import (
	"io"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Writer is a format's own part in writing.
type Writer struct {
	// A group ends with GroupRows rows, or when its weight, which is about its bytes, reaches
	// GroupWeight. A Site with less than the default memory gets lighter groups.
	GroupRows, GroupWeight int
	// NewFile starts a file. The schema's names are unique.
	NewFile         func(io.Writer, table.Schema) (FileWriter, error)
	NewColumnWriter func() (ColumnWriter, error)
}

// ColumnWriter encodes the columns of groups, on any core.
type ColumnWriter interface {
	// AppendColumn appends a column, given its strands in the order of Strands.
	AppendColumn(dst []byte, field table.Field, strands []Strand) ([]byte, error)
}

// FileWriter joins encoded columns into a file.
type FileWriter interface {
	// AddColumns borrows the next columns of a group, as they were appended.
	AddColumns(encoded []byte) error
	EndGroup(rows int) error
	Finish() error
}

// Writing returns the format's traits and both halves of its writer.
func (w Writer) Writing() *format.Writing {
	return &format.Writing{
		Binary: true, Typed: true, Schema: true,
		NewEncoder: newEncoder, NewSink: w.newSink, NewRunner: w.newRunner,
	}
}

// Strands returns the streams of scalars that a column is written as. A List has
// its lengths and its items, and a Map its lengths, its keys and its values.
func Strands(f table.Field) []table.Field {
	lengths, items := table.Field{Type: table.Int32}, table.Field{Type: f.Item, Unit: f.Unit}
	strands := []table.Field{f}
	switch f.Type {
	case table.List:
		strands = []table.Field{lengths, items}
	case table.Map:
		strands = []table.Field{lengths, {Type: f.Key, Unit: f.Unit}, items}
	}
	for i := range strands {
		if s := &strands[i]; s.Type >= table.Instant && s.Type <= table.LocalTime && s.Unit == table.Unitless {
			s.Type = table.Int64
		}
	}
	return strands
}

// writtenSchema gives the columns unique names, since readers find them by name.
func writtenSchema(target format.Target) table.Schema {
	schema := slices.Clone(target.Schema)
	for i, name := range table.UniqueNames(schema.Names()) {
		schema[i].Name = name
	}
	return schema
}

// laneCount is into how many runs of columns, each a task, a group is divided.
func laneCount(columns int) int { return min(max(columns, 1), 16) }

// laneColumns returns the range of a lane's columns.
func laneColumns(lane, columns int) (from, to int) {
	lanes := laneCount(columns)
	return lane * columns / lanes, (lane + 1) * columns / lanes
}
