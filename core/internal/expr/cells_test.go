package expr

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// sheet is a table whose heading gives types, as in "temp:double|note".
type sheet struct {
	heading string
	rows    []string
	env     Env
}

func (s sheet) compile(t *testing.T, filter string, computed ...string) (*Program, *table.Batch, error) {
	t.Helper()
	var records [][]string
	for _, row := range s.rows {
		records = append(records, strings.Split(row, "|"))
	}
	b, env := textBatch(records...), s.env
	for i, column := range strings.Split(s.heading, "|") {
		name, key, typed := strings.Cut(column, ":")
		env.Schema, env.Cells = append(env.Schema, table.Field{Name: name}), append(env.Cells, nil)
		if !typed {
			continue
		}
		spec, err := parse.ParseSpec(key)
		if err != nil {
			t.Fatal(err)
		}
		parser, err := parse.New(spec, env.Conventions)
		if err != nil {
			t.Fatal(err)
		}
		values, misfits := parser.Parse(&b.Columns[i], b)
		env.Cells[i] = &Cells{Text: b.Columns[i], Typed: *values, Misfits: misfits}
	}
	p, err := CompileColumns(named(computed...), filter, env)
	return p, b, err
}

// results shows the last column of each row, as show does.
func (s sheet) results(t *testing.T, filter string, computed ...string) string {
	t.Helper()
	p, b, err := s.compile(t, filter, computed...)
	if err != nil {
		return "?" + table.AsProblem(err, table.Bug).Message
	}
	rows := show(p, b)
	for i, row := range rows {
		rows[i] = row[strings.LastIndexByte(row, '|')+1:]
	}
	return strings.Join(rows, " ")
}

func berlin(t *testing.T) parse.Conventions {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return parse.Conventions{Zone: zone, DateOrder: "dmy"}
}

var (
	readings = sheet{heading: "temp:double|limit:long|row", rows: []string{"9.5|10|a", "100.50|20|b", "|20|c", "Bad|20|d", "20.0|20|e"}}
	untyped  = sheet{heading: "temp|limit|row", rows: readings.rows}
	german   = sheet{heading: "temp:double|row", rows: []string{"9,5|a", "1.010,50|b"}, env: Env{Conventions: parse.Conventions{Decimal: "comma"}}}
	moments  = sheet{heading: "at:localDateTime|day:date|clock:localTime|utc:instant|row", rows: []string{
		"2026-03-04 09:00:00|2026-03-04|9:00|2026-03-04T09:00:00Z|a", "2026-03-04 11:00:00|2026-03-05|10:30|2026-03-04T11:00:00+01:00|b", "||||c",
	}}
)

