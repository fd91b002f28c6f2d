package block

import (
	"slices"

	"rowmill/core/charset"
	"rowmill/core/delimited"
	"rowmill/core/jsonrows"
	"rowmill/core/series"
	"rowmill/core/table"
)

// Stage is a place in the pipeline at which a Watcher sees rows.
type Stage uint8

// The stages, in order.
const (
	AsRead    Stage = iota // the reader's columns
	AsChosen               // the Plan's Outputs, before inferred types
	AsWritten              // what the writer gets
)

// Watcher sees each Batch at each Stage, and returns whether it should go on
// to the next. It may keep nothing of the Batch.
type Watcher func(stage Stage, b *table.Batch) bool

// Worker converts blocks, one at a time. It keeps its last Plan compiled.
type Worker struct {
	// Watch, if set, is called as rows pass.
	Watch Watcher

	plan    *Plan
	front   *Front
	back    *back
	reader  table.Reader
	rewrite *delimited.Reader // the reader, if rows reach the writer unchanged
	decoder *series.Decoder
	writer  table.Writer
	grouper *series.Grouper
	encoder *series.Encoder

	text    text
	block   table.Block
	batch   table.Batch
	task    Task
	result  *Result
	counted struct{ offset, lines int } // lines of the Block before an offset
}

// Run converts a block. data and its spare capacity are borrowed for the call.
// A failure, even a bug's panic, is part of the Result.
func (w *Worker) Run(plan *Plan, task Task, data []byte, result *Result) {
	result.reset()
	w.task, w.result = task, result
	defer func() {
		if cause := recover(); cause != nil {
			w.plan, result.Failure = nil, Crashed(cause)
		}
	}()
	if err := w.run(plan, data); err != nil {
		result.Failure = table.AsProblem(err, table.BadData)
	}
}

// Crashed is the Problem of a panic.
func Crashed(cause any) *table.Problem {
	problem := table.Errorf(table.Bug, "the engine failed: %v", cause)
	problem.Remedy = "this is a fault in Rowmill, not in the file"
	return problem
}

func (w *Worker) run(plan *Plan, data []byte) (err error) {
	if w.task.Encode {
		return w.encode(plan, data)
	}
	if plan != w.plan || w.encoder != nil {
		if err := w.compile(plan); err != nil {
			return err
		}
	}
	if plan.Goal != Convert {
		w.result.Findings = NewFindings()
	}
	if plan.Series != nil {
		err = w.convertPages(data)
	} else {
		err = w.convertText(data)
	}
	if w.grouper != nil {
		w.result.Output = w.grouper.AppendRun(w.result.Output)
	}
	if plan.Recipe.Output.SplitRows == 0 {
		w.result.Ends = w.result.Ends[:0]
	}
	return err
}

// encode runs a task of a series.Builder. Reading is over by then, so it lets go
// of what that took.
func (w *Worker) encode(plan *Plan, task []byte) (err error) {
	if plan != w.plan || w.encoder == nil {
		layout, _, err := series.NewLayout(plan.TsFile.Source, plan.Recipe.TsFile)
		if err != nil {
			return err
		}
		*w = Worker{Watch: w.Watch, result: w.result, plan: plan, encoder: layout.NewEncoder()}
	}
	w.result.Output, err = w.encoder.Run(w.result.Output, task)
	return err
}

func (w *Worker) compile(plan *Plan) (err error) {
	*w = Worker{Watch: w.Watch, task: w.task, result: w.result, text: text{buffer: w.text.buffer}}
	if w.front, err = NewFront(plan); err != nil {
		return err
	}
	if w.back, err = newBack(plan, w.front.conventions); err != nil {
		return err
	}
	if plan.Series != nil {
		w.decoder = series.NewDecoder(*plan.Series)
	} else if w.reader, err = w.front.newReader(); err != nil {
		return err
	}
	if name := plan.Recipe.Input.Encoding; name != "" && plan.Series == nil {
		if w.text.codec, err = charset.Lookup(name); err != nil {
			return err
		}
		if w.text.codec.IsUTF8() {
			w.text.codec = nil
		}
	}
	switch {
	case plan.Goal != Convert:
	case plan.TsFile != nil:
		layout, _, err := series.NewLayout(plan.TsFile.Source, plan.Recipe.TsFile)
		if err != nil {
			return err
		}
		w.grouper = layout.NewGrouper()
	default:
		if w.writer, err = NewWriter(plan); err != nil {
			return err
		}
		reader, fromDelimited := w.reader.(*delimited.Reader)
		writer, toDelimited := w.writer.(*delimited.Writer)
		if fromDelimited && toDelimited && w.Watch == nil && plan.passesThrough() {
			w.rewrite = reader
			reader.RewriteFor(writer)
		}
	}
	w.plan = plan
	return nil
}

