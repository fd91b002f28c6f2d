package expr

import (
	"maps"
	"slices"

	"rowmill/core/internal/table"
)

// columnNames resolves a $name outside a converter. A column goes by its own
// name, by the name that it is given in the result, or by either of them loosely.
type columnNames struct {
	inputs   map[string]int      // from 1
	computed map[string][]*field // in order
	// all has each name that may be used, and owners the column's own name for it.
	all, owners []string
	index       *table.NameIndex
}

func newColumnNames(env Env, fields []*field) *columnNames {
	n := &columnNames{inputs: map[string]int{}, computed: map[string][]*field{}}
	for i, column := range slices.Backward(env.Schema) {
		n.inputs[column.Name] = i + 1
	}
	n.owners = slices.Sorted(maps.Keys(n.inputs))
	for _, f := range fields {
		if n.inputs[f.Name] == 0 && n.computed[f.Name] == nil {
			n.owners = append(n.owners, f.Name)
		}
		n.computed[f.Name] = append(n.computed[f.Name], f)
	}
	own := table.NewNameIndex(n.owners)
	n.all = slices.Clone(n.owners)
	for _, old := range slices.Sorted(maps.Keys(env.Renames)) {
		if i := own.Find(old); i >= 0 && n.inputs[env.Renames[old]] == 0 {
			n.all, n.owners = append(n.all, env.Renames[old]), append(n.owners, n.owners[i])
		}
	}
	n.index = table.NewNameIndex(n.all)
	return n
}

func (n *columnNames) own(name string) string {
	if i := n.index.Find(name); i >= 0 {
		return n.owners[i]
	}
	return name
}

// input returns the number of the input's column, or 0.
func (n *columnNames) input(name string) int { return n.inputs[n.own(name)] }

// field returns the latest column of a name that is computed before another,
// or else, unless the input has one, the first that is computed later.
func (n *columnNames) field(name string, from *field) *field {
	own := n.own(name)
	for _, versions := range [][]*field{n.computed[name], n.computed[own]} {
		earlier, _ := slices.BinarySearchFunc(versions, from.index, func(f *field, index int) int { return f.index - index })
		if earlier > 0 {
			return versions[earlier-1]
		}
	}
	if n.inputs[own] > 0 || n.computed[own] == nil {
		return nil
	}
	return n.computed[own][0]
}
