package spill

import (
	"bufio"
	"io"
)

// pageCache lends equal pages to stores, and never frees one: wasm's memory
// cannot shrink, and garbage would only make it grow.
type pageCache struct {
	pageBytes int
	budget    int // in pages
	// most is what the budget grows to, as more is spilled.
	most int
	lent int
	free [][]byte

	scratch func() (File, error)
	out     *bufio.Writer
	in      *bufio.Reader
}

// scratchCallBytes is how much one call to a scratch file moves, if it can.
const scratchCallBytes = 1 << 20

func (c *pageCache) take() []byte {
	c.lent++
	if last := len(c.free) - 1; last >= 0 {
		page := c.free[last]
		c.free = c.free[:last]
		return page
	}
	return make([]byte, 0, c.pageBytes)
}

func (c *pageCache) give(page []byte) {
	c.lent--
	c.free = append(c.free, page[:0])
}

// store holds a stream of segments for each bucket: its start in the spills, in
// their order, and its end in pages. All is put before anything is read, and
// buckets are read in rising order.
type store struct {
	cache   *pageCache
	buckets [bucketCount]bucket
	pages   int
	file    File
	spills  []extent
	size    int64 // of file
	// loaded is the first bucket whose spilled parts are not back in pages.
	loaded int
	// reading is the bucket that was read last.
	reading int
	head    []byte
}

type bucket struct {
	pages [][]byte
	size  int64
	// weight is what limits a task: its size, or in a store of one key the
	// size of its records alone, which does not depend on where blocks were cut.
	weight int64
	base   int64
}

// extent is a spill. It says where each bucket's part starts in the file.
type extent struct {
	start  int64
	starts *[bucketCount + 1]uint32 // from start
}

// put adds segments, which may be in two pieces, whose rows count from base.
func (s *store) put(number int, base int64, weight int, head, rest []byte) error {
	b := &s.buckets[number]
	if b.size == 0 || b.base != base {
		s.head = appendBase(s.head[:0], base)
		b.base, b.size = base, b.size+int64(len(s.head))
		s.write(b, s.head)
	}
	b.size, b.weight = b.size+int64(len(head)+len(rest)), b.weight+int64(weight)
	s.write(b, head)
	s.write(b, rest)
	// A store that others leave no room still gathers enough for large writes.
	if c := s.cache; c.lent > c.budget && s.pages > c.budget/8 {
		return s.spill()
	}
	return nil
}

func (s *store) write(b *bucket, data []byte) {
	for len(data) > 0 {
		if len(b.pages) == 0 || len(b.pages[len(b.pages)-1]) == s.cache.pageBytes {
			b.pages = append(b.pages, s.cache.take())
			s.pages++
		}
		page := &b.pages[len(b.pages)-1]
		n := copy((*page)[len(*page):cap(*page)], data)
		*page, data = (*page)[:len(*page)+n], data[n:]
	}
}

// drain visits a bucket's pages, and gives each back after its visit.
func (s *store) drain(b *bucket, visit func([]byte) error) error {
	for _, page := range b.pages {
		if err := visit(page); err != nil {
			return err
		}
		s.cache.give(page)
		s.pages--
	}
	clear(b.pages)
	b.pages = b.pages[:0]
	return nil
}

// spill moves all pages to the file, if there can be one.
func (s *store) spill() error {
	c := s.cache
	if c.scratch == nil || s.pages == 0 {
		return nil
	}
	if s.file == nil {
		file, err := c.scratch()
		if err != nil {
			return err
		}
		s.file = file
	}
	if c.out == nil {
		c.out, c.in = bufio.NewWriterSize(nil, scratchCallBytes), bufio.NewReaderSize(nil, scratchCallBytes)
	}
	c.out.Reset(io.NewOffsetWriter(s.file, s.size))
	part := extent{s.size, new([bucketCount + 1]uint32)}
	for number := range s.buckets {
		err := s.drain(&s.buckets[number], func(page []byte) error {
			n, err := c.out.Write(page)
			s.size += int64(n)
			return err
		})
		if err != nil {
			return err
		}
		part.starts[number+1] = uint32(s.size - part.start)
	}
	s.spills = append(s.spills, part)
	c.budget = max(c.budget, min(int(s.size/4)/c.pageBytes, c.most))
	return c.out.Flush()
}

// readSpills visits the spilled parts of some buckets, a spill at a time.
func (s *store) readSpills(first, end int, visit func(number int, data []byte) error) error {
	in := s.cache.in
	for _, part := range s.spills {
		starts := part.starts
		in.Reset(io.NewSectionReader(s.file, part.start+int64(starts[first]), int64(starts[end]-starts[first])))
		for number := first; number < end; number++ {
			for left := int(starts[number+1] - starts[number]); left > 0; {
				if _, err := in.Peek(1); err != nil {
					return err
				}
				data, _ := in.Peek(min(left, in.Buffered()))
				if err := visit(number, data); err != nil {
					return err
				}
				n, _ := in.Discard(len(data))
				left -= n
			}
		}
	}
	return nil
}

// load brings a bucket into pages, with as many after it as fit, so that reads
// are few and large. A bucket that does not fit goes wholly to the file instead.
func (s *store) load(first int) error {
	if len(s.spills) == 0 || first < s.loaded {
		return nil
	}
	c, end := s.cache, first
	room := int64(min(max(c.budget-c.lent, c.budget/8), c.budget/2) * c.pageBytes)
	for ; end < bucketCount && s.buckets[end].size <= room; end++ {
		room -= s.buckets[end].size
	}
	if end == first {
		return s.spill()
	}
	starts := make([]bucket, end-first)
	for i := range starts {
		starts[i].pages = make([][]byte, 0, int(s.buckets[first+i].size)/c.pageBytes+2)
	}
	err := s.readSpills(first, end, func(number int, data []byte) error {
		s.write(&starts[number-first], data)
		return nil
	})
	for i, start := range starts {
		b := &s.buckets[first+i]
		b.pages = append(start.pages, b.pages...)
	}
	s.loaded = end
	return err
}

// read visits the bytes of a bucket in order. The last reading frees them.
func (s *store) read(number int, last bool, visit func([]byte) error) error {
	s.reading = number
	if err := s.load(number); err != nil {
		return err
	}
	if number >= s.loaded && len(s.spills) > 0 {
		return s.readSpills(number, number+1, func(_ int, data []byte) error { return visit(data) })
	}
	if last {
		b := &s.buckets[number]
		defer func() { b.pages = nil }()
		return s.drain(b, visit)
	}
	for _, page := range s.buckets[number].pages {
		if err := visit(page); err != nil {
			return err
		}
	}
	return nil
}

func (s *store) close() error {
	file := s.file
	s.file = nil
	if file == nil {
		return nil
	}
	return file.Close()
}
