package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/pivot"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// pivoted is a pivot that has been run, as a job of its own: that read the long
// inputs and kept their rejected rows. The job proper converts the wide table.
type pivoted struct {
	long    *planner
	report  Report
	rejects *results
	wide    *pivot.Wide
	shaping block.Shaping
	// partial says that it has only a sample's rows.
	partial bool
	// explained is how many Problems the Report had before those of the wide rows.
	explained int
}

// gathers reports whether the job is the one that reads for a pivot.
func (j *job) gathers() bool { return j.output.Write == pivot.Writing }

// pivot runs the Recipe's pivot on the inputs, or for a preview on their samples.
func (p *planner) pivot() error {
	v := new(pivoted)
	var gatherer *pivot.Gatherer
	long, writing := *p.job, *pivot.Writing
	writing.NewSink = func(target format.Target, site format.Site) (_ format.Sink, err error) {
		gatherer, err = pivot.NewGatherer(target, site)
		return gatherer, err
	}
	r := &p.Recipe
	long.Job = Job{Inputs: p.Inputs, Zone: p.Zone, KeepRejects: p.KeepRejects, Resources: p.Resources, OnProgress: p.OnProgress}
	long.Recipe = recipe.Recipe{Shape: r.Shape, OnError: r.OnError, Output: recipe.Output{Format: r.Output.Format}, TsFile: recipe.TsFile{Duplicates: r.TsFile.Duplicates}}
	long.output, long.writing = &format.Format{Write: pivot.Writing}, &writing
	v.long = &planner{job: &long, inputs: p.inputs, table: p.table, found: block.NewFindings()}
	v.rejects = &results{job: &long, staged: true}
	first := p.inputs[0]
	first.closers = append(first.closers, v)
	for _, in := range p.inputs {
		in.shaping.shape.Pivot, in.shaping.shape.Join = first.shaping.shape.Pivot, first.shaping.shape.Join
		in.shaping.drops = p.dropsBeforePivot()
		in.stream = nil // it must not be forgotten: a duplicate's record is read again
	}
	var err error
	if p.quick {
		err = v.gatherSample()
	} else {
		err = v.long.convert(v.rejects, &v.report)
	}
	if gatherer != nil {
		v.wide = gatherer.Wide()
	}
	if err != nil {
		return err
	}
	p.inputs = []*input{v.input(p)}
	return nil
}

// dropsBeforePivot returns the dropped columns that no expression mentions. They do not identify a row.
func (p *planner) dropsBeforePivot() []string {
	r := &p.Recipe
	return slices.DeleteFunc(slices.Clone(r.Drop), func(name string) bool {
		return r.Converter != nil || strings.Contains(r.Filter, name) ||
			slices.ContainsFunc(r.Computed, func(d recipe.Derived) bool { return strings.Contains(d.Expression, name) })
	})
}

func (v *pivoted) gatherSample() (err error) {
	if err := v.long.plan(); err != nil {
		return err
	}
	in := v.long.inputs[0]
	a := &attempt{planner: v.long, results: v.rejects, report: &v.report, rejects: map[*input]*result{}}
	if a.sink, err = a.writing.NewSink(in.plan.Target(), a.site()); err != nil {
		return err
	}
	defer a.sink.Close()
	a.pass = a.newPass(in, a.commit)
	a.pass.until, a.pass.explain = sampleEnd(in), func() bool { return true }
	if err := cmp.Or(a.pass.run(), a.sink.Finish()); err != nil {
		return err
	}
	v.report.Guesses, v.partial = a.allGuesses(), !a.pass.ended || len(a.inputs) > 1
	if a.duplicates.count == 0 {
		return nil
	}
	a.inputs = a.inputs[:1]
	return a.settleDuplicates()
}

// input makes the wide table an input of the job proper.
func (v *pivoted) input(p *planner) *input {
	first := v.long.inputs[0]
	in := &input{
		index: first.index, name: first.name, path: first.path, member: first.member, size: max(first.size, first.read),
		reading: pivot.Reading(first.reading), settings: first.settings, values: first.values, columns: v.wide.Schema,
	}
	in.shaping = reshaped{shape: first.shaping.shape, pivot: v, reading: in.reading, untyped: map[string]bool{}}
	in.showReshaped(&format.Table{
		Name: first.table.Name, Preamble: first.table.Preamble, Units: first.table.Units, Roles: first.table.Roles, Found: first.table.Found,
		Scan: func() (format.Scan, error) { return v.wide.Scan(in.size), nil },
	}, first.columns, first.labels)
	in.rejectsHead = format.AppendRecord(nil, in.columns.Names())
	v.shaping = block.Shaping{PivotOf: first.settings.Format, Paths: map[string][]string{}}
	for i, field := range in.columns {
		in.shaping.untyped[field.Name] = i >= v.wide.IDs && in.shaping.shape.Pivots() && field.Form == table.Free || first.shaping.untyped[field.Name]
		if path := first.plan.Shaping.Paths[field.Name]; path != nil && (i < v.wide.IDs || !in.shaping.shape.Pivots()) {
			v.shaping.Paths[field.Name] = path
		}
	}
	p.Notes = slices.Concat(p.Notes, v.report.Guesses)
	return in
}

