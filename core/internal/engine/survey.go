package engine

import (
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
)

// sampleEnd is the offset up to which an input's records are its sample.
func sampleEnd(in *input) int64 {
	return in.start.offset + int64(min(max(headBytes, 512*len(in.columns)), 4<<20))
}

// survey runs a pass over an input that writes nothing, and notes its late columns.
func (p *planner) survey(in *input, goal block.Goal, prepare func(*pass)) (*pass, error) {
	usual := in.plan
	plan := *usual
	plan.Goal, plan.Surveyed, in.plan = goal, p.complete, &plan
	defer func() {
		restored := *usual
		restored.Recipe.Input, in.plan = in.settings, &restored
	}()
	run := p.newPass(in, func(result *block.Result) error { return p.late.add(result.NewNames) })
	prepare(run)
	return run, run.run()
}

// gather surveys some inputs for their findings, in place of those of any
// sample. It reports whether it read all of them.
func (p *planner) gather(inputs []*input, goal block.Goal, prepare func(*pass)) (whole bool, err error) {
	whole, reached, firstRow := true, goal, int64(0)
	if goal == block.SurveyTimes {
		p.passages = passages{}
	}
	for _, in := range inputs {
		facts := p.factsOf(in)
		facts.forget(p.complete, goal)
		run, err := p.survey(in, goal, func(run *pass) {
			noteColumns := run.commit
			run.commit = func(result *block.Result) error {
				if found := result.Findings; found != nil {
					facts.found.Merge(found)
					p.found.Merge(&block.Findings{Items: found.Items})
					p.passages.add(found.Near, in, firstRow+run.at.rows)
				}
				return noteColumns(result)
			}
			prepare(run)
		})
		if err != nil {
			return false, err
		}
		if spoilt := facts.found.Spoilt; spoilt != 0 {
			reached = min(reached, spoilt-1)
		}
		if goal == block.SurveyTimes {
			facts.firstRow = firstRow
		}
		whole, firstRow = whole && run.ended, firstRow+run.at.rows
	}
	if whole {
		p.complete = max(p.complete, reached)
	}
	return whole, nil
}

// surveySample surveys the start of each input.
func (p *planner) surveySample(goal block.Goal, watch block.Watcher) (err error) {
	p.small, err = p.gather(p.inputs, goal, func(run *pass) {
		run.until = sampleEnd(run.in)
		if watch != nil {
			run.watcher = &block.Worker{Watch: watch}
		}
	})
	return err
}

// sampleOutputs surveys the chosen columns' sample, and keeps its rows for
// finding a TsFile's roles.
func (p *planner) sampleOutputs() error {
	const mostCells = 1 << 20
	if !p.writing.Series {
		if p.covers(block.SurveyOutputs) {
			return nil
		}
		return p.surveySample(block.SurveyOutputs, nil)
	}
	p.sample = table.Batch{Columns: make([]table.Column, len(p.columns))}
	for i, c := range p.columns {
		p.sample.Columns[i].Reset(c.sampleField())
		p.sample.Columns[i].Name = c.name
	}
	return p.surveySample(block.SurveyOutputs, func(point block.Point, b *table.Batch) bool {
		if point == block.AsChosen && p.sample.Rows*len(p.columns) < mostCells {
			appendRows(&p.sample, b, 0, b.Rows)
		}
		return true
	})
}

// appendRows copies a range of rows, but not dropped ones, to a Batch that owns its columns.
func appendRows(dst, src *table.Batch, from, to int) {
	for i := len(dst.Columns); i < len(src.Columns); i++ {
		dst.Columns = append(dst.Columns, table.Column{})
		dst.Columns[i].Reset(src.Columns[i].Field)
	}
	for row := from; row < to; row++ {
		if src.IsDropped(row) {
			continue
		}
		for i := range src.Columns {
			if to, from := &dst.Columns[i], &src.Columns[i]; to.Type == from.Type || from.IsNull(row) {
				to.AppendFrom(from, row)
			} else { // the inputs give it different types
				to.AppendText(from.AppendCell(nil, row))
			}
		}
		dst.Rows++
	}
}

// surveyAll surveys the whole of each input. Where only new keys are sought,
// it may resume a pass that has seen all the keys before its position.
func (p *planner) surveyAll(goal block.Goal, resume *pass) error {
	inputs := p.inputs
	if resume != nil {
		inputs = inputs[slices.Index(inputs, resume.in):]
	}
	if goal == block.SurveyOutputs {
		goal = max(goal, p.surpriseGoal())
	}
	_, err := p.gather(inputs, goal, func(run *pass) {
		run.phase = "surveying"
		if resume != nil && run.in == resume.in {
			run.at = resume.at
		}
	})
	return err
}

// surpriseGoal is the survey that finds every late fact.
func (p *planner) surpriseGoal() block.Goal {
	switch {
	case p.ready && p.zonesVary():
		return block.SurveyTimes
	case p.infers():
		return block.SurveyOutputs
	case p.spellingIsOpen():
		return block.SurveyColumns
	}
	return block.SurveyInput
}
