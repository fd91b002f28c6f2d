package spill

import (
	"encoding/binary"
	"slices"
)

// FrameHeadBytes is the size of the number and the length that start a frame.
// A run has a frame of segments for each bucket in use.
const FrameHeadBytes = 8

// CutFrame splits off the first frame.
func CutFrame(src []byte) (number uint32, body, rest []byte) {
	end := FrameHeadBytes + int(binary.LittleEndian.Uint32(src[4:]))
	return binary.LittleEndian.Uint32(src), src[FrameHeadBytes:end], src[end:]
}

// Run gathers the records of one block, on any core.
type Run struct {
	Keys KeySet
	// Records has the records one after another, and Filed an entry for each.
	Records []byte
	Filed   []Filed

	next, order []uint32
}

// Filed is the number in Keys and the length of a record.
type Filed struct{ Key, Size uint32 }

// Rewrite shows the records of a run, a few at a time, to be changed in place.
func Rewrite(run []byte, change func(records []byte)) {
	for len(run) > 0 {
		var r segmentReader
		for _, r.data, run = CutFrame(run); r.next(); {
			change(r.Records)
		}
	}
}

// Append appends the records as a run for a Sorter, and forgets them.
func (r *Run) Append(dst []byte) []byte {
	// next holds the size of each key's records, and then where its next one goes.
	next := resized(r.next, r.Keys.Len())
	clear(next)
	for _, record := range r.Filed {
		next[record.Key] += record.Size
	}
	start := len(dst)
	dst = slices.Grow(dst, len(r.Records)+len(r.Keys.keys)+len(next)*(4+FrameHeadBytes))
	bucket, bucketStart := -1, 0
	for _, number := range r.byBucket() {
		key, size := r.Keys.Key(number), int(next[number])
		if keyBucket(key) != bucket {
			bucket = keyBucket(key)
			dst = binary.LittleEndian.AppendUint64(dst, uint64(bucket))
			bucketStart = len(dst)
		}
		dst = appendSegmentHead(dst, key, size)
		next[number] = uint32(len(dst) - start)
		dst = slices.Grow(dst, size)[:len(dst)+size]
		binary.LittleEndian.PutUint32(dst[bucketStart-4:], uint32(len(dst)-bucketStart))
	}
	run, records := dst[start:], r.Records
	for _, record := range r.Filed {
		copyRecord(run[next[record.Key]:], records[:record.Size])
		next[record.Key] += record.Size
		records = records[record.Size:]
	}
	r.Keys.Reset()
	r.next, r.Records, r.Filed = next, r.Records[:0], r.Filed[:0]
	return dst
}

// byBucket lists the keys in the order of their buckets.
func (r *Run) byBucket() []uint32 {
	var places [bucketCount + 1]uint32
	keys := uint32(r.Keys.Len())
	for number := range keys {
		places[keyBucket(r.Keys.Key(number))+1]++
	}
	for i := range bucketCount {
		places[i+1] += places[i]
	}
	r.order = resized(r.order, int(keys))
	for number := range keys {
		place := &places[keyBucket(r.Keys.Key(number))]
		r.order[*place] = number
		*place++
	}
	return r.order
}

// copyRecord copies by the word, since a short memmove is slow in wasm. A record
// is longer than a word.
func copyRecord(dst, record []byte) {
	if len(record) > 128 {
		copy(dst, record)
		return
	}
	last := len(record) - 8
	for i := 0; i < last; i += 8 {
		binary.LittleEndian.PutUint64(dst[i:i+8], binary.LittleEndian.Uint64(record[i:i+8]))
	}
	binary.LittleEndian.PutUint64(dst[last:], binary.LittleEndian.Uint64(record[last:]))
}
