package storage

import "io"

const chunkSize = 64 << 10

// Spool is bytes that are appended and read back. They stay in memory while
// the Scratch's budget lasts, and the rest goes to a file.
type Spool struct {
	scratch *Scratch
	chunks  [][]byte // all full but the last
	held    int64    // bytes in chunks
	file    *File
}

// NewSpool returns an empty Spool, which must be closed.
func (s *Scratch) NewSpool() *Spool { return &Spool{scratch: s} }

// Size is the number of bytes written.
func (s *Spool) Size() int64 {
	if s.file == nil {
		return s.held
	}
	return s.held + s.file.size
}

func (s *Spool) Write(p []byte) (int, error) {
	total := len(p)
	for s.file == nil && len(p) > 0 {
		if s.held%chunkSize == 0 {
			if s.scratch.held+chunkSize > s.scratch.Memory {
				file, err := s.scratch.Create()
				if err != nil {
					return 0, err
				}
				s.file = file
				break
			}
			s.scratch.held += chunkSize
			s.chunks = append(s.chunks, make([]byte, chunkSize))
		}
		n := copy(s.chunks[len(s.chunks)-1][s.held%chunkSize:], p)
		s.held, p = s.held+int64(n), p[n:]
	}
	if len(p) > 0 {
		if _, err := s.file.Write(p); err != nil {
			return 0, err
		}
	}
	return total, nil
}

// ReadAt implements io.ReaderAt.
func (s *Spool) ReadAt(p []byte, offset int64) (int, error) {
	want := int(max(min(int64(len(p)), s.Size()-offset), 0))
	n := 0
	for n < want && offset < s.held {
		chunk := s.chunks[offset/chunkSize][offset%chunkSize:]
		copied := copy(p[n:want], chunk[:min(int64(len(chunk)), s.held-offset)])
		n, offset = n+copied, offset+int64(copied)
	}
	if n < want {
		if _, err := s.file.ReadAt(p[n:want], offset-s.held); err != nil {
			return n, err
		}
	}
	if want < len(p) {
		return want, io.EOF
	}
	return want, nil
}

// Close gives back the memory and deletes the file.
func (s *Spool) Close() error {
	s.scratch.held -= len(s.chunks) * chunkSize
	file := s.file
	*s = (Spool{scratch: s.scratch})
	if file == nil {
		return nil
	}
	return file.Close()
}
