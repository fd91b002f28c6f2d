package recipe

import (
	"encoding/json/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) Recipe {
	t.Helper()
	r, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// frozen returns a Recipe as the first release stored it. The file never changes.
func frozen(t *testing.T) (Recipe, []byte) {
	t.Helper()
	text, err := os.ReadFile("../../testdata/configs/recipe-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return mustParse(t, string(text)), text
}

func TestVersion1OpensWithEveryField(t *testing.T) {
	_, first := frozen(t)
	gained, err := os.ReadFile("../../testdata/configs/recipe-v1-gained.json") // the fields that version 1 has gained since
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]bool{}
	for _, text := range [][]byte{first, gained} {
		r := mustParse(t, string(text))
		var stored, written any
		if json.Unmarshal(text, &stored) != nil || json.Unmarshal(r.JSON(), &written) != nil || !reflect.DeepEqual(stored, written) {
			t.Errorf("the stored Recipe came back as %s", r.JSON())
		}
		markUsed(reflect.ValueOf(r), used)
	}
	for field, ok := range used {
		if !ok {
			t.Errorf("no stored Recipe uses %s", field)
		}
	}
}

func markUsed(v reflect.Value, used map[string]bool) {
	v = reflect.Indirect(v)
	switch v.Kind() {
	case reflect.Slice:
		for _, item := range v.Seq2() {
			markUsed(item, used)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if name := v.Type().Name() + "." + field.Name; jsonName(field) != "-" && field.Type.Size() > 0 {
				used[name] = used[name] || !value.IsZero()
				markUsed(value, used)
			}
		}
	}
}

func TestParseFaults(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"slip", "{\n\"input\": {\n\"delimter\": \";\"}}", `line 3: unknown field "delimter"; did you mean "delimiter"?`},
		{"slip in a list", "{\"computed\": [\n{\"naem\": \"a\"}]}", `line 2: unknown field "naem"; did you mean "name"?`},
		{"flag for field", `{"to": "csv"}`, `line 1: unknown field "to"; did you mean "output.format"?`},
		{"newer", "{\"future\": 1,\n\"version\": 2}", "line 2: this Recipe has version 2, and this Rowmill reads up to version 1; use a newer Rowmill"},
		{"wrong type", "{\"input\": {\n\"header\": \"yes\"}}", "line 2: input.header must be a JSON boolean"},
		{"bad choice", "{\"input\": {\"format\": \"json\"},\n\"output\": {\n\"format\": \"tvs\"}}", `line 3: to: unknown value "tvs"; did you mean "tsv"?`},
		{"bad check", `{"converter": {"checks": [{"kind": "on-glob"}]}}`, `line 1: unknown kind of check "on-glob"; did you mean "on-globe"?`},
		{"cut short", "{\n\"select\": [", "line 2: not valid JSON: unexpected EOF"},
		{"not an object", "[]", "line 1: the whole text must be a JSON object"},
		{"too large", strings.Repeat(" ", 5<<20), "a Recipe has at most 4 MiB"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, err := Parse([]byte(tc.text)); err == nil || err.Error() != tc.want {
				t.Errorf("got %v\nwant %s", err, tc.want)
			}
		})
	}
}

