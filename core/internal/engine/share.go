package engine

import (
	"context"
	"maps"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Shared is what the files of one batch have in common, though each becomes a
// result of its own. It is plain data, for encoding/json/v2.
type Shared struct {
	// Findings has the evidence on each column, so that it has one type everywhere.
	Findings *block.Findings `json:"findings"`
	Tags     []string        `json:"tags,omitzero"`
	// Columns, if set, is the header of every result.
	Columns []string `json:"columns,omitzero"`
}

// Share reads the Job's Inputs as a batch. Jobs that convert them one by one
// with the result infer the same types and tags, and with oneHeader write the
// same columns. An input that cannot be read is left to fail in its own job.
func Share(ctx context.Context, batch Job, oneHeader bool) (*Shared, error) {
	shared := &Shared{Findings: block.NewFindings()}
	seen := map[string]bool{}
	for _, input := range batch.Inputs {
		single := batch
		single.Inputs = []Input{input}
		_ = run(ctx, single, func(j *job) error {
			for _, p := range j.planners() {
				p.surveyForBatch()
				shared.Findings.Merge(&block.Findings{Open: p.found.Open, Items: p.found.Items})
				for _, tag := range p.tsfile.Tags {
					if !slices.Contains(shared.Tags, tag) {
						shared.Tags = append(shared.Tags, tag)
					}
				}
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

// surveyForBatch learns as much of the inputs as their faults allow.
func (p *planner) surveyForBatch() {
	p.plan()
	if p.columns == nil { //nolint:errcheck // the input's own job reports it
		return
	}
	if goal := p.surpriseGoal(); p.complete < goal && (p.infers() || p.hasKeyed()) && p.surveyAll(goal, nil) == nil {
		_ = p.plan()
	}
}

// adopt takes a batch's evidence in place of the input's own, which is part of it.
func (p *planner) adopt(shared *Shared) {
	maps.Copy(p.found.Open, shared.Findings.Open)
	maps.Copy(p.found.Items, shared.Findings.Items)
}
