package core

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/block"
	"rowmill/core/series"
	"rowmill/core/series/roles"
	"rowmill/core/table"
	"rowmill/core/table/parse"
)

// chooseRoles finds the time column and the tags. The tags' Source.Tags are
// indexes of the planner's columns.
func (p *planner) chooseRoles() (*block.TsFile, error) {
	p.tsfile, p.tagsGuessed = p.Recipe.TsFile, false
	if in := p.inputs[0]; in.archive != nil && p.Recipe.Converter == nil {
		p.keepRoles(in)
	}
	index := newNameIndex(columnNames(p.columns))
	chosen, err := p.chooseTime(index)
	if err != nil {
		return nil, err
	}
	if p.tsfile.Model == "" && p.namesNoPaths() {
		p.tsfile.Model = "table"
	}
	if p.tsfile.Tags == nil {
		p.tsfile.Tags = p.guessTags(index, chosen)
		text := "No column is a tag."
		if len(p.tsfile.Tags) > 0 {
			text = "The tags, which tell devices apart, are " + strings.Join(p.tsfile.Tags, ", ") + "."
		}
		p.guesses = append(p.guesses, table.Guess{Setting: "tags", Text: text})
	}
	p.addConstantTags()
	text, err := parse.ParseSpec("string")
	if err != nil {
		return nil, err
	}
	for _, name := range p.tsfile.Tags {
		i := -1
		if _, constant := p.tsfile.ConstantTags[name]; !constant {
			if i, err = index.need("tags", name); err != nil {
				return nil, err
			}
			if i == chosen.Time || i == chosen.TimeOfDay || slices.Contains(chosen.Source.Tags, i) {
				return nil, &Problem{Kind: table.BadSetting, Setting: "tags", Message: fmt.Sprintf("%q is already the time or a tag", name)}
			}
			if p.columns[i].open {
				p.columns[i].spec = &text
			}
		}
		chosen.Source.Tags = append(chosen.Source.Tags, i)
	}
	return chosen, nil
}

// addConstantTags puts those that the tags do not list before them.
func (p *planner) addConstantTags() {
	unlisted := slices.DeleteFunc(slices.Sorted(maps.Keys(p.tsfile.ConstantTags)), func(name string) bool { return slices.Contains(p.tsfile.Tags, name) })
	if len(unlisted) > 0 {
		p.tsfile.Tags = append(unlisted, p.tsfile.Tags...)
		p.guesses = append(p.guesses, table.Guess{Setting: "tags", Text: "The constant tags come first: " + strings.Join(unlisted, ", ") + "."})
	}
}

// namesNoPaths reports that the header only looks like that of an export by
// device, since its Device column holds no paths.
func (p *planner) namesNoPaths() bool {
	export, ok := series.IoTDBExport(columnNames(p.columns))
	if !ok || export.Device < 0 {
		return false
	}
	return p.sample.Rows == 0 || !series.IsTreePath(string(p.sample.Columns[export.Device].AppendCell(nil, 0)))
}

// keepRoles carries a TsFile's own roles over to a new one.
func (p *planner) keepRoles(in *input) {
	settings, names := &p.tsfile, in.labels
	settings.Time, settings.Precision = cmp.Or(settings.Time, names[0]), cmp.Or(settings.Precision, in.settings.TimeUnit)
	settings.Epoch = cmp.Or(settings.Epoch, "raw")
	if settings.Tags == nil {
		settings.Tags = append([]string{}, names[1:1+in.shape.Tags]...)
	}
	if in.shape.Tree {
		settings.Model = cmp.Or(settings.Model, "tree")
	} else if !strings.HasPrefix(settings.Model, "tree") {
		settings.Table = cmp.Or(settings.Table, in.table)
	}
}

