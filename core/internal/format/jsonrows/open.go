package jsonrows

import (
	"encoding/json/v2"
	"errors"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// opening is an input whose records, and the series in them, are being found.
type opening struct {
	format.Options
	head  []byte
	whole bool
	// toSeries says that the output needs times, and so takes what is found unasked.
	toSeries bool

	// top sums up the records, or the one object that they may be in: then free is set.
	top  *node
	free bool
	// It was made from a shape, with some objects as maps. cut says that the head ends in the first record.
	shape Shape
	maps  map[string]bool
	cut   bool
	// wanted is a records key that names no array, and so may name a series.
	wanted string
}

// finding is settings that give a better table.
type finding struct {
	format.Found
	input recipe.Input
	// sure says that it suits any output, since no other reading makes sense.
	sure bool
	text string
}

// setting is the one that does most of it.
func (f *finding) setting() string {
	switch {
	case f.Shape.Zip != nil:
		return "zip"
	case f.Shape.Explode != nil:
		return "explode"
	case f.Shape.Geometry != "":
		return "geometry"
	}
	return "header"
}

func open(head []byte, whole bool, o format.Options) (*format.Table, error) {
	output, _ := format.Output(o.Recipe.Output.Format)
	in := &opening{Options: o, head: head, whole: whole, toSeries: output != nil && output.Write.Series}
	if in.Input.RecordsKey == "" && in.topIsRecord() {
		in.Input.RecordsKey = wholeObject
	}
	shape, guesses, err := Inspect(head, whole, in.Input.RecordsKey)
	if errors.Is(err, ErrShort) {
		return nil, err
	}
	t := &format.Table{Settings: in.Input, RejectsExtension: ".jsonl"}
	if in.look(shape, err) {
		f, findErr := in.find()
		if findErr != nil {
			return nil, findErr
		}
		// A series that leaves nothing out answers the question of where the records are.
		f.sure = f.sure || err != nil && f.Inner && f.input.RecordsKey == wholeObject && f.Shape.LeaveOut == nil && in.wanted == ""
		if in.use(f, t) {
			shape, guesses, err = Inspect(head, whole, t.Settings.RecordsKey)
		}
		if in.toSeries {
			t.Found.Zone, t.Preamble = zonesOf(in.top)
		}
	}
	if err == nil && recipe.Is(t.Settings.Header) && shape.Opener == '[' {
		err = in.takeHeader(&shape, &t.Settings)
	}
	if err != nil {
		return nil, err
	}
	names, around := slices.Sorted(maps.Keys(in.Input.Around)), in.Input.Around
	if in.toSeries && in.top != nil && shape.Path != nil {
		names, around = in.labelsAround(shape.Key)
		guesses = in.tellKept(shape.Key, names, guesses)
	}
	if names != nil {
		t.Columns, t.Labels, t.Found.Tags = table.TextSchema(names), names, slices.Concat(names, t.Found.Tags)
	}
	for _, name := range names {
		shape.Labels = append(shape.Labels, around[name])
	}
	if t.Settings.Names != nil || t.Found.Shape.IsSet() {
		guesses = slices.DeleteFunc(guesses, func(g table.Guess) bool { return g.Setting == "" }) // on the names of places
	}
	rejects := t.Settings
	rejects.RecordsKey, rejects.Header, rejects.Around = wholeObject, nil, around
	t.Guesses, t.RejectsSettings, t.HeaderStart, t.Start = append(guesses, t.Guesses...), &rejects, shape.Start, shape.Start
	t.Layout, err = json.Marshal(shape)
	return t, err
}

// topIsRecord reports whether an object at the top is a record whatever it holds:
// it is a line of JSON Lines, or a stage names one of its keys.
func (in *opening) topIsRecord() bool {
	start := skipSpace(in.head, 0)
	if peek(in.head, start) != '{' {
		return false
	}
	_, extension := table.SplitName(in.Name)
	if slices.Contains(linesExtensions, strings.ToLower(extension)) && lineEnd(in.head, start) >= skim(in.head, start).end {
		return true
	}
	keys := slices.Concat(in.Recipe.Shape.Explode, in.Recipe.Shape.Zip)
	if len(keys) == 0 {
		return false
	}
	first := ColumnOf(keys[0])
	return first == Members || slices.ContainsFunc(outlineOf(in.head, start).members, func(m member) bool { return strings.HasPrefix(m.key()+".", first+".") })
}

// takeHeader takes the first record for the names of the places.
func (in *opening) takeHeader(shape *Shape, settings *recipe.Input) error {
	e := skim(in.head, shape.Start)
	next := skipComma(in.head, e.end)
	if next == len(in.head) && !in.whole {
		return ErrShort
	}
	names := placeNames(in.head[shape.Start:e.end])
	if names == nil {
		return &table.Problem{Kind: table.BadSetting, Setting: "header", Message: "the first JSON record is not an array of names"}
	}
	shape.Start = next
	if settings.Names == nil {
		settings.Names = table.UniqueNames(names)
	}
	return nil
}

// isStated reports whether the Recipe itself says which arrays make rows.
func (in *opening) isStated() bool {
	return in.Recipe.Shape.Explode != nil || in.Recipe.Shape.Zip != nil
}

// use gives a Table a finding, or offers it. It reports whether the settings have changed.
func (in *opening) use(f finding, t *format.Table) bool {
	stated := in.Recipe.Shape
	if in.isStated() {
		if slices.Equal(stated.Explode, f.Shape.Explode) && slices.Equal(stated.Zip, f.Shape.Zip) {
			t.Found = format.Found{Time: f.Time, Tags: f.Tags, Inner: f.Inner}
		}
		return false
	}
	offered := recipe.Recipe{Shape: f.Shape, Input: recipe.Input{RecordsKey: f.input.RecordsKey, Names: f.input.Names, Header: f.input.Header}}
	if !f.sure && (!in.toSeries || in.namesOuterTime()) {
		if f.text != "" && (stated.Geometry == "" || f.Inner) {
			t.Found.Offer = offer(f.text, offered)
		}
		if f.Shape.Explode != nil || f.Shape.Zip != nil {
			t.Guesses = append(t.Guesses, table.Guess{Setting: f.setting(), Text: "The records hold a series, which can also be read as a" + f.text[1:] + "."})
		}
		if !isFeature(in.recordsOf(f.input.RecordsKey, new(node))) {
			return false
		}
		t.Settings.RecordsKey = f.input.RecordsKey
		return true
	}
	if in.wanted != "" && !f.sure { // the key names nothing
		return false
	}
	t.Settings, t.Found = f.input, f.Found
	if f.Shape.IsSet() {
		t.Found.Shape = recipe.Merge(recipe.Recipe{Shape: f.Shape}, recipe.Recipe{Shape: stated}).Shape
	}
	if f.text != "" {
		text := f.text + "."
		if len(f.Shape.LeaveOut) > 0 {
			text += " Left out: " + list(f.Shape.LeaveOut, ", ") + "."
		}
		t.Guesses = append(t.Guesses, table.Guess{Setting: f.setting(), Text: text})
	}
	// An unchanged key is left to be found again, so that a rival past the head is still asked.
	if plain, _, err := Inspect(in.head, in.whole, ""); err == nil && in.Input.RecordsKey == "" && plain.Key == f.input.RecordsKey {
		t.Settings.RecordsKey = ""
	}
	return true
}

// namesOuterTime reports whether the Recipe takes the time from the records themselves.
func (in *opening) namesOuterTime() bool {
	found, time := false, in.Recipe.TsFile.Time
	visit := func(root *node) {
		root.within(func(n *node) { found = found || n.scalars > 0 && recipe.SameName(n.name(root), time) })
	}
	visit(in.top)
	in.top.within(func(n *node) {
		if n.item != nil && in.free {
			visit(n.item)
		}
	})
	return time != "" && found
}

func offer(text string, r recipe.Recipe) *format.Offer {
	o := &format.Offer{Text: text, Recipe: r}
	for args, _ := r.Flags(); len(args) > 0; args = args[1:] {
		flag := format.Flag{Flag: strings.TrimPrefix(args[0], "--"), Value: "true"}
		if flag.Flag != "header" && flag.Flag != "by-column" {
			args = args[1:]
			flag.Value = args[0]
		}
		o.Flags = append(o.Flags, flag)
	}
	return o
}
