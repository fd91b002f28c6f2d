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

// Front gives the shaped columns their declared types, and runs expressions.
type Front struct {
	// Schema is the columns that come out. Origins has, for each, the Plan's
	// column that it is a copy of, or -1.
	Schema  table.Schema
	Origins []int
	// Times lists the columns that an expression makes as text, and that hold times.
	Times []int
	// Needs is what the expressions want of the reader.
	Needs expr.Needs
	// Reads lists the Plan's columns whose types matter to them.
	Reads []int

	plan        *Plan
	conventions parse.Conventions
	typed       []*typedColumn // for plan.Declared, and then plan.Operands
	shaper      *shaper
	programs    []program
	skipEmpty   bool
}

// typedColumn is one of the Plan's columns that is parsed before expressions.
type typedColumn struct {
	column   int
	declared bool
	parser   *parse.Parser
	cells    expr.Cells
	printed  table.Column
}

// NewFront compiles a Plan's front, or says what is wrong with it.
func NewFront(plan *Plan) (*Front, error) {
	conventions, err := plan.Conventions()
	if err != nil {
		return nil, err
	}
	f := &Front{Schema: slices.Clone(plan.Columns), plan: plan, conventions: conventions}
	writing := plan.Writing()
	typed := writing.Series || writing.Typed && len(plan.Columns) > 1
	f.skipEmpty = typed && plan.Reading().Grid && plan.Recipe.Converter == nil
	if f.shaper, err = newShaper(plan); err != nil || plan.Goal == SurveyInput || plan.Goal == SurveyColumns {
		return f, err
	}
	for i := range f.Schema {
		f.Origins = append(f.Origins, i)
	}
	if err := f.compileTypes(); err != nil {
		return nil, err
	}
	if err := f.compileExpressions(); err != nil {
		return nil, err
	}
	if f.Needs.Whole && !plan.Reading().Whole {
		return nil, table.Errorf(table.BadSetting, "$0 is a record of delimited text, and the input is not that")
	}
	return f, nil
}

func (f *Front) compileTypes() error {
	for i, typed := range slices.Concat(f.plan.Declared, f.plan.Operands) {
		parser, err := parse.New(typed.Spec, f.conventions)
		if err != nil {
			return err
		}
		t := &typedColumn{column: typed.Column, declared: i < len(f.plan.Declared), parser: parser}
		t.cells.Typed.Field = typed.Spec.Field
		t.cells.Typed.Name = f.plan.Columns[t.column].Name
		if t.declared {
			f.Schema[t.column] = t.cells.Typed.Field
		}
		f.typed = append(f.typed, t)
	}
	return nil
}

func (f *Front) compileExpressions() error {
	r := &f.plan.Recipe
	env := expr.Env{Schema: f.Schema, InputPath: f.plan.Name, Now: f.plan.now()}
	if r.Converter != nil {
		converter, err := compileConverter(r.Converter, env)
		if err != nil {
			return err
		}
		f.add(converter)
		env.Schema, f.Origins = f.Schema, slices.Repeat([]int{-1}, len(f.Schema))
	}
	if len(r.Computed) == 0 && r.Filter == "" {
		return nil
	}
	env.Renames, env.Conventions, env.AsText = r.Rename, f.conventions, !f.plan.Writing().Typed
	env.Cells = make([]*expr.Cells, len(env.Schema))
	for _, t := range f.typed {
		if r.Converter == nil && t.cells.Typed.Type != table.Text {
			env.Cells[t.column] = &t.cells
		}
	}
	computed, err := expr.CompileColumns(r.Computed, r.Filter, env)
	if err != nil {
		return err
	}
	f.add(computed)
	before := f.Origins
	f.Origins = slices.Repeat([]int{-1}, len(f.Schema))
	for i := range f.Schema {
		if origin := computed.Origin(i); origin >= 0 {
			f.Origins[i] = before[origin]
		} else if computed.Open(i) {
			f.Times = append(f.Times, i)
		}
	}
	if r.Converter == nil {
		f.Reads = computed.Reads()
	}
	return nil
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
		if span.Start == span.End && !b.IsDropped(row) && !slices.ContainsFunc(b.Columns, func(c table.Column) bool { return len(c.Bytes(row)) > 0 }) {
			b.Drop(row)
			count++
		}
	}
	return count
}

// survey observes the columns of text, late ones too, and any other that has a declared type.
func (f *Front) survey(b *table.Batch, found *Findings) {
	declared := f.plan.Declared
	for i := range b.Columns {
		column := &b.Columns[i]
		name, wanted := column.Name, column.Type == table.Text && f.plan.Recipe.Converter == nil
		if i < len(f.plan.Columns) {
			name = f.plan.Columns[i].Name
		}
		if len(declared) > 0 && declared[0].Column == i {
			wanted, declared = wanted || declared[0].Open, declared[1:]
		}
		if wanted {
			observe(found.Read, name, column, b, f.conventions)
		}
	}
}

// giveTypes parses the columns that have declared types, and the operands. It
// returns false if a value shows that one is not as the sample said.
func (f *Front) giveTypes(b *table.Batch) bool {
	for _, t := range f.typed {
		column, cells := &b.Columns[t.column], &t.cells
		cells.Text = *asText(&t.printed, column, b.Rows)
		typed, misfits := t.parser.Parse(&cells.Text, b)
		if t.parser.Surprised() && f.plan.Surveyed < SurveyColumns {
			return false
		}
		cells.Typed = *typed
		cells.Typed.Name = f.plan.Columns[t.column].Name
		if t.declared {
			rejectMisfits(b, t.parser, &cells.Text, misfits, t.column, cells.Typed.Name)
			*column = cells.Typed
		} else {
			cells.Misfits = misfits
		}
	}
	return true
}

// declared returns the typedColumn of one of the Plan's columns that has a declared type, or nil.
func (f *Front) declared(column int) *typedColumn {
	at, found := slices.BinarySearchFunc(f.plan.Declared, column, func(t Typed, column int) int { return t.Column - column })
	if !found || at >= len(f.typed) {
		return nil
	}
	return f.typed[at]
}

// rejectMisfits rejects rows for their cells in a column, whose index may be -1.
func rejectMisfits(b *table.Batch, parser *parse.Parser, text *table.Column, misfits []int, index int, name string) {
	for _, row := range misfits {
		b.Reject(row, func() *table.Problem {
			problem := parser.Explain(text.Bytes(row))
			problem.Column, problem.Field = index+1, name
			return problem
		})
	}
}

// Reshapes reports whether a stage may change the rows.
func (f *Front) Reshapes() bool { return f.plan.Shaping.Reshapes() }

func (f *Front) compute(b *table.Batch) {
	for _, p := range f.programs {
		// A program's own slice may be kept between runs, and the reader reuses the Batch's.
		b.Columns, b.Widths = append(b.Columns[:0], p.Run(b)...), nil
	}
}

// asText returns a column of text as it is, and prints any other into dst, so
// that it can be parsed as another type.
func asText(dst, column *table.Column, rows int) *table.Column {
	if column.Type == table.Text {
		return column
	}
	dst.Reset(table.Field{Name: column.Name})
	for row := range rows {
		appendPrinted(dst, column, row)
	}
	if column.Type.HasFloats() { // whatever the file's decimal mark, these have the point
		dst.Literal = append(dst.Literal, make([]bool, rows)...)
		for row := range dst.Literal {
			dst.Literal[row] = true
		}
	}
	return dst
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
