package parse

import (
	"strconv"

	"rowmill/core/internal/table"
)

// fault is why a cell is a misfit.
type fault uint8

const (
	fits fault = iota
	notType
	notPattern
	outOfRange
	notWhole
	otherOrder
	hasOffset
	hasClock
	tooFine
	// More Evidence may mend those from here on.
	needsOrder
	needsDecimal
	needsZone
	needsUnit
	needsWords
)

// explain describes a misfit of a kind of value, such as "a double".
func (f fault) explain(cell []byte, field, kind, pattern string) *table.Problem {
	p := &table.Problem{Kind: table.BadData, Field: field, Value: table.Excerpt(cell)}
	what, remedy := "is not "+kind, "correct it, or declare another type"
	switch f {
	case fits, notType, needsUnit, needsWords:
	case notPattern:
		what, remedy = "is not "+kind+" of the pattern "+pattern, "correct it, or the pattern"
	case outOfRange:
		what = "is out of range for " + kind
	case notWhole:
		what = "has a fraction, so it is not " + kind
	case otherOrder:
		what, remedy = "has its day and month in the other order", "correct it, or set --date-order"
	case hasOffset:
		what = "has a zone, which " + kind + " would lose"
	case hasClock:
		what = "has a time of day, which " + kind + " would lose"
	case tooFine:
		what, remedy = "has finer digits than "+kind+" holds", "choose a finer unit"
	case needsOrder:
		what, remedy = "may have the day or the month first", "set --date-order to dmy or mdy"
	case needsDecimal:
		what, remedy = "depends on the decimal mark", "set --decimal to point or comma"
	case needsZone:
		what, remedy = "names no zone", "set --zone"
	}
	p.Message, p.Remedy = strconv.Quote(p.Value)+" "+what, remedy
	return p
}
