//go:build unix

package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"rowmill/core/internal/oracle"
)

// eachFile runs a test on each file of the checkout that matches a pattern.
func eachFile(t *testing.T, pattern string, test func(s *sandbox, path string)) {
	paths, _ := filepath.Glob(filepath.Join(root, pattern))
	if len(paths) == 0 {
		t.Fatal("nothing matches", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(newSandbox(t, nil), path)
		})
	}
}

func (s *sandbox) table(text string) [][]string {
	s.Helper()
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true
	rows, err := reader.ReadAll()
	s.must(err)
	return rows
}

func TestInputsGiveTheirTables(t *testing.T) {
	eachFile(t, "testdata/inputs/*.want.json", func(s *sandbox, wanted string) {
		paths, _ := filepath.Glob(strings.TrimSuffix(wanted, ".want.json") + ".[cj]s*")
		var fault struct {
			Error string `json:"error"`
		}
		if json.Unmarshal([]byte(s.read(wanted)), &fault) == nil {
			if got := s.rowmill("convert", paths[0], "-o", "out.csv"); got.status != exitRejected || !strings.Contains(got.stderr, fault.Error) {
				s.Errorf("got %+v, want %s", got, fault.Error)
			}
			return
		}
		var want [][]string
		s.must(json.Unmarshal([]byte(s.read(wanted)), &want))
		got := s.output("convert", paths[0])
		if !reflect.DeepEqual(s.table(got), want) {
			s.Errorf("got %.500q", got)
		}
		piped := s.command(program, "convert", "-q")
		piped.Stdin = strings.NewReader(s.read(paths[0]))
		if strings.HasPrefix(filepath.Base(wanted), "chunk-") {
			piped.Stdin = iotest.OneByteReader(piped.Stdin)
		}
		s.expect(s.wait(piped), ending{stdout: got}, nil)
	})
}

func TestInputsKeepTheirValuesWhenTyped(t *testing.T) {
	const convert = `cd "$ROOT/testdata/inputs"; rowmill convert -q `
	const throughTsFile = " --to tsfile | rowmill convert -q --time-unit ms"
	play(t, files{}, []scenario{
		{line: convert + "duplicate-headers.csv --to jsonl", stdout: `{"temp":10,"temp_2":20,"temp_1":30,"temp_3":40}
{"temp":11,"temp_2":21,"temp_1":31,"temp_3":41}
`},
		{line: convert + "big-integers.csv --to jsonl", stdout: `{"serial":"31415926535897932384","kind":"a"}
{"serial":"31415926535897932385","kind":"b"}
{"serial":"9007199254740993","kind":"c"}
`},
		{line: convert + "day-month-order.csv" + throughTsFile, stdout: "time,mm\n2021-03-04T00:00:00.000Z,1\n2021-03-11T00:00:00.000Z,2\n2021-03-26T00:00:00.000Z,3\n"},
		{line: convert + "milliseconds-lost.csv" + throughTsFile, stdout: "time,device,flow\n" +
			"2023-05-06T07:08:09.125Z,root.plant.p1,1.5\n2023-05-06T07:08:09.375Z,root.plant.p1,2.5\n2023-05-06T07:08:09.625Z,root.plant.p1,3.5\n"},
		{line: convert + "type-flip-late.csv --to jsonl | sed -n '1p;$p'", stdout: `{"ref":"0","n":1}` + "\n" + `{"ref":"X7","n":2}` + "\n"},
	})
}

// records returns JSON Lines in an order and a spelling that depend only on
// their values, without nulls.
func (s *sandbox) records(lines string) (all []string) {
	s.Helper()
	for line := range strings.Lines(lines) {
		if line == "\n" {
			continue
		}
		var members map[string]jsontext.Value
		s.must(json.Unmarshal([]byte(line), &members))
		record := map[string]string{}
		for name, value := range members {
			s.must(value.Canonicalize(jsontext.CanonicalizeRawInts(false)))
			if value.Kind() != 'n' {
				record[name] = string(value)
			}
		}
		all = append(all, fmt.Sprint(record))
	}
	slices.Sort(all)
	return all
}

