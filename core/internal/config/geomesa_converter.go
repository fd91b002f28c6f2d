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

const (
	delimitedText = "delimited-text"
	fixedWidth    = "fixed-width"
	jsonConverter = "json"
	composite     = "composite-converter"
)

var (
	converterTypes = []string{delimitedText, fixedWidth, jsonConverter, composite}
	converterKeys  = []string{"type", "format", "fields", "id-field", "user-data", "caches", "options"}
	// referable matches the names that ${name} can spell.
	referable = pattern(`^[\w. ]+$`)
)

func (r *reader) converterType(v *hocon.Value) string {
	written := r.required(v, "type", hocon.String)
	kind := strings.ToLower(written.Text)
	if slices.Contains([]string{"xml", "avro", "avro-schema-registry", "parquet", "shp", "jdbc", "simple-feature", "composite-json", "composite-xml"}, kind) {
		r.fail(fault(written.Place, "use one of "+strings.Join(converterTypes, ", "), "converters of type %q are not supported", kind))
	} else if !slices.Contains(converterTypes, kind) {
		r.fail(unknown(written.Place, "converter type", written.Text, converterTypes))
	}
	return kind
}

// converter translates a definition. The schema may be nil.
func (r *reader) converter(d *definitions, v *hocon.Value, schema *featureType) (out recipe.Recipe) {
	var parts []*hocon.Value
	var branches []recipe.Branch
	isComposite := r.converterType(v) == composite
	if isComposite {
		parts, branches = r.branches(d, v)
	} else {
		parts, branches = []*hocon.Value{v}, []recipe.Branch{{}}
	}
	var fieldNames, userKeys nameSet
	userData := make([][]recipe.Derived, len(parts))
	for i, part := range parts {
		features := r.jsonFeatures(part)
		branches[i].Input = r.input(part)
		branches[i].Converter = recipe.Converter{Fields: r.fields(part), Checks: r.checks(part, schema), Caches: r.caches(part), JSON: features}
		userData[i] = r.userData(part)
		fieldNames.add(branches[i].Converter.Fields)
		userKeys.add(userData[i])
		if r.raisesErrors(part) {
			out.OnError = "stop"
		}
		for _, column := range slices.Concat(branches[i].Converter.Fields, userData[i]) {
			r.spend(part.Place, len(column.Expression))
		}
		if r.err != nil {
			return out
		}
	}
	attributes := fieldNames.columns
	if schema != nil {
		attributes = schema.attributes
	}
	if len(parts)*(len(attributes)+len(userKeys.columns)) > table.MaxColumns {
		r.fail(v.Locate(table.Errorf(table.Limit, "the converter has more than %d outputs", table.MaxColumns)))
		return out
	}
	for i, part := range parts {
		c := &branches[i].Converter
		id := recipe.Derived{Name: "id", Expression: "''", Spec: "id", TextOnly: true, Source: recipe.Source(part.Place)}
		if written := r.optional(part, "id-field", hocon.String); written != nil {
			id.Expression, id.Source = written.Text, recipe.Source(written.Place)
		}
		c.Outputs = slices.Concat([]recipe.Derived{id}, fill(attributes, references(c.Fields)), fill(userKeys.columns, userData[i]))
	}
	if !isComposite {
		out.Input, out.Converter = branches[0].Input, &branches[0].Converter
		return out
	}
	out.Input, out.Converter = lineInput(), &recipe.Converter{Branches: branches}
	if r.raisesErrors(v) {
		out.OnError = "stop"
	}
	return out
}

