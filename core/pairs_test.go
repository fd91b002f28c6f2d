package core_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rowmill/core"
)

// pairTable returns a header and rows that every format can hold: a time, a tag and fields with gaps.
func pairTable(rng *rand.Rand) [][]string {
	words := []string{"pump", "süd", "温度", "007", "a,b", `say "x"`, "two\nlines", "<&>", " padded ", `back\slash`, "1e5", "TRUE"}
	rows := [][]string{{"time", "device", "count", "level", "ok", "day", "note"}}
	moment := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for row := range 20 + rng.IntN(1500) {
		moment = moment.Add(time.Duration(1+rng.IntN(100_000)) * time.Millisecond)
		cells := []string{
			moment.Format("2006-01-02T15:04:05.000Z"), "line-" + strconv.Itoa(row%3),
			strconv.FormatInt(rng.Int64N(2e14)-1e14, 10), strconv.FormatFloat(rng.NormFloat64()*1e3, 'f', -1, 64),
			strconv.FormatBool(rng.IntN(2) == 0), moment.AddDate(0, 0, -rng.IntN(9000)).Format(time.DateOnly), words[rng.IntN(len(words))],
		}
		if row > 0 && rng.IntN(3) == 0 {
			cells[2+rng.IntN(5)] = ""
		}
		rows = append(rows, cells)
	}
	return rows
}

// pairValues spells each cell of a table by its value, since formats differ in
// how they print one, and orders the rows by their times.
func pairValues(t *testing.T, text []byte) []string {
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, cells := range records[1:] {
		for i, cell := range cells {
			switch name := strings.ToLower(records[0][i]); {
			case cell == "":
			case name == "time":
				if ticks, err := strconv.ParseInt(cell, 10, 64); err == nil {
					cell = time.UnixMilli(ticks).UTC().Format(time.RFC3339Nano)
				}
				moment, err := time.Parse(time.RFC3339Nano, strings.TrimSuffix(strings.Replace(cell, " ", "T", 1), "Z")+"Z")
				cells[i] = fmt.Sprint(moment.UnixMilli(), err)
			case name == "level":
				cells[i] = fmt.Sprint(strconv.ParseFloat(cell, 64))
			case name == "ok":
				cells[i] = strings.ToLower(cell)
			}
		}
		rows = append(rows, fmt.Sprintf("%q", cells))
	}
	slices.Sort(rows)
	return append([]string{strings.ToLower(strings.Join(records[0], ","))}, rows...)
}

type pairResult struct{ bytes.Buffer }

func (*pairResult) Close() error { return nil }

func convertTo(t *testing.T, to *core.Format, from *core.Format, data []byte) []byte {
	t.Helper()
	var result pairResult
	job := core.Job{
		Inputs: []core.Input{{Name: "plant" + from.Extensions[0], At: bytes.NewReader(data), Size: int64(len(data))}},
		Zone:   "UTC", Open: func(core.File) (io.WriteCloser, error) { return &result, nil },
		Resources: core.Resources{BlockBytes: 30_000},
	}
	job.Recipe.Output.Format = to.Name
	if _, err := core.Convert(t.Context(), job); err != nil {
		t.Fatalf("%s to %s: %v", from.Name, to.Name, err)
	}
	return result.Bytes()
}

func TestTablesSurviveEveryPairOfFormats(t *testing.T) {
	formats := slices.DeleteFunc(core.Formats(), func(f *core.Format) bool { return f.Write == nil })
	plain := formats[slices.IndexFunc(formats, func(f *core.Format) bool { return f.Default })]
	seeds := uint64(3)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(pairTable(rand.New(rand.NewPCG(seed, 15)))); err != nil {
			t.Fatal(err)
		}
		want := pairValues(t, text.Bytes())
		for _, first := range formats {
			file := convertTo(t, first, plain, text.Bytes())
			for _, second := range formats {
				t.Run(fmt.Sprintf("%d/%s/%s", seed, first.Name, second.Name), func(t *testing.T) {
					got := pairValues(t, convertTo(t, plain, second, convertTo(t, second, first, file)))
					if len(got) != len(want) {
						t.Fatalf("got %d rows, want %d", len(got)-1, len(want)-1)
					}
					for i := range want {
						if got[i] != want[i] {
							t.Fatalf("\n got %s\nwant %s", got[i], want[i])
						}
					}
				})
			}
		}
	}
}
