package jsonrows

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

func TestDetect(t *testing.T) {
	for want, inputs := range map[bool]strs{
		true: {
			"[]", "{}", " [1,2]\n", "[1,2]\n[3,4]\n", `[{"a":1}]`, `[{"a":1}] junk`, `[{"a":NaN}]`, `[{"a":1},{"a`, `["a","b`,
			"{\"a\":1}\njunk\n", "{\"a\":1},\n{\"a\":2}", "{\"a\n{\"a\":1}\n{\"a\":2}", "{'a': 1}\n", "[\n1,,\n]",
			"a\":1}\n{\"a\":2}\n",
		},
		false: {
			"", "a,b\n", "1\n2\n", "[id],[name]\n1,x\n", "[1],[2]\n3,4\n", "[2026-01-01 10:00],up\n", "{8f14e45f-ceea},x\n",
			"{\"a\":1}\t5\n{\"a\":2}\t6\n", "[1,2];x\n", "[Data]\na,b\n", "[1]\nx\n", "{name},{age}\n", "payload\n{\"a\":2}\n",
		},
	} {
		for _, input := range inputs {
			if got := Detect([]byte(input), true); got != want {
				t.Errorf("Detect(%q) = %v", input, got)
			}
		}
	}
}

func TestInspect(t *testing.T) {
	const unclear = "it is not clear where the JSON object's records are; set records-key to "
	for _, tc := range []struct{ name, in, key, want string }{
		{"array", `[{"a":1}]`, "", ""},
		{"one array", `{"n":1,"m":{"v":2},"d":[{}],"t":["x"]}`, "", `The records are under the key "d". Left out: "n", "m.v", "t".`},
		{"two arrays", `{"a":[{}],"b":{"c":[{}]}}`, "", unclear + `"a" or "b.c", or to "." for the object as one row`},
		{"rows as arrays", `{"columns":["a"],"data":[[1]]}`, "", unclear + `"data", or to "." for the object as one row`},
		{"chosen", `{"a":[{}],"b":{"c":[{}]}}`, "b.c", `The records are under the key "b.c". Left out: "a".`},
		{"chosen whole", `{"a":[{}],"b":[{}]}`, ".", ""},
		{"wrong key", `{"a":[{}],"n":1}`, "n", `the JSON has no array under the key "n"; set records-key to "a"`},
		{"key without an object", `[{}]`, "a", `the JSON has no array under the key "a"; leave records-key unset`},
		{"lone object", `{"a":1}`, "", "The JSON is one object, read as one row."},
		{"scalars", `[1]`, "", `The records are single values, in a column named "value".`},
		{"arrays", `[[1]]`, "", "The records are arrays, so the columns are named by their places."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, guesses, err := Inspect([]byte(tc.in), true, tc.key)
			var got string
			for _, guess := range guesses {
				got += guess.Text
			}
			if err != nil {
				got = err.Error()
			}
			if got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestShortHeadNeverMisleads(t *testing.T) {
	for _, input := range (strs{
		` [ {"a":1},{"a":2}]`, "{\"l\":[{\"a\":1}]}\n{\"l\":[]}\n", `{"n":1,"d":[{"a":1}],"e":2}`,
		"[1,2]\n[3,4]\n", `[null,{"a":1}]`, "{\"l\":[{\"a\":\"x\n{\"a\":1}\n{\"a\":2}\n",
	}) {
		want := readAll(t, input, setup{})
		for cut := range len(input) {
			shape, _, err := Inspect([]byte(input[:cut]), false, "")
			if errors.Is(err, ErrShort) {
				continue
			}
			if got := readShape(t, []byte(input), shape, setup{}); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %#v, %v", input[:cut], got, err)
			}
		}
	}
}

func TestRivalPastTheHeadIsAsked(t *testing.T) {
	record := `{"a":"` + strings.Repeat("x", 4000) + `"},`
	input := []byte(`{"d":[` + strings.Repeat(record, patience/4000) + `{}],"e":[{"b":1}]}`)
	shape, guesses, err := Inspect(input[:patience], false, "")
	guess := table.Guess{Setting: "records-key", Text: `The records are under the key "d". Any keys after the records are left out.`}
	if err != nil || len(guesses) != 1 || guesses[0] != guess {
		t.Fatal(guesses, err)
	}
	want := `question: it is not clear where the JSON object's records are; set records-key to "d" or "e", or to "." for the object as one row`
	if got := readShape(t, input, shape, setup{}); got.Err != want {
		t.Errorf("got %q", got.Err)
	}
}
