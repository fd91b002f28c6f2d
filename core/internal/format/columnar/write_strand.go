package columnar

import (
	"bytes"
	"math"

	"github.com/parquet-go/bitpack/unsafecast"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
)

// Strand is one of a column's Strands in a group. It has no values for its
// nulls. A float is a word with a double's bits, and a Decimal is unscaled.
type Strand struct {
	Field table.Field
	// Count counts the values and the nulls.
	Count int
	Null  []bool // empty when none is

	runs       []run
	next, used int // Take goes on with this run, after so many of its values
	scratch    *strandScratch
}

// strandScratch is the memory that all Strands of a runner share.
type strandScratch struct {
	taken Vector
	ids   []int32
}

// run is values, or if there are ids, a dictionary and the numbers of values in it.
type run struct {
	values Vector
	ids    []uint16
	// whole says that the ids use all of the dictionary, first in its order.
	whole bool
}

func (r *run) len() int {
	if r.ids != nil {
		return len(r.ids)
	}
	return r.values.Len()
}

func (r *run) slice(from, to int) run {
	if r.ids != nil {
		return run{r.values, r.ids[from:to], r.whole && to-from == len(r.ids)}
	}
	return run{values: r.values.slice(from, to)}
}

func (r *run) appendTo(dst *Vector) {
	switch {
	case r.ids == nil:
		dst.appendVector(r.values)
	case len(r.values.Spans) > 0:
		for _, id := range r.ids {
			dst.AppendBytes(r.values.Bytes(int(id)))
		}
	default:
		words, distinct := Extend(&dst.Words, len(r.ids)), r.values.Words
		for i, id := range r.ids {
			words[i] = distinct[id]
		}
	}
}

// CountNulls counts the marks that are set.
func CountNulls(null []bool) int { return bytes.Count(unsafecast.Slice[byte](null), []byte{1}) }

// IsNull reports whether a place has no value.
func (s *Strand) IsNull(i int) bool { return len(s.Null) != 0 && s.Null[i] }

// Values counts the values.
func (s *Strand) Values() int { return s.Count - CountNulls(s.Null) }

// Take returns the next n values. The caller may change them, until it next takes from any Strand.
func (s *Strand) Take(n int) Vector {
	taken := &s.scratch.taken
	taken.Reset()
	for n > 0 {
		r := &s.runs[s.next]
		part := r.slice(s.used, min(s.used+n, r.len()))
		part.appendTo(taken)
		n, s.used = n-part.len(), s.used+part.len()
		if s.used == r.len() {
			s.next, s.used = s.next+1, 0
		}
	}
	return *taken
}

// Rewind makes Take start again.
func (s *Strand) Rewind() { s.next, s.used = 0, 0 }

// StringBytes is the length of all the values, if they are strings.
func (s *Strand) StringBytes() (size int) {
	for i := range s.runs {
		r := &s.runs[i]
		switch spans := r.values.Spans; {
		case len(spans) == 0:
		case r.ids == nil:
			size += int(spans[len(spans)-1].End - spans[0].Start)
		default:
			for _, id := range r.ids {
				size += int(spans[id].End - spans[id].Start)
			}
		}
	}
	return size
}

// Number fills a Dictionary with the values, and returns the number of each. It
// gives up, and returns nil, if the distinct ones take more bytes than a limit.
func (s *Strand) Number(d *Dictionary, ids []int32, limit int) []int32 {
	const step = 4096
	d.reset()
	ids = ids[:0]
	for i := range s.runs {
		r := &s.runs[i]
		for from := 0; from < r.len(); {
			to := r.len()
			if r.whole {
				renumbered := Resize(&s.scratch.ids, r.values.Len())
				number(d, renumbered, r.values)
				dst := Extend(&ids, len(r.ids))
				for k, id := range r.ids {
					dst[k] = renumbered[id]
				}
			} else {
				to = min(from+step, to)
				part := r.slice(from, to)
				if part.ids != nil {
					s.scratch.taken.Reset()
					part.appendTo(&s.scratch.taken)
					part.values = s.scratch.taken
				}
				number(d, Extend(&ids, to-from), part.values)
			}
			from = to
			if 8*len(d.keys)+len(d.values.Data) > limit {
				return nil
			}
		}
	}
	return ids
}

// addSegment adds all of a segment that an encoder flushed.
func (s *Strand) addSegment(p *Packed) {
	count, null := p.Int(), UnpackSlice[bool](p)
	if len(null) > 0 || len(s.Null) > 0 {
		s.Null = append(append(s.Null, make([]bool, s.Count-len(s.Null))...), null...)
		s.Null = append(s.Null, make([]bool, count-len(null))...)
	}
	s.Count += count
	numbered, rest := run{unpackVector(p), UnpackSlice[uint16](p), true}, run{values: unpackVector(p)}
	for _, r := range []run{numbered, rest} {
		if r.len() > 0 {
			s.runs = append(s.runs, r)
		}
	}
}

