package tsfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Entries of a .mods2 file that IoTDB 2.0.12 wrote: the field g of the table t is dropped,
// and time 1 is deleted from the devices with no tag and with the tag k.
const serverMods = "\x00\x80\x00\x00\x00\x00\x00\x00\x00\x7f\xff\xff\xff\xff\xff\xff\xff\x02t\x00\x02\x02g" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01\x02t\x04\x04\x01\x02t\x02\x02t\x02k\x00"

func layerOf(data []byte, deletions ...Deletion) Layer {
	return Layer{File: bytes.NewReader(data), Size: int64(len(data)), Deletions: deletions}
}

func openLayers(t testing.TB, layers ...Layer) *Reader {
	t.Helper()
	r, err := OpenLayers(layers)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func ints(t Type, values ...int64) Column { return Column{Type: t, Ints: values} }

func TestLayersApplyAServersDeletions(t *testing.T) {
	schema := NewTable("t", []string{"a"}, NewField("g", Int64), NewField("v", Int32))
	old := fileOf(t, func(w *Writer) (err error) {
		for _, id := range []DeviceID{Device("t"), Device("t", "k"), Device("t", "other")} {
			err = cmp.Or(err, w.Write(schema, id, []int64{1, 2}, ints(Int64, 7, 7), ints(Int32, 1, 2)))
		}
		return err
	})
	altered := fileOf(t, func(w *Writer) error {
		return w.Write(NewTable("t", []string{"a", "b"}, NewField("v", Double)), Device("t", "k"), []int64{3}, Column{Type: Double, Floats: []float64{0.5}})
	})
	deletions, err := ParseMods2([]byte(serverMods))
	if err != nil {
		t.Fatal(err)
	}
	r := openLayers(t, layerOf(old, deletions...), layerOf(altered))
	got := fmt.Sprint(r.Tables()[0].Tags, r.Tables()[0].Fields, scanRows(t, r, Query{}, 100, 100))
	if want := "[a b] [{v DOUBLE}] [map[time:2 v:2] map[a:k time:2 v:2] map[a:k time:3 v:0.5] map[a:other time:1 v:1] map[a:other time:2 v:2]]"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestParseMods2RefusesAnEntryCutShort(t *testing.T) {
	second := strings.Index(serverMods, "g") + 1
	for size := 1; size < len(serverMods); size++ {
		if _, err := ParseMods2([]byte(serverMods[:size])); errors.Is(err, ErrDeletions) != (size != second) {
			t.Errorf("cut at %d: got %v", size, err)
		}
	}
}

func TestOldDeletionsSpareLaterChunks(t *testing.T) {
	schema := NewTree(NewField("`a,1`", Int64), NewField("b", Int64))
	file := fileOf(t, func(w *Writer) error {
		id := TreeDevice("root.d.e")
		return cmp.Or(w.Write(schema, id, []int64{1, 2}, ints(Int64, 1, 2), ints(Int64, 1, 2)), w.Write(schema, id, []int64{3, 4}, ints(Int64, 3, 4), ints(Int64, 3, 4)))
	})
	second := bytes.LastIndex(file[:openBytes(t, file).dataEnd], []byte("root.d"))
	deletions, err := ParseMods(fmt.Appendf(nil, "DELETION,root.d.e.`a,1`,%d,2,9\r\nDELETION,root.**.b,%d,3\n", second, len(file)))
	if err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(fmt.Sprint(scanRows(t, openLayers(t, layerOf(file, deletions...)), Query{}, 100, 100)), " device:root.d.e", "")
	if want := "[map[`a,1`:1 time:1] map[`a,1`:3 time:3] map[`a,1`:4 b:4 time:4]]"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	for _, text := range []string{"DELETION,root.d.e.b,5", "DE", "INSERTION,root.d.e.b,1,2,3"} {
		if _, err := ParseMods([]byte(text)); !errors.Is(err, ErrDeletions) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestPathPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"root.a.bc.s1": true, "root.a.*.s1": true, "root.*.s1": false, "root.**.s1": true, "root.**": true, "root.a.bc.**": true,
		"root.a.bc.s1.**": false, "root.**.**.s1": true, "root.**.**.**.s1": false, "root.a.b*.*1": true, "root.a.*b*c.s1": true,
		"root.a.b*c.s1": false, "root.a.bc*c*.s1": false, "root.a.bc": false, "root.**.a.bc.s1": false,
	} {
		index := newDeletionIndex([]Deletion{{pattern: SplitPath(pattern)}})
		if found := index.appendReaching(nil, TreeDevice("root.a.bc")); (len(found) == 1 && found[0].covers("s1")) != want {
			t.Errorf("%s: want %v", pattern, want)
		}
	}
}

func TestCastsToTextAsJavaDoes(t *testing.T) {
	c := Column{Type: Double, Floats: []float64{1, 1.5e10, 0.0001, 0.001, 1e7, -9999999.5, math.Copysign(0, -1), math.Inf(-1), 0}, Null: []bool{8: true}}
	c.cast(String)
	var got []string
	for row := range c.Len() {
		got = append(got, string(c.Bytes(row)))
	}
	if text, want := strings.Join(got, " "), "1.0 1.5E10 1.0E-4 0.001 1.0E7 -9999999.5 -0.0 -Infinity "; text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

// randomLayer writes some rows and deletions, and lays what remains over the rows so far.
func randomLayer(t *testing.T, rng *rand.Rand, model string, rows map[string]textRow) Layer {
	schema := NewTree(NewField("a", Int64), NewField("b", String))
	if model == "table" {
		schema = NewTable("t", []string{"k"}, schema.Fields...)
	}
	schema.Unaligned = model == "unaligned" || model == "mixed" && rng.IntN(2) == 0
	var mods []byte
	file := fileOf(t, func(w *Writer) (err error) {
		for _, device := range rng.Perm(3)[:1+rng.IntN(3)] {
			name, time := fmt.Sprint("d", device), rng.Int64N(400)
			id, key, field := TreeDevice("root.x."+name), textRow{"device": "root.x." + name}, []string{"a", "b", "*"}[rng.IntN(3)]
			start := time + rng.Int64N(200)
			end := start + rng.Int64N(100)
			entry := appendWord(appendWord(nil, start, 64), end, 64)
			if model == "table" {
				id, key = Device("t", name), textRow{"k": name}
				fields := slices.DeleteFunc([]string{field}, func(f string) bool { return f == "*" })
				mods = binary.AppendVarint(append(appendVarString(append(appendVarString(append(append(mods, 0), entry...), "t"), 2), name), 2), int64(len(fields)))
				for _, f := range fields {
					mods = appendVarString(mods, f)
				}
			} else {
				mods = appendVarString(append(append(mods, 1), entry...), "root.x."+name+"."+field)
			}
			for range 1 + rng.IntN(6) {
				var times []int64
				columns := []Column{{Type: Int64}, {Type: String}}
				for range 1 + rng.IntN(30) {
					time += 1 + rng.Int64N(4)
					value, place := rng.Int64N(1000), fmt.Sprint(name, 1e6+time)
					times, columns[0].Ints = append(times, time), append(columns[0].Ints, value)
					columns[1].AppendBytes(strconv.AppendInt(nil, value, 10))
					row, deleted := textRow{}, start <= time && time <= end
					for i, f := range schema.Fields {
						columns[i].Null = append(columns[i].Null, rng.IntN(3) == 0)
						if !columns[i].IsNull(len(times)-1) && (!deleted || field != "*" && field != f.Name) {
							row[f.Name] = fmt.Sprint(value)
						}
					}
					if len(row) > 0 || model == "table" && (!deleted || field != "*") {
						if rows[place] == nil {
							rows[place] = textRow{"time": fmt.Sprint(time)}
						}
						maps.Copy(rows[place], key)
						maps.Copy(rows[place], row)
					}
				}
				err = cmp.Or(err, w.Write(schema, id, times, columns...))
			}
		}
		return err
	})
	deletions, err := ParseMods2(mods)
	if err != nil {
		t.Fatal(err)
	}
	return layerOf(file, deletions...)
}

func TestLayersGiveEachFieldItsLastValue(t *testing.T) {
	for seed := range uint64(200) {
		rng, model, rows := rand.New(rand.NewPCG(seed, 5)), []string{"table", "aligned", "unaligned", "mixed"}[seed%4], map[string]textRow{}
		var layers []Layer
		for range 1 + rng.IntN(6) {
			layers = append(layers, randomLayer(t, rng, model, rows))
		}
		since := rng.Int64N(300)
		for _, q := range []Query{{}, {Since: &since, Until: new(since + 100)}} {
			var want []textRow
			for _, place := range slices.Sorted(maps.Keys(rows)) {
				if time := rows[place].time(); q.Since == nil || *q.Since <= time && time <= *q.Until {
					want = append(want, rows[place])
				}
			}
			got := scanRows(t, openLayers(t, layers...), q, []int{1, 200, 1 << 20}[rng.IntN(3)], 1+rng.IntN(100))
			if !slices.EqualFunc(got, want, maps.Equal) {
				t.Fatalf("seed %d: got %d rows, want %d\n%v\n%v", seed, len(got), len(want), got, want)
			}
		}
	}
}

// Version 3 orders its devices by their whole paths.
func TestLayersTakeApachesFilesTwice(t *testing.T) {
	for _, path := range tsFilesIn(t, apacheFolder) {
		data := mustRead(t, path)
		want := scanRows(t, openBytes(t, data), Query{}, 1000, 1000)
		expectRows(t, scanRows(t, openLayers(t, layerOf(data), layerOf(data)), Query{}, 1000, 1000), want)
	}
}

func TestLayersHandOutBoundedTasks(t *testing.T) {
	const rows = 200_000
	schema := NewTable("t", nil, Field{"v", Int64, Plain, Uncompressed})
	file := fileOf(t, func(w *Writer) error {
		return w.Write(schema, Device("t"), risingTimes(0, rows), ints(Int64, risingTimes(0, rows)...))
	})
	r := openLayers(t, layerOf(file), layerOf(file), layerOf(file))
	scanner, err := r.Scan(r.Tables()[0], Query{})
	if err != nil {
		t.Fatal(err)
	}
	total := 0
	for task, err := range untilEOF(func() ([]byte, error) { return scanner.AppendPages(nil, 1000) }) {
		total += len(task)
		if err != nil || len(task) > len(file)/4 {
			t.Fatalf("a task has %d bytes of a file of %d: %v", len(task), len(file), err)
		}
	}
	if total < 2*len(file) || total > 6*len(file) {
		t.Errorf("the tasks have %d bytes for three files of %d", total, len(file))
	}
}

func FuzzDeletions(f *testing.F) {
	f.Add([]byte(serverMods))
	f.Add([]byte("DELETION,root.**.s*,100,1,2\n"))
	table, tree := mustRead(f, apacheFolder+"v4-compression-zstd.tsfile"), mustRead(f, apacheFolder+"v4-encoding-zigzag.tsfile")
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, parse := range []func([]byte) ([]Deletion, error){ParseMods, ParseMods2} {
			deletions, err := parse(data)
			if err != nil && !errors.Is(err, ErrDeletions) {
				t.Fatal(err)
			}
			scanRows(t, openLayers(t, layerOf(table, deletions...)), Query{}, 100, 100)
			scanRows(t, openLayers(t, layerOf(tree, deletions...)), Query{}, 100, 100)
		}
	})
}
