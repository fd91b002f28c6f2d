package jsonrows

import "rowmill/core/internal/table"

// nested is a member of a written object. It has a column of its own, or
// members, or both if its value is an object in only some records.
type nested struct {
	key     []byte // a comma, the key and a colon
	flat    []byte // the same with the column's whole name
	column  int    // -1 if there is none
	members []*nested
	byKey   map[string]*nested
}

func (n *nested) member(key string) *nested {
	m := n.byKey[key]
	if m == nil {
		if n.byKey == nil {
			n.byKey = map[string]*nested{}
		}
		m = &nested{key: spellKey(key), column: -1}
		n.members, n.byKey[key] = append(n.members, m), m
	}
	return m
}

func spellKey(key string) []byte { return append(appendString([]byte{','}, []byte(key)), ':') }

// nest puts the columns that have paths back into their objects.
func (w *Writer) nest(names []string, paths map[string][]string) {
	if len(paths) == 0 {
		return
	}
	var top nested
	for i, name := range names {
		path, member := paths[name], &top
		if path == nil {
			path = []string{name}
		}
		for _, key := range path {
			member = member.member(key)
		}
		member.column, member.flat = i, spellKey(name)
	}
	w.members = top.members
}

// appendNested appends a row's members. Each top key is written, and within an
// object the keys that the record had.
func (w *Writer) appendNested(dst []byte, columns []table.Column, row int) []byte {
	for i, m := range w.members {
		key := m.key
		if i == 0 {
			key = key[1:]
		}
		var wrote bool
		dst, wrote = w.appendMember(append(dst, key...), m, columns, row)
		if !wrote {
			dst = append(dst, "null"...)
		}
		if m.members != nil && m.column >= 0 && !columns[m.column].IsNull(row) {
			dst = w.appendDisplaced(dst, m, columns, row)
		}
	}
	return dst
}

// appendMember appends a member's value, if the record had one.
func (w *Writer) appendMember(dst []byte, m *nested, columns []table.Column, row int) ([]byte, bool) {
	if m.column >= 0 && !columns[m.column].IsNull(row) {
		return w.appendValue(dst, &columns[m.column], row), true
	}
	start := len(dst)
	for _, inner := range m.members {
		before := len(dst)
		var wrote bool
		dst, wrote = w.appendMember(append(dst, inner.key...), inner, columns, row)
		if !wrote {
			dst = dst[:before]
		}
	}
	if len(dst) > start {
		dst[start] = '{'
		return append(dst, '}'), true
	}
	if m.column >= 0 && len(columns[m.column].Literal) != 0 && columns[m.column].Literal[row] {
		return append(dst, "null"...), true
	}
	return dst, false
}

// appendDisplaced writes under their whole names the values of an object whose
// key a computed or renamed column has taken.
func (w *Writer) appendDisplaced(dst []byte, m *nested, columns []table.Column, row int) []byte {
	for _, inner := range m.members {
		if inner.column >= 0 && !columns[inner.column].IsNull(row) {
			dst = w.appendValue(append(dst, inner.flat...), &columns[inner.column], row)
		}
		dst = w.appendDisplaced(dst, inner, columns, row)
	}
	return dst
}
