package series

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"io"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

func archiveOfBytes(t testing.TB, data []byte) *Archive {
	t.Helper()
	archive, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// storedDevice is a device's rows, at the times 1, 2, 3 and so on unless given.
type storedDevice struct {
	schema  *tsfile.Schema
	id      tsfile.DeviceID
	columns []tsfile.Column
	times   []int64
}

func archiveOf(t testing.TB, devices ...storedDevice) *Archive {
	t.Helper()
	var file bytes.Buffer
	w := tsfile.NewWriter(&file, nil)
	for _, device := range devices {
		for len(device.times) < device.columns[0].Len() {
			device.times = append(device.times, int64(len(device.times)+1))
		}
		if err := w.Write(device.schema, device.id, device.times, device.columns...); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return archiveOfBytes(t, file.Bytes())
}

func storedInts(t tsfile.Type, values ...int64) tsfile.Column {
	return tsfile.Column{Type: t, Ints: values}
}

func storedTexts(t tsfile.Type, values ...string) tsfile.Column {
	column := tsfile.Column{Type: t}
	for _, value := range values {
		column.AppendBytes([]byte(value))
	}
	return column
}

// eachBatch decodes a Scan with a Shape that has been through JSON.
func eachBatch(t testing.TB, scan *Scan, visit func(*table.Batch)) {
	t.Helper()
	var shape Shape
	text, err := json.Marshal(scan.Shape())
	if err := errors.Join(err, json.Unmarshal(text, &shape)); err != nil {
		t.Fatal(err)
	}
	decoder, batch := NewDecoder(shape), &table.Batch{Explain: true}
	var task []byte
	for {
		if task, err = scan.Next(task[:0]); errors.Is(err, io.EOF) {
			return
		}
		decoder.Reset(task)
		for more := err == nil; more; {
			more, err = decoder.Next(batch)
			if more {
				visit(batch)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// scanText gives a line of names, a line for each row and then each fault; or else the error.
func scanText(t testing.TB, archive *Archive, in recipe.Input, columns []string, zone *time.Location) string {
	t.Helper()
	scan, err := archive.Scan(in.Table, in, columns, zone)
	if err != nil {
		return table.AsProblem(err, table.Bug).Setting + ": " + err.Error()
	}
	lines := []string{strings.Join(scan.Shape().Schema.Names(), ",")}
	eachBatch(t, scan, func(b *table.Batch) {
		for row := range b.Rows {
			cells := make([]string, len(b.Columns))
			for i := range cells {
				cells[i] = string(b.Columns[i].AppendCell(nil, row))
				if b.Columns[i].IsNull(row) {
					cells[i] = "∅"
				}
			}
			if b.IsDropped(row) {
				cells[0] = "!" + cells[0]
			}
			lines = append(lines, strings.Join(cells, ","))
		}
		for _, fault := range b.Faults {
			lines = append(lines, fault.Problem.Error())
		}
	})
	return strings.Join(lines, "\n")
}

func plantArchive(t testing.TB) *Archive {
	plant := tsfile.NewTable("plant", []string{"site", "unit"}, tsfile.NewField("rpm", tsfile.Int32), tsfile.NewField("day", tsfile.Date))
	other := tsfile.NewTable("other", nil, tsfile.NewField("seen", tsfile.Timestamp), tsfile.NewField("raw", tsfile.Blob))
	rows := []tsfile.Column{storedInts(tsfile.Int32, 10, 20), storedInts(tsfile.Date, 20240229, 10000101)}
	return archiveOf(t,
		storedDevice{plant, tsfile.Device("plant", "North", "a"), rows, []int64{0, 3_600_000}},
		storedDevice{plant, tsfile.Device("plant", ""), rows, nil},
		storedDevice{other, tsfile.Device("other"), []tsfile.Column{storedInts(tsfile.Timestamp, -1), storedTexts(tsfile.Blob, "\xff\x00")}, nil},
	)
}

func TestScanSelects(t *testing.T) {
	archive, paris := plantArchive(t), time.FixedZone("Paris", 3600)
	north := map[string]string{"Site": "North"}
	for _, tc := range []struct {
		name    string
		in      recipe.Input
		columns []string
		zone    *time.Location
		want    string
	}{
		{"everything", recipe.Input{Table: "PLANT"}, nil, nil,
			"time,site,unit,rpm,day\n1,,∅,10,2024-02-29\n2,,∅,20,1000-01-01\n0,North,a,10,2024-02-29\n3600000,North,a,20,1000-01-01"},
		{"no unit", recipe.Input{Table: "other"}, nil, nil, "time,seen,raw\n1,-1,0xff00"},
		{"a unit", recipe.Input{Table: "other", TimeUnit: "us"}, nil, nil, "time,seen,raw\n1970-01-01T00:00:00.000001Z,1969-12-31T23:59:59.999999Z,0xff00"},
		{"a tag and a column", recipe.Input{Table: "plant", Where: north}, []string{"RPM", "time"}, nil, "time,site,unit,rpm\n0,North,a,10\n3600000,North,a,20"},
		{"a null tag and no field", recipe.Input{Table: "plant", Where: map[string]string{"unit": ""}}, []string{}, nil, "time,site,unit\n1,,∅\n2,,∅"},
		{"integer times", recipe.Input{Table: "plant", Since: "1", Until: "1"}, []string{}, nil, "time,site,unit\n1,,∅"},
		{"a time in the zone", recipe.Input{Table: "plant", Since: "1970-01-01 02:00"}, []string{}, paris, "time,site,unit\n3600000,North,a"},
		{"times between ticks", recipe.Input{Table: "plant", Since: "1970-01-01T00:00:00.0001Z", Until: "1970-01-01T01:00:00.0019+0100"}, []string{}, nil, "time,site,unit\n1,,∅"},
		{"times past nanoseconds", recipe.Input{Table: "other", TimeUnit: "ns", Since: "0001-01-01", Until: "9999-12-31"}, []string{}, paris, "time\n1970-01-01T00:00:00.000000001Z"},
		{"no zone", recipe.Input{Table: "plant", Since: "2026-03-04"}, nil, nil, `since: "2026-03-04" has no time zone; give a time that ends in Z or an offset, or set the zone`},
		{"no time", recipe.Input{Table: "plant", Until: "soon"}, nil, nil, `until: "soon" is not a time; give a stored integer, or a time such as 2026-03-04T05:06:07Z`},
		{"unknown table", recipe.Input{Table: "plent"}, nil, nil, `from-table: unknown table "plent"; did you mean "plant"?`},
		{"unknown tag", recipe.Input{Table: "plant", Where: map[string]string{"rpm": "1"}}, nil, nil, `where: unknown tag "rpm"; use one of site, unit`},
		{"unknown column", recipe.Input{Table: "plant"}, []string{"rmp"}, nil, `select: unknown column "rmp"; did you mean "rpm"?`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := scanText(t, archive, tc.in, tc.columns, tc.zone); got != tc.want {
				t.Errorf("got\n%s\nwant\n%s", got, tc.want)
			}
		})
	}
}

func TestScanUnitesTreeMeasurements(t *testing.T) {
	whole := tsfile.NewTree(tsfile.NewField("v", tsfile.Int64), tsfile.NewField("device", tsfile.Text))
	fractional := tsfile.NewTree(tsfile.NewField("v", tsfile.Double), tsfile.NewField("time", tsfile.Boolean))
	fractional.Unaligned = true
	archive := archiveOf(t,
		storedDevice{whole, tsfile.TreeDevice("root.a.d1"), []tsfile.Column{storedInts(tsfile.Int64, math.MaxInt64), storedTexts(tsfile.Text, "x")}, nil},
		storedDevice{fractional, tsfile.TreeDevice("root.b.`d.2`"), []tsfile.Column{
			{Type: tsfile.Double, Floats: []float64{0.5, 0}, Null: []bool{false, true}},
			{Type: tsfile.Boolean, Ints: []int64{0, 1}, Null: []bool{true, false}},
		}, nil},
	)
	want := "time,device,device_2,time_2,v(INT64),v(DOUBLE)\n1,root.a.d1,x,∅,9223372036854775807,∅\n1,root.b.`d.2`,∅,∅,∅,0.5\n2,root.b.`d.2`,∅,true,∅,∅"
	if got := scanText(t, archive, recipe.Input{}, nil, nil); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	want = "time,device,device_2,v\n1,root.a.d1,x,9223372036854775807"
	if got := scanText(t, archive, recipe.Input{Where: map[string]string{"device": "root.a.d1"}}, nil, nil); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestScanRejectsTextThatIsNotUTF8(t *testing.T) {
	schema := tsfile.NewTable("t", nil, tsfile.NewField("note", tsfile.Text))
	// The halves of é are valid only together.
	archive := archiveOf(t, storedDevice{schema, tsfile.Device("t"), []tsfile.Column{storedTexts(tsfile.Text, "é", "\xc3", "\xa9")}, nil})
	want := `time,note
1,é
!2,0xc3
!3,0xa9
the text is not valid UTF-8 at time 2 (column "note"); leave the column out to keep the row
the text is not valid UTF-8 at time 3 (column "note"); leave the column out to keep the row`
	if got := scanText(t, archive, recipe.Input{}, nil, nil); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestScanRejectsDatesThatAreNoDay(t *testing.T) {
	dates := []int64{19700102, 20230229, 0, -20230101, 20231301}
	batch := &table.Batch{Rows: len(dates), Explain: true, Columns: []table.Column{{Ints: dates}, {Ints: append([]int64(nil), dates...)}}}
	datesToDays(batch, 1)
	if got := batch.Columns[1].Ints[0]; got != 1 || !reflect.DeepEqual(batch.Dropped, []bool{false, true, true, true, true}) {
		t.Errorf("got day %d and dropped rows %v", got, batch.Dropped)
	}
}

func TestOpenNamesTheFault(t *testing.T) {
	const data = "TsFile\x04\x00\x01"
	_, err := Open(strings.NewReader(data), int64(len(data)))
	const want = "the TsFile is damaged: its end is missing, so it was cut short or is still being written; copy or export it again"
	if problem := table.AsProblem(err, table.Bug); problem.Kind != table.BadData || problem.Error() != want {
		t.Errorf("got %s: %v", problem.Kind, problem)
	}
}

func apacheArchive(t testing.TB, name string) (*Archive, int64) {
	t.Helper()
	data, err := os.ReadFile("../../../../testdata/tsfile/" + name + ".tsfile")
	if err != nil {
		t.Fatal(err)
	}
	return archiveOfBytes(t, data), int64(len(data))
}

func TestScanAgreesWithDescription(t *testing.T) {
	for _, name := range []string{"v4-table-all-types", "v4-table-300-devices", "v4-table-300-fields", "v4-tree", "v3-tree-aligned"} {
		archive, size := apacheArchive(t, name)
		description, err := archive.Describe()
		scan, scanErr := archive.Scan("", recipe.Input{}, nil, nil)
		if err := errors.Join(err, scanErr); err != nil {
			t.Fatal(err)
		}
		summary := description.Tables[0]
		rows, values := int64(0), make([]int64, len(summary.Columns))
		eachBatch(t, scan, func(b *table.Batch) {
			rows += int64(b.Rows)
			for i := range b.Columns {
				for row := range b.Rows {
					if !b.Columns[i].IsNull(row) {
						values[i]++
					}
				}
			}
		})
		if rows < summary.Rows || summary.RowsExact && rows != summary.Rows || scan.Progress() != size {
			t.Errorf("%s: %d rows and %d of %d bytes, described as %d rows", name, rows, scan.Progress(), size, summary.Rows)
		}
		for i, column := range summary.Columns {
			if column.Role == "field" && column.Values != values[i] {
				t.Errorf("%s: %s has %d values, described as %d", name, column.Name, values[i], column.Values)
			}
		}
	}
}

func TestDescribe(t *testing.T) {
	description, err := plantArchive(t).Describe()
	if err != nil {
		t.Fatal(err)
	}
	plant := &description.Tables[1]
	for i := range plant.Columns {
		plant.Columns[i].Bytes = min(plant.Columns[i].Bytes, 1)
	}
	got, err := json.Marshal(plant)
	const stored = `"encodings":["TS_2DIFF"],"compressions":["LZ4"],"bytes":"1","values":"4"}`
	const tag = `"type":"STRING","role":"tag","encodings":[],"compressions":[],"bytes":"0","values":"0"}`
	want := `{"name":"plant","columns":[{"name":"time","type":"TIMESTAMP","role":"time",` + stored + `,{"name":"site",` + tag + `,{"name":"unit",` + tag +
		`,{"name":"rpm","type":"INT32","role":"field",` + stored + `,{"name":"day","type":"DATE","role":"field",` + stored +
		`],"deviceCount":"2","devices":[["",null],["North","a"]],"rows":"4","rowsExact":true,"start":"0","end":"3600000"}`
	if string(got) != want || err != nil || description.Model != "table" || description.Version != 4 {
		t.Errorf("got a %s file with\n%s %v\nwant\n%s", description.Model, got, err, want)
	}
}
