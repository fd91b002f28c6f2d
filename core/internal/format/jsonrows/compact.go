package jsonrows

import (
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// compact reads an array or an object as JSON text without white space.
func (f *flattener) compact(i, depth int) (table.Span, int) {
	end, spaced := plainArrayEnd(f.data, i, table.MaxNesting-depth)
	if end < 0 {
		raw, err := f.decode(f.data[i:]).ReadValue()
		// A level takes two bytes, so only a long value can be too deep.
		if err != nil || depth+len(raw)/2 > table.MaxNesting && depth+skim(raw, 0).depth > table.MaxNesting {
			return table.Span{}, -1
		}
		end, spaced = i+len(raw), true
	}
	if !spaced {
		return span(i, end), end
	}
	return f.squeeze(i, end), end
}

// pass finds the end of an array or an object, and checks only its brackets and quotes.
func (f *flattener) pass(i, depth int) (table.Span, int) {
	e := skim(f.data, i)
	if !e.closed || depth+e.depth > table.MaxNesting {
		return table.Span{}, -1
	}
	f.lines += table.CountLines(f.data[i:e.end])
	return span(i, e.end), e.end
}

// squeeze drops the white space from sound JSON, and copies it only if it has any.
func (f *flattener) squeeze(start, end int) table.Span {
	data, copied, first := f.data[:end], start, len(f.text)
	for i := start; i < len(data); {
		switch c := data[i]; {
		case c == '"':
			i, _ = stringEnd(data, i)
		case c > ' ':
			i++
		default:
			f.text = append(f.text, data[copied:i]...)
			i = f.space(i)
			copied = i
		}
	}
	if copied == start {
		return span(start, end)
	}
	f.text = append(f.text, data[copied:]...)
	return span(first, len(f.text))
}

// plainArrayEnd returns the offset past a sound array, at most so deep, of
// numbers, strings without escapes and such arrays, and whether it has white
// space. For anything else it returns -1.
func plainArrayEnd(data []byte, i, deepest int) (end int, spaced bool) {
	depth, last := 0, byte(',') // last is the first byte of the token before
	for i >= 0 {
		c := peek(data, i)
		wantsValue := last == ',' || last == '['
		switch {
		case isSpace(c):
			i, spaced = i+1, true
			continue
		case c == ']' && last != ',':
			i, depth = i+1, depth-1
			if depth == 0 {
				return i, spaced
			}
		case c == ',' && !wantsValue:
			i++
		case !wantsValue:
			return -1, false
		case c == '[' && depth < deepest:
			i, depth = i+1, depth+1
		case c == '"':
			stop, ascii := plainEnd(data, i+1)
			if peek(data, stop) != '"' || !ascii && !utf8.Valid(data[i+1:stop]) {
				return -1, false
			}
			i = stop + 1
		default:
			i = numberEnd(data, i)
		}
		last = c
	}
	return -1, false
}
