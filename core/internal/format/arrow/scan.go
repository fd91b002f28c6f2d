package arrow

import (
	"encoding/json/v2"
	"errors"
	"io"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// scan makes tasks. A task is parcels, each a Batch: its count of rows, and its packed Nodes.
type scan struct {
	source  *source
	columns []column
	nodes   []*columnar.Node
	// next is the offset of a stream's next message, and blocks are those left of a file.
	next   int64
	blocks []int64

	tools        bodyTools
	dictionaries map[int64]*dictionary

	message     message
	body        body
	arrays      []*array
	row, length int64

	gatherer  gatherer
	rows      int // of the next parcel, at most
	maxRecord int
}

// bodyRoom is how much of a message is held in memory.
func (s *scan) bodyRoom() int64 { return 2 * int64(s.tools.scratch.Memory) }

func newScan(source *source, columns []column, o format.Options) *scan {
	s := &scan{
		source: source, columns: columns, next: source.first, blocks: source.blocks, dictionaries: map[int64]*dictionary{},
		tools: bodyTools{file: source.window(), scratch: o.Scratch, spooling: map[*body]*storage.Spool{}}, rows: table.BatchRows(len(columns)), maxRecord: o.MaxRecord,
	}
	s.body.bodyTools = &s.tools
	for _, c := range columns {
		s.nodes = append(s.nodes, c.field.newNode())
	}
	return s
}

func (s *scan) Progress() int64 {
	m := &s.message
	return m.body + int64(float64(m.end-m.body)*float64(s.row)/float64(max(s.length, 1)))
}

// Close deletes what the scan has spooled.
func (s *scan) Close() error {
	for b := range s.tools.spooling {
		b.close()
	}
	return nil
}

func (s *scan) Next(dst []byte) (_ []byte, err error) {
	empty := len(dst)
	for more := len(s.columns) > 0; more && err == nil && len(dst)-empty < columnar.TaskBytes; {
		if s.row < s.length {
			dst, err = s.appendParcel(dst)
		} else {
			more, err = s.nextMessage()
		}
	}
	if err == nil && len(dst) == empty {
		err = io.EOF
	}
	return dst, err
}

// nextMessage takes in a message, and reports whether there was one.
func (s *scan) nextMessage() (bool, error) {
	offset, isStream := s.next, s.source.first > 0
	if isStream && offset == s.source.file.Size || !isStream && len(s.blocks) == 0 {
		return false, nil
	} else if !isStream {
		offset, s.blocks = s.blocks[0], s.blocks[1:]
	}
	m, err := readMessage(s.tools.file, offset)
	if err != nil {
		return false, err
	}
	s.next = m.end
	return true, guard(func() (err error) {
		switch {
		case m.kind == batchMessage:
			s.body.reset(s.bodyRoom())
			s.message, s.row = m, 0
			s.arrays, s.length, err = readBatch(m, m.header, s.source.fields, &s.body, s.dictionaries)
		case m.kind == dictionaryMessage:
			err = s.addDictionary(m)
		case !isStream:
			err = columnar.Damaged("its footer points to no batch")
		case m.kind == schemaMessage || m.end < s.source.file.Size:
			err = columnar.NotRead("several Arrow streams in one file", "write each to a file of its own")
		}
		return err
	})
}

func (s *scan) addDictionary(m message) error {
	id := m.header.long(dictionaryID)
	values := s.source.dictionaries[id]
	if values == nil {
		return columnar.Damaged("a dictionary belongs to no column")
	}
	b := &body{bodyTools: &s.tools, room: s.bodyRoom()}
	arrays, length, err := readBatch(m, m.header.child(dictionaryBatch), []*field{values}, b, s.dictionaries)
	if err != nil {
		return err
	}
	d := s.dictionaries[id]
	if d == nil || m.header.byte(dictionaryIsDelta) == 0 {
		d = new(dictionary)
	} else {
		length += d.ends[len(d.ends)-1]
	}
	d.parts, d.ends, s.dictionaries[id] = append(d.parts, arrays[0]), append(d.ends, length), d
	return nil
}

// appendParcel takes fewer rows whenever they prove large, and more again when they are small.
func (s *scan) appendParcel(dst []byte) ([]byte, error) {
	const usual = 4 * columnar.TaskBytes
	for {
		rows, room := min(int64(s.rows), s.length-s.row), int64(usual)
		if rows == 1 {
			room = int64(s.maxRecord)
		}
		s.gatherer.room = room
		switch err := s.gather(rows); {
		case errors.Is(err, errNoRoom) && rows > 1:
			s.rows = max(int(rows)/4, 1)
			continue
		case errors.Is(err, errNoRoom):
			return dst, columnar.TooLarge("a row", s.maxRecord)
		case err != nil:
			return dst, err
		case room-s.gatherer.room < usual/4:
			s.rows = min(2*s.rows, table.BatchRows(len(s.columns)))
		}
		s.row, dst = s.row+rows, columnar.PackInt(dst, int(rows))
		for _, n := range s.nodes {
			dst = n.Pack(dst)
		}
		return dst, nil
	}
}

func (s *scan) gather(rows int64) error {
	for i, c := range s.columns {
		n := s.nodes[i]
		n.Walk(func(n *columnar.Node) {
			n.Count, n.Null = 0, n.Null[:0]
			n.Vector.Reset()
		})
		if err := s.gatherColumn(n, s.arrays, c.path, rows); errors.Is(err, errNoRoom) {
			return err
		} else if err != nil {
			return columnar.InColumn(err, c.name)
		}
		n.Walk(func(n *columnar.Node) {
			if len(n.Null) > 0 {
				padNulls(n, n.Count)
			}
		})
	}
	return nil
}

// gatherColumn follows a path. A value is null too if a struct on the way is.
func (s *scan) gatherColumn(n *columnar.Node, arrays []*array, path []int, rows int64) error {
	a := arrays[path[0]]
	if len(path) == 1 {
		return s.gatherer.add(n, a, s.row, rows)
	}
	if err := s.gatherColumn(n, a.children, path[1:], rows); err != nil {
		return err
	}
	return markNulls(n, 0, a, s.row, rows)
}

// decoder turns parcels into Batches.
type decoder struct {
	nodes []*columnar.Node
	task  columnar.Packed
}

func newDecoder(setup format.Setup) (format.Decoder, error) {
	d := new(decoder)
	return d, json.Unmarshal(setup.Layout, &d.nodes)
}

func (d *decoder) Reset(task []byte) { d.task = task }

func (d *decoder) Next(b *table.Batch) (bool, error) {
	if len(d.task) == 0 {
		return false, nil
	}
	b.Rows, b.Columns = d.task.Int(), slices.Grow(b.Columns[:0], len(d.nodes))
	for _, n := range d.nodes {
		n.Unpack(&d.task)
		if err := n.AddTo(b); err != nil {
			return false, err
		}
	}
	return true, nil
}
