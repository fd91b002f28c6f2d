package block

import (
	"encoding/binary"

	"rowmill/core/internal/charset"
)

// text is a block's bytes as UTF-8, and the way back to them.
type text struct {
	codec  *charset.Codec // nil for UTF-8
	buffer []byte

	data  []byte
	limit int
	raw   []byte // what data was decoded from
	skip  int    // bytes of the block before raw

	// A pair of offsets in data and raw that are known to match.
	at, rawAt int
}

// set decodes a block, and reports whether there is a place to start.
func (t *text) set(raw []byte, task Task) bool {
	t.data, t.limit, t.raw, t.skip, t.at, t.rawAt = raw, task.Limit, raw, 0, 0, 0
	if t.codec == nil {
		return true
	}
	// A line break is the only place where every encoding can be cut.
	unit, cut := t.codec.Unit(), len(raw)
	if task.Guess {
		t.skip = t.codec.AfterBreak(raw) - unit
		if t.skip < 0 || t.skip >= task.Limit {
			return false
		}
	}
	if last := task.Limit - unit; last >= 0 && task.Limit < len(raw) {
		if after := t.codec.AfterBreak(raw[last:]); after >= 0 {
			cut = last + after
		}
	}
	t.raw = raw[t.skip:]
	t.buffer = t.codec.Decode(t.buffer[:0], raw[t.skip:cut])
	t.limit = len(t.buffer)
	t.buffer = t.codec.Decode(t.buffer, raw[cut:])
	t.data = t.buffer
	return true
}

// startAt drops the text before a guessed start.
func (t *text) startAt(start int) {
	rawStart := t.rawOffset(start)
	t.data, t.limit, t.raw = t.data[start:], t.limit-start, t.raw[rawStart:]
	t.skip, t.at, t.rawAt = t.skip+rawStart, 0, 0
}

// rawOffset maps an offset in data to one in raw. It is quickest in order.
func (t *text) rawOffset(offset int) int {
	if t.codec == nil {
		return offset
	}
	if offset < t.at {
		t.at, t.rawAt = 0, 0
	}
	t.rawAt += t.codec.RawLen(t.raw[t.rawAt:], t.data[t.at:], offset-t.at)
	t.at = offset
	return t.rawAt
}

// appendRecord appends a record as it was in the input, with a line end.
func (t *text) appendRecord(dst []byte, start, end int) []byte {
	dst = append(dst, t.raw[t.rawOffset(start):t.rawOffset(end)]...)
	if end > start && (t.data[end-1] == '\n' || t.data[end-1] == '\r') {
		return dst
	}
	if t.codec == nil {
		return append(dst, '\n')
	}
	dst, _ = t.codec.Encode(dst, []byte{'\n'})
	return dst
}

// ASCIIPrefix returns how many bytes at the start of data are ASCII.
func ASCIIPrefix(data []byte) int {
	rest := data
	for le := binary.LittleEndian; len(rest) >= 64; rest = rest[64:] {
		w := (*[64]byte)(rest)
		if (le.Uint64(w[:])|le.Uint64(w[8:])|le.Uint64(w[16:])|le.Uint64(w[24:])|
			le.Uint64(w[32:])|le.Uint64(w[40:])|le.Uint64(w[48:])|le.Uint64(w[56:]))&0x8080808080808080 != 0 {
			break
		}
	}
	for len(rest) > 0 && rest[0] < 0x80 {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}
