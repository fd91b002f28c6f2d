// Package recipe defines the Recipe: the whole description of a conversion, as
// versioned JSON. Flags, page controls and foreign configurations all become
// one. A zero field is unset, and inspection fills it.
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
	Schema    []TypedName                  `json:"schema,omitzero" flag:"schema"`
	Types     map[string]string            `json:"types,omitzero" flag:"type"`
	FileTypes map[string]map[string]string `json:"fileTypes,omitzero" flag:"file-type"`

	// Converter replaces the input's columns with ones made from them.
	Converter *Converter `json:"converter,omitzero"`
	// Computed adds columns, or replaces those of the same name.
	Computed []Derived `json:"computed,omitzero" flag:"compute"`
	// Filter is a predicate; rows for which it is false are left out.
	Filter string `json:"filter,omitzero" flag:"filter"`

	// Select names the columns to write, in order.
	Select []string `json:"select,omitzero" flag:"select"`
	// FillMissing writes a selected column that the input lacks as empty cells.
	FillMissing *bool `json:"fillMissing,omitzero" flag:"fill-missing"`
	// Drop names columns to leave out.
	Drop []string `json:"drop,omitzero" flag:"drop"`
	// SortColumns orders the columns by name, unless Select orders them.
	SortColumns *bool             `json:"sortColumns,omitzero" flag:"sort-columns"`
	Rename      map[string]string `json:"rename,omitzero" flag:"rename"`
	// ExpandArrays writes a column for each element of an array.
	ExpandArrays *bool `json:"expandArrays,omitzero" flag:"expand-arrays"`

	Output Output `json:"output,omitzero"`
	TsFile TsFile `json:"tsfile,omitzero"`
	// OnError is "reject" or "stop".
	OnError string `json:"onError,omitzero" flag:"on-error"`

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
	Format   string `json:"format,omitzero" flag:"from"`
	Encoding string `json:"encoding,omitzero" flag:"encoding"`
	// FallbackEncoding settles a detection that is unclear.
	FallbackEncoding string `json:"fallbackEncoding,omitzero" flag:"fallback-encoding"`

	// Delimiter, Quote and Escape are one character each. An empty Quote or
	// Escape turns it off. An empty Delimiter makes each record one field.
	Delimiter *string `json:"delimiter,omitzero" flag:"delimiter"`
	Quote     *string `json:"quote,omitzero" flag:"quote"`
	Escape    *string `json:"escape,omitzero" flag:"escape"`
	// Spaces is "keep"; "after-delimiter" for files that separate with ", ";
	// "trim" to drop them around each value; or "runs" when a run of spaces
	// is one delimiter and none at either end of a line.
	Spaces string `json:"spaces,omitzero" flag:"spaces"`
	// LineEnd is "any", or "lf", "crlf" or "cr", which makes the others data.
	LineEnd string `json:"lineEnd,omitzero" flag:"line-end"`
	// SkipLines is how many lines precede the header or the first row.
	SkipLines       *int     `json:"skipLines,omitzero" flag:"skip-lines"`
	CommentPrefixes []string `json:"commentPrefixes,omitzero" flag:"comment"`
	Header          *bool    `json:"header,omitzero" flag:"header"`
	// Names names the columns by position, in place of any header. A column
	// whose name is empty here is left out.
	Names []string `json:"names,omitzero" flag:"names"`
	// Width is the number of columns, where the header or Names do not give it.
	Width int `json:"width,omitzero" flag:"width"`
	// Commons reads exactly as Apache Commons CSV does, and detects nothing.
	Commons *Commons `json:"commons,omitzero"`

	// RecordsKey is the key of a JSON object whose array holds the records.
	RecordsKey string `json:"recordsKey,omitzero" flag:"records-key"`

	// Table, Where, Since and Until select from a TsFile. Where gives the
	// value of each named tag, or of "device". The times are inclusive.
	Table string            `json:"table,omitzero" flag:"from-table"`
	Where map[string]string `json:"where,omitzero" flag:"where"`
	Since string            `json:"since,omitzero" flag:"since"`
	Until string            `json:"until,omitzero" flag:"until"`
	// TimeUnit is the unit of a TsFile's times, which then print as instants.
	TimeUnit string `json:"timeUnit,omitzero" flag:"time-unit"`
}

