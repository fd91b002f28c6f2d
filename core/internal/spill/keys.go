package spill

import (
	"encoding/binary"
	"slices"

	"rowmill/core/internal/table"
)

// A key is a hash of the rest, and then a number or else some texts. Groups come
// out in the order of their keys, which the hash spreads evenly.
//
// A text is cut into pieces of up to seven bytes, each after its length, so that
// a piece is one word to load, hash and store. All but the last say morePieces.
const (
	KeyHashBytes = 4
	pieceBytes   = 7
	morePieces   = 8
)

// Keys are filed in buckets by the top bits of their hashes.
const (
	bucketBits  = 10
	bucketCount = 1 << bucketBits
)

func keyHash(key []byte) uint32 { return binary.BigEndian.Uint32(key) }

func keyBucket(key []byte) int { return int(keyHash(key) >> (32 - bucketBits)) }

func mixHash(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func sealKey(key []byte, hash uint64) []byte {
	binary.BigEndian.PutUint32(key, uint32(mixHash(hash, 0)>>32))
	return key
}

// NumberKey makes the key of a number, in buffer if it has room.
func NumberKey(buffer []byte, number int) []byte {
	key := binary.BigEndian.AppendUint64(buffer[:0], uint64(number))
	return sealKey(key, mixHash(0, uint64(number)))
}

// Key makes the key of a row's texts in some columns, in buffer if it has room.
func Key(buffer []byte, columns []*table.Column, row int) []byte {
	key, at, hash := buffer[:cap(buffer)], KeyHashBytes, uint64(0)
	for _, column := range columns {
		span, data := column.Spans[row], column.Data
		for from, left := int(span.Start), int(span.End-span.Start); ; from, left = from+pieceBytes, left-pieceBytes {
			var word uint64
			if from+8 <= len(data) {
				word = binary.LittleEndian.Uint64(data[from : from+8])
			} else {
				var padded [8]byte
				copy(padded[:], data[min(from, len(data)):])
				word = binary.LittleEndian.Uint64(padded[:])
			}
			if at+8 > len(key) {
				key = append(key, make([]byte, at+8)...)
			}
			if left > pieceBytes {
				word = word<<8 | morePieces
				binary.LittleEndian.PutUint64(key[at:at+8], word)
				at, hash = at+8, mixHash(hash, word)
				continue
			}
			word = word&(1<<(8*left&63)-1)<<8 | uint64(left)
			binary.LittleEndian.PutUint64(key[at:at+8], word)
			at, hash = at+1+left, mixHash(hash, word)
			break
		}
	}
	return sealKey(key[:at], hash)
}

// CutKeyText appends the text that starts the rest of a key, after its hash or
// after another text, and returns what follows.
func CutKeyText(dst, key []byte) (text, rest []byte) {
	for ; key[0] == morePieces; key = key[1+pieceBytes:] {
		dst = append(dst, key[1:1+pieceBytes]...)
	}
	return append(dst, key[1:1+key[0]]...), key[1+key[0]:]
}

// KeySet numbers keys from 0. It probes by their own hashes and compares by
// the word, which in wasm is several times as fast as a map of strings.
type KeySet struct {
	slots []uint32 // a number plus one, or zero
	spans []table.Span
	keys  []byte
}

// Reset forgets the keys.
func (s *KeySet) Reset() {
	clear(s.slots)
	s.spans, s.keys = s.spans[:0], s.keys[:0]
}

// Len counts the keys.
func (s *KeySet) Len() int { return len(s.spans) }

// Key returns the key of a number.
func (s *KeySet) Key(number uint32) []byte {
	span := s.spans[number]
	return s.keys[span.Start:span.End]
}

// Number returns the number of a key, which is Len()-1 if it is new.
func (s *KeySet) Number(key []byte) uint32 {
	if 4*len(s.spans) >= len(s.slots) {
		s.grow()
	}
	for mask, at := uint32(len(s.slots)-1), keyHash(key); ; at++ {
		slot := &s.slots[at&mask]
		if *slot == 0 {
			*slot = s.Add(key) + 1
			return *slot - 1
		}
		known := s.Key(*slot - 1)
		if len(known) != len(key) {
			continue
		}
		i := 0
		for i+8 <= len(key) && binary.LittleEndian.Uint64(key[i:i+8]) == binary.LittleEndian.Uint64(known[i:i+8]) {
			i += 8
		}
		for i < len(key) && key[i] == known[i] {
			i++
		}
		if i == len(key) {
			return *slot - 1
		}
	}
}

// Add gives a key the next number, whether or not it has one. Number does not find it.
func (s *KeySet) Add(key []byte) uint32 {
	s.spans = append(s.spans, table.Span{Start: uint32(len(s.keys)), End: uint32(len(s.keys) + len(key))})
	s.keys = append(s.keys, key...)
	return uint32(len(s.spans) - 1)
}

func (s *KeySet) grow() {
	s.slots = make([]uint32, max(1024, 2*len(s.slots)))
	mask := uint32(len(s.slots) - 1)
	for number := range uint32(len(s.spans)) {
		at := keyHash(s.Key(number))
		for s.slots[at&mask] != 0 {
			at++
		}
		s.slots[at&mask] = number + 1
	}
}

// resized returns a slice of n items of any value, in the same memory if it can.
func resized[T any](slice []T, n int) []T { return slices.Grow(slice[:0], n)[:n] }
