package parse_test

import (
	"encoding/json/v2"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

func infer(t *testing.T, cells string, target parse.Target, c parse.Conventions) string {
	t.Helper()
	spec, _, err := parse.Choose("c", observe(c, strings.Split(cells, "|")...), target, c)
	if err != nil {
		return err.Error()
	}
	return spec.String() + " " + convert(t, spec, c, cells)
}

func TestValuesThatStayText(t *testing.T) {
	for _, cells := range []string{
		"1|007", "+49123", "12345678901234567890", "9223372036854775808", "0.10000000000000004", "0.300000000000000001", "0.1234567890123456789", "101,102,103|7", "612 345 678", "2024.1.5|2024.10.12", "1e400", "1e-400", "1.5|9007199254740993",
		"1.5|2,5", "12,34,56", "192.168.100.200", "1.2.3", "-", "1e", "0x10", "1_000", "true|1", "4/3/21", "20210304T101500", "10:15", "2021-02-30",
		"25/03/2021|03/25/2021", "2021-03-04 10:15:60", "2500-01-01 00:00:00.000000001", "Mon 2021-03-04", "2021-03-04|7", "2021-03-04 10:15 CST",
	} {
		for _, target := range []parse.Target{parse.ForJSON, parse.ForTsFile} {
			if cells != "true|1" && cells != "-" || target == parse.ForJSON {
				check(t, infer(t, cells, target, utc), "string "+cells)
			}
		}
	}
}

func TestInference(t *testing.T) {
	const json, tsfile = parse.ForJSON, parse.ForTsFile
	for _, tc := range []struct {
		name, cells string
		target      parse.Target
		c           parse.Conventions
		want        string
	}{
		{"integers", "1| -20 ||0|1767225600000", json, utc, "int64 1|-20|∅|0|1767225600000"},
		{"doubles", "1e5|1.50|2|-0|.5|0.30000000000000004", json, utc, "double 1e5|1.50|2|-0|0.5|0.30000000000000004"},
		{"doubles in a TsFile", "1e5|1.50|2|-0|.5|0.30000000000000004", tsfile, utc, "double 100000.0|1.5|2.0|-0.0|0.5|0.30000000000000004"},
		{"JSON's grammar", " +1.10|5.|-.5e+3|\u22127", json, utc, "double 1.10|5|-0.5e+3|-7"},
		{"seventeen digits and more", "5.9600000381469727|0.10000000000000001|1.000000000000000056e-01", tsfile, utc, "double 5.960000038146973|0.1|0.1"},
		{"all zeros", "0|0|", tsfile, utc, "double 0.0|0.0|∅"},
		{"all empty", "|", tsfile, utc, "double ∅|∅"},
		{"groups that the column shows", "101,102,103|1,234,567", json, utc, "int64 101102103|1234567"},
		{"a long number among short ones", "612 345 678|7|80", json, utc, "int64 612345678|7|80"},
		{"dates that the column shows", "2024.1.5|2024.01.06", json, utc, "date 2024-01-05|2024-01-06"},
		{"points put the day first", "04.03.2021", json, utc, "date 2021-03-04"},
		{"times with no zone", "2021-03-28 02:30|2021-03-28T03:30:00.5", json, device, "localDateTime 2021-03-28T02:30:00.000|2021-03-28T03:30:00.500"},
		{"offsets as written", "2021-03-04T10:15+02:00|2021-03-04T10:15Z|2021-03-04 10:15+00:00|2021-03-04 10:15", json, device,
			"timestamp 2021-03-04T10:15:00.000+02:00|2021-03-04T10:15:00.000Z|2021-03-04T10:15:00.000+00:00|2021-03-04T10:15:00.000"},
		{"columns invent no zone", "2021-03-28 02:30", parse.ForColumns, device, "localDateTime 2021-03-28T02:30:00.000"},
		{"nor can they mix", "2021-03-28 02:30|2021-03-28 02:30Z", parse.ForColumns, device, "string 2021-03-28 02:30|2021-03-28 02:30Z"},
		{"times of day", "10:15|1:05:30|1:05 PM", parse.ForColumns, device, "localTime 10:15:00.000|01:05:30.000|13:05:00.000"},
		{"scores", "10:15|1:05", parse.ForColumns, device, "string 10:15|1:05"},
		{"a sheet mixes numbers and words", "1,5|n/a|2", parse.ForSheet, device, "double 1.5|n/a|2"},
		{"a field finer than the precision", "2021-03-04T10:15:00.000001Z", tsfile, utc, "string 2021-03-04T10:15:00.000001Z"},
		{"past 2^53 in JSON", "9007199254740993", json, utc, "string 9007199254740993"},
		{"past 2^53 in a TsFile", "9007199254740993|-9223372036854775808", tsfile, utc, "int64 9007199254740993|-9223372036854775808"},
		{"NaN in JSON", "1|NaN", json, utc, "string 1|NaN"},
		{"NaN in a TsFile", "1|NaN|-inf|+Infinity", tsfile, utc, "double 1.0|NaN|-Infinity|Infinity"},
		{"booleans", "TRUE|false| True", json, utc, "boolean true|false|true"},
		{"decimal commas", "0,15|1.234,5|1,234|1.234", json, utc, "double 0.15|1234.5|1.234|1234"},
		{"thousands", "1,234,567|1,234|12", json, utc, "int64 1234567|1234|12"},
		{"other separators", "1'234.5|1\u00a0234|1\u202f234|1 234", json, utc, "double 1234.5|1234|1234|1234"},
		{"a plain point", "1.234", json, utc, "double 1.234"},
		{"a stated comma", "1.234", json, parse.Conventions{Decimal: "comma"}, "int64 1234"},
		{"a comma both ways", "5|1,234", json, utc,
			`the comma in "1,234" may separate thousands or decimals (column "c"); set --decimal to point or comma`},
		{"a null that is a number", "1|-999|NA", json, parse.Conventions{Null: []string{"-999", "NA"}}, "int64 1|∅|∅"},
		{"a null in text", "a||NA", json, parse.Conventions{Null: []string{"NA"}}, "string a||∅"},
		{`\N in a TsFile`, `1|\N`, tsfile, utc, "int64 1|∅"},
		{`\N in JSON`, `1|\N`, json, utc, `string 1|\N`},
		{"words", "1.5|Bad|2|#N/A", tsfile, utc, `the numbers have words among them: "#N/A", "Bad" (column "c"); set --words to null or text or split`},
		{"words as null", "1.5|Bad|2", tsfile, parse.Conventions{Words: "null"}, "double 1.5|∅|2.0"},
		{"words as text", "1.5|Bad|2", tsfile, parse.Conventions{Words: "text"}, "string 1.5|Bad|2"},
		{"mostly words", "A|B|1", tsfile, parse.Conventions{Words: "null"}, "string A|B|1"},
		{"dates", "2021-03-04|2021/3/4|4 Mar 2021|March 4th, 2021|04MAR2021|2021年3月4日|Thu, 04-mar-2021", json, parse.Conventions{},
			"date " + strings.Repeat("|2021-03-04", 7)[1:]},
		{"day first", "04/03/2021|26.3.2021", json, utc, "date 2021-03-04|2021-03-26"},
		{"month first", "04/03/2021|3/26/2021", json, utc, "date 2021-04-03|2021-03-26"},
		{"either order alike", "04/04/2021", json, utc, "date 2021-04-04"},
		{"either order", "04/03/2021", json, utc, `"04/03/2021" may have the day or the month first (column "c"); set --date-order to dmy or mdy`},
		{"a year that TsFile lacks", "0001-01-01", tsfile, utc, "string 0001-01-01"},
		{"offsets", "2021-03-04T18:15+08|2021-03-04 18:15:00+0800|2021-03-04T18:15:00.000+08:00|Thu, 04 Mar 2021 10:15:00 GMT|" +
			"04/Mar/2021:05:15:00 -0500|Thu Mar 04 10:15:00 UTC 2021|2021-03-04T11:15[Europe/Paris]", tsfile, parse.Conventions{},
			"timestamp " + strings.Repeat("|2021-03-04T10:15:00.000Z", 7)[1:]},
		{"twelve hours", "3/25/2021 12:05 AM|3/25/2021, 12:05:01\u202fPM|3/25/2021 1:05pm", json, utc,
			"timestamp 2021-03-25T00:05:00.000Z|2021-03-25T12:05:01.000Z|2021-03-25T13:05:00.000Z"},
		{"the finest unit", "2021-03-04|2021-03-04 10:15:00,000001000", json, utc, "timestamp 2021-03-04T00:00:00.000000Z|2021-03-04T10:15:00.000001Z"},
		{"each row's own offset", "2021-01-01 12:00|2021-03-28 02:30|2021-10-31 02:30|2040-12-31 12:00", json, berlin,
			"timestamp 2021-01-01T11:00:00.000Z|2021-03-28T01:30:00.000Z|2021-10-31T00:30:00.000Z|2040-12-31T11:00:00.000Z"},
		{"no zone", "2021-03-04 10:15", tsfile, parse.Conventions{},
			`the times name no zone (column "c"); set --zone to UTC, a name such as Europe/Berlin or an offset such as +08:00`},
	} {
		t.Run(tc.name, func(t *testing.T) { check(t, infer(t, tc.cells, tc.target, tc.c), tc.want) })
	}
}

func TestGuessesAndChoices(t *testing.T) {
	_, guesses, _ := parse.Choose("c", observe(device, "25.03.2021 10:00"), parse.ForTsFile, device)
	check(t, fmt.Sprint(guesses),
		`[{date-order Column "c" has the day before the month.} {zone Column "c" has times that name no zone, read in Europe/Berlin.}]`)
	_, _, err := parse.Choose("c", observe(utc, "4/3/2021"), parse.ForJSON, utc)
	check(t, fmt.Sprint(table.AsProblem(err, table.Bug).Choices), "[{dmy 4/3/2021 is 4 March 2021} {mdy 4/3/2021 is 3 April 2021}]")
}

func TestJSONStringsAreNotNumbers(t *testing.T) {
	src, b := column([]string{"1", "2"}, true)
	src.Literal = []bool{true, false}
	var e parse.Evidence
	e.Observe(src, b, utc)
	whole, _, _ := parse.Choose("c", e, parse.ForColumns, utc)
	sampled, _, _ := parse.Choose("c", observe(utc, "1"), parse.ForColumns, utc)
	check(t, fmt.Sprint(whole, printed(newParser(t, sampled, utc), src, b)), "string [1 !]")
}

// families holds cells that may share a column, with the edges of each kind.
var families = [][]string{
	{"", " ", "0", "-0", "7", "-12", " 5 ", "007", "+1", "123456789012", "9007199254740992", "-9007199254740993", "9223372036854775808", `\N`},
	{"1", "1.5", "1.234", "1,234", "1,000", "1,5", "1 234", "1,234.5", "1.234,5", "1,234,567", "1.234.567", "1e3", "1,5e3", "1e400", "0.1234567890123456789"},
	{"1", "2.5", "NaN", "-Inf", "Bad", "#N/A", "true", "FALSE", "a longer text 1", "NA", "9007199254740993", "1,234"},
	{
		"2021-03-04", "04/03/2021", "25/03/2021", "03/25/2021", "4.4.2021", "4/3/21", "0900-01-01", "2021-03-04T10:15:00Z", "2021-03-04 10:15:00",
		"2021-03-04T00:00:00Z", "2021-03-04T10:15:00.000001Z", "2021-03-04T10:15:00.000000001Z", "2262-04-11T00:00:00Z", "10:15", "20210304T1015",
	},
}

func drawCells(t *rapid.T, family []string, label string) []string {
	return rapid.SliceOfN(rapid.SampledFrom(family), 0, 4).Draw(t, label)
}

func drawConventions(t *rapid.T) parse.Conventions {
	c := rapid.SampledFrom([]parse.Conventions{{}, berlin, utc, device}).Draw(t, "zone")
	c.Decimal = rapid.SampledFrom([]string{"", "", "point", "comma"}).Draw(t, "decimal")
	c.DateOrder = rapid.SampledFrom([]string{"", "", "dmy", "mdy"}).Draw(t, "order")
	c.Words = rapid.SampledFrom([]string{"", "null", "text", "split"}).Draw(t, "words")
	c.Null = rapid.SampledFrom([][]string{nil, {"NA"}, {"7"}}).Draw(t, "null")
	return c
}

// checkLaws checks that a sample fits its own Spec, and that later cells which
// all fit it are read as the whole column's Spec reads them.
func checkLaws(t fataler, sample, later []string, target parse.Target, c parse.Conventions) {
	spec, _, err := parse.Choose("c", observe(c, sample...), target, c)
	if err != nil {
		return
	}
	all := slices.Concat(sample, later)
	src, b := column(all, true)
	got := printed(newParser(t, spec, c), src, b)
	parser := newParser(t, spec, c)
	_, misfits := parser.Parse(src, b)
	if len(misfits) > 0 && misfits[0] < len(sample) {
		t.Fatal("the sample does not fit ", spec, got)
	}
	if parser.Surprised() || spec.Tentative {
		return
	}
	whole, _, err := parse.Choose("c", observe(c, all...), target, c)
	if err != nil {
		t.Fatal("no misfit of ", spec, " led to ", err)
	}
	src, b = column(all, false)
	if want := printed(newParser(t, whole, c), src, b); (whole.Field != spec.Field || !slices.Equal(got, want)) && spec.Words == "" && !whole.Tentative {
		t.Fatal("the sample gives ", spec, got, " but the whole gives ", whole, want)
	}
}

func TestLawsOfChoose(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			family, target := rapid.SampledFrom(families).Draw(t, "family"), parse.Target(rapid.IntRange(0, 3).Draw(t, "target"))
			checkLaws(t, drawCells(t, family, "sample"), drawCells(t, family, "later"), target, drawConventions(t))
		}
	})
}

func TestEvidenceMergesInAnyOrderAndSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		family := slices.Concat(rapid.SampledFrom(families).Draw(t, "family"), strings.Fields("a b c d e f g h i"))
		parts := [][]string{drawCells(t, family, "a"), drawCells(t, family, "b"), drawCells(t, family, "c")}
		var merged parse.Evidence
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			merged.Merge(throughJSON(t, observe(utc, part...)))
		}
		if whole := observe(utc, slices.Concat(parts...)...); !reflect.DeepEqual(merged, whole) {
			t.Fatalf("merged %+v, whole %+v", merged, whole)
		}
	})
}

func throughJSON[T any](t fataler, value T) (back T) {
	text, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(text, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func FuzzChoose(f *testing.F) {
	for _, family := range families {
		for i := range family[1:] {
			f.Add(family[i], family[i+1], i%2 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, sample, later string, forJSON bool) {
		target := parse.ForTsFile
		if forJSON {
			target = parse.ForJSON
		}
		checkLaws(t, strings.Split(sample, "|"), strings.Split(later, "|"), target, berlin)
	})
}

// A space before a number keeps it from the quick path of Observe.
func TestPaddingChangesNoEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			cell := rapid.StringMatching(`-?(1[0-9]{12}|[0-9]{0,9})(\.[0159]{0,9})?`).Draw(t, "cell")
			if quick, general := observe(utc, cell), observe(utc, " "+cell); !reflect.DeepEqual(quick, general) {
				t.Fatalf("%q: %+v, but padded %+v", cell, quick, general)
			}
		}
	})
}
