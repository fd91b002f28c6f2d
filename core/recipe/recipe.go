// Package recipe defines the Recipe: the whole description of a conversion, as
// versioned JSON. Flags, page controls and foreign configurations all become
// one. A zero field is unset, and inspection fills it.
//
// A field's tags are the one statement of its setting: `flag` is its name,
// `takes` a placeholder for its value or its choices between bars, `adds` marks
// a list that a repeated flag extends, and `help` says what it does.
package recipe

// Version is the version of the Recipe's JSON that this release writes.
const Version = 1

// Recipe describes a conversion. Columns are named as in the input, or as in
// Computed; Rename applies last.
type Recipe struct {
	Version int    `json:"version"`
	Input   Input  `json:"input,omitzero"`
	Values  Values `json:"values,omitzero"`

	// Schema is a target schema. Types beats it, and FileTypes beats both.
	// Their names match a column whatever its case, spaces and underscores.
	Schema    []TypedName                  `json:"schema,omitzero" flag:"schema" takes:"SPEC" help:"A target schema, such as a:Integer,b:Double; columns of those names take its types"`
	Types     map[string]string            `json:"types,omitzero" flag:"type" takes:"COLUMN=TYPE" help:"A column's type, which beats the schema's"`
	FileTypes map[string]map[string]string `json:"fileTypes,omitzero" flag:"file-type" takes:"FILE:COLUMN=TYPE" help:"A column's type in one input file, which beats any other"`

	// Converter replaces the input's columns with ones made from them.
	Converter *Converter `json:"converter,omitzero"`
	Computed  []Derived  `json:"computed,omitzero" flag:"compute" takes:"NAME=EXPRESSION" help:"Add a column, or replace the one of that name"`
	Filter    string     `json:"filter,omitzero" flag:"filter" takes:"PREDICATE" help:"Keep only the rows for which this holds"`

	Select       []string          `json:"select,omitzero" flag:"select" takes:"A,B" help:"The columns to write, in order"`
	FillMissing  *bool             `json:"fillMissing,omitzero" flag:"fill-missing" help:"Write a selected column that the input lacks as empty cells"`
	Drop         []string          `json:"drop,omitzero" flag:"drop" takes:"A,B" adds:"true" help:"Columns to leave out"`
	SortColumns  *bool             `json:"sortColumns,omitzero" flag:"sort-columns" help:"Order the columns by name, unless they are selected"`
	Rename       map[string]string `json:"rename,omitzero" flag:"rename" takes:"OLD=NEW" help:"Rename a column in the output"`
	ExpandArrays *bool             `json:"expandArrays,omitzero" flag:"expand-arrays" help:"Write a column for each element of an array"`

	Output  Output `json:"output,omitzero"`
	TsFile  TsFile `json:"tsfile,omitzero"`
	OnError string `json:"onError,omitzero" flag:"on-error" takes:"reject|stop" help:"Whether a bad row is set aside or ends the conversion"`

	// Inferred records the types that inspection found. It binds nothing: a
	// conversion infers them again, from all of its input.
	Inferred []TypedName `json:"inferred,omitzero"`
}

