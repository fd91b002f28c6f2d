package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Codec is a compression.
type Codec uint8

// The codecs.
const (
	Uncompressed Codec = iota
	Snappy
	Gzip
	Zstd
	LZ4Block
	LZ4Hadoop // blocks behind their sizes, or from some writers a bare block
	LZ4Frame
)

// ratio is the most that a codec shrinks anything by. For the codecs that can
// stream it is less, since what claims more gets its memory as its bytes come.
var codecs = [...]struct {
	name    string
	ratio   int
	streams bool
}{
	Uncompressed: {"uncompressed", 1, false}, Snappy: {"Snappy", 32, false}, Gzip: {"gzip", 32, true}, Zstd: {"ZSTD", 32, true},
	LZ4Block: {"LZ4", 255, false}, LZ4Hadoop: {"LZ4", 255, false}, LZ4Frame: {"LZ4", 32, true},
}

// Decompressor keeps each codec's tables from its first use.
type Decompressor struct {
	gzip  *gzip.Reader
	zstd  *zstd.Decoder
	frame *lz4.Reader
	copy  []byte
}

var errSize = errors.New("wrong size")

func notValid(codec Codec) error {
	return Damaged("some of it is not valid %s data of its stated size", codecs[codec].name)
}

// Append appends what src expands to, which must be of a size.
func (d *Decompressor) Append(dst []byte, codec Codec, src []byte, size int) ([]byte, error) {
	const anyway = 1 << 20
	switch likely := size <= codecs[codec].ratio*len(src); {
	case size == 0:
		return dst, nil
	case size > 0 && (likely || codecs[codec].streams && size <= anyway):
		if d.expand(Extend(&dst, size), codec, src) == nil {
			return dst, nil
		}
	case codecs[codec].streams:
		grown := bytes.NewBuffer(dst)
		err := d.Copy(grown, codec, bytes.NewReader(src), int64(size))
		return grown.Bytes(), err
	}
	return dst, notValid(codec)
}

// Copy writes what src expands to, which must be of a size. The codec is Gzip, Zstd or LZ4Frame.
func (d *Decompressor) Copy(dst io.Writer, codec Codec, src io.Reader, size int64) error {
	stream, err := d.stream(codec, src)
	for err == nil && size > 0 {
		piece := Resize(&d.copy, int(min(size, 256<<10)))
		if _, err = io.ReadFull(stream, piece); err == nil {
			if _, err := dst.Write(piece); err != nil {
				return err
			}
		}
		size -= int64(len(piece))
	}
	if err != nil || size < 0 || expectEnd(stream) != nil {
		return notValid(codec)
	}
	return nil
}

func (d *Decompressor) expand(dst []byte, codec Codec, src []byte) error {
	switch codec {
	case Uncompressed:
		return sameSize(len(src), copy(dst, src), nil)
	case Snappy:
		if size, _ := snappy.DecodedLen(src); size != len(dst) {
			return errSize
		}
		_, err := snappy.Decode(dst, src)
		return err
	case Zstd:
		if err := d.startZstd(); err != nil {
			return err
		}
		expanded, err := d.zstd.DecodeAll(src, dst[:0:len(dst)])
		return sameSize(len(expanded), len(dst), err)
	case LZ4Hadoop, LZ4Block:
		if codec == LZ4Hadoop && expandHadoop(dst, src) {
			return nil
		}
		size, err := lz4.UncompressBlock(src, dst)
		return sameSize(size, len(dst), err)
	}
	stream, err := d.stream(codec, bytes.NewReader(src))
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	return expectEnd(stream)
}

func sameSize(got, want int, err error) error {
	if err == nil && got != want {
		return errSize
	}
	return err
}

// expectEnd reads a stream's end, where any checksum is tested.
func expectEnd(stream io.Reader) error {
	if _, err := io.ReadFull(stream, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errSize
	}
	return nil
}

func expandHadoop(dst, src []byte) bool {
	for len(src) >= 8 {
		size, packed := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if size > len(dst) || packed > len(src)-8 {
			return false
		}
		if n, err := lz4.UncompressBlock(src[8:8+packed], dst[:size]); err != nil || n != size {
			return false
		}
		dst, src = dst[size:], src[8+packed:]
	}
	return len(dst) == 0 && len(src) == 0
}

func (d *Decompressor) startZstd() (err error) {
	if d.zstd == nil {
		const window = 128 << 20 // that of ZSTD's highest level
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(window))
	}
	return err
}

func (d *Decompressor) stream(codec Codec, src io.Reader) (io.Reader, error) {
	switch codec {
	case Gzip:
		if d.gzip == nil {
			d.gzip = new(gzip.Reader)
		}
		return d.gzip, d.gzip.Reset(src)
	case Zstd:
		if err := d.startZstd(); err != nil {
			return nil, err
		}
		return d.zstd, d.zstd.Reset(src)
	}
	if d.frame == nil {
		d.frame = lz4.NewReader(nil)
	}
	d.frame.Reset(src)
	return d.frame, nil
}

// NewCompressor returns the ZSTD encoder that both formats are written with.
func NewCompressor() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
		zstd.WithLowerEncoderMem(true), zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
}
