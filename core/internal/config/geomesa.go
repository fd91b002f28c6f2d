package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// definitions are the GeoMesa converters and schemas of all the files.
type definitions struct {
	converters map[string]*hocon.Value
	schemas    map[string]*hocon.Value
	// spec is the last schema spec, unless a later file has schemas of its own.
	spec *source
}

func isGeoMesa(root *hocon.Value) bool {
	d := newDefinitions()
	d.add(root, "")
	return len(d.converters)+len(d.schemas) > 0
}

func newDefinitions() *definitions {
	return &definitions{converters: map[string]*hocon.Value{}, schemas: map[string]*hocon.Value{}}
}

// add takes what stands under geomesa.converters and geomesa.sfts, and bare
// definitions: the whole file, which is named after it, or its top-level keys.
func (d *definitions) add(root *hocon.Value, file string) {
	maps.Insert(d.converters, root.Get("geomesa", "converters").Members)
	maps.Insert(d.schemas, root.Get("geomesa", "sfts").Members)
	stem, _ := table.SplitName(file)
	if d.addBare(cmp.Or(stem, "converter"), root) || root.Get("geomesa") != nil {
		return
	}
	for name, v := range root.Members {
		d.addBare(name, v)
	}
}

func (d *definitions) addBare(name string, v *hocon.Value) bool {
	switch kind := v.Get("type"); {
	case !hasAny(v, "fields", "converters", "attributes"):
		return false
	case kind != nil && (v.Get("id-field") != nil || allNear([]string{kind.Text}, converterTypes) && isTransformed(v)):
		d.converters[name] = v
	case v.Get("type-name") != nil:
		d.schemas[name] = v
	default:
		return false
	}
	return true
}

// isTransformed tells a converter from data that describes a fixed-width layout.
func isTransformed(v *hocon.Value) bool {
	fields := v.Get("fields")
	return fields == nil || len(fields.Items) == 0 || slices.ContainsFunc(fields.Items, func(field *hocon.Value) bool {
		return hasAny(field, "transform", "start", "json-type")
	})
}

// define reads the GeoMesa files as one document, except for those of bare
// definitions, whose keys would run together.
func define(sources []source, given *bundle) (*definitions, error) {
	d := newDefinitions()
	var joined []hocon.Document
	var root *hocon.Value // of the last of them, and then of all
	var err error
	for _, s := range sources {
		if s.kind == SchemaSpec {
			d.spec = &s
		}
		if s.kind != GeoMesa {
			continue
		}
		alone, fault := s.tree()
		if alone.Get("geomesa", "sfts") != nil {
			d.spec = nil
		}
		if fault == nil && alone.Get("geomesa") == nil && isGeoMesa(alone) {
			d.add(alone, s.name)
		} else {
			root, err = alone, fault
			joined = append(joined, s.document())
		}
	}
	if len(joined) > 1 {
		root, err = hocon.Parse(given.include, joined...)
	}
	if err != nil || len(joined) == 0 {
		return d, err
	}
	d.add(root, root.File)
	if len(d.converters)+len(d.schemas) == 0 {
		return nil, noDefinition(root, given)
	}
	return d, nil
}

func noDefinition(root *hocon.Value, given *bundle) error {
	if len(given.missing) > 0 {
		return given.missing[0].NotGiven()
	}
	r := reader{translation: &translation{}}
	r.checkKeys(root, "geomesa")
	r.checkKeys(root.Get("geomesa"), "converters", "sfts")
	if kind := root.Get("type"); kind != nil {
		r.converterType(root)
		r.checkKeys(root, converterKeys...)
		r.required(root, "fields", hocon.List)
	}
	return cmp.Or(r.err, notConfiguration(source{name: root.File}))
}

func (t *translation) geoMesa(sources []source) (out recipe.Recipe, err error) {
	d, err := define(sources, t.given)
	if err != nil {
		return out, err
	}
	for _, include := range t.given.missing {
		t.state(include.Place, "", "the include of %q is passed over, since that file was not given", include.Name)
	}
	r := reader{translation: t}
	if len(d.converters) == 0 {
		return r.targetSchema(d)
	}
	name, schemaName := t.Converter, ""
	if d.converters[name] == nil {
		name, schemaName, _ = strings.Cut(name, ":")
	}
	if d.converters[name] == nil {
		names := d.outermost()
		i, err := choose("converter", name, names)
		if err != nil {
			return out, err
		}
		name = names[i]
	}
	schema := r.schemaFor(d, name, schemaName)
	if r.err == nil {
		out = r.converter(d, d.converters[name], schema)
	}
	return out, r.err
}

// outermost names the converters that are no part of a composite.
func (d *definitions) outermost() []string {
	others := maps.Clone(d.converters)
	for _, v := range d.converters {
		if branches := v.Get("converters"); branches != nil {
			for _, branch := range branches.Items {
				if name := branch.Get("converter"); name != nil && v.Get(name.Text) == nil {
					delete(others, name.Text)
				}
			}
		}
	}
	if len(others) == 0 {
		others = d.converters
	}
	return slices.Sorted(maps.Keys(others))
}

// schemaFor returns the converter's schema, or nil if there is none. GeoMesa
// leaves the pairing to its caller; by custom the two share a name.
func (r *reader) schemaFor(d *definitions, converter, wanted string) *featureType {
	if d.spec != nil && wanted == "" {
		return r.featureType(r.spec(*d.spec))
	}
	names := slices.Sorted(maps.Keys(d.schemas))
	if wanted == "" && len(names) == 0 {
		return nil
	}
	if wanted == "" && len(names) > 1 {
		for _, name := range names { // in order, so the longest wins
			if rest, ok := strings.CutPrefix(converter, name); ok && (rest == "" || strings.ContainsAny(rest[:1], "-_")) {
				wanted = name
			}
		}
		if wanted == "" {
			r.fail(ask("several schemas could go with the converter "+converter, converter+":", names))
			return nil
		}
		if wanted != converter {
			r.state(d.schemas[wanted].Place, "converter", "the schema %q is taken to go with the converter %q", wanted, converter)
		}
	}
	i, err := choose("schema", wanted, names)
	r.fail(err)
	if err != nil {
		return nil
	}
	return r.featureType(r.sft(d.schemas[names[i]]))
}

// targetSchema makes a schema without a converter the types of the input's columns.
func (r *reader) targetSchema(d *definitions) (out recipe.Recipe, err error) {
	var schema writtenSchema
	if d.spec != nil {
		schema = r.spec(*d.spec)
	} else {
		names := slices.Sorted(maps.Keys(d.schemas))
		i, err := choose("schema", r.Converter, names)
		if err != nil {
			return out, err
		}
		schema = r.sft(d.schemas[names[i]])
	}
	for i, attribute := range schema.Attributes {
		key, err := targetType(attribute.Type)
		if err != nil {
			return out, cmp.Or(r.err, error(schema.places[i].Locate(err)))
		}
		out.Schema = append(out.Schema, recipe.TypedName{Name: attribute.Name, Type: key})
	}
	return out, r.err
}
