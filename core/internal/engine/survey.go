package engine

import (
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
)

// sampleEnd is the offset up to which an input's records are its sample.
func sampleEnd(in *input) int64 {
	return in.start.offset + int64(min(max(headBytes, 512*len(in.columns)), 4<<20))
}

// survey runs a pass over an input that only gathers findings.
func (p *planner) survey(in *input, goal block.Goal, prepare func(*pass)) (*pass, error) {
	usual := in.plan
	plan := *usual
	plan.Goal, plan.Settled, in.plan = goal, p.settled, &plan
	defer func() {
		restored := *usual
		restored.Recipe.Input.Encoding, in.plan = in.settings.Encoding, &restored
	}()
	run := p.newPass(in, func(result *block.Result) error {
		if result.Findings != nil {
			p.found.Merge(result.Findings)
		}
		return p.late.add(result.NewNames)
	})
	prepare(run)
	return run, run.run()
}

// forget drops the evidence that a survey is about to gather again.
func (p *planner) forget(goal block.Goal) {
	if !p.settled {
		clear(p.found.Declared)
	}
	if goal == block.SurveyOutputs {
		clear(p.found.Open)
	}
}

// surveySample surveys the start of each input.
func (p *planner) surveySample(goal block.Goal, watch block.Watcher) error {
	known, whole := p.found, true
	if p.covers(goal) {
		p.found = block.NewFindings() // only the watcher has anything to learn
		defer func() { p.found = known }()
	}
	p.forget(goal)
	for _, in := range p.inputs {
		run, err := p.survey(in, goal, func(run *pass) {
			run.until = sampleEnd(in)
			if watch != nil {
				run.watcher = &block.Worker{Watch: watch}
			}
		})
		if err != nil {
			return err
		}
		whole = whole && run.ended
	}
	if whole {
		p.finishSurvey(goal)
	}
	return nil
}

// sampleOutputs surveys the chosen columns' sample, and keeps its rows if a
// TsFile's roles are still to be found.
func (p *planner) sampleOutputs() error {
	const mostCells = 1 << 20
	_, export := roles.IoTDBExport(columnNames(p.columns))
	if stated := p.Recipe.TsFile; !p.writing.Series || stated.Time != "" && stated.Tags != nil && !export {
		if p.covers(block.SurveyOutputs) {
			return nil
		}
		return p.surveySample(block.SurveyOutputs, nil)
	}
	p.sample = table.Batch{Columns: make([]table.Column, len(p.columns))}
	for i, c := range p.columns {
		p.sample.Columns[i].Reset(c.field)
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
			dst.Columns[i].AppendFrom(&src.Columns[i], row)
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
	} else {
		p.forget(goal)
	}
	for _, in := range inputs {
		_, err := p.survey(in, goal, func(run *pass) {
			run.phase = "surveying"
			if resume != nil && in == resume.in {
				run.at = resume.at
			}
		})
		if err != nil {
			return err
		}
	}
	p.finishSurvey(goal)
	return nil
}

func (p *planner) finishSurvey(goal block.Goal) {
	p.complete, p.settled = max(p.complete, goal), p.settled || p.spellingIsOpen()
}

// surpriseGoal is the survey that finds every late fact.
func (p *planner) surpriseGoal() block.Goal {
	if p.infers() {
		return block.SurveyOutputs
	}
	return block.SurveyInput
}
