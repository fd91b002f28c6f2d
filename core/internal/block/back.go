package block

import (
	"slices"
	"strconv"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// back chooses the columns to write and gives them their inferred types.
type back struct {
	plan        *Plan
	conventions parse.Conventions
	outputs     []backColumn
	times       *parse.TimeParser
	later       map[Passage][]RowRange
	nulls       map[table.Field]*table.Column

	// Of the Batch under way.
	chosen []table.Column
	time   table.Column
	parts  []*table.Column
	zoned  []zonedColumn
	tags   []byte
}

// backColumn is what the back keeps for an Output.
type backColumn struct {
	parser      *parse.Parser
	text, typed *table.Column // of the Batch under way
	// These own the memory of a typed column that is parsed again, of coarser
	// times, and of an expanded array.
	printed  *table.Column
	coarse   []int64
	elements []table.Column
}

func newBack(plan *Plan, conventions parse.Conventions) (k *back, err error) {
	k = &back{
		plan: plan, conventions: conventions, outputs: make([]backColumn, len(plan.Outputs)),
		later: map[Passage][]RowRange{}, nulls: map[table.Field]*table.Column{},
	}
	for i, output := range plan.Outputs {
		if output.Spec != nil && (plan.Goal == Convert || output.Spec.Zone.Varies()) {
			if k.outputs[i].parser, err = parse.New(*output.Spec, conventions); err != nil {
				return nil, err
			}
		}
		k.outputs[i].elements = make([]table.Column, output.Items)
	}
	for _, turn := range plan.Turns {
		k.later[turn.Passage] = turn.Later
	}
	if plan.Series != nil {
		k.times, err = parse.NewTime(plan.Series.TimeSpec, conventions)
	}
	return k, err
}

// wordsSuffix ends the name of the column that has the words among another's numbers.
const wordsSuffix = "_text"

// Written returns the columns that a Plan's writer gets, and the index of the
// first that each Output makes.
func (p *Plan) Written() (schema table.Schema, first []int) {
	schema, first = make(table.Schema, 0, len(p.Outputs)), make([]int, 0, len(p.Outputs))
	for i, output := range p.Outputs {
		first = append(first, len(schema))
		switch {
		case p.Series.Completes(i):
		case p.Series != nil && i == p.Series.Time:
			schema = append(schema, table.Field{Name: output.Field.Name, Type: table.Instant, Unit: p.Series.TimeSpec.Precision})
		case output.Items > 0:
			for item := range output.Items {
				name := output.Field.Name + "_" + strconv.Itoa(item)
				schema = append(schema, table.Field{Name: name, Type: output.Field.Item, Unit: output.Field.Unit})
			}
		case output.Words:
			schema = append(schema, output.Field, table.Field{Name: output.Field.Name + wordsSuffix})
		case p.Series.coarsens(output.Field):
			schema = append(schema, table.Field{Name: output.Field.Name, Type: output.Field.Type, Unit: p.Series.TimeSpec.Precision})
		default:
			schema = append(schema, output.Field)
		}
	}
	return schema, first
}

// coarsens reports whether a field loses the digits that are finer than the precision.
func (s *Series) coarsens(field table.Field) bool {
	return s != nil && s.TimeSpec.Stated.Rounds() && (field.Type == table.Instant || field.Type == table.LocalDateTime) &&
		field.Unit != table.Unitless && field.Unit.PerSecond() > s.TimeSpec.Precision.PerSecond()
}

// choose makes the Batch's columns those of the Plan's Outputs.
func (k *back) choose(b *table.Batch) {
	k.chosen = slices.Grow(k.chosen[:0], len(k.plan.Outputs))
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
		case output.Observed:
			observe(found.Kept, output.Name, column, b, k.conventions)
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

// parse gives the chosen columns their inferred types. It returns false if a
// value shows that one is not as the sample said.
func (k *back) parse(b *table.Batch, front *Front) bool {
	k.zoned = k.zoned[:0]
	for i := range k.plan.Outputs {
		output, own := &k.plan.Outputs[i], &k.outputs[i]
		own.typed = &b.Columns[i]
		if declared := front.declared(output.Origin); declared != nil && own.typed.Type == table.Instant {
			k.zoned = append(k.zoned, zonedColumn{i, declared.parser.Zoning(), own.typed.Ints, own.typed.Unit})
		}
		if output.Items > 0 && longest(own.typed, b) > output.Items {
			return false
		}
		if own.parser == nil {
			continue
		}
		var misfits []int
		own.text, own.printed = asText(own.printed, own.typed, b.Rows)
		own.typed, misfits = own.parser.Parse(own.text, b)
		if own.parser.Surprised() && k.plan.Surveyed < SurveyOutputs {
			return false
		}
		rejectMisfits(b, own.parser, own.text, misfits, output.Origin, output.Name)
		if own.typed.Type == table.Instant {
			k.zoned = append(k.zoned, zonedColumn{i, own.parser.Zoning(), own.typed.Ints, own.typed.Unit})
		}
	}
	return k.plan.Series == nil || k.parseTime(b)
}

func (k *back) parseTime(b *table.Batch) bool {
	series := k.plan.Series
	var timeOfDay *table.Column
	if series.TimeOfDay >= 0 {
		timeOfDay = &b.Columns[series.TimeOfDay]
	}
	k.parts = k.parts[:0]
	for _, part := range series.Parts {
		k.parts = append(k.parts, &b.Columns[part])
	}
	times, surprised := k.times.Parse(&b.Columns[series.Time], timeOfDay, b, k.parts...)
	own, unit := &k.outputs[series.Time], series.TimeSpec.Precision
	k.time = table.Column{Field: table.Field{Type: table.Instant, Unit: unit}, Ints: times}
	own.typed = &k.time
	for i := range k.zoned {
		if zoned := &k.zoned[i]; zoned.output == series.Time { // it has a declared type
			zoned.ticks, zoned.unit = times, unit
		}
	}
	k.zoned = append(k.zoned, zonedColumn{series.Time, k.times.Zoning(), times, unit})
	return !surprised
}

// finish makes the Batch's columns those that are written.
func (k *back) finish(b *table.Batch, front *Front) {
	written := k.chosen[:0] // the Batch has a copy of those
	for i := range k.plan.Outputs {
		output, own := &k.plan.Outputs[i], &k.outputs[i]
		switch {
		case k.plan.Series.Completes(i):
		case output.Items > 0:
			for item := range output.Items {
				written = append(written, pick(&own.elements[item], own.typed, uint32(item), b.Rows))
			}
		case output.Words:
			written = append(written, *own.typed, k.words(i, b.Rows, front))
		case k.plan.Series.coarsens(own.typed.Field):
			column := k.plan.Series.TimeSpec.Coarsen(own.coarse, own.typed, b)
			written, own.coarse = append(written, column), column.Ints
		default:
			written = append(written, *own.typed)
		}
	}
	b.Columns, k.chosen = append(b.Columns[:0], written...), written
}

// words returns the words that were taken out of an Output's numbers.
func (k *back) words(output, rows int, front *Front) table.Column {
	if own := &k.outputs[output]; own.parser != nil {
		return own.parser.Words(own.text, rows)
	}
	if declared := front.declared(k.plan.Outputs[output].Origin); declared != nil {
		return declared.parser.Words(&declared.cells.Text, rows)
	}
	return k.nullColumn(table.Field{}, rows)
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
