package core

import (
	"context"
	"slices"

	"rowmill/core/recipe"
	"rowmill/core/table"
)

// Inspection is what Convert would start from.
type Inspection struct {
	Recipe  recipe.Recipe `json:"recipe"`
	Guesses []table.Guess `json:"guesses"`
}

// Inspect returns the Recipe that the Job's first input would be converted by.
// It reads a sample, and the rest only where the sample leaves a question.
func Inspect(ctx context.Context, spec Job) (found Inspection, err error) {
	err = run(ctx, spec, func(j *job) error {
		p := j.planners()[0]
		if err := p.plan(); err != nil {
			return err
		}
		found = Inspection{Recipe: p.resolved(), Guesses: distinct(p.allGuesses())}
		return nil
	})
	return found, err
}

// resolved is the Job's Recipe with what was found filled in.
func (p *planner) resolved() recipe.Recipe {
	r := p.Recipe
	if r.Input = p.inputs[0].settings; p.toTsFile() && p.tsfile.Time != "" {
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
