package engine

import (
	"cmp"
	"context"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Offered is a column that settings may refer to.
type Offered struct {
	Name    string `json:"name"`
	Written bool   `json:"written"`
	// Type is the one that it is written with, if that is known.
	Type string `json:"type,omitzero"`
	// Role is set if it is written to a table of series, and the roles are known.
	Role string `json:"role,omitzero" takes:"time|tag|field"`
	// Made says that an expression makes it, so that it takes no declared type.
	Made bool `json:"made,omitzero"`
}

// offered returns the columns that could be written: their names as they come,
// and what becomes of each, in the result's order.
func (p *planner) offered() (names []string, all []Offered) {
	names = p.frontNames()
	made := map[string]bool{}
	for _, computed := range p.Recipe.Computed {
		made[computed.Name] = true
	}
	written, isWritten := p.writtenColumns(), map[string]bool{}
	for _, c := range written {
		isWritten[c.Name] = true
	}
	dropped := placesOf(p.Recipe.Drop, table.NewNameIndex(names))
	// A column that is left out keeps its place among the others.
	for _, at := range p.statedOrder(names) {
		if !isWritten[names[at]] {
			all = append(all, Offered{Name: names[at], Written: p.columns == nil && !slices.Contains(dropped, at)})
		} else if len(written) > 0 {
			all, written = append(all, written[0]), written[1:]
		}
	}
	all = append(all, written...)
	for i := range all {
		all[i].Made = made[all[i].Name] || p.Recipe.Converter != nil
	}
	return names, all
}

// frontNames names the columns of all inputs after expressions. While one is
// faulty, they are an input's own.
func (p *planner) frontNames() []string {
	var all []column
	for i, in := range p.inputs {
		if in.plan == nil {
			return in.columns.Names()
		}
		front, err := block.NewFront(in.plan)
		if err != nil {
			return in.columns.Names()
		}
		all = p.join(all, i, front.Schema)
	}
	return columnNames(all)
}

func (p *planner) writtenColumns() []Offered {
	written, plan := make([]Offered, len(p.columns)), p.inputs[0].plan
	for i, c := range p.columns {
		written[i] = Offered{Name: c.name, Written: true}
	}
	if plan == nil || len(plan.Outputs) != len(written) {
		return written
	}
	target := plan.Target()
	_, first := plan.Written()
	for i, output := range plan.Outputs {
		if plan.Series != nil && (i == plan.Series.Time || plan.Series.Completes(i)) {
			written[i].Type, written[i].Role = table.Instant.String(), "time"
		} else {
			written[i].Type, written[i].Role = output.Field.Type.String(), roleOf(target.Roles, first[i])
		}
	}
	return written
}

// statedOrder returns the places of all names, first those that the Recipe puts in an order.
func (p *planner) statedOrder(names []string) (places []int) {
	stated := placesOf(slices.Concat(p.Recipe.Order, p.Recipe.Select), table.NewNameIndex(names))
	taken := make([]bool, len(names))
	for i := range len(stated) + len(names) {
		at := i - len(stated)
		if at < 0 {
			at = stated[i]
		}
		if !taken[at] {
			places, taken[at] = append(places, at), true
		}
	}
	return places
}

func placesOf(names []string, index *table.NameIndex) (places []int) {
	for _, name := range names {
		if at := index.Find(name); at >= 0 {
			places = append(places, at)
		}
	}
	return places
}

// offerDespiteFailure finds the columns' types and roles with a stand-in for
// each answer or expression that is still open, so that an edit made
// meanwhile starts from them.
func offerDespiteFailure(ctx context.Context, spec Job, request PreviewRequest, view *Previewed) {
	const mostStandIns = 6
	if slices.ContainsFunc(spec.Inputs, func(in Input) bool { return in.At == nil }) {
		return
	}
	request.Rows, request.Whole, spec.Recipe = 0, false, recipe.Merge(recipe.Recipe{}, spec.Recipe)
	failure, timeIsOpen := view.Failure, false
	for range mostStandIns {
		if failure == nil || !standIn(&spec.Recipe, failure) {
			break
		}
		timeIsOpen = timeIsOpen || failure.Setting == "time"
		next, err := previewOnce(ctx, spec, request)
		if err != nil {
			break
		}
		view.Columns, view.Offered, failure = next.Columns, next.Offered, next.Failure
	}
	for i, c := range view.Offered {
		if timeIsOpen && c.Role == "time" {
			view.Offered[i].Role = "field"
		}
	}
}

// standIn changes a Recipe so that a Problem is out of the way, if it can.
func standIn(r *recipe.Recipe, problem *Problem) bool {
	computed := slices.IndexFunc(r.Computed, func(c recipe.Derived) bool { return c.Name == problem.Field })
	switch {
	case problem.Kind == table.Question && len(problem.Choices) > 0 && !slices.Contains(reshaping, problem.Setting):
		return r.Set(problem.Setting, problem.Choices[0].Value) == nil
	case problem.Kind == table.Question && problem.Setting == "zone":
		r.Values.Zone = cmp.Or(r.Values.Zone, "UTC")
	case problem.Setting == "filter":
		r.Filter = ""
	case problem.Setting == "compute" && computed >= 0:
		r.Computed[computed].Expression = "''"
	default:
		return false
	}
	return true
}

// reshaping are the settings whose answers give other columns.
var reshaping = []string{"pivot", "explode"}
