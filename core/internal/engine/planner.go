package engine

import (
	"cmp"
	"errors"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// planner plans the inputs that merge into one result. It works from a sample
// of each, and reads all of them only when the sample cannot settle something.
type planner struct {
	*job
	inputs []*input
	table  string // the key of their result

	// found is what holds for all inputs, and facts what holds for each.
	found *block.Findings
	facts map[*input]*inputFacts
	// late is the columns that records of a Keyed format have brought.
	late lateColumns
	// complete is the furthest goal for which the findings cover all of the inputs.
	complete block.Goal
	// small says that the samples are all of the inputs.
	small  bool
	sample table.Batch // of the chosen columns, for finding a TsFile's roles
	// collisions are rows that the tags chosen so far did not tell apart.
	collisions table.Batch
	passages   passages
	specs      map[parse.Spec]*parse.Spec

	// What settle decides.
	guesses     []table.Guess
	columns     []column
	tsfile      recipe.TsFile
	time        roles.Time
	tagsGuessed bool
	// tentative says that the sample is too little to convert by, though it leaves no question.
	tentative bool
	// ready says that the Plans can be converted by.
	ready bool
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
		name := j.resultKey(in)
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
		goal := p.surpriseGoal()
		open, isOpen := errors.AsType[unsettled](err)
		if isOpen {
			goal = open.goal
		}
		if p.quick || p.covers(goal) || !isOpen && (err != nil || !p.tentative) {
			if problem, ok := errors.AsType[*Problem](err); ok {
				return cmp.Or(p.place(problem), err)
			}
			return err
		}
		if err := p.surveyAll(goal, nil); err != nil {
			return err
		}
	}
}

// planWhole plans so that no late fact is left.
func (p *planner) planWhole() error {
	for {
		if err := p.plan(); err != nil || !p.depends() || p.covers(p.surpriseGoal()) {
			return err
		}
		if err := p.surveyAll(p.surpriseGoal(), nil); err != nil {
			return err
		}
	}
}

// settle follows the pipeline: the columns that are read, their types for
// expressions, the columns that are written, and their types and roles.
func (p *planner) settle() error {
	p.guesses, p.columns, p.tentative, p.ready = nil, nil, false, false
	if err := p.settleInputs(); err != nil {
		return err
	}
	fronts, err := p.settleFronts()
	if err == nil {
		err = p.chooseColumns(fronts)
	}
	if _, open := errors.AsType[unsettled](err); err != nil && !open && p.hasKeyed() {
		return unsettled{err, block.SurveyInput} // the name may be a key that comes late
	} else if err != nil {
		return err
	}
	if p.infers() {
		if err := cmp.Or(p.sampleOutputs(), p.weighFiles()); err != nil {
			return err
		}
	}
	err = p.settleOutputs()
	if problem, ok := errors.AsType[*Problem](err); ok && (problem.Kind == table.Question || p.hasKeyed()) {
		return unsettled{err, block.SurveyOutputs}
	} else if err != nil {
		return err
	}
	p.ready = true
	return p.settleRepeatedHours()
}

// hasKeyed reports whether any record of some input may bring a new column.
func (p *planner) hasKeyed() bool {
	return slices.ContainsFunc(p.inputs, func(in *input) bool { return in.reading.Keyed })
}

// spellingIsOpen reports whether a column is parsed before expressions, in a
// way that its values decide: its type, or the spelling of a declared one.
func (p *planner) spellingIsOpen() bool {
	return slices.ContainsFunc(p.inputs, func(in *input) bool {
		return in.plan != nil && (len(in.plan.Operands) > 0 || slices.ContainsFunc(in.plan.Declared, func(typed block.Typed) bool { return typed.Open }))
	})
}

// covers reports whether a survey for a goal has nothing more to find.
func (p *planner) covers(goal block.Goal) bool { return p.complete >= goal }

// infers reports whether the written columns depend on their values.
func (p *planner) infers() bool {
	return p.writing.Series || slices.ContainsFunc(p.columns, func(c column) bool { return c.isOpen() || c.expands })
}

// depends reports whether the Plans rest on what the rows hold.
func (p *planner) depends() bool {
	return p.infers() || p.spellingIsOpen() || p.hasKeyed() && !p.inputs[0].plan.Closed
}

// revise gives each input a changed copy of its Plan.
func (p *planner) revise(change func(in *input, plan *block.Plan) error) error {
	for _, in := range p.inputs {
		plan := *in.plan
		if err := change(in, &plan); err != nil {
			return inFile(err, in.name)
		}
		plan.Surveyed, in.plan = p.complete, &plan
	}
	return nil
}

// settleInputs finds the columns that are read.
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
	return p.startPlans()
}

// startPlans gives each input a Plan that reads it and knows its declared types.
func (p *planner) startPlans() error {
	for _, in := range p.inputs {
		r := p.Recipe
		r.OnError, r.Input = p.onError(), in.settings
		plan := &block.Plan{
			Recipe: r, Name: in.path, Now: p.now, MaxRecord: p.Resources.RecordBytes, Layout: in.table.Layout, Surveyed: p.complete,
			Source: table.BaseName(p.inputs[0].name), Table: p.inputs[0].table.Name,
		}
		p.shapePlan(in, plan)
		err := p.startFacts(in, plan)
		if err != nil {
			return err
		}
		in.plan = plan
		if plan.Declared, err = p.declaredTypes(in); err != nil {
			return err
		}
	}
	return nil
}
