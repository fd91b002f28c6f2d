package xlsx

import (
	"encoding/json/v2"
	"fmt"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// mostCells bounds the cells that one task stands for, empty ones among them.
const mostCells = 1 << 27

const noSlot = -1

// decoder reads all of a task into its grid, and then deals the rows to Batches.
type decoder struct {
	layout
	grid
	shared dictionary
	closed bool
	// known has the names of the Setup's columns, and slots, for each of the
	// sheet's columns that has been met, its index there or among the newNames, from 1.
	known    []string
	slots    []int32
	newNames []string
	ordinary ordinaryRows

	task    []byte // until it is read
	waiting []gridRow
	columns []table.Column
}

func newDecoder(setup format.Setup) (format.Decoder, error) {
	d := &decoder{known: setup.Columns.Names(), closed: setup.Closed}
	if err := json.Unmarshal(setup.Layout, &d.layout); err != nil {
		return nil, err
	}
	d.styles = d.Styles
	if d.Strings != nil {
		d.shared.reset(d.Strings)
	}
	return d, nil
}

func (d *decoder) Reset(task []byte) { d.task, d.waiting, d.newNames = task, nil, nil }

func (d *decoder) NewNames() []string { return d.newNames }

func (d *decoder) Next(b *table.Batch) (bool, error) {
	if d.task != nil {
		if err := d.readTask(&b.Tallies); err != nil {
			return false, inSheet(err, d.Sheet)
		}
	}
	if len(d.waiting) == 0 {
		return false, nil
	}
	d.fill(b)
	return true, nil
}

func (d *decoder) readTask(tallies *table.Tallies) error {
	d.clear()
	t, err := d.read(d.task, d.FirstRow, &d.shared)
	d.task = nil
	if err != nil {
		return err
	}
	if d.LastRow > 0 {
		before := len(d.rows)
		d.rows = slices.DeleteFunc(d.rows, func(row gridRow) bool { return row.number > d.LastRow })
		if !d.Quiet {
			text := fmt.Sprintf("Rows of sheet %q that are left out below row %d: %s.", d.Sheet, d.LastRow, table.Count)
			tallies.Add(table.Guess{Setting: "last-line", Text: text}, int64(before-len(d.rows)))
		}
	}
	if d.Body != nil {
		if err := d.judge(t.last, tallies); err != nil {
			return err
		}
	}
	height := d.placeColumns()
	if width := len(d.known) + len(d.newNames); height*width > mostCells {
		problem := table.Errorf(table.Limit, "a few cells up to row %d span %d rows of %d columns, which is past the limit of %d million empty cells",
			d.rows[len(d.rows)-1].number, height, width, mostCells/1_000_000)
		problem.Remedy = "delete the stray cells far from the table"
		return problem
	}
	d.data, d.waiting = slices.Grow(d.data, 32), d.rows // writers read whole words
	return nil
}

// placeColumns gives a slot to each column with a cell, and returns the rows' height with their gaps.
func (d *decoder) placeColumns() (height int) {
	own := d.Columns
	right := own.Left + own.Width
	d.slots = append(d.slots[:0], make([]int32, right)...)
	for _, row := range d.rows {
		height += row.gap + 1
		if row.leftOut {
			continue
		}
		for _, c := range d.cellsOf(row) {
			if int(c.column) < own.Left {
				d.slots[c.column] = noSlot
			}
			right = max(right, int(c.column)+1)
		}
	}
	for i := range own.Width {
		d.slots[own.Left+i] = int32(i + 1)
	}
	if right > len(d.slots) || slices.Contains(d.slots, noSlot) {
		d.slots = append(d.slots, slices.Repeat([]int32{noSlot}, right-len(d.slots))...)
		d.placeLate()
	}
	return height
}

// placeLate names the columns outside the head's. Those on the right get the
// names that they would have had from the start, and those on the left their letters.
func (d *decoder) placeLate() {
	own := d.Columns
	names := table.UniqueNames(append(d.known[:own.Width:own.Width], make([]string, len(d.slots)-own.Left-own.Width)...))
	known := make(map[string]int, len(d.known))
	for i, name := range d.known {
		known[name] = i + 1
	}
	for column, slot := range d.slots {
		if slot != noSlot {
			continue
		}
		name := string(appendColumnName([]byte("column_"), column))
		if column >= own.Left {
			name = names[column-own.Left]
		}
		for known[name] > 0 && known[name] <= own.Width {
			name += "_"
		}
		if known[name] > 0 {
			d.slots[column] = int32(known[name])
		} else if !d.closed {
			d.newNames = append(d.newNames, name)
			d.slots[column] = int32(len(d.known) + len(d.newNames))
		}
	}
}

// fill makes a Batch of the next rows, with an empty one for each that the sheet lacks.
func (d *decoder) fill(b *table.Batch) {
	width := len(d.known) + len(d.newNames)
	most, taken := table.BatchRows(width), 0
	for b.Rows = 0; b.Rows < most && taken < len(d.waiting); taken++ {
		b.Rows += d.waiting[taken].gap + 1
	}
	b.Rows = min(b.Rows, most)
	d.emptyColumns(width, b.Rows)
	columns, slots := d.columns, d.slots
	for at := 0; at < b.Rows; at++ {
		row := &d.waiting[0]
		at += row.gap
		if at >= b.Rows {
			row.gap = at - b.Rows
			break
		}
		d.waiting = d.waiting[1:]
		if row.leftOut {
			b.Drop(at)
			b.Notes++
		}
		for _, c := range d.cellsOf(*row) {
			if int(c.column) >= len(slots) || slots[c.column] <= 0 {
				continue
			}
			if c.uncalculated {
				b.Tallies.Add(uncalculated(d.Sheet, c), 1)
			}
			column := &columns[slots[c.column]-1]
			column.Spans[at], column.Literal[at], column.Null[at] = c.Span, c.literal, c.Start == c.End
		}
	}
	b.Columns = append(b.Columns[:0], columns...)
	for i := range b.Columns {
		if column := &b.Columns[i]; !slices.Contains(column.Null, true) {
			column.Null = nil
		}
	}
}

func (d *decoder) emptyColumns(width, rows int) {
	d.columns = slices.Grow(d.columns[:0], width)[:width]
	for i := range d.columns {
		c := &d.columns[i]
		if i < len(d.known) {
			c.Name = d.known[i]
		} else {
			c.Name = d.newNames[i-len(d.known)]
		}
		c.Data = d.data
		c.Spans, c.Literal = append(c.Spans[:0], make([]table.Span, rows)...), append(c.Literal[:0], make([]bool, rows)...)
		c.Null = slices.Grow(c.Null[:0], rows)[:rows]
		for row := range c.Null {
			c.Null[row] = true
		}
	}
}

func uncalculated(sheet string, c cell) table.Guess {
	what := "have no stored result, and so give empty cells"
	if c.Start < c.End {
		what = "store 0, and seem never to have been calculated"
	}
	return table.Guess{Text: fmt.Sprintf("Formulas in column %s of sheet %q that %s: %s. A spreadsheet program stores the results when it saves the workbook.",
		appendColumnName(nil, int(c.column)), sheet, what, table.Count)}
}
