package core

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/block"
	"rowmill/core/recipe"
	"rowmill/core/series"
	"rowmill/core/table"
	"rowmill/core/table/parse"
)

// declaredTypes matches the Recipe's types to an input's columns. A later
// source of types beats an earlier one.
func (p *planner) declaredTypes(in *input) ([]block.Typed, error) {
	names := in.columns.Names()
	index, keys := newNameIndex(names), make([]string, len(names))
	if export, ok := series.IoTDBExport(in.labels); ok && p.toTsFile() && in.archive == nil {
		copy(keys, export.Types)
	}
	declare := func(name, key string) {
		if i := index.find(name); i >= 0 {
			keys[i] = key
		} else if in.json == nil || len(names) > 0 {
			p.guesses = append(p.guesses, table.Guess{Setting: "type", Text: fmt.Sprintf("A type is given for %q, but %s has no such column.", name, describe(in))})
		}
	}
	for _, field := range p.Recipe.Schema {
		if i := index.find(field.Name); i >= 0 {
			keys[i] = field.Type
		}
	}
	for _, types := range []map[string]string{p.Recipe.Types, p.Recipe.FileTypes[baseName(in.name)], p.Recipe.FileTypes[in.name]} {
		for _, name := range slices.Sorted(maps.Keys(types)) {
			declare(name, types[name])
		}
	}
	if p.toTsFile() {
		p.leaveRolesAsText(index, keys)
	}
	var declared []block.Typed
	for i, key := range keys {
		if key == "" {
			continue
		}
		spec, err := parse.ParseSpec(key)
		if err != nil {
			return nil, err
		}
		declared = append(declared, block.Typed{Column: i, Spec: spec, Open: spec.Open()})
	}
	return declared, nil
}

// leaveRolesAsText drops the declared types of a TsFile's tags, which are text,
// and of its time column, which takes any spelling unless it has a pattern.
func (p *planner) leaveRolesAsText(index *nameIndex, keys []string) {
	roles := p.Recipe.TsFile
	for _, name := range append([]string{roles.Time, roles.TimeOfDay}, roles.Tags...) {
		if i := index.find(name); name != "" && i >= 0 && !strings.Contains(keys[i], "[") && !hasExpressions(&p.Recipe) {
			keys[i] = ""
		}
	}
}

func hasExpressions(r *recipe.Recipe) bool {
	return r.Converter != nil || len(r.Computed) > 0 || r.Filter != ""
}

func describe(in *input) string {
	if in.name == "" {
		return "the input"
	}
	return baseName(in.name)
}
