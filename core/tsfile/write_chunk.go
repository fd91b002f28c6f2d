package tsfile

import (
	"encoding/binary"
	"math"
	"slices"
)

// Apache's limits on a page, before compression.
const (
	pageRows      = 10_000
	pageTextBytes = 64 << 10
)

// chunkEncoder turns one series of a chunk group into a chunk.
type chunkEncoder struct {
	field   Field
	column  *Column
	aligned bool

	words []int64 // the values that are not null; for binary types, their rows
	times []int64 // the times of words
	pages []pageSpan

	wordBuffer, timeBuffer, derived []int64
	body, best, trial               []byte
	found                           bool // that best has pages of the loaded chunk
	dictionary                      dictionary
	chimp                           chimp
	compressor                      compressor
}

// pageSpan is a page's range of rows and of words.
type pageSpan struct {
	firstRow, endRow, first, end int
	statistics                   Statistics
}

// appendPageEnds appends the row at which each page of the columns ends.
func appendPageEnds(ends []int, rows int, columns []Column) []int {
	if slices.ContainsFunc(columns, needsOnePage) {
		return append(ends, rows)
	}
	for start := 0; start < rows; start = ends[len(ends)-1] {
		end := min(start+pageRows, rows)
		for i := range columns {
			if c := &columns[i]; c.Type.IsBinary() {
				fitting, _ := slices.BinarySearch(c.Ends[start:end], c.start(start)+pageTextBytes)
				end = start + max(fitting, 1)
			}
		}
		ends = append(ends, end)
	}
	return ends
}

// needsOnePage reports whether a column's texts could make a page's header longer
// than the 1 kB that Apache's C++ reader fetches. An only page has no statistics.
func needsOnePage(c Column) bool {
	const longestText, largestPage = 240, 64 << 20
	if c.Type != Text && c.Type != String || len(c.Data) > largestPage {
		return false
	}
	for row, end := range c.Ends {
		if end-c.start(row) > longestText {
			return true
		}
	}
	return false
}

// load takes a series apart into words and pages, and returns its statistics.
func (e *chunkEncoder) load(field Field, c *Column, times []int64, pageEnds []int, aligned bool) Statistics {
	e.field, e.column, e.aligned, e.times = field, c, aligned, times
	e.loadWords()
	total := noStatistics()
	e.pages = e.pages[:0]
	page := pageSpan{}
	for _, endRow := range pageEnds {
		count, found := slices.BinarySearch(e.times[page.end:], times[endRow-1])
		if found {
			count++
		}
		page = pageSpan{firstRow: page.endRow, endRow: endRow, first: page.end, end: page.end + count}
		if count > 0 {
			page.statistics = Statistics{Count: int64(count), Start: e.times[page.first], End: e.times[page.end-1]}
			page.statistics.summarize(c, e.words[page.first:page.end])
			total.extend(&page.statistics)
		}
		if count > 0 || aligned && len(e.words) > 0 {
			e.pages = append(e.pages, page)
		}
	}
	return total
}

func (e *chunkEncoder) loadWords() {
	c, rows := e.column, len(e.times)
	e.wordBuffer = slices.Grow(e.wordBuffer[:0], rows)
	words := e.wordBuffer[:rows]
	switch t := c.Type; {
	case t.IsBinary():
		for row := range words {
			words[row] = int64(row)
		}
	case t.IsFloat():
		for row, v := range c.Floats[:rows] {
			words[row] = floatToWord(v, t)
		}
	default:
		words = c.Ints
	}
	e.words = words
	if len(c.Null) == 0 {
		return
	}
	present, times := e.wordBuffer[:0], e.timeBuffer[:0]
	for row, null := range c.Null {
		if !null {
			present, times = append(present, words[row]), append(times, e.times[row])
		}
	}
	e.words, e.times, e.timeBuffer = present, times, times
}

// encode makes the loaded chunk's pages, and settles its field's encoding and
// compression. Only if it is free may the values have a say in those.
func (e *chunkEncoder) encode(free bool) error {
	asked := e.field
	choices := []Encoding{asked.Type.Exact(asked.Encoding)}
	switch {
	case asked.Encoding == Smallest:
		choices = asked.Type.Encodings()
	case asked.Encoding == Suitable && free && e.holdsWidenedFloats():
		choices[0] = Gorilla
	case asked.Encoding == Suitable:
		choices[0] = asked.plainChoice()
	}
	e.found = false
	for i, encoding := range choices {
		if free && (encoding == Gorilla || encoding == Chimp) && e.looksEnded() {
			encoding = Plain
		}
		if i > 0 && (!free || encoding != choices[i] || encoding == RLE && asked.Type == Boolean) {
			continue
		}
		if err := e.try(encoding, asked.Compression.settled()); err != nil {
			return err
		}
	}
	if asked.Compression != SmallestCompression {
		return nil
	}
	err := e.try(e.field.Encoding, SmallestCompression)
	if err == nil && free {
		err = e.try(e.field.Encoding, LZ4)
	}
	return err
}

