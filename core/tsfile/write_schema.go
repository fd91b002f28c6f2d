package tsfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Smallest stands for whichever encoding makes a series smallest, among those
// that Apache's Java and C++ readers both have in 2.5.0. See Group for when the
// choice can be made.
const Smallest Encoding = 255

// Suitable stands for the type's default, or for Gorilla where a series of doubles
// holds widened floats, which that makes smaller and much sooner.
const Suitable Encoding = 254

// isChoice reports whether the encoding stands for another.
func (e Encoding) isChoice() bool { return e == Smallest || e == Suitable }

// SmallestCompression stands for Zstd at a high level or, where the choice can be made
// and a series is too short for that to pay, for LZ4.
const SmallestCompression Compression = 255

// Field is a series that every device of a Schema has.
//
// No Encoding changes a value: see Type.Exact. Apache's C++ and Python readers lack
// RLE for booleans.
type Field struct {
	Name        string
	Type        Type
	Encoding    Encoding
	Compression Compression
}

// NewField returns a field with LZ4 and an encoding that every reader has. That is
// Apache's default but for two types, which are Plain: Boolean, whose RLE the C++
// reader lacks, and Double, whose decimals LZ4 shrinks more than Gorilla does.
func NewField(name string, t Type) Field { return Field{name, t, t.Encodings()[0], LZ4} }

// plainChoice is the field's encoding if its values have no say.
func (f Field) plainChoice() Encoding {
	if f.Encoding.isChoice() {
		return f.Type.Encodings()[0]
	}
	return f.Type.Exact(f.Encoding)
}

// Encodings lists the encodings in which a type can be written, default first.
// The slice must not be changed.
func (t Type) Encodings() []Encoding {
	switch {
	case t == Boolean:
		return booleanEncodings
	case t == Blob:
		return textEncodings[:1]
	case t.IsBinary():
		return textEncodings
	case t == Float:
		return floatEncodings
	case t == Double:
		return doubleEncodings
	case t == Date || t == Timestamp: // which Apache's C++ reader lacks in Zigzag
		return integerEncodings[:len(integerEncodings)-1]
	}
	return integerEncodings
}

// Exact returns the encoding in which a type is written if e is asked for. For floats,
// RLE and TS2Diff give way to the default: IoTDB rounds them to two decimals whenever
// it encodes a page again, and keeps a series' encoding for later inserts.
func (t Type) Exact(e Encoding) Encoding {
	if t.IsFloat() && isScaled(e) {
		return t.Encodings()[0]
	}
	return e
}

func (t Type) canHave(e Encoding) bool { return slices.Contains(t.Encodings(), t.Exact(e)) }

func (c Compression) isWritten() bool {
	return c == SmallestCompression || slices.Contains(Compressions(), c)
}

// settled is the compression of a series whose values have no say.
func (c Compression) settled() Compression {
	if c == SmallestCompression {
		return Zstd
	}
	return c
}

var (
	booleanEncodings = []Encoding{Plain, RLE}
	textEncodings    = []Encoding{Plain, Dictionary}
	floatEncodings   = []Encoding{Gorilla, Plain, Chimp}
	doubleEncodings  = []Encoding{Plain, Gorilla, Chimp}
	integerEncodings = []Encoding{TS2Diff, Plain, Gorilla, RLE, Chimp, Zigzag}
)

// Schema describes a table, or devices of the tree model. It must not change
// once it is in use.
type Schema struct {
	// Table is empty in the tree model. A table's names are in lower case.
	Table string
	Tags  []string
	// Unaligned gives each field of a tree device its own times.
	Unaligned bool
	Fields    []Field
	// TimeCompression is for the time column of an aligned device.
	TimeCompression Compression
}

// NewTable returns the Schema of a table, with Apache's defaults.
func NewTable(name string, tags []string, fields ...Field) *Schema {
	return &Schema{Table: name, Tags: tags, Fields: fields, TimeCompression: LZ4}
}

// NewTree returns the Schema of aligned tree devices, with Apache's defaults.
func NewTree(fields ...Field) *Schema { return NewTable("", nil, fields...) }

