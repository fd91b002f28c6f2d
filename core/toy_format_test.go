package core_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"rowmill/core"
	"rowmill/core/host"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// A toy file is a mark, the names, and then the rows. Each row ends in rowEnd, and each cell in cellEnd.
const toyMark, rowEnd, cellEnd = "\x00TOY", "\x1e", "\x1f"

func init() {
	format.Register(&format.Format{
		Name: "toy", Label: "Toy", Extensions: []string{".toy"}, MediaType: "application/x-toy",
		Read: &format.Reading{
			Binary:     true,
			Recognise:  func(head []byte, _ bool) (bool, error) { return bytes.HasPrefix(head, []byte(toyMark)), nil },
			Open:       openToy,
			NewDecoder: func(setup format.Setup) (format.Decoder, error) { return &toyDecoder{schema: setup.Columns}, nil },
		},
		Write: format.Text(format.Writing{Binary: true}, false, func(target format.Target) (table.Writer, error) {
			return toyWriter(target.Schema.Names()), nil
		}),
	})
}

type toyWriter []string

func (names toyWriter) AppendHead(dst []byte) []byte {
	return append(dst, toyMark+strings.Join(names, cellEnd)+cellEnd+rowEnd...)
}
func (toyWriter) Joiner() int                           { return 0 }
func (toyWriter) AppendTail(dst []byte, _ int64) []byte { return dst }

func (toyWriter) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		for i := range b.Columns {
			dst = append(b.Columns[i].AppendCell(dst, row), cellEnd...)
		}
		dst = append(dst, rowEnd...)
		ends = append(ends, uint32(len(dst)))
	}
	return dst, ends
}

func toyCells(row string) []string { return strings.Split(strings.TrimSuffix(row, cellEnd), cellEnd) }

func openToy(files []format.File, o format.Options) ([]*format.Table, error) {
	content, err := io.ReadAll(io.NewSectionReader(files[0].At, int64(len(toyMark)), files[0].Size))
	rows := strings.Split(strings.TrimSuffix(string(content), rowEnd), rowEnd)
	names := toyCells(rows[0])
	scan := func() (format.Scan, error) { return &toyScan{rows[1:]}, nil }
	return []*format.Table{{Settings: o.Input, Columns: table.TextSchema(names), Labels: names, Scan: scan}}, err
}

// toyScan makes a task of each row.
type toyScan struct{ rows []string }

func (s *toyScan) Progress() int64 { return 0 }

func (s *toyScan) Next(dst []byte) ([]byte, error) {
	if len(s.rows) == 0 {
		return nil, io.EOF
	}
	dst, s.rows = append(dst, s.rows[0]...), s.rows[1:]
	return dst, nil
}

type toyDecoder struct {
	schema table.Schema
	task   []byte
}

func (d *toyDecoder) Reset(task []byte) { d.task = task }

func (d *toyDecoder) Next(b *table.Batch) (bool, error) {
	if d.task == nil {
		return false, nil
	}
	for i, cell := range toyCells(string(d.task)) {
		b.Columns = append(b.Columns, table.Column{Field: d.schema[i]})
		b.Columns[i].AppendText([]byte(cell))
	}
	b.Rows, d.task = 1, nil
	return true, nil
}

// convert runs a job on one file, and returns its results by name.
func convert(t *testing.T, name, content string, job core.Job) (map[string]string, *core.Report) {
	t.Helper()
	buffers := map[string]*bytes.Buffer{}
	job.Inputs, job.KeepRejects = []core.Input{{Name: name, At: strings.NewReader(content), Size: int64(len(content))}}, true
	job.Open = func(file core.File) (io.WriteCloser, error) {
		buffers[file.Name] = new(bytes.Buffer)
		return keepOpen{buffers[file.Name]}, nil
	}
	report, err := core.Convert(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for name, buffer := range buffers {
		files[name] = buffer.String()
	}
	return files, report
}

func jobWith(t *testing.T, flags ...[2]string) core.Job {
	t.Helper()
	r, _, err := core.Configure(core.Settings{Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	return core.Job{Recipe: r}
}

func TestARegisteredFormatConvertsBothWays(t *testing.T) {
	written, _ := convert(t, "parts.csv", "part,count\nbolt,4\nnut,9\n", jobWith(t, [2]string{"to", "toy"}))
	if want := "\x00TOYpart\x1fcount\x1f\x1ebolt\x1f4\x1f\x1enut\x1f9\x1f\x1e"; written["parts.toy"] != want {
		t.Fatalf("wrote %q, want %q", written, want)
	}
	read, report := convert(t, "parts.bin", written["parts.toy"], jobWith(t, [2]string{"to", "jsonl"}))
	if want := `{"part":"bolt","count":4}` + "\n" + `{"part":"nut","count":9}` + "\n"; read["parts.jsonl"] != want || report.Recipe.Input.Format != "toy" {
		t.Errorf("read %q as %s, want %q", read, report.Recipe.Input.Format, want)
	}
}

func TestARegisteredFormatIsInEveryList(t *testing.T) {
	for _, setting := range recipe.Settings() { // the command's flags
		if (setting.Flag == "to" || setting.Flag == "from") && !slices.Contains(setting.Choices, "toy") {
			t.Errorf("--%s takes %v", setting.Flag, setting.Choices)
		}
	}
	if named := format.OutputByExtension(".TOY"); named == nil || core.Extension(named.Name) != ".toy" {
		t.Errorf("the extension names %v", named)
	}
	// The page and the Worker read this list, as written to wasm/client/generated.ts.
	catalog := string(host.Host{}.Call(t.Context(), "catalog", []byte("{}")))
	if want := `{"name":"toy","label":"Toy","extensions":[".toy"],"mediaType":"application/x-toy"`; !strings.Contains(catalog, want) {
		t.Errorf("the catalog lacks %s", want)
	}
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	_, err := core.Inspect(t.Context(), core.Job{Recipe: recipe.Recipe{Output: recipe.Output{Format: "toys"}}})
	if want := `to: unknown value "toys"; did you mean "toy"?`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
