package engine

import (
	"bytes"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// previewOutput writes an input's first rows with the output's own writer and
// reads them back, so that names, order and cells are those of the result.
func (p *planner) previewOutput(in *input, view *Previewed, rows int) error {
	view.Output = p.plannedGrid(in)
	file, err := p.writeStart(in, view, rows)
	if err != nil {
		view.Output = Grid{}
		return err
	}
	// A text that starts as a PDF or a web page does is refused, so its rows stay as the writer got them.
	if read, err := p.readBack(in.plan.Target(), file.Bytes(), rows); err == nil && file.rows > 0 {
		read.adopt(view.Output, p.writing.Binary)
		view.Output = read
	}
	return nil
}

// memoryFile is a result that is kept in memory.
type memoryFile struct {
	bytes.Buffer
	rows int64
}

// Finish implements format.Result.
func (f *memoryFile) Finish(rows int64) error {
	f.rows = rows
	return nil
}

// writeStart makes a result of an input's first rows, and explains those near them that are rejected.
func (p *planner) writeStart(in *input, view *Previewed, rows int) (*memoryFile, error) {
	file := new(memoryFile)
	sink, err := p.writing.NewSink(in.plan.Target(), format.Site{
		Context: p.ctx, Pool: &sinkPool{crew: p.crew, plan: in.plan}, Scratch: p.scratch, Memory: p.Resources.SortBytes,
		Create:   func() (format.Result, error) { return file, nil },
		Progress: func(_, _ int64) {}, Note: func(table.Guess) {}, Statement: func(string) {}, Duplicate: func(_, _, _ int64) {},
	})
	if err != nil {
		return nil, err
	}
	defer sink.Close()

	wanted := rows
	run := p.newPass(in, nil)
	run.explain = func() bool { return len(view.Problems) < table.MaxProblems }
	if p.quick {
		run.until = previewEnd(in)
	}
	run.watcher = &block.Worker{Watch: func(point block.Point, b *table.Batch) bool {
		if point == block.AsWritten {
			wanted -= keepFirst(b, wanted)
			view.Output.fill(b, rows)
		}
		return true
	}}
	run.commit = func(result *block.Result) error {
		view.Problems = append(view.Problems, result.Problems...)
		if result.Failure != nil {
			return nil // the pass ends with it
		}
		err := sink.Add(format.Fragment{Bytes: result.Output, Ends: result.Ends, Rows: result.Written, First: run.at.rows})
		if err == nil && (result.Surprised || wanted == 0) {
			return errEnough
		}
		return err
	}
	if err := run.run(); err != nil {
		return nil, err
	}
	clashes, sampled := p.pivotPreview()
	view.Problems = slices.Concat(clashes, view.Problems)
	view.Partial = p.quick && (sampled || p.revisable() || wanted > 0 && !run.ended)
	return file, sink.Finish()
}

// keepFirst drops all but so many rows of a Batch, and counts those that are left.
func keepFirst(b *table.Batch, rows int) (kept int) {
	for row := range b.Rows {
		switch {
		case b.IsDropped(row):
		case kept < rows:
			kept++
		default:
			b.Drop(row)
		}
	}
	return kept
}

// readBack returns the first rows of a result.
func (p *planner) readBack(target format.Target, file []byte, rows int) (grid Grid, err error) {
	spec := Job{Inputs: []Input{{At: bytes.NewReader(file), Size: int64(len(file))}}, KeepRejects: true, Resources: Resources{Workers: 1}}
	if p.writing.ReadAs != nil {
		spec.Recipe.Input = p.writing.ReadAs(target)
	}
	if target.Roles != nil {
		spec.Recipe.Input.TimeUnit = target.Roles.Precision.String()
	}
	err = run(p.ctx, spec, func(j *job) error {
		j.quick = true
		reader := j.planners()[0]
		if err := reader.settleInputs(); err != nil {
			return err
		}
		reader.previewInput(reader.inputs[0], &grid, rows)
		return nil
	})
	return grid, err
}

// plannedGrid has the columns that an input's writer is given.
func (p *planner) plannedGrid(in *input) Grid {
	target := in.plan.Target()
	_, first := in.plan.Written()
	grid, owner := Grid{Width: len(target.Schema)}, 0
	for i, field := range target.Schema[:min(grid.Width, previewColumns)] {
		for owner+1 < len(first) && first[owner+1] <= i {
			owner++
		}
		column := GridColumn{Name: p.columns[owner].name, Label: field.Name, Type: field.Type.String(), Role: roleOf(target.Roles, i)}
		if at := slices.IndexFunc(in.columns[:len(in.table.Units)], func(read table.Field) bool { return read.Name == column.Name }); at >= 0 {
			column.Unit = in.table.Units[at]
		}
		grid.Columns = append(grid.Columns, column)
	}
	return grid
}

// adopt gives the columns that were read back what only the plan knows: their
// names in settings, their units and, unless the file states them, their types.
func (g *Grid) adopt(planned Grid, statesTypes bool) {
	var labels []string
	byPlace := g.Width == planned.Width
	for _, column := range planned.Columns {
		labels, byPlace = append(labels, column.Label), byPlace && column.Role == ""
	}
	byLabel := table.NewNameIndex(labels)
	for i := range g.Columns {
		column, at := &g.Columns[i], i
		if column.Role == "time" {
			at = slices.IndexFunc(planned.Columns, func(c GridColumn) bool { return c.Role == "time" })
		} else if !byPlace {
			at = byLabel.Find(column.Label)
		}
		if at < 0 {
			continue
		}
		source := planned.Columns[at]
		column.Name, column.Unit = source.Name, source.Unit
		if !statesTypes || column.Type == table.Text.String() && column.Role == "" {
			column.Type = source.Type
		}
		if g.Nameless {
			column.Label = source.Label
		}
	}
}
