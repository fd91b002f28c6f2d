// Package parse turns columns of text into typed columns.
//
// Evidence gathers what a column's cells could be. Choose infers from it a Spec
// that loses nothing, Settle completes a declared one, and ChooseTime resolves
// a TsFile's time column. A Parser or a TimeParser then converts Batches.
//
// A Spec is usually made from a sample. A Parser never bends a later value to
// fit it: the value is a misfit, and the Parser says whether Evidence from the
// whole input might give another Spec.
package parse

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// Conventions are the user's settings for reading values, as in recipe.Values.
type Conventions struct {
	// Zone is that of times which name none. If it is nil they are a Question.
	Zone                      *time.Location
	DateOrder, Decimal, Words string
	Null                      []string
}

// The values of DateOrder, Decimal and Words.
const (
	dayFirst, monthFirst = "dmy", "mdy"
	point, comma         = "point", "comma"
	dropWords, keepWords = "null", "text"
)

// slashN is null in the columns that are inferred for a TsFile, as in Apache's tool.
const slashN = `\N`

const ianaName = `^(UTC|[A-Za-z]+(/[\w+-]+)+|[A-Z][a-z]+|[A-Z]{3}\d[A-Z]{3}|CET|EET|WET|PRC)$`

// LoadZone takes an IANA name, or an offset such as +08:00, +0800 or UTC+8.
// "Local" is the system's zone, for a device that does not know its name.
func LoadZone(name string) (*time.Location, error) {
	s := scanner{text: []byte(name)}
	if seconds, ok := s.offset(); ok && s.done() {
		if seconds == 0 {
			return time.UTC, nil
		}
		return time.FixedZone(name, int(seconds)), nil
	}
	// Abbreviations are left out: CST and IST each name several zones.
	// In wasm, Go's Local knows only today's offset.
	if regexp.MustCompile(ianaName).MatchString(name) && (name != "Local" || runtime.GOOS != "js") {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, badSetting("zone", name, "is not a time zone", "give a name such as Europe/Berlin, or an offset such as +08:00")
}

// RepeatedHour reports whether an instant's wall time occurs twice in the zone.
func RepeatedHour(ticks int64, unit table.Unit, zone *time.Location) bool {
	seconds, _ := table.FloorDiv(ticks, unit.PerSecond())
	return zone != nil && (&javatime.Zone{Location: zone}).Repeats(seconds)
}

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
