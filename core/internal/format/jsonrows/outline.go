package jsonrows

import (
	"encoding/json/jsontext"
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// outlineDepth is how many objects deep an array of records is looked for.
const outlineDepth = 8

// member is a value of the top object, or of an object within it.
type member struct {
	path  []string
	start int
	array bool
	item  byte // the first byte of an array's first element
}

func (m member) key() string { return strings.Join(m.path, ".") }

// isTable reports whether the member is an array of objects or of arrays.
func (m member) isTable() bool { return m.item == '{' || m.item == '[' }

// outline lists the members of an object that may hold the records, as far as
// its data goes and is sound.
type outline struct {
	extent
	members []member
}

func outlineOf(data []byte, start int) *outline {
	o := &outline{}
	o.extent = o.object(data, start, nil)
	return o
}

func (o *outline) object(data []byte, i int, path []string) extent {
	for i = skipSpace(data, i+1); peek(data, i) == '"'; {
		end, _ := stringEnd(data, i)
		key, _ := jsontext.AppendUnquote(nil, data[i:end]) // damage is the Reader's to report
		i = skipSpace(data, end)
		if peek(data, i) != ':' {
			return extent{end: i}
		}
		e := o.value(data, skipSpace(data, i+1), append(slices.Clip(path), string(key)))
		if !e.closed {
			return e
		}
		i = skipComma(data, e.end)
	}
	if peek(data, i) != '}' {
		return extent{end: i}
	}
	return extent{end: i + 1, closed: true}
}

func (o *outline) value(data []byte, i int, path []string) extent {
	inner := peek(data, skipSpace(data, min(i+1, len(data))))
	// A long key is data, and would be copied into each name under it.
	if peek(data, i) == '{' && inner == '"' && len(path) < outlineDepth && len(path[len(path)-1]) <= keyCost {
		return o.object(data, i, path)
	}
	if len(o.members) < table.MaxColumns {
		m := member{path: path, start: i, array: peek(data, i) == '['}
		if m.array {
			m.item = inner
		}
		o.members = append(o.members, m)
	}
	return skim(data, i)
}

// keys returns the dotted keys of the members that pass a test.
func (o *outline) keys(test func(member) bool) []string {
	var keys []string
	for _, m := range o.members {
		if test(m) {
			keys = append(keys, m.key())
		}
	}
	return keys
}

func (o *outline) tables() []string { return o.keys(member.isTable) }