func TestSet(t *testing.T) {
	for _, tc := range []struct {
		args []string
		want string
	}{
		{[]string{"delimiter", "TAB", "quote", "none", "escape", `\`, "out-delimiter", `\u001f`}, `{"input":{"delimiter":"\t","quote":"","escape":"\\"},"output":{"delimiter":"\u001f"}}`},
		{[]string{"delimiter", `\t`, "out-delimiter", "§"}, `{"input":{"delimiter":"\t"},"output":{"delimiter":"§"}}`},
		{[]string{"header", "no", "compact", "", "skip-lines", "0"}, `{"input":{"header":false,"skipLines":0},"tsfile":{"compact":true}}`},
		{[]string{"to", "TSV"}, `{"output":{"format":"tsv"}}`},
		{[]string{"tags", "a", "tags", ""}, `{"tsfile":{"tags":[]}}`},
		{[]string{"names", `a, b c,,"d,""e"""`}, `{"input":{"names":["a","b c","","d,\"e\""]}}`},
		{[]string{"null", "NA", "null", "-,?"}, `{"values":{"null":["NA","-","?"]}}`},
		{[]string{"rename", "a=b=c", "rename", `"x=y"=z`}, `{"rename":{"a":"b=c","x=y":"z"}}`},
		{[]string{"compute", "a=$1", "compute", "b='='"}, `{"computed":[{"name":"a","expression":"$1"},{"name":"b","expression":"'='"}]}`},
		{[]string{"file-type", "a.csv:x=int", "file-type", "a.csv:y:z=long"}, `{"fileTypes":{"a.csv":{"x":"int","y:z":"long"}}}`},
		{
			[]string{"schema", "a:Integer:index=true, b c:localDateTime[MMM d, yyyy HH:mm];k='x,y'"},
			`{"schema":[{"name":"a","type":"Integer"},{"name":"b c","type":"localDateTime[MMM d, yyyy HH:mm]"}]}`,
		},
	} {
		t.Run(strings.Join(tc.args, " "), func(t *testing.T) {
			got := Recipe{Version: Version}
			for pair := range slices.Chunk(tc.args, 2) {
				if err := got.Set(pair[0], pair[1]); err != nil {
					t.Fatal(err)
				}
			}
			if !reflect.DeepEqual(got, mustParse(t, tc.want)) {
				t.Errorf("got %s", got.JSON())
			}
		})
	}
}

func TestSetFaults(t *testing.T) {
	for _, tc := range []struct{ flag, value, want string }{
		{"delimeter", ";", `unknown setting "delimeter"; did you mean "delimiter"?`},
		{"delimiter", "tabs", `delimiter: "tabs" is not one character`},
		{"delimiter", "|||||||||", `delimiter: "|||||||||" is not at most 8 characters`},
		{"delimiter", `\n`, `delimiter: "\n" ends a line, so it can have no other use`},
		{"out-delimiter", "none", `out-delimiter: "none" is not one character`},
		{"out-delimiter", `"`, "out-delimiter: the double quote is kept for quoting"},
		{"on-error", "ignore", `on-error: unknown value "ignore"; use one of reject, stop`},
		{"header", "maybe", `header: "maybe" is not true or false`},
		{"skip-lines", "-1", "skip-lines: -1 is below zero"},
		{"split-rows", "1e6", `split-rows: "1e6" is not a whole number`},
		{"width", "100001", "width: more than 100000 columns"},
		{"comment", "#,", "comment: an empty prefix would skip every line"},
		{"type", "flow", `type: "flow" is not COLUMN=TYPE`},
		{"type", "flow=duble", `type: "duble" is not a type (column "flow"); did you mean double?`},
		{"file-type", "flow=int", `file-type: "flow=int" is not FILE:COLUMN=TYPE`},
		{"schema", "a:int,b,c:int", `schema: "b" is not NAME:TYPE`},
		{"select", `"a`, `select: "\"a" is not a list with commas between; put an item that holds a comma, quote or line break in quotes, and double its own: "a,""b"""`},
	} {
		t.Run(tc.flag+" "+tc.value, func(t *testing.T) {
			var r Recipe
			if err := r.Set(tc.flag, tc.value); err == nil || err.Error() != tc.want {
				t.Errorf("got %v\nwant %s", err, tc.want)
			}
			if !reflect.DeepEqual(r, Recipe{}) {
				t.Errorf("the Recipe became %s", r.JSON())
			}
		})
	}
}

func TestFlags(t *testing.T) {
	args, complete := mustParse(t, `{"input":{"delimiter":"\t","header":false},"tsfile":{"tags":[],"compact":true}}`).Flags()
	if want := []string{"--delimiter", "tab", "--header=false", "--tags", "", "--compact"}; !slices.Equal(args, want) || !complete {
		t.Errorf("got %q, complete %v", args, complete)
	}
	r, _ := frozen(t)
	if _, complete := r.Flags(); complete {
		t.Error("flags cannot give a Converter")
	}
	r.Converter, r.Input.Commons = nil, nil
	if args, complete := r.Flags(); !complete {
		t.Errorf("%q do not give the Recipe back", args)
	}
}

func TestFlagsSpellAnyName(t *testing.T) {
	name := rapid.StringOfN(rapid.SampledFrom([]rune("ab ,:;=\"'[]*\\\t\né")), 1, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		a, b := name.Draw(t, "a"), name.Draw(t, "b")
		r := Recipe{
			Select: []string{a, b}, Rename: map[string]string{a: b}, Computed: []Derived{{Name: a, Expression: b}},
			Schema: []TypedName{{a, "int"}, {b, "double[]"}}, FileTypes: map[string]map[string]string{a: {b: "int"}},
		}
		if args, complete := r.Flags(); !complete {
			t.Fatalf("%q do not give the Recipe back", args)
		}
	})
}

func TestMerge(t *testing.T) {
	base := mustParse(t, `{"input":{"header":true,"quote":"'"},"select":["a","b"],"tsfile":{"tags":["a"]},
		"types":{"PATH_IDS":"int[]","x":"int"},"fileTypes":{"f":{"a":"int"}},"converter":{"fields":[{"name":"a","expression":"1"}]}}`)
	over := mustParse(t, `{"input":{"header":false},"select":["c"],"tsfile":{"tags":[]},
		"types":{"PathIds":"text"},"fileTypes":{"f":{"b":"long"}},"converter":{}}`)
	want := mustParse(t, `{"input":{"header":false,"quote":"'"},"select":["c"],"tsfile":{"tags":[]},
		"types":{"PathIds":"text","x":"int"},"fileTypes":{"f":{"a":"int","b":"long"}},"converter":{}}`)
	before := string(base.JSON()) + string(over.JSON())
	got := Merge(base, over)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %s", got.JSON())
	}
	*got.Input.Header, *got.Input.Quote, got.Select[0], got.FileTypes["f"]["a"] = true, "x", "x", "x"
	if string(base.JSON())+string(over.JSON()) != before {
		t.Error("Merge changed or shares its arguments")
	}
}

func TestSameName(t *testing.T) {
	if !SameName("PROFIT_AND_LOSS", "Profit and loss") || !SameName("ΟΔΟΣ", "οδος") || SameName("a-b", "ab") {
		t.Error("names must differ in more than case, spaces and underscores")
	}
}
