package config

import (
	"cmp"
	"slices"

	"rowmill/core/internal/config/hocon"
	"rowmill/core/internal/jsonpath"
	"rowmill/core/recipe"
)

var (
	jsonTypes       = []string{"string", "int", "integer", "long", "float", "double", "boolean", "bool", "geometry", "array", "list", "object", "map"}
	jsonTypeAliases = map[string]string{"integer": "int", "bool": "boolean", "list": "array", "map": "object"}
)

// jsonFeatures checks a converter's keys, and returns nil unless its type is json.
func (r *reader) jsonFeatures(v *hocon.Value) *recipe.JSONFeatures {
	if r.converterType(v) != jsonConverter {
		r.checkKeys(v, converterKeys...)
		return nil
	}
	r.checkKeys(v, append(slices.Clone(converterKeys), "feature-path")...)
	return &recipe.JSONFeatures{FeaturePath: r.jsonPath(v, "feature-path")}
}

// jsonPath returns a member that must be a JSONPath, or "" if it is absent.
func (r *reader) jsonPath(object *hocon.Value, key string) string {
	v := r.optional(object, key, hocon.String)
	if v == nil || !r.spend(v.Place, len(v.Text)) {
		return ""
	}
	if _, err := jsonpath.Compile(v.Text); err != nil {
		r.fail(v.Locate(err))
	}
	return v.Text
}

// jsonField returns nil for a field without a json-type, whose $0 is the feature.
func (r *reader) jsonField(field *hocon.Value) *recipe.JSONField {
	path, rootPath := r.jsonPath(field, "path"), r.jsonPath(field, "root-path")
	kind := r.oneOf(field, "json-type", jsonTypes...)
	switch {
	case path != "" && rootPath != "":
		r.fail(field.Errorf("a field has a path or a root-path, not both"))
	case kind == "" && path+rootPath != "":
		r.state(field.Place, "", "the path is ignored, as in GeoMesa, since the field has no json-type")
	case kind != "" && path+rootPath == "":
		r.fail(field.Errorf("a field with a json-type needs a path or a root-path"))
	}
	if kind == "" {
		return nil
	}
	return &recipe.JSONField{Path: path + rootPath, Root: rootPath != "", Type: cmp.Or(jsonTypeAliases[kind], kind)}
}