// Close frees the wide table and the rejected rows.
func (v *pivoted) Close() error {
	v.rejects.close()
	if v.wide == nil {
		return nil
	}
	return v.wide.Close()
}

// beginPivot starts an attempt's account with that of the long inputs.
func (a *attempt) beginPivot() error {
	v := a.inputs[0].shaping.pivot
	if v == nil {
		return nil
	}
	a.report.RecordsRead += v.report.RecordsRead - v.wide.Rows // which the attempt counts as records
	a.report.RowsRejected += v.report.RowsRejected
	a.report.Skipped.Add(v.report.Skipped)
	a.report.explain(v.report.Problems...)
	v.explained = len(a.report.Problems)
	for _, staged := range v.rejects.all {
		in := v.long.inputs[slices.IndexFunc(v.long.inputs, func(in *input) bool { return in.index == staged.Input })]
		file := &result{File: File{Rejects: true, Input: staged.Input, Rows: staged.Rows}, stem: staged.stem, extension: staged.extension}
		if err := a.results.start(file); err != nil {
			return err
		}
		a.rejects[in], staged.to = file, file
		if err := v.rejects.unstage(staged); err != nil {
			return err
		}
	}
	return nil
}

// settlePivot completes the account of an attempt that has ended with err. A
// Problem of a wide row gets the place of the first record that went into it.
func (a *attempt) settlePivot(err error) error {
	v := a.inputs[0].shaping.pivot
	if v == nil || errors.Is(err, errSurprised) || errors.Is(err, errReplan) {
		return err
	}
	if file := a.rejects[a.inputs[0]]; file != nil && file.Resolved != nil {
		file.Resolved.Shape = recipe.Shape{} // its rows are wide
	}
	problems := slices.Clone(a.report.Problems[min(v.explained, len(a.report.Problems)):])
	if problem, ok := errors.AsType[*Problem](err); ok && !slices.Contains(problems, problem) {
		problems = append(problems, problem)
	}
	return cmp.Or(v.place(problems), err)
}

// place turns the numbers of wide rows in some Problems into lines of the long inputs.
func (v *pivoted) place(problems []*Problem) error {
	problems = slices.DeleteFunc(problems, func(problem *Problem) bool { return problem.Line == 0 })
	rowIn := func(mention string) int64 {
		line, _ := strconv.ParseInt(strings.TrimPrefix(mention, "line "), 10, 64)
		return line - 1
	}
	lineNumber := regexp.MustCompile(`\bline \d+`)
	var rows []int64
	for _, problem := range problems {
		rows = append(rows, problem.Line-1)
		for _, mention := range lineNumber.FindAllString(problem.Message, -1) {
			rows = append(rows, rowIn(mention))
		}
	}
	if len(rows) == 0 {
		return nil
	}
	ids, err := v.wide.FirstRows(rows)
	if err != nil {
		return err
	}
	var wanted rowSet
	for id := range maps.Values(ids) {
		wanted.add(id)
	}
	places := map[int64]Problem{}
	err = (&attempt{planner: v.long}).revisit(&wanted, block.AsShaped, nil, func(run *pass, _ *table.Batch, row int, id int64) {
		line, _ := run.watcher.Locate(nil, row)
		places[id] = Problem{File: run.in.name, Line: run.at.lines + line}
	})
	for _, problem := range problems {
		at := places[ids[problem.Line-1]]
		problem.File, problem.Line, problem.Column = at.File, at.Line, 0
		problem.Message = lineNumber.ReplaceAllStringFunc(problem.Message, func(mention string) string {
			if id, isRow := ids[rowIn(mention)]; isRow {
				return fmt.Sprint("line ", places[id].Line)
			}
			return mention
		})
	}
	return err
}

// explainCell words the Problem of a row whose cell in a pivot is filled by another, at some place.
func explainCell(problem Problem, other string) *Problem {
	problem.Kind = table.BadData
	problem.Message = fmt.Sprintf("line %d is for the same cell of the pivot as %s, which is kept", problem.Line, other)
	problem.Remedy = "choose which stays with --duplicates"
	return &problem
}

// pivotPreview returns the Problems of the long rows that a preview pivoted, and whether there are more rows.
func (p *planner) pivotPreview() (problems []*Problem, partial bool) {
	if v := p.inputs[0].shaping.pivot; v != nil {
		return v.report.Problems, v.partial
	}
	return nil, false
}
