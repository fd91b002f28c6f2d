package tsfile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// layersScan is the place of a Scanner in a table of several files. It takes the
// pieces of a device from all of them by their first times. Those that overlap, or
// that deletions touch, go to the decoder together as a stack.
type layersScan struct {
	walk    *layersWalk
	sources []layerScan // by age
	heads   queue[*layerScan]
	// held is the pieces of the last stack that reach past it, to from or further.
	held   []layerPiece
	from   int64
	device DeviceID
}

// layerScan reads a device in one file.
type layerScan struct {
	*layerWalk
	scanner Scanner
	cuts    []cut
	head    layerPiece
}

// layerPiece is a piece with the range of its times.
type layerPiece struct {
	piece
	source     *layerScan
	start, end int64
}

// cut is a range of times that is deleted from a field, or from the rows if that is timeField.
type cut struct {
	field      int
	start, end int64
}

func newLayersScan(s *Scanner, q Query) *layersScan {
	l := &layersScan{walk: newLayersWalk(s.table, q.Device)}
	l.heads.less = func(a, b *layerScan) bool { return a.head.start < b.head.start }
	for _, walk := range l.walk.all {
		scanner := *s
		scanner.r, scanner.check = walk.Reader, walk.strictness(q)
		l.sources = append(l.sources, layerScan{layerWalk: walk, scanner: scanner})
	}
	return l
}

func (l *layersScan) progress() (done int64) {
	for i := range l.sources {
		done += l.sources[i].scanner.Progress() + l.sources[i].index.read
	}
	return done
}

// appendNext appends a piece or a stack, if it has not just come to a new device, and
// returns its cells.
func (l *layersScan) appendNext(dst []byte, cells int) (_ []byte, taken int, err error) {
	if l.heads.Len() == 0 {
		return dst, 0, l.nextDevice()
	}
	if len(l.held) == 0 {
		source := l.heads.take()
		l.from, l.held = source.head.start, append(l.held, source.head)
		alone := l.heads.Len() == 0 || source.head.end < l.heads.items[0].head.start
		if err := l.refill(source); err != nil {
			return dst, 0, err
		}
		if alone {
			return l.appendHeld(dst, math.MaxInt64)
		}
	}
	until, err := l.gather(cells)
	if err != nil {
		return dst, 0, err
	}
	return l.appendHeld(dst, until)
}

// gather holds more pieces, and returns the time up to which no other has a row. It
// adds as many cells as were held, so that decoding those again at most doubles the work.
func (l *layersScan) gather(cells int) (until int64, err error) {
	reach, held := int64(math.MinInt64), 0
	for i := range l.held {
		reach, held = max(reach, l.held[i].end), held+l.held[i].cells
	}
	for cells = max(cells, held); l.heads.Len() > 0; {
		if start := l.heads.items[0].head.start; start > l.from && (start > reach || cells <= 0) {
			return start - 1, nil
		}
		source := l.heads.take()
		l.held, reach, cells = append(l.held, source.head), max(reach, source.head.end), cells-source.head.cells
		if err := l.refill(source); err != nil {
			return 0, err
		}
	}
	return math.MaxInt64, nil
}

// appendHeld appends the held rows up to a time.
func (l *layersScan) appendHeld(dst []byte, until int64) (_ []byte, cells int, err error) {
	slices.SortStableFunc(l.held, func(a, b layerPiece) int { return cmp.Compare(a.source.rank, b.source.rank) })
	first := &l.held[0]
	stacked := len(l.held) > 1 || first.start < l.from || first.end > until || slices.ContainsFunc(first.source.cuts, first.meets)
	if stacked {
		dst = binary.AppendUvarint(appendDeviceID(append(dst, kindStack), l.device), uint64(len(l.held)))
		dst = appendWord(appendWord(dst, l.from, 64), until, 64)
	}
	for i := range l.held {
		p := &l.held[i]
		cells += p.cells
		if stacked {
			dst, err = p.appendWithCuts(dst)
		} else {
			dst, err = p.append(dst, p.source.cache)
		}
		if err != nil {
			return dst, 0, inLayer(p.source.Name, err)
		}
	}
	l.held, l.from = slices.DeleteFunc(l.held, func(p layerPiece) bool { return p.end <= until }), until+1
	return dst, cells, nil
}

func (p *layerPiece) meets(c cut) bool { return c.start <= p.end && c.end >= p.start }

// appendWithCuts appends a part that lists the cuts, and a part that is the piece.
func (p *layerPiece) appendWithCuts(dst []byte) ([]byte, error) {
	dst, start := openPart(dst)
	for _, c := range p.source.cuts {
		if p.meets(c) {
			dst = appendWord(appendWord(binary.AppendUvarint(dst, uint64(c.field-timeField)), c.start, 64), c.end, 64)
		}
	}
	dst, start = openPart(closePart(dst, start))
	dst, err := p.append(dst, p.source.cache)
	return closePart(dst, start), err
}

func (l *layersScan) nextDevice() error {
	device, err := l.walk.next()
	if err != nil {
		return err
	}
	l.device = device.ID
	for _, walk := range l.walk.current {
		source := &l.sources[walk.age]
		if err := source.scanner.startDevice(walk.device); err != nil {
			return inLayer(source.Name, err)
		}
		source.findCuts()
		source.head = layerPiece{}
		if err := l.refill(source); err != nil {
			return err
		}
	}
	return nil
}

func (s *layerScan) findCuts() {
	s.cuts = s.cuts[:0]
	for _, d := range s.deletions {
		for _, series := range s.scanner.series {
			if d.start > series.End || d.end < series.Start || !d.covers(series.Name) {
				continue
			}
			s.cuts = append(s.cuts, cut{series.field, d.start, d.endIn(series.SeriesInfo)})
			if series.field == timeField {
				break
			}
		}
	}
}

// refill queues a file under its next piece of the device, if it has one.
func (l *layersScan) refill(source *layerScan) error {
	const stretchCells = 16 << 10
	for source.scanner.device != nil {
		p, err := source.scanner.nextPiece(stretchCells)
		if err != nil {
			return inLayer(source.Name, err)
		}
		next := layerPiece{piece: p, source: source, start: math.MaxInt64, end: math.MinInt64}
		for i := range p.pages {
			page := &p.pages[i]
			if start, end := max(page.start, page.since), min(page.end, page.until); start <= end {
				next.start, next.end = min(next.start, start), max(next.end, end)
			}
		}
		if next.start > next.end {
			continue
		}
		if source.head.source != nil && p.from == 0 && next.start <= source.head.end {
			return inLayer(source.Name, errDamagedAt(p.pages[0].offset, fmt.Sprintf("the times of device %q do not rise", l.device)))
		}
		next.pages, next.file = slices.Clone(p.pages), source.Name
		source.head = next
		l.heads.add(source)
		break
	}
	return nil
}
