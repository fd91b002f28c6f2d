package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// converterWith makes a definition whose extra settings start on line 2.
func converterWith(extra string) string {
	return "geomesa.converters.c { type = delimited-text, format = CSV, fields = [{name = a, transform = \"$1\"}]\n" + extra + "\n}"
}

func outputs(c recipe.Converter) (all []string) {
	for _, output := range c.Outputs {
		all = append(all, output.Name+" = "+output.Expression)
	}
	return all
}

func TestConverterWithSpec(t *testing.T) {
	got, stated := translate(t, Options{}, fixture(t, "buoys.spec"), fixture(t, "buoys.conf"))
	checkEqual(t, stated, nil)
	checkEqual(t, got.Converter.Fields[1].Source, recipe.Source{File: "buoys.conf", Line: 7})
	checkRecipe(t, got, `{
		"input": {"format":"delimited","encoding":"UTF-8","delimiter":",","quote":"\"","escape":"","spaces":"keep","lineEnd":"any","skipLines":0,"header":false,"commons":{}},
		"converter": {
			"fields": [
				{"name":"label","expression":"concatenate($1, $2)"}, {"name":"seen","expression":"dateHourMinuteSecondMillis($3)"},
				{"name":"lat","expression":"$4::double"}, {"name":"lon","expression":"$5::double"}, {"name":"spot","expression":"point($lon, $lat)"}],
			"outputs": [
				{"name":"id","expression":"md5(stringToBytes($0))","spec":"id","textOnly":true},
				{"name":"label","expression":"${label}","spec":"label:String"}, {"name":"seen","expression":"${seen}","spec":"seen:Date"},
				{"name":"spot","expression":"${spot}","spec":"*spot:Point:srid=4326"}, {"name":"fleet.buoy.label","expression":"$label"}],
			"checks": [{"kind":"not-empty","output":"id"}, {"kind":"on-globe","output":"spot"}, {"kind":"date-range","output":"seen","until":19818086400000}]}}`)
}

func TestWithoutSchemaEveryFieldIsOutput(t *testing.T) {
	got, _ := translate(t, Options{}, texts(converterWith(`fields = ${geomesa.converters.c.fields} [{name = b-c, transform = "$2"}, {name = a}]`))...)
	checkEqual(t, outputs(*got.Converter), []string{"id = ''", "a = ${a}", "b-c = $2"})
	checkEqual(t, got.Converter.Fields[0].Expression, "$0")
}

func TestFormatsAndOptions(t *testing.T) {
	for extra, want := range map[string]string{
		"format = default":                  `"," "\"" "" keep {false  false false}`,
		"format = tsv":                      `"\t" "\"" "" trim {false  false false}`,
		"format = QUOTED":                   `"," "\"" "" keep {false  false true}`,
		"format = QUOTE_ESCAPE":             `"," "\"" "\"" keep {false  false false}`,
		"format = QUOTED_WITH_QUOTE_ESCAPE": `"," "\"" "\"" keep {false  false true}`,
		"format = EXCEL":                    `"," "\"" "" keep {true  false false}`,
		"format = RFC4180":                  `"," "\"" "" keep {true  false false}`,
		"format = MYSQL":                    `"\t" "" "\\" keep {true \N false false}`,
		`format = QUOTED, options { delimiter = "§", quote = "", escape = "^" }`: `"§" "" "^" keep {false  false false}`,
	} {
		got, _ := translate(t, Options{}, texts(converterWith(extra))...)
		in, c := got.Input, got.Input.Commons
		checkEqual(t, fmt.Sprintf("%q %q %q %s {%v %s %v %v}", *in.Delimiter, *in.Quote, *in.Escape, in.Spaces, c.KeepBlankLines, c.Null, c.TrailingData, c.QuoteAll), want)
	}
	got, stated := translate(t, Options{}, texts(converterWith("options { skip-lines = 2, encoding = Cp1252, error-mode = RAISE-ERRORS, colour = red }"))...)
	checkEqual(t, []any{*got.Input.SkipLines, got.Input.Encoding, got.OnError}, []any{2, "Cp1252", "stop"})
	checkEqual(t, stated, []string{`a:2: the key "colour" is ignored`})
	got, _ = translate(t, Options{}, texts(converterWith("options { error-mode = raise-errors, validation-mode = skip-bad-records }"))...)
	checkEqual(t, got.OnError, "")
}

