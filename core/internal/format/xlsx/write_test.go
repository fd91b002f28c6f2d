package xlsx_test

import (
	"archive/zip"
	"encoding/json/v2"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rowmill/core"
	"rowmill/core/internal/format/xlsx"
)

// storedCells lists the cells under a workbook's header as they are stored, with text in quotes.
func storedCells(t *testing.T, workbook string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		t.Fatalf("%v: %.200s", err, workbook)
	}
	xml, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		t.Fatal(err)
	}
	_, rows, _ := strings.Cut(string(xml), "</row>")
	var cells []string
	for _, c := range regexp.MustCompile(`<c r="\w+"(?: s="\d+")?(?: t="(\w+)")?>(?:<v>|<is><t>)([^<]*)`).FindAllStringSubmatch(rows, -1) {
		cells = append(cells, fmt.Sprintf(map[string]string{"": "%s", "b": "b%s", "inlineStr": "%q"}[c[1]], c[2]))
	}
	return strings.Join(cells, " ")
}

func TestWrite(t *testing.T) {
	for _, tc := range []struct{ name, input, flags, want, note string }{
		{name: "digits that a sheet would lose", input: "a,b\n999999999999999,1\n1000000000000001,2\n", want: `999999999999999 1 "1000000000000001" 2`},
		{name: "no numbers", input: "a,b\nNaN,1e-310\n", flags: "type=a=double type=b=double", want: `"NaN" "1.0E-310"`},
		{name: "words among numbers", input: "a,b\n1.5,x\nn/a,y\n2,z\n", want: `1.5 "x" "n/a" "y" 2 "z"`},
		{name: "instants", input: "t\n2024-01-01T08:00:00+02:00\n", want: `45292.25`, note: `Column "t" is shown in UTC`},
		{name: "microseconds", input: "t\n2024-01-01T10:00:00.000001Z\n", flags: "out-zone=+01:00",
			want: `"2024-01-01T11:00:00.000001+01:00"`, note: `Times in column "t" that are written as text: 1.`},
		{name: "JSON's kinds", input: `[{"a":1.5,"b":"2"},{"a":"x","b":true},{"a":[1],"b":1e999}]`, want: `1.5 "2" "x" b1 "[1]" "1e999"`},
		{name: "no rows", input: "a,b\n", want: ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			written := convert(t, "a", tc.input, "to=xlsx "+tc.flags)
			if got := storedCells(t, written.String()); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
			if !strings.Contains(written.notes(), tc.note) {
				t.Errorf("the notes lack %q:\n%s", tc.note, written.notes())
			}
		})
	}
}

func TestWhatASheetCannotHold(t *testing.T) {
	fits, tooLong := strings.Repeat("温", 32767), strings.Repeat("😀", 16384)
	got := convert(t, "a.csv", "a,b\n1,"+fits+"\n2,"+tooLong+"\n", "to=xlsx")
	if got.err != nil || got.report.RowsWritten != 1 || got.report.Problems[0].Error() !=
		`a.csv:3: the text is longer than the 32767 characters that a sheet's cell holds (column "b"); shorten it, drop the column, or write another format` {
		t.Errorf("a long cell: %v, %+v", got.err, got.report)
	}
	wide := numbered(16384, func(i int) string { return fmt.Sprintf("c%d,", i) }) + "last\n"
	if got := convert(t, "a.csv", wide, "to=xlsx").String(); !strings.Contains(got, "the table has 16385 columns, and a sheet holds 16384") {
		t.Errorf("a wide table: %.200s", got)
	}
}

func TestRowsGoOnInSheetsAndFiles(t *testing.T) {
	xlsx.Shrink(t, 0, 20, 3)
	written := convert(t, "a.csv", "n\n1\n2\n3\n4\n5\n6\n", "to=xlsx split-rows=3")
	for name, want := range map[string]string{
		"a_1.xlsx": "== b.a (2).csv\nn\n3\n== b.a.csv\nn\n1\n2\n",
		"a_2.xlsx": "== b.a (2).csv\nn\n6\n== b.a.csv\nn\n4\n5\n",
	} {
		if got := convert(t, "b.xlsx", written.files[name], ""); got.String() != want || len(written.files) != 2 {
			t.Errorf("%s of %d files:\n%s", name, len(written.files), got)
		}
	}
}

func TestAnyTableComesBackAndBlocksChangeNoByte(t *testing.T) {
	xlsx.Shrink(t, 0, 200, 0)
	type row struct {
		Count int32    `json:"count"`
		Level *float64 `json:"level"`
		Note  string   `json:"note"`
	}
	piece := rapid.OneOf(rapid.StringN(1, 3, -1), rapid.SampledFrom([]string{"_x0041", "_", "\r\n", " ", "&amp;", "]]>", "\x00", "\uFFFF", "=", "007"}))
	rows := rapid.SliceOfN(rapid.Custom(func(r *rapid.T) row {
		note := "é" + strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(r, "note"), "")
		return row{rapid.Int32().Draw(r, "count"), rapid.Ptr(rapid.Float64Range(1e-9, 1e9), true).Draw(r, "level"), note}
	}), 1, 40)
	rapid.Check(t, func(r *rapid.T) {
		want, _ := json.Marshal(rows.Draw(r, "rows"))
		written := convert(t, "a.json", string(want), "to=xlsx")
		if other := convert(t, "a.json", string(want), "to=xlsx", core.Resources{BlockBytes: 64, Workers: 3}); other.String() != written.String() {
			r.Fatalf("the bytes depend on the blocks: %v", other.err)
		}
		back := convert(t, "a.xlsx", written.String(), "to=json header=true skip-lines=0 all-rows=true")
		var read []row
		err := json.Unmarshal([]byte(back.String()), &read)
		if got, _ := json.Marshal(read); err != nil || string(got) != string(want) {
			r.Fatalf("got %s\nwant %s", back, want)
		}
	})
}
