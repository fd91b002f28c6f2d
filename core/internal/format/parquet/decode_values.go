package parquet

import (
	"encoding/binary"

	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// values reads the values of a page in any encoding, and can stop anywhere.
type values struct {
	*leaf
	*scratch
	encoding spec.Encoding
	data     []byte
	done     int // values read from bits or from split streams

	ids               hybrid
	integers, lengths deltas // the integers are the prefixes' lengths in DELTA_BYTE_ARRAY
	previous          []byte
}

// scratch is the memory that all leaves on a goroutine share.
type scratch struct {
	decompressor columnar.Decompressor
	ids          []int32
	sizes        []int64
	bytes        []byte
}

// oldDictionary is PLAIN_DICTIONARY, which old files have for a dictionary and for its pages.
const oldDictionary spec.Encoding = 2

func usesDictionary(encoding spec.Encoding) bool {
	return encoding == oldDictionary || encoding == spec.RLEDictionary
}

// reset starts on data, which has padding.
func (v *values) reset(encoding spec.Encoding, data []byte) error {
	v.encoding, v.data, v.done, v.previous = encoding, data, 0, v.previous[:0]
	v.ids, v.integers, v.lengths = hybrid{}, deltas{}, deltas{}
	valid := true
	switch {
	case len(data) == 0 || encoding == spec.Plain:
		v.encoding = spec.Plain // if all are null, any encoding may have nothing
	case usesDictionary(encoding):
		v.ids.reset(data[1:], int(data[0]))
		valid = data[0] <= 32
	case encoding == spec.RLE && v.Type == spec.Boolean:
		data, _, valid = cutPrefixed(data)
		v.ids.reset(data, 1)
	case encoding == spec.DeltaBinaryPacked && (v.Type == spec.Int32 || v.Type == spec.Int64):
		valid = v.integers.reset(data)
	case encoding == spec.DeltaLengthByteArray && v.Type >= spec.ByteArray:
		valid = v.takeDeltas(&v.lengths)
	case encoding == spec.DeltaByteArray && v.Type >= spec.ByteArray:
		valid = v.takeDeltas(&v.integers) && v.takeDeltas(&v.lengths)
	case encoding == spec.ByteStreamSplit && v.Width > 0:
		valid = len(data)%v.Width == 0
	default:
		return columnar.NotRead("Parquet's encoding "+nameOf(encoding)+" of "+v.Type.String(), "write the file with the usual encodings")
	}
	if !valid {
		return errValues()
	}
	return nil
}

func nameOf(encoding spec.Encoding) string {
	if encoding > spec.ByteStreamSplit || encoding < oldDictionary {
		return "number " + string(table.AppendInt(nil, int64(encoding)))
	}
	return encoding.String()
}

// cutPrefixed splits off bytes that follow their 32-bit length.
func cutPrefixed(data []byte) (value, rest []byte, ok bool) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, data, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], true
}

func (v *values) takeDeltas(d *deltas) (ok bool) {
	if ok = d.reset(v.data); ok {
		v.data, ok = d.rest()
	}
	return ok
}

// read appends n values, unless the page uses a dictionary, and reports whether it had so many.
func (v *values) read(dst *columnar.Vector, n int) bool {
	switch v.encoding {
	case spec.Plain:
		return v.readPlain(dst, n)
	case spec.RLE:
		bits := columnar.Resize(&v.scratch.ids, n)
		ok := v.ids.read(bits)
		for _, bit := range bits {
			dst.Words = append(dst.Words, int64(bit&1))
		}
		return ok
	case spec.DeltaBinaryPacked:
		words := columnar.Extend(&dst.Words, n)
		ok := v.integers.read(words)
		for i := 0; i < n && v.Type == spec.Int32; i++ {
			words[i] = int64(int32(words[i]))
		}
		return ok
	case spec.ByteStreamSplit:
		return v.readSplit(dst, n)
	}
	return v.readDeltaStrings(dst, n)
}

func (v *values) appendFixed(dst *columnar.Vector, data []byte, n int) {
	if v.hasStrings() {
		dst.AppendFixed(data, n, v.Width)
	} else {
		dst.AppendIntegers(data, v.Width)
	}
}

func (v *values) readPlain(dst *columnar.Vector, n int) (ok bool) {
	switch {
	case v.Width > 0:
		if n > len(v.data)/v.Width {
			return false
		}
		v.appendFixed(dst, v.data[:n*v.Width], n)
		v.data = v.data[n*v.Width:]
	case v.Type == spec.Boolean:
		if v.done+n > 8*len(v.data) {
			return false
		}
		words, first := columnar.Extend(&dst.Words, n), v.done
		for i := range words {
			words[i] = int64(v.data[(first+i)>>3] >> ((first + i) & 7) & 1)
		}
		v.done += n
	default:
		for range n {
			var value []byte
			if value, v.data, ok = cutPrefixed(v.data); !ok {
				return false
			}
			dst.AppendBytes(value)
		}
	}
	return true
}

func (v *values) readSplit(dst *columnar.Vector, n int) bool {
	count := len(v.data) / v.Width
	if n > count-v.done {
		return false
	}
	joined := columnar.Resize(&v.bytes, n*v.Width)
	for stream := range v.Width {
		for i, b := range v.data[stream*count+v.done:][:n] {
			joined[i*v.Width+stream] = b
		}
	}
	v.appendFixed(dst, joined, n)
	v.done += n
	return true
}

// readDeltaStrings stops early if dst outgrows its limit.
func (v *values) readDeltaStrings(dst *columnar.Vector, n int) bool {
	sizes := columnar.Resize(&v.sizes, 2*n)
	prefixes, suffixes := sizes[:n], sizes[n:]
	clear(prefixes)
	if !v.lengths.read(suffixes) || v.encoding == spec.DeltaByteArray && !v.integers.read(prefixes) {
		return false
	}
	for i := 0; i < n && len(dst.Data) <= columnar.MaxBatchBytes; i++ {
		prefix, suffix := int(uint32(prefixes[i])), int(uint32(suffixes[i]))
		if prefix > len(v.previous) || suffix > len(v.data) || v.Width > 0 && prefix+suffix != v.Width {
			return false
		}
		v.previous, v.data = append(v.previous[:prefix], v.data[:suffix]...), v.data[suffix:]
		dst.AppendBytes(v.previous)
	}
	return true
}

// appendPlain appends values as PLAIN. A word has the bits that are stored.
func (l *leaf) appendPlain(dst []byte, v *columnar.Vector) []byte {
	switch {
	case l.Type == spec.Boolean:
		return columnar.AppendBits(dst, v.Words)
	case l.hasStrings():
		for _, span := range v.Spans {
			if l.Width == 0 {
				dst = binary.LittleEndian.AppendUint32(dst, span.End-span.Start)
			}
			dst = append(dst, v.Data[span.Start:span.End]...)
		}
		return dst
	}
	return columnar.AppendWords(dst, v.Words, l.Width)
}
