package tsfile

import (
	"bytes"
	"iter"
	"strconv"
)

// maxPageBytes bounds a page, stored or decoded. Apache's pages have about 64 KiB.
const maxPageBytes = 256 << 20

// ChunkInfo is how a chunk is stored.
type ChunkInfo struct {
	Encoding    Encoding
	Compression Compression
	Bytes       int64 // with its header
}

// Chunks reads the header of each chunk of a series.
func (r *Reader) Chunks(series SeriesInfo) iter.Seq2[ChunkInfo, error] {
	return func(yield func(ChunkInfo, error) bool) {
		for _, entry := range series.chunks {
			chunk, err := series.openChunk(entry)
			if !yield(chunk.ChunkInfo, err) || err != nil {
				return
			}
		}
	}
}

// pageWalk visits the pages of a chunk.
type pageWalk struct {
	ChunkInfo
	kind      Type
	whole     summary
	aligned   bool
	onePage   bool
	next, end int64 // of the pages that remain
}

// storedPage locates a compressed page. A page of nulls has no size.
type storedPage struct {
	summary
	kind         Type
	encoding     Encoding
	compression  Compression
	offset       int64
	stored, size int // before and after decompression
}

func (s *SeriesInfo) openChunk(entry chunkEntry) (pageWalk, error) {
	r, field := s.file, FieldInfo{s.Name, s.stored}
	w := pageWalk{kind: field.Type, whole: entry.summary}
	var marker byte
	var size int
	var expected bool
	start, err := r.cache.header(entry.offset, r.dataEnd, "the header of a chunk", func(in cursor) cursor {
		marker = in.u8()
		expected = string(in.varString()) == field.Name
		size = in.uvar()
		expected = Type(in.u8()) == field.Type && expected
		w.Compression, w.Encoding = Compression(in.u8()), Encoding(in.u8())
		return in
	})
	if err != nil {
		return w, err
	}
	w.aligned, marker = marker&(maskTime|maskValue) != 0, marker&^(maskTime|maskValue)
	w.onePage, w.next, w.end = marker == markerOnePageChunk, start, start+int64(size)
	w.Bytes = w.end - entry.offset
	if !expected || !w.onePage && marker != markerChunk || w.end > r.dataEnd {
		return w, errDamagedAt(entry.offset, "the index expects a chunk of "+strconv.Quote(field.Name)+" here")
	}
	return w, nil
}

func (w *pageWalk) done() bool { return w.next == w.end }

func (w *pageWalk) nextPage(r *Reader) (page storedPage, err error) {
	page = storedPage{kind: w.kind, encoding: w.Encoding, compression: w.Compression}
	page.offset, err = r.cache.header(w.next, w.end, "the header of a page", func(in cursor) cursor {
		page.size = in.uvar()
		if page.size == 0 {
			return in
		}
		page.stored, page.summary = in.uvar(), w.whole
		if !w.onePage {
			page.summary = in.statistics(w.kind)
		}
		return in
	})
	if err != nil {
		return page, err
	}
	w.next = page.offset + int64(page.stored)
	w.whole.count -= page.count
	if w.next > w.end || (w.onePage || w.done()) && (w.whole.count != 0 || !w.done()) {
		return page, errDamagedAt(page.offset, "the pages of a chunk do not add up to it")
	}
	if max(page.size, page.stored) > maxPageBytes {
		return page, errPageTooLarge(page.offset)
	}
	return page, nil
}

func errPageTooLarge(offset int64) error {
	return errUnreadable("the page at byte %d holds more than %d MB", offset, maxPageBytes>>20)
}

// checkGroupHeader holds the ID that the index has for an aligned device to the one before
// its first chunk. The index does not say where that starts, so one that cannot be found passes.
func (r *Reader) checkGroupHeader(device *DeviceInfo) error {
	chunks := device.Series[0].chunks
	if r.version < 4 || len(chunks) == 0 {
		return nil
	}
	c := r.cache
	c.peek = appendDeviceID(append(c.peek[:0], markerGroup), device.ID)
	size := len(c.peek)
	start := chunks[0].offset - int64(size)
	both, err := c.appendRange(c.peek, start, chunks[0].offset)
	c.peek = both
	if err != nil || bytes.Equal(both[:size], both[size:]) {
		return err
	}
	in := cursor{data: both[size:]}
	if in.u8() == markerGroup && in.deviceID().Compare(device.ID) != 0 && !in.bad && in.left() == 0 {
		return errDamagedAt(start, "the index expects the device "+strconv.Quote(device.ID.String())+" here")
	}
	return nil
}
