package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rowmill/core/internal/container"
	"rowmill/core/internal/table"
)

func damaged(format string, args ...any) *table.Problem {
	problem := table.Errorf(table.BadData, "the workbook is damaged: "+format, args...)
	problem.Remedy = "open it in a spreadsheet program, and save it again"
	return problem
}

// markup reads a part as UTF-8, without its comments and with its CDATA sections
// as escaped text. So every < starts a tag, and tags can be found from any offset.
type markup struct {
	name    string
	source  *bufio.Reader
	until   string // what ends the comment or section under way
	escaped bytes.Buffer
}

func openMarkup(member *container.Member) *markup {
	source := bufio.NewReaderSize(member.Open(), int(min(member.Size()+64, 64<<10)))
	mark, err := source.Peek(2)
	if err != nil { // Peek reports it only once
		source.Reset(member.Open())
	}
	if string(mark) == "\xFF\xFE" || string(mark) == "\xFE\xFF" {
		source = bufio.NewReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	}
	return &markup{name: member.Name, source: source}
}

func (m *markup) Read(p []byte) (int, error) {
	const section, comment = "<![CDATA[", "<!--"
	for m.escaped.Len() == 0 {
		window, err := m.source.Peek(max(m.source.Buffered(), len(section)))
		if err != nil && (len(window) == 0 || !errors.Is(err, io.EOF)) {
			return 0, err
		}
		used := 0
		switch {
		case m.until != "":
			used = m.passSection(window)
		case bytes.HasPrefix(window, []byte(section)):
			used, m.until = len(section), "]]>"
		case bytes.HasPrefix(window, []byte(comment)):
			used, m.until = len(comment), "-->"
		case bytes.HasPrefix(window, []byte("<!")):
			return 0, damaged("%s declares a document type, which the format forbids", m.name)
		default:
			return m.source.Discard(copy(p, window[:plainLength(window[:min(len(window), len(p)+1)])]))
		}
		_, _ = m.source.Discard(used) // cannot fail within the window
	}
	return m.escaped.Read(p)
}

// plainLength is how many bytes, at least one, surely come before any "<!".
func plainLength(window []byte) int {
	for at := 1; ; at++ {
		found := bytes.IndexByte(window[at:], '!')
		if found < 0 {
			return max(len(window)-1, 1)
		}
		at += found
		if window[at-1] == '<' {
			return at - 1
		}
	}
}

// passSection uses up what it can of a comment or a CDATA section.
func (m *markup) passSection(window []byte) (used int) {
	isText, end := m.until == "]]>", bytes.Index(window, []byte(m.until))
	if end >= 0 {
		used, m.until = end+len(m.until), ""
	} else {
		end = max(len(window)-len(m.until), 1)
		used = end
	}
	if isText {
		m.escaped.Write(bytes.ReplaceAll(bytes.ReplaceAll(window[:end], []byte("&"), []byte("&amp;")), []byte("<"), []byte("&lt;")))
	}
	return used
}

// readWhole returns a small part, with a cursor at its start.
func readWhole(member *container.Member) (*cursor, error) {
	if member.Size() > table.MaxRecordBytes {
		return nil, table.Errorf(table.Limit, "the workbook's %s is past the limit of %d MB", member.Name, table.MaxRecordBytes>>20)
	}
	xml, err := io.ReadAll(openMarkup(member))
	return &cursor{xml: xml}, err
}

// list cuts a long element, such as a sheet's rows, into runs of whole items.
type list struct {
	part        *markup
	outer, item string
	// ahead has been read and not handed out.
	ahead          []byte
	inside, closed bool
	partSize       int64
}

func openList(member *container.Member, outer, item string) *list {
	return &list{part: openMarkup(member), outer: outer, item: item, partSize: member.Size()}
}

func (l *list) ended() bool { return l.closed && len(l.ahead) == 0 }

// next appends about so many bytes of items, or a longer one. Once the list has
// ended, the part's checksum has been checked.
func (l *list) next(dst []byte, size int) ([]byte, error) {
	start, size := len(dst), int(min(int64(size), l.partSize+1))
	dst, l.ahead = append(dst, l.ahead...), l.ahead[:0]
	for !l.closed {
		want := max(size-(len(dst)-start), 0)
		dst = slices.Grow(dst, want)
		n, err := io.ReadFull(l.part, dst[len(dst):][:want])
		atEnd := err == io.EOF || err == io.ErrUnexpectedEOF // not errors.Is: a Problem may wrap either
		if err != nil && !atEnd {
			return nil, err
		}
		dst = dst[:len(dst)+n]
		if !l.inside {
			dst = dst[:start+copy(dst[start:], l.enter(dst[start:]))]
		}
		cut := 0
		if l.inside && !l.closed {
			cut = l.lastCut(dst[start:])
		}
		switch {
		case l.closed:
			_, err := io.Copy(io.Discard, l.part)
			return dst[:start+cut], err
		case atEnd:
			return nil, damaged("%s ends before its %s does", l.part.name, l.outer)
		case cut > 0:
			l.putBack(dst[start+cut:])
			return dst[:start+cut], nil
		case len(dst)-start > table.MaxRecordBytes:
			return nil, tooLarge()
		}
		size = max(size, min(2*(len(dst)-start), table.MaxRecordBytes+1))
	}
	return dst, nil
}

func tooLarge() error {
	return table.Errorf(table.Limit, "a row of the workbook is past the limit of %d MB for a record", table.MaxRecordBytes>>20)
}

// putBack returns the last items of a run to the list.
func (l *list) putBack(items []byte) { l.ahead = slices.Insert(l.ahead, 0, items...) }

// enter drops what precedes the list's content, or else all whole tags.
func (l *list) enter(xml []byte) []byte {
	c := cursor{xml: xml}
	for !l.inside && c.next() {
		l.inside = c.opens(l.outer)
	}
	l.closed = l.inside && c.empty
	return xml[c.at:]
}

// lastCut returns where the list closes, or else where its last item starts.
func (l *list) lastCut(xml []byte) int {
	cut := lastItem(xml, l.item, l.outer)
	c := cursor{xml: xml, at: cut}
	l.closed = c.next() && c.closes(l.outer)
	return cut
}

// lastItem returns the offset of the last item, or of the tag that closes outer
// if that is later, or else 0. An item follows another: drawings have a row too.
func lastItem(xml []byte, item, outer string) int {
	later := -1 // the offset of the next tag, if it opens an item
	for end := len(xml); ; {
		at := bytes.LastIndexByte(xml[:end], '<')
		if at < 0 {
			return 0
		}
		c := cursor{xml: xml[:end], at: at}
		switch whole := c.next(); {
		case whole && later >= 0 && c.is(item) && (c.closing || c.empty):
			return later
		case whole && c.closes(outer):
			return at
		case whole && c.opens(item):
			later = at
		default:
			later = -1
		}
		end = at
	}
}
