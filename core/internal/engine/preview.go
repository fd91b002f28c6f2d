package engine

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// PreviewRequest says what to preview.
type PreviewRequest struct {
	Rows int `json:"rows,omitzero"`
	// Input is an index of the Job's Inputs, and Part one of that Input's Parts.
	Input int `json:"input,omitzero"`
	Part  int `json:"part,omitzero"`
	// Whole first converts all of the Job to nowhere, so that no late fact is left.
	Whole bool `json:"whole,omitzero"`
}

// Previewed is the start of a conversion.
type Previewed struct {
	Recipe  recipe.Recipe `json:"recipe"`
	Guesses []table.Guess `json:"guesses"`
	Input   Grid          `json:"input"`
	// Output is what a reader finds in the result, once Input's rows are written.
	Output Grid `json:"output"`
	// Columns names all that could be written, dropped ones too.
	Columns []string `json:"columns"`
	// Offered has the same columns in the result's order, and what becomes of each.
	Offered []Offered `json:"offered"`
	// Parts lists the Input's tables, or the members of its container.
	Parts []Part `json:"parts"`
	// Offer is a shape that the input suggests.
	Offer *format.Offer `json:"offer,omitzero"`
	// Problems explains the rejected rows near the start.
	Problems []*Problem `json:"problems"`
	// Partial says that rows which were not read may change the Output.
	Partial bool `json:"partial,omitzero"`
	// Failure is why there is no Output. If Provisional, the rest of the input
	// may settle it.
	Failure     *Problem `json:"failure,omitzero"`
	Provisional bool     `json:"provisional,omitzero"`
}

// Part is a table of an Input.
type Part struct {
	// Name is its file's. Table is the setting that chooses it, if the Input can hold several.
	Name  string `json:"name"`
	Table string `json:"table,omitzero"`
}

// Grid is the first rows of a table, printed.
type Grid struct {
	Columns []GridColumn `json:"columns"`
	Rows    [][]*string  `json:"rows"` // nil is null
	// Width is the table's number of columns, of which the Grid has at most 2000.
	Width int `json:"width"`
	// Nameless says that the file has no names for them.
	Nameless bool `json:"nameless,omitzero"`
}

// GridColumn describes a column of a Grid.
type GridColumn struct {
	// Name is how settings refer to it, and Label how it is written.
	Name  string `json:"name"`
	Label string `json:"label"`
	Type  string `json:"type"`
	Unit  string `json:"unit,omitzero"`
	// Role is set in a table of series.
	Role string `json:"role,omitzero" takes:"time|tag|field"`
}

const (
	previewCells   = 20_000
	previewColumns = 2000
)

// Preview converts the first rows of the Job's first input, in a time that does
// not depend on its size. It fails only if the input cannot be opened.
func Preview(ctx context.Context, spec Job, rows int) (*Previewed, error) {
	return PreviewBy(ctx, spec, PreviewRequest{Rows: rows})
}

// PreviewBy is Preview for any table of the Job.
func PreviewBy(ctx context.Context, spec Job, request PreviewRequest) (*Previewed, error) {
	view, err := previewOnce(ctx, spec, request)
	if err == nil && view.Failure != nil {
		offerDespiteFailure(ctx, spec, request, view)
	}
	return view, err
}

func previewOnce(ctx context.Context, spec Job, request PreviewRequest) (*Previewed, error) {
	view := new(Previewed)
	spec.KeepRejects, spec.Recipe.OnError, spec.Recipe.Output.SplitRows = true, "", 0
	spec.Folder, spec.Open = nil, func(File) (io.WriteCloser, error) { return nowhere{}, nil }
	spec.glance = !request.Whole
	err := run(ctx, spec, func(j *job) error {
		p, read := j.choosePart(request, view)
		at := slices.Index(p.inputs, read)
		err := p.planPreview(request.Whole)
		if p.Recipe.Shape.IsSet() || at >= len(p.inputs) || p.inputs[at] != read {
			read, at = p.unshaped(), 0
		}
		if read.plan == nil {
			return err
		}
		in := p.inputs[at]
		rows := min(request.Rows, max(previewCells/max(len(read.columns), len(p.columns), 1), 3))
		if err == nil {
			err = p.previewOutput(in, view, rows)
		}
		if err != nil {
			open, ok := errors.AsType[unsettled](err)
			view.Failure, view.Provisional = table.AsProblem(err, table.BadData), ok && !p.covers(open.goal)
		}
		p.previewInput(read, &view.Input, rows)
		view.Columns, view.Offered = p.offered()
		view.Recipe, view.Guesses, view.Offer = p.resolved(read), distinct(p.allGuesses()), read.table.Found.Offer
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return view, nil
}

// choosePart lists the Parts of the requested Input, and returns the requested one with its planner.
func (j *job) choosePart(request PreviewRequest, view *Previewed) (*planner, *input) {
	parts := slices.DeleteFunc(slices.Clone(j.inputs), func(in *input) bool { return in.index != request.Input })
	if len(parts) == 0 { // it is read together with another
		parts = j.inputs
	}
	for _, in := range parts {
		view.Parts = append(view.Parts, Part{Name: in.name, Table: path.Join(in.member, in.table.Name)})
	}
	chosen, planners := parts[min(max(request.Part, 0), len(parts)-1)], j.planners()
	return planners[slices.IndexFunc(planners, func(p *planner) bool { return slices.Contains(p.inputs, chosen) })], chosen
}

// planPreview plans from samples, or as a finished conversion would have.
func (p *planner) planPreview(whole bool) error {
	p.quick = !whole
	if p.quick {
		return p.plan()
	}
	discarded := &results{job: p.job}
	defer discarded.close()
	return p.convert(discarded, new(Report))
}

// nowhere is a result that is not kept.
type nowhere struct{}

func (nowhere) Write(p []byte) (int, error) { return len(p), nil }
func (nowhere) Close() error                { return nil }

// previewEnd bounds a preview to the first quarter of the sample.
func previewEnd(in *input) int64 { return in.start.offset + (sampleEnd(in)-in.start.offset)/4 }

func (p *planner) previewInput(in *input, grid *Grid, rows int) {
	grid.Width, grid.Nameless = len(in.columns), in.labels == nil && !in.reading.Keyed
	for i, field := range in.columns[:min(grid.Width, previewColumns)] {
		column := GridColumn{Name: field.Name, Label: field.Name, Type: field.Type.String(), Role: roleOf(in.table.Roles, i)}
		if i < len(in.labels) {
			column.Label = in.labels[i]
		}
		if i < len(in.table.Units) {
			column.Unit = in.table.Units[i]
		}
		grid.Columns = append(grid.Columns, column)
	}
	// A fault in these rows is already the preview's Failure.
	_, _ = p.survey(in, block.SurveyInput, func(run *pass) {
		run.until = sampleEnd(in)
		run.commit = func(*block.Result) error { return grid.stopAt(rows) }
		run.watcher = &block.Worker{Watch: func(_ block.Point, b *table.Batch) bool {
			grid.fill(b, rows)
			return false
		}}
	})
}

func roleOf(roles *format.Roles, column int) string {
	switch {
	case roles == nil:
		return ""
	case column == roles.Time:
		return "time"
	case slices.Contains(roles.Tags, column):
		return "tag"
	}
	return "field"
}

// stopAt ends a pass once the Grid has so many rows.
func (g *Grid) stopAt(rows int) error {
	if len(g.Rows) >= rows {
		return errEnough
	}
	return nil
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
