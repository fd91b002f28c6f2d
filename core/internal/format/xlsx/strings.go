package xlsx

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
	"unicode/utf8"

	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

const (
	// pageBytes is about the least that is read back to find one string.
	pageBytes = 2 << 10
	// longString is the length past which a string counts towards the size of a task.
	longString = 256
)

// sharedStrings is a workbook's table of strings. It is read only as far as
// cells need it, into a Spool, which spills. There each string follows its length.
type sharedStrings struct {
	items *list // nil if the workbook has none
	spool *storage.Spool
	count uint32
	pages []page
	long  map[uint32]int // lengths

	xml, buffer []byte
	uses        []stringUse
	indexes     []uint32
}

type page struct {
	first  uint32 // the index of its first string
	offset int64
}

// stringUse is a cell that seems to name a shared string.
type stringUse struct {
	index uint32
	at    int // in a run of rows
}

// load reads on until the string of an index is there, or the table ends.
func (s *sharedStrings) load(index uint32) (err error) {
	for s.items != nil && !s.items.ended() && s.count <= index {
		if s.xml, err = s.items.next(s.xml[:0], 256<<10); err != nil {
			return err
		}
		if err := s.add(s.xml); err != nil {
			return err
		}
	}
	return nil
}

func (s *sharedStrings) add(xml []byte) error {
	var text []byte
	stored := s.buffer[:0]
	for c := (cursor{xml: xml}); c.next(); {
		if !c.opens("si") {
			continue
		}
		var whole bool
		text, whole = c.appendRichText(text[:0])
		if !whole || !utf8.Valid(text) {
			return damaged("shared string %d has no end, or is not UTF-8", s.count)
		}
		offset := s.spool.Size() + int64(len(stored))
		if len(s.pages) == 0 || offset-s.pages[len(s.pages)-1].offset >= pageBytes {
			s.pages = append(s.pages, page{s.count, offset})
		}
		if len(text) > longString {
			s.long[s.count] = len(text)
		}
		stored, s.count = append(binary.AppendUvarint(stored, uint64(len(text))), text...), s.count+1
	}
	s.buffer = stored
	_, err := s.spool.Write(stored)
	return err
}

// findUses lists the cells with t="s" without reading the others. It may list too many.
func (s *sharedStrings) findUses(rows []byte) (highest uint32) {
	s.uses = s.uses[:0]
	for at := 1; at < len(rows); {
		found := bytes.IndexByte(rows[at:len(rows)-1], 's')
		if found < 0 {
			break
		}
		at += found + 1
		if quote := rows[at]; quote != rows[at-2] || quote != '"' && quote != '\'' {
			continue
		}
		c := cursor{xml: rows, at: at}
		for !c.is("c") && !c.is("v") {
			if !c.next() {
				return highest
			}
		}
		if c.opens("v") {
			if index, ok := wholeNumber(trimSpace(c.content())); ok {
				s.uses, highest = append(s.uses, stringUse{uint32(index), at}), max(highest, uint32(index))
			}
		}
		at = max(at, c.start)
	}
	return highest
}

// choose notes the strings that the first of some rows use, and returns the
// length of those rows. It takes fewer than all where long strings would swell a task.
func (s *sharedStrings) choose(rows []byte) (int, error) {
	const mostBytes = 4 << 20
	s.indexes = s.indexes[:0]
	if s.items == nil {
		return len(rows), nil
	}
	if err := s.load(s.findUses(rows)); err != nil {
		return 0, err
	}
	end, weight := len(rows), 0
	for _, use := range s.uses {
		if use.at >= end {
			break
		}
		before := weight
		weight += s.long[use.index]
		if weight > table.MaxRecordBytes+mostBytes {
			return 0, tooLarge()
		}
		if before <= mostBytes && weight > mostBytes {
			c := cursor{xml: rows, at: use.at}
			for c.next() && !c.closes("row") {
			}
			end = c.at
		}
		if use.index < s.count {
			s.indexes = append(s.indexes, use.index)
		}
	}
	slices.Sort(s.indexes)
	s.indexes = slices.Compact(s.indexes)
	return end, nil
}

// appendAll appends a dictionary of all strings, unless some are long.
func (s *sharedStrings) appendAll(dst []byte) ([]byte, error) {
	if err := s.load(^uint32(0)); err != nil || len(s.long) > 0 {
		return dst, err
	}
	s.indexes = s.indexes[:0]
	for index := range s.count {
		s.indexes = append(s.indexes, index)
	}
	return s.appendChosen(dst)
}

// appendChosen appends a dictionary: a count, then each string's index and length, then their text.
func (s *sharedStrings) appendChosen(dst []byte) (_ []byte, err error) {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(s.indexes)))
	entry := len(dst)
	dst = append(dst, make([]byte, 8*len(s.indexes))...)
	var stored []byte
	var next, end uint32 // the indexes of the first string in stored, and after the last
	for i, index := range s.indexes {
		if index >= end {
			if stored, next, end, err = s.readPages(s.indexes[i:]); err != nil {
				return nil, err
			}
		}
		var text []byte
		for ; next <= index; next++ {
			size, skip := binary.Uvarint(stored)
			text, stored = stored[skip:][:size], stored[skip+int(size):]
		}
		binary.LittleEndian.PutUint64(dst[entry+8*i:], uint64(index)|uint64(len(text))<<32)
		dst = append(dst, text...)
	}
	return dst, nil
}

// readPages reads the page of the first index, and the following ones while each has another.
func (s *sharedStrings) readPages(indexes []uint32) (stored []byte, first, end uint32, err error) {
	const mostBytes = 256 << 10
	pageAt := func(i int) page {
		if i < len(s.pages) {
			return s.pages[i]
		}
		return page{s.count, s.spool.Size()}
	}
	after := sort.Search(len(s.pages), func(i int) bool { return s.pages[i].first > indexes[0] })
	from := s.pages[after-1]
	for _, index := range indexes {
		if index < pageAt(after).first {
			continue
		}
		if index >= pageAt(after+1).first || pageAt(after).offset-from.offset > mostBytes {
			break
		}
		after++
	}
	size := int(pageAt(after).offset - from.offset)
	s.buffer = slices.Grow(s.buffer[:0], size)[:size]
	_, err = s.spool.ReadAt(s.buffer, from.offset)
	return s.buffer, from.first, pageAt(after).first, err
}

// dictionary is some of the shared strings, as a decoder has them.
type dictionary struct {
	indexes []uint32
	spans   []table.Span
	text    []byte
}

// reset borrows what appendChosen wrote.
func (d *dictionary) reset(packed []byte) {
	count := int(binary.LittleEndian.Uint32(packed))
	d.indexes, d.spans, d.text = d.indexes[:0], d.spans[:0], packed[4+8*count:]
	start := uint32(0)
	for i := range count {
		entry := binary.LittleEndian.Uint64(packed[4+8*i:])
		end := start + uint32(entry>>32)
		d.indexes, d.spans, start = append(d.indexes, uint32(entry)), append(d.spans, table.Span{Start: start, End: end}), end
	}
}

func (d *dictionary) find(index uint32) ([]byte, bool) {
	at, found := int(index), int(index) < len(d.indexes) && d.indexes[index] == index
	if !found {
		at, found = slices.BinarySearch(d.indexes, index)
		if !found {
			return nil, false
		}
	}
	return d.text[d.spans[at].Start:d.spans[at].End], true
}
