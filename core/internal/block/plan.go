// Package block converts one block of input. That is a pure function of a Plan,
// a Task and the block's bytes, so goroutines and Web Workers run the same code.
//
// Rows pass from a format's reader through the shape stages, a front (declared
// types, expressions) and a back (choice of columns, inferred types, arrays) to
// a format's encoder. The package imports no format.
package block

import (
	"encoding/json/jsontext"
	"slices"
	"time"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// Goal is how far rows go.
type Goal uint8

// The goals. Each survey also finds what those before it do.
const (
	Convert       Goal = iota
	SurveyInput        // find late columns
	SurveyColumns      // find what the columns hold as they are read
	SurveyOutputs      // and as they come out of expressions
	SurveyTimes        // find the rows in and around a repeated hour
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
	// Shaping is how the reader's rows become those of Columns.
	Shaping Shaping `json:",omitzero"`
	// Layout is what the input's format wants its readers to know.
	Layout jsontext.Value `json:",omitzero"`
	// Closed says that late columns do not matter.
	Closed bool
	// Declared has an entry for each of Columns that has a declared type.
	Declared []Typed
	// Operands has the inferred type of each other column whose type matters to an expression.
	Operands []Typed `json:",omitzero"`
	// Surveyed is the furthest survey that has covered all of the input. What
	// it has settled cannot be surprised: a misfit is then rejected.
	Surveyed Goal
	// Turns tells the two passes through a repeated hour apart. Its rows count
	// from the start of the first input, and this one's from FirstRow.
	Turns    []Turn `json:",omitzero"`
	FirstRow int64  `json:",omitzero"`

	Outputs []Output
	// Header is the row of names, or nil if none is written.
	Header []string `json:",omitzero"`
	// Series is set for an output format that needs roles.
	Series *Series `json:",omitzero"`
	// Source and Table name the first input's file and table, for the writer.
	Source, Table string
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
	// Origin is the index of the Plan's column that it is a copy of, or -1.
	Origin int
	// Observed says that a survey is to find what it holds.
	Observed bool `json:",omitzero"`
	// Words adds a text column, for the words among its numbers.
	Words bool `json:",omitzero"`
	// Spec parses the column's text, unless it is written as it is.
	Spec *parse.Spec `json:",omitzero"`
	// Items, unless zero, writes so many columns for the elements of a List.
	Items int `json:",omitzero"`
}

// Series is how the back's columns become series.
type Series struct {
	// Roles has indexes of the written columns.
	Roles format.Roles
	// These are indexes of Outputs. TimeOfDay may be -1, and so may a tag.
	Time, TimeOfDay int
	Parts, Tags     []int `json:",omitzero"`
	TimeSpec        parse.TimeSpec
}

// Completes reports whether an Output is a further part of the time, and so is not written.
func (s *Series) Completes(output int) bool {
	return s != nil && (output == s.TimeOfDay || slices.Contains(s.Parts, output))
}

// Conventions returns the settings that hold for all of the Plan's columns.
func (p *Plan) Conventions() (c parse.Conventions, err error) {
	values := p.Recipe.Values
	c = parse.Conventions{DateOrder: values.DateOrder, Decimal: values.Decimal, Words: values.Words, Null: values.Null, NeverAsk: values.Doubts == "text"}
	c.Cells = p.Reading().Grid
	if values.Zone != "" {
		c.Zone, err = parse.LoadZone(values.Zone)
	}
	return c, err
}

func (p *Plan) now() time.Time { return time.UnixMilli(p.Now) }

// passesThrough reports whether every row is written as it is read.
func (p *Plan) passesThrough() bool {
	for i, output := range p.Outputs {
		if output.Column != i || output.Spec != nil {
			return false
		}
	}
	r := &p.Recipe
	return len(p.Outputs) == len(p.Columns) && len(p.Declared) == 0 && r.Output.SplitRows == 0 &&
		!r.HasExpressions() && !p.Shaping.Reshapes()
}

// MostlyCopies reports whether the Plan suits a reader's lane that rewrites
// UTF-8 without making Batches.
func (p *Plan) MostlyCopies() bool {
	copies, encoding := p.Reading().Copies, p.Recipe.Input.Encoding
	return p.Goal == Convert && copies != nil && copies(p.Recipe.Output) && (encoding == "" || encoding == "UTF-8") && p.passesThrough()
}

// Reading returns the input's format. A Plan names only formats that exist.
func (p *Plan) Reading() *format.Reading {
	if own := p.Shaping.reading(); own != nil {
		return own
	}
	f, _ := format.Input(p.Recipe.Input.Format)
	return f.Read
}

// Writing returns the output's format.
func (p *Plan) Writing() *format.Writing {
	if own := p.Shaping.writing(); own != nil {
		return own
	}
	f, _ := format.Output(p.Recipe.Output.Format)
	return f.Write
}

// Target describes what the Plan writes.
func (p *Plan) Target() format.Target {
	target := format.Target{Recipe: &p.Recipe, Header: p.Header, Name: p.Source, Table: p.Table, Paths: p.Shaping.Paths}
	target.Schema, _ = p.Written()
	if p.Series != nil {
		target.Roles = &p.Series.Roles
	}
	return target
}
