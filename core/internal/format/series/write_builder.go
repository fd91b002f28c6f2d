package series

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math/bits"
	"strconv"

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
	// Pool runs Encoders during Finish. If it is nil, Finish encodes.
	Pool table.Pool
}

// Builder gathers runs and writes them as one TsFile.
type Builder struct {
	layout        *Layout
	options       BuildOptions
	store         store
	rows, records int64
	// groupBytes is the size of records past which a device is cut by time.
	groupBytes int64
	lateField  string
}

// NewBuilder returns a Builder, which must be closed.
func (l *Layout) NewBuilder(o BuildOptions) *Builder {
	// Each bucket has a page that is partly empty; together they take about 1/32 of all pages.
	const pagesPerBucket, leastPage, mostMemory = 32, 64, 1 << 30
	o.Memory = min(cmp.Or(o.Memory, 64<<20), mostMemory)
	// Readers, parsers and encoders take about this much for each column, on a few cores.
	const columnBytes = 10 << 10
	rowBytes := max(o.Memory-columnBytes*len(l.src.Schema), o.Memory/4)
	pageBytes := 1 << bits.Len(uint(max(rowBytes/(pagesPerBucket*bucketCount), leastPage)-1)) // which the allocator does not round
	cache := &pageCache{pageBytes: pageBytes, budget: rowBytes / pageBytes, scratch: o.Scratch}
	return &Builder{layout: l, options: o, store: store{cache: cache}, groupBytes: 4 << 20}
}

// Add takes the next run of the input, which it only borrows. The id of a row is
// firstRow plus its number in its block.
func (b *Builder) Add(run []byte, firstRow int64) error {
	b.rows += int64(binary.LittleEndian.Uint32(run))
	b.records += int64(binary.LittleEndian.Uint32(run[4:]))
	for run = run[runHeadBytes:]; len(run) > 0; {
		var number uint32
		var segments []byte
		number, segments, run = cutFrame(run)
		if err := b.store.put(int(number), firstRow, len(segments), nil, segments); err != nil {
			return buildProblem(err)
		}
	}
	return nil
}

// cutFrame splits off a number and the bytes whose length follows it.
func cutFrame(src []byte) (number uint32, body, rest []byte) {
	end := frameHeadBytes + int(binary.LittleEndian.Uint32(src[4:]))
	return binary.LittleEndian.Uint32(src), src[frameHeadBytes:end], src[end:]
}

// Finish writes the file, once. It calls duplicate once for each row that is left
// out for having the device and time of another, with the ids of both, device by
// device. (A row that feeds several devices may be left out of only some.) Either
// function may be nil.
func (b *Builder) Finish(ctx context.Context, w io.Writer, duplicate func(dropped, kept, time int64), progress func(rowsDone int64)) error {
	out := tsfile.NewWriter(w, &tsfile.Options{Scratch: b.options.Scratch, Memory: b.options.Memory / 4})
	f := &finisher{Builder: b, ctx: ctx, out: out, onDuplicate: duplicate, onProgress: progress}
	defer out.Abort() //nolint:errcheck // does nothing unless there is an error already
	defer f.abandon()
	err := out.Declare(b.layout.forms[0].schema)
	if err == nil {
		err = f.emit(&b.store, nil)
	}
	if err == nil {
		err = f.collect(0, 0)
	}
	if err == nil {
		err = out.Close()
		b.lateField = out.LateField()
	}
	if err != nil && ctx.Err() != nil {
		return table.AsProblem(ctx.Err(), table.Cancelled)
	}
	return buildProblem(err)
}

// Warnings says, after Finish, what other readers of the file may get wrong.
func (b *Builder) Warnings() []table.Guess {
	if b.lateField == "" {
		return nil
	}
	return []table.Guess{{Setting: "model", Text: "A device has a long stretch of rows without the field " + strconv.Quote(b.lateField) +
		". Apache's Java table query returns nulls for that field if it starts in the stretch; Python and Rowmill return the values."}}
}

// Close deletes the scratch file.
func (b *Builder) Close() error { return buildProblem(b.store.close()) }

func buildProblem(err error) error {
	if err == nil {
		return nil
	}
	return table.AsProblem(err, table.IO)
}

// finisher cuts stores into tasks, and writes their results in order.
type finisher struct {
	*Builder
	ctx         context.Context
	out         *tsfile.Writer
	onDuplicate func(dropped, kept, time int64)
	onProgress  func(rowsDone int64)

	encoder      *Encoder
	task, result []byte
	running      []runningTask
	runningBytes int
	spare        [][]byte
	walked       []byte
	done         int64            // records
	reported     map[int64]uint64 // a bit for each dropped row, by id/64
}

type runningTask struct {
	task []byte
	wait func(dst []byte) ([]byte, error)
}

// start runs the task in hand, if there is one.
func (f *finisher) start() (err error) {
	if len(f.task) == 0 {
		return nil
	}
	if err := f.ctx.Err(); err != nil {
		return err
	}
	task, pool := f.task, f.options.Pool
	if pool == nil {
		if f.encoder == nil {
			f.encoder = f.layout.NewEncoder()
		}
		if f.result, err = f.encoder.Run(f.result[:0], task); err != nil {
			return err
		}
		f.task = task[:0]
		return f.commit()
	}
	if err := f.collect(pool.Depth()-1, f.options.Memory/5-len(task)); err != nil {
		return err
	}
	f.running, f.runningBytes = append(f.running, runningTask{task, pool.Start(task)}), f.runningBytes+len(task)
	f.task = nil
	if len(f.spare) > 0 {
		f.task, f.spare = f.spare[len(f.spare)-1], f.spare[:len(f.spare)-1]
	}
	return nil
}

// collect commits results until no more than so many tasks and bytes are running.
func (f *finisher) collect(tasks, bytes int) (err error) {
	for len(f.running) > max(tasks, 0) || f.runningBytes > max(bytes, 0) {
		oldest := f.running[0]
		f.running, f.runningBytes = f.running[1:], f.runningBytes-len(oldest.task)
		if f.result, err = oldest.wait(f.result[:0]); err != nil {
			return err
		}
		f.spare = append(f.spare, oldest.task[:0])
		if err := f.commit(); err != nil {
			return err
		}
	}
	return nil
}

// abandon waits for the tasks that an error has left running.
func (f *finisher) abandon() {
	for _, task := range f.running {
		f.result, _ = task.wait(f.result[:0])
	}
}

// commit writes the result in hand.
func (f *finisher) commit() error {
	for frames := f.result[4:]; len(frames) > 0; {
		var form uint32
		var body []byte
		form, body, frames = cutFrame(frames)
		if form == duplicateFrame {
			word := func(i int) int64 { return int64(binary.LittleEndian.Uint64(body[8*i:])) }
			f.duplicate(word(0), word(1), word(2))
		} else if err := f.out.Append(f.layout.forms[form].schema, body); err != nil {
			return err
		}
	}
	f.done += int64(binary.LittleEndian.Uint32(f.result))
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