func (s *sandbox) sameRecords(got, want string) {
	s.Helper()
	gotten, wanted := s.records(got), s.records(want)
	if len(gotten) != len(wanted) {
		s.Fatalf("got %d rows, want %d", len(gotten), len(wanted))
	}
	for i := range gotten {
		if gotten[i] != wanted[i] {
			s.Fatalf("got  %s\nwant %s", gotten[i], wanted[i])
		}
	}
}

func TestTsFilesGiveTheirRows(t *testing.T) {
	eachFile(t, "testdata/tsfile/*.tsfile", func(s *sandbox, path string) {
		s.sameRecords(s.output("convert", path, "--to", "jsonl"), s.read(strings.TrimSuffix(path, ".tsfile")+".jsonl"))
	})
}

const pumpsBySchema = "time,owner,site,pumpnumber,pressure,flow\n1,Waterworks,north,11,2.5,140.0\n4,Waterworks,north,11,,141.5\n1,Waterworks,south,12,3.0,90.0\n"

// configured are the fixtures of testdata/configs: an input, its flags and the result.
var configured = []struct{ input, flags, want string }{
	{"buoys.csv", "--config buoys.conf --config buoys.spec", "id,label,seen,spot,fleet.buoy.label\n" +
		"09dd97734ac5f8a7209f6d6397c7bba8,north7,2024-05-01T06:00:00.000Z,POINT (4.25 60.5),north7\n" +
		"3388a2189a74e290b365cc01943a2a3e,south2,2024-05-01T06:10:00.000Z,POINT (7 58),south2\n"},
	{"log.txt", "--config log.conf --config stations.csv --converter log", "id,station,level,code\n,BGO,1.25,\n,\"Stavanger, harbour\",,SVG\n"},
	{"feed.txt", "--config feed.xml", "flow,pump\n4,P1\n5.5,P2\n"},
	{"alarms.json", "--config monad.json", "pump|alarm|owner\nP1||\nP2|low|\n"},
	{"risk.csv", "--config overrides.java --to jsonl", `{"Tenor":"010","PathIds":[1,2],"DailyGain":[0.5,-1.25]}` + "\n"},
	{"pumps.csv", "--config pumps.schema", pumpsBySchema},
}

func TestConfigurations(t *testing.T) {
	var scenarios []scenario
	for _, c := range configured {
		var show string
		if strings.HasSuffix(c.flags, ".schema") {
			show = " | rowmill convert -q"
		}
		const there = `cd "$ROOT/testdata/configs"; `
		scenarios = append(scenarios,
			scenario{name: c.input, line: there + "rowmill convert -q " + c.input + " " + c.flags + show, stdout: c.want},
			scenario{name: c.input + " by its Recipe", stdout: c.want,
				line: there + "rowmill inspect -q " + c.input + " " + c.flags + " | rowmill convert -q " + c.input + " --config /dev/stdin" + show})
	}
	play(t, files{}, scenarios)
}

func (s *sandbox) recipeGivesTheSame(path, format string) {
	s.Helper()
	want := s.rowmill("convert", path, "--to", format, "--rejects", os.DevNull)
	inspected := s.rowmill("inspect", path, "--to", format)
	if inspected.status == exitFailed && want.status == exitFailed {
		return // it has no time column, say
	}
	s.must(os.WriteFile(s.path("recipe.json"), []byte(inspected.stdout), 0o666))
	if got := s.rowmill("convert", path, "--config", "recipe.json", "--rejects", os.DevNull); got.stdout != want.stdout || got.status != want.status {
		s.Errorf("as %s, got %.300q, want %.300q\n%s%s", format, got.stdout, want.stdout, got.stderr, inspected.stdout)
	}
}

