package core

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"rowmill/core/block"
	"rowmill/core/table"
)

// Convert runs a Job. Rejected rows are no error: the Report counts them.
func Convert(ctx context.Context, spec Job) (*Report, error) {
	report := new(Report)
	err := run(ctx, spec, func(j *job) (err error) {
		if j.Folder == nil && j.Open == nil {
			return table.Errorf(table.BadSetting, "the job has no place for its results")
		}
		rs := &results{job: j}
		defer func() {
			if rs.close(); report.Files == nil {
				rs.rewind(0)
			}
		}()
		planners := j.planners()
		rs.staged = len(planners) > 1
		for _, p := range planners {
			if err := p.convert(rs, report); err != nil {
				return err
			}
		}
		for i, in := range j.inputs {
			if i == 0 || in.index != j.inputs[i-1].index {
				report.BytesRead += max(in.size, in.read)
			}
		}
		report.Recipe, report.Guesses = planners[0].resolved(), distinct(report.Guesses)
		report.RowsRead = report.RowsWritten + report.RowsRejected
		report.Files, err = rs.deliver()
		for _, file := range report.Files {
			report.BytesWritten += file.Bytes * int64(boolToInt(!file.Rejects))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}

// errSurprised says that a block did not fit the plan.
var errSurprised = errors.New("a late fact changes the plan")

// errNewTags says that the tags that were guessed did not tell all devices apart.
var errNewTags = errors.New("other tags are needed")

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
			if in.stream != nil && !p.revisable() && !p.toTsFile() {
				in.stream.Forget()
			}
		}
		a := &attempt{planner: p, results: rs, report: report, rejects: map[*input]*result{}}
		err := a.run()
		switch {
		case errors.Is(err, errSurprised) && (p.infers() || p.spells()):
			err = p.surveyAll(p.surpriseGoal(), nil)
		case errors.Is(err, errSurprised):
			err = p.surveyAll(block.SurveyInput, a.pass)
		case !errors.Is(err, errNewTags):
			report.Guesses = append(report.Guesses, p.allGuesses()...)
			return err
		default:
			err = nil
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
	depends := p.infers() || p.spells() || p.hasJSON() && !p.inputs[0].plan.Closed
	return depends && !p.covers(p.surpriseGoal()) || p.tagsGuessed
}

func (p *planner) allGuesses() []table.Guess {
	guesses := slices.Clone(p.Notes)
	for _, in := range p.inputs {
		for _, guess := range in.guesses {
			if len(p.Inputs) > 1 {
				guess.Text = describe(in) + ": " + guess.Text
			}
			guesses = append(guesses, guess)
		}
	}
	return append(guesses, p.guesses...)
}

// output takes converted blocks in order.
type output interface {
	// add takes a block whose first row has that number in the job.
	add(converted *block.Result, firstRow int64) error
	finish() error
	close()
}

// attempt is one try at converting by the planner's plans.
type attempt struct {
	*planner
	results *results
	report  *Report
	rejects map[*input]*result
	pass    *pass // the one under way
}

func (a *attempt) run() (err error) {
	stem, _ := SplitName(a.inputs[0].name)
	if stem = cmp.Or(a.Stem, stem, "data"); a.table != "" {
		stem += "." + a.table
	}
	var out output
	if a.toTsFile() {
		out, err = newTsFileOutput(a, stem)
	} else {
		out, err = newTextOutput(a.results, stem, a.inputs[0].plan)
	}
	if err != nil {
		return err
	}
	defer out.close()
	rows := int64(0)
	for _, in := range a.inputs {
		in.firstRow = rows
		a.pass = a.newPass(in, func(converted *block.Result) error { return a.commit(out, converted) })
		a.pass.phase, a.pass.explain = "converting", func() bool { return len(a.report.Problems) < table.MaxProblems }
		if err := a.pass.run(); err != nil {
			return err
		}
		rows += a.pass.at.rows
		a.report.Skipped.Titles += in.skipped.Titles
		a.report.Skipped.Comments += in.skipped.Comments
		a.report.Skipped.Blank += in.skipped.Blank
	}
	return out.finish()
}

func (a *attempt) commit(out output, converted *block.Result) error {
	in := a.pass.in
	switch {
	case converted.Rejected > 0 && a.onError() == "stop":
		return converted.Problems[0]
	case converted.Surprised:
		return errSurprised
	case converted.Failure != nil:
		return nil // the pass ends with it
	}
	a.report.add(converted)
	if err := a.reject(in, converted.Rejects, converted.Rejected); err != nil {
		return err
	}
	return out.add(converted, in.firstRow+a.pass.at.rows)
}

// reject writes records to an input's file of rejected rows.
func (a *attempt) reject(in *input, records []byte, count int) (err error) {
	if count == 0 || !a.KeepRejects {
		return nil
	}
	file := a.rejects[in]
	if file == nil {
		stem, extension := SplitName(in.name)
		switch {
		case in.archive != nil:
			extension = ".csv"
		case len(extension) > 1:
			extension = "." + safeName(extension)
		case in.json != nil:
			extension = ".jsonl"
		default:
			extension = ".csv"
		}
		if a.table != "" {
			stem += "." + a.table
		}
		if file, err = a.results.create(stem, extension, true); err != nil {
			return err
		}
		a.rejects[in], records = file, slices.Concat(in.rejectsHead, records)
	}
	file.Rows += int64(count)
	_, err = file.Write(records)
	return err
}
