package core_test

import (
	"fmt"
	"strings"
	"testing"

	"rowmill/core/internal/shape"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// doubler runs on tables whose first column is named so. It gives two rows for
// each record, with a column that numbers them, and none for a first cell of "skip".
type doubler struct{ columns table.Schema }

func init() {
	shape.Makers = append(shape.Makers, func(_ *recipe.Recipe, columns table.Schema) (table.Stage, error) {
		if len(columns) == 0 || columns[0].Name != "doubler" {
			return nil, nil
		}
		return doubler{append(columns[:len(columns):len(columns)], table.Field{Name: "copy"})}, nil
	})
}

func (d doubler) Schema() table.Schema { return d.columns }

func (d doubler) Run(b *table.Batch) {
	made := make([]table.Column, len(d.columns))
	for i, field := range d.columns {
		made[i].Reset(field)
	}
	var from []int32
	for row := range b.Rows {
		if b.IsDropped(row) || string(b.Columns[0].Bytes(row)) == "skip" {
			continue
		}
		for _, number := range []string{"1", "2"} {
			for i := range b.Columns {
				made[i].AppendFrom(&b.Columns[i], row)
			}
			made[len(made)-1].AppendText([]byte(number))
			from = append(from, int32(row))
		}
	}
	b.Reshape(made, from)
}

func TestAStageThatChangesTheRows(t *testing.T) {
	const input = "doubler,n\na,1\nskip,2\nb,x\nc,4,too long\nskip,5\nd,6\n"
	for _, blockBytes := range []int{0, 2, 7, 16} {
		job := jobWith(t, [2]string{"header", "true"}, [2]string{"type", "n=int"})
		job.Resources.BlockBytes = blockBytes
		files, report := convert(t, "in.csv", input, job)
		got := fmt.Sprintf("%s%s%d records, %d written, %d rejected, %d filtered, lines", files["in.csv"], files["in.rejected.csv"],
			report.RecordsRead, report.RowsWritten, report.RowsRejected, report.Skipped.Filtered)
		for _, problem := range report.Problems {
			got += fmt.Sprint(" ", problem.Line)
		}
		want := "doubler,n,copy\na,1,1\na,1,2\nd,6,1\nd,6,2\n" + "doubler,n\nb,x\nc,4,too long\n" + "6 records, 4 written, 2 rejected, 2 filtered, lines 4 5"
		if got != want {
			t.Errorf("in blocks of %d got\n%s\nwant\n%s", blockBytes, got, want)
		}
	}
}

func TestDuplicatesAfterAStageNameTheirRecord(t *testing.T) {
	const input = "doubler,time,v\nskip,1,0\na,1,1.5\nb,1,2.5\nskip,2,0\na,1,3.5\nb,2,4.5\n"
	files, report := convert(t, "in.csv", input, jobWith(t, [2]string{"to", "tsfile"}, [2]string{"tags", "doubler,copy"}, [2]string{"epoch", "ms"}))
	if got, want := files["in.rejected.csv"], "doubler,time,v\na,1,3.5\n"; got != want {
		t.Errorf("rejected %q, want %q", got, want)
	}
	if report.RecordsRead != 6 || report.RowsWritten != 6 || report.RowsRejected != 1 || !strings.HasPrefix(report.Problems[0].Message, "line 6 has the same tags and time as line 3") {
		t.Errorf("got %+v, first %v", report, report.Problems[0])
	}
}
