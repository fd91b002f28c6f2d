package tsfile

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Statistics have up to four texts, which may all be one huge value. On their way to the
// index they are packed: in place of a long text that they already have stands its
// number, as a negative length. Statistics that fit a page's header stay as they are.

func (s *Statistics) texts(t Type) []*Value {
	all := []*Value{&s.First, &s.Last, &s.Min, &s.Max}
	switch t {
	case String:
		return all
	case Text:
		return all[:2]
	}
	return nil
}

func packStatistics(dst []byte, s *Statistics, t Type) []byte {
	if t != Text && t != String {
		return appendStatistics(dst, s, t)
	}
	dst = appendStatistics(dst, s, Blob)
	texts := s.texts(t)
	for i, v := range texts {
		earlier := slices.IndexFunc(texts[:i], func(other *Value) bool { return len(v.Bytes) > longestPageHeader && bytes.Equal(other.Bytes, v.Bytes) })
		if earlier >= 0 {
			dst = appendWord(dst, int64(^earlier), 32)
		} else {
			dst = appendIntString(dst, v.Bytes)
		}
	}
	return dst
}

// unpackStatistics visits the stretches that make up packed statistics in a file.
func unpackStatistics(packed []byte, t Type, visit func([]byte)) {
	if len(packed) <= longestPageHeader {
		visit(packed)
		return
	}
	s := rereadStatistics(packed, t)
	visit(appendStatistics(nil, &s, Blob))
	for _, v := range s.texts(t) {
		visit(appendWord(nil, int64(len(v.Bytes)), 32))
		visit(v.Bytes)
	}
}

// rereadStatistics takes back what packStatistics made.
func rereadStatistics(src []byte, t Type) Statistics {
	count, n := binary.Uvarint(src)
	src = src[n:]
	word := func(size int) int64 {
		field := src
		src = src[size/8:]
		if size == 32 {
			return int64(int32(binary.BigEndian.Uint32(field)))
		}
		return int64(binary.BigEndian.Uint64(field))
	}
	s := Statistics{Count: int64(count), Start: word(64), End: word(64)}
	switch t {
	case Vector, Blob:
	case Boolean:
		s.First.Int, s.Last.Int, src = int64(src[0]), int64(src[1]), src[2:]
		s.IntSum = word(64)
	case Text, String:
		texts := s.texts(t)
		for _, v := range texts {
			if length := word(32); length < 0 {
				*v = *texts[^length]
			} else {
				v.Bytes, src = src[:length], src[length:]
			}
		}
	default:
		for _, v := range [...]*Value{&s.Min, &s.Max, &s.First, &s.Last} {
			v.Int = word(t.Bits())
			v.Float = wordToFloat(v.Int, t)
		}
		s.IntSum = word(64)
		s.Sum = wordToFloat(s.IntSum, Double)
	}
	return s
}
