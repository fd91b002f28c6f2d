package tsfile

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// compressor keeps the state of each compression from its first use.
type compressor struct {
	out            []byte
	lz4            lz4.Compressor
	gzip           *gzip.Writer
	zstd, thorough *zstd.Encoder
}

// compress returns a page's compressed body, valid until the next call.
func (c *compressor) compress(body []byte, kind Compression) ([]byte, error) {
	switch kind {
	case LZ4:
		// With this much room, what does not compress becomes a block of literals.
		bound := lz4.CompressBlockBound(len(body))
		c.out = slices.Grow(c.out[:0], bound)[:bound]
		n, err := c.lz4.CompressBlock(body, c.out)
		return c.out[:n], err
	case Snappy:
		c.out = snappy.Encode(c.out[:cap(c.out)], body)
		return c.out, nil
	case Zstd:
		return c.withZstd(&c.zstd, zstd.SpeedDefault, body)
	case SmallestCompression:
		return c.withZstd(&c.thorough, zstd.SpeedBetterCompression, body)
	case Gzip, LZMA2:
		return c.stream(body, kind)
	}
	return body, nil
}

func (c *compressor) withZstd(encoder **zstd.Encoder, level zstd.EncoderLevel, body []byte) (_ []byte, err error) {
	if *encoder == nil {
		// A single segment states its size, which Apache's C++ reader needs.
		*encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true),
			zstd.WithWindowSize(1<<20), zstd.WithSingleSegment(true))
		if err != nil {
			return nil, err
		}
	}
	c.out = (*encoder).EncodeAll(body, c.out[:0])
	return c.out, nil
}

func (c *compressor) stream(body []byte, kind Compression) (_ []byte, err error) {
	out := bytes.NewBuffer(c.out[:0])
	var w io.WriteCloser
	if kind == Gzip {
		if c.gzip == nil {
			c.gzip = gzip.NewWriter(out)
		}
		c.gzip.Reset(out)
		w = c.gzip
	} else if w, err = (xz.WriterConfig{DictCap: max(len(body), lzma.MinDictCap)}).NewWriter(out); err != nil {
		return nil, err
	}
	if _, err = w.Write(body); err == nil {
		err = w.Close()
	}
	c.out = out.Bytes()
	return c.out, err
}