// Commons holds what a Commons CSV format has beyond its characters. Under it
// records may differ in length, and an escape before r, n, t, b or f makes a
// control character.
type Commons struct {
	// KeepBlankLines reads a blank line as a record of one empty field.
	KeepBlankLines bool `json:"keepBlankLines,omitzero"`
	// Null is the text that stands for null.
	Null string `json:"null,omitzero"`
	// QuoteAll quotes every value when a record is printed again as $0.
	QuoteAll bool `json:"quoteAll,omitzero"`
}

// Values says how text becomes typed values.
type Values struct {
	// Null lists texts that, like the empty cell, are null in typed output.
	Null []string `json:"null,omitzero" flag:"null"`
	// Zone is the IANA zone or the offset of times that name none.
	Zone string `json:"zone,omitzero" flag:"zone"`
	// DateOrder is "dmy" or "mdy", for dates that end in the year.
	DateOrder string `json:"dateOrder,omitzero" flag:"date-order"`
	// Decimal is the decimal mark: "point" or "comma".
	Decimal string `json:"decimal,omitzero" flag:"decimal"`
	// Words says what a few words among numbers make of a TsFile column:
	// "null" drops the words, and "text" keeps the column as text.
	Words string `json:"words,omitzero" flag:"words"`
}

// Output says how rows become bytes.
type Output struct {
	// Format is csv, tsv, excel-csv, json, jsonl or tsfile.
	Format    string `json:"format,omitzero" flag:"to"`
	Delimiter string `json:"delimiter,omitzero" flag:"out-delimiter"`
	Encoding  string `json:"encoding,omitzero" flag:"out-encoding"`
	// Header is true by default if the columns have names.
	Header *bool `json:"header,omitzero" flag:"out-header"`
	// TypedHeader writes GeoMesa's header, which has each attribute's type.
	TypedHeader *bool `json:"typedHeader,omitzero" flag:"typed-header"`
	// SplitRows starts a new numbered file after so many rows.
	SplitRows int64 `json:"splitRows,omitzero" flag:"split-rows"`
}

// TsFile says how rows become series.
type TsFile struct {
	// Model is "table", "tree" (aligned) or "tree-unaligned".
	Model string `json:"model,omitzero" flag:"model"`
	// Table is the table's name, or in the tree model the path above the tags.
	Table string `json:"table,omitzero" flag:"table"`
	// Time is the time column. If TimeOfDay names another, Time holds dates.
	Time      string `json:"time,omitzero" flag:"time"`
	TimeOfDay string `json:"timeOfDay,omitzero" flag:"time-of-day"`
	// TimePattern is a Java date pattern for the time column.
	TimePattern string `json:"timePattern,omitzero" flag:"time-pattern"`
	// Precision is the unit of stored times: "ms", "us", "ns" or "s".
	Precision string `json:"precision,omitzero" flag:"precision"`
	// Epoch is the unit of integer times, which are scaled to Precision, or
	// "raw" to store them as they are.
	Epoch string `json:"epoch,omitzero" flag:"epoch"`
	// Tags tell devices apart, in order. An empty list, unlike none, means no tags.
	Tags []string `json:"tags,omitzero" flag:"tags"`
	// ConstantTags gives the value of each tag that is not a column.
	ConstantTags map[string]string `json:"constantTags,omitzero" flag:"constant-tag"`
	// Duplicates says which of two rows with equal tags and time stays: "first" or "last".
	Duplicates string `json:"duplicates,omitzero" flag:"duplicates"`
	// Encodings and Compressions are by column, or for all under "*".
	Encodings    map[string]string `json:"encodings,omitzero" flag:"tsfile-encoding"`
	Compressions map[string]string `json:"compressions,omitzero" flag:"tsfile-compression"`
	// Compact picks the smallest exact encoding for each chunk.
	Compact *bool `json:"compact,omitzero" flag:"compact"`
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