func TestFiltersSeeTypes(t *testing.T) {
	zoned := moments
	zoned.env.Conventions = berlin(t)
	const bad = `!>: "Bad" is not a number`
	for _, tc := range []struct {
		sheet        sheet
		filter, want string
	}{
		{readings, "$temp > $limit", "- b - " + bad + " -"},
		{untyped, "$temp > $limit", "- b - " + bad + " -"},
		{readings, "$temp > '10'", "- b - " + bad + " e"},
		{readings, "$temp == $limit", "- - - - e"},
		{readings, "$temp != 20", "a b c d -"},
		{readings, "$temp == 'Bad'", "- - - d -"},
		{readings, "$temp == ''", "- - c - -"},
		{readings, "$temp == null", "- - c - -"},
		{readings, "$temp == '100.5'", "- b - - -"},
		{readings, "strEq($temp, '100.5') || strEq($temp, '20.0')", "- - - - e"},
		{readings, "$temp != 'Bad' && !($temp > 10)", "a - - - -"},
		{readings, "$temp != 'Bad' && ($temp > 50 || $limit == 20)", "- b c - e"},
		{readings, "toDouble($temp, 0) < 10", "a - c d -"},
		{readings, "$temp > 'warm'", `?"warm" is not a number`},
		{sheet{heading: "size|row", rows: []string{"3D|a", "3|b"}}, "$size == 3", `!==: "3D" is not a number b`},
		{sheet{heading: "zip|row", rows: []string{"007|a", "7|b", "A1|c"}}, "$zip == '7' || $zip > 'A'", "- b c"},
		{sheet{heading: "ok:boolean|row", rows: []string{"true|a", "false|b", "|c"}}, "$ok", "a - -"},
		{sheet{heading: "ok|row", rows: []string{"yes|a", "TRUE|b"}}, "$ok == true", `!==: "yes" is neither true nor false b`},
		{sheet{heading: "n:long|row", rows: []string{"999|a", "1001|b", "3000000001|c"}}, "$n > 1e3 && $n < 3000000000", "- b -"},
		{sheet{heading: "id|row", rows: []string{"12345678901234567890|a", "12345678901234567891|b"}}, "$id > '12345678901234567890'", "- b"},
		{sheet{heading: "from|to|row", rows: []string{"9:00|10:30|a", "11:00|9:15|b", "|9:15|c"}}, "$from < $to", "a - -"},
		{sheet{heading: "from|row", rows: []string{"9:00|a", "11:00|b", "open|c"}}, "$from > '10:00'", `- b !>: "open" is not a time of day`},
		{moments, "$utc > '2026-03-04 10:30'", "- b -"},
		{moments, "$utc > '2026-03-04T10:30Z'", "- - -"},
		{german, "$temp > 10", "- b"},
		{german, "$temp == '9,5'", "a -"},
		{moments, "$at >= '2026-03-04T10:00:00'", "- b -"},
		{moments, "$at < '2026-03-04 10:00'", "a - -"},
		{moments, "$at > $day", "a - -"},
		{moments, "$day == '2026-03-05'", "- b -"},
		{moments, "$clock > '9:30'", "- b -"},
		{moments, "$at == $utc", "a - c"},
		{zoned, "$at == $utc", "- b c"},
		{zoned, "$at == '2026-03-04T08:00:00Z'", "a - -"},
		{zoned, "$day == '05/03/2026'", "- b -"},
		{zoned, "$at > date('d.M.yyyy H', '4.3.2026 10')", "- b -"},
		{moments, "$day > '05/03/2026'", `?"05/03/2026" is not a date, or not one whose day and month can be told apart`},
	} {
		if got := tc.sheet.results(t, tc.filter); got != tc.want {
			t.Errorf("%s\ngot  %s\nwant %s", tc.filter, got, tc.want)
		}
	}
}

func TestComputedColumnsSeeTypesAndCharacters(t *testing.T) {
	asText, zoned := readings, moments
	asText.env.AsText, zoned.env.Conventions = true, berlin(t)
	const bad = `"Bad" is not a number`
	for _, tc := range []struct {
		sheet            sheet
		expression, want string
	}{
		{readings, "max($temp, $limit)", "10.0 100.5 20.0 !max: " + bad + " 20.0"},
		{asText, "max($temp, $limit)", "10 100.50 20 !max: " + bad + " 20.0"},
		{untyped, "min($temp, $limit)", "9.5 20 20 !min: " + bad + " 20.0"},
		{readings, "multiply($temp, 2)", "19.0 201.0 <null> !multiply: " + bad + " 40.0"},
		{readings, "try(multiply($temp, 2), -1)", "19.0 201.0 -1.0 -1.0 40.0"},
		{readings, "withDefault(add(toDouble($temp), 1), 0)", "10.5 101.5 0.0 0.0 21.0"},
		{readings, "concat(add(toDouble($temp), 1), ' K')", "10.5 K 101.5 K <null> <null> 21.0 K"},
		{readings, "withDefault($temp, 0)", "9.5 100.5 0.0 !Bad is not of the type double 20.0"},
		{asText, "withDefault($temp, 0)", "9.5 100.50 0 Bad 20.0"},
		{readings, "list($temp)", "9.5 100.5  !Bad has an item that is not of the type double 20.0"},
		{readings, "concat('<', withDefault($temp, '?'), '>')", "<9.5> <100.50> <?> <Bad> <20.0>"},
		{readings, "length($temp)", "3 6 0 3 4"},
		{readings, "printf('%s/%03d/%2$.1f', $temp, $limit)", "9.5/010/10.0 100.50/020/20.0 /020/20.0 Bad/020/20.0 20.0/020/20.0"},
		{readings, "substring('abc', modulo($limit, 3), 3)", "bc c c c c"},
		{sheet{heading: "n:long", rows: []string{"5000000001"}}, "modulo($n, 10)", "1"},
		{sheet{heading: "n:long", rows: []string{"5000000001"}}, "$n::int", "!::int: 5000000001 is not a whole number of 32 bits"},
		{german, "add($temp::double, 1)", "10.5 1011.5"},
		{german, "replace($temp, ',', ';')", "9;5 1.010;50"},
		{moments, "max($at, $day)", "2026-03-04T09:00:00.000 2026-03-05T00:00:00.000 <null>"},
		{moments, "substring(concat($at, '                '), 11, 16)", "09:00 11:00      "},
		{zoned, "dateToString('HH:mm', $at)", "09:00 11:00 <null>"},
		{zoned, "dateToString('HH:mmX', $at)", "08:00Z 10:00Z <null>"},
		{zoned, "subtract(dateToMillis($utc), dateToMillis($at))", "3600000.0 0.0 <null>"},
		{sheet{heading: "a:localDateTime[us]", rows: []string{"2026-03-04 09:00:00.000001"}}, "max($a, $a)", "2026-03-04T09:00:00.000001"},
	} {
		got := tc.sheet.results(t, "", "out="+tc.expression)
		got = strings.ReplaceAll(got, `!"Bad" is not of`, "!Bad is not of")
		if got != tc.want {
			t.Errorf("%s\ngot  %s\nwant %s", tc.expression, got, tc.want)
		}
	}
}

