package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func fixture(t testing.TB, name string) File {
	t.Helper()
	text, err := os.ReadFile("../../../testdata/configs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return File{name, text}
}

// texts names its files a, b, c...
func texts(all ...string) (files []File) {
	for i, text := range all {
		files = append(files, File{string(rune('a' + i)), []byte(text)})
	}
	return files
}

func translate(t *testing.T, o Options, files ...File) (recipe.Recipe, []string) {
	t.Helper()
	r, guesses, err := Translate(files, o)
	if err != nil {
		t.Fatal(err)
	}
	var stated []string
	for _, guess := range guesses {
		stated = append(stated, guess.Text)
	}
	return r, stated
}

func classify(files ...File) []Kind {
	return Classify(len(files), func(i int) Head { return Head{files[i].Name, files[i].Text, true} })
}

func checkRecipe(t *testing.T, got recipe.Recipe, want string) {
	t.Helper()
	wanted, err := recipe.Parse([]byte(want))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.JSON(), wanted.JSON()) {
		t.Errorf("got %s\nwant %s", bytes.Join(bytes.Fields(got.JSON()), []byte(" ")), want)
	}
}

func checkEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

// faults are rows of a configuration and its whole message.
type faults [][2]string

func (all faults) check(t *testing.T) {
	t.Helper()
	for _, tc := range all {
		if _, _, err := Translate(texts(tc[0]), Options{}); err == nil || err.Error() != tc[1] {
			t.Errorf("%.300s\n got %v\nwant %s", tc[0], err, tc[1])
		}
	}
}

var fixtureKinds = map[string]Kind{
	"buoys.conf": GeoMesa, "buoys.spec": SchemaSpec, "pumps.schema": TsFileSchema, "feed.xml": FlatFileFeed,
	"monad.json": Monad, "overrides.java": Atoti, "recipe-v1.json": Recipe,
}

func TestHoweverItIsSaved(t *testing.T) {
	for name, kind := range fixtureKinds {
		clean := fixture(t, name)
		want, _ := translate(t, Options{}, clean)
		crlf := bytes.ReplaceAll(clean.Text, []byte("\n"), []byte("\r\n"))
		little, big := []byte{0xFF, 0xFE}, []byte{0xFE, 0xFF}
		for _, unit := range utf16.Encode([]rune(string(crlf))) {
			little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
		}
		for saved, text := range map[string][]byte{
			"clean": clean.Text, "CRLF": crlf, "CR": bytes.ReplaceAll(clean.Text, []byte("\n"), []byte("\r")),
			"mark": append([]byte("\uFEFF"), crlf...), "UTF-16LE": little, "UTF-16BE": big, "UTF-16 unmarked": little[2:],
			"no last line end": bytes.TrimSpace(clean.Text),
		} {
			t.Run(name+" "+saved, func(t *testing.T) {
				checkEqual(t, Recognise("", text, true), kind)
				got, _ := translate(t, Options{}, File{name, text})
				checkEqual(t, got, want)
			})
		}
	}
}

