package engine

import (
	"cmp"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// finishOutput completes an input's Plan for the writer, which may refuse it.
func (p *planner) finishOutput(in *input, plan *block.Plan) error {
	output := &plan.Recipe.Output
	schema, first := plan.Written()
	if len(schema) > table.MaxColumns {
		return table.Errorf(table.Limit, "the result is wider than the limit of %d columns", table.MaxColumns)
	}
	named := p.Recipe.Converter != nil || len(p.Recipe.Rename) > 0 || recipe.Is(p.Recipe.FillMissing) ||
		slices.ContainsFunc(p.inputs, func(in *input) bool { return in.labels != nil })
	if plan.Series == nil && recipe.Or(output.Header, named) {
		plan.Header = schema.Names()
		if p.Recipe.Converter != nil && recipe.Is(output.TypedHeader) {
			p.addTypes(plan.Header, first)
		}
	}
	if p.writing.MaxRows > 0 {
		fits := p.writing.MaxRows - int64(min(len(plan.Header), 1))
		output.SplitRows = min(cmp.Or(output.SplitRows, fits), fits)
	}
	if in != p.inputs[0] || p.writing.Check == nil {
		return nil
	}
	guesses, err := p.writing.Check(plan.Target())
	p.guesses = append(p.guesses, guesses...)
	return err
}

// addTypes makes a header GeoMesa's typed one. first has each column's place in it.
func (p *planner) addTypes(header []string, first []int) {
	converter := p.Recipe.Converter
	for len(converter.Branches) > 0 {
		converter = &converter.Branches[0].Converter
	}
	for i, c := range p.columns {
		if at := c.from[0]; at >= 0 && at < len(converter.Outputs) && c.label == converter.Outputs[at].Name && !c.expands {
			header[first[i]] = cmp.Or(converter.Outputs[at].Spec, c.label)
		}
	}
}