func (w *Worker) convertText(raw []byte) error {
	result, text := w.result, &w.text
	if w.plan.Recipe.Input.Encoding == "" && ASCIIPrefix(raw) < len(raw) {
		result.Undecided = true
		return nil
	}
	if result.Start = -1; !text.set(raw, w.task) {
		return nil
	}
	if w.task.Guess {
		start := w.reader.Resync(text.data)
		if start < 0 || start > text.limit {
			return nil
		}
		text.startAt(start)
	}
	w.block = table.Block{
		Data: text.data, Limit: text.limit, Final: w.task.Final, State: w.task.State,
		MaxRecord: w.plan.MaxRecord, Faults: w.block.Faults[:0],
	}
	w.counted.offset, w.counted.lines = 0, 0
	result.Start = text.skip
	w.reader.Reset(&w.block)
	err := w.readBlock()
	result.End = text.skip + text.rawOffset(w.block.Used)
	result.State, result.Lines = w.block.State, w.block.Lines
	result.Blank, result.Comments = result.Blank+w.block.Blank, w.block.Comments
	for _, key := range w.block.NewNames {
		if result.Findings != nil {
			result.Findings.Keys[key] = true
		}
	}
	return err
}

func (w *Worker) readBlock() error {
	if keys, ok := w.reader.(*jsonrows.Reader); ok && w.plan.Goal == SurveyInput && len(w.plan.Declared) == 0 && w.Watch == nil {
		return keys.Survey()
	}
	for !w.stopped() {
		if w.rewrite != nil {
			var rows int
			w.result.Output, rows = w.rewrite.Rewrite(w.result.Output)
			w.result.Written += rows
		}
		w.block.Explain = w.explains()
		w.batch.Reset(w.block.Explain)
		more, err := w.reader.Next(&w.batch)
		if len(w.block.NewNames) > 0 && w.plan.Goal == Convert {
			w.result.Surprised = true
			return nil
		}
		if more {
			w.convertBatch()
		}
		w.rejectRecords()
		if !more || err != nil {
			return err
		}
		if w.result.Paused = w.swollen(); w.result.Paused {
			break
		}
	}
	return nil
}

// swollen bounds a Result whose rows are mostly padding, such as JSON records
// that each have a key of their own.
func (w *Worker) swollen() bool {
	size := max(len(w.block.Data), 1<<20)
	return w.plan.Goal == Convert && w.block.Used < w.block.Limit &&
		(w.result.Rows*len(w.plan.Outputs) > 2*size || len(w.result.Output) > 32*size)
}

func (w *Worker) convertPages(task []byte) error {
	w.decoder.Reset(task)
	for !w.stopped() {
		w.batch.Reset(w.explains())
		if more, err := w.decoder.Next(&w.batch); !more || err != nil {
			return err
		}
		read := slices.Clone(w.batch.Columns)
		w.convertBatch()
		w.rejectRows(read)
	}
	return nil
}

func (w *Worker) explains() bool { return w.task.Explain && len(w.result.Problems) < table.MaxProblems }

func (w *Worker) stopped() bool {
	return w.result.Surprised || w.result.Rejected > 0 && w.plan.Goal == Convert && w.plan.Recipe.OnError == "stop" && w.Watch == nil
}

func (w *Worker) watch(stage Stage) bool { return w.Watch == nil || w.Watch(stage, &w.batch) }

func (w *Worker) convertBatch() {
	b, result, goal := &w.batch, w.result, w.plan.Goal
	b.First, result.Rows = result.Rows, result.Rows+b.Rows
	if !w.watch(AsRead) {
		return
	}
	empty := w.front.dropEmptyRows(b)
	if goal != Convert && !w.plan.Settled {
		w.front.survey(b, result.Findings)
	}
	if goal == SurveyInput {
		return
	}
	for i, key := range w.block.NewNames {
		if at := len(w.plan.Columns) + i; at < len(b.Columns) {
			observe(result.Findings.Open, key, &b.Columns[at], b, w.front.conventions)
		}
	}
	b.Columns = b.Columns[:len(w.plan.Columns)]
	if w.front.Needs.Lines {
		w.numberLines()
	}
	if result.Surprised = !w.front.run(b); result.Surprised {
		return
	}
	if w.back.choose(b); !w.watch(AsChosen) {
		return
	}
	if goal == SurveyOutputs {
		w.back.survey(b, result.Findings)
		return
	}
	if result.Surprised = !w.back.run(b); result.Surprised || !w.watch(AsWritten) {
		return
	}
	if w.grouper != nil {
		w.grouper.Add(b)
	} else {
		result.Output, result.Ends = w.writer.AppendRows(result.Output, result.Ends, b)
	}
	dropped := 0
	for _, is := range b.Dropped {
		if is {
			dropped++
		}
	}
	result.Written += b.Rows - dropped
	result.Blank += empty
	result.Filtered += dropped - len(b.Faults) - empty
}
