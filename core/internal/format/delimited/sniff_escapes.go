package delimited

import (
	"bytes"
	"fmt"
	"strings"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// findEscape returns the offset of the first backslash in text[from:to] that an
// escape would change, or to. Among tabs that is any, since databases dump so.
func (d *Dialect) findEscape(text []byte, from, to int) int {
	for ; ; from++ {
		at := bytes.IndexByte(text[from:to], '\\')
		if at < 0 {
			return to
		}
		from += at
		if d.delimiter == "\t" || from+1 < len(text) && (text[from+1] == '\\' || text[from+1] == markByte(d.quote) || text[from+1] == markByte(d.delimiter)) {
			return from
		}
	}
}

// backslashes counts how a text uses them.
type backslashes struct {
	nulls, doubled, controls int // \N as a whole field; \\; \n and the like
	breaks                   int // before a line end
	delimiters, quotes       int
	// foreign counts those that no database writes, or that are part of a Windows path.
	foreign int
}

func countBackslashes(text []byte, delimiter string) (n backslashes) {
	borders := func(i int) bool {
		return i < 0 || i >= len(text) || text[i] == '\n' || text[i] == '\r' || delimiter != "" && strings.IndexByte(delimiter, text[i]) >= 0
	}
	for at := 0; ; at += 2 {
		next := bytes.IndexByte(text[min(at, len(text)):], '\\')
		if next < 0 || at+next+1 == len(text) {
			return n
		}
		at += next
		drive := at >= 2 && text[at-1] == ':' && isLetter(text[at-2]) && (at == 2 || !isLetter(text[at-3]))
		switch c := text[at+1]; {
		case c == '\\' && borders(at-1) && isShare(text[at+2:]), drive && c != '\\':
			n.foreign++
		case c == '\\':
			n.doubled++
		case c == 'N' && borders(at-1) && borders(at+2):
			n.nulls++
		case c == '\n' || c == '\r':
			n.breaks++
		case c == markByte(delimiter):
			n.delimiters++
		case c == '"':
			n.quotes++
		case strings.IndexByte(controlLetters+"'", c) >= 0:
			n.controls++
		case c != '.' || !borders(at-1) || !borders(at+2):
			n.foreign++
		}
	}
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

// isShare reports whether a text goes on as \\host\share does after its first two bytes.
func isShare(text []byte) bool {
	host := bytes.IndexFunc(text, func(r rune) bool { return r > 0x7F || !continuesWord(byte(r)) && r != '.' && r != '-' })
	return host > 1 && host+1 < len(text) && text[host] == '\\' && text[host+1] != '\\'
}

// tryBackslashText returns the trial of a database's dump if the text may be one, and else t.
func (s *sniffer) tryBackslashText(t *dialectTrial, reach trialReach) *dialectTrial {
	delimiter, stated := *t.settings.Delimiter, recipe.Is(s.stated.BackslashText)
	if !stated && (s.stated.BackslashText != nil || s.stated.Escape != nil) {
		return t
	}
	from := t.Top
	for from > 0 && bytes.HasSuffix(t.rows[from-1].line(), []byte(`\`)) {
		from-- // it may be the start of a row, and no title
	}
	n := countBackslashes(s.text[t.rows[from].start:t.covered], delimiter)
	enclosed := t.countRows((*sniffedRow).isQuoted)*10 >= len(t.table())*9
	if first := t.rows[t.Top].line(); !stated && n.nulls == 0 && bytes.HasPrefix(first, []byte("'")) && bytes.HasSuffix(first, []byte("'")) {
		return t // the backslashes belong to single quotes
	}
	csv := delimiter == "," || delimiter == ";"
	switch escapes := n.doubled + n.controls + n.breaks + n.delimiters; {
	case stated:
	case n.foreign > 0, n.quotes > 0 && !enclosed && !csv, escapes+n.nulls == 0:
		return t
	case delimiter != "\t" && (n.nulls == 0 || csv && escapes+n.quotes == 0), n.nulls == 0 && enclosed:
		return t
	}
	settings := t.settings
	settings.BackslashText, settings.Escape = new(true), new(`\`)
	if s.stated.Quote == nil && !enclosed && (!csv || t.countRows((*sniffedRow).isQuoted)+n.quotes == 0) {
		settings.Quote = new("")
	}
	dump := t.orElse(s.try(settings, reach), func(dump, t *dialectTrial) bool { return stated || dump.faults() <= t.faults() })
	dump.unsure = dump != t && !stated && n.nulls == 0 && (n.doubled == 0 || n.controls == 0) && !dump.mends(t) && dump.Top >= t.Top
	return dump
}

// showsEscapes reports whether backslashes are escapes although the rows are regular
// without: each stands before another, a quote or a delimiter, and no delimiter in
// quotes lacks one. IoTDB's export is known to double them.
func (s *sniffer) showsEscapes(t *dialectTrial) bool {
	delimiter := *t.settings.Delimiter
	text := s.text[t.rows[t.Top].start:t.covered]
	n := countBackslashes(text, delimiter)
	if n.doubled+n.delimiters+n.quotes == 0 || n.foreign+n.controls+n.breaks+n.nulls > 0 || delimiter == "" {
		return false
	}
	names := s.stated.Names
	if names == nil && len(t.Body.Header) > 0 {
		names = t.Body.Header[0]
	}
	if _, exported := roles.IoTDBExport(names); exported {
		return true
	}
	between := 0
	for _, row := range t.table() {
		between += row.Width - 1
	}
	return n.delimiters > 0 && t.countRows((*sniffedRow).isQuoted) > 0 && bytes.Count(text, []byte(delimiter)) == between+n.delimiters
}

// hasBareQuotes reports whether a reading with bare quotes mends every broken row
// of a text whose writer encloses all text, and doubles no quote.
func (t *dialectTrial) hasBareQuotes(strict *dialectTrial) bool {
	quote := []byte(*t.settings.Quote)
	inner := func(r *sniffedRow) int { return bytes.Count(r.Text, quote) - 2*r.quoted }
	return t.countRows((*sniffedRow).isBroken) == 0 && t.faults() < strict.faults() &&
		strict.countRows(func(r *sniffedRow) bool { return !r.Broken && r.quoted > 0 && inner(r) > 0 }) == 0 &&
		countSniffed(t.rows[t.First:t.End], func(r *sniffedRow) bool {
			texts := 0
			for column, shape := range r.Shapes {
				if shape == regions.Text && !bytes.HasPrefix(r.Cells[column], []byte("root.")) {
					texts++
				}
			}
			return r.quoted < texts || inner(r)%2 != 0
		}) == 0
}

// leaveOpen unsets what the trial's text gave no cause to decide.
func (s *sniffer) leaveOpen(t *dialectTrial, out *recipe.Input) {
	d, _ := NewDialect(*out) // as the trial's
	from := 0
	if len(t.rows) > 0 {
		from = t.rows[t.Top].start
	}
	if s.stated.Escape == nil && *out.Escape == "" && !t.sawAll && d.findEscape(s.text, from, t.covered) == t.covered {
		out.Escape = nil
	}
	if out.BareQuotes == nil && t.countRows((*sniffedRow).isBroken) > 0 {
		out.BareQuotes = new(false)
	}
}

func (s *sniffer) askAboutBackslashes(t *dialectTrial) error {
	for _, row := range t.table() {
		at := bytes.IndexByte(row.Text, '\\')
		if at < 0 {
			continue
		}
		column := min(bytes.Count(row.Text[:at], []byte{'\t'}), len(row.Cells)-1)
		written, _, _ := bytes.Cut(row.Text[bytes.LastIndexByte(row.Text[:at], '\t')+1:], []byte{'\t'})
		value := table.Excerpt(bytes.TrimSpace(written))
		return &table.Problem{
			Kind: table.Question, Setting: "backslash-text", Line: int64(row.Line) + 1, Value: value,
			Message: fmt.Sprintf("the backslash in “%s” could be an escape, as in a database's dump, or part of the value", value),
			Remedy:  "use --backslash-text, or --backslash-text=false",
			Choices: []table.Choice{
				{Value: "true", Label: "an escape: " + strings.NewReplacer("\n", "↵", "\r", "↵", "\t", "⇥").Replace(table.Excerpt(row.Cells[column]))},
				{Value: "false", Label: "part of the value: " + value},
			},
		}
	}
	return nil
}
