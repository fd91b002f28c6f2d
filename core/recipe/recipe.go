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

	Shape Shape `json:"shape,omitzero"`

	// Converter replaces the input's columns with ones made from them.
	Converter *Converter `json:"converter,omitzero"`
	Computed  []Derived  `json:"computed,omitzero" flag:"compute" takes:"NAME=EXPRESSION" help:"Add a column, or replace the one of that name"`
	Filter    string     `json:"filter,omitzero" flag:"filter" takes:"PREDICATE" help:"Keep only the rows for which this holds"`

	Select       []string          `json:"select,omitzero" flag:"select" takes:"A,B" help:"The columns to write, in order"`
	Order        []string          `json:"order,omitzero" flag:"order" takes:"A,B" help:"Columns to write first, in this order; the others follow"`
	FillMissing  *bool             `json:"fillMissing,omitzero" flag:"fill-missing" help:"Write a selected column that the input lacks as empty cells"`
	Drop         []string          `json:"drop,omitzero" flag:"drop" takes:"A,B" adds:"true" help:"Columns to leave out"`
	SortColumns  *bool             `json:"sortColumns,omitzero" flag:"sort-columns" help:"Order the columns by name, unless they are selected"`
	OneHeader    *bool             `json:"oneHeader,omitzero" flag:"one-header" help:"Give all the results of a batch the same columns; the default if they are sorted"`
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

// Is reports whether an optional switch is on.
func Is(option *bool) bool { return option != nil && *option }

// Or returns an optional setting's value, or else a default.
func Or[T any](option *T, fallback T) T {
	if option == nil {
		return fallback
	}
	return *option
}

// HasExpressions reports whether the Recipe has a converter, a computed column or a filter.
func (r Recipe) HasExpressions() bool {
	return r.Converter != nil || len(r.Computed) > 0 || r.Filter != ""
}

// SharesHeader reports whether all the results of a batch have the same columns.
func (r Recipe) SharesHeader() bool { return Or(r.OneHeader, Is(r.SortColumns)) }
