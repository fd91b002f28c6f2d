package block

import "rowmill/core/internal/table"

// Point is a place in the pipeline at which a Watcher sees rows.
type Point uint8

// The points, in order.
const (
	AsRead    Point = iota // the Plan's Columns, as text or as the reader typed them
	AsShaped               // the rows that a Sink numbers, before expressions
	AsChosen               // the Plan's Outputs, before inferred types
	AsWritten              // what the encoder gets
)

// Watcher sees each Batch at each Point, and returns whether it should go on
// to the next. It may keep nothing of the Batch.
type Watcher func(at Point, b *table.Batch) bool

func (w *Worker) watch(at Point) bool { return w.Watch == nil || w.Watch(at, &w.batch) }

// convertBatch takes a Batch through the stages, as far as the Plan's Goal.
func (w *Worker) convertBatch() {
	b, result, goal := &w.batch, w.result, w.plan.Goal
	records := b.Rows - b.Notes
	result.Notes += b.Notes
	blank := w.front.dropEmptyRows(b)
	result.Records, result.Blank = result.Records+records-blank, result.Blank+blank
	if w.front.Needs.Lines {
		w.numberLines()
	}
	if !w.front.shaper.run(b, result) {
		return
	}
	b.First = result.Rows
	result.Rows += b.Rows
	if b.Rows == 0 {
		w.count(records - blank)
		return
	}
	if !w.watch(AsRead) {
		return
	}
	if goal >= SurveyColumns && w.plan.Surveyed < SurveyColumns {
		w.front.survey(b, result.Findings)
	}
	if goal == SurveyInput || goal == SurveyColumns {
		return
	}
	b.Columns = b.Columns[:len(w.plan.Columns)]
	if !w.front.giveTypes(b) {
		w.surprise(SurveyOutputs)
		return
	}
	if !w.finishRows() {
		return
	}
	w.count(records - blank)
}

// surprise ends a conversion at a value that does not fit the Plan. A survey
// goes on, but what it finds for a goal is of no use.
func (w *Worker) surprise(spoils Goal) {
	if w.plan.Goal == Convert {
		w.result.Surprised = true
	} else {
		w.result.Findings.spoil(spoils)
	}
}

// finishRows runs the stages after the shape, and reports whether the rows were encoded.
func (w *Worker) finishRows() bool {
	b := &w.batch
	if !w.watch(AsShaped) {
		return false
	}
	w.front.compute(b)
	w.back.choose(b)
	if !w.watch(AsChosen) {
		return false
	}
	goal := w.plan.Goal
	if goal != Convert && w.plan.Surveyed < SurveyOutputs {
		w.back.survey(b, w.result.Findings)
	}
	if goal == SurveyOutputs {
		return false
	}
	if !w.back.parse(b, w.front) {
		w.surprise(SurveyTimes)
		return false
	}
	if !w.placeTimes() || goal == SurveyTimes {
		return false
	}
	w.back.finish(b)
	dropRejectedRecords(b)
	if !w.watch(AsWritten) {
		return false
	}
	w.encoder.Add(&w.fragment, b)
	return true
}

// dropRejectedRecords drops every row of a record that has one rejected, so that
// the mended record does not give the others twice.
func dropRejectedRecords(b *table.Batch) {
	if len(b.Origins) == 0 || len(b.Faults) == 0 {
		return
	}
	orderFaults(b)
	faults := b.Faults
	for row, record := range b.Origins {
		for len(faults) > 0 && faults[0].Row < int(record) {
			faults = faults[1:]
		}
		if len(faults) > 0 && faults[0].Row == int(record) {
			b.Drop(row)
		}
	}
}

// count adds up an encoded Batch. A record is filtered if it is not rejected and
// none of its rows is written.
func (w *Worker) count(records int) {
	b := &w.batch
	orderFaults(b)
	if len(b.Origins) == 0 && len(b.Dropped) == 0 && b.Rows == records {
		w.result.Written += records
		return
	}
	accounted, last, faults := len(b.Faults), -1, b.Faults
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		w.result.Written++
		record := b.Origin(row)
		for len(faults) > 0 && faults[0].Row < record {
			faults = faults[1:]
		}
		if record != last && (len(faults) == 0 || faults[0].Row != record) {
			accounted++
		}
		last = record
	}
	w.result.Filtered += records - accounted
}
