package engine

import (
	"cmp"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// settleOutputs decides the types and roles that depend on values, and makes
// the Plans ready to convert by.
func (p *planner) settleOutputs() (err error) {
	var series *block.Series
	var times []parse.TimeSpec
	var pending error // the columns after a question still have evidence for a batch
	wants := parse.Wants{Instants: p.Recipe.Output.Zone != ""}
	if p.writing.Series {
		if series, err = p.chooseRoles(); err != nil {
			return err
		}
		times, pending = p.spellTimes()
		if pending == nil {
			wants.Precision, wants.Rounds = times[0].Precision, times[0].Stated.Rounds()
			pending = p.offerPivot(series.Tags, p.mixedColumns(series))
		}
	}
	for i := range p.columns {
		switch {
		case !p.columns[i].isOpen(), series != nil && (i == series.Time || series.Completes(i)):
		case series != nil && slices.Contains(series.Tags, i):
			p.keepAsTag(i)
		default:
			pending = cmp.Or(pending, p.inferColumn(i, wants))
		}
	}
	if pending != nil {
		return pending
	}
	splits, at := p.splitColumns(), -1
	return p.revise(func(in *input, plan *block.Plan) error {
		at++
		plan.Outputs = slices.Clone(plan.Outputs)
		for i := range plan.Outputs {
			p.completeOutput(&plan.Outputs[i], &p.columns[i], at)
			plan.Outputs[i].Words = splits[i]
		}
		if series != nil {
			series.TimeSpec = times[at]
			p.setRoles(plan, *series)
		}
		return p.finishOutput(in, plan)
	})
}

// completeOutput gives a column's Output for one input its inferred type.
func (p *planner) completeOutput(output *block.Output, c *column, at int) {
	if c.expands {
		output.Items = max(p.found.Items[c.name], 1)
		if p.Shared != nil {
			output.Items = max(output.Items, p.Shared.Items[c.name])
		}
	}
	spec := c.specs[at]
	if spec != nil {
		output.Spec = p.intern(p.guarded(*spec, block.SurveyOutputs))
	} else if output.Column < 0 {
		spec = cmp.Or(c.specs...)
	}
	if spec != nil {
		output.Field = spec.Field
		output.Field.Name = c.label
		if spec.AsText && spec.Target == parse.ForSheet {
			output.Field.Type = table.Text
		}
	}
}

// intern returns one Spec for all the columns that are read alike, since a table may have very many.
func (p *planner) intern(spec parse.Spec) *parse.Spec {
	spec.Name = ""
	if p.specs[spec] == nil {
		if p.specs == nil {
			p.specs = map[parse.Spec]*parse.Spec{}
		}
		p.specs[spec] = new(spec)
	}
	return p.specs[spec]
}

// splitColumns marks the columns that have another for their words, in any input.
func (p *planner) splitColumns() []bool {
	splits := make([]bool, len(p.columns))
	for at, in := range p.inputs {
		for i, output := range in.plan.Outputs {
			spec := cmp.Or(p.columns[i].specs[at], declaredSpec(in.plan, output.Origin))
			splits[i] = splits[i] || spec != nil && spec.SplitsWords()
		}
	}
	return splits
}

// target is what the output's types are inferred for.
func (p *planner) target() parse.Target {
	switch w := p.writing; {
	case w.Series:
		return parse.ForTsFile
	case w.Kinds:
		return parse.ForJSON
	case w.Typed && !w.Schema:
		return parse.ForSheet
	}
	return parse.ForColumns
}

// evidenceOf returns the evidence on one of the planner's columns in an input,
// and the name by which the input knows it. That is on every row that was read,
// unless only those that are kept are wanted, or expressions made the column.
func (p *planner) evidenceOf(in *input, column int, kept bool) (parse.Evidence, string) {
	found, output := p.factsOf(in).found, &in.plan.Outputs[column]
	name := output.Name
	if output.Origin >= 0 {
		name = in.columns[output.Origin].Name
	}
	if evidence, observed := found.Kept[output.Name]; observed && kept || !p.isReadText(in, output.Origin) {
		return evidence, name
	}
	return found.Read[name], name
}

// allEvidence returns the evidence on a column in all inputs, however each spells it.
func (p *planner) allEvidence(column int) (all parse.Evidence) {
	for _, in := range p.inputs {
		evidence, _ := p.evidenceOf(in, column, true)
		all.Merge(evidence)
	}
	return all
}

// mixedColumns lists the fields that have both numbers and words.
func (p *planner) mixedColumns(series *block.Series) (mixed []int) {
	for i := range p.columns {
		evidence := p.allEvidence(i)
		if p.columns[i].isOpen() && evidence.IsMixed() && i != series.Time && !series.Completes(i) && !slices.Contains(series.Tags, i) {
			mixed = append(mixed, i)
		}
	}
	return mixed
}

// keepAsTag leaves a column as text. A few words that were guessed to be tags may
// yet prove to stand among numbers.
func (p *planner) keepAsTag(column int) {
	c, evidence := &p.columns[column], p.allEvidence(column)
	text := &parse.Spec{Field: table.Field{Name: c.name}}
	if p.tagsGuessed && evidence.HasOnlyWords() {
		text.Guard = parse.AnyNumber
	}
	for at, open := range c.open {
		if open {
			c.specs[at] = text
		}
	}
}

// inference is a column's type in each input where it is open.
type inference struct {
	specs    []*parse.Spec
	spelled  []*parse.Spelled
	evidence parse.Evidence
	guesses  []table.Guess
	err      error
}

// inferColumn chooses the type of a column from all rows, as expressions see it.
// If that gives none, the rows that are kept may.
func (p *planner) inferColumn(column int, wants parse.Wants) error {
	c := &p.columns[column]
	found := p.infer(column, wants, nil)
	observed := slices.ContainsFunc(p.inputs, func(in *input) bool { return in.plan.Outputs[column].Observed })
	if observed && (found.err != nil || cmp.Or(found.specs...).Type == table.Text) {
		found = p.infer(column, wants, found.spelled)
	}
	if p.Batch {
		c.evidence = new(found.evidence)
	}
	if found.err != nil {
		return found.err
	}
	c.specs, p.guesses = found.specs, append(p.guesses, found.guesses...)
	for at, spec := range c.specs {
		if spec == nil {
			continue
		}
		facts := p.factsOf(p.inputs[at])
		_, name := p.evidenceOf(p.inputs[at], column, false)
		spec.KeepSplit(facts.stated[name])
		c.specs[at] = p.intern(*spec)
		facts.decide(name, spec.Decisions(facts.conventions.Hints), spec.Zone)
		p.tentative = p.tentative || spec.Tentative
		c.longText = c.longText || !spec.IsString()
	}
	return nil
}

// infer decides each input's spelling, and then one type for all. Given how all
// rows are spelled, it looks only at those that are kept.
func (p *planner) infer(column int, wants parse.Wants, allRows []*parse.Spelled) (found inference) {
	c := &p.columns[column]
	found.specs, found.spelled = make([]*parse.Spec, len(p.inputs)), make([]*parse.Spelled, len(p.inputs))
	var common parse.Decisions // what must be the same in all inputs
	for _, in := range p.inputs {
		_, name := p.evidenceOf(in, column, false)
		common.Add(p.factsOf(in).stated[name])
	}
	for at, in := range p.inputs {
		if !c.open[at] {
			continue
		}
		evidence, name := p.evidenceOf(in, column, allRows != nil)
		conventions := p.conventionsFor(in, name, &evidence)
		conventions.Words = cmp.Or(common.Words, conventions.Words)
		if allRows != nil {
			hints := &conventions.Hints
			hints.Decimal, hints.DateOrder = cmp.Or(allRows[at].Decimal, hints.Decimal), cmp.Or(allRows[at].DateOrder, hints.DateOrder)
		}
		found.spelled[at] = parse.Spell(name, evidence, p.target(), conventions)
		found.evidence.Merge(found.spelled[at].Evidence)
	}
	all := found.evidence
	if p.Shared != nil {
		if shared, known := p.Shared.Evidence[c.name]; known {
			all = shared
		}
	}
	wants.Kept, found.err = common.Kept()
	if found.err != nil {
		return found
	}
	for at, spelled := range found.spelled {
		if spelled == nil {
			continue
		}
		spec, guesses, err := spelled.Choose(all, wants)
		if err != nil {
			found.err = inFile(err, p.inputs[at].name)
			return found
		}
		found.specs[at], found.guesses = &spec, append(found.guesses, p.about(p.inputs[at], guesses)...)
	}
	found.agree()
	return found
}

// agree makes the column text in every input, if its type is not the same in all.
func (found *inference) agree() {
	first := cmp.Or(found.specs...)
	if !slices.ContainsFunc(found.specs, func(spec *parse.Spec) bool { return spec != nil && spec.Type != first.Type }) {
		return
	}
	for at, spec := range found.specs {
		if spec != nil {
			found.specs[at] = &parse.Spec{Field: table.Field{Name: spec.Name}, Inferred: true, Target: spec.Target, Tentative: true}
		}
	}
}

// about names an input in the guesses on its spelling, if others could differ.
func (p *planner) about(in *input, guesses []table.Guess) []table.Guess {
	for i, guess := range guesses {
		if len(p.inputs) > 1 && slices.Contains(spellings, guess.Setting) {
			guesses[i].Text = in.describe() + ": " + guess.Text
		}
	}
	return guesses
}
