package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
)

// body returns the rows of data, without the lines among them that are none.
func (t *dialectTrial) body() []sniffedRow {
	return slices.DeleteFunc(slices.Clone(t.rows[t.First:t.End]), func(r sniffedRow) bool {
		return r.Broken || r.Width != t.Body.Width && t.Body.ReadsAsNote(r.Row)
	})
}

// findWidth returns the table's number of columns. Rows longer than the first
// widen it if they are most of the rows, or many and a good share of them.
func (s *sniffer) findWidth(t *dialectTrial, rowNames bool) int {
	rows, first := t.body(), *t.rows[t.Top].Row
	if rowNames {
		first.Width, first.Used = first.Width+1, first.Used+1
	} else if s.hashIsACell(t) {
		first.Width, first.Used = first.Width-1, first.Used-1
	}
	widths := make([]int, len(rows))
	for i := range rows {
		widths[i] = rows[i].Width
	}
	slices.Sort(widths)
	reach := first.Width
	if n := len(widths); n > 0 {
		enough := min(n/2+1, max(10, n/4))
		reach = max(reach, widths[n-enough])
	}
	used := max(first.Used, 1)
	for i := range rows {
		if rows[i].Width <= reach {
			used = max(used, rows[i].Used)
		}
	}
	switch {
	case used > first.Width && t.Header && !first.Broken:
		s.guess("width", "Many rows have more fields than the header's %d, so the table has %d columns.", first.Width, used)
	case used == first.Width-1 && (t.Header || t.sawAll):
		// Without a name to go by, a later row might fill the column.
		s.guess("width", "The delimiter at the end of each row starts no column.")
	case used < first.Width && t.Header && t.sawAll && !s.verbatim:
		s.guess("width", "The last %d columns have neither names nor values, and are left out.", first.Width-used)
	default:
		return max(used, first.Width)
	}
	return used
}

// hashIsACell knows "# x y", where spaces separate.
func (s *sniffer) hashIsACell(t *dialectTrial) bool {
	first := t.rows[t.Top]
	return t.Header && first.HasMarkCell() && first.Width == t.Body.Width+1 && t.Body.Rows > 0
}

// findRowNames reports whether a header that is one name short lacks the first.
// R writes so, and the first column then tells the rows apart.
func (s *sniffer) findRowNames(t *dialectTrial) (bool, error) {
	rows, header := t.body(), t.rows[t.Top]
	filled := countSniffed(rows, func(r *sniffedRow) bool {
		return r.Used == r.Width && (r.Width > len(r.Cells) || len(r.Cells[r.Width-1]) > 0)
	})
	if !t.Header || header.Broken || header.Used < header.Width || filled*2 <= len(rows) {
		return false, nil
	}
	if s.verbatim && !header.IsDistinct() {
		return false, nil // its names pick out no columns, and a copy keeps the line as it is
	}
	seen := make(map[string]bool, len(rows))
	counts, texts, quoted := true, true, header.quoted == header.Width
	for i, row := range rows {
		name := string(row.Cells[0])
		if row.Width != header.Width+1 || name == "" || seen[name] {
			return false, nil
		}
		seen[name] = true
		counts = counts && (name == strconv.Itoa(i+1) && string(rows[0].Cells[0]) == "1" || name == strconv.Itoa(i) && string(rows[0].Cells[0]) == "0")
		texts = texts && row.Shapes[0] == regions.Text
		quoted = quoted && row.Text[0] == '"' && row.Shapes[0] != regions.Moment
	}
	delimiter := *t.settings.Delimiter
	switch {
	case quoted && (!texts || !header.namesFirstColumn()), (counts || texts) && len(rows) > 1 && header.Width > 1 && (delimiter == "\t" || delimiter == " ") && !header.namesFirstColumn():
		s.guess("row-names", "The header has no name for the first column, which names the rows.")
		return true, nil
	case !counts && !texts || len(rows) < 2 || header.Width < 2:
		return false, nil
	}
	name := table.Excerpt(header.Cells[0])
	return false, &table.Problem{
		Kind: table.Question, Setting: "row-names", Line: int64(header.Line) + 1,
		Message: fmt.Sprintf("the header has %d names for %d columns, so either the first or the last has none", header.Width, header.Width+1),
		Remedy:  "use --row-names if it is the first, as R writes it, or --row-names=false",
		Choices: []table.Choice{
			{Value: "true", Label: fmt.Sprintf("the first: %s is %s", name, table.Excerpt(rows[0].Cells[1]))},
			{Value: "false", Label: fmt.Sprintf("the last: %s is %s", name, table.Excerpt(rows[0].Cells[0]))},
		},
	}
}

func (r *sniffedRow) namesFirstColumn() bool {
	return regions.NewRow(r.Cells[0], r.Cells[:1]).HasUsualName()
}

// commentPrefix returns what starts a comment among the rows, if that is
// certain: no such line could be a row, and the other rows are never short.
func (s *sniffer) commentPrefix(t *dialectTrial) string {
	rows := t.rows[t.Top:]
	if s.stated.CommentPrefixes != nil || len(rows) < 2 || t.width < 2 || rows[0].Hashed() {
		return ""
	}
	hashed := countSniffed(rows, func(r *sniffedRow) bool { return r.Hashed() })
	if hashed == 0 || countSniffed(rows, func(r *sniffedRow) bool { return r.Hashed() == (r.Width >= t.width) }) > 0 {
		return ""
	}
	if countSniffed(rows, func(r *sniffedRow) bool { return bytes.HasPrefix(r.Text, []byte("# ")) }) == hashed {
		return "# "
	}
	if t.Body.LeadsTyped() && countSniffed(rows, func(r *sniffedRow) bool { return r.Hashed() && r.Wordy(1) }) > 0 {
		return "#"
	}
	return ""
}

// keepsBlankLines reports whether a blank line in a single column is a value
// that is missing. It is not where one follows every line.
func (t *dialectTrial) keepsBlankLines() bool {
	rows := t.table()
	spaced := countSniffed(rows[1:], func(r *sniffedRow) bool { return r.AfterBlank })
	return spaced < 4 || spaced < len(rows)-1
}
