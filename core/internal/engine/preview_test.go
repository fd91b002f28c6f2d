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
			"t>t:timestamp:time d>d:text:tag v>v:double:field | 2026-01-01T00:00:00.000Z x 1.5| 2026-01-01T00:00:00.000Z y null", "[t d v]", "<nil>",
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
