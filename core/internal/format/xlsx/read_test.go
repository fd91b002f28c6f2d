package xlsx_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"rowmill/core"
	"rowmill/core/internal/format/xlsx"
	"rowmill/core/internal/oracle"
)

func TestNumbersFollowTheirFormat(t *testing.T) {
	for _, tc := range []struct{ format, stored, want string }{
		{"General", "22.222200000000001", "22.2222"},
		{"General", "1.0", "1"},
		{"General", "-0", "0"},
		{"General", "1.5E-3", "0.0015"},
		{"General", "1.2E+20", "1.2E+20"},
		{"General", "12345678901234567891", "12345678901234567891"},
		{"0.00%", "0.125", "0.125"},
		{`#,##0.00\ "days";[Red]\-0`, "1234.5", "1234.5"},
		{`0 "h"`, "3", "3"},
		{`[$-409]General\ \m`, "3", "3"},
		{"00000", "501", "00501"},
		{"00000", "90210", "90210"},
		{`000\-00\-0000`, "12345678", "012345678"},
		{"00000", "1.5", "1.5"},
		{"00.0", "1", "1"},
		{"id 14", "44197", "2021-01-01"},
		{"id 14", "44197.5", "2021-01-01T12:00:00"},
		{"id 14", "41551.9999999998", "2013-10-05"},
		{"id 22", "41551.9999999998", "2013-10-05T00:00:00"},
		{"id 31", "44197", "2021-01-01"},
		{"mmm", "44197", "2021-01-01"},
		{"DD/MM/YYYY HH:MM:SS.000", "44197", "2021-01-01T00:00:00.000"},
		{`[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "59", "1900-02-28"},
		{"id 14", "60", "1900-02-29"},
		{"id 14", "61", "1900-03-01"},
		{"id 14", "-1", "1899-12-29"},
		{"id 14", "20240101", "20240101"},
		{"h:mm AM/PM", "0.75", "18:00:00"},
		{"mm:ss", "0.0000144675925926", "00:00:01.250"},
		{"h:mm", "1", "24:00:00"},
		{"h:mm", "44197.25", "2021-01-01T06:00:00"},
		{"[h]:mm", "100.5", "2412:00:00"},
		{"id 46", "-0.25", "-06:00:00"},
	} {
		b := book{rows: rowsOf("v") + `<row><c s="1"><v>` + tc.stored + `</v></c></row>`, formats: []string{tc.format}}
		if got, want := convert(t, "a.xlsx", b.String(), "header=true").String(), "v\n"+tc.want+"\n"; got != want {
			t.Errorf("%s as %s = %s, want %s", tc.stored, tc.format, got, want)
		}
	}
}

func inUTF16(text string) string {
	encoded := []byte("\xFF\xFE")
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func readings(count int) string {
	return numbered(count, func(i int) string { return fmt.Sprintf("pump %d,%d,%d.5\n", i%7, i, i%90) })
}

func TestRead(t *testing.T) {
	const header = "name,n,level\n"
	many := readings(2500) // more than the head
	under := func(cells string) string { return rowsOf("a,b") + `<row r="2">` + cells + `</row>` }
	for _, tc := range []struct {
		name        string
		book        book
		flags, want string
		note        string
	}{
		{name: "text stays text in JSON", flags: "to=jsonl", want: `{"a":"007","b":"12"}` + "\n",
			book: book{rows: under(`<c t="s"><v>0</v></c><c t="inlineStr"><is><t>12</t></is></c>`), strings: `<si><t>007</t></si>`}},
		{name: "a number's point is certain", flags: "to=jsonl type=b=double decimal=comma", want: `{"a":1.234,"b":2.5}` + "\n",
			book: book{rows: under(`<c><v>1.234</v></c><c t="inlineStr"><is><t>2,5</t></is></c>`)}},
		{name: "results, errors and booleans", flags: "header=true", want: "a,b\n x ,#N/A\ntrue,3\n",
			book: book{rows: under(`<c t="str"><f>A1</f><v> x </v></c><c t="e"><f>NA()</f><v>#N/A</v></c>`) + `<row><c t="b"><v>1</v></c><c><f t="shared" si="0"/><v>3</v></c></row>`}},
		{name: "a formula with no result", want: "a,b\n1,\n", note: `Formulas in column B of sheet "Data" that have no stored result, and so give empty cells: 1.`,
			book: book{rows: under(`<c><v>1</v></c><c><f>A2*2</f><v/></c>`)}},
		{name: "or with a placeholder", want: "a,b\n1,0\n", note: `column B of sheet "Data" that store 0, and seem never to have been calculated: 1.`,
			book: book{rows: under(`<c><v>1</v></c><c><f>A2*2</f><v>0</v></c>`), props: `/><calcPr fullCalcOnLoad="1"`}},
		{name: "rich text and escapes", want: "a,b\n\"x y\r\nz\",<&😀_x000D_ _xD83D_\n",
			book: book{rows: under(`<c t="s"><v>1</v></c><c t="inlineStr"><is><t>&lt;&#38;_xD83D__xDE00__x005F_x000D_ _xD83D_</t></is></c>`),
				strings: `<si/><si><r><t xml:space="preserve">x </t></r><r><rPr><b/></rPr><t>y_x000D_` + "\r\n" + `z</t></r><rPh><t>no</t></rPh></si>`}},
		{name: "comments and sections hold no tags", want: "a,b\n</row><row>&amp;,2\n",
			book: book{rows: under(`<c t="inlineStr"><is><t><![CDATA[</row><row>&amp;]]></t></is></c><!-- </row><row><c><v>9</v></c> --><c><v>2</v></c>`)}},
		{name: "prefixes, apostrophes and a drawing's row", flags: "header=false", want: "1,,x\n,,\n,2,\n",
			book: book{strings: `<x:si><x:t>x</x:t></x:si>`, rows: `<x:worksheet><x:sheetData><x:row>` + "\n" + `<x:c><x:v> 1 </x:v></x:c><x:c/><x:c t = 's' ><x:v>0</x:v></x:c></x:row>` +
				`<x:row/><x:row><x:c r='B3'><x:v>2</x:v></x:c></x:row></x:sheetData><from><d:col>1</d:col><d:row>5</d:row></from>` + strings.Repeat(" ", 500) + `</x:worksheet>`}},
		{name: "UTF-16", want: "é,b\n1,2\n", book: book{rows: inUTF16(`<worksheet><sheetData>` + rowsOf("é,b\n1,2") + `</sheetData></worksheet>`)}},
		{name: "the 1904 system", flags: "header=true", want: "a,b\n1904-01-01,2021-01-01\n",
			book: book{rows: under(`<c s="1"><v>0</v></c><c s="1"><v>42735</v></c>`), formats: []string{"id 14"}, props: `date1904="1"`}},
		{name: "a strict file's times", flags: "header=true", want: "a,b\n2021-01-02,10:10:10\n",
			book: book{rows: under(`<c s="1" t="d"><v>2021-01-01T23:59:59.99999</v></c><c t="d"><v>10:10:09.9999999</v></c>`), formats: []string{"id 14"}}},
		{name: "gaps stay, and the margins go", want: "a,b\n1,2\n,\n,\n3,\n",
			book: book{rows: rowsOf("\n,,a,b\n,,1,2\n\n\n,,3") + numbered(300, func(i int) string { return fmt.Sprintf(`<row r="%d"><c r="H%[1]d" s="1"/></row>`, 7+i) })}},
		{name: "late columns", want: "name,n,level" + strings.Repeat(",", 8) + "\n" + strings.ReplaceAll(many, "\n", ",,,,,,,,\n") + "x,1,2,,,,,,,,late\n",
			book: book{rows: rowsOf(header + many + "x,1,2,,,,,,,,late")}},
		{name: "a late cell in the margin", want: "name,n,level,\n" + strings.ReplaceAll(many, "\n", ",\n") + "x,1,2,late\n",
			book: book{rows: rowsOf(indented(header+many) + "late,x,1,2")}},
		{name: "a title", want: "name,n,level\n" + readings(5), note: "Pump report", book: book{rows: rowsOf("Pump report\n\n" + indented(header+readings(5)))}},
		{name: "merged names of groups", flags: "to=jsonl", want: `{"n":1,"P inlet":2,"P outlet":4}` + "\n" + `{"n":2,"P inlet":5,"P outlet":1}` + "\n", book: book{rows: rowsOf("n,P,\n,inlet,outlet\n1,2,4\n2,5,1")}},
		{name: "stated rows", flags: "skip-lines=2 last-line=4 names=x,y", want: "x,y\n3,4\n", note: "left out below row 4: 1", book: book{rows: rowsOf("a,b\n1,2\nc,d\n3,4\n5,6")}},
		{name: "a stated footer", flags: "footer-lines=3", want: "a,b\n1,2\n", book: book{rows: rowsOf("a,b\n1,2\n3,4\n\n5,6") + `<row r="9"/>`}},
		{name: "several sheets", want: "== a.One.csv\na\n1\n== a.Two & more.csv\nb\n2\n", note: `hidden sheets: "Empty" (gives no result), "Two & more" (converted).`,
			book: book{sheets: []string{`name="One"`, rowsOf("a\n1"), `name="Empty" state="veryHidden"`, "", `name="Two &amp; more" state="hidden"`, rowsOf("b\n2")}}},
		{name: "one of them", flags: "from-table=two", want: "b\n2\n", book: book{sheets: []string{`name="One"`, rowsOf("a\n1"), `name="Two"`, rowsOf("b\n2")}}},
		{name: "an unknown one", flags: "from-table=Dat", want: `error: unknown sheet "Dat"; did you mean "Data"?`, book: book{rows: rowsOf("a\n1")}},
		{name: "a missing string", want: `error: a.xlsx: sheet "Data": the workbook is damaged: cell B2 names a shared string that does not exist`, book: book{rows: under(`<c/><c t="s"><v>0</v></c>`)}},
		{name: "two values in one cell", want: `error: a.xlsx: sheet "Data": the workbook is damaged: cell A2 has two values`, book: book{rows: under(`<c r="A2"><v>1</v></c><c r="B2"><v>2</v></c><c r="A2"><v>3</v></c>`)}},
		{name: "a sheet that stops", want: `error: a.xlsx: sheet "Data": the workbook is damaged: xl/sheets/0.xml ends before its sheetData does`, book: book{rows: `<worksheet><sheetData>` + rowsOf("a\n1")}},
		{name: "a document type", want: `error: a.xlsx: sheet "Data": the workbook is damaged: xl/sheets/0.xml declares a document type`, book: book{rows: `<!DOCTYPE x><worksheet><sheetData/></worksheet>`}},
		{name: "a stray cell in the last corner", want: `error: a.xlsx: sheet "Data": a few cells up to row 1048576 span`, book: book{rows: rowsOf("a,b\n1,2") + `<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`}},
	} {
		for _, taskBytes := range []int{0, 40, 5000} {
			t.Run(fmt.Sprint(tc.name, "/", taskBytes), func(t *testing.T) {
				xlsx.Shrink(t, taskBytes, 0, 0)
				got := convert(t, "a.xlsx", tc.book.String(), tc.flags)
				if text := got.String(); text != tc.want && (got.err == nil || !strings.HasPrefix(text, tc.want)) {
					t.Errorf("got\n%.400s\nwant\n%.400s", text, tc.want)
				}
				if !strings.Contains(got.notes(), tc.note) {
					t.Errorf("the notes lack %q:\n%s", tc.note, got.notes())
				}
			})
		}
	}
}

func TestTypedRowsAreThoseOfTheCSV(t *testing.T) {
	const header, units = "name,n,level\n", "-,rpm,cm\n"
	blanks := numbered(3000, func(i int) string { return fmt.Sprintf(`<row r="%d" ht="1"><c r="A%[1]d" s="1"/></row>`, 9000+i) })
	for name, text := range map[string]string{
		"a title and units":    "Pump report,,\n,,\n" + header + units + readings(30),
		"a total":              header + readings(4) + "Total,6,8\n",
		"a footer far down":    header + readings(2500) + ",,\nSource: the plant's logger,,\n",
		"a header that recurs": header + units + readings(2500) + header + units + readings(50),
	} {
		want := convert(t, "a.csv", text, "to=jsonl")
		if strings.Count(want.String(), "\n") != strings.Count(text, "pump") {
			t.Fatalf("%s: the CSV gives\n%.400s", name, want)
		}
		for _, taskBytes := range []int{0, 20_000, 23_456} {
			t.Run(fmt.Sprint(name, "/", taskBytes), func(t *testing.T) {
				xlsx.Shrink(t, taskBytes, 0, 0)
				got := convert(t, "a.xlsx", book{rows: rowsOf(text) + blanks}.String(), "to=jsonl")
				if got.String() != want.String() {
					t.Fatalf("got %d bytes, want %d:\n%.300s\n%s", len(got.String()), len(want.String()), got, got.notes())
				}
				if skipped := got.report.Skipped; skipped.Notes != want.report.Skipped.Notes || skipped.Filtered != 0 {
					t.Errorf("skipped %+v, and of the CSV %+v", skipped, want.report.Skipped)
				}
			})
		}
	}
}

func TestAHeaderThatChanges(t *testing.T) {
	second := "\nname,n,flow\nvalve,1,2\nvalve,2,3\n"
	got := convert(t, "a.xlsx", book{rows: rowsOf("name,n,level\n" + readings(2) + second)}.String(), "to=jsonl")
	if lines := strings.Split(got.String(), "\n"); len(lines) != 5 || lines[3] != `{"name":"valve","n":2,"level":null,"flow":3}` {
		t.Errorf("near the top:\n%s", got)
	}
	got = convert(t, "a.xlsx", book{rows: rowsOf("name,n,level\n" + readings(2500) + second)}.String(), "to=jsonl")
	if problem, _ := errors.AsType[*core.Problem](got.err); problem == nil || problem.Kind != core.Question || problem.Choices[0].Value != "2502" {
		t.Errorf("far down: %.200s", got)
	}
}

func TestRejectionsNameTheSheetsRow(t *testing.T) {
	got := convert(t, "a.xlsx", book{rows: rowsOf("Title\n\nname,n\na,1\n\nb,2\nc,x\nd,4")}.String(), "type=n=int")
	if got.err != nil || len(got.report.Problems) != 1 || got.report.Problems[0].Line != 7 || got.files["a.rejected.csv"] != "name,n\nc,x\n" {
		t.Errorf("got %s, %+v", got, got.report)
	}
}

// Sheets are drawn with rows and cells that may lack addresses, and strings that may be long.
func TestAnySheetReadsTheSameInAnyTasksAndMemory(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		texts := rapid.SliceOfN(rapid.OneOf(rapid.StringMatching(`[a-z"s]{1,9}`), rapid.Just(strings.Repeat("long", 400))), 1, 200).Draw(r, "strings")
		var rows, want strings.Builder
		next := 1
		for _, number := range rapid.SliceOfN(rapid.IntRange(0, 9), 1, 120).Draw(r, "gaps") {
			gap := max(number-6, 0)
			want.WriteString(strings.Repeat(",\n", gap))
			if number%2 == 0 {
				rows.WriteString(strings.Repeat(`<row><c s="1"/></row>`, gap) + "<row>")
			} else {
				fmt.Fprintf(&rows, `<row r="%d">`, next+gap)
			}
			index := rapid.IntRange(0, len(texts)-1).Draw(r, "index")
			fmt.Fprintf(&rows, `<c t="s"><v>%d</v></c><c r="B%d"><v>%[2]d</v></c></row>`, index, next+gap)
			text := texts[index]
			if strings.Contains(text, `"`) {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			fmt.Fprintf(&want, "%s,%d\n", text, next+gap)
			next += gap + 1
		}
		xlsx.Shrink(t, rapid.IntRange(1, 3000).Draw(r, "task"), 0, 0)
		b := book{rows: rows.String(), strings: numbered(len(texts), func(i int) string { return "<si><t>" + texts[i] + "</t></si>" })}
		resources := core.Resources{StageBytes: rapid.SampledFrom([]int{0, 1}).Draw(r, "memory")}
		if got := convert(t, "a.xlsx", b.String(), "header=false skip-lines=0", resources); got.String() != want.String() {
			r.Fatalf("got\n%s\nwant\n%s", got, &want)
		}
	})
}