func TestValidators(t *testing.T) {
	weekly, daily := time.Date(2598, 1, 4, 0, 0, 0, 0, time.UTC).UnixMilli(), time.Date(2059, 9, 19, 0, 0, 0, 0, time.UTC).UnixMilli()
	for _, tc := range []struct {
		spec, extra string
		want        []recipe.Check
	}{
		{"d:Date", "", nil},
		{"g:Point", "options.validators = []", nil},
		{"g:Point", "options { validators = [index], validating = false }", nil},
		{"g:Point", "options.validators = [ID]", []recipe.Check{{Kind: "not-empty", Output: "id"}}},
		{"g:Point", "options.validators = [], id-field = x", []recipe.Check{{Kind: "not-empty", Output: "id"}}},
		{"g:Point,*h:Polygon", "", []recipe.Check{{Kind: "on-globe", Output: "h"}}},
		{"g:Point,d:Date,e:Date:default=true", "options.validators = [Z-Index]", []recipe.Check{{Kind: "on-globe", Output: "g"}, {Kind: "date-range", Output: "e", Until: weekly}}},
		{"g:Point,d:Date,e:Date;geomesa.index.dtg='e',geomesa.z3.interval=day", "", []recipe.Check{{Kind: "on-globe", Output: "g"}, {Kind: "date-range", Output: "e", Until: daily}}},
		{"g:Point,d:Timestamp", "options.validating = true", []recipe.Check{{Kind: "not-null", Output: "g"}, {Kind: "not-null", Output: "d"}}},
	} {
		got, _ := translate(t, Options{}, texts(converterWith(tc.extra), tc.spec)...)
		checkEqual(t, got.Converter.Checks, tc.want)
	}
}

func TestSimpleCacheKeepsTypes(t *testing.T) {
	got, _ := translate(t, Options{}, texts(converterWith(
		`caches.c { type = simple, data { 1 { s = "it's\\\n", q = "7", i = 7, w = 2.0, l = 3000000000, d = 25e-3, b = true, n = null } } }`))...)
	checkEqual(t, got.Converter.Caches["c"]["1"], map[string]string{
		"s": `'it\'s\\\u000a'`, "q": "'7'", "i": "7", "w": "2", "l": "3000000000L", "d": "0.025", "b": "true",
	})
}

func TestComposite(t *testing.T) {
	files := []File{fixture(t, "stations.csv"), fixture(t, "log.conf")}
	checkEqual(t, classify(files...), []Kind{Resource, GeoMesa})
	got, _ := translate(t, Options{}, files...)
	again, _ := translate(t, Options{Resources: files[:1]}, files[1])
	checkEqual(t, again, got)
	old, recent := got.Converter.Branches[0], got.Converter.Branches[1]
	checkEqual(t, []string{got.Input.Format, old.Input.Format, *recent.Input.Delimiter, recent.Predicate}, []string{"lines", "lines", "|", "strEq(substr($0, 0, 1), 'B')"})
	checkEqual(t, old.Converter.Fields[1].Slice, &recipe.Slice{Start: 4, Width: 5})
	checkEqual(t, outputs(old.Converter), []string{"id = ''", "station = ${station}", "level = ${level}", "code = null"})
	checkEqual(t, outputs(recent.Converter), []string{"id = ''", "station = ${station}", "level = null", "code = $2"})
	checkEqual(t, old.Converter.Outputs[1].Spec, "station:String:index=true")
	checkEqual(t, recent.Converter.Caches["stations"]["SVG"], map[string]string{"code": "'SVG'", "name": "'Stavanger, harbour'"})
	_, _, err := Translate([]File{{"stations.csv", []byte("a,b\nc\n")}, files[1]}, Options{})
	checkEqual(t, fmt.Sprint(err), "stations.csv:2: this row has 1 of the cache's 2 columns")
}

func TestChoosing(t *testing.T) {
	files := texts(
		"geomesa.sfts { x.attributes = [{name = p, type = String}], y.attributes = [{name = q, type = Int}] }",
		converterWith(""),
		"geomesa.converters.y-csv = ${geomesa.converters.c}",
	)
	for wanted, choices := range map[string][]table.Choice{
		"":  {{Value: "c", Label: "c"}, {Value: "y-csv", Label: "y-csv"}},
		"c": {{Value: "c:x", Label: "x"}, {Value: "c:y", Label: "y"}},
	} {
		_, _, err := Translate(files, Options{Converter: wanted})
		problem := table.AsProblem(err, table.Bug)
		checkEqual(t, []any{problem.Kind, problem.Setting, problem.Choices}, []any{table.Question, "converter", choices})
	}
	for wanted, spec := range map[string]string{"c:x": "p:String", "y-csv": "q:Integer"} {
		got, _ := translate(t, Options{Converter: wanted}, files...)
		checkEqual(t, got.Converter.Outputs[1].Spec, spec)
	}
	_, _, err := Translate(files, Options{Converter: "y-cvs"})
	checkEqual(t, fmt.Sprint(err), `unknown converter "y-cvs"; did you mean "y-csv"?`)
}

