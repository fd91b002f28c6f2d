// Package container opens what wraps an input: a gzip or Zstandard stream, or a
// zip archive. It bounds how far they inflate, and it compresses results.
package container

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"rowmill/core/internal/table"
)

const (
	// readAhead keeps the reads of a packed input few, since each is costly in a browser.
	readAhead = 256 << 10
	// maxWindow is the most history that a Zstandard frame may ask for, as in the zstd command.
	maxWindow = 128 << 20
)

// Decompressor returns what unpacks an input that starts so, or nil if it is not compressed.
func Decompressor(head []byte) func(packed io.Reader) io.Reader {
	switch {
	case bytes.HasPrefix(head, []byte{0x1F, 0x8B, 0x08}):
		return func(packed io.Reader) io.Reader {
			return explained{&gunzip{packed: bufio.NewReaderSize(packed, readAhead)}, "gzip file"}
		}
	case bytes.HasPrefix(head, []byte("\x28\xB5\x2F\xFD")), bytes.HasPrefix(head, []byte("\x50\x2A\x4D\x18")): // pzstd starts with a skippable frame
		return func(packed io.Reader) io.Reader {
			// Only a faulty option fails. With one goroutine the reader needs no closing.
			reader, _ := zstd.NewReader(bufio.NewReaderSize(packed, readAhead), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
			return explained{reader, "Zstandard file"}
		}
	}
	return nil
}

// Compressor returns what packs a file of this name, or nil if its extension
// names no compression. Closing the writer ends the stream and leaves dst open.
func Compressor(name string) func(dst io.Writer) io.WriteCloser {
	switch strings.ToLower(path.Ext(name)) {
	case ".gz":
		return func(dst io.Writer) io.WriteCloser { return gzip.NewWriter(dst) }
	case ".zst":
		return func(dst io.Writer) io.WriteCloser {
			writer, _ := zstd.NewWriter(dst, zstd.WithZeroFrames(true)) // only a faulty option fails
			return writer
		}
	}
	return nil
}

// gunzip reads the members of a gzip file, and passes over the zeros with which
// tapes and block devices pad them.
type gunzip struct {
	packed  *bufio.Reader
	member  gzip.Reader
	reading bool
}

func (g *gunzip) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if !g.reading {
			if err := g.nextMember(); err != nil {
				return 0, err
			}
		}
		if n, err = g.member.Read(p); errors.Is(err, io.EOF) {
			g.reading, err = false, nil
		}
	}
	return n, err
}

func (g *gunzip) nextMember() error {
	for {
		b, err := g.packed.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			break
		}
	}
	_ = g.packed.UnreadByte() // cannot fail after a read
	err := g.member.Reset(g.packed)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	g.member.Multistream(false)
	g.reading = err == nil
	return err
}

// explained words the errors of an unpacker.
type explained struct {
	io.Reader
	what string
}

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	return n, explain(err, e.what)
}

// explain tells damage from a failure to read, which is a Problem already.
func explain(err error, what string) error {
	switch _, isProblem := errors.AsType[*table.Problem](err); {
	case err == nil || errors.Is(err, io.EOF) || isProblem:
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return &table.Problem{Kind: table.Limit, Message: "the " + what + " needs a window past the limit of 128 MB", Remedy: unpackFirst}
	}
	return table.Errorf(table.BadData, "the %s is damaged or cut short (%w)", what, err)
}
