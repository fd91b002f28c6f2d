package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Sniff fills the unset layout settings from the start of a file, and says
// what it guessed. head is UTF-8 without its mark, and whole says that it is
// all of the input.
//
// SkipLines counts physical lines. Width is below the header's number of
// fields if that ends in a trailing delimiter, and stays 0 if Names is set or
// head has no whole row. Escape stays unset while no row depends on it. Under
// Commons or Format "lines" nothing is detected. The error may be a Question.
func Sniff(head []byte, whole bool, in recipe.Input) (recipe.Input, []table.Guess, error) {
	s := sniffer{stated: in, text: head, whole: whole, verbatim: true}
	settings, _, err := s.sniff()
	return settings, s.guesses, err
}

// sniff also returns the trial that it went by, unless nothing is detected.
func (s *sniffer) sniff() (recipe.Input, *dialectTrial, error) {
	in := s.stated
	if err := checkStated(in); err != nil || in.Commons != nil || in.Format == "lines" {
		return in, nil, err
	}
	if err := s.passKnownLines(); err != nil {
		return in, nil, err
	}
	s.findBox()
	s.findRuler()
	in = s.stated
	s.verbatim = s.verbatim && !recipe.Is(in.Border) // a drawing is not copied
	t, err := s.settleDialect()
	if err != nil {
		return in, nil, err
	}
	out := t.settings
	s.leaveOpen(t, &out)
	if in.SkipLines == nil {
		out.SkipLines = &s.lines
	}
	out.Header = &t.Header
	if len(t.rows) == 0 {
		if s.whole {
			s.guess("", "The file has no rows.")
		}
		return out, t, nil
	}
	s.tellDialect(out)
	if in.SkipLines == nil {
		out.SkipLines = &t.rows[t.Top].Line
	}
	if prefix := s.commentPrefix(t); prefix != "" {
		out.CommentPrefixes = []string{prefix}
	} else if t.Top > 0 && in.CommentPrefixes == nil && bytes.HasPrefix(t.rows[t.Top-1].Text, []byte(codeFence)) {
		out.CommentPrefixes = []string{codeFence}
	}
	if s.verbatim && t.Next > 0 && !t.Body.SharesNames(t.cells[t.Next]) {
		t.End, t.Next = len(t.rows), 0 // another table stays as it is written
	}
	keepsBlock := s.verbatim && in.HeaderRows == 0
	s.guesses = append(s.guesses, t.Guesses(t.cells, keepsBlock)...)
	if in.CommentPrefixes == nil && out.CommentPrefixes != nil {
		at := slices.IndexFunc(s.guesses, func(g table.Guess) bool { return strings.HasPrefix(g.Setting, "header") })
		s.guesses = slices.Insert(s.guesses, cmp.Or(at+1, len(s.guesses)+1)-1, tellComments(out.CommentPrefixes[0]))
	}
	if !keepsBlock && t.First > t.Top+1 {
		out.HeaderRows = max(in.HeaderRows, t.First-t.Top)
	}
	if t.partial {
		return out, t, nil
	}
	if in.RowNames == nil && in.Width == 0 && in.Names == nil {
		if found, err := s.findRowNames(t); err != nil {
			return in, nil, err
		} else if found {
			out.RowNames = &found
		}
	}
	if in.Width == 0 && in.Names == nil {
		out.Width = s.findWidth(t, recipe.Is(out.RowNames))
	}
	if out.Width > table.MaxColumns {
		return in, nil, table.Errorf(table.Limit, "the table has %d columns, and the limit is %d", out.Width, table.MaxColumns)
	}
	if in.BlankLines == "" && out.Width == 1 && !t.keepsBlankLines() {
		out.BlankLines = "skip"
		s.guess("blank-lines", "A blank line follows each value, and is skipped.")
	}
	return out, t, nil
}

// passKnownLines moves past the lines that are stated to be skipped, or Excel's sep= line.
func (s *sniffer) passKnownLines() error {
	s.lines = recipe.Or(s.stated.SkipLines, 0)
	if sep, ok := sepLine(s.text); ok && (s.stated.SkipLines == nil || s.lines > 0) {
		s.lines = max(s.lines, 1)
		if s.stated.Delimiter == nil {
			s.stated.Delimiter = &sep
			s.guess("delimiter", "Fields are separated by %s, as the sep= line says.", delimiterInWords(sep))
		}
	}
	s.text = afterLines(s.text, s.lines)
	if end := remarksEnd(s.text); end < len(s.text) && s.stated.SkipLines == nil {
		s.remarks = end
	}
	return checkStated(s.stated)
}

// remarksEnd returns where the first line starts that is neither blank nor starts with a hash.
func remarksEnd(text []byte) int {
	rest := text
	for len(rest) > 0 && (rest[0] == '#' || rest[0] == '\n' || rest[0] == '\r') {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			return len(text)
		}
		rest = rest[end+1:]
	}
	return len(text) - len(rest)
}

