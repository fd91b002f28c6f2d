// Package engine runs jobs: it opens inputs, plans, and coordinates blocks.
//
// The input is cut into blocks, which any core converts (package block). One
// coordinator commits them in order. When a block brings a late fact that
// changes the plan, the coordinator gathers all such facts and starts again,
// so the result never depends on where blocks were cut or who converted them.
package engine

import (
	"cmp"
	"context"
	"io"
	"runtime"
	"time"

	"github.com/hack-pad/hackpadfs"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
	_ "rowmill/core/internal/format/all" // registers the formats
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Problem is a fault with its place, its value and the way out.
type Problem = table.Problem

// Input is one file or stream. It has either At and Size, or Stream.
type Input struct {
	// Name is the file's name, for messages and for the names of results.
	Name string
	// At may be called from several goroutines at once.
	At     io.ReaderAt
	Size   int64
	Stream io.Reader
	// Path is the file's whole path, for $inputFilePath, if that is more than its Name.
	Path string
	// Resolved is for a file of rejected rows: the Resolved of that File. The
	// input is read by it, as far as the Job's Recipe does not say otherwise.
	Resolved *recipe.Recipe
}

// Job is a conversion. Several Inputs merge into one result.
type Job struct {
	Inputs []Input
	Recipe recipe.Recipe
	// Notes, as Configure returns them, lead the Report's Guesses.
	Notes []table.Guess
	// Shared gives this job the schema of the batch that it is part of.
	Shared *Shared
	// Batch says that other jobs have the same Recipe, so a column that it names may be absent here.
	Batch bool
	// Separate gives each member of an archive a result of its own, where they would merge.
	Separate bool
	// Zone is the device's time zone, for times that name none. Without it,
	// such times are a question.
	Zone string

	// Folder takes the results as temporary files, which the Report lists and
	// the caller renames or deletes. A failed job leaves none.
	Folder hackpadfs.FS
	// Open, if there is no Folder, is called for each result, which is closed
	// once it is whole. A result that a late fact could change is staged first.
	Open func(File) (io.WriteCloser, error)
	// Compress, if set, wraps each converted result. Closing it leaves the result open.
	Compress func(io.Writer) io.WriteCloser
	// Stem names the results, in place of the first input's name.
	Stem string
	// KeepRejects makes results of the rejected rows. It also makes "reject"
	// the default of Recipe.OnError, which is otherwise "stop".
	KeepRejects bool
	// Scratch takes what outgrows memory. Without it such a job is refused.
	Scratch hackpadfs.FS

	Resources  Resources
	OnProgress func(Progress)

	// glance says that only the first rows will be read.
	glance bool
}

// Resources bounds what a job uses. Zero values are the defaults.
type Resources struct {
	// Workers is how many goroutines convert at once: by default one a core.
	Workers int `json:"workers,omitzero"`
	// BlockBytes is the size of a block: by default 1 MiB.
	BlockBytes int `json:"blockBytes,omitzero"`
	// SortBytes is the memory for rows that must be ordered or gathered: by default 64 MiB.
	SortBytes int `json:"sortBytes,omitzero"`
	// StageBytes is the memory for staged results and replayed streams: by default 16 MiB.
	StageBytes int `json:"stageBytes,omitzero"`
	// RecordBytes is the limit on a record: by default 64 MiB.
	RecordBytes int `json:"recordBytes,omitzero"`
	// Remote, if set, converts blocks outside this program's memory.
	Remote Remote `json:"-"`
}

// Progress says how far a job is.
type Progress struct {
	// Phase is "converting", "surveying" (reading all of the input to settle a
	// late fact) or "finishing" (ordering and writing gathered rows).
	Phase string `json:"phase" takes:"converting|surveying|finishing"`
	// Done and Total count bytes of input, or rows while finishing. Total is
	// zero if it is not known.
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// job is a Job under way.
type job struct {
	Job
	ctx     context.Context
	now     int64
	scratch *storage.Scratch
	crew    *crew
	inputs  []*input
	output  *format.Format
	writing *format.Writing // the output's
	// wentOut says that a result has been written where it cannot be taken back.
	wentOut bool
	// byTable says that an Input has several tables, so that each table gives a result.
	byTable bool
	// quick leaves open the questions that only all of the input could settle.
	quick bool
}

// run checks a Job, opens its inputs and does some work on them.
func run(ctx context.Context, spec Job, work func(*job) error) (err error) {
	j := &job{Job: spec, ctx: ctx, now: time.Now().UnixMilli()}
	defer func() {
		if cause := recover(); cause != nil {
			err = block.Crashed(cause)
		}
		for _, in := range j.inputs {
			in.close()
		}
		if err != nil && ctx.Err() != nil {
			err = &Problem{Kind: table.Cancelled, Message: "cancelled", Err: context.Cause(ctx)}
		} else if err != nil {
			err = table.AsProblem(err, table.BadData)
		}
	}()
	if err := j.Recipe.Validate(); err != nil {
		return err
	}
	if len(j.Inputs) == 0 {
		return table.Errorf(table.BadSetting, "there is no input")
	}
	j.resume()
	if j.output, err = format.Output(j.Recipe.Output.Format); err != nil {
		return err
	}
	j.fillDefaults()
	j.scratch = &storage.Scratch{FS: j.Scratch, Memory: j.Resources.StageBytes}
	j.crew = newCrew(j.Resources)
	if err := j.openAll(); err != nil {
		return err
	}
	return j.inSections(work)
}

func (j *job) fillDefaults() {
	r := &j.Resources
	r.Workers = cmp.Or(r.Workers, runtime.GOMAXPROCS(0))
	r.BlockBytes = cmp.Or(r.BlockBytes, 1<<20)
	r.SortBytes = cmp.Or(r.SortBytes, 64<<20)
	r.StageBytes = cmp.Or(r.StageBytes, 16<<20)
	r.RecordBytes = cmp.Or(r.RecordBytes, table.MaxRecordBytes)

	j.Recipe.Version, j.Recipe.Inferred = recipe.Version, nil
	j.Recipe.Output.Format, j.writing = j.output.Name, j.output.Write
}

// onError is what a bad row does to this job.
func (j *job) onError() string {
	if j.KeepRejects {
		return cmp.Or(j.Recipe.OnError, "reject")
	}
	return cmp.Or(j.Recipe.OnError, "stop")
}

// inFile names the input that an error is about.
func inFile(err error, name string) error {
	return block.Place(table.AsProblem(err, table.BadData), name, 0)
}
