package jsonrows

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// labelsAround returns the values around the records that say whose they are.
// They become tags, so that files of several stations can be merged.
func (in *opening) labelsAround(recordsKey string) (names []string, values map[string]string) {
	records := listAt(in.top, recordsKey)
	if records == nil {
		return nil, nil
	}
	for _, n := range in.labels() {
		name, taken := n.name(in.top), false
		records.item.within(func(m *node) { taken = taken || recipe.SameName(m.name(records.item), name) })
		if value := unquote(n.first); !taken && value != "" && values[name] == "" {
			if values == nil {
				values = map[string]string{}
			}
			names, values[name] = append(names, name), value
		}
	}
	return names, values
}

// tellKept words again what is left out, now that some keys are not.
func (in *opening) tellKept(recordsKey string, kept []string, guesses []table.Guess) []table.Guess {
	told := inspector{head: in.head, whole: in.whole, kept: kept}
	if kept == nil {
		return guesses
	}
	if _, err := told.find(recordsKey); err != nil {
		return guesses
	}
	return slices.Concat(told.guesses, slices.DeleteFunc(guesses, func(g table.Guess) bool { return g.Setting == keySetting }))
}

// labels returns the top object's values that the Recipe has for tags. If it has
// none, they are those that name a series, or else the first id or name.
func (in *opening) labels() []*node {
	var sure, likely []*node
	stated := in.Recipe.TsFile.Tags
	in.top.within(func(n *node) {
		switch rank := tagRank(n); {
		case n.scalars == 0:
		case stated != nil:
			if slices.ContainsFunc(stated, func(tag string) bool { return recipe.SameName(tag, n.name(in.top)) }) {
				sure = append(sure, n)
			}
		case rank == 0 || rank == 1:
			sure = append(sure, n)
		case likely == nil && slices.Contains([]string{"id", "name", "location"}, strings.ToLower(n.key)):
			likely = []*node{n}
		}
	})
	if sure == nil {
		return likely
	}
	return sure
}
