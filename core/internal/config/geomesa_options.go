package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/config/hocon"
	"rowmill/core/recipe"
)

// commonsFormat is one of Commons CSV's formats, by how it differs from DEFAULT.
type commonsFormat struct {
	delimiter, escape, spaces string
	unquoted                  bool
	recipe.Commons
}

var (
	tabFormat      = commonsFormat{delimiter: "\t", spaces: "trim"}
	commonsFormats = map[string]commonsFormat{
		"DEFAULT": {}, "CSV": {}, "QUOTED_MINIMAL": {},
		"TDF": tabFormat, "TSV": tabFormat, "TAB": tabFormat, "TSV_QUOTED_MINIMAL": tabFormat,
		"QUOTED":                   {Commons: recipe.Commons{QuoteAll: true}},
		"QUOTE_ESCAPE":             {escape: `"`},
		"QUOTED_WITH_QUOTE_ESCAPE": {escape: `"`, Commons: recipe.Commons{QuoteAll: true}},
		"EXCEL":                    {Commons: recipe.Commons{KeepBlankLines: true}},
		"RFC4180":                  {Commons: recipe.Commons{KeepBlankLines: true}},
		// Given a quote, MYSQL puts it around every value that is not null.
		"MYSQL": {delimiter: "\t", escape: `\`, unquoted: true, Commons: recipe.Commons{KeepBlankLines: true, Null: `\N`, QuoteAll: true}},
	}
	// commonOptions include those that have no effect on the rows.
	commonOptions = []string{"encoding", "error-mode", "parse-mode", "validators", "validation-mode", "validating", "verbose", "reporters", "pipe-size"}
)

func lineInput() recipe.Input {
	return recipe.Input{Format: "lines", Encoding: "UTF-8", Header: new(false), SkipLines: new(0)}
}

// input states every setting, so that nothing is left to detection.
func (r *reader) input(v *hocon.Value) recipe.Input {
	in := lineInput()
	options := r.optional(v, "options", hocon.Object)
	if encoding := r.optional(options, "encoding", hocon.String); encoding != nil {
		in.Encoding = encoding.Text
		r.fail(checkEncoding(encoding.Place, encoding.Text))
	}
	r.oneOf(options, "parse-mode", "incremental", "batch")
	switch r.converterType(v) {
	case fixedWidth:
		r.checkKeys(options, commonOptions...)
		return in
	case jsonConverter:
		r.checkKeys(options, commonOptions...)
		return recipe.Input{Format: "json-features", Encoding: in.Encoding}
	}
	r.checkKeys(options, append([]string{"skip-lines", "delimiter", "quote", "escape"}, commonOptions...)...)
	name := r.required(v, "format", hocon.String)
	format, ok := commonsFormats[strings.ToUpper(name.Text)]
	if !ok {
		r.fail(unknown(name.Place, "format", name.Text, slices.Sorted(maps.Keys(commonsFormats))))
	}
	quote := `"`
	if format.unquoted {
		quote = ""
	}
	in.Format, in.Spaces, in.LineEnd = "delimited", cmp.Or(format.spaces, "keep"), "any"
	in.Delimiter = r.character(options, "delimiter", cmp.Or(format.delimiter, ","))
	in.Quote = r.character(options, "quote", quote)
	in.Escape = r.character(options, "escape", format.escape)
	if d := *in.Delimiter; d == "" || d == *in.Quote || d == *in.Escape {
		r.fail(cmp.Or(options.Get("delimiter"), options).Errorf("the delimiter must be one character, other than the quote and the escape"))
	}
	if options.Get("skip-lines") != nil {
		in.SkipLines = new(r.count(options, "skip-lines"))
	}
	format.QuoteAll = format.QuoteAll && *in.Quote != ""
	in.Commons = &format.Commons
	return in
}

func checkEncoding(at place, name string) error {
	if _, err := charset.Lookup(name); err != nil {
		return at.Locate(err)
	}
	return nil
}

func (r *reader) character(options *hocon.Value, key, fallback string) *string {
	v := r.optional(options, key, hocon.String)
	if v == nil {
		return &fallback
	}
	if err := recipe.CheckCharacter(v.Text); err != nil {
		r.fail(v.Errorf("%s: %v", key, err))
	}
	return new(v.Text)
}

// oneOf returns an option in lower case, or "" if it is absent.
func (r *reader) oneOf(object *hocon.Value, key string, valid ...string) string {
	v := r.optional(object, key, hocon.String)
	if v == nil {
		return ""
	}
	if !slices.Contains(valid, strings.ToLower(v.Text)) {
		r.fail(unknown(v.Place, key, v.Text, valid))
	}
	return strings.ToLower(v.Text)
}

func (r *reader) raisesErrors(v *hocon.Value) bool {
	modes := []string{"log-errors", "skip-bad-records", "return-errors", "raise-errors"}
	options := v.Get("options")
	return cmp.Or(r.oneOf(options, "validation-mode", modes...), r.oneOf(options, "error-mode", modes...)) == "raise-errors"
}

// validators returns the names in force, in lower case.
func (r *reader) validators(options *hocon.Value) (names []string) {
	switch r.oneOf(options, "validating", "true", "yes", "on", "false", "no", "off") {
	case "true", "yes", "on":
		return []string{"has-geo", "has-dtg"}
	case "false", "no", "off":
		return nil
	}
	if options.Get("validators") == nil {
		return []string{"index"}
	}
	valid := []string{"index", "z-index", "has-geo", "has-dtg", "id", "none"}
	for _, v := range r.items(options.Get("validators"), hocon.String, "validators") {
		name, _, _ := strings.Cut(strings.ToLower(v.Text), "(")
		name = strings.TrimSpace(name)
		switch {
		case name == "cql":
			r.fail(fault(v.Place, "write the condition as a filter", "cql validators are not supported"))
		case !slices.Contains(valid, name):
			r.fail(unknown(v.Place, "validator", v.Text, valid))
		case name != "none":
			names = append(names, strings.TrimPrefix(name, "z-"))
		}
	}
	return names
}

func (r *reader) checks(v *hocon.Value, schema *featureType) (checks []recipe.Check) {
	options := v.Get("options")
	names := r.validators(options)
	if v.Get("id-field") != nil || slices.Contains(names, "id") {
		checks = append(checks, recipe.Check{Kind: "not-empty", Output: "id"})
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "id" })
	if schema == nil {
		if len(names) > 0 && hasAny(options, "validators", "validating") {
			r.state(options.Place, "", "the validators check nothing, since no schema names a geometry or a date")
		}
		return checks
	}
	add := func(check recipe.Check) {
		if check.Output != "" && !slices.Contains(checks, check) {
			checks = append(checks, check)
		}
	}
	for _, name := range names {
		switch {
		case name == "has-geo":
			add(recipe.Check{Kind: "not-null", Output: schema.geometry})
		case name == "has-dtg":
			add(recipe.Check{Kind: "not-null", Output: schema.date})
		case schema.geometry != "":
			add(recipe.Check{Kind: "on-globe", Output: schema.geometry})
			add(recipe.Check{Kind: "date-range", Output: schema.date, Until: schema.indexEnd})
		}
	}
	return checks
}