func TestRecipeGivesTheSameBytes(t *testing.T) {
	for _, pattern := range []string{"testdata/inputs/*.csv", "testdata/inputs/json-late-keys.json", "testdata/tsfile/v4-t*[es].tsfile"} {
		eachFile(t, pattern, func(s *sandbox, path string) {
			for _, format := range []string{"csv", "jsonl", "tsfile"} {
				s.recipeGivesTheSame(path, format)
			}
		})
	}
}

// TestCorpus converts files from open-data portals, which have no licence and so
// are not in the repository. The Pollock benchmark's authors labelled them.
func TestCorpus(t *testing.T) {
	corpus := filepath.Join(root, "../shared/corpus")
	paths, _ := filepath.Glob(corpus + "/csv/*")
	if len(paths) == 0 {
		t.Skip("SKIPPED: the corpus is absent from", corpus)
	}
	s, right := newSandbox(t, nil), 0
	for _, path := range paths {
		got := s.rowmill("convert", path, "--rejects", os.DevNull)
		if got.status != exitDone {
			t.Logf("exit status %d\n%s", got.status, got.stderr)
			if !strings.Contains(got.stderr, ": "+path+":") {
				t.Errorf("%s does not say why", path)
			}
		}
		s.recipeGivesTheSame(path, "csv")
		if clean, err := os.ReadFile(filepath.Join(corpus, "clean", filepath.Base(path))); err != nil {
			continue // not labelled
		} else if s.bareTable(got.stdout) == s.bareTable(string(clean)) {
			right++
		} else {
			t.Log(filepath.Base(path), "differs from its label")
		}
	}
	t.Log(right, "files give their labelled table")
	if right < 31 {
		t.Error("at least 31 must")
	}
}

// bareTable prints a table without blank rows, spaces around cells or trailing empty cells.
func (s *sandbox) bareTable(text string) string {
	var bare bytes.Buffer
	for _, row := range s.table(text) {
		for i := range row {
			row[i] = strings.TrimSpace(row[i])
		}
		if joined := strings.TrimRight(strings.Join(row, "\x00"), "\x00"); joined != "" {
			fmt.Fprintf(&bare, "%q\n", joined)
		}
	}
	return bare.String()
}

func TestApacheReadsOurTsFiles(t *testing.T) {
	var text, want strings.Builder
	text.WriteString("time,site,level,count,note\n")
	for i := range 3000 {
		time, site := 1767225600000+i*7%3000, i%300 // in no order
		fmt.Fprintf(&text, "%d,ø%d,%d.25,%d,\"a,%d\"\n", time, site, i, i*i-9, i)
		fmt.Fprintf(&want, `{"time":%d,"site":"ø%d","level":%d.25,"count":%d,"note":"a,%d"}`+"\n", time, site, i, i*i-9, i)
	}
	s := newSandbox(t, files{"a.csv": text.String(),
		"schema": "table_name=levels\ntime_column=time\nid_columns\nsite\ncsv_columns\ntime INT64,\nsite TEXT,\nlevel FLOAT,\ncount INT32,\nnote TEXT,\n"})
	s.output("convert", "a.csv", "--tags", "site", "-o", "flags.tsfile")
	s.output("csv2tsfile", "-s", "a.csv", "-t", ".")
	s.output("csv2tsfile", "-s", "a.csv", "-t", ".", "-schema", "schema")
	paths := []string{s.path("flags.tsfile"), s.path("a.tsfile"), s.path("a_1.tsfile")}
	for driver, run := range map[string]func(testing.TB, string, []byte, ...string) []byte{"TsFileDump": oracle.Java, "tsfile_dump.py": oracle.Python} {
		t.Run(driver, func(t *testing.T) {
			t.Parallel()
			(&sandbox{T: t}).sameRecords(string(run(t, driver, nil, paths...)), strings.Repeat(want.String(), len(paths)))
		})
	}
}
