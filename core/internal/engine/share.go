package engine

import (
	"context"
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// Shared is what the files of one batch have in common, though each becomes a
// result of its own. It is plain data, for encoding/json/v2.
type Shared struct {
	// Evidence has that on each column, so that it has one type everywhere.
	Evidence map[string]parse.Evidence `json:"evidence,omitzero"`
	Items    map[string]int            `json:"items,omitzero"`
	// Asked lists the settings of spelling that some file is a question without.
	Asked []string `json:"asked,omitzero"`
	Tags  []string `json:"tags,omitzero"`
	// Columns, if set, is the header of every result.
	Columns []string `json:"columns,omitzero"`
}

// Share reads the Job's Inputs as a batch. Jobs that convert them one by one
// with the result infer the same types and tags, and with oneHeader write the
// same columns. An input that cannot be read is left to fail in its own job.
func Share(ctx context.Context, batch Job, oneHeader bool) (*Shared, error) {
	shared := &Shared{Evidence: map[string]parse.Evidence{}, Items: map[string]int{}}
	seen := map[string]bool{}
	for _, input := range batch.Inputs {
		single := batch
		single.Inputs, single.Batch = []Input{input}, true
		_ = run(ctx, single, func(j *job) error {
			for _, p := range j.planners() {
				_ = p.planWhole() // the input's own job reports any fault
				shared.add(p)
				for _, c := range p.columns {
					if key := table.NameKey(c.name); oneHeader && !seen[c.name] && (p.hasKeyed() || !seen["\x00"+key]) {
						shared.Columns = append(shared.Columns, c.name)
					}
				}
				for _, c := range p.columns {
					seen[c.name], seen["\x00"+table.NameKey(c.name)] = true, true
				}
			}
			return nil
		})
		if ctx.Err() != nil {
			return nil, &Problem{Kind: table.Cancelled, Message: "cancelled", Err: context.Cause(ctx)}
		}
	}
	if recipe.Is(batch.Recipe.SortColumns) {
		slices.Sort(shared.Columns)
	}
	return shared, nil
}

// add takes what a planner has learnt of its inputs.
func (s *Shared) add(p *planner) {
	for _, c := range p.columns {
		if c.evidence != nil {
			evidence := s.Evidence[c.name]
			evidence.Merge(*c.evidence)
			s.Evidence[c.name] = evidence
		}
	}
	for name, items := range p.found.Items {
		s.Items[name] = max(s.Items[name], items)
	}
	s.Tags, s.Asked = appendNew(s.Tags, p.tsfile.Tags), appendNew(s.Asked, p.asked())
}

func appendNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
