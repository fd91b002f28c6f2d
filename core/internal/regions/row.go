// Package regions finds the table among rows of cells, whether they are the
// lines of a text or the rows of a sheet. A file has up to four regions:
//
//	preamble      titles, remarks, settings, a small table about the site
//	header block  the names, then units, aggregations or a rule
//	body          rows, with gaps where a logger restarts
//	footer        legends, totals, a count of rows
//
// Each row is held against what the body's columns look like. Find does that
// for the start of a file, and Body.Judge for a gap at any depth. A row that is
// left out is lost, so in doubt it stays in the body.
package regions

import (
	"bytes"
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// ShapedColumns is how many of a row's cells are looked at.
const ShapedColumns = 48

// Row is what is kept of a row that is not blank.
type Row struct {
	// Text is the row as it is written.
	Text []byte
	// Line counts from 0.
	Line       int
	AfterBlank bool
	// Broken says that the row could not be split. It then counts as one text.
	Broken bool
	// Width counts the cells, Used those up to the last that is not empty, and
	// Filled those with more than spaces.
	Width, Used, Filled int
	// Cells has the first ShapedColumns, without the spaces around them.
	Cells  [][]byte
	Shapes []Shape

	echoes bool   // a text follows itself, as names seldom do
	years  uint64 // a bit for each column that could hold one
	steps  int    // counts the numbers, if they are whole and evenly spaced
}

// NewRow borrows a row's cells, and its text if it has one.
func NewRow(text []byte, cells [][]byte) *Row {
	r := new(Row)
	r.Set(text, cells)
	return r
}

// Set makes the Row another, and keeps its memory.
func (r *Row) Set(text []byte, cells [][]byte) {
	shaped := min(len(cells), ShapedColumns)
	*r = Row{Text: text, Width: len(cells), Cells: slices.Grow(r.Cells[:0], shaped), Shapes: slices.Grow(r.Shapes[:0], shaped)}
	for i, cell := range cells {
		if len(cell) > 0 {
			r.Used = i + 1
		}
		cell = Trim(cell)
		if len(cell) > 0 {
			r.Filled++
		}
		if i < shaped {
			r.Cells, r.Shapes = append(r.Cells, cell), append(r.Shapes, ShapeOf(cell))
		}
	}
	if text == nil {
		r.Text = bytes.Join(cells[:r.Used], []byte{'\t'})
	}
	r.findPatterns()
}

func (r *Row) findPatterns() {
	var last, step int
	var lastText []byte
	for i, cell := range r.Cells {
		if r.Shapes[i] == Text {
			r.echoes, lastText = r.echoes || bytes.Equal(cell, lastText), cell
		}
		if !r.Shapes[i].Typed() {
			continue
		}
		value, whole := wholeNumber(cell)
		if whole && 1800 <= value && value <= 2100 {
			r.years |= 1 << i
		}
		switch {
		case !whole, r.steps < 0, r.steps == 1 && value == last, r.steps > 1 && value-last != step:
			r.steps = -1
		default:
			r.steps++
			last, step = value, value-last
		}
	}
}

// Hashed reports whether the row starts as a remark does.
func (r *Row) Hashed() bool { return len(r.Text) > 0 && r.Text[0] == '#' }

// IsRemark reports whether a space, or nothing, follows the row's hash.
func (r *Row) IsRemark() bool {
	return r.Hashed() && (len(r.Text) == 1 || r.Text[1] == ' ' || r.Text[1] == '\r' || r.Text[1] == '\n')
}

// HasMarkCell reports whether the first cell only marks the names after it: a
// hash, or the "#Fields:" of the W3C's extended log format.
func (r *Row) HasMarkCell() bool {
	return r.Hashed() && isOneOf(r.Cells[0], "#", "#fields", "#fields:")
}

// Wordy reports whether the row reads like a sentence, with so many spaces.
func (r *Row) Wordy(spaces int) bool {
	return bytes.Count(bytes.TrimSpace(r.Text[:min(len(r.Text), 1024)]), []byte{' '}) >= spaces
}

func (r *Row) typedCells() int { return count(r.Shapes, Shape.Typed) }

func (r *Row) isFilled() bool { return r.Filled > 0 }

// lead is the shape of the first cell.
func (r *Row) lead() Shape {
	if len(r.Shapes) == 0 {
		return Empty
	}
	return r.Shapes[0]
}

// IsRule reports whether the row is a line drawn under names or above a sum.
func (r *Row) IsRule() bool {
	return r.Filled > 0 && bytes.IndexFunc(r.Text, func(c rune) bool { return c > ' ' && !strings.ContainsRune(`-=_:+|,;"`, c) }) < 0 &&
		(bytes.Contains(r.Text, []byte("--")) || bytes.Contains(r.Text, []byte("==")) || bytes.Contains(r.Text, []byte("__")))
}

// IsDistinct reports whether no two of the filled cells are the same.
func (r *Row) IsDistinct() bool {
	for i, cell := range r.Cells {
		if len(cell) > 0 && slices.ContainsFunc(r.Cells[:i], func(other []byte) bool { return bytes.Equal(other, cell) }) {
			return false
		}
	}
	return true
}

// Quote returns the row's text for a message.
func (r *Row) Quote() string {
	return "“" + table.Excerpt(bytes.TrimRight(r.Text, ",;| \t\r\n")) + "”"
}

// Lines returns the text of each row that is filled.
func Lines(rows []*Row) (lines []string) {
	for _, row := range rows {
		if row.Filled > 0 {
			lines = append(lines, strings.ToValidUTF8(string(bytes.TrimRight(row.Text, "\r\n")), "?"))
		}
	}
	return lines
}

func count[T any](items []T, test func(T) bool) int {
	n := 0
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func all[T any](items []T, test func(T) bool) bool { return count(items, test) == len(items) }

// isProse reports whether the row is a sentence that a comma may have cut.
func (r *Row) isProse() bool {
	return r.lead() == Text && r.Wordy(3) && bytes.Contains(r.Text, []byte(", ")) && !bytes.ContainsAny(r.Text, "\"\t;|")
}
