package block

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// lineAt returns the line of the Block, from 1, that holds an offset. It is
// quickest in order.
func (w *Worker) lineAt(offset int) int64 {
	c, data := &w.counted, w.block.Data
	if offset > 0 && offset < len(data) && data[offset] == '\n' && data[offset-1] == '\r' {
		offset--
	}
	if offset < c.offset {
		c.lines -= table.CountLines(data[offset:c.offset])
	} else {
		c.lines += table.CountLines(data[c.offset:offset])
	}
	c.offset = offset
	return int64(c.lines) + 1
}

func (w *Worker) numberLines() {
	b := &w.batch
	for record := range b.Rows {
		var line int64
		if w.decoder != nil {
			line = w.decodedLine(record)
		} else {
			line = w.lineAt(int(b.Records[record].End) - 1)
		}
		b.Lines = append(b.Lines, w.task.Lines+line)
	}
}

// Locate returns the line of the Block on which the record of a watched row
// starts, and appends that record to dst as a rejected one.
func (w *Worker) Locate(dst []byte, row int) (line int64, record []byte) {
	at := w.batch.Origin(row)
	if w.decoder != nil {
		return w.decodedLine(at), w.appendDecoded(dst, at)
	}
	span := w.batch.Records[at]
	return w.lineAt(int(span.Start)), w.text.appendRecord(dst, int(span.Start), int(span.End))
}

// orderFaults puts the Batch's faults in the order of their records, one for each.
func orderFaults(b *table.Batch) {
	slices.SortStableFunc(b.Faults, func(a, b table.RowFault) int { return cmp.Compare(a.Row, b.Row) })
	b.Faults = slices.CompactFunc(b.Faults, func(a, b table.RowFault) bool { return a.Row == b.Row })
}

// rejectText moves the faults of the reader and of the Batch to the Result.
func (w *Worker) rejectText() {
	faults := w.block.Faults
	w.result.Records += len(faults)
	for _, fault := range w.batch.Faults {
		record := w.batch.Records[fault.Row]
		faults = append(faults, table.Fault{Record: record, At: int(record.Start), Problem: fault.Problem})
	}
	slices.SortFunc(faults, func(a, b table.Fault) int { return cmp.Compare(a.Record.Start, b.Record.Start) })
	for _, fault := range faults {
		w.result.Rejects = w.text.appendRecord(w.result.Rejects, int(fault.Record.Start), int(fault.Record.End))
		w.result.Rejected++
		if fault.Problem != nil && w.explains() {
			fault.Problem.Line = w.lineAt(fault.At)
			w.result.Problems = append(w.result.Problems, fault.Problem)
		}
	}
	w.block.Faults = faults[:0]
}

// rejectDecoded does the same for a binary table, whose rejected records are
// printed, and numbered in place of lines.
func (w *Worker) rejectDecoded() {
	orderFaults(&w.batch)
	for _, fault := range w.batch.Faults {
		w.result.Rejects = w.appendDecoded(w.result.Rejects, fault.Row)
		w.result.Rejected++
		if fault.Problem != nil && w.explains() {
			fault.Problem.Line = w.decodedLine(fault.Row)
			w.result.Problems = append(w.result.Problems, fault.Problem)
		}
	}
}

// decodedLine returns a record's line in its task, or its number if there are no lines.
func (w *Worker) decodedLine(record int) int64 {
	if lines, ok := w.decoder.(format.LineDecoder); ok {
		_, line := lines.Record(record)
		return line
	}
	return int64(w.firstRecord+record) + 1
}

func (w *Worker) appendDecoded(dst []byte, record int) []byte {
	if lines, ok := w.decoder.(format.LineDecoder); ok {
		text, _ := lines.Record(record)
		return append(dst, text...)
	}
	cells := make([]string, len(w.decoded))
	for i := range w.decoded {
		cells[i] = string(w.decoded[i].AppendCell(nil, record))
	}
	return format.AppendRecord(dst, cells)
}

// Place makes a Problem of a block into one of its input, which has so many
// lines before the block.
func Place(problem *table.Problem, file string, lines int64) *table.Problem {
	if problem.File == "" && problem.Kind != table.BadSetting {
		problem.File = file
		if problem.Line > 0 {
			problem.Line += lines
		}
		problem.Message = strings.ReplaceAll(problem.Message, table.ThisLine, strconv.FormatInt(problem.Line, 10))
	}
	return problem
}
