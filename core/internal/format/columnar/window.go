package columnar

import (
	"errors"
	"io"

	"rowmill/core/internal/table"
)

// Window reads a file up to End, and reads ahead, since each read is slow in a browser.
type Window struct {
	File io.ReaderAt
	End  int64
	// Ahead is how many bytes it reads at least.
	Ahead int

	start int64
	held  []byte
}

// Move puts the Window on another file, or another part of one.
func (w *Window) Move(file io.ReaderAt, end int64, ahead int) {
	*w = Window{File: file, End: end, Ahead: ahead, held: w.held[:0]}
}

// Has reports whether a range is inside the Window's file.
func (w *Window) Has(offset, size int64) bool {
	return offset >= 0 && size >= 0 && offset <= w.End && size <= w.End-offset
}

// Bytes returns a range, which is valid until the next call.
func (w *Window) Bytes(offset, size int64) ([]byte, error) {
	if !w.Has(offset, size) {
		return nil, ErrOutside
	}
	if !w.holds(offset, size) {
		w.start = offset
		ahead := min(max(size, int64(w.Ahead)), w.End-offset)
		if err := w.fill(Resize(&w.held, int(ahead)), offset); err != nil {
			w.held = w.held[:0]
			return nil, err
		}
	}
	from := offset - w.start
	return w.held[from : from+size : from+size], nil
}

// Append appends a range. It keeps no copy of a long one.
func (w *Window) Append(dst []byte, offset, size int64) ([]byte, error) {
	if !w.Has(offset, size) {
		return dst, ErrOutside
	}
	if size > int64(w.Ahead)/2 && !w.holds(offset, size) {
		err := w.fill(Extend(&dst, int(size)), offset)
		return dst, err
	}
	data, err := w.Bytes(offset, size)
	return append(dst, data...), err
}

// ReadAt fills p, or fails.
func (w *Window) ReadAt(p []byte, offset int64) (int, error) {
	if _, err := w.Append(p[:0], offset, int64(len(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *Window) holds(offset, size int64) bool {
	return offset >= w.start && offset+size <= w.start+int64(len(w.held))
}

func (w *Window) fill(p []byte, offset int64) error {
	n, err := w.File.ReadAt(p, offset)
	if _, explained := errors.AsType[*table.Problem](err); explained {
		return err
	}
	if n < len(p) {
		return table.Errorf(table.IO, "cannot read: %w", err)
	}
	return nil
}

// ErrOutside says that an offset or a length is out of bounds.
var ErrOutside error = outsideError{}

// outsideError gives a new Problem each time, since the engine fills in its place.
type outsideError struct{}

func (e outsideError) Error() string { return e.Unwrap().Error() }

func (outsideError) Unwrap() error { return Damaged("it points to data that is not there") }
