package engine

import (
	"bytes"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
)

// place gives a Question about a column its file and, if it quotes a value, the
// first line that has it. Surveys keep no places, so the inputs are read again.
func (p *planner) place(question *Problem) error {
	if question.Kind != table.Question || question.Line > 0 {
		return nil
	}
	if len(p.inputs) == 1 {
		question.File = p.inputs[0].name
	}
	own := slices.DeleteFunc(slices.Clone(p.inputs), func(in *input) bool { return in.name != question.File })
	for _, in := range slices.Concat(own, p.inputs) {
		if question.Value == "" || question.Line > 0 || in.plan == nil || in.reading.Typed {
			continue
		}
		column := slices.Index(in.plan.Columns.Names(), question.Field)
		if column < 0 {
			continue
		}
		if _, err := p.survey(in, block.SurveyInput, func(run *pass) { p.seek(run, column, question) }); err != nil {
			return err
		}
	}
	return nil
}

// seek makes a pass end at the first row whose cell is a Question's value.
func (p *planner) seek(run *pass, column int, question *Problem) {
	run.phase = "surveying"
	if p.quick {
		run.until = sampleEnd(run.in)
	}
	run.commit = func(*block.Result) error {
		if question.Line > 0 {
			return errEnough
		}
		return nil
	}
	var cell []byte
	run.watcher = &block.Worker{Watch: func(_ block.Point, b *table.Batch) bool {
		for row := 0; row < b.Rows && question.Line == 0; row++ {
			cell = b.Columns[column].AppendCell(cell[:0], row)
			if string(bytes.TrimSpace(cell)) == question.Value {
				line, _ := run.watcher.Locate(nil, row)
				question.File, question.Line = run.in.name, run.at.lines+line
			}
		}
		return false
	}}
}
