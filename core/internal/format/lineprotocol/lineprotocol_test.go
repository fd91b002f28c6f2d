package lineprotocol

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func TestRecognise(t *testing.T) {
	for want, inputs := range map[bool][]string{
		true: {"m v=1", "# comment\n\nm,a=b v=1i 5\n", "m v=1 1\nbroken\nm v=2 2\n", "half=1 1\nm v=2 2\n", "température v=\"x\" 1\n"},
		false: {
			"", "a,b\n1,2\n", "name,note\nx,a=b c=1\n", "2026-01-01T10:00 temp=1.5,hum=2\n", "INFO user=ann\n", "a=1 b=2\nc=3 d=x\ne=5 f=y\n",
			`{"a":"b c=1"}`, "formula\nlet x=1\n", "# only a comment\n",
		},
	} {
		for _, input := range inputs {
			if got, _ := recognise([]byte(input), true); got != want {
				t.Errorf("recognise(%q) = %v", input, got)
			}
		}
	}
}

func TestOtherSavingsAreRefused(t *testing.T) {
	for _, input := range []string{"m v=1 1\rm v=2 2\r", "\xFF\xFEm\x00 \x00v\x00=\x001\x00\n\x00"} {
		if _, err := recognise([]byte(input), true); err == nil {
			t.Errorf("%q is not refused", input)
		}
	}
}

// FuzzRead checks that each line is a comment, or part of one row of one table.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"m,a=b v=1,s=\"x\ny\" 5\nn v=1u\n", "m v=\"open\nm v=t 1\r\n\n#\n", "m\\ n,a\\==b v=1e9,v=2\n,x v=1\nm v=1i"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tables, err := open([]format.File{{At: bytes.NewReader(data), Size: int64(len(data))}}, format.Options{Recipe: new(recipe.Recipe), MaxRecord: table.MaxRecordBytes})
		if err != nil {
			return
		}
		lines := tables[0].Skipped.Blank + tables[0].Skipped.Comments
		for _, opened := range tables {
			lines += readLines(t, opened)
		}
		if want := bytes.Count(bytes.TrimSuffix(data, []byte{'\n'}), []byte{'\n'}) + 1; lines != int64(want) {
			t.Errorf("%d of %d lines are accounted for", lines, want)
		}
	})
}

func readLines(t *testing.T, opened *format.Table) (lines int64) {
	made, _ := newDecoder(format.Setup{Columns: opened.Columns, Layout: opened.Layout})
	d := made.(*decoder)
	tasks, _ := opened.Scan()
	for {
		task, err := tasks.Next(nil)
		if errors.Is(err, io.EOF) {
			return lines
		}
		d.Reset(task)
		for more := true; more; {
			var b table.Batch
			more, _ = d.Next(&b)
			for row := range b.Rows {
				text, _ := d.Record(row)
				lines += int64(bytes.Count(text, []byte{'\n'}))
			}
			for _, column := range b.Columns {
				if column.Len() != b.Rows {
					t.Fatalf("%q has %d of %d rows", column.Name, column.Len(), b.Rows)
				}
			}
		}
	}
}
