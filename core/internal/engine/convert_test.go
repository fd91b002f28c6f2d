package engine

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/hack-pad/hackpadfs/mem"

	"rowmill/core/internal/config"
)

// outcome is a job's files by name and its Report, or its error.
type outcome struct {
	files  map[string]string
	report *Report
	err    error
}

func (o outcome) String() string {
	if o.err != nil {
		return "error: " + o.err.Error()
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o.files)) {
		text.WriteString("== " + name + "\n" + o.files[name])
	}
	for _, problem := range o.report.Problems {
		text.WriteString("!! " + problem.Error() + "\n")
	}
	return text.String()
}

type closingBuffer struct {
	bytes.Buffer
	close func(string)
}

func (b *closingBuffer) Close() error {
	b.close(b.String())
	return nil
}

// way is how a job gets its bytes and cores, none of which may change its result.
type way struct {
	blockBytes, workers   int
	stream, remote, spill bool
}

// helpers is a Remote in this process, which still passes everything as bytes.
type helpers struct {
	inputs []Input
	lock   sync.Mutex
	helper Helper
	planID int
}

func (h *helpers) Ready(bool) int { return 2 }

func (h *helpers) Run(order Order, dst []byte) ([]byte, error) {
	h.lock.Lock()
	defer h.lock.Unlock()
	data := slices.Clone(order.Data)
	if order.Data == nil {
		data = make([]byte, order.Size)
		if n, err := h.inputs[order.Input].At.ReadAt(data, order.Offset); n < len(data) {
			return nil, err
		}
	}
	if order.PlanID == h.planID {
		order.Plan = nil
	}
	h.planID = order.PlanID
	answer, err := h.helper.Run(order.Plan, order.Task, data)
	return append(dst, answer...), err
}

// jobOf makes a Job of flags such as "to=tsv", and of names and contents in turn.
// A file whose name ends in ".conf" is a configuration.
func jobOf(t testing.TB, w way, flags []string, files ...string) Job {
	t.Helper()
	var settings Settings
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		settings.Flags = append(settings.Flags, [2]string{name, value})
	}
	job := Job{KeepRejects: true, Zone: "Europe/Berlin", Resources: Resources{BlockBytes: w.blockBytes, Workers: w.workers}}
	for i := 0; i < len(files); i += 2 {
		switch name, reader := files[i], strings.NewReader(files[i+1]); {
		case strings.HasSuffix(name, ".conf"):
			settings.Configs = append(settings.Configs, config.File{Name: name, Text: []byte(files[i+1])})
		case w.stream:
			job.Inputs = append(job.Inputs, Input{Name: name, Stream: iotest.HalfReader(reader)})
		default:
			job.Inputs = append(job.Inputs, Input{Name: name, At: reader, Size: reader.Size()})
		}
	}
	if w.remote {
		job.Resources.Remote = &helpers{inputs: job.Inputs}
	}
	if w.spill {
		job.Resources.StageBytes, job.Resources.SortBytes = 1, 1
	}
	var err error
	if job.Recipe, job.Notes, err = Configure(settings); err != nil {
		t.Fatal(err)
	}
	return job
}

// runJob converts, and checks that no scratch file is left and that rows add up.
func runJob(ctx context.Context, t testing.TB, job Job) outcome {
	t.Helper()
	scratch, err := mem.NewFS()
	if err != nil {
		t.Fatal(err)
	}
	o := outcome{files: map[string]string{}}
	job.Scratch = scratch
	if job.Open == nil {
		job.Open = func(file File) (io.WriteCloser, error) {
			return &closingBuffer{close: func(text string) { o.files[file.Name] = text }}, nil
		}
	}
	o.report, o.err = Convert(ctx, job)
	if left, _ := fs.ReadDir(scratch, "."); len(left) > 0 {
		t.Errorf("scratch files are left: %v", left)
	}
	if o.err != nil && len(o.files) > 0 {
		t.Errorf("a failed job closed results: %v", o.files)
	}
	return o
}

