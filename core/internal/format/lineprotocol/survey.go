package lineprotocol

import (
	"bytes"
	"hash/maphash"
	"io"
	"math"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

const (
	chunkBytes = 1 << 20
	// previewBytes is how much of a file a preview surveys.
	previewBytes = 2 << 20
	// mostMeasurements bounds the tables of a file, each of which is a pass over its chunks.
	mostMeasurements = 2000
	// mostSeries bounds the series whose last times are remembered.
	mostSeries = 1 << 18
)

var byteOrderMark = []byte("\xEF\xBB\xBF")

// chunk is a stretch of whole points, with so many lines before it.
type chunk struct {
	offset, lines int64
	size          int
}

// keys numbers the tag keys or the field keys of a measurement, as they are written.
type keys struct {
	names   []string
	numbers map[string]int
	seen    []int64 // the last point that had each
	points  int64
	found   []int // the numbers of the point in hand, and so the guess for the next
}

// number sets found. New keys get -1, and a key that comes twice is an error.
func (k *keys) number(pairs []pair) error {
	k.points++
	k.found = append(k.found, make([]int, max(len(pairs)-len(k.found), 0))...)
	var fresh map[string]bool
	for i := range pairs {
		n, key := k.found[i], pairs[i].key
		if uint(n) >= uint(len(k.names)) || k.names[n] != string(key) {
			known := false
			n, known = k.numbers[string(key)]
			if !known {
				if fresh[string(key)] {
					return errRepeatedKey
				} else if fresh == nil {
					fresh = map[string]bool{}
				}
				k.found[i], fresh[string(key)] = -1, true
				continue
			}
		}
		if k.seen[n] == k.points {
			return errRepeatedKey
		}
		k.found[i], k.seen[n] = n, k.points
	}
	return nil
}

func (k *keys) add(name string) int {
	if k.numbers == nil {
		k.numbers = map[string]int{}
	}
	k.numbers[name] = len(k.names)
	k.names, k.seen = append(k.names, name), append(k.seen, 0)
	return len(k.names) - 1
}

// addNew numbers the new keys of the point in hand.
func (k *keys) addNew(pairs []pair) {
	for i := range pairs {
		if k.found[i] < 0 {
			k.found[i] = k.add(string(pairs[i].key))
		}
	}
}

// fieldValues is what a field's values have been.
type fieldValues struct {
	kinds kind
	// long marks an integer that no float holds, and huge one that no int64 does.
	long, huge bool
}

// measurement is what a survey learns of one table.
type measurement struct {
	name         string // as it is written
	tags, fields keys
	values       []fieldValues
	chunks       []int // where its lines are, sound or not
	points       int64
	// timeless marks a point without a time, and unordered one that may have the series and the time of another.
	timeless, unordered bool
}

// survey is what one reading of a file learns: a line may bring a new table, a
// column, a type or a finer time, wherever it is.
type survey struct {
	chunks       []chunk
	measurements []*measurement
	byName       map[string]*measurement
	// strays lists the chunks with lines that are no points.
	strays  []int
	skipped table.Skipped
	// broken marks a string with a line break.
	broken bool
	// The times lie from least to most, and are all multiples of grain.
	least, most, grain int64

	point point
	seed  maphash.Seed
	last  map[uint64]int64 // each series' time
}

func surveyFile(file format.File, o format.Options) (*survey, error) {
	s := &survey{byName: map[string]*measurement{}, least: math.MaxInt64, most: math.MinInt64, grain: 1e6, seed: maphash.MakeSeed(), last: map[uint64]int64{}}
	var buffer []byte
	at := chunk{}
	for room := 2 * longestBreak; at.offset < file.Size && (!o.Preview || at.offset < previewBytes); {
		size := int(min(int64(chunkBytes+room), file.Size-at.offset))
		buffer = slices.Grow(buffer[:0], size)[:size]
		if n, err := file.At.ReadAt(buffer, at.offset); n < size {
			return nil, table.AsProblem(err, table.IO)
		}
		if at.offset == 0 && bytes.HasPrefix(buffer, byteOrderMark) {
			at.offset = int64(len(byteOrderMark))
			continue
		}
		used, err := s.read(buffer, at.offset+int64(size) == file.Size)
		switch {
		case err != nil:
			return nil, err
		case used == 0 && room > o.MaxRecord:
			return nil, &table.Problem{Kind: table.Limit, Line: at.lines + 1, Message: "the line is longer than the limit on a record", Remedy: "check the line ends"}
		case used == 0:
			room *= 4
			continue
		}
		at.size, room = used, 2*longestBreak
		s.chunks = append(s.chunks, at)
		at = chunk{offset: at.offset + int64(used), lines: at.lines + int64(bytes.Count(buffer[:used], []byte{'\n'}))}
	}
	return s, nil
}

// read surveys the next chunk, which starts data, and returns its size.
func (s *survey) read(data []byte, final bool) (used int, err error) {
	safe := len(data)
	if !final { // a point must not be judged by a part of it
		data = data[:bytes.LastIndexByte(data, '\n')+1]
		safe = len(data) - longestBreak
	}
	for used < min(len(data), chunkBytes) {
		line, size := cutLine(data[used:])
		switch {
		case used+size > safe:
			return used, nil
		case skipBlanks(line, 0) == len(line):
			s.skipped.Blank, used = s.skipped.Blank+1, used+size
			continue
		case measurementOf(line) == nil:
			s.skipped.Comments, used = s.skipped.Comments+1, used+size
			continue
		}
		whole, fault := s.point.read(data[used:])
		if fault == nil {
			fault, err = s.add(&s.point)
		}
		if err != nil {
			return 0, err
		}
		if fault != nil {
			s.strays = appendOnce(s.strays, len(s.chunks))
		}
		s.broken, used = s.broken || whole > size, used+whole
	}
	return used, nil
}

func appendOnce(numbers []int, n int) []int {
	if len(numbers) > 0 && numbers[len(numbers)-1] == n {
		return numbers
	}
	return append(numbers, n)
}

// add learns from a point, unless it has a fault.
func (s *survey) add(p *point) (fault, err error) {
	m := s.byName[string(p.measurement)]
	if m == nil {
		m = &measurement{name: string(p.measurement)}
	}
	if m.tags.number(p.tags) != nil || m.fields.number(p.fields) != nil {
		return errRepeatedKey, nil
	}
	if m.points == 0 {
		s.measurements, s.byName[m.name] = append(s.measurements, m), m
	}
	m.tags.addNew(p.tags)
	m.fields.addNew(p.fields)
	switch {
	case len(s.measurements) > mostMeasurements:
		return nil, table.Errorf(table.Limit, "the file has more than %d measurements", mostMeasurements)
	case len(m.tags.names)+len(m.fields.names) >= table.MaxColumns:
		return nil, table.Errorf(table.Limit, "a measurement has more keys than the limit of %d columns", table.MaxColumns)
	}
	m.points, m.chunks = m.points+1, appendOnce(m.chunks, len(s.chunks))
	m.values = append(m.values, make([]fieldValues, len(m.fields.names)-len(m.values))...)
	for i := range p.fields {
		field, values := &p.fields[i], &m.values[m.fields.found[i]]
		values.kinds |= field.kind
		if field.kind&(integer|unsigned) != 0 {
			values.huge = values.huge || field.kind == unsigned && field.number < 0
			values.long = values.long || values.huge || field.number > 1<<53 || field.number < -1<<53
		}
	}
	m.timeless = m.timeless || !p.hasTime
	if p.hasTime {
		s.addTime(m, p)
	}
	return nil, nil
}

func (s *survey) addTime(m *measurement, p *point) {
	s.least, s.most = min(s.least, p.time), max(s.most, p.time)
	for p.time%s.grain != 0 {
		s.grain /= 1000
	}
	if m.unordered {
		return
	}
	series := maphash.String(s.seed, m.name)
	for i, tag := range p.tags { // in any order
		series += maphash.Bytes(s.seed, tag.value) * uint64(2*m.tags.found[i]+3)
	}
	last, known := s.last[series]
	m.unordered = known && p.time <= last || len(s.last) > mostSeries
	s.last[series] = p.time
}

// scan hands out some chunks, each after the count of the lines that were passed over.
type scan struct {
	file   format.File
	all    []chunk
	wanted []int
	lines  int64 // up to the end of the last task
	done   int64
}

func (s *scan) Next(dst []byte) ([]byte, error) {
	if len(s.wanted) == 0 {
		return nil, io.EOF
	}
	c := s.all[s.wanted[0]]
	dst = appendSkipped(dst, c.lines-s.lines)
	start := len(dst)
	dst = slices.Grow(dst, c.size)[:start+c.size]
	if n, err := s.file.At.ReadAt(dst[start:], c.offset); n < c.size {
		return nil, table.AsProblem(err, table.IO)
	}
	if next := s.wanted[0] + 1; next < len(s.all) {
		s.lines = s.all[next].lines
	}
	s.wanted, s.done = s.wanted[1:], c.offset+int64(c.size)
	return dst, nil
}

func (s *scan) Progress() int64 { return s.done }
