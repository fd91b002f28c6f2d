package delimited

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// mayBeOneColumn judges lines that commas would cut, and that have no header to
// say so: amounts such as 1,200.50 and names such as "Smith, John".
func (t *dialectTrial) mayBeOneColumn() (may, sure bool) {
	rows := t.rows[min(t.Top, 1):t.End]
	if t.Top == 0 && t.rows[0].Width == 1 {
		rows = rows[1:]
	}
	if *t.settings.Delimiter != "," || len(rows) < 2 {
		return false, false
	}
	every := func(test func(*sniffedRow) bool) bool { return countSniffed(rows, test) == len(rows) }
	if every(func(r *sniffedRow) bool { return isAmount(r.line()) }) {
		padded := slices.ContainsFunc(rows, func(r sniffedRow) bool {
			return r.Width > 1 && r.Cells[1][0] == '0' || !unicode.IsDigit(rune(bytes.TrimLeft(r.line(), "-")[0]))
		})
		uneven := !every(func(r *sniffedRow) bool { return r.Width == rows[0].Width })
		return padded || uneven || !countsUp(rows), padded || uneven
	}
	return t.Top == 0 && !t.rows[0].HasUsualName() && every(func(r *sniffedRow) bool {
		return r.Width == 2 && r.spacedAfter && r.quoted == 0 && isProperName(r.Cells[0]) && isProperName(r.Cells[1])
	}), false
}

// isAmount takes a number whose commas, if it has any, could separate thousands.
func isAmount(line []byte) bool {
	whole, cents, _ := strings.Cut(strings.TrimLeft(string(line), "-$£€¥"), ".")
	groups := strings.Split(whole, ",")
	digits := func(text string) bool { return strings.Trim(text, "0123456789") == "" }
	return len(groups[0]) > 0 && len(groups[0]) <= 3 && digits(groups[0]) && digits(cents) && (len(groups) == 1 || groups[0][0] != '0') &&
		!slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || !digits(group) })
}

// countsUp reports whether the first column numbers the rows.
func countsUp(rows []sniffedRow) bool {
	first, _ := strconv.Atoi(string(rows[0].Cells[0]))
	for i, row := range rows {
		if string(row.Cells[0]) != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(rows) > 3
}

func isProperName(cell []byte) bool {
	first, _ := utf8.DecodeRune(cell)
	return (unicode.IsUpper(first) || bytes.ContainsFunc(cell, unicode.IsUpper)) &&
		!bytes.ContainsFunc(cell, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" .-'’", r) })
}

func (t *dialectTrial) askAboutCommas() error {
	row := t.rows[t.End-1]
	line := table.Excerpt(row.line())
	return &table.Problem{
		Kind: table.Question, Setting: "delimiter", Value: line,
		Message: fmt.Sprintf("a line such as %q could be one value or %d", line, row.Width),
		Remedy:  "use --delimiter none for one column, or --delimiter ,",
		Choices: []table.Choice{
			{Value: "none", Label: "one column: " + line},
			{Value: ",", Label: strconv.Itoa(row.Width) + " columns: " + table.Excerpt(bytes.Join(row.Cells, []byte(" | ")))},
		},
	}
}

// isAddress knows a MAC or an IPv6 address, which colons would cut.
func (r *sniffedRow) isAddress() bool {
	line := r.line()
	return (r.Width >= 6 || bytes.Contains(line, []byte("::"))) && len(bytes.Trim(line, "0123456789abcdefABCDEF:./")) == 0 &&
		!slices.ContainsFunc(r.Cells[:len(r.Cells)-1], func(cell []byte) bool { return len(cell) > 4 })
}
