//go:build unix && !race

package iotdb

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// alterations lists what each type can be altered to.
var alterations = map[string][]string{
	"BOOLEAN": {"STRING"}, "INT32": {"INT64", "FLOAT", "DOUBLE", "TEXT"}, "INT64": {"DOUBLE", "TIMESTAMP", "STRING"},
	"FLOAT": {"DOUBLE", "STRING"}, "DOUBLE": {"STRING"}, "TEXT": {"STRING"}, "STRING": {"TEXT"}, "DATE": {"STRING"}, "TIMESTAMP": {"INT64", "DOUBLE"},
}

// history makes random changes on a server.
type history struct {
	*server
	t   *testing.T
	rng *rand.Rand
}

func (h history) kind() string { return oneOf(h.rng, slices.Sorted(maps.Keys(alterations))...) }

// time is one of few, in two partitions, so that rows overwrite each other.
func (h history) time() int64 { return firstTime + h.rng.Int64N(2)*week + h.rng.Int64N(25) }

func (h history) literal(kind string) string {
	switch n := h.rng.IntN(2000) - 1000; kind {
	case "BOOLEAN":
		return strconv.FormatBool(n > 0)
	case "FLOAT", "DOUBLE":
		return fmt.Sprintf("%d.25", n) // the tree model's encoding keeps two decimals
	case "TEXT", "STRING":
		return fmt.Sprintf("'é%d'", n)
	case "DATE":
		return fmt.Sprintf("'%d-03-04'", 3000+n)
	default:
		return strconv.Itoa(n + 1000)
	}
}

// values returns some of the fields, and rows of them that each start with a time and a prefix.
func (h history) values(fields map[string]string, prefix string) (names, rows string) {
	chosen := slices.Sorted(maps.Keys(fields))
	h.rng.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	chosen = chosen[:1+h.rng.IntN(len(chosen))]
	var all []string
	for range 1 + h.rng.IntN(8) {
		cells := []string{fmt.Sprint(h.time(), prefix)}
		for i, name := range chosen {
			cells = append(cells, h.literal(fields[name]))
			if i > 0 && h.rng.IntN(4) == 0 {
				cells[len(cells)-1] = "null"
			}
		}
		all = append(all, "("+strings.Join(cells, ", ")+")")
	}
	return strings.Join(chosen, ", "), strings.Join(all, ", ")
}

func (h history) timeRange() string {
	start := h.time()
	return fmt.Sprintf("time >= %d AND time <= %d", start, start+oneOf[int64](h.rng, 0, 3, 6, week))
}

func (h history) changeTable(table string, steps int) {
	fields, tags := map[string]string{"f0": "INT32", "f1": "FLOAT", "f2": h.kind()}, []string{"site", "unit"}
	do := func(format string, args ...any) { h.do(h.t, "table", format, args...) }
	do("CREATE TABLE %s (site STRING TAG, unit STRING TAG, maker STRING ATTRIBUTE, f0 INT32 FIELD, f1 FLOAT FIELD, f2 %s FIELD)", table, fields["f2"])
	insert := func() {
		device := ", " + oneOf(h.rng, "'x'", "'y'")
		for range tags {
			device += ", " + oneOf(h.rng, "'a'", "'a'", "'b'", "null")
		}
		names, rows := h.values(fields, device)
		do("INSERT INTO %s (time, maker, %s, %s) VALUES %s", table, strings.Join(tags, ", "), names, rows)
	}
	for step := range steps {
		field := fmt.Sprint("f", h.rng.IntN(4))
		switch kind, choice := fields[field], h.rng.IntN(20); {
		case step == steps/2:
			tags = append(tags, "line")
			do("ALTER TABLE %s ADD COLUMN line STRING TAG", table)
		case choice < 4:
			do("FLUSH")
		case choice < 7:
			devices := oneOf(h.rng, "site = 'a'", "site = 'a' AND unit = 'b'", "unit IS NULL", "site IS NOT NULL", "maker = 'x'", "(site = 'b' OR unit = 'b')", "time > 0")
			do("DELETE FROM %s WHERE %s AND %s", table, devices, h.timeRange())
		case choice < 9 && kind == "":
			fields[field] = h.kind()
			do("ALTER TABLE %s ADD COLUMN %s %s FIELD", table, field, fields[field])
		case choice == 7 && len(fields) > 2:
			delete(fields, field)
			do("ALTER TABLE %s DROP COLUMN %s", table, field)
		case choice == 8:
			fields[field] = oneOf(h.rng, alterations[kind]...)
			do("ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s", table, field, fields[field])
		default:
			insert()
		}
	}
	insert() // a folder shows the columns as they were at the last flush
}

