package block

import (
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Findings is what surveys learn of one input, by column name. Merging is
// commutative, so they do not depend on where blocks were cut.
type Findings struct {
	// Read is on every row as it is read, and Kept on the Observed Outputs of the rows that are kept.
	Read map[string]parse.Evidence `json:"read,omitzero"`
	Kept map[string]parse.Evidence `json:"kept,omitzero"`
	// Items is the length of the longest array.
	Items map[string]int `json:"items,omitzero"`
	// Spoilt, unless zero, is the first goal whose findings rest on a Plan that some row did not fit.
	Spoilt Goal `json:"spoilt,omitzero"`
	// Near is one block's rows in and around repeated hours. It is not merged.
	Near []NearRow `json:"near,omitzero"`
}

// NewFindings returns Findings of no rows.
func NewFindings() *Findings {
	return &Findings{Read: map[string]parse.Evidence{}, Kept: map[string]parse.Evidence{}, Items: map[string]int{}}
}

// Merge adds the findings of other rows, whose memory it may take over.
func (f *Findings) Merge(other *Findings) {
	for name, items := range other.Items {
		f.Items[name] = max(f.Items[name], items)
	}
	f.Read, f.Kept = mergeEvidence(f.Read, other.Read), mergeEvidence(f.Kept, other.Kept)
	f.spoil(other.Spoilt)
}

func (f *Findings) spoil(goal Goal) {
	if f.Spoilt == 0 || goal != 0 && goal < f.Spoilt {
		f.Spoilt = goal
	}
}

func mergeEvidence(into, from map[string]parse.Evidence) map[string]parse.Evidence {
	if len(into) == 0 && from != nil {
		return from
	}
	for name, more := range from {
		evidence := into[name]
		evidence.Merge(more)
		into[name] = evidence
	}
	return into
}

func observe(into map[string]parse.Evidence, name string, column *table.Column, b *table.Batch, c parse.Conventions) {
	evidence := into[name]
	evidence.Observe(column, b, c)
	into[name] = evidence
}
