package parquet

import (
	"hash/crc32"
	"math/bits"
	"slices"

	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// page is what a page's header says. It has no pointers, so that a task can hold it as it is.
type page struct {
	// offset is that of the stored bytes in the file, a repager's, or 0 for a page that was made for one task.
	offset                 int64
	size, storedSize       int32
	entries                int32
	checksum               int32 // or 0
	repeatBytes            int32 // of a second-version page, which has its levels apart
	defineBytes            int32
	kind                   spec.PageType
	encoding               spec.Encoding
	repeatCode, defineCode spec.Encoding
	codec                  columnar.Codec
}

// cursor decodes the pages of one leaf. An entry is a value or a null, with its levels.
type cursor struct {
	values values

	dictionary struct {
		columnar.Vector
		offset int64
		valid  bool // as UTF-8
	}

	page             page
	body             []byte
	left             int // the page's unread entries
	repeats, defines hybrid

	// What was read since clear. definitions is empty while each entry has a value.
	entries     int
	repetitions []int32
	definitions []int32
	ahead       []int32 // repetition levels that follow them
	aheadBuffer []int32
	read        columnar.Vector
	// lends says that read's strings may stay in the dictionary, as no other page will add to them.
	// lent says that they have.
	lends, lent bool
}

func newCursor(l *leaf, s *scratch) cursor {
	return cursor{values: values{leaf: l, scratch: s}, lends: l.Repeats == 0}
}

// expand checks a page's stored bytes, and returns them decompressed, with padding.
func (s *scratch) expand(dst []byte, p *page, stored []byte) (_ []byte, err error) {
	if p.checksum != 0 && crc32.ChecksumIEEE(stored) != uint32(p.checksum) {
		return nil, columnar.Damaged("the page at byte %d does not match its checksum", p.offset)
	}
	levels := int(p.repeatBytes) + int(p.defineBytes)
	if p.codec == columnar.Uncompressed {
		levels = len(stored)
	}
	dst = append(dst[:0], stored[:levels]...)
	if p.codec != columnar.Uncompressed {
		dst, err = s.decompressor.Append(dst, p.codec, stored[levels:], int(p.size)-levels)
	}
	return slices.Grow(dst, padding), err
}

func (c *cursor) openDictionary(p *page, stored []byte) (err error) {
	d, plain := &c.dictionary, values{leaf: c.values.leaf}
	d.Reset()
	d.offset = 0
	if c.values.bytes, err = c.values.expand(c.values.bytes, p, stored); err != nil {
		return err
	}
	plain.data = c.values.bytes
	if !plain.readPlain(&d.Vector, int(p.entries)) {
		return errValues()
	}
	d.Data = slices.Grow(d.Data, padding) // writers copy text by the word
	d.offset, d.valid = p.offset, d.IsUTF8()
	return nil
}

func (c *cursor) openPage(p *page, stored []byte) (err error) {
	c.page, c.left, c.ahead = page{}, 0, nil
	if c.body, err = c.values.expand(c.body, p, stored); err != nil {
		return err
	}
	data := c.body
	if p.kind == spec.DataPageV2 {
		c.repeats.reset(data[:p.repeatBytes], levelWidth(c.values.Repeats))
		c.defines.reset(data[p.repeatBytes:][:p.defineBytes], levelWidth(c.values.Defined))
		data = data[p.repeatBytes+p.defineBytes:]
	} else if !c.repeats.cut(&data, c.values.Repeats, p.repeatCode, int(p.entries)) || !c.defines.cut(&data, c.values.Defined, p.defineCode, int(p.entries)) {
		return errValues()
	}
	if err := c.values.reset(p.encoding, data); err != nil {
		return err
	}
	c.page, c.left = *p, int(p.entries)
	return nil
}

func levelWidth(most int32) int { return bits.Len32(uint32(most)) }

// cut takes a first-version page's levels off the front of its data.
func (h *hybrid) cut(data *[]byte, most int32, encoding spec.Encoding, entries int) (ok bool) {
	var levels []byte
	width := levelWidth(most)
	switch size := (entries*width + 7) / 8; {
	case most == 0:
		return true
	case encoding == spec.RLE:
		levels, *data, ok = cutPrefixed(*data)
	case encoding == spec.BitPacked && size <= len(*data): // each level has its highest bit first
		unpacked := make([]int32, entries)
		for bit := range entries * width {
			unpacked[bit/width] = unpacked[bit/width]<<1 | int32((*data)[bit/8]>>(7-bit%8)&1)
		}
		levels, *data, ok = slices.Grow(appendHybrid(nil, unpacked, width), padding), (*data)[size:], true
	}
	h.reset(levels, width)
	return ok
}

// clear forgets what was read.
func (c *cursor) clear() {
	if c.lent {
		c.read.Data, c.lent = nil, false
	}
	c.read.Reset()
	c.entries, c.repetitions, c.definitions = 0, c.repetitions[:0], c.definitions[:0]
}

// readDefinitions reads n entries' definition levels, and counts those with a value.
func (c *cursor) readDefinitions(n int) (defined int, ok bool) {
	most, earlier := c.values.Defined, c.entries
	if n > c.left {
		return 0, false
	}
	c.left, c.entries = c.left-n, c.entries+n
	if most == 0 || len(c.definitions) == 0 && c.defines.skipRun(n, most) {
		return n, true
	}
	fill(columnar.Extend(&c.definitions, earlier-len(c.definitions)), most)
	levels := columnar.Extend(&c.definitions, n)
	if !c.defines.read(levels) {
		return 0, false
	}
	var highest uint32
	for _, level := range levels {
		highest = max(highest, uint32(level))
		if level == most {
			defined++
		}
	}
	return defined, highest <= uint32(most)
}

// readEntries reads so many entries of the page, but for their repetition levels.
func (c *cursor) readEntries(n int) error {
	defined, ok := c.readDefinitions(n)
	if !ok || !c.readValues(defined) {
		return errValues()
	}
	if !c.lent && len(c.read.Data)+8*c.entries > columnar.MaxBatchBytes {
		return columnar.TooLarge("the data of a few rows", columnar.MaxBatchBytes)
	}
	return nil
}

func (c *cursor) readValues(n int) bool {
	if !usesDictionary(c.values.encoding) {
		return c.values.read(&c.read, n)
	}
	ids, d := columnar.Resize(&c.values.scratch.ids, n), &c.dictionary
	switch {
	case !c.values.ids.read(ids):
		return false
	case !c.values.hasStrings():
		return lookUp(columnar.Extend(&c.read.Words, n), d.Words, ids)
	case c.lends:
		c.read.Data, c.lent = d.Data, true
		return lookUp(columnar.Extend(&c.read.Spans, n), d.Spans, ids)
	}
	for _, id := range ids {
		if uint(id) >= uint(len(d.Spans)) {
			return false
		}
		if len(c.read.Data) <= columnar.MaxBatchBytes {
			c.read.AppendBytes(d.Bytes(int(id)))
		}
	}
	return true
}

func lookUp[T int64 | table.Span](dst, dictionary []T, ids []int32) bool {
	for i, id := range ids[:len(dst)] {
		if uint(id) >= uint(len(dictionary)) {
			return false
		}
		dst[i] = dictionary[id]
	}
	return true
}

// skip passes over entries of a leaf that does not repeat.
func (c *cursor) skip(n int) error {
	for v := &c.values; n > 0; {
		c.clear()
		step := min(n, 1024)
		defined, ok := c.readDefinitions(step)
		if ok && usesDictionary(v.encoding) {
			ok = v.ids.skip(defined)
		} else if ok {
			ok = v.read(&c.read, defined)
		}
		n -= step
		if !ok {
			return errValues()
		}
	}
	return nil
}

// readRows reads whole rows. If the leaf repeats they may span pages, so nextPage
// opens the next one, and reports whether there was one.
func (c *cursor) readRows(rows int, nextPage func() (bool, error)) error {
	c.clear()
	if c.values.Repeats == 0 {
		return c.readEntries(rows)
	}
	for {
		if c.left == 0 {
			more, err := nextPage()
			if err == nil && !more && rows > 0 {
				err = errValues()
			}
			if err != nil || !more {
				return err
			}
			continue
		}
		if len(c.ahead) == 0 {
			c.ahead = columnar.Resize(&c.aheadBuffer, min(c.left, 1024))
			if !c.repeats.read(c.ahead) {
				return errValues()
			}
		}
		n := 0
		for ; n < len(c.ahead) && (c.ahead[n] != 0 || rows > 0); n++ {
			if level := c.ahead[n]; level == 0 {
				rows--
			} else if uint32(level) > uint32(c.values.Repeats) || n+c.entries == 0 {
				return errValues()
			}
		}
		c.repetitions, c.ahead = append(c.repetitions, c.ahead[:n]...), c.ahead[n:]
		if err := c.readEntries(n); err != nil || len(c.ahead) > 0 {
			return err
		}
	}
}
