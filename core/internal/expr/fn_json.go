package expr

import (
	"encoding/json/jsontext"
	"math"

	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
)

func jsonFunctions() []definition {
	return []definition{
		{names: "jsonPath", params: "path, json", summary: "What a quoted JSONPath finds: text, a number, a boolean, null or more JSON.",
			example: `jsonPath('$.a[1]', '{"a": [1, 2]}')`, result: "2", takesText: everyArgument, bind: bindJSONPath},
		{names: "jsonList", params: "type, array", summary: "A list of an array's elements other than null, read as by parseList.",
			example: `jsonList('double', '[1, null, "2"]')`, result: "1.0,2.0", takesText: everyArgument, bind: bindJSONList},
		{names: "jsonMap", params: "keyType, valueType, object", summary: "A map of an object's members, read likewise. A null value fails.",
			example: `jsonMap('string', 'int', '{"a": 1}')`, result: "a->1", takesText: everyArgument, bind: bindJSONMap},
		{names: "jsonToString json2string", params: "json", summary: "The JSON as text, without white space. Null fails.",
			example: "jsonToString(newJsonObject('a', 1))", result: `{"a":1}`, gives: kindText, takesText: everyArgument,
			operation: operation{onNull: nullFails, apply: toString}},
		{names: "mapToJson map2Json", params: "map", summary: "A map as the text of an object. Null fails.",
			example: "mapToJson(parseMap('string->int', 'a->1'))", result: `{"a":1}`, gives: kindText,
			operation: operation{onNull: nullFails, apply: mapToJSON}},
		{names: "jsonArrayToObject", params: "array", summary: "An object whose keys are the array's indexes.",
			example: "jsonArrayToObject('[7]')", result: `{"0":7}`, gives: kindJSON, takesText: everyArgument, operation: passingNull(arrayToObject)},
		{names: "newJsonObject", params: "keysAndValues...", summary: "An object of keys and values in turn, without those whose value is null.",
			example: "newJsonObject('a', 'x', 'b', null)", result: `{"a":"x"}`, gives: kindJSON, operation: defaulting(newJSONObject)},
		{names: "emptyJsonToNull", params: "json", summary: "Null for an empty array, and for an object that holds only nulls; otherwise the value.",
			example: "emptyJsonToNull(newJsonObject('a', 1))", result: `{"a":1}`, bind: givesAnArgument, operation: unary(emptyJSONToNull)},
	}
}

// toJSON returns an element, or a text that is JSON as one. An opener other than 0 is what it must start with.
func (m *machine) toJSON(v value, opener byte) value {
	if m.isBlank(v) {
		return missing
	}
	if v.kind == kindText && jsontext.Value(m.bytes(v)).IsValid() {
		v = m.narrow(v, trimControls)
		v.kind = kindJSON
	}
	switch {
	case v.kind != kindJSON:
		return m.fail(v, "is not JSON")
	case opener == '[':
		return jsonTypes["array"].read(m, v)
	case opener == '{':
		return jsonTypes["object"].read(m, v)
	}
	return v
}

func bindJSONPath(k call) *mistake {
	source, bad := k.text(0, "")
	if bad != nil {
		return bad
	}
	path, err := jsonpath.Compile(source)
	if err != nil {
		return k.mistake(0, source, "", "%v", err)
	}
	k.shape.kinds = kindJSON
	if path.IsDefinite() {
		k.shape.kinds |= kindText | kindBool | kindLong | kindDouble
	}
	k.operation = operation{main: 1, apply: func(m *machine, args []value) value {
		v := m.toJSON(args[1], 0)
		if v.kind == kindJSON {
			v = m.selectJSON(path, v)
		}
		if v.kind != kindJSON {
			return v
		}
		switch m.bytes(v)[0] {
		case '{', '[':
			return v
		case '"':
			return m.unquoted(v)
		case 't', 'f':
			return isTrue(m, v)
		}
		number, _ := m.numeral(v)
		return number
	}}
	return nil
}

// itemTypeAt reads an argument that names the type of items.
func (k call) itemTypeAt(arg int) (itemType, *mistake) {
	name, err := k.text(arg, "")
	if err != nil {
		return itemType{}, err
	}
	return k.itemType(name)
}

// readJSON reads a part of the text of some JSON as an item.
func (t itemType) readJSON(m *machine, whole value, text, part []byte) value {
	element := whole.within(text, part)
	if part[0] == '[' || part[0] == '{' || jsonpath.IsNull(part) {
		return m.fail(element, "is not a string, number or boolean")
	}
	return t.read(m, m.unquoted(element))
}

