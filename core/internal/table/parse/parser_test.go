package parse_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

func mustSpec(t testing.TB, key string) parse.Spec {
	t.Helper()
	spec, err := parse.ParseSpec(key)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestParseSpec(t *testing.T) {
	for key, want := range map[string]string{
		"INT32": "int32", "Integer": "int32", "long": "int64", "String": "string", "TEXT": "text", "Object": "string", "byte[]": "blob",
		"DATE": "date", "Date": "java.util.Date", "LOCAL_DATE_TIME": "localDateTime", "DOUBLE_ARRAY": "double[]", "double[][|]": "double[][|]",
		"List[Integer]": "int32[][,]", "LOCALDATE[dd/MM/yyyy]": "localDate[dd/MM/yyyy]", "date[yyyy-MM-dd HH]": "zonedDateTime[yyyy-MM-dd HH]",
		"localTime[HH[:mm]]": "localTime[HH[:mm]]", "Timestamp[US]": "timestamp[us]", "short": "short", "UUID": "uuid",
		"doubel":       `"doubel" is not a type; did you mean double?`,
		"Point":        `"Point" is not a type; read it as a string, or make the geometry with an expression`,
		"decimal":      `"decimal" is not a type; use string, boolean, int32, int64, float, double, date, timestamp or blob`,
		"int[3]":       `"int[3]" has a pattern, which only a date or a time takes; write an array as int[]`,
		"date[]":       `"date[]" is not a type; an array holds strings, booleans or numbers`,
		"localDate[yy": `"localDate[yy" has a [ that never closes`,
	} {
		spec, err := parse.ParseSpec(key)
		if err != nil {
			check(t, err.Error(), want)
			continue
		}
		check(t, spec.String(), want)
		check(t, fmt.Sprintf("%#v", throughJSON(t, mustSpec(t, want))), fmt.Sprintf("%#v", spec))
	}
}

func TestDeclaredTypes(t *testing.T) {
	for _, tc := range []struct{ key, cells, want string }{
		{"int32", " 007|+5|5.0|5.5|-2147483648|2147483648|x|", "7|5|5|!|-2147483648|!|!|∅"},
		{"int64", "1,234|9223372036854775807|9223372036854775808|1e3", "1234|9223372036854775807|!|1000"},
		{"byte", "127|128|-128|-129", "127|!|-128|!"},
		{"float", "0.1|16777217|1.00000017881393421514957253748434595763683319091796875001|1e39|1e-50|NaN", "0.1|1.6777216E7|1.0000001|!|0.0|NaN"},
		{"double", "1,5|2,25|1,234|3,5|4.5", "1.5|2.25|1.234|3.5|!"},
		{"double", "1,234", `the comma in "1,234" may separate thousands or decimals (column "c"); set --decimal to point or comma`},
		{"boolean", "1|0|Yes|off|TRUE|2", "true|false|true|false|true|!"},
		{"blob", "0x00ff|é|0xg|0x", "0x00ff|0xc3a9|0x307867|0x"},
		{"char", "é|ab", "é|!"},
		{"uuid", "123e4567-e89b-12d3-a456-426614174000|123", "123e4567-e89b-12d3-a456-426614174000|!"},
		{"DATE", "20210304|25.3.21|4.3.99|2021-03-04 00:00|2021-03-04 10:00|31/31/2021", "2021-03-04|2021-03-25|1999-03-04|2021-03-04|!|!"},
		{"Date", "2021-03-04T10:00Z", "2021-03-04T10:00:00.000Z"},
		{"timestamp", "1767225600|-5", "1767225600|-5"},
		{"timestamp", "2021-03-04 11:00:00.000001|5", "2021-03-04T10:00:00.000001Z|1970-01-01T00:00:00.000005Z"},
		{"timestamp[ms]", "2021-03-04 11:00:00.000001", "!"},
		{"localDateTime", "2021-03-04T11:00|2021-03-04T11:00Z", "2021-03-04T11:00:00.000|!"},
		{"localTime", "1:05 PM|10:15:00.5|24:00", "13:05:00.000|10:15:00.500|!"},
		{"localDate[dd/MM/yyyy]", "03/02/2024|30/02/2024|2024-02-03", "2024-02-03|!|!"},
		{"zonedDateTime[d.M.yy H]", "4.3.21 11", "2021-03-04T10:00:00.000Z"},
		{"double[]", "1.5; 2.25|1;;2|[1, 2]|[]|1;x|", "1.5;2.25|1.0;;2.0|1.0;2.0||!|∅"},
		{"String[][/]", `a/ b|["x,y","\u00e9"]`, "a/ b|x,y/é"},
	} {
		spec, _, err := parse.Settle("c", mustSpec(t, tc.key), observe(berlin, strings.Split(tc.cells, "|")...), berlin)
		if err != nil {
			check(t, err.Error(), tc.want)
			continue
		}
		check(t, convert(t, spec, berlin, tc.cells), tc.want)
	}
}

func TestExplainAndSurprise(t *testing.T) {
	const redeclare = ` (column "c"); correct it, or declare another type false`
	for _, tc := range []struct{ key, cell, want string }{
		{"double", "n/a", `"n/a" is not a double` + redeclare},
		{"int32", "3000000000", `"3000000000" is out of range for an int32` + redeclare},
		{"int[]", "1;2.5", `"2.5" has a fraction, so it is not an int32` + redeclare},
		{"DATE", "2021-03-04 10:00", `"2021-03-04 10:00" has a time of day, which a date would lose` + redeclare},
		{"localDate[yyyy]", "x", `"x" is not a date of the pattern yyyy (column "c"); correct it, or the pattern false`},
		{"double", "1,5", `"1,5" depends on the decimal mark (column "c"); set --decimal to point or comma true`},
		{"DATE", "4/3/2021", `"4/3/2021" may have the day or the month first (column "c"); set --date-order to dmy or mdy true`},
		{"localTime", "10:00:00.0001", `"10:00:00.0001" has finer digits than a localTime[ms] holds (column "c"); choose a finer unit true`},
	} {
		spec, _, _ := parse.Settle("c", mustSpec(t, tc.key), parse.Evidence{}, utc)
		p := newParser(t, spec, utc)
		p.Parse(column([]string{tc.cell}, true))
		check(t, fmt.Sprint(p.Explain([]byte(tc.cell)), p.Surprised()), tc.want)
	}
}

func TestNullAndDroppedRowsAreNoMisfits(t *testing.T) {
	src, b := column([]string{"1", "x", "3"}, true)
	src.Null = []bool{true, false, false}
	b.Drop(1)
	check(t, fmt.Sprint(printed(newParser(t, mustSpec(t, "int"), utc), src, b)), "[∅ ∅ 3]")
}

// checkNumber compares the scalars and the kernels with strconv.
func checkNumber(t *testing.T, text string) {
	t.Helper()
	wantInt, err := strconv.ParseInt(text, 10, 64)
	if got, ok := parse.Int([]byte(text)); ok != (err == nil) || ok && got != wantInt {
		t.Fatalf("Int(%q) = %d, %t", text, got, ok)
	}
	if err == nil {
		check(t, convert(t, mustSpec(t, "long"), utc, text), strconv.FormatInt(wantInt, 10))
	}
	for bits, key := range map[int]string{32: "float", 64: "double"} {
		want, err := strconv.ParseFloat(text, bits)
		got, ok := parse.Float([]byte(text), bits)
		plain := err == nil && strings.Trim(text, "0123456789.+-") == ""
		if ok && (err != nil || math.Float64bits(got) != math.Float64bits(want)) || !ok && plain {
			t.Fatalf("Float(%q, %d) = %v, %t", text, bits, got, ok)
		}
		if ok {
			check(t, convert(t, mustSpec(t, key), utc, text), string(table.AppendFloat(nil, want, bits)))
		}
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	digits := func() string { return fmt.Sprintf("%020d", rng.Uint64())[20-rng.IntN(1+rng.IntN(21)):] }
	for range 10_000 {
		whole := []string{"", "", "-", "+"}[rng.IntN(4)] + digits()
		low := float32(rng.Float64() * 1e6)
		halfway := (float64(low) + float64(math.Nextafter32(low, 1e9))) / 2
		for _, text := range []string{
			whole, whole + "." + digits(), fmt.Sprint(whole, ".", digits(), "e", rng.IntN(700)-350), strconv.FormatFloat(halfway, 'f', rng.IntN(12), 64),
		} {
			checkNumber(t, text)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, text := range []string{"-12", "1767225600000", "1125.12", "1e-5", "0.000000000000000000001"} {
		f.Add(text)
	}
	f.Fuzz(checkNumber)
}

func TestWhatIsPrintedParsesBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for key, shift := range map[string]int{
		"int32": 32, "int64": 0, "float": 0, "double": 0, "DATE": 32, "timestamp": 0, "timestamp[ms]": 0, "timestamp[us]": 0, "timestamp[ns]": 0,
		"localDateTime[us]": 0, "localTime[ns]": -18,
	} {
		spec := mustSpec(t, key)
		values := table.Column{Field: spec.Field}
		cells := make([]string, 2000)
		for row := range cells {
			switch bits := rng.Uint64(); {
			case spec.Type == table.Float32:
				values.AppendFloat(float64(math.Float32frombits(uint32(bits))))
			case spec.Type == table.Float64:
				values.AppendFloat(math.Float64frombits(bits))
			case shift < 0:
				values.AppendInt(int64(bits >> -shift))
			default:
				values.AppendInt(int64(bits) >> (shift + rng.IntN(32)))
			}
			cells[row] = string(values.AppendCell(nil, row))
		}
		for row, got := range strings.Split(convert(t, spec, utc, strings.Join(cells, "|")), "|") {
			if got != cells[row] {
				t.Fatalf("%s: %s came back as %s", key, cells[row], got)
			}
		}
	}
}

// FuzzDeclared also holds the kernels to the general code, which padding selects.
func FuzzDeclared(f *testing.F) {
	for key, cell := range map[string]string{"int": "-5", "float": "1.5", "bool": "true", "instant": "2021-03-04T10:15:00.5+01:00", "long[]": "[1]"} {
		f.Add(key, cell)
	}
	f.Add("instant", "2021-03-04 10:15:00.123Z")
	f.Add("instant", "2021-03-04T10:15:00.1+1")
	f.Fuzz(func(t *testing.T, key, cell string) {
		spec, err := parse.ParseSpec(key)
		if err != nil || strings.Contains(cell, "|") {
			return
		}
		got := convert(t, spec, berlin, cell)
		if spec.Type.HasInts() || spec.Type.HasFloats() {
			check(t, got, convert(t, spec, berlin, " "+cell))
		}
		if newParser(t, spec, berlin).Explain([]byte(cell)).Message == "" {
			t.Error("no explanation")
		}
	})
}

func BenchmarkColumns(b *testing.B) {
	for name, cell := range map[string]string{
		"int": "1427", "millis": "1767225600000", "double": "1125.12", "bool": "true", "iso": "2026-01-01T00:00:00.040Z", "text": "river late 5",
	} {
		cells := strings.Split(strings.Repeat("|"+cell, 1000)[1:], "|")
		src, batch := column(cells, true)
		spec, _, _ := parse.Choose("c", observe(utc, cell), parse.ForJSON, utc)
		p := newParser(b, spec, utc)
		b.Run("parse1000/"+name, func(b *testing.B) {
			for b.Loop() {
				p.Parse(src, batch)
			}
		})
		b.Run("observe1000/"+name, func(b *testing.B) {
			for b.Loop() {
				new(parse.Evidence).Observe(src, batch, utc)
			}
		})
	}
}

// A double that is printed with 15 to 19 digits, or with the fewest, is inferred
// and read back exactly. One more wrong digit makes it text.
func TestPrintedDoublesAreDoubles(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 20_000 {
		v := math.Pow(10, rng.Float64()*13-5)
		places := []int{-1, -1, 15 + rng.IntN(4) - int(math.Floor(math.Log10(v)))}[rng.IntN(3)]
		text := strconv.FormatFloat(v, 'f', places, 64)
		want, _ := strconv.ParseFloat(text, 64)
		if strconv.FormatFloat(want, 'f', places, 64) == text {
			check(t, infer(t, text, parse.ForColumns, utc), "double "+string(table.AppendFloat(nil, want, 64)))
		}
		last := len(text) - 1
		wrong := text[:last] + string('0'+(text[last]-'0'+5)%10)
		want, _ = strconv.ParseFloat(wrong, 64)
		same := strconv.FormatFloat(want, 'f', len(wrong)-strings.Index(wrong, ".")-1, 64) == wrong
		spec := parse.Spec{Field: table.Field{Type: table.Float64}, Inferred: true, Target: parse.ForColumns}
		if got := convert(t, spec, utc, wrong); wrong[last] != '0' && (got != "!") != same && !isTie(wrong, want) {
			t.Fatalf("%s gives %s", wrong, got)
		}
	}
}

// isTie reports whether a double lies halfway between two decimals as long as a text.
func isTie(text string, v float64) bool {
	exact := strings.TrimRight(strconv.FormatFloat(v, 'f', 80, 64), "0")
	return len(exact) == len(text)+1 && exact[len(text)] == '5'
}
