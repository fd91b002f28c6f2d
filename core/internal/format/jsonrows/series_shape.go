package jsonrows

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/format"
	"rowmill/core/recipe"
)

const (
	timeColumn = "time"
	mostTags   = 8
	// bulky is the size of an array that is too large to repeat in each row.
	bulky = 256
)

// unfolding is how a series becomes a table, from the records of root.
type unfolding struct {
	*series
	root *node
	// exploded has the lists that are taken apart before the series' own, outer ones first.
	exploded []*node
}

func (u *unfolding) name(n *node) string { return n.name(u.root) }

// explodeAbove adds the lists that a node lies in.
func (u *unfolding) explodeAbove(n *node) {
	if n == u.root {
		return
	}
	u.explodeAbove(n.parent)
	if n == n.parent.element() && !slices.Contains(u.exploded, n.parent) {
		u.exploded = append(u.exploded, n.parent)
	}
}

// unfold returns the Shape that brings a series out of the records of root.
func unfold(s *series, root *node, rivals []*series) format.Found {
	u := &unfolding{series: s, root: root}
	for _, n := range append([]*node{s.list}, s.beside...) {
		u.explodeAbove(n)
	}
	found := format.Found{Inner: s.label == nil, Tags: u.chooseTags()}
	shape := &found.Shape
	for _, list := range u.exploded {
		shape.Explode = append(shape.Explode, list.explodeKey(root))
	}
	if s.beside == nil {
		shape.Explode = append(shape.Explode, s.list.explodeKey(root))
	} else {
		shape.Zip = u.zipKeys()
	}
	if s.label != nil {
		found.Tags = append(found.Tags, u.name(s.label))
		for _, m := range s.list.item.members {
			if isValueKey(m.key) && m.item != nil && slices.Max(m.lengths) == 1 {
				shape.Explode = append(shape.Explode, u.name(m))
			}
		}
	}
	shape.LeaveOut = u.bulkyKeys(rivals)
	if s.byColumn {
		shape.ByColumn = new(true)
	}
	switch {
	case s.names != nil:
		shape.PlacesKey = u.name(s.names)
		if s.place >= 0 {
			found.Time = placeNames(s.names.first)[s.place]
			if s.byColumn && s.list.count > 1 && strings.Contains(string(s.names.first), `"labels"`) { // each frame has its own columns for the same times
				shape.Join = append(slices.Clip(found.Tags), found.Time)
			}
		} else if s.time != nil {
			found.Time = u.name(s.time)
		}
	case s.tuples || s.list.timed:
		found.Time, shape.Places = timeColumn, u.places()
	default:
		found.Time = u.name(s.time)
	}
	if s.beside == nil && s.time != nil && !slices.ContainsFunc(u.outer(), func(n *node) bool { return n.isTime(n.key) }) && shape.Places == nil {
		found.Time = "" // all of the readings' columns have their say, such as a date beside a time of day
	}
	if above := s.list.parent; above != nil && s.list == above.entry && slices.Contains(shape.Places, valueColumn) {
		names := dotted(u.name(above), keyColumn)
		shape.Pivot = recipe.PivotOn(names, valueColumn)
		found.Tags = slices.DeleteFunc(found.Tags, func(tag string) bool { return tag == names })
	}
	return found
}

// places names a time and its one value, or else just the time.
func (u *unfolding) places() []string {
	switch {
	case u.list.timed && u.list.entry.members == nil:
		return []string{timeColumn, valueColumn}
	case u.list.timed:
		return []string{timeColumn}
	}
	tuple := u.list
	if tuple.item.item != nil {
		tuple = tuple.item
	}
	names := make([]string, len(tuple.places))
	for i := range names {
		names[i] = placePrefix + strconv.Itoa(i+1)
		if len(names) == 2 {
			names[i] = valueColumn
		}
	}
	names[u.place] = timeColumn
	return names
}

// zipKeys names an object in place of its members, if they are all of it, since later records may have more.
func (u *unfolding) zipKeys() (keys []string) {
	for _, n := range u.beside {
		whole := u.name(n.parent) != "" && !slices.ContainsFunc(n.parent.members, func(m *node) bool { return m.count > 0 && !slices.Contains(u.beside, m) })
		if whole {
			n = n.parent
		}
		if !slices.Contains(keys, u.name(n)) {
			keys = append(keys, u.name(n))
		}
	}
	return keys
}

// outer returns what lies beside the series, in the records and in the lists around it.
func (u *unfolding) outer() (nodes []*node) {
	visit := func(n *node) {
		if n != u.list && n != u.names && !slices.Contains(u.beside, n) && !slices.Contains(u.exploded, n) {
			nodes = append(nodes, n)
		}
	}
	u.root.within(visit)
	for _, list := range u.exploded {
		list.element().within(visit)
	}
	return nodes
}

// bulkyKeys returns the other series and the long arrays, which would be repeated in every row.
func (u *unfolding) bulkyKeys(rivals []*series) (keys []string) {
	for _, n := range u.outer() {
		isRival := slices.ContainsFunc(rivals, func(s *series) bool { return s.list == n || slices.Contains(s.beside, n) })
		if n.isList() && (isRival || n.size > bulky*n.count) {
			keys = append(keys, u.name(n))
		}
	}
	return keys
}

