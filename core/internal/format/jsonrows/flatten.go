package jsonrows

import (
	"bytes"
	"encoding/binary"
	"encoding/json/jsontext"
	"strconv"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// cell is one value of a record. A null that is literal was written in a nested
// object, as opposed to a key that the object lacks.
type cell struct {
	name          *name
	span          table.Span // in flattener.text
	null, literal bool
}

// flattener turns one record into cells. It reads the common case itself, and
// hands escapes, and arrays that hold objects, to jsontext. Its methods take an offset in data and
// return the offset past what they read, or -1 if that is not sound; diagnose
// then says why.
type flattener struct {
	keyTree
	data []byte // the Block, as far as this record may reach
	text []byte // the Block, and then the cells that had to be rewritten
	// whole, if set, names the one column that takes each record as it is.
	whole  []byte
	places []string // the names of a record that is an array

	record    uint64 // counts records, for the marks on keys and names
	cells     []cell
	lines     int   // line ends within the record
	nameBytes int   // the memory of the record's keys
	clash     *name // a name that two paths led to

	decoder jsontext.Decoder
	source  bytes.Buffer
	scratch []byte
}

// flatten reads the record at i, which is of the kind that opener says.
func (f *flattener) flatten(i int, opener byte) int {
	f.trim()
	f.begin()
	switch {
	case opener == 0:
		return f.value(i, f.child(f.root, []byte(valueColumn)), 0)
	case f.whole != nil:
		return f.value(i, f.child(f.root, f.whole), 0)
	case peek(f.data, i) != opener:
		return -1
	case opener == '[':
		return f.tuple(i, f.places)
	}
	return f.object(i, f.root, 1)
}

// begin starts on a record's cells.
func (f *flattener) begin() {
	f.record++
	f.cells, f.lines, f.nameBytes, f.clash = f.cells[:0], 0, 0, nil
}

// tooWide reports whether the record has passed the limits on columns.
func (f *flattener) tooWide() bool {
	return len(f.cells) > table.MaxColumns || f.nameBytes > table.MaxRecordBytes
}

// space passes white space, and counts its line ends.
func (f *flattener) space(i int) int {
	data := f.data
	for ; uint(i) < uint(len(data)) && isSpace(data[i]); i++ {
		if data[i] == '\n' || data[i] == '\r' && peek(data, i+1) != '\n' {
			f.lines++
		}
	}
	return i
}

func (f *flattener) object(i int, parent *key, depth int) int {
	if depth > table.MaxNesting {
		return -1
	}
	data := f.data
	i++
	if peek(data, i) <= ' ' {
		i = f.space(i)
	}
	if peek(data, i) == '}' {
		return i + 1
	}
	for expected := &parent.first; ; {
		var k *key
		if rest := data[i:]; len(rest) >= 16 {
			low, high := binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[8:])
			if expected[0].starts(rest, low, high) {
				k = expected[0]
			} else if expected[1].starts(rest, low, high) {
				k = expected[1]
			}
		}
		if k != nil {
			i += len(k.spelling)
		} else if k, i = f.lookUp(i, parent); k != nil {
			expected[0], expected[1] = k, expected[0]
		} else {
			return -1
		}
		f.nameBytes += keyCost + len(k.name.text)
		if k.seen == f.record || f.tooWide() {
			return -1
		}
		k.seen, expected = f.record, &k.next

		if peek(data, i) != ':' {
			i = f.space(i)
			if peek(data, i) != ':' {
				return -1
			}
		}
		i++
		if peek(data, i) <= ' ' {
			i = f.space(i)
		}
		i = f.value(i, k, depth)
		if peek(data, i) <= ' ' {
			i = f.space(i)
		}
		if c := peek(data, i); c == '}' {
			return i + 1
		} else if c != ',' {
			return -1
		}
		i++
		if peek(data, i) <= ' ' {
			i = f.space(i)
		}
	}
}

// lookUp reads a key that was not predicted.
func (f *flattener) lookUp(i int, parent *key) (*key, int) {
	if peek(f.data, i) != '"' {
		return nil, -1
	}
	end, _ := stringEnd(f.data, i)
	var err error
	if f.scratch, err = jsontext.AppendUnquote(f.scratch[:0], f.data[i:end]); err != nil {
		return nil, -1
	}
	k := f.child(parent, f.scratch)
	if k.spelling == "" {
		k.spell(f.data[i:end])
	}
	return k, end
}

// tuple reads an array as a record, with a column for each place.
func (f *flattener) tuple(i int, names []string) int {
	i = f.space(i + 1)
	if peek(f.data, i) == ']' {
		return i + 1
	}
	for place := 0; !f.tooWide(); place++ {
		i = f.space(f.value(i, f.place(place, names), 1))
		if peek(f.data, i) == ']' {
			return i + 1
		}
		if peek(f.data, i) != ',' {
			break
		}
		i = f.space(i + 1)
	}
	return -1
}

// place returns the key of a place in an array, from 0.
func (f *flattener) place(place int, names []string) *key {
	if place < len(names) && names[place] != "" {
		f.scratch = append(f.scratch[:0], names[place]...)
	} else {
		f.scratch = strconv.AppendInt(append(f.scratch[:0], placePrefix...), int64(place+1), 10)
	}
	return f.child(f.root, f.scratch)
}

// value reads the value of a key, within depth objects and arrays.
func (f *flattener) value(i int, k *key, depth int) int {
	data := f.data
	c := cell{name: k.name, literal: true}
	var end int
	switch first := peek(data, i); first {
	case '"':
		stop, ascii := plainEnd(data, i+1)
		c.literal = false
		if peek(data, stop) == '"' && (ascii || utf8.Valid(data[i+1:stop])) {
			c.span, end = span(i+1, stop), stop+1
		} else {
			c.span, end = f.unescape(i)
		}
	case '{', '[':
		if first == '{' && !k.unsplit && peek(data, skipSpace(data, i+1)) != '}' {
			return f.object(i, k, depth+1)
		}
		if k.unread {
			c.span, end = f.pass(i, depth)
		} else {
			c.span, end = f.compact(i, depth)
		}
	case 'n':
		c.null, c.literal, end = true, len(k.path) > 1, wordEnd(data, i, "null")
	case 't':
		end = wordEnd(data, i, "true")
		c.span = span(i, end)
	case 'f':
		end = wordEnd(data, i, "false")
		c.span = span(i, end)
	default:
		end = numberEnd(data, i)
		c.span = span(i, end)
	}
	if k.name.seen == f.record {
		f.clash = k.name
		return -1
	}
	k.name.seen = f.record
	f.cells = append(f.cells, c)
	return end
}

func (f *flattener) unescape(i int) (table.Span, int) {
	end, _ := stringEnd(f.data, i)
	start := len(f.text)
	var err error
	if f.text, err = jsontext.AppendUnquote(f.text, f.data[i:end]); err != nil {
		return table.Span{}, -1
	}
	return span(start, len(f.text)), end
}

// decode aims the decoder at data, which it neither copies nor changes.
func (f *flattener) decode(data []byte, options ...jsontext.Options) *jsontext.Decoder {
	f.source = *bytes.NewBuffer(data)
	f.decoder.Reset(&f.source, options...)
	return &f.decoder
}

func wordEnd(data []byte, i int, word string) int {
	if end := i + len(word); end <= len(data) && string(data[i:end]) == word {
		return end
	}
	return -1
}

func span(start, end int) table.Span { return table.Span{Start: uint32(start), End: uint32(end)} }
