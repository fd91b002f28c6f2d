package tsfile

import "encoding/binary"

// rereadStatistics takes back what appendStatistics made.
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
		for _, v := range [...]*Value{&s.First, &s.Last, &s.Min, &s.Max} {
			if len(src) > 0 {
				v.Bytes, src = cutPart(src)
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
