package series

import (
	"encoding/binary"

	"rowmill/core/tsfile"
)

// A record is one row of one device, in little-endian fields:
//
//	its time, 8 bytes
//	its row's number, counted from a base, 4 bytes
//	a slot for each field; that of a text holds where the text ends in the record
//	a bit for each field, set if it is null
//	the texts
const (
	recordRowAt   = 8
	recordSlotsAt = 12
)

// recordForm is the form of the records of devices that share a schema.
type recordForm struct {
	schema *tsfile.Schema
	path   string // of its one device, if column names are paths
	slots  []recordSlot
	// texts lists the slots of binary fields.
	texts   []recordSlot
	nullsAt int
	width   int // without texts
}

type recordSlot struct{ column, at, size int }

func (f *recordForm) place() {
	at := recordSlotsAt
	for i, field := range f.schema.Fields {
		slot := &f.slots[i]
		slot.at, slot.size = at, field.Type.Bits()/8
		switch {
		case field.Type == tsfile.Boolean:
			slot.size = 1
		case field.Type.IsBinary():
			slot.size = 4
			f.texts = append(f.texts, *slot)
		}
		at += slot.size
	}
	f.nullsAt, f.width = at, at+(len(f.slots)+7)/8
}

// size is the length of the record that starts a slice.
func (f *recordForm) size(record []byte) int {
	if len(f.texts) == 0 {
		return f.width
	}
	return int(binary.LittleEndian.Uint32(record[f.texts[len(f.texts)-1].at:]))
}

func recordTime(record []byte) int64 { return int64(binary.LittleEndian.Uint64(record)) }

func recordRow(record []byte) int64 { return int64(binary.LittleEndian.Uint32(record[recordRowAt:])) }

// Records travel in a stream of segments, each of one device:
//
//	the length of the device's key as a varint, and the key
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
	base         int64
	key, records []byte
}

// next reads a segment, unless data ends before it does.
func (r *segmentReader) next() bool {
	for {
		rest := r.data[r.at:]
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
			r.base, r.at = int64(number), r.at+n+m
			continue
		}
		end := keyEnd + m + int(number)
		if end > len(rest) {
			return false
		}
		r.key, r.records, r.at = rest[n:keyEnd], rest[keyEnd+m:end], r.at+end
		return true
	}
}
