// Package columnar is what Parquet and Arrow share.
//
// A reader fills Nodes with values as the file stores them, and a Node makes a
// table.Column of them. A writer is given groups of rows, a column at a time:
//
//	Batches ─> encoder ─> segments ─> sink ─> a task for some columns of a group ─> ColumnWriter ─> FileWriter
//
// Groups are cut by the rows alone, so a file's bytes depend neither on blocks
// nor on cores. Values cross between memories in the machine's byte order, which
// like the files' own must be little-endian.
package columnar

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"

	"rowmill/core/internal/table"
)

// TaskBytes is about how many bytes of values a reader's task holds.
const TaskBytes = 1 << 20

// MaxBatchBytes limits the values of one page, and those of one column of a Batch.
const MaxBatchBytes = 256 << 20

// Vector is values that are all 64-bit words, or all strings of bytes.
type Vector struct {
	Words []int64
	Data  []byte
	Spans []table.Span
}

// Len counts the values.
func (v *Vector) Len() int { return len(v.Words) + len(v.Spans) }

// Bytes returns a string.
func (v *Vector) Bytes(i int) []byte { return v.Data[v.Spans[i].Start:v.Spans[i].End] }

// Reset empties the Vector, and keeps its memory.
func (v *Vector) Reset() { v.Words, v.Data, v.Spans = v.Words[:0], v.Data[:0], v.Spans[:0] }

// AppendBytes adds a copy of a string.
func (v *Vector) AppendBytes(value []byte) {
	start := len(v.Data)
	v.Data = append(v.Data, value...)
	v.Spans = append(v.Spans, table.Span{Start: uint32(start), End: uint32(len(v.Data))})
}

// AppendFixed adds so many strings of one width, which data holds.
func (v *Vector) AppendFixed(data []byte, count, width int) {
	at, spans := uint32(len(v.Data)), Extend(&v.Spans, count)
	for i := range spans {
		spans[i] = table.Span{Start: at, End: at + uint32(width)}
		at += uint32(width)
	}
	v.Data = append(v.Data, data...)
}

// AppendIntegers adds the signed integers of 1, 2, 4 or 8 bytes that data holds.
func (v *Vector) AppendIntegers(data []byte, width int) {
	words := Extend(&v.Words, len(data)/width)
	switch width {
	case 1:
		widen(words, unsafecast.Slice[int8](data))
	case 2:
		widen(words, unsafecast.Slice[int16](data))
	case 4:
		widen(words, unsafecast.Slice[int32](data))
	default:
		copy(unsafecast.Slice[byte](words), data)
	}
}

func widen[T int8 | int16 | int32](words []int64, narrow []T) {
	for i, value := range narrow[:len(words)] {
		words[i] = int64(value)
	}
}

// slice returns some of the values, in the same memory.
func (v *Vector) slice(from, to int) Vector {
	if len(v.Spans) == 0 {
		return Vector{Words: v.Words[from:to]}
	}
	return Vector{Data: v.Data, Spans: v.Spans[from:to]}
}

func (v *Vector) appendVector(more Vector) {
	v.Words = append(v.Words, more.Words...)
	for i := range more.Spans {
		v.AppendBytes(more.Bytes(i))
	}
}

func (v *Vector) pack(dst []byte) []byte {
	return PackSlice(PackSlice(PackSlice(dst, v.Words), v.Spans), v.Data)
}

func unpackVector(p *Packed) Vector {
	return Vector{Words: UnpackSlice[int64](p), Spans: UnpackSlice[table.Span](p), Data: UnpackSlice[byte](p)}
}

// Extend lengthens a slice by n elements of any value, and returns them.
func Extend[T any](s *[]T, n int) []T {
	old := len(*s)
	*s = slices.Grow(*s, n)[:old+n]
	return (*s)[old:]
}

// Resize gives a slice n elements of any value, and returns it.
func Resize[T any](s *[]T, n int) []T {
	*s = (*s)[:0]
	return Extend(s, n)
}

// Packed is the unread part of what PackInt and PackSlice wrote. It is trusted,
// as it never comes from a file.
type Packed []byte

// PackInt appends a number that is not negative.
func PackInt(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

// PackSlice appends a slice whose elements hold no pointers.
func PackSlice[T any](dst []byte, s []T) []byte {
	data := unsafecast.Slice[byte](s)
	return append(PackInt(dst, len(data)), data...)
}

// Repack replaces the last element of the slice that packed ends with.
func Repack[T any](packed []byte, element T) {
	data := unsafecast.Slice[byte]([]T{element})
	copy(packed[len(packed)-len(data):], data)
}

// Int reads what PackInt wrote.
func (p *Packed) Int() int {
	n, size := binary.Uvarint(*p)
	*p = (*p)[size:]
	return int(n)
}

// UnpackSlice reads what PackSlice wrote, without a copy.
func UnpackSlice[T any](p *Packed) []T {
	size := p.Int()
	if size == 0 {
		return nil
	}
	data := (*p)[:size:size]
	*p = (*p)[size:]
	return unsafecast.Slice[T]([]byte(data))
}

// Damaged is the Problem of a file that breaks its format's rules.
func Damaged(format string, args ...any) *table.Problem {
	problem := table.Errorf(table.BadData, "the file is damaged: "+format, args...)
	problem.Remedy = "copy or export it again"
	return problem
}

// NotRead is the Problem of a valid file with a feature that is not supported.
func NotRead(feature, remedy string) *table.Problem {
	problem := table.Errorf(table.BadData, "Rowmill does not read %s", feature)
	problem.Remedy = remedy
	return problem
}

// TooLarge is the Problem of something that has more bytes than a limit.
func TooLarge(what string, limit int) *table.Problem {
	return table.Errorf(table.Limit, "%s is larger than the limit of %d MiB", what, (limit+1<<20-1)>>20)
}

// InColumn names the column that an error is about.
func InColumn(err error, name string) error {
	problem := *table.AsProblem(err, table.BadData)
	problem.Field = name
	return &problem
}
