package block

import (
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/pivot"
	"rowmill/core/internal/shape"
	"rowmill/core/internal/table"
)

// Shaping is how the reader's rows become those of a Plan's Columns.
type Shaping struct {
	// Stages is set if some change the rows as they stream.
	Stages *shape.Setup `json:",omitzero"`
	// ToPivot says that the rows go to a pivot. For those that come out of one,
	// PivotOf names the format that they were read from.
	ToPivot bool   `json:",omitzero"`
	PivotOf string `json:",omitzero"`
	// Paths has the keys that lead to each column that comes from a nested object.
	Paths map[string][]string `json:",omitzero"`
}

// Reshapes reports whether a stage changes the rows.
func (s *Shaping) Reshapes() bool { return s.Stages != nil }

// ReaderColumns returns what the reader makes, for a Plan of some columns.
func (s *Shaping) ReaderColumns(shaped table.Schema) table.Schema {
	if s.Reshapes() {
		return s.Stages.Columns
	}
	return shaped
}

// reading returns how rows are read, if not by the input's format.
func (s *Shaping) reading() *format.Reading {
	if s.PivotOf == "" {
		return nil
	}
	long, _ := format.Input(s.PivotOf)
	return pivot.Reading(long.Read)
}

// writing returns how rows are written, if not by the output's format.
func (s *Shaping) writing() *format.Writing {
	if !s.ToPivot {
		return nil
	}
	return pivot.Writing
}

// shaper runs the stages that stream. A survey goes on past a late column, with
// stages that are compiled again to know it.
type shaper struct {
	plan           *Plan
	planned, chain *shape.Chain
	setup          shape.Setup // the chain's
	read           []table.Column
	dropped        []bool
}

// newShaper returns nil for a Plan without stages.
func newShaper(plan *Plan) (*shaper, error) {
	if !plan.Shaping.Reshapes() {
		return nil, nil
	}
	s := &shaper{plan: plan, planned: shape.New(&plan.Recipe, *plan.Shaping.Stages)}
	if plan.Goal == SurveyInput {
		return s, nil // the column that a setting names may be what the survey finds
	}
	return s, s.planned.Fault
}

// run gives a Batch the Plan's Columns, and then any late ones. It reports
// whether the block can go on.
func (s *shaper) run(b *table.Batch, result *Result) bool {
	if s == nil {
		return true
	}
	if result.Rows == 0 || s.chain == nil {
		s.chain, s.setup = s.planned, *s.plan.Shaping.Stages
	}
	if known := len(s.setup.Columns); len(b.Columns) > known {
		s.setup.Columns = slices.Clip(s.setup.Columns)
		for _, column := range b.Columns[known:] {
			s.setup.Columns = append(s.setup.Columns, column.Field)
		}
		s.chain = shape.New(&s.plan.Recipe, s.setup)
	}
	read := *b
	s.read, s.dropped = append(s.read[:0], b.Columns...), append(s.dropped[:0], b.Dropped...)
	for {
		late, err := s.chain.Run(b)
		switch {
		case err != nil:
			result.Failure = table.AsProblem(err, table.BadData)
			return false
		case late == nil:
			s.arrange(b)
			return true
		case s.plan.Goal == Convert:
			result.Surprised = true
			return false
		}
		for _, column := range late {
			result.NewNames = append(result.NewNames, column.Encode())
		}
		s.setup.Elements = slices.Concat(s.setup.Elements, late)
		s.chain = shape.New(&s.plan.Recipe, s.setup)
		*b = read
		b.Columns, b.Dropped = append(b.Columns[:0], s.read...), append(b.Dropped[:0], s.dropped...)
	}
}

// arrange moves late columns behind those of the Plan.
func (s *shaper) arrange(b *table.Batch) {
	if s.chain == s.planned || b.Rows == 0 {
		return
	}
	places := make(map[string]int, len(s.plan.Columns))
	columns := make([]table.Column, len(s.plan.Columns))
	for i, field := range s.plan.Columns {
		places[field.Name] = i
	}
	for i, field := range s.chain.Schema {
		b.Columns[i].Name = field.Name
		if at, planned := places[field.Name]; planned {
			columns[at] = b.Columns[i]
			delete(places, field.Name)
		} else {
			columns = append(columns, b.Columns[i])
		}
	}
	for _, at := range places {
		table.Nulls(&columns[at], s.plan.Columns[at], b.Rows)
	}
	b.Columns = columns
}
