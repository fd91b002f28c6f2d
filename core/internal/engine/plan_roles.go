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
)

// chooseRoles finds the time and the tags, as indexes of the planner's columns.
func (p *planner) chooseRoles() (*block.Series, error) {
	p.tsfile, p.time, p.tagsGuessed = p.Recipe.TsFile, roles.Time{}, false
	if in := p.inputs[0]; in.table.Roles != nil && p.Recipe.Converter == nil {
		p.keepRoles(in)
	}
	index := table.NewNameIndex(columnNames(p.columns))
	err := p.findTime(index)
	if err != nil {
		return nil, err
	}
	chosen := &block.Series{Time: p.time.Column, TimeOfDay: p.time.TimeOfDay}
	for _, part := range p.time.Parts {
		chosen.Parts = append(chosen.Parts, part.Column)
	}
	if p.tsfile.Model == "" && p.namesNoPaths() {
		p.tsfile.Model = "table"
	}
	if p.tsfile.Tags == nil {
		p.tsfile.Tags = p.guessTags(index)
		text := "No column is a tag."
		if len(p.tsfile.Tags) > 0 {
			text = "The tags, which tell devices apart, are " + strings.Join(p.tsfile.Tags, ", ") + "."
		}
		p.guesses = append(p.guesses, table.Guess{Setting: "tags", Text: text})
	}
	p.addConstantTags()
	for _, name := range p.tsfile.Tags {
		i := -1
		if _, constant := p.tsfile.ConstantTags[name]; !constant {
			if i, err = index.Need("tags", name); err != nil {
				return nil, err
			}
			if slices.Contains(p.time.Columns(), i) || slices.Contains(chosen.Tags, i) {
				return nil, &Problem{Kind: table.BadSetting, Setting: "tags", Message: fmt.Sprintf("%q is already the time or a tag", name)}
			}
		}
		chosen.Tags = append(chosen.Tags, i)
	}
	return chosen, nil
}

// addConstantTags puts those that the tags do not list before them.
func (p *planner) addConstantTags() {
	constants := maps.Clone(p.tsfile.ConstantTags)
	listed := table.NewNameIndex(p.tsfile.Tags)
	for name, value := range p.tsfile.ConstantTags {
		if i := listed.Find(name); i >= 0 { // as the tags spell it
			delete(constants, name)
			constants[p.tsfile.Tags[i]] = value
		}
	}
	p.tsfile.ConstantTags = constants
	unlisted := slices.DeleteFunc(slices.Sorted(maps.Keys(p.tsfile.ConstantTags)), func(name string) bool { return listed.Find(name) >= 0 })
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
	if settings.Finer == "" && (stored.Precision == table.Micros || stored.Precision == table.Nanos) {
		settings.Precision = cmp.Or(settings.Precision, stored.Precision.String())
	}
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

// guessTags returns the names of the columns that tell devices apart.
func (p *planner) guessTags(index *table.NameIndex) []string {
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
	for _, i := range roles.ChooseTags(sample, p.time, p.knownRoles(index), p.factsOf(p.inputs[0]).conventions) {
		tags = append(tags, p.columns[i].name)
	}
	return tags
}

// knownRoles returns the tags that the first input's format has found, and the
// columns that rows past the sample may have shown to be readings.
func (p *planner) knownRoles(index *table.NameIndex) (known roles.Known) {
	for _, name := range p.inputs[0].table.Found.Tags {
		if i := index.Find(name); i >= 0 && !slices.Contains(p.time.Columns(), i) {
			known.Tags = append(known.Tags, i)
		}
	}
	for i := range p.columns {
		if evidence := p.allEvidence(i); evidence.HasReadings() {
			known.Readings = append(known.Readings, i)
		}
	}
	return known
}

// setRoles puts the roles in an input's Plan, as indexes of its written columns.
func (p *planner) setRoles(plan *block.Plan, chosen block.Series) {
	plan.Recipe.TsFile, plan.Series = p.tsfile, &chosen
	schema, first := plan.Written()
	written := format.Roles{Time: first[chosen.Time], Text: make([]bool, len(schema)), Precision: chosen.TimeSpec.Precision}
	for _, tag := range chosen.Tags {
		if tag >= 0 {
			tag = first[tag]
		}
		written.Tags = append(written.Tags, tag)
	}
	for i, c := range p.columns {
		if c.longText && !chosen.Completes(i) {
			written.Text[first[i]] = true
		}
	}
	chosen.Roles = written
}
