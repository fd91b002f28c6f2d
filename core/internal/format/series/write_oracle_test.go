package series

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// apacheQuery is a file, a query of it, and the rows that must come back.
type apacheQuery struct {
	name     string
	args     []string
	schema   table.Schema
	want     []dumpedRow
	javaOnly bool
}

// queries returns a full scan of a sheet's file and, if asked, filtered ones.
func (s *sheet) queries(t *testing.T, name string, job buildJob, filtered bool) []apacheQuery {
	path := filepath.Join(t.TempDir(), "plant.tsfile")
	if err := os.WriteFile(path, s.mustBuild(t, job).data, 0o600); err != nil {
		t.Fatal(err)
	}
	all := s.dumped(job.settings)
	query := func(keep func(dumpedRow) bool, args ...string) apacheQuery {
		want := slices.DeleteFunc(slices.Clone(all), func(row dumpedRow) bool { return !keep(row) })
		return apacheQuery{fmt.Sprint(name, args), append(args, path), s.src.Schema, want, job.settings.Encodings["*"] == "RLE"}
	}
	queries := []apacheQuery{query(func(dumpedRow) bool { return true })}
	if !filtered {
		return queries
	}
	// Java's table query throws if a range falls between two rows of a page; these are under 20 apart.
	for _, times := range [][2]int{{-45, -25}, {5_000, 6_000}} {
		ranged := query(func(row dumpedRow) bool {
			time, _ := strconv.Atoi(row["time"])
			return times[0] <= time && time <= times[1]
		}, "--since", strconv.Itoa(times[0]), "--until", strconv.Itoa(times[1]))
		if job.settings.Model != "" {
			// Python's result lacks any series with no value in the range, so it gets one that has.
			single := apacheQuery{name: ranged.name + " f0", args: append([]string{"--column", "f0"}, ranged.args...)}
			for _, row := range ranged.want {
				single.want = append(single.want, dumpedRow{"device": row["device"], "time": row["time"], "f0": row["f0"]})
			}
			queries, ranged.javaOnly = append(queries, single), true
		}
		queries = append(queries, ranged)
	}
	filters := [][2]string{{"site", "河北"}, {"site", "north"}, {"unit", "u1"}}
	if job.settings.Model != "" {
		filters = [][2]string{{"device", "root.plant.河北.u1"}}
	}
	for _, where := range filters {
		queries = append(queries, query(func(row dumpedRow) bool { return row[where[0]] == where[1] }, "--where", where[0]+"="+where[1]))
	}
	return queries
}

func (q *apacheQuery) check(t *testing.T, output []byte) {
	types := map[string]table.Type{}
	for _, field := range q.schema {
		types[field.Name], types[treeSpelling(field.Name)] = field.Type, field.Type
	}
	want := map[[4]string]dumpedRow{}
	id := func(row dumpedRow) [4]string { return [4]string{row["device"], row["site"], row["unit"], row["time"]} }
	for _, row := range q.want {
		want[id(row)] = row
	}
	for line := range bytes.Lines(output) {
		var members map[string]jsontext.Value
		if err := json.Unmarshal(line, &members); err != nil {
			t.Fatalf("%s: %v in %s", q.name, err, line)
		}
		got := dumpedRow{}
		for name, value := range members {
			if value.Kind() == '"' {
				value, _ = jsontext.AppendUnquote(nil, value)
			}
			got[name] = string(value)
			if bits := map[table.Type]int{table.Float32: 32, table.Float64: 64}[types[name]]; bits != 0 {
				float, _ := strconv.ParseFloat(string(value), bits)
				got[name] = fmt.Sprint(float)
			}
		}
		if !maps.Equal(got, want[id(got)]) {
			t.Errorf("%s:\n got %.600s\nwant %.600s", q.name, fmt.Sprint(got), fmt.Sprint(want[id(got)]))
			return
		}
		delete(want, id(got))
	}
	if len(want) > 0 {
		t.Errorf("%s: %d of %d rows are missing", q.name, len(want), len(q.want))
	}
}

func checkQueries(t *testing.T, run func(testing.TB, string, []byte, ...string) []byte, driver string, queries []apacheQuery) {
	var args []string
	for _, query := range queries {
		args = append(args, query.args...)
	}
	var rows []byte
	for line := range bytes.Lines(run(t, driver, nil, args...)) {
		if len(line) > 1 {
			rows = append(rows, line...)
			continue
		}
		queries[0].check(t, rows)
		queries, rows = queries[1:], nil
	}
	if len(queries) > 0 {
		t.Errorf("%s got no answer", queries[0].name)
	}
}

