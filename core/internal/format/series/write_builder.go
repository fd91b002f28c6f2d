package series

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"

	"rowmill/core/internal/spill"
	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// File is a scratch file, which Close deletes.
type File = tsfile.ScratchFile

// BuildOptions say what a Builder may use. They never change the file's bytes.
type BuildOptions struct {
	// Scratch makes a new scratch file. If it is nil, all stays in memory.
	Scratch func() (File, error)
	// Memory is how many bytes of rows are held before they spill: 64 MB if zero,
	// and best no less than 8 MB. A wide table holds fewer. Finish takes about half
	// as much again.
	Memory int
	// StartSmall spills early rather than take all of Memory at once.
	StartSmall bool
	// Pool runs Encoders during Finish. If it is nil, Finish encodes.
	Pool table.Pool
}

// Builder gathers runs and writes them as one TsFile.
type Builder struct {
	layout        *Layout
	options       BuildOptions
	sorter        *spill.Sorter
	rows, records int64
	// hasNaN keeps doubles from Gorilla where only a sample would choose it, since it cannot hold one for every reader.
	hasNaN bool
	// groupBytes, unless zero, is the size of records past which a device is cut by time.
	groupBytes int64
	warnings   []table.Guess
}

// NewBuilder returns a Builder, which must be closed.
func (l *Layout) NewBuilder(o BuildOptions) *Builder {
	const mostMemory = 1 << 30
	o.Memory = min(cmp.Or(o.Memory, 64<<20), mostMemory)
	// Readers, parsers and encoders take about this much for each column, on a few cores.
	const columnBytes = 10 << 10
	rowBytes := max(o.Memory-columnBytes*len(l.src.Schema), o.Memory/4)
	var scratch func() (spill.File, error)
	if o.Scratch != nil {
		scratch = func() (spill.File, error) { return o.Scratch() }
	}
	b := &Builder{layout: l, options: o, sorter: spill.NewSorter(rowBytes, o.Memory, scratch)}
	if o.StartSmall {
		b.sorter.StartSmall()
	}
	return b
}

// Add takes the next run of the input, which it only borrows. The id of a row is
// firstRow plus its number in its block.
func (b *Builder) Add(run []byte, firstRow int64) error {
	b.rows += int64(binary.LittleEndian.Uint32(run))
	b.records += int64(binary.LittleEndian.Uint32(run[4:]))
	b.hasNaN = b.hasNaN || run[8] != 0
	return buildProblem(b.sorter.Add(run[runHeadBytes:], firstRow))
}

// Finish writes the file, once. It calls duplicate once for each row that is left
// out for having the device and time of another, with the ids of both, device by
// device. (A row that feeds several devices may be left out of only some.) Either
// function may be nil.
func (b *Builder) Finish(ctx context.Context, w io.Writer, duplicate func(dropped, kept, time int64), progress func(rowsDone int64)) error {
	out := b.layout.newFileWriter(w, tsfile.Options{Scratch: b.options.Scratch, Memory: b.options.Memory / 4})
	f := &finisher{Builder: b, out: out.Writer, onDuplicate: duplicate, onProgress: progress}
	defer out.Abort() //nolint:errcheck // does nothing unless there is an error already
	err := out.Declare(b.layout.forms[0].schema)
	if err == nil {
		err = b.sorter.Finish(ctx, spill.Options{
			FormOf:     func(key []byte) spill.Form { return b.layout.formOf(key).Form },
			GroupBytes: b.groupBytes, KeepLast: b.layout.keepLast, Samples: b.layout.compact || !b.hasNaN,
			Pool: b.options.Pool, Run: b.layout.NewEncoder().Run, Commit: f.commit,
			Duplicate: func(dropped, kept, time int64) {
				f.done++
				f.duplicate(dropped, kept, time)
			},
		})
	}
	if err == nil {
		err = out.Close()
		b.warnings = out.warnings()
	}
	if err != nil && ctx.Err() != nil {
		return table.AsProblem(ctx.Err(), table.Cancelled)
	}
	return buildProblem(err)
}

// Warnings says, after Finish, what other readers of the file may get wrong.
func (b *Builder) Warnings() []table.Guess { return b.warnings }

// Close deletes the scratch file.
func (b *Builder) Close() error { return buildProblem(b.sorter.Close()) }

func buildProblem(err error) error {
	if err == nil {
		return nil
	}
	return table.AsProblem(err, table.IO)
}

// finisher writes the results of a Builder's tasks.
type finisher struct {
	*Builder
	out         *tsfile.Writer
	onDuplicate func(dropped, kept, time int64)
	onProgress  func(rowsDone int64)

	done     int64            // records
	reported map[int64]uint64 // a bit for each dropped row, by id/64
}

// commit writes a result.
func (f *finisher) commit(result []byte) error {
	for frames := result[4:]; len(frames) > 0; {
		var form uint32
		var body []byte
		form, body, frames = spill.CutFrame(frames)
		if form == spill.DuplicateFrame {
			f.duplicate(spill.Duplicate(body))
		} else if err := f.out.Append(f.layout.forms[form].schema, body); err != nil {
			return err
		}
	}
	f.done += int64(binary.LittleEndian.Uint32(result))
	if f.onProgress != nil {
		f.onProgress(f.rows - int64(float64(f.records-f.done)*(float64(f.rows)/float64(f.records))))
	}
	return nil
}

func (f *finisher) duplicate(dropped, kept, time int64) {
	if len(f.layout.forms) > 1 {
		if f.reported == nil {
			f.reported = map[int64]uint64{}
		}
		bit := uint64(1) << (dropped % 64)
		if f.reported[dropped/64]&bit != 0 {
			return
		}
		f.reported[dropped/64] |= bit
	}
	if f.onDuplicate != nil {
		f.onDuplicate(dropped, kept, time)
	}
}
