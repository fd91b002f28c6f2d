// Package parse turns columns of text into typed columns.
//
// Evidence gathers what a column's cells could be. Spell decides from it the
// decimal mark and date order of one input's column, and Choose then infers a
// Spec that loses nothing. Settle completes a declared Spec, and ChooseTime
// resolves a TsFile's time column. A Parser or a TimeParser converts Batches.
//
// A Spec is usually made from a sample. A Parser never bends a later value to
// fit it: the value is a misfit, and the Parser says whether Evidence from the
// whole input might give another Spec.
package parse

import (
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/table"
)

// Conventions are the settings for reading a column, as in recipe.Values, and
// what else is known of it.
type Conventions struct {
	// Zone is that of times which name none. If it is nil and they must become
	// instants, they are a Question.
	Zone                      *time.Location
	DateOrder, Decimal, Words string
	Null                      []string
	// ZoneSource says who chose the Zone. Rivals name other zones that the file suggests.
	ZoneSource ZoneSource
	Rivals     []string
	// NeverAsk makes text of a column that would be a Question.
	NeverAsk bool
	// Cells says that a string is a cell of a sheet, which may be any value, and no JSON string.
	Cells bool
	Hints Hints
}

// Hints are what a column's name and the rest of its file suggest. The column's
// own values beat them.
type Hints struct {
	Decimal, DateOrder string
	// Commas says that some column has decimal commas, or that semicolons
	// separate the fields, so that 1.234 is in doubt.
	Commas bool
	// Semicolons separate the fields, so that points in another column do not explain 1,234.
	Semicolons bool
	// Dated says that the name speaks of a date, and Unix that it speaks of 1970.
	Dated, Unix bool
	// Unit is the epoch that the name states, as "Time (s)" does.
	Unit string
	// Markers are the words that stand among the numbers of other columns.
	Markers []string
}

// The values of DateOrder, Decimal and Words.
const (
	dayFirst, monthFirst             = "dmy", "mdy"
	point, comma                     = "point", "comma"
	dropWords, keepWords, splitWords = "null", "text", "split"
)

// slashN is null in the columns that are inferred for a TsFile, as in Apache's tool.
const slashN = `\N`

func badSetting(setting, value, what, remedy string) *table.Problem {
	value = table.Excerpt([]byte(value))
	return &table.Problem{
		Kind: table.BadSetting, Setting: setting, Value: value, Message: strconv.Quote(value) + " " + what, Remedy: remedy,
	}
}

// trim drops spaces, tabs and no-break spaces from both ends.
func trim(cell []byte) []byte {
	for len(cell) > 0 {
		last := len(cell) - 1
		switch {
		case cell[0] == ' ' || cell[0] == '\t':
			cell = cell[1:]
		case cell[last] == ' ' || cell[last] == '\t':
			cell = cell[:last]
		case last > 0 && cell[0] == 0xC2 && cell[1] == 0xA0:
			cell = cell[2:]
		case last > 0 && cell[last] == 0xA0 && cell[last-1] == 0xC2:
			cell = cell[:last-1]
		default:
			return cell
		}
	}
	return cell
}

func isAnyOf(cell []byte, texts []string) bool {
	for _, text := range texts {
		if string(cell) == text {
			return true
		}
	}
	return false
}

// valueOf returns a cell without its padding, which is empty for a null.
func valueOf(src *table.Column, row int, nulls []string) []byte {
	if src.IsNull(row) {
		return nil
	}
	cell := src.Bytes(row)
	text := trim(cell)
	if len(nulls) != 0 && (isAnyOf(cell, nulls) || isAnyOf(text, nulls)) {
		return nil
	}
	return text
}

// isString reports whether a cell was a string in JSON.
func isString(src *table.Column, row int) bool { return len(src.Literal) != 0 && !src.Literal[row] }

// isLiteral reports whether a cell was a number, or no other string, in JSON.
func isLiteral(src *table.Column, row int) bool { return len(src.Literal) != 0 && src.Literal[row] }

func isDigit(b byte) bool  { return b-'0' <= 9 }
func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// sameWord compares with a word of ASCII letters, in any case.
func sameWord(text []byte, word string) bool {
	if len(text) != len(word) {
		return false
	}
	for i, b := range text {
		if b|0x20 != word[i]|0x20 {
			return false
		}
	}
	return true
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return strings.Join(quoted, ", ")
}
