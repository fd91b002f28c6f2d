package arrow

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"sort"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// gatherer copies values from arrays to Nodes.
type gatherer struct {
	// room is how many more bytes it may copy. A value with none counts as a word.
	room int64
	// stack has the offsets and indexes of the calls under way.
	stack columnar.Vector
}

var errNoRoom = errors.New("no room")

const wordBytes = 8

func (g *gatherer) spend(count, each int64) error {
	if each > 0 && count > g.room/each {
		return errNoRoom
	}
	g.room -= count * each
	return nil
}

// push reads integers onto the stack, and returns them.
func (g *gatherer) push(b *buffer, from, count int64, width int, unsigned bool) ([]int64, error) {
	start := len(g.stack.Words)
	err := appendIntegers(&g.stack, b, from, count, width, unsigned)
	return g.stack.Words[start:], err
}

func appendIntegers(dst *columnar.Vector, b *buffer, from, count int64, width int, unsigned bool) error {
	data, err := b.bytes(from*int64(width), count*int64(width))
	start := len(dst.Words)
	dst.AppendIntegers(data, width)
	for i := start; i < len(dst.Words) && unsigned && width < wordBytes; i++ {
		dst.Words[i] &= 1<<(8*width) - 1
	}
	return err
}

// bitmap returns the bytes that hold a range of bits.
func bitmap(b *buffer, from, count int64) ([]byte, error) {
	return b.bytes(from/8, (from%8+count+7)/8)
}

func isSet(bitmap []byte, bit int64) bool { return bitmap[bit>>3]>>(bit&7)&1 == 1 }

// markNulls marks those of a Node's values, from a first one on, that a range of an array has as null.
func markNulls(n *columnar.Node, first int, a *array, from, count int64) error {
	if a.validity == nil {
		return nil
	}
	valid, err := bitmap(a.validity, from, count)
	if err != nil {
		return err
	}
	padNulls(n, first+int(count))
	for i := range count {
		if !isSet(valid, from%8+i) {
			n.Null[first+int(i)] = true
		}
	}
	return nil
}

func padNulls(n *columnar.Node, count int) {
	clear(columnar.Extend(&n.Null, max(count-len(n.Null), 0)))
}

// add appends a range of an array to its Node. The Node's Null may be left short.
func (g *gatherer) add(n *columnar.Node, a *array, from, count int64) error {
	const mostValues = 1 << 48 // keeps products of offsets and widths from overflowing
	if count == 0 {
		return nil
	} else if from < 0 || count < 0 || from > min(a.length, mostValues) || count > a.length-from {
		return columnar.ErrOutside
	}
	if err := g.spend(count, wordBytes); err != nil {
		return err
	}
	first, depth := n.Count, len(g.stack.Words)
	if a.layout != encoded && a.layout != runs {
		n.Count += int(count)
		if err := markNulls(n, first, a, from, count); err != nil {
			return err
		}
	}
	err := g.addValues(n, a, from, count)
	g.stack.Words = g.stack.Words[:depth]
	return err
}

func (g *gatherer) addValues(n *columnar.Node, a *array, from, count int64) error {
	v, first := &n.Vector, n.Count-int(count)
	switch a.layout {
	case nulls:
		padNulls(n, n.Count)
		for i := first; i < n.Count; i++ {
			n.Null[i] = true
		}
	case bits:
		data, err := bitmap(a.buffers[0], from, count)
		for i := int64(0); i < count && err == nil; i++ {
			bit := from%8 + i
			v.Words = append(v.Words, int64(data[bit>>3]>>(bit&7)&1))
		}
		return err
	case words:
		return appendIntegers(v, a.buffers[0], from, count, a.width, a.unsigned)
	case fixedStrings:
		if err := g.spend(count, int64(a.width)); err != nil {
			return err
		}
		data, err := a.buffers[0].bytes(from*int64(a.width), count*int64(a.width))
		v.AppendFixed(data, int(count), a.width)
		return err
	case offsetStrings, lists:
		return g.addByOffsets(n, a, from, count)
	case viewStrings:
		return g.addViews(n, a, from, count)
	case fixedLists:
		start, size := uint32(n.Children[0].Count), uint32(a.width)
		for i := range uint32(count) {
			v.Spans = append(v.Spans, table.Span{Start: start + i*size, End: start + (i+1)*size})
		}
		return g.add(n.Children[0], a.children[0], from*int64(size), count*int64(size))
	case viewLists:
		return g.addListViews(n, a, from, count)
	case structs:
		return g.addEach(n.Children, a.children, from, count)
	case sparseUnion, denseUnion:
		return g.addUnions(n, a, from, count)
	case runs:
		return g.addRuns(n, a, from, count)
	case encoded:
		return g.addEncoded(n, a, from, count)
	}
	return nil
}