// chooseTags returns the outer columns that name a series: its labels, or else
// what is called a device or the like, or else an id or a name. It explodes the
// arrays that only wrap such a code.
func (u *unfolding) chooseTags() (tags []string) {
	for _, list := range u.exploded {
		if list.entry != nil {
			tags = append(tags, dotted(u.name(list), keyColumn))
		}
	}
	var byRank [4][]*node
	for _, n := range u.outer() {
		if rank := tagRank(n); rank >= 0 {
			byRank[rank] = append(byRank[rank], n)
		}
	}
	chosen := byRank[0]
	for _, nodes := range byRank[1:] {
		enough := slices.ContainsFunc(chosen, func(n *node) bool { return leafOf(n).varies() })
		for _, n := range nodes {
			if !enough && len(chosen) < len(byRank[0])+mostTags && !slices.ContainsFunc(chosen, func(m *node) bool { return saysTheSame(leafOf(m), leafOf(n)) }) {
				chosen = append(chosen, n)
			}
		}
	}
	for _, list := range u.exploded {
		if list.item != nil && slices.Max(list.lengths) > 1 && !slices.ContainsFunc(chosen, func(n *node) bool { return n.isUnder(list) && leafOf(n).varies() }) {
			chosen = append(chosen, u.keyOf(list.item)...)
		}
	}
	if chosen == nil { // another file may be of another place
		chosen = slices.DeleteFunc(u.outer(), func(n *node) bool { return n.numbers == 0 || !isCoordinate(n.key) })
	}
	for _, n := range chosen {
		u.explodeAbove(leafOf(n))
		tags = append(tags, u.name(leafOf(n)))
	}
	return tags
}

// keyOf returns an id that differs among the objects of a list, if they have one,
// perhaps in an array that only wraps it.
func (u *unfolding) keyOf(object *node) (found []*node) {
	var visit func(*node)
	visit = func(n *node) {
		if n.item != nil && n != u.list && slices.Max(n.lengths) == 1 && !u.list.isUnder(n) {
			n.item.within(visit)
		} else if rank := tagRank(n); found == nil && rank >= 0 && n.varies() {
			found = []*node{n}
		}
	}
	object.within(visit)
	return found
}

// leafOf returns the value in an array that only wraps one, as [{"value": "0333"}] does, or else the node.
func leafOf(n *node) *node {
	if n.item != nil && slices.Max(n.lengths) == 1 && n.item.member(valueColumn) != nil {
		return n.item.member(valueColumn)
	}
	return n
}

// tagRank says how surely an outer value names a series, from 0, or is -1.
func tagRank(n *node) int {
	leaf, key, outer := leafOf(n), strings.ToLower(n.key), strings.ToLower(n.parent.key)
	isKey := key == "id" || strings.HasSuffix(key, "_id") || strings.HasSuffix(n.key, "Id") || strings.HasSuffix(n.key, "ID") || strings.HasSuffix(key, "code") || strings.HasSuffix(key, "name")
	owns := func(key string) bool {
		return slices.ContainsFunc([]string{"device", "station", "sensor", "site", "host", "symbol", "target", "metric", "variable", "parameter", "channel", "entity", "series"},
			func(noun string) bool { return key == noun || isKey && strings.HasPrefix(key, noun) })
	}
	switch {
	case leaf.scalars == 0 || leaf.isTime(n.key):
		return -1
	case slices.Contains([]string{"metric", "tags", "labels", "dimensions"}, outer):
		return 0
	case owns(key) || isKey && owns(outer) && leaf.varies():
		return 1
	case !leaf.varies():
		return -1
	case isKey || key == "label" || isCoordinate(key):
		return 2
	case leaf.numbers == 0 && !leaf.repeats():
		return 3
	}
	return -1
}

func isCoordinate(key string) bool {
	return slices.Contains([]string{"lat", "lon", "latitude", "longitude"}, strings.ToLower(key))
}

// saysTheSame reports whether two texts that vary part the series alike.
func saysTheSame(a, b *node) bool {
	if len(a.values) != len(b.values) || !a.varies() || a.numbers > 0 && b.numbers > 0 || b.key == valueColumn {
		return false
	}
	for i := range a.values {
		if slices.Index(a.values, a.values[i]) != slices.Index(b.values, b.values[i]) {
			return false
		}
	}
	return true
}

// zonesOf returns the offset that a document states for its times, and, as a line
// above a table would, the zone that it names, which may be only that of a place.
func zonesOf(top *node) (offset string, named []string) {
	top.within(func(n *node) {
		key := strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(n.key))
		switch {
		case n.scalars == 0 || n.varies():
		case key == "utcoffsetseconds":
			if seconds, err := strconv.Atoi(n.values[0]); err == nil {
				offset = time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00")
			}
		case (key == "tz" || strings.HasSuffix(key, "timezone")) && n.numbers == 0 && named == nil:
			named = []string{"Time zone: " + n.values[0]}
		}
	})
	return offset, named
}

// isFeature reports whether records are GeoJSON's features.
func isFeature(record *node) bool {
	kind, geometry := record.member("type"), record.member("geometry")
	return kind != nil && slices.Contains(kind.values, "Feature") && geometry != nil && geometry.member("type") != nil
}