func TestDataIsNeverAConfiguration(t *testing.T) {
	data := []string{
		"", "\n", "a,b\n1,2\n", "# note\na=b\nc=d\n", "table_name,time_column\nid_columns\ncsv_columns\n", "<TICKER>,<DATE>\nx,1\n",
		"geomesa.converters.a,geomesa.sfts.b\n1,2\n", "a:Integer,b:Double\n1,2\n", "a:Integer\n1\n", "id,name:String,*geom:Point:srid=4326\n",
		"note: call back\n", "12:30,13:45\n", "id,code\n1,x.parserOverride(a)\n", "new price,code\n1,x.parserOverride(a)\n",
		"file,xml\n1,<property name=\"delimiter\"/>\n", "@timestamp,code\n1,x.parserOverride(a)\n",
		`{}`, `{"version":1}`, `{"version":1,"name":"x"}`, `{"input":"2+2","output":"4"}`, `{"version":2,"input":"a","output":"b"}`,
		`{"version":1,"input":{"format":"png"},"id":7}`, `{"input":{"format":"png"}}`, `{"filter":"hepa"}`, `{"values":[1,2]}`, `{"types":["fire"]}`,
		`{"delimiter":",","rows":3}`, `{"headers":["a"],"rows":[[1]]}`, `{"headers":["a"]}`, `[{"delimiter":","}]`, "{\"delimiter\":\",\"}\n{\"delimiter\":\";\"}\n",
		`{"component":"pump","config":{"speed":3}}`, `{"type":"record","fields":[{"name":"a"}]}`, `{"type":"fixed-width","fields":["a"]}`,
		`{"geomesa":"5.0"}`, `{"name":"x","attributes":[{"name":"a","type":"String"}]}`,
	}
	for _, name := range []string{"buoys.csv", "pumps.csv", "feed.txt", "alarms.json", "risk.csv", "log.txt", "stations.csv"} {
		data = append(data, string(fixture(t, name).Text))
	}
	for _, text := range data {
		for _, whole := range []bool{true, false} {
			if kind := Recognise("", []byte(text), whole); kind != "" {
				t.Errorf("%q is taken for a %s", text, kind)
			}
		}
	}
	checkEqual(t, Recognise("empty.CSV", []byte("a:Integer,b:Double\n"), true), "")
}

func TestFaultyConfigurationsAreRecognised(t *testing.T) {
	for text, kind := range map[string]Kind{
		"// ours\ngeomesa.converters.a = {\n type = ":                  GeoMesa,
		"include \"x\"\ngeomesa {\n converters {":                      GeoMesa,
		"type = fixed-width\nfields = [{name = a, transform = $0}]":    GeoMesa,
		"tabel_name=a\ntime_column=t\ncsv_columns\nt":                  TsFileSchema,
		`{"delimiter": ",", "header": ["a"],}`:                         Monad,
		`{"version": 9, "output": {"format": "csv"}, "selcet": ["a"]}`: Recipe,
		"a:Integer,b:Duble": SchemaSpec,
	} {
		checkEqual(t, Recognise("", []byte(text), true), kind)
	}
}

func TestLaterBeatsEarlier(t *testing.T) {
	got, _ := translate(t, Options{}, texts(
		`{"output": {"format": "json", "splitRows": 5}, "types": {"a": "int", "b": "int"}}`,
		`{"delimiter": ";"}`,
		`.parserOverride("A", LONG)`,
		"c:Double",
	)...)
	checkRecipe(t, got, `{"output":{"format":"csv","delimiter":";","splitRows":5},"sortColumns":true,"types":{"A":"long","b":"int"},"schema":[{"name":"c","type":"Double"}]}`)
}

func TestLaterMonadAndRecipeBeatEarlier(t *testing.T) {
	got, _ := translate(t, Options{}, texts(`{"delimiter": "|", "headers": ["a"]}`, `{"delimiter": ";"}`)...)
	checkRecipe(t, got, `{"output":{"format":"csv","delimiter":";"},"sortColumns":true}`)
	got, _ = translate(t, Options{}, texts(`{"delimiter": "|", "headers": ["a"]}`, `{"select": ["fields"]}`)...)
	checkRecipe(t, got, `{"output":{"format":"csv","delimiter":"|"},"select":["fields"],"fillMissing":true}`)
}

func TestSettingsAreNeverTakenForData(t *testing.T) {
	for text, kind := range map[string]Kind{
		`{"delimeter":"|"}`: Monad, `{"select":["name"]}`: Either, `{"selcet":["name"]}`: Either, `{"headers":["a"]}`: Either,
		`{"filter":"$a > 1"}`: Either, `{"rename":{"a":"b"},"drop":["c"]}`: Either,
		`{}`: "", `{"version":1}`: "", `{"select":true}`: "", `{"select":["name"],"id":7}`: "", `{"value":3}`: "", "{\"select\":[\"a\"]}\n{\"select\":[\"b\"]}": "",
	} {
		if got := classify(File{"a.json", []byte(text)})[0]; got != kind {
			t.Errorf("%s is %q, not %q", text, got, kind)
		}
	}
}

