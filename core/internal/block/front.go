package block

import (
	"slices"

	"rowmill/core/internal/expr"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// program makes columns from a Batch's columns.
type program interface {
	Schema() table.Schema
	Needs() expr.Needs
	Run(b *table.Batch) []table.Column
}

// Front gives the reader's columns their declared types, reshapes the rows and runs expressions.
type Front struct {
	// Schema is the columns that come out.
	Schema table.Schema
	// Needs is what the expressions want of the reader.
	Needs expr.Needs

	plan        *Plan
	conventions parse.Conventions
	parsers     []*parse.Parser // for plan.Declared
	shaper      *shaper
	programs    []program
	skipEmpty   bool
}

// NewFront compiles a Plan's front, or says what is wrong with it.
func NewFront(plan *Plan) (*Front, error) {
	conventions, err := plan.Conventions()
	if err != nil {
		return nil, err
	}
	r := &plan.Recipe
	f := &Front{
		Schema: slices.Clone(plan.Columns), plan: plan, conventions: conventions,
	}
	writing := plan.Writing()
	typed := writing.Series || writing.Typed && len(plan.Columns) > 1
	f.skipEmpty = typed && plan.Reading().Grid && r.Converter == nil
	if f.shaper, err = newShaper(plan); err != nil || plan.Goal == SurveyInput {
		return f, err
	}
	for _, typed := range plan.Declared {
		parser, err := parse.New(typed.Spec, conventions)
		if err != nil {
			return nil, err
		}
		f.parsers = append(f.parsers, parser)
		f.Schema[typed.Column] = typed.Spec.Field
		f.Schema[typed.Column].Name = plan.Columns[typed.Column].Name
	}
	env := expr.Env{Schema: f.Schema, InputPath: plan.Name, Now: plan.now()}
	if r.Converter != nil {
		converter, err := compileConverter(r.Converter, env)
		if err != nil {
			return nil, err
		}
		f.add(converter)
		env.Schema = f.Schema
	}
	if len(r.Computed) > 0 || r.Filter != "" {
		computed, err := expr.CompileColumns(r.Computed, r.Filter, env)
		if err != nil {
			return nil, err
		}
		f.add(computed)
	}
	if f.Needs.Whole && !plan.Reading().Whole {
		return nil, table.Errorf(table.BadSetting, "$0 is a record of delimited text, and the input is not that")
	}
	return f, nil
}

func compileConverter(c *recipe.Converter, env expr.Env) (program, error) {
	if len(c.Branches) > 0 {
		return newComposite(c.Branches, env)
	}
	return expr.CompileConverter(c, env)
}

func (f *Front) add(p program) {
	f.programs, f.Schema = append(f.programs, p), p.Schema()
	f.Needs.Whole = f.Needs.Whole || p.Needs().Whole
	f.Needs.Lines = f.Needs.Lines || p.Needs().Lines
}

// dropEmptyRows drops and counts the rows that a spreadsheet saves for empty
// lines. Delimited output keeps them, as any other reader of the input would.
func (f *Front) dropEmptyRows(b *table.Batch) (count int) {
	if !f.skipEmpty {
		return 0
	}
	for row, span := range b.Columns[0].Spans {
		if span.Start == span.End && !slices.ContainsFunc(b.Columns, func(c table.Column) bool { return len(c.Bytes(row)) > 0 }) {
			b.Drop(row)
			count++
		}
	}
	return count
}

func (f *Front) survey(b *table.Batch, found *Findings) {
	for _, typed := range f.plan.Declared {
		if typed.Open {
			observe(found.Declared, f.plan.Columns[typed.Column].Name, asText(&b.Columns[typed.Column], b.Rows), b, f.conventions)
		}
	}
}

// giveTypes parses the columns that have types. It returns false if a value shows
// that a declared type is spelled otherwise than the sample said.
func (f *Front) giveTypes(b *table.Batch) bool {
	for i, parser := range f.parsers {
		at := f.plan.Declared[i].Column
		text := &b.Columns[at]
		typed, misfits := parser.Parse(asText(text, b.Rows), b)
		if len(misfits) > 0 && parser.Surprised() && !f.plan.Settled && f.plan.Goal == Convert {
			return false
		}
		for _, row := range misfits {
			b.Reject(row, func() *table.Problem {
				problem := parser.Explain(text.AppendCell(nil, row))
				problem.Column, problem.Field = at+1, f.plan.Columns[at].Name
				return problem
			})
		}
		*text = *typed
		text.Name = f.plan.Columns[at].Name
	}
	return true
}

// Reshapes reports whether a stage may change the rows.
func (f *Front) Reshapes() bool { return f.plan.Shaping.Reshapes() }

func (f *Front) compute(b *table.Batch) {
	for _, p := range f.programs {
		// A program's own slice may be kept between runs, and the reader reuses the Batch's.
		b.Columns, b.Widths = append(b.Columns[:0], p.Run(b)...), nil
	}
}

// asText prints a typed column, so that it can be parsed as another type.
func asText(column *table.Column, rows int) *table.Column {
	if column.Type == table.Text {
		return column
	}
	text := &table.Column{Field: table.Field{Name: column.Name}}
	for row := range rows {
		appendPrinted(text, column, row)
	}
	return text
}

func appendPrinted(text, column *table.Column, row int) {
	if column.IsNull(row) {
		text.AppendNull()
		return
	}
	start := len(text.Data)
	text.Data = column.AppendCell(text.Data, row)
	text.AppendSpan(start, len(text.Data))
}

// ColumnsUsed returns the highest n of any $n that a converter needs, or 1. Its
// faults show when it is compiled for use.
func ColumnsUsed(c *recipe.Converter) int {
	compiled, err := compileConverter(c, expr.Env{})
	if err != nil {
		return 1
	}
	return max(compiled.Needs().Columns, 1)
}
