package tsfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// expectRowsOrRefusal reads a file that may be damaged. Nothing carries a checksum,
// so damage may also pass for other values.
func expectRowsOrRefusal(t *testing.T, data []byte) {
	t.Helper()
	_, err := countRows(bytes.NewReader(data), len(data), Query{})
	if err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrUnreadable) && !errors.Is(err, ErrNotTsFile) {
		t.Fatalf("unexpected kind of error: %v", err)
	}
}

func TestReadRefusesEveryTruncation(t *testing.T) {
	for _, name := range []string{"v4-compression-zstd", "v4-table-all-types", "v3-tree"} {
		data := mustRead(t, apacheFolder+name+".tsfile")
		for size := range data {
			want := "the TsFile is damaged: its end is missing, so it was cut short or is still being written"
			if size <= len(Magic) {
				want = "this is not a TsFile"
			}
			if _, err := Open(bytes.NewReader(data[:size]), int64(size)); err == nil || err.Error() != want {
				t.Fatalf("%s cut at %d: got %v", name, size, err)
			}
		}
	}
}

func TestReadSurvivesChangedBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range tsFilesIn(t, apacheFolder) {
		data := mustRead(t, path)
		for range min(600, 4_000_000/len(data)) {
			at := random.IntN(len(data))
			old := data[at]
			data[at] = []byte{0, 0xFF, 0x7F, old ^ 1<<random.IntN(8)}[random.IntN(4)]
			expectRowsOrRefusal(t, data)
			data[at] = old
		}
	}
}

// Only a sum's rounding can hide a changed number.
func TestReadRefusesPagesThatMissTheirStatistics(t *testing.T) {
	const rows = 40
	schema := NewTable("t", []string{"k"}, Field{"n", Int32, Plain, Uncompressed}, Field{"v", Double, Plain, Uncompressed}, Field{"on", Boolean, Plain, Uncompressed})
	schema.TimeCompression = Uncompressed
	columns := []Column{{Type: Int32}, {Type: Double}, {Type: Boolean}}
	for i := range int64(rows) {
		columns[0].Ints, columns[1].Floats, columns[2].Ints = append(columns[0].Ints, i*i), append(columns[1].Floats, 20+float64(i)/7), append(columns[2].Ints, i%2)
	}
	file := fileOf(t, func(w *Writer) error { return w.Write(schema, Device("t", "north"), risingTimes(0, rows), columns...) })
	want, unnoticed, bits := scanRows(t, openBytes(t, file), Query{}, 100, 100), 0, 8*int(openBytes(t, file).dataEnd)
	for bit := range bits {
		file[bit/8] ^= 1 << (bit % 8)
		_, err := countRows(bytes.NewReader(file), len(file), Query{})
		if err == nil && !slices.EqualFunc(scanRows(t, openBytes(t, file), Query{}, 100, 100), want, maps.Equal) {
			unnoticed++
		}
		if errors.Is(err, ErrStatistics) {
			if n, err := countRows(bytes.NewReader(file), len(file), Query{Unchecked: true}); errors.Is(err, ErrStatistics) || err == nil && n != rows {
				t.Fatalf("bit %d, unchecked: %d rows, %v", bit, n, err)
			}
		}
		file[bit/8] ^= 1 << (bit % 8)
	}
	if lastBits := 6 * rows; unnoticed > lastBits {
		t.Errorf("%d of %d flipped bits changed the rows unnoticed", unnoticed, bits)
	}
	file[bytes.LastIndex(file, []byte("north"))] = 'f'
	if _, err := countRows(bytes.NewReader(file), len(file), Query{}); !errors.Is(err, ErrDamaged) {
		t.Errorf("for another tag in the index, got %v", err)
	}
}

