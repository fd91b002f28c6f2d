package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// flattenByLibrary is the plain reading of an object, by encoding/json/v2 alone.
func flattenByLibrary(object []byte, prefix string, cells map[string]string) bool {
	var members map[string]jsontext.Value
	if jsontext.Value(object).Kind() != '{' || json.Unmarshal(object, &members) != nil {
		return false
	}
	for key, value := range members {
		name := prefix + key
		_ = value.Format(jsontext.PreserveRawStrings(true))
		if value.Kind() == '{' && len(value) > 2 {
			if !flattenByLibrary(value, name+".", cells) {
				return false
			}
			continue
		}
		if _, clash := cells[name]; clash {
			return false
		}
		var text string
		switch {
		case value.Kind() == 'n':
			cells[name] = ""
		case json.Unmarshal(value, &text) == nil:
			cells[name] = showCell(name, []byte(text), false)
		default:
			cells[name] = showCell(name, value, true)
		}
	}
	return true
}

func rowByLibrary(object []byte) (string, bool) {
	byName := map[string]string{}
	ok := flattenByLibrary(object, "", byName)
	var cells []string
	for _, cell := range byName {
		if cell != "" {
			cells = append(cells, cell)
		}
	}
	return showRow(cells), ok
}

func pick(rng *rand.Rand, choices ...string) string { return choices[rng.IntN(len(choices))] }

