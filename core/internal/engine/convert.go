package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
)

// Convert runs a Job. Rejected rows are no error: the Report counts them.
func Convert(ctx context.Context, spec Job) (*Report, error) {
	report := new(Report)
	if err := run(ctx, spec, func(j *job) error { return j.convert(report) }); err != nil {
		return nil, err
	}
	return report, nil
}

func (j *job) convert(report *Report) (err error) {
	if j.Folder == nil && j.Open == nil {
		return table.Errorf(table.BadSetting, "the job has no place for its results")
	}
	*report = Report{}
	rs := &results{job: j}
	defer func() {
		rs.close()
		if report.Files == nil {
			rs.rewind(0)
		}
	}()
	planners := j.planners()
	rs.staged = len(planners) > 1
	for _, p := range planners {
		explained := len(report.Problems)
		err := p.convert(rs, report)
		for _, problem := range report.Problems[explained:] {
			p.nameTable(problem)
		}
		if err != nil {
			return p.blameTable(err)
		}
		for i, resolved := range p.resolvedInputs() {
			in := p.inputs[i]
			resolved.Input, resolved.Rejects = in.index, uniqueName(p.rejectsFile(in), map[string]bool{})
			report.Resolved = append(report.Resolved, resolved)
		}
	}
	for i, in := range j.inputs {
		if i == 0 || in.index != j.inputs[i-1].index {
			report.BytesRead += max(in.size, in.read)
		}
	}
	report.Recipe, report.Guesses = report.Resolved[0].Recipe, distinct(report.Guesses)
	report.RowsRead = report.RowsWritten + report.RowsRejected
	report.Files, err = rs.deliver()
	for _, file := range report.Files {
		if !file.Rejects {
			report.BytesWritten += file.Bytes
		}
	}
	return err
}

// nameTable says which table a Problem is in, if each table gives a result.
func (p *planner) nameTable(problem *Problem) bool {
	name := p.inputs[0].table.Name
	if !p.byTable || name == "" {
		return false
	}
	problem.Message = fmt.Sprintf("in the table %q, %s", name, problem.Message)
	return true
}

// blameTable offers a way past a table that cannot be converted.
func (p *planner) blameTable(err error) error {
	problem, ok := errors.AsType[*Problem](err)
	if ok && (problem.Kind == table.BadData || problem.Kind == table.Question || problem.File == "" && problem.Value != "") && p.nameTable(problem) {
		problem.Remedy = strings.TrimPrefix(problem.Remedy+", or choose one table with --from-table", ", or ")
	}
	return err
}

// errSurprised says that a block did not fit the plan.
var errSurprised = errors.New("a late fact changes the plan")

// errReplan says that the planner has learnt something, and needs no survey to plan again.
var errReplan = errors.New("the plan has to be made again")

// convert makes one result of the planner's inputs, and starts again whenever
// a late fact changes the plan.
func (p *planner) convert(rs *results, report *Report) error {
	const mostAttempts = 8 // each kind of late fact needs one
	keep, before := len(rs.all), *report
	for range mostAttempts {
		if err := p.plan(); err != nil {
			return err
		}
		rs.staged = rs.staged || p.revisable() || p.inputs[0].plan.Recipe.Output.SplitRows > 0
		for _, in := range p.inputs {
			if in.stream != nil && !p.revisable() && !p.writing.Series {
				in.stream.Forget()
			}
		}
		a := &attempt{planner: p, results: rs, report: report, rejects: map[*input]*result{}}
		err := a.run()
		switch {
		case errors.Is(err, errSurprised) && (p.infers() || p.spellingIsOpen()):
			err = p.surveyAll(p.surpriseGoal(), nil)
		case errors.Is(err, errSurprised):
			err = p.surveyAll(block.SurveyInput, a.pass)
		case errors.Is(err, errReplan):
			err = nil
		default:
			report.Guesses = slices.Concat(report.Guesses, p.allGuesses(), a.tallies.Guesses())
			return err
		}
		if err != nil {
			return err
		}
		rs.rewind(keep)
		*report = before
	}
	return table.Errorf(table.Bug, "the engine failed: the plan does not settle")
}

// revisable reports whether a late fact could change what has been written.
func (p *planner) revisable() bool {
	return p.depends() && !p.covers(p.surpriseGoal()) || p.tagsGuessed
}

func (p *planner) allGuesses() []table.Guess {
	guesses := slices.Clone(p.Notes)
	for _, in := range p.inputs {
		for _, guess := range in.guesses {
			if len(p.Inputs) > 1 || in.member != "" {
				guess.Text = in.describe() + ": " + guess.Text
			}
			guesses = append(guesses, guess)
		}
	}
	return append(guesses, p.guesses...)
}
