//go:build unix && !race

package iotdb

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	firstTime = 1767225600000 // 2026-01-01
	week      = 7 * 24 * 3600 * 1000
)

type column struct {
	name, kind string
	value      func(*rand.Rand) string
}

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

var columns = []column{
	{"flag", "BOOLEAN", func(r *rand.Rand) string { return strconv.FormatBool(r.IntN(9) > 0) }},
	{"small", "INT32", func(r *rand.Rand) string { return fmt.Sprint(oneOf(r, 7, r.Int32(), -r.Int32N(99), math.MaxInt32)) }},
	{"large", "INT64", func(r *rand.Rand) string { return fmt.Sprint(oneOf(r, 7, r.Int64(), -r.Int64(), math.MaxInt64)) }},
	{"least", "INT64", func(r *rand.Rand) string { return fmt.Sprint(oneOf[int64](r, 0, 1, 1, math.MinInt64)) }},
	{"steps", "INT32", func(r *rand.Rand) string { return fmt.Sprint(1400 + r.IntN(50)) }},
	{"single", "FLOAT", func(r *rand.Rand) string { return fmt.Sprint(float32(r.NormFloat64())) }},
	{"tenths", "FLOAT", func(r *rand.Rand) string { return fmt.Sprintf("%.3f", 20+r.Float64()) }},
	{"decimals", "DOUBLE", func(r *rand.Rand) string { return fmt.Sprintf("%.4f", 1+r.Float64()) }},
	{"precise", "DOUBLE", func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64() * math.Pow10(r.IntN(40)-20)) }},
	{"extreme", "DOUBLE", func(r *rand.Rand) string {
		return oneOf(r, "NaN", "Infinity", "-0.0", "5e-324", "1.7976931348623157e308")
	}},
	{"note", "TEXT", func(r *rand.Rand) string { return oneOf(r, "ok", "a,\"b\"\nc", "温度 😀") }},
	{"label", "STRING", func(r *rand.Rand) string { return fmt.Sprint("é", r.IntN(1000)) }},
	{"bytes", "BLOB", func(r *rand.Rand) string { return fmt.Sprintf("0x00%04x", r.IntN(1<<16)) }},
	{"day", "DATE", func(r *rand.Rand) string { return time.Unix(r.Int64N(4e9), 0).UTC().Format(time.DateOnly) }},
	{"seen", "TIMESTAMP", func(r *rand.Rand) string { return fmt.Sprint(firstTime + r.Int64N(week)) }},
}

// readings has two devices over three of the server's weekly partitions.
func readings(seed uint64, perDevice int) (text string, rows []row) {
	var out strings.Builder
	rng, w, header := rand.New(rand.NewPCG(seed, 14)), csv.NewWriter(&out), []string{"time", "site"}
	for _, c := range columns {
		header = append(header, c.name)
	}
	records := [][]string{header}
	for i := range 2 * perDevice {
		r := row{"time": fmt.Sprint(firstTime + int64(i)*(5*week/4)/int64(perDevice)), "site": []string{"north", "south"}[i%2]}
		record := []string{r["time"], r["site"]}
		for at, c := range columns {
			cell := ""
			if at == 0 || rng.IntN(8) > 0 {
				cell = c.value(rng)
				r[c.name] = canonical(cell, c.kind)
			}
			if millis, err := strconv.ParseInt(cell, 10, 64); err == nil && c.kind == "TIMESTAMP" {
				cell = time.UnixMilli(millis).UTC().Format(time.RFC3339Nano)
			}
			record = append(record, cell)
		}
		records, rows = append(records, record), append(rows, r)
	}
	_ = w.WriteAll(records)
	return out.String(), rows
}

