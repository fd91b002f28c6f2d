// Package spill groups and orders more records than memory holds.
//
// Any core makes a Run of a block's records, filed by key. A Sorter keeps runs in
// pages, spills them past its budget, and at the end cuts them into tasks that any
// core reads with a Task. A task has whole groups, or a range of the order of one
// that is too large. Nothing that comes out depends on where blocks were cut, or
// on how much memory there was.
package spill

import (
	"cmp"
	"context"
	"io"
	"math/bits"

	"rowmill/core/internal/table"
)

// File is a scratch file, which Close deletes.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// Sorter gathers runs. It must be closed.
type Sorter struct {
	store  store
	memory int
	// A Sorter of one group deals its records by their orders, without these low bits.
	group *cutGroup
	shift int
	head  []byte
}

// NewSorter returns a Sorter that holds so many bytes of records, of a job with
// so much memory. If scratch is nil, all stays in memory.
func NewSorter(recordBytes, memory int, scratch func() (File, error)) *Sorter {
	// Each bucket has a page that is partly empty; together they take about 1/32 of all pages.
	const pagesPerBucket, leastPage = 32, 64
	pageBytes := 1 << bits.Len(uint(max(recordBytes/(pagesPerBucket*bucketCount), leastPage)-1)) // which the allocator does not round
	return &Sorter{store: store{cache: &pageCache{pageBytes: pageBytes, budget: recordBytes / pageBytes, scratch: scratch}}, memory: memory}
}

// StartSmall makes a new Sorter spill at 16 MB, and take more of its budget only as its file grows.
func (s *Sorter) StartSmall() {
	c := s.store.cache
	c.most, c.budget = c.budget, min(c.budget, 16<<20/c.pageBytes)
}

// Add takes the next run, which it only borrows. The id of a row is firstRow
// plus its number in its record.
func (s *Sorter) Add(run []byte, firstRow int64) error {
	for len(run) > 0 {
		var number uint32
		var segments []byte
		number, segments, run = CutFrame(run)
		if err := s.store.put(int(number), firstRow, len(segments), nil, segments); err != nil {
			return err
		}
	}
	return nil
}

// Then returns a Sorter of one group, for what comes out of this one, whose
// memory it takes over as that is freed. Its orders are from 0 up to end.
func (s *Sorter) Then(end int64) *Sorter {
	return &Sorter{
		store: store{cache: s.store.cache}, memory: s.memory,
		group: &cutGroup{key: NumberKey(nil, 0)}, shift: max(bits.Len64(uint64(end))-bucketBits, 0),
	}
}

// Put gives a record to a Sorter that Then made.
func (s *Sorter) Put(order int64, record []byte) error {
	s.head = appendSegmentHead(s.head[:0], nil, len(record))
	return s.store.put(int(order>>s.shift), 0, len(record), s.head, record)
}

// Done says, during Finish, about how many of so many records are in tasks.
func (s *Sorter) Done(records int64) int64 { return records * int64(s.store.reading) / bucketCount }

// Close deletes the scratch file.
func (s *Sorter) Close() error { return s.store.close() }

// Options say how a Sorter's tasks are cut and run.
type Options struct {
	// FormOf returns the Form of a key's records.
	FormOf func(key []byte) Form
	// GroupBytes is the size of records past which a group is cut by order: 4 MB if zero.
	GroupBytes int64
	// KeepLast keeps the last of a key's records of one order, not the first.
	KeepLast bool
	// Samples gives the parts of a group that is cut its first records.
	Samples bool

	// Pool runs the tasks. If it is nil, Run does.
	Pool table.Pool
	Run  func(dst, task []byte) ([]byte, error)
	// Commit borrows each task's result, in order.
	Commit func(result []byte) error
	// Duplicate is told of a row that is left out of every task.
	Duplicate func(dropped, kept, order int64)
}

// Finish runs the tasks, once.
func (s *Sorter) Finish(ctx context.Context, o Options) error {
	o.GroupBytes = cmp.Or(o.GroupBytes, 4<<20)
	f := &finisher{Options: o, ctx: ctx, memory: s.memory}
	defer f.abandon()
	if err := f.emit(&s.store, s.group); err != nil {
		return err
	}
	return f.collect(0, 0)
}

// finisher cuts stores into tasks, and commits their results in order.
type finisher struct {
	Options
	ctx    context.Context
	memory int

	task, result []byte
	running      []runningTask
	runningBytes int
	spare        [][]byte
	walked       []byte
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
	task, pool := f.task, f.Pool
	if pool == nil {
		if f.result, err = f.Run(f.result[:0], task); err != nil {
			return err
		}
		f.task = task[:0]
		return f.Commit(f.result)
	}
	if err := f.collect(pool.Depth()-1, f.memory/5-len(task)); err != nil {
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
		if err := f.Commit(f.result); err != nil {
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
