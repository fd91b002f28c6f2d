package xlsx

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// layout is what a decoder knows of its table.
type layout struct {
	Sheet  string
	Styles styles
	// Strings is a dictionary of all shared strings, if tasks do not bring their own.
	Strings []byte `json:",omitzero"`
	// FirstRow and LastRow are the numbers of the table's rows; LastRow may be zero.
	// Quiet says that the rows after it are another table's.
	FirstRow, LastRow int
	Quiet             bool
	Columns           extent
	// Body, unless every row is kept, is what rows look like in the columns of Shaped.
	Body   *regions.Body `json:",omitzero"`
	Shaped extent
}

func open(files []format.File, o format.Options) (tables []*format.Table, err error) {
	b, err := openBook(files[0], o.Scratch)
	if err != nil {
		return nil, err
	}
	release := func() { b.strings.spool.Close() }
	if tables, err = b.openTables(o); err != nil {
		release()
		return nil, err
	}
	for _, t := range tables {
		t.Close = release
	}
	return tables, nil
}

// openTables opens the sheet that is named, or else each that has cells.
func (b *book) openTables(o format.Options) (tables []*format.Table, err error) {
	if len(b.sheets) == 0 {
		return nil, table.Errorf(table.BadData, "the workbook has no sheet of cells")
	}
	sheets := b.sheets
	if o.Input.Table != "" {
		if sheets, err = b.named(o.Input.Table); err != nil {
			return nil, err
		}
	}
	for _, s := range sheets {
		found, err := b.openSheet(s, o)
		if err != nil {
			return nil, inSheet(err, s.name)
		}
		tables = append(tables, found...)
	}
	if len(tables) == 0 {
		empty, err := b.newTable(layout{Sheet: sheets[0].name, Styles: b.styles, FirstRow: 1, Columns: extent{Width: 1}}, sheets[0], o.Input)
		if err != nil {
			return nil, err
		}
		tables = append(tables, empty)
	}
	tables[0].Guesses = append(tables[0].Guesses, b.stateHidden(tables)...)
	if tables[0].Name != tables[len(tables)-1].Name {
		for _, t := range tables {
			t.Settings.Table = t.Name // the other settings are right only for it
			for i := range t.Guesses {
				if guess := &t.Guesses[i]; guess.Setting != "from-table" {
					guess.Text = fmt.Sprintf("Sheet %q: %s", t.Name, guess.Text)
				}
			}
		}
	}
	return tables, nil
}

// stateHidden names the hidden sheets, and says which of them are among the tables.
func (b *book) stateHidden(tables []*format.Table) []table.Guess {
	converted := map[string]bool{}
	for _, t := range tables {
		converted[t.Name] = true
	}
	var hidden []string
	for _, s := range b.sheets {
		if s.hidden && converted[s.name] {
			hidden = append(hidden, strconv.Quote(s.name)+" (converted)")
		} else if s.hidden {
			hidden = append(hidden, strconv.Quote(s.name)+" (gives no result)")
		}
	}
	if hidden == nil {
		return nil
	}
	return []table.Guess{{Setting: "from-table", Text: "The workbook has hidden sheets: " + strings.Join(hidden, ", ") + "."}}
}

func (b *book) named(name string) ([]sheet, error) {
	names := make([]string, len(b.sheets))
	for i, s := range b.sheets {
		names[i] = s.name
	}
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
	}
	if i < 0 {
		problem := table.Unknown("sheet", name, names)
		problem.Setting = "from-table"
		return nil, problem
	}
	return b.sheets[i : i+1], nil
}

func inSheet(err error, name string) error {
	problem := table.AsProblem(err, table.BadData)
	problem.Message = fmt.Sprintf("sheet %q: %s", name, problem.Message)
	return problem
}

func (b *book) newTable(l layout, s sheet, in recipe.Input) (t *format.Table, err error) {
	// Finding the strings of each task costs the one core that inflates, so a
	// large sheet takes a small table of them along instead.
	const largeSheet, smallTable = 4, 1 // in tasks
	if s.part.Size() > largeSheet*int64(taskBytes) && b.stringBytes <= smallTable*int64(taskBytes) {
		if l.Strings, err = b.strings.appendAll(nil); err != nil {
			return nil, err
		}
	}
	withStrings := l.Strings == nil
	t = &format.Table{
		Name: s.name, Settings: in, Lines: int64(l.FirstRow - 1),
		Columns: table.TextSchema(table.UniqueNames(make([]string, l.Columns.Width))),
		Scan:    func() (format.Scan, error) { return b.scan(s, withStrings), nil },
	}
	t.Layout, err = json.Marshal(l)
	return t, err
}
