package delimited

import (
	"bytes"
	"slices"

	"rowmill/core/recipe"
)

const (
	shapedRows    = 250 // rows whose values are looked at
	shapedColumns = 48
	leastRows     = 60 // read even past a trial's bytes
	// mostUnclosed ends a trial, since each such quote is a search to the end.
	mostUnclosed = 16
)

// trialReach bounds a trial.
type trialReach struct{ rows, bytes int }

var (
	shortReach = trialReach{shapedRows, 32 << 10} // to compare delimiters
	longReach  = trialReach{2000, 256 << 10}      // to settle the rest
)

// sniffedRow is what is kept of a record that is not blank.
type sniffedRow struct {
	raw        []byte
	line       int // from 0
	afterBlank bool
	broken     bool // by its quoting; it then counts as one text
	width      int
	used       int // fields up to the last that is not empty
	filled     int // fields with more than spaces
	quoted     int

	// The rest is known for the first shapedRows and shapedColumns.
	shapes []cellShape
	miscut bool
	echoes bool // a text follows itself, as names seldom do
	// spacedAfter and spacedBefore say that every delimiter has a space there.
	spacedAfter, spacedBefore bool
	years                     uint64 // a bit for each column that could hold one
	// steps counts the numbers, if they are whole and evenly spaced.
	steps int
}

// dialectTrial is the start of a file as one dialect reads it.
type dialectTrial struct {
	settings recipe.Input
	rows     []sniffedRow
	sawAll   bool // rows reach the end of the input
	partial  bool // the head ends inside the first record
	width    int  // of the rows that hold most of the fields
	top      int  // the table's first row; those above are titles
	named    bool // that row has words where the rows below have typed values
}

// try reads the text with settings whose characters are all set. It returns
// nil if they contradict each other.
func (s *sniffer) try(settings recipe.Input, reach trialReach) *dialectTrial {
	d, err := NewDialect(settings)
	if err != nil {
		return nil
	}
	t := &dialectTrial{settings: settings}
	t.scan(d, s.text, s.whole, reach)
	if len(t.rows) == 0 && !s.whole {
		t.scan(d, s.text, true, reach)
		t.sawAll, t.partial = false, len(t.rows) <= 1
	}
	t.width = commonWidth(t.rows)
	if s.stated.SkipLines == nil && recipe.Or(s.stated.Header, true) {
		t.top = findTableTop(t.shaped(), t.width)
	}
	if rows := t.shaped()[t.top:]; len(rows) > 1 {
		t.named = newColumnProfile(rows[1:]).names(&rows[0])
	}
	return t
}

func (t *dialectTrial) shaped() []sniffedRow { return t.rows[:min(len(t.rows), shapedRows)] }

func (t *dialectTrial) scan(d Dialect, text []byte, final bool, reach trialReach) {
	var shapes []cellShape
	line, unclosed, afterBlank := 0, 0, false
	t.rows = make([]sniffedRow, 0, min(reach.rows, len(text)/2+1))
	for record := range Records(d, text, final) {
		if len(t.rows) == reach.rows || len(t.rows) >= leastRows && record.Start > reach.bytes || unclosed == mostUnclosed {
			return
		}
		row := sniffedRow{raw: text[record.Start:record.End], line: line, afterBlank: afterBlank}
		line += record.Lines
		switch record.Kind {
		case Blank, Comment:
			afterBlank = true
			continue
		case Row:
			row.count(&record)
			if len(t.rows) < shapedRows {
				shapes = row.shape(&record, shapes, len(text))
			}
		case Unclosed:
			unclosed++
			fallthrough
		default:
			row.broken, row.width, row.used, row.filled = true, 1, 1, 1
		}
		afterBlank = row.filled == 0
		t.rows = append(t.rows, row)
	}
	t.sawAll = final
}

func (r *sniffedRow) count(record *Record) {
	r.width, r.quoted = record.Width, record.Quoted
	for i := range record.Fields {
		if cell := record.Field(i); len(cell) > 0 {
			r.used = i + 1
			if len(trimBlanks(cell)) > 0 {
				r.filled++
			}
		}
	}
	if r.used == len(record.Fields) {
		r.used = r.width // Fields stops at the limit
	}
}

// shape looks at the row's values, and keeps their shapes at the end of store.
func (r *sniffedRow) shape(record *Record, store []cellShape, textSize int) []cellShape {
	first := len(store)
	r.spacedAfter, r.spacedBefore = r.width > 1, r.width > 1
	var last, step int
	var lastText []byte
	var anySpaced, anyTight bool
	for i, span := range record.Fields[:min(len(record.Fields), shapedColumns)] {
		field := record.Field(i)
		cell := trimBlanks(field)
		shape := shapeOf(cell)
		store = append(store, shape)

		// Only a value that was unescaped lies past the text.
		start, moved := int(span.Start), int(span.Start) >= textSize && len(field) > 0
		quoted := moved || r.quoted > 0 && start > 0 && (record.Data[start-1] == '"' || record.Data[start-1] == '\'')
		r.miscut = r.miscut || shape == textShape && !quoted && looksMiscut(cell)
		if i > 0 && !moved && (len(field) > 0 || i < r.width-1) {
			if quoted {
				start--
			}
			// Some writers leave the space out before a quote, which it would hide from most readers.
			spaced := record.Data[start-1] == ' ' || record.Data[start] == ' '
			r.spacedAfter, anySpaced, anyTight = r.spacedAfter && (spaced || quoted), anySpaced || spaced, anyTight || !spaced
		}
		if i < r.width-1 && (len(field) > 0 || i > 0) {
			r.spacedBefore = r.spacedBefore && (quoted || len(field) > 0 && field[len(field)-1] == ' ')
		}
		if shape == textShape {
			r.echoes, lastText = r.echoes || bytes.Equal(cell, lastText), cell
		}
		if !shape.typed() {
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
	r.spacedAfter = r.spacedAfter && (anySpaced || !anyTight)
	r.shapes = store[first:]
	return store
}

// commonWidth returns the width whose repeats hold most fields, so that neither
// many lines of "key,value" nor one long row passes for the table.
func commonWidth(rows []sniffedRow) int {
	repeats := map[int]int{}
	best, most := 1, -1
	for i := range rows {
		if row := &rows[i]; row.width > 1 {
			if weight := repeats[row.width] * row.width; weight > most {
				best, most = row.width, weight
			}
			repeats[row.width]++
		}
	}
	return best
}

// countRows counts the rows of the table, without its titles, that pass a test.
func (t *dialectTrial) countRows(test func(*sniffedRow) bool) int {
	return countSniffed(t.rows[t.top:], test)
}

func countSniffed(rows []sniffedRow, test func(*sniffedRow) bool) int {
	n := 0
	for i := range rows {
		if test(&rows[i]) {
			n++
		}
	}
	return n
}

// faults counts the rows that are broken, or not as wide as the first.
func (t *dialectTrial) faults() int {
	return t.countRows(func(r *sniffedRow) bool { return r.broken || r.width != t.rows[t.top].width })
}

func (t *dialectTrial) dropComments() {
	t.rows = t.rows[:t.top+len(slices.DeleteFunc(t.rows[t.top:], func(r sniffedRow) bool { return r.hashed() }))]
}

func (r *sniffedRow) hashed() bool { return r.raw[0] == '#' }

// wordy reports whether the row reads like a sentence, with so many spaces.
func (r *sniffedRow) wordy(spaces int) bool {
	return bytes.Count(bytes.TrimSpace(r.raw[:min(len(r.raw), 1024)]), []byte{' '}) >= spaces
}
