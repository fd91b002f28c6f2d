package jsonrows

import (
	"cmp"
	"slices"
	"strings"
)

// series is a list whose elements are readings, in one of the ways that services write them:
//
//	[{"t": …, "v": …}, …]             objects
//	[[t, v], …]                       tuples, perhaps with their names beside them
//	[[t, …], [v, …]]                  columns, with their names beside them
//	{"time": [t, …], "v": [v, …]}     arrays side by side
//	{"t": …, "of": [{"name": …, "v": …}, …]}   named values under each time
//	{"t": v, …}                       an object with times for keys
type series struct {
	list *node
	// time has the times, unless they are keys or there are none.
	time *node
	// beside has the arrays that are read side by side, list among them.
	beside []*node
	// names lists the names of the tuples' places. Without it, place is that of the time.
	tuples bool
	names  *node
	place  int
	// byColumn says that the list has an array for each place, not for each tuple.
	byColumn bool
	// label is set if the time is that of an outer record, and tells its values apart.
	label *node
	// measures says that there are numbers beside the times.
	measures bool
}

// holder is the node that stands for the series in a question.
func (s *series) holder() *node {
	if s.beside != nil && s.list.parent.parent != nil && s.list.parent.key != "" {
		return s.list.parent
	}
	return s.list
}

// isLong reports whether its lists have more than one reading, on the whole.
func (s *series) isLong() bool { return s.list.total() > len(s.list.lengths) }

// findSeries returns the series under a node, outer ones first.
func findSeries(n *node) (found []*series) {
	if s := seriesOf(n); s != nil {
		found = append(found, s)
	}
	if s := sideBySide(n); s != nil {
		found = append(found, s)
	}
	for _, inner := range append(slices.Clip(n.members), n.item, n.entry) {
		if inner != nil {
			found = append(found, findSeries(inner)...)
		}
	}
	return found
}

func seriesOf(n *node) *series {
	switch item := n.item; {
	case n.timed:
		return &series{list: n, measures: hasNumbers(n.entry, nil)}
	case item == nil:
	case item.objects > 0:
		if time := timeIn(item); time != nil {
			return &series{list: n, time: time, measures: hasNumbers(item, time)}
		}
	case item.item != nil && item.item.scalars > 0:
		return cmp.Or(columnsOf(n), tuplesOf(n, item))
	case n.key == valueColumn && slices.Max(n.lengths) == 2: // one pair, as for an instant
		return tuplesOf(n, n)
	}
	return nil
}

// timeIn returns the member of an object that is most likely its time.
func timeIn(object *node) (best *node) {
	object.within(func(m *node) {
		if m.isTime(m.key) && (best == nil || timeRank(m.key) > timeRank(best.key)) {
			best = m
		}
	})
	return best
}

func hasNumbers(n, time *node) bool {
	found := n.numbers > 0
	n.within(func(m *node) { found = found || m != time && m.numbers > m.epochs })
	return found
}

func tuplesOf(list, tuple *node) *series {
	s := &series{list: list, tuples: true, names: namesBeside(list, tuple.lengths[0])}
	s.place = slices.IndexFunc(tuple.places, func(p *node) bool { return p.isTime("time") })
	if s.place >= 0 {
		s.time = tuple.places[s.place]
	}
	s.measures = slices.ContainsFunc(tuple.places, func(p *node) bool { return p != s.time && p.numbers > 0 })
	if s.names == nil {
		if s.time == nil || len(tuple.places) < 2 || slices.Min(tuple.lengths) > sketchItems {
			return nil
		}
		return s
	}
	if index := list.parent.member("index"); index != nil && index.item != nil && !counts(index.first) {
		s.beside = []*node{index, list}
		if s.time == nil && index.item.isTime(index.key) {
			s.time = index.item
		}
	}
	return s
}

// namesBeside returns the array beside a list of tuples that names their so many places.
func namesBeside(list *node, places int) *node {
	if list.parent == nil {
		return nil
	}
	for _, m := range list.parent.members {
		if m != list && m.namesPlaces(places) {
			return m
		}
	}
	return nil
}

func (n *node) namesPlaces(places int) bool {
	key := strings.ToLower(n.key)
	return n.item != nil && !mentions(key, "type", "unit") &&
		mentions(key, "col", "field", "header", "name", "meta", "key", "label", "schema", "expression") && len(placeNames(n.first)) == places
}

// sideBySide finds an array of times among an object's members, and the arrays
// of its length: in that object, or else in those within it.
func sideBySide(object *node) *series {
	var times *node
	for _, m := range object.members {
		if m.item != nil && m.item.isTime(m.key) && (times == nil || timeRank(m.key) > timeRank(times.key)) {
			times = m
		}
	}
	if times == nil {
		return nil
	}
	s := &series{list: times, time: times.item}
	for _, m := range object.members {
		if tuples := seriesOf(m); tuples != nil && slices.Contains(tuples.beside, times) {
			return nil
		}
		s.take(m)
	}
	if len(s.beside) == 1 {
		s.takeWithin(object, true)
	}
	if len(s.beside) < 2 {
		return nil
	}
	return s
}

