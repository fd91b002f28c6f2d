package engine

import (
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

// randomLong returns a shuffled long table with some cells missing, and its names.
func randomLong(rng *rand.Rand, rows int) (text string, names []string) {
	values := []string{"1", "007", "2.50", "Open", "a,b", `say "x"`, "two\nlines", "é", strings.Repeat("long", 40)}
	var records [][]string
	for column := range 1 + rng.IntN(12) {
		names = append(names, fmt.Sprintf("tag_%0*d", 1+column, column))
		for row := range rows {
			if row == 0 || rng.IntN(4) > 0 {
				records = append(records, []string{fmt.Sprint("site", row%3), fmt.Sprint(row), names[column], values[rng.IntN(len(values))]})
			}
		}
	}
	rng.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(append([][]string{{"site", "at", "name", "value"}}, records...))
	return out.String(), names
}

func reshape(t *testing.T, w way, flag, input string) string {
	t.Helper()
	o := runJob(t.Context(), t, jobOf(t, w, []string{flag, "header=true"}, "a.csv", input))
	if o.err != nil || o.report.RowsRejected > 0 {
		t.Fatalf("%+v: %s", w, o)
	}
	return o.files["a.csv"]
}

// cellsOf lists a table's rows, whatever the order of its rows and columns.
func cellsOf(t *testing.T, text string) (rows []string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		for i := range record {
			record[i] = records[0][i] + "=" + record[i]
		}
		slices.Sort(record)
		rows = append(rows, fmt.Sprintf("%q", record))
	}
	slices.Sort(rows)
	return rows
}

func TestPivotAndUnpivotUndoEachOther(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 16))
		long, names := randomLong(rng, 1+rng.IntN(400))
		wide := reshape(t, way{}, "pivot=name=value", long)
		if tight := reshape(t, way{blockBytes: 3000, workers: 2, remote: seed%2 == 0, spill: true}, "pivot=name=value", long); tight != wide {
			t.Fatalf("seed %d: the pivot depends on blocks or memory", seed)
		}
		again := reshape(t, way{blockBytes: 3000}, "unpivot="+strings.Join(names, ","), wide)
		if !slices.Equal(cellsOf(t, again), cellsOf(t, long)) {
			t.Fatalf("seed %d: unpivot does not undo pivot", seed)
		}
		if !slices.Equal(cellsOf(t, reshape(t, way{}, "pivot=name=value", again)), cellsOf(t, wide)) {
			t.Fatalf("seed %d: pivot does not undo unpivot", seed)
		}
	}
}

func TestPivotAndUnpivotAgreeWithDuckDB(t *testing.T) {
	type query struct {
		CSV   string `json:"csv"`
		Query string `json:"query"`
	}
	var queries []query
	var ours, theirs []string
	for seed := range uint64(4) {
		long, names := randomLong(rand.New(rand.NewPCG(seed, 17)), 200)
		wide, list := reshape(t, way{}, "pivot=name=value", long), strings.Join(names, ",")
		ours = append(ours, wide, reshape(t, way{}, "unpivot="+list, wide))
		queries = append(queries, query{long, "PIVOT source ON name USING first(value)"}, query{wide, "UNPIVOT source ON " + list + " INTO NAME name VALUE value"})
	}
	request, _ := json.Marshal(queries)
	if err := json.Unmarshal(oracle.Python(t, "reshape.py", request), &theirs); err != nil || len(theirs) != len(ours) {
		t.Fatal(len(theirs), err)
	}
	for i := range ours {
		if !slices.Equal(cellsOf(t, ours[i]), cellsOf(t, theirs[i])) {
			t.Errorf("%s gives other rows", queries[i].Query)
		}
	}
}

func TestPivotJoinsARowThatIsLargerThanATask(t *testing.T) {
	cell := strings.Repeat("x", 1<<20)
	var long strings.Builder
	long.WriteString("at,name,value\n0,c0,first\n")
	for i := range 6 {
		fmt.Fprintf(&long, "1,c%d,%s\n", 5-i, cell)
	}
	want := "at,c0,c5,c4,c3,c2,c1\n0,first,,,,,\n1" + strings.Repeat(","+cell, 6) + "\n"
	if got := reshape(t, way{}, "pivot=name=value", long.String()); got != want {
		t.Errorf("got %d bytes, want %d: %.60q", len(got), len(want), got)
	}
}
