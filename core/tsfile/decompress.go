package tsfile

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"
)

// greatestRatio is the most that each compression can shrink anything by, or 0
// for one that is not supported. A page that claims more gets no memory.
func greatestRatio(c Compression) int64 {
	switch c {
	case Uncompressed:
		return 1
	case Snappy:
		return 32
	case LZ4:
		return 255
	case Gzip:
		return 1032
	case Zstd, LZMA2:
		return 32768
	}
	return 0
}

var errPageSize = errors.New("wrong size")

// decompressor keeps its buffer and its tables from page to page.
type decompressor struct {
	buf  []byte
	gzip *gzip.Reader
	zstd *zstd.Decoder
}

// decompress returns a page's bytes, which are valid until the next call.
func (d *decompressor) decompress(page *piecePage) ([]byte, error) {
	ratio := greatestRatio(page.compression)
	if ratio == 0 {
		return nil, errUnreadable("the compression %v is not supported", page.compression)
	}
	if int64(page.size) <= ratio*int64(len(page.body)) {
		if data, err := d.expand(page.compression, page.body, page.size); err == nil && len(data) == page.size {
			return data, nil
		}
	}
	return nil, errDamagedAt(page.offset, "a page is not valid "+page.compression.String()+" data of its stated size")
}

func (d *decompressor) expand(c Compression, src []byte, size int) (_ []byte, err error) {
	if c == Uncompressed {
		return src, nil
	}
	d.buf = slices.Grow(d.buf[:0], size)
	dst := d.buf[:size:size]
	switch c {
	case LZ4:
		n, err := lz4.UncompressBlock(src, dst)
		return dst[:max(n, 0)], err
	case Snappy:
		if n, _ := snappy.DecodedLen(src); n != size {
			return nil, errPageSize
		}
		return snappy.Decode(dst, src)
	case Zstd:
		if d.zstd == nil {
			if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return nil, err
			}
		}
		return d.zstd.DecodeAll(src, dst[:0])
	case Gzip:
		if d.gzip == nil {
			d.gzip = new(gzip.Reader)
		}
		if err := d.gzip.Reset(bytes.NewReader(src)); err != nil {
			return nil, err
		}
		return dst, readExactly(d.gzip, dst)
	}
	return dst, expandXZ(dst, src)
}

// expandXZ decodes the one block of an .xz container. Package xz would allocate the
// dictionary that the container names for every page: 8 MB, or 4 GB if damaged.
func expandXZ(dst, src []byte) error {
	const streamHeaderBytes = 12
	in := cursor{data: src}
	in.bytes(streamHeaderBytes)
	in.bytes(4*int(in.u8()) + 3) // the block's header
	stream, err := lzma.Reader2Config{DictCap: max(len(dst), lzma.MinDictCap)}.NewReader2(bytes.NewReader(in.bytes(in.left())))
	if err != nil {
		return err
	}
	return readExactly(stream, dst)
}

// readExactly fills dst and expects the stream's end, where any checksum is tested.
func readExactly(stream io.Reader, dst []byte) error {
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errPageSize
	}
	return nil
}
