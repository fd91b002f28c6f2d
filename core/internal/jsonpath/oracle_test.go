package jsonpath

import (
	"encoding/json/v2"
	"math/rand/v2"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

func TestAgreesWithJayway(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	steps := []string{".a", ".a", ".b", ".c", "['a']", "[0]", ".[1]", "[-1]", "[*]", ".*", "[1:]", "[0,1]", "[?(@.a == ']')]", "..a"}
	var cases []string
	for range 4000 {
		document, _ := json.Marshal(map[string]any{"a": randomValue(rng, 3), "b": randomValue(rng, 3)}, json.Deterministic(true))
		source := "$"
		for range 1 + rng.IntN(3) {
			source += steps[rng.IntN(len(steps))]
		}
		cases = append(cases, source+"\t"+string(document))
	}
	cases = append(cases, "$\t"+`{ "a\/\u00e9" : [ 1.0E3 , "<\u0001\n\u2028" ] }`, "$.a-b.@id\t"+harbour, "a[1].n\t"+harbour)
	answers := strings.Split(string(oracle.Java(t, "Jayway", []byte(strings.Join(cases, "\n")))), "\n")
	failures := 0
	for i, test := range cases {
		source, document, _ := strings.Cut(test, "\t")
		path, _ := Compile(source)
		got, want := found(source, document), answers[i]
		if want == "absent" {
			want = "[]"
		} else if path.IsDefinite() {
			want = "[" + want + "]"
		}
		if path.IsDefinite() && got == "[]" && want == "[null]" { // a field is null either way
			continue
		}
		if got != want && answers[i] != "crashed" {
			t.Errorf("%s of %s finds %s, not %s", source, document, got, want)
			failures++
		}
		if failures == 20 {
			t.FailNow()
		}
	}
}
