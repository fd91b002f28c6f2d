package delimited

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"rowmill/core/table"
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
		dst = append(w.appendText(dst, []byte(name)), w.delimiter...)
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
	columns, narrow := b.Columns, len(w.delimiter) == 1
	delim := w.delimiter[0]
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		start := len(dst)
		for i := range columns {
			column := &columns[i]
			switch {
			case column.Type == table.Text && !w.spreadsheet:
				span := column.Spans[row]
				from, to := int(span.Start), int(span.End)
				if to+8 > cap(column.Data) || len(dst)+to-from+8 > cap(dst) || !copyPlain(dst, column.Data, from, to, delim) {
					dst = w.appendText(dst, column.Data[from:to])
				} else {
					dst = dst[:len(dst)+to-from]
				}
			case column.Type == table.Text:
				dst = w.appendText(dst, column.Bytes(row))
			case column.Type <= table.Bytes && w.bareNumbers:
				dst = column.AppendCell(dst, row)
			default:
				w.cell = column.AppendCell(w.cell[:0], row)
				dst = w.appendText(dst, w.cell)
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
	return dst, ends
}

// copyPlain copies data[from:to] past dst's end, and reports that it surely
// needs no quotes. Both slices have room for eight more bytes.
func copyPlain(dst, data []byte, from, to int, delim byte) bool {
	src, out, at, delims := cursorOn(data), cursorOn(dst), len(dst), uint64(delim)*ones
	for ; from < to; from, at = from+8, at+8 {
		x := binary.LittleEndian.Uint64(src.bytes8(from)[:])
		binary.LittleEndian.PutUint64(out.bytes8(at)[:], x)
		quotes, splits := x^'"'*ones, x^delims
		// A borrow can flag a byte wrongly only above one that is flagged rightly.
		found := ((x-('\r'+1)*ones)&^x | (quotes-ones)&^quotes | (splits-ones)&^splits) & highs
		if found != 0 && (to-from >= 8 || found<<(64-8*(to-from)&63) != 0) {
			return false
		}
	}
	return true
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

func (w *Writer) appendText(dst, text []byte) []byte {
	dst = slices.Grow(dst, len(text)+overrun)
	quoted := w.needsQuotes(text)
	if quoted {
		dst = append(dst, '"')
	}
	if w.spreadsheet && isFormula(text) {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	from := 0
	for i, c := range text {
		if c == '"' {
			dst, from = append(dst, text[from:i+1]...), i
		}
	}
	return append(append(dst, text[from:]...), '"')
}

func (w *Writer) needsQuotes(text []byte) bool {
	for i, c := range text {
		if w.special[c] && (c < 0x80 || bytes.HasPrefix(text[i:], []byte(w.delimiter))) {
			return true
		}
	}
	return false
}
