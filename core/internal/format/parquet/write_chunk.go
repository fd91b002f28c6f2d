package parquet

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// The limits of pages are those of Apache's own writers.
const (
	pageEntries     = 20_000
	pageBytes       = 1 << 20
	dictionaryBytes = 1 << 20
)

// chunkWriter encodes column chunks. It appends each as its pages, behind their
// 32-bit length, and then its ColumnMetaData, whose offsets count from those pages.
type chunkWriter struct {
	compressor *zstd.Encoder
	dictionary columnar.Dictionary
	ids        []int32

	// The chunk under way. definitions is empty while each entry has a value.
	leaf        leaf
	field       table.Field
	meta        spec.ColumnMetaData
	bounds      bounds
	entries     int
	repetitions []int32
	definitions []int32

	body, compressed []byte
}

func newChunkWriter() (columnar.ColumnWriter, error) {
	compressor, err := columnar.NewCompressor()
	return &chunkWriter{compressor: compressor}, err
}

func (w *chunkWriter) AppendColumn(dst []byte, field table.Field, strands []columnar.Strand) (_ []byte, err error) {
	if len(strands) == 1 {
		s := &strands[0]
		w.entries, w.repetitions, w.definitions = s.Count, w.repetitions[:0], columnar.Resize(&w.definitions, len(s.Null))
		for i, null := range s.Null {
			w.definitions[i] = 1
			if null {
				w.definitions[i] = 0
			}
		}
		return w.appendChunk(dst, s, levels{Defined: 1})
	}
	for i := 1; i < len(strands) && err == nil; i++ {
		at := levels{Repeats: 1, Defined: 3}
		if field.Type == table.Map && i == 1 {
			at.Defined = 2
			if len(strands[i].Null) > 0 {
				return dst, table.Errorf(table.BadData, "a map has a null key, which Parquet cannot hold")
			}
		}
		w.levelItems(&strands[0], &strands[i], at.Defined)
		dst, err = w.appendChunk(dst, &strands[i], at)
	}
	return dst, err
}

// levelItems sets the levels of the items of lists. A null list is defined to level 0, and an empty one to 1.
func (w *chunkWriter) levelItems(lists, items *columnar.Strand, defined int32) {
	lists.Rewind()
	lengths, item := lists.Take(lists.Values()).Words, 0
	w.repetitions, w.definitions = w.repetitions[:0], w.definitions[:0]
	add := func(repetition, definition int32) {
		w.repetitions, w.definitions = append(w.repetitions, repetition), append(w.definitions, definition)
	}
	for row := range lists.Count {
		if lists.IsNull(row) {
			add(0, 0)
			continue
		}
		if lengths[0] == 0 {
			add(0, 1)
		}
		for i := range int32(lengths[0]) {
			if items.IsNull(item) {
				add(min(i, 1), defined-1)
			} else {
				add(min(i, 1), defined)
			}
			item++
		}
		lengths = lengths[1:]
	}
	w.entries = len(w.definitions)
}

func (w *chunkWriter) appendChunk(dst []byte, s *columnar.Strand, at levels) (_ []byte, err error) {
	element := elementOf(s.Field)
	w.field, w.leaf = s.Field, leaf{levels: at, Type: element.Type.V, Width: plainWidth(&element)}
	w.meta = spec.ColumnMetaData{Type: w.leaf.Type, Codec: spec.Zstd, NumValues: int64(w.entries), Encoding: []spec.Encoding{spec.Plain, spec.RLE}}
	w.bounds.reset(s.Field)
	dst = append(dst, 0, 0, 0, 0)
	start, count := len(dst), s.Values()
	plainBytes := count*cmp.Or(w.leaf.Width, 4) + 1
	if w.leaf.Type == spec.ByteArray {
		plainBytes += s.StringBytes()
	}
	ids, perPage := w.number(s, plainBytes), min(max(w.entries*pageBytes/plainBytes, 1), pageEntries)
	if ids != nil {
		distinct := w.dictionary.Values()
		if w.body, err = w.appendValues(w.body[:0], &distinct); err != nil {
			return dst, err
		}
		header := spec.DictionaryPageHeader{NumValues: int32(distinct.Len()), Encoding: spec.Plain}
		if dst, err = w.appendPage(dst, spec.PageHeader{Type: spec.DictionaryPage, DictionaryPageHeader: thrift.New(header)}); err != nil {
			return dst, err
		}
		w.meta.Encoding, w.meta.DataPageOffset, perPage = append(w.meta.Encoding, spec.RLEDictionary), int64(len(dst)-start), pageEntries
	}
	for from := 0; from < w.entries && err == nil; {
		to := min(from+perPage, w.entries)
		for to < len(w.repetitions) && w.repetitions[to] != 0 {
			to++
		}
		dst, ids, err = w.appendDataPage(dst, s, ids, from, to)
		from = to
	}
	if err != nil {
		return dst, err
	}
	binary.LittleEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	w.meta.TotalCompressedSize = int64(len(dst) - start)
	w.meta.Statistics = w.bounds.statistics(&w.leaf, w.entries-count)
	meta, err := thrift.Marshal(protocol, &w.meta)
	return append(dst, meta...), err
}

