package tsfile

import (
	"errors"
	"io"
	"iter"
)

// maxIndexDepth is far above what any degree of index and number of series need.
const maxIndexDepth = 64

// storedNode is a node of the index. Child i lies from offsets[i] to offsets[i+1].
type storedNode struct {
	leaf    bool
	devices []DeviceID // of a device node's children
	offsets []int64
}

func (r *Reader) parseNode(in *cursor, ofDevices bool) (node storedNode) {
	for n := in.items(in.uvar()); n > 0 && !in.bad; n-- {
		switch {
		case !ofDevices:
			in.varString()
		case r.version == 3:
			node.devices = append(node.devices, TreeDevice(string(in.varString())))
		default:
			node.devices = append(node.devices, in.deviceID())
		}
		node.offsets = append(node.offsets, in.i64())
	}
	node.offsets = append(node.offsets, in.i64())
	kind := in.u8()
	node.leaf = kind == nodeLeafDevice || kind == nodeLeafMeasurement
	if kind > nodeLeafMeasurement || len(node.offsets) > 1 && ofDevices != (kind <= nodeLeafDevice) {
		in.fail()
	}
	return node
}

// DeviceInfo is what the index says of a device.
type DeviceInfo struct {
	ID DeviceID
	// Series starts with the time column, of type Vector, if the device is aligned. Of
	// Layers, it has the series of one after another, but for those that are wholly deleted.
	Series []SeriesInfo
}

// IsAligned reports whether the device's series share one time column.
func (d *DeviceInfo) IsAligned() bool { return len(d.Series) > 0 && d.Series[0].Type == Vector }

// SeriesInfo is what the index says of the values of a series that are not null.
type SeriesInfo struct {
	FieldInfo
	Count      int64
	Start, End int64 // the first and the last time, if Count is not 0
	chunks     []chunkEntry
	file       *Reader
	stored     Type // which Type takes
}

type chunkEntry struct {
	offset int64
	summary
}

// indexWalk visits a table's devices, holding one node of each level.
type indexWalk struct {
	r      *Reader
	keep   func(DeviceID) bool
	roots  []storedNode
	path   []storedNode // each with the children that remain
	read   int64        // bytes of the index; more than it has means a loop
	device DeviceInfo
	chunks []chunkEntry
	buf    []byte
}

// Devices lists a table's devices from the index. Each DeviceInfo, but for its
// ID, is valid until the next. If keep is not nil, it chooses the devices.
func (r *Reader) Devices(table TableInfo, keep func(DeviceID) bool) iter.Seq2[*DeviceInfo, error] {
	if r.layered {
		return untilEOF(newLayersWalk(table, keep).next)
	}
	return untilEOF((&indexWalk{r: r, keep: keep, roots: table.roots}).next)
}

// untilEOF yields the results of next, and ends after an error or at io.EOF.
func untilEOF[T any](next func() (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			value, err := next()
			if errors.Is(err, io.EOF) || !yield(value, err) || err != nil {
				return
			}
		}
	}
}

func (w *indexWalk) next() (*DeviceInfo, error) {
	for {
		leaf, err := w.nextLeaf()
		if err != nil {
			return nil, err
		}
		if id := leaf.devices[0]; w.keep == nil || w.keep(id) {
			w.device.ID, w.device.Series, w.chunks = id, w.device.Series[:0], w.chunks[:0]
			return &w.device, w.readMeasurements(leaf.offsets[0], leaf.offsets[1], 0)
		}
	}
}

// nextLeaf returns the next device as the only child of a leaf.
func (w *indexWalk) nextLeaf() (storedNode, error) {
	for {
		if len(w.path) == 0 {
			if len(w.roots) == 0 {
				return storedNode{}, io.EOF
			}
			w.path, w.roots = append(w.path, w.roots[0]), w.roots[1:]
		}
		top := &w.path[len(w.path)-1]
		if len(top.devices) == 0 {
			w.path = w.path[:len(w.path)-1]
			continue
		}
		child := storedNode{top.leaf, top.devices[:1], top.offsets[:2]}
		top.devices, top.offsets = top.devices[1:], top.offsets[1:]
		if child.leaf {
			return child, nil
		}
		node, err := w.node(child.offsets[0], child.offsets[1], true, len(w.path))
		if err != nil {
			return storedNode{}, err
		}
		w.path = append(w.path, node)
	}
}

func (w *indexWalk) load(start, end int64) (in cursor, err error) {
	if start <= w.r.dataEnd || start > end || end > w.r.indexEnd {
		return in, errDamagedAt(w.r.dataEnd, "the index points outside itself")
	}
	w.read += end - start
	if w.read > w.r.indexEnd-w.r.dataEnd {
		return in, errDamagedAt(start, "the index loops or overlaps itself")
	}
	w.buf, err = w.r.cache.appendRange(w.buf[:0], start, end)
	return cursor{data: w.buf}, err
}

func (w *indexWalk) node(start, end int64, ofDevices bool, depth int) (storedNode, error) {
	in, err := w.load(start, end)
	if err != nil {
		return storedNode{}, err
	}
	node := w.r.parseNode(&in, ofDevices)
	if in.bad || depth > maxIndexDepth {
		return node, errDamagedAt(start, "a node of the index is malformed")
	}
	return node, nil
}

func (w *indexWalk) readMeasurements(start, end int64, depth int) error {
	node, err := w.node(start, end, false, depth)
	for i := 1; i < len(node.offsets) && err == nil; i++ {
		if node.leaf {
			err = w.readSeries(node.offsets[i-1], node.offsets[i])
		} else {
			err = w.readMeasurements(node.offsets[i-1], node.offsets[i], depth+1)
		}
	}
	return err
}

func (w *indexWalk) readSeries(start, end int64) error {
	in, err := w.load(start, end)
	for err == nil && in.left() > 0 {
		offset := start + int64(in.pos)
		flags, name, t, listBytes := in.u8(), in.varString(), Type(in.u8()), in.uvar()
		whole := in.statistics(t)
		list, first := cursor{data: in.bytes(listBytes)}, len(w.chunks)
		for list.left() > 0 {
			chunk := chunkEntry{list.i64(), whole}
			if flags&flagManyChunks != 0 {
				chunk.summary = list.statistics(t)
			}
			w.chunks = append(w.chunks, chunk)
		}
		// A time column comes first. The flags cannot tell, since C++ omits maskValue.
		if in.bad || list.bad || t == Vector && len(w.device.Series) > 0 {
			return errDamagedAt(offset, "the metadata of a series is malformed")
		}
		w.device.Series = append(w.device.Series, SeriesInfo{
			FieldInfo{w.name(name), t}, int64(whole.count), whole.start, whole.end, w.chunks[first:], w.r, t,
		})
	}
	return err
}

// name reuses the string that the device before had in the same place.
func (w *indexWalk) name(text []byte) string {
	if series := w.device.Series; len(series) < cap(series) {
		if old := series[:cap(series)][len(series)].Name; old == string(text) {
			return old
		}
	}
	return string(text)
}
