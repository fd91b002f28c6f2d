package parse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// readTimes returns each row's time, or its Problem.
func readTimes(t fataler, spec parse.TimeSpec, c parse.Conventions, src, timeOfDay *table.Column) (string, bool) {
	p, err := parse.NewTime(throughJSON(t, spec), c)
	if err != nil {
		t.Fatal(err)
	}
	b := &table.Batch{Rows: src.Len(), Explain: true}
	times, surprised := p.Parse(src, timeOfDay, b)
	texts := strings.Fields(strings.Trim(fmt.Sprint(times), "[]"))
	for _, fault := range b.Faults {
		texts[fault.Row] = fault.Problem.Message
	}
	return strings.Join(texts, "|"), surprised
}

func wholeTimes(t fataler, s parse.TimeSettings, c parse.Conventions, src, timeOfDay *table.Column) string {
	var e parse.Evidence
	e.Observe(src, &table.Batch{Rows: src.Len()}, c)
	if timeOfDay != nil {
		e.Observe(timeOfDay, &table.Batch{Rows: src.Len()}, c)
	}
	spec, _, err := parse.ChooseTime("c", e, s, c)
	if err != nil {
		return err.Error()
	}
	spec.Final = true
	times, _ := readTimes(t, spec, c, src, timeOfDay)
	return times
}

func textColumn(cells string) *table.Column {
	src, _ := column(strings.Split(cells, "|"), true)
	return src
}

func TestTimeColumn(t *testing.T) {
	type settings = parse.TimeSettings
	const finer = `the times have digits finer than milliseconds (column "c"); set --precision to us or ms, or --finer to round`
	for _, tc := range []struct {
		name, cells string
		s           settings
		want        string
	}{
		{"small integers", "1|4|-2", settings{}, "1|4|-2"},
		{"milliseconds", "1767225600000||x", settings{}, `1767225600000|the row has no time|"x" is not a time`},
		{"seconds", "1767225600|1767225600.25|1767225600000", settings{}, `1767225600000|1767225600250|"1767225600000" is not a time like the others`},
		{"seconds as they are", "1767225600", settings{Epoch: "raw"}, "1767225600"},
		{"seconds to nanoseconds", "1767225600|9999999999", settings{Precision: "ns"},
			`1767225600000000000|"9999999999" is out of range for a time in nanoseconds`},
		{"fine fractions of seconds", "1767225600.0001", settings{}, finer},
		{"sixteen digits", "1767225600000000", settings{},
			`the times have too many digits to be milliseconds since 1970 (column "c"); set --epoch to us or ns or raw`},
		{"sixteen digits in their precision", "1767225600000001", settings{Precision: "us"}, "1767225600000001"},
		{"stated microseconds", "1767225600001000", settings{Epoch: "us"}, "1767225600001"},
		{"stated microseconds that are finer", "1767225600000001", settings{Epoch: "us"}, finer},
		{"elapsed time", "0|0.5|1.5", settings{}, `the times are numbers with fractions, in an unknown unit (column "c"); set --epoch to s or ms or min or h or d or raw`},
		{"elapsed seconds", "0|0,5|1,125", settings{Epoch: "s"}, "0|500|1125"},
		{"compact", "19700102|19700101010001|19700101T0101", settings{}, "82800000|1000|60000"},
		{"Apache's spellings", "1970-01-01T01:00:01|1970/1/1 01:00:00.5|1970.01.01 00:00:00Z|1970-01-02", settings{}, "1000|500|0|82800000"},
		{"before 1970", "1969-12-31T23:59:59.999999Z", settings{Precision: "us"}, "-1"},
		{"finer digits", "1970-01-01T00:00:00.0001Z", settings{}, finer},
		{"finer digits are never cut", "1970-01-01T00:00:00.0001Z", settings{Precision: "ms"},
			`"1970-01-01T00:00:00.0001Z" has finer digits than a time in milliseconds holds`},
		{"stray cells among dates", "13.1.1970 1:00|14.1.1970 1:00|1/15/1970|12345", settings{},
			`1036800000|1123200000|"1/15/1970" has its day and month in the other order|"12345" is not a time like the others`},
		{"two-digit years", "1/13/70 1:00", settings{}, "1036800000"},
		{"perhaps the year first", "26-01-15", settings{}, `dates with a year of two digits may start with the day, the month or the year` +
			` (column "c"); set --date-order to dmy or mdy, or give a pattern such as yy-MM-dd`},
		{"a pattern", "1970 002|1970", settings{Pattern: "yyyy DDD"}, `82800000|"1970" is not a time of the pattern yyyy DDD`},
		{"no times", "a|b", settings{}, `no value is a date or a number (column "c"); give the times' pattern with --time-pattern, or name another column with --time`},
		{"a wrong precision", "1", settings{Precision: "min"}, `"min" is not a precision; use ms, us, ns or s`},
	} {
		t.Run(tc.name, func(t *testing.T) { check(t, wholeTimes(t, tc.s, berlin, textColumn(tc.cells), nil), tc.want) })
	}
}