// trim keeps count places, after the first skip.
func (s *Strand) trim(skip, count int) {
	values := count
	if len(s.Null) > 0 {
		skipped := CountNulls(s.Null[:skip])
		s.Null = s.Null[:copy(s.Null, s.Null[skip:skip+count])]
		skip, values = skip-skipped, count-CountNulls(s.Null)
	}
	s.Count = count
	if values == count {
		s.Null = s.Null[:0]
	}
	kept := s.runs[:0]
	for _, r := range s.runs {
		from := min(skip, r.len())
		to := min(from+values, r.len())
		skip, values = skip-from, values-(to-from)
		if from < to {
			kept = append(kept, r.slice(from, to))
		}
	}
	s.runs = kept
	s.Rewind()
}

// sum adds up the next n values, which are words.
func (s *Strand) sum(n int) (total int) {
	for _, word := range s.Take(n).Words {
		total += int(word)
	}
	return total
}

// Narrow turns words into the 32 bits that are stored: a Float32's into a float's, and others as they are.
func Narrow(words []int64, t table.Type) error {
	for i, word := range words {
		if t == table.Float32 {
			words[i] = int64(math.Float32bits(float32(math.Float64frombits(uint64(word)))))
		} else if int64(int32(word)) != word {
			return table.Errorf(table.BadData, "%d is past the range of a 32-bit %v", word, t)
		}
	}
	return nil
}

// AppendWords appends the low 4 bytes of each word, or all 8.
func AppendWords(dst []byte, words []int64, width int) []byte {
	if width == 8 {
		return append(dst, unsafecast.Slice[byte](words)...)
	}
	narrow := unsafecast.Slice[int32](Extend(&dst, 4*len(words)))
	for i, word := range words {
		narrow[i] = int32(word)
	}
	return dst
}

// AppendBits appends a bit for each word, which is 0 or 1, the first lowest.
func AppendBits(dst []byte, words []int64) []byte {
	packed := Extend(&dst, (len(words)+7)/8)
	clear(packed)
	for i, word := range words {
		packed[i>>3] |= byte(word) << (i & 7)
	}
	return dst
}

// runner encodes the lanes of groups.
type runner struct {
	schema  table.Schema
	writer  ColumnWriter
	strands []Strand
	scratch strandScratch
}

func (w Writer) newRunner(target format.Target) (format.Runner, error) {
	writer, err := w.NewColumnWriter()
	return &runner{schema: writtenSchema(target), writer: writer}, err
}

func (r *runner) Run(dst, task []byte) (_ []byte, err error) {
	if likely := len(dst) + len(task) + len(task)/64; cap(dst) < likely {
		dst = append(make([]byte, 0, likely), dst...) // slices.Grow would touch all of it
	}
	p := Packed(task)
	lane, skip, rows := p.Int(), p.Int(), p.Int()
	from, to := laneColumns(lane, len(r.schema))
	r.strands = r.strands[:0]
	for _, column := range r.schema[from:to] {
		for _, field := range Strands(column) {
			s := &Extend(&r.strands, 1)[0]
			*s = Strand{Field: field, Null: s.Null[:0], scratch: &r.scratch}
		}
	}
	defer func() {
		for i := range r.strands {
			r.strands[i].runs = nil // they hold on to the task
		}
	}()
	for len(p) > 0 {
		for i := range r.strands {
			r.strands[i].addSegment(&p)
		}
	}
	rest := r.strands
	for _, column := range r.schema[from:to] {
		strands := rest[:len(Strands(column))]
		rest = rest[len(strands):]
		trimColumn(strands, skip, rows)
		if dst, err = r.writer.AppendColumn(dst, column, strands); err != nil {
			return dst, InColumn(err, column.Name)
		}
	}
	return dst, nil
}

// trimColumn keeps so many rows, after the first skip.
func trimColumn(strands []Strand, skip, rows int) {
	first := &strands[0]
	if len(strands) > 1 {
		skipped, kept := skip, rows
		if len(first.Null) > 0 {
			skipped, kept = skip-CountNulls(first.Null[:skip]), rows-CountNulls(first.Null[skip:skip+rows])
		}
		skippedItems := first.sum(skipped)
		items := first.sum(kept)
		for i := range strands[1:] {
			strands[1+i].trim(skippedItems, items)
		}
	}
	first.trim(skip, rows)
}