func (g *gatherer) addEach(nodes []*columnar.Node, arrays []*array, from, count int64) error {
	for i, n := range nodes {
		if err := g.add(n, arrays[i], from, count); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) addByOffsets(n *columnar.Node, a *array, from, count int64) error {
	offsets, err := g.push(a.buffers[0], from, count+1, a.width, false)
	if err != nil {
		return err
	} else if offsets[0] < 0 || !slices.IsSorted(offsets) {
		return columnar.ErrOutside
	}
	start, size, base := offsets[0], offsets[count]-offsets[0], len(n.Vector.Data)
	if a.layout == lists {
		base = n.Children[0].Count
	}
	spans, shift := columnar.Extend(&n.Vector.Spans, int(count)), int64(base)-start
	for i := range spans {
		spans[i] = table.Span{Start: uint32(offsets[i] + shift), End: uint32(offsets[i+1] + shift)}
	}
	switch {
	case a.isMap:
		return g.addEach(n.Children, a.children[0].children, start, size)
	case a.layout == lists:
		return g.addEach(n.Children, a.children, start, size)
	}
	data, err := g.take(a.buffers[1], start, size)
	n.Vector.Data = append(n.Vector.Data, data...)
	return err
}

// take returns a range of a buffer, if there is room for it.
func (g *gatherer) take(b *buffer, offset, size int64) ([]byte, error) {
	if err := g.spend(size, 1); err != nil {
		return nil, err
	}
	return b.bytes(offset, size)
}

// isMarked reports whether a value is null, while the Node's Null may be short.
func isMarked(n *columnar.Node, i int) bool { return i < len(n.Null) && n.Null[i] }

func (g *gatherer) addViews(n *columnar.Node, a *array, from, count int64) error {
	const viewBytes, inline = 16, 12
	views, err := a.buffers[0].bytes(from*viewBytes, count*viewBytes)
	for ; len(views) > 0 && err == nil; views = views[viewBytes:] {
		var value []byte
		switch size, index := int64(binary.LittleEndian.Uint32(views)), int(binary.LittleEndian.Uint32(views[8:])); {
		case isMarked(n, len(n.Vector.Spans)):
		case size <= inline:
			value = views[4 : 4+size]
		case index >= len(a.buffers)-1:
			err = columnar.ErrOutside
		default:
			value, err = g.take(a.buffers[1+index], int64(binary.LittleEndian.Uint32(views[12:])), size)
		}
		n.Vector.AppendBytes(value)
	}
	return err
}

func (g *gatherer) addListViews(n *columnar.Node, a *array, from, count int64) error {
	offsets, err := g.push(a.buffers[0], from, count, a.width, false)
	if err != nil {
		return err
	}
	sizes, err := g.push(a.buffers[1], from, count, a.width, false)
	for i, items := 0, n.Children[0]; i < len(sizes) && err == nil; i++ {
		start := items.Count
		if !isMarked(n, len(n.Vector.Spans)) {
			err = g.add(items, a.children[0], offsets[i], sizes[i])
		}
		n.Vector.Spans = append(n.Vector.Spans, table.Span{Start: uint32(start), End: uint32(items.Count)})
	}
	return err
}

func (g *gatherer) addUnions(n *columnar.Node, a *array, from, count int64) error {
	ids, err := g.push(a.buffers[0], from, count, 1, false)
	var offsets []int64
	if err == nil && a.layout == denseUnion {
		offsets, err = g.push(a.buffers[1], from, count, 4, false)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		child, at, span := slices.Index(a.typeIDs, ids[i]), from+int64(i), table.Span{}
		if offsets != nil {
			at = offsets[i]
		}
		switch {
		case isMarked(n, len(n.Vector.Spans)):
		case child < 0:
			err = columnar.ErrOutside
		default:
			chosen := n.Children[child]
			err = g.add(chosen, a.children[child], at, 1)
			span.Start = uint32(chosen.Count - 1)
			if err == nil && isMarked(chosen, chosen.Count-1) {
				padNulls(n, n.Count)
				n.Null[len(n.Vector.Spans)] = true
			}
		}
		n.Vector.Words, n.Vector.Spans = append(n.Vector.Words, int64(child)), append(n.Vector.Spans, span)
	}
	return err
}

func (g *gatherer) addRuns(n *columnar.Node, a *array, from, count int64) (err error) {
	ends := a.children[0]
	endOf := func(run int) int64 {
		read, failure := g.push(ends.buffers[0], int64(run), 1, ends.width, false)
		if failure != nil || int64(run) >= ends.length {
			err = cmp.Or(failure, columnar.ErrOutside)
			return from + count
		}
		return read[0]
	}
	run := sort.Search(int(ends.length), func(run int) bool { return endOf(run) > from })
	for row := from; row < from+count && err == nil; run++ {
		end := min(endOf(run), from+count)
		if end <= row {
			return columnar.ErrOutside
		}
		for ; row < end && err == nil; row++ {
			err = g.add(n, a.children[1], int64(run), 1)
		}
	}
	return err
}

func (g *gatherer) addEncoded(n *columnar.Node, a *array, from, count int64) error {
	indexes, err := g.push(a.buffers[0], from, count, a.width, a.unsigned)
	var valid []byte
	if err == nil && a.validity != nil {
		valid, err = bitmap(a.validity, from, count)
	}
	for i := 0; i < len(indexes) && err == nil; i++ {
		if valid != nil && !isSet(valid, from%8+int64(i)) {
			err = g.addNull(n, a.plain())
			continue
		}
		if a.entries == nil {
			return columnar.Damaged("a dictionary is missing")
		}
		d, index := a.entries, indexes[i]
		part, _ := slices.BinarySearch(d.ends, index+1)
		if part == len(d.parts) {
			return columnar.ErrOutside
		}
		err = g.add(n, d.parts[part], index-(d.ends[part]-d.parts[part].length), 1)
	}
	return err
}

// addNull appends a null to the Node of a plain field.
func (g *gatherer) addNull(n *columnar.Node, f *field) error {
	padNulls(n, n.Count)
	n.Null, n.Count = append(n.Null, true), n.Count+1
	if f.layout == bits || f.layout == words || n.Shape == columnar.Union {
		n.Vector.Words = append(n.Vector.Words, 0)
	}
	if f.layout != nulls && f.layout != bits && f.layout != words && f.layout != structs {
		n.Vector.Spans = append(n.Vector.Spans, table.Span{})
	}
	for i := 0; i < len(f.children) && f.layout == structs; i++ {
		if err := g.addNull(n.Children[i], f.children[i].plain()); err != nil {
			return err
		}
	}
	return g.spend(1, wordBytes)
}
