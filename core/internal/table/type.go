// Package table is the vocabulary that every stage of a conversion shares:
// types, Batches of rows, the Blocks they are read from, and Problems. It also
// prints typed values, so that each type has one spelling in every format.
//
// A Batch points into its Block and into buffers of the stage that filled it.
// It is valid until that stage is called again.
package table

// Type is the type of a column. Its comment names the Column slice it uses.
type Type uint8

// The types.
const (
	Text          Type = iota // Data and Spans, valid UTF-8
	Bool                      // Ints, 0 or 1
	Int32                     // Ints
	Int64                     // Ints
	Float32                   // Floats, widened exactly
	Float64                   // Floats
	Date                      // Ints, days since 1970-01-01
	Instant                   // Ints, Units since 1970-01-01T00:00Z
	LocalDateTime             // Ints, Units since 1970-01-01T00:00 on a wall clock
	LocalTime                 // Ints, Units since midnight
	Bytes                     // Data and Spans
	Geometry                  // Data and Spans, as WKT
	List                      // Spans are ranges of Items
	Map                       // Spans are ranges of Keys and Items
)

// Unit is the tick of a time type.
type Unit uint8

// The units. Unitless is for a TsFile's times, which record none and print as
// the stored integers.
const (
	Millis Unit = iota
	Micros
	Nanos
	Seconds
	Unitless
)

// Form says what the cells of a Text column spell, for values that fit no other
// Type. Unless it is Free, they are marked as Literal.
type Form uint8

// The forms.
const (
	Free     Form = iota
	Decimal       // an exact number, with the Field's Precision and Scale
	Unsigned      // an integer from 0 to 2^64-1
	JSON          // any JSON value, on one line
)

// IsNumber reports whether the cells are numbers.
func (f Form) IsNumber() bool { return f == Decimal || f == Unsigned }

// Field describes a column.
type Field struct {
	Name      string
	Type      Type
	Unit      Unit   // of a time type, or of such items
	Item      Type   // of a List's items or a Map's values
	Key       Type   // of a Map's keys
	Separator string // between the items of a List or Map in text

	Form Form `json:",omitzero"`
	// Precision counts a Decimal's digits, and Scale those after its point.
	Precision uint8 `json:",omitzero"`
	Scale     uint8 `json:",omitzero"`
}

// Schema is a table's columns in order.
type Schema []Field

// Names returns the columns' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, field := range s {
		names[i] = field.Name
	}
	return names
}

// TextSchema returns a Text column for each name.
func TextSchema(names []string) Schema {
	schema := make(Schema, len(names))
	for i, name := range names {
		schema[i].Name = name
	}
	return schema
}