func TestBareDefinitionsStayApart(t *testing.T) {
	got, _ := translate(t, Options{}, texts(
		`type = delimited-text, format = CSV, fields = [{name = m, transform = "$1"}], user-data.k = "$2"`,
		`type-name = t, fields = [{name = m, type = "map[string, int]"}], user-data.plain = text`,
	)...)
	checkEqual(t, outputs(*got.Converter), []string{"id = ''", "m = ${m}", "k = $2"})
	checkEqual(t, got.Converter.Outputs[1].Spec, "m:Map[String,Integer]")
}

func TestSchemaAloneIsATarget(t *testing.T) {
	got, _ := translate(t, Options{}, texts("a:Integer,\n b:double[],\n *g:Point:srid=4326")...)
	checkRecipe(t, got, `{"schema":[{"name":"a","type":"Integer"},{"name":"b","type":"double[]"},{"name":"g","type":"String"}]}`)
}

func TestGeoMesaFaults(t *testing.T) {
	faults{
		{converterWith("format = EXEL"), `a:2: unknown format "EXEL"; did you mean "EXCEL"?`},
		{converterWith("format = null"), "a:1: format is missing"},
		{converterWith("type = delimted-text"), `a:2: unknown converter type "delimted-text"; did you mean "delimited-text"?`},
		{converterWith("type = xml"), `a:2: converters of type "xml" are not supported; use one of delimited-text, fixed-width, json, composite-converter`},
		{converterWith(`type = json, feature-path = "$.a["`), `a:2: "$.a[" is not a JSONPath of names, indexes, slices, *, .. and filters`},
		{converterWith("type = json, fields = [{name = a, json-type = int}]"), "a:2: a field with a json-type needs a path or a root-path"},
		{converterWith(`type = json, fields = [{name = a, json-type = dubble, path = a}]`), `a:2: unknown json-type "dubble"; did you mean "double"?`},
		{converterWith("options.skiplines = 1"), `a:2: unknown key "skiplines"; did you mean "skip-lines"?`},
		{converterWith("options.skip-lines = -1"), "a:2: skip-lines must be a whole number, from 0"},
		{converterWith(`options.quote = "''"`), `a:2: quote: "''" is not one character`},
		{converterWith(`options.quote = ","`), "a:2: the delimiter must be one character, other than the quote and the escape"},
		{converterWith("options.error-mode = raise-error"), `a:2: unknown error-mode "raise-error"; did you mean "raise-errors"?`},
		{converterWith(`options.validators = ["cql(a > 1)"]`), "a:2: cql validators are not supported; write the condition as a filter"},
		{converterWith("options.validators = [has-goe]"), `a:2: unknown validator "has-goe"; did you mean "has-geo"?`},
		{converterWith("caches.c.type = redis"), "a:2: Redis caches are not supported, since they need a server; export it as CSV and use a resource cache"},
		{converterWith(`caches.c { type = resource, path = "/etc/x.csv", id-field = a, columns = [a] }`), `a:2: the cache needs the file "x.csv"; add that file as one more configuration`},
		{converterWith("fields = [{name = a, transfrm = x}]"), `a:2: unknown key "transfrm"; did you mean "transform"?`},
		{converterWith("fields = [a]"), "a:2: each item of fields must be an object"},
		{converterWith("type = fixed-width, fields = [{name = a, start = 1}]"), "a:2: width is missing"},
		{converterWith("type = composite-converter, converters = [{converter = c, predicate = x}]"), "a:2: a composite inside a composite is not supported; list its converters here instead"},
		{converterWith("}\ngeomesa.sfts.c { attributes = [{name = a, type = Strng}]"), `a:3: unknown type "Strng"; did you mean "String"?`},
		{converterWith("}\ngeomesa.sfts.c { attributes = [{name = a, type = Point, srid = 3857}]"), "a:3: srid 3857 is not supported; use 4326, and projectFrom in the transform"},
		{"\ngeomesa.convertors.c {}", `a:2: unknown key "convertors"; did you mean "converters"?`},
		{"a:Integer,\nb,c:Long", `a:2: "b" is not NAME:TYPE`},
	}.check(t)
}

func TestCompositeCannotMultiplyItsWork(t *testing.T) {
	faults{{
		"geomesa.converters.c { type = composite-converter, converters = [" + strings.Repeat("{converter = p, predicate = x},", 5000) +
			"], p { type = fixed-width, fields = [" + strings.Repeat("{name = a},", 5000) + "] } }",
		"a:1: the configuration has too many values",
	}}.check(t)
}
