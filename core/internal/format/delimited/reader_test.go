package delimited

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// reading is all that a Reader makes of an input.
type reading struct {
	Rows                   [][]string
	Whole, Faults          []string
	Lines, Blank, Comments int
	Written                string
}

type lane int

const (
	scannerOnly lane = iota
	indexLane
	rewriteLane
)

// readAll reads data in Blocks that grow by step bytes, and writes it with a delimiter.
func readAll(t testing.TB, in recipe.Input, width int, data []byte, step int, how lane, delimiter string) (got reading) {
	dialect, err := NewDialect(in)
	if err != nil {
		t.Fatal(err)
	}
	layout := Layout{Schema: table.TextSchema(table.UniqueNames(make([]string, width))), Ragged: in.Commons != nil, Whole: in.Commons != nil}
	reader := NewReader(dialect, layout)
	writer, err := NewWriter(Style{Delimiter: delimiter})
	if err != nil {
		t.Fatal(err)
	}
	if how == rewriteLane {
		reader.RewriteFor(writer)
	}
	var written []byte
	for start, end := 0, 0; start < len(data); {
		end = min(end+step, len(data))
		block := table.Block{Data: slices.Clone(data[start:end]), Limit: end - start, Final: end == len(data), MaxRecord: 1 << 20, Explain: true}
		reader.Reset(&block)
		if how == scannerOnly {
			reader.marked = 0
		}
		for {
			written, _ = reader.Rewrite(written)
			var batch table.Batch
			more, err := reader.Next(&batch)
			if err != nil {
				t.Fatal(err)
			}
			if !more {
				break
			}
			written, _ = writer.AppendRows(written, nil, &batch)
			for row := range batch.Rows {
				var cells []string
				for _, column := range batch.Columns {
					cells = append(cells, string(column.Bytes(row)))
				}
				got.Rows = append(got.Rows, cells)
				if layout.Whole {
					got.Whole = append(got.Whole, string(batch.Whole.Bytes(row)))
				}
			}
		}
		for _, fault := range block.Faults {
			got.Faults = append(got.Faults, fmt.Sprintf("%q %s", block.Data[fault.Record.Start:fault.Record.End], strings.ReplaceAll(fault.Problem.Message, table.ThisLine, "N")))
		}
		if block.Final && block.Used < block.Limit {
			t.Fatalf("%q: the end was left unread", data)
		}
		start, got.Lines = start+block.Used, got.Lines+block.Lines
		got.Blank, got.Comments = got.Blank+block.Blank, got.Comments+block.Comments
	}
	got.Written = string(written)
	return got
}

