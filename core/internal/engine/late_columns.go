package engine

import (
	"slices"

	"rowmill/core/internal/table"
)

// lateColumns is the names that records have brought, in the order of their first appearance.
type lateColumns struct {
	names []string
	known map[string]bool
}

func (l *lateColumns) add(names []string) error {
	for _, name := range names {
		if l.known == nil {
			l.known = map[string]bool{}
		}
		if !l.known[name] {
			l.names, l.known[name] = append(l.names, name), true
		}
	}
	if len(l.names) > table.MaxColumns {
		return table.Errorf(table.Limit, "the records have more keys than the limit of %d columns", table.MaxColumns)
	}
	return nil
}

// addColumns gives the input its table's columns, and then a column of text for each other name.
func (in *input) addColumns(names []string) {
	own := make(map[string]bool, len(in.table.Columns))
	for _, field := range in.table.Columns {
		own[field.Name] = true
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return own[name] })
	in.columns = slices.Concat(in.table.Columns, table.TextSchema(names))
	if in.table.Labels != nil || len(in.table.Columns) == 0 {
		in.labels = append(slices.Clip(in.table.Labels), names...)
	}
}