// TypedName is a column's name and a type as table/parse spells it.
type TypedName struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Input says how bytes become rows.
type Input struct {
	// Format is "delimited", "lines" (each line is one record, for fixed-width
	// and composite converters), "json" or "tsfile".
	Format           string `json:"format,omitzero" flag:"from" takes:"delimited|lines|json|tsfile" help:"The input's format"`
	Encoding         string `json:"encoding,omitzero" flag:"encoding" takes:"NAME" help:"The input's text encoding"`
	FallbackEncoding string `json:"fallbackEncoding,omitzero" flag:"fallback-encoding" takes:"NAME" help:"The encoding to assume when detection is unclear"`

	// Delimiter, Quote and Escape are one character each. An empty Quote or
	// Escape turns it off. An empty Delimiter makes each record one field.
	Delimiter *string `json:"delimiter,omitzero" flag:"delimiter" takes:"CHAR" help:"The character between fields; none makes each record one field"`
	Quote     *string `json:"quote,omitzero" flag:"quote" takes:"CHAR" help:"The character around quoted fields, or none"`
	Escape    *string `json:"escape,omitzero" flag:"escape" takes:"CHAR" help:"The character that escapes the next one, or none"`
	// Spaces is "keep"; "after-delimiter" for files that separate with ", ";
	// "trim" to drop them around each value; or "runs" when a run of spaces
	// is one delimiter and none at either end of a line.
	Spaces          string   `json:"spaces,omitzero" flag:"spaces" takes:"keep|after-delimiter|trim|runs" help:"Keep spaces, drop those after a delimiter or around a value, or take a run of them for one delimiter"`
	LineEnd         string   `json:"lineEnd,omitzero" flag:"line-end" takes:"any|lf|crlf|cr" help:"What ends a record; naming one makes the others data"`
	SkipLines       *int     `json:"skipLines,omitzero" flag:"skip-lines" takes:"N" help:"How many lines precede the header or the first row"`
	CommentPrefixes []string `json:"commentPrefixes,omitzero" flag:"comment" takes:"A,B" adds:"true" help:"Skip lines that begin with any of these"`
	Header          *bool    `json:"header,omitzero" flag:"header" help:"The first row names the columns"`
	// Names names the columns by position, in place of any header. A column
	// whose name is empty here is left out.
	Names []string `json:"names,omitzero" flag:"names" takes:"A,B" help:"Name the columns by position; an empty name leaves its column out"`
	Width int      `json:"width,omitzero" flag:"width" takes:"N" help:"The number of columns, where no header or names give it"`
	// Commons reads exactly as Apache Commons CSV does, and detects nothing.
	Commons *Commons `json:"commons,omitzero"`

	RecordsKey string `json:"recordsKey,omitzero" flag:"records-key" takes:"KEY" help:"The key of the JSON object whose array holds the records"`

	// Table, Where, Since and Until select from a TsFile. Where gives the
	// value of each named tag, or of "device". The times are inclusive.
	Table    string            `json:"table,omitzero" flag:"from-table" takes:"NAME" help:"The table to read from a TsFile"`
	Where    map[string]string `json:"where,omitzero" flag:"where" takes:"TAG=VALUE" help:"Read only a TsFile's devices that have this value of a tag, or of device"`
	Since    string            `json:"since,omitzero" flag:"since" takes:"TIME" help:"Read a TsFile from this time on"`
	Until    string            `json:"until,omitzero" flag:"until" takes:"TIME" help:"Read a TsFile up to and including this time"`
	TimeUnit string            `json:"timeUnit,omitzero" flag:"time-unit" takes:"s|ms|us|ns" help:"The unit of a TsFile's stored times, which then print as instants"`
}

// Commons holds what a Commons CSV format has beyond its characters. Under it
// records may differ in length, and an escape before r, n, t, b or f makes a
// control character.
type Commons struct {
	// KeepBlankLines reads a blank line as a record of one empty field.
	KeepBlankLines bool `json:"keepBlankLines,omitzero"`
	// Null is the text that stands for null.
	Null string `json:"null,omitzero"`
	// TrailingData adds text after a closing quote to the value, as EXCEL does.
	TrailingData bool `json:"trailingData,omitzero"`
	// QuoteAll quotes every value when a record is printed again as $0.
	QuoteAll bool `json:"quoteAll,omitzero"`
}

// Values says how text becomes typed values.
type Values struct {
	Null      []string `json:"null,omitzero" flag:"null" takes:"A,B" adds:"true" help:"Texts that, like the empty cell, are null in typed output"`
	Zone      string   `json:"zone,omitzero" flag:"zone" takes:"ZONE" help:"The IANA zone or the offset of times that name none"`
	DateOrder string   `json:"dateOrder,omitzero" flag:"date-order" takes:"dmy|mdy" help:"The order of day and month in dates that end in the year"`
	Decimal   string   `json:"decimal,omitzero" flag:"decimal" takes:"point|comma" help:"The decimal mark"`
	// Words says what a few words among numbers make of a TsFile column:
	// "null" drops the words, and "text" keeps the column as text.
	Words string `json:"words,omitzero" flag:"words" takes:"null|text" help:"Whether a few words among numbers become null in a TsFile, or make their column text"`
}

