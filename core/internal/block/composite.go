package block

import (
	"slices"

	"rowmill/core/internal/expr"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// composite sends each line to the first branch whose predicate holds, and puts
// the branches' rows back in the order of the lines.
type composite struct {
	branches []*branch
	schema   table.Schema
	needs    expr.Needs
	taken    []bool
	places   []place // by line
	columns  []table.Column
}

// place is where a line's row is, if it has one.
type place struct {
	from *branch
	row  int
}

type branch struct {
	predicate *expr.Predicate
	reader    table.Reader
	program   program
	text      []byte // the lines that matched, each with an LF
	starts    []int  // of those lines in text
	rows      []int  // their rows in the outer Batch
	batch     table.Batch
	made      []table.Column
}

func newComposite(branches []recipe.Branch, env expr.Env) (*composite, error) {
	c := &composite{needs: expr.Needs{Whole: true}}
	for _, definition := range branches {
		b, err := newBranch(definition, env)
		if err != nil {
			return nil, err
		}
		schema := b.program.Schema()
		if c.schema == nil {
			c.schema = slices.Clone(schema)
		}
		if !slices.Equal(schema.Names(), c.schema.Names()) {
			return nil, table.Errorf(table.BadSetting, "the converters of a composite must all have the same outputs")
		}
		for i := range schema {
			if schema[i] != c.schema[i] {
				c.schema[i] = table.Field{Name: schema[i].Name}
			}
		}
		c.needs.Lines = c.needs.Lines || b.program.Needs().Lines || b.predicate.Needs().Lines
		c.branches = append(c.branches, b)
	}
	c.columns = make([]table.Column, len(c.schema))
	return c, nil
}

func newBranch(definition recipe.Branch, env expr.Env) (*branch, error) {
	predicate, err := expr.CompilePredicate(definition.Predicate, definition.Source, env)
	if err != nil {
		return nil, err
	}
	input, err := format.Input(definition.Input.Format)
	if err != nil {
		return nil, err
	}
	if !input.Read.Whole {
		return nil, table.Errorf(table.BadSetting, "the converters of a composite read lines of delimited text")
	}
	env.Schema = table.TextSchema(table.UniqueNames(make([]string, ColumnsUsed(&definition.Converter))))
	program, err := compileConverter(&definition.Converter, env)
	if err != nil {
		return nil, err
	}
	reader, err := input.Read.NewReader(format.Setup{
		Recipe: &recipe.Recipe{Input: definition.Input}, Columns: env.Schema, Ragged: true, Whole: program.Needs().Whole, OneLine: true,
	})
	return &branch{predicate: predicate, reader: reader, program: program, made: make([]table.Column, len(program.Schema()))}, err
}

func (c *composite) Schema() table.Schema { return c.schema }
func (c *composite) Needs() expr.Needs    { return c.needs }

func (c *composite) Run(lines *table.Batch) []table.Column {
	c.taken = append(c.taken[:0], make([]bool, lines.Rows)...)
	c.places = append(c.places[:0], make([]place, lines.Rows)...)
	for _, b := range c.branches {
		b.text, b.starts, b.rows = b.text[:0], b.starts[:0], b.rows[:0]
		for row, holds := range b.predicate.Eval(lines)[:lines.Rows] {
			if holds && !c.taken[row] && !lines.IsDropped(row) {
				c.taken[row] = true
				b.starts, b.rows = append(b.starts, len(b.text)), append(b.rows, row)
				b.text = append(append(b.text, lines.Whole.Bytes(row)...), '\n')
			}
		}
		b.convert(lines, c.places)
	}
	for row, place := range c.places {
		if !c.taken[row] {
			lines.Reject(row, func() *table.Problem {
				return &table.Problem{
					Kind: table.BadData, Value: table.Excerpt(lines.Whole.Bytes(row)),
					Message: "no converter's predicate holds for the line", Remedy: "add a converter for such lines",
				}
			})
		} else if place.from == nil {
			lines.Drop(row) // blank, unless its converter has rejected it
		}
	}
	for i := range c.columns {
		c.gather(i)
	}
	return c.columns
}

func (c *composite) gather(i int) {
	column := &c.columns[i]
	column.Reset(c.schema[i])
	for _, place := range c.places {
		switch {
		case place.from == nil:
			column.AppendNull()
		case place.from.made[i].Type == column.Type:
			column.AppendFrom(&place.from.made[i], place.row)
		default:
			appendPrinted(column, &place.from.made[i], place.row)
		}
	}
}

// convert reads the branch's lines as records and runs its program on them.
func (b *branch) convert(lines *table.Batch, places []place) {
	for i, field := range b.program.Schema() {
		b.made[i].Reset(field)
	}
	block := table.Block{Data: b.text, Limit: len(b.text), Final: true, MaxRecord: len(b.text), Explain: lines.Explain}
	rowAt := func(record table.Span) int {
		i, _ := slices.BinarySearch(b.starts, int(record.Start))
		return b.rows[i]
	}
	b.reader.Reset(&block)
	for count := 0; ; {
		inner := &b.batch
		inner.Reset(lines.Explain)
		if more, _ := b.reader.Next(inner); !more { // no record is longer than the Block
			break
		}
		for _, record := range inner.Records {
			if len(lines.Lines) > 0 {
				inner.Lines = append(inner.Lines, lines.Lines[rowAt(record)])
			}
		}
		columns := b.program.Run(inner)
		for _, fault := range inner.Faults {
			lines.Reject(rowAt(inner.Records[fault.Row]), func() *table.Problem { return fault.Problem })
		}
		for row, record := range inner.Records {
			if inner.IsDropped(row) {
				continue
			}
			for i := range columns {
				b.made[i].AppendFrom(&columns[i], row)
			}
			places[rowAt(record)], count = place{b, count}, count+1
		}
	}
	for _, fault := range block.Faults {
		lines.Reject(rowAt(fault.Record), func() *table.Problem { return fault.Problem })
	}
}
