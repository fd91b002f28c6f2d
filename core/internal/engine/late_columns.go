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

// readColumns returns an input's table's columns, and then a column of text for
// each late one that its reader may bring.
func (in *input) readColumns(late []table.Late) (columns table.Schema, labels []string) {
	t := in.shaping.table
	if !in.shaping.reading.Keyed {
		return t.Columns, t.Labels
	}
	taken := make(map[string]bool, len(t.Columns)+len(late))
	for _, field := range t.Columns {
		taken[field.Name] = true
	}
	columns, labels = slices.Clip(t.Columns), slices.Clip(t.Labels)
	for _, column := range late {
		name := column.Name()
		if column.Step > 0 || taken[name] {
			continue
		}
		columns, taken[name] = append(columns, table.Field{Name: name}), true
		if in.reading.Grid {
			name = "" // as a column past the end of a header
		}
		if t.Labels != nil || len(t.Columns) == 0 {
			labels = append(labels, name)
		}
	}
	return columns, labels
}

// decoded returns the columns. Of those that differ only in their paths, it has the first.
func (l *lateColumns) decoded() []table.Late {
	type identity struct {
		step     int
		of, name string
	}
	all, seen := make([]table.Late, 0, len(l.names)), make(map[identity]bool, len(l.names))
	for _, text := range l.names {
		column := table.DecodeLate(text)
		if id := (identity{column.Step, column.Of, column.Name()}); !seen[id] {
			all, seen[id] = append(all, column), true
		}
	}
	return all
}
