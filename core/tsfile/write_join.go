package tsfile

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Java's table query learns a device's fields from the first chunk group that it
// reads, and takes one that is all null there for absent from the rest too. So a
// group with such a field is held back, and if the field turns up in a later
// group, the pages of both and of those between become one group.
const (
	// Readers load a chunk whole, so only this much is held and joined.
	mostHeldBytes  = 1 << 30
	mostHeldGroups = 4096
	// longestPageHeader is what Apache's C++ reader fetches.
	longestPageHeader = 1 << 10
)

// heldGroups are consecutive chunk groups of one device.
type heldGroups struct {
	plan               *plan
	head, device, name []byte
	chunks             spool // each under its statistics, in the order of the file
	groups             []heldGroup
	// lastFilled is, for each series, the last group in which it has a value, or -1.
	lastFilled []int

	statistics, chunk, pages []byte
}

type heldGroup struct {
	start, end int64 // in chunks
	pages      int
	filled     []bool // by series
}

// hasValues reports whether encoded statistics count any value.
func hasValues(statistics []byte) bool { return statistics[0] != 0 }

// hold keeps a group back if one of its fields is all null, or if others wait.
func (w *Writer) hold(p *plan, g *encodedGroup) (held bool, err error) {
	h, entries := &w.held, make([][]byte, len(p.series))
	var slab []byte
	for at, rest := 0, g.slabs; at < len(entries); at++ {
		if len(slab) == 0 {
			slab, rest = cutPart(rest)
		}
		entries[p.byName[at]], slab = cutPart(slab)
	}
	offset := func(i int) int {
		if i == len(entries) {
			return len(g.data)
		}
		return int(binary.BigEndian.Uint32(entries[i]))
	}
	if len(h.groups) == 0 {
		if !slices.ContainsFunc(entries, func(entry []byte) bool { return !hasValues(entry[4:]) }) {
			return false, nil
		}
		h.plan, h.lastFilled = p, slices.Repeat([]int{-1}, len(entries))
		h.head, h.device, h.name = bytes.Clone(g.data[:offset(0)]), bytes.Clone(g.device), bytes.Clone(g.name)
	}
	group := heldGroup{start: h.chunks.size(), pages: countTimePages(g.data[offset(0):offset(1)]), filled: make([]bool, len(entries))}
	for i, entry := range entries {
		group.filled[i] = hasValues(entry[4:])
		if group.filled[i] {
			h.lastFilled[i] = len(h.groups)
		}
		if err := h.chunks.add(entry[4:], g.data[offset(i):offset(i+1)]); err != nil {
			return true, err
		}
	}
	group.end = h.chunks.size()
	h.groups = append(h.groups, group)
	if !slices.Contains(h.lastFilled, -1) || group.end > mostHeldBytes || len(h.groups) == mostHeldGroups {
		return true, w.release()
	}
	return true, nil
}

// release writes the held groups, joining as few as will do.
func (w *Writer) release() error {
	h := &w.held
	for first := 0; first < len(h.groups); {
		end := first + 1
		for i, last := range h.lastFilled {
			at := first
			for at < last && !h.groups[at].filled[i] {
				at++
			}
			end = max(end, at+1)
		}
		if err := w.writeJoined(h.groups[first:end]); err != nil {
			return err
		}
		first = end
	}
	h.groups = h.groups[:0]
	h.chunks.empty()
	return nil
}

// joinedChunk is what a series' chunks add up to.
type joinedChunk struct {
	size       int
	encoding   Encoding
	statistics Statistics
}

// next reads a group's next chunk and its statistics.
func (h *heldGroups) next(c *spoolCursor) (err error) {
	if h.statistics, err = c.part(h.statistics); err == nil {
		h.chunk, err = c.part(h.chunk)
	}
	return cutShort(err)
}

