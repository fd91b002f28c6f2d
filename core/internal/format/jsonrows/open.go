package jsonrows

import (
	"cmp"
	"encoding/json/v2"
	"errors"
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
	if t.Settings.Names != nil || t.Found.Shape.IsSet() {
		guesses = slices.DeleteFunc(guesses, func(g table.Guess) bool { return g.Setting == "" }) // on the names of places
	}
	rejects := t.Settings
	rejects.RecordsKey, rejects.Header = wholeObject, nil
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

// look sketches the input, given what Inspect made of it, and reports whether series may be sought.
func (in *opening) look(shape Shape, err error) bool {
	if in.Recipe.Converter != nil {
		return false
	}
	if problem, ok := errors.AsType[*table.Problem](err); ok && problem.Setting != keySetting {
		return false
	} else if ok && problem.Kind == table.BadSetting {
		in.wanted, in.Input.RecordsKey = in.Input.RecordsKey, ""
		shape, _, err = Inspect(in.head, in.whole, "")
	}
	start := skipSpace(in.head, 0)
	if start == len(in.head) {
		return false
	}
	inObject := err != nil || shape.Path != nil
	alone := !inObject && !shape.Array && in.whole && skipSpace(in.head, skim(in.head, start).end) == len(in.head)
	in.free = in.head[start] == '{' && in.Input.RecordsKey == "" && (inObject || alone)
	if in.free || inObject {
		shape = Shape{Start: start}
	}
	in.sketch(shape, nil)
	return true
}

// sketch sums up the first records.
func (in *opening) sketch(shape Shape, maps map[string]bool) {
	s := sketcher{left: sketchValues, maps: maps}
	in.top, in.shape = new(node), shape
	for i := shape.Start; in.top.count < sketchItems && i < len(in.head) && in.head[i] != ']' && s.left > 0; {
		e := skim(in.head, i)
		if e.end > i && (e.closed || in.top.count == 0 && e.short(in.head)) {
			in.cut = !e.closed
			s.add(in.top, in.head[i:e.end], 0)
		}
		if !e.closed {
			return
		}
		i = skipComma(in.head, e.end)
	}
}

// find returns the settings that bring the input's series out, if it has one.
func (in *opening) find() (f finding, err error) {
	f.input = in.Input
	root := in.top
	if key := in.Input.RecordsKey; key != "" && key != wholeObject {
		root = listAt(root, key)
		if root == nil {
			return f, nil
		}
		return in.findUnder(root)
	}
	if features := root.member("features"); in.free && features != nil && features.item != nil && isFeature(features.item) && in.wanted == "" {
		return in.findUnder(features)
	}
	if in.cut && !in.free && in.toSeries && len(in.head) < in.MaxRecord/2 && in.top.item == nil {
		return f, ErrShort // arrays side by side show only in a whole record
	}
	if root.item != nil && root.item.scalars > 0 {
		return in.findHeader(), nil
	}
	return in.findIn(nil)
}

// listAt returns the array under a dotted key.
func listAt(top *node, key string) (list *node) {
	top.within(func(n *node) {
		if n.item != nil && n.name(top) == key {
			list = n
		}
	})
	return list
}

// findUnder is find for the records of an array in the top object.
func (in *opening) findUnder(records *node) (finding, error) {
	if s := seriesOf(records); s != nil && s.tuples {
		return in.settle(s, nil), nil
	}
	f, err := in.findIn(records)
	if f.input.RecordsKey == "" {
		f.input.RecordsKey, f.sure = records.name(in.top), !f.Shape.IsSet()
	}
	return f, err
}

// findIn chooses among the series in the records of an array, or if that is nil of the top.
func (in *opening) findIn(records *node) (f finding, err error) {
	root := in.top
	if records != nil {
		root = records.item
	}
	all := findSeries(root)
	likely := likeliest(slices.Clone(all), root, records != nil || !in.free)
	if in.wanted != "" {
		likely = slices.DeleteFunc(slices.Clone(all), func(s *series) bool { return s.holder().name(in.top) != in.wanted })
	}
	if len(likely) > 1 {
		if object := sharedObject(likely); object != nil && !in.maps[object.route()] {
			in.maps = map[string]bool{object.route(): true}
			in.sketch(in.shape, in.maps)
			return in.find()
		}
		return f, in.whichSeries(likely)
	}
	f.input = in.Input
	if len(likely) == 1 {
		f = in.settle(likely[0], all)
	}
	if records := in.recordsOf(f.input.RecordsKey, root); isFeature(records) {
		f.Shape.Geometry, f.text = "geometry", cmp.Or(f.text, "Each feature's geometry as one column of WKT")
	}
	return f, nil
}

func (in *opening) recordsOf(key string, otherwise *node) *node {
	if list := listAt(in.top, key); list != nil && key != "" {
		return list.item
	}
	return otherwise
}

// whichSeries asks an output that needs times to choose. Others do without.
func (in *opening) whichSeries(all []*series) error {
	if !in.toSeries || in.isStated() {
		return nil
	}
	problem := &table.Problem{Kind: table.Question, Setting: keySetting, Message: "the JSON has several series, each with times of its own"}
	var keys []string
	for _, s := range all[:min(len(all), mostListed)] {
		key := s.holder().name(in.top)
		keys, problem.Choices = append(keys, key), append(problem.Choices, table.Choice{Value: key, Label: "a row for each time of " + quote(key)})
	}
	problem.Remedy = "set " + keySetting + " to " + list(keys, " or ")
	return problem
}

// settle returns the settings for a series. Its records are those of the
// outermost array, so that they stream.
func (in *opening) settle(s *series, all []*series) finding {
	f, root := finding{input: in.Input}, in.top
	var outermost *node
	for n := s.list; n != nil; n = n.parent {
		if n.isList() {
			outermost = n
		}
	}
	named := in.Input.RecordsKey != "" && in.Input.RecordsKey != wholeObject
	direct := outermost == s.list
	// Labels beside bare pairs would be lost with the rest of the object.
	keepsLabels := direct && s.tuples && s.names == nil && !named && !in.cut && len(s.list.parent.members) > 1
	if in.free || named {
		f.input.RecordsKey = wholeObject
		if outermost.item != nil && (!direct || s.beside == nil && !keepsLabels && s.list.item.scalars == 0) {
			f.input.RecordsKey, root = outermost.name(in.top), outermost.item
		}
	}
	f.sure = in.wanted != "" || direct && s.names != nil && (in.free || named)
	if root == s.list.item {
		if s.tuples && in.Input.Names == nil {
			f.input.Names = (&unfolding{series: s}).ownNames()
		}
		return f
	}
	f.Found = unfold(s, root, slices.DeleteFunc(slices.Clone(all), func(other *series) bool { return other == s }))
	f.text = "A row for each element of " + quote(cmp.Or(s.list.name(root), "the record"))
	if s.beside != nil {
		f.text = "A row for each position in " + list(f.Shape.Zip, ", ")
	}
	return f
}

// ownNames names the places of tuples that are records themselves.
func (u *unfolding) ownNames() []string {
	if u.names != nil {
		return table.UniqueNames(placeNames(u.names.first))
	}
	return u.places()
}

// findHeader finds a first array of names above arrays that have times.
func (in *opening) findHeader() finding {
	f := finding{input: in.Input}
	if names := placeNames(in.top.first); in.Input.Header == nil && in.Input.Names == nil && len(names) > 0 && in.top.count > 1 {
		isWord := func(p *node) bool { return len(p.values) > 0 && p.values[0] != "" && !isDigit(p.values[0][0]) }
		headsTimes := func(p *node) bool { return p.scalars > 1 && p.writtenTimes+p.epochs == p.scalars-1 }
		if !slices.ContainsFunc(in.top.places, func(p *node) bool { return !isWord(p) }) && slices.ContainsFunc(in.top.places, headsTimes) {
			f.input.Header, f.text = new(true), "The first array as the names of the columns"
		}
	}
	return f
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
	if shape.Start = next; settings.Names == nil {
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
		if !isFeature(in.recordsOf(f.input.RecordsKey, new(node))) {
			return false
		}
		t.Settings.RecordsKey = f.input.RecordsKey
		return true
	}
	if in.wanted != "" && !f.sure {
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
		t.Guesses = append(t.Guesses, table.Guess{Setting: "explode", Text: text})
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
		if flag.Flag != "header" {
			args = args[1:]
			flag.Value = args[0]
		}
		o.Flags = append(o.Flags, flag)
	}
	return o
}
