package delimited

import (
	"bytes"
	"slices"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

const (
	scoredRows = 250 // rows by which dialects are compared
	leastRows  = 60  // read even past a trial's bytes
	// mostUnclosed ends a trial, since each such quote is a search to the end.
	mostUnclosed = 16
)

// trialReach bounds a trial, past any remarks at the top.
type trialReach struct{ rows, bytes int }

var (
	shortReach = trialReach{scoredRows, 32 << 10} // to compare delimiters
	longReach  = trialReach{2000, 256 << 10}      // to settle the rest
)

// sniffedRow is a record that is not blank, with what it shows of the dialect.
type sniffedRow struct {
	*regions.Row
	start  int // in the trial's text
	quoted int
	miscut bool
	// spacedAfter and spacedBefore say that every delimiter has a space there.
	spacedAfter, spacedBefore bool
}

// dialectTrial is the start of a file as one dialect reads it.
type dialectTrial struct {
	settings recipe.Input
	rows     []sniffedRow
	cells    []*regions.Row // of rows
	regions.Layout
	covered int  // bytes of the text that were read
	sawAll  bool // rows reach the end of the input
	thinned bool // of many rows that are alike, only the first are kept
	used    int  // how far the kept rows are filled, since the last of another width
	partial bool // the head ends inside the first record
	width   int  // of the rows that hold most of the table's fields
	unsure  bool // its backslashes could be data as well
	named   bool // its first row has words where the rows below have typed values
}

// try reads the text with settings whose characters are all set. It returns
// nil if they contradict each other.
func (s *sniffer) try(settings recipe.Input, reach trialReach) *dialectTrial {
	d, err := NewDialect(settings)
	if err != nil {
		return nil
	}
	t := &dialectTrial{settings: settings}
	t.scan(&d, s, s.whole, reach)
	if len(t.rows) == 0 && !s.whole {
		t.scan(&d, s, true, reach)
		t.sawAll, t.partial = false, len(t.rows) <= 1
	}
	in := &s.stated
	t.Layout = regions.Find(t.cells, t.sawAll && !t.thinned, regions.Stated{Top: in.SkipLines != nil, Header: in.Header, HeaderRows: in.HeaderRows, AllRows: recipe.Is(in.AllRows)})
	rows := t.cells[t.Top:t.End]
	t.width = regions.CommonWidth(rows)
	if len(rows) > 1 {
		below := regions.NewProfile(rows[min(max(t.First-t.Top, 1), len(rows)-1):])
		t.named = below.NamedBy(rows[0])
	}
	return t
}

// table returns the rows from the header to the end of the body.
func (t *dialectTrial) table() []sniffedRow { return t.rows[t.Top:t.End] }

// scored returns the first of those.
func (t *dialectTrial) scored() []sniffedRow { return t.rows[t.Top:min(t.End, t.Top+scoredRows)] }

func (t *dialectTrial) scan(d *Dialect, s *sniffer, final bool, reach trialReach) {
	text, records := s.text[:len(s.text):len(s.text)], scanner{Dialect: d}
	records.reset(text, final, table.MaxRecordBytes)
	var shaper probe
	line, counted, alike, unclosed, afterBlank := 0, 0, 0, 0, false
	for pos := 0; pos < len(text); pos = records.End {
		if counted == reach.rows || counted >= leastRows && pos > s.remarks+reach.bytes || unclosed == mostUnclosed {
			return
		}
		records.scan(pos)
		if pos < s.remarks && (records.Lines > 1 || records.Kind == incomplete) {
			records.broken(Unclosed, pos) // a remark's quotes mean nothing
		}
		if records.Kind == incomplete || records.Kind == TooLong {
			return
		}
		row, first := sniffedRow{start: pos}, line
		line, t.covered = line+records.Lines, records.End
		switch records.Kind {
		case Blank, Comment:
			afterBlank = true
			continue
		case Padding, Cut:
			continue
		case Row:
			if afterBlank || records.Width == 1 || !t.continues(&records.Record) {
				alike = 0
			}
			alike++
			if alike > scoredRows && pos >= s.remarks {
				counted, t.thinned = counted+1, true
				continue
			}
			row.Row, row.quoted = shaper.shape(new(regions.Row), &records.Record, text), records.Quoted
			if records.Width > len(records.Fields) { // which stop at the limit
				row.Width, row.Used = records.Width, records.Width
			}
			row.findSigns(&records.Record, len(text))
		default:
			if records.Kind == Unclosed {
				unclosed++
			}
			raw := text[pos:records.End]
			row.Row = &regions.Row{Text: raw, Broken: true, Width: 1, Used: 1, Filled: 1, Cells: [][]byte{raw}, Shapes: []regions.Shape{regions.Empty}}
		}
		row.Line, row.AfterBlank = s.lines+first, afterBlank
		afterBlank = row.Filled == 0
		if len(t.rows) > 0 && row.Width != t.rows[len(t.rows)-1].Width {
			t.used = 0
		}
		t.used = max(t.used, row.Used)
		t.rows, t.cells = append(t.rows, row), append(t.cells, row.Row)
		if pos >= s.remarks {
			counted++
		}
	}
	t.sawAll = final
}

// continues reports whether a record is as wide as the last row, and fills no further column.
func (t *dialectTrial) continues(record *Record) bool {
	return len(t.rows) > 0 && record.Width == t.rows[len(t.rows)-1].Width &&
		!slices.ContainsFunc(record.Fields[min(t.used, len(record.Fields)):], func(field table.Span) bool { return field.End > field.Start })
}

// findSigns looks for spaces around the delimiters, and for values that are cut wrongly.
func (r *sniffedRow) findSigns(record *Record, textSize int) {
	r.spacedAfter, r.spacedBefore = r.Width > 1, r.Width > 1
	var anySpaced, anyTight bool
	for i, cell := range r.Cells {
		// Only a value that was unescaped lies past the text.
		field, start := record.Field(i), int(record.Fields[i].Start)
		moved := start >= textSize && (len(field) > 0 || i < r.Width-1)
		quoted := moved || r.quoted > 0 && start > 0 && (record.Data[start-1] == '"' || record.Data[start-1] == '\'')
		r.miscut = r.miscut || r.Shapes[i] == regions.Text && !quoted && looksMiscut(cell)
		if i > 0 && !moved && (len(field) > 0 || i < r.Width-1) {
			if quoted {
				start--
			}
			// Some writers leave the space out before a quote, which it would hide from most readers.
			spaced := record.Data[start-1] == ' ' || record.Data[start] == ' '
			r.spacedAfter, anySpaced, anyTight = r.spacedAfter && (spaced || quoted), anySpaced || spaced, anyTight || !spaced
		}
		if i < r.Width-1 && (len(field) > 0 || i > 0) {
			r.spacedBefore = r.spacedBefore && (quoted || len(field) > 0 && field[len(field)-1] == ' ')
		}
	}
	r.spacedAfter = r.spacedAfter && (anySpaced || !anyTight)
}

// looksMiscut reports whether unquoted text seems to be several values, or a
// piece of one, as it is when the wrong delimiter is tried.
func looksMiscut(cell []byte) bool {
	const enough = 192
	cell = cell[:min(len(cell), enough)]
	open := 0
	for i, b := range cell {
		switch b {
		case '\t', ';', '|':
			return true
		case ',':
			if i+1 == len(cell) || cell[i+1] != ' ' {
				return true
			}
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		}
	}
	return open != 0
}

// countRows counts the rows of the table that pass a test.
func (t *dialectTrial) countRows(test func(*sniffedRow) bool) int {
	return countSniffed(t.table(), test)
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
	return t.countRows(func(r *sniffedRow) bool { return r.Broken || r.Width != t.rows[t.Top].Width })
}

// line returns the row's text without the spaces around it.
func (r *sniffedRow) line() []byte { return bytes.TrimSpace(r.Text) }
