package engine

import (
	"io"

	"rowmill/core/internal/container"
	"rowmill/core/internal/storage"
)

// openContainer opens an input, after unpacking it if it is compressed.
func (j *job) openContainer(in *input) error {
	head, final, err := in.source.Read(nil, 0, headBytes)
	if unpack := container.Decompressor(head); err == nil && unpack != nil {
		in.decompress(unpack, j.scratch)
		head, final, err = in.source.Read(head[:0], 0, headBytes)
	}
	if err != nil {
		return err
	}
	return j.openContent(in, head, final)
}

// decompress puts a decompressor over the source. A file is replayed by
// unpacking it again, and a stream from what it has spooled.
func (in *input) decompress(unpack func(io.Reader) io.Reader, scratch *storage.Scratch) {
	packed := in.source
	open := func() io.Reader {
		in.packed = &counter{Reader: storage.Drain(packed)}
		return unpack(in.packed)
	}
	if in.direct != nil {
		in.source, in.direct = storage.NewReopening(open), nil
	} else {
		in.stream.Forget()
		in.stream = storage.NewStream(open(), scratch)
		in.source = in.stream
	}
	in.closers = append(in.closers, in.source)
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}
