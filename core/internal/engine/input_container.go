package engine

import (
	"io"

	"rowmill/core/internal/container"
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
)

// openContainer opens an Input, after unpacking it if it is compressed or an archive.
func (j *job) openContainer(in *input) error {
	size := in.size
	allowance := &container.Allowance{Packed: func() int64 { return max(size, in.progress(0)) }}
	head, final, err := j.unpackedHead(in, allowance)
	if err != nil {
		return err
	}
	if container.IsZip(head) {
		file, err := j.asFile(in, in)
		if err != nil {
			return err
		}
		packed := in.progress(file.Size) // all of it has been read
		allowance.Packed = func() int64 { return packed }
		archive, err := in.readArchive(file, allowance)
		if err != nil {
			return err
		}
		if !archive.IsDocument() {
			return j.openFolder(in, archive, allowance)
		}
	}
	return j.openContent(in, head, final)
}

// unpackedHead returns an input's first bytes, under a decompressor if they call for one.
func (j *job) unpackedHead(in *input, allowance *container.Allowance) (head []byte, final bool, err error) {
	head, final, err = in.source.Read(nil, 0, headBytes)
	unpack := container.Decompressor(head)
	if err != nil || unpack == nil {
		return head, final, err
	}
	packed, meter, outermost := in.source, allowance.Meter(), in.packed == nil
	open := func() io.Reader {
		counted := &counter{Reader: storage.Drain(packed)}
		if outermost {
			in.packed = counted
		}
		return meter(unpack(counted))
	}
	// A file is replayed by unpacking it again, and a stream from what it has spooled.
	if in.stream == nil {
		in.source, in.direct = storage.NewReopening(open), nil
	} else {
		in.stream.Forget()
		in.stream = storage.NewStream(open(), j.scratch)
		in.source = in.stream
	}
	in.closers = append(in.closers, in.source)
	return in.source.Read(head[:0], 0, headBytes)
}

// readArchive reads a zip's directory, and leaves the input as that file. A
// document is charged whole, since its format knows nothing of what it lies in.
func (in *input) readArchive(file format.File, allowance *container.Allowance) (container.Archive, error) {
	in.direct, in.packed = &storage.Random{At: file.At, Size: file.Size}, &counter{}
	archive, err := container.OpenZip(followed{file.At, in.packed}, file.Size, zipKind(in.name))
	if err == nil && archive.IsDocument() {
		err = archive.Spend(allowance)
	}
	return archive, err
}

// zipKind is what a message calls a zip whose directory cannot be read.
func zipKind(name string) string {
	if promised := binaryByExtension(name); promised != nil {
		return promised.Label
	}
	return "zip file"
}

// counter knows how far into a packed input reading has come.
type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// followed moves a counter to the end of each read.
type followed struct {
	io.ReaderAt
	counter *counter
}

func (f followed) ReadAt(p []byte, offset int64) (int, error) {
	f.counter.count = offset + int64(len(p))
	return f.ReaderAt.ReadAt(p, offset)
}
