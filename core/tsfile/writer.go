package tsfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Options bound a Writer's memory, which otherwise grows with the index by
// about 100 bytes for each chunk.
type Options struct {
	// Scratch makes a temporary file, once the index outgrows Memory.
	Scratch func() (ScratchFile, error)
	// Memory is in bytes, and 16 MB if zero.
	Memory int
	// Properties are texts for the file's metadata, which other readers pass over.
	Properties map[string]string
	// OnDevice, if set, borrows the text of each device's ID during Close.
	OnDevice func(id []byte)
}

// Writer writes a TsFile from start to end, without seeking. Devices may come
// in any order and any number of times, but each device's times must rise from
// one call to the next, and it must keep its Schema; Close reports a breach.
// A file holds tables or tree devices, not both.
type Writer struct {
	out     countingWriter
	options Options
	plans   plans
	numbers map[*plan]uint32
	tables  map[string]*plan
	index   indexWriter
	slabs   sorter
	held    heldGroups
	series  int64 // about as many as there are
	closed  bool

	encoder                   *Encoder
	group, key, value, device []byte
}

// countingWriter keeps its offset and its first error.
type countingWriter struct {
	*bufio.Writer
	size int64
	err  error
}

func (w *countingWriter) write(p []byte) {
	w.size += int64(len(p))
	if w.err == nil {
		_, w.err = w.Write(p)
	}
}

var errWriterClosed = errors.New("tsfile: the Writer is closed")

// NewWriter starts a file. Options may be nil.
func NewWriter(out io.Writer, options *Options) *Writer {
	w := &Writer{plans: plans{}, numbers: map[*plan]uint32{}, tables: map[string]*plan{}}
	w.options = *cmp.Or(options, &Options{})
	memory := cmp.Or(w.options.Memory, 16<<20)
	w.slabs.limit = memory * 3 / 4
	for _, s := range w.spools() {
		s.create, s.limit = w.options.Scratch, memory/16
	}
	w.out.Writer = bufio.NewWriterSize(out, 256<<10)
	w.out.write(append([]byte(Magic), Version))
	w.index.out, w.index.times = &w.out, noStatistics()
	return w
}

func (w *Writer) spools() []*spool {
	x := &w.index
	return []*spool{&w.slabs.runs, &w.held.chunks, &x.leaves[0].closed, &x.leaves[1].closed, &x.deviceRoots, &x.tableRoots}
}

// Declare lists a table in the file even if it gets no rows.
func (w *Writer) Declare(schema *Schema) error {
	_, err := w.declare(schema)
	return err
}

func (w *Writer) declare(schema *Schema) (*plan, error) {
	if w.closed {
		return nil, errWriterClosed
	}
	p, err := w.plans.of(schema)
	if _, known := w.numbers[p]; known || err != nil {
		return p, err
	}
	if len(w.numbers) > 0 && (p.Table == "") != (len(w.tables) == 0) {
		return nil, errors.New("tsfile: a file cannot hold both tables and tree devices")
	}
	if p.Table != "" {
		if w.tables[p.Table] != nil {
			return nil, fmt.Errorf("tsfile: the table %q has two schemas", p.Table)
		}
		w.tables[p.Table] = p
	}
	w.numbers[p], w.index.plans = uint32(len(w.numbers)), append(w.index.plans, p)
	return p, nil
}

// Write writes rows of one device, with one Column for each of the schema's
// fields. Times must rise. Thousands of rows at a time make the smallest files.
func (w *Writer) Write(schema *Schema, device DeviceID, times []int64, columns ...Column) error {
	return w.WriteGroup(schema, Group{Device: device, Times: times, Columns: columns})
}

// WriteGroup is Write with a say in the encodings.
func (w *Writer) WriteGroup(schema *Schema, g Group) (err error) {
	if w.encoder == nil {
		w.encoder = &Encoder{plans: w.plans}
	}
	if w.group, err = w.encoder.AppendGroup(w.group[:0], schema, g); err != nil {
		return err
	}
	return w.Append(schema, w.group)
}

// Append writes chunk groups that an Encoder made with an equal schema. They
// must be whole and unchanged.
func (w *Writer) Append(schema *Schema, groups []byte) error {
	p, err := w.declare(schema)
	if err != nil {
		return err
	}
	for len(groups) > 0 && w.out.err == nil {
		var g encodedGroup
		g, groups = cutGroup(groups)
		if err := w.appendGroup(p, &g); err != nil {
			w.out.err = err
		}
	}
	return w.out.err
}

