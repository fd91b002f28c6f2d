package engine

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
)

func (g Grid) text() string {
	var out strings.Builder
	for _, column := range g.Columns {
		fmt.Fprintf(&out, "%s>%s:%s:%s ", column.Name, column.Label, column.Type, column.Role)
	}
	for _, row := range g.Rows {
		out.WriteString("|")
		for _, cell := range row {
			if cell == nil {
				cell = new("null")
			}
			out.WriteString(" " + *cell)
		}
	}
	return out.String()
}

func TestPreview(t *testing.T) {
	const text = "t,d,v\n2026-01-01T00:00Z,x,1.50\n2026-01-01T00:00Z,y,\n2026-01-02T00:00Z,y,3\n"
	for _, tc := range []struct {
		name                     string
		flags                    []string
		output, columns, failure string
	}{
		{"dropped columns stay on offer", []string{"drop=t,d", "rename=v=w"}, "v>w:text: | 1.50| ", "[t d v]", "<nil>"},
		{"computed ones join them", []string{"compute=u=uppercase($d)", "select=u"}, "u>u:text: | X| Y", "[t d v u]", "<nil>"},
		{
			"roles and types of a TsFile", []string{"to=tsfile"},
			"t>time:timestamp:time d>d:text:tag v>v:double:field | 2026-01-01T00:00:00.000Z x 1.5| 2026-01-01T00:00:00.000Z y null", "[t d v]", "<nil>",
		},
		{"a failure leaves the input", []string{"select=vv"}, "", "[t d v]", `unknown column "vv"; did you mean "v"?`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			view, err := Preview(t.Context(), jobOf(t, way{}, tc.flags, "in.csv", text), 2)
			if err != nil {
				t.Fatal(err)
			}
			got := [...]string{view.Output.text(), fmt.Sprint(view.Columns), fmt.Sprint(view.Failure)}
			if want := [...]string{tc.output, tc.columns, tc.failure}; got != want || len(view.Input.Rows) != 2 {
				t.Errorf("got  %q, %d rows of input\nwant %q", got, len(view.Input.Rows), want)
			}
		})
	}
}

// endlessRows repeats one row, and counts what is read of it.
type endlessRows struct{ read atomic.Int64 }

func (e *endlessRows) ReadAt(p []byte, offset int64) (int, error) {
	const row = "03/04/2026,1\n"
	if e.read.Add(int64(len(p))) > 4<<20 {
		return 0, io.ErrNoProgress
	}
	for i := range p {
		p[i] = row[(offset+int64(i))%int64(len(row))]
	}
	return len(p), nil
}

func TestPreviewReadsOnlyTheStart(t *testing.T) {
	job := jobOf(t, way{}, []string{"to=tsfile"})
	job.Inputs = []Input{{Name: "in.csv", At: new(endlessRows), Size: 1 << 40}}
	view, err := Preview(t.Context(), job, 5)
	if err != nil || view.Failure == nil || view.Failure.Setting != "date-order" || !view.Provisional {
		t.Errorf("Preview = %+v, %v; want a provisional question", view, err)
	}
}

func TestPreviewOfAWideTable(t *testing.T) {
	view, err := Preview(t.Context(), jobOf(t, way{}, nil, "in.csv", strings.Repeat(strings.Repeat("1,", 2999)+"1\n", 2)), 5)
	if err != nil {
		t.Fatal(err)
	}
	got := [...]int{view.Output.Width, len(view.Output.Columns), len(view.Input.Rows[0]), len(view.Columns)}
	if got != [...]int{3000, 2000, 2000, 3000} {
		t.Errorf("widths = %v", got)
	}
}

func previewOf(t *testing.T, flags []string, request PreviewRequest, files ...string) *Previewed {
	t.Helper()
	request.Rows = 5
	view, err := PreviewBy(t.Context(), jobOf(t, way{}, flags, files...), request)
	if err != nil {
		t.Fatal(err)
	}
	return view
}

