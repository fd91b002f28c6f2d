package delimited

import "rowmill/core/internal/table"

// endOfFile is the Ctrl-Z with which DOS programs end a file.
const endOfFile = 0x1A

// skipPadding passes NULs and Ctrl-Zs.
func (s *scanner) skipPadding(pos int) int {
	for s.padded && pos < len(s.view) && (s.view[pos] == 0 || s.view[pos] == endOfFile) {
		pos++
	}
	return pos
}

// passPadding deals with a NUL or a Ctrl-Z inside a value. One alone is data. A
// run fills out the value if that ends after it, and is otherwise where a logger
// lost power in the middle of a record.
func (s *scanner) passPadding(value *unescaped, pos int, endsValue func(pos int) bool) int {
	switch end := s.skipPadding(pos); {
	case !s.viewEnd && len(s.view)-end <= len(s.delimiter)+len(s.quote) && s.lineEndAt(end) == 0 && s.view[len(s.view)-1] != '\n':
		s.ranOut()
		return pos
	case end < len(s.view) && (end == pos+1 || s.view[pos] != 0):
		return pos + 1
	case endsValue(end):
		s.keep(value, pos)
		value.from = end
		return end
	}
	return s.cutAt(pos)
}

// cutAt ends a record that breaks off.
func (s *scanner) cutAt(pos int) int {
	s.Kind, s.End, s.Opened, s.Lines = Cut, pos, s.Start, table.CountLines(s.view[s.Start:pos])
	return pos
}
