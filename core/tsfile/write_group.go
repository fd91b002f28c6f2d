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
//	a byte if the group may be joined with others, or else nothing
//	for each slab of series in name order, a part that lists its chunks, each a
//	    part: its offset in the group in four bytes, and its statistics
//
// A series with no chunk has an empty part, and so has a slab of such. The index is sorted slab by slab,
// so that the many groups of a wide device need not be in memory together.
type encodedGroup struct{ data, device, name, joinable, slabs []byte }

const slabSeries = 32

func cutGroup(src []byte) (g encodedGroup, rest []byte) {
	for _, part := range [...]*[]byte{&g.data, &g.device, &g.name, &g.joinable, &g.slabs} {
		*part, src = cutPart(src)
	}
	return g, src
}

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

// Group is rows of one device, which become a chunk group.
//
// Apache's C++ and Python readers decode every chunk of a series as they did its
// first. So values have a say in their encoding only if Whole is set: then
// Smallest and Suitable are resolved, and values that older readers take for the end of Gorilla
// or Chimp, such as NaN, are Plain.
// Otherwise both are the default encoding, unless Encodings says better.
type Group struct {
	Device  DeviceID
	Times   []int64  // rising
	Columns []Column // one for each field
	// Whole says that the device has no other Group.
	Whole bool
	// Encodings, if not nil, replaces those of the fields. All Groups of a
	// device should have the same; Encoder.Choose finds them from a sample.
	Encodings []Encoding
}

// Encoder makes chunk groups for a Writer's Append. It does no I/O, and its
// result depends on its arguments alone, so groups may be encoded on any core
// or machine. The zero value is ready, for one goroutine.
type Encoder struct {
	plans    plans
	chunk    chunkEncoder
	time     Column
	pageEnds []int
	chosen   []Encoding
	entries  []byte // a part for each series
	starts   []int  // of each part in entries
}

// Choose returns the encodings that a sample would get if it were Whole.
func (e *Encoder) Choose(schema *Schema, sample Group) ([]Encoding, error) {
	sample.Whole, e.chosen = true, nil
	_, err := e.AppendGroup(nil, schema, sample)
	return slices.Clone(e.chosen), err
}

// AppendGroup appends a Group as opaque bytes.
func (e *Encoder) AppendGroup(dst []byte, schema *Schema, g Group) ([]byte, error) {
	if e.plans == nil {
		e.plans = plans{}
	}
	p, err := e.plans.of(schema)
	if err != nil {
		return nil, err
	}
	device := g.Device.Trim()
	g.Device = device
	if err := p.check(&g); err != nil {
		return nil, fmt.Errorf("tsfile: device %q: %w", device.String(), err)
	}
	if len(g.Times) == 0 {
		return dst, nil
	}
	out, start := openPart(dst)
	out = appendPaddedID(append(out, markerGroup), device, len(p.Tags))
	headEnd := len(out)
	if out, err = e.appendChunks(out, start, p, &g); err != nil {
		return nil, fmt.Errorf("tsfile: device %q: %w", device.String(), err)
	}
	if len(out) == headEnd { // an unaligned device with nothing but nulls
		return dst, nil
	}
	out = appendDeviceParts(closePart(out, start), device, len(p.Tags))
	out, start = openPart(out)
	if p.Table != "" && !g.Whole {
		out = append(out, 1)
	}
	out, start = openPart(closePart(out, start))
	return closePart(appendSlabs(out, p, e.entries, e.starts), start), nil
}

// appendSlabs lists the series' entries, which lie at starts, by name.
func appendSlabs(dst []byte, p *plan, entries []byte, starts []int) []byte {
	for slab := range slices.Chunk(p.byName, slabSeries) {
		out, start := openPart(dst)
		for _, i := range slab {
			out = append(out, entries[starts[i]:starts[i+1]]...)
		}
		if len(out)-start == 4*len(slab) {
			out = out[:start]
		}
		dst = closePart(out, start)
	}
	return dst
}

func (e *Encoder) appendChunks(dst []byte, groupStart int, p *plan, g *Group) ([]byte, error) {
	const mostBytes = 1<<31 - 1
	times := g.Times
	e.chosen = e.chosen[:0]
	e.pageEnds = appendPageEnds(e.pageEnds[:0], len(times), g.Columns)
	e.entries, e.starts = e.entries[:0], append(e.starts[:0], 0)
	e.time = Column{Type: Vector, Ints: times}
	// Apache's C++ reader loses values of a device that lacks both a tag and a chunk.
	hasAllTags := len(g.Device) > len(p.Tags) && !slices.Contains(g.Device, Segment{Null: true})
	sparse := g.Whole && hasAllTags && isSparse(g.Columns)
	for _, field := range p.series {
		column := &e.time
		if field.Type != Vector {
			column = &g.Columns[len(e.chosen)]
			if g.Encodings != nil {
				field.Encoding = g.Encodings[len(e.chosen)]
			}
		}
		entries, start := openPart(e.entries)
		if (sparse || p.Unaligned) && column.isAllNull() {
			field.Encoding = field.plainChoice()
		} else {
			statistics := e.chunk.load(field, column, times, e.pageEnds, !p.Unaligned)
			if err := e.chunk.encode(g.Whole); err != nil {
				return nil, err
			}
			entries = binary.BigEndian.AppendUint32(entries, uint32(len(dst)-groupStart))
			entries = packStatistics(entries, &statistics, field.Type)
			dst, field = e.chunk.append(dst, p.mask(field.Type)), e.chunk.field
		}
		if field.Type != Vector {
			e.chosen = append(e.chosen, field.Encoding)
		}
		e.entries, e.starts = closePart(entries, start), append(e.starts, len(entries))
		if max(len(dst)-groupStart, len(entries)) > mostBytes {
			return nil, fmt.Errorf("%d rows are over 2 GB; write fewer at a time", len(times))
		}
	}
	return dst, nil
}

// isSparse reports whether a device has values, but lacks so many fields that it gets no
// chunks for those. Otherwise a table whose devices each have fields of their own would
// grow with the square of their number.
func isSparse(columns []Column) bool {
	const mostEmptyChunks = 32 // for each that has values
	filled := 0
	for i := range columns {
		if !columns[i].isAllNull() {
			filled++
		}
	}
	return 0 < filled && mostEmptyChunks*filled < len(columns)-filled
}

func (c *Column) isAllNull() bool { return len(c.Null) > 0 && !slices.Contains(c.Null, false) }

func appendDeviceParts(dst []byte, device DeviceID, tags int) []byte {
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
	dst = closePart(appendPaddedID(dst, device, tags), idStart)
	return closePart(device.appendText(dst), start)
}
