package engine

import (
	"cmp"
	"context"
	"maps"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Inspection is what Convert would start from.
type Inspection struct {
	Recipe  recipe.Recipe `json:"recipe"`
	Guesses []table.Guess `json:"guesses"`
	// Resolved has a Recipe for each input, of which Recipe is the first.
	Resolved []Resolved `json:"resolved"`
}

// Inspect returns the Recipes that the Job's inputs would be converted by.
// Their decisions bind, so it reads all rows that could change one.
func Inspect(ctx context.Context, spec Job) (found Inspection, err error) {
	err = run(ctx, spec, func(j *job) error {
		for _, p := range j.planners() {
			if err := p.planWhole(); err != nil {
				return err
			}
			found.Resolved, found.Guesses = append(found.Resolved, p.resolvedInputs()...), append(found.Guesses, p.allGuesses()...)
		}
		found.Recipe, found.Guesses = found.Resolved[0].Recipe, distinct(found.Guesses)
		return nil
	})
	return found, err
}

func (p *planner) resolvedInputs() (all []Resolved) {
	for _, in := range p.inputs {
		all = append(all, Resolved{Name: in.name, Table: in.table.Name, Recipe: p.resolved(in)})
	}
	return all
}

// resolved is the Job's Recipe with all that was decided about an input filled in.
func (p *planner) resolved(in *input) recipe.Recipe {
	r, facts := p.Recipe, p.factsOf(in)
	r.Input, r.Shape, r.Values = in.settings, in.shaping.shape, facts.values
	if facts.usesDeviceZone {
		r.Values.Zone = p.Zone
	}
	r.Values.Columns = maps.Clone(in.values.Columns)
	for name, shared := range facts.decided {
		decided := *shared
		decided.Add(facts.stated[name])
		if text := decided.String(); text != "" && r.Values.Columns == nil {
			r.Values.Columns = map[string]string{name: text}
		} else if text != "" {
			r.Values.Columns[name] = text
		}
	}
	if p.writing.Series && p.tsfile.Time != "" {
		r.TsFile, r.Values.TimeParts = p.tsfile, p.timeParts()
	}
	if p.writing.Series && p.ready && p.writing.Settled != nil {
		first := p.inputs[0].plan
		r.TsFile = p.writing.Settled(first.Target())
		r.TsFile.Precision = first.Series.TimeSpec.Precision.String()
	}
	for _, c := range p.columns {
		if spec := cmp.Or(c.specs...); spec != nil {
			r.Inferred = append(r.Inferred, recipe.TypedName{Name: c.name, Type: spec.String()})
		}
	}
	return r
}
