package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// findTime finds the columns that hold a TsFile's time.
func (p *planner) findTime(index *table.NameIndex) (err error) {
	settings, first := &p.tsfile, p.inputs[0]
	parts := maps.Clone(first.values.TimeParts)
	settings.Time = cmp.Or(settings.Time, parts["year"])
	delete(parts, "year")
	if found := first.table.Found.Time; settings.Time == "" && found != "" && index.Find(found) >= 0 {
		settings.Time = found
	}
	conventions, stated := p.factsOf(first).conventions, settings.Time != ""
	if stated {
		p.time = roles.Time{TimeOfDay: -1}
		if p.time.Column, err = index.Need("time", settings.Time); err != nil {
			return err
		}
	} else if p.time, err = roles.FindTime(&p.sample, p.takenColumns(index), conventions); err != nil {
		if p.sample.Rows == 0 && p.covers(block.SurveyOutputs) {
			return &Problem{Kind: table.BadData, File: first.name, Message: "there are no rows, and so no times for a TsFile"}
		}
		return err
	}
	settings.Time = cmp.Or(settings.Time, p.columns[p.time.Column].name)
	switch {
	case len(parts) > 0 || settings.TimeOfDay != "":
		err = p.takeTimeParts(index, parts)
	case stated && first.table.Roles == nil && !conventions.NeverAsk:
		p.time = roles.CompleteTime(&p.sample, p.time.Column, p.takenColumns(index), conventions)
		stated = len(p.time.Columns()) == 1
	}
	if err == nil && p.time.TimeOfDay >= 0 {
		settings.TimeOfDay = cmp.Or(settings.TimeOfDay, p.columns[p.time.TimeOfDay].name)
	}
	if err == nil && !stated {
		p.guesses = append(p.guesses, table.Guess{Setting: "time", Text: p.describeTime()})
	}
	return err
}

// takenColumns lists the tags and the fields whose types are kept, which complete no time.
func (p *planner) takenColumns(index *table.NameIndex) (taken []int) {
	stated := p.factsOf(p.inputs[0]).stated
	for i, c := range p.columns {
		if stated[c.name].Type != "" {
			taken = append(taken, i)
		}
	}
	return append(taken, placesOf(p.tsfile.Tags, index)...)
}

// takeTimeParts completes the time with the columns that the Recipe names.
func (p *planner) takeTimeParts(index *table.NameIndex, parts map[string]string) (err error) {
	if p.tsfile.TimeOfDay != "" {
		if p.time.TimeOfDay, err = index.Need("time-of-day", p.tsfile.TimeOfDay); err != nil {
			return err
		}
	}
	if len(parts) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if !slices.Contains(parse.Parts, name) {
			problem := table.Unknown("part of a time", name, parse.Parts)
			problem.Setting = "time-part"
			return problem
		}
	}
	if parts[parse.Day] != "" && parts[parse.Month] == "" {
		return &Problem{Kind: table.BadSetting, Setting: "time-part", Message: "a day needs its month", Remedy: "add month=COLUMN, or use day-of-year"}
	}
	p.time.Parts = nil
	for _, name := range parse.Parts {
		if parts[name] == "" {
			continue
		}
		column, err := index.Need("time-part", parts[name])
		if err != nil {
			return err
		}
		if slices.Contains(p.time.Columns(), column) {
			return &Problem{Kind: table.BadSetting, Setting: "time-part", Message: fmt.Sprintf("%q is already a part of the time", parts[name])}
		}
		p.time.Parts = append(p.time.Parts, roles.Part{Name: name, Column: column})
	}
	return nil
}

func (p *planner) describeTime() string {
	var names []string
	for _, column := range p.time.Columns() {
		names = append(names, strconv.Quote(p.columns[column].name))
	}
	switch {
	case len(names) == 1:
		return "The time is in column " + names[0] + "."
	case len(p.time.Parts) == 0:
		return "The date is in column " + names[0] + " and the time of day in " + names[1] + "."
	}
	return "The parts of the time are in the columns " + strings.Join(names, ", ") + "."
}

