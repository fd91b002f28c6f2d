package engine

import (
	"context"
	"slices"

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
// It reads a sample, and the rest only where the sample leaves a question.
func Inspect(ctx context.Context, spec Job) (found Inspection, err error) {
	err = run(ctx, spec, func(j *job) error {
		for _, p := range j.planners() {
			if err := p.plan(); err != nil {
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

// resolved is the Job's Recipe with what was found about an input filled in.
func (p *planner) resolved(in *input) recipe.Recipe {
	r := p.Recipe
	r.Input, r.Shape = in.settings, in.shaping.shape
	if p.writing.Series && p.tsfile.Time != "" {
		r.TsFile = p.tsfile
	}
	if slices.ContainsFunc(p.guesses, func(g table.Guess) bool { return g.Setting == "zone" }) && r.Values.Zone == "" {
		r.Values.Zone = p.Zone
	}
	for _, c := range p.columns {
		if c.spec != nil {
			r.Inferred = append(r.Inferred, recipe.TypedName{Name: c.name, Type: c.spec.String()})
		}
	}
	return r
}