func (w *Writer) appendGroup(p *plan, g *encodedGroup) error {
	if h := &w.held; len(h.groups) > 0 && (p != h.plan || len(g.joinable) == 0 || !bytes.Equal(g.device, h.device)) {
		if err := w.release(); err != nil {
			return err
		}
	}
	if len(g.joinable) > 0 {
		if held, err := w.hold(p, g); held {
			return err
		}
	}
	offset := w.out.size
	w.out.write(g.data)
	return w.list(p, g, offset)
}

// list notes for the index a group that was written at an offset.
func (w *Writer) list(p *plan, g *encodedGroup, offset int64) error {
	isNew := !bytes.Equal(g.device, w.device)
	w.device = append(w.device[:0], g.device...)
	for slab, rest := 0, g.slabs; len(rest) > 0; slab++ {
		var chunks []byte
		chunks, rest = cutPart(rest)
		if len(chunks) == 0 {
			continue
		}
		for entry, entries := []byte(nil), chunks; isNew && len(entries) > 0; {
			entry, entries = cutPart(entries)
			w.series += int64(min(len(entry), 1))
		}
		w.key = appendWord(appendWord(append(w.key[:0], g.device...), int64(slab), 32), offset, 64)
		w.value = binary.BigEndian.AppendUint32(w.value[:0], w.numbers[p])
		w.value = append(appendIntString(w.value, g.name), chunks...)
		if err := w.slabs.add(w.key, w.value); err != nil {
			return err
		}
	}
	return w.out.err
}

// LateField names, after Close, a field of a table that has values after a chunk
// group in which it has none, or is empty. Java's table query returns nulls for
// such a field if it starts in that group. A Writer prevents this by joining a
// device's consecutive groups, unless they are over 1 GB, differ in encoding, or
// have texts too long for a page's header.
func (w *Writer) LateField() string { return w.index.lateField }

// Times returns, after Close, the first and the last time in the file. Without rows, the first is the greater.
func (w *Writer) Times() (first, last int64) { return w.index.times.Start, w.index.times.End }

// Close writes the index, without which the file cannot be read, and deletes
// any scratch files. It does not close the io.Writer.
func (w *Writer) Close() error {
	if w.closed {
		return errWriterClosed
	}
	err := w.out.err
	if err == nil {
		err = w.finish()
	}
	return cmp.Or(err, w.Abort())
}

// Abort deletes any scratch files and leaves the file unfinished. After Close it
// does nothing.
func (w *Writer) Abort() (err error) {
	w.closed = true
	for _, s := range w.spools() {
		err = cmp.Or(err, s.close())
	}
	return err
}

func (w *Writer) finish() error {
	if err := w.release(); err != nil {
		return err
	}
	x, separator := &w.index, w.out.size
	w.out.write([]byte{markerSeparator})
	x.onDevice = w.options.OnDevice
	x.bloom = newBloomFilter(w.series)
	if err := w.slabs.drain(x.add); err != nil {
		return err
	}
	if err := x.finishBefore(nil); err != nil {
		return err
	}
	start := w.out.size
	w.out.write(binary.AppendUvarint(nil, uint64(x.tables)))
	err := x.tableRoots.drain(func(name, root []byte) error {
		w.out.write(name)
		w.out.write(root)
		return w.out.err
	})
	if err != nil {
		return err
	}
	tail := binary.AppendUvarint(nil, uint64(len(w.tables)))
	for _, name := range slices.SortedFunc(maps.Keys(w.tables), CompareNames) {
		tail = appendTableSchema(tail, w.tables[name].Schema)
	}
	w.out.write(appendProperties(x.bloom.append(appendWord(tail, separator, 64)), w.options.Properties))
	w.out.write(append(appendWord(nil, w.out.size-start, 32), Magic...))
	if w.out.err != nil {
		return w.out.err
	}
	return w.out.Flush()
}

func appendTableSchema(dst []byte, s *Schema) []byte {
	columns := s.columns()
	dst = binary.AppendUvarint(appendVarString(dst, s.Table), uint64(len(columns)))
	for i, column := range columns {
		category := int64(categoryField)
		if i < len(s.Tags) {
			category = categoryTag
		}
		dst = append(appendIntString(dst, column.Name), byte(column.Type), byte(column.plainChoice()), byte(column.Compression.settled()))
		const properties = 0
		dst = appendWord(appendWord(dst, properties, 32), category, 32)
	}
	return dst
}

// appendProperties ends, as Java does, by saying that the file is not encrypted.
func appendProperties(dst []byte, properties map[string]string) []byte {
	dst = binary.AppendVarint(dst, int64(4+len(properties)))
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		dst = appendVarString(appendVarString(dst, name), properties[name])
	}
	for _, text := range []string{sumsProperty, sumsInOrder, "encryptLevel", "0", "encryptType", "org.apache.tsfile.encrypt.UNENCRYPTED", "encryptKey"} {
		dst = appendVarString(dst, text)
	}
	return binary.AppendVarint(dst, -1)
}
