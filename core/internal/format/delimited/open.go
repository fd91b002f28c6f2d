package delimited

import (
	"bytes"
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/format"
	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// open finds the dialect, the header and the first row.
func open(head []byte, whole bool, o format.Options) (*format.Table, error) {
	mayGrow := !whole && len(head) < o.MaxRecord/16
	if mayGrow && isTooShort(head, o.Input) {
		return nil, format.ErrShort
	}
	s := sniffer{stated: o.Input, text: head, whole: whole, verbatim: keepsEveryLine(o.Recipe)}
	if o.Recipe.Converter != nil { // which counts on every line, and on each field's place
		s.stated.BlankLines = cmp.Or(o.Input.BlankLines, "skip")
		s.stated.AllRows, s.stated.RowNames = cmp.Or(o.Input.AllRows, new(true)), cmp.Or(o.Input.RowNames, new(false))
		s.stated.Border, s.stated.Ruler = cmp.Or(o.Input.Border, new(false)), cmp.Or(o.Input.Ruler, new(""))
	}
	settings, trial, err := s.sniff()
	if err != nil {
		return nil, err
	}
	if mayGrow && trial != nil && s.mayBePreamble(trial) {
		return nil, format.ErrShort
	}
	top, err := ReadTop(settings, head, whole)
	if err != nil {
		return nil, err
	}
	if top == nil {
		return nil, format.ErrShort
	}
	t := &format.Table{
		Settings: settings, Guesses: s.guesses, Preamble: preambleOf(head[:top.HeaderStart]),
		Skipped:     table.Skipped{Titles: int64(top.Titles), Comments: int64(top.Comments), Blank: int64(top.Blank), Notes: int64(len(top.Under))},
		HeaderStart: top.HeaderStart, Start: top.End, RejectsExtension: ".csv",
	}
	if trial != nil && len(trial.rows) == 0 && whole && settings.Names == nil && settings.Width == 0 && o.Recipe.Converter == nil {
		t.Start = len(head) // it has no columns either
		return t, nil
	}
	written := top.Header
	if trial != nil && top.Header != nil && len(trial.rows) > 0 {
		top.Header, written = s.cleanNames(trial, top.Header, recipe.Is(settings.RowNames))
	}
	if len(top.Under) > 0 && len(top.Under[0]) <= len(top.Header) {
		top.Header = regions.JoinNames(top.Header, top.Under[0])
	}
	width, labels, err := nameColumns(settings, top, o)
	if err != nil {
		return nil, err
	}
	t.Labels, t.Columns = labels, table.TextSchema(table.UniqueNames(padded(labels, width)))
	if s.verbatim && written != nil && settings.Names == nil {
		t.Labels = padded(written, width)
	}
	if trial != nil && len(trial.rows) > 0 {
		s.readUnits(t, trial, head, whole)
		around := s.surroundings(trial, settings, width)
		if !s.verbatim && o.Recipe.Converter == nil {
			around.Defaults = readAnnotations(t, top.Header)
		}
		if t.Layout, err = json.Marshal(around); err != nil {
			return nil, err
		}
		if trial.Next > 0 {
			t.End = len(head) - len(s.text) + trial.rows[trial.Next].start
		}
	}
	rejects := t.Settings
	rejects.LastLine, rejects.FooterLines, rejects.AllRows = 0, nil, new(true)
	if o.Input.SkipLines != nil {
		t.HeaderStart = 0 // the setting will skip these lines again when the rejects are fed back
	} else if settings.SkipLines != nil {
		rejects.SkipLines = new(0)
	}
	if len(written) > 0 && !s.verbatim && written[0] != top.Header[0] && settings.Names == nil {
		rejects.Names = t.Columns.Names() // without the remarks above it, the header would keep its hash
	}
	t.RejectsSettings = &rejects
	return t, nil
}

// isTooShort reports whether a head has too few lines of the table to tell a dialect by.
func isTooShort(head []byte, in recipe.Input) bool {
	const enoughLines = 8
	rest := afterLines(head, recipe.Or(in.SkipLines, 0))
	if bytes.HasPrefix(rest, []byte("# ")) || bytes.HasPrefix(rest, []byte("##")) || bytes.Contains(rest[:min(len(rest), 4096)], []byte("\n# ")) {
		rest = rest[remarksEnd(rest):]
	}
	return table.CountLines(rest) < enoughLines
}

func keepsEveryLine(r *recipe.Recipe) bool {
	output, err := format.Output(r.Output.Format)
	return err == nil && regions.Verbatim(r, output.Write.Typed)
}

func preambleOf(text []byte) (lines []string) {
	const most = 2000
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if len(lines) == most {
			break
		}
		lines = append(lines, strings.ToValidUTF8(string(line), "?"))
	}
	return lines
}

