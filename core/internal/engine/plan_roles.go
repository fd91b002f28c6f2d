package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// chooseRoles finds the time column and the tags. Its Roles.Tags are
// indexes of the planner's columns.
func (p *planner) chooseRoles() (*block.Series, error) {
	p.tsfile, p.tagsGuessed = p.Recipe.TsFile, false
	if in := p.inputs[0]; in.table.Roles != nil && p.Recipe.Converter == nil {
		p.keepRoles(in)
	}
	index := table.NewNameIndex(columnNames(p.columns))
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
			if i, err = index.Need("tags", name); err != nil {
				return nil, err
			}
			if i == chosen.Time || i == chosen.TimeOfDay || slices.Contains(chosen.Roles.Tags, i) {
				return nil, &Problem{Kind: table.BadSetting, Setting: "tags", Message: fmt.Sprintf("%q is already the time or a tag", name)}
			}
			if p.columns[i].open {
				p.columns[i].spec = &text
			}
		}
		chosen.Roles.Tags = append(chosen.Roles.Tags, i)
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
	export, ok := roles.IoTDBExport(columnNames(p.columns))
	if !ok || export.Device < 0 {
		return false
	}
	return p.sample.Rows == 0 || !roles.IsTreePath(string(p.sample.Columns[export.Device].AppendCell(nil, 0)))
}

// keepRoles carries over the roles that an input's file states.
func (p *planner) keepRoles(in *input) {
	settings, stored := &p.tsfile, in.table.Roles
	settings.Time, settings.Precision = cmp.Or(settings.Time, in.labels[stored.Time]), cmp.Or(settings.Precision, in.settings.TimeUnit)
	settings.Epoch = cmp.Or(settings.Epoch, "raw")
	if settings.Tags == nil {
		settings.Tags = []string{}
		for _, tag := range stored.Tags {
			if slices.Contains(columnNames(p.columns), in.columns[tag].Name) {
				settings.Tags = append(settings.Tags, in.labels[tag])
			}
		}
	}
	if stored.Tree {
		settings.Model = cmp.Or(settings.Model, "tree")
	} else if !strings.HasPrefix(settings.Model, "tree") {
		settings.Table = cmp.Or(settings.Table, in.table.Name)
	}
}

func (p *planner) chooseTime(index *table.NameIndex) (chosen *block.Series, err error) {
	settings := &p.tsfile
	chosen = &block.Series{TimeOfDay: -1}
	if settings.Time != "" {
		chosen.Time, err = index.Need("time", settings.Time)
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
		chosen.TimeOfDay, err = index.Need("time-of-day", settings.TimeOfDay)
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
func (p *planner) guessTags(index *table.NameIndex, chosen *block.Series) []string {
	tags := []string{}
	if export, ok := roles.IoTDBExport(columnNames(p.columns)); ok && p.tsfile.Model != "table" {
		if export.Device >= 0 {
			tags = append(tags, p.columns[export.Device].name)
		}
		return tags // its paths name the devices
	}
	if p.Shared != nil {
		return slices.DeleteFunc(append(tags, p.Shared.Tags...), func(name string) bool { return index.Find(name) < 0 })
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

// setRoles puts the roles in an input's Plan, as indexes of its written columns.
func (p *planner) setRoles(plan *block.Plan, chosen block.Series) {
	plan.Recipe.TsFile, plan.Series = p.tsfile, &chosen
	schema, first := plan.Written()
	written := format.Roles{Time: first[chosen.Time], Text: make([]bool, len(schema)), Precision: chosen.TimeSpec.Precision}
	for _, tag := range chosen.Roles.Tags {
		if tag >= 0 {
			tag = first[tag]
		}
		written.Tags = append(written.Tags, tag)
	}
	for i, c := range p.columns {
		if c.longText && i != chosen.TimeOfDay {
			written.Text[first[i]] = true
		}
	}
	chosen.Roles = written
}
