package engine

import (
	"encoding/hex"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

const commonsWidth = 12

// commonsConverter writes each record's line, $0 and values.
func commonsConverter(format, options string) string {
	var conf strings.Builder
	fmt.Fprintf(&conf, "geomesa.converters.c {\ntype = delimited-text, format = %s, id-field = \"toString(lineNo())\", options.validators = []\n", format)
	for option := range strings.FieldsSeq(options) {
		name, value, _ := strings.Cut(option, "=")
		fmt.Fprintf(&conf, "options.%s = %q\n", name, value)
	}
	conf.WriteString("fields = [\n")
	for i := range commonsWidth + 1 {
		fmt.Fprintf(&conf, "{ name = c%d, transform = \"try($%d, 'absent')\" }\n", i, i)
	}
	return conf.String() + "]}"
}

// commonsWords puts JSON Lines of that converter in the oracle's form.
func commonsWords(t *testing.T, jsonl string) (words []string) {
	for line := range strings.Lines(jsonl) {
		var row map[string]*string
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		word := *row["id"]
		for i := range commonsWidth + 1 {
			if cell := row[fmt.Sprint("c", i)]; cell == nil {
				word += ",null"
			} else if *cell != "absent" {
				word += "," + hex.EncodeToString([]byte(*cell))
			}
		}
		words = append(words, word)
	}
	return words
}

func TestGeoMesaFormatsReadAsCommonsCSV(t *testing.T) {
	formats := []string{"DEFAULT", "TDF", "QUOTED", "QUOTE_ESCAPE", "QUOTED_WITH_QUOTE_ESCAPE", "EXCEL", "MYSQL", "RFC4180"}
	options := []string{"", "", "", "quote='", `escape=\`, "delimiter=;", "delimiter=§ quote=« escape=!"}
	pieces := []string{"a", "n", "plain", "é", " ", "#", ",", "\t", ";", "§", `"`, `""`, `"q"`, `"a,b"`, "'", "«", "!", `\`, `\N`, "\n", "\r\n", "\r", "\u2003"}
	rng := rand.New(rand.NewPCG(1, 1))
	var cases []string
	for i := range 1000 {
		var text strings.Builder
		for range 1 + rng.IntN(8) {
			for range rng.IntN(commonsWidth / 2) {
				text.WriteString(pieces[rng.IntN(len(pieces))])
			}
			text.WriteString([]string{"\n", "\n", "\r\n", "\n" + strings.Repeat("x", 90) + "\n"}[rng.IntN(4)])
		}
		option := options[rng.IntN(len(options))]
		if i%16 == 0 {
			option = "quote="
		}
		cases = append(cases, formats[i%len(formats)]+"\n"+option+"\n"+text.String()[:text.Len()-rng.IntN(2)])
	}
	answers := strings.Split(string(oracle.Java(t, "CommonsCsv", []byte(strings.Join(cases, "\x00")))), "\n")
	failures := 0
	for i, test := range cases {
		parts := strings.SplitN(test, "\n", 3)
		o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "c.conf", commonsConverter(parts[0], parts[1]), "a", parts[2]))
		if o.err != nil {
			t.Fatalf("%q: %v", test, o.err)
		}
		answer, broken := strings.CutSuffix(answers[i], "broken")
		want, got := strings.Fields(answer), commonsWords(t, o.files["a.jsonl"])
		if broken { // where Commons CSV gives up, we read on
			got = got[:min(len(got), len(want))]
		}
		if fmt.Sprint(got) != fmt.Sprint(want) || broken != (o.report.RowsRejected > 0) {
			t.Errorf("%q, broken %v, %d rejected:\n got %v\nwant %v", test, broken, o.report.RowsRejected, got, want)
			failures++
			if failures == 10 {
				t.FailNow()
			}
		}
	}
}