func (p *planner) chooseTime(index *nameIndex) (chosen *block.TsFile, err error) {
	settings := &p.tsfile
	chosen = &block.TsFile{TimeOfDay: -1}
	if settings.Time != "" {
		chosen.Time, err = index.need("time", settings.Time)
	} else if chosen.Time, chosen.TimeOfDay, err = roles.FindTime(&p.sample, p.conventions); err == nil {
		settings.Time = p.columns[chosen.Time].name
		text := fmt.Sprintf("The time is in column %q.", settings.Time)
		if chosen.TimeOfDay >= 0 && settings.TimeOfDay == "" {
			settings.TimeOfDay = p.columns[chosen.TimeOfDay].name
			text = fmt.Sprintf("The date is in column %q and the time of day in %q.", settings.Time, settings.TimeOfDay)
		}
		p.guesses = append(p.guesses, table.Guess{Setting: "time", Text: text})
	} else if p.sample.Rows == 0 && p.covers(block.SurveyOutputs) {
		err = &Problem{Kind: table.BadData, File: p.inputs[0].name, Message: "there are no rows, and so no times for a TsFile"}
	}
	if err == nil && settings.TimeOfDay != "" {
		chosen.TimeOfDay, err = index.need("time-of-day", settings.TimeOfDay)
	}
	if err != nil {
		return nil, err
	}
	evidence := p.found.Open[p.columns[chosen.Time].name]
	if chosen.TimeOfDay >= 0 {
		evidence.Merge(p.found.Open[p.columns[chosen.TimeOfDay].name])
	}
	timeSettings := parse.TimeSettings{Pattern: settings.TimePattern, Precision: settings.Precision, Epoch: settings.Epoch}
	spec, guesses, err := parse.ChooseTime(p.columns[chosen.Time].name, evidence, timeSettings, p.conventions)
	spec.Final = p.complete >= block.SurveyOutputs
	chosen.TimeSpec, p.guesses = spec, append(p.guesses, guesses...)
	return chosen, err
}

// guessTags returns the names of the columns that tell devices apart.
func (p *planner) guessTags(index *nameIndex, chosen *block.TsFile) []string {
	tags := []string{}
	if export, ok := series.IoTDBExport(columnNames(p.columns)); ok && p.tsfile.Model != "table" {
		if export.Device >= 0 {
			tags = append(tags, p.columns[export.Device].name)
		}
		return tags // its paths name the devices
	}
	if p.Shared != nil {
		return slices.DeleteFunc(append(tags, p.Shared.Tags...), func(name string) bool { return index.find(name) < 0 })
	}
	p.tagsGuessed = true
	sample := &p.sample
	if p.collisions.Rows > 0 {
		sample = new(table.Batch)
		appendRows(sample, &p.sample, 0, p.sample.Rows)
		appendRows(sample, &p.collisions, 0, p.collisions.Rows)
	}
	for _, i := range roles.ChooseTags(sample, chosen.Time, chosen.TimeOfDay) {
		tags = append(tags, p.columns[i].name)
	}
	return tags
}

// finishTsFile puts the roles in an input's Plan, and checks the layout.
func (p *planner) finishTsFile(in *input, plan *block.Plan, chosen block.TsFile) error {
	plan.Recipe.TsFile, plan.TsFile = p.tsfile, &chosen
	schema, first := plan.Written()
	source := series.Source{
		Schema: schema, Time: first[chosen.Time], Text: make([]bool, len(schema)),
		Precision: chosen.TimeSpec.Precision, Name: baseName(p.inputs[0].name),
	}
	for _, tag := range chosen.Source.Tags {
		if tag >= 0 {
			tag = first[tag]
		}
		source.Tags = append(source.Tags, tag)
	}
	for i, c := range p.columns {
		if c.longText && i != chosen.TimeOfDay {
			source.Text[first[i]] = true
		}
	}
	if chosen.Source = source; in != p.inputs[0] {
		return nil
	}
	_, guesses, err := series.NewLayout(source, p.tsfile)
	for _, guess := range guesses { // the layout words them as clauses
		guess.Text = strings.ToUpper(guess.Text[:1]) + guess.Text[1:] + "."
		p.guesses = append(p.guesses, guess)
	}
	return err
}