// Output says how rows become bytes.
type Output struct {
	Format      string `json:"format,omitzero" flag:"to" takes:"csv|tsv|excel-csv|json|jsonl|tsfile" help:"The output's format"`
	Delimiter   string `json:"delimiter,omitzero" flag:"out-delimiter" takes:"CHAR" help:"The character between output fields"`
	Encoding    string `json:"encoding,omitzero" flag:"out-encoding" takes:"NAME" help:"The output's text encoding"`
	Header      *bool  `json:"header,omitzero" flag:"out-header" help:"Write a header; the default if the columns have names"`
	TypedHeader *bool  `json:"typedHeader,omitzero" flag:"typed-header" help:"Write GeoMesa's header, which has each attribute's type"`
	SplitRows   int64  `json:"splitRows,omitzero" flag:"split-rows" takes:"N" help:"Start a new numbered file after so many rows"`
}

// TsFile says how rows become series.
type TsFile struct {
	// Model is "table", "tree" (aligned) or "tree-unaligned".
	Model string `json:"model,omitzero" flag:"model" takes:"table|tree|tree-unaligned" help:"The TsFile's data model"`
	Table string `json:"table,omitzero" flag:"table" takes:"NAME" help:"The TsFile table's name, or in the tree model the path above the tags"`
	// Time is the time column. If TimeOfDay names another, Time holds dates.
	Time        string `json:"time,omitzero" flag:"time" takes:"COLUMN" help:"The time column"`
	TimeOfDay   string `json:"timeOfDay,omitzero" flag:"time-of-day" takes:"COLUMN" help:"A column of times of day, when the time column holds dates"`
	TimePattern string `json:"timePattern,omitzero" flag:"time-pattern" takes:"PATTERN" help:"A Java date pattern for the time column"`
	Precision   string `json:"precision,omitzero" flag:"precision" takes:"ms|us|ns|s" help:"The unit of the times stored in a TsFile"`
	// Epoch is the unit of integer times, which are scaled to Precision, or
	// "raw" to store them as they are.
	Epoch string `json:"epoch,omitzero" flag:"epoch" takes:"s|ms|us|ns|raw" help:"The unit of integer times, which are scaled to the precision; raw stores them as they are"`
	// Tags tell devices apart, in order. An empty list, unlike none, means no tags.
	Tags         []string          `json:"tags,omitzero" flag:"tags" takes:"A,B" help:"The columns that tell devices apart, in order; empty for none"`
	ConstantTags map[string]string `json:"constantTags,omitzero" flag:"constant-tag" takes:"NAME=VALUE" help:"The value of a tag that is not a column"`
	Duplicates   string            `json:"duplicates,omitzero" flag:"duplicates" takes:"first|last" help:"Which of two rows with equal tags and time stays"`
	Encodings    map[string]string `json:"encodings,omitzero" flag:"tsfile-encoding" takes:"COLUMN=ENCODING" help:"A column's encoding in a TsFile; the column * stands for all"`
	Compressions map[string]string `json:"compressions,omitzero" flag:"tsfile-compression" takes:"COLUMN=COMPRESSION" help:"A column's compression in a TsFile; the column * stands for all"`
	Compact      *bool             `json:"compact,omitzero" flag:"compact" help:"Pick the smallest exact encoding for each chunk"`
}

// Is reports whether an optional switch is on.
func Is(option *bool) bool { return option != nil && *option }

// Or returns an optional setting's value, or else a default.
func Or[T any](option *T, fallback T) T {
	if option == nil {
		return fallback
	}
	return *option
}
