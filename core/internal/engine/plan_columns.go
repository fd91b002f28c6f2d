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
	// open says, for each input, that its type there is inferred.
	open    []bool
	expands bool
	// declared says that some input has a type declared for it.
	declared bool
	// longText says that a TsFile stores it as TEXT rather than STRING.
	longText bool
	// mixed says that the inputs give it different types.
	mixed bool

	// specs parses it in each input where it is open. evidence is that of them all, for a batch.
	specs    []*parse.Spec
	evidence *parse.Evidence
}

func (c *column) isOpen() bool { return slices.Contains(c.open, true) }

// sampleField is the type that holds the column's values from any input.
func (c *column) sampleField() table.Field {
	if c.mixed {
		return table.Field{}
	}
	return c.field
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
		p.columns = all[:0]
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
	all = slices.Grow(all, max(len(schema)-len(all), 0))
	earlier, own := table.NewNameIndex(columnNames(all)), table.NewNameIndex(unique)
	declared := map[int]parse.Spec{}
	for _, typed := range in.plan.Declared {
		declared[typed.Column] = typed.Spec
	}
	for i, field := range schema {
		read := i < len(in.columns) && r.Converter == nil
		if names := in.settings.Names; read && in.reading.Grid && !in.shaping.shape.IsSet() && i < len(names) && names[i] == "" {
			continue
		}
		c := column{name: unique[i], label: field.Name, field: field, from: p.nowhere()}
		if read && i < len(in.labels) {
			c.label = in.labels[i]
		}
		spec, isDeclared := declared[i]
		c.expands = field.Type == table.List && recipe.Is(r.ExpandArrays)
		c.longText = read && (isDeclared && !spec.IsString() || !isDeclared && in.table.Roles != nil && i < len(in.table.Roles.Text) && in.table.Roles.Text[i])

		if k := earlier.Find(c.name); k >= 0 && own.Find(all[k].name) == i {
			all[k].from[at] = i
		} else {
			c.from[at] = i
			all = append(all, c)
		}
	}
	return all
}

// setOutputs puts the columns in the Plans, with no inferred types yet.
func (p *planner) setOutputs(fronts []*block.Front) error {
	for i := range p.columns {
		if err := p.openColumn(&p.columns[i], fronts); err != nil {
			return err
		}
	}
	at := -1
	return p.revise(func(in *input, plan *block.Plan) error {
		at++
		plan.Outputs = make([]block.Output, len(p.columns))
		for i, c := range p.columns {
			output := block.Output{Name: c.name, Column: c.from[at], Origin: -1, Field: c.field}
			if output.Column >= 0 {
				output.Field, output.Origin = fronts[at].Schema[output.Column], fronts[at].Origins[output.Column]
				mayBeTime := p.writing.Series && output.Field.Type <= table.LocalTime
				dropsRows := plan.Recipe.Filter != "" || len(plan.Declared) > 0
				output.Observed = (c.open[at] || mayBeTime) && (dropsRows || !p.isReadText(in, output.Origin))
			}
			if p.writing.Schema && output.Field.Form == table.Decimal {
				output.Field = c.field
			}
			output.Field.Name = c.label
			plan.Outputs[i] = output
		}
		return nil
	})
}

// isReadText reports whether a column of an input, which may be -1, stays text up to the back.
func (p *planner) isReadText(in *input, column int) bool {
	return column >= 0 && in.columns[column].Type == table.Text && declaredSpec(in.plan, column) == nil
}

// declaredSpec returns the declared type of one of a Plan's columns, or nil.
func declaredSpec(plan *block.Plan, column int) *parse.Spec {
	at, found := slices.BinarySearchFunc(plan.Declared, column, func(t block.Typed, column int) int { return t.Column - column })
	if !found {
		return nil
	}
	return &plan.Declared[at].Spec
}

// openColumn finds the inputs in which a column's type is inferred. An output
// with a Schema needs one type in all, so there inputs that differ are weighed together.
func (p *planner) openColumn(c *column, fronts []*block.Front) error {
	c.open, c.specs = make([]bool, len(p.inputs)), make([]*parse.Spec, len(p.inputs))
	var closed []table.Field
	clash := -1
	for at, from := range c.from {
		if from < 0 {
			continue
		}
		field := fronts[at].Schema[from]
		field.Name = c.field.Name
		c.declared = c.declared || declaredSpec(p.inputs[at].plan, fronts[at].Origins[from]) != nil
		c.open[at] = p.isOpen(p.inputs[at], fronts[at], from)
		if !c.open[at] {
			closed = append(closed, field)
		}
		if field != c.field && clash < 0 {
			c.mixed, clash = true, at
		}
	}
	if !p.writing.Schema && !c.expands || len(closed) == 0 || !c.mixed && !c.isOpen() {
		return nil
	}
	if !c.isOpen() && widenDecimal(&c.field, closed) {
		return nil
	}
	widens := !c.declared && !slices.ContainsFunc(closed, func(f table.Field) bool {
		return f.Type == table.Text || f.Type > table.LocalTime || f.Unit == table.Unitless
	})
	for at, from := range c.from {
		c.open[at] = from >= 0 && widens
	}
	if widens || !c.mixed {
		return nil
	}
	return &Problem{
		Kind: table.BadData, File: p.inputs[clash].name, Field: c.name, Setting: "type", Remedy: "give it one type with --type",
		Message: "the column is " + fronts[clash].Schema[c.from[clash]].TypeName() + " here but " + c.field.TypeName() + " in an earlier input",
	}
}

// widenDecimal makes a field hold all of some others, if they are decimals and one can.
func widenDecimal(wide *table.Field, fields []table.Field) bool {
	const mostDigits = 76 // of 256 bits
	var whole, scale int
	for _, field := range fields {
		if field.Form != table.Decimal {
			return false
		}
		whole, scale = max(whole, int(field.Precision)-int(field.Scale)), max(scale, int(field.Scale))
	}
	if whole+scale > mostDigits {
		return false
	}
	wide.Precision, wide.Scale = uint8(whole+scale), uint8(scale)
	return true
}

// isOpen reports whether the type of a column of an input's front is to be inferred.
func (p *planner) isOpen(in *input, front *block.Front, column int) bool {
	field, origin := front.Schema[column], front.Origins[column]
	needsInstants := p.writing.Series || in.values.Zone != ""
	switch {
	case p.gathers():
		return false
	case declaredSpec(in.plan, origin) != nil:
		return false
	case field.Type == table.LocalDateTime:
		return needsInstants
	case field.Type == table.Instant: // its digits may be too fine for the series
		return p.writing.Series && in.table.Roles == nil && (field.Unit == table.Micros || field.Unit == table.Nanos)
	case field.Type != table.Text:
		return false
	case origin < 0:
		return slices.Contains(front.Times, column) && (p.writing.Typed || needsInstants)
	case field.Form != table.Free:
		return p.writing.Series && field.Form.IsNumber()
	}
	keepsKinds := in.reading.Kinds && p.writing.Kinds
	return p.writing.Typed && !keepsKinds && (!in.reading.Typed || in.shaping.untyped[in.columns[origin].Name])
}
