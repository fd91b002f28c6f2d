package xlsx_test

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hack-pad/hackpadfs/mem"

	"rowmill/core"
	"rowmill/core/internal/oracle"
)

// outcome is a job's files by name and its Report, or its error.
type outcome struct {
	files  map[string]string
	report *core.Report
	err    error
}

// String is the error, or the one file, or each file under its name.
func (o outcome) String() string {
	if o.err != nil {
		return "error: " + o.err.Error()
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		if len(o.files) > 1 {
			text.WriteString("== " + name + "\n")
		}
		text.WriteString(o.files[name])
	}
	return text.String()
}

func (o outcome) notes() (text string) {
	if o.report != nil {
		for _, guess := range o.report.Guesses {
			text += guess.Text + "\n"
		}
	}
	return text
}

type keeper struct {
	bytes.Buffer
	name  string
	files map[string]string
}

func (k *keeper) Close() error {
	k.files[k.name] = k.String()
	return nil
}

// convert runs a job with flags such as "to=jsonl header=false".
func convert(t testing.TB, name, content, flags string, resources ...core.Resources) outcome {
	t.Helper()
	var settings core.Settings
	for _, flag := range strings.Fields(flags) {
		name, value, _ := strings.Cut(flag, "=")
		settings.Flags = append(settings.Flags, [2]string{name, strings.ReplaceAll(value, "%20", " ")})
	}
	r, _, err := core.Configure(settings)
	scratch, fsErr := mem.NewFS()
	if err = cmp.Or(err, fsErr); err != nil {
		t.Fatal(err)
	}
	o := outcome{files: map[string]string{}}
	job := core.Job{
		Inputs: []core.Input{{Name: name, At: strings.NewReader(content), Size: int64(len(content))}},
		Recipe: r, Scratch: scratch, KeepRejects: true, Zone: "Europe/Berlin",
		Open: func(file core.File) (io.WriteCloser, error) { return &keeper{name: file.Name, files: o.files}, nil },
	}
	if len(resources) > 0 {
		job.Resources = resources[0]
	}
	o.report, o.err = core.Convert(t.Context(), job)
	if left, _ := fs.ReadDir(scratch, "."); len(left) > 0 {
		t.Errorf("scratch files are left: %v", left)
	}
	return o
}

// book describes a workbook by the XML inside its parts.
type book struct {
	// sheets has the attributes of each sheet, and then its rows, in turn. rows stands for one sheet.
	sheets         []string
	rows           string
	strings, props string
	// formats are the ids or codes of the cell formats from 1 on.
	formats []string
}

func (b book) String() string {
	const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	if b.sheets == nil {
		b.sheets = []string{`name="Data"`, b.rows}
	}
	var list, links, codes, formats string
	var parts []string
	for i := 0; i < len(b.sheets); i += 2 {
		list += fmt.Sprintf(`<sheet %s r:id="s%d"/>`, b.sheets[i], i)
		links += fmt.Sprintf(`<Relationship Id="s%d" Type="%s/worksheet" Target="sheets/%[1]d.xml"/>`, i, relations)
		xml := b.sheets[i+1]
		if !strings.Contains(xml, "sheetData") && !strings.HasPrefix(xml, "\xFF\xFE") {
			xml = `<?xml version="1.0"?><worksheet><dimension ref="A1"/><sheetData>` + xml + `</sheetData><pageMargins left="1"/></worksheet>`
		}
		parts = append(parts, fmt.Sprintf("xl/sheets/%d.xml", i), xml)
	}
	for i, code := range b.formats {
		id, isID := strings.CutPrefix(code, "id ")
		if !isID {
			id = strconv.Itoa(164 + i)
			codes += fmt.Sprintf(`<numFmt numFmtId="%s" formatCode="%s"/>`, id, html.EscapeString(code))
		}
		formats += `<xf numFmtId="` + id + `"/>`
	}
	return oracle.Zip(append(parts,
		"xl/workbook.xml", `<workbook xmlns:r="`+relations+`"><workbookPr `+b.props+`/><sheets>`+list+`</sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", `<Relationships>`+links+`</Relationships>`,
		"xl/sharedStrings.xml", `<sst>`+b.strings+`</sst>`,
		"xl/styles.xml", `<styleSheet><numFmts>`+codes+`</numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>`+formats+`</cellXfs></styleSheet>`,
	)...)
}

// rowsOf makes rows of lines of cells between commas. What reads as a number is one.
func rowsOf(text string) string {
	var xml strings.Builder
	for i, line := range strings.Split(text, "\n") {
		if strings.Trim(line, ",") == "" {
			continue
		}
		fmt.Fprintf(&xml, `<row r="%d">`, i+1)
		for column, value := range strings.Split(line, ",") {
			if _, err := strconv.ParseFloat(value, 64); err == nil {
				fmt.Fprintf(&xml, `<c r="%c%d"><v>%s</v></c>`, 'A'+column, i+1, value)
			} else if value != "" {
				fmt.Fprintf(&xml, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+column, i+1, value)
			}
		}
		xml.WriteString(`</row>`)
	}
	return xml.String()
}

func numbered(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i))
	}
	return text.String()
}
