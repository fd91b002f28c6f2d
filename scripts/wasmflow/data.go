package wasmflow

import "encoding/binary"

// shortGap is the longest run of zeros that is cheaper to store than to skip.
const shortGap = 1024

// joinData joins data segments across short gaps. Go's linker leaves out every
// run of zeros, in up to 100,000 segments whose addresses do not compress and
// which an engine copies one by one.
func joinData(r *reader, keepLines bool) []byte {
	var segments, header, joined []byte
	count, end := 0, 0
	flush := func() {
		if !keepLines {
			dropLines(joined)
		}
		if header != nil {
			segments, count = appendSized(append(segments, header...), joined), count+1
		}
	}
	for n := r.index(); n > 0 && !r.failed; n-- {
		start := r.rest
		if !r.accept(0, opI32Const) { // active, in memory 0
			r.fail()
		}
		address := r.index() // signed, but never negative
		if !r.accept(opEnd) {
			r.fail()
		}
		if gap := address - end; header != nil && gap >= 0 && gap <= shortGap {
			joined = append(joined, make([]byte, gap)...)
		} else {
			flush()
			header, joined = start[:len(start)-len(r.rest)], joined[:0]
		}
		content := r.sized()
		joined, end = append(joined, content...), address+len(content)
	}
	flush()
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}
