package arrow

import (
	"encoding/binary"

	"github.com/klauspost/compress/zstd"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// arrayWriter encodes columns. It appends each as three packed slices: the length and
// the count of nulls of each array, the size of each buffer, and those buffers, padded.
type arrayWriter struct {
	compressor   *zstd.Encoder
	nodes, sizes []int64
	body, plain  []byte
	spread       []int64
}

func newArrayWriter() (columnar.ColumnWriter, error) {
	compressor, err := columnar.NewCompressor()
	return &arrayWriter{compressor: compressor}, err
}

func (w *arrayWriter) AppendColumn(dst []byte, field table.Field, strands []columnar.Strand) ([]byte, error) {
	w.nodes, w.sizes, w.body = w.nodes[:0], w.sizes[:0], w.body[:0]
	if len(strands) > 1 {
		lists := &strands[0]
		w.addNode(lists)
		lengths := lists.Take(lists.Values()).Words
		w.addOffsets(lists, func(i int) int { return int(lengths[i]) })
		strands = strands[1:]
	}
	if field.Type == table.Map {
		if len(strands[0].Null) > 0 {
			return dst, table.Errorf(table.BadData, "a map has a null key, which Arrow cannot hold")
		}
		w.addNode(&strands[0]) // that of the entries, which are as many as the keys
	}
	for i := range strands {
		if err := w.addScalars(&strands[i]); err != nil {
			return dst, err
		}
	}
	return columnar.PackSlice(columnar.PackSlice(columnar.PackSlice(dst, w.nodes), w.sizes), w.body), nil
}

// addNode starts an array with its bitmap of nulls.
func (w *arrayWriter) addNode(s *columnar.Strand) {
	w.nodes = append(w.nodes, int64(s.Count), int64(columnar.CountNulls(s.Null)))
	valid := columnar.Resize(&w.plain, (len(s.Null)+7)/8)
	clear(valid)
	for i, null := range s.Null {
		if !null {
			valid[i>>3] |= 1 << (i & 7)
		}
	}
	w.addBuffer(valid)
}

// addOffsets adds a buffer of offsets, given the length of each value.
func (w *arrayWriter) addOffsets(s *columnar.Strand, length func(value int) int) {
	offsets, end, value := columnar.Resize(&w.plain, 4*(s.Count+1)), 0, 0
	clear(offsets[:4])
	for i := range s.Count {
		if !s.IsNull(i) {
			end, value = end+length(value), value+1
		}
		binary.LittleEndian.PutUint32(offsets[4*(i+1):], uint32(end))
	}
	w.addBuffer(offsets)
}

func (w *arrayWriter) addScalars(s *columnar.Strand) error {
	w.addNode(s)
	values := s.Take(s.Values())
	switch width := writtenWidth(&s.Field); {
	case s.Field.Type == table.Bool:
		w.plain = columnar.AppendBits(w.plain[:0], w.withNulls(s, values.Words))
	case width == 0:
		w.addOffsets(s, func(i int) int { return len(values.Bytes(i)) })
		w.addBuffer(values.Data)
		return nil
	case s.Field.Form == table.Decimal && len(values.Spans) > 0:
		decimals, data := columnar.Resize(&w.plain, width*s.Count), values.Data
		clear(decimals)
		for i := range s.Count {
			if !s.IsNull(i) {
				data = data[copy(decimals[i*width:], data[:width]):]
			}
		}
	case s.Field.Form == table.Decimal:
		decimals := columnar.Resize(&w.plain, width*s.Count)
		clear(decimals)
		for i, word := range w.withNulls(s, values.Words) {
			binary.LittleEndian.PutUint64(decimals[i*width:], uint64(word))
			binary.LittleEndian.PutUint64(decimals[i*width+8:], uint64(word>>63))
		}
	default:
		if width == 4 {
			if err := columnar.Narrow(values.Words, s.Field.Type); err != nil {
				return err
			}
		}
		w.plain = columnar.AppendWords(w.plain[:0], w.withNulls(s, values.Words), width)
	}
	w.addBuffer(w.plain)
	return nil
}

// withNulls returns the words with a zero for each null.
func (w *arrayWriter) withNulls(s *columnar.Strand, words []int64) []int64 {
	if len(s.Null) == 0 {
		return words
	}
	spread := columnar.Resize(&w.spread, s.Count)
	for i, null := range s.Null {
		spread[i] = 0
		if !null {
			spread[i], words = words[0], words[1:]
		}
	}
	return spread
}

// addBuffer compresses even what gains nothing, since some readers do not take a buffer that is left as it is.
func (w *arrayWriter) addBuffer(plain []byte) {
	start := len(w.body)
	if len(plain) > 0 {
		w.body = w.compressor.EncodeAll(plain, binary.LittleEndian.AppendUint64(w.body, uint64(len(plain))))
	}
	w.sizes = append(w.sizes, int64(len(w.body)-start))
	clear(columnar.Extend(&w.body, -len(w.body)&7))
}
