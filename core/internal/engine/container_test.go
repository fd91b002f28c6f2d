package engine

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/container"
	"rowmill/core/internal/oracle"
	"rowmill/core/internal/table"
)

// claiming makes a zip whose one member says that it has a size.
func claiming(size uint64) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: zip.Deflate, UncompressedSize64: size})
	w.Close()
	return packed.String()
}

func zstdOf(text string) string {
	var packed bytes.Buffer
	w := container.Compressor(".zst")(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func TestContainers(t *testing.T) {
	const first, second, picture = "a,b\n1,2\n", "a,b\n3,4\n", "\x89PNG\r\n\x1A\n"
	workbook := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=xlsx"}, "Sheet.csv", second)).files["Sheet.xlsx"]
	folder := oracle.Zip("one.csv", first, "sub/", "", "sub/two.csv.gz", gzipped(second), "README.txt", "Hello, you\n", "plot.png", picture, "__MACOSX/._one.csv", "\x00")
	for _, tc := range []struct {
		name, file, content string
		flags               []string
		separate            bool
		want, note          string
	}{
		{name: "Zstandard", file: "d.csv.zst", content: zstdOf(first), want: "== d.csv\n" + first},
		{name: "a compressed workbook", file: "d.xlsx.gz", content: gzipped(workbook), want: "== d.csv\n" + second},
		{name: "a zip of one file", file: "d.zip", content: oracle.Zip("x/one.csv", first), want: "== one.csv\n" + first},
		{name: "members merge", file: "d.zip", content: folder, want: "== d.csv\n" + first + "3,4\n", note: "These files of d.zip are not tables, and are left out: README.txt, plot.png."},
		{name: "or stay apart", file: "d.zip", content: folder, separate: true, want: "== one.csv\n" + first + "== two.csv\n" + second},
		{name: "one is chosen", file: "d.zip", content: folder, flags: []string{"from-table=sub/two.csv.gz"}, want: "== two.csv\n" + second},
		{name: "or its sheet", file: "d.zip", content: oracle.Zip("one.csv", first, "w.xlsx", workbook), flags: []string{"from-table=w.xlsx/Sheet"}, want: "== w.csv\n" + second},
		{name: "or a sheet of each", file: "d.zip", content: oracle.Zip("v.xlsx", workbook, "w.xlsx", workbook), flags: []string{"from-table=Sheet"}, want: "== d.csv\n" + second + "3,4\n"},
		{name: "an unknown one", file: "d.zip", content: folder, flags: []string{"from-table=on.csv"}, want: `error: unknown file "on.csv"; did you mean "one.csv"?`},
		{name: "types over all members", file: "d.zip", content: oracle.Zip("w.xlsx", workbook, "one.csv", first), flags: []string{"to=jsonl"}, want: "== d.jsonl\n" + `{"a":3,"b":4}` + "\n" + `{"a":1,"b":2}` + "\n"},
		{name: "names stay in the folder", file: "d.zip", content: oracle.Zip("../../up.csv", first, `C:\Windows\con.csv`, first, "/etc/up.csv", second), separate: true,
			want: "== _con.csv\n" + first + "== up-2.csv\n" + second + "== up.csv\n" + first},
		{name: "no table", file: "d.zip", content: oracle.Zip("plot.png", picture), want: "error: d.zip: the zip file holds no table; give a zip of tables, or one table"},
		{name: "a table that is not read", file: "d.zip", content: oracle.Zip("one.csv", first, "two.csv", picture), want: "error: d.zip/two.csv: the file is a PNG image"},
		{name: "a zip in a zip", file: "d.zip", content: oracle.Zip("e.zip", folder), want: "error: d.zip/e.zip: a zip file inside another is not opened"},
		{name: "a workbook cut short", file: "d.xlsx", content: workbook[:len(workbook)-30], want: "error: d.xlsx: the Excel workbook is damaged or cut short"},
		{name: "a stated size past the limit", file: "d.zip.gz", content: gzipped(claiming(1 << 40)), want: "error: d.zip.gz: the file inflates past the limit"},
		{name: "cut short", file: "d.zip", content: folder[:len(folder)-30], want: "error: d.zip: the zip file is damaged or cut short"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways {
				job := jobOf(t, w, tc.flags, tc.file, tc.content)
				job.Separate = tc.separate
				got := runJob(t.Context(), t, job)
				if text := got.String(); text != tc.want && (got.err == nil || !strings.HasPrefix(text, tc.want)) {
					t.Fatalf("%+v: got\n%s\nwant\n%s", w, text, tc.want)
				}
				if tc.note != "" && !hasNote(got.report, tc.note) {
					t.Errorf("%+v: the notes lack %q: %v", w, tc.note, got.report.Guesses)
				}
			}
		})
	}
}

func hasNote(report *Report, text string) bool {
	return report != nil && slices.ContainsFunc(report.Guesses, func(g table.Guess) bool { return strings.Contains(g.Text, text) })
}

func TestOutputSpellings(t *testing.T) {
	const instants = "t\n2024-01-01T10:00:00Z\n2024-07-01T10:00:00Z\n"
	for _, tc := range []struct{ name, flags, input, want, note string }{
		{name: "a zone", flags: "type=t=timestamp out-zone=Europe/Berlin", input: instants, want: "t\n2024-01-01T11:00:00.000+01:00\n2024-07-01T12:00:00.000+02:00\n"},
		{name: "an offset in JSON", flags: "to=jsonl out-zone=-03:30", input: instants, want: `{"t":"2024-01-01T06:30:00.000-03:30"}` + "\n" + `{"t":"2024-07-01T06:30:00.000-03:30"}` + "\n"},
		{name: "no zone", flags: "out-zone=Berlin", input: instants, want: `error: "Berlin" is not a time zone`},
		{name: "decimal commas", flags: "to=excel-csv out-decimal=comma type=d=double type=v=text",
			input: "a,b,c,d,v\n-1.5,1.2.3,01.02,2,1.10\n1.250,a.b,2.5e-3,0.25,2.0\n", want: "\uFEFFa;b;c;d;v\r\n-1,5;1.2.3;01.02;2,0;1.10\r\n1,250;a.b;2,5e-3;0,25;2.0\r\n"},
		{name: "but not in JSON's strings", flags: "out-decimal=comma", input: `[{"a":1.5,"b":"1.5"}]`, want: "a;b\n1,5;1.5\n"},
		{name: "or where they are already", flags: "out-decimal=comma decimal=comma", input: "a;b\n1.250;2,5\n", want: "a;b\n1.250;2,5\n"},
		{name: "or may be", flags: "out-decimal=comma on-error=stop", input: "a;b\n1.250;2,5\n", want: `error: in.csv:2: the point in "1.250" may separate thousands`},
		{name: "guarded cells", flags: "to=excel-csv", input: "a,b\n=1,-2\n@x,+y\n", want: "\uFEFFa,b\r\n'=1,-2\r\n'@x,'+y\r\n", note: "runs them as formulas: 3."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways {
				got := runJob(t.Context(), t, jobOf(t, w, strings.Fields(tc.flags), "in.csv", tc.input))
				text := strings.Join(slices.Collect(maps.Values(got.files)), "")
				if text != tc.want && (got.err == nil || !strings.HasPrefix(got.String(), tc.want)) || tc.note != "" && !hasNote(got.report, tc.note) {
					t.Fatalf("%+v: got %q, want %q and the note %q", w, got, tc.want, tc.note)
				}
			}
		})
	}
}