var ways = []way{
	{},
	{blockBytes: 2, workers: 1},
	{blockBytes: 6, workers: 3, remote: true},
	{blockBytes: 16, stream: true, spill: true},
	{blockBytes: 50, stream: true, remote: true},
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

const composite = `geomesa.converters.all {
  type = composite-converter
  converters = [{ converter = short, predicate = "strEq(substr($0, 0, 1), 's')" }, { converter = long, predicate = "strEq(substr($0, 0, 1), 'l')" }]
  short { type = delimited-text, format = CSV, id-field = "toString(lineNo())", options.validators = [], fields = [{ name = n, transform = "$2::int" }] }
  long { type = delimited-text, format = TSV, id-field = "$1", options.validators = [], fields = [{ name = n, transform = "$3" }] }
}`

func TestConvert(t *testing.T) {
	for _, tc := range []struct {
		name  string
		flags []string
		files []string
		want  string
	}{
		{"text changes no value", []string{"to=tsv"}, []string{"a.csv", "id,v\r\n007, 1e5 \r\nNA,\"x,\"\"y\"\"\"\r\n"}, "== a.tsv\nid\tv\n007\t 1e5 \nNA\t\"x,\"\"y\"\"\"\n"},
		{"an empty input", []string{"to=json"}, []string{"a.csv", ""}, "== a.json\n[]\n"},
		{"a header without rows", nil, []string{"a.csv", "id,note"}, "== a.csv\nid,note\n"},
		{"no header in, none out", []string{"to=tsv"}, []string{"a.csv", "1,2\n3,4\n"}, "== a.tsv\n1\t2\n3\t4\n"},
		{
			"rejected rows go verbatim under the header", []string{"to=tsv"},
			[]string{"a.csv", "\uFEFFid,note\r\n1,\"two\nlines\"\r\n2,b,c\r\n3,ok\r\n4,ok\r\n5,\"open\r\n6,fine\r\n"},
			"== a.rejected.csv\n\uFEFFid,note\r\n2,b,c\r\n5,\"open\r\n== a.tsv\nid\tnote\n1\t\"two\nlines\"\n3\tok\n4\tok\n6\tfine\n" +
				"!! a.csv:4:3: the row has 3 fields, but the table has 2 columns; quote any value that holds the delimiter, or widen the table with --width 3\n" +
				"!! a.csv:7:2: the quote that opens on line 7 never closes (column \"note\"); close the quote, and double any quote inside the value\n",
		},
		{
			"stop ends at the first bad row", []string{"on-error=stop"}, []string{"a.csv", "id,note\n1,ok\n2,\"open\n"},
			"error: a.csv:3:2: the quote that opens on line 3 never closes (column \"note\"); close the quote, and double any quote inside the value",
		},
		{
			"UTF-16 rejects stay UTF-16", []string{"width=2"}, []string{"a.csv", "\xFF\xFEa\x00,\x00b\x00\n\x00\xE9\x00,\x001\x00\n\x00\"\x00x\x00\n\x00\n\x0A,\x002\x00"},
			"== a.csv\na,b\né,1\nਊ,2\n== a.rejected.csv\n\xFF\xFEa\x00,\x00b\x00\n\x00\"\x00x\x00\n\x00" +
				"!! a.csv:3:1: the quote that opens on line 3 never closes (column \"a\"); close the quote, and double any quote inside the value\n",
		},
		{"gzip", []string{"to=jsonl"}, []string{"a.csv.gz", gzipped("id,n\na,1\nb,2.5\n")}, "== a.jsonl\n{\"id\":\"a\",\"n\":1}\n{\"id\":\"b\",\"n\":2.5}\n"},
		{"gzip cut short", nil, []string{"a.csv.gz", gzipped("id,n\na,1\nb,2.5\n")[:30]}, "error: a.csv.gz: the gzip file is damaged or cut short (unexpected EOF)"},
		{"JSON keys keep their order", nil, []string{"a.json", `[{"b":1,"a":{"x":"1"}},{"c":[1, 2]}]`}, "== a.csv\nb,a.x,c\n1,1,\n,,\"[1,2]\"\n"},
		{"JSON keeps its kinds", []string{"to=jsonl"}, []string{"a.json", `[{"a":"1","b":1.50,"c":null}]`}, "== a.jsonl\n{\"a\":\"1\",\"b\":1.50,\"c\":null}\n"},
		{"inputs merge by name", nil, []string{"a.csv", "id,x\n1,a\n", "b.tsv", "y\tID\nb\t2\n"}, "== a.csv\nid,x,y\n1,a,\n2,,b\n"},
		{
			"rows split into numbered files", []string{"to=json", "split-rows=2"}, []string{"a.csv", "n\n1\n2\n3\n"},
			"== a_1.json\n[\n{\"n\":1},\n{\"n\":2}\n]\n== a_2.json\n[\n{\"n\":3}\n]\n",
		},
		{"a spreadsheet", []string{"to=excel-csv", "out-delimiter=;"}, []string{"a.csv", "=a,b\n-3.5,@x\n"}, "== a.csv\n\uFEFF'=a;b\r\n-3.5;'@x\r\n"},
		{
			"an encoding that lacks a character", []string{"out-encoding=latin1"}, []string{"a.csv", "id,x\n1,é\n2,温\n"},
			"== a.csv\nid,x\n1,\xE9\n== a.rejected.csv\nid,x\n2,温\n!! a.csv:3: ISO-8859-1 has no character '温'; write UTF-8, which has every character\n",
		},
		{
			"columns are computed, filtered, chosen and renamed",
			[]string{"compute=twice=multiply($n, 2)", "filter=$n::int > 1", "select=twice,id", "rename=id=key"},
			[]string{"a.csv", "id,n\na,1\nb,2\n"}, "== a.csv\ntwice,key\n4.0,b\n",
		},
		{
			"arrays become columns", []string{"type=v=int[]", "expand-arrays=true"}, []string{"a.csv", "id,v\na,1;2\nb,3;4;5\n"},
			"== a.csv\nid,v_0,v_1,v_2\na,1,2,\nb,3,4,5\n",
		},
		{
			"a composite keeps the order of its lines", nil, []string{"c.conf", composite, "a.txt", "s,1\nl\tx\ty\nother\ns,\"2\ns,3\n"},
			"== a.csv\nid,n\n1,1\nl,y\n5,3\n== a.rejected.txt\nother\ns,\"2\n" +
				"!! a.txt:3: no converter's predicate holds for the line; add a converter for such lines\n" +
				"!! a.txt:4:2: the quote that opens on line 4 never closes (column \"column_2\"); close the quote, and double any quote inside the value\n",
		},
		{"a line of spaces is blank", nil, []string{"a.csv", "id,n\na,1\n  \nb,2\n \n"}, "== a.csv\nid,n\na,1\nb,2\n"},
		{"but is a value in one column", []string{"delimiter="}, []string{"a.csv", "id\na\n  \nb\n"}, "== a.csv\nid\na\n  \nb\n"},
		{"a code fence is skipped", nil, []string{"a.md", "```csv\nid,n\na,1\nb,2\n```\n"}, "== a.csv\nid,n\na,1\nb,2\n"},
		{
			"a comment above JSON", nil, []string{"a.json", "\n// export\n[{\"n\":1}]\n"},
			`error: a.json:2: "// export" stands above the JSON records, and is not JSON; remove comments and code fences`,
		},
		{
			"a code fence around JSON", nil, []string{"a.json", "```json\n{\"n\":1}\n```\n"},
			"error: a.json:1: \"```json\" stands above the JSON records, and is not JSON; remove comments and code fences",
		},
		{"a typeset minus", []string{"to=jsonl"}, []string{"a.csv", "n,x\n\u22127,\u22120.5\n2,1\n"}, "== a.jsonl\n{\"n\":-7,\"x\":-0.5}\n{\"n\":2,\"x\":1}\n"},
		{"empty rows are blank in JSON", []string{"to=jsonl"}, []string{"a.csv", "id,n\na,1\n,\nb,2\n"}, "== a.jsonl\n{\"id\":\"a\",\"n\":1}\n{\"id\":\"b\",\"n\":2}\n"},
		{"but stay in delimited text", nil, []string{"a.csv", "id,n\na,1\n,\nb,2\n"}, "== a.csv\nid,n\na,1\n,\nb,2\n"},
		{
			"points beside decimal commas", []string{"to=jsonl"}, []string{"a.csv", "n;x\n1.234;0,5\n2.500;1,5\n"},
			`error: a.csv:2: the point in "1.234" may separate thousands or decimals, since other columns have decimal commas (column "n"); ` +
				"set --decimal to point or comma or, if only this column has decimal points, give it the type double with --type",
		},
		{"the answer for one column", []string{"to=jsonl", "type=n=double"}, []string{"a.csv", "n;x\n1.234;0,5\n"}, "== a.jsonl\n{\"n\":1.234,\"x\":0.5}\n"},
		{
			"a question names its file and line", []string{"to=jsonl"}, []string{"a.csv", "id,day\na,01/01/2026\n", "b.csv", "id,day\n\"b\nb\",02/02/2026\nc, 03/04/2026\n"},
			`error: b.csv:4: "03/04/2026" may have the day or the month first (column "day"); set --date-order to dmy or mdy`,
		},
		{
			"so does one about JSON", []string{"type=day=date"}, []string{"a.jsonl", "{\"a\":1}\n{\"day\":\"03/04/2026\"}\n"},
			`error: a.jsonl:2: "03/04/2026" may have the day or the month first (column "day"); set --date-order to dmy or mdy`,
		},
		{
			"an attribute named id", []string{"typed-header=true"},
			[]string{"s.conf", "id:Integer", "c.conf", `{ type = delimited-text, format = CSV, id-field = "$1", options.validators = [], fields = [{ name = id, transform = "$2::int" }] }`, "a.csv", "a,7\n"},
			"== a.csv\nid,id:Integer\na,7\n",
		},
		{"a name stays in its folder", nil, []string{`..\..\con.x.csv`, "a,b\n1,2\n"}, "== _con.x.csv\na,b\n1,2\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways {
				if got := runJob(t.Context(), t, jobOf(t, w, tc.flags, tc.files...)).String(); got != tc.want {
					t.Fatalf("%+v:\n got %q\nwant %q", w, got, tc.want)
				}
			}
		})
	}
}

func kindOf(err error) string {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return string(problem.Kind)
	}
	return ""
}
