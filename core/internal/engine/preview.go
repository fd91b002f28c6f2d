package engine

import (
	"context"
	"errors"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Previewed is the start of a conversion. It comes from a sample alone, so a
// late fact may still change types and columns.
type Previewed struct {
	Recipe  recipe.Recipe `json:"recipe"`
	Guesses []table.Guess `json:"guesses"`
	Input   Grid          `json:"input"`
	Output  Grid          `json:"output"`
	// Columns names all that could be written, dropped ones too.
	Columns []string `json:"columns"`
	// Problems explains the rejected rows near the start.
	Problems []*Problem `json:"problems"`
	// Failure is why there is no Output. If Provisional, the rest of the input
	// may settle it.
	Failure     *Problem `json:"failure,omitzero"`
	Provisional bool     `json:"provisional,omitzero"`
}

// Grid is the first rows of a table, printed.
type Grid struct {
	Columns []GridColumn `json:"columns"`
	Rows    [][]*string  `json:"rows"` // nil is null
	// Width is the table's number of columns, of which the Grid has at most 2000.
	Width int `json:"width"`
}

// GridColumn describes a column of a Grid.
type GridColumn struct {
	// Name is how settings refer to it, and Label how it is written.
	Name  string `json:"name"`
	Label string `json:"label"`
	Type  string `json:"type"`
	// Role is "time", "tag" or "field" in a TsFile.
	Role string `json:"role,omitzero"`
}

// Preview converts the first rows of the Job's first input, in a time that does
// not depend on its size. It fails only if the input cannot be opened.
func Preview(ctx context.Context, spec Job, rows int) (*Previewed, error) {
	view := new(Previewed)
	spec.KeepRejects, spec.Recipe.OnError = true, ""
	err := run(ctx, spec, func(j *job) error {
		j.quick = true
		p := j.planners()[0]
		err := p.plan()
		in := p.inputs[0]
		if in.plan == nil {
			return err
		}
		rows = min(rows, max(previewCells/max(len(in.columns), 1), 3))
		if err == nil {
			err = p.previewOutput(in, view, rows)
		}
		if err != nil {
			open, ok := errors.AsType[unsettled](err)
			view.Failure, view.Provisional = table.AsProblem(err, table.BadData), ok && !p.covers(open.goal)
		}
		p.previewInput(in, &view.Input, rows)
		view.Columns = p.offered(in)
		view.Recipe, view.Guesses = p.resolved(in), distinct(p.allGuesses())
		return nil
	})
	if err != nil {
		return nil, err
	}
	return view, nil
}

const (
	previewCells   = 20_000
	previewColumns = 2000
)

// offered names the columns that settings may refer to. While an expression is
// faulty, they are the input's own.
func (p *planner) offered(in *input) []string {
	front, err := block.NewFront(in.plan)
	if err != nil {
		return in.columns.Names()
	}
	return columnNames(p.join(nil, 0, front.Schema))
}

// fill adds rows of a Batch until the Grid has enough.
func (g *Grid) fill(b *table.Batch, rows int) {
	var cell []byte
	for row := 0; row < b.Rows && len(g.Rows) < rows; row++ {
		if b.IsDropped(row) {
			continue
		}
		cells := make([]*string, len(g.Columns))
		for i := range cells {
			if !b.Columns[i].IsNull(row) {
				cell = b.Columns[i].AppendCell(cell[:0], row)
				cells[i] = new(table.Excerpt(cell))
			}
		}
		g.Rows = append(g.Rows, cells)
	}
}

func (p *planner) previewInput(in *input, grid *Grid, rows int) {
	grid.Width = len(in.columns)
	for i, field := range in.columns[:min(grid.Width, previewColumns)] {
		column := GridColumn{Name: field.Name, Label: field.Name, Type: field.Type.String()}
		if i < len(in.labels) {
			column.Label = in.labels[i]
		}
		grid.Columns = append(grid.Columns, column)
	}
	// A fault in these rows is already the preview's Failure.
	_, _ = p.survey(in, block.SurveyInput, func(run *pass) {
		run.until = previewEnd(in)
		run.watcher = &block.Worker{Watch: func(_ block.Point, b *table.Batch) bool {
			grid.fill(b, rows)
			return false
		}}
	})
}

// previewEnd bounds a preview to the first quarter of the sample.
func previewEnd(in *input) int64 { return in.start.offset + (sampleEnd(in)-in.start.offset)/4 }

func (p *planner) previewOutput(in *input, view *Previewed, rows int) error {
	schema, first := in.plan.Written()
	owner := 0
	view.Output.Width = len(schema)
	for i, field := range schema[:min(len(schema), previewColumns)] {
		for owner+1 < len(first) && first[owner+1] <= i {
			owner++
		}
		column := GridColumn{Name: p.columns[owner].name, Label: field.Name, Type: field.Type.String()}
		switch series := in.plan.Series; {
		case series == nil:
		case i == series.Roles.Time:
			column.Role = "time"
		case slices.Contains(series.Roles.Tags, i):
			column.Role = "tag"
		default:
			column.Role = "field"
		}
		view.Output.Columns = append(view.Output.Columns, column)
	}
	run := p.newPass(in, func(result *block.Result) error {
		view.Problems = append(view.Problems, result.Problems...)
		return nil
	})
	run.until, run.explain = previewEnd(in), func() bool { return true }
	run.watcher = &block.Worker{Watch: func(point block.Point, b *table.Batch) bool {
		if point == block.AsWritten {
			view.Output.fill(b, rows)
		}
		return true
	}}
	return run.run()
}
