package xlsx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// A Fragment's row is its length in four bytes and then its cells. A cell is its
// kind and, unless that is noCell, the length of its value as a varint and the value.
type kind byte

const (
	noCell kind = iota
	numberCell
	longCell // an integer that the General format would show with an exponent
	boolCell
	textCell
	keptTextCell // text that would turn into something else if it were edited
	headerCell
	dateCell
	clockCell
	dateTimeCell
	utcCell
	// The kinds of time that have milliseconds.
	fineClockCell
	fineDateTimeCell
	fineUTCCell
	kinds
)

func (k kind) isText() bool { return k >= textCell && k <= headerCell }

// cutCell splits off a row's first cell.
func cutCell(cells []byte) (k kind, value, rest []byte) {
	k = kind(cells[0])
	if k == noCell {
		return k, nil, cells[1:]
	}
	size, start := uint64(cells[1]), 2
	if size >= 0x80 {
		size, start = binary.Uvarint(cells[1:])
		start++
	}
	return k, cells[start:][:size], cells[start+int(size):]
}

// cutRow splits off the first row's cells.
func cutRow(rows []byte) (cells, rest []byte) {
	end := 4 + binary.LittleEndian.Uint32(rows)
	return rows[4:end], rows[end:]
}

func endRow(dst []byte, start int) {
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
}

func appendValue(dst []byte, k kind, value []byte) []byte {
	return append(binary.AppendUvarint(append(dst, byte(k)), uint64(len(value))), value...)
}

func headerRow(names []string) []byte {
	if len(names) == 0 {
		return nil
	}
	row := make([]byte, 4)
	for _, name := range names {
		if name == "" {
			row = append(row, byte(noCell))
		} else {
			row = appendValue(row, headerCell, []byte(name))
		}
	}
	endRow(row, 0)
	return row
}

func check(target format.Target) (guesses []table.Guess, err error) {
	if len(target.Schema) > sheetColumns {
		problem := table.Errorf(table.Limit, "the table has %d columns, and a sheet holds %d", len(target.Schema), sheetColumns)
		problem.Remedy = "choose columns with --select, or write another format"
		return nil, problem
	}
	for _, name := range target.Header {
		if !fitsCell([]byte(name)) {
			return nil, tooLong([]byte(name), "")
		}
	}
	for _, field := range target.Schema {
		if field.Type == table.Instant && field.Unit != table.Unitless && target.Recipe.Output.Zone == "" {
			guesses = append(guesses, table.Guess{Setting: "out-zone", Text: fmt.Sprintf("Column %q is shown in UTC, since a sheet has no zones.", field.Name)})
		}
	}
	_, err = format.NewClock(target)
	return guesses, err
}

func fitsCell(text []byte) bool {
	if len(text) <= cellUnits {
		return true
	}
	units := utf8.RuneCount(text)
	for _, b := range text {
		if b >= 0xF0 { // starts a character that takes two
			units++
		}
	}
	return units <= cellUnits
}

func tooLong(text []byte, column string) *table.Problem {
	return &table.Problem{
		Kind: table.BadData, Field: column, Value: table.Excerpt(text),
		Message: fmt.Sprintf("the text is longer than the %d characters that a sheet's cell holds", cellUnits),
		Remedy:  "shorten it, drop the column, or write another format",
	}
}

// encoder spells each value as a sheet stores it. What a sheet's numbers
// cannot hold exactly becomes text.
type encoder struct {
	schema   table.Schema
	clock    *format.Clock
	instants kind
	text     []byte
	// asText counts, by column, a Batch's times that became text.
	asText []int64
}

func newEncoder(target format.Target) (format.Encoder, error) {
	clock, err := format.NewClock(target)
	e := &encoder{schema: target.Schema, clock: clock, instants: dateTimeCell, asText: make([]int64, len(target.Schema))}
	if target.Recipe.Output.Zone == "" {
		e.instants = utcCell
	}
	return e, err
}

func (e *encoder) Flush(*format.Fragment) error { return nil }

func (e *encoder) Add(f *format.Fragment, b *table.Batch) {
	dst := f.Bytes
	for row := range b.Rows {
		if !b.IsDropped(row) {
			dst = e.appendRow(dst, b, row)
		}
	}
	f.Bytes = dst
	for i, count := range e.asText {
		if count > 0 {
			text := fmt.Sprintf("Times in column %q that are written as text: %s. A sheet's dates start in March 1900 and stop at the millisecond.", e.schema[i].Name, table.Count)
			b.Tallies.Add(table.Guess{Setting: "type", Text: text}, count)
		}
	}
	clear(e.asText)
}

func (e *encoder) appendRow(dst []byte, b *table.Batch, row int) []byte {
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	for i := range b.Columns {
		c := &b.Columns[i]
		if c.IsNull(row) {
			dst = append(dst, byte(noCell))
			continue
		}
		at := len(dst)
		var k kind
		dst, k = e.appendScalar(append(dst, 0, 0), c, row)
		if k != noCell {
			dst[at], dst[at+1] = byte(k), byte(len(dst)-at-2)
			continue
		}
		text := e.textOf(c, i, row)
		if !fitsCell(text) {
			b.Reject(row, func() *table.Problem { return tooLong(text, e.schema[i].Name) })
			return dst[:start]
		}
		dst = appendText(dst[:at], text)
	}
	endRow(dst, start)
	return dst
}

