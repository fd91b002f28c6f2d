package shape

import (
	"slices"

	"rowmill/core/internal/format/jsonrows"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// geometry turns a column of GeoJSON into one of WKT.
type geometry struct {
	schema table.Schema
	column int
	wkt    table.Column
}

func newGeometry(r *recipe.Recipe, columns table.Schema) (table.Stage, error) {
	if r.Shape.Geometry == "" {
		return nil, nil
	}
	i, err := table.NewNameIndex(columns.Names()).Need("geometry", r.Shape.Geometry)
	if err != nil || columns[i].Type != table.Text {
		return nil, err
	}
	g := &geometry{schema: slices.Clone(columns), column: i}
	g.schema[i] = table.Field{Name: columns[i].Name, Type: table.Geometry}
	return g, nil
}

func (g *geometry) Schema() table.Schema { return g.schema }

func (g *geometry) Run(b *table.Batch) {
	column, wkt := &b.Columns[g.column], &g.wkt
	wkt.Reset(g.schema[g.column])
	for row := range b.Rows {
		text, start := column.Bytes(row), len(wkt.Data)
		if len(text) == 0 {
			wkt.AppendNull()
			continue
		}
		var ok bool
		wkt.Data, ok = jsonrows.AppendWKT(wkt.Data, text)
		wkt.AppendSpan(start, len(wkt.Data))
		if !ok {
			b.Reject(row, func() *table.Problem {
				return &table.Problem{Kind: table.BadData, Field: wkt.Name, Value: table.Excerpt(text), Message: "the value is not a GeoJSON geometry"}
			})
		}
	}
	*column = *wkt
}

// leaveOut drops the columns under some keys.
type leaveOut struct {
	schema table.Schema
	kept   []int
}

func newLeaveOut(r *recipe.Recipe, columns table.Schema) (table.Stage, error) {
	if len(r.Shape.LeaveOut) == 0 {
		return nil, nil
	}
	left, err := under("leave-out", r.Shape.LeaveOut, columns)
	l := new(leaveOut)
	for i, field := range columns {
		if _, isLeft := slices.BinarySearch(left, i); !isLeft {
			l.schema, l.kept = append(l.schema, field), append(l.kept, i)
		}
	}
	return l, err
}

func (l *leaveOut) Schema() table.Schema { return l.schema }

func (l *leaveOut) Run(b *table.Batch) {
	for to, from := range l.kept {
		b.Columns[to] = b.Columns[from]
	}
	b.Columns = b.Columns[:len(l.kept)]
}
