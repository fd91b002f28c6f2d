package tsfile

import (
	"bufio"
	"bytes"
	"container/heap"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// ScratchFile is a temporary file, which Close deletes.
type ScratchFile interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// scratchBlock is the least that is read from a scratch file in one call.
const scratchBlock = 128 << 10

// spool is a list of records, each a key and a value, which stays in memory
// until it outgrows its limit.
type spool struct {
	create  func() (ScratchFile, error) // nil keeps all in memory
	limit   int
	file    ScratchFile
	flushed int64
	tail    []byte
}

func (s *spool) size() int64 { return s.flushed + int64(len(s.tail)) }

func (s *spool) add(key, value []byte) (err error) {
	if s.create != nil && len(s.tail) > 0 && len(s.tail)+len(key)+len(value) > s.limit {
		if s.file == nil {
			file, err := s.create()
			if err != nil {
				return err
			}
			s.file = file
		}
		_, err = s.file.WriteAt(s.tail, s.flushed)
		s.flushed, s.tail = s.size(), s.tail[:0]
	}
	s.tail = appendIntString(appendIntString(s.tail, key), value)
	return err
}

// cursor reads the records between two sizes that the spool has had. The spool
// may grow meanwhile.
func (s *spool) cursor(from, to int64, buffer int) *spoolCursor {
	section := io.NewSectionReader(s, from, to-from)
	return &spoolCursor{in: bufio.NewReaderSize(section, int(min(to-from, int64(buffer))))}
}

// ReadAt reads bytes that the spool holds.
func (s *spool) ReadAt(p []byte, at int64) (n int, err error) {
	if stored := int(min(s.flushed-at, int64(len(p)))); stored > 0 {
		if n, err = io.ReadFull(io.NewSectionReader(s.file, at, int64(stored)), p[:stored]); err != nil {
			return n, cutShort(err)
		}
	}
	return n + copy(p[n:], s.tail[max(at-s.flushed, 0):]), nil
}

// cutShort keeps a lost part of a scratch file from passing for its end.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// drain visits every record and empties the spool.
func (s *spool) drain(visit func(key, value []byte) error) error {
	err := mergeRecords([]*spoolCursor{s.cursor(0, s.size(), scratchBlock)}, visit)
	s.empty()
	return err
}

func (s *spool) empty() { s.flushed, s.tail = 0, s.tail[:0] }

func (s *spool) close() error {
	file := s.file
	s.file, s.tail = nil, nil
	if file == nil {
		return nil
	}
	return file.Close()
}

type spoolCursor struct {
	in         *bufio.Reader
	key, value []byte
}

// next reads a record, and returns io.EOF after the last.
func (c *spoolCursor) next() (err error) {
	if c.key, err = c.part(c.key); err != nil {
		return err
	}
	c.value, err = c.part(c.value)
	return cutShort(err)
}

func (c *spoolCursor) part(buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], 4)[:4]
	if _, err := io.ReadFull(c.in, buffer); err != nil {
		return nil, err
	}
	length := int(binary.BigEndian.Uint32(buffer))
	buffer = slices.Grow(buffer[:0], length)[:length]
	_, err := io.ReadFull(c.in, buffer)
	return buffer, cutShort(err)
}

// mergeRecords visits the records of sorted cursors in the order of their keys.
func mergeRecords(cursors []*spoolCursor, visit func(key, value []byte) error) error {
	live := queue[*spoolCursor]{less: func(a, b *spoolCursor) bool { return bytes.Compare(a.key, b.key) < 0 }}
	for _, c := range cursors {
		if err := c.next(); err == nil {
			live.add(c)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	for live.Len() > 0 {
		least := live.items[0]
		if err := visit(least.key, least.value); err != nil {
			return err
		}
		switch err := least.next(); {
		case err == nil:
			heap.Fix(&live, 0)
		case errors.Is(err, io.EOF):
			live.take()
		default:
			return err
		}
	}
	return nil
}

// sorter orders records with distinct keys, spilling sorted runs past its limit.
type sorter struct {
	limit   int
	blocks  [][]byte // that hold the records
	block   int      // the one being filled
	held    int      // bytes, with those of records itself
	records [][]byte
	runs    spool
	runEnds []int64
}

func (s *sorter) add(key, value []byte) error {
	const sliceBytes = 24
	size := 4 + len(key) + len(value)
	if s.runs.create != nil && s.held+size > s.limit {
		if err := s.spill(); err != nil {
			return err
		}
	}
	s.held += size + sliceBytes
	if size > scratchBlock/8 {
		s.records = append(s.records, append(appendIntString(make([]byte, 0, size), key), value...))
		return nil
	}
	if s.block < len(s.blocks) && len(s.blocks[s.block])+size > scratchBlock {
		s.block++
	}
	if s.block == len(s.blocks) {
		s.blocks = append(s.blocks, make([]byte, 0, scratchBlock))
	}
	block := append(appendIntString(s.blocks[s.block], key), value...)
	s.blocks[s.block], s.records = block, append(s.records, block[len(block)-size:])
	return nil
}

func (s *sorter) drainMemory(visit func(key, value []byte) error) error {
	slices.SortFunc(s.records, func(a, b []byte) int { return bytes.Compare(firstPart(a), firstPart(b)) })
	for _, record := range s.records {
		if err := visit(cutPart(record)); err != nil {
			return err
		}
	}
	clear(s.records)
	for i, block := range s.blocks {
		s.blocks[i] = block[:0]
	}
	s.records, s.block, s.held = s.records[:0], 0, 0
	return nil
}

func firstPart(src []byte) []byte {
	part, _ := cutPart(src)
	return part
}

func (s *sorter) spill() error {
	err := s.drainMemory(s.runs.add)
	s.runEnds = append(s.runEnds, s.runs.size())
	return err
}

// drain visits every record in order. The sorter is then of no more use.
func (s *sorter) drain(visit func(key, value []byte) error) error {
	if len(s.runEnds) == 0 {
		return s.drainMemory(visit)
	}
	if err := s.spill(); err != nil {
		return err
	}
	s.blocks, s.records = nil, nil
	fanIn, from := max(2, s.limit/scratchBlock), int64(0)
	for {
		var cursors []*spoolCursor
		for len(cursors) < fanIn && len(s.runEnds) > 0 {
			cursors = append(cursors, s.runs.cursor(from, s.runEnds[0], scratchBlock))
			from, s.runEnds = s.runEnds[0], s.runEnds[1:]
		}
		if len(s.runEnds) == 0 {
			return mergeRecords(cursors, visit)
		}
		if err := mergeRecords(cursors, s.runs.add); err != nil {
			return err
		}
		s.runEnds = append(s.runEnds, s.runs.size())
	}
}
