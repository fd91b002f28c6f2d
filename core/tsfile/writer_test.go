package tsfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestBloomHashAgreesWithJava(t *testing.T) {
	for key, want := range map[string][2]int32{
		"t.a.s1": {-963812100, -1293658430},
		"root.db1.Datang.hebei.1001.1.temperature": {-1912728762, -1229666115},
		"t.河北.温度":                                  {-1127750764, -1732728500},
	} {
		if got := [2]int32{bloomHash([]byte(key), 5, true), bloomHash([]byte(key), 7, true)}; got != want {
			t.Errorf("%s: got %v, want %v", key, got, want)
		}
	}
}

func TestTreeDevice(t *testing.T) {
	for path, want := range map[string]DeviceID{
		"root.a":            Device("root", "a"),
		"root.a.b":          Device("root.a", "b"),
		"root.a.b.c.d":      Device("root.a.b", "c", "d"),
		"root.`a.b`.`c``.`": Device("root.`a.b`", "`c``.`"),
	} {
		if got := TreeDevice(path); !slices.Equal(got, want) {
			t.Errorf("%s: got %#v", path, got)
		}
	}
}

func TestDevicesSortAsInJava(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	letters := []string{"", "\x00", "\x01", "\x02", "a", ".", "é", "河", "\uE000", "，", "😀"}
	text := func() string { return letters[rng.IntN(len(letters))] + letters[rng.IntN(len(letters))] }
	device := func() DeviceID {
		id := Device("t")
		for range rng.IntN(3) {
			id = append(id, []Segment{{Null: true}, {Text: "a"}, {Text: text()}}[rng.IntN(3)])
		}
		return id.Trim()
	}
	for range 20_000 {
		x, y := text(), text()
		if got, want := CompareNames(x, y), slices.Compare(utf16.Encode([]rune(x)), utf16.Encode([]rune(y))); got != want {
			t.Fatalf("CompareNames(%q, %q) = %d", x, y, got)
		}
		a, b := device(), device()
		if got := bytes.Compare(firstPart(appendDeviceParts(nil, a, 2)), firstPart(appendDeviceParts(nil, b, 2))); got != a.Compare(b) {
			t.Fatalf("the keys of %#v and %#v compare as %d", a, b, got)
		}
	}
}

func TestStatisticsLeaveOutNullsAndNaN(t *testing.T) {
	nan, null := math.NaN(), []bool{false, false, true, false, false}
	texts := Column{Type: String, Null: null, Data: []byte("mé" + "a" + "z"), Ends: []uint32{1, 3, 3, 4, 5}}
	value := func(text string) Value { return Value{Bytes: []byte(text)} }
	for _, tc := range []struct {
		column Column
		want   Statistics
	}{
		{Column{Type: Boolean, Null: null, Ints: []int64{1, 0, 1, 1, 0}}, Statistics{First: Value{Int: 1}, IntSum: 2}},
		{Column{Type: Int32, Null: null, Ints: []int64{3, -4, 99, 8, 1}}, Statistics{Min: Value{Int: -4}, Max: Value{Int: 8}, First: Value{Int: 3}, Last: Value{Int: 1}, IntSum: 8}},
		{Column{Type: Int64, Null: null, Ints: []int64{1 << 62, 1 << 62, 0, 1 << 62, 5}}, Statistics{Min: Value{Int: 5}, Max: Value{Int: 1 << 62}, First: Value{Int: 1 << 62}, Last: Value{Int: 5}, Sum: 3 << 62}},
		{Column{Type: Float, Null: null, Floats: []float64{nan, nan, 0, 2.5, 1}}, Statistics{Min: Value{Float: 1}, Max: Value{Float: 2.5}, First: Value{Float: nan}, Last: Value{Float: 1}, Sum: nan}},
		{texts, Statistics{Min: value("a"), Max: value("é"), First: value("m"), Last: value("z")}},
	} {
		kind := tc.column.Type
		tc.want.Count, tc.want.Start, tc.want.End = 4, 10, 50
		want := appendStatistics(nil, &tc.want, kind)
		for _, pageEnds := range [][]int{{5}, {2, 3, 5}, {1, 2, 3, 4, 5}} {
			got := new(chunkEncoder).load(NewField("f", kind), &tc.column, []int64{10, 20, 30, 40, 50}, pageEnds, true)
			if !bytes.Equal(appendStatistics(nil, &got, kind), want) {
				t.Errorf("%v in pages %v: got %+v", kind, pageEnds, got)
			}
		}
		if again := rereadStatistics(want, kind); !bytes.Equal(appendStatistics(nil, &again, kind), want) {
			t.Errorf("%v is reread as %+v", kind, again)
		}
	}
}

