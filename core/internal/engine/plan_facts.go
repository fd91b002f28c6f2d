package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// inputFacts is what is known of how one input writes its values. One input's
// evidence never decides another's spelling.
type inputFacts struct {
	found *block.Findings
	// firstRow is the number of rows in the inputs before it.
	firstRow int64

	// values is the input's settings, less the answers that other inputs needed.
	values recipe.Values
	// conventions hold for any column, and stated has the Recipe's decisions on single ones.
	conventions parse.Conventions
	stated      map[string]parse.Decisions
	units       map[string]string
	// asks lists the settings of spelling without which it would be a question.
	asks []string
	// namesWin says that a stated zone is only for the columns whose names have none.
	namesWin bool

	// decided is what the resolved Recipe keeps of each column. Columns that are alike share one of the distinct.
	decided        map[string]*parse.Decisions
	distinct       map[parse.Decisions]*parse.Decisions
	usesDeviceZone bool
}

func (p *planner) factsOf(in *input) *inputFacts {
	if p.facts == nil {
		p.facts = map[*input]*inputFacts{}
	}
	if p.facts[in] == nil {
		p.facts[in] = &inputFacts{found: block.NewFindings(), values: in.values}
	}
	return p.facts[in]
}

// forget drops the evidence that a survey for a goal is about to gather again.
func (f *inputFacts) forget(complete, goal block.Goal) {
	f.found.Spoilt = 0
	if complete < block.SurveyColumns && goal >= block.SurveyColumns {
		clear(f.found.Read)
	}
	if complete < block.SurveyOutputs && goal >= block.SurveyOutputs {
		clear(f.found.Kept)
	}
}

// startFacts reads an input's settings, and puts them in its Plan.
func (p *planner) startFacts(in *input, plan *block.Plan) error {
	f := p.factsOf(in)
	*f = inputFacts{
		found: f.found, firstRow: f.firstRow, values: in.values,
		stated: map[string]parse.Decisions{}, units: map[string]string{}, decided: map[string]*parse.Decisions{}, distinct: map[parse.Decisions]*parse.Decisions{},
	}
	for i, unit := range in.table.Units[:min(len(in.table.Units), len(in.columns))] {
		f.units[in.columns[i].Name] = unit
	}
	index := table.NewNameIndex(in.columns.Names())
	for _, name := range slices.Sorted(maps.Keys(in.values.Columns)) {
		decisions, err := parse.ReadDecisions(in.values.Columns[name])
		if err == nil && decisions.Zone != "" {
			_, err = parse.LoadZone(decisions.Zone)
		}
		if err != nil {
			return err
		}
		if i := index.Find(name); i >= 0 {
			name = in.columns[i].Name
		} else if decisions.Type == "" && !p.Recipe.HasExpressions() && !p.gathers() && !p.mayLack(name) && !in.reading.Keyed {
			p.guesses = append(p.guesses, table.Guess{Setting: "read", Text: fmt.Sprintf("A reading is given for %q, but %s has no such column.", name, in.describe())})
		}
		decisions.Add(f.stated[name])
		f.stated[name] = decisions
	}
	return p.useValues(in, plan)
}

// useValues puts an input's settings in its Plan and its conventions.
func (p *planner) useValues(in *input, plan *block.Plan) (err error) {
	f, values := p.factsOf(in), &plan.Recipe.Values
	*values = f.values
	values.Columns = nil // each Spec has its own
	if p.writing.Series && in.reading.Grid && p.Recipe.Converter == nil {
		values.Null = append([]string{""}, values.Null...) // an empty cell, as in Apache's tools
	}
	hints := f.conventions.Hints
	values.Zone = cmp.Or(f.values.Zone, p.Zone)
	f.conventions, err = plan.Conventions()
	f.conventions.Hints = hints
	if f.values.Zone == "" {
		f.conventions.ZoneSource = parse.DeviceZone
	}
	if !p.writing.Series { // expressions then give the same on any machine
		values.Zone = f.values.Zone
	}
	return err
}

// spellings are the settings that a batch takes as answers.
var spellings = []string{"decimal", "date-order"}

func spellingIn(values *recipe.Values, setting string) *string {
	if setting == "decimal" {
		return &values.Decimal
	}
	return &values.DateOrder
}

// isBatch reports whether the Recipe is for more than one input.
func (p *planner) isBatch() bool { return len(p.job.inputs) > 1 || p.Shared != nil || p.Batch }