func TestApacheReadsWhatWeWrite(t *testing.T) {
	var all []apacheQuery
	add := func(name string, shape sheetShape, job buildJob, filtered bool) {
		shape.nullTags = job.settings.Model == ""
		all = append(all, randomSheet(uint64(len(all)), shape).queries(t, name, job, filtered)...)
	}
	long, short := sheetShape{devices: 2, rows: 10 * mannerRows, fields: 10}, sheetShape{devices: 2, rows: 5 * mannerRows, fields: 10}
	for _, model := range []string{"", modelTree, modelUnaligned} {
		for _, compact := range []bool{false, true} {
			settings := recipe.TsFile{Model: model, Compact: &compact}
			add(fmt.Sprint("groups ", model, compact), long, buildJob{settings: settings, groupBytes: 50_000}, true)
			add(fmt.Sprint("whole ", model, compact), sheetShape{devices: 7, rows: mannerRows, fields: 10}, buildJob{settings: settings}, false)
		}
		for _, n := range []int{255, 256, 257, 600} {
			job := buildJob{settings: recipe.TsFile{Model: model, Duplicates: "last"}}
			add(fmt.Sprint(n, " devices ", model), sheetShape{devices: n, rows: 1, fields: 1}, job, model == "")
			add(fmt.Sprint(n, " fields ", model), sheetShape{devices: 2, rows: 2, fields: n - 1}, job, false)
		}
		// Texts as long as a page's header may hold make many pages, some all null.
		paged := randomSheet(3, sheetShape{devices: 2, rows: 8 * mannerRows, fields: 10})
		for _, row := range paged.rows {
			row[len(row)-1] = fmt.Sprintf("%240d", row[0])
			if row[0].(int64) < 6000 {
				clear(row[4 : len(row)-1])
			}
		}
		if model == "" {
			long := randomSheet(4, sheetShape{devices: 1, rows: mannerRows, fields: 10})
			long.rows[0][12], long.rows[1][12] = strings.Repeat("long", 20_000), strings.Repeat("值", 200)
			all = append(all, long.queries(t, "long texts", buildJob{}, false)...)
			all = append(all, lateSheet().queries(t, "late fields", buildJob{groupBytes: 10_000}, true)...)
			all = append(all, paged.queries(t, "late pages", buildJob{groupBytes: 150_000}, true)...)
		}
		all = append(all, paged.queries(t, "pages "+model, buildJob{settings: recipe.TsFile{Model: model}}, true)...)
	}
	for i, encoding := range []string{"PLAIN", "TS_2DIFF", "GORILLA", "RLE", "DICTIONARY", "ZIGZAG", "CHIMP"} {
		compression := tsfile.Compressions()[i%6].String()
		settings := recipe.TsFile{Encodings: map[string]string{"*": encoding}, Compressions: map[string]string{"*": compression}}
		add(encoding+compression+" groups", short, buildJob{settings: settings, groupBytes: 10_000}, false)
		add(encoding+compression, sheetShape{devices: 7, rows: mannerRows, fields: 10}, buildJob{settings: settings}, false)
	}
	integers := recipe.TsFile{Encodings: map[string]string{"温度1": "RLE", "é2": "RLE", "f6": "RLE", "温度7": "RLE"}}
	add("RLE integers", sheetShape{devices: 21, rows: mannerRows / 2, fields: 10}, buildJob{settings: integers}, false)
	huge := randomSheet(5, sheetShape{devices: 256*256 + 1, rows: 1, fields: 1}).queries(t, "three levels", buildJob{settings: recipe.TsFile{Model: modelTree}}, true)
	byDevice := huge[len(huge)-1]
	byDevice.javaOnly = true
	all = append(all, byDevice)
	add("no rows", sheetShape{fields: 2}, buildJob{}, false)
	t.Run("Java", func(t *testing.T) {
		t.Parallel()
		checkQueries(t, oracle.Java, "TsFileDump", all)
	})
	t.Run("Python", func(t *testing.T) {
		t.Parallel()
		checkQueries(t, oracle.Python, "tsfile_dump.py", slices.DeleteFunc(slices.Clone(all), func(q apacheQuery) bool { return q.javaOnly }))
	})
}

func TestApacheReadsSparseDevices(t *testing.T) {
	const fields, devices = 700, 20
	var all []apacheQuery
	for _, model := range []string{"", modelTree} {
		s := randomSheet(6, sheetShape{devices: devices, rows: 3, fields: fields, nullTags: model == ""})
		own := map[[2]any]int{}
		for _, row := range s.rows {
			device := [2]any(row[1:3])
			own[device] = cmp.Or(own[device], len(own)+1)
			for field := 1; field < fields; field++ {
				if field%41 != own[device] {
					row[3+field] = nil
				}
			}
		}
		job := buildJob{settings: recipe.TsFile{Model: model}}
		if size := len(s.mustBuild(t, job).data); size > 30*fields*devices {
			t.Errorf("%q: the file has %d bytes", model, size)
		}
		all = append(all, s.queries(t, "sparse "+model, job, false)...)
	}
	checkQueries(t, oracle.Java, "TsFileDump", all)
	checkQueries(t, oracle.Python, "tsfile_dump.py", all)
}
