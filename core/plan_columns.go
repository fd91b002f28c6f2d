package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/block"
	"rowmill/core/recipe"
	"rowmill/core/table"
	"rowmill/core/table/parse"
)

// column is a column of the result.
type column struct {
	name  string // by which settings know it; unique
	label string // as it is written
	field table.Field
	from  []int // its index in each input's front, or -1
	// open says that it is text whose type is inferred.
	open    bool
	expands bool
	// longText says that a TsFile stores it as TEXT rather than STRING.
	longText bool

	spec  *parse.Spec
	items int
}

// chooseColumns joins the inputs' columns by name, and selects and orders them.
func (p *planner) chooseColumns(fronts []*block.Front) error {
	var all []column
	for i, front := range fronts {
		all = p.join(all, i, front.Schema)
	}
	r := &p.Recipe
	selected, fill := r.Select, recipe.Is(r.FillMissing)
	if p.Shared != nil && p.Shared.Columns != nil && selected == nil {
		selected, fill = p.Shared.Columns, true
	}
	index := newNameIndex(columnNames(all))
	dropped := make([]bool, len(all))
	for _, name := range r.Drop {
		i, err := index.need("drop", name)
		if err != nil && p.Shared == nil {
			return err
		} else if err == nil {
			dropped[i] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Rename)) {
		i, err := index.need("rename", name)
		if err != nil && p.Shared == nil {
			return err
		} else if err == nil {
			all[i].label = r.Rename[name]
		}
	}
	for _, name := range selected {
		switch i, err := index.need("select", name); {
		case err == nil && !dropped[i]:
			if p.columns = append(p.columns, all[i]); fill && all[i].label == all[i].name {
				p.columns[len(p.columns)-1].label = name
			}
		case err != nil && fill:
			p.columns = append(p.columns, column{name: name, label: cmp.Or(r.Rename[name], name), from: p.nowhere()})
		case err != nil:
			return err
		}
	}
	if len(selected) == 0 {
		for i, c := range all {
			if !dropped[i] {
				p.columns = append(p.columns, c)
			}
		}
		if recipe.Is(r.SortColumns) {
			slices.SortStableFunc(p.columns, func(a, b column) int { return strings.Compare(a.label, b.label) })
		}
	}
	if len(p.columns) == 0 && len(all) > 0 {
		return table.Errorf(table.BadSetting, "no column is left to write")
	}
	return p.setOutputs(fronts)
}

func columnNames(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

func (p *planner) nowhere() []int { return slices.Repeat([]int{-1}, len(p.inputs)) }

// join adds one input's columns to those of the inputs before it.
func (p *planner) join(all []column, at int, schema table.Schema) []column {
	in, r := p.inputs[at], &p.Recipe
	unique := table.UniqueNames(schema.Names()) // a converter may have an attribute called id
	earlier, own := newNameIndex(columnNames(all)), newNameIndex(unique)
	declared := map[int]parse.Spec{}
	for _, typed := range in.plan.Declared {
		declared[typed.Column] = typed.Spec
	}
	// Only JSON's writer can tell a JSON string from a number without a type.
	typed := p.toTsFile() || strings.HasPrefix(r.Output.Format, "json") && in.json == nil
	for i, field := range schema {
		read := i < len(in.columns) && r.Converter == nil
		if names := in.settings.Names; read && in.settings.Format == "delimited" && i < len(names) && names[i] == "" {
			continue
		}
		c := column{name: unique[i], label: field.Name, field: field, from: p.nowhere()}
		if read && i < len(in.labels) {
			c.label = in.labels[i]
		}
		spec, isDeclared := declared[i]
		computed := slices.ContainsFunc(r.Computed, func(d recipe.Derived) bool { return d.Name == field.Name })
		c.open = typed && read && !isDeclared && !computed && in.archive == nil
		c.expands = field.Type == table.List && recipe.Is(r.ExpandArrays)
		c.longText = read && (isDeclared && !spec.IsString() || !isDeclared && in.archive != nil && in.shape.Text[i])

		if k := earlier.find(c.name); k >= 0 && own.find(all[k].name) == i {
			all[k].from[at], all[k].open = i, all[k].open && c.open
		} else {
			c.from[at] = i
			all = append(all, c)
		}
	}
	return all
}

// setOutputs puts the columns in the Plans, with no inferred types yet.
func (p *planner) setOutputs(fronts []*block.Front) error {
	at := -1
	return p.revise(func(_ *input, plan *block.Plan) error {
		at++
		plan.Outputs = make([]block.Output, len(p.columns))
		for i, c := range p.columns {
			output := block.Output{Name: c.name, Column: c.from[at], Field: c.field, Open: c.open}
			if output.Column >= 0 {
				output.Field = fronts[at].Schema[output.Column]
			}
			if output.Field.Name = c.field.Name; (p.toTsFile() || c.expands) && output.Field != c.field {
				return &Problem{
					Kind: table.BadData, Field: c.name, Setting: "type",
					Message: "the column is " + output.Field.Type.String() + " here but " + c.field.Type.String() + " in an earlier input",
					Remedy:  "give it one type with --type",
				}
			}
			output.Field.Name = c.label
			plan.Outputs[i] = output
		}
		return nil
	})
}

// settleOutputs decides the types and roles that depend on values, and makes
// the Plans ready to convert by.
func (p *planner) settleOutputs() (err error) {
	var roles *block.TsFile
	if p.Shared != nil {
		p.adopt(p.Shared)
	}
	target := parse.ForJSON
	if p.toTsFile() {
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
			if output.Spec, output.Items = c.spec, c.items; c.spec != nil {
				output.Field = c.spec.Field
				output.Field.Name = c.label
			}
		}
		if roles != nil {
			return p.finishTsFile(in, plan, *roles)
		}
		return p.finishText(plan)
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

// excelRows is the height of a sheet.
const excelRows = 1 << 20

func (p *planner) finishText(plan *block.Plan) error {
	output := &plan.Recipe.Output
	schema, first := plan.Written()
	if len(schema) > table.MaxColumns {
		return table.Errorf(table.Limit, "the result is wider than the limit of %d columns", table.MaxColumns)
	}
	named := p.Recipe.Converter != nil || len(p.Recipe.Rename) > 0 || recipe.Is(p.Recipe.FillMissing) ||
		slices.ContainsFunc(p.inputs, func(in *input) bool { return in.labels != nil })
	if recipe.Or(output.Header, named) {
		plan.Header = schema.Names()
	}
	if converter := p.Recipe.Converter; plan.Header != nil && converter != nil && recipe.Is(output.TypedHeader) {
		for len(converter.Branches) > 0 {
			converter = &converter.Branches[0].Converter
		}
		for i, c := range p.columns {
			if at := c.from[0]; at >= 0 && at < len(converter.Outputs) && c.label == converter.Outputs[at].Name && !c.expands {
				plan.Header[first[i]] = cmp.Or(converter.Outputs[at].Spec, c.label)
			}
		}
	}
	if output.Format == "excel-csv" {
		fits := int64(excelRows - min(len(plan.Header), 1))
		output.SplitRows = min(cmp.Or(output.SplitRows, fits), fits)
	}
	_, err := block.NewWriter(plan)
	return err
}