// measure returns nil if the groups cannot be one that all readers read.
func (h *heldGroups) measure(groups []heldGroup) ([]joinedChunk, error) {
	const sizesBytes = 2 * binary.MaxVarintLen32
	joined := slices.Repeat([]joinedChunk{{statistics: noStatistics()}}, len(h.plan.series))
	c := h.chunks.cursor(groups[0].start, groups[len(groups)-1].end, scratchBlock)
	for number, group := range groups {
		for i := range joined {
			if err := h.next(c); err != nil {
				return nil, err
			}
			total, part := &joined[i], rereadStatistics(bytes.Clone(h.statistics), h.plan.series[i].Type)
			onePage, encoding, _ := cutChunk(h.chunk)
			if number > 0 && encoding != total.encoding || onePage && len(h.statistics)+sizesBytes > longestPageHeader ||
				part.Count > 0 && total.statistics.Count > 0 && part.Start <= total.statistics.End { // which Close reports
				return nil, nil
			}
			total.size, total.encoding = total.size+len(h.joinablePages(group)), encoding
			total.statistics.extend(&part)
		}
	}
	return joined, nil
}

// joinablePages returns the pages of the chunk in hand as they lie among others.
func (h *heldGroups) joinablePages(group heldGroup) []byte {
	onePage, _, pages := cutChunk(h.chunk)
	switch {
	case len(pages) == 0:
		h.pages = append(h.pages[:0], make([]byte, group.pages)...)
	case onePage:
		_, body := cutPageSizes(pages)
		h.pages = append(append(append(h.pages[:0], pages[:len(pages)-len(body)]...), h.statistics...), body...)
	default:
		return pages
	}
	return h.pages
}

// writeJoined writes held groups as one or, failing that, as they are.
func (w *Writer) writeJoined(groups []heldGroup) (err error) {
	h := &w.held
	var joined []joinedChunk
	if len(groups) > 1 {
		joined, err = h.measure(groups)
		if joined == nil {
			for i := 0; i < len(groups) && err == nil; i++ {
				err = w.writeJoined(groups[i : i+1])
			}
			return err
		}
	}
	cursors := make([]*spoolCursor, len(groups))
	for i, group := range groups {
		cursors[i] = h.chunks.cursor(group.start, group.end, min(scratchBlock, 4*h.chunks.limit/len(groups)))
	}
	groupStart, entries, starts := w.out.size, []byte(nil), []int{0}
	w.out.write(h.head)
	for i, field := range h.plan.series {
		entry, start := openPart(entries)
		entry = binary.BigEndian.AppendUint32(entry, uint32(w.out.size-groupStart))
		if joined != nil {
			total := &joined[i]
			if total.statistics.Count == 0 {
				total.size = 0
			}
			entry = packStatistics(entry, &total.statistics, field.Type)
			field.Encoding, field.Compression = total.encoding, field.Compression.settled()
			w.out.write(appendChunkHeader(nil, &field, h.plan.mask(field.Type), total.size, total.size > 0))
		}
		for number, c := range cursors {
			switch err := h.next(c); {
			case err != nil:
				return err
			case joined == nil:
				entry = append(entry, h.statistics...)
				w.out.write(h.chunk)
			case joined[i].size > 0:
				w.out.write(h.joinablePages(groups[number]))
			}
		}
		entries, starts = closePart(entry, start), append(starts, len(entry))
	}
	return w.list(h.plan, &encodedGroup{device: h.device, name: h.name, slabs: appendSlabs(nil, h.plan, entries, starts)}, groupStart)
}

// cutChunk takes back what appendChunkHeader made.
func cutChunk(chunk []byte) (onePage bool, encoding Encoding, pages []byte) {
	length, n := binary.Varint(chunk[1:])
	rest := chunk[1+n+int(length):]
	_, n = binary.Uvarint(rest)
	return chunk[0]&^(maskTime|maskValue) == markerOnePageChunk, Encoding(rest[n+2]), rest[n+3:]
}

func cutPageSizes(page []byte) (compressed int, rest []byte) {
	_, n := binary.Uvarint(page)
	size, m := binary.Uvarint(page[n:])
	return int(size), page[n+m:]
}

func countTimePages(chunk []byte) (count int) {
	onePage, _, pages := cutChunk(chunk)
	if onePage {
		return 1
	}
	for ; len(pages) > 0; count++ {
		const firstAndLast = 16
		size, rest := cutPageSizes(pages)
		_, n := binary.Uvarint(rest)
		pages = rest[n+firstAndLast+size:]
	}
	return count
}
