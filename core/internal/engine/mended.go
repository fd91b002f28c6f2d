package engine

import (
	"cmp"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/recipe"
)

// forRejects returns the Recipe that reads an input's file of rejected rows.
func (p *planner) forRejects(in *input) recipe.Recipe {
	r := p.resolved(in)
	switch {
	case in.reading.Binary && in.table.RejectsExtension == "":
		r.Input = recipe.Input{Header: new(true)}
	case in.table.RejectsSettings != nil:
		r.Input = *in.table.RejectsSettings
	}
	// An editor may save the mended file in another encoding, so the old one is only assumed.
	r.Input.Encoding, r.Input.FallbackEncoding = "", cmp.Or(in.settings.Encoding, in.settings.FallbackEncoding)
	r.OnError, r.Output.SplitRows = "", 0
	return r
}

// resume makes a job of nothing but mended rows do what the job that rejected them did.
func (j *job) resume() {
	if slices.ContainsFunc(j.Inputs, func(in Input) bool { return in.Resolved == nil }) {
		return
	}
	earlier := *j.Inputs[0].Resolved
	earlier.Input, earlier.Values = recipe.Input{}, recipe.Values{} // each input has its own
	if output, err := format.Output(j.Recipe.Output.Format); err != nil || output.Name != earlier.Output.Format {
		earlier.Output = recipe.Output{}
	}
	j.Recipe = recipe.Merge(earlier, j.Recipe)
}