// try keeps the pages that an encoding and a compression make, if they are the smallest so far.
func (e *chunkEncoder) try(encoding Encoding, compression Compression) (err error) {
	e.trial, err = e.appendPages(e.trial[:0], encoding, compression)
	if err == nil && (!e.found || len(e.trial) < len(e.best)) {
		e.field.Encoding, e.field.Compression = encoding, compression.settled()
		e.found, e.best, e.trial = true, e.trial, e.best
	}
	return err
}

// append appends the encoded chunk, whose marker carries mask.
func (e *chunkEncoder) append(dst []byte, mask byte) []byte {
	return append(appendChunkHeader(dst, &e.field, mask, len(e.best), len(e.pages) > 1), e.best...)
}

func appendChunkHeader(dst []byte, field *Field, mask byte, size int, severalPages bool) []byte {
	marker := byte(markerOnePageChunk)
	if severalPages {
		marker = markerChunk
	}
	dst = appendVarString(append(dst, marker|mask), field.Name)
	dst = binary.AppendUvarint(dst, uint64(size))
	return append(dst, byte(field.Type), byte(field.Compression), byte(field.Encoding))
}

// holdsWidenedFloats reports whether the first doubles have no more than a float's
// digits, and mostly need them all.
func (e *chunkEncoder) holdsWidenedFloats() bool {
	const spareBits, sampled = 52 - 23, 64
	sample, long := e.words[:min(len(e.words), sampled)], 0
	for _, word := range sample {
		if word&(1<<spareBits-1) != 0 {
			return false
		}
		if byte(word>>spareBits) != 0 {
			long++
		}
	}
	return e.field.Type == Double && long > sampled/2
}

// looksEnded reports whether a reader may take a value for the end of its stream.
func (e *chunkEncoder) looksEnded() bool {
	if !e.field.Type.IsFloat() {
		return slices.Contains(e.words, endWord(e.field.Type))
	}
	return slices.ContainsFunc(e.pages, func(page pageSpan) bool { return math.IsNaN(page.statistics.Sum) })
}

func (e *chunkEncoder) appendPages(dst []byte, encoding Encoding, compression Compression) ([]byte, error) {
	for i := range e.pages {
		page := &e.pages[i]
		if page.first == page.end {
			dst = append(dst, 0)
			continue
		}
		e.body = e.appendValues(e.appendPageHead(e.body[:0], page), page, encoding)
		compressed, err := e.compressor.compress(e.body, compression)
		if err != nil {
			return nil, err
		}
		dst = binary.AppendUvarint(dst, uint64(len(e.body)))
		dst = binary.AppendUvarint(dst, uint64(len(compressed)))
		if len(e.pages) > 1 {
			dst = appendStatistics(dst, &page.statistics, e.field.Type)
		}
		dst = append(dst, compressed...)
	}
	return dst, nil
}

// appendPageHead appends what says which rows a page's values belong to.
func (e *chunkEncoder) appendPageHead(dst []byte, page *pageSpan) []byte {
	if !e.aligned {
		return insertLength(appendTS2Diff(dst, e.times[page.first:page.end], 64), len(dst))
	}
	if e.field.Type == Vector {
		return dst
	}
	rows := page.endRow - page.firstRow
	dst = binary.BigEndian.AppendUint32(dst, uint32(rows))
	start := len(dst)
	for left := rows; left > 0; left -= 8 {
		dst = append(dst, ^byte(0xFF>>min(left, 8)))
	}
	if page.end-page.first < rows {
		for row, null := range e.column.Null[page.firstRow:page.endRow] {
			if null {
				dst[start+row>>3] &^= 0x80 >> (row & 7)
			}
		}
	}
	return dst
}

func (e *chunkEncoder) appendValues(dst []byte, page *pageSpan, encoding Encoding) []byte {
	t, words := e.field.Type, e.words[page.first:page.end]
	size := uint(t.Bits())
	switch encoding {
	case RLE:
		return appendRLE(dst, words, size)
	case TS2Diff:
		return appendTS2Diff(dst, words, size)
	case Gorilla, Chimp:
		e.derived = append(append(e.derived[:0], words...), endWord(t))
		if encoding == Chimp {
			return e.chimp.append(dst, e.derived, size)
		}
		return appendGorilla(dst, e.derived, size)
	case Zigzag:
		return appendZigzag(dst, words)
	case Dictionary:
		return e.dictionary.append(dst, e.column, words)
	}
	if !t.IsBinary() {
		return appendPlain(dst, words, t)
	}
	for _, row := range words {
		dst = appendVarString(dst, e.column.Bytes(int(row)))
	}
	return dst
}
