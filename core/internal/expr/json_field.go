package expr

import (
	"bytes"
	"maps"
	"slices"

	"rowmill/core/internal/expr/geometry"
	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// jsonType is how a json-type makes a value of an element that is not null. The
// rules are those of Gson's getAs methods.
type jsonType struct {
	gives kind
	read  unaryFunc
}

var jsonTypes = map[string]jsonType{
	"string":   {kindText, jsonString},
	"float":    {kindFloat, fromJSONString(toFloat)},
	"double":   {kindDouble, fromJSONString(toDouble)},
	"int":      {kindInt, jsonInt},
	"long":     {kindLong, fromJSONString(toLong)},
	"boolean":  {kindBool, fromJSONString(isTrue)},
	"geometry": {kindSpatial, jsonGeometry},
	"array":    {kindJSON, jsonOpening('[', "is not a JSON array")},
	"object":   {kindJSON, jsonOpening('{', "is not a JSON object")},
}

// jsonField returns the step of a field's $0.
func (c *compiler) jsonField(f *recipe.JSONField) (*step, *mistake) {
	t, known := jsonTypes[f.Type]
	if !known {
		return nil, mistakeAt(0, f.Type, suggest(f.Type, slices.Sorted(maps.Keys(jsonTypes)), ""), "there is no json-type %q", f.Type)
	}
	source, from := f.Path, c.column(0)
	if f.Root { // the reader follows such a path, once for each document
		source, from = "$", c.column(2+slices.Index(c.rootPaths, f.Path))
	}
	path, err := jsonpath.Compile(source)
	if err != nil {
		return nil, mistakeAt(0, source, "", "%v", err)
	}
	return c.add(&step{name: f.Path, shape: shape{kinds: t.gives}, args: []*step{from}, operation: passingNull(func(m *machine, args []value) value {
		found := m.selectJSON(path, args[0])
		if found.kind != kindJSON {
			return found
		}
		return t.read(m, found)
	})}), nil
}

// asJSON loads the columns of a JSON converter, which all hold JSON.
func asJSON(load loadFunc) loadFunc {
	return func(m *machine, out []value, b *table.Batch, first int) {
		load(m, out, b, first)
		for row := range out {
			switch out[row].kind {
			case kindText:
				out[row].kind = kindJSON
			case kindFault:
				out[row] = m.fail(value{}, "stands for the document, which is not known of a feature that is read alone")
			}
		}
	}
}

// selectJSON returns what a path finds: an element, null or a failure.
func (m *machine) selectJSON(path *jsonpath.Path, document value) value {
	found, err := path.Select(m.bytes(document))
	switch {
	case err != nil:
		return m.fail(document, err.Error())
	case !path.IsDefinite():
		return m.made(kindJSON, jsonpath.AppendArray(m.text, found))
	case len(found) == 0 || jsonpath.IsNull(found[0]):
		return value{}
	}
	return document.within(m.bytes(document), found[0])
}

// unquoted returns the content of a string, and the text of any other element.
func (m *machine) unquoted(element value) value {
	text := m.bytes(element)
	element.kind = kindText
	switch {
	case text[0] != '"':
		return element
	case bytes.IndexByte(text, '\\') < 0:
		return element.part(1, len(text)-1)
	}
	return m.made(kindText, jsonpath.AppendUnquoted(m.text, text))
}

// primitive returns a string, number or boolean, which may be alone in an array.
func (m *machine) primitive(element value) value {
	text := m.bytes(element)
	for text[0] == '[' {
		c := jsonpath.Open(text)
		if !c.Next() {
			break
		}
		only := c.Value
		if c.Next() {
			break
		}
		text = only
	}
	if text[0] == '[' || text[0] == '{' || jsonpath.IsNull(text) {
		return m.fail(element, "is not one string, number or boolean")
	}
	return element.within(m.bytes(element), text)
}

func jsonString(m *machine, element value) value {
	v := m.primitive(element)
	if v.is(kindFault) {
		return v
	}
	return m.unquoted(v)
}

func fromJSONString(read unaryFunc) unaryFunc {
	return func(m *machine, element value) value {
		text := jsonString(m, element)
		if text.is(kindFault) {
			return text
		}
		return read(m, text)
	}
}

// jsonInt cuts the decimals of a number, but not of a string. Where Gson wraps
// a number that is too large, it fails.
func jsonInt(m *machine, element value) value {
	v := m.primitive(element)
	if v.is(kindFault) {
		return v
	}
	if f, ok := parseReal(m.bytes(v), 64); ok && truncate(f) == int64(int32(truncate(f))) {
		return wholeOf(kindInt, truncate(f))
	}
	return toInt(m, m.unquoted(v))
}

func isTrue(m *machine, text value) value {
	return boolOf(bytes.EqualFold(m.bytes(text), []byte("true")))
}

func jsonGeometry(m *machine, element value) value {
	text := m.bytes(element)
	if text[0] == '"' {
		return toGeometry(m, m.unquoted(element))
	}
	if point, ok := geometry.GeoJSONPoint(text); ok {
		return m.newPoint(point)
	}
	g, err := geometry.ParseGeoJSON(text)
	if err != nil {
		return m.fail(element, err.Error())
	}
	return m.newGeometry(g)
}

func jsonOpening(opener byte, reason string) unaryFunc {
	return func(m *machine, element value) value {
		if m.bytes(element)[0] != opener {
			return m.fail(element, reason)
		}
		return element
	}
}
