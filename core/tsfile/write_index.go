package tsfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// indexDegree is the most children that a node may have.
const indexDegree = 256

// indexNode gathers children, which must lie back to back in the file.
type indexNode struct {
	children []byte
	count    int
	firstKey []byte
}

func (n *indexNode) add(key []byte, offset int64) {
	if n.count == 0 {
		n.firstKey = append(n.firstKey[:0], key...)
	}
	n.children = appendWord(append(n.children, key...), offset, 64)
	n.count++
}

// indexLevel is one level of an index tree. Its nodes wait until all their
// children are written.
type indexLevel struct {
	open    indexNode
	closed  spool // each node under its first key
	count   int   // of closed nodes
	encoded []byte
}

// add makes what is about to be written at offset the next child.
func (l *indexLevel) add(key []byte, offset int64, kind byte) (err error) {
	if l.open.count == indexDegree {
		l.count++
		err = l.closed.add(l.open.firstKey, l.finish(offset, kind))
	}
	l.open.add(key, offset)
	return err
}

// finish ends the open node and returns it, valid until the next call.
func (l *indexLevel) finish(end int64, kind byte) []byte {
	l.encoded = append(binary.AppendUvarint(l.encoded[:0], uint64(l.open.count)), l.open.children...)
	l.encoded = append(appendWord(l.encoded, end, 64), kind)
	l.open.children, l.open.count = l.open.children[:0], 0
	return l.encoded
}

// indexWriter turns the sorted slabs of all chunk groups into the metadata of
// each series and the trees above it, one table after another.
type indexWriter struct {
	out      *countingWriter
	plans    []*plan
	bloom    bloomFilter
	onDevice func(id []byte)

	// The slab in hand, from each of its device's groups.
	slabKey []byte // the device's sort key and the slab's number
	plan    *plan
	name    []byte // the device's name part
	chunks  []byte
	groups  []slabGroup

	series      int           // of the device so far
	leaves      [2]indexLevel // a level and the one above it
	deviceRoots spool         // of the table, under each device's ID
	tableRoots  spool         // under each table's name
	tables      int
	list        []listedChunk
	buffer      []byte
	lateField   string
	times       Statistics // of which only Start and End count
}

// slabGroup is a group's offset in the file, and its next part in chunks.
type slabGroup struct {
	offset int64
	at     int
}

// listedChunk is a chunk's offset in the file, and its packed statistics.
type listedChunk struct {
	offset     int64
	statistics []byte
}

// add takes a record as Writer.Append makes them.
func (x *indexWriter) add(key, value []byte) error {
	slabKey, offset := key[:len(key)-8], int64(binary.BigEndian.Uint64(key[len(key)-8:]))
	p := x.plans[binary.BigEndian.Uint32(value)]
	name, chunks := cutPart(value[4:])
	if !bytes.Equal(slabKey, x.slabKey) {
		if err := x.finishBefore(name); err != nil {
			return err
		}
		x.slabKey, x.name, x.plan = append(x.slabKey[:0], slabKey...), append(x.name[:0], name...), p
	}
	if p != x.plan {
		return x.deviceError(errors.New("it was written with two schemas"))
	}
	x.groups = append(x.groups, slabGroup{offset, len(x.chunks)})
	x.chunks = append(x.chunks, chunks...)
	return x.out.err
}

func (x *indexWriter) deviceError(err error) error {
	_, text := cutPart(x.name)
	return fmt.Errorf("tsfile: device %q: %w", text, err)
}

// finishBefore writes what ends before the next slab, whose device has a name.
// After the last slab, that is nil.
func (x *indexWriter) finishBefore(name []byte) error {
	if x.plan == nil {
		return nil
	}
	if err := x.writeSlab(); err != nil || bytes.Equal(name, x.name) {
		return err
	}
	if _, id := cutPart(x.name); x.onDevice != nil {
		x.onDevice(id)
	}
	x.series = 0
	root, err := x.writeLevels(nodeLeafMeasurement, nodeInternalMeasurement)
	if err == nil {
		err = x.deviceRoots.add(firstPart(x.name), root)
	}
	if err != nil || name != nil && bytes.Equal(tableName(name), tableName(x.name)) {
		return err
	}
	if err := x.writeNodes(&x.deviceRoots, &x.leaves[0], nodeLeafDevice); err != nil {
		return err
	}
	if root, err = x.writeLevels(nodeLeafDevice, nodeInternalDevice); err != nil {
		return err
	}
	x.tables++
	return x.tableRoots.add(tableName(x.name), root)
}

