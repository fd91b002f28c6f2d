package engine

import (
	"bytes"
	"encoding/csv"
	"encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func randomRows(rng *rand.Rand, count int) [][]string {
	pieces := []string{"a", "7", "plain words", " ", ",", "\t", `"`, "\n", "é", "温度", "x,y\n1,2,3\n"}
	rows := [][]string{{"time", "name", "note"}}
	for i := range count {
		row := []string{fmt.Sprint(rng.IntN(3 * count)), fmt.Sprint("d", i%3), ""}
		for range rng.IntN(5) {
			row[2] += pieces[rng.IntN(len(pieces))]
		}
		rows = append(rows, row)
	}
	return rows
}

func csvText(rows [][]string) string {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows)
	return text.String()
}

func randomWay(rng *rand.Rand) way {
	return way{blockBytes: 1 + rng.IntN(300), workers: 1 + rng.IntN(4), stream: rng.IntN(2) == 0, remote: rng.IntN(2) == 0, spill: rng.IntN(4) == 0}
}

func damage(rng *rand.Rand, text string, faults int) string {
	data, top := []byte(text), strings.IndexByte(text, '\n')+1
	for range faults {
		junk := []string{`"`, ",", "\n", "\r", "\xFF", ",,x"}[rng.IntN(6)]
		data = slices.Insert(data, top+rng.IntN(len(data)-top+1), []byte(junk)...)
	}
	return string(data)
}

// whole is everything about an outcome, to compare.
func (o outcome) whole() string {
	report, _ := json.Marshal(o.report, json.Deterministic(true))
	return o.String() + string(report)
}

func TestAnyCutsAndCoresGiveTheSameResult(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 300 {
		text := damage(rng, csvText(randomRows(rng, 1+rng.IntN(40))), round%4)
		flags := []string{"to=" + []string{"tsv", "csv", "json", "excel-csv", "tsfile"}[round%5], "header=true", "delimiter=,", "encoding=utf-8"}
		switch round % 7 {
		case 1:
			text, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.ToValidUTF8(text, ""))
			flags = flags[:3]
		case 2:
			text, _ = simplifiedchinese.GB18030.NewEncoder().String(strings.ToValidUTF8(text, ""))
			text, flags[3] = damage(rng, text, 1), "encoding=gb18030"
		case 3:
			flags = append(flags, "compute=line=lineNo()", "type=time=int")
		case 4:
			asJSON := runJob(t.Context(), t, jobOf(t, way{}, append([]string{"to=" + []string{"json", "jsonl"}[round%2]}, flags[1:]...), "a.csv", text))
			text, flags = asJSON.files[asJSON.report.Files[0].Name], flags[:1]
		}
		want := runJob(t.Context(), t, jobOf(t, way{}, flags, "a.csv", text)).whole()
		for range 3 {
			w := randomWay(rng)
			if got := runJob(t.Context(), t, jobOf(t, w, flags, "a.csv", text)).whole(); got != want {
				t.Fatalf("%+v %v %q:\n got %q\nwant %q", w, flags, text, got, want)
			}
		}
	}
}

func TestTSVHoldsWhatEncodingCSVReads(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		rows := randomRows(rng, 1+rng.IntN(60))
		o := runJob(t.Context(), t, jobOf(t, randomWay(rng), []string{"to=tsv"}, "a.csv", csvText(rows)))
		reader := csv.NewReader(strings.NewReader(o.files["a.tsv"]))
		reader.Comma = '\t'
		if got, err := reader.ReadAll(); err != nil || !reflect.DeepEqual(got, rows) {
			t.Fatalf("%q: %v\n%s", csvText(rows), err, o)
		}
	}
}

// Each row is on a line of its own and has a number, so the fate of each can be followed.
func TestDamageLosesNoRowAndSparesTheNeighbours(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	faults := []string{"%d,\"open,x\n", "%d,a,b,surplus\n", "%d,\xFFa,b\n", "%d,\"a\"b,c\n"}
	for range 200 {
		var input, good, bad bytes.Buffer
		rows := 20 + rng.IntN(100)
		for i := range rows {
			if i > 10 && rng.IntN(10) == 0 {
				fmt.Fprintf(&bad, faults[rng.IntN(len(faults))], i)
				input.Write(bad.Bytes()[bytes.LastIndexByte(bad.Bytes()[:bad.Len()-1], '\n')+1:])
				continue
			}
			line := fmt.Sprintf([]string{"%d,é,b\n", "%d,\"a,b\",c\n"}[rng.IntN(2)], i)
			input.WriteString(line)
			good.WriteString(line)
		}
		const header = "n,x,y\n"
		o := runJob(t.Context(), t, jobOf(t, randomWay(rng), []string{"encoding=utf-8", "width=3"}, "a.csv", header+input.String()))
		if o.err != nil || o.files["a.csv"] != header+good.String() || bad.Len() > 0 && o.files["a.rejected.csv"] != header+bad.String() {
			t.Fatalf("%q:\n%s", input.String(), o)
		}
		if r := o.report; r.RowsRead != int64(rows) || r.RowsRejected != int64(bytes.Count(bad.Bytes(), []byte("\n"))) {
			t.Fatalf("%d rows gave %+v", rows, r)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add([]byte("time,d,v\n1,a,\"x\ny\"\n1,b,2,5\n"), uint8(5), uint8(7))
	f.Add([]byte("Title\n\nid;day;v\r\n1;26.03.2021;1,5\r\n"), uint8(3), uint8(3))
	f.Add([]byte(`{"data":[{"time":1,"a":{"b":[1]}},{"time":2,"c":"x"}]}`), uint8(0), uint8(9))
	f.Add([]byte("\xFF\xFEa\x00,\x00b\x00\n\x001\x00"), uint8(1), uint8(2))
	f.Fuzz(func(t *testing.T, data []byte, format, blockBytes uint8) {
		flags := []string{"to=" + []string{"csv", "tsv", "excel-csv", "json", "jsonl", "tsfile"}[format%6]}
		want := runJob(t.Context(), t, jobOf(t, way{}, flags, "a", string(data)))
		got := runJob(t.Context(), t, jobOf(t, way{blockBytes: 1 + int(blockBytes) + len(data)/64}, flags, "a", string(data)))
		if kindOf(want.err) == "bug" || got.whole() != want.whole() {
			t.Fatalf("in blocks: %q\nwhole: %q", got.whole(), want.whole())
		}
	})
}

func TestBlocksThatSwellLoseNoRow(t *testing.T) {
	const keys = 2500 // so that one block has more cells than a Result may
	var text strings.Builder
	for i := range keys {
		fmt.Fprintf(&text, "{\"k%04d\":1}\n", i)
	}
	for _, w := range []way{{}, {stream: true, remote: true}} {
		lines := strings.Split(runJob(t.Context(), t, jobOf(t, w, nil, "a.jsonl", text.String())).files["a.csv"], "\n")
		if len(lines) != keys+2 {
			t.Fatalf("%+v: %d lines", w, len(lines))
		}
		for i, line := range lines[1 : keys+1] {
			if line != strings.Repeat(",", i)+"1"+strings.Repeat(",", keys-1-i) {
				t.Fatalf("%+v: row %d has its value at %d", w, i, strings.Index(line, "1"))
			}
		}
	}
}
