package tsfile

import "encoding/binary"

// piece is pages of one device that decode into rows without any other. It goes
// from a Scanner to a FrameDecoder as bytes.
type piece struct {
	device   DeviceID
	from, to int         // the rows to keep of aligned pages
	pages    []piecePage // aligned ones start with the time page
	cells    int
	file     string // the name of its Layer
	check    strictness
}

// A byte says what follows among the pages for a FrameDecoder.
const (
	kindPiece = iota
	kindStack
)

// timeField stands for the time column in place of a field's position.
const timeField = -1

type piecePage struct {
	storedPage
	field        int
	since, until int64 // the times to keep of a page that has times
	body         []byte
	check        strictness
}

// textCells is how many cells a page's text counts as.
func (p *storedPage) textCells() int {
	if p.kind.IsBinary() {
		return p.size / 8
	}
	return 0
}

func (p *piece) append(dst []byte, file *readCache) (_ []byte, err error) {
	dst = appendDeviceID(appendVarString(append(dst, kindPiece, byte(p.check)), p.file), p.device)
	for _, n := range [...]int{p.from, p.to, len(p.pages)} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	for i := range p.pages {
		page := &p.pages[i]
		dst = append(dst, byte(page.kind), byte(page.encoding), byte(page.compression))
		for _, n := range [...]int{page.field - timeField, page.count, page.size, page.stored} {
			dst = binary.AppendUvarint(dst, uint64(n))
		}
		for _, n := range [...]int64{page.offset, page.since, page.until, page.start, page.end, int64(page.first), int64(page.last), int64(page.sum)} {
			dst = binary.LittleEndian.AppendUint64(dst, uint64(n))
		}
		if dst, err = file.appendRange(dst, page.offset, page.offset+int64(page.stored)); err != nil {
			return dst, err
		}
	}
	return dst, nil
}

// parse reads what append wrote after the kind, for a table of so many fields.
func (p *piece) parse(in *cursor, fields int) {
	p.check = strictness(in.u8())
	if file := in.varString(); p.file != string(file) {
		p.file = string(file)
	}
	p.device, p.from, p.to, p.pages = in.deviceID(), in.uvar(), in.uvar(), p.pages[:0]
	for range in.items(in.uvar()) {
		var page piecePage
		page.kind, page.encoding, page.compression = Type(in.u8()), Encoding(in.u8()), Compression(in.u8())
		page.field, page.count, page.size, page.stored = in.uvar()+timeField, in.uvar(), in.uvar(), in.uvar()
		words := in.bytes(64)
		if in.bad || page.field >= fields {
			in.fail()
			return
		}
		word := func(i int) int64 { return int64(binary.LittleEndian.Uint64(words[8*i:])) }
		page.offset, page.since, page.until, page.start, page.end = word(0), word(1), word(2), word(3), word(4)
		page.first, page.last, page.sum, page.check = uint64(word(5)), uint64(word(6)), uint64(word(7)), p.check
		page.body = in.bytes(page.stored)
		p.pages = append(p.pages, page)
	}
}
