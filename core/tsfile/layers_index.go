package tsfile

import (
	"errors"
	"io"
	"math"
	"slices"
)

// layerWalk is the place of a layersWalk in one file.
type layerWalk struct {
	*layer
	age       int // among the table's parts
	index     indexWalk
	device    *DeviceInfo
	deletions []*Deletion // that reach the device
}

// layersWalk visits a table's devices in order, each in all the layers that have it.
type layersWalk struct {
	table   TableInfo
	keep    func(DeviceID) bool
	all     []*layerWalk
	waiting queue[*layerWalk]
	current []*layerWalk // from the oldest on
	types   map[string]Type
	device  DeviceInfo
}

func newLayersWalk(table TableInfo, keep func(DeviceID) bool) *layersWalk {
	w := &layersWalk{table: table, keep: keep, types: map[string]Type{}}
	w.waiting.less = func(a, b *layerWalk) bool {
		order := a.device.ID.Compare(b.device.ID)
		return order < 0 || order == 0 && a.age < b.age
	}
	for age, part := range table.parts {
		w.all = append(w.all, &layerWalk{layer: part.layer, age: age})
	}
	for _, field := range table.Fields {
		w.types[field.Name] = field.Type
	}
	w.current = slices.Clone(w.all)
	return w
}

// next steps to the next device. It lists the series of one layer after another.
func (w *layersWalk) next() (*DeviceInfo, error) {
	for _, l := range w.current {
		if err := w.advance(l); err != nil && !errors.Is(err, io.EOF) {
			return nil, inLayer(l.Name, err)
		}
	}
	w.current = w.current[:0]
	if w.waiting.Len() == 0 {
		return nil, io.EOF
	}
	id := w.waiting.items[0].device.ID
	for w.waiting.Len() > 0 && w.waiting.items[0].device.ID.Compare(id) == 0 {
		w.current = append(w.current, w.waiting.take())
	}
	w.settleTypes()
	w.device = DeviceInfo{ID: id, Series: w.device.Series[:0]}
	for _, l := range w.current {
		w.device.Series = append(w.device.Series, l.device.Series...)
	}
	return &w.device, nil
}

// advance queues a layer under its next device that deletions have not emptied.
func (w *layersWalk) advance(l *layerWalk) (err error) {
	if l.index.r == nil {
		l.index = indexWalk{r: l.Reader, keep: w.keep}
		if l.index.roots, err = l.sortedRoots(w.table.parts[l.age].table); err != nil {
			return err
		}
	}
	for {
		if l.device, err = l.index.next(); err != nil {
			return err
		}
		l.deletions = l.layer.deletions.appendReaching(l.deletions[:0], l.device.ID)
		aligned := l.device.IsAligned()
		l.device.Series = slices.DeleteFunc(l.device.Series, func(series SeriesInfo) bool {
			return series.Count == 0 || slices.ContainsFunc(l.deletions, func(d *Deletion) bool {
				return d.start <= series.Start && d.covers(series.Name) && series.End <= d.endIn(&series)
			})
		})
		hasRows := len(l.device.Series) > 0 && aligned == l.device.IsAligned()
		onlyTimes := aligned && len(l.device.Series) == 1
		if hasRows && (!onlyTimes || !w.table.IsTree()) {
			w.waiting.add(l)
			return nil
		}
	}
}

// endIn is the last time that a Deletion takes from a series.
func (d *Deletion) endIn(series *SeriesInfo) int64 {
	if d.before == math.MaxInt64 {
		return d.end
	}
	for _, chunk := range series.chunks {
		if chunk.offset >= d.before && chunk.count > 0 {
			return min(d.end, chunk.start-1)
		}
	}
	return d.end
}

// settleTypes gives each series of the device the type that it has today.
func (w *layersWalk) settleTypes() {
	if w.table.IsTree() {
		clear(w.types)
		for _, l := range w.current {
			for _, series := range l.device.Series {
				if earlier, known := w.types[series.Name]; known {
					series.Type = earlier.alteredTo(series.Type)
				}
				w.types[series.Name] = series.Type
			}
		}
	}
	for _, l := range w.current {
		for i, series := range l.device.Series {
			if t, known := w.types[series.Name]; known {
				l.device.Series[i].Type = t
			}
		}
	}
}

// sortedRoots returns roots under which a table's devices are in the order of
// DeviceID.Compare. Version 3 and Apache's C++ writer have orders of their own, and
// then each device gets a root.
func (r *Reader) sortedRoots(table TableInfo) ([]storedNode, error) {
	var previous DeviceID
	sorted := true
	inOrder := indexWalk{r: r, roots: table.roots, keep: func(id DeviceID) bool {
		sorted, previous = sorted && previous.Compare(id) < 0, id
		return false
	}}
	if _, err := inOrder.next(); !errors.Is(err, io.EOF) {
		return nil, err
	}
	if sorted {
		return table.roots, nil
	}
	var roots []storedNode
	for leaf, err := range untilEOF((&indexWalk{r: r, roots: table.roots}).nextLeaf) {
		if err != nil {
			return nil, err
		}
		roots = append(roots, leaf)
	}
	slices.SortStableFunc(roots, func(a, b storedNode) int { return a.devices[0].Compare(b.devices[0]) })
	return roots, nil
}
