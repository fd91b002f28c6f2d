package block

import (
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Findings is what surveys learn, by column name. Merging is commutative, so
// they do not depend on where blocks were cut.
type Findings struct {
	Declared map[string]parse.Evidence `json:"declared,omitzero"` // on columns with a declared type
	Open     map[string]parse.Evidence `json:"open,omitzero"`     // on columns without one
	Items    map[string]int            `json:"items,omitzero"`    // the length of the longest array
}

// NewFindings returns Findings of no rows.
func NewFindings() *Findings {
	return &Findings{map[string]parse.Evidence{}, map[string]parse.Evidence{}, map[string]int{}}
}

// Merge adds the findings of other rows.
func (f *Findings) Merge(other *Findings) {
	for name, items := range other.Items {
		f.Items[name] = max(f.Items[name], items)
	}
	mergeEvidence(f.Declared, other.Declared)
	mergeEvidence(f.Open, other.Open)
}

func mergeEvidence(into, from map[string]parse.Evidence) {
	for name, more := range from {
		evidence := into[name]
		evidence.Merge(more)
		into[name] = evidence
	}
}

func observe(into map[string]parse.Evidence, name string, column *table.Column, b *table.Batch, c parse.Conventions) {
	evidence := into[name]
	evidence.Observe(column, b, c)
	into[name] = evidence
}
