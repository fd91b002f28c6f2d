package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// writtenSchema is a schema in either notation, not yet checked.
type writtenSchema struct {
	recipe.SchemaSpec
	place
	places []place // of the Attributes
}

func (r *reader) spec(s source) writtenSchema {
	body := afterPreamble(s.text)
	spec, err := recipe.ParseSchemaSpec(body)
	schema := writtenSchema{SchemaSpec: spec, place: s.offset(len(s.text) - len(body))}
	at, offset := schema.place, 0
	for _, attribute := range spec.Attributes {
		at.Line += int64(strings.Count(body[offset:attribute.Offset], "\n"))
		schema.places, offset = append(schema.places, at), attribute.Offset
	}
	if err != nil {
		r.fail(at.Locate(err))
	}
	return schema
}

// isSpec reports whether a text is a schema spec. One known type is enough, so
// that a slip in another is reported and the file is not taken for data.
func isSpec(text string) bool {
	const enough = 100 // types to judge by
	spec, err := recipe.ParseSchemaSpec(text)
	if err != nil {
		return false
	}
	var anyRight bool
	for i, attribute := range spec.Attributes {
		if strings.ContainsAny(attribute.Type, "\r\n") { // rows follow a header
			return false
		}
		if i < enough {
			_, err := targetType(attribute.Type)
			if err != nil && table.Nearest(attribute.Type, scalarTypes) == "" {
				return false
			}
			anyRight = anyRight || err == nil
		}
	}
	return anyRight
}

// sft reads a schema written as HOCON, which GeoMesa calls a simple feature type.
func (r *reader) sft(v *hocon.Value) writtenSchema {
	schema := writtenSchema{place: v.Place}
	r.checkKeys(r.as(v, hocon.Object, "a schema"), "type-name", "attributes", "fields", "user-data")
	list := v.Get("fields")
	if list == nil {
		list = r.required(v, "attributes", hocon.List)
	}
	for _, item := range r.items(list, hocon.Object, "attributes") {
		var attribute recipe.Attribute
		attribute.Name = r.required(item, "name", hocon.String).Text
		attribute.Type = r.required(item, "type", hocon.String).Text
		r.flatten(item, "", func(key string, option *hocon.Value) {
			if key != "name" && key != "type" && option.Kind != hocon.List {
				attribute.Options = append(attribute.Options, [2]string{key, option.Text})
			}
		})
		schema.Attributes, schema.places = append(schema.Attributes, attribute), append(schema.places, item.Place)
	}
	schema.Options = map[string]string{}
	r.flatten(r.optional(v, "user-data", hocon.Object), "", func(key string, option *hocon.Value) { schema.Options[key] = option.Text })
	return schema
}

var (
	scalarTypes   = []string{"String", "Integer", "Long", "Float", "Double", "Boolean", "UUID", "Date", "Timestamp", "Bytes"}
	geometryTypes = []string{"Point", "LineString", "Polygon", "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection", "Geometry"}
	typeAliases   = map[string]string{"int": "Integer", "bool": "Boolean", "byte[]": "Bytes", "list": "List[String]", "map": "Map[String,String]"}
)

// attributeType returns GeoMesa's own spelling of a type.
func attributeType(name string) (string, error) {
	name = strings.TrimSpace(name)
	for _, javaPackage := range []string{"java.lang.", "java.util.", "java.sql."} {
		name = strings.TrimPrefix(name, javaPackage)
	}
	if alias, ok := typeAliases[strings.ToLower(name)]; ok {
		return alias, nil
	}
	simple := slices.Concat(scalarTypes, geometryTypes)
	if i := slices.IndexFunc(simple, func(t string) bool { return strings.EqualFold(t, name) }); i >= 0 {
		return simple[i], nil
	}
	outer, inner, _ := strings.Cut(name, "[")
	inner, closed := strings.CutSuffix(inner, "]")
	outer, items := strings.ToLower(strings.TrimSpace(outer)), strings.SplitN(inner, ",", 3)
	if !closed || strings.Count(inner, "[") > 2 || (outer != "list" || len(items) != 1) && (outer != "map" || len(items) != 2) {
		return "", recipe.Unknown("type", name, append(simple, "List[T]", "Map[K,V]"))
	}
	for i, item := range items {
		items[i], _ = attributeType(item)
		if !slices.Contains(scalarTypes, items[i]) {
			return "", recipe.Unknown("type of item", item, scalarTypes)
		}
	}
	return strings.ToUpper(outer[:1]) + outer[1:] + "[" + strings.Join(items, ",") + "]", nil
}

