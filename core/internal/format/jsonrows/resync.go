package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
)

const (
	// sampleRecords is how many records teach a Shape.
	sampleRecords = 64
	// leastProbe is how far siblings must run for Resync to trust a guess.
	leastProbe = 16 << 10
)

// learn fills what Resync needs, from the records that start at i.
func (s *Shape) learn(head []byte, i int) {
	s.Margin = marginBefore(head, i)
	if !s.Array && s.Margin == "" {
		s.Margin = "\n"
	}
	for n := 0; n < sampleRecords && i < len(head) && head[i] != ']'; n++ {
		e := skim(head, i)
		record := head[i:e.end]
		if !e.closed || n == 0 && !s.Array && !isSound(record) {
			return
		}
		s.Longest = max(s.Longest, len(record))
		lead := record[:bytes.IndexByte(record[:min(len(record), 64)], ':')+1]
		i = skipComma(head, e.end)
		if n == 0 {
			s.Pretty = lineEnd(record, 0) < len(record)
			if i < len(head) && head[i] != ']' {
				s.Margin = marginBefore(head, i)
			}
			s.Lead = bytes.Clone(lead)
		}
		if s.Opener != '{' || len(lead) == 0 || !bytes.Equal(lead, s.Lead) {
			s.Lead = nil
		}
	}
}

// marginBefore returns the line end and indent before i, if i starts a line.
func marginBefore(data []byte, i int) string {
	end := len(bytes.TrimRight(data[:i], " \t"))
	if !isBreak(peek(data, end-1)) {
		return ""
	}
	return string(data[end-1 : i])
}

// Resync guesses the first offset above 0 at which a record starts.
func (r *Reader) Resync(data []byte) int {
	s := &r.shape
	// Nested objects share a margin with the records only if nothing is indented.
	marginTells := s.Margin != "" && (!s.Array || !s.Pretty || len(s.Margin) > 1)
	for from := 0; ; {
		start := s.candidate(data, from)
		if start < 0 || marginTells {
			return start
		}
		from = start
		if bytes.HasPrefix(data[start:], s.Lead) {
			var trusted bool
			from, trusted = s.probe(data, start)
			if trusted {
				return start
			}
		}
	}
}

// candidate finds the next place that has a record's margin, or that follows
// the end of a value like a record.
func (s *Shape) candidate(data []byte, from int) int {
	mark := []byte(s.Margin)
	if s.Margin == "" {
		mark = []byte{','}
		if s.Opener != 0 {
			mark[0] = closerOf(s.Opener)
		}
	}
	for {
		found := bytes.Index(data[from:], mark)
		if found < 0 {
			return -1
		}
		from += found + len(mark)
		if s.Margin == "" {
			from = skipComma(data, from)
		}
		if c := peek(data, from); c > ' ' && (c == s.Opener || s.Opener == 0 && c != ']') {
			return from
		}
	}
}

// probe follows the siblings of the value at start. Those of a record run on,
// while those of a nested value soon meet a bracket. It returns where it stopped.
func (s *Shape) probe(data []byte, start int) (stop int, trusted bool) {
	for i := start; i-start < max(leastProbe, 2*s.Longest); {
		e := skim(data, i)
		if !e.closed {
			return max(e.end, start+1), e.short(data)
		}
		// A start within a string reads on inside out, and may close by chance.
		if i == start && !isSound(data[i:e.end]) {
			return e.end, false
		}
		i = skipComma(data, e.end)
		if s.Opener != 0 && i < len(data) && data[i] != s.Opener || peek(data, i) == ']' {
			return i, len(s.Path) == 0 && skipSpace(data, i+1) == len(data)
		}
	}
	return start, true
}

// isSound reports whether a value has JSON's grammar.
func isSound(value jsontext.Value) bool {
	return value.IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
