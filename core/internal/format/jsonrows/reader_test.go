package jsonrows

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

type strs = []string

func TestRows(t *testing.T) {
	two := strs{"a=1", `b="x"`}
	for _, tc := range []struct {
		name, in string
		want     strs
	}{
		{"array", `[{"a":1},{"b":"x"}]`, two},
		{"pretty array", " [\r\n\t{\r\n\t\t\"a\" : 1\r\n\t} ,\r\n\t{ \"b\": \"x\" }\r\n]\r\n\r\n", two},
		{"lines", "{\"a\":1}\n{\"b\":\"x\"}\n", two},
		{"lines with CR and no last end", "{\"a\":1}\r{\"b\":\"x\"}", two},
		{"lines with commas", "{\"a\":1},\n{\"b\":\"x\"},\n", two},
		{"concatenated", "{\n  \"a\": 1\n}\n{\n  \"b\": \"x\"\n}\n", two},
		{"glued", `{"a":1}{"b":"x"}`, two},
		{"under a key", `{"n":2,"data":[{"a":1},{"b":"x"}],"next":{"p":[1]}}` + "\n", two},
		{"under nested keys", `{"hits":{"hits":[{"a":1},{"b":"x"}],"n":2},"ms":5}`, two},
		{"first line holds records", "{\"l\":[{\"a\":1}]}\n{\"l\":[]}\n", strs{`l=[{"a":1}]`, "l=[]"}},
		{"lone object", "{\n\"a\": 1, \"t\": [1, 2]\n}", strs{"a=1 t=[1,2]"}},
		{"empty array", "[ ]\n", nil},
		{"empty array under a key", `{"data":[]}`, nil},
		{"no input", " \n", nil},
		{"empty records", `[{},{"a":null}]`, strs{"", ""}},
		{"digits stay", `{"a":1.10,"b":12345678901234567890123,"c":-0,"d":1E+400}`, strs{"a=1.10 b=12345678901234567890123 c=-0 d=1E+400"}},
		{"kinds", `{"a":true,"b":false,"c":"true","d":"","e":null}`, strs{`a=true b=false c="true" d=""`}},
		{"escapes", `{"k\u00e9\"":"\ud83d\ude00\n\/\\","温":"度"}`, strs{`ké"="😀\n/\\" 温="度"`}},
		{"one key in two spellings", `[{"a":1},{"\u0061":2},{"a":3}]`, strs{"a=1", "a=2", "a=3"}},
		{"long keys that start alike", `[{"abcdefghijklmnopq1":1},{"abcdefghijklmnopq2":2}]`, strs{"abcdefghijklmnopq1=1", "abcdefghijklmnopq2=2"}},
		{"nesting", "[{\"a\":{\"b\":{\"c\":1},\"e\":{ }},\"l\":[ 1.0,\n{\"k\": \"\\u0061 b\"} ]}]", strs{`a.b.c=1 a.e={} l=[1.0,{"k":"\u0061 b"}]`}},
		{"one name by two paths in two records", `[{"a":{"b":1}},{"a.b":2}]`, strs{"a.b=1", "a.b=2"}},
		{"scalars", `[null,1,"x",[2],{"k":3}]`, strs{"", "value=1", `value="x"`, "value=[2]", "value.k=3"}},
		{"array of arrays", `[[1,"x"],[2,{"k":3},[4]],[]]`, strs{`column_1=1 column_2="x"`, "column_1=2 column_2.k=3 column_3=[4]", ""}},
		{"lines of arrays", "[1,2]\n[3]\n", strs{"column_1=1 column_2=2", "column_1=3"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := readAtEveryCut(t, tc.in, setup{})
			if !slices.Equal(got.Rows, tc.want) || got.Err != "" || got.Faults != nil {
				t.Errorf("got %#v\nwant %q", got, tc.want)
			}
		})
	}
}

func TestBlockFacts(t *testing.T) {
	got := readAtEveryCut(t, "{\"b\":1}\r\n\r\n \r\n{\"a\":null,\"b\":2}\n\n", setup{})
	if !slices.Equal(got.Names, strs{"b", "a"}) || got.Blank != 3 || got.Lines != 5 ||
		!slices.Equal(got.Records, strs{"{\"b\":1}\r\n", "{\"a\":null,\"b\":2}\n"}) {
		t.Errorf("got %#v", got)
	}
}

func TestFixedColumns(t *testing.T) {
	got := readAtEveryCut(t, `[{"x":0,"a":1,"u":{"id": 2},"v":{"id":3,"n":4}},{"x":0,"x":1}]`, setup{names: strs{"a", "gone", "u", "v", "v.id"}})
	if !slices.Equal(got.Rows, strs{`a=1 u={"id":2} v.id=3`}) || got.Names != nil || len(got.Faults) != 2 {
		t.Errorf("got %#v", got)
	}
}

