package delimited

import (
	"bytes"
	"fmt"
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
// head has no whole row. Under Commons or Format "lines" nothing is detected.
func Sniff(head []byte, whole bool, in recipe.Input) (recipe.Input, []table.Guess, error) {
	if err := checkStated(in); err != nil || in.Commons != nil || in.Format == "lines" {
		return in, nil, err
	}
	s := sniffer{stated: in, text: head, whole: whole}
	skip := recipe.Or(in.SkipLines, 0)
	if sep, ok := sepLine(head); ok && (in.SkipLines == nil || skip > 0) {
		skip = max(skip, 1)
		if in.Delimiter == nil {
			s.stated.Delimiter = &sep
			s.guess("delimiter", "Fields are separated by %s, as the sep= line says.", delimiterInWords(sep))
		}
		if err := checkStated(s.stated); err != nil {
			return in, nil, err
		}
	}
	s.text = afterLines(head, skip)

	t := s.findDialect()
	out := t.settings
	if len(t.rows) > 0 {
		s.tellDialect(out)
	} else if whole {
		s.guess("", "The file has no rows.")
	}
	if t.top > 0 {
		s.tellTitles(t.rows[:t.top])
	}
	if in.SkipLines == nil {
		if len(t.rows) > 0 {
			skip += t.rows[t.top].line
		}
		out.SkipLines = &skip
	}
	if prefix := s.commentPrefix(t); prefix != "" {
		out.CommentPrefixes = []string{prefix}
		s.guess("comment", "Lines that start with %q are comments.", prefix)
		t.dropComments()
	} else if t.top > 0 && in.CommentPrefixes == nil && bytes.HasPrefix(t.rows[t.top-1].raw, []byte(codeFence)) {
		out.CommentPrefixes = []string{codeFence}
		s.guess("comment", "The table is in a Markdown code fence, which is skipped.")
	}
	rows := t.rows[t.top:]
	if in.Header == nil {
		out.Header = new(startsWithNames(rows))
		switch {
		case len(rows) == 0:
		case *out.Header:
			s.guess("header", "The first row names the columns.")
		default:
			s.guess("header", "The first row is data, so the columns have no names.")
		}
	}
	if in.Width == 0 && in.Names == nil && len(rows) > 0 && !t.partial {
		out.Width = s.findWidth(rows, *out.Header, t.sawAll)
	}
	if out.Width > table.MaxColumns {
		return in, nil, table.Errorf(table.Limit, "the table has %d columns, and the limit is %d", out.Width, table.MaxColumns)
	}
	return out, s.guesses, nil
}

const codeFence = "```"

// sniffer holds what every trial of one file shares.
type sniffer struct {
	stated  recipe.Input
	text    []byte // the head, after the lines that are known to be skipped
	whole   bool
	guesses []table.Guess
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
	lines, _ := NewDialect(recipe.Input{Format: "lines"}) // has nothing that could be wrong
	for line := range Records(lines, text, true) {
		count--
		if count == 0 {
			return text[line.End:]
		}
	}
	return nil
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
	if s.stated.Escape == nil && *found.Escape != "" {
		s.guess("escape", "A backslash escapes a quote or a delimiter.")
	}
	switch {
	case s.stated.Spaces != "":
	case found.Spaces == "after-delimiter":
		s.guess("spaces", "Spaces after a delimiter are not part of the value.")
	case found.Spaces == "trim":
		s.guess("spaces", "Spaces around a delimiter are not part of the values.")
	case found.Spaces == "runs":
		s.guess("spaces", "A run of spaces is one delimiter.")
	}
}

func (s *sniffer) tellTitles(titles []sniffedRow) {
	const mostQuoted = 20
	var quoted []string
	for _, row := range titles {
		if row.filled > 0 {
			quoted = append(quoted, "“"+table.Excerpt(bytes.TrimRight(row.raw, ",;| \t\r\n"))+"”")
		}
	}
	if more := len(quoted) - mostQuoted; more > 0 {
		quoted = append(quoted[:mostQuoted], fmt.Sprintf("and %d more", more))
	}
	if len(quoted) == 0 {
		s.guess("skip-lines", "Empty rows above the table are skipped.")
		return
	}
	s.guess("skip-lines", "Skipped above the table: %s.", strings.Join(quoted, ", "))
}

func delimiterInWords(delimiter string) string {
	for _, c := range delimiterCandidates {
		if c.text == delimiter && c.words != "" {
			return c.words
		}
	}
	return fmt.Sprintf("%q", delimiter)
}
