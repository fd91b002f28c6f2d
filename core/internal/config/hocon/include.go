package hocon

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// Include is an include statement.
type Include struct {
	Place
	// Name is the file, resource or URL as written.
	Name     string
	Required bool
}

// NotGiven is the Problem of an include whose file is needed.
func (i Include) NotGiven() *table.Problem {
	problem := i.Errorf("the included file %q was not given", table.Excerpt([]byte(i.Name)))
	problem.Remedy = "add it as one more configuration"
	return problem
}

// Includer returns the document of an include, or false to pass over it.
type Includer func(Include) (Document, bool)

// Includes lists a document's include statements, up to its first fault.
func Includes(document Document) (all []Include) {
	list := func(include Include) (Document, bool) {
		all = append(all, include)
		return Document{}, include.Required
	}
	_ = newReading(list).read(document, newObject(Place{}), nil, 0) // Parse reports it
	return all
}

// reading is what the parsers of one Parse share.
type reading struct {
	includer Includer
	open     []string // the names of the documents being read
	budget   int      // the bytes that may still be included
}

func newReading(includer Includer) *reading {
	return &reading{includer: includer, budget: 4 * table.MaxConfigBytes}
}

// read adds a document's fields to an object, which is at a path and within so many lists.
func (r *reading) read(document Document, object *node, path []string, lists int) error {
	p := parser{reading: r, scanner: scanner{Place: Place{File: document.Name, Line: 1}, rest: document.Text}}
	p.path, p.base, p.lists = slices.Clone(path), slices.Clone(path), lists
	r.open = append(r.open, document.Name)
	err := p.document(object)
	r.open = r.open[:len(r.open)-1]
	return err
}

// include reads what follows the word include.
func (p *parser) include(object *node) error {
	include := Include{Place: p.Place}
	p.blanks()
	closers := 0
	if p.accept("required(") {
		include.Required, closers = true, 1
		p.blanks()
	}
	if p.accept("file(") || p.accept("classpath(") || p.accept("url(") {
		closers++
		p.blanks()
	}
	if !p.at(`"`) {
		return p.unexpected("the quoted name of a file to include")
	}
	var err error
	if include.Name, err = p.quoted(); err != nil {
		return err
	}
	for range closers {
		p.blanks()
		if !p.accept(")") {
			return p.unexpected(")")
		}
	}
	return p.follow(include, object)
}

func (p *parser) follow(include Include, object *node) error {
	document, found := p.includer(include)
	const costOfOpening = 1 << 10
	p.budget -= costOfOpening + len(document.Text)
	switch {
	case p.budget < 0 || len(p.open) > table.MaxNesting:
		return include.Locate(table.Errorf(table.Limit, "the configuration includes too much"))
	case !found && include.Required:
		return include.NotGiven()
	case !found || document.Text == "":
		return nil
	case slices.Contains(p.open, document.Name):
		return include.Errorf("the files include each other: %s -> %s", strings.Join(p.open, " -> "), document.Name)
	}
	return p.read(document, object, p.path, p.lists)
}
