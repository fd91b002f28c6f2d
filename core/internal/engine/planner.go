package engine

import (
	"cmp"
	"errors"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// planner plans the inputs that merge into one result. It works from a sample
// of each, and reads all of them only when the sample cannot settle something.
type planner struct {
	*job
	inputs []*input
	table  string // names the result, if each table gives one

	found *block.Findings
	// late is the columns that records of a Keyed format have brought.
	late lateColumns
	// complete is the furthest goal for which found covers all of the inputs.
	complete block.Goal
	// settled says that it also covers all values of the declared types.
	settled bool
	sample  table.Batch // of the chosen columns, for finding a TsFile's roles
	// collisions are rows that the tags chosen so far did not tell apart.
	collisions table.Batch

	// What settle decides.
	guesses     []table.Guess
	conventions parse.Conventions
	columns     []column
	tsfile      recipe.TsFile
	tagsGuessed bool
}

// unsettled is an error that a survey of all the input might remove.
type unsettled struct {
	error
	goal block.Goal
}

func (u unsettled) Unwrap() error { return u.error }

// planners returns one for all inputs, or one for each table if a file has several.
func (j *job) planners() []*planner {
	var all []*planner
	for _, in := range j.inputs {
		name := ""
		if j.byTable {
			name = in.table.Name
		}
		i := slices.IndexFunc(all, func(p *planner) bool { return p.table == name })
		if i < 0 {
			i, all = len(all), append(all, &planner{job: j, table: name, found: block.NewFindings()})
		}
		all[i].inputs = append(all[i].inputs, in)
	}
	return all
}

// plan gives each input a Plan to convert by.
func (p *planner) plan() error {
	if err := p.reshapeInputs(); err != nil {
		return err
	}
	for {
		err := p.settle()
		open, ok := errors.AsType[unsettled](err)
		if !ok || p.quick || p.covers(open.goal) {
			if problem, ok := errors.AsType[*Problem](err); ok {
				return cmp.Or(p.place(problem), err)
			}
			return err
		}
		if err := p.surveyAll(open.goal, nil); err != nil {
			return err
		}
	}
}

func (p *planner) settle() error {
	p.guesses, p.columns = nil, nil
	if err := p.settleInputs(); err != nil {
		return err
	}
	fronts, err := p.compileFronts()
	if err == nil {
		err = p.chooseColumns(fronts)
	}
	if err != nil && p.hasKeyed() {
		return unsettled{err, block.SurveyInput} // the name may be a key that comes late
	} else if err != nil {
		return err
	}
	if p.infers() {
		if err := p.sampleOutputs(); err != nil {
			return err
		}
	}
	err = p.settleOutputs()
	if problem, ok := errors.AsType[*Problem](err); ok && (problem.Kind == table.Question || p.hasKeyed()) {
		return unsettled{err, block.SurveyOutputs}
	}
	return err
}

// hasKeyed reports whether any record of some input may bring a new column.
func (p *planner) hasKeyed() bool {
	return slices.ContainsFunc(p.inputs, func(in *input) bool { return in.reading.Keyed })
}

// spellingIsOpen reports whether some column has a declared type, such as double,
// but leaves its decimal mark or date order to be found from its values.
func (p *planner) spellingIsOpen() bool {
	return slices.ContainsFunc(p.inputs, func(in *input) bool {
		return slices.ContainsFunc(in.plan.Declared, func(typed block.Typed) bool { return typed.Open })
	})
}

// covers reports whether a survey for a goal has nothing more to find.
func (p *planner) covers(goal block.Goal) bool {
	return p.complete >= goal && (p.settled || !p.spellingIsOpen())
}

// infers reports whether the written columns depend on their values.
func (p *planner) infers() bool {
	return p.writing.Series || slices.ContainsFunc(p.columns, func(c column) bool { return c.open || c.expands })
}

// revise gives each input a changed copy of its Plan.
func (p *planner) revise(change func(in *input, plan *block.Plan) error) error {
	for _, in := range p.inputs {
		plan := *in.plan
		if err := change(in, &plan); err != nil {
			return inFile(err, in.name)
		}
		in.plan = &plan
	}
	return nil
}

// settleInputs finds the columns that are read and how declared types are spelled.
func (p *planner) settleInputs() error {
	if p.complete < block.SurveyInput && p.hasKeyed() {
		if err := p.startPlans(); err != nil {
			return err
		}
		if err := p.surveySample(block.SurveyInput, nil); err != nil {
			return err
		}
		// So many keys are likely to be data, with more to come, and make a false start costly.
		const manyKeys = 1000
		if len(p.late.names) > manyKeys && !p.quick && p.complete < block.SurveyInput {
			if err := p.surveyAll(block.SurveyInput, nil); err != nil {
				return err
			}
		}
	}
	if err := p.startPlans(); err != nil {
		return err
	}
	if !p.spellingIsOpen() {
		return nil
	}
	if !p.settled {
		if err := p.surveySample(block.SurveyInput, nil); err != nil {
			return err
		}
	}
	err := p.revise(func(in *input, plan *block.Plan) error {
		plan.Declared, plan.Settled = slices.Clone(plan.Declared), p.settled
		for i, typed := range plan.Declared {
			if !typed.Open {
				continue
			}
			name := in.columns[typed.Column].Name
			spec, guesses, err := parse.Settle(name, typed.Spec, p.found.Declared[name], p.conventions)
			if err != nil {
				return err
			}
			plan.Declared[i].Spec, p.guesses = spec, append(p.guesses, guesses...)
		}
		return nil
	})
	if err != nil {
		return unsettled{err, block.SurveyInput}
	}
	return nil
}

// startPlans gives each input a Plan that reads it and knows its declared types.
func (p *planner) startPlans() error {
	r := p.Recipe
	r.OnError, r.Values.Zone = p.onError(), cmp.Or(r.Values.Zone, p.Zone)
	for _, in := range p.inputs {
		r.Input, r.Values.Null = in.settings, p.Recipe.Values.Null
		if p.writing.Series && in.reading.Grid && r.Converter == nil {
			r.Values.Null = append([]string{""}, r.Values.Null...) // an empty cell, as in Apache's tools
		}
		plan := &block.Plan{
			Recipe: r, Name: in.path, Now: p.now, MaxRecord: p.Resources.RecordBytes,
			Layout: in.table.Layout,
			Source: table.BaseName(p.inputs[0].name), Table: p.inputs[0].table.Name,
		}
		err := p.shapePlan(in, plan)
		if err != nil {
			return err
		}
		if p.conventions, err = plan.Conventions(); err != nil {
			return err
		}
		in.plan = plan
		if plan.Declared, err = p.declaredTypes(in); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) compileFronts() (fronts []*block.Front, err error) {
	for _, in := range p.inputs {
		front, err := block.NewFront(in.plan)
		if err != nil {
			return nil, err
		}
		in.needsLines, fronts = front.Needs.Lines, append(fronts, front)
	}
	return fronts, nil
}