// weighFiles finds what each input's columns say of each other. In a batch, a
// stated spelling is an answer for the inputs that need one. If none does, it
// holds for all that do not show the opposite.
func (p *planner) weighFiles() error {
	for _, in := range p.inputs {
		p.weighFile(in)
	}
	asked := p.asked()
	return p.revise(func(in *input, plan *block.Plan) error {
		f := p.factsOf(in)
		f.values = in.values
		shown := recipe.Values{Decimal: f.conventions.Hints.Decimal, DateOrder: f.conventions.Hints.DateOrder}
		for _, setting := range spellings {
			stated, own := spellingIn(&f.values, setting), *spellingIn(&shown, setting)
			if *stated == "" || !p.isBatch() {
				continue
			}
			p.tentative = true // the row that asks may come late
			if !slices.Contains(f.asks, setting) && (slices.Contains(asked, setting) || own != "" && own != *stated) {
				*stated = ""
			}
		}
		return p.useValues(in, plan)
	})
}

func (p *planner) weighFile(in *input) {
	f := p.factsOf(in)
	f.conventions.Hints = parse.FileHints(maps.Values(f.found.Read), recipe.Or(in.settings.Delimiter, "") == ";")
	if f.conventions.NeverAsk { // each column speaks for itself
		f.conventions.Hints.Decimal, f.conventions.Hints.DateOrder = "", ""
	}
	f.asks, f.namesWin = nil, p.isBatch()
	if in.values.Zone == "" && (in.values.Decimal == "" && in.values.DateOrder == "" || !p.isBatch()) {
		return
	}
	for _, field := range in.columns {
		evidence := f.found.Read[field.Name]
		if evidence.NeedsZone() && roles.ZonesIn(field.Name+" "+f.units[field.Name]) == nil {
			f.namesWin = true
		}
		c := p.conventionsFor(in, field.Name, &evidence)
		c.Decimal, c.DateOrder = f.stated[field.Name].Decimal, f.stated[field.Name].DateOrder
		spelled := parse.Spell(field.Name, evidence, p.target(), c)
		f.asks = appendNew(f.asks, slices.DeleteFunc(slices.Clone(spellings), func(setting string) bool { return !spelled.Asks(setting) }))
	}
}

// asked lists the settings of spelling that some input of the batch needs.
func (p *planner) asked() (settings []string) {
	if p.Shared != nil {
		settings = slices.Clone(p.Shared.Asked)
	}
	for _, in := range p.inputs {
		settings = appendNew(settings, p.factsOf(in).asks)
	}
	return settings
}

// conventionsOf returns how a column is read, but for what only times need.
func (f *inputFacts) conventionsOf(name string) parse.Conventions {
	c, own := f.conventions, f.stated[name]
	c.Decimal, c.DateOrder, c.Words = cmp.Or(own.Decimal, c.Decimal), cmp.Or(own.DateOrder, c.DateOrder), cmp.Or(own.Words, c.Words)
	return c
}

// conventionsFor returns how a column with some evidence is read.
func (p *planner) conventionsFor(in *input, name string, evidence *parse.Evidence) parse.Conventions {
	if evidence.HasTimes() {
		return p.conventionsOfTime(in, name)
	}
	return p.factsOf(in).conventionsOf(name)
}

// conventionsOfTime adds what the file says of a time, whose further columns have other names.
func (p *planner) conventionsOfTime(in *input, name string, others ...string) parse.Conventions {
	f := p.factsOf(in)
	c := f.conventionsOf(name)
	roles.AddHints(&c.Hints, name, f.units[name])
	var named []string
	for _, name := range append([]string{name}, others...) {
		if named == nil {
			named = roles.ZonesIn(name + " " + f.units[name])
		}
	}
	// The zones were checked as they were read.
	switch own := f.stated[name].Zone; {
	case own != "":
		c.Zone, _ = parse.LoadZone(own)
		c.ZoneSource = parse.StatedZone
	case named != nil && (c.ZoneSource == parse.DeviceZone || f.namesWin && len(named) == 1):
		c.Zone, _ = parse.LoadZone(named[0])
		c.ZoneSource, c.Rivals = parse.NamedZone, named[1:]
	case c.ZoneSource == parse.DeviceZone:
		c.Rivals = roles.ZonesBeside(&p.sample)
		if c.Rivals == nil {
			c.Rivals = roles.ZonesAbove(in.table.Preamble)
		}
	}
	return c
}

// decide notes how a column is read, for the resolved Recipe.
func (f *inputFacts) decide(name string, decisions parse.Decisions, zone parse.ZoneChoice) {
	if earlier, found := f.decided[name]; found {
		decisions.Add(*earlier)
	}
	if f.distinct[decisions] == nil {
		f.distinct[decisions] = new(decisions)
	}
	f.decided[name] = f.distinct[decisions]
	f.usesDeviceZone = f.usesDeviceZone || zone.Name != "" && zone.Source == parse.DeviceZone
}