func TestReadRefusals(t *testing.T) {
	// The only chunk's header is: marker, 02 'v', size, type, compression, encoding.
	schema := NewTree(Field{Name: "v", Type: Double})
	schema.Unaligned = true
	file := fileOf(t, func(w *Writer) error {
		return w.Write(schema, TreeDevice("root.d"), []int64{1}, Column{Type: Double, Floats: []float64{1.5}})
	})
	chunk := bytes.Index(file, []byte{markerOnePageChunk, 2, 'v'})
	for _, tc := range []struct {
		name string
		at   int
		put  string
		want string
	}{
		{"another format", 0, "PK", "this is not a TsFile"},
		{"version 2", 6, "000002", "the TsFile cannot be read: it has version 1 or 2, and only versions 3 and 4 are supported"},
		{"version 5", 6, "\x05", "the TsFile cannot be read: it has version 5, and only versions 3 and 4 are supported"},
		{"encrypted", bytes.Index(file, []byte("encryptLevel")) + len("encryptLevel") + 1, "2", "the TsFile cannot be read: it is encrypted"},
		{"LZO", chunk + 5, "\x03", "the TsFile cannot be read: the compression LZO is not supported"},
		{"CAMEL", chunk + 6, "\x0e", "the TsFile cannot be read: the encoding CAMEL is not supported for DOUBLE"},
		{"another chunk", chunk + 2, "w", `the TsFile is damaged at byte 16: the index expects a chunk of "v" here`},
		{"false compression", chunk + 5, "\x02", "the TsFile is damaged at byte 25: a page is not valid GZIP data of its stated size"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			data := slices.Clone(file)
			copy(data[tc.at:], tc.put)
			if _, err := countRows(bytes.NewReader(data), len(data), Query{}); err == nil || err.Error() != tc.want {
				t.Errorf("got %v, want %s", err, tc.want)
			}
		})
	}
}

func TestReadRefusesALoopInTheIndex(t *testing.T) {
	const start = len(Magic) + 2
	appendNode := func(dst []byte, end int) []byte {
		dst = binary.BigEndian.AppendUint64(appendVarString(append(dst, 1), "root.d"), uint64(start))
		return append(binary.BigEndian.AppendUint64(dst, uint64(end)), nodeInternalDevice)
	}
	node := appendNode(nil, start+len(appendNode(nil, 0)))
	metadata := binary.BigEndian.AppendUint64(slices.Clone(node), uint64(start-1))
	data := slices.Concat([]byte(Magic+"\x03\x02"), node, metadata, binary.BigEndian.AppendUint32(nil, uint32(len(metadata))), []byte(Magic))
	const want = "the TsFile is damaged at byte 8: the index loops or overlaps itself"
	if _, err := countRows(bytes.NewReader(data), len(data), Query{}); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReadKeepsFailedReadsApartFromDamage(t *testing.T) {
	for failure, want := range map[error]error{io.ErrClosedPipe: io.ErrClosedPipe, io.EOF: io.ErrUnexpectedEOF} {
		if _, err := Open(&countedFile{err: failure}, 100); !errors.Is(err, want) || errors.Is(err, ErrDamaged) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestReadRefusesRLBEFloatsThatMissTheirStatistics(t *testing.T) {
	// A block of one 7-bit value, 0x7F.
	data := []byte{0, 0, 0, 1, 0b000111_11, 0b1111111_0}
	page := piecePage{storedPage: storedPage{summary: summary{count: 1, last: 0x7F}, kind: Float, encoding: RLBE}}
	var decoder valueDecoder
	if err := decoder.values(new(Column), &page, data); err != nil {
		t.Fatal(err)
	}
	page.last++
	const want = "the TsFile cannot be read: its floats have the inexact form of RLBE from before TsFile 2.1"
	if err := decoder.values(new(Column), &page, data); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzReadFile(f *testing.F) {
	for _, path := range tsFilesIn(f, apacheFolder) {
		if data := mustRead(f, path); len(data) < 30_000 {
			f.Add(data)
		}
	}
	f.Fuzz(expectRowsOrRefusal)
}

// FuzzDecodeValues reaches the encodings, which compression hides from FuzzReadFile.
func FuzzDecodeValues(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for kind := range byte(String) + 1 {
		for encoding := range byte(RLBE) + 1 {
			data := make([]byte, random.IntN(60))
			for i := range data {
				data[i] = byte(random.Uint32() >> random.IntN(40))
			}
			f.Add(kind, encoding, uint16(random.IntN(20)), data)
		}
	}
	f.Fuzz(func(t *testing.T, kind, encoding byte, count uint16, data []byte) {
		page := piecePage{storedPage: storedPage{summary: summary{count: 1 + int(count)}, kind: Type(kind), encoding: Encoding(encoding)}}
		var column Column
		if err := new(valueDecoder).values(&column, &page, data); err == nil && column.Len() != page.count {
			t.Errorf("got %d values, want %d", column.Len(), page.count)
		}
	})
}
