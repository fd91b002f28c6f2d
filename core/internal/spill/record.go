package spill

import "encoding/binary"

// A record starts with its order within its key, in 8 bytes, and the number of
// its row, counted from a base, in 4. Both are little-endian.
const (
	RowAt     = 8
	HeadBytes = 12
)

// Form says how to walk the records of one key.
type Form struct {
	// Width is the length of each record, unless SizeAt is set: where it has that in 4 bytes.
	Width, SizeAt int
	// Spare marks bits of the first 8 bytes that are no part of the order.
	Spare uint64
}

// Size is the length of the record that starts a slice.
func (f Form) Size(record []byte) int {
	if f.SizeAt == 0 {
		return f.Width
	}
	return int(binary.LittleEndian.Uint32(record[f.SizeAt:]))
}

// Order is what a key's records are sorted by.
func (f Form) Order(record []byte) int64 { return int64(binary.LittleEndian.Uint64(record) &^ f.Spare) }

// Row is the number of a record's row, from its base.
func Row(record []byte) int64 { return int64(binary.LittleEndian.Uint32(record[RowAt:])) }

// Records travel in a stream of segments, each of one key:
//
//	the length of the key as a varint, and the key
//	the length of its records as a varint, and the records
//
// An empty key stands for the one before. A key length of baseMark is followed
// only by a varint, the base of the row numbers from there on.
const baseMark = 1

func appendBase(dst []byte, base int64) []byte {
	return binary.AppendUvarint(append(dst, baseMark), uint64(base))
}

func appendSegmentHead(dst, key []byte, size int) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(key))), key...)
	return binary.AppendUvarint(dst, uint64(size))
}

// segmentReader walks a stream of segments.
type segmentReader struct {
	data         []byte
	at           int // the end of what has been read
	Base         int64
	Key, Records []byte
}

// next reads a segment, unless data ends before it does.
func (r *segmentReader) next() bool {
	for {
		rest := r.data[r.at:]
		if len(rest) > 0x100 && rest[0] < 0x80 && rest[0] != baseMark && rest[1+rest[0]] < 0x80 { // both lengths take a byte
			start := 2 + int(rest[0])
			end := start + int(rest[start-1])
			r.Key, r.Records, r.at = rest[1:start-1], rest[start:end], r.at+end
			return true
		}
		keyLength, n := binary.Uvarint(rest)
		keyEnd := n + int(keyLength)
		if keyLength == baseMark {
			keyEnd = n
		}
		if n == 0 || keyEnd > len(rest) {
			return false
		}
		number, m := binary.Uvarint(rest[keyEnd:])
		if m == 0 {
			return false
		}
		if keyLength == baseMark {
			r.Base, r.at = int64(number), r.at+n+m
			continue
		}
		end := keyEnd + m + int(number)
		if end > len(rest) {
			return false
		}
		r.Key, r.Records, r.at = rest[n:keyEnd], rest[keyEnd+m:end], r.at+end
		return true
	}
}