func TestPreviewShowsWhatIsWritten(t *testing.T) {
	const plant = "Time,Logged,Site,Pump,Flow\n2026-01-01T00:00Z,2026-02-02T00:00Z,n,=p,1\n"
	for _, tc := range []struct {
		name  string
		flags []string
		want  string
	}{
		{
			"the order of tags", []string{"to=tsfile", "tags=pump,site", "drop=Logged"},
			"Time>time:timestamp:time Pump>pump:text:tag Site>site:text:tag Flow>flow:int64:field | 2026-01-01T00:00:00.000Z =p n 1",
		},
		{
			"a field called time", []string{"to=tsfile", "time=Logged", "tags=", "select=Time,Logged"},
			"Logged>time:timestamp:time time_2>time_2:timestamp:field | 2026-02-02T00:00:00.000Z 2026-01-01T00:00:00.000Z",
		},
		{
			"a constant tag", []string{"to=tsfile", "tags=", "constant-tag=plant=one", "select=Time,Flow"},
			"Time>time:timestamp:time plant>plant:text:tag Flow>flow:int64:field | 2026-01-01T00:00:00.000Z one 1",
		},
		{"keys renamed alike", []string{"to=jsonl", "select=Site,Flow", "rename=Site=a", "rename=Flow=a"}, "Site>a:text: Flow>a_2:int64: | n 1"},
		{"a header renamed alike", []string{"select=Site,Flow", "rename=Site=a", "rename=Flow=a"}, "Site>a:text: Flow>a:text: | n 1"},
		{"apostrophes", []string{"to=excel-csv", "select=Pump", "rename=Pump=@a"}, "Pump>'@a:text: | '=p"},
		{"a result that no reader takes", []string{"select=Site", "rename=Site=<html>"}, "Site><html>:text: | n"},
		{"no header", []string{"to=tsv", "select=Site", "out-header=false"}, "Site>Site:text: | n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			view := previewOf(t, tc.flags, PreviewRequest{}, "in.csv", plant)
			if got := view.Output.text(); got != tc.want {
				t.Errorf("got  %s (%v)\nwant %s", got, view.Failure, tc.want)
			}
		})
	}
}

func TestWholePreviewFindsALateTag(t *testing.T) {
	var text strings.Builder
	text.WriteString("time,pump,flow\n")
	for i := range 20_000 {
		fmt.Fprintf(&text, "%d,1,%d.5\n", 1767225600000+i, i)
	}
	for i := 19_900; i < 20_000; i++ {
		fmt.Fprintf(&text, "%d,2,0.5\n", 1767225600000+i)
	}
	for whole, want := range map[bool]string{false: "field true", true: "tag false"} {
		view := previewOf(t, []string{"to=tsfile"}, PreviewRequest{Whole: whole}, "in.csv", text.String())
		if got := fmt.Sprint(view.Output.Columns[1].Role, " ", view.Partial); got != want {
			t.Errorf("whole %v: the role and Partial are %s, want %s", whole, got, want)
		}
	}
}

func TestPreviewOffersColumnsWhateverIsOpen(t *testing.T) {
	const text = "day,Site,v\n03/04/2026,n,1\n03/04/2026,s,2\n"
	for _, tc := range []struct {
		name  string
		flags []string
		want  string
	}{
		{"a question", []string{"to=tsfile"}, "[{day true timestamp time false} {Site true text tag false} {v true int64 field false}]"},
		{
			"a half-typed expression", []string{"compute=u=upper(", "drop=day"},
			"[{day false   false} {Site true text  false} {v true text  false} {u true text  true}]",
		},
		{"an order", []string{"order=v,day", "drop=day"}, "[{v true text  false} {day false   false} {Site true text  false}]"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := fmt.Sprint(previewOf(t, tc.flags, PreviewRequest{}, "in.csv", text).Offered); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestPreviewOfALoneRecordWithAnArray(t *testing.T) {
	view := previewOf(t, []string{"to=jsonl", "filter=$a == 1"}, PreviewRequest{}, "in.jsonl", `{"a":1,"r":[{"x":1},{"x":2}]}`+"\n"+`{"a":2,"r":[]}`)
	if got, want := view.Output.text(), `a>a:text: r>r:text: | 1 [{"x":1},{"x":2}]`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPreviewOfAMerge(t *testing.T) {
	view := previewOf(t, nil, PreviewRequest{Input: 1}, "a.csv", "k,x\n1,2\n", "b.csv", "k,y\n3,4\n")
	if got, want := view.Output.text(), "k>k:text: x>x:text: y>y:text: | 3  4"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadLines(t *testing.T) {
	long := strings.Repeat("1,2\n", 100_000)
	for _, tc := range []struct{ name, text, want string }{
		{"any line end", "\uFEFFtitle\r\n\r\na,b\r1,2", `4 ["title" ""] 0 [] true`},
		{"both ends of a long text", "a,b\n" + long + "total,3\n", `1000 ["a,b" "1,2"] 100 ["total,3"] false`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			l, err := ReadLines(t.Context(), jobOf(t, way{}, nil, "in.csv", tc.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%d %q %d %q %v", len(l.Head), l.Head[:2], len(l.Tail), l.Tail[max(len(l.Tail)-1, 0):], l.Whole); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}
