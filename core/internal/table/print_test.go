package table_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/oracle"
	"rowmill/core/internal/table"
)

type sizedFloat struct {
	value float64
	bits  int
}

func (f sizedFloat) String() string { return string(table.AppendFloat(nil, f.value, f.bits)) }

// someFloats are the edges, short decimals and their neighbours, and any bits.
func someFloats(count int) []sizedFloat {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 2e23, 1e-3, 1e7, 9999999, 8388608, 5e-324, 1e-323, 1e-45}
	for range count {
		short := float64(rng.Int64N(int64(math.Pow10(1+rng.IntN(15))))) / math.Pow10(rng.IntN(12))
		values = append(values, -short, math.Nextafter(short, 1), float64(math.Nextafter32(float32(short), 1)),
			math.Float64frombits(rng.Uint64()), float64(math.Float32frombits(rng.Uint32())))
	}
	var floats []sizedFloat
	for _, v := range values {
		floats = append(floats, sizedFloat{v, 64}, sizedFloat{float64(float32(v)), 32})
	}
	return floats
}

func TestFloatsPrintAsInJava(t *testing.T) {
	floats := someFloats(10_000)
	var in []byte
	for _, f := range floats {
		bits := int64(math.Float64bits(f.value))
		if f.bits == 32 {
			bits = int64(math.Float32bits(float32(f.value)))
		}
		in = fmt.Appendf(in, "%d %d\n", f.bits, bits)
	}
	lines := strings.Split(string(oracle.Java(t, "NumberText", in)), "\n")
	version, _ := strconv.Atoi(lines[0])
	for i, f := range floats {
		got, want := f.String(), lines[i+1]
		// Before JDK 19, the digits are not always the shortest or the nearest.
		back, _ := strconv.ParseFloat(got, f.bits)
		if got != want && (version >= 19 || back != f.value || len(got) > len(want)) {
			t.Fatalf("%d bits: got %s, want %s", f.bits, got, want)
		}
	}
}

func TestPlainFloatsAreShortest(t *testing.T) {
	for _, f := range someFloats(50_000) {
		got, want := f.String(), strconv.FormatFloat(f.value, 'f', -1, f.bits)
		if abs := math.Abs(f.value); abs >= 1e-3 && abs < 1e7 && strings.TrimSuffix(got, ".0") != want {
			t.Fatalf("%d bits: got %s, want %s", f.bits, got, want)
		}
	}
}

func TestIntsAndTimesPrintAsInGo(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	edges := []int64{0, -1, 1e8 - 1, 1e8, 1e16 - 1, 1e16, math.MinInt64, math.MaxInt64}
	for i := range 50_000 {
		v := int64(rng.Uint64()) >> rng.IntN(64)
		if i < len(edges) {
			v = edges[i]
		}
		got := []string{
			string(table.AppendInt(nil, v)), string(table.AppendInstant(nil, v, table.Nanos)),
			string(table.AppendInstant(nil, v%6e16, table.Micros)), string(table.AppendInstant(nil, v%6e13, table.Millis)),
		}
		want := []string{
			strconv.FormatInt(v, 10), time.Unix(0, v).UTC().Format("2006-01-02T15:04:05.000000000Z"),
			time.UnixMicro(v % 6e16).UTC().Format("2006-01-02T15:04:05.000000Z"), time.UnixMilli(v % 6e13).UTC().Format("2006-01-02T15:04:05.000Z"),
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if days := v % 1e12; table.DaysFromCivil(table.CivilFromDays(days)) != days {
			t.Fatalf("day %d does not come back", days)
		}
	}
}

func TestAppendCell(t *testing.T) {
	items := &table.Column{Field: table.Field{Type: table.Float64}, Floats: []float64{1, 0, 2.5}, Null: []bool{false, true, false}}
	keys := &table.Column{Data: []byte("abc"), Spans: []table.Span{{0, 1}, {1, 2}, {2, 3}}}
	ints := func(typ table.Type, unit table.Unit, v int64) table.Column {
		return table.Column{Field: table.Field{Type: typ, Unit: unit}, Ints: []int64{v}}
	}
	nested := func(typ table.Type) table.Column {
		field := table.Field{Type: typ, Item: table.Float64, Separator: ";"}
		return table.Column{Field: field, Items: items, Keys: keys, Spans: []table.Span{{0, 3}}}
	}
	for want, column := range map[string]table.Column{
		"true":                     ints(table.Bool, 0, 1),
		"-0001-12-31":              ints(table.Date, 0, -719529),
		"+10000-01-01":             ints(table.Date, 0, 2932897),
		"1970-01-01T00:00:07.000Z": ints(table.Instant, table.Seconds, 7),
		"7":                        ints(table.Instant, table.Unitless, 7),
		"1969-12-31T23:59:59.999":  ints(table.LocalDateTime, table.Millis, -1),
		"01:00:00.000001":          ints(table.LocalTime, table.Micros, 3600e6+1),
		"0x6162":                   {Field: table.Field{Type: table.Bytes}, Data: keys.Data, Spans: []table.Span{{0, 2}}},
		"1.0;;2.5":                 nested(table.List),
		"a->1.0;b->;c->2.5":        nested(table.Map),
	} {
		var built table.Column
		built.Reset(column.Field)
		built.AppendFrom(&column, 0)
		built.AppendNull()
		built.AppendFrom(&column, 0)
		for row, want := range []string{want, "", want} {
			if got := string(built.AppendCell(nil, row)); got != want || built.IsNull(row) != (want == "") {
				t.Errorf("row %d: got %q, want %q", row, got, want)
			}
		}
	}
}

func BenchmarkAppendCell(b *testing.B) {
	for name, column := range map[string]*table.Column{
		"int":     {Field: table.Field{Type: table.Int64}, Ints: []int64{1767225600000}},
		"double":  {Field: table.Field{Type: table.Float64}, Floats: []float64{1125.12}},
		"float":   {Field: table.Field{Type: table.Float32}, Floats: []float64{float64(float32(69.1))}},
		"instant": {Field: table.Field{Type: table.Instant}, Ints: []int64{1767225600040}},
	} {
		b.Run(name, func(b *testing.B) {
			buf := make([]byte, 0, 64)
			for b.Loop() {
				column.AppendCell(buf, 0)
			}
		})
	}
}
