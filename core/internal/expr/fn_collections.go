package expr

import (
	"encoding/hex"
	"strings"

	"rowmill/core/internal/expr/javaregex"
)

const notList = "is not a list"

func collectionFunctions() []definition {
	return []definition{
		{names: "list", params: "values...", summary: "A list of the values, nulls included.", example: "list(1, 2)", result: "1,2",
			operation: takingNull(list), bind: func(k call) *mistake { k.shape = k.anyArgument().listed(); return nil }},
		{names: "listItem", params: "list, index", summary: "The item at an index from 0. Out of range fails.",
			example: "listItem(list('a', 'b'), 1)", result: "b", operation: passingNull(listItem), bind: givesAnItem},
		{names: "parseList", params: "type, text, delimiter?",
			summary: "Splits at a regular expression, or at commas, and reads each trimmed item as string, int, long, float, double, boolean, bytes, uuid or date.",
			example: "parseList('double', '1; 2', ';')", result: "1.0,2.0", takesText: everyArgument, bind: bindParseList},
		{names: "parseMap", params: "types, text, arrow?, delimiter?",
			summary: "Splits into pairs as parseList does, and each pair at another regular expression, or at ->.",
			example: "parseMap('string->int', 'a=1;b=2', '=', ';')", result: "a->1,b->2", takesText: everyArgument, bind: bindParseMap},
		{names: "mapValue", params: "map, key", summary: "The value of a key, or null. The key's type must match.",
			example: "mapValue(parseMap('int->string', '1->a'), 1)", result: "a", operation: passingNull(mapValue), bind: givesAnItem},
		{names: "transformListItems", params: "list, expression", summary: "Applies a quoted expression to each item, which it calls $0.",
			example: "transformListItems(list('a', 'b'), 'uppercase($0)')", result: "A,B", bind: bindTransform},
	}
}

func givesAnItem(k call) *mistake {
	k.shape = k.args[0].shape.item()
	return nil
}

func list(m *machine, args []value) value {
	start := len(m.items)
	m.items = append(m.items, args...)
	for _, v := range args {
		m.limit -= m.weight(v)
	}
	return m.itemsSince(kindList, start)
}

// weight is the room that an item takes beyond its place in a list: a text is
// printed once for each time that it is listed.
func (m *machine) weight(item value) int {
	if item.is(kindText | kindBytes | kindJSON) {
		return len(m.bytes(item))
	}
	return 0
}

func listItem(m *machine, args []value) value {
	list, index := args[0], args[1]
	switch {
	case list.kind != kindList:
		return m.fail(list, notList)
	case !m.isIndex(index):
		return m.fail(index, notInt)
	case index.bits >= uint64(len(m.contents(list))):
		return m.fail(index, "is not an index of the list")
	}
	return m.contents(list)[index.bits]
}

func mapValue(m *machine, args []value) value {
	if args[0].kind != kindMap {
		return m.fail(args[0], "is not a map")
	}
	for pairs := m.contents(args[0]); len(pairs) > 0; pairs = pairs[2:] {
		if m.same(pairs[0], args[1]) {
			return pairs[1]
		}
	}
	return value{}
}

// itemType is how parseList and parseMap read an item.
type itemType struct {
	kind kind
	read unaryFunc
}

func (k call) itemType(name string) (itemType, *mistake) {
	name = strings.TrimSpace(name)
	switch strings.ToLower(name) {
	case "string", "str":
		return itemType{kindText, func(_ *machine, v value) value { return v }}, nil
	case "bytes":
		return itemType{kindBytes, stringToBytes}, nil
	case "uuid":
		return itemType{kindText, readUUID}, nil
	case "date":
		return itemType{k.c.timeKinds(kindTime), readISODate}, nil
	}
	if cast := castNamed(strings.ToLower(name)); cast != nil {
		return itemType{cast.gives, cast.unary}, nil
	}
	remedy := suggest(name, append([]string{"bytes", "uuid", "date"}, castNames...), "")
	return itemType{}, k.mistake(0, name, remedy, "there is no item type %q", name)
}

func readUUID(m *machine, v value) value {
	var id [16]byte
	if text := m.bytes(v); len(text) == 36 && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		m.scratch = m.scratch[:0]
		for i, c := range text {
			if i != 8 && i != 13 && i != 18 && i != 23 {
				m.scratch = append(m.scratch, c)
			}
		}
		if _, err := hex.Decode(id[:], m.scratch); err == nil {
			return m.newUUID(id)
		}
	}
	return m.fail(v, "is not a UUID")
}

// split is Java's String.split, with each part trimmed.
func (m *machine) split(v value, delimiter *javaregex.Regex) value {
	if v.kind != kindText {
		return m.fail(v, notText)
	}
	text, start, from := m.bytes(v), len(m.items), 0
	matches := delimiter.Search(text)
	for matches.Next() {
		if end, next := matches.Bounds(); next > 0 {
			m.items, from = append(m.items, v.part(from, end)), next
		}
	}
	if err := matches.Err(); err != nil {
		return m.fail(v, err.Error())
	}
	m.items = append(m.items, v.part(from, len(text)))
	for len(m.items) > start && len(m.bytes(m.items[len(m.items)-1])) == 0 {
		m.items = m.items[:len(m.items)-1]
	}
	return m.itemsSince(kindList, start)
}

