package engine

import (
	"rowmill/core/internal/block"
	"rowmill/core/recipe"
)

// reshaped is what an input knows of its shape stages.
type reshaped struct {
	// shape is the Recipe's, or the one that was found in the input.
	shape recipe.Shape
}

// reshapeInputs prepares the planner's inputs for their stages, once.
func (p *planner) reshapeInputs() error {
	for _, in := range p.inputs {
		in.reshaped().shape = p.Recipe.Shape
	}
	return nil
}

func (in *input) reshaped() *reshaped { return new(reshaped) }

// shapePlan gives an input, and the Plan that is begun for it, the columns that
// come out of the reader and the shape stages.
func (p *planner) shapePlan(in *input, plan *block.Plan) error {
	r := &p.Recipe
	keys := p.late.names
	plan.Closed = len(r.Select) > 0 && recipe.Is(r.FillMissing) && !r.HasExpressions() && !r.Shape.IsSet()
	if plan.Closed {
		keys = distinctNames(r.Select)
	}
	if in.reading.Keyed {
		in.addColumns(keys)
	}
	plan.Columns = in.columns
	return nil
}

func distinctNames(names []string) []string {
	var set lateColumns
	_ = set.add(names) // a Recipe's lists are within the limit
	return set.names
}

// unshaped returns the first input as it is read, with a Plan that has no shape
// stages, or none if planning failed before there was one.
func (p *planner) unshaped() *input { return p.inputs[0] }

// settlePivot completes the account of an attempt that has ended with err.
func (a *attempt) settlePivot(err error) error { return err }
