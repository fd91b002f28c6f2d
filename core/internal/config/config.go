// Package config translates the configurations of other programs into Recipes:
// GeoMesa converters and schemas, csv2tsfile schemas, FlatFileFeedConfig beans,
// Monad's delimited output and Atoti's parser overrides. A Recipe's own JSON is
// a configuration too.
//
// A configuration is known by its content. It is only read: nothing in it makes
// this package open a file, and its expressions stay text. A fault is a Problem
// with the file and line.
package config

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// File is a configuration, or a resource that one names.
type File struct {
	Name string
	Text []byte
}

// Kind is a kind of configuration, in words for people. Data has the empty Kind.
type Kind string

// The kinds of configuration.
const (
	Recipe       Kind = "Rowmill Recipe"
	GeoMesa      Kind = "GeoMesa definition"
	SchemaSpec   Kind = "schema spec"
	TsFileSchema Kind = "csv2tsfile schema"
	FlatFileFeed Kind = "FlatFileFeedConfig"
	Monad        Kind = "Monad delimited output"
	Atoti        Kind = "Atoti parser overrides"

	// Only Classify gives these.
	Resource Kind = "lookup table"
	Included Kind = "included file"
	// Either is a small JSON object that may be settings or one record of data.
	Either Kind = "settings or data"
)

// Options are the choices that configurations leave open.
type Options struct {
	// Converter says which of several GeoMesa converters or schemas, or of
	// several FlatFileFeedConfig beans. CONVERTER:SCHEMA names a pair.
	Converter string
	// Resources are the files that resource caches may name.
	Resources []File
}

// source is a configuration as UTF-8 text.
type source struct {
	name, text string
	kind       Kind
	// tree parses the text as HOCON, of which JSON is a part, once.
	tree func() (*hocon.Value, error)
}

func newSource(name string, raw []byte) source {
	s := source{name: name, text: decodeLoosely(raw)}
	s.parseWith(new(bundle).include)
	return s
}

func (s source) document() hocon.Document { return hocon.Document{Name: s.name, Text: s.text} }

func (s *source) parseWith(includer hocon.Includer) {
	document := s.document()
	s.tree = sync.OnceValues(func() (*hocon.Value, error) { return hocon.Parse(includer, document) })
}

// place is where something stands in a configuration.
type place = hocon.Place

func (s source) line(n int) place { return place{File: s.name, Line: int64(n)} }

func (s source) offset(n int) place { return s.line(1 + strings.Count(s.text[:n], "\n")) }

// translation is what the files of one Translate share.
type translation struct {
	Options
	given   *bundle
	guesses []table.Guess
	// columnParsers are Atoti's, which beat the overrides of any file.
	columnParsers map[string]string
}

// state records something decided or passed over.
func (t *translation) state(at place, setting, format string, args ...any) {
	t.guesses = append(t.guesses, table.Guess{Setting: setting, Text: at.Errorf(format, args...).Error()})
}

// Translate makes one Recipe of the files; later ones beat earlier ones. GeoMesa
// definitions and schema specs are read together, in the place of the last of
// them. A file that a resource cache names is taken as that resource, and one
// that an include names is read only there.
func Translate(files []File, o Options) (recipe.Recipe, []table.Guess, error) {
	t := translation{Options: o, columnParsers: map[string]string{}}
	sources, err := t.read(files)
	if err != nil {
		return recipe.Recipe{}, nil, err
	}
	last, lastMonad := -1, -1
	for i, s := range sources {
		switch s.kind {
		case GeoMesa, SchemaSpec:
			last = i
		case Monad:
			lastMonad = i
		}
	}
	var geoMesa recipe.Recipe
	if last >= 0 {
		if geoMesa, err = t.geoMesa(sources); err != nil {
			return recipe.Recipe{}, nil, err
		}
	}
	whole := recipe.Recipe{Version: recipe.Version}
	for i, s := range sources {
		var part recipe.Recipe
		switch {
		case i == last:
			part = geoMesa
		case s.kind == Recipe:
			part, err = ownRecipe(s)
		case s.kind == TsFileSchema:
			part, err = t.tsFileSchema(s, geoMesa.Converter != nil)
		case s.kind == FlatFileFeed:
			part, err = t.flatFileFeed(s)
		case s.kind == Monad:
			part, err = t.monad(s)
		case s.kind == Atoti:
			part, err = t.atoti(s)
		}
		if err == nil {
			err = part.Validate()
		}
		if err != nil {
			problem := table.AsProblem(err, table.BadSetting)
			if problem.File == "" && problem.Kind != table.Question {
				problem.File = s.name
			}
			return recipe.Recipe{}, nil, problem
		}
		if s.kind != Monad || i == lastMonad { // a later one's lack of headers is a setting too
			whole = recipe.Merge(whole, part)
		}
	}
	return whole, t.guesses, nil
}