func (h history) changeTree(root string, steps int) (devices []string) {
	devices = []string{root + ".a.aligned", root + ".a.loose", root + ".`b.c`.aligned", root + ".a"}
	series := map[string]map[string]string{}
	do := func(format string, args ...any) { h.do(h.t, "tree", format, args...) }
	aligned := func(device string) string {
		if strings.HasSuffix(device, "aligned") {
			return "ALIGNED"
		}
		return ""
	}
	create := func(device, name string) {
		series[device][name] = h.kind()
		if aligned(device) == "" {
			do("CREATE TIMESERIES %s.%s %s", device, name, series[device][name])
		} else {
			do("CREATE ALIGNED TIMESERIES %s (%s %s)", device, name, series[device][name])
		}
	}
	insert := func(device string, fields map[string]string) {
		names, rows := h.values(fields, "")
		do("INSERT INTO %s (time, %s) %s VALUES %s", device, names, aligned(device), rows)
	}
	for _, device := range devices {
		series[device] = map[string]string{}
		create(device, "s0")
		create(device, "s1")
	}
	for range steps {
		device, name := oneOf(h.rng, devices...), fmt.Sprint("s", h.rng.IntN(3))
		switch kind, choice := series[device][name], h.rng.IntN(20); {
		case choice < 4:
			do("FLUSH")
		case choice < 7:
			pattern := oneOf(h.rng, device+"."+name, device+".*", root+".**", root+".*.al*.s1", root+".**."+name, root+".a.**")
			do("DELETE FROM %s WHERE %s", pattern, h.timeRange())
		case choice < 10 && kind == "":
			create(device, name)
		case choice == 7 && len(series[device]) > 1:
			delete(series[device], name)
			do("DELETE TIMESERIES %s.%s", device, name)
		case choice == 8:
			series[device][name] = oneOf(h.rng, alterations[kind]...)
			do("ALTER TIMESERIES %s.%s SET DATA TYPE %s", device, name, series[device][name])
		default:
			insert(device, series[device])
		}
	}
	for _, device := range devices {
		for _, name := range slices.Sorted(maps.Keys(series[device])) {
			insert(device, map[string]string{name: series[device][name]})
		}
	}
	return devices
}

// testFolder compares what the server answers with what the command reads from its folder.
// ROWMILL_SEED runs other histories.
func (s *server) testFolder(t *testing.T) {
	const histories, steps = 3, 90
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("ROWMILL_SEED"), "1"), 10, 64)
	s.do(t, "table", "CREATE DATABASE changed")
	s.do(t, "table", "CREATE DATABASE other")
	s.do(t, "tree", "CREATE DATABASE root.changed")
	s.do(t, "table", "CREATE TABLE changed.h0 (gone STRING TAG, v INT32 FIELD)")
	s.do(t, "table", "INSERT INTO changed.h0 (time, gone, v) VALUES (1, 'a', 1)")
	s.do(t, "table", "CREATE TABLE changed.kept (v INT32 FIELD)")
	s.do(t, "table", "INSERT INTO changed.kept (time, v) VALUES (1, 1)")
	s.do(t, "table", "FLUSH")
	s.do(t, "table", "DROP TABLE changed.h0")
	var tables, devices []string
	for i := range uint64(histories) {
		h := history{s, t, rand.New(rand.NewPCG(seed, i))}
		tables = append(tables, []string{"changed.h0", "other.h0", "changed.h1"}[i])
		h.changeTable(tables[i], steps)
		devices = append(devices, h.changeTree(fmt.Sprint("root.changed.h", i), steps)...)
	}
	s.do(t, "table", "FLUSH")
	s.do(t, "tree", "FLUSH")
	read := func(flags string) string {
		lines, _ := s.mustShell(t, s.home, "rowmill convert data --to jsonl "+flags)
		return lines
	}
	for _, table := range tables {
		types := map[string]string{}
		a := s.do(t, "table", "SELECT * FROM %s", table)
		want := a.rows("", types)
		for _, r := range want {
			delete(r, "maker")
		}
		expectRows(t, table, jsonRows(t, read("--from-table "+table), types), want)
		header, _, _ := strings.Cut(read("--to csv --from-table "+table), "\n")
		if got := strings.Split(header, ","); len(want) == 0 || slices.ContainsFunc(got, func(name string) bool { return types[name] == "" }) {
			t.Errorf("%s has %d rows, and the columns %v for %v", table, len(want), got, a.Columns)
		}
	}
	for _, device := range devices {
		types := map[string]string{}
		want := s.do(t, "tree", "SELECT * FROM %s", device).rows(device+".", types)
		for _, r := range want {
			r["device"] = device
		}
		expectRows(t, device, jsonRows(t, read("--from-table root --where 'device="+device+"'"), types), want)
	}

	s.do(t, "table", "INSERT INTO changed.kept (time, v) VALUES (2, 2)")
	if lines, notes := s.mustShell(t, s.home, "rowmill convert data --from-table kept"); lines != "time,v\n1,1\n" || !strings.Contains(notes, "the server has not flushed 1 TsFile") {
		t.Errorf("before a flush, got\n%s%s", lines, notes)
	}
}
