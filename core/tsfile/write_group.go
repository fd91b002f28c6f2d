package tsfile

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// An encoded group is a list of parts, each after its length in four bytes:
//
//	the chunk group as it lies in the file
//	the device's sort key
//	the device's name: its ID as it lies in the file, and then as Java prints it
//	for each slab of series in name order, a list of its chunks, each a part:
//	    its offset in the group in four bytes, and its statistics
//
// A series with no chunk has an empty part. The index is sorted slab by slab,
// so that the many groups of a wide device need not be in memory together.
const slabSeries = 32

// openPart makes room for a length, which closePart fills in.
func openPart(dst []byte) (_ []byte, start int) { return append(dst, 0, 0, 0, 0), len(dst) + 4 }

func closePart(dst []byte, start int) []byte {
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return dst
}

func cutPart(src []byte) (part, rest []byte) {
	end := 4 + int(binary.BigEndian.Uint32(src))
	return src[4:end], src[end:]
}

// Encoder makes chunk groups for a Writer's Append. It does no I/O, and its
// result depends on its arguments alone, so groups may be encoded on any core
// or machine. The zero value is ready, for one goroutine.
type Encoder struct {
	plans    plans
	chunk    chunkEncoder
	time     Column
	pageEnds []int
	entries  []byte // a part for each series
	starts   []int  // of each part in entries
}

// AppendGroup appends rows of one device as an opaque chunk group. Times must
// rise, and columns holds one Column for each of the schema's fields.
func (e *Encoder) AppendGroup(dst []byte, schema *Schema, device DeviceID, times []int64, columns ...Column) ([]byte, error) {
	if e.plans == nil {
		e.plans = plans{}
	}
	p, err := e.plans.of(schema)
	if err != nil {
		return nil, err
	}
	device = device.Trim()
	if err := p.check(device, times, columns); err != nil {
		return nil, fmt.Errorf("tsfile: device %q: %w", device.String(), err)
	}
	if len(times) == 0 {
		return dst, nil
	}
	out, start := openPart(dst)
	out = appendDeviceID(append(out, markerGroup), device)
	headEnd := len(out)
	if out, err = e.appendChunks(out, start, p, times, columns); err != nil {
		return nil, fmt.Errorf("tsfile: device %q: %w", device.String(), err)
	}
	if len(out) == headEnd { // an unaligned device with nothing but nulls
		return dst, nil
	}
	out = appendDeviceParts(closePart(out, start), device)
	for slab := range slices.Chunk(p.byName, slabSeries) {
		out, start = openPart(out)
		for _, i := range slab {
			out = append(out, e.entries[e.starts[i]:e.starts[i+1]]...)
		}
		out = closePart(out, start)
	}
	return out, nil
}

func (e *Encoder) appendChunks(dst []byte, groupStart int, p *plan, times []int64, columns []Column) (_ []byte, err error) {
	const mostBytes = 1<<31 - 1
	e.pageEnds = appendPageEnds(e.pageEnds[:0], len(times), columns)
	e.entries, e.starts = e.entries[:0], append(e.starts[:0], 0)
	e.time = Column{Type: Vector, Ints: times}
	for _, field := range p.series {
		column := &e.time
		if field.Type != Vector {
			column, columns = &columns[0], columns[1:]
		}
		statistics := e.chunk.load(field, column, times, e.pageEnds, !p.Unaligned)
		entries, start := openPart(e.entries)
		if statistics.Count > 0 || !p.Unaligned {
			entries = binary.BigEndian.AppendUint32(entries, uint32(len(dst)-groupStart))
			entries = appendStatistics(entries, &statistics, field.Type)
			if dst, err = e.chunk.append(dst, p.mask(field.Type)); err != nil {
				return nil, err
			}
		}
		e.entries, e.starts = closePart(entries, start), append(e.starts, len(entries))
		if max(len(dst)-groupStart, len(entries)) > mostBytes {
			return nil, fmt.Errorf("%d rows are over 2 GB; write fewer at a time", len(times))
		}
	}
	return dst, nil
}

func appendDeviceParts(dst []byte, device DeviceID) []byte {
	// The bytes of sort keys compare as DeviceID.Compare does, and no key is
	// the start of another.
	const end, null, text = 0, 1, 2
	dst, start := openPart(dst)
	for _, segment := range device {
		if segment.Null {
			dst = append(dst, null)
			continue
		}
		dst = append(dst, text)
		for i := range len(segment.Text) {
			if c := segment.Text[i]; c <= 1 {
				dst = append(dst, 1, c)
			} else {
				dst = append(dst, NameRank(c))
			}
		}
		dst = append(dst, end)
	}
	dst, start = openPart(closePart(append(dst, end), start))
	dst, idStart := openPart(dst)
	dst = closePart(appendDeviceID(dst, device), idStart)
	return closePart(device.appendText(dst), start)
}
