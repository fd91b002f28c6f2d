package core

import (
	"bytes"
	"io"

	"rowmill/core/block"
	"rowmill/core/recipe"
	"rowmill/core/series"
	"rowmill/core/storage"
	"rowmill/core/table"
)

// input is an Input that has been opened, or one table of a TsFile.
type input struct {
	index int // in the Job's Inputs
	name  string
	size  int64 // zero for a stream
	read  int64 // the most that has been read of it

	source  storage.Source
	direct  *storage.Random // the source, if it is the Input itself
	stream  *storage.Stream // the source, if it spools for a replay
	packed  *counter        // bytes of gzip read, if it is that
	closers []io.Closer

	// settings has what was stated and what was detected.
	settings recipe.Input
	guesses  []table.Guess
	start    position
	// columns are the reader's. labels are their names as the file has them,
	// or nil if it has none.
	columns table.Schema
	labels  []string
	skipped Skipped // above the first row
	// rejectsHead starts a file of rejected rows.
	rejectsHead []byte

	textLayout
	archive  *series.Archive
	table    string
	shape    series.Shape
	selected []string // the fields to read, or nil for all

	plan       *block.Plan
	needsLines bool
	firstRow   int64 // the number in the job of its first row
}

var (
	gzipMagic   = []byte{0x1F, 0x8B, 0x08}
	tsfileMagic = []byte("TsFile")
)

// open finds out what an Input is, and how its rows start.
func (j *job) open(index int) error {
	given := j.Inputs[index]
	in := &input{index: index, name: given.Name, settings: j.Recipe.Input}
	j.inputs = append(j.inputs, in)
	if given.At != nil {
		in.direct = &storage.Random{At: given.At, Size: given.Size}
		in.source, in.size = in.direct, given.Size
	} else {
		in.stream = storage.NewStream(given.Stream, j.scratch)
		in.source = in.stream
	}
	in.closers = append(in.closers, in.source)
	head, final, err := in.source.Read(nil, 0, headBytes)
	if err == nil && bytes.HasPrefix(head, gzipMagic) {
		in.unzip(j.scratch)
		head, final, err = in.source.Read(head[:0], 0, headBytes)
	}
	if err != nil {
		return err
	}
	// A version follows the magic: a small number, or long ago six digits.
	version, is := bytes.CutPrefix(head, tsfileMagic)
	if in.settings.Format == "tsfile" || is && len(version) > 0 && (version[0] < '\t' || bytes.HasPrefix(version, []byte("00000"))) {
		return j.openTsFile(in)
	}
	return j.openText(in, head, final)
}

func (in *input) close() {
	for _, closer := range in.closers {
		closer.Close()
	}
	in.closers = nil
}

// progress converts an offset in the text to bytes of the Input.
func (in *input) progress(offset int64) int64 {
	if in.packed != nil {
		return in.packed.count
	}
	return offset
}
