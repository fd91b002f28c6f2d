package jsonrows

import (
	"cmp"
	"errors"
	"slices"

	"rowmill/core/internal/table"
)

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
		if outermost.item != nil && (!direct || s.beside == nil && !s.byColumn && !keepsLabels && s.list.item.scalars == 0) {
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
