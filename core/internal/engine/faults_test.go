package engine

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/hack-pad/hackpadfs/mem"
)

func TestLimitsAreRefused(t *testing.T) {
	const megabyte = 1 << 20
	long := strings.Repeat("x", 2*megabyte)
	for name, tc := range map[string]struct{ input, want string }{
		"a long record": {"a,b\n" + filler("%d,2\n") + "1," + long + "\n", "the record is longer than the limit of 1 MB; check the line ends and the encoding"},
		"a long header": {long, "no row ends within the limit of 1 MB for a record; check the line ends and the encoding"},
		"many columns":  {strings.Repeat("a,", 100_000) + "a\n", "the table has 100001 columns, and the limit is 100000"},
	} {
		job := jobOf(t, way{}, nil, "a.csv", tc.input)
		job.Resources.RecordBytes = megabyte
		if err := runJob(t.Context(), t, job).err; kindOf(err) != "limit" || !strings.HasSuffix(err.Error(), ": "+tc.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAStrayQuoteDoesNotSwallowMoreThanTheLimit(t *testing.T) {
	rows := strings.Repeat("1,some text\n", 300_000)
	for _, w := range largeWays {
		job := jobOf(t, w, nil, "a.csv", "a,b\n1,x\n2,\"stray\n"+rows)
		job.Resources.RecordBytes = 1 << 20
		if o := runJob(t.Context(), t, job); o.files["a.csv"] != "a,b\n1,x\n"+rows || o.files["a.rejected.csv"] != "a,b\n2,\"stray\n" {
			t.Fatalf("%+v: %.200s", w, o)
		}
	}
}

type failingWriter struct{ io.Closer }

func (failingWriter) Write([]byte) (int, error) { return 0, errors.New("the disk is full") }

func TestFaultsEndWithATrueMessageAndLeaveNothing(t *testing.T) {
	input := "n,v,x\n" + filler("%d,1,0.5\n") + filler("%d,2,0.5\n")
	for name, tc := range map[string]struct {
		spoil func(job *Job, cancel func())
		want  string
	}{
		"a file that shrinks": {
			func(job *Job, _ func()) { job.Inputs[0].Size += 10 },
			"a.csv: the file changed while it was being read; convert it again once it is complete",
		},
		"a stream that fails": {
			func(job *Job, _ func()) {
				job.Inputs[0] = Input{Name: "a.csv", Stream: io.MultiReader(strings.NewReader(input), iotest.ErrReader(errors.New("unplugged")))}
			},
			"a.csv: cannot read: unplugged",
		},
		"a full disk": {
			func(job *Job, _ func()) {
				job.Folder, job.Open = nil, func(File) (io.WriteCloser, error) { return failingWriter{}, nil }
			},
			"cannot write: the disk is full",
		},
		"a cancel": {func(job *Job, cancel func()) { job.OnProgress = func(Progress) { cancel() } }, "cancelled"},
	} {
		for _, format := range []string{"tsv", "json", "tsfile"} {
			folder, _ := mem.NewFS()
			job := jobOf(t, way{blockBytes: 50_000, spill: true}, []string{"to=" + format, "time=n", "tags=v"}, "a.csv", input)
			job.Folder = folder
			ctx, cancel := context.WithCancel(t.Context())
			tc.spoil(&job, cancel)
			if err := runJob(ctx, t, job).err; err == nil || err.Error() != tc.want {
				t.Errorf("%s, to %s: got %v", name, format, err)
			}
			if left, _ := fs.ReadDir(folder, "."); len(left) > 0 {
				t.Errorf("%s, to %s: left %v", name, format, left)
			}
			cancel()
		}
	}
}

// A stream that needs no revision is written while it is still being read.
func TestTextStreamsThrough(t *testing.T) {
	input := strings.NewReader("n,v\n" + strings.Repeat("1,some text\n", 400_000))
	unreadAtFirstWrite := 0
	job := jobOf(t, way{blockBytes: 100_000, workers: 2}, []string{"to=tsv"})
	job.Inputs, job.Resources.StageBytes = []Input{{Stream: input}}, 1
	job.Open = func(File) (io.WriteCloser, error) {
		unreadAtFirstWrite = input.Len()
		return &closingBuffer{close: func(string) {}}, nil
	}
	if _, err := Convert(t.Context(), job); err != nil || unreadAtFirstWrite < 3<<20 {
		t.Fatalf("with no scratch: %v; %d bytes were unread at the first write", err, unreadAtFirstWrite)
	}
}
