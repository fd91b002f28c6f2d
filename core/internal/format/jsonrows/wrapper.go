package jsonrows

import (
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// keepLabels makes tags of the values around the records that say whose they
// are, so that files of several stations can be merged.
func (in *opening) keepLabels(shape *Shape, t *format.Table, guesses []table.Guess) []table.Guess {
	records := listAt(in.top, shape.Key)
	if records == nil {
		return guesses
	}
	var names []string
	for _, n := range in.labels() {
		name, taken := n.name(in.top), false
		records.item.within(func(m *node) { taken = taken || recipe.SameName(m.name(records.item), name) })
		if value := unquote(n.first); !taken && value != "" && !slices.Contains(names, name) {
			names, shape.Labels = append(names, name), append(shape.Labels, value)
		}
	}
	if names == nil {
		return guesses
	}
	t.Columns, t.Labels, t.Found.Tags = table.TextSchema(names), names, slices.Concat(names, t.Found.Tags)
	told := inspector{head: in.head, whole: in.whole, kept: names}
	if _, err := told.find(shape.Key); err != nil {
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
