package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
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
	index := table.NewNameIndex(columnNames(all))
	dropped := make([]bool, len(all))
	for _, name := range r.Drop {
		i, err := index.Need("drop", name)
		if err != nil && !p.mayLack(name) {
			return err
		} else if err == nil {
			dropped[i] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Rename)) {
		i, err := index.Need("rename", name)
		if err != nil && !p.mayLack(name) {
			return err
		} else if err == nil {
			all[i].label = r.Rename[name]
		}
	}
	for _, name := range selected {
		switch i, err := index.Need("select", name); {
		case err == nil && !dropped[i]:
			p.columns = append(p.columns, all[i])
			if fill && all[i].label == all[i].name {
				p.columns[len(p.columns)-1].label = name
			}
		case err != nil && fill:
			p.columns = append(p.columns, column{name: name, label: cmp.Or(r.Rename[name], name), from: p.nowhere()})
		case err != nil && !p.mayLack(name):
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
	p.orderColumns()
	return p.setOutputs(fronts)
}

// mayLack reports whether a column that a setting names may belong to another result.
func (p *planner) mayLack(name string) bool {
	return p.Shared != nil || p.Batch || p.byTable && slices.ContainsFunc(p.job.inputs, func(in *input) bool {
		return table.NewNameIndex(in.columns.Names()).Find(name) >= 0
	})
}

// orderColumns moves the columns that the Recipe's Order names to the front.
func (p *planner) orderColumns() {
	index, places := table.NewNameIndex(columnNames(p.columns)), map[string]int{}
	for place, name := range p.Recipe.Order {
		if i := index.Find(name); i >= 0 {
			places[p.columns[i].name] = place - len(p.Recipe.Order)
		}
	}
	slices.SortStableFunc(p.columns, func(a, b column) int { return cmp.Compare(places[a.name], places[b.name]) })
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
	earlier, own := table.NewNameIndex(columnNames(all)), table.NewNameIndex(unique)
	declared := map[int]parse.Spec{}
	for _, typed := range in.plan.Declared {
		declared[typed.Column] = typed.Spec
	}
	keepsKinds := in.reading.Kinds && p.writing.Kinds
	typed := p.writing.Typed && !in.reading.Typed && !keepsKinds
	for i, field := range schema {
		read := i < len(in.columns) && r.Converter == nil
		if names := in.settings.Names; read && in.reading.Grid && i < len(names) && names[i] == "" {
			continue
		}
		c := column{name: unique[i], label: field.Name, field: field, from: p.nowhere()}
		if read && i < len(in.labels) {
			c.label = in.labels[i]
		}
		spec, isDeclared := declared[i]
		computed := slices.ContainsFunc(r.Computed, func(d recipe.Derived) bool { return d.Name == field.Name })
		c.open = typed && read && !isDeclared && !computed && field.Type == table.Text
		c.expands = field.Type == table.List && recipe.Is(r.ExpandArrays)
		c.longText = read && (isDeclared && !spec.IsString() || !isDeclared && in.table.Roles != nil && i < len(in.table.Roles.Text) && in.table.Roles.Text[i])

		if k := earlier.Find(c.name); k >= 0 && own.Find(all[k].name) == i {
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
			output.Field.Name = c.field.Name
			if (p.writing.Schema || c.expands) && output.Field != c.field {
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
