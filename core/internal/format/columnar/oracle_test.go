package columnar_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"rowmill/core"
	"rowmill/core/internal/oracle"
)

func python(t *testing.T, args ...string) string {
	t.Helper()
	return string(oracle.Python(t, "columnar.py", nil, args...))
}

// checker has pyarrow compare files with the JSON Lines that they should hold. A
// file whose name starts with "ours" is also validated, and read by DuckDB.
type checker struct {
	folder string
	paths  []string
}

func (c *checker) add(t *testing.T, name string, file, rows []byte) {
	c.paths = append(c.paths, writeFile(t, c.folder, name, file))
	writeFile(t, c.folder, name+".jsonl", rows)
}

func (c *checker) check(t *testing.T) {
	if got := python(t, append([]string{"check"}, c.paths...)...); got != fmt.Sprintln("checked", len(c.paths)) {
		t.Error(got)
	}
}

func TestApachesTestFilesGivePyarrowsValues(t *testing.T) {
	shared := filepath.Join(oracle.Root(t), "..", "shared")
	paths := append(filesIn(t, filepath.Join(shared, "parquet")), filesIn(t, filepath.Join(shared, "arrow"))...)
	if len(paths) == 0 {
		t.Skip("SKIPPED: Apache's test files are not in ../shared")
	}
	c := checker{folder: t.TempDir()}
	for _, path := range paths {
		name, file := filepath.Base(path), readFile(t, path)
		results, err := run(t, core.Resources{}, file, "to=jsonl")
		switch {
		case strings.HasSuffix(name, ".encrypted"):
			if err == nil || !strings.Contains(err.Error(), "does not read encrypted Parquet") {
				t.Errorf("%s: got %v", name, err)
			}
		case err != nil:
			t.Errorf("%s: %v", name, err)
		default:
			c.add(t, name, file, results[0])
			for _, to := range []string{"parquet", "arrow"} {
				if again, err := run(t, core.Resources{}, file, "to="+to); err != nil {
					t.Errorf("%s to %s: %v", name, to, err)
				} else if !bytes.Equal(convert(t, again[0], "to=jsonl"), results[0]) {
					t.Errorf("%s changes in %s", name, to)
				}
			}
		}
	}
	c.check(t)
}

func TestEveryTypeAndEncodingInAndOut(t *testing.T) {
	made, c := t.TempDir(), checker{folder: t.TempDir()}
	python(t, "make", made)
	for _, path := range filesIn(t, made) {
		name, file := filepath.Base(path), readFile(t, path)
		t.Run(name, func(t *testing.T) {
			rows := convert(t, file, "to=jsonl")
			if name == "duckdb-v2.parquet" { // pyarrow cannot read its deltas of 33 bits
				file = readFile(t, filepath.Join(made, "duckdb-v1.parquet"))
			}
			c.add(t, name, file, rows)
			if name == "default.parquet" || name == "empty.parquet" || name == "zstd.arrow" {
				c.add(t, "ours-"+name+".arrow", convert(t, file, "to=arrow"), rows)
				c.add(t, "ours-"+name+".arrows", convert(t, file, "to=arrow-stream"), rows)
			}
			if name == "default.parquet" || name == "empty.parquet" {
				c.add(t, "ours-"+name, convert(t, file, "to=parquet"), rows)
			}
			if name == "wide.parquet" { // which DuckDB reads as doubles
				c.add(t, "again-"+name, convert(t, file, "to=parquet"), rows)
			}
		})
	}
	c.check(t)
}

func TestPagesAndBatchesLargerThanATask(t *testing.T) {
	made := t.TempDir()
	python(t, "make-long", made)
	var want, narrow bytes.Buffer
	want.WriteString("n\ts\tx\tl\n")
	narrow.WriteString("x\ts\n")
	for n := range 200_000 {
		x := fmt.Sprint(n/4, []string{".0", ".25", ".5", ".75"}[n%4])
		if n%7 == 0 {
			x = ""
		}
		fmt.Fprintf(&want, "%d\tvalue number %d\t%s\t[%s]\n", n, n%1000, x, strings.TrimSuffix(strings.Repeat(fmt.Sprint(n, ","), n%3), ","))
		fmt.Fprintf(&narrow, "%s\tvalue number %d\n", x, n%1000)
	}
	for _, path := range filesIn(t, made) {
		if file := readFile(t, path); !bytes.Equal(convert(t, file, "to=tsv"), want.Bytes()) {
			t.Errorf("%s has other rows", filepath.Base(path))
		} else if got, err := run(t, core.Resources{StageBytes: 100_000}, file, "to=tsv", "select=x,s"); err != nil || !bytes.Equal(got[0], narrow.Bytes()) {
			t.Errorf("%s has other rows in two columns and little memory: %v", filepath.Base(path), err)
		}
	}
}

