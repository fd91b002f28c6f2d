package xlsx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/klauspost/compress/flate"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// A piece is a task of the sink: some rows of a sheet, as Fragments have them.
// It starts with the number of its first row, and the length and text of any XML
// before that. Its last byte is 1 if it ends the sheet.
func startPiece(dst []byte, firstRow int, head []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(firstRow))
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(head))), head...)
}

// pieceTrailer is the size of what follows a deflated piece: the CRC-32 and the length of its XML.
const pieceTrailer = 4 + 8

// deflater turns pieces into runs of deflate blocks that end on a byte, so that they can be joined.
type deflater struct {
	compressor *flate.Writer
	xml        []byte
	crc        uint32
	size       uint64
}

func newDeflater(format.Target) (format.Runner, error) {
	compressor, err := flate.NewWriter(nil, flate.BestSpeed)
	return &deflater{compressor: compressor}, err
}

func (d *deflater) Run(dst, piece []byte) ([]byte, error) {
	const stretch = 64 << 10 // stays in the cache from printing to deflating
	out := bytes.NewBuffer(dst)
	d.compressor.Reset(out)
	number, last := int64(binary.LittleEndian.Uint32(piece)), piece[len(piece)-1] == 1
	head, rows := cutRow(piece[4 : len(piece)-1])
	d.xml, d.crc, d.size = append(d.xml[:0], head...), 0, 0
	for ; len(rows) > 0; number++ {
		var cells []byte
		cells, rows = cutRow(rows)
		d.xml = appendRowXML(d.xml, number, cells)
		if len(d.xml) >= stretch {
			d.deflate()
		}
	}
	finish := d.compressor.Flush
	if last {
		d.xml, finish = append(d.xml, sheetTail...), d.compressor.Close
	}
	d.deflate()
	err := finish()
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(out.Bytes(), d.crc), d.size), err
}

func (d *deflater) deflate() {
	d.crc, d.size = crc32.Update(d.crc, crc32.IEEETable, d.xml), d.size+uint64(len(d.xml))
	_, _ = d.compressor.Write(d.xml) // Flush and Close repeat its error
	d.xml = d.xml[:0]
}

// cellOpenings has, for each kind, the XML from a cell's address to its value.
var cellOpenings = func() (openings [kinds]string) {
	for k := range kinds {
		if style := styleOf(k); style != 0 {
			openings[k] = ` s="` + strconv.Itoa(style) + `"`
		}
		switch {
		case k.isText():
			openings[k] += ` t="inlineStr"><is><t`
		case k == boolCell:
			openings[k] += ` t="b"><v>`
		default:
			openings[k] += `><v>`
		}
	}
	return openings
}()

// appendRowXML gives each cell its address. The format would let them go, but many readers need them.
func appendRowXML(dst []byte, number int64, cells []byte) []byte {
	var digits [16]byte
	size := len(append(table.AppendInt(digits[:0], number), '"')) // at most 8
	quoted := binary.LittleEndian.Uint64(digits[:])
	dst = append(append(append(dst, `<row r="`...), digits[:size]...), '>')
	for column := 0; len(cells) > 0; column++ {
		k, value, rest := cutCell(cells)
		cells = rest
		if k == noCell {
			continue
		}
		dst = appendColumnName(append(dst, `<c r="`...), column)
		dst = binary.LittleEndian.AppendUint64(dst, quoted)[:len(dst)+size]
		if k == numberCell { // the commonest, in appends of a fixed size
			dst = append(append(append(dst, `><v>`...), value...), `</v></c>`...)
			continue
		}
		dst = append(dst, cellOpenings[k]...)
		if !k.isText() {
			dst = append(append(dst, value...), `</v></c>`...)
			continue
		}
		if value[0] <= ' ' || value[len(value)-1] <= ' ' {
			dst = append(dst, ` xml:space="preserve"`...)
		}
		dst = append(appendEscaped(append(dst, '>'), value), `</t></is></c>`...)
	}
	return append(dst, `</row>`...)
}

// mayNeedEscape marks the first bytes of what appendEscaped may change.
var mayNeedEscape = func() (marks [256]bool) {
	for b := range marks {
		marks[b] = b < ' ' && b != '\t' && b != '\n' || bytes.IndexByte([]byte("<>&_\xEF"), byte(b)) >= 0
	}
	return marks
}()

// appendEscaped appends text as an element's content. A character that XML
// lacks becomes _xHHHH_, and so does the underscore of text that looks like that.
func appendEscaped(dst, text []byte) []byte {
	done := 0
	for i, b := range text {
		if !mayNeedEscape[b] {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+1
		switch rest := text[i:]; {
		case b == '<':
			dst = append(dst, "&lt;"...)
		case b == '>':
			dst = append(dst, "&gt;"...)
		case b == '&':
			dst = append(dst, "&amp;"...)
		case b == '\r':
			dst = append(dst, "&#13;"...)
		case b < ' ', b == '_' && startsLikeEscape(rest):
			dst = fmt.Appendf(dst, "_x%04X_", b)
		case bytes.HasPrefix(rest, []byte("\uFFFE")):
			dst, done = append(dst, "_xFFFE_"...), i+3
		case bytes.HasPrefix(rest, []byte("\uFFFF")):
			dst, done = append(dst, "_xFFFF_"...), i+3
		default:
			done = i
		}
	}
	return append(dst, text[done:]...)
}

// startsLikeEscape reports whether text starts as _xHHHH_, if only once what follows the digits is escaped.
func startsLikeEscape(text []byte) bool {
	_, is := escapeDigits(text)
	return is && (text[6] == '_' || text[6] < ' ' || text[6] == 0xEF)
}

// joinCRCs returns the CRC-32 of two runs of bytes from that of each: the first
// is multiplied by x to the power of the second's bits, modulo the polynomial.
func joinCRCs(first, second uint32, secondSize uint64) uint32 {
	const xToTheEighth = 1 << (31 - 8) // the highest bit is the coefficient of x⁰
	for power := uint32(xToTheEighth); secondSize > 0; secondSize >>= 1 {
		if secondSize&1 != 0 {
			first = multiplyModulo(first, power)
		}
		power = multiplyModulo(power, power)
	}
	return first ^ second
}

func multiplyModulo(a, b uint32) (product uint32) {
	for ; a != 0; a <<= 1 {
		product ^= b * (a >> 31)
		b = b>>1 ^ crc32.IEEE*(b&1)
	}
	return product
}
