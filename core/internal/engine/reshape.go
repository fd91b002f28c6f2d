package engine

import (
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/shape"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// reshaped is what an input knows of its shape stages. The input's own table,
// reading and columns are those that come out of them.
type reshaped struct {
	// shape is the Recipe's, or the one that was found in the input.
	shape recipe.Shape
	// table and reading are the format's. shown is the table that stands in for it.
	table, shown *format.Table
	reading      *format.Reading
	// untyped marks the text columns whose types are to be found, even in a Typed table.
	untyped map[string]bool
	// drops names the columns that a pivot of the input does without.
	drops []string
	// pivot is set if the input is what came out of one.
	pivot *pivoted
}

// reshapeInputs prepares the planner's inputs for their stages. If their shape has
// a pivot, it runs that, once, and its result becomes the only input.
func (p *planner) reshapeInputs() error {
	for _, in := range p.inputs {
		in.prepareShape(p.Recipe.Shape)
	}
	if !p.inputs[0].shaping.shape.Gathers() || p.gathers() || p.inputs[0].shaping.pivot != nil {
		return nil
	}
	return p.pivot()
}

func (in *input) prepareShape(stated recipe.Shape) {
	s := &in.shaping
	if s.shown == in.table {
		return
	}
	*s = reshaped{shape: stated, table: in.table, shown: in.table, reading: in.reading}
	if in.table.Found.Shape.IsSet() {
		s.shape = in.table.Found.Shape
	}
	if zone := in.table.Found.Zone; zone != "" && in.values.Zone == "" {
		in.values.Zone, in.guesses = zone, append(in.guesses, table.Guess{Setting: "zone", Text: "The file says that its times are in UTC" + zone + "."})
	}
	if len(s.shape.Explode)+len(s.shape.Zip) > 0 {
		keyed := *in.reading
		keyed.Keyed, in.reading = true, &keyed // any element may bring a new column
	}
}

// shapePlan gives an input, and the Plan that is begun for it, the columns that
// come out of the reader and the shape stages.
func (p *planner) shapePlan(in *input, plan *block.Plan) {
	s, r := &in.shaping, &p.Recipe
	if s.pivot != nil {
		plan.Columns, plan.Shaping = in.columns, s.pivot.shaping
		return
	}
	in.prepareShape(r.Shape)
	late := p.late.decoded()
	plan.Closed = len(r.Select) > 0 && recipe.Is(r.FillMissing) && !r.HasExpressions() && !s.shape.IsSet()
	if plan.Closed {
		late = nil
		for _, name := range r.Select {
			late = append(late, table.Late{Path: []string{name}})
		}
	}
	read, labels := in.readColumns(late)
	plan.Recipe.Shape, plan.Shaping = s.shape, block.Shaping{ToPivot: p.gathers(), Paths: map[string][]string{}}
	if p.gathers() {
		plan.Recipe.Drop = s.drops
	}
	if s.shape.IsSet() && in.reading.Grid {
		plan.Recipe.Shape.LeaveOut = append(slices.Clip(s.shape.LeaveOut), unnamed(read, in.settings.Names)...)
	}
	setup := shape.Setup{Columns: read, SkipChildless: p.writing.Series && s.table.Found.Inner}
	for _, column := range late {
		if column.Step > 0 {
			setup.Elements = append(setup.Elements, column)
		} else if len(column.Path) > 1 && in.reading.Kinds {
			plan.Shaping.Paths[column.Name()] = column.Path
		}
	}
	chain := shape.New(&plan.Recipe, setup)
	in.columns, in.labels, plan.Columns = chain.Schema, labels, chain.Schema
	if chain.IsEmpty() {
		return
	}
	plan.Shaping.Stages = &setup
	chain.AddPaths(plan.Shaping.Paths)
	s.untyped = map[string]bool{}
	for _, column := range setup.Elements {
		s.untyped[column.Name()] = !p.writing.Kinds
	}
	in.showReshaped(s.table, read, labels)
}

// elementType returns the type of a column that is declared as key. If it has been
// exploded, a list type is that of the arrays, and gives way to that of their items.
func (in *input) elementType(column, key string) string {
	s := in.shaping.shape
	spec, err := parse.ParseSpec(key)
	if err != nil || spec.Type != table.List || !slices.ContainsFunc(slices.Concat(s.Explode, s.Zip), func(name string) bool { return recipe.SameName(name, column) }) {
		return key
	}
	item, _, _ := strings.Cut(spec.String(), "[]")
	return item
}

// unnamed returns the columns that empty names leave out.
func unnamed(columns table.Schema, names []string) (left []string) {
	for i, name := range names[:min(len(names), len(columns))] {
		if name == "" {
			left = append(left, columns[i].Name)
		}
	}
	return left
}

// showReshaped gives the input a table of its present columns, with what an
// earlier table says of those that it had too.
func (in *input) showReshaped(earlier *format.Table, columns table.Schema, labels []string) {
	before, after := indexesByName(columns), indexesByName(in.columns)
	t := *earlier
	t.Columns, t.Labels, t.Units, t.Roles = in.columns, in.columns.Names(), nil, nil
	if earlier.Units != nil {
		t.Units = make([]string, len(t.Columns))
	}
	for name, to := range after {
		from, kept := before[name]
		if kept && from < len(labels) {
			t.Labels[to] = labels[from]
		}
		if kept && from < len(earlier.Units) {
			t.Units[to] = earlier.Units[from]
		}
	}
	if s := in.shaping.shape; earlier.Roles != nil && len(s.Explode)+len(s.Zip) == 0 {
		t.Roles = movedRoles(earlier.Roles, columns, after)
		if t.Roles != nil && len(s.Unpivot) > 0 && !s.Pivots() {
			t.Roles.Tags = append(t.Roles.Tags, len(t.Columns)-2) // the names
		}
	}
	in.table, in.shaping.shown, in.labels = &t, &t, t.Labels
}

func indexesByName(columns table.Schema) map[string]int {
	places := make(map[string]int, len(columns))
	for i, field := range columns {
		places[field.Name] = i
	}
	return places
}

// movedRoles returns the roles of some columns in their new places, or nil if the time is gone.
func movedRoles(roles *format.Roles, columns table.Schema, places map[string]int) *format.Roles {
	time, kept := places[columns[roles.Time].Name]
	if !kept {
		return nil
	}
	moved := *roles
	moved.Time, moved.Tags, moved.Text = time, nil, make([]bool, len(places))
	for _, tag := range roles.Tags {
		if to, kept := places[columns[tag].Name]; kept {
			moved.Tags = append(moved.Tags, to)
		}
	}
	for from, isText := range roles.Text {
		if to, kept := places[columns[from].Name]; kept {
			moved.Text[to] = isText
		}
	}
	moved.Tree = roles.Tree && len(moved.Tags) > 0
	return &moved
}

// unshaped returns the first input as it is read, with a Plan that has no shape
// stages, or none if planning failed before there was one.
func (p *planner) unshaped() *input {
	source := p
	if pivot := p.inputs[0].shaping.pivot; pivot != nil {
		source = pivot.long
	}
	in := *source.inputs[0]
	if in.plan == nil || !in.plan.Shaping.Reshapes() {
		return &in
	}
	plan := *in.plan
	in.table, in.reading, in.plan = in.shaping.table, in.shaping.reading, &plan
	in.columns, in.labels = in.readColumns(source.late.decoded())
	in.plan = &block.Plan{Recipe: plan.Recipe, Name: plan.Name, MaxRecord: plan.MaxRecord, Columns: in.columns, Layout: plan.Layout}
	return &in
}