// tableName returns the first segment of a device's name part, with its length.
func tableName(name []byte) []byte {
	id := firstPart(name)
	_, n := binary.Uvarint(id)
	length, m := binary.Varint(id[n:])
	return id[n : n+m+int(length)]
}

// writeNodes writes waiting nodes as the children of a level.
func (x *indexWriter) writeNodes(nodes *spool, parents *indexLevel, kind byte) error {
	return nodes.drain(func(key, node []byte) error {
		err := parents.add(key, x.out.size, kind)
		x.out.write(node)
		return err
	})
}

// writeLevels writes the leaves and the levels above them, and returns the root.
func (x *indexWriter) writeLevels(kind, internal byte) ([]byte, error) {
	level, above := &x.leaves[0], &x.leaves[1]
	for ; level.count > 0; level, above, kind = above, level, internal {
		level.count = 0
		if err := level.closed.add(level.open.firstKey, level.finish(x.out.size, kind)); err != nil {
			return nil, err
		}
		if err := x.writeNodes(&level.closed, above, internal); err != nil {
			return nil, err
		}
	}
	return level.finish(x.out.size, kind), nil
}

func (x *indexWriter) writeSlab() error {
	first := slabSeries * int(binary.BigEndian.Uint32(x.slabKey[len(x.slabKey)-4:]))
	for _, i := range x.plan.byName[first:min(first+slabSeries, len(x.plan.byName))] {
		if err := x.writeSeries(&x.plan.series[i]); err != nil {
			return err
		}
	}
	x.chunks, x.groups = x.chunks[:0], x.groups[:0]
	return nil
}

// writeSeries writes the metadata of the slab's next series, if it has a chunk.
func (x *indexWriter) writeSeries(field *Field) error {
	total, gap := noStatistics(), false
	x.list = x.list[:0]
	for i := range x.groups {
		group := &x.groups[i]
		entry := firstPart(x.chunks[group.at:])
		group.at += 4 + len(entry)
		if len(entry) == 0 {
			continue
		}
		statistics := entry[4:]
		x.list = append(x.list, listedChunk{group.offset + int64(binary.BigEndian.Uint32(entry)), statistics})
		head := rereadStatistics(statistics, Vector)
		x.times.Start, x.times.End = min(x.times.Start, head.Start), max(x.times.End, head.End)
		if len(x.groups) > 1 {
			chunk := rereadStatistics(statistics, field.Type)
			if total.Count > 0 && chunk.Count > 0 && chunk.Start <= total.End {
				return x.deviceError(fmt.Errorf("the time %d follows %d, but times must rise", chunk.Start, total.End))
			}
			gap = gap || chunk.Count == 0
			if gap && chunk.Count > 0 && x.plan.Table != "" {
				x.lateField = field.Name
			}
			total.extend(&chunk)
		}
	}
	if len(x.list) == 0 {
		return nil
	}
	x.buffer = append(appendVarString(append(x.buffer[:0], x.plan.mask(field.Type)), field.Name), byte(field.Type))
	// A leaf points at every 256th series.
	if x.series%indexDegree == 0 {
		if err := x.leaves[0].add(x.buffer[1:len(x.buffer)-1], x.out.size, nodeLeafMeasurement); err != nil {
			return err
		}
	}
	x.series++
	x.writeChunkList(field.Type, &total)
	_, device := cutPart(x.name)
	x.bloom.add(device, field.Name)
	return nil
}

// writeChunkList writes the start of a series' metadata, which is in the buffer, and the rest.
func (x *indexWriter) writeChunkList(t Type, total *Statistics) {
	several, size := len(x.list) > 1, 8*len(x.list)
	if several {
		x.buffer[0] |= flagManyChunks
		for _, chunk := range x.list {
			unpackStatistics(chunk.statistics, t, func(stretch []byte) { size += len(stretch) })
		}
	}
	x.buffer = binary.AppendUvarint(x.buffer, uint64(size))
	x.out.write(x.buffer)
	whole := x.list[0].statistics
	if several {
		x.buffer = packStatistics(x.buffer[:0], total, t)
		whole = x.buffer
	}
	unpackStatistics(whole, t, x.out.write)
	for _, chunk := range x.list {
		x.buffer = appendWord(x.buffer[:0], chunk.offset, 64)
		x.out.write(x.buffer)
		if several {
			unpackStatistics(chunk.statistics, t, x.out.write)
		}
	}
}
