package parquet

import (
	"errors"
	"io"

	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
)

// chunkReader finds the pages of a leaf in one row group after another.
type chunkReader struct {
	name   string // of its column
	window columnar.Window
	codec  columnar.Codec
	// The next header is at next, which is before end, unless no entries are left.
	next, end, entries int64

	dictionary, page page
	repager          *repager
	queue            []page // from the repager, to come before the next header
	// cursor decodes the pages that are not handed out. Its pages are the above only if their offsets agree.
	cursor cursor
	stored *[]byte // shared memory for a page's stored bytes

	// start is how many of the page's entries are in tasks. rowBytes is about what each gives.
	start, rowBytes int
	// entryBytes is the same of the dictionary, and keptDictionary its stored bytes, once it was handed out.
	entryBytes     int
	keptDictionary []byte
	// The numbers of the tasks that last got the dictionary and the page.
	dictionaryTask, pageTask int
}

func codecOf(codec spec.CompressionCodec) (columnar.Codec, error) {
	switch codec {
	case spec.Uncompressed:
		return columnar.Uncompressed, nil
	case spec.Snappy:
		return columnar.Snappy, nil
	case spec.Gzip:
		return columnar.Gzip, nil
	case spec.Zstd:
		return columnar.Zstd, nil
	case spec.Lz4:
		return columnar.LZ4Hadoop, nil
	case spec.Lz4Raw:
		return columnar.LZ4Block, nil
	}
	name := "an unknown codec"
	if codec == spec.LZO || codec == spec.Brotli {
		name = codec.String()
	}
	return 0, columnar.NotRead("Parquet that is compressed with "+name, "write it with Snappy, gzip, ZSTD or LZ4")
}

// startChunk starts on a group's chunk. It reads ahead by at most so many bytes.
func (r *chunkReader) startChunk(file *columnar.Window, c *chunk, rows int64, ahead int) (err error) {
	switch m := &c.Meta; {
	case c.Crypto.Value != nil:
		return errEncrypted()
	case c.FilePath != "":
		return columnar.NotRead("a Parquet summary, whose rows are in other files", "convert those files")
	case !file.Has(m.start(), m.StoredSize) || m.start() == 0 || m.Size < 0:
		return columnar.ErrOutside
	case m.Entries < rows || m.Entries > rows && r.cursor.values.Repeats == 0:
		return columnar.Damaged("a column has %d values for %d rows", m.Entries, rows)
	}
	r.window.Move(file, file.End, int(min(int64(ahead), c.Meta.StoredSize)))
	r.next, r.end, r.entries = c.Meta.start(), c.Meta.start()+c.Meta.StoredSize, c.Meta.Entries
	r.dictionary, r.page, r.start, r.entryBytes = page{}, page{}, 0, 0
	r.rowBytes = int(min(float64(c.Meta.Size)/float64(rows), columnar.MaxBatchBytes))
	r.codec, err = codecOf(c.Meta.Codec)
	return err
}

// nextPage finds the next data page with entries, and reports whether there is one.
func (r *chunkReader) nextPage() (bool, error) {
	for r.entries > 0 {
		p, err := r.readHeader()
		switch {
		case err != nil:
			return false, err
		case p.kind == spec.DictionaryPage && r.dictionary.offset == 0 && r.page.offset == 0:
			if err := r.setDictionary(p); err != nil {
				return false, err
			}
		case p.kind == spec.DictionaryPage || usesDictionary(p.encoding) && r.dictionary.offset == 0 || int64(p.entries) > r.entries:
			return false, columnar.Damaged("the page at byte %d does not belong to its column", p.offset)
		case p.entries > 0:
			r.page, r.start, r.pageTask, r.entries = p, 0, 0, r.entries-int64(p.entries)
			return true, nil
		}
	}
	return false, nil
}

func (r *chunkReader) setDictionary(p page) error {
	if p.encoding != spec.Plain && p.encoding != oldDictionary {
		return columnar.NotRead("a Parquet dictionary in the encoding "+nameOf(p.encoding), "write the file with the usual encodings")
	}
	r.dictionary, r.keptDictionary, r.dictionaryTask = p, r.keptDictionary[:0], 0
	r.entryBytes = int(p.size) / max(int(p.entries), 1)
	const harmless = 1024
	if r.cursor.values.Type != spec.ByteArray || p.size <= harmless || int(p.size) > r.repager.share {
		return nil
	}
	return r.openDictionary(&r.cursor) // to weigh its strings
}