// number returns each value's number in the dictionary, or nil if the values are smaller without one.
func (w *chunkWriter) number(s *columnar.Strand, plainBytes int) []int32 {
	if w.leaf.Type == spec.Boolean {
		return nil
	}
	ids := s.Number(&w.dictionary, columnar.Resize(&w.ids, s.Values()), dictionaryBytes)
	distinct := w.dictionary.Values()
	size := distinct.Len()*cmp.Or(w.leaf.Width, 4) + len(ids)*levelWidth(int32(distinct.Len()))/8
	if w.leaf.Type == spec.ByteArray {
		size += len(distinct.Data)
	}
	if len(ids) == 0 || size >= plainBytes {
		return nil
	}
	return ids
}

// appendDataPage appends a range of entries, whose values are the next ids or else the Strand's next. It returns the other ids.
func (w *chunkWriter) appendDataPage(dst []byte, s *columnar.Strand, ids []int32, from, to int) (_ []byte, _ []int32, err error) {
	header := spec.DataPageHeader{NumValues: int32(to - from), DefinitionLevelEncoding: spec.RLE, RepetitionLevelEncoding: spec.RLE}
	w.body = w.body[:0]
	w.addLevels(w.repetitions, from, to, w.leaf.Repeats)
	w.addLevels(w.definitions, from, to, w.leaf.Defined)
	count := to - from
	for i := from; i < to && len(w.definitions) > 0; i++ {
		if w.definitions[i] != w.leaf.Defined {
			count--
		}
	}
	if ids != nil {
		var used int32
		for _, id := range ids[:count] {
			used |= id
		}
		width := levelWidth(used | 1)
		w.body, ids, header.Encoding = appendHybrid(append(w.body, byte(width)), ids[:count], width), ids[count:], spec.RLEDictionary
	} else {
		taken := s.Take(count)
		if w.body, err = w.appendValues(w.body, &taken); err != nil {
			return dst, nil, err
		}
	}
	dst, err = w.appendPage(dst, spec.PageHeader{Type: spec.DataPage, DataPageHeader: thrift.New(header)})
	return dst, ids, err
}

func (w *chunkWriter) addLevels(levels []int32, from, to int, most int32) {
	if most == 0 {
		return
	}
	if len(levels) > 0 {
		levels = levels[from:to]
	}
	start := len(w.body)
	w.body = appendLevels(append(w.body, 0, 0, 0, 0), levels, to-from, most)
	binary.LittleEndian.PutUint32(w.body[start:], uint32(len(w.body)-start-4))
}

// appendValues turns a Strand's values into those that are stored, takes them into the bounds, and appends them as PLAIN.
func (w *chunkWriter) appendValues(dst []byte, v *columnar.Vector) ([]byte, error) {
	if f := &w.field; f.Unit == table.Seconds && f.Type >= table.Instant && f.Type <= table.LocalTime {
		for i, seconds := range v.Words {
			v.Words[i] *= 1000
			if v.Words[i]/1000 != seconds {
				return dst, table.Errorf(table.BadData, "the time %d is past the range of milliseconds", seconds)
			}
		}
	}
	for i := 0; i < len(v.Spans) && w.leaf.Type == spec.FixedLenByteArray; i++ {
		slices.Reverse(v.Bytes(i))
	}
	w.bounds.add(v)
	if w.leaf.Width == 4 {
		if err := columnar.Narrow(v.Words, w.field.Type); err != nil {
			return dst, err
		}
	}
	return w.leaf.appendPlain(dst, v), nil
}

// appendPage appends the body as a page.
func (w *chunkWriter) appendPage(dst []byte, header spec.PageHeader) ([]byte, error) {
	w.compressed = w.compressor.EncodeAll(w.body, w.compressed[:0])
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(w.body)), int32(len(w.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(w.compressed))
	encoded, err := thrift.Marshal(protocol, &header)
	w.meta.TotalUncompressedSize += int64(len(encoded) + len(w.body))
	return append(append(dst, encoded...), w.compressed...), err
}
