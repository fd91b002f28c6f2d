package block

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/delimited"
	"rowmill/core/table"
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
	for row := range b.Rows {
		line := w.task.Lines + int64(b.First+row) + 1 // a TsFile has only rows
		if w.plan.Series == nil {
			line = w.task.Lines + w.lineAt(int(b.Records[row].End)-1)
		}
		b.Lines = append(b.Lines, line)
	}
}

// Locate returns the line of the Block on which a row of the watched Batch
// starts, and appends its record to dst as a rejected one. It is for AsRead.
func (w *Worker) Locate(dst []byte, row int) (line int64, record []byte) {
	if w.plan.Series != nil {
		return int64(w.batch.First+row) + 1, appendRow(dst, w.batch.Columns, row)
	}
	span := w.batch.Records[row]
	return w.lineAt(int(span.Start)), w.text.appendRecord(dst, int(span.Start), int(span.End))
}

// rejectRecords moves the faults of the reader and of the Batch to the Result.
func (w *Worker) rejectRecords() {
	faults := w.block.Faults
	for _, fault := range w.batch.Faults {
		record := w.batch.Records[fault.Row]
		faults = append(faults, table.Fault{Record: record, At: int(record.Start), Problem: fault.Problem})
	}
	slices.SortFunc(faults, func(a, b table.Fault) int { return cmp.Compare(a.Record.Start, b.Record.Start) })
	for _, fault := range faults {
		w.result.Rejects = w.text.appendRecord(w.result.Rejects, int(fault.Record.Start), int(fault.Record.End))
		if w.result.Rejected++; fault.Problem != nil && w.explains() {
			fault.Problem.Line = w.lineAt(fault.At)
			w.result.Problems = append(w.result.Problems, fault.Problem)
		}
	}
	w.block.Faults = faults[:0]
}

// rejectRows does the same for a TsFile, whose rejected rows are written as CSV
// and numbered in place of lines.
func (w *Worker) rejectRows(read []table.Column) {
	b := &w.batch
	slices.SortFunc(b.Faults, func(a, b table.RowFault) int { return cmp.Compare(a.Row, b.Row) })
	for _, fault := range b.Faults {
		w.result.Rejects = appendRow(w.result.Rejects, read, fault.Row)
		if w.result.Rejected++; fault.Problem != nil && w.explains() {
			fault.Problem.Line = int64(b.First+fault.Row) + 1
			w.result.Problems = append(w.result.Problems, fault.Problem)
		}
	}
	w.result.Lines = w.result.Rows
}

func appendRow(dst []byte, columns []table.Column, row int) []byte {
	cells := make([]string, len(columns))
	for i := range columns {
		cells[i] = string(columns[i].AppendCell(nil, row))
	}
	return delimited.AppendRecord(dst, cells)
}

// Place makes a Problem of a block into one of its input, which has so many
// lines before the block.
func Place(problem *table.Problem, file string, lines int64) *table.Problem {
	if problem.File == "" && problem.Kind != table.BadSetting {
		if problem.File = file; problem.Line > 0 {
			problem.Line += lines
		}
		problem.Message = strings.ReplaceAll(problem.Message, table.ThisLine, strconv.FormatInt(problem.Line, 10))
	}
	return problem
}