func TestRecipeExpressionsKnowTheirLines(t *testing.T) {
	got, _ := translate(t, Options{}, texts("{\"computed\": [\n{\"name\": \"a\",\n\"expression\": \"1\"}]}")...)
	checkEqual(t, got.Computed[0].Source, recipe.Source{File: "a", Line: 3})
}

func TestGeneralFaults(t *testing.T) {
	const unknown = "a: this is not a configuration that Rowmill knows; give a Recipe, a GeoMesa definition, a schema spec, a csv2tsfile schema, a FlatFileFeedConfig, Monad's delimited output or Atoti's parser overrides"
	faults{
		{"a,b\n1,2\n", unknown},
		{" \n", "a: the configuration is empty"},
		{"```json\n{\n\"selcet\": []}\n```\n", `a:3: unknown field "selcet"; did you mean "select"?`},
		{"colour = red", unknown},
		{"{\n\"selcet\": []}", `a:2: unknown field "selcet"; did you mean "select"?`},
		{"table_name=a\ntime_column=Zeit\xe4\n", "a:2: this line is not valid UTF-8; save the configuration as UTF-8"},
		{strings.Repeat(" ", table.MaxConfigBytes+1), "a: a configuration has at most 4 MiB"},
		{"dlc:\n  csv:\n", "a: Atoti's YAML is not supported; give its separator, skipped lines and columns as the settings delimiter, skip-lines and names"},
	}.check(t)
}

func TestMonad(t *testing.T) {
	got, stated := translate(t, Options{}, fixture(t, "monad.json"))
	checkRecipe(t, got, `{"select":["pump","alarm","owner"],"fillMissing":true,"output":{"format":"csv","delimiter":"|"}}`)
	checkEqual(t, stated, []string{`monad.json:4: the path "/exports/" is ignored: a configuration never chooses where files are written`})
	for text, delimiter := range map[string]string{
		`{"delimiter": "\t"}`:                                            "\t",
		`{"delimiter": "\\t", "headers": null}`:                          "\t",
		`{"delimiter": "🙂", "headers": []}`:                              "🙂",
		`{"Format": "delimited", "delimited_format": {"delimiter":";"}}`: ";",
	} {
		checkEqual(t, Recognise("", []byte(text), true), Monad)
		got, _ := translate(t, Options{}, texts(text)...)
		checkRecipe(t, got, fmt.Sprintf(`{"sortColumns":true,"output":{"format":"csv","delimiter":%q}}`, delimiter))
	}
	faults{
		{`{"delimeter": "|"}`, `a:1: unknown key "delimeter"; did you mean "delimiter"?`},
		{`{"delimiter": "|", "headers": ["name" "age"]}`, `a:1: the headers in "name age" run together; put a comma between them`},
		{`{"headers": ["a"]}`, "a:1: delimiter is missing"},
		{"{\n\"delimiter\": \"ab\"}", `a:2: delimiter: "ab" is not one character`},
		{"{\"delimiter\": \",\",\n\"header\": [\"a\"]}", `a:2: unknown key "header"; did you mean "headers"?`},
		{`{"delimiter": ",", "headers": "a,b"}`, "a:1: headers must be a list"},
		{`{"component": "x", "config": {"format": "parquet"}}`, `a:1: the format "parquet" is not supported; only "delimited" is`},
	}.check(t)
}

func FuzzTranslate(f *testing.F) {
	f.Add(fixture(f, "log.conf").Text)
	for _, name := range slices.Sorted(maps.Keys(fixtureKinds)) {
		f.Add(fixture(f, name).Text)
	}
	resources := []File{fixture(f, "stations.csv")}
	f.Fuzz(func(t *testing.T, text []byte) {
		Recognise("", text, false)
		r, _, err := Translate([]File{{"f", text}}, Options{Resources: resources})
		if _, isProblem := errors.AsType[*table.Problem](err); err != nil && !isProblem {
			t.Fatalf("%v is not a Problem", err)
		}
		if _, reread := recipe.Parse(r.JSON()); err == nil && reread != nil {
			t.Fatalf("the Recipe does not open again: %v", reread)
		}
	})
}
