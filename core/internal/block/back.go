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
	parsers     []*parse.Parser // by Output
	extras      map[int]*extra
	times       *parse.TimeParser
	later       map[Passage][]RowRange
	nulls       map[table.Field]*table.Column
	// wide says that Outputs of one Spec share a Parser, whose results the arena keeps.
	wide bool
	// asRead says that the Outputs are the front's columns in order, and asParsed
	// that each of them is written as one column.
	asRead, asParsed bool

	// Of the Batch under way.
	spare []table.Column
	arena table.Arena
	parts []*table.Column
	zoned []zonedColumn
	tags  []byte
}

// extra is the memory that a few Outputs need.
type extra struct {
	printed  table.Column // a typed column that is parsed again
	words    table.Column
	coarse   []int64
	elements []table.Column // of an expanded array
}

// manyOutputs is the width from which Parsers would outweigh a Batch's few rows.
const manyOutputs = 512

func newBack(plan *Plan, conventions parse.Conventions) (k *back, err error) {
	k = &back{
		plan: plan, conventions: conventions, parsers: make([]*parse.Parser, len(plan.Outputs)), extras: map[int]*extra{},
		later: map[Passage][]RowRange{}, nulls: map[table.Field]*table.Column{},
		wide: len(plan.Outputs) >= manyOutputs, asRead: true, asParsed: plan.Series == nil,
	}
	shared := map[parse.Spec]*parse.Parser{}
	for i, output := range plan.Outputs {
		k.asRead, k.asParsed = k.asRead && output.Column == i, k.asParsed && output.Items == 0 && !output.Words
		if output.Spec == nil || plan.Goal != Convert && !output.Spec.Zone.Varies() {
			continue
		}
		k.parsers[i] = shared[*output.Spec]
		if k.parsers[i] != nil {
			continue
		}
		if k.parsers[i], err = parse.New(*output.Spec, conventions); err != nil {
			return nil, err
		}
		if k.wide && !output.Words && !output.Spec.Zone.Varies() {
			shared[*output.Spec] = k.parsers[i]
		}
	}
	for _, turn := range plan.Turns {
		k.later[turn.Passage] = turn.Later
	}
	if plan.Series != nil {
		k.times, err = parse.NewTime(plan.Series.TimeSpec, conventions)
	}
	return k, err
}

func (k *back) extra(output int) *extra {
	if k.extras[output] == nil {
		k.extras[output] = &extra{elements: make([]table.Column, k.plan.Outputs[output].Items)}
	}
	return k.extras[output]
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
	outputs := k.plan.Outputs
	if !k.asRead {
		k.spare = slices.Grow(k.spare[:0], len(outputs))
		for i := range outputs {
			if output := &outputs[i]; output.Column >= 0 {
				k.spare = append(k.spare, b.Columns[output.Column])
			} else {
				k.spare = append(k.spare, k.nullColumn(output.Field, b.Rows))
			}
		}
		b.Columns = append(b.Columns[:0], k.spare...)
	}
	b.Columns = b.Columns[:len(outputs)]
	for i := range outputs {
		b.Columns[i].Name = outputs[i].Name
	}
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
	k.arena.Reset()
	for i := range k.plan.Outputs {
		output, column := &k.plan.Outputs[i], &b.Columns[i]
		declared := front.declared(output.Origin)
		if declared != nil && column.Type == table.Instant {
			k.zoned = append(k.zoned, zonedColumn{i, declared.parser.Zoning(), column.Ints, column.Unit})
		}
		switch {
		case output.Items > 0 && longest(column, b) > output.Items:
			return false
		case k.parsers[i] != nil:
			if !k.parseOutput(i, b) {
				return false
			}
		case output.Words && declared != nil:
			k.extra(i).words = declared.parser.Words(&declared.cells.Text, b.Rows)
		case output.Words:
			k.extra(i).words = k.nullColumn(table.Field{}, b.Rows)
		}
	}
	return k.plan.Series == nil || k.parseTime(b)
}

func (k *back) parseOutput(i int, b *table.Batch) bool {
	output, parser, text := &k.plan.Outputs[i], k.parsers[i], &b.Columns[i]
	if text.Type != table.Text {
		text = asText(&k.extra(i).printed, text, b.Rows)
	}
	typed, misfits := parser.Parse(text, b)
	if parser.Surprised() && k.plan.Surveyed < SurveyOutputs {
		return false
	}
	rejectMisfits(b, parser, text, misfits, output.Origin, output.Name)
	if output.Words {
		k.extra(i).words = parser.Words(text, b.Rows)
	}
	if k.wide {
		b.Columns[i] = k.arena.Keep(typed, text.Data)
	} else {
		b.Columns[i] = *typed
	}
	if output.Spec.Zone.Varies() {
		k.zoned = append(k.zoned, zonedColumn{i, parser.Zoning(), b.Columns[i].Ints, typed.Unit})
	}
	return true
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
	unit := series.TimeSpec.Precision
	b.Columns[series.Time] = table.Column{Field: table.Field{Type: table.Instant, Unit: unit}, Ints: times}
	for i := range k.zoned {
		if zoned := &k.zoned[i]; zoned.output == series.Time { // it has a declared type
			zoned.ticks, zoned.unit = times, unit
		}
	}
	k.zoned = append(k.zoned, zonedColumn{series.Time, k.times.Zoning(), times, unit})
	return !surprised
}

// finish makes the Batch's columns those that are written.
func (k *back) finish(b *table.Batch) {
	if k.asParsed {
		return
	}
	written := slices.Grow(k.spare[:0], len(k.plan.Outputs))
	for i := range k.plan.Outputs {
		switch output, column := &k.plan.Outputs[i], &b.Columns[i]; {
		case k.plan.Series.Completes(i):
		case output.Items > 0:
			for item := range output.Items {
				written = append(written, pick(&k.extra(i).elements[item], column, uint32(item), b.Rows))
			}
		case output.Words:
			written = append(written, *column, k.extra(i).words)
		case k.plan.Series.coarsens(column.Field):
			coarse := k.plan.Series.TimeSpec.Coarsen(k.extra(i).coarse, column, b)
			written, k.extra(i).coarse = append(written, coarse), coarse.Ints
		default:
			written = append(written, *column)
		}
	}
	b.Columns, k.spare = append(b.Columns[:0], written...), written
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
