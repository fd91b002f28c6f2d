package block

import (
	"rowmill/core/internal/format"
	"rowmill/core/internal/shape"
	"rowmill/core/internal/table"
)

// Shaping is how the reader's rows become those of a Plan's Columns.
type Shaping struct {
	// Read is the reader's columns, if a stage changes them.
	Read table.Schema `json:",omitzero"`
	// Paths has the keys that lead to each column that comes from a nested object.
	Paths map[string][]string `json:",omitzero"`
}

// Reshapes reports whether a stage changes the rows.
func (s *Shaping) Reshapes() bool { return s.Read != nil }

// ReaderColumns returns what the reader makes, for a Plan of some columns.
func (s *Shaping) ReaderColumns(shaped table.Schema) table.Schema {
	if s.Reshapes() {
		return s.Read
	}
	return shaped
}

// reading returns how rows are read, if not by the input's format.
func (s *Shaping) reading() *format.Reading { return nil }

// writing returns how rows are written, if not by the output's format.
func (s *Shaping) writing() *format.Writing { return nil }

// shaper runs the shape stages.
type shaper struct{ stages []table.Stage }

func newShaper(plan *Plan) (*shaper, error) {
	s, columns := new(shaper), plan.Columns
	for _, newStage := range shape.Makers {
		stage, err := newStage(&plan.Recipe, columns)
		if err != nil {
			return nil, err
		}
		if stage != nil {
			s.stages, columns = append(s.stages, stage), stage.Schema()
		}
	}
	return s, nil
}

// run gives a Batch the Plan's Columns, and then any late ones. It reports
// whether the block can go on.
func (s *shaper) run(b *table.Batch, _ *Result) bool {
	for _, stage := range s.stages {
		if b.Rows > 0 {
			stage.Run(b)
		}
	}
	return true
}
