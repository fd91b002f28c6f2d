package regions

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Stated is what the settings say of the regions.
type Stated struct {
	// Top says that the rows start with the table.
	Top        bool
	Header     *bool
	HeaderRows int
	// AllRows makes a row of all that is under the names, but for HeaderRows.
	AllRows bool
}

// Layout is where the regions of some rows start.
type Layout struct {
	// Top is the index of the header, or else of the first row of data.
	Top    int
	Header bool
	// First is the index of the first row of data. Units is that of the row of units, or zero.
	First, Units int
	// End is where the body gives way to a footer or to another header, or the number of rows.
	End int
	// Next is the index of that other header, or zero.
	Next int
	// Rival, unless zero, is the index of a later header that could as well be the table's.
	Rival int
	Body  Body

	stated Stated
}

// Find returns the regions of the first rows of a file. ended says that they are all.
func Find(rows []*Row, ended bool, stated Stated) Layout {
	if stated.Top || !recipe.Or(stated.Header, true) {
		return layoutFrom(rows, 0, ended, stated)
	}
	if stated.HeaderRows > 0 {
		// The stated rows end where the data starts, if that leaves room for them.
		unaided := Find(rows, ended, Stated{Header: stated.Header})
		top := unaided.Top
		for top > 0 && unaided.First-top < stated.HeaderRows && rows[top-1].Width == rows[top].Width && rows[top-1].Filled > 1 && !rows[top].AfterBlank {
			top--
		}
		return layoutFrom(rows, top, ended, stated)
	}
	// The rows of the common width may have another table above them, or prove
	// to be a preamble themselves.
	const mostTables = 8
	l := layoutFrom(rows, findTop(rows), ended, stated)
	for range mostTables {
		above := slices.IndexFunc(rows[:l.Top], func(r *Row) bool { return !r.Hashed() })
		if above < 0 || l.Top-above < 2 {
			break
		}
		upper := layoutFrom(rows[:l.Top], above+findTop(rows[above:l.Top]), true, stated)
		isTable, sure := upper.standsBeside(rows, l.Top)
		if !isTable {
			break
		}
		lower := l.Top
		l = layoutFrom(rows, upper.Top, ended, stated)
		if !sure {
			l.Rival = lower
		}
	}
	for range mostTables {
		if l.Next == 0 {
			break
		}
		isTable, sure := l.standsBeside(rows, l.Next)
		if isTable {
			if !sure {
				l.Rival = l.Next
			}
			break
		}
		l = layoutFrom(rows, l.Next, ended, stated)
	}
	if l.Rival == 0 && l.mayStartWithTitle(rows) {
		l.Rival = l.First
	}
	return l
}

// mayStartWithTitle reports whether the header of two columns reads like a title,
// and the row under it like a header, with nothing to tell which it is.
func (l *Layout) mayStartWithTitle(rows []*Row) bool {
	if !l.Header || l.First != l.Top+1 || l.Body.Used != 2 || l.End-l.First < 3 {
		return false
	}
	names, next, rest := rows[l.Top], rows[l.First], rows[l.First+1:l.End]
	return names.Wordy(2) && !names.HasUsualName() && next.Filled == 2 && isWords(next) && !next.Wordy(1) && l.Body.NamedBy(next) &&
		!next.isAbsent() && all(rest, l.Body.Holds)
}

// layoutFrom finds the regions of the table that starts at a row.
func layoutFrom(rows []*Row, top int, ended bool, stated Stated) Layout {
	stretch := firstStretch(rows[top:])
	l := layoutBy(rows, top, stretch, ended, stated)
	if l.Next > 0 && l.Next < top+stretch && l.End > l.First {
		return layoutBy(rows, top, l.End-top, ended, stated) // another table has had a say
	}
	return l
}

// layoutBy takes what the table looks like from so many of its rows.
func layoutBy(rows []*Row, top, stretch int, ended bool, stated Stated) Layout {
	l := Layout{Top: top, First: top, End: len(rows), stated: stated}
	own := rows[top : top+stretch]
	l.Header = recipe.Or(stated.Header, stated.HeaderRows > 0 || startsWithNames(own))
	switch {
	case !l.Header || len(own) == 0:
	case stated.HeaderRows > 0 || stated.AllRows:
		l.First = min(top+max(stated.HeaderRows, 1), len(rows))
	default:
		l.First += headerRows(own)
	}
	header := rows[top:l.First]
	if len(header) > 1 {
		l.Units = slices.IndexFunc(header[1:], func(r *Row) bool { return r.hasUnits() && !r.IsRule() && !r.hasFormats() }) + 1
	}
	if l.Units > 0 {
		l.Units += top
	}
	l.Body = newBody(rows[:top], header, rows[l.First:max(l.First, top+len(own))], ended && top+len(own) == len(rows))
	for at := l.First; at < len(rows) && !stated.AllRows; {
		if l.Body.IsRow(rows[at]) {
			at++
			continue
		}
		odd := at + 1
		for odd < len(rows) && !l.Body.IsRow(rows[odd]) {
			odd++
		}
		switch gap := l.Body.Judge(rows[at:min(odd+Lookahead, len(rows))], ended && odd+Lookahead >= len(rows)); gap.Kind {
		case NewHeader:
			l.End, l.Next = at+gap.Start, at+gap.End
			return l
		case Footer:
			l.End = at + gap.Start
			return l
		case None:
			at = odd
		default:
			at += gap.End
		}
	}
	return l
}

