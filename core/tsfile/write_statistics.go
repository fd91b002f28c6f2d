package tsfile

import (
	"bytes"
	"encoding/binary"
	"math"
)

func noStatistics() Statistics { return Statistics{Start: math.MaxInt64, End: math.MinInt64} }

// summarize sets the values of a page's statistics from its words, which are not none.
func (s *Statistics) summarize(c *Column, words []int64) {
	first, last := words[0], words[len(words)-1]
	switch {
	case c.Type.IsBinary():
		s.First.Bytes, s.Last.Bytes = c.Bytes(int(first)), c.Bytes(int(last))
		if c.Type == String {
			s.Min, s.Max = s.First, s.First
			for _, row := range words[1:] {
				text := c.Bytes(int(row))
				s.widenBytes(text, text)
			}
		}
	case c.Type.IsFloat():
		t := c.Type
		s.First.Float, s.Last.Float = wordToFloat(first, t), wordToFloat(last, t)
		least, most, sum := math.Inf(1), math.Inf(-1), 0.0
		for _, word := range words {
			v := wordToFloat(word, t)
			sum += v
			if v < least {
				least = v
			}
			if v > most {
				most = v
			}
		}
		if least > most { // NaN is the least or the greatest only if it is all there is
			least, most = s.First.Float, s.First.Float
		}
		s.Min.Float, s.Max.Float, s.Sum = least, most, sum
	case c.Type != Vector:
		least, most, intSum, sum := first, first, int64(0), 0.0
		for _, v := range words {
			least, most = min(least, v), max(most, v)
			intSum += v
			sum += float64(v)
		}
		s.First.Int, s.Last.Int, s.Min.Int, s.Max.Int, s.IntSum, s.Sum = first, last, least, most, intSum, sum
	}
}

func (s *Statistics) widenBytes(least, most []byte) {
	if bytes.Compare(least, s.Min.Bytes) < 0 {
		s.Min.Bytes = least
	}
	if bytes.Compare(most, s.Max.Bytes) > 0 {
		s.Max.Bytes = most
	}
}

// extend takes in the statistics of later values.
func (s *Statistics) extend(later *Statistics) {
	if later.Count == 0 {
		return
	}
	if s.Count == 0 {
		*s = *later
		return
	}
	s.Count, s.End, s.Last = s.Count+later.Count, later.End, later.Last
	s.IntSum, s.Sum = s.IntSum+later.IntSum, s.Sum+later.Sum
	s.Min.Int, s.Max.Int = min(s.Min.Int, later.Min.Int), max(s.Max.Int, later.Max.Int)
	if later.Min.Float < s.Min.Float || math.IsNaN(s.Min.Float) {
		s.Min.Float = later.Min.Float
	}
	if later.Max.Float > s.Max.Float || math.IsNaN(s.Max.Float) {
		s.Max.Float = later.Max.Float
	}
	s.widenBytes(later.Min.Bytes, later.Max.Bytes)
}

func appendStatistics(dst []byte, s *Statistics, t Type) []byte {
	dst = binary.AppendUvarint(dst, uint64(s.Count))
	dst = appendWord(appendWord(dst, s.Start, 64), s.End, 64)
	switch t {
	case Vector, Blob:
		return dst
	case Boolean:
		return appendWord(append(dst, byte(s.First.Int), byte(s.Last.Int)), s.IntSum, 64)
	case Text, String:
		dst = appendIntString(appendIntString(dst, s.First.Bytes), s.Last.Bytes)
		if t == String {
			dst = appendIntString(appendIntString(dst, s.Min.Bytes), s.Max.Bytes)
		}
		return dst
	}
	for _, v := range [...]*Value{&s.Min, &s.Max, &s.First, &s.Last} {
		word := v.Int
		if t.IsFloat() {
			word = floatToWord(v.Float, t)
		}
		dst = appendWord(dst, word, uint(t.Bits()))
	}
	switch {
	case t == Int32 || t == Date:
		return appendWord(dst, s.IntSum, 64)
	case math.IsNaN(s.Sum): // whose bits depend on the processor
		return appendWord(dst, endWord(Double), 64)
	}
	return appendWord(dst, floatToWord(s.Sum, Double), 64)
}
