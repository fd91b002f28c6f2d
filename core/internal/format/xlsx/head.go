package xlsx

import (
	"cmp"
	"fmt"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// head is the first rows of a sheet that have cells.
type head struct {
	grid
	// ended says that they are all.
	ended bool
}

func (b *book) readHead(s sheet, in recipe.Input) (*head, error) {
	const enoughRows, enoughBytes = 2000, 8 << 20
	h, sc := &head{grid: grid{rowReader: rowReader{styles: b.styles}}}, b.scan(s, true)
	var task []byte
	for !h.ended && len(h.rows) < enoughRows && len(h.data)+16*len(h.cells) < enoughBytes {
		var err error
		if task, err = sc.Next(task[:0]); err != nil {
			return nil, err
		}
		t, err := h.read(task, recipe.Or(in.SkipLines, 0)+1, nil)
		if err != nil {
			return nil, err
		}
		h.rows = slices.DeleteFunc(h.rows, func(row gridRow) bool {
			past := in.LastLine > 0 && row.number > in.LastLine
			t.last = t.last || past
			return past || row.start == row.end
		})
		h.ended = t.last
	}
	if len(h.rows) > enoughRows {
		h.rows, h.ended = h.rows[:enoughRows], false
	}
	return h, nil
}

// openSheet returns the table of a sheet, or none if it is empty. Where another
// header follows in the head, each section is a table, and all have one name.
func (b *book) openSheet(s sheet, o format.Options) (tables []*format.Table, err error) {
	in := o.Input
	if footer := recipe.Or(in.FooterLines, 0); footer > 0 {
		last, err := b.lastRow(s)
		if err != nil || last <= footer {
			return nil, err
		}
		in.LastLine = min(cmp.Or(in.LastLine, last), last-footer)
	}
	h, err := b.readHead(s, in)
	if err != nil {
		return nil, err
	}
	output, err := format.Output(o.Recipe.Output.Format)
	if err != nil {
		return nil, err
	}
	verbatim := regions.Verbatim(o.Recipe, output.Write.Typed)
	stated := regions.Stated{Top: in.SkipLines != nil, Header: in.Header, HeaderRows: in.HeaderRows, AllRows: recipe.Is(in.AllRows)}
	for rows, titles := h.rows, 0; len(rows) > 0; {
		sec := h.findSection(rows, titles, stated, verbatim)
		if question := sec.Question(sec.shaped); question != nil && !verbatim {
			return nil, question
		}
		l := sec.layout(in)
		l.Sheet, l.Styles, l.Columns.Width = s.name, b.styles, max(l.Columns.Width, len(in.Names), in.Width, o.ColumnsUsed)
		t, err := b.newTable(l, s, o.Input)
		if err == nil {
			err = sec.describe(t, l.Columns)
		}
		if err != nil {
			return nil, err
		}
		tables = append(tables, t)
		if len(tables) > 1 {
			text := fmt.Sprintf("Row %d names the columns anew: %s.", rows[sec.Top].number, sec.shaped[sec.Top].Quote())
			t.Settings, t.Guesses = tables[0].Settings, append(t.Guesses, table.Guess{Setting: "all-rows", Text: text})
		}
		if sec.Next == 0 {
			break
		}
		rows, titles, stated = rows[sec.End:], sec.Next-sec.End, regions.Stated{Top: true, Header: new(true)}
	}
	return tables, nil
}

// section is a header and its rows, within some rows of a head.
type section struct {
	*head
	regions.Layout
	rows     []gridRow
	shaped   []*regions.Row
	shapedIn extent
	// verbatim keeps the rows under the names, and keepsAll those under the header block.
	verbatim, keepsAll bool
}

// findSection looks under so many rows that are known to be titles.
func (h *head) findSection(rows []gridRow, titles int, stated regions.Stated, verbatim bool) *section {
	s := &section{head: h, rows: rows, shapedIn: h.extentOf(rows), verbatim: verbatim, keepsAll: verbatim || stated.AllRows}
	s.shaped = h.shape(rows, s.shapedIn)
	s.Layout = regions.Find(s.shaped[titles:], h.ended, stated)
	for _, index := range []*int{&s.Units, &s.Next} {
		if *index > 0 {
			*index += titles
		}
	}
	s.Top, s.First, s.End = s.Top+titles, s.First+titles, s.End+titles
	if s.keepsAll {
		s.End, s.Next = len(rows), 0
	}
	if verbatim && stated.HeaderRows == 0 {
		s.First = min(s.First, s.Top+1)
	}
	return s
}

func (s *section) layout(in recipe.Input) layout {
	l := layout{FirstRow: s.rows[s.Top].number, LastRow: in.LastLine, Shaped: s.shapedIn, Columns: s.extentOf(s.rows[s.Top:max(s.End, s.Top+1)])}
	if s.First > s.Top {
		l.FirstRow = s.rows[s.First-1].number + 1
	} else if in.SkipLines != nil {
		l.FirstRow = *in.SkipLines + 1
	}
	if in.Width >= l.Columns.Left+l.Columns.Width { // so it counts from column A
		l.Columns = extent{Width: in.Width}
	}
	if s.Next > 0 {
		l.LastRow, l.Quiet = s.rows[s.End-1].number, true
	}
	s.Body.NoFooter = l.LastRow > 0 || in.FooterLines != nil
	if !s.keepsAll {
		l.Body = &s.Body
	}
	return l
}

// describe gives a table what stands above its rows.
func (s *section) describe(t *format.Table, columns extent) error {
	top := s.rows[s.Top]
	t.Guesses, t.Preamble = s.Guesses(s.shaped, s.verbatim), regions.Lines(s.shaped[:s.Top])
	t.Skipped = table.Skipped{Titles: int64(s.Top), Notes: int64(max(s.First-s.Top-1, 0))}
	t.Settings.SkipLines, t.Settings.Header = cmp.Or(t.Settings.SkipLines, new(top.number-1)), new(s.Header)
	if s.Header {
		t.Labels = s.stringsOf(top, columns)
	}
	if s.First > s.Top+1 && !s.verbatim {
		t.Labels = regions.JoinNames(t.Labels, s.stringsOf(s.rows[s.Top+1], columns))
	}
	if names := t.Settings.Names; len(names) > 0 {
		if slices.ContainsFunc(t.Labels[min(len(names), len(t.Labels)):], func(label string) bool { return label != "" }) {
			return &table.Problem{
				Kind: table.BadData, Line: int64(top.number), Setting: "names", Remedy: "name every column in order",
				Message: fmt.Sprintf("%d columns are named, but the header has %d", len(names), len(t.Labels)),
			}
		}
		t.Labels = append(slices.Clone(names), make([]string, columns.Width-len(names))...)
	}
	if t.Labels != nil {
		t.Columns = table.TextSchema(table.UniqueNames(t.Labels))
	}
	if s.Units > 0 {
		t.Units = regions.Units(s.stringsOf(s.rows[s.Units], columns))
		t.Guesses = append(t.Guesses, regions.StateUnits(t.Columns.Names(), t.Units)...)
	}
	var tallies table.Tallies
	for _, row := range s.rows[:s.First] {
		for _, c := range s.cellsOf(row) {
			if c.uncalculated {
				tallies.Add(uncalculated(t.Name, c), 1)
			}
		}
	}
	t.Guesses = append(t.Guesses, tallies.Guesses()...)
	return nil
}
