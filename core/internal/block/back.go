package block

import (
	"strconv"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// back chooses the columns to write and gives them their inferred types.
type back struct {
	plan        *Plan
	conventions parse.Conventions
	parsers     []*parse.Parser // by Output
	times       *parse.TimeParser
	nulls       map[table.Field]*table.Column
	chosen      []table.Column
	written     []table.Column
	elements    []table.Column // own the columns of expanded arrays
}

func newBack(plan *Plan, conventions parse.Conventions) (*back, error) {
	k := &back{
		plan: plan, conventions: conventions,
		parsers: make([]*parse.Parser, len(plan.Outputs)), nulls: map[table.Field]*table.Column{},
	}
	var err error
	for i, output := range plan.Outputs {
		if output.Spec != nil && output.Column >= 0 {
			if k.parsers[i], err = parse.New(*output.Spec, conventions); err != nil {
				return nil, err
			}
		}
		k.elements = append(k.elements, make([]table.Column, output.Items)...)
	}
	if plan.Series != nil {
		k.times, err = parse.NewTime(plan.Series.TimeSpec, conventions)
	}
	return k, err
}

// Written returns the columns that a Plan's writer gets, and the index of the
// first that each Output makes.
func (p *Plan) Written() (schema table.Schema, first []int) {
	for i, output := range p.Outputs {
		first = append(first, len(schema))
		switch {
		case p.Series != nil && i == p.Series.TimeOfDay:
		case p.Series != nil && i == p.Series.Time:
			schema = append(schema, table.Field{Name: output.Field.Name, Type: table.Instant, Unit: p.Series.TimeSpec.Precision})
		case output.Items > 0:
			for item := range output.Items {
				name := output.Field.Name + "_" + strconv.Itoa(item)
				schema = append(schema, table.Field{Name: name, Type: output.Field.Item, Unit: output.Field.Unit})
			}
		default:
			schema = append(schema, output.Field)
		}
	}
	return schema, first
}

// choose makes the Batch's columns those of the Plan's Outputs.
func (k *back) choose(b *table.Batch) {
	k.chosen = k.chosen[:0]
	for i := range k.plan.Outputs {
		if output := &k.plan.Outputs[i]; output.Column >= 0 {
			k.chosen = append(k.chosen, b.Columns[output.Column])
		} else {
			k.chosen = append(k.chosen, k.nullColumn(output.Field, b.Rows))
		}
		k.chosen[i].Name = k.plan.Outputs[i].Name
	}
	b.Columns = append(b.Columns[:0], k.chosen...)
}

func (k *back) nullColumn(field table.Field, rows int) table.Column {
	field.Name = ""
	nulls := k.nulls[field]
	if nulls == nil {
		nulls = new(table.Column)
		k.nulls[field] = nulls
	}
	if nulls.Len() != rows {
		nulls.Reset(field)
		for range rows {
			nulls.AppendNull()
		}
	}
	return *nulls
}

func (k *back) survey(b *table.Batch, found *Findings) {
	for i, output := range k.plan.Outputs {
		switch column := &b.Columns[i]; {
		case output.Column < 0:
		case output.Open:
			observe(found.Open, output.Name, column, b, k.conventions)
		case column.Type == table.List:
			found.Items[output.Name] = max(found.Items[output.Name], longest(column, b))
		}
	}
}

func longest(list *table.Column, b *table.Batch) (items int) {
	for row, span := range list.Spans[:b.Rows] {
		if !b.IsDropped(row) {
			items = max(items, int(span.End-span.Start))
		}
	}
	return items
}

// run makes the chosen columns into the written ones. It returns false if a
// value does not fit what was inferred.
func (k *back) run(b *table.Batch) bool {
	k.written = k.written[:0]
	elements, series := k.elements, k.plan.Series
	for i := range k.plan.Outputs {
		output, column := &k.plan.Outputs[i], &b.Columns[i]
		switch {
		case series != nil && i == series.TimeOfDay:
		case series != nil && i == series.Time:
			var timeOfDay *table.Column
			if series.TimeOfDay >= 0 {
				timeOfDay = &b.Columns[series.TimeOfDay]
			}
			times, surprised := k.times.Parse(column, timeOfDay, b)
			if surprised {
				return false
			}
			field := table.Field{Type: table.Instant, Unit: series.TimeSpec.Precision}
			k.written = append(k.written, table.Column{Field: field, Ints: times})
		case output.Items > 0:
			if longest(column, b) > output.Items {
				return false
			}
			for item := range output.Items {
				k.written = append(k.written, pick(&elements[item], column, uint32(item), b.Rows))
			}
			elements = elements[output.Items:]
		case k.parsers[i] != nil:
			typed, misfits := k.parsers[i].Parse(column, b)
			if len(misfits) > 0 {
				return false
			}
			k.written = append(k.written, *typed)
		default:
			k.written = append(k.written, *column)
		}
	}
	b.Columns = append(b.Columns[:0], k.written...)
	return true
}

// pick fills dst with one element of each row's list.
func pick(dst, list *table.Column, item uint32, rows int) table.Column {
	dst.Reset(table.Field{Type: list.Item, Unit: list.Unit})
	for _, span := range list.Spans[:rows] {
		if span.Start+item < span.End {
			dst.AppendFrom(list.Items, int(span.Start+item))
		} else {
			dst.AppendNull()
		}
	}
	return *dst
}