// pageEntryBytes is about what each of the page's entries gives.
func (r *chunkReader) pageEntryBytes() int {
	if usesDictionary(r.page.encoding) {
		return r.entryBytes
	}
	return int(r.page.size) / max(int(r.page.entries), 1)
}

// heldSize is the memory that decoding the page takes.
func (r *chunkReader) heldSize() int {
	size := int(max(r.page.size, r.page.storedSize))
	if usesDictionary(r.page.encoding) {
		size += int(max(r.dictionary.size, r.dictionary.storedSize))
	}
	return size
}

func (r *chunkReader) readHeader() (page, error) {
	const longest = 16 << 20 // with its statistics
	var h spec.PageHeader
	for tried := int64(128); ; tried *= 8 {
		if r.next >= r.end {
			return page{}, columnar.Damaged("a column has too few pages")
		}
		data, err := r.window.Bytes(r.next, min(tried, r.window.End-r.next))
		if err != nil {
			return page{}, err
		}
		size, err := unmarshal(data, &h)
		if short := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); short && int64(len(data)) == tried && tried < longest {
			continue
		}
		p, valid := pageOf(&h, r.next+int64(size), r.codec)
		if err != nil || !valid || !r.window.Has(p.offset, int64(p.storedSize)) {
			return p, columnar.Damaged("the page header at byte %d cannot be read", r.next)
		}
		if max(p.size, p.storedSize) > columnar.MaxBatchBytes {
			return p, columnar.TooLarge("a page", columnar.MaxBatchBytes)
		}
		r.next = p.offset + int64(p.storedSize)
		return p, nil
	}
}

// pageOf returns a page that has no entries, if it is of an unknown kind.
func pageOf(h *spec.PageHeader, offset int64, codec columnar.Codec) (p page, valid bool) {
	p = page{offset: offset, size: h.UncompressedPageSize, storedSize: h.CompressedPageSize, checksum: h.CRC, kind: h.Type, codec: codec}
	valid = true
	switch h.Type {
	case spec.DictionaryPage:
		d := &h.DictionaryPageHeader.V
		valid, p.entries, p.encoding = h.DictionaryPageHeader.Valid, d.NumValues, d.Encoding
	case spec.DataPage:
		d := &h.DataPageHeader.V
		valid, p.entries, p.encoding = h.DataPageHeader.Valid, d.NumValues, d.Encoding
		p.repeatCode, p.defineCode = d.RepetitionLevelEncoding, d.DefinitionLevelEncoding
	case spec.DataPageV2:
		d := &h.DataPageHeaderV2.V
		valid, p.entries, p.encoding = h.DataPageHeaderV2.Valid, d.NumValues, d.Encoding
		p.repeatBytes, p.defineBytes = d.RepetitionLevelsByteLength, d.DefinitionLevelsByteLength
		if d.IsCompressed.Valid && !d.IsCompressed.V {
			p.codec = columnar.Uncompressed
		}
	}
	levels := int64(p.repeatBytes) + int64(p.defineBytes)
	return p, valid && min(p.entries, p.repeatBytes, p.defineBytes) >= 0 && levels <= int64(min(p.size, p.storedSize))
}

// appendStored appends a page's stored bytes.
func (r *chunkReader) appendStored(dst []byte, p *page) ([]byte, error) {
	if p.offset < 0 {
		return r.repager.appendStored(dst, p)
	}
	return r.window.Append(dst, p.offset, int64(p.storedSize))
}

func (r *chunkReader) openDictionary(c *cursor) (err error) {
	if c.dictionary.offset == r.dictionary.offset {
		return nil
	}
	if *r.stored, err = r.appendStored((*r.stored)[:0], &r.dictionary); err != nil {
		return err
	}
	err = c.openDictionary(&r.dictionary, *r.stored)
	// Any row may have the longest string, which bounds how far a task can outgrow its estimate.
	const overshoot = 16
	for _, span := range c.dictionary.Spans {
		r.entryBytes = max(r.entryBytes, int(span.End-span.Start)/overshoot)
	}
	return err
}

// openPage puts a cursor at the start of the page.
func (r *chunkReader) openPage(c *cursor) (err error) {
	if usesDictionary(r.page.encoding) {
		if err := r.openDictionary(c); err != nil {
			return err
		}
	}
	if *r.stored, err = r.appendStored((*r.stored)[:0], &r.page); err != nil {
		return err
	}
	return c.openPage(&r.page, *r.stored)
}

// openNextPage is the cursor's way to its next page.
func (r *chunkReader) openNextPage() (bool, error) {
	more, err := r.nextPage()
	if err != nil || !more {
		return false, err
	}
	return true, r.openPage(&r.cursor)
}