func (t itemType) readTrimmed(m *machine, part value) value {
	return t.read(m, m.narrow(part, trimControls))
}

func bindParseList(k call) *mistake {
	item, err := k.itemTypeAt(0)
	if err != nil {
		return err
	}
	delimiter, err := k.regex(2, ",")
	k.shape = shape{kinds: item.kind}.listed()
	k.operation = operation{main: 1, apply: func(m *machine, args []value) value {
		list := m.split(args[1], delimiter)
		if list.is(kindFault) {
			return list
		}
		items := m.contents(list)
		for i, part := range items {
			items[i] = item.readTrimmed(m, part)
			if items[i].is(kindFault) {
				return items[i]
			}
		}
		return list
	}}
	return err
}

// mapParser is a call of parseMap.
type mapParser struct {
	key, item        itemType
	arrow, delimiter *javaregex.Regex
	places           map[string]int // of keys among the items, for a large map
}

func bindParseMap(k call) (err *mistake) {
	types, err := k.text(0, "")
	if err != nil {
		return err
	}
	keyName, itemName, found := strings.Cut(types, "->")
	if !found {
		return k.mistake(0, types, "write them as 'string->int'", "%q is not the types of a map", types)
	}
	p := &mapParser{places: map[string]int{}}
	if p.key, err = k.itemType(keyName); err != nil {
		return err
	}
	if p.item, err = k.itemType(itemName); err != nil {
		return err
	}
	if p.arrow, err = k.regex(2, "->"); err != nil {
		return err
	}
	p.delimiter, err = k.regex(3, ",")
	k.shape, k.operation = shape{kinds: kindMap, items: p.item.kind, keys: p.key.kind, depth: 1}, operation{main: 1, apply: p.parse}
	return err
}

func (p *mapParser) parse(m *machine, args []value) value {
	pairs := m.split(args[1], p.delimiter)
	if pairs.is(kindFault) {
		return pairs
	}
	start, count := len(m.items), len(m.contents(pairs))
	clear(p.places)
	for _, pair := range m.contents(pairs) {
		end := len(m.items)
		parts := m.split(pair, p.arrow)
		if parts.is(kindFault) || len(m.contents(parts)) != 2 {
			return m.fail(pair, "is not a key and a value")
		}
		for i, t := range [...]itemType{p.key, p.item} {
			m.items[end+i] = t.readTrimmed(m, m.items[end+i])
			if m.items[end+i].is(kindFault) {
				return m.items[end+i]
			}
		}
		if place := p.find(m, start, end, count); place < end { // the last value wins
			m.items[place+1] = m.items[end+1]
			m.items = m.items[:end]
		}
	}
	return m.itemsSince(kindMap, start)
}

// find returns the first place from start on that holds the key at end.
func (p *mapParser) find(m *machine, start, end, pairs int) int {
	const fewEnoughToScan = 16
	key := m.items[end]
	if pairs <= fewEnoughToScan {
		for !m.same(m.items[start], key) {
			start += 2
		}
		return start
	}
	mark := len(m.text)
	m.write(key, asCell)
	spelled := m.text[mark:]
	m.text = m.text[:mark]
	if place, found := p.places[string(spelled)]; found {
		return place
	}
	p.places[string(spelled)] = end
	return end
}

// bindTransform compiles the item's expression to steps of its own, which run
// on one item at a time.
func bindTransform(k call) *mistake {
	if k.node.args[1].literal.kind != kindText {
		return k.mistake(1, k.name, "", "argument 2 of %s must be a quoted string", k.name)
	}
	inner := *k.c
	inner.steps, inner.inItem, inner.depth = nil, true, k.c.depth+1
	item := &step{shape: k.args[0].shape.item(), out: make([]value, 1)}
	inner.record = item
	root, err := (&parser{text: k.node.args[1].word, depth: inner.depth}).all((*parser).expression)
	var result *step
	if err == nil {
		result, _, err = inner.compile(root)
	}
	if err != nil {
		return k.mistake(1, err.word, err.remedy, "%s", err.message)
	}
	k.shape = result.shape.listed()
	room := make([]int, 1)
	k.operation = passingNull(func(m *machine, args []value) value {
		if args[0].kind != kindList {
			return m.fail(args[0], notList)
		}
		outer, name := m.room, m.running
		room[0] = m.limit - m.size()
		m.room = room
		defer func() { m.room, m.running, m.limit = outer, name, m.size()+room[0] }()
		list := m.reserve(kindList, len(m.contents(args[0])))
		for i, v := range m.contents(args[0]) {
			item.out[0] = v
			for _, s := range inner.steps {
				if !s.constant {
					s.run(m, 1)
				}
			}
			room[0] -= valueSize + m.weight(result.out[0])
			if room[0] < 0 || result.out[0].is(kindFault) {
				return result.out[0]
			}
			m.contents(list)[i] = result.out[0]
		}
		return list
	})
	return nil
}
