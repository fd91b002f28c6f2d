package expr

import (
	"maps"
	"slices"
	"strings"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// Env is what expressions are compiled against.
type Env struct {
	// Schema is the input's columns.
	Schema table.Schema
	// InputPath is $inputFilePath.
	InputPath string
	// Now is what now() gives for every row.
	Now time.Time

	// The rest is for computed columns and the filter.

	// Cells has, by column of Schema, its types. It is nil or short where the
	// Batch's column is all there is.
	Cells []*Cells
	// Renames gives columns the names that they have in the result.
	Renames map[string]string
	// Conventions say how a quoted number or date is read. The Zone makes an
	// instant of a time that has none, where one is needed; nil is UTC.
	Conventions parse.Conventions
	// AsText says that the result has no types, so that a column such as
	// max($a, $b) has the chosen cell's own characters.
	AsText bool
}

// Needs says which parts of a Batch the expressions read.
type Needs struct {
	Whole, Lines bool
	// Columns is the highest input column used, from 1.
	Columns int
}

// Program makes the output's columns from a Batch.
type Program struct {
	plan    plan
	filter  *field
	fields  []*field
	checks  []check
	outputs []output
	columns []table.Column
	reads   []int
}

// CompileConverter compiles a converter that has no Branches. Its Program
// gives the Outputs.
func CompileConverter(converter *recipe.Converter, env Env) (*Program, error) {
	c := newCompiler(env, false)
	c.json, c.rootPaths = converter.JSON != nil, converter.RootPaths()
	if c.json && env.Schema != nil && !slices.Equal(env.Schema.Names(), converter.JSONColumns()) {
		return nil, &table.Problem{
			Kind: table.BadSetting, Setting: "from", Message: "a converter of type json reads its input in its own way", Remedy: "leave --from unset",
		}
	}
	if err := c.loadCaches(converter.Caches); err != nil {
		return nil, err
	}
	fields, err := c.parseAll(converter.Fields, "")
	if err != nil {
		return nil, err
	}
	byName := map[string]*field{}
	for _, f := range fields {
		byName[f.Name] = f
	}
	c.lookup = func(name string, _ *field) *field { return byName[name] }

	outputs, err := c.parseAll(converter.Outputs, "")
	if err != nil {
		return nil, err
	}
	p := &Program{}
	for _, f := range outputs {
		if err := c.require(f); err != nil {
			return nil, err
		}
		p.outputs = append(p.outputs, c.newOutput(f))
	}
	if p.checks, err = compileChecks(converter.Checks, outputs); err != nil {
		return nil, err
	}
	return p.finish(c), nil
}

// CompileColumns compiles computed columns and a filter, which may be empty.
// Its Program gives the input's columns, with the computed ones in place of
// those of the same name, or else after them.
//
// A $name is the last column computed before under that name, or else the
// input's, or else one computed later. The filter comes after them all.
func CompileColumns(computed []recipe.Derived, filter string, env Env) (*Program, error) {
	c := newCompiler(env, true)
	p := &Program{outputs: make([]output, len(env.Schema))}
	places := map[string]int{}
	for i, column := range slices.Backward(env.Schema) {
		places[column.Name] = i
		p.outputs[i] = output{field: column, shared: i + 1}
	}
	fields, err := c.parseAll(computed, "compute")
	if err != nil {
		return nil, err
	}
	c.names = newColumnNames(env, fields)
	c.lookup = c.names.field
	for _, f := range fields {
		if err := c.require(f); err != nil {
			return nil, err
		}
		if _, taken := places[f.Name]; !taken {
			places[f.Name], p.outputs = len(p.outputs), append(p.outputs, output{})
		}
		o := c.newOutput(f)
		if o.shared == 0 && o.field.Type != table.Text {
			p.checks = append(p.checks, o.typeCheck(f))
		}
		p.outputs[places[f.Name]] = o
	}
	if strings.TrimSpace(filter) != "" {
		p.filter = &field{Derived: recipe.Derived{Expression: filter}, setting: "filter", index: len(fields)}
		if err := c.parse(p.filter, (*parser).predicate); err != nil {
			return nil, err
		}
		if err := c.require(p.filter); err != nil {
			return nil, err
		}
	}
	return p.finish(c), nil
}

func (p *Program) finish(c *compiler) *Program {
	p.plan, p.fields, p.columns = newPlan(c), c.fields, make([]table.Column, len(p.outputs))
	p.reads = slices.Sorted(maps.Keys(c.typeMatters))
	return p
}

// Reads returns the input columns, from 0, whose types matter. The others need no Cells.
func (p *Program) Reads() []int { return p.reads }

// Origin returns the input column that an output is a copy of, or -1.
func (p *Program) Origin(output int) int { return p.outputs[output].shared - 1 }

// Open reports whether an output is text that holds times, some of which may
// have no zone. Its type is to be inferred, as if it had been read.
func (p *Program) Open(output int) bool {
	o := &p.outputs[output]
	return o.shared == 0 && o.field.Type == table.Text && o.builder.kinds&kindTime != 0
}

// Schema describes the columns that Run returns.
func (p *Program) Schema() table.Schema {
	schema := make(table.Schema, len(p.outputs))
	for i := range p.outputs {
		schema[i] = p.outputs[i].field
	}
	return schema
}

// Needs says what Run reads of a Batch.
func (p *Program) Needs() Needs { return p.plan.needs }

// Run evaluates a Batch. It rejects the rows on which something fails, and
// drops those that the filter leaves out. A column that passes through
// unchanged shares the slices of the Batch.
func (p *Program) Run(b *table.Batch) []table.Column {
	for i := range p.outputs {
		p.outputs[i].begin(b)
	}
	p.plan.run(b, func(first, rows int) {
		p.judge(strip{p.plan.machine, b, first, rows})
		for i := range p.outputs {
			p.outputs[i].collect(rows)
		}
	})
	for i := range p.outputs {
		p.columns[i] = p.outputs[i].finish(p.plan.machine, b)
	}
	return p.columns
}
