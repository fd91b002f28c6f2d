package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// Style is how a Writer prints.
type Style struct {
	Delimiter string // one character
	// Header is the first row, or nil for none.
	Header []string
	// Spreadsheet ends lines with CRLF and makes formulas inert.
	Spreadsheet bool
}

// Writer is the table.Writer for delimited text. It quotes a value only if it
// holds the delimiter, a quote or a line end, or is a row's only cell and empty.
type Writer struct {
	delimiter   string
	header      []string
	spreadsheet bool
	special     [256]bool // first bytes of what may need quotes
	bareNumbers bool      // the delimiter occurs in no number or time
	cell        []byte
	shorts      []table.Short
	instants    table.InstantPrinter
	guarded     int64 // cells that got an apostrophe
}

// NewWriter returns a Writer for one goroutine.
func NewWriter(style Style) (*Writer, error) {
	if checkCharacter("", style.Delimiter) != nil || style.Delimiter == "" || style.Delimiter == `"` {
		problem := table.Errorf(table.BadSetting, "the output's delimiter must be one character other than a quote or a line end, not %q", style.Delimiter)
		problem.Setting = "out-delimiter"
		return nil, problem
	}
	w := &Writer{
		delimiter: style.Delimiter, header: style.Header, spreadsheet: style.Spreadsheet,
		special:     firstBytes("\r", "\n", `"`, style.Delimiter),
		bareNumbers: strings.ContainsAny(style.Delimiter, ",;\t|") || len(style.Delimiter) > 1,
	}
	if w.spreadsheet { // a spreadsheet may split at any of these, by its locale
		w.special[','], w.special[';'], w.special['\t'] = true, true, true
	}
	return w, nil
}

// AppendHead appends the header, if there is one.
func (w *Writer) AppendHead(dst []byte) []byte {
	if len(w.header) == 0 {
		return dst
	}
	start := len(dst)
	for _, name := range w.header {
		dst = append(w.appendText(dst, []byte(name), 0), w.delimiter...)
	}
	return w.endRow(dst, start)
}

// AppendRecord appends one row of CSV.
func AppendRecord(dst []byte, cells []string) []byte {
	w := Writer{delimiter: ",", header: cells, special: firstBytes("\r", "\n", `"`, ",")}
	return w.AppendHead(dst)
}

// Joiner is zero: each row ends with its own line end.
func (w *Writer) Joiner() int { return 0 }

// AppendTail appends nothing.
func (w *Writer) AppendTail(dst []byte, _ int64) []byte { return dst }

// AppendRows appends the rows that are not dropped.
func (w *Writer) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	if w.suitsShorts(b.Columns) {
		return w.appendShortRows(dst, ends, b)
	}
	columns, narrow := b.Columns, len(w.delimiter) == 1
	delim := w.delimiter[0]
	splits := [2]uint64{uint64(delim) * ones, uint64(delim) * ones}
	if w.spreadsheet {
		splits = [2]uint64{',' * ones, ';' * ones}
	}
	copies := !w.spreadsheet || delim == ',' || delim == ';' || delim == '\t'
	w.guarded = 0
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		start := len(dst)
		for i := range columns {
			column := &columns[i]
			switch {
			case column.Type == table.Text || column.Type == table.Geometry && !column.IsNull(row):
				span := column.Spans[row]
				from, to := int(span.Start), int(span.End)
				plain := 0
				if copies && to+8 <= cap(column.Data) && len(dst)+to-from+8 <= cap(dst) {
					plain = copyPlain(dst, column.Data, from, to, splits[0], splits[1])
				}
				if plain >= to-from && (!w.spreadsheet || from == to || surelyInert(column.Data[from])) {
					dst = dst[:len(dst)+to-from]
				} else {
					dst = w.appendText(dst, column.Data[from:to], min(plain, to-from))
				}
			case column.Type == table.Instant && w.bareNumbers && !column.IsNull(row):
				dst = w.instants.Append(dst, column.Ints[row], column.Unit)
			case column.Type <= table.Bytes && w.bareNumbers:
				dst = column.AppendCell(dst, row)
			default:
				w.cell = column.AppendCell(w.cell[:0], row)
				dst = w.appendText(dst, w.cell, 0)
			}
			if narrow {
				dst = append(dst, delim)
			} else {
				dst = append(dst, w.delimiter...)
			}
		}
		dst = w.endRow(dst, start)
		ends = append(ends, uint32(len(dst)))
	}
	b.Tallies.Add(guardedCells, w.guarded)
	return dst, ends
}

// copyPlain copies data[from:to] past dst's end, as far as it surely needs no
// quotes, and returns that length or more. Both slices have room for eight more
// bytes. The splits are bytes that need quotes, each filling a word.
func copyPlain(dst, data []byte, from, to int, split, otherSplit uint64) int {
	src, out, at := cursorOn(data), cursorOn(dst), len(dst)
	for done := 0; done < to-from; done += 8 {
		x := binary.LittleEndian.Uint64(src.bytes8(from + done)[:])
		binary.LittleEndian.PutUint64(out.bytes8(at + done)[:], x)
		if found := mayNeedQuotes(x, split, otherSplit); found != 0 {
			return done + bits.TrailingZeros64(found)>>3
		}
	}
	return to - from
}

// mayNeedQuotes flags bytes of a word. A borrow can flag one wrongly only above one that is flagged rightly.
func mayNeedQuotes(x, split, otherSplit uint64) uint64 {
	quotes, a, b := x^'"'*ones, x^split, x^otherSplit
	return ((x-('\r'+1)*ones)&^x | (quotes-ones)&^quotes | (a-ones)&^a | (b-ones)&^b) & highs
}

// endRow puts a line end in the place of the row's last delimiter.
func (w *Writer) endRow(dst []byte, start int) []byte {
	dst = dst[:max(len(dst)-len(w.delimiter), start)]
	if len(dst) == start {
		dst = append(dst, `""`...)
	}
	if w.spreadsheet {
		dst = append(dst, '\r')
	}
	return append(dst, '\n')
}

// appendText appends a value whose first so many bytes need no quotes.
func (w *Writer) appendText(dst, text []byte, plain int) []byte {
	dst = slices.Grow(dst, len(text)+overrun)
	quoted := w.needsQuotes(text[plain:]) && !w.isBareDecimal(text)
	if quoted {
		dst = append(dst, '"')
	}
	if w.spreadsheet && isFormula(text) {
		dst, w.guarded = append(dst, '\''), w.guarded+1
	}
	if !quoted {
		return append(dst, text...)
	}
	for {
		at := bytes.IndexByte(text, '"')
		if at < 0 {
			return append(append(dst, text...), '"')
		}
		dst, text = append(append(dst, text[:at+1]...), '"'), text[at+1:]
	}
}

// isBareDecimal knows 1,5 between semicolons, which holds no formula wherever it is split.
func (w *Writer) isBareDecimal(text []byte) bool {
	return w.delimiter == ";" && isMagnitude(bytes.TrimPrefix(text, []byte{'-'}))
}

func (w *Writer) needsQuotes(text []byte) bool {
	for i, c := range text {
		if w.special[c] && (c < 0x80 || bytes.HasPrefix(text[i:], []byte(w.delimiter))) {
			return true
		}
	}
	return false
}
