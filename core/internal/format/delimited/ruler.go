package delimited

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// cutsOf returns the character at which each run of a ruler's dashes starts, but for the first.
func cutsOf(ruler string) (cuts []int) {
	for i := len(ruler) - len(strings.TrimLeft(ruler, " ")) + 1; i < len(ruler); i++ {
		if ruler[i-1] == ' ' && ruler[i] != ' ' {
			cuts = append(cuts, i)
		}
	}
	return cuts
}

// scanAligned reads a line by the ruler. It leaves to the spaces one that has just a word
// for each column, if a value overflows or has characters that some shells count twice.
func (s *scanner) scanAligned(pos int) bool {
	const firstWide = 0x1100
	s.cutLine(s.Start)
	line := s.view[pos:s.End]
	doubtful := s.Kind == Row && (s.Width == 1 || bytes.ContainsFunc(line, func(r rune) bool { return r >= firstWide }))
	if !doubtful || len(bytes.Fields(line)) != len(s.cuts)+1 || !s.runs {
		return true
	}
	s.Fields, s.Width, s.Lines = s.Fields[:0], 0, 0
	return false
}

// cutLine reads the line at pos as aligned columns. If a cut falls in a word, the line is one field.
func (s *scanner) cutLine(pos int) {
	s.endWithLine(Row, pos)
	if s.Kind != Row {
		return
	}
	end := pos + len(bytes.TrimRight(s.view[pos:s.End], "\r\n\x1A"))
	add := func(from, to int) {
		value := bytes.TrimLeft(s.view[from:to], " ")
		from = to - len(value)
		s.Width++
		s.add(table.Span{Start: uint32(from), End: uint32(from + len(bytes.TrimRight(value, " ")))})
	}
	from, at, characters := pos, pos, 0
	for _, cut := range s.cuts {
		for ; characters < cut && at < end; characters++ {
			_, size := utf8.DecodeRune(s.view[at:end])
			at += size
		}
		if at == end {
			break
		}
		if s.view[at-1] != ' ' {
			from, s.Fields, s.Width = pos, s.Fields[:0], 0
			break
		}
		add(from, at)
		from = at
	}
	add(from, end)
}

// findRuler settles the dialect of columns that are aligned under runs of dashes,
// as database shells print them. Their values may hold spaces, or be missing.
func (s *sniffer) findRuler() {
	in := &s.stated
	if in.Ruler != nil || in.Delimiter != nil || in.Spaces != "" {
		return
	}
	text, above, offset := s.text[:min(len(s.text), shortReach.bytes)], 0, 0
	for line := range linesOf(text) {
		ruler := string(bytes.TrimRight(line, " \r\n"))
		if offset > 0 && strings.Trim(ruler, "- ") == "" && strings.Contains(ruler, "--") && cutsOf(ruler) != nil {
			if isAligned(text[above:], ruler) {
				in.Ruler, in.Delimiter, in.Quote, in.Escape = &ruler, new(" "), cmp.Or(in.Quote, new("")), cmp.Or(in.Escape, new(""))
				s.guess("ruler", "The columns are aligned under a rule of dashes.")
			}
			return
		}
		above, offset = offset, offset+len(line)
	}
}

// isAligned reports whether a ruler cuts a text's first line, and nearly all others.
func isAligned(text []byte, ruler string) bool {
	d, _ := NewDialect(recipe.Input{Ruler: &ruler}) // has nothing that could be wrong
	cut, whole := 0, 0
	for record := range Records(d, text, true) {
		switch {
		case record.Start == 0 && record.Width <= len(d.cuts):
			return false
		case record.Width > 1:
			cut++
		case record.Kind == Row:
			whole++
		}
	}
	return cut > 2 && whole <= closingLines+cut/20 && !bytes.Contains(text, []byte{'\t'})
}
