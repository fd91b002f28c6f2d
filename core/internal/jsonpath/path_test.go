package jsonpath

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/theory/jsonpath"
)

const harbour = `{"z": 1.50, "a-b": {"@id": "x\"]"}, "\u0061": [ {"n": 1, "k": "p"}, {"k": "q"}, {"n": 3, "k": "p"} ], "limit": 2}`

func found(source, document string) string {
	path, err := Compile(source)
	if err != nil {
		return "refused"
	}
	values, err := path.Select([]byte(document))
	if err != nil {
		return err.Error()
	}
	return string(AppendCompact(nil, AppendArray(nil, values)))
}

func TestSelect(t *testing.T) {
	for source, want := range map[string]string{
		"$.z":                           `[1.50]`,
		"z":                             `[1.50]`,
		"$.a-b.@id":                     `["x\"]"]`,
		"$['a-b']['@id']":               `["x\"]"]`,
		"$.a.[1].k":                     `["q"]`,
		"$.a[-1].n":                     `[3]`,
		"$.a[7].n":                      `[]`,
		"$.a[*].n":                      `[1,null,3]`,
		"$.a[1:].k":                     `["q","p"]`,
		"$.a[0,2].n":                    `[1,3]`,
		"$..n":                          `[null,null,1,null,3]`,
		"$.a[0].*":                      `[1,"p"]`,
		"$.a[?(@.k == 'p')].n":          `[1,3]`,
		"$.a[?(@.n > $.limit)].n":       `[3]`,
		"$.a[0][?(@.n)].k":              `["p"]`,
		"$..[?(@.k == 'q')]":            `[{"k":"q"}]`,
		"$.missing":                     `[null]`,
		"$.missing.deeper":              `[]`,
		"$.a.length()":                  "refused",
		"$.a[::-1]":                     "refused",
		"$.a[?(@.k =~ /p/)]":            "refused",
		"$" + strings.Repeat("[", 9999): "refused",
	} {
		if got := found(source, harbour); got != want {
			t.Errorf("%.40s finds %s, not %s", source, got, want)
		}
	}
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	if got := found("$..*..*..*..*..*", deep); got != ErrTooMuch.Error() {
		t.Errorf("a search that multiplies finds %.40s", got)
	}
}

func TestCompactIsGsons(t *testing.T) {
	const text, want = "{ \"a\\/\\u00e9\" : [ 1.0E3 , \"\u2028<\\u0001\\n\" ] }", `{"a/é":[1.0E3,"\u2028<\u0001\n"]}`
	if got := string(AppendCompact(nil, []byte(text))); got != want {
		t.Errorf("got %s", got)
	}
}

func randomValue(rng *rand.Rand, depth int) any {
	switch choice := rng.IntN(4); {
	case depth == 0 || choice == 0:
		return []any{1.5, "]", `\"`, true, "{,"}[rng.IntN(5)]
	case choice == 1:
		return map[string]any{[]string{"a", "c"}[rng.IntN(2)]: randomValue(rng, depth-1), "b": randomValue(rng, depth-1)}
	}
	array := make([]any, rng.IntN(4))
	for i := range array {
		array[i] = randomValue(rng, depth-1)
	}
	return array
}

// Where Jayway and the RFC agree, the library finds the same values in the decoded document.
func TestAgreesWithTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	steps := []string{".a", ".b", "[0]", "[-1]", "[*]", "[1:]", "[::2]", "[0,1]", "..a", "..*", "..[1]"}
	for range 3000 {
		value, source := randomValue(rng, 4), "$"
		for range rng.IntN(4) {
			source += steps[rng.IntN(len(steps))]
		}
		document, _ := json.Marshal(value, jsontext.Multiline(rng.IntN(2) == 0))
		path, _ := Compile(source)
		values, err := path.Select(document)
		var got, want []string
		for _, v := range slices.DeleteFunc(values, IsAbsent) {
			got = append(got, fmt.Sprint(decode(v)))
		}
		for _, v := range library.MustParse(source).Select(value) {
			want = append(want, fmt.Sprint(v))
		}
		slices.Sort(got)
		slices.Sort(want)
		if err == nil && !slices.Equal(got, want) {
			t.Fatalf("%s of %s finds %q, not %q", source, document, got, want)
		}
	}
}

func FuzzSelect(f *testing.F) {
	f.Add("$.a[?(@.k == 'p')]..n", harbour)
	f.Fuzz(func(t *testing.T, source, document string) {
		path, err := Compile(source)
		if err != nil {
			return
		}
		path.AtKeys([]byte(document)) // takes any text
		text := bytes.TrimSpace([]byte(document))
		if !jsontext.Value(text).IsValid() {
			return
		}
		values, _ := path.Select(text)
		if array := AppendCompact(nil, AppendArray(nil, values)); !jsontext.Value(array).IsValid() {
			t.Errorf("%s is not JSON", array)
		}
	})
}