// Validate reports what would make a file with this Schema unreadable.
func (s *Schema) Validate() error {
	tree := s.Table == ""
	switch {
	case tree && len(s.Tags) > 0:
		return errors.New("tsfile: only a table has tags")
	case tree && len(s.Fields) == 0:
		return errors.New("tsfile: a tree device needs a field")
	case !tree && s.Unaligned:
		return errors.New("tsfile: a table is always aligned")
	case s.Table != strings.ToLower(s.Table):
		return fmt.Errorf("tsfile: the table name %q is not lower-case UTF-8", s.Table)
	case !s.TimeCompression.isWritten():
		return fmt.Errorf("tsfile: times cannot be compressed with %v", s.TimeCompression)
	}
	seen := make(map[string]bool, len(s.Tags)+len(s.Fields))
	for _, column := range s.columns() {
		switch name := column.Name; {
		case name == "" || !utf8.ValidString(name):
			return fmt.Errorf("tsfile: the column name %q is empty or not UTF-8", name)
		case !tree && name != strings.ToLower(name):
			return fmt.Errorf("tsfile: the column name %q is not in lower case", name)
		case seen[name]:
			return fmt.Errorf("tsfile: two columns are named %q", name)
		case !column.Type.IsValue():
			return fmt.Errorf("tsfile: the field %q cannot have the type %v", name, column.Type)
		case !column.Encoding.isChoice() && !column.Type.canHave(column.Encoding):
			return fmt.Errorf("tsfile: the %v field %q cannot be encoded as %v", column.Type, name, column.Encoding)
		case !column.Compression.isWritten():
			return fmt.Errorf("tsfile: the field %q cannot be compressed with %v", name, column.Compression)
		}
		seen[column.Name] = true
	}
	return nil
}

// columns lists the tags and then the fields.
func (s *Schema) columns() []Field {
	columns := make([]Field, 0, len(s.Tags)+len(s.Fields))
	for _, tag := range s.Tags {
		columns = append(columns, NewField(tag, String))
	}
	return append(columns, s.Fields...)
}

// plan is a valid Schema, with the order in which the index lists its series.
type plan struct {
	*Schema
	// series is the time column, if aligned, and then Fields.
	series []Field
	// byName holds the indexes of series, in the order of their names.
	byName []int
}

// plans remembers the plan of each Schema met.
type plans map[*Schema]*plan

func (known plans) of(s *Schema) (*plan, error) {
	if p := known[s]; p != nil {
		return p, nil
	}
	if err := s.Validate(); err != nil {
		return nil, err
	}
	p := &plan{Schema: s, series: s.Fields}
	if !s.Unaligned {
		p.series = append([]Field{{"", Vector, TS2Diff, s.TimeCompression}}, s.Fields...)
	}
	for i := range p.series {
		p.byName = append(p.byName, i)
	}
	slices.SortFunc(p.byName, func(a, b int) int { return CompareNames(p.series[a].Name, p.series[b].Name) })
	known[s] = p
	return p, nil
}

// mask is what the markers and flags of a series carry.
func (p *plan) mask(t Type) byte {
	switch {
	case p.Unaligned:
		return 0
	case t == Vector:
		return maskTime
	}
	return maskValue
}

// check reports what is wrong with a device's rows.
func (p *plan) check(g *Group) error {
	device, times, columns := g.Device, g.Times, g.Columns
	switch {
	case len(device) == 0 || device[0].Null || device[0].Text == "":
		return errors.New("its ID has no first segment")
	case p.Table != "" && (device[0].Text != p.Table || len(device) > 1+len(p.Tags)):
		return fmt.Errorf("its ID does not fit the table %q with %d tags", p.Table, len(p.Tags))
	case slices.ContainsFunc(device, func(s Segment) bool { return !utf8.ValidString(s.Text) }):
		return errors.New("its ID is not UTF-8")
	case len(columns) != len(p.Fields):
		return fmt.Errorf("it has %d columns for %d fields", len(columns), len(p.Fields))
	case g.Encodings != nil && len(g.Encodings) != len(p.Fields):
		return fmt.Errorf("it has %d encodings for %d fields", len(g.Encodings), len(p.Fields))
	}
	for i := 1; i < len(times); i++ {
		if times[i] <= times[i-1] {
			return fmt.Errorf("the time %d follows %d, but times must rise", times[i], times[i-1])
		}
	}
	for i := range columns {
		c, field := &columns[i], &p.Fields[i]
		if c.Type != field.Type || c.Len() != len(times) || len(c.Null) != 0 && len(c.Null) != len(times) {
			return fmt.Errorf("the field %q needs %d rows of %v", field.Name, len(times), field.Type)
		}
		if g.Encodings != nil && !field.Type.canHave(g.Encodings[i]) {
			return fmt.Errorf("the field %q cannot be encoded as %v", field.Name, g.Encodings[i])
		}
		if row := c.firstMisfit(); row >= 0 {
			return fmt.Errorf("row %d of the field %q is not a valid %v", row, field.Name, field.Type)
		}
	}
	return nil
}

// firstMisfit returns the first row that the column's type cannot hold, or -1.
func (c *Column) firstMisfit() int {
	switch c.Type {
	case Boolean:
		return c.firstOutside(0, 1)
	case Int32:
		return c.firstOutside(-1<<31, 1<<31-1)
	case Date:
		return c.firstOutside(1000_01_01, 9999_12_31)
	}
	for row, end := range c.Ends {
		if end < c.start(row) || int(end) > len(c.Data) {
			return row
		}
	}
	return -1
}

func (c *Column) firstOutside(least, most int64) int {
	for row, v := range c.Ints {
		if uint64(v-least) > uint64(most-least) && !c.IsNull(row) {
			return row
		}
	}
	return -1
}