func TestDateAndTimeOfDay(t *testing.T) {
	dates, clocks := textColumn("1970-01-01|19700101|1970-01-01|1970-01-01"), textColumn("1:00:01|1:00 PM|x|")
	check(t, wholeTimes(t, parse.TimeSettings{}, berlin, dates, clocks), `1000|43200000|"1970-01-01 x" is not a time|"1970-01-01" is not a time`)
	check(t, wholeTimes(t, parse.TimeSettings{Pattern: "yyyy DDD HH'h'"}, utc, textColumn("1970 001"), textColumn("01h")), "3600000")
}

func TestTypedTimeColumn(t *testing.T) {
	for want, field := range map[string]table.Field{
		"1767225600000": {Type: table.Int64}, "1767225600": {Type: table.Instant, Unit: table.Unitless},
		"1763625600": {Type: table.LocalDateTime}, "1767225600000|": {Type: table.Instant, Unit: table.Seconds},
	} {
		src := &table.Column{Field: field, Ints: []int64{1767225600}}
		check(t, wholeTimes(t, parse.TimeSettings{}, berlin, src, nil), strings.TrimSuffix(want, "|"))
	}
}

func TestUnsurprisedTimesAreThoseOfTheWholeColumn(t *testing.T) {
	kinds := [][]string{
		{"1", "999999999", "1767225600", "1767225600.5", "1767225600.0001", "1767225600000", "1767225600000001", "0.5", "x", ""},
		{"2021-03-04", "04/03/2021", "25/03/2021", "03/25/2021", "2021-03-04T10:15:00Z", "2021-03-04T10:15:00.0001Z", "20210304", "7", "x"},
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			kind, c := rapid.SampledFrom(kinds).Draw(t, "kind"), drawConventions(t)
			s := rapid.SampledFrom([]parse.TimeSettings{{}, {}, {Precision: "us"}, {Epoch: "s"}, {Epoch: "raw"}}).Draw(t, "settings")
			sample := append(drawCells(t, kind, "sample"), kind[0])
			spec, _, err := parse.ChooseTime("c", observe(c, sample...), s, c)
			if err != nil {
				continue
			}
			src, _ := column(slices.Concat(sample, drawCells(t, kind, "later")), true)
			got, surprised := readTimes(t, spec, c, src, nil)
			if want := wholeTimes(t, s, c, src, nil); !surprised && got != want {
				t.Fatalf("%q: the sample gives %s, the whole %s", src.Data, got, want)
			}
		}
	})
}

func TestZones(t *testing.T) {
	for _, name := range []string{"CST", "", "../x", "+25"} {
		_, err := parse.LoadZone(name)
		check(t, fmt.Sprint(err), fmt.Sprintf("%q is not a time zone; give a name such as Europe/Berlin, or an offset such as +08:00", name))
	}
	for _, name := range []string{"+08:00", "+0800", "UTC+8", "Asia/Shanghai"} {
		check(t, wholeTimes(t, parse.TimeSettings{}, parse.Conventions{Zone: mustZone(name)}, textColumn("1970-01-01 08:00"), nil), "0")
	}
}

// Whatever the cells and the settings, a time in several columns is read or rejected.
func FuzzTime(f *testing.F) {
	for i, cells := range []string{"2024|7|1", "2024-07-01|10:00 - 10:15|PM", "45474.25||", "2024070110|1.5|", "2024/7/1 下午 2:30|5|0.5", "2024-07-01T10:00/PT1H||"} {
		f.Add(cells, uint8(i), uint8(i+1), uint8(i))
	}
	epochs := []string{"", "s", "ns", "min", "d", "s1904", "calendar", "spreadsheet"}
	f.Fuzz(func(t *testing.T, text string, first, second, epoch uint8) {
		cells, s := strings.Split(text+"||", "|"), parse.TimeSettings{Epoch: epochs[epoch%8], Finer: []string{"", "round"}[epoch/8%2]}
		var parts []*table.Column
		for i, part := range []uint8{min(first, second), max(first, second)} {
			if cells[i+1] != "" {
				s.Parts, parts = append(s.Parts, parse.Parts[int(part)%len(parse.Parts)]), append(parts, textColumn(cells[i+1]))
			}
		}
		spec, _, err := parse.ChooseTime("c", observe(device, cells[0]), s, device)
		if err != nil {
			return
		}
		p, err := parse.NewTime(spec, device)
		if err != nil {
			t.Fatal(err)
		}
		b := &table.Batch{Rows: 1, Explain: true}
		if times, _ := p.Parse(textColumn(cells[0]), nil, b, parts...); len(times) != 1 || b.IsDropped(0) != (len(b.Faults) == 1) {
			t.Fatalf("%q gives %v and %v", text, times, b.Faults)
		}
	})
}
