package hocon

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// Kinds of node that no Value has.
const (
	concatenation Kind = iota + Object + 1
	substitution
	gap // whitespace between the parts of a concatenation
)

// node is a value as written.
type node struct {
	*Value
	parts    []*node // a List's items, or a concatenation's parts
	fields   map[string]*definition
	path     []string // of a substitution
	base     []string // where the file that has the substitution was included
	optional bool
	sealed   bool // an object that replaced another kind of value, and so merges with nothing earlier

	progress
}

// definition is a value given to a key, on top of those given to it before.
type definition struct {
	*node
	earlier *definition
	merged  *node // the outcome of them all, once known
}

func newNode(at Place, kind Kind, parts ...*node) *node {
	return &node{Value: &Value{Place: at, Kind: kind}, parts: parts}
}

func newObject(at Place) *node {
	object := newNode(at, Object)
	object.fields = map[string]*definition{}
	return object
}

// define lays a value on top of a key's definitions.
func (object *node) define(key string, value *node) {
	earlier := object.fields[key]
	if earlier == nil {
		object.Keys = append(object.Keys, key)
	}
	object.fields[key] = &definition{node: value, earlier: earlier}
}

// assign is define for the parser, whose objects nothing shares yet, so that
// one can absorb the next in place.
func (object *node) assign(key string, value *node) {
	top := object.fields[key]
	if top == nil || top.Kind != Object || value.Kind != Object {
		object.define(key, value)
		return
	}
	for _, key := range value.Keys {
		for _, layer := range value.fields[key].layers() {
			top.assign(key, layer)
		}
	}
}

// layers lists the values given to a key, the earliest first.
func (d *definition) layers() (all []*node) {
	for ; d != nil; d = d.earlier {
		all = append(all, d.node)
	}
	slices.Reverse(all)
	return all
}

type parser struct {
	*reading
	scanner
	base  []string // where the document was included
	path  []string // of the field being read, for +=
	lists int      // how many lists are open
}

func tooDeep(at Place) *table.Problem {
	return at.Locate(table.Errorf(table.Limit, "values are nested more than %d deep", table.MaxNesting))
}

func (p *parser) document(root *node) error {
	p.blanks()
	closer := ""
	if p.accept("{") {
		closer = "}"
	}
	if err := p.sequence(closer, func() error { return p.field(root) }); err != nil {
		return err
	}
	p.blanks()
	if p.rest != "" {
		return p.unexpected("the end of the file")
	}
	return nil
}

// sequence reads items up to closer, or to the end if that is empty.
func (p *parser) sequence(closer string, item func() error) error {
	opened := p.Place
	for separated := true; ; {
		p.blanks()
		switch {
		case p.rest == "" && closer != "":
			return opened.Errorf("the bracket opened on this line has no closing %s", closer)
		case p.rest == "" || closer != "" && p.accept(closer):
			return nil
		case !separated:
			return p.unexpected("a comma or a new line")
		}
		if err := item(); err != nil {
			return err
		}
		separated = p.blanks()
		separated = p.accept(",") || separated
	}
}

func (p *parser) field(object *node) error {
	at := p.Place
	if rest, ok := strings.CutPrefix(p.rest, "include"); ok && endsUnquoted(rest) {
		p.rest = rest
		return p.include(object)
	}
	keys, err := p.keys()
	if err != nil {
		return err
	}
	outer := len(p.path)
	p.path = append(p.path, keys...)
	if len(p.path)+p.lists > table.MaxNesting {
		return tooDeep(at)
	}
	p.blanks()
	appends := p.accept("+=")
	if !appends && !p.accept("=") && !p.accept(":") && !p.at("{") {
		return at.Errorf("the key %q has no = or { after it", table.Excerpt([]byte(strings.Join(keys, "."))))
	}
	if appends && p.lists > 0 {
		return at.Errorf("+= cannot be used inside a list")
	}
	p.blanks()
	value, err := p.value()
	if err != nil {
		return err
	}
	if appends {
		self := newNode(at, substitution)
		self.path, self.optional = slices.Clone(p.path), true
		value = newNode(at, concatenation, self, newNode(at, List, value))
	}
	p.path = p.path[:outer]
	for _, key := range slices.Backward(keys[1:]) {
		inner := value
		value = newObject(at)
		value.define(key, inner)
	}
	object.assign(keys[0], value)
	return nil
}

// keys reads a path: words, in which a dot outside quotes starts the next key.
func (p *parser) keys() (keys []string, err error) {
	if !p.atWord() {
		return nil, p.unexpected("a key")
	}
	var key []byte
	var wasQuoted, hollow bool
	endKey := func() {
		hollow = hollow || len(key) == 0 && !wasQuoted
		keys, key, wasQuoted = append(keys, string(key)), key[:0], false
	}
	for space := ""; p.atWord(); space = p.spaces() {
		word, quoted, err := p.word()
		if err != nil {
			return nil, err
		}
		key, wasQuoted = append(key, space...), wasQuoted || quoted
		for _, c := range []byte(word.Text) {
			if c == '.' && !quoted {
				endKey()
			} else {
				key = append(key, c)
			}
		}
	}
	endKey()
	if hollow {
		return nil, p.Errorf("a key has a dot with no name beside it")
	}
	return keys, nil
}

// value reads the parts that stand side by side on a line.
func (p *parser) value() (*node, error) {
	joined := newNode(p.Place, concatenation)
	for space := ""; p.atWord() || p.at("{") || p.at("[") || p.at("${"); space = p.spaces() {
		if space != "" {
			joined.parts = append(joined.parts, &node{Value: &Value{Place: p.Place, Kind: gap, Text: space}})
		}
		joined.Joined = joined.Joined || len(joined.parts) > 0 && p.at(`"`)
		part, err := p.part()
		if err != nil {
			return nil, err
		}
		joined.parts = append(joined.parts, part)
	}
	switch len(joined.parts) {
	case 0:
		return nil, p.unexpected("a value")
	case 1:
		return joined.parts[0], nil
	}
	return joined, nil
}

func (p *parser) part() (*node, error) {
	switch at := p.Place; {
	case p.accept("{"):
		object := newObject(at)
		return object, p.sequence("}", func() error { return p.field(object) })
	case p.accept("["):
		p.lists++
		if len(p.path)+p.lists > table.MaxNesting {
			return nil, tooDeep(at)
		}
		list := newNode(at, List)
		err := p.sequence("]", func() error {
			item, err := p.value()
			list.parts = append(list.parts, item)
			return err
		})
		p.lists--
		return list, err
	case p.accept("${"):
		reference := newNode(at, substitution)
		reference.optional, reference.base = p.accept("?"), p.base
		p.spaces()
		var err error
		if reference.path, err = p.keys(); err == nil && !p.accept("}") {
			err = p.unexpected("} to close ${")
		}
		return reference, err
	}
	word, _, err := p.word()
	return &node{Value: word}, err
}