// cleanNames returns a header's names without the mark of a remark or the spaces that
// align them, and also as they are written. Both have a name for each column.
func (s *sniffer) cleanNames(t *dialectTrial, header []string, rowNames bool) (names, written []string) {
	written, hashed := header, t.rows[t.Top].Hashed()
	if rowNames {
		written = slices.Insert(slices.Clone(header), 0, "")
	} else if s.hashIsACell(t) {
		written, hashed = header[1:], false
	}
	names = slices.Clone(written)
	amongRemarks := t.Top > 0 && t.rows[t.Top-1].Hashed() || t.First > t.Top+1 && t.rows[t.Top+1].Hashed()
	if bare := strings.TrimLeft(names[0], "# "); hashed && bare != "" && !strings.HasPrefix(bare, "of ") && (amongRemarks || t.rows[t.Top].IsRemark()) {
		names[0] = bare
	}
	if slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "  ") || strings.HasSuffix(name, "  ") }) {
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
	}
	return names, written
}

// readUnits gives a Table the units of its header block, if that has any.
func (s *sniffer) readUnits(t *format.Table, trial *dialectTrial, head []byte, whole bool) {
	if trial.Units == 0 {
		return
	}
	settings := t.Settings
	settings.HeaderRows = trial.Units - trial.Top + 1
	top, err := ReadTop(settings, head, whole)
	if err != nil || top == nil || len(top.Under) == 0 {
		return
	}
	cells := top.Under[len(top.Under)-1]
	if trial.rows[trial.Units].Hashed() {
		cells[0] = strings.TrimLeft(cells[0], "#")
	}
	if s.hashIsACell(trial) && len(cells) > len(t.Columns) {
		cells = cells[1:]
	}
	if settings.Spaces == "runs" && len(cells) != len(t.Columns) {
		return // there is no telling which columns have none
	}
	t.Units = padded(regions.Units(cells), len(t.Columns))
	t.Guesses = append(t.Guesses, regions.StateUnits(t.Columns.Names(), t.Units)...)
}

func (s *sniffer) surroundings(t *dialectTrial, settings recipe.Input, width int) Surroundings {
	body := t.Body
	body.NoFooter = settings.LastLine > 0 || settings.FooterLines != nil
	return Surroundings{
		Body: &body, Verbatim: s.verbatim, AllRows: recipe.Is(settings.AllRows),
		KeepBlank: width == 1 && settings.BlankLines != "skip",
	}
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
	layout := Layout{Schema: setup.Columns, Whole: setup.Whole, Ragged: setup.Ragged, OneLine: setup.OneLine}
	if setup.Layout != nil {
		in := &setup.Recipe.Input
		layout.OpenEscape, layout.OpenQuotes = in.Escape == nil && !recipe.Is(in.BackslashText), in.BareQuotes == nil
		if err := json.Unmarshal(setup.Layout, &layout.Surroundings); err != nil {
			return nil, err
		}
	}
	return NewReader(dialect, layout), nil
}
