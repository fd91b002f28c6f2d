package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// settleFronts decides how the columns that are parsed before expressions are
// read, and compiles the expressions for them.
func (p *planner) settleFronts() ([]*block.Front, error) {
	fronts, err := p.compileFronts()
	if err != nil {
		return nil, err
	}
	for at, in := range p.inputs {
		for _, column := range fronts[at].Reads {
			field := in.columns[column]
			if p.isReadText(in, column) && (!in.reading.Typed || in.shaping.untyped[field.Name] || field.Form.IsNumber()) {
				in.plan.Operands = append(in.plan.Operands, block.Typed{Column: column, Open: true})
			}
		}
	}
	if !p.spellingIsOpen() {
		return fronts, nil
	}
	if !p.covers(block.SurveyColumns) {
		if err := p.surveySample(block.SurveyColumns, nil); err != nil {
			return nil, err
		}
	}
	if err := p.weighFiles(); err != nil {
		return nil, err
	}
	if err := cmp.Or(p.revise(p.settleDeclared), p.revise(p.chooseOperands)); err != nil {
		return nil, unsettled{err, block.SurveyColumns}
	}
	return p.compileFronts()
}

func (p *planner) compileFronts() (fronts []*block.Front, err error) {
	for _, in := range p.inputs {
		front, err := block.NewFront(in.plan)
		if err != nil {
			return nil, err
		}
		in.needsLines, fronts = front.Needs.Lines, append(fronts, front)
	}
	return fronts, nil
}

// settleDeclared finds how an input spells the values of its declared types.
func (p *planner) settleDeclared(in *input, plan *block.Plan) error {
	facts := p.factsOf(in)
	plan.Declared = slices.Clone(plan.Declared)
	for i, typed := range plan.Declared {
		if !typed.Open {
			continue
		}
		name := in.columns[typed.Column].Name
		conventions := facts.conventionsOf(name)
		if typed.Spec.Type >= table.Date {
			conventions = p.conventionsOfTime(in, name)
		}
		spec, guesses, err := parse.Settle(name, typed.Spec, facts.found.Read[name], conventions)
		if err != nil {
			return err
		}
		spec.KeepSplit(facts.stated[name])
		facts.decide(name, spec.Decisions(conventions.Hints), spec.Zone)
		plan.Declared[i].Spec, p.guesses = spec, append(p.guesses, guesses...)
	}
	return nil
}

// chooseOperands infers the types of the columns that an input's expressions compute with.
func (p *planner) chooseOperands(in *input, plan *block.Plan) error {
	facts := p.factsOf(in)
	plan.Operands = slices.Clone(plan.Operands)
	for i, operand := range plan.Operands {
		name := in.columns[operand.Column].Name
		evidence := facts.found.Read[name]
		conventions := p.conventionsFor(in, name, &evidence)
		if conventions.ZoneSource == parse.DeviceZone && !p.writing.Series {
			conventions.Zone = time.UTC // as expressions take it, on any machine
			conventions.ZoneSource = parse.StatedZone
		}
		spec, guesses, err := parse.Choose(name, evidence, parse.ForExpressions, conventions)
		if err != nil {
			return err
		}
		decided := spec.Decisions(conventions.Hints)
		decided.Type, decided.Zone = "", "" // those of the result may differ
		facts.decide(name, decided, parse.ZoneChoice{})
		p.guesses = append(p.guesses, slices.DeleteFunc(guesses, func(g table.Guess) bool { return g.Setting == "type" })...)
		p.tentative = p.tentative || spec.Tentative
		plan.Operands[i].Spec = p.guarded(spec, block.SurveyColumns)
	}
	return nil
}

// guarded returns a Spec that needs no Guard once a survey has seen every value.
func (p *planner) guarded(spec parse.Spec, goal block.Goal) parse.Spec {
	if p.covers(goal) {
		spec.Guard = parse.NoGuard
	}
	return spec
}

// declaredTypes matches the Recipe's types to an input's columns. A later
// source of types beats an earlier one.
func (p *planner) declaredTypes(in *input) ([]block.Typed, error) {
	names := in.columns.Names()
	index, keys := table.NewNameIndex(names), make([]string, len(names))
	if export, ok := roles.IoTDBExport(in.labels); ok && p.writing.Series && !in.reading.Typed {
		copy(keys, export.Types)
	}
	declare := func(name, key string) {
		if i := index.Find(name); i >= 0 {
			keys[i] = key
		} else if !in.reading.Keyed || len(names) > 0 {
			p.guesses = append(p.guesses, table.Guess{Setting: "type", Text: fmt.Sprintf("A type is given for %q, but %s has no such column.", name, in.describe())})
		}
	}
	for _, field := range p.Recipe.Schema {
		if i := index.Find(field.Name); i >= 0 {
			keys[i] = field.Type
		}
	}
	for _, types := range []map[string]string{p.Recipe.Types, p.Recipe.FileTypes[table.BaseName(in.name)], p.Recipe.FileTypes[in.name]} {
		for _, name := range slices.Sorted(maps.Keys(types)) {
			declare(name, types[name])
		}
	}
	if p.writing.Series {
		p.leaveRolesAsText(index, keys)
	}
	var declared []block.Typed
	for i, key := range keys {
		if key == "" {
			continue
		}
		spec, err := parse.ParseSpec(in.elementType(names[i], key))
		if err != nil {
			return nil, err
		}
		declared = append(declared, block.Typed{Column: i, Spec: spec, Open: spec.Open()})
	}
	return declared, nil
}

// leaveRolesAsText drops the declared types of a TsFile's tags, which are text,
// and of its time column, which takes any spelling unless it has a pattern.
func (p *planner) leaveRolesAsText(index *table.NameIndex, keys []string) {
	stated := p.Recipe.TsFile
	for _, name := range append([]string{stated.Time, stated.TimeOfDay}, stated.Tags...) {
		if i := index.Find(name); name != "" && i >= 0 && !strings.Contains(keys[i], "[") && !p.Recipe.HasExpressions() {
			keys[i] = ""
		}
	}
}
