// Package hocon reads HOCON as Typesafe Config does, following
// https://github.com/lightbend/config/blob/main/HOCON.md.
//
// It opens nothing: the caller supplies what an include names, and a
// substitution never falls back to the environment. The root must be an object.
// Nesting, and the growth that includes and substitutions cause, are limited.
package hocon

import "rowmill/core/internal/table"

// Kind is the type of a Value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// Place is where a value was written.
type Place struct {
	File string
	Line int64 // from 1
}

// Errorf makes a Problem at the place.
func (p Place) Errorf(format string, args ...any) *table.Problem {
	return p.Locate(table.Errorf(table.BadSetting, format, args...))
}

// Locate makes err a Problem at the place.
func (p Place) Locate(err error) *table.Problem {
	problem := table.AsProblem(err, table.BadSetting)
	problem.File, problem.Line = p.File, p.Line
	return problem
}

// Value is a value with all substitutions made. Values may be shared, so they
// are not to be changed.
type Value struct {
	Place
	Kind  Kind
	Text  string   // of anything but a List or Object; a Number's is as written
	Items []*Value // of a List
	Keys  []string // of an Object, in the order of their first mention
	// Joined says that a quoted String stood after another value, with no comma between.
	Joined bool

	members map[string]*Value
}

// Get follows keys through objects. It returns nil if one is missing or null,
// or if v is nil.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v == nil {
			return nil
		}
		v = v.members[key]
	}
	if v.Is(Null) {
		return nil
	}
	return v
}

// Is reports whether v is there and of the kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Members yields an Object's keys and values, without the nulls.
func (v *Value) Members(yield func(string, *Value) bool) {
	if v == nil {
		return
	}
	for _, key := range v.Keys {
		if member := v.Get(key); member != nil && !yield(key, member) {
			return
		}
	}
}

// Document is a text in UTF-8, and its name for messages.
type Document struct{ Name, Text string }

// Parse reads documents as one: later ones beat earlier ones, and each may
// refer to the others. Errors are Problems.
func Parse(includer Includer, documents ...Document) (*Value, error) {
	root := newObject(Place{Line: 1})
	all := newReading(includer)
	for _, document := range documents {
		root.File = document.Name
		if err := all.read(document, root, nil, 0); err != nil {
			return nil, err
		}
	}
	r := resolver{root: root, budget: maxWork}
	value := r.finish(root, 0)
	if r.err != nil {
		return nil, r.err
	}
	return value, nil
}