func (s *server) testLoad(t *testing.T) {
	common := "--time time --epoch ms --tags site --null '' --database bulk"
	for _, c := range columns {
		common += " --type " + c.name + "=" + c.kind
	}
	ways := []string{"", "--compact"}
	compressions := []string{"UNCOMPRESSED", "SNAPPY", "GZIP", "LZ4", "ZSTD", "LZMA2"}
	for i, encoding := range []string{"PLAIN", "TS_2DIFF", "GORILLA", "RLE", "DICTIONARY", "ZIGZAG", "CHIMP"} {
		ways = append(ways, fmt.Sprintf("--tsfile-encoding '*=%s' --tsfile-compression '*=%s'", encoding, compressions[i%len(compressions)]))
	}
	for m, model := range []string{"table", "tree", "tree-unaligned"} {
		for w, way := range ways {
			t.Run(model+" "+way, func(t *testing.T) {
				perDevice := 150
				if way == "--compact" {
					perDevice = 10_500 // more than a page
				}
				text, want := readings(uint64(10*m+w), perDevice)
				dialect, name, query := "table", fmt.Sprint("t", w), "SELECT * FROM bulk.%s"
				if model != "table" {
					dialect, name, query = "tree", fmt.Sprintf("root.bulk.m%dw%d", m, w), "SELECT * FROM %s.* ALIGN BY DEVICE"
				}
				s.load(t, dialect, text, fmt.Sprintf("%s --model %s --table %s %s", common, model, name, way))
				types := map[string]string{}
				got := s.do(t, dialect, query, name).rows("", types)
				for _, r := range got {
					if site, isPath := strings.CutPrefix(r["device"], name+"."); isPath {
						r["site"] = site
						delete(r, "device")
					}
				}
				expectRows(t, "the server", got, want)
				for _, c := range columns {
					if types[c.name] != c.kind {
						t.Errorf("%s is %s", c.name, types[c.name])
					}
				}
			})
		}
	}
	t.Run("a later insert keeps its digits", func(t *testing.T) {
		s.load(t, "tree", "time,v\n1000,1.5\n2000,1.25\n", "--epoch raw --model tree --table root.bulk.later --tsfile-encoding v=TS_2DIFF")
		s.do(t, "tree", "INSERT INTO root.bulk.later(time, v) ALIGNED VALUES (3000, 1.2342)")
		s.do(t, "tree", "FLUSH")
		got := s.do(t, "tree", "SELECT v FROM root.bulk.later WHERE time = 3000").rows("root.bulk.later.", map[string]string{})
		expectRows(t, "the server", got, []row{{"time": "3000", "v": "1.2342"}})
	})
	t.Run("the statement refuses to cut a second day", func(t *testing.T) {
		folder, flags := t.TempDir(), " --epoch raw --database bulk --table days"
		s.load(t, "table", "time,v\n1,0\n2,3\n", flags)
		_, notes := s.mustShell(t, folder, `printf 'time,v\n3,12.75\n' | rowmill convert - -o two.tsfile`+flags)
		if s.try(t, "table", statementIn(t, notes)).Error == "" {
			t.Error("a DOUBLE was loaded into an INT64")
		}
		expectRows(t, "the server", s.do(t, "table", "SELECT * FROM bulk.days").rows("", map[string]string{}), []row{{"time": "1", "v": "0"}, {"time": "2", "v": "3"}})
	})
	t.Run("devices with fields of their own", func(t *testing.T) {
		const devices = 80
		text, want := "time,unit", []row(nil)
		for i := range devices {
			text += fmt.Sprint(",f", i)
		}
		for i := range devices {
			for _, at := range []int{1, 1 + week} {
				text += fmt.Sprintf("\n%d,u%d,%s%d%s", at, i, strings.Repeat(",", i), i, strings.Repeat(",", devices-1-i))
				want = append(want, row{"time": fmt.Sprint(at), "unit": fmt.Sprint("u", i), fmt.Sprint("f", i): fmt.Sprint(i)})
			}
		}
		s.load(t, "table", text, "--time time --epoch raw --tags unit --database bulk --table sparse")
		expectRows(t, "the server", s.do(t, "table", "SELECT * FROM bulk.sparse").rows("", map[string]string{}), want)
	})
}

// testNames selects each series by the name that it has in the file.
func (s *server) testNames(t *testing.T) {
	names := strings.Fields("time Timestamp root ROOT_ 0f 00d 0L 1f 010f 3L 12 007 1e5 0e5f 1e5L 0x1F 1e 1y2mo select null a.b a-b a`b é 温度 a*b **")
	text := "when,unit," + strings.Join(names, ",") + "\n"
	for _, unit := range names {
		text += "1," + unit + strings.Repeat(",5", len(names)) + "\n"
	}
	folder := t.TempDir()
	writeFile(t, folder+"/in.csv", text)
	_, notes := s.mustShell(t, folder, "rowmill convert in.csv -o tree.tsfile --time when --epoch raw --tags unit --model tree --table root.bulk.time")
	s.do(t, "tree", "%s", statementIn(t, notes))
	if !strings.Contains(notes, "gets an underscore") {
		t.Errorf("the notes do not say that levels were renamed:\n%s", notes)
	}
	lines, _ := s.mustShell(t, folder, "rowmill convert -q tree.tsfile --to jsonl")
	stored := jsonRows(t, lines, nil)
	if len(stored) != len(names) {
		t.Fatalf("%d devices for %d names", len(stored), len(names))
	}
	quoted := func(level string) string { return "`" + strings.TrimSuffix(strings.TrimPrefix(level, "`"), "`") + "`" }
	for _, r := range stored {
		var measurements []string
		for name := range r {
			if name != "time" && name != "device" {
				measurements = append(measurements, quoted(name))
			}
		}
		const above = "root.bulk.time_."
		a := s.do(t, "tree", "SELECT %s FROM %s%s", strings.Join(measurements, ", "), above, quoted(strings.TrimPrefix(r["device"], above)))
		device := r["device"]
		delete(r, "device")
		expectRows(t, device, a.rows(device+".", map[string]string{}), []row{r})
	}

	s.load(t, "table", text, "--time when --epoch raw --tags unit --table 'root.a \"b' --database bulk")
	if a := s.do(t, "table", `SELECT * FROM bulk."root.a ""b"`); len(a.Rows) != len(names) || len(a.Columns) != 2+len(names) {
		t.Errorf("the table has %d rows of %v", len(a.Rows), a.Columns)
	}
}
