// Package container opens what wraps an input: a compressed stream.
package container

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"rowmill/core/internal/table"
)

// Decompressor returns what unpacks an input that starts so, or nil if it is not compressed.
func Decompressor(head []byte) func(packed io.Reader) io.Reader {
	if !bytes.HasPrefix(head, []byte{0x1F, 0x8B, 0x08}) {
		return nil
	}
	return func(packed io.Reader) io.Reader { return &gunzip{packed: packed} }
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
	if _, explained := errors.AsType[*table.Problem](err); err == nil || errors.Is(err, io.EOF) || explained {
		return n, err
	}
	return n, table.Errorf(table.BadData, "the gzip file is damaged or cut short (%w)", err)
}
