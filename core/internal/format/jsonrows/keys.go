package jsonrows

import (
	"encoding/binary"
	"slices"
	"strings"
)

// keyCost is roughly the bytes that a key takes in memory, beside its name.
const keyCost = 256

// name is a flattened name. Several keys may lead to one.
type name struct {
	text   string
	column int    // -1 if it is not a column
	seen   uint64 // the last record that gave it a value
	// path is the keys that first led to it.
	path []string
}

// key is a path from the top of a record.
type key struct {
	name     *name
	seen     uint64 // the last record that had it
	unsplit  bool   // an object here is wanted as one cell
	unread   bool   // a later stage reads that cell, and checks it
	path     []string
	children map[string]*key
	// first predicts the first key of an object here, and next the key after this.
	first, next prediction

	// spelling is the key with its quotes, as it was first written. Its first
	// 16 bytes are in words, under masks.
	spelling     string
	words, masks [2]uint64
}

// prediction holds the last two keys that came in some place.
type prediction [2]*key

// spell records how the key is written.
func (k *key) spell(quoted []byte) {
	k.spelling = string(quoted)
	var text, mask [16]byte
	for i := range copy(text[:], quoted) {
		mask[i] = 0xFF
	}
	for i := range k.words {
		k.words[i] = binary.LittleEndian.Uint64(text[8*i:])
		k.masks[i] = binary.LittleEndian.Uint64(mask[8*i:])
	}
}

// starts reports whether data, whose first two words are given, starts with the key.
func (k *key) starts(data []byte, low, high uint64) bool {
	return k != nil && low&k.masks[0] == k.words[0] && high&k.masks[1] == k.words[1] &&
		(len(k.spelling) <= 16 || len(data) >= len(k.spelling) && string(data[:len(k.spelling)]) == k.spelling)
}

// keyTree holds the columns, and caches the keys that records have had.
type keyTree struct {
	root    *key
	names   map[string]*name
	columns []*name
	// selected is the sorted names of the columns, if there can be no others.
	selected []string
	// later has the names whose cells a later stage takes apart.
	later Later
	// cached and columnBytes are the memory of the keys and of the columns.
	cached, columnBytes int
}

// forget drops the cache, and keeps the columns.
func (t *keyTree) forget() {
	t.root, t.cached = &key{}, 0
	t.names = make(map[string]*name, len(t.columns))
	for _, column := range t.columns {
		t.names[column.text] = column
	}
}

// trim bounds the cache when keys that are not columns keep coming.
func (t *keyTree) trim() {
	if t.cached > 8<<20+4*t.columnBytes {
		t.forget()
	}
}

func (t *keyTree) addColumn(n *name) {
	n.column = len(t.columns)
	t.columns = append(t.columns, n)
	t.columnBytes += keyCost + len(n.text)
}

// keepColumns drops all but the first n columns.
func (t *keyTree) keepColumns(n int) {
	for _, column := range t.columns[n:] {
		column.column = -1
		t.columnBytes -= keyCost + len(column.text)
	}
	t.columns = t.columns[:n]
}

// child returns the key under parent with an unescaped text.
func (t *keyTree) child(parent *key, text []byte) *key {
	if k := parent.children[string(text)]; k != nil {
		return k
	}
	own := string(text)
	flat := own
	if parent != t.root {
		flat = parent.name.text + "." + own
	}
	n := t.names[flat]
	if n == nil {
		n = &name{text: flat, column: -1}
		t.names[flat] = n
	}
	k := &key{name: n, path: append(slices.Clip(parent.path), own)}
	k.unsplit, k.unread = t.later[flat]
	k.unsplit = k.unsplit || t.selected != nil && n.column >= 0 && !t.selectsUnder(flat)
	if n.path == nil {
		n.path = k.path
	}
	if parent.children == nil {
		parent.children = map[string]*key{}
	}
	parent.children[own] = k
	t.cached += keyCost + len(flat) + 16*len(k.path)
	return k
}

func (t *keyTree) selectsUnder(path string) bool {
	i, _ := slices.BinarySearch(t.selected, path+".")
	return i < len(t.selected) && strings.HasPrefix(t.selected[i], path+".")
}