func TestOneLongStringInEveryRow(t *testing.T) {
	long := strings.Repeat("x", 30_000)
	b := book{rows: strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 400), strings: "<si><t>" + long + "</t></si>"}
	if got := convert(t, "a.xlsx", b.String(), "header=false"); got.String() != strings.Repeat(long+"\n", 400) {
		t.Errorf("got %d bytes: %v", len(got.String()), got.err)
	}
}

func TestRefusals(t *testing.T) {
	const compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
	for want, content := range map[string]string{
		"an Excel 97-2003 workbook (.xls), which":    compound + inUTF16("Workbook"),
		"a workbook that is protected by a password": compound + inUTF16("EncryptedPackage"),
		"a binary Excel workbook (.xlsb)":            oracle.Zip("[Content_Types].xml", "", "xl/workbook.bin", ""),
		"an OpenDocument spreadsheet (.ods)":         oracle.Zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
		"a Word document": oracle.Zip("word/document.xml", "<document/>",
			"_rels/.rels", `<Relationship Id="a" Type="x/officeDocument" Target="word/document.xml"/>`),
	} {
		if got := convert(t, "a.xlsx", content, "").String(); !strings.HasPrefix(got, "error: a.xlsx: the file is "+want) || !strings.Contains(got, "convert that") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

var sample = book{
	rows:    rowsOf("a,b\n1,2") + `<row r="4"><c r="A4" t="s"><v>0</v></c><c r="B4" s="1"><f>A1</f><v>44197.5</v></c></row>`,
	strings: `<si><r><t>x&amp;</t></r></si>`, formats: []string{"yyyy-mm-dd"},
}

func TestCutShortOrChangedIsNeverMisread(t *testing.T) {
	whole := sample.String()
	want := convert(t, "a.xlsx", whole, "").String()
	check := func(what string, b string) {
		got := convert(t, "a.xlsx", b, "from=xlsx")
		if problem, _ := errors.AsType[*core.Problem](got.err); problem == nil && got.String() != want || problem != nil && problem.Kind != core.BadData && problem.Kind != core.Limit {
			t.Errorf("%s: %s", what, got)
		}
	}
	for size := range len(whole) {
		check(fmt.Sprint("cut at ", size), whole[:size])
	}
	for at := range strings.Index(whole, "PK\x01\x02") { // the directory has no checksum
		check(fmt.Sprint("changed at ", at), whole[:at]+string([]byte{whole[at] ^ 4})+whole[at+1:])
	}
	xml := `<worksheet><sheetData>` + sample.rows + `</sheetData>`
	for size := len(`<worksheet><sheetData`); size < len(xml); size++ {
		cut := sample
		cut.rows = xml[:size]
		check(fmt.Sprint("XML cut at ", size), cut.String())
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(sample.rows, sample.strings, "yyyy-mm-dd", uint16(50))
	f.Add(`<row><c t="inlineStr"><is><t><![CDATA[a]]>_x0041_</t></is></c><!-- --><c t="d"><v>2020-01-01</v></c></row><row/>`+rowsOf(readings(9)), "<si/>", "[h]:mm", uint16(300))
	f.Fuzz(func(t *testing.T, rows, shared, code string, taskBytes uint16) {
		xlsx.Shrink(t, int(taskBytes), 0, 0)
		got := convert(t, "a.xlsx", book{rows: rows, strings: shared, formats: []string{code}}.String(), "to=jsonl")
		if problem, _ := errors.AsType[*core.Problem](got.err); problem != nil && problem.Kind == core.Bug {
			t.Fatal(problem)
		}
	})
}

// indented moves whole lines one column to the right.
func indented(lines string) string {
	return strings.TrimSuffix(","+strings.ReplaceAll(lines, "\n", "\n,"), ",")
}
