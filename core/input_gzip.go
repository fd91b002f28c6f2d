package core

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"rowmill/core/storage"
	"rowmill/core/table"
)

// unzip puts a gzip reader over the source. A file is replayed by unzipping it
// again, and a stream from what it has spooled.
func (in *input) unzip(scratch *storage.Scratch) {
	zipped := in.source
	open := func() io.Reader {
		in.packed = &counter{Reader: storage.Drain(zipped)}
		return &gunzip{packed: in.packed}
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

// gunzip reads gzip, and tells its damage from a failure to read.
type gunzip struct {
	packed io.Reader
	reader *gzip.Reader
}

func (g *gunzip) Read(p []byte) (n int, err error) {
	if g.reader == nil {
		g.reader, err = gzip.NewReader(bufio.NewReaderSize(g.packed, 512<<10))
	}
	if err == nil {
		n, err = g.reader.Read(p)
	}
	if _, explained := errors.AsType[*Problem](err); err == nil || errors.Is(err, io.EOF) || explained {
		return n, err
	}
	return n, table.Errorf(table.BadData, "the gzip file is damaged or cut short (%w)", err)
}