// branches returns a composite's converters, and a Branch with the predicate of each.
func (r *reader) branches(d *definitions, v *hocon.Value) (parts []*hocon.Value, branches []recipe.Branch) {
	list := r.required(v, "converters", hocon.List)
	if len(list.Items) == 0 {
		r.fail(list.Errorf("a composite needs at least one converter"))
	}
	for _, item := range r.items(list, hocon.Object, "converters") {
		r.checkKeys(item, "converter", "predicate")
		name, predicate := r.required(item, "converter", hocon.String), r.required(item, "predicate", hocon.String)
		part := cmp.Or(v.Get(name.Text), v.Get(strings.Split(name.Text, ".")...), d.converters[name.Text])
		if !part.Is(hocon.Object) {
			names := slices.Sorted(maps.Keys(d.converters))
			for key, member := range v.Members {
				if member.Get("type") != nil {
					names = append(names, key)
				}
			}
			r.fail(unknown(name.Place, "converter", name.Text, names))
			break
		}
		switch r.converterType(part) {
		case composite:
			r.fail(fault(name.Place, "list its converters here instead", "a composite inside a composite is not supported"))
		case jsonConverter:
			r.fail(fault(name.Place, "run it alone, with a filter in its feature-path", "a json converter inside a composite is not supported"))
		}
		parts = append(parts, part)
		branches = append(branches, recipe.Branch{Predicate: predicate.Text, Source: recipe.Source(predicate.Place)})
	}
	return parts, branches
}

// fields keeps the last of those that share a name, in the place of the first.
func (r *reader) fields(v *hocon.Value) (fields []recipe.Derived) {
	keys := []string{"name", "transform"}
	kind := r.converterType(v)
	switch kind {
	case fixedWidth:
		keys = append(keys, "start", "width")
	case jsonConverter:
		keys = append(keys, "json-type", "path", "root-path")
	}
	index := map[string]int{}
	for _, item := range r.items(r.required(v, "fields", hocon.List), hocon.Object, "fields") {
		r.checkKeys(item, keys...)
		field := recipe.Derived{Name: r.required(item, "name", hocon.String).Text, Expression: "$0", Source: recipe.Source(item.Place)}
		if transform := r.optional(item, "transform", hocon.String); transform != nil {
			field.Expression, field.Source = transform.Text, recipe.Source(transform.Place)
		}
		if kind == jsonConverter {
			field.JSON = r.jsonField(item)
		}
		if kind == fixedWidth && hasAny(item, "start", "width") {
			field.Slice = &recipe.Slice{Start: r.count(item, "start"), Width: r.count(item, "width")}
		}
		if i, repeated := index[field.Name]; repeated {
			fields[i] = field
			continue
		}
		index[field.Name] = len(fields)
		fields = append(fields, field)
	}
	return fields
}

func (r *reader) userData(v *hocon.Value) (columns []recipe.Derived) {
	r.flatten(r.optional(v, "user-data", hocon.Object), "", func(key string, expression *hocon.Value) {
		r.as(expression, hocon.String, key)
		columns = append(columns, recipe.Derived{Name: key, Expression: expression.Text, Source: recipe.Source(expression.Place)})
	})
	return columns
}

// references returns an expression for each field's value: a reference, or for
// a name that no reference can spell, the field's own expression.
func references(fields []recipe.Derived) []recipe.Derived {
	columns := slices.Clone(fields)
	for i, field := range fields {
		if referable().MatchString(field.Name) && strings.Trim(field.Name, "0123456789") != "" {
			columns[i] = recipe.Derived{Name: field.Name, Expression: "${" + field.Name + "}", Source: field.Source}
		}
	}
	return columns
}

// fill gives each column the expression of its name, or null.
func fill(columns, expressions []recipe.Derived) []recipe.Derived {
	byName := make(map[string]recipe.Derived, len(expressions))
	for _, expression := range expressions {
		byName[expression.Name] = expression
	}
	filled := slices.Clone(columns)
	for i, column := range columns {
		filled[i].Expression = "null"
		if expression, ok := byName[column.Name]; ok {
			expression.Spec = column.Spec
			filled[i] = expression
		}
	}
	return filled
}

// nameSet gathers columns' names in order, each once.
type nameSet struct {
	columns []recipe.Derived
	seen    map[string]bool
}

func (s *nameSet) add(columns []recipe.Derived) {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	for _, column := range columns {
		if !s.seen[column.Name] {
			s.seen[column.Name] = true
			s.columns = append(s.columns, recipe.Derived{Name: column.Name})
		}
	}
}
