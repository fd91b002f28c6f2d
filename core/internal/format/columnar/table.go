package columnar

import (
	"encoding/json/v2"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Source is an open file.
type Source struct {
	// Columns have their names as the file has them.
	Columns []*Node
	// Choose returns the Decoder's Layout and the Scan for some of the Columns, in their order.
	Choose func(columns []int) (layout any, scan func() (format.Scan, error))
}

// Tables returns the file's one table.
func (s Source) Tables(o format.Options) ([]*format.Table, error) {
	if len(s.Columns) > table.MaxColumns {
		return nil, table.Errorf(table.Limit, "the table is wider than the limit of %d columns", table.MaxColumns)
	}
	labels := make([]string, len(s.Columns))
	for i, column := range s.Columns {
		labels[i] = column.Name
	}
	for i, name := range table.UniqueNames(labels) {
		s.Columns[i].Name = name
	}
	t, err := s.table(o, labels, func(string) bool { return true })
	return []*format.Table{t}, err
}

func (s Source) table(o format.Options, labels []string, wanted func(name string) bool) (t *format.Table, err error) {
	t = &format.Table{Settings: o.Input}
	var chosen []int
	for i, column := range s.Columns {
		if wanted(column.Name) {
			chosen, t.Columns, t.Labels = append(chosen, i), append(t.Columns, column.Field()), append(t.Labels, labels[i])
		}
	}
	t.Select = func(names []string) (*format.Table, error) {
		selected := map[string]bool{}
		for _, name := range names {
			selected[name] = true
		}
		return s.table(o, labels, func(name string) bool { return selected[name] })
	}
	var layout any
	layout, t.Scan = s.Choose(chosen)
	t.Layout, err = json.Marshal(layout)
	return t, err
}

// SchemaLimits bounds a schema while it is read. Its parts may be shared or
// repeated, so it can be far larger than its bytes.
type SchemaLimits struct{ fields, names int }

// Enter counts a field at a depth.
func (l *SchemaLimits) Enter(depth int) error {
	const fieldsPerColumn = 4 // as a map has
	l.fields++
	switch {
	case depth > table.MaxNesting:
		return table.Errorf(table.Limit, "the columns are nested deeper than the limit of %d", table.MaxNesting)
	case l.fields > fieldsPerColumn*table.MaxColumns:
		return table.Errorf(table.Limit, "the table is wider than the limit of %d columns", table.MaxColumns)
	}
	return nil
}

// Name returns a field's name behind a prefix, as valid UTF-8.
func (l *SchemaLimits) Name(prefix, name string) (string, error) {
	const most = 16 << 20
	l.names += len(prefix) + len(name)
	if l.names > most {
		return "", TooLarge("the text of the columns' names", most)
	}
	return prefix + strings.ToValidUTF8(name, "\uFFFD"), nil
}
