package engine

import (
	"cmp"
	"fmt"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// settleOutputs decides the types and roles that depend on values, and makes
// the Plans ready to convert by.
func (p *planner) settleOutputs() (err error) {
	var roles *block.Series
	if p.Shared != nil {
		p.adopt(p.Shared)
	}
	target := parse.ForJSON
	if p.writing.Series {
		if roles, err = p.chooseRoles(); err != nil {
			return err
		}
		target = parse.ForTsFile
	}
	for i := range p.columns {
		c := &p.columns[i]
		if c.expands {
			c.items = max(p.found.Items[c.name], 1)
		}
		if !c.open || c.spec != nil || roles != nil && (i == roles.Time || i == roles.TimeOfDay) {
			continue
		}
		spec, guesses, err := parse.Choose(c.name, p.found.Open[c.name], target, p.conventions)
		if err != nil {
			return err
		}
		c.spec, p.guesses = &spec, append(p.guesses, guesses...)
	}
	if err := p.checkPoints(); err != nil {
		return err
	}
	return p.revise(func(in *input, plan *block.Plan) error {
		plan.Outputs = slices.Clone(plan.Outputs)
		for i, c := range p.columns {
			output := &plan.Outputs[i]
			output.Spec, output.Items = c.spec, c.items
			if c.spec != nil {
				output.Field = c.spec.Field
				output.Field.Name = c.label
			}
		}
		if roles != nil {
			p.setRoles(plan, *roles)
		}
		return p.finishOutput(in, plan)
	})
}

// checkPoints looks at the rest of the table for a column such as 1.234, whose
// own values do not say what its points are.
func (p *planner) checkPoints() error {
	var doubtful, commas string
	points := false
	for _, c := range p.columns {
		if c.spec == nil || c.spec.Type != table.Float64 || p.conventions.Decimal != "" {
			continue
		}
		switch evidence := p.found.Open[c.name]; {
		case evidence.PointsMaySeparate():
			doubtful = cmp.Or(doubtful, c.name)
		case c.spec.Decimal == "comma":
			commas = cmp.Or(commas, c.name)
		default:
			points = true
		}
	}
	switch delimiter := p.inputs[0].settings.Delimiter; {
	case doubtful == "":
	case commas != "":
		return &Problem{
			Kind: table.Question, Field: doubtful, Setting: "decimal",
			Message: fmt.Sprintf("the points may separate thousands, since %q has decimal commas", commas),
			Remedy:  "set --decimal to comma or, if only this column has decimal points, give it the type double with --type",
			Choices: []table.Choice{{Value: "comma", Label: "1.234 is 1234"}, {Value: "point", Label: "1.234 is a decimal, and columns with decimal commas are text"}},
		}
	case !points && recipe.Or(delimiter, "") == ";":
		p.guesses = append(p.guesses, table.Guess{Setting: "decimal", Text: fmt.Sprintf("Column %q has decimal points, though they could separate thousands.", doubtful)})
	}
	return nil
}