func TestFaults(t *testing.T) {
	const cut = "the JSON record is cut short; complete it or remove it"
	invalid := func(why string) string { return "the JSON is not valid: " + why + "; mend the record" }
	for _, tc := range []struct {
		record, want string
		onlyInLines  bool
	}{
		{record: `{"z":1,"z":2}`, want: `the key "z" is repeated; rename or remove one`},
		{record: `{"z":null,"z":{"y":2}}`, want: `the key "z" is repeated; rename or remove one`},
		{record: `{"z":[{"y":1,"y":2}]}`, want: `the key "y" is repeated; rename or remove one`},
		{record: `{"z.y":1,"z":{"y":2}}`, want: `two keys flatten to one name (column "z.y"); rename one`},
		{record: `{"z":"\ud800 and so"}`, want: invalid("invalid surrogate pair \"\\\\ud800 and s\" in string")},
		{record: "{\"z\":\"caf\xe9\"}", want: "the record has bytes that are not valid in its encoding; mend them, or name the right encoding"},
		{record: "{\"z\":\"a\tb\"}", want: invalid(`invalid character '\t' in string (expecting non-control character)`)},
		{record: `{"z":NaN}`, want: invalid("invalid character 'N' at start of value")},
		{record: `{"z":01}`, want: invalid("invalid character '1' after object value (expecting ',' or '}')")},
		{record: `42`, want: "the record is a number, not an object; make it like the others, or remove it"},
		{record: `null`, want: "the record is null, not an object; make it like the others, or remove it"},
		{record: `{"z":"ab`, want: cut, onlyInLines: true},
		{record: `{"z":`, want: cut, onlyInLines: true},
		{record: `{"z":[`, want: cut, onlyInLines: true},
		{record: `{`, want: cut, onlyInLines: true},
		{record: `{"z":1}}`, want: "the line goes on after the JSON record; put each record on a line of its own", onlyInLines: true},
	} {
		t.Run(tc.record, func(t *testing.T) {
			check := func(input, record string, line int) {
				t.Helper()
				got := readAtEveryCut(t, input, setup{})
				want := strs{record, fmt.Sprintf("line %d: %s", line, tc.want)}
				if !slices.Equal(got.Faults, want) || !slices.Equal(got.Rows, strs{"a=1", "a=2"}) || !slices.Equal(got.Names, strs{"a"}) {
					t.Errorf("%q:\n got %#v\nwant %q", input, got, want)
				}
			}
			check("{\"a\":1}\n"+tc.record+"\n{\"a\":2}\n", tc.record+"\n", 2)
			check(tc.record+"\n{\"a\":1}\n{\"a\":2}\n", tc.record+"\n", 1)
			if !tc.onlyInLines {
				check("[{\"a\":1},\n"+tc.record+",{\"a\":2}]", tc.record, 2)
			}
		})
	}
}

func TestLinesCutAtTheStart(t *testing.T) {
	got := readAtEveryCut(t, "\"a\":1}\n{\"a\":2}\n", setup{})
	if !slices.Equal(got.Rows, strs{"a=2"}) || len(got.Faults) != 2 || got.Faults[0] != "\"a\":1}\n" {
		t.Errorf("got %#v", got)
	}
}

func TestBrokenPrettyRecordIsOneFault(t *testing.T) {
	broken := "{\n  \"l\": [\n    {\"a\": 9}\n    {\"a\": 8}\n  ]\n}\n"
	got := readAtEveryCut(t, "{\n  \"a\": 1\n}\n"+broken+"{\n  \"a\": 2\n}\n", setup{})
	want := strs{broken, "line 7: the JSON is not valid: invalid character '{' after array element (expecting ',' or ']'); mend the record"}
	if !slices.Equal(got.Faults, want) || !slices.Equal(got.Rows, strs{"a=1", "a=2"}) {
		t.Errorf("got %#v", got)
	}
}

func TestErrors(t *testing.T) {
	const unclosed = "the input ends before the JSON array's closing ]; get a whole copy of the file"
	const apart = "; mend the JSON there, since the records after it cannot be told apart"
	for _, tc := range []struct{ name, in, key, want string }{
		{"only a bracket", "[\n", "", "line 2: " + unclosed},
		{"no closing bracket", "[\n{\"a\":1}\n", "", "data: line 2: " + unclosed},
		{"ends after a comma", "[\n{\"a\":1},", "", "data: line 2: " + unclosed},
		{"ends in a record", "[{\"a\":1},\n{\"a\":", "", "data: line 2: " + unclosed},
		{"trailing comma", "[{\"a\":1},\n]", "", "data: line 1: a comma follows the last record; remove it"},
		{"missing comma", "[{\"a\":1}\n{\"a\":1}]", "", "data: line 2: a comma or ] must follow a record; mend the JSON there"},
		{"two commas", `[{"a":1},,{"a":1}]`, "", "data: line 1: the JSON is not valid: invalid character ',' at start of value" + apart},
		{"missing brace", "[{\"a\":1,\n{\"a\":2}]", "", "data: line 2: the JSON is not valid: object member name must be a string" + apart},
		{"missing quotes", `[{"a":"x},{"a":2},{"a":"y},{"a":3}]`, "", "data: line 1: the JSON is not valid: invalid character 'a' after object value (expecting ',' or '}')" + apart},
		{"junk", "[{\"a\":1}]\r\n\r\nx", "", "data: line 3: the input goes on after the end of the JSON; remove the rest, or make it a file of its own"},
		{"no closing brace", "{\"d\":[{\"a\":1}\n],\"n\":1", "", "data: line 2: the input ends before the JSON object's closing }; get a whole copy of the file"},
		{"records key twice", "{\"d\":[{\"a\":1}],\n\"d\":[{\"a\":2}]}", "d", `data: line 2: the key "d" is repeated; rename or remove one`},
		{"a second wrapper", "{\"d\":[{}]}\n{\"d\":[{}]}", "d", `data: line 2: the input goes on after the end of the JSON; if each object is a record, set records-key to "."`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := readAtEveryCut(t, tc.in, setup{key: tc.key}); got.Err != tc.want {
				t.Errorf("got %#v\nwant %q", got, tc.want)
			}
		})
	}
}

