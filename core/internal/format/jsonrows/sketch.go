package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	// sketchItems is how many elements of an array are looked into, sketchKeys how
	// many keys of an object, and sketchValues how many values in all.
	sketchItems  = 64
	sketchKeys   = 512
	sketchValues = 100_000
	sketchDepth  = 16
)

// node sums up the values that the first records have in one place.
type node struct {
	key    string
	parent *node
	count  int
	size   int    // of all values, in bytes
	first  []byte // value

	objects int
	members []*node
	// entry sums up the values of an object whose keys are data, and timed says that they are times.
	entry *node
	timed bool

	// lengths has the length of each array, or of each object of entries.
	lengths []int
	item    *node
	places  []*node // the scalars at each position

	values               []string // the first scalars
	scalars, numbers     int
	writtenTimes, epochs int
}

// sketcher makes nodes.
type sketcher struct {
	left int
	// maps has the routes of the objects whose keys are names of series.
	maps map[string]bool
}

func (s *sketcher) add(n *node, value []byte, depth int) {
	s.left--
	if s.left < 0 || depth > sketchDepth || value[0] == 'n' {
		return
	}
	n.count, n.size = n.count+1, n.size+len(value)
	if n.first == nil {
		n.first = value
	}
	switch {
	case value[0] == '[':
		s.addArray(n, value, depth)
	case value[0] != '{':
		n.addScalar(value)
	case n.members == nil && (n.timed || hasTimeKeys(value)):
		n.timed = true
		fallthrough
	case len(s.maps) > 0 && s.maps[n.route()]:
		s.addEntries(n, value, depth)
	default:
		s.addObject(n, value, depth)
	}
}

func (s *sketcher) addArray(n *node, array []byte, depth int) {
	if n.item == nil {
		n.item = &node{parent: n}
	}
	length := 0
	for _, value := range membersOf(array) {
		if length < sketchItems {
			s.add(n.item, value, depth+1)
			if length == len(n.places) {
				n.places = append(n.places, new(node))
			}
			if c := value[0]; c != '{' && c != '[' && c != 'n' {
				n.places[length].addScalar(value)
			}
		}
		length++
	}
	n.lengths = append(n.lengths, length)
}

func (s *sketcher) addEntries(n *node, object []byte, depth int) {
	if n.entry == nil {
		n.entry = &node{parent: n}
	}
	length := 0
	for _, value := range membersOf(object) {
		if length < sketchItems {
			s.add(n.entry, value, depth+1)
		}
		length++
	}
	n.lengths = append(n.lengths, length)
}

func (s *sketcher) addObject(n *node, object []byte, depth int) {
	n.objects++
	place := 0
	for quoted, value := range membersOf(object) {
		key := unquote(quoted)
		if place >= len(n.members) || n.members[place].key != key {
			place = slices.IndexFunc(n.members, func(m *node) bool { return m.key == key })
		}
		if place < 0 && len(n.members) == sketchKeys {
			return
		} else if place < 0 {
			place, n.members = len(n.members), append(n.members, &node{key: key, parent: n})
		}
		s.add(n.members[place], value, depth+1)
		place++
	}
}

func unquote(value []byte) string {
	if value[0] != '"' {
		return string(value)
	}
	text, _ := jsontext.AppendUnquote(nil, value) // damage is the Reader's to report
	return string(text)
}