// take adds an array of values that is as long as that of the times.
func (s *series) take(n *node) {
	if n.item == nil || n.item.objects > 0 || n.item.item != nil || n.total() == 0 || slices.Contains(s.beside, n) {
		return
	}
	if !slices.ContainsFunc(n.lengths, func(length int) bool { return length > 0 && !slices.Contains(s.list.lengths, length) }) {
		s.beside, s.measures = append(s.beside, n), s.measures || n != s.list && n.item.numbers > 0
	}
}

// takeWithin takes the arrays in an object's objects and arrays of objects. Of the
// arrays with several objects, only one gives any: two would multiply each other.
func (s *series) takeWithin(object *node, mayBranch bool) (branched bool) {
	object.within(func(m *node) {
		s.take(m)
		if m.item == nil || m.item.objects == 0 {
			return
		}
		several, before := slices.Max(m.lengths) > 1, len(s.beside)
		if free := mayBranch && !branched; free || !several {
			deeper := s.takeWithin(m.item, free && !several)
			branched = branched || len(s.beside) > before && (several || deeper)
		}
	})
	return branched
}

// likeliest returns the series that may be what a document is about. Where the
// records of root are readings themselves, it may return none.
func likeliest(all []*series, root *node, records bool) []*series {
	time := cmp.Or(timeIn(root), root.member("time"), root.member("timestamp"))
	if records && time != nil && time.scalars > 1 {
		all = append([]*series{{list: root, time: time, measures: hasNumbers(root, time)}}, all...)
	}
	lost := map[*series]bool{}
	for i, outer := range all {
		for _, inner := range all[i+1:] {
			if outer.beside == nil && inner.list != outer.list && inner.list.isUnder(outer.list) {
				lost[inner] = lost[inner] || !inner.beats(outer)
				lost[outer] = lost[outer] || !lost[inner]
			}
		}
	}
	all = slices.DeleteFunc(all, func(s *series) bool { return lost[s] })
	for i, s := range all {
		all[i] = cmp.Or(namedValues(s, root), s)
	}
	if len(all) > 0 && all[0].list == root && !root.isList() {
		return nil
	}
	if len(all) > 1 && sharedObject(all) != nil {
		return all
	}
	for _, better := range []func(*series) bool{
		func(s *series) bool { return s.time != nil || s.list.timed },
		func(s *series) bool { return s.measures },
		(*series).isLong,
	} {
		if slices.ContainsFunc(all, better) {
			all = slices.DeleteFunc(all, func(s *series) bool { return !better(s) })
		}
	}
	return all
}

// namedValues returns the one array of names and numbers in readings that have no numbers themselves.
func namedValues(outer *series, root *node) *series {
	reading := cmp.Or(outer.list.item, root)
	if outer.measures || outer.time == nil || outer.tuples || outer.beside != nil || !outer.time.varies() {
		return nil
	}
	var found []*series
	reading.within(func(list *node) {
		if list.item == nil || timeIn(list.item) != nil {
			return
		}
		members := list.item.members
		label := slices.IndexFunc(members, func(m *node) bool { return m.scalars > m.numbers && m.repeats() })
		value := slices.IndexFunc(members, func(m *node) bool { return isValueKey(m.key) && cmp.Or(m.item, m).numbers > 0 })
		if label >= 0 && value >= 0 {
			found = append(found, &series{list: list, time: outer.time, label: members[label], measures: true})
		}
	})
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func isValueKey(key string) bool {
	return slices.Contains([]string{"value", "values", "val", "v"}, strings.ToLower(key))
}

// beats reports whether a series within another's readings is the one to take.
// Forecasts, whose times come again in each later reading, are not.
func (s *series) beats(outer *series) bool {
	if !s.isLong() || !s.measures {
		return false
	}
	isOwnTime := outer.time == nil || timeRank(outer.time.key) == 2 && outer.time.varies()
	return !isOwnTime || s.time != nil && !s.time.repeats()
}

// sharedObject returns the object that has one of some series under each of its
// keys, and nothing else, if they are alike.
func sharedObject(all []*series) *node {
	first := all[0]
	object := first.list.parent
	for object != nil && slices.ContainsFunc(all, func(s *series) bool { return !s.list.isUnder(object) }) {
		object = object.parent
	}
	if object == nil || len(object.members) != len(all) {
		return nil
	}
	likeness := func(i int) string {
		s := all[i]
		within, isUnder := strings.CutPrefix(s.list.route(), object.members[i].route())
		if !isUnder {
			return object.members[i].route()
		}
		for _, m := range slices.Concat(s.beside, s.list.element().members) {
			within += "\x01" + m.key
		}
		return within + string(s.list.first[:1])
	}
	for i := range all {
		if likeness(i) != likeness(0) {
			return nil
		}
	}
	return object
}
