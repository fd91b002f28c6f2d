package xlsx

import (
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// styles says what the numbers of a workbook's cells mean.
type styles struct {
	// Meanings has an entry for each cell format.
	Meanings []meaning `json:",omitzero"`
	Is1904   bool      `json:",omitzero"`
	// Stale says that the writer asks for all formulas to be calculated anew.
	Stale bool `json:",omitzero"`
}

// cell is a value of a row, as text.
type cell struct {
	table.Span // in the rowReader's data
	column     int32
	literal    bool
	// uncalculated marks a formula with no stored result, or with the 0 that XlsxWriter puts in its place.
	uncalculated bool
}

// storedAs is a cell's attribute t.
type storedAs byte

const (
	asNumber storedAs = iota
	asShared
	asBool
	asISO
	asText // a formula's result, or an error's word
	asInline
)

// rowReader reads the rows of a run of XML.
type rowReader struct {
	cursor
	styles styles
	// strings is nil for a reader that only counts rows.
	strings *dictionary

	// number is the last row's, from 1. stated says that the file gives it.
	number int
	stated bool
	// filled says that the row stores a value, if only an empty text.
	filled bool
	// cells and data grow with each row, until their user cuts them back.
	cells  []cell
	data   []byte
	column int // of the last cell
	// first is the index of the row's first cell, and reach the column after all of them.
	first, reach int
}

// nextRow reads a row, and returns false after the last.
func (r *rowReader) nextRow() (bool, error) {
	for !r.opens("row") {
		if !r.next() {
			return false, nil
		}
	}
	r.filled, r.column, r.name = false, -1, nil
	r.first, r.reach = len(r.cells), 0
	number, stated := wholeNumber(r.attribute("r"))
	r.number, r.stated = r.number+1, stated
	if stated {
		r.number = number
	}
	for inside := !r.empty; inside; {
		err := r.plainCells()
		switch {
		case err != nil:
		case !r.next() || r.opens("row"):
			err = damaged("row %d has no end", r.number)
		case r.opens("c"):
			err = r.anyCell()
		default:
			inside = !r.closes("row")
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// word is up to eight bytes, to be compared at once.
type word struct{ bits, mask uint64 }

func wordOf(text string) word {
	var padded [8]byte
	copy(padded[:], text)
	return word{binary.LittleEndian.Uint64(padded[:]), ^uint64(0) >> (64 - 8*len(text))}
}

func (w word) starts(eight uint64) bool { return eight&w.mask == w.bits }

var (
	cellWord, addressWord, styleWord = wordOf(`<c`), wordOf(` r="`), wordOf(` s="`)
	sharedWord, numberWord, boolWord = wordOf(` t="s"`), wordOf(` t="n"`), wordOf(` t="b"`)
	valueWord, valueEndWord          = wordOf(`><v>`), wordOf(`</v></c>`)
	emptyWord                        = wordOf(`/>`)
)

func eightAt(xml []byte, at int) uint64 { return binary.LittleEndian.Uint64(xml[at : at+8]) }

// plainCells is anyCell for the cells that follow, while they are spelled as nearly all are.
func (r *rowReader) plainCells() error {
	const inline, inlineEnd = ` t="inlineStr"><is><t>`, `</t></is></c>`
	xml := r.xml
	end := len(xml) - 64 // leaves room for all the words after a loop
	for at := r.at; at < end && cellWord.starts(eightAt(xml, at)); r.at = at {
		at += len("<c")
		column, style, stored := r.column+1, 0, asNumber
		if addressWord.starts(eightAt(xml, at)) {
			letters := at + len(` r="`)
			for column, at = 0, letters; xml[at]-'A' < 26 && at < letters+3; at++ {
				column = column*26 + int(xml[at]-'A') + 1
			}
			for at < end && xml[at]-'0' <= 9 {
				at++
			}
			if xml[at] != '"' || column == 0 || !r.stated {
				return nil
			}
			column, at = column-1, at+1
		}
		if styleWord.starts(eightAt(xml, at)) {
			digits := at + len(` s="`)
			for at = digits; xml[at]-'0' <= 9 && at < digits+6; at++ {
				style = style*10 + int(xml[at]-'0')
			}
			if xml[at] != '"' {
				return nil
			}
			at++
		}
		switch eight := eightAt(xml, at); {
		case byte(eight) != ' ':
		case sharedWord.starts(eight):
			stored, at = asShared, at+len(` t="s"`)
		case numberWord.starts(eight):
			at += len(` t="n"`)
		case boolWord.starts(eight):
			stored, at = asBool, at+len(` t="b"`)
		case string(xml[at:at+len(inline)]) == inline:
			stored, at = asInline, at+len(inline)
		}
		switch eight := eightAt(xml, at); {
		case stored == asInline:
		case valueWord.starts(eight):
			at += len("><v>")
		case emptyWord.starts(eight):
			r.column, at = column, at+len("/>")
			continue
		default:
			return nil
		}
		start := at
		for at < end && xml[at] != '<' {
			at++
		}
		value := xml[start:at]
		switch {
		case at >= end:
			return nil
		case stored != asInline && valueEndWord.starts(eightAt(xml, at)):
			at, value = at+len("</v></c>"), trimSpace(value)
		case stored == asInline && string(xml[at:at+len(inlineEnd)]) == inlineEnd:
			at, value = at+len(inlineEnd), trimRun(value)
		default:
			return nil
		}
		r.column = column
		if err := r.addValue(value, stored, style); err != nil {
			return err
		}
	}
	return nil
}

// anyCell reads the cell whose opening tag the cursor has passed.
func (r *rowReader) anyCell() error {
	if err := r.moveTo(r.attribute("r")); err != nil || r.empty {
		return err
	}
	style, _ := wholeNumber(r.attribute("s"))
	stored := storedAsOf(r.attribute("t"))
	var value []byte
	var formula, hasValue, inline bool
	start := len(r.data)
	for {
		if !r.next() || r.opens("c") || r.is("row") {
			return r.fault("has no end")
		}
		switch {
		case r.opens("v"):
			value, hasValue = r.content(), true
		case r.opens("f"):
			formula = true
		case r.opens("is"):
			r.data, inline = r.appendRichText(r.data)
		case !r.closes("c"):
		case inline:
			return r.addText(start)
		case stored == asText && hasValue:
			return r.addValue(value, stored, style)
		case formula && (len(trimSpace(value)) == 0 || r.styles.Stale && stored == asNumber && string(value) == "0"):
			r.data = append(r.data, trimSpace(value)...)
			err := r.add(start, len(r.data) > start)
			if err == nil {
				r.cells[len(r.cells)-1].uncalculated = true
			}
			return err
		default:
			return r.addValue(trimSpace(value), stored, style)
		}
	}
}

func storedAsOf(attribute []byte) storedAs {
	switch string(attribute) {
	case "", "n":
		return asNumber
	case "s":
		return asShared
	case "b":
		return asBool
	case "d":
		return asISO
	}
	return asText
}

// moveTo takes a cell's address, or else the next column.
func (r *rowReader) moveTo(address []byte) error {
	if len(address) == 0 {
		r.column++
		return nil
	}
	column, digits := 0, address
	for len(digits) > 0 && digits[0]|0x20-'a' < 26 && column <= sheetColumns {
		column, digits = column*26+int(digits[0]|0x20-'a')+1, digits[1:]
	}
	number, numbered := wholeNumber(digits)
	if column == 0 || !numbered && len(digits) > 0 {
		return damaged("row %d has a cell at %q", r.number, table.Excerpt(address))
	}
	r.column = column - 1
	if numbered && !r.stated {
		r.number, r.stated = number, true
	}
	return nil
}

func (r *rowReader) addValue(value []byte, stored storedAs, style int) error {
	if len(value) == 0 {
		return nil
	}
	start, literal, m := len(r.data), false, meaning(0)
	if style < len(r.styles.Meanings) {
		m = r.styles.Meanings[style]
	}
	switch stored {
	case asNumber:
		r.data, literal = appendNumber(r.data, value, m, r.styles.Is1904)
		if literal {
			return r.add(start, true)
		}
	case asShared:
		return r.addShared(value)
	case asBool:
		if string(value) == "0" || value[0]|0x20 == 'f' {
			r.data = append(r.data, "false"...)
		} else {
			r.data = append(r.data, "true"...)
		}
		return r.add(start, true)
	case asISO:
		r.data = appendISO(r.data, value, m)
	default:
		r.data = appendUnescaped(r.data, value)
	}
	return r.addText(start)
}

func (r *rowReader) addShared(value []byte) error {
	r.filled = true
	if r.strings == nil {
		return nil
	}
	index, isNumber := wholeNumber(value)
	text, found := r.strings.find(uint32(index))
	if !isNumber || !found {
		return r.fault("names a shared string that does not exist")
	}
	if len(text) == 0 {
		return nil
	}
	start := len(r.data)
	r.data = append(r.data, text...)
	return r.add(start, false)
}

func (r *rowReader) addText(start int) error {
	if start == len(r.data) {
		return nil
	}
	if !utf8.Valid(r.data[start:]) {
		return r.fault("is not UTF-8")
	}
	return r.add(start, false)
}

// add makes a cell of the data from start on.
func (r *rowReader) add(start int, literal bool) error {
	if r.column >= sheetColumns {
		return r.fault("lies past a sheet's last column")
	}
	if r.column < r.reach && slices.ContainsFunc(r.cells[r.first:], func(c cell) bool {
		return int(c.column) == r.column && string(r.data[c.Start:c.End]) != string(r.data[start:])
	}) {
		return r.fault("has two values")
	}
	r.filled, r.reach = true, max(r.reach, r.column+1)
	r.cells = append(r.cells, cell{Span: table.Span{Start: uint32(start), End: uint32(len(r.data))}, column: int32(r.column), literal: literal})
	return nil
}

func (r *rowReader) fault(what string) error {
	return damaged("cell %s %s", address(r.column, r.number), what)
}

func address(column, row int) string {
	return string(appendColumnName(nil, column)) + strconv.Itoa(row)
}
