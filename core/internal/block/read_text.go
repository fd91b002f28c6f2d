package block

import (
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// convertText converts the records that start in a range of text.
func (w *Worker) convertText(raw []byte) error {
	result, text := w.result, &w.text
	if w.plan.Recipe.Input.Encoding == "" && ASCIIPrefix(raw) < len(raw) {
		result.Undecided = true
		return nil
	}
	result.Start = -1
	if !text.set(raw, w.task) {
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
	result.Notes, result.Turn, result.Above = w.block.Notes, w.block.Turn, w.block.Above
	return err
}

func (w *Worker) readBlock() error {
	if surveyor, ok := w.reader.(format.Surveyor); ok && w.plan.Goal == SurveyInput && len(w.plan.Declared) == 0 && w.Watch == nil {
		err := surveyor.Survey()
		w.meet(w.block.NewNames)
		return err
	}
	for !w.stopped() {
		if w.rewriter != nil {
			var rows int
			w.fragment.Bytes, rows = w.rewriter.Rewrite(w.fragment.Bytes)
			w.result.Records, w.result.Written = w.result.Records+rows, w.result.Written+rows
		}
		w.block.Explain = w.explains()
		w.batch.Reset(w.block.Explain)
		more, err := w.reader.Next(&w.batch)
		if !w.meet(w.block.NewNames) {
			return nil
		}
		if more {
			w.convertBatch()
		}
		w.rejectText()
		if !more || err != nil {
			return err
		}
		if w.swollen() {
			w.result.Paused = true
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
		(w.result.Rows*len(w.plan.Outputs) > 2*size || len(w.fragment.Bytes) > 32*size)
}
