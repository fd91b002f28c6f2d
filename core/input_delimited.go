package core

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"rowmill/core/block"
	"rowmill/core/delimited"
	"rowmill/core/recipe"
	"rowmill/core/table"
)

// openDelimited finds the dialect, the header and the first row.
func (j *job) openDelimited(in *input, h *head) error {
	const enoughLines = 8 // to tell a dialect by
	if !h.whole && table.CountLines(h.text) < enoughLines && len(h.text) < j.Resources.RecordBytes/16 {
		return errShort
	}
	stated := in.settings
	stated.Format = cmp.Or(stated.Format, "delimited")
	settings, guesses, err := delimited.Sniff(h.text, h.whole, stated)
	if err != nil {
		return err
	}
	top, err := delimited.ReadTop(settings, h.text, h.whole)
	if err != nil {
		return err
	}
	if top == nil {
		return errShort
	}
	width, labels, err := j.nameColumns(settings, top)
	if err != nil {
		return err
	}
	in.settings, in.guesses = settings, append(in.guesses, guesses...)
	in.labels, in.columns = labels, table.TextSchema(table.UniqueNames(append(slices.Clone(labels), make([]string, width-len(labels))...)))
	in.skipped = Skipped{Titles: int64(top.Titles), Comments: int64(top.Comments), Blank: int64(top.Blank)}
	in.startAt(h, top.End)

	// Lines that a setting skips will be skipped again when the rejects are fed back.
	from := top.HeaderStart
	if stated.SkipLines != nil {
		from = 0
	}
	in.rejectsHead = append(bytes.Clone(h.mark), h.raw[h.rawLen(from):h.rawLen(top.End)]...)
	return nil
}

// nameColumns returns the table's width, and its names if it has any.
func (j *job) nameColumns(settings recipe.Input, top *delimited.Top) (width int, labels []string, err error) {
	labels, width = top.Header, cmp.Or(settings.Width, max(len(top.Header), top.FirstWidth*boolToInt(top.Header == nil)))
	named := len(top.Header)
	for named > 0 && top.Header[named-1] == "" {
		named--
	}
	switch names := settings.Names; {
	case settings.Format == "lines":
		width = 1
	case len(names) > 0 && top.Header != nil && (named > len(names) || len(top.Header) < len(names)):
		return 0, nil, &Problem{
			Kind: table.BadData, Line: int64(top.HeaderLine), Setting: "names",
			Message: fmt.Sprintf("%d columns are named, but the header has %d", len(names), len(top.Header)),
			Remedy:  "name every column in order, and check the delimiter",
		}
	case len(names) > 0:
		labels, width = names, max(len(names), j.Recipe.Input.Width)
	default:
		width = max(width, named)
	}
	if converter := j.Recipe.Converter; converter != nil && settings.Commons != nil {
		width = max(width, block.ColumnsUsed(converter))
	}
	if max(width, top.FirstWidth) > table.MaxColumns {
		problem := table.Errorf(table.Limit, "the table is wider than the limit of %d columns", table.MaxColumns)
		problem.Remedy = "check the delimiter and the line ends"
		return 0, nil, problem
	}
	if i := slices.IndexFunc(labels, func(name string) bool { return !utf8.ValidString(name) }); i >= 0 {
		return 0, nil, &Problem{
			Kind: table.BadData, Line: int64(top.HeaderLine), Column: i + 1, Setting: "encoding",
			Message: fmt.Sprintf("the header's %q has a byte that does not decode", table.Excerpt([]byte(labels[i]))),
			Remedy:  "mend the byte, or name the file's encoding with --encoding",
		}
	}
	if labels == nil {
		return max(width, 1), nil, nil
	}
	width = max(width, 1)
	return width, append(slices.Clone(labels), make([]string, max(width-len(labels), 0))...)[:width], nil
}