func (n *node) addScalar(value []byte) {
	const longest = 200
	n.scalars++
	if len(value) > longest {
		value = []byte(strconv.Itoa(len(value)) + " bytes")
	}
	text := unquote(value)
	if len(n.values) < 4*sketchItems {
		n.values = append(n.values, text)
	}
	number, err := strconv.ParseFloat(text, 64)
	if err == nil {
		n.numbers++
	}
	if err == nil && isEpoch(number) {
		n.epochs++
	} else if len(text) >= 6 && isDigit(text[0]) && writtenTime().MatchString(text) {
		n.writtenTimes++
	}
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// writtenTime matches the start of a date, in figures or with the name of its month.
var writtenTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([12]\d{3}[-/.]\d\d?[-/.]\d\d?|[12]\d{3}-[01]\d$|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ][12]\d{3}|(19|20)\d\d[01]\d[0-3]\d([T:_ ]?[0-2]\d[\d:.Z+-]*)?$)`)
})

// isEpoch reports whether a number counts seconds since 1970, or their thousandths
// and so on, for a time from 1980 to 2099.
func isEpoch(number float64) bool {
	for unit := 1.0; unit <= 1e9; unit *= 1000 {
		if number >= 3.2e8*unit && number < 4.1e9*unit {
			return true
		}
	}
	return false
}

// hasTimeKeys reports whether an object's first keys are all times.
func hasTimeKeys(object []byte) bool {
	if i := skipSpace(object, 1); !isDigit(peek(object, i+1)) {
		return false
	}
	var keys node
	for key := range membersOf(object) {
		keys.addScalar(key)
		if keys.scalars == 8 {
			break
		}
	}
	return keys.scalars > 0 && keys.writtenTimes+keys.epochs == keys.scalars
}

// mostly reports whether so many are nearly all of the node's scalars.
func (n *node) mostly(count int) bool { return n.scalars > 0 && count*10 >= n.scalars*9 }

// isTime reports whether the values are times. A count needs a key that says so.
func (n *node) isTime(key string) bool {
	return n.mostly(n.writtenTimes) && (!n.mostly(n.numbers) || timeRank(key) > 0) || n.mostly(n.writtenTimes+n.epochs) && timeRank(key) > 0
}

// timeRank is 2 for a key that means the time, 1 for one that mentions a time, and else 0.
func timeRank(key string) int {
	key = strings.ToLower(strings.Trim(key, "_@"))
	if slices.Contains([]string{"t", "ts", "dt", "time", "times", "timestamp", "timestamps", "date", "dates", "datetime", "date_time", "epoch"}, key) {
		return 2
	}
	if slices.Contains([]string{"x", "at", "key", "index", "start", "from", "labels"}, key) || strings.HasSuffix(key, "_at") || strings.HasSuffix(key, "_ts") ||
		mentions(key, "time", "date", "epoch", "unix", "stamp") {
		return 1
	}
	return 0
}

func mentions(key string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}

// isList reports whether the node is an array, or an object of entries.
func (n *node) isList() bool { return n.item != nil || n.entry != nil }

// element is a list's item or entry.
func (n *node) element() *node {
	if n.entry != nil {
		return n.entry
	}
	return n.item
}

// total counts the elements of all lists.
func (n *node) total() (sum int) {
	for _, length := range n.lengths {
		sum += length
	}
	return sum
}

func (n *node) member(key string) *node {
	if i := slices.IndexFunc(n.members, func(m *node) bool { return m.key == key }); i >= 0 {
		return n.members[i]
	}
	return nil
}

// within visits the members of an object, and those of the objects among them.
func (n *node) within(visit func(*node)) {
	for _, m := range n.members {
		visit(m)
		m.within(visit)
	}
}

// isUnder reports whether the node is another, or lies in it.
func (n *node) isUnder(other *node) bool {
	return n == other || n.parent != nil && n.parent.isUnder(other)
}

// route tells a place from all others.
func (n *node) route() string {
	if n.parent == nil {
		return ""
	}
	return n.parent.route() + "\x00" + n.key
}

// name is that of the node's column in the records of root, once every list above it is exploded.
func (n *node) name(root *node) string {
	if n == root {
		return ""
	}
	outer := n.parent.name(root)
	switch {
	case n != n.parent.element():
		return dotted(outer, n.key)
	case n.members == nil && (n == n.parent.entry || outer == ""):
		return dotted(outer, valueColumn)
	}
	return outer
}

// explodeKey is the key that explodes a list.
func (n *node) explodeKey(root *node) string {
	switch {
	case n.entry != nil:
		return dotted(n.name(root), Members)
	case n == root:
		return wholeObject
	}
	return n.name(root)
}

func dotted(outer, key string) string {
	if outer == "" {
		return key
	}
	return outer + "." + key
}

// varies reports whether the scalars differ.
func (n *node) varies() bool {
	return slices.ContainsFunc(n.values, func(value string) bool { return value != n.values[0] })
}

// repeats reports whether some scalar comes twice.
func (n *node) repeats() bool {
	return len(slices.Compact(slices.Sorted(slices.Values(n.values)))) < len(n.values)
}

// counts reports whether an array is 0, 1, 2 and so on.
func counts(array []byte) bool {
	var want []byte
	next := int64(0)
	for _, value := range membersOf(array) {
		want = strconv.AppendInt(want[:0], next, 10)
		if !bytes.Equal(want, value) {
			return false
		}
		next++
	}
	return true
}