// read decodes and recognises the files, and sets resources aside.
func (t *translation) read(files []File) (sources []source, err error) {
	all, faults := make([]source, len(files)), make([]error, len(files))
	for i, file := range files {
		all[i], faults[i] = decode(file)
		if faults[i] == nil {
			all[i].kind = recognise(all[i], true)
		}
		if faults[i] == nil && all[i].kind == "" {
			all[i].kind, faults[i] = resemble(all[i])
		}
	}
	t.given = link(all)
	paths := resourcePaths(all, t.given)
	t.Resources = slices.Clone(t.Resources)
	for i, s := range all {
		switch {
		case s.kind == Included:
			_, err = decode(files[i])
		case len(files) > 1 && isResource(s.name, paths):
			t.Resources = append(t.Resources, files[i])
		default:
			sources, err = append(sources, s), faults[i]
		}
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// ownRecipe reads a Recipe's JSON, and gives its expressions their lines.
func ownRecipe(s source) (recipe.Recipe, error) {
	r, err := recipe.Parse([]byte(s.text))
	if err != nil {
		return r, err
	}
	if tree, err := s.tree(); err == nil {
		locateDerived(r.Computed, tree.Get("computed"))
		if r.Converter != nil {
			locateConverter(r.Converter, tree.Get("converter"))
		}
	}
	return r, nil
}

func locateConverter(c *recipe.Converter, written *hocon.Value) {
	locateDerived(c.Fields, written.Get("fields"))
	locateDerived(c.Outputs, written.Get("outputs"))
	for i := range c.Branches {
		branch := written.Get("branches").Items[i]
		c.Branches[i].Source = recipe.Source(branch.Place)
		locateConverter(&c.Branches[i].Converter, branch.Get("converter"))
	}
}

func locateDerived(columns []recipe.Derived, written *hocon.Value) {
	for i := range columns {
		if expression := written.Items[i].Get("expression"); expression != nil {
			columns[i].Source = recipe.Source(expression.Place)
		}
	}
}

// fault is a Problem with its way out.
func fault(at place, remedy, format string, args ...any) *table.Problem {
	problem := at.Errorf(format, args...)
	problem.Remedy = remedy
	return problem
}

// unknown reports a word that is not among the valid ones.
func unknown(at place, what, word string, valid []string) *table.Problem {
	return at.Locate(recipe.Unknown(what, word, valid))
}

// set gives a setting its value as the flag would, and blames the line for a bad one.
func set(r *recipe.Recipe, at place, key, flag, value string) error {
	if err := r.Set(flag, value); err != nil {
		problem := at.Locate(err)
		problem.Message = key + strings.TrimPrefix(problem.Message, flag)
		return problem
	}
	return nil
}

// choose returns the index of the wanted name, or of the only one.
func choose(what, wanted string, names []string) (int, error) {
	for i, name := range names {
		if name == wanted || wanted == "" && len(names) == 1 {
			return i, nil
		}
	}
	if wanted != "" {
		problem := recipe.Unknown(what, wanted, names)
		problem.Setting = "converter"
		return 0, problem
	}
	return 0, ask(fmt.Sprintf("the configuration has %d %ss", len(names), what), "", names)
}

// ask makes a Question whose answers are the names, each after a prefix.
func ask(message, prefix string, names []string) *table.Problem {
	problem := &table.Problem{Kind: table.Question, Setting: "converter", Message: message}
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = prefix + name
		problem.Choices = append(problem.Choices, table.Choice{Value: values[i], Label: name})
	}
	problem.Remedy = "set converter to one of " + table.Excerpt([]byte(strings.Join(values, ", ")))
	return problem
}
