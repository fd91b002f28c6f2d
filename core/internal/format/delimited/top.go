package delimited

import (
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Top is what a file holds above its first row.
type Top struct {
	// Header is nil if the file has none.
	Header []string
	// Under has the other rows of the header block.
	Under       [][]string
	HeaderLine  int
	HeaderStart int
	// End is where the rows start.
	End int
	// FirstWidth is the number of fields of the header, or else of the first row.
	FirstWidth int
	// Titles, Comments and Blank count the lines above the header.
	Titles, Comments, Blank int
}

// ReadTop passes the skipped lines and reads the header. It returns nil if it
// needs more than head, which whole says is all of the input.
func ReadTop(in recipe.Input, head []byte, whole bool) (*Top, error) {
	dialect, err := NewDialect(in)
	if err != nil {
		return nil, err
	}
	s := scanner{Dialect: &dialect}
	s.reset(head[:len(head):len(head)], whole, len(head))
	top := new(Top)
	if !top.skipLines(&s, recipe.Or(in.SkipLines, 0)) {
		return nil, nil
	}
	top.HeaderStart = top.End
	hasHeader := recipe.Is(in.Header)
	for pos, lines := top.End, top.Titles; pos < len(head); pos, lines = s.End, lines+s.Lines {
		s.scan(pos)
		switch {
		case s.Kind == incomplete && (hasHeader || in.Width == 0 && in.Commons == nil):
			return nil, nil
		case s.Kind == incomplete || s.Kind == Row && !hasHeader:
			top.FirstWidth = s.Width
			return top, nil
		case !hasHeader, s.Kind == Padding:
		case top.Header != nil && (s.Kind == Blank || s.Kind == Comment):
		case s.Kind == Blank:
			top.Blank++
		case s.Kind == Comment:
			top.Comments++
		case s.Kind == Row:
			cells := make([]string, len(s.Fields))
			for i := range cells {
				cells[i] = string(s.Field(i))
			}
			if top.Header == nil {
				top.Header, top.HeaderStart, top.HeaderLine, top.FirstWidth = cells, pos, lines+1, s.Width
			} else {
				top.Under = append(top.Under, cells)
			}
			top.End = s.End
			if len(top.Under)+1 >= in.HeaderRows {
				return top, nil
			}
		default:
			problem := (&Reader{scanner: s}).explainBroken()
			problem.Line = int64(lines + table.CountLines(head[pos:s.Opened]) + 1)
			return nil, problem
		}
	}
	if !whole {
		return nil, nil
	}
	if hasHeader {
		top.End = len(head)
	}
	return top, nil
}

// skipLines passes physical lines, or under Commons CSV the records that end
// on them. It returns false if it runs out of data.
func (t *Top) skipLines(s *scanner, count int) bool {
	for t.Titles < count && t.End < len(s.input) {
		if s.commons != nil {
			s.scan(t.End)
		} else {
			s.skipLine(t.End)
		}
		if s.Kind == incomplete {
			return false
		}
		if s.commons != nil && t.Titles+s.Lines > count {
			break
		}
		t.End, t.Titles = s.End, t.Titles+max(s.Lines, 1)
	}
	return true
}
