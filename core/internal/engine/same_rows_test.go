package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// locale is a way to write a table of sameRows.
type locale struct{ delimiter, decimal, thousands, dates string }

var locales = []locale{{",", ".", "", "01/02/2006"}, {";", ",", ".", "02/01/2006"}, {"\t", ".", ",", "2006-01-02"}, {";", ",", "", "02.01.2006"}}

// row writes some values. Most of them read two ways by themselves, and only a
// telling row shows how its file is written.
func (l locale) row(rng *rand.Rand, number int, telling bool) string {
	day, price, count := 1+rng.IntN(12), fmt.Sprintf("%d%s%03d", 1+rng.IntN(9), l.decimal, rng.IntN(1000)), fmt.Sprint(1+rng.IntN(9), l.thousands, "200")
	code, flow := fmt.Sprint(rng.IntN(90)), fmt.Sprint(rng.IntN(9))
	if telling {
		day, price, count, code, flow = 13+day, "0"+l.decimal+"5", "950", "007", "2"+l.decimal+"25"
	}
	at := time.Date(2026, time.Month(1+rng.IntN(12)), day, 0, 0, 0, 0, time.UTC).Format(l.dates)
	return strings.Join([]string{fmt.Sprint(1767225600 + number), at, price, count, code, flow}, l.delimiter) + "\n"
}

// typedRows returns the rows of a result, without any header and rejections.
func typedRows(t *testing.T, o outcome) []string {
	t.Helper()
	if o.err != nil {
		t.Fatal(o.err)
	}
	o.report.Problems = nil
	return slices.DeleteFunc(strings.Fields(shown(t, o)), func(row string) bool { return strings.HasPrefix(row, "time,") })
}

func TestRowsAreTheSameWholeSplitAndMended(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 13))
		l, flags := locales[rng.IntN(len(locales))], []string{"to=" + []string{"jsonl", "tsfile"}[seed%2]}
		header := strings.Join([]string{"time", "day", "price", "count", "code", "flow"}, l.delimiter) + "\n"
		whole, damaged, number := header, header, 0
		var files []string
		for part := range 2 + rng.IntN(3) {
			text, length := header, 6+rng.IntN(8)
			for row, telling := 0, rng.IntN(length); row < length; row, number = row+1, number+1 {
				line := l.row(rng, number, row == telling)
				text, whole = text+line, whole+line
				if row != telling && row == 3+part%2 || number == 5 && row != telling {
					line = strings.TrimSuffix(line, "\n") + l.delimiter + "stray\n"
				}
				damaged += line
			}
			files = append(files, fmt.Sprint(part, ".csv"), text)
		}
		convert := func(files ...string) outcome { return runJob(t.Context(), t, jobOf(t, way{}, flags, files...)) }
		want := typedRows(t, convert("a.csv", whole))
		same := func(how string, got []string) {
			slices.Sort(got)
			if !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(got) != number {
				t.Fatalf("seed %d, %s:\n got %q\nwant %q", seed, how, got, want)
			}
		}
		same("merged", typedRows(t, convert(files...)))
		same("as a batch", batchRows(t, flags, files))

		first := convert("a.csv", damaged)
		rejects := first.report.Files[len(first.report.Files)-1]
		job := jobOf(t, way{}, flags, rejects.Name, strings.ReplaceAll(first.files[rejects.Name], l.delimiter+"stray", ""))
		job.Inputs[0].Resolved = rejects.Resolved
		same("mended", append(typedRows(t, first), typedRows(t, runJob(t.Context(), t, job))...))
	}
}

func batchRows(t *testing.T, flags, files []string) (rows []string) {
	t.Helper()
	shared, err := Share(t.Context(), jobOf(t, way{}, flags, files...), false)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(files); i += 2 {
		job := jobOf(t, way{}, flags, files[i:i+2]...)
		job.Shared = shared
		rows = append(rows, typedRows(t, runJob(t.Context(), t, job))...)
	}
	return rows
}
