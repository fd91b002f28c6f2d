package engine

import (
	"strings"
	"testing"
)

func TestNotes(t *testing.T) {
	for _, tc := range []struct{ name, to, setting, in, want string }{
		{"an empty file", "csv", "", "", "The file has no rows."},
		{"an empty file has no delimiter", "csv", "delimiter", "\n\n", ""},
		{"nor a header", "csv", "header", "", ""},
		{"a code fence", "csv", "comment", "```csv\nid,n\na,1\nb,2\n```\n", "The table is in a Markdown code fence, which is skipped."},
		{"a word among numbers", "jsonl", "type", "id,n\na,1\nb,n/a\nc,3\n", `Column "n" is text, since "n/a" is not a number.`},
		{"a word among dates", "jsonl", "type", "n,day\n1,2026-01-01\n2,soon\n3,2026-01-03\n", `Column "day" is text, since "soon" is not a date.`},
		{"plain text needs no reason", "jsonl", "type", "n,note\n1,dry\n2,wet\n3,4\n", ""},
		{"numbers in JSON strings", "parquet", "type", `[{"time":1,"n":"7"}]`, `Column "n" is text, since its numbers are stored as text.`},
		{"points that another column explains", "jsonl", "decimal", "id;n;m\na;1.234;0.5\nb;2.500;1.5\n", ""},
		{"the layout's notes are sentences", "tsfile", "table", "time,n\n1,2\n", `The table is named "a".`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=" + tc.to}, "a.txt", tc.in))
			if o.err != nil {
				t.Fatal(o.err)
			}
			var got []string
			for _, guess := range o.report.Guesses {
				if guess.Setting == tc.setting {
					got = append(got, guess.Text)
				}
			}
			if strings.Join(got, " ") != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}