// firstStretch counts the rows before the first that may head other columns:
// one of words, after rows with values, above a row as wide as itself.
func firstStretch(rows []*Row) int {
	for i := 2; i+1 < len(rows); i++ {
		row, above, below := rows[i], rows[i-1], rows[i+1]
		if row.Filled < 2 || !isWords(row) || row.Hashed() || row.Width != below.Width || sameCells(row, texts(rows[0].Cells)) {
			continue
		}
		probe := Body{Header: [][]string{texts(rows[0].Cells)}, Width: rows[0].Width}
		valued := slices.ContainsFunc(rows[1:i], func(r *Row) bool { return !isWords(r) })
		wider := row.Width != rows[0].Width && row.Width != rows[1].Width && row.Width != above.Width && i+2 < len(rows) && rows[i+2].Width == row.Width
		if probe.SharesNames(row) || wider && (valued || !isWords(below)) && row.IsDistinct() && (!row.hasUnits() || row.HasUsualName()) {
			return i
		}
	}
	return len(rows)
}

// hasFormats knows a row such as "5s 15s 10d", which gives widths and types.
func (r *Row) hasFormats() bool {
	return all(r.Cells, func(cell []byte) bool { return leadingDigits(cell) > 0 })
}

// standsBeside reports whether the Layout is a table in its own right, and not
// the preamble of the one whose header is at next.
func (l *Layout) standsBeside(rows []*Row, next int) (isTable, sure bool) {
	body := &l.Body
	own := slices.DeleteFunc(slices.Clone(rows[l.First:min(l.End, next)]), func(r *Row) bool { return !body.IsRow(r) })
	if body.Width < 2 || len(own) == 0 {
		return false, true
	}
	if l.Header && body.SharesNames(rows[next]) && body.NamedBy(rows[l.Top]) == (body.Typed > 0) && (len(own) > 1 || rows[next].Width >= body.Width && all(rows[l.Top].Cells, func(name []byte) bool { return isWord(name, texts(rows[next].Cells)) })) {
		return true, true
	}
	named := l.Header && body.Pure != 0 && body.NamedBy(rows[l.Top])
	small, outweighed := len(own) <= mostSummaryRows, len(rows)-next-1 > 2*len(own)
	switch {
	case len(own) == 1 || len(own)*2 < min(l.End, next)-l.First:
		return false, true
	case body.Used == 2 && !body.Shapes[0].Typed():
		// Lines of "key,value" have no header, and no key twice.
		return !small && (named && len(own) == l.End-l.First || l.Header && rows[l.Top].HasUsualName() || recurs(own[0], 1, own[1:])), false
	case named || body.LeadsTyped():
		return true, !small || !outweighed
	}
	return !small, false
}

// Question asks which of two rows starts the table, or is nil.
func (l *Layout) Question(rows []*Row) *table.Problem {
	if l.Rival == 0 {
		return nil
	}
	upper, lower := rows[l.Top], rows[l.Rival]
	return &table.Problem{
		Kind: table.Question, Setting: "skip-lines", Line: int64(lower.Line) + 1,
		Message: fmt.Sprintf("the table could start at %s, or at %s above it", lower.Quote(), upper.Quote()),
		Remedy:  fmt.Sprintf("use --skip-lines %d or --skip-lines %d", lower.Line, upper.Line),
		Choices: []table.Choice{
			{Value: strconv.Itoa(lower.Line), Label: "it starts at " + lower.Quote() + ", and what is above only describes it"},
			{Value: strconv.Itoa(upper.Line), Label: "it starts at " + upper.Quote() + ", and all below is read"},
		},
	}
}

// Guesses words what was found above the rows.
func (l *Layout) Guesses(rows []*Row, verbatim bool) (guesses []table.Guess) {
	say := func(setting, text string) { guesses = append(guesses, table.Guess{Setting: setting, Text: text}) }
	switch titles := quoteAll(rows[:l.Top]); {
	case titles != "":
		say("skip-lines", "Skipped above the table: "+titles+".")
	case l.Top > 0:
		say("skip-lines", "Empty rows above the table are skipped.")
	}
	switch {
	case l.stated.Header != nil || len(rows) == 0:
	case l.Header:
		say("header", "The first row names the columns.")
	default:
		say("header", "The first row is data, so the columns have no names.")
	}
	if l.First > l.Top+1 && !verbatim {
		say("header-rows", "Left out under the names, as part of the header: "+quoteAll(rows[l.Top+1:l.First])+".")
	}
	return guesses
}

// StateUnits words the units of columns, or returns nil if they have none.
func StateUnits(names, units []string) []table.Guess {
	var pairs []string
	for i, unit := range units[:min(len(units), len(names))] {
		if unit != "" {
			pairs = append(pairs, names[i]+" in "+unit)
		}
	}
	if pairs == nil {
		return nil
	}
	return []table.Guess{{Setting: "header-rows", Text: "Units: " + listed(pairs, ShapedColumns) + "."}}
}

func quoteAll(rows []*Row) string {
	const mostQuoted = 20
	var quoted []string
	for _, row := range rows {
		if row.Filled > 0 {
			quoted = append(quoted, row.Quote())
		}
	}
	return listed(quoted, mostQuoted)
}

func listed(items []string, most int) string {
	if more := len(items) - most; more > 0 {
		items = append(items[:most], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, ", ")
}

// Verbatim reports whether a Recipe only copies text, to an output that is not
// typed. Such a job keeps every line from the header down.
func Verbatim(r *recipe.Recipe, typedOutput bool) bool {
	return !typedOutput && len(r.Schema)+len(r.Types)+len(r.FileTypes) == 0 && !r.HasExpressions() && !r.Shape.IsSet()
}
