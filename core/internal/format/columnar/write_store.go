package columnar

import (
	"slices"

	"rowmill/core/internal/storage"
)

// store holds the Fragments of the group under way: in memory while there is
// room, and then in a scratch file. Each group uses the memory of the last.
type store struct {
	scratch *storage.Scratch
	room    int // for more memory

	buffers [][]byte
	used    int
	file    *storage.File
	filled  int64
}

// extent is some bytes of a store: data, or else a range of its file.
type extent struct {
	data   []byte
	offset int64
	size   int
}

func (e extent) slice(from, to int) extent {
	if e.data != nil {
		e.data = e.data[from:to]
	}
	return extent{e.data, e.offset + int64(from), to - from}
}

// put keeps a copy of data.
func (s *store) put(data []byte) (_ extent, err error) {
	if s.used == len(s.buffers) {
		s.buffers = append(s.buffers, nil)
	}
	buffer := &s.buffers[s.used]
	if roomy := len(data) + len(data)/16; cap(*buffer) < len(data) && roomy-cap(*buffer) <= s.room {
		s.room -= roomy - cap(*buffer)
		*buffer = make([]byte, 0, roomy)
	}
	if cap(*buffer) >= len(data) {
		s.used++
		return extent{data: append((*buffer)[:0], data...), size: len(data)}, nil
	}
	if s.file == nil {
		if s.file, err = s.scratch.Create(); err != nil {
			return extent{}, err
		}
	}
	e := extent{offset: s.filled, size: len(data)}
	s.filled += int64(len(data))
	_, err = s.file.Write(data)
	return e, err
}

func (s *store) appendExtent(dst []byte, e extent) ([]byte, error) {
	if e.data != nil || e.size == 0 {
		return append(dst, e.data...), nil
	}
	_, err := s.file.ReadAt(Extend(&dst, e.size), e.offset)
	return dst, err
}

// clear frees all extents.
func (s *store) clear() {
	if s.file != nil {
		s.file.Close()
	}
	s.used, s.file, s.filled = 0, nil, 0
}

// spares is the memory of finished tasks.
type spares [][]byte

// take returns the least buffer that holds a size. If none does, a new one takes the place of the largest.
func (s *spares) take(size int) []byte {
	slices.SortFunc(*s, func(a, b []byte) int { return cap(a) - cap(b) })
	at, _ := slices.BinarySearchFunc(*s, size, func(buffer []byte, size int) int { return cap(buffer) - size })
	if at < len(*s) {
		buffer := (*s)[at]
		*s = slices.Delete(*s, at, at+1)
		return buffer[:0]
	}
	*s = slices.Delete(*s, max(at-1, 0), at)
	return make([]byte, 0, size+size/16)
}
