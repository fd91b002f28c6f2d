package table

// Span is the half-open range [Start, End) of a slice.
type Span struct{ Start, End uint32 }

// Column holds one value for each row of a Batch, in the slices that its Type
// names. A null's slot holds zero or an empty Span. Columns may share slices,
// so only the stage that made a slice writes to it.
type Column struct {
	Field
	Null   []bool // empty when no row is null
	Ints   []int64
	Floats []float64
	Data   []byte
	Spans  []Span
	Items  *Column
	Keys   *Column
	// Literal is empty unless a Text column has JSON's kinds. Then true marks
	// the text of a number, boolean, array or object, and false a string.
	Literal []bool
}

// IsNull reports whether the row has no value.
func (c *Column) IsNull(row int) bool { return len(c.Null) != 0 && c.Null[row] }

// Bytes returns a cell of a Text, Bytes or Geometry column.
func (c *Column) Bytes(row int) []byte {
	span := c.Spans[row]
	return c.Data[span.Start:span.End]
}

// Batch is a run of rows, by column. Rejected and filtered rows keep their
// places: stages pass over them, and their cells may hold any valid value.
type Batch struct {
	Rows    int
	Columns []Column
	// Dropped is empty, or marks each row that must not be written.
	Dropped []bool
	// Faults lists the dropped rows that were rejected, in any order.
	Faults []RowFault
	// Notes is how many of the rows that the reader has dropped are notes, and no records.
	Notes int
	// Explain is false once the Report has enough Problems to show.
	Explain bool

	// First is the number of the Block's rows before this Batch.
	First int
	// Origins is empty while each row is the record of the same index. After
	// Reshape it has each row's record.
	Origins []int32
	// Tallies counts what the Report should mention. It lasts for the whole Block.
	Tallies Tallies
	// Records locates each record in its Block's Data, with its line end.
	Records []Span
	// Widths is each record's own count of fields, if records may differ.
	// Cells past it are null.
	Widths []int32
	// Whole is each record as one text, the $0 of expressions, if asked for.
	Whole Column
	// Lines is the line on which each record ends, from 1, if asked for.
	Lines []int64
}

// RowFault is a rejected row of a Batch. Problem is nil unless Explain was set.
type RowFault struct {
	Row     int // the index of its record
	Problem *Problem
}

// Reset empties the Batch for the next rows, and keeps its memory.
func (b *Batch) Reset(explain bool) {
	*b = Batch{Columns: b.Columns[:0], Dropped: b.Dropped[:0], Faults: b.Faults[:0], Lines: b.Lines[:0], Tallies: b.Tallies, Explain: explain}
}

// IsDropped reports whether the row was rejected or filtered out.
func (b *Batch) IsDropped(row int) bool { return len(b.Dropped) != 0 && b.Dropped[row] }

// Drop takes a row out of the result without a fault, as a filter does.
func (b *Batch) Drop(row int) {
	if len(b.Dropped) == 0 {
		b.Dropped = append(b.Dropped, make([]bool, b.Rows)...)
	}
	b.Dropped[row] = true
}

// Reject drops a row for its first fault. It calls explain only if the Report
// will show the Problem, whose File and Line are filled in later.
func (b *Batch) Reject(row int, explain func() *Problem) {
	if b.IsDropped(row) {
		return
	}
	b.Drop(row)
	fault := RowFault{Row: b.Origin(row)}
	if b.Explain {
		fault.Problem = explain()
	}
	b.Faults = append(b.Faults, fault)
}

// BatchRows is how many rows of a width make a Batch that stays in the cache.
func BatchRows(columns int) int { return min(max(32768/max(columns, 1), 8), 1024) }

// Writer prints Batches in a text format. It keeps no state between rows, so
// Blocks can be written anywhere and joined.
type Writer interface {
	// AppendHead appends what a file holds before its first row.
	AppendHead(dst []byte) []byte
	// AppendRows appends each row that is not dropped, and to ends the length
	// of dst after it. It may reject a row that the format cannot hold.
	AppendRows(dst []byte, ends []uint32, b *Batch) ([]byte, []uint32)
	// Joiner is how many bytes at the start of each row separate it from the
	// row before, and so are left out of a file's first row.
	Joiner() int
	// AppendTail appends what closes a file with so many rows.
	AppendTail(dst []byte, rows int64) []byte
}

// Pool runs tasks, which are pure functions of bytes, on other cores.
type Pool interface {
	// Depth is how many unfinished tasks keep every core busy.
	Depth() int
	// Start begins a task, whose bytes it borrows until wait returns. The
	// result is appended to dst. Every wait must be called once.
	Start(task []byte) (wait func(dst []byte) ([]byte, error))
}
