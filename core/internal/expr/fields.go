package expr

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// field is a named expression on its way to being a step.
type field struct {
	recipe.Derived
	setting string // the flag that gave it, if any
	index   int    // among the computed columns

	root    *node
	pending []*node // the $names that have yet to be followed
	visited bool
	slice   *step // the part of the record that is its $0
	step    *step
}

func (c *compiler) parse(f *field, rule func(*parser) *node) error {
	p := parser{text: f.Expression, filter: c.plain}
	root, err := p.all(rule)
	if err != nil {
		return f.problem(err)
	}
	f.root, f.pending = root, p.names
	return nil
}

func (c *compiler) parseAll(derived []recipe.Derived, setting string) ([]*field, error) {
	fields := make([]*field, len(derived))
	for i, d := range derived {
		fields[i] = &field{Derived: d, setting: setting, index: i}
		if d.Expression == "" && !c.plain {
			fields[i].Expression = "$0"
		}
		if err := c.parse(fields[i], (*parser).expression); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (f *field) problem(e *mistake) *table.Problem {
	return &table.Problem{
		Kind: table.BadSetting, File: f.Source.File, Line: f.Source.Line,
		Column: utf8.RuneCountInString(f.Expression[:e.at]) + 1,
		Field:  f.Name, Value: table.Excerpt([]byte(e.word)), Message: e.message, Remedy: e.remedy, Setting: f.setting,
	}
}

// require compiles a field after those that it uses. It keeps its own stack,
// since a chain of fields can be as long as the configuration.
func (c *compiler) require(wanted *field) error {
	if wanted.visited {
		return nil
	}
	wanted.visited = true
	for path := []*field{wanted}; len(path) > 0; {
		f := path[len(path)-1]
		if len(f.pending) == 0 {
			if err := c.compileField(f); err != nil {
				return f.problem(err)
			}
			path = path[:len(path)-1]
			continue
		}
		name := f.pending[0]
		f.pending = f.pending[1:]
		switch used := c.lookup(name.word, f); {
		case used == nil || used.step != nil:
		case used.visited:
			return f.problem(cycle(name, path[slices.Index(path, used):]))
		default:
			used.visited = true
			path = append(path, used)
		}
	}
	return nil
}

func cycle(name *node, fields []*field) *mistake {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	circle := table.Excerpt([]byte(strings.Join(append(names, name.word), " -> ")))
	return mistakeAt(name.at, name.word, "", "%q depends on itself: %s", name.word, circle)
}

func (c *compiler) compileField(f *field) (err *mistake) {
	if f.Slice != nil {
		if f.Slice.Start < 0 || f.Slice.Width < 0 {
			return mistakeAt(0, "", "", "a slice's start and width cannot be negative")
		}
		from, to := f.Slice.Start, f.Slice.Start+f.Slice.Width
		f.slice = c.add(&step{name: "a fixed-width field", shape: shape{kinds: kindText}, args: []*step{c.column(0)},
			operation: unary(func(m *machine, line value) value { return m.substring(line, from, to) })})
	}
	if f.JSON != nil {
		if !c.json {
			return mistakeAt(0, "", "", "only a converter of JSON has fields with a path")
		}
		if f.slice, err = c.jsonField(f.JSON); err != nil {
			return err
		}
	}
	c.current, c.record = f, f.slice
	f.step, _, err = c.compile(f.root)
	if err == nil && c.plain && f.setting != "filter" {
		f.step = c.missingAsNull(f.step)
	}
	c.fields = append(c.fields, f)
	return err
}
