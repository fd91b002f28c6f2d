package parquet

import (
	"io"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/storage"
)

// scan makes tasks. A task is parcels, which are rows that end with a page at
// the latest. A parcel has its count of rows, and then for each leaf any
// dictionary and page that the task lacks, and the rows' start in that page.
type scan struct {
	file    *columnar.Window
	groups  []rowGroup // from the one under way
	rows    int64      // left in that
	started bool
	readers []chunkReader
	task    int // counts them

	passed, groupBytes int64 // stored in earlier groups, and in this one
	scratch            scratch
	stored             []byte
	repager            repager
}

func newScan(file *columnar.Window, groups []rowGroup, columns []column, files *storage.Scratch) *scan {
	file.Ahead = 256 << 10
	s := &scan{file: file, groups: groups, readers: make([]chunkReader, 0, len(columns))}
	for _, c := range columns {
		for i := range c.Leaves {
			s.readers = append(s.readers, chunkReader{name: c.Node.Name, cursor: newCursor(&c.Leaves[i], &s.scratch), stored: &s.stored, repager: &s.repager})
		}
	}
	share := max(heldBytes/max(len(s.readers), 1), leastHeld)
	s.repager = repager{share: share, spool: files.NewSpool(), cursor: newCursor(new(leaf), &s.scratch)}
	return s
}

// Close deletes what the scan has spooled.
func (s *scan) Close() error {
	s.repager.close()
	return nil
}

func (s *scan) Progress() int64 {
	if !s.started || len(s.groups) == 0 || s.rows == 0 {
		return min(s.passed+s.groupBytes, s.file.End)
	}
	return min(s.passed+int64(float64(s.groupBytes)*(1-float64(s.rows)/float64(s.groups[0].Rows))), s.file.End)
}

func (s *scan) Next(dst []byte) (_ []byte, err error) {
	const leastRows = 16 // of even the widest table
	budget, empty := max(columnar.TaskBytes, leastRows*valueBytes*len(s.readers)), len(dst)
	s.task++
	for left := budget; left > budget/4 && len(dst)-empty < 2*budget; {
		if more, err := s.findRows(); err != nil {
			return dst, err
		} else if !more {
			break
		}
		rows, rowBytes, err := s.measure()
		if err != nil {
			return dst, err
		}
		if fits := max(left/rowBytes, 1); rows > fits+fits/2 {
			rows = fits
		}
		dst = columnar.PackInt(dst, rows)
		// A page is handed out if it is small, or if a task uses a fair part of it.
		largest := max(2*budget/len(s.readers), 4*valueBytes*budget/rowBytes)
		for i := range s.readers {
			if dst, err = s.appendRows(dst, &s.readers[i], rows, largest); err != nil {
				return dst, columnar.InColumn(err, s.readers[i].name)
			}
		}
		s.rows, left = s.rows-int64(rows), left-rows*rowBytes
	}
	if len(dst) == empty {
		return dst, io.EOF
	}
	return dst, nil
}

// findRows goes on to the next group with rows, if this one has none left.
func (s *scan) findRows() (bool, error) {
	for s.rows == 0 && len(s.groups) > 0 && len(s.readers) > 0 {
		if s.started {
			if err := s.endGroup(); err != nil {
				return false, err
			}
			continue
		}
		group := &s.groups[0]
		s.started, s.rows, s.passed, s.groupBytes = true, group.Rows, s.passed+s.groupBytes, 0
		for i := range group.Chunks {
			s.groupBytes += min(max(group.Chunks[i].Meta.StoredSize, 0), s.file.End)
		}
		ahead := min(4<<20/len(s.readers), 1<<20)
		for i := 0; i < len(s.readers) && s.rows > 0; i++ {
			r := &s.readers[i]
			if err := r.startChunk(s.file, &group.Chunks[r.cursor.values.Chunk], s.rows, ahead); err != nil {
				return false, columnar.InColumn(err, r.name)
			}
		}
	}
	return s.rows > 0, nil
}

func (s *scan) endGroup() error {
	for i := range s.readers {
		if r := &s.readers[i]; r.cursor.values.Repeats > 0 && (r.entries > 0 || r.cursor.left > 0) {
			return columnar.InColumn(columnar.Damaged("a column has more rows than its row group"), r.name)
		}
	}
	s.groups, s.started = s.groups[1:], false
	s.repager.close()
	return nil
}

// valueBytes is about the text of a number.
const valueBytes = 8

// measure gives each leaf a page. It returns how many rows all those pages have left, and about how large each is.
func (s *scan) measure() (rows, rowBytes int, err error) {
	rows = int(min(s.rows, 1<<30))
	for i := range s.readers {
		r := &s.readers[i]
		entryBytes := 0
		if r.cursor.values.Repeats > 0 {
			if r.cursor.left == 0 {
				_, err = r.openNextPage()
			}
			perRow := min(s.groups[0].Chunks[r.cursor.values.Chunk].Meta.Entries/s.groups[0].Rows, columnar.MaxBatchBytes/valueBytes)
			entryBytes = max(r.rowBytes, min(int(perRow)*max(r.entryBytes, valueBytes), columnar.MaxBatchBytes))
		} else {
			if r.start == int(r.page.entries) {
				err = r.nextFlatPage()
			}
			entryBytes, rows = r.pageEntryBytes(), min(rows, int(r.page.entries)-r.start)
		}
		if err != nil {
			return 0, 0, columnar.InColumn(err, r.name)
		}
		rowBytes += max(entryBytes, valueBytes, r.cursor.values.Width)
	}
	return rows, rowBytes, nil
}

// appendRows appends a leaf's part of a parcel.
func (s *scan) appendRows(dst []byte, r *chunkReader, rows, largest int) (_ []byte, err error) {
	start, needsDictionary := r.start, usesDictionary(r.page.encoding)
	r.start += rows
	switch {
	case r.cursor.values.Repeats > 0 || r.cursor.page.offset == r.page.offset && start > 0:
		return s.appendDecoded(dst, r, rows)
	case start == 0 && r.heldSize() > largest && (r.start < int(r.page.entries) || needsDictionary):
		if err := r.openPage(&r.cursor); err != nil {
			return dst, err
		}
		return s.appendDecoded(dst, r, rows)
	}
	var dictionary, data []page
	if needsDictionary && r.dictionaryTask != s.task {
		dictionary, r.dictionaryTask = []page{r.dictionary}, s.task
	}
	if r.pageTask != s.task {
		data, r.pageTask = []page{r.page}, s.task
	}
	dst = columnar.PackSlice(dst, dictionary)
	if dictionary != nil {
		if len(r.keptDictionary) == 0 {
			if r.keptDictionary, err = r.appendStored(r.keptDictionary, &r.dictionary); err != nil {
				return dst, err
			}
		}
		dst = append(dst, r.keptDictionary...)
	}
	dst = columnar.PackSlice(dst, data)
	if data != nil {
		dst, err = r.appendStored(dst, &r.page)
	}
	return columnar.PackInt(dst, start), err
}

// appendDecoded decodes the rows here, and appends them as a plain page.
func (s *scan) appendDecoded(dst []byte, r *chunkReader, rows int) ([]byte, error) {
	c := &r.cursor
	if err := c.readRows(rows, r.openNextPage); err != nil {
		return dst, err
	}
	dst = columnar.PackSlice(columnar.PackSlice(dst, []page(nil)), []page{{}})
	body := len(dst)
	dst, made := c.appendPage(dst)
	columnar.Repack(dst[:body], made)
	return columnar.PackInt(dst, 0), nil
}
