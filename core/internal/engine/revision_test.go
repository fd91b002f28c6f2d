package engine

import (
	"fmt"
	"strings"
	"testing"
)

// filler returns rows that outlast the sample. Each takes its number.
func filler(format string) string {
	var text strings.Builder
	for i := 0; text.Len() < headBytes+20_000; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

var largeWays = []way{
	{},
	{blockBytes: 7000, remote: true},
	{blockBytes: 30_000, stream: true, spill: true},
}

func ends(text string, lines int) string {
	all := strings.SplitAfter(text, "\n")
	return strings.Join(all[:lines], "") + "…" + all[len(all)-2]
}

func TestLateFactsReviseTheWholeResult(t *testing.T) {
	for _, tc := range []struct {
		name  string
		flags []string
		input string
		want  string // the first two lines and the last
	}{
		{"integers widen to doubles", []string{"to=jsonl"}, "n,v\n" + filler("%d,1\n") + "0,1.5\n", "{\"n\":0,\"v\":1}\n{\"n\":1,\"v\":1}\n…{\"n\":0,\"v\":1.5}\n"},
		{"numbers widen to text", []string{"to=jsonl"}, "n,v\n" + filler("%d,1\n") + "007,1\n", "{\"n\":\"0\",\"v\":1}\n{\"n\":\"1\",\"v\":1}\n…{\"n\":\"007\",\"v\":1}\n"},
		{"an empty column gets a value", []string{"to=jsonl"}, "n,v\n" + filler("%d,\n") + "0,5\n", "{\"n\":0,\"v\":null}\n{\"n\":1,\"v\":null}\n…{\"n\":0,\"v\":5}\n"},
		{
			"the last row decides the date order", []string{"to=jsonl"}, "n,v\n" + filler("%d,03/04/2026\n") + "0,04/30/2026\n",
			"{\"n\":0,\"v\":\"2026-03-04\"}\n{\"n\":1,\"v\":\"2026-03-04\"}\n…{\"n\":0,\"v\":\"2026-04-30\"}\n",
		},
		{"a declared type's decimal mark comes last", []string{"type=v=double"}, "n;v\n" + filler("%d;1\n") + "0;1,5\n", "n,v\n0,1.0\n…0,1.5\n"},
		{"a key comes last", nil, filler("{\"n\":%d}\n") + "{\"a\":true}\n", "n,a\n0,\n…,true\n"},
		{"a selected key comes last", []string{"select=a"}, filler("{\"n\":%d}\n") + "{\"a\":true}\n", "a\n\"\"\n…true\n"},
		{"an array grows", []string{"type=v=int[]", "expand-arrays=true"}, "n,v\n" + filler("%d,1\n") + "0,1;2\n", "n,v_0,v_1\n0,1,\n…0,1,2\n"},
		{"the first accent comes last", nil, "n,v\n" + filler("%d,a\n") + "0,tr\xE8s bonne qualit\xE9 \xE0 l'\xE9t\xE9\n", "n,v\n0,a\n…0,très bonne qualité à l'été\n"},
		{"the first quote comes last", []string{"to=tsv"}, "n,v\n" + filler("%d,a\n") + "0,\"b,c\"\n", "n\tv\n0\ta\n…0\tb,c\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range largeWays {
				for _, input := range []string{tc.input, gzipped(tc.input)} {
					o := runJob(t.Context(), t, jobOf(t, w, tc.flags, "a.txt", input))
					if o.err != nil || len(o.files) != 1 {
						t.Fatalf("%+v: %.300s", w, o)
					}
					if got := ends(o.files[o.report.Files[0].Name], 2); got != tc.want {
						t.Fatalf("%+v:\n got %q\nwant %q", w, got, tc.want)
					}
					if want := int64(strings.Count(tc.input, "\n") - boolToInt(tc.input[0] != '{')); o.report.RowsWritten != want {
						t.Fatalf("%+v: %d rows written, want %d", w, o.report.RowsWritten, want)
					}
				}
			}
		})
	}
}

func TestAnAmbiguityThatNoRowDecidesIsAsked(t *testing.T) {
	o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=json"}, "a.csv", "n,v\n"+filler("%d,03/04/2026\n")))
	if problem, ok := o.err.(*Problem); !ok || kindOf(problem) != "question" || problem.Setting != "date-order" || len(problem.Choices) != 2 { //nolint:errorlint // the type is promised
		t.Fatalf("got %.200s", o)
	}
}

func TestABatchSharesItsSchema(t *testing.T) {
	files := []string{"a.csv", "id,v\nx,1\n", "b.csv", "id,v,w\ny,007,3\n"}
	shared, err := Share(t.Context(), jobOf(t, way{}, []string{"to=jsonl"}, files...), true)
	if err != nil {
		t.Fatal(err)
	}
	job := jobOf(t, way{}, []string{"to=jsonl"}, files[:2]...)
	job.Shared = shared
	if got, want := runJob(t.Context(), t, job).String(), "== a.jsonl\n{\"id\":\"x\",\"v\":\"1\",\"w\":null}\n"; got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}
