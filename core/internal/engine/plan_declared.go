package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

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
func (p *planner) leaveRolesAsText(index *table.NameIndex, keys []string) {
	stated := p.Recipe.TsFile
	for _, name := range append([]string{stated.Time, stated.TimeOfDay}, stated.Tags...) {
		if i := index.Find(name); name != "" && i >= 0 && !strings.Contains(keys[i], "[") && !p.Recipe.HasExpressions() {
			keys[i] = ""
		}
	}
}