// repeated joins n copies of a format, each with its number.
func repeated(format, separator string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

func TestLimits(t *testing.T) {
	nested := func(opener, closer string, depth int) string {
		return "{}\n{\"a\":" + strings.Repeat(opener, depth-1) + "1" + strings.Repeat(closer, depth-1) + "}"
	}
	const deep = "limit: line 2: the JSON is nested more than 256 deep; make it flatter"
	const wide = "the records have more than 100000 different keys; make values of the keys that hold data, such as ids"
	for _, tc := range []struct{ name, in, want string }{
		{"objects at the limit", nested(`{"a":`, "}", table.MaxNesting), ""},
		{"arrays at the limit", nested("[", "]", table.MaxNesting), ""},
		{"objects too deep", nested(`{"a":`, "}", table.MaxNesting+1), deep},
		{"arrays too deep", nested("[", "]", table.MaxNesting+1), deep},
		{"only brackets", "\n" + strings.Repeat("[", 1<<20), deep},
		{"one wide record", "{" + repeated(`"%d":1`, ",", table.MaxColumns+1) + "}", "limit: line 1: " + wide},
		{"a new key in each record", repeated(`{"%d":1}`, "\n", table.MaxColumns+1), "limit: line 100001: " + wide},
		{"a long key over many", `{"` + strings.Repeat("k", 1<<20) + `":{` + repeated(`"%d":1`, ",", 100) + "}}",
			"limit: line 1: the dotted names of the keys take more than 64 MB; shorten the keys, or make the records flatter"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := readAll(t, tc.in, setup{}); got.Err != tc.want {
				t.Errorf("got %q\nwant %q", got.Err, tc.want)
			}
		})
	}
}

func TestMaxRecord(t *testing.T) {
	const long = "limit: line 2: a JSON record is longer than 20 bytes; split it, or look for a missing bracket or quote"
	for size, want := range map[int]string{20: "", 21: long, 300: long} {
		record := `{"a":"` + strings.Repeat("x", size-8) + `"}`
		for _, input := range []string{"{}\n" + record + "\n{}", "[{},\n" + record + "]"} {
			if got := readAtEveryCut(t, input, setup{maxRecord: 20}); got.Err != want {
				t.Errorf("%d bytes: got %q, want %q", size, got.Err, want)
			}
		}
	}
}

func TestSparseColumns(t *testing.T) {
	const n = 1500
	got := readAll(t, repeated(`{"k%[1]d":%[1]d}`, "\n", n), setup{})
	if want := strings.Split(repeated("k%[1]d=%[1]d", " ", n), " "); !slices.Equal(got.Rows, want) {
		t.Errorf("got %d rows, and not the %d wanted", len(got.Rows), n)
	}
}

func TestIgnoredKeysAreForgotten(t *testing.T) {
	data := []byte(repeated(`{"a":1,"%d":1}`, "\n", 100_000))
	reader := NewReader(Shape{Opener: '{'}, strs{"a"}, false)
	block := table.Block{Data: data, Limit: len(data), Final: true}
	reader.Reset(&block)
	if err := reader.Survey(); err != nil || block.Used != len(data) || len(reader.names) > 40_000 {
		t.Errorf("read %d of %d bytes, kept %d names: %v", block.Used, len(data), len(reader.names), err)
	}
}

func BenchmarkReader(b *testing.B) {
	for name, format := range map[string]string{
		"flat":   `{"id":%d,"user":"batch süd","at":"2026-01-01T00:00:00.080Z","score":213.66,"message":"flow alarm line"}`,
		"nested": `{"id": %d, "user": {"name": "batch", "home": {"lat": 48.1, "lon": 11.5}}, "tags": ["a", "b"], "ok": true}`,
	} {
		b.Run(name, func(b *testing.B) {
			data := slices.Grow([]byte(repeated(format, "\n", 10_000)), 1<<20)
			reader := NewReader(Shape{Opener: '{'}, nil, true)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				reader.Reset(&table.Block{Data: data, Limit: len(data), Final: true})
				for batch, more := new(table.Batch), true; more; {
					more, _ = reader.Next(batch)
				}
			}
		})
	}
}
