package tsfile

import (
	"errors"
	"io"
	"slices"
)

// A cache has up to cacheBytes, in blocks that are smaller if it has much less.
const (
	cacheBytes                        = 16 << 20
	leastBlockBytes, mostBlockBytes   = 1 << 10, 32 << 10
	leastCacheBlocks, smallCacheParts = 8, 32
)

// readCache turns the many small reads of an index walk into few large ones,
// since a call of ReadAt takes a millisecond in a browser. A walk follows
// several places in the file at once: the levels of the index, and one place
// for each time that the writer flushed.
type readCache struct {
	file  io.ReaderAt
	size  int64
	ring  []byte        // slots of blockBytes, reused in turn
	held  []int64       // the block last read into each slot
	slots map[int64]int // by block
	next  int           // the slot to fill
	peek  []byte

	blockBytes int64
	readAhead  int64 // in blocks
}

func newReadCache(file io.ReaderAt, size int64, budget int) *readCache {
	c := &readCache{file: file, size: size, slots: map[int64]int{}}
	c.blockBytes = int64(min(max(budget/smallCacheParts, leastBlockBytes), mostBlockBytes))
	most := max(int64(min(budget, cacheBytes))/c.blockBytes, leastCacheBlocks)
	slots := min(size/c.blockBytes+1, most)
	c.ring, c.held, c.readAhead = make([]byte, slots*c.blockBytes), make([]int64, slots), most/16
	return c
}

// appendRange appends the bytes of the file from start up to end.
func (c *readCache) appendRange(dst []byte, start, end int64) ([]byte, error) {
	if start < 0 || start > end || end > c.size {
		return dst, errDamagedAt(start, "an offset points outside the file")
	}
	dst = slices.Grow(dst, int(end-start))
	for start < end {
		block, skip := start/c.blockBytes, start%c.blockBytes
		slot, ok := c.slots[block]
		if !ok {
			slot = c.next
			if err := c.load(block, (end-1)/c.blockBytes+1-block); err != nil {
				return dst, err
			}
		}
		n := min(c.blockBytes-skip, end-start)
		dst = append(dst, c.ring[int64(slot)*c.blockBytes+skip:][:n]...)
		start += n
	}
	return dst, nil
}

// load reads a block into the next slot, and following ones if they are wanted
// or if the block before was read too.
func (c *readCache) load(first, wanted int64) error {
	if _, sequential := c.slots[first-1]; sequential || first == 0 {
		wanted = max(wanted, c.readAhead)
	}
	count := 0
	for block := first; int64(count) < wanted && c.next+count < len(c.held) && block*c.blockBytes < c.size; block++ {
		if _, ok := c.slots[block]; ok {
			break
		}
		slot := c.next + count
		if c.slots[c.held[slot]] == slot {
			delete(c.slots, c.held[slot])
		}
		count++
	}
	start := first * c.blockBytes
	buf := c.ring[int64(c.next)*c.blockBytes:][:min(int64(count)*c.blockBytes, c.size-start)]
	if n, err := c.file.ReadAt(buf, start); n < len(buf) {
		if err == nil || errors.Is(err, io.EOF) { // which no caller may take for the end of a scan
			return io.ErrUnexpectedEOF
		}
		return err
	}
	for i := range count {
		c.held[c.next+i], c.slots[first+int64(i)] = first+int64(i), c.next+i
	}
	c.next = (c.next + count) % len(c.held)
	return nil
}

// header parses a header of unknown length that lies between start and limit,
// and returns its end. It may call parse several times.
func (c *readCache) header(start, limit int64, what string, parse func(cursor) cursor) (end int64, err error) {
	for n := int64(128); start < limit; n *= 8 {
		if c.peek, err = c.appendRange(c.peek[:0], start, start+min(n, limit-start)); err != nil {
			return 0, err
		}
		if in := parse(cursor{data: c.peek}); !in.bad {
			return start + int64(in.pos), nil
		}
		if n >= min(limit-start, maxPageBytes) {
			break
		}
	}
	return 0, errDamagedAt(start, what+" is malformed")
}