func TestFloatsAreNeverScaled(t *testing.T) {
	decimals := Column{Type: Double}
	for i := range 500 {
		decimals.Floats = append(decimals.Floats, float64(10_000+i)/100)
	}
	for _, asked := range []Encoding{TS2Diff, RLE, Smallest} {
		for _, whole := range []bool{false, true} {
			schema := NewTree(Field{"v", Double, asked, SmallestCompression})
			r := openBytes(t, fileOf(t, func(w *Writer) error {
				return w.WriteGroup(schema, Group{Device: TreeDevice("root.a.b"), Times: risingTimes(0, 500), Columns: []Column{decimals}, Whole: whole})
			}))
			for device, err := range r.Devices(r.Tables()[0], nil) {
				if err != nil {
					t.Fatal(err)
				}
				for chunk, err := range r.Chunks(device.Series[1]) {
					if err != nil || isScaled(chunk.Encoding) || chunk.Compression != Zstd {
						t.Errorf("for %v: got %+v, %v", asked, chunk, err)
					}
				}
			}
		}
	}
}

func TestStatisticsHoldALongTextOnce(t *testing.T) {
	long, other := Value{Bytes: bytes.Repeat([]byte("x"), 5000)}, Value{Bytes: []byte("a")}
	s := Statistics{Count: 2, End: 1, First: long, Last: other, Min: other, Max: long}
	packed := packStatistics(nil, &s, String)
	var unpacked []byte
	unpackStatistics(packed, String, func(stretch []byte) { unpacked = append(unpacked, stretch...) })
	if len(packed) > 5100 || !bytes.Equal(unpacked, appendStatistics(nil, &s, String)) {
		t.Errorf("%d bytes unpack to %d", len(packed), len(unpacked))
	}
}

func TestSparseTablesGrowWithTheirValues(t *testing.T) {
	size := func(devices int) int {
		schema, columns := NewTable("t", []string{"k"}), make([]Column, devices)
		for i := range columns {
			schema.Fields = append(schema.Fields, NewField(fmt.Sprint("f", i), Int64))
			columns[i] = Column{Type: Int64, Ints: []int64{int64(i)}, Null: []bool{true}}
		}
		file := fileOf(t, func(w *Writer) (err error) {
			for i := range columns {
				columns[i].Null[0] = false
				err = cmp.Or(err, w.WriteGroup(schema, Group{Device: Device("t", fmt.Sprint(i)), Times: []int64{1}, Columns: columns, Whole: true}))
				columns[i].Null[0] = true
			}
			return err
		})
		for _, row := range scanRows(t, openBytes(t, file), Query{}, 1000, 1000) {
			if len(row) != 3 || row["f"+row["k"]] != row["k"] {
				t.Fatalf("got %v", row)
			}
		}
		return len(file)
	}
	if small, large := size(50), size(500); large > 12*small {
		t.Errorf("ten times the devices take %d bytes for %d", large, small)
	}
}

