package tsfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"slices"
)

// Query selects rows. The zero Query selects all.
type Query struct {
	// Fields lists the fields to read, from Reader.Fields. Nil means all.
	Fields []FieldInfo
	// Device, if not nil, says which devices to read.
	Device func(DeviceID) bool
	// Since and Until, if not nil, are the first and the last time to read.
	Since, Until *int64
	// Unchecked reads pages even if they disagree with their statistics.
	Unchecked bool
}

// Fields lists a table's fields. For the tree model it reads the index, and lists
// by name the measurements of the devices that keep accepts, or of all if keep is
// nil. A name is listed once for each type that it has.
func (r *Reader) Fields(table TableInfo, keep func(DeviceID) bool) ([]FieldInfo, error) {
	if !table.IsTree() {
		return table.Fields, nil
	}
	seen := map[FieldInfo]bool{}
	for device, err := range r.Devices(table, keep) {
		if err != nil {
			return nil, err
		}
		for _, series := range device.Series {
			if series.Type != Vector {
				seen[series.FieldInfo] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(seen), func(a, b FieldInfo) int {
		return cmp.Or(CompareNames(a.Name, b.Name), cmp.Compare(a.Type, b.Type))
	}), nil
}

// Scanner reads rows device by device, and in time order within each. It passes
// over the chunks and pages whose statistics put them outside the Query.
//
// As in Apache's readers, a table has a row for each stored time, and the tree
// model only for a time at which a selected measurement has a value.
type Scanner struct {
	r            *Reader
	table        TableInfo
	fields       []FieldInfo
	places       map[FieldInfo]int // in fields, or -1 for a table's other columns
	since, until int64
	index        indexWalk
	passed       int64 // bytes of chunks
	finished     bool
	check        strictness
	layers       *layersScan // which has a Scanner for each file

	device  *DeviceInfo // nil between devices
	series  []seriesScan
	aligned alignedScan
	merged  mergedScan
	pages   []piecePage
}

// seriesScan is the place of a Scanner in a selected series.
type seriesScan struct {
	*SeriesInfo
	field int
	chunk int // the next to open
	walk  pageWalk
	// page is the one in hand. In a series that is not aligned it is the next
	// that no stretch has taken, and has no count if there is none.
	page storedPage
}

// Scan starts to read a table.
func (r *Reader) Scan(table TableInfo, q Query) (*Scanner, error) {
	s := &Scanner{
		r: r, table: table, fields: q.Fields, places: map[FieldInfo]int{}, since: math.MinInt64, until: math.MaxInt64,
		index: indexWalk{r: r, keep: q.Device, roots: table.roots}, check: r.strictness(q),
	}
	if q.Since != nil {
		s.since = *q.Since
	}
	if q.Until != nil {
		s.until = *q.Until
	}
	if s.fields == nil {
		var err error
		if s.fields, err = r.Fields(table, q.Device); err != nil {
			return nil, err
		}
	}
	for _, tag := range table.Tags {
		s.places[FieldInfo{Name: tag}] = -1
	}
	for _, field := range table.Fields {
		s.places[s.key(field)] = -1
	}
	for i, field := range s.fields {
		if !field.Type.IsValue() {
			return nil, errUnreadable("%q has the type %v, which is not supported", field.Name, field.Type)
		}
		if place, known := s.places[s.key(field)]; known && place >= 0 || !known && !table.IsTree() {
			return nil, fmt.Errorf("field %q is not in the table, or is listed twice", field.Name)
		}
		s.places[s.key(field)] = i
	}
	if r.layered {
		s.layers = newLayersScan(s, q)
	}
	return s, nil
}

// key identifies a field: by name in a table, by name and type in the tree model.
func (s *Scanner) key(field FieldInfo) FieldInfo {
	if s.table.IsTree() {
		return field
	}
	return FieldInfo{Name: field.Name}
}

// Fields lists the columns of each Frame.
func (s *Scanner) Fields() []FieldInfo { return s.fields }

// Progress is about how many bytes of the file have been dealt with.
func (s *Scanner) Progress() int64 {
	if s.finished {
		return s.r.size
	}
	if s.layers != nil {
		return s.layers.progress()
	}
	done := s.passed + s.index.read
	for i := range s.series {
		done -= s.series[i].walk.end - s.series[i].walk.next
	}
	return done
}

// Frames decodes the rows. Each Frame is valid until the next.
func (s *Scanner) Frames() iter.Seq2[*Frame, error] {
	const rows, pageCells = 1024, 128 << 10
	var pages []byte
	decoder := NewFrameDecoder(s.fields, s.table.IsTree())
	return untilEOF(func() (*Frame, error) {
		for {
			frame, err := decoder.Next(rows)
			if !errors.Is(err, io.EOF) {
				return frame, err
			}
			if pages, err = s.AppendPages(pages[:0], pageCells); err != nil {
				return nil, err
			}
			decoder.Reset(pages)
		}
	})
}

// AppendPages is for decoding on other cores, in place of Frames. It appends the
// next pages, still compressed, for a FrameDecoder: as many as hold about so many
// cells, where eight bytes of text count as one. At the end it returns io.EOF.
func (s *Scanner) AppendPages(dst []byte, cells int) ([]byte, error) {
	start, appendNext := len(dst), s.appendNext
	if s.layers != nil {
		appendNext = s.layers.appendNext
	}
	for !s.finished && (cells > 0 || len(dst) == start) {
		out, taken, err := appendNext(dst, cells)
		s.finished = errors.Is(err, io.EOF)
		if err != nil && !s.finished {
			return dst[:start], err
		}
		dst, cells = out, cells-taken
	}
	if len(dst) == start {
		return dst, io.EOF
	}
	return dst, nil
}

// appendNext takes a step, which may append a piece, and returns the cells of that.
func (s *Scanner) appendNext(dst []byte, cells int) (_ []byte, taken int, err error) {
	if s.device == nil {
		device, err := s.index.next()
		if err != nil {
			return dst, 0, err
		}
		return dst, 0, s.startDevice(device)
	}
	p, err := s.nextPiece(cells)
	if err != nil || len(p.pages) == 0 {
		return dst, 0, err
	}
	dst, err = p.append(dst, s.r.cache)
	return dst, p.cells, err
}

// nextPiece returns more of the device in hand, which may be no pages.
func (s *Scanner) nextPiece(cells int) (p piece, err error) {
	if s.device.IsAligned() {
		p, err = s.nextAlignedPiece()
	} else {
		p, err = s.nextMergedPiece(cells)
	}
	p.check = s.check
	return p, err
}

func (s *Scanner) startDevice(device *DeviceInfo) error {
	if !s.table.IsTree() && len(device.ID.Trim()) > 1+len(s.table.Tags) {
		return errDamagedAt(s.r.indexEnd, fmt.Sprintf("device %q has more tags than its table", device.ID))
	}
	s.series, s.pages, s.aligned = s.series[:0], s.pages[:0], alignedScan{}
	for i := range device.Series {
		series := &device.Series[i]
		place, known := s.places[s.key(series.FieldInfo)]
		switch {
		case series.Type == Vector:
			s.series = append(s.series, seriesScan{SeriesInfo: series, field: timeField})
		case !known && !s.table.IsTree():
			return errDamagedAt(s.r.indexEnd, fmt.Sprintf("the series %q is not a column of its table", series.Name))
		case !known || place < 0:
		case !s.fields[place].Type.takes(series.stored):
			return errUnreadable("%q is declared as %v but stored as %v", series.Name, s.fields[place].Type, series.stored)
		default:
			s.series = append(s.series, seriesScan{SeriesInfo: series, field: place})
		}
	}
	s.device = device
	if s.check == checkNothing || !device.IsAligned() {
		return nil
	}
	return s.r.checkGroupHeader(device)
}

// wants reports whether a page or chunk may have values in the time range.
func (s *Scanner) wants(part summary) bool {
	return part.count > 0 && part.end >= s.since && part.start <= s.until
}

func (s *Scanner) openChunk(series *seriesScan, entry chunkEntry) (err error) {
	if series.walk, err = series.openChunk(entry); err != nil {
		return err
	}
	s.passed += series.walk.Bytes
	if s.passed > s.r.dataEnd {
		return errDamagedAt(entry.offset, "chunks overlap")
	}
	if series.walk.aligned != s.device.IsAligned() {
		return errDamagedAt(entry.offset, "a device has both aligned chunks and others")
	}
	if series.walk.done() {
		return errDamagedAt(entry.offset, "a chunk has lost its pages")
	}
	return nil
}
