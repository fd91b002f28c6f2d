package engine

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// throughTsFile converts to a TsFile, and shows that file as CSV.
func throughTsFile(t *testing.T, w way, flags []string, files ...string) outcome {
	t.Helper()
	o := runJob(t.Context(), t, jobOf(t, w, append(flags, "to=tsfile"), files...))
	if o.err != nil {
		return o
	}
	name := o.report.Files[0].Name
	back := runJob(t.Context(), t, jobOf(t, w, nil, name, o.files[name]))
	if back.err != nil {
		t.Fatal(back.err)
	}
	o.files[name] = back.files[back.report.Files[0].Name]
	return o
}

func TestTsFile(t *testing.T) {
	const remedy = "; add the column that tells them apart to --tags, or choose which stays with --duplicates\n"
	roles := []string{"time=t", "tags=d"}
	for _, tc := range []struct {
		name  string
		flags []string
		files []string
		want  string
	}{
		{"rows are ordered", roles, []string{"a.csv", "d,t,v\nb,2,1.5\na,9,\nb,1,2\n,,\n"}, "== a.tsfile\ntime,d,v\n9,a,\n1,b,2.0\n2,b,1.5\n"},
		{
			"the first of two rows stays", roles, []string{"a.csv", "d,t,v\na,1,\"x\ny\"\nb,1,y\na,1,z\n"},
			"== a.rejected.csv\nd,t,v\na,1,z\n== a.tsfile\ntime,d,v\n1,a,\"x\ny\"\n1,b,y\n" +
				"!! a.csv:5: line 5 has the same tags and time as line 2, which is kept (column \"t\")" + remedy,
		},
		{
			"or the last, across files", append([]string{"duplicates=last"}, roles...), []string{"a.csv", "d,t,v\na,1,5\n", "b.csv", "d,t,v\nb,1,6\na,1,7\n"},
			"== a.rejected.csv\nd,t,v\na,1,5\n== a.tsfile\ntime,d,v\n1,a,7\n1,b,6\n" +
				"!! a.csv:2: line 2 has the same tags and time as line 3 of b.csv, which is kept (column \"t\")" + remedy,
		},
		{
			"roles are found", nil, []string{"a.csv", "Pump,Date,Time,Flow\nP1,2026-01-01,01:00,1.5\nP2,2026-01-01,01:00,2.5\nP1,2026-01-01,01:01,3.5\nP2,2026-01-01,01:01,4.5\n"},
			"== a.tsfile\ntime,pump,flow\n1767225600000,P1,1.5\n1767225660000,P1,3.5\n1767225600000,P2,2.5\n1767225660000,P2,4.5\n",
		},
		{"T beside the time is a reading", nil, []string{"a.csv", "T,logged\n21,2026-01-01T00:00Z\n22,2026-01-01T00:01Z\n"}, "== a.tsfile\ntime,t\n1767225600000,21\n1767225660000,22\n"},
		{"a constant tag needs no listing", []string{"constant-tag=plant=one"}, []string{"a.csv", "time,device,v\n1,a,2\n"}, "== a.tsfile\ntime,plant,device,v\n1,one,a,2\n"},
		{"but may be given its place", []string{"constant-tag=plant=one", "tags=device,plant"}, []string{"a.csv", "time,device,v\n1,a,2\n"}, "== a.tsfile\ntime,device,plant,v\n1,a,one,2\n"},
		{"no rows", nil, []string{"a.csv", ""}, "error: a.csv: there are no rows, and so no times for a TsFile"},
		{"from JSON", nil, []string{"a.jsonl", `{"time":1767225600,"s":"","v":1}` + "\n" + `{"time":1767225601,"s":"7","v":2}`}, "== a.tsfile\ntime,s,v\n1767225600000,,1\n1767225601000,7,2\n"},
		{"IoTDB's export by path", nil, []string{"a.csv", "Time,root.a.d1.s(INT32),root.a.d2.s(INT32)\n1,5,6\n2,,7\n"}, "== a.tsfile\ntime,device,s\n1,root.a.d1,5\n1,root.a.d2,6\n2,root.a.d2,7\n"},
		{"IoTDB's export by device", nil, []string{"a.csv", "Time,Device,s\n1,root.a.d1,5\n2,root.a.d1,6\n"}, "== a.tsfile\ntime,device,s\n1,root.a.d1,5\n2,root.a.d1,6\n"},
		{"a device column that is no path", nil, []string{"a.csv", "Time,Device,s\n1,pump,5\n1,fan,6\n"}, "== a.tsfile\ntime,device,s\n1,fan,6\n1,pump,5\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways {
				if got := throughTsFile(t, w, tc.flags, tc.files...).String(); got != tc.want {
					t.Fatalf("%+v:\n got %q\nwant %q", w, got, tc.want)
				}
			}
		})
	}
}

func TestTagsThatTheSampleHidesAreFound(t *testing.T) {
	input := "time,unit,v\n" + filler("%d,1,0.5\n") + filler("%d,2,0.25\n")
	for _, w := range largeWays {
		o := throughTsFile(t, w, nil, "a.csv", input)
		if o.err != nil || o.report.RowsRejected != 0 || fmt.Sprint(o.report.Recipe.TsFile.Tags) != "[unit]" {
			t.Fatalf("%+v: %.300s", w, o)
		}
	}
}

func TestATsFileSurvivesBeingWrittenAgain(t *testing.T) {
	for _, name := range []string{"v4-table-all-types", "v4-tree-aligned", "v3-tree"} {
		original, err := os.ReadFile("../../../testdata/tsfile/" + name + ".tsfile")
		if err != nil {
			t.Fatal(err)
		}
		want := runJob(t.Context(), t, jobOf(t, way{}, nil, "a.tsfile", string(original))).files["a.csv"]
		got := throughTsFile(t, way{stream: true, spill: true}, nil, "a.tsfile", string(original))
		if got.err != nil || got.files["a.tsfile"] != want || strings.Count(want, "\n") < 100 {
			t.Errorf("%s:\n got %.300s\nwant %.300s", name, got, want)
		}
	}
}