func TestComputedTimeHasAZoneOnlyIfItsTextHas(t *testing.T) {
	for expression, want := range map[string]string{
		"date('yyyy-MM-dd HH:mm', '2026-03-04 10:00')":     "localDateTime false 2026-03-04T10:00:00.000",
		"date('yyyy-MM-dd HH:mmX', '2026-03-04 10:00+01')": "timestamp false 2026-03-04T09:00:00.000Z",
		"date('yyyy-MM-dd HH[X]', '2026-03-04 10')":        "string true 2026-03-04T10:00:00.000",
		"date('dd.MM.yyyy', '04.03.2026')":                 "date false 2026-03-04",
		"isoLocalDateTime('2026-03-04T10:00')":             "localDateTime false 2026-03-04T10:00:00.000",
		"dateTime('2026-03-04T10:00:00+01')":               "string true 2026-03-04T09:00:00.000Z",
		"secsToDate(1)":                                    "timestamp false 1970-01-01T00:00:01.000Z",
	} {
		one := sheet{heading: "a", rows: []string{"1"}}
		p, _, err := one.compile(t, "", "out="+expression)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(parse.Spec{Field: p.Schema()[1]}, p.Open(1), " ", one.results(t, "", "out="+expression)); got != want {
			t.Errorf("%s gives %s, not %s", expression, got, want)
		}
	}
}

func TestColumnsGoByOldAndNewNames(t *testing.T) {
	s := sheet{heading: "Air Temp:double|b|c", rows: []string{"1.5|2|3"}}
	s.env.Renames = map[string]string{"air_temp": "celsius", "b": "c", "c": "b", "twice": "double"}
	for want, computed := range map[string][]string{
		"1.5 1.5 1.5": {"out=mkstring(' ', ${Air Temp}, $celsius, $airtemp)"},
		"23":          {"out=concat($b, $c)"},
		"4.0":         {"twice=multiply($celsius, 2)", "out=add($double, 1)"},
		"2.5":         {"celsius=add($celsius, 1)", "out=$celsius"},
	} {
		if got := s.results(t, "", computed...); got != want {
			t.Errorf("%q gives %s, not %s", computed, got, want)
		}
	}
}

func TestOnlyColumnsWhoseTypesMatterAreRead(t *testing.T) {
	s := sheet{heading: "a|b|c|d|e", rows: []string{"1|2|3|4|5"}}
	p, _, err := s.compile(t, "$a != 'x' && $copy > 1", "copy=$b", "text=concat($c, $d::int)", "other=$e")
	if err != nil || !slices.Equal(p.Reads(), []int{1, 3}) || p.Origin(5) != 1 || p.Origin(6) != -1 {
		t.Errorf("reads %v, with error %v", p.Reads(), err)
	}
}

func TestRejectionNamesItsSetting(t *testing.T) {
	for want, filter := range map[string]string{"filter ": "$temp > 1", "compute out": ""} {
		p, b, _ := readings.compile(t, filter, "out="+map[bool]string{true: "add($temp)", false: "1"}[filter == ""])
		p.Run(b)
		if got := b.Faults[0].Problem.Setting + " " + b.Faults[0].Problem.Field; got != want {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}