// timeParts returns the time's Parts as a Recipe has them.
func (p *planner) timeParts() map[string]string {
	if len(p.time.Parts) == 0 || p.columns == nil {
		return nil
	}
	parts := map[string]string{}
	for _, part := range p.time.Parts {
		parts[part.Name] = p.columns[part.Column].name
	}
	return parts
}

// spellTimes decides how each input writes the time. If some input of a batch
// needs the stated epoch, it leaves alone those whose numbers show their own.
func (p *planner) spellTimes() ([]parse.TimeSpec, error) {
	stated := &p.tsfile
	settings := parse.TimeSettings{Pattern: stated.TimePattern, Precision: stated.Precision, Finer: stated.Finer}
	for _, part := range p.time.Parts {
		settings.Parts = append(settings.Parts, part.Name)
	}
	shows, finest := make([]bool, len(p.inputs)), table.Millis
	for at, in := range p.inputs {
		spec, _, err := p.spellTime(in, settings)
		problem, failed := errors.AsType[*Problem](err)
		if failed && problem.Setting == "epoch" {
			p.factsOf(in).asks = append(p.factsOf(in).asks, "epoch")
		}
		evidence, _ := p.evidenceOf(in, p.time.Column, true)
		shows[at], finest = !failed && (spec.Epoch != "raw" || evidence.Mostly() == parse.Epochs), max(finest, spec.Precision)
		if unit := in.plan.Outputs[p.time.Column].Field.Unit; stated.Finer == "keep" && unit <= table.Nanos {
			finest = max(finest, unit)
		}
	}
	if settings.Precision == "" && finest != table.Millis {
		settings.Precision = finest.String()
		p.guesses = append(p.guesses, table.Guess{Setting: "precision", Text: "The times are finer than milliseconds, so the precision is " + settings.Precision + "."})
	}
	specs, isAnswer := make([]parse.TimeSpec, len(p.inputs)), slices.Contains(p.asked(), "epoch")
	for at, in := range p.inputs {
		settings.Epoch = stated.Epoch
		if isAnswer && shows[at] {
			settings.Epoch = ""
		}
		spec, guesses, err := p.spellTime(in, settings)
		if err != nil {
			return nil, inFile(err, in.name)
		}
		_, name := p.evidenceOf(in, p.time.Column, true)
		p.factsOf(in).decide(name, spec.Decisions(), spec.Zone)
		spec.Final = p.covers(block.SurveyOutputs)
		specs[at], p.guesses = spec, append(p.guesses, p.about(in, guesses)...)
	}
	return specs, nil
}

func (p *planner) spellTime(in *input, settings parse.TimeSettings) (parse.TimeSpec, []table.Guess, error) {
	evidence, name := p.evidenceOf(in, p.time.Column, true)
	var others []string
	for _, column := range p.time.Columns()[1:] {
		part, name := p.evidenceOf(in, column, true)
		others = append(others, name)
		if column == p.time.TimeOfDay || slices.Contains(p.time.Parts, roles.Part{Name: parse.OptionalClock, Column: column}) {
			evidence.AddTimeOfDay(part)
		} else if slices.Contains(p.time.Parts, roles.Part{Name: parse.Second, Column: column}) {
			evidence.AddSeconds(part)
		}
	}
	conventions := p.conventionsOfTime(in, name, others...)
	hints := &conventions.Hints
	if allRows, _ := p.evidenceOf(in, p.time.Column, false); evidence.TwoWayDate != "" {
		hints.DateOrder = cmp.Or(hints.DateOrder, parse.FileHints(slices.Values([]parse.Evidence{allRows}), false).DateOrder)
		if hints.DateOrder == "" && len(p.inputs) == 1 {
			hints.DateOrder = roles.OrderBySteps(&p.sample, p.time)
		}
	}
	settings.KeptEpoch = p.factsOf(in).stated[name].Epoch
	return parse.ChooseTime(name, evidence, settings, conventions)
}
