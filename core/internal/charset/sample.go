package charset

import (
	"bytes"
	"iter"
)

const (
	sampleBytes = 8 << 10 // all that chardet's single-byte models read
	fieldBytes  = 512     // of one field, from its first byte that is not ASCII
	leadInBytes = 40      // of one field, before that byte
)

// sample is what chardet is shown: distinct fields that are not ASCII. The
// numbers and ASCII names around them would drown their statistics.
type sample struct {
	fields [][]byte
	text   []byte // the fields, each followed by a line end
}

func newSample(window []byte) sample {
	var s sample
	seen := map[string]bool{}
	for field := range fields(window) {
		first := firstHigh(field)
		field = field[max(0, first-leadInBytes):min(len(field), first+fieldBytes)]
		if seen[string(field)] {
			continue
		}
		seen[string(field)] = true
		s.fields = append(s.fields, field)
		s.text = append(append(s.text, field...), '\n')
		if len(s.text) >= sampleBytes {
			break
		}
	}
	return s
}

// example returns the field that shows most of an encoding in a short space,
// and if possible one that leaves doubt.
func (s sample) example() []byte {
	var best []byte
	most := 0
	western, _ := Lookup(westernName)
	for _, field := range s.fields {
		field = bytes.TrimSpace(field)
		high := 0
		for _, b := range field {
			high += int(b >> 7)
		}
		high = min(high, 8)
		if _, misfits := westernFit(western.Decode(nil, field)); misfits > 0 {
			high += 8
		}
		if high > most {
			best, most = field, high
		}
	}
	return best
}

// fields yields the stretches between likely delimiters that are not ASCII.
// The dialect is not known yet, and need not be. A pipe after a high byte may
// be the second half of a character.
func fields(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, high := 0, false
		for i, b := range text {
			switch {
			case b >= 0x80:
				high = true
			case b == ',', b == ';', b == '"', b < ' ', b == '|' && (i == 0 || text[i-1] < 0x80):
				if high && !yield(text[start:i]) {
					return
				}
				start, high = i+1, false
			}
		}
		if high {
			yield(text[start:])
		}
	}
}