// targetType returns the type key for a column of a schema that has no
// converter. Only expressions make geometries and maps, so such a
// column keeps its text.
func targetType(name string) (string, error) {
	err := recipe.CheckType(name)
	if err == nil {
		return name, nil
	}
	spelt, notGeoMesas := attributeType(name)
	switch {
	case notGeoMesas != nil:
		return "", err
	case recipe.CheckType(spelt) == nil:
		return spelt, nil
	}
	return "String", nil
}

// featureType is a checked schema.
type featureType struct {
	attributes     []recipe.Derived // with Name, Spec and Source
	geometry, date string           // the default ones, if any
	indexEnd       int64            // the first millisecond that the index cannot hold
}

// indexEnds has the span of each time bin of the Z3 index, in years, months and
// days. The index has 2^15 of them from 1970.
var indexEnds = map[string][3]int{"day": {0, 0, 1}, "week": {0, 0, 7}, "month": {0, 1, 0}, "year": {1, 0, 0}}

func (r *reader) featureType(schema writtenSchema) *featureType {
	var geometry, date defaultChoice
	seen := map[string]bool{}
	f := &featureType{}
	for i, attribute := range schema.Attributes {
		at := schema.places[i]
		kind, err := attributeType(attribute.Type)
		if err != nil {
			r.fail(at.Locate(err))
		}
		if seen[attribute.Name] {
			r.fail(at.Errorf("the attribute %q is declared twice", attribute.Name))
		}
		seen[attribute.Name] = true
		spec, marked := []string{attribute.Name, kind}, attribute.Starred
		if slices.Contains(geometryTypes, kind) {
			spec = append(spec, "srid=4326")
		}
		for _, option := range attribute.Options {
			switch key, value := option[0], option[1]; {
			case key == "default":
				marked = marked || strings.EqualFold(value, "true")
			case key != "srid":
				spec = append(spec, key+"="+value)
			case value != "4326":
				r.fail(fault(at, "use 4326, and projectFrom in the transform", "srid %s is not supported", value))
			}
		}
		if slices.Contains(geometryTypes, kind) {
			geometry.offer(attribute.Name, marked)
		} else if kind == "Date" || kind == "Timestamp" {
			date.offer(attribute.Name, marked)
		}
		f.attributes = append(f.attributes, recipe.Derived{Name: attribute.Name, Spec: strings.Join(spec, ":"), Source: recipe.Source(at)})
	}
	f.geometry, f.date = geometry.name, date.name
	for i, attribute := range f.attributes {
		if attribute.Name == f.geometry {
			f.attributes[i].Spec = "*" + attribute.Spec
		}
	}
	if named := schema.Options["geomesa.index.dtg"]; named != "" {
		f.date = named
		if !slices.Contains(date.offered, named) {
			r.fail(unknown(schema.place, "date attribute", named, date.offered))
		}
	} else if strings.EqualFold(schema.Options["geomesa.ignore.dtg"], "true") {
		f.date = ""
	}
	interval := cmp.Or(strings.ToLower(schema.Options["geomesa.z3.interval"]), "week")
	bin, ok := indexEnds[interval]
	if !ok {
		r.fail(unknown(schema.place, "geomesa.z3.interval", interval, slices.Sorted(maps.Keys(indexEnds))))
	}
	f.indexEnd = time.Unix(0, 0).UTC().AddDate(bin[0]<<15, bin[1]<<15, bin[2]<<15).UnixMilli()
	return f
}

// defaultChoice finds the first marked attribute, or else the first.
type defaultChoice struct {
	name    string
	marked  bool
	offered []string
}

func (c *defaultChoice) offer(name string, marked bool) {
	if c.offered == nil || marked && !c.marked {
		c.name, c.marked = name, marked
	}
	c.offered = append(c.offered, name)
}
