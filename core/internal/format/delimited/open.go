package delimited

import (
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// open finds the dialect, the header and the first row.
func open(head []byte, whole bool, o format.Options) (*format.Table, error) {
	const enoughLines = 8 // to tell a dialect by
	if !whole && table.CountLines(head) < enoughLines && len(head) < o.MaxRecord/16 {
		return nil, format.ErrShort
	}
	settings, guesses, err := Sniff(head, whole, o.Input)
	if err != nil {
		return nil, err
	}
	top, err := ReadTop(settings, head, whole)
	if err != nil {
		return nil, err
	}
	if top == nil {
		return nil, format.ErrShort
	}
	width, labels, err := nameColumns(settings, top, o)
	if err != nil {
		return nil, err
	}
	t := &format.Table{
		Settings: settings, Guesses: guesses, Labels: labels, Columns: table.TextSchema(table.UniqueNames(padded(labels, width))),
		Skipped:     table.Skipped{Titles: int64(top.Titles), Comments: int64(top.Comments), Blank: int64(top.Blank)},
		HeaderStart: top.HeaderStart, Start: top.End, RejectsExtension: ".csv",
	}
	if o.Input.SkipLines != nil {
		t.HeaderStart = 0 // the setting will skip these lines again when the rejects are fed back
	}
	return t, nil
}

// padded returns so many names, empty ones after those that are given.
func padded(names []string, width int) []string {
	all := make([]string, width)
	copy(all, names)
	return all
}

// nameColumns returns the table's width, and its names if it has any.
func nameColumns(settings recipe.Input, top *Top, o format.Options) (width int, labels []string, err error) {
	labels, width = top.Header, cmp.Or(settings.Width, len(top.Header))
	if top.Header == nil {
		width = cmp.Or(width, top.FirstWidth)
	}
	named := len(top.Header)
	for named > 0 && top.Header[named-1] == "" {
		named--
	}
	switch names := settings.Names; {
	case settings.Format == "lines":
		width = 1
	case len(names) > 0 && top.Header != nil && (named > len(names) || len(top.Header) < len(names)):
		return 0, nil, &table.Problem{
			Kind: table.BadData, Line: int64(top.HeaderLine), Setting: "names",
			Message: fmt.Sprintf("%d columns are named, but the header has %d", len(names), len(top.Header)),
			Remedy:  "name every column in order, and check the delimiter",
		}
	case len(names) > 0:
		labels, width = names, max(len(names), o.Input.Width)
	default:
		width = max(width, named)
	}
	if settings.Commons != nil {
		width = max(width, o.ColumnsUsed)
	}
	if max(width, top.FirstWidth) > table.MaxColumns {
		problem := table.Errorf(table.Limit, "the table is wider than the limit of %d columns", table.MaxColumns)
		problem.Remedy = "check the delimiter and the line ends"
		return 0, nil, problem
	}
	if i := slices.IndexFunc(labels, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return 0, nil, &table.Problem{
			Kind: table.BadData, Line: int64(top.HeaderLine), Column: i + 1, Setting: "encoding",
			Message: fmt.Sprintf("the header's %q has a byte that does not decode", table.Excerpt([]byte(labels[i]))),
			Remedy:  "mend the byte, or name the file's encoding with --encoding",
		}
	}
	width = max(width, 1)
	if labels == nil {
		return width, nil, nil
	}
	return width, padded(labels, width), nil
}

func newReaderFor(setup format.Setup) (table.Reader, error) {
	dialect, err := NewDialect(setup.Recipe.Input)
	if err != nil {
		return nil, err
	}
	return NewReader(dialect, Layout{Schema: setup.Columns, Whole: setup.Whole, Ragged: setup.Ragged, OneLine: setup.OneLine}), nil
}
