package wasmflow

import (
	"bytes"
	"encoding/binary"
)

// longGap is the shortest run of zeros that is cheaper to skip than to store.
const longGap = 256

// packData cuts the data into segments anew, at long gaps only. Go's linker leaves
// out every run of zeros, in up to 100,000 segments whose addresses do not compress
// and which an engine copies one by one.
func packData(r *reader, keepTracebacks bool) []byte {
	memory := readData(r)
	if !keepTracebacks {
		dropTracebacks(memory)
	}
	dropBuckets(memory)

	var segments []byte
	count, gap := 0, make([]byte, longGap)
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		content, after, _ := bytes.Cut(rest, gap)
		segments = appendSigned(append(segments, 0, opI32Const), len(memory)-len(rest))
		segments = appendSized(append(segments, opEnd), content)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}

// readData returns the memory as its segments fill it.
func readData(r *reader) (memory []byte) {
	for n := r.index(); n > 0 && !r.failed; n-- {
		active := r.accept(0, opI32Const) // in memory 0
		address := r.index()              // signed, but never negative
		if !active || !r.accept(opEnd) {
			r.fail()
			break
		}
		content := r.sized()
		memory = append(memory, make([]byte, max(address+len(content)-len(memory), 0))...)
		copy(memory[address:], content)
	}
	return memory
}

// appendSigned appends a number that is not negative as a signed LEB128.
func appendSigned(dst []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		dst = append(dst, byte(n)|0x80)
	}
	return append(dst, byte(n))
}
