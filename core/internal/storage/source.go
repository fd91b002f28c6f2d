package storage

import (
	"errors"
	"io"
	"slices"

	"rowmill/core/internal/table"
)

// Source is an input that is read by offset.
type Source interface {
	// Read appends size bytes from offset to dst, or fewer at the input's end.
	// final says that the input ends with them.
	Read(dst []byte, offset int64, size int) (data []byte, final bool, err error)
	// Release says that bytes before offset are needed again only for a replay.
	Release(offset int64) error
	// Close frees what was kept for a replay.
	Close() error
}

// Random is a Source that any goroutine may read anywhere.
type Random struct {
	At   io.ReaderAt
	Size int64
}

// Extent returns the size and finality of what Read would return.
func (r Random) Extent(offset int64, size int) (int, bool) {
	left := max(r.Size-offset, 0)
	return int(min(int64(size), left)), left <= int64(size)
}

func (r Random) Read(dst []byte, offset int64, size int) ([]byte, bool, error) {
	size, final := r.Extent(offset, size)
	if size == 0 {
		return dst, final, nil
	}
	dst = slices.Grow(dst, size)
	n, err := r.At.ReadAt(dst[len(dst):][:size], offset)
	if n == size {
		return dst[:len(dst)+size], final, nil
	}
	if err == nil || errors.Is(err, io.EOF) {
		return nil, false, Changed()
	}
	return nil, false, readFailure(err)
}

// Release does nothing.
func (Random) Release(int64) error { return nil }

// Close does nothing.
func (Random) Close() error { return nil }

// Changed is the Problem of an input that is not what it was when opened.
func Changed() *table.Problem {
	return &table.Problem{Kind: table.IO, Message: "the file changed while it was being read", Remedy: "convert it again once it is complete"}
}

func readFailure(err error) error {
	if _, explained := errors.AsType[*table.Problem](err); explained {
		return err
	}
	return table.Errorf(table.IO, "cannot read: %w", bare(err))
}

// Stream is a Source that arrives in order. It is for one goroutine.
type Stream struct {
	reader io.Reader
	reopen func() io.Reader
	past   *Spool // the bytes before the window, unless they can be read again

	buffer []byte // buffer[dead:] is the window
	dead   int
	base   int64 // offset of the window
	ended  bool
	forget bool
	lost   bool // some bytes were released while it forgot
}

// NewStream returns a Stream that spools what it releases, for a replay.
func NewStream(reader io.Reader, scratch *Scratch) *Stream {
	return &Stream{reader: reader, past: scratch.NewSpool()}
}

// NewReopening returns a Stream that replays by opening its reader again.
func NewReopening(open func() io.Reader) *Stream { return &Stream{reopen: open} }

// Rest frees the memory of a Stream that can be opened again, until its next Read.
func (s *Stream) Rest() {
	if s.reopen != nil {
		s.reader, s.buffer, s.dead = nil, nil, 0
	}
}

// Forget gives up replays: from now on the Stream is read once, to its end.
func (s *Stream) Forget() { s.forget = true }

// Remember undoes Forget, and reports whether all that was read can still be replayed.
func (s *Stream) Remember() bool {
	s.forget = s.lost
	return !s.lost
}

func (s *Stream) Read(dst []byte, offset int64, size int) ([]byte, bool, error) {
	if s.reader == nil || offset < s.base && s.past == nil {
		s.reader, s.buffer, s.dead, s.base, s.ended = s.reopen(), s.buffer[:0], 0, 0, false
	}
	if offset < s.base {
		n := int(min(int64(size), s.base-offset))
		dst = slices.Grow(dst, size)
		if _, err := s.past.ReadAt(dst[len(dst):][:n], offset); err != nil {
			return nil, false, readFailure(err)
		}
		dst, offset, size = dst[:len(dst)+n], offset+int64(n), size-n
		if offset < s.base {
			return dst, false, nil
		}
	}
	if err := s.skipTo(offset); err != nil {
		return nil, false, err
	}
	from := int(offset - s.base)
	if err := s.fill(from + size + 1); err != nil { // one more byte shows whether this is the end
		return nil, false, err
	}
	window := s.buffer[s.dead:]
	return append(dst, window[min(from, len(window)):min(from+size, len(window))]...), len(window) <= from+size, nil
}

// skipTo lets a Stream that can be opened again pass over what lies far before an offset.
func (s *Stream) skipTo(offset int64) error {
	const step = 1 << 20
	for s.past == nil && !s.ended && offset-s.base > int64(len(s.buffer)-s.dead)+step {
		if err := s.fill(1 << 20); err != nil {
			return err
		}
		s.base, s.buffer, s.dead = s.base+int64(len(s.buffer)-s.dead), s.buffer[:0], 0
	}
	return nil
}

// fill reads until the window has size bytes or the input ends.
func (s *Stream) fill(size int) error {
	for !s.ended && len(s.buffer)-s.dead < size {
		if len(s.buffer) == cap(s.buffer) {
			live := len(s.buffer) - s.dead
			if s.dead >= live {
				s.buffer, s.dead = s.buffer[:copy(s.buffer, s.buffer[s.dead:])], 0
			}
			s.buffer = slices.Grow(s.buffer, max(min(live, size-live), 16<<10))
		}
		n, err := s.reader.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+n]
		s.ended = errors.Is(err, io.EOF)
		if err != nil && !s.ended {
			return readFailure(err)
		}
	}
	return nil
}

// Release moves the window's start up to offset.
func (s *Stream) Release(offset int64) error {
	n := int(min(max(offset-s.base, 0), int64(len(s.buffer)-s.dead)))
	if s.past != nil && !s.forget {
		if _, err := s.past.Write(s.buffer[s.dead:][:n]); err != nil {
			return err
		}
	}
	s.lost = s.lost || s.forget && n > 0
	s.dead, s.base = s.dead+n, s.base+int64(n)
	return nil
}

// Close frees the window and the spool.
func (s *Stream) Close() error {
	s.buffer = nil
	if s.past == nil {
		return nil
	}
	return s.past.Close()
}

// Drain reads a Source once from its start, releasing as it goes.
func Drain(source Source) io.Reader { return &drain{source: source} }

type drain struct {
	source Source
	offset int64
}

func (d *drain) Read(p []byte) (int, error) {
	data, final, err := d.source.Read(p[:0], d.offset, len(p))
	if err != nil {
		return 0, err
	}
	d.offset += int64(len(data))
	if err = d.source.Release(d.offset); err == nil && final {
		err = io.EOF
	}
	return len(data), err
}
