package tsfile

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/oracle"
)

const apacheFolder = "../../testdata/tsfile/"

func mustRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func tsFilesIn(t testing.TB, folder string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(folder, "*.tsfile"))
	if len(paths) == 0 {
		t.Fatal("no TsFiles in", folder)
	}
	return paths
}

func openBytes(t testing.TB, data []byte) *Reader {
	t.Helper()
	r, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// textRow has each value that is not null, by column.
type textRow map[string]string

func cellText(c *Column, row int) string {
	switch {
	case c.Type == Blob:
		return fmt.Sprintf("0x%x", c.Bytes(row))
	case c.Type.IsBinary():
		return string(c.Bytes(row))
	case c.Type.IsFloat():
		return strconv.FormatFloat(c.Floats[row], 'g', -1, 64)
	case c.Type == Boolean:
		return strconv.FormatBool(c.Ints[row] == 1)
	case c.Type == Date:
		return fmt.Sprintf("%d-%02d-%02d", c.Ints[row]/10000, c.Ints[row]/100%100, c.Ints[row]%100)
	}
	return strconv.FormatInt(c.Ints[row], 10)
}

// scanRows reads the first table in tasks of so many cells and Frames of so many rows.
func scanRows(t testing.TB, r *Reader, q Query, cells, frameRows int) (rows []textRow) {
	t.Helper()
	table := r.Tables()[0]
	scanner, err := r.Scan(table, q)
	if err != nil {
		t.Fatal(err)
	}
	decoder := NewFrameDecoder(scanner.Fields(), table.IsTree())
	for pages, err := range untilEOF(func() ([]byte, error) { return scanner.AppendPages(nil, cells) }) {
		if err != nil {
			t.Fatal(err)
		}
		decoder.Reset(pages)
		for frame, err := range untilEOF(func() (*Frame, error) { return decoder.Next(frameRows) }) {
			if err != nil {
				t.Fatal(err)
			}
			rows = appendTextRows(rows, table, scanner.Fields(), frame)
		}
	}
	return rows
}

func appendTextRows(rows []textRow, table TableInfo, fields []FieldInfo, frame *Frame) []textRow {
	for _, device := range frame.Devices {
		for i := device.Start; i < device.End; i++ {
			row := textRow{"time": strconv.FormatInt(frame.Times[i], 10)}
			if table.IsTree() {
				row["device"] = device.ID.String()
			}
			for tag, name := range table.Tags {
				if 1+tag < len(device.ID) && !device.ID[1+tag].Null {
					row[name] = device.ID[1+tag].Text
				}
			}
			for f, field := range fields {
				if !frame.Fields[f].IsNull(i) {
					row[field.Name] = cellText(&frame.Fields[f], i)
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// parseRows reads the JSON Lines that Apache's code printed.
func parseRows(t testing.TB, lines []byte, fields []FieldInfo) (rows []textRow) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var members map[string]jsontext.Value
		if err := json.Unmarshal(line, &members); err != nil {
			t.Fatal(err)
		}
		row := textRow{}
		for name, value := range members {
			text, err := jsontext.AppendUnquote(nil, value)
			if err != nil {
				text = value
			}
			row[name] = string(text)
		}
		for _, field := range fields {
			if text, ok := row[field.Name]; ok && field.Type.IsFloat() {
				value, _ := strconv.ParseFloat(text, field.Type.Bits())
				row[field.Name] = strconv.FormatFloat(value, 'g', -1, 64)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (row textRow) time() int64 {
	time, _ := strconv.ParseInt(row["time"], 10, 64)
	return time
}

func (row textRow) key() string {
	return fmt.Sprintf("%q", []string{row["time"], row["device"], row["region"], row["site"], row["unit"]})
}

func expectRows(t testing.TB, got, want []textRow) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	wanted := map[string]textRow{}
	for _, row := range want {
		wanted[row.key()] = row
	}
	for _, row := range got {
		other := wanted[row.key()]
		delete(wanted, row.key())
		for name, value := range row {
			if text, ok := other[name]; !ok || text != value {
				t.Fatalf("row %s has %s = %q, want %q", row.key(), name, value, text)
			}
		}
		if len(row) != len(other) {
			t.Fatalf("got row %v, want %v", row, other)
		}
	}
}

// checkAgainstRows compares a file with the rows beside it, whole and by random queries.
func checkAgainstRows(t *testing.T, path string) {
	r := openBytes(t, mustRead(t, path))
	table := r.Tables()[0]
	fields, err := r.Fields(table, nil)
	if err != nil {
		t.Fatal(err)
	}
	all := parseRows(t, mustRead(t, strings.TrimSuffix(path, ".tsfile")+".jsonl"), fields)
	expectRows(t, scanRows(t, r, Query{}, 1<<17, 1024), all)

	random := rand.New(rand.NewPCG(1, uint64(len(all))))
	for range 8 {
		a, b := all[random.IntN(len(all))].time(), all[random.IntN(len(all))].time()
		q := Query{Since: new(min(a, b)), Until: new(max(a, b)), Fields: []FieldInfo{}}
		kept := append([]string{"time", "device"}, table.Tags...)
		for _, i := range random.Perm(len(fields))[:1+random.IntN(min(len(fields), 4))] {
			q.Fields, kept = append(q.Fields, fields[i]), append(kept, fields[i].Name)
		}
		var want []textRow
		for _, row := range all {
			part := textRow{}
			for _, name := range kept {
				if value, ok := row[name]; ok {
					part[name] = value
				}
			}
			if *q.Since <= row.time() && row.time() <= *q.Until && (!table.IsTree() || len(part) > 2) {
				want = append(want, part)
			}
		}
		expectRows(t, scanRows(t, r, q, 1+random.IntN(500), 1+random.IntN(50)), want)
	}
}

func checkFolderAgainstRows(t *testing.T, folder string) {
	for _, path := range tsFilesIn(t, folder) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkAgainstRows(t, path) })
	}
}

func TestReadApacheFiles(t *testing.T) { checkFolderAgainstRows(t, apacheFolder) }

func TestReadRandomTablesFromJava(t *testing.T) {
	folder := t.TempDir()
	oracle.Java(t, "TsFileRandom", nil, folder, "1", "6")
	checkFolderAgainstRows(t, folder)
}

func TestReadRandomTablesFromPython(t *testing.T) {
	folder := t.TempDir()
	oracle.Python(t, "tsfile_write.py", nil, folder)
	checkFolderAgainstRows(t, folder)
}

// countedFile counts the reads of a file, and fails them all if it has an error.
type countedFile struct {
	data         []byte
	calls, bytes int
	err          error
}

func (f *countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.calls++
	if f.err != nil {
		return 0, f.err
	}
	f.bytes += len(p)
	return bytes.NewReader(f.data).ReadAt(p, offset)
}

// countRows reads every table to its end.
func countRows(file io.ReaderAt, size int, q Query) (rows int, err error) {
	r, err := Open(file, int64(size))
	if err != nil {
		return 0, err
	}
	for _, table := range r.Tables() {
		scanner, err := r.Scan(table, q)
		if err != nil {
			return rows, err
		}
		for frame, err := range scanner.Frames() {
			if err != nil {
				return rows, err
			}
			for i := range frame.Fields {
				if c := &frame.Fields[i]; c.Len() != len(frame.Times) || len(c.Null) != 0 && len(c.Null) != c.Len() {
					return rows, errors.New("a Frame's columns differ in length")
				}
			}
			rows += len(frame.Times)
		}
	}
	return rows, nil
}

// fileOf returns what write gives a Writer.
func fileOf(t testing.TB, write func(w *Writer) error) []byte {
	t.Helper()
	var out bytes.Buffer
	w := NewWriter(&out, nil)
	if err := errors.Join(write(w), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func risingTimes(first int64, count int) []int64 {
	times := make([]int64, count)
	for i := range times {
		times[i] = first + int64(i)
	}
	return times
}

func TestReadManySmallDevicesInFewReads(t *testing.T) {
	const devices = 70_000 // three levels of index
	schema := NewTable("t", []string{"id"}, NewField("v", Int64))
	file := &countedFile{data: fileOf(t, func(w *Writer) (err error) {
		for i := 0; i < devices && err == nil; i++ {
			err = w.Write(schema, Device("t", strconv.Itoa(i)), []int64{1}, Column{Type: Int64, Ints: []int64{7}})
		}
		return err
	})}
	if rows, err := countRows(file, len(file.data), Query{}); rows != devices || err != nil {
		t.Fatalf("got %d rows and %v", rows, err)
	}
	if most := len(file.data) / (128 << 10); file.calls > most {
		t.Errorf("%d bytes took %d reads, want at most %d", len(file.data), file.calls, most)
	}
}

func TestReadSkipsByStatistics(t *testing.T) {
	for _, unaligned := range []bool{false, true} {
		const flushes, rows = 30, 100_000
		schema := NewTree(Field{Name: "v", Type: Int64})
		schema.Unaligned = unaligned
		file := &countedFile{data: fileOf(t, func(w *Writer) (err error) {
			for i := int64(0); i < flushes && err == nil; i++ {
				times := risingTimes(i*rows, rows)
				err = w.Write(schema, TreeDevice("root.d"), times, Column{Type: Int64, Ints: times})
			}
			return err
		})}
		got, err := countRows(file, len(file.data), Query{Since: new(int64(1_500_000)), Until: new(int64(1_500_009))})
		if got != 10 || err != nil || file.bytes > len(file.data)/4 {
			t.Errorf("got %d rows and %v from %d of %d bytes", got, err, file.bytes, len(file.data))
		}
		// The file is larger than the cache, whose slots are then used again.
		if got, err := countRows(file, len(file.data), Query{}); got != flushes*rows || err != nil {
			t.Errorf("got %d rows and %v", got, err)
		}
	}
}

func TestReadWidePagesInParts(t *testing.T) {
	const fields, rows = 300, 9000
	times := risingTimes(math.MaxInt64-rows+1, rows)
	schema, columns := NewTable("t", nil), make([]Column, fields)
	for i := range columns {
		schema.Fields = append(schema.Fields, NewField("v"+strconv.Itoa(i), Int64))
		columns[i] = Column{Type: Int64, Ints: times}
	}
	r := openBytes(t, fileOf(t, func(w *Writer) error { return w.Write(schema, Device("t"), times, columns...) }))
	scanner, err := r.Scan(r.Tables()[0], Query{})
	if err != nil {
		t.Fatal(err)
	}
	var got []int64
	for frame, err := range scanner.Frames() {
		if err != nil || !slices.Equal(frame.Fields[fields-1].Ints, frame.Times) {
			t.Fatalf("after %d rows: values differ from their times, or %v", len(got), err)
		}
		got = append(got, frame.Times...)
	}
	if !slices.Equal(got, times) {
		t.Errorf("got %d times, which differ from the %d written", len(got), rows)
	}
}

func TestReadMergesStaggeredSeriesOnce(t *testing.T) {
	const span = 60_000
	steps := []int64{2, 3, 7, 5000}
	times, schema := risingTimes(0, span), NewTree()
	schema.Unaligned = true
	var columns []Column
	for _, step := range steps {
		column := Column{Type: Int64, Ints: times}
		for _, time := range times {
			column.Null = append(column.Null, time%step != 0)
		}
		schema.Fields, columns = append(schema.Fields, NewField("by"+strconv.FormatInt(step, 10), Int64)), append(columns, column)
	}
	data := fileOf(t, func(w *Writer) error { return w.Write(schema, TreeDevice("root.d"), times, columns...) })
	var want []textRow
	for time := range int64(span) {
		row := textRow{"time": strconv.FormatInt(time, 10), "device": "root.d"}
		for _, step := range steps {
			if time%step == 0 {
				row["by"+strconv.FormatInt(step, 10)] = row["time"]
			}
		}
		if len(row) > 2 {
			want = append(want, row)
		}
	}
	got := scanRows(t, openBytes(t, data), Query{}, 1, 100)
	expectRows(t, got, want)
	if !slices.IsSortedFunc(got, func(a, b textRow) int { return int(a.time() - b.time()) }) {
		t.Error("the rows are not in time order")
	}
}

func TestReadCutsSparseStretchesIntoParts(t *testing.T) {
	// Each row has a value in one series alone.
	const series, rows = 400, 48_000
	times, schema, columns := risingTimes(0, rows), NewTree(), make([]Column, series)
	schema.Unaligned = true
	for i := range columns {
		schema.Fields = append(schema.Fields, NewField(fmt.Sprintf("v%03d", i), Int64))
		columns[i] = Column{Type: Int64, Ints: times, Null: slices.Repeat([]bool{true}, rows)}
		for row := i; row < rows; row += series {
			columns[i].Null[row] = false
		}
	}
	r := openBytes(t, fileOf(t, func(w *Writer) error { return w.Write(schema, TreeDevice("root.d"), times, columns...) }))
	scanner, err := r.Scan(r.Tables()[0], Query{})
	if err != nil {
		t.Fatal(err)
	}
	decoder, next := NewFrameDecoder(scanner.Fields(), true), int64(0)
	for pages, err := range untilEOF(func() ([]byte, error) { return scanner.AppendPages(nil, 1<<17) }) {
		if err != nil {
			t.Fatal(err)
		}
		decoder.Reset(pages)
		frame, err := decoder.Next(rows)
		if err != nil || len(frame.Times)*series > 2*maxPieceCells {
			t.Fatalf("at row %d: a task of too many cells, or %v", next, err)
		}
		for row, time := range frame.Times {
			if value := frame.Fields[time%series].Ints[row]; time != next || value != next {
				t.Fatalf("row %d has the time %d and the value %d", next, time, value)
			}
			next++
		}
	}
	if next != rows {
		t.Errorf("got %d rows, want %d", next, rows)
	}
}