func TestReaderGrammar(t *testing.T) {
	commons := &recipe.Commons{}
	for _, tc := range []struct {
		name   string
		in     recipe.Input
		text   string
		want   string // as CSV with | for the delimiter
		faults []string
	}{
		{name: "every line end", text: "a,b\nc,d\r\ne,f\rg,h", want: "a|b\nc|d\ne|f\ng|h\n"},
		{name: "line ends and quotes inside quotes", text: "\"a\r\nb\",\"say \"\"go\"\"\"\n", want: "\"a\r\nb\"|\"say \"\"go\"\"\"\n"},
		{name: "an inch mark is data", text: "5\" nail,x\n", want: "\"5\"\" nail\"|x\n"},
		{name: "spaces after a closing quote", text: "\"a\"  ,\"b\" \n", want: "a|b\n"},
		{name: "short rows are padded and an empty surplus is dropped", text: "a\nb,c,,\n", want: "a|\nb|c\n"},
		{name: "a long row", text: "a,b,c\nd,e\n", want: "d|e\n", faults: []string{`"a,b,c\n" the row has 3 fields, but the table has 2 columns`}},
		{name: "an unclosed quote costs one line", text: "a,\"b\nc,d\ne,f\n", want: "c|d\ne|f\n", faults: []string{`"a,\"b\n" the quote that opens on line N never closes`}},
		{name: "a later row's quote does not close it", text: "a,\"b\nc,\"d\"\n", want: "c|d\n", faults: []string{`"a,\"b\n" the quote that opens on line N never closes`}},
		{name: "nor does a later inch mark", text: "\"a,b\nc,d\ne,5\"\n", want: "c|d\ne|\"5\"\"\"\n", faults: []string{`"\"a,b\n" the quote that opens on line N never closes`}},
		{name: "text after a quote", text: "\"a\"b,c\nd,e\n", want: "d|e\n", faults: []string{`"\"a\"b,c\n" text follows a closing quote`}},
		{name: "a byte that is not UTF-8", text: "a,b\xE9\nc,é\n", want: "c|é\n", faults: []string{`"a,b\xe9\n" "b?" has a byte that does not decode`}},
		{name: "characters beyond ASCII", in: recipe.Input{Delimiter: new("¦"), Quote: new("«"), Escape: new("§")}, text: "«a¦b«««¦c§¦¢\n", want: "a¦b«|c¦¢\n"},
		{name: "an escape before a letter is data", in: recipe.Input{Escape: new(`\`)}, text: `C:\temp,"a\"b"` + "\n", want: `C:\temp|"a""b"` + "\n"},
		{name: "but not under Commons CSV", in: recipe.Input{Escape: new(`\`), Commons: commons}, text: `a\tb,\q` + "\n", want: "a\tb|\\q\n"},
		{name: "an explicit line end makes the others data", in: recipe.Input{LineEnd: "crlf"}, text: "a\nb,c\rd\r\n", want: "\"a\nb\"|\"c\rd\"\n"},
		{name: "runs of spaces", in: recipe.Input{Delimiter: new(" "), Spaces: "runs"}, text: "  1   \"a b\" \n   \n2 c\n", want: "1|a b\n2|c\n"},
		{name: "a space after the delimiter", in: recipe.Input{Spaces: "after-delimiter"}, text: "a, \"b,c\"\n", want: "a|b,c\n"},
		{name: "comments", in: recipe.Input{CommentPrefixes: []string{"//"}}, text: "// \"x\n/a,b\n", want: "/a|b\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for step := 1; step <= len(tc.text); step++ {
				got := readAll(t, tc.in, 2, []byte(tc.text), step, rewriteLane, "|")
				if got.Written != tc.want || !slices.Equal(got.Faults, tc.faults) {
					t.Fatalf("in steps of %d: got %q with faults %q, want %q with %q", step, got.Written, got.Faults, tc.want, tc.faults)
				}
			}
		})
	}
}

func TestReaderAgreesWithEncodingCSV(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	pieces := []string{"a", "42", "plain words", " ", ",", "\t", `"`, "\n", "é", "温度", ";"}
	for round := range 400 {
		width, rows := 1+rng.IntN(6), make([][]string, 1+rng.IntN(60))
		var text bytes.Buffer
		for i := range rows {
			for column := range width {
				cell := string(randomBytes(rng, pieces[:3+round%9], rng.IntN(12)))
				rows[i] = append(rows[i], cell)
				if strings.ContainsAny(cell, ",\"\n") || rng.IntN(4) == 0 || width == 1 {
					cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				}
				text.WriteString(cell)
				if column < width-1 {
					text.WriteByte(',')
				}
			}
			text.WriteString([]string{"\n", "\r\n"}[round%2])
		}
		oracle, err := csv.NewReader(bytes.NewReader(text.Bytes())).ReadAll()
		if err != nil || !reflect.DeepEqual(oracle, rows) {
			t.Fatalf("encoding/csv reads %q as %q, %v", text.Bytes(), oracle, err)
		}
		step := 1 + rng.IntN(text.Len())
		if got := readAll(t, recipe.Input{}, width, text.Bytes(), step, indexLane, "\t"); !reflect.DeepEqual(got.Rows, oracle) {
			t.Fatalf("%q: got %q, want %q", text.Bytes(), got.Rows, oracle)
		}
		back := csv.NewReader(strings.NewReader(readAll(t, recipe.Input{}, width, text.Bytes(), step, rewriteLane, "\t").Written))
		back.Comma = '\t'
		if again, err := back.ReadAll(); err != nil || !reflect.DeepEqual(again, oracle) {
			t.Fatalf("%q: encoding/csv reads our TSV as %q, %v", text.Bytes(), again, err)
		}
	}
}

var laneDialects = []recipe.Input{
	{},
	{CommentPrefixes: []string{"a"}},
	{Escape: new(`\`)},
	{Quote: new("")},
	{BackslashText: new(true), Quote: new("")},
	{BareQuotes: new(true)},
	{Delimiter: new("")},
	{Delimiter: new("\t")},
	{Commons: &recipe.Commons{}},
	{Commons: &recipe.Commons{KeepBlankLines: true, TrailingData: true}},
	{Commons: &recipe.Commons{Null: `\N`}, Quote: new(""), Escape: new(`\`)},
}

// checkLanes holds the fast lanes, at any cut, to the scanner on the whole input.
func checkLanes(t *testing.T, data []byte, dialect, width, step int) {
	in, delimiter := laneDialects[dialect%len(laneDialects)], []string{"\t", ","}[step%2]
	want := readAll(t, in, width, data, len(data), scannerOnly, delimiter)
	if want.Lines != table.CountLines(data) {
		t.Fatalf("%q: counted %d lines, want %d", data, want.Lines, table.CountLines(data))
	}
	for _, how := range []lane{indexLane, rewriteLane} {
		got := readAll(t, in, width, data, step, how, delimiter)
		if how == rewriteLane {
			got.Rows = want.Rows
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("lane %d, dialect %d, width %d, steps of %d, %q:\n got %q\nwant %q", how, dialect, width, step, data, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

func TestLanesAgreeWithScanner(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	cells := []string{"a", "", "12345678901234567", "é", `"b"`, `""`, `"c,d"`, "\"e\nf\"", "\"g\r\n,\"", `"h""i"`, "\"\t\"", `""""`}
	junk := []string{`"`, ",", "\n", "\r", "\t", `\`, `\N`, " ", "\xE9", "#", "\x00\x00", "\x00", "\x1A"}
	for round := range 3000 {
		width := 1 + rng.IntN(4)
		var data []byte
		for range rng.IntN(40) {
			for range width {
				data = append(append(data, cells[rng.IntN(len(cells))]...), ',')
			}
			data = append(data[:len(data)-1], []string{"\n", "\r\n", "\r"}[rng.IntN(1+round%3)]...)
		}
		for range round % 5 {
			data = slices.Insert(data, rng.IntN(len(data)+1), []byte(junk[rng.IntN(len(junk))])...)
		}
		checkLanes(t, data, round/2*(round%2), width, 1+rng.IntN(len(data)+200))
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte(strings.Repeat("a,\"b\"\"\n\",c\r\n1,,\"x,y\"\n", 8)), uint8(0), uint8(2), uint16(150))
	f.Add([]byte("0,\"0\"\"\n\",\n"+strings.Repeat("0", 99)), uint8(0), uint8(1), uint16(150))
	f.Fuzz(func(t *testing.T, data []byte, dialect, width uint8, step uint16) {
		checkLanes(t, data, int(dialect), 1+int(width%5), 1+len(data)/32+int(step))
	})
}

func TestResyncSkipsLineEndsInsideQuotes(t *testing.T) {
	dialect, _ := NewDialect(recipe.Input{})
	reader := NewReader(dialect, Layout{Schema: make(table.Schema, 3)})
	data := "first line\nsecond line\",9\n1,\"a\",2\n3,\"b\nc\",4\n5,d,6\n"
	if got, want := reader.Resync([]byte(data)), strings.Index(data, "1,"); got != want {
		t.Errorf("Resync = %d, want %d", got, want)
	}
	if got := reader.Resync([]byte("no line end")); got != -1 {
		t.Errorf("Resync without a line end = %d, want -1", got)
	}
}