// settleDialect finds the dialect, and asks where another reading is as likely.
func (s *sniffer) settleDialect() (*dialectTrial, error) {
	t := s.findDialect()
	if len(t.rows) == 0 {
		return t, nil
	}
	if s.mayBePreamble(t) {
		t = t.orElse(s.tryLastTable(t), func(last, t *dialectTrial) bool { return last.named && last.rows[last.Top].start >= t.covered/2 })
	}
	if s.stated.Delimiter == nil && s.stated.Names == nil && s.stated.Width == 0 {
		if may, sure := t.mayBeOneColumn(); sure {
			t = s.tryDelimiter("", longReach)
		} else if may {
			return nil, t.askAboutCommas()
		}
	}
	if question := t.Question(t.cells); question != nil {
		return nil, question
	}
	if t.unsure {
		return t, s.askAboutBackslashes(t)
	}
	return t, nil
}

func tellComments(prefix string) table.Guess {
	if prefix == codeFence {
		return table.Guess{Setting: "comment", Text: "The table is in a Markdown code fence, which is skipped."}
	}
	return table.Guess{Setting: "comment", Text: fmt.Sprintf("Lines that start with %q are comments.", prefix)}
}

const codeFence = "```"

// sniffer holds what every trial of one file shares.
type sniffer struct {
	stated  recipe.Input
	text    []byte // the head, after the lines that are known to be skipped
	lines   int    // how many those are
	remarks int    // bytes of text that are remarks or blank lines
	whole   bool
	// verbatim says that the lines under the names all stay rows.
	verbatim bool
	guesses  []table.Guess
}

// checkStated finds the faults that no guess could mend.
func checkStated(in recipe.Input) error {
	if in.Commons == nil {
		in.Delimiter, in.Quote = new(recipe.Or(in.Delimiter, "")), new(recipe.Or(in.Quote, ""))
	}
	_, err := NewDialect(in)
	return err
}

// sepLine reads Excel's "sep=;", which may be quoted or padded like a row.
func sepLine(head []byte) (delimiter string, ok bool) {
	line := string(head[:min(len(head), 256)])
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	line, quoted := strings.CutPrefix(line, `"`)
	const key = "sep="
	if len(line) <= len(key) || !strings.EqualFold(line[:len(key)], key) {
		return "", false
	}
	r, size := utf8.DecodeRuneInString(line[len(key):])
	rest := line[len(key)+size:]
	if quoted {
		rest = strings.TrimPrefix(rest, `"`)
	}
	return string(r), r != '"' && r != utf8.RuneError && strings.Trim(rest, string(r)+" ") == ""
}

func afterLines(text []byte, count int) []byte {
	if count <= 0 {
		return text
	}
	for line := range linesOf(text) {
		text, count = text[len(line):], count-1
		if count == 0 {
			return text
		}
	}
	return nil
}

// linesOf yields each line with its end, whichever that is.
func linesOf(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		lines, _ := NewDialect(recipe.Input{Format: "lines"}) // has nothing that could be wrong
		for line := range Records(lines, text, true) {
			if !yield(text[line.Start:line.End]) {
				return
			}
		}
	}
}

func (s *sniffer) guess(setting, format string, args ...any) {
	s.guesses = append(s.guesses, table.Guess{Setting: setting, Text: fmt.Sprintf(format, args...)})
}

func (s *sniffer) tellDialect(found recipe.Input) {
	switch {
	case s.stated.Delimiter != nil:
	case *found.Delimiter == "":
		s.guess("delimiter", "The file has one column.")
	default:
		s.guess("delimiter", "Fields are separated by %s.", delimiterInWords(*found.Delimiter))
	}
	switch {
	case s.stated.Quote != nil:
	case *found.Quote == "":
		s.guess("quote", "Quotation marks are part of the values.")
	case *found.Quote == "'":
		s.guess("quote", "Values are enclosed in single quotes.")
	}
	switch {
	case s.stated.Escape != nil || s.stated.BackslashText != nil:
	case recipe.Is(found.BackslashText):
		s.guess("backslash-text", `Backslashes are a database's escapes: \n is a line break, \t a tab and \N null.`)
	case recipe.Or(found.Escape, "") != "":
		s.guess("escape", "A backslash escapes a quote or a delimiter.")
	}
	if s.stated.BareQuotes == nil && recipe.Is(found.BareQuotes) {
		s.guess("bare-quotes", "Quotes inside a quoted value are not doubled.")
	}
	switch {
	case s.stated.Spaces != "" || s.stated.Ruler != nil:
	case found.Spaces == "after-delimiter":
		s.guess("spaces", "Spaces after a delimiter are not part of the value.")
	case found.Spaces == "trim":
		s.guess("spaces", "Spaces around a delimiter are not part of the values.")
	case found.Spaces == "runs":
		s.guess("spaces", "A run of spaces is one delimiter.")
	}
}

func delimiterInWords(delimiter string) string {
	for _, c := range delimiterCandidates {
		if c.text == delimiter && c.words != "" {
			return c.words
		}
	}
	return fmt.Sprintf("%q", delimiter)
}