func bindJSONList(k call) *mistake {
	item, err := k.itemTypeAt(0)
	k.shape = shape{kinds: item.kind}.listed()
	k.operation = operation{main: 1, apply: func(m *machine, args []value) value {
		return m.gatherJSON(kindList, args[1], itemType{}, item)
	}}
	return err
}

func bindJSONMap(k call) *mistake {
	key, err := k.itemTypeAt(0)
	if err != nil {
		return err
	}
	item, err := k.itemTypeAt(1)
	k.shape = shape{kinds: kindMap, items: item.kind, keys: key.kind, depth: 1}
	k.operation = operation{main: 2, apply: func(m *machine, args []value) value {
		return m.gatherJSON(kindMap, args[2], key, item)
	}}
	return err
}

// gatherJSON makes a list of an array, or a map of an object.
func (m *machine) gatherJSON(container kind, v value, key, item itemType) value {
	opener := byte('[')
	if container == kindMap {
		opener = '{'
	}
	whole := m.toJSON(v, opener)
	if whole.is(kindFault) {
		return whole
	}
	start, text := len(m.items), m.bytes(whole)
	for c := jsonpath.Open(text); c.Next(); {
		if container == kindMap {
			m.items = append(m.items, key.readJSON(m, whole, text, c.Key))
		} else if jsonpath.IsNull(c.Value) {
			continue
		}
		m.items = append(m.items, item.readJSON(m, whole, text, c.Value))
	}
	for _, read := range m.items[start:] {
		if read.is(kindFault) {
			return read
		}
	}
	return m.itemsSince(container, start)
}

func mapToJSON(m *machine, args []value) value {
	if args[0].kind != kindMap {
		return m.fail(args[0], "is not a map")
	}
	start := len(m.text)
	m.writeJSONObject(m.contents(args[0]), true)
	return m.since(kindText, start)
}

func newJSONObject(m *machine, args []value) value {
	start := len(m.text)
	m.writeJSONObject(args, false)
	return m.since(kindJSON, start)
}

// writeJSONObject appends keys and values that come in turn.
func (m *machine) writeJSONObject(pairs []value, withNulls bool) {
	m.text = append(m.text, '{')
	for first := true; len(pairs) >= 2 && !m.full(); pairs = pairs[2:] {
		if pairs[1].isNull() && !withNulls {
			continue
		}
		if !first {
			m.text = append(m.text, ',')
		}
		first = false
		m.writeJSONString(pairs[0])
		m.text = append(m.text, ':')
		m.writeJSON(pairs[1])
	}
	m.text = append(m.text, '}')
}

func (m *machine) writeJSON(v value) {
	switch {
	case v.isNull(), v.is(kindJSON | kindBool | kindWhole), v.is(kindReal) && math.Abs(v.real()) <= math.MaxFloat64:
		m.write(v, asJava)
	case v.kind == kindMap:
		m.writeJSONObject(m.contents(v), false)
	case v.kind == kindList:
		m.text = append(m.text, '[')
		for i, item := range m.contents(v) {
			if m.full() {
				return
			}
			if i > 0 {
				m.text = append(m.text, ',')
			}
			m.writeJSON(item)
		}
		m.text = append(m.text, ']')
	default:
		m.writeJSONString(v)
	}
}

func (m *machine) writeJSONString(v value) {
	start := len(m.text)
	m.write(v, asCell)
	m.scratch = append(m.scratch[:0], m.text[start:]...)
	m.text = jsonpath.AppendQuoted(m.text[:start], m.scratch)
}

func arrayToObject(m *machine, args []value) value {
	array := m.toJSON(args[0], '[')
	if array.is(kindFault) {
		return array
	}
	start := len(m.text)
	m.text = append(m.text, '{')
	for c, i := jsonpath.Open(m.bytes(array)), int64(0); c.Next(); i++ {
		if i > 0 {
			m.text = append(m.text, ',')
		}
		m.text = append(append(table.AppendInt(append(m.text, '"'), i), '"', ':'), c.Value...)
	}
	m.text = append(m.text, '}')
	return m.since(kindJSON, start)
}

func emptyJSONToNull(m *machine, v value) value {
	if v.kind != kindJSON {
		return v
	}
	text := m.bytes(v)
	if text[0] != '{' && text[0] != '[' && !jsonpath.IsNull(text) {
		return v
	}
	for c := jsonpath.Open(text); c.Next(); {
		if text[0] == '[' || !jsonpath.IsNull(c.Value) {
			return v
		}
	}
	return value{}
}
