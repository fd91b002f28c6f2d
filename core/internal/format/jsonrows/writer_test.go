package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

func texts(cells ...string) table.Column {
	var c table.Column
	for _, cell := range cells {
		c.AppendText([]byte(cell))
	}
	return c
}

func typed(c table.Column, field table.Field) table.Column {
	c.Field = field
	return c
}

func ints(kind table.Type, unit table.Unit, values ...int64) table.Column {
	return table.Column{Field: table.Field{Type: kind, Unit: unit}, Ints: values}
}

// write makes a whole file of one Batch.
func write(b *table.Batch, lines bool) string {
	var schema table.Schema
	for _, c := range b.Columns {
		schema = append(schema, c.Field)
	}
	w := NewWriter(schema, lines)
	rows, ends := w.AppendRows(nil, nil, b)
	file := append(w.AppendHead(nil), rows[min(w.Joiner(), len(rows)):]...)
	return string(w.AppendTail(file, int64(len(ends))))
}

func TestWriterValues(t *testing.T) {
	literal, keys := texts("1.10", "1.10", `[{"a":1}]`), texts(`k"`, "l")
	literal.Literal = []bool{true, false, true}
	floats := table.Column{Field: table.Field{Type: table.Float64}, Floats: []float64{45, 1e21, math.NaN(), math.Inf(-1), 0}, Null: []bool{4: true}}
	for _, tc := range []struct {
		name   string
		column table.Column
		want   strs
	}{
		{"text", texts("", "007", "a\"\\\n\x01<é"), strs{`""`, `"007"`, `"a\"\\\n\u0001<é"`}},
		{"literal", literal, strs{"1.10", `"1.10"`, `[{"a":1}]`}},
		{"bool", ints(table.Bool, 0, 0, 1), strs{"false", "true"}},
		{"int", ints(table.Int64, 0, math.MinInt64), strs{"-9223372036854775808"}},
		{"float", floats, strs{"45.0", "1.0E21", `"NaN"`, `"-Infinity"`, "null"}},
		{"date", ints(table.Date, 0, 1), strs{`"1970-01-02"`}},
		{"instant", ints(table.Instant, table.Millis, 1), strs{`"1970-01-01T00:00:00.001Z"`}},
		{"unitless instant", ints(table.Instant, table.Unitless, 7), strs{"7"}},
		{"bytes", typed(texts("\xff\""), table.Field{Type: table.Bytes}), strs{`"0xff22"`}},
		{"geometry", typed(texts("POINT (1 2)"), table.Field{Type: table.Geometry}), strs{`"POINT (1 2)"`}},
		{"list", table.Column{Field: table.Field{Type: table.List}, Items: &floats, Spans: []table.Span{{}, span(2, 5)}}, strs{"[]", `["NaN","-Infinity",null]`}},
		{"map", table.Column{Field: table.Field{Type: table.Map}, Keys: &keys, Items: &floats, Spans: []table.Span{{}, span(0, 2)}}, strs{"{}", `{"k\"":45.0,"l":1.0E21}`}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tc.column.Name = "v"
			want := `{"v":` + strings.Join(tc.want, "}\n{\"v\":") + "}\n"
			if got := write(&table.Batch{Rows: len(tc.want), Columns: []table.Column{tc.column}}, true); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestWriterFiles(t *testing.T) {
	columns := []table.Column{typed(texts("x", "y", "z"), table.Field{Name: `a"`}), typed(texts("1", "2", "3"), table.Field{Name: "a name of many bytes"})}
	for _, tc := range []struct {
		name  string
		batch table.Batch
		rows  strs
	}{
		{"no rows", table.Batch{Columns: columns}, nil},
		{"no columns", table.Batch{Rows: 2}, strs{"{}", "{}"}},
		{"first row dropped", table.Batch{Rows: 3, Columns: columns, Dropped: []bool{true, false, false}},
			strs{`{"a\"":"y","a name of many bytes":"2"}`, `{"a\"":"z","a name of many bytes":"3"}`}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			array, lines := "[]\n", ""
			if tc.rows != nil {
				array, lines = "[\n"+strings.Join(tc.rows, ",\n")+"\n]\n", strings.Join(tc.rows, "\n")+"\n"
			}
			if got := (strs{write(&tc.batch, false), write(&tc.batch, true)}); !slices.Equal(got, strs{array, lines}) {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestWriterRejectsRepeatedMapKeys(t *testing.T) {
	keys := texts("k", "l", "k")
	column := table.Column{Field: table.Field{Name: "m", Type: table.Map}, Keys: &keys, Items: &keys, Spans: []table.Span{span(0, 3), span(1, 2)}}
	batch := table.Batch{Rows: 2, Columns: []table.Column{column}, Explain: true}
	got := write(&batch, true)
	if got != "{\"m\":{\"l\":\"l\"}}\n" || len(batch.Faults) != 1 || batch.Faults[0].Problem.Error() != `the key "k" is repeated (column "m"); rename or remove one` {
		t.Errorf("got %q and %+v", got, batch.Faults)
	}
}

func FuzzString(f *testing.F) {
	for n := range 20 {
		for _, special := range (strs{"", `"`, `\`, "\x1f", "\x7f", " ", "é"}) {
			f.Add([]byte(strings.Repeat("x", n)+special+"#\"tail.."), uint8(n+len(special)))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		text := data[:min(int(size), len(data))]
		want, _ := jsontext.AppendQuote([]byte("k:"), text)
		if got := appendString(append(make([]byte, 0, 32), "k:"...), text); utf8.Valid(text) && !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	const rows = 1000
	batch := table.Batch{Rows: rows, Columns: []table.Column{
		texts(strings.Split(repeated("device %d", ",", rows), ",")...),
		texts(strings.Split(repeated("the pump at gate %d was reset", ",", rows), ",")...),
		ints(table.Int64, 0, slices.Repeat([]int64{123456}, rows)...),
	}}
	w := NewWriter(table.TextSchema(strs{"device", "message", "count"}), false)
	out, ends := w.AppendRows(nil, nil, &batch)
	b.SetBytes(int64(len(out)))
	for b.Loop() {
		out, ends = w.AppendRows(out[:0], ends[:0], &batch)
	}
}