func randomObject(rng *rand.Rand, depth int) string {
	keys := strs{"id", "a", "b", "a_key_longer_than_two_words", "é", `q\"`, ""}
	var members []string
	for _, key := range keys {
		if rng.IntN(3) > 0 {
			members = append(members, `"`+key+`":`+randomValue(rng, depth))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

func randomValue(rng *rand.Rand, depth int) string {
	switch kind := rng.IntN(10); {
	case kind == 0 && depth > 0:
		return randomObject(rng, depth-1)
	case kind == 1 && depth > 0:
		return "[" + randomObject(rng, depth-1) + "," + randomObject(rng, depth-1) + "," + randomValue(rng, depth-1) + "]"
	case kind < 6:
		return pick(rng, "0", "-12", "1.50", "2e-3", "98765432109876543210", "true", "false", "null", "[]", "{}", `[1,"a b",[-2.5,[]]]`, `[ "é" , 0 ]`)
	}
	var text string
	for range rng.IntN(4) {
		text += pick(rng, "word ", "x", `\"`, `\\`, `\n`, `\u00e9`, `\ud83d\ude00`, "温度", `},{\"id\":`, "},{", "]")
	}
	return `"` + text + `"`
}

// layouts saves records in the ways that programs do.
func layouts(records []string) map[string]string {
	format := func(text string, option jsontext.Options) string {
		out, _ := jsontext.AppendFormat(nil, text, option, jsontext.PreserveRawStrings(true))
		return string(out)
	}
	pretty := make([]string, len(records))
	for i, record := range records {
		pretty[i] = format(record, jsontext.WithIndent("  "))
	}
	array := "[" + strings.Join(records, ",") + "]"
	wrapped := `{"n":1,"data":` + array + `,"more":false}`
	return map[string]string{
		"lines":           strings.Join(records, "\n") + "\n",
		"CRLF lines":      strings.Join(records, "\r\n"),
		"glued":           strings.Join(records, ""),
		"concatenated":    strings.Join(pretty, "\n"),
		"compact":         array,
		"spaced":          format(array, jsontext.SpaceAfterComma(true)),
		"a record a line": "[\n" + strings.Join(records, ",\n") + "\n]\n",
		"pretty":          format(array, jsontext.WithIndent("\t")),
		"unindented":      format(array, jsontext.WithIndent("")),
		"wrapped":         wrapped,
		"pretty wrapped":  format(wrapped, jsontext.WithIndent("  ")),
	}
}

func randomRecords(rng *rand.Rand, n int) []string {
	records := make([]string, n)
	for i := range records {
		records[i] = randomObject(rng, 2)
	}
	return records
}

func TestEveryLayoutAgreesWithTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 25 {
		records := randomRecords(rng, 2+rng.IntN(30))
		var want []string
		for _, record := range records {
			row, _ := rowByLibrary([]byte(record))
			want = append(want, row)
		}
		for name, input := range layouts(records) {
			got := readAll(t, input, setup{step: rng.IntN(2000), slack: rng.IntN(100)})
			if !slices.Equal(got.Rows, want) {
				t.Fatalf("%s: %s\n got %#v\nwant %q", name, input, got, want)
			}
		}
	}
}

func TestResyncIsNearlyAlwaysRight(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for name, input := range layouts(randomRecords(rng, 600)) {
		data := []byte(input)
		shape, _ := inspectAll(t, data, "")
		starts := map[int]bool{}
		for i := shape.Start; i < len(data) && data[i] != ']'; i = skipComma(data, skim(data, i).end) {
			starts[i] = true
		}
		reader, wrong := NewReader(shape, nil, true), 0
		for cut := 1; cut < len(data)/2; cut += len(data) / 400 {
			if guess := reader.Resync(data[cut:]); guess <= 0 || !starts[cut+guess] {
				wrong++
			}
		}
		if wrong > 2 {
			t.Errorf("%s: %d of 200 guesses are wrong", name, wrong)
		}
	}
}

func damaged(rng *rand.Rand, text string) string {
	at := 1 + rng.IntN(len(text)-1)
	if rng.IntN(3) == 0 {
		return text[:at]
	}
	return text[:at] + pick(rng, "", `"`, "{", "}", "[", "]", ",", ":", `\`, "\xff", "0", " ", "\x00") + text[at+1:]
}

func TestDamagedLinesTakeNoNeighbours(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 400 {
		lines := randomRecords(rng, 5)
		at := rng.IntN(len(lines))
		lines[at] = damaged(rng, lines[at])
		input := strings.Join(lines, "\n") + "\n"
		var rows, rejects []string
		for _, line := range lines {
			if row, ok := rowByLibrary([]byte(line)); ok {
				rows = append(rows, row)
			} else {
				rejects = append(rejects, line+"\n")
			}
		}
		got := readAll(t, input, setup{step: rng.IntN(300)})
		if !slices.Equal(got.Rows, rows) || len(got.Faults) != 2*len(rejects) || rejects != nil && got.Faults[0] != rejects[0] {
			t.Fatalf("%s\ngot %#v", input, got)
		}
	}
}

// FuzzRecord holds the flattener to the library, before and after it has
// learnt the keys.
func FuzzRecord(f *testing.F) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 100 {
		record := randomObject(rng, 1)
		f.Add([]byte(record), []byte(damaged(rng, record)))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		reader := NewReader(Shape{Opener: '{'}, nil, true)
		for _, record := range [][]byte{first, second, first} {
			record = bytes.Trim(record, " \t\r\n")
			if bytes.Count(record, []byte("["))+bytes.Count(record, []byte("{")) > table.MaxNesting {
				return
			}
			reader.data, reader.text = record, slices.Clip(record)
			ok := reader.flatten(0, '{') == len(record)
			want, valid := rowByLibrary(record)
			if ok != valid {
				t.Fatalf("%q: read is %v, but valid is %v", record, ok, valid)
			}
			var cells []string
			for _, c := range reader.cells {
				if ok && !c.null {
					cells = append(cells, showCell(c.name.text, reader.text[c.span.Start:c.span.End], c.literal))
				}
			}
			if got := showRow(cells); ok && got != want {
				t.Fatalf("%q:\n got %s\nwant %s", record, got, want)
			}
		}
	})
}

// FuzzInput checks that any input ends, and ends the same way wherever it is cut.
func FuzzInput(f *testing.F) {
	rng := rand.New(rand.NewPCG(5, 5))
	for i := range 12 {
		records := strs{fmt.Sprintf(`{"a":[{"b":%d}],"c":"\u00e9"}`, i), randomObject(rng, 0), "{}"}
		if i%4 == 0 {
			records = strs{pick(rng, `[1,"x"]`, "-1.5"), "[]", `"\ud83d\ude00"`}
		}
		saved := layouts(records)
		for _, name := range slices.Sorted(maps.Keys(saved)) {
			f.Add(damaged(rng, saved[name]), uint8(rng.Uint()))
		}
	}
	f.Fuzz(func(t *testing.T, input string, cut uint8) {
		data := []byte(input)
		Detect(data, cut%2 == 0)
		_, _, _ = Inspect(data, false, "data")
		shape, err := inspectAll(t, data, "")
		if err != nil {
			return
		}
		if guess := NewReader(shape, nil, true).Resync(data); guess == 0 || guess >= len(data) {
			t.Fatalf("Resync(%q) = %d", input, guess)
		}
		want := readShape(t, data, shape, setup{})
		if got := readShape(t, data, shape, setup{step: 1 + int(cut/4), slack: int(cut % 4)}); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q:\n got %#v\nwant %#v", input, got, want)
		}
		if shape.Array && len(shape.Path) == 0 && want.Err == "" && want.Faults == nil && !jsontext.Value(data).IsValid() {
			t.Fatalf("%q is not valid, but was read without a fault", input)
		}
	})
}