func TestPagesLargerThanAColumnsShareOfMemory(t *testing.T) {
	folder := t.TempDir()
	python(t, "make-wide", folder)
	file := readFile(t, filepath.Join(folder, "wide.parquet"))
	lines := strings.Split(string(convert(t, file)), "\n")
	for n := range 3000 {
		cell := fmt.Sprintf("%0100d", n)
		if n%7 == 0 {
			cell = ""
		}
		if want := strings.Repeat(cell+strings.Repeat(",", 100), 11); lines[1+n]+"," != want {
			t.Fatalf("row %d is %s", n, lines[1+n])
		}
	}
}

func TestAConvertersListsAndMapsAreWritten(t *testing.T) {
	const converter = `config=
		geomesa.sfts.t.attributes = [{ name = "list", type = "List[Double]" }, { name = "map", type = "Map[String,Integer]" }]
		geomesa.converters.t { type = "delimited-text", format = "TSV", fields = [
			{ name = "list", transform = "parseList('double', $1)" }, { name = "map", transform = "parseMap('string->int', $2)" }
		] }`
	text, c := []byte("1.5,2\ta->1,b->2\n3\tc->3\n"), checker{folder: t.TempDir()}
	for _, to := range outputs {
		file := convert(t, text, converter, "select=list,map", "to="+to)
		c.add(t, "ours."+to, file, []byte(`{"list":[1.5,2],"map":{"a":1,"b":2}}`+"\n"+`{"list":[3],"map":{"c":3}}`+"\n"))
	}
	c.check(t)
}

func TestInferredAndDeclaredTypesAreWritten(t *testing.T) {
	const text = "n,x,ok,zip,day,wall,instant,small,list\n" +
		"1,1.5,true,00501,2024-02-29,2024-02-29 10:00:00,2024-02-29T10:00:00.123456Z,7,1;2\n" +
		"2,,false,10001,,,,,\n" +
		"3,2.25,,,2024-03-01,2024-03-01 23:59:59,2024-03-01T00:00:00Z,8,3\n"
	flags, folder := []string{"type=small=int32", "type=list=int32[]"}, t.TempDir()
	c := checker{folder: folder}
	for to, item := range map[string]string{"parquet": "element", "arrow": "item"} {
		file := convert(t, []byte(text), append(flags, "to="+to)...)
		want := "n int64, x double, ok bool, zip string, day date32[day], wall timestamp[ms], instant timestamp[us, tz=UTC], small int32, list list<" + item + ": int32>\n"
		if got := python(t, "describe", writeFile(t, folder, "typed", file)); got != want {
			t.Errorf("%s:\n got %swant %s", to, got, want)
		}
		rows := convert(t, file, "to=jsonl")
		c.add(t, "ours."+to, file, rows)
	}
	c.check(t)
}

func TestFilesAreNoLargerThanPyarrows(t *testing.T) {
	rng, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	words := strings.Fields("pump valve north süd alarm reset ok flow check line batch order late ship")
	for name, row := range map[string]func(n int) string{
		"sensors": func(n int) string {
			return fmt.Sprintf("%s,%d,%.1f", words[n%4], 1767225600000+n/200*1000, 60+float64(n%200)/7+rng.Float64())
		},
		"noise": func(int) string { return fmt.Sprintf("%d,%v,%v", rng.Int64(), rng.Float64(), rng.IntN(2) == 0) },
		"prose": func(n int) string {
			return fmt.Sprintf("%d,%s %s %s,%x", n, words[rng.IntN(14)], words[rng.IntN(14)], words[rng.IntN(14)], rng.Uint64())
		},
	} {
		text := []byte("a,b,c\n")
		for n := range 70_000 {
			text = append(append(text, row(n)...), '\n')
		}
		for _, to := range []string{"parquet", "arrow"} {
			writeFile(t, folder, name+"."+to, convert(t, text, "to="+to))
		}
	}
	ours := filesIn(t, folder)
	python(t, "shrink", folder)
	for _, path := range ours {
		extension := filepath.Ext(path)
		if got, most := len(readFile(t, path)), len(readFile(t, strings.TrimSuffix(path, extension)+".default"+extension)); got > most {
			t.Errorf("%s has %d bytes, and pyarrow's %d", filepath.Base(path), got, most)
		}
	}
}

func TestOnlySelectedColumnsAreRead(t *testing.T) {
	folder := t.TempDir()
	python(t, "make-refused", folder)
	file := readFile(t, filepath.Join(folder, "brotli.parquet"))
	if got := string(convert(t, file, "select=a")); got != "a\n1\n" {
		t.Errorf("got %q", got)
	}
	const want = `in: Rowmill does not read Parquet that is compressed with BROTLI (column "b"); write it with Snappy, gzip, ZSTD or LZ4`
	if _, err := run(t, core.Resources{}, file); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