func (e *encoder) textOf(c *table.Column, column, row int) []byte {
	if c.Type == table.Text {
		return c.Bytes(row)
	}
	isTime := c.Type >= table.Date && c.Type <= table.LocalTime && c.Unit != table.Unitless
	if isTime {
		e.asText[column]++
	}
	if isTime && c.Type == table.Instant {
		e.text = e.clock.AppendInstant(e.text[:0], c.Ints[row], c.Unit)
	} else {
		e.text = c.AppendCell(e.text[:0], row)
	}
	return e.text
}

func appendText(dst, text []byte) []byte {
	switch {
	case len(text) == 0:
		return append(dst, byte(noCell))
	case text[0] <= '@' && len(text) <= 255: // Excel has shown longer cells of the Text format as ####
		return appendValue(dst, keptTextCell, text)
	}
	return appendValue(dst, textCell, text)
}

// appendScalar appends under 128 bytes for a value that is not text, or else returns noCell.
func (e *encoder) appendScalar(dst []byte, c *table.Column, row int) ([]byte, kind) {
	switch c.Type {
	case table.Text:
		if len(c.Literal) != 0 && c.Literal[row] {
			return appendLiteral(dst, c.Bytes(row), c.Form)
		}
	case table.Bool:
		return append(dst, '0'+byte(c.Ints[row])), boolCell
	case table.Int32, table.Int64:
		return appendInteger(dst, c.Ints[row])
	case table.Float32, table.Float64:
		if abs := math.Abs(c.Floats[row]); abs == 0 || abs >= smallestNumber && abs <= math.MaxFloat64 {
			return bytes.TrimSuffix(c.AppendCell(dst, row), []byte(".0")), numberCell
		}
	case table.Date:
		if day := c.Ints[row]; day >= firstDay && day <= lastDay {
			return table.AppendInt(dst, day+unixSerial), dateCell
		}
	case table.Instant, table.LocalDateTime, table.LocalTime:
		return e.appendTime(dst, c, c.Ints[row])
	}
	return dst, noCell
}

// smallestNumber is the least normal double. Excel makes zero of those below it.
const smallestNumber = 0x1p-1022

func appendInteger(dst []byte, v int64) ([]byte, kind) {
	switch {
	case v > -1e10 && v < 1e11:
		return table.AppendInt(dst, v), numberCell
	case v > -1e15 && v < 1e15:
		return table.AppendInt(dst, v), longCell
	}
	return dst, noCell
}

// appendLiteral appends a boolean, or a number in JSON's spelling that a sheet keeps whole.
func appendLiteral(dst, text []byte, form table.Form) ([]byte, kind) {
	switch string(text) {
	case "true":
		return append(dst, '1'), boolCell
	case "false":
		return append(dst, '0'), boolCell
	}
	if len(text) == 0 || len(text) > 100 || text[0] > '9' {
		return dst, noCell
	}
	v, err := strconv.ParseFloat(string(text), 64)
	digits := significantDigits(text)
	switch {
	case err != nil, digits > 0 && !(math.Abs(v) >= smallestNumber), math.IsInf(v, 0):
		return dst, noCell
	case !bytes.ContainsAny(text, ".eE"):
		return appendInteger(dst, int64(min(max(v, -1e15), 1e15)))
	case digits > 17, digits > exactDigits && form == table.Decimal: // any double prints in 17
		return dst, noCell
	}
	return append(dst, text...), numberCell
}

// significantDigits counts from a number's first digit that is not zero to its last.
func significantDigits(number []byte) (count int) {
	seen := 0
	for _, b := range number {
		switch {
		case b|0x20 == 'e':
			return count
		case b-'1' <= 8:
			seen++
			count = seen
		case b == '0' && seen > 0:
			seen++
		}
	}
	return count
}

func (e *encoder) appendTime(dst []byte, c *table.Column, ticks int64) ([]byte, kind) {
	if c.Unit == table.Unitless {
		return appendInteger(dst, ticks)
	}
	perSecond := c.Unit.PerSecond()
	seconds, fraction := table.FloorDiv(ticks, perSecond)
	day, millis := seconds/table.SecondsPerDay, fraction*1000/perSecond
	if millis*perSecond != fraction*1000 || day < firstDay-1 || day > lastDay+1 {
		return dst, noCell
	}
	k := clockCell
	if c.Type != table.LocalTime {
		k = dateTimeCell
		if c.Type == table.Instant {
			k, seconds = e.instants, seconds+e.clock.Offset(seconds)
		}
		day, _ = table.FloorDiv(seconds, table.SecondsPerDay)
		if day < firstDay || day > lastDay {
			return dst, noCell
		}
		seconds += unixSerial * table.SecondsPerDay
	}
	if millis != 0 {
		k += fineClockCell - clockCell
	}
	return strconv.AppendFloat(dst, float64(seconds*1000+millis)/millisPerDay, 'f', -1, 64), k
}