func TestWriterRefusals(t *testing.T) {
	field := NewField("f", Int32)
	table, tree, device := NewTable("t", []string{"k"}, field), NewTree(field), Device("t", "a")
	write := func(w *Writer, schema *Schema, id DeviceID, times ...int64) error {
		return w.Write(schema, id, times, Column{Type: Int32, Ints: times})
	}
	for want, breach := range map[string]func(w *Writer) error{
		`the table name "T" is not lower-case UTF-8`:                  func(w *Writer) error { return w.Declare(NewTable("T", nil)) },
		`the column name "K" is not in lower case`:                    func(w *Writer) error { return w.Declare(NewTable("t", []string{"K"})) },
		`two columns are named "f"`:                                   func(w *Writer) error { return w.Declare(NewTree(field, field)) },
		`the TEXT field "f" cannot be encoded as GORILLA`:             func(w *Writer) error { return w.Declare(NewTree(Field{"f", Text, Gorilla, LZ4})) },
		`the table "t" has two schemas`:                               func(w *Writer) error { return cmp.Or(w.Declare(table), w.Declare(NewTable("t", nil))) },
		`a file cannot hold both tables and tree devices`:             func(w *Writer) error { return cmp.Or(w.Declare(table), w.Declare(tree)) },
		`device "u.a": its ID does not fit the table "t" with 1 tags`: func(w *Writer) error { return write(w, table, Device("u", "a"), 1) },
		`device "t.a": the time 2 follows 2, but times must rise`:     func(w *Writer) error { return write(w, table, device, 2, 2) },
		`device "t.a": row 1 of the field "f" is not a valid INT32`:   func(w *Writer) error { return write(w, table, device, 1, 1<<31) },
		`device "t.a": the field "f" needs 1 rows of INT32`:           func(w *Writer) error { return w.Write(table, device, []int64{1}, Column{Type: Int32}) },
		`device "t.a": the time 3 follows 5, but times must rise`: func(w *Writer) error {
			return cmp.Or(write(w, table, device, 1, 5), write(w, table, Device("t", "b"), 1), write(w, table, device, 3), w.Close())
		},
		`device "root.a": it was written with two schemas`: func(w *Writer) error {
			return cmp.Or(write(w, tree, TreeDevice("root.a"), 1), write(w, NewTree(field), TreeDevice("root.a"), 2), w.Close())
		},
		`the Writer is closed`: func(w *Writer) error { return cmp.Or(w.Close(), write(w, table, device, 1)) },
	} {
		if err := breach(NewWriter(io.Discard, nil)); fmt.Sprint(err) != "tsfile: "+want {
			t.Errorf("got %v\nwant tsfile: %s", err, want)
		}
	}
}

// Past 256×256 children an index has three levels.
func TestWriterIndexIsTheSameThroughScratch(t *testing.T) {
	const count = indexDegree*indexDegree + 1
	one, fields := Column{Type: Boolean, Ints: []int64{1}}, make([]Field, count)
	for i := range fields {
		fields[i] = Field{Name: fmt.Sprint("f", i), Type: Boolean}
	}
	tall, wide := NewTable("tall", []string{"k"}, fields[0]), NewTable("wide", nil, fields...)
	write := func(options *Options) []byte {
		var file bytes.Buffer
		w := NewWriter(&file, options)
		err := w.Write(wide, Device("wide"), []int64{1}, slices.Repeat([]Column{one}, count)...)
		for i := range count {
			err = cmp.Or(err, w.Write(tall, Device("tall", fmt.Sprint(i*7919%count)), []int64{1}, one))
		}
		if err = cmp.Or(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	folder, made := t.TempDir(), 0
	file := write(&Options{Memory: 1 << 20, Scratch: func() (ScratchFile, error) {
		made++
		return os.CreateTemp(folder, "")
	}})
	if made == 0 || !bytes.Equal(file, write(nil)) {
		t.Errorf("with %d scratch files, the file differs", made)
	}
	r, got := openBytes(t, file), map[string]int{}
	for _, table := range r.Tables() {
		var previous DeviceID
		for device, err := range r.Devices(table, nil) {
			if err != nil || device.ID.Compare(previous) <= 0 {
				t.Fatalf("after %v: %v, %v", previous, device, err)
			}
			previous = device.ID
			got[device.ID[0].Text] += len(device.Series)
		}
	}
	if want := map[string]int{"tall": 2 * count, "wide": 1 + count}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v series, want %v", got, want)
	}
}

type limitedWriter int

func (left *limitedWriter) Write(p []byte) (int, error) {
	*left -= limitedWriter(len(p))
	if *left < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestWriterReportsAFailedWrite(t *testing.T) {
	schema, text := NewTree(Field{Name: "f", Type: Text}), Column{}
	text.Reset(Text)
	text.AppendBytes([]byte(strings.Repeat("x", 300_000)))
	for _, room := range []limitedWriter{0, 400_000, 900_000} {
		w := NewWriter(&room, nil)
		_ = w.Write(schema, TreeDevice("root.a"), []int64{1}, text)
		if err := w.Close(); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}
