package xlsx

import (
	"bytes"
	"slices"

	"rowmill/core/internal/regions"
)

// grid is the rows of some tasks that have values.
type grid struct {
	rowReader
	rows []gridRow
	own  dictionary // of a task
	// texts is room for the cells of one row.
	texts [][]byte
}

type gridRow struct {
	number int
	// gap counts the empty rows before it.
	gap        int
	start, end int // in the grid's cells
	// leftOut marks a row that is not the table's.
	leftOut bool
}

func (g *grid) clear() { g.rows, g.cells, g.data = g.rows[:0], g.cells[:0], g.data[:0] }

// read adds a task's rows from a number on. shared has the strings that the task does not.
func (g *grid) read(task []byte, firstRow int, shared *dictionary) (trailer, error) {
	xml, strings, t := splitTask(task)
	g.cursor, g.number, g.strings = cursor{xml: xml}, t.before, shared
	if len(strings) > 0 {
		g.own.reset(strings)
		g.strings = &g.own
	}
	begun, filled := t.filled >= firstRow, max(t.filled, firstRow-1)
	for {
		start := len(g.cells)
		if more, err := g.nextRow(); !more {
			return t, err
		}
		begun = begun || g.number >= firstRow
		if !begun {
			g.cells = g.cells[:start]
		} else if g.filled {
			g.rows, filled = append(g.rows, gridRow{number: g.number, gap: max(g.number-filled-1, 0), start: start, end: len(g.cells)}), g.number
		}
	}
}

func (g *grid) cellsOf(row gridRow) []cell { return g.cells[row.start:row.end] }

// extent is a run of a sheet's columns, which count from 0.
type extent struct{ Left, Width int }

// extentOf returns the columns from the first to the last in which rows have cells.
func (g *grid) extentOf(rows []gridRow) extent {
	left, right := sheetColumns, 0
	for _, row := range rows {
		for _, c := range g.cellsOf(row) {
			left, right = min(left, int(c.column)), max(right, int(c.column)+1)
		}
	}
	return extent{min(left, right), max(right-left, 0)}
}

// textsOf returns a row's cells in an extent, which are valid until the next call.
func (g *grid) textsOf(row gridRow, e extent) [][]byte {
	g.texts = slices.Grow(g.texts[:0], e.Width)[:e.Width]
	clear(g.texts)
	for _, c := range g.cellsOf(row) {
		if at := int(c.column) - e.Left; at >= 0 && at < e.Width {
			g.texts[at] = g.data[c.Start:c.End]
		}
	}
	return g.texts
}

func (g *grid) stringsOf(row gridRow, e extent) []string {
	cells := make([]string, e.Width)
	for i, text := range g.textsOf(row, e) {
		cells[i] = string(text)
	}
	return cells
}

// shape returns rows as package regions looks at them.
func (g *grid) shape(rows []gridRow, e extent) []*regions.Row {
	shaped := make([]*regions.Row, len(rows))
	for i, row := range rows {
		cells := g.textsOf(row, e)
		shaped[i] = regions.NewRow(bytes.TrimRight(bytes.Join(cells, []byte{','}), ","), cells)
		shaped[i].Line, shaped[i].AfterBlank = row.number-1, row.gap > 0
	}
	return shaped
}
