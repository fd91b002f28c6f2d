package recipe

import "slices"

// Converter makes new columns from each record, in the manner of GeoMesa.
type Converter struct {
	// Fields are values that expressions refer to as $name. Only those that an
	// output needs are evaluated.
	Fields []Derived `json:"fields,omitzero"`
	// Outputs are the columns to write.
	Outputs []Derived `json:"outputs,omitzero"`
	// Checks reject rows by their outputs.
	Checks []Check          `json:"checks,omitzero"`
	Caches map[string]Cache `json:"caches,omitzero"`
	// JSON, if set, makes each record a feature of a JSON document, and $0 its JSON.
	JSON *JSONFeatures `json:"json,omitzero"`
	// Branches, if any, take the place of all the above: each line goes to the
	// first whose predicate holds. They all have the same Outputs' names.
	Branches []Branch `json:"branches,omitzero"`
}

// JSONFeatures says where a document's features are.
type JSONFeatures struct {
	// FeaturePath is a JSONPath. Without it, each document is one feature.
	FeaturePath string `json:"featurePath,omitzero"`
}

// JSONField is a value in a feature of JSON.
type JSONField struct {
	// Path is a JSONPath from the feature or, with Root, from its document.
	Path string `json:"path"`
	Root bool   `json:"root,omitzero"`
	Type string `json:"type" takes:"string|int|long|float|double|boolean|geometry|array|object"`
}

// RootPaths returns the paths that start at the document, in order and each once.
func (c *Converter) RootPaths() (paths []string) {
	for _, d := range slices.Concat(c.Fields, c.Outputs) {
		if d.JSON != nil && d.JSON.Root {
			paths = append(paths, d.JSON.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// JSONColumns names the columns that a converter of JSON reads: a feature's
// document, and then what each of its RootPaths finds there.
func (c *Converter) JSONColumns() []string { return append([]string{"document"}, c.RootPaths()...) }

// Derived is a named expression.
type Derived struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
	// Slice makes $0 a part of the line, for fixed-width input.
	Slice *Slice `json:"slice,omitzero"`
	// JSON makes $0 a value in the feature, for JSON input.
	JSON *JSONField `json:"json,omitzero"`
	// Spec is an output's heading in GeoMesa's typed header.
	Spec string `json:"spec,omitzero"`
	// TextOnly fails a row whose value is not text, as GeoMesa does for an id.
	TextOnly bool `json:"textOnly,omitzero"`
	// Source is where a configuration wrote the expression, for messages.
	Source Source `json:"-"`
}

// Source is a place in a configuration.
type Source struct {
	File string
	Line int64
}

// Slice is a part of a line, in UTF-16 units from 0.
type Slice struct {
	Start int `json:"start"`
	Width int `json:"width"`
}

// Check is a condition on an output. Each kind fails a null.
type Check struct {
	// Kind is "not-null", "not-empty" (of a feature's id), "on-globe" (a geometry
	// lies within ±180 and ±90) or "date-range" (a date lies from 1970 to Until).
	Kind   string `json:"kind" takes:"not-null|not-empty|on-globe|date-range"`
	Output string `json:"output"`
	// Until is the first millisecond past a date-range.
	Until int64 `json:"until,omitzero"`
}

// Cache maps a key and an attribute to a string, number or boolean, written as
// a literal of the expression language.
type Cache map[string]map[string]string

// Branch is one converter of a composite.
type Branch struct {
	Predicate string    `json:"predicate"`
	Input     Input     `json:"input,omitzero"`
	Converter Converter `json:"converter"`
	Source    Source    `json:"-"`
}
