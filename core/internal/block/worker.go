package block

import (
	"rowmill/core/internal/charset"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Worker converts blocks, one at a time. It keeps its last Plan compiled.
type Worker struct {
	// Watch, if set, is called as rows pass.
	Watch Watcher

	plan     *Plan
	front    *Front
	back     *back
	reader   table.Reader
	rewriter format.Rewriter // the reader, if rows reach the writer unchanged
	decoder  format.Decoder
	encoder  format.Encoder
	runner   format.Runner

	text     text
	block    table.Block
	batch    table.Batch
	decoded  []table.Column // the Batch as the decoder made it
	fragment format.Fragment
	task     Task
	result   *Result
	// firstRecord is how many of the block's records were in earlier Batches.
	firstRecord int
	met         int                         // how many late columns the reader has named
	counted     struct{ offset, lines int } // lines of the Block before an offset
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
	run := w.convert
	if task.ForSink {
		run = w.runForSink
	}
	if err := run(plan, data); err != nil {
		result.Failure = table.AsProblem(err, table.BadData)
	}
}

// Crashed is the Problem of a panic.
func Crashed(cause any) *table.Problem {
	problem := table.Errorf(table.Bug, "the engine failed: %v", cause)
	problem.Remedy = "this is a fault in Rowmill, not in the file"
	return problem
}

func (w *Worker) convert(plan *Plan, data []byte) (err error) {
	if plan != w.plan || w.front == nil {
		if err := w.compile(plan); err != nil {
			return err
		}
	}
	result := w.result
	if plan.Goal != Convert {
		result.Findings = NewFindings()
	}
	w.firstRecord, w.met, w.batch.Tallies = 0, 0, nil
	w.fragment = format.Fragment{Bytes: result.Output, Ends: result.Ends}
	if w.decoder != nil {
		err = w.convertTask(data)
	} else {
		err = w.convertText(data)
	}
	if w.encoder != nil {
		if flushErr := w.encoder.Flush(&w.fragment); err == nil {
			err = flushErr
		}
	}
	result.Output, result.Ends, result.Tallies = w.fragment.Bytes, w.fragment.Ends, w.batch.Tallies
	if plan.Recipe.Output.SplitRows == 0 {
		result.Ends = result.Ends[:0]
	}
	return err
}

// runForSink runs a task of the output's Sink. A Sink that needs order starts
// them only when reading is over, so the Worker lets go of what that took.
func (w *Worker) runForSink(plan *Plan, task []byte) (err error) {
	if plan != w.plan || plan.Series != nil && w.front != nil {
		*w = Worker{Watch: w.Watch, result: w.result, plan: plan}
	}
	if w.runner == nil {
		if w.runner, err = plan.Writing().NewRunner(plan.Target()); err != nil {
			w.plan = nil
			return err
		}
	}
	w.result.Output, err = w.runner.Run(w.result.Output, task)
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
	if err := w.compileReader(plan); err != nil {
		return err
	}
	if plan.Goal == Convert {
		if w.encoder, err = plan.Writing().NewEncoder(plan.Target()); err != nil {
			return err
		}
	}
	if w.reader != nil && plan.Shaping.Reshapes() {
		w.reader = struct{ table.Reader }{w.reader} // its shortcuts would pass the stages by
	}
	rewriter, rewrites := w.reader.(format.Rewriter)
	encoder, toText := w.encoder.(format.TextEncoder)
	if rewrites && toText && w.Watch == nil && plan.passesThrough() {
		w.rewriter = rewriter
		rewriter.RewriteFor(encoder.Writer)
	}
	w.plan = plan
	return nil
}

func (w *Worker) compileReader(plan *Plan) (err error) {
	r, reading := &plan.Recipe, plan.Reading()
	setup := format.Setup{
		Recipe: r, Columns: plan.Shaping.ReaderColumns(plan.Columns), Layout: plan.Layout, Closed: plan.Closed,
		Whole: w.front.Needs.Whole, Ragged: r.Converter != nil && r.Input.Commons != nil,
	}
	if reading.Binary {
		w.decoder, err = reading.NewDecoder(setup)
		return err
	}
	if w.reader, err = reading.NewReader(setup); err != nil || r.Input.Encoding == "" {
		return err
	}
	codec, err := charset.Lookup(r.Input.Encoding)
	if err == nil && !codec.IsUTF8() {
		w.text.codec = codec
	}
	return err
}

// convertTask converts a task of a binary table's Scan.
func (w *Worker) convertTask(task []byte) error {
	w.decoder.Reset(task)
	keyed, isKeyed := w.decoder.(format.KeyedDecoder)
	for !w.stopped() {
		w.batch.Reset(w.explains())
		more, err := w.decoder.Next(&w.batch)
		if isKeyed && !w.meet(keyed.NewNames()) {
			return nil
		}
		if lines, ok := w.decoder.(format.LineDecoder); ok {
			w.result.Lines = lines.Lines()
		}
		if !more || err != nil {
			return err
		}
		records := w.batch.Rows
		w.decoded = append(w.decoded[:0], w.batch.Columns...)
		w.convertBatch()
		w.rejectDecoded()
		w.firstRecord += records
		w.result.Lines = max(w.result.Lines, w.firstRecord)
	}
	return nil
}

// meet notes the block's late columns, and reports whether it can go on.
func (w *Worker) meet(newNames []string) bool {
	if len(newNames) > 0 && w.plan.Goal == Convert {
		w.result.Surprised = true
		return false
	}
	w.result.NewNames, w.met = append(w.result.NewNames, newNames[w.met:]...), len(newNames)
	return true
}

func (w *Worker) explains() bool { return w.task.Explain && len(w.result.Problems) < table.MaxProblems }

func (w *Worker) stopped() bool {
	return w.result.Surprised || w.result.Failure != nil || w.result.Rejected > 0 && w.plan.Goal == Convert && w.plan.Recipe.OnError == "stop" && w.Watch == nil
}
