package engine

import (
	"fmt"
	"strings"
	"testing"

	"rowmill/core/internal/format/series"
)

func TestWidenedFloatsGetGorillaUnlessOneIsNaN(t *testing.T) {
	for _, tc := range []struct {
		name, last string
		rows       int
		want       string
	}{
		{"one group", "1.5", 100, "[GORILLA] [PLAIN]"},
		{"several groups", "1.5", 200_000, "[GORILLA] [PLAIN]"},
		{"NaN in the last of them", "NaN", 200_000, "[PLAIN] [PLAIN]"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var input strings.Builder
			input.WriteString("time,widened,decimal\n")
			for i := range tc.rows {
				fmt.Fprintf(&input, "%d,%v,%d.3\n", 1767225600000+i, float64(412+float32(i%977)/97), i%50)
			}
			fmt.Fprintf(&input, "1767226600000,%s,0.1\n", tc.last)
			file := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=tsfile"}, "in.csv", input.String())).files["in.tsfile"]
			described, err := Describe(t.Context(), jobOf(t, way{}, nil, "in.tsfile", file))
			if err != nil {
				t.Fatal(err)
			}
			columns := described.(series.Description).Tables[0].Columns
			if got := fmt.Sprint(columns[1].Encodings, columns[2].Encodings); got != tc.want {
				t.Errorf("the encodings are %s, want %s", got, tc.want)
			}
			if back := runJob(t.Context(), t, jobOf(t, way{}, nil, "in.tsfile", file)).files["in.csv"]; strings.ReplaceAll(back, ".0,", ",") != input.String() {
				t.Error("the values differ")
			}
		})
	}
}
