// Package block converts one block of input. That is a pure function of a Plan,
// a Task and the block's bytes, so goroutines and Web Workers run the same code.
//
// Rows pass through a front (read, declared types, expressions) and a back
// (choice of columns, inferred types, arrays), and then to a writer.
package block

import (
	"time"

	"rowmill/core/jsonrows"
	"rowmill/core/recipe"
	"rowmill/core/series"
	"rowmill/core/table"
	"rowmill/core/table/parse"
)

// Goal is how far rows go.
type Goal uint8

// The goals.
const (
	Convert       Goal = iota
	SurveyInput        // find JSON keys, and how declared types are spelled
	SurveyOutputs      // also find what the columns to be written hold
)

// Plan is everything that a Worker knows about one input of a job. It is plain
// data, and is not changed once a Worker has seen it.
type Plan struct {
	Goal Goal
	// Recipe has the input's detected settings filled in. Its Encoding is
	// empty while all of the input has been ASCII.
	Recipe    recipe.Recipe
	Name      string
	Now       int64 // in milliseconds
	MaxRecord int

	// Columns are the reader's, with unique names.
	Columns table.Schema
	JSON    *jsonrows.Shape `json:",omitzero"`
	// Closed says that other JSON keys than Columns do not matter.
	Closed bool
	Series *series.Shape `json:",omitzero"`
	// Declared has an entry for each of Columns that has a declared type.
	Declared []Typed
	// Settled says that all of the input has had its say on how they are spelled.
	Settled bool

	Outputs []Output
	// Header is the first row of delimited output, or nil.
	Header []string
	TsFile *TsFile `json:",omitzero"`
}

// Typed is the type that a column's text is parsed as.
type Typed struct {
	Column int
	Spec   parse.Spec
	// Open says that the values decide how the type is spelled.
	Open bool `json:",omitzero"`
}

// Output is a column that the back makes.
type Output struct {
	// Name is the column's name in the front.
	Name string
	// Column is its index in the front, or -1 for one that is all null.
	Column int
	// Field is the result, with the name that is written.
	Field table.Field
	// Open says that the column's values decide its type.
	Open bool `json:",omitzero"`
	// Spec parses the column's text, unless it is written as it is.
	Spec *parse.Spec `json:",omitzero"`
	// Items, unless zero, writes so many columns for the elements of a List.
	Items int `json:",omitzero"`
}

// TsFile is how the back's columns become series.
type TsFile struct {
	Source series.Source
	// Time and TimeOfDay are indexes of Outputs; TimeOfDay may be -1.
	Time, TimeOfDay int
	TimeSpec        parse.TimeSpec
}

// Conventions returns how the Plan's text is parsed.
func (p *Plan) Conventions() (parse.Conventions, error) {
	values := p.Recipe.Values
	c := parse.Conventions{DateOrder: values.DateOrder, Decimal: values.Decimal, Words: values.Words, Null: values.Null}
	if values.Zone == "" {
		return c, nil
	}
	var err error
	c.Zone, err = parse.LoadZone(values.Zone)
	return c, err
}

func (p *Plan) now() time.Time { return time.UnixMilli(p.Now) }

// Findings is what surveys learn, by column name. Merging is commutative, so
// they do not depend on where blocks were cut.
type Findings struct {
	Keys     map[string]bool           `json:"keys,omitzero"`     // of JSON records
	Declared map[string]parse.Evidence `json:"declared,omitzero"` // on columns with a declared type
	Open     map[string]parse.Evidence `json:"open,omitzero"`     // on columns without one
	Items    map[string]int            `json:"items,omitzero"`    // the length of the longest array
}

// NewFindings returns Findings of no rows.
func NewFindings() *Findings {
	return &Findings{map[string]bool{}, map[string]parse.Evidence{}, map[string]parse.Evidence{}, map[string]int{}}
}

// Merge adds the findings of other rows.
func (f *Findings) Merge(other *Findings) {
	for key := range other.Keys {
		f.Keys[key] = true
	}
	for name, items := range other.Items {
		f.Items[name] = max(f.Items[name], items)
	}
	mergeEvidence(f.Declared, other.Declared)
	mergeEvidence(f.Open, other.Open)
}

func mergeEvidence(into, from map[string]parse.Evidence) {
	for name, more := range from {
		evidence := into[name]
		evidence.Merge(more)
		into[name] = evidence
	}
}

func observe(into map[string]parse.Evidence, name string, column *table.Column, b *table.Batch, c parse.Conventions) {
	evidence := into[name]
	evidence.Observe(column, b, c)
	into[name] = evidence
}

// passesThrough reports whether every row is written as it is read.
func (p *Plan) passesThrough() bool {
	for i, output := range p.Outputs {
		if output.Column != i || output.Spec != nil {
			return false
		}
	}
	r := &p.Recipe
	return len(p.Outputs) == len(p.Columns) && len(p.Declared) == 0 && r.Output.SplitRows == 0 &&
		r.Converter == nil && len(r.Computed) == 0 && r.Filter == ""
}

// MostlyCopies reports whether the Plan suits the lane that rewrites delimited
// UTF-8 without making Batches.
func (p *Plan) MostlyCopies() bool {
	in, out := p.Recipe.Input, p.Recipe.Output
	return p.Goal == Convert && p.JSON == nil && p.Series == nil && (in.Encoding == "" || in.Encoding == "UTF-8") &&
		(out.Format == "csv" || out.Format == "tsv") && out.Encoding == "" && p.passesThrough()
}
