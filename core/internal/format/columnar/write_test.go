package columnar_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"rowmill/core"
)

var outputs = []string{"parquet", "arrow", "arrow-stream"}

// someRows returns CSV as Rowmill prints it, with few and many distinct values, and nulls.
func someRows(rows int) []byte {
	rng, text := rand.New(rand.NewPCG(5, 6)), []byte("id,kind,note,level,ok\n")
	sometimes := func(cell string) string { return []string{"", cell, cell, cell}[rng.IntN(4)] }
	for row := range rows {
		text = fmt.Appendf(text, "%d,kind %d,%s,%s,%v\n", row, rng.IntN(1+row/100),
			sometimes(fmt.Sprintf("n%x", rng.Uint64()>>rng.IntN(64))), sometimes(fmt.Sprint(rng.IntN(50), ".5")), rng.IntN(9) > 0)
	}
	return text
}

func TestBytesDependOnTheRowsAlone(t *testing.T) {
	text := someRows(70_000) // more than a record batch
	for _, to := range outputs[:2] {
		want := convert(t, text, "to="+to)
		if !bytes.Equal(convert(t, want), text) {
			t.Errorf("%s does not give the rows back", to)
		}
		for _, resources := range []core.Resources{{Workers: 1, BlockBytes: 3000}, {Workers: 3, BlockBytes: 200_000}} {
			if got, err := run(t, resources, text, "to="+to); err != nil || !bytes.Equal(got[0], want) {
				t.Errorf("%s has other bytes with %+v: %v", to, resources, err)
			}
		}
		if got, err := run(t, core.Resources{BlockBytes: 50_000, SortBytes: 100_000}, text, "to="+to); err != nil || !bytes.Equal(convert(t, got[0]), text) {
			t.Errorf("%s does not give the rows back through scratch files: %v", to, err)
		}
	}
}

func TestAGroupEndsByItsWeight(t *testing.T) {
	if testing.Short() {
		t.Skip("SKIPPED: it converts 16 MB")
	}
	text := []byte("id,text\n")
	for row := range 160 {
		text = fmt.Appendf(text, "%d,%s\n", row, strings.Repeat("x", 100_000+row%3))
	}
	for _, to := range outputs[:2] {
		want := convert(t, text, "to="+to)
		if got, err := run(t, core.Resources{BlockBytes: 3 << 20}, text, "to="+to); err != nil || !bytes.Equal(got[0], want) {
			t.Errorf("%s has other bytes in larger blocks: %v", to, err)
		}
		if !bytes.Equal(convert(t, want), text) {
			t.Errorf("%s does not give the rows back", to)
		}
	}
}

func TestSplitRows(t *testing.T) {
	const lists = "id,list\n1,1;2\n2,\n3,3;;4\n4,5\n5,\n6,6;7\n"
	for _, tc := range []struct {
		text         []byte
		flags        []string
		split, files int
	}{
		{someRows(2500), nil, 1000, 3},
		{someRows(2000), nil, 1000, 2},
		{someRows(0), nil, 10, 1},
		{[]byte(lists), []string{"type=list=int32[]"}, 2, 3},
	} {
		for _, to := range outputs {
			flags := append([]string{"to=" + to}, tc.flags...)
			want := convert(t, convert(t, tc.text, flags...), "to=jsonl")
			parts, err := run(t, core.Resources{BlockBytes: 20_000}, tc.text, append(flags, fmt.Sprint("split-rows=", tc.split))...)
			if err != nil || len(parts) != tc.files {
				t.Fatalf("%s: %d files, want %d: %v", to, len(parts), tc.files, err)
			}
			var joined []byte
			for i, part := range parts {
				rows := convert(t, part, "to=jsonl")
				if count := bytes.Count(rows, []byte("\n")); i < len(parts)-1 && count != tc.split {
					t.Errorf("%s: file %d has %d rows", to, i, count)
				}
				joined = append(joined, rows...)
			}
			if !bytes.Equal(joined, want) {
				t.Errorf("%s: the parts have other rows than the whole", to)
			}
		}
	}
}

func TestRejectedRowsLeaveNothingBehind(t *testing.T) {
	const text = "n,list,name\n1,1;2,a\nbad,3;4;5,b\n3,,\n4,6;;7,d\nworse,,e\n"
	for _, to := range outputs {
		file := convert(t, []byte(text), "to="+to, "type=n=int32", "type=list=int32[]", "on-error=reject")
		if got, want := string(convert(t, file, "to=tsv")), "n\tlist\tname\n1\t[1,2]\ta\n3\t\t\n4\t[6,null,7]\td\n"; got != want {
			t.Errorf("%s: got %q, want %q", to, got, want)
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	text := someRows(400_000)
	for _, to := range outputs[:2] {
		for name, job := range map[string]struct {
			input []byte
			to    string
		}{"to-" + to: {text, to}, "from-" + to: {convert(b, text, "to="+to), "csv"}} {
			b.Run(name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					convert(b, job.input, "to="+job.to)
				}
			})
		}
	}
}
