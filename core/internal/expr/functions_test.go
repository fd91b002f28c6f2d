package expr

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the reference in docs/functions.md")

func TestEveryExampleGivesItsResult(t *testing.T) {
	const uuid = `^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`
	varying := map[string]string{"uuid": uuid, "uuidZ3": uuid, "uuidZ3Centroid": uuid, "now": `^2001-09-09T01:46:40.000Z$`}
	for _, f := range Functions() {
		for _, name := range f.Names {
			got := evaluate(name+strings.TrimPrefix(f.Example, f.Names[0]), "text")
			if pattern := varying[name]; pattern != "" && regexp.MustCompile(pattern).MatchString(got) {
				continue
			}
			if got != f.Result {
				t.Errorf("%s: %s gives %s, not %s", name, f.Example, got, f.Result)
			}
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const path, marker = "../../../docs/functions.md", "<!-- The rest is written by: go test ./core/internal/expr -run Reference -update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want, _, _ := strings.Cut(string(page), marker)
	want += marker
	family := ""
	for _, f := range Functions() {
		if f.Family != family {
			family = f.Family
			want += "\n### " + family + "\n\n| Function | What it gives | Example |\n|---|---|---|\n"
		}
		names, example := "`"+f.Signature+"`", "`"+f.Example+"`"
		if len(f.Names) > 1 {
			names += ", also `" + strings.Join(f.Names[1:], "`, `") + "`"
		}
		if f.Result != "" {
			example += " is `" + f.Result + "`"
		}
		want += fmt.Sprintf("| %s | %s | %s |\n", names, strings.ReplaceAll(f.Summary, "$", `\$`), example)
	}
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	}
	if err != nil || !*update && string(page) != want {
		t.Errorf("docs/functions.md is out of date (%v): run this test with -update", err)
	}
}

// In these, $1 is null, $2 is "x", and $3 is missing and so fails. A failure
// is "!" and the end of its message.
var nullsAndFailures = func() map[string][4]string {
	const missing = "!2 is the record's last column"
	cases := map[string][4]string{
		"try":                {"try($1, 1)", nullCell, "try($3, $2::int)", `!"x" is not a whole number of 32 bits`},
		"withDefault":        {"withDefault($1, $1)", nullCell, "withDefault($2, $3)", missing},
		"require":            {"require($1)", "!null is not allowed", "require($3)", missing},
		"cacheLookup":        {"cacheLookup('ports', $1, 'name')", nullCell, "cacheLookup($2, 'a', 'b')", `!"x" is not the name of a cache`},
		"stripPrefix":        {"stripPrefix($1, 'a')", nullCell, "stripPrefix($2)", "!1 is too few arguments"},
		"stripSuffix":        {"stripSuffix($1, 'a')", nullCell, "stripSuffix($2)", "!1 is too few arguments"},
		"replace":            {"replace($1, 'a', 'b')", nullCell, "replace($2, 'a', $1)", "!null is not text"},
		"remove":             {"remove($1, 'a')", nullCell, "remove($2, $1)", "!null is not text"},
		"regexReplace":       {"regexReplace('a'::r, '', $1)", nullCell, "regexReplace('x'::r, '$1', $2)", `!"$1" names a group that the regular expression does not have`},
		"substring":          {"substring($1, 0, 1)", nullCell, "substring($2, 0, 2)", `!"x" does not have the range of characters asked for`},
		"length":             {"length($1)", "0", "length($3)", missing},
		"concatenate":        {"concatenate($1, $2)", "nullx", "concatenate($2, $3)", missing},
		"mkstring":           {"mkstring('-', $1, $2)", "null-x", "mkstring($1, $2)", "!null is not a separator"},
		"printf":             {"printf('%d', $1)", "null", "printf('%d', $2)", `!"x" is not of the type that its format specifier takes`},
		"intToBoolean":       {"intToBoolean($1)", nullCell, "intToBoolean($2)", `!"x" is not an int`},
		"min":                {"min($1, $2)", "!null has no order", "min(1, $2)", "!which must be of the same type"},
		"max":                {"max($2, $1)", "!null has no order", "max(parseList('int', remove($2, 'x')))", `!"[]" is an empty list`},
		"modulo":             {"modulo($1, 2)", "!null is not a whole number of 32 bits", "modulo(length($2), 0)", "!0 cannot be a divisor"},
		"list":               {"toString(list($1))", "[null]", "list($3)", missing},
		"listItem":           {"listItem($1, 0)", nullCell, "listItem(list($2), -1)", "!-1 is not an index of the list"},
		"parseList":          {"parseList('int', $1)", nullCell, "parseList('int', $2)", `!"x" is not a whole number of 32 bits`},
		"parseMap":           {"parseMap('int->int', $1)", nullCell, "parseMap('int->int', $2)", `!"x" is not a key and a value`},
		"mapValue":           {"mapValue($1, 1)", nullCell, "mapValue($2, 1)", `!"x" is not a map`},
		"transformListItems": {"transformListItems($1, '$0')", nullCell, "transformListItems(list($2), '$0::double')", `!"x" is not a number`},
		"stringToBytes":      {"stringToBytes($1)", "!null is not allowed", "stringToBytes(length($2))", "!1 is not text"},
		"base64Encode":       {"base64Encode($1)", nullCell, "base64Encode($2)", `!"x" is not bytes`},
		"base64Decode":       {"base64Decode($1)", nullCell, "base64Decode($2)", `!"x" is not URL-safe Base64`},
		"uuidZ3":             {"length(uuidZ3($1, $1, 'day'))", "36", "uuidZ3(point(1, 2), now(), $2)", `!"x" is not day, week, month or year`},
		"uuidZ3Centroid":     {"length(uuidZ3Centroid($1, $1, 'day'))", "36", "uuidZ3Centroid(point(1, 2), $1, 'day')", "!null is not a date from 1970 on"},
		"date":               {"date('yyyyMMdd', $1)", nullCell, "date('yyyyMMdd', $2)", `!"x" is not a date of the form yyyyMMdd`},
		"dateToMillis":       {"dateToMillis($1)", nullCell, "dateToMillis($2)", `!"x" is not a date`},
		"dateToString":       {"dateToString('y', $1)", "!null is not a date", "dateToString('y', $2)", `!"x" is not a date`},
		"point":              {"point($1, $1)", nullCell, "point(1, $1)", "!null " + notCoordinate},
		"pointM":             {"pointM($1, $1, $1)", nullCell, "pointM(1, 2, $2)", `!"x" ` + notCoordinate},
		"jsonPath":           {"jsonPath('$.a', $1)", nullCell, "jsonPath('$.a', $2)", `!"x" is not JSON`},
		"jsonList":           {"jsonList('int', $1)", nullCell, `jsonList('int', concat('["', $2, '"]'))`, `!"x" is not a whole number of 32 bits`},
		"jsonMap":            {"jsonMap('str', 'int', $1)", nullCell, `jsonMap('str', 'int', concat('{"', $2, '": null}'))`, "!null is not a string, number or boolean"},
		"jsonToString":       {"jsonToString($1)", "!null is not allowed", "jsonToString($3)", missing},
		"mapToJson":          {"mapToJson($1)", "!null is not allowed", "mapToJson($2)", `!"x" is not a map`},
		"jsonArrayToObject":  {"jsonArrayToObject($1)", nullCell, "jsonArrayToObject(newJsonObject($2, 1))", `!{"x":1} is not a JSON array`},
		"newJsonObject":      {"newJsonObject('a', $1, $2, list($1, 1.5, $2))", `{"x":[null,1.5,"x"]}`, "newJsonObject('a', $3)", missing},
		"emptyJsonToNull":    {"emptyJsonToNull(newJsonObject('a', $1))", nullCell, "emptyJsonToNull($3)", missing},
		"projectFrom":        {"projectFrom('EPSG:3857', $1)", nullCell, "projectFrom('EPSG:3857', $2)", `!"x" is not a geometry`},
	}
	alike := func(names, ofNull, argument, failure string) {
		for name := range strings.FieldsSeq(names) {
			cases[name] = [4]string{name + "($1)", ofNull, name + "(" + argument + ")", failure}
		}
	}
	alike("emptyToNull strip stripQuotes trim lowercase uppercase capitalize toString", nullCell, "$3", missing)
	alike("toInt toLong toFloat toDouble toBoolean", nullCell, "$2, 'default'", "default")
	alike("add subtract multiply divide mean sin cos tan asin acos atan ln exp sqrt", "!null is not a number", "$2", `!"x" is not a number`)
	alike("md5 murmur3_32 murmur3_64 murmurHash3", "!null is not allowed", "length($2)", "!1 is neither bytes nor text")
	alike("millisToDate secsToDate", nullCell, "$2", "!cast text with ::long")
	alike("linestring multipoint polygon multilinestring multipolygon geometrycollection geometry", nullCell, "$2", `!"x" is not well-known text`)
	alike("dateTime dateHourMinuteSecondMillis basicDateTime basicDateTimeNoMillis basicIsoDate isoDate isoLocalDate "+
		"isoLocalDateTime isoOffsetDateTime isoDateTime", nullCell, "$2", "!")
	return cases
}()

func TestEveryFunctionOnNullAndFailure(t *testing.T) {
	for _, f := range Functions() {
		c, found := nullsAndFailures[f.Names[0]]
		if !found && !strings.HasSuffix(f.Signature, "()") {
			t.Errorf("%s has no case", f.Names[0])
		}
		for i := 0; found && i < len(c); i += 2 {
			got := evaluate(c[i], nullCell, "x")
			if ending, fails := strings.CutPrefix(c[i+1], "!"); got != c[i+1] && (!fails || got[0] != '!' || !strings.HasSuffix(got, ending)) {
				t.Errorf("%s gives %s, not %s", c[i], got, c[i+1])
			}
		}
	}
}

func TestStrings(t *testing.T) {
	expectExamples(t, []example{
		{"strip($1)", "\u2003a\u00a0\t", "a\u00a0"},
		{"stripPrefix($1, 'éa')", "aéébé", "bé"},
		{"trim($1)", " \t ", ""},
		{"emptyToNull($1)", " \t", nullCell},
		{"trim(12)", "", "12"},
		{"replace($1, '', '-')", "aé", "-a-é-"},
		{"remove($1, 'aa')", "aaa", "a"},
		{"lowercase($1)", "ΟΔΟΣ İ", "οδος i̇"},
		{"uppercase($1)", "a-z{", "A-Z{"},
		{"capitalize($1)", "", ""},
		{"length($1)", "a😀é", "4"},
		{"substring($1, 1, 3)", "a😀é", "😀"},
		{"substring($1, 1, 3)", "😀😀", "??"},
		{"substring($1, 1, 1)", "😀", ""},
		{"substring($1, 0L, 1)", "a", "!substring: 0 is not an int"},
		{"concat(secsToDate(0), 1.5f, true, list(1, 'a'), parseMap('int->int', $1))", "1->2,3->4", "Thu Jan 01 00:00:00 UTC 19701.5true[1, a]{1=2, 3=4}"},
		{`'\u00e9\ud83d\ude00\t\'\/'`, "", "é😀\t'/"},
		{"printf('%tF %<tT.%<tL %<tp %<tb %<ts', millisToDate(86400123))", "", "1970-01-02 00:00:00.123 am Jan 86400"},
		{"printf('%a', $1::double)", "1", `?"%a" ` + unsupportedFormat},
		{"md5(stringToBytes($0))", "1,hello,45.0,45.0", "924ab432cc82d3442f94f3c4969a2b0e"},
		{"regexReplace('a', 'b', $1)", "a", "?the first argument of regexReplace must be a regular expression"},
		{"regexReplace('a(?=b)'::r, '', $1)", "", "?the regular expression a(?=b) uses lookahead or lookbehind, which is not supported"},
	})
}

func TestCollections(t *testing.T) {
	var many []string
	for i := range 40 {
		many = append(many, fmt.Sprintf("%d->%d", i%20, i))
	}
	expectExamples(t, []example{
		{"toString(parseList('string', $1))", " a ,, b,,", "[a, , b]"},
		{"toString(parseList('INT', $1))", "", "[]"},
		{"toString(parseList('string', $1, ''))", "abc", "[a, b, c]"},
		{`toString(parseList('string', $1, '\\s+'))`, " a  b", "[, a, b]"},
		{"parseList('date', $1)", "2026-01-02,2026-01-02T03:04:05Z", "2026-01-02T00:00:00.000Z,2026-01-02T03:04:05.000Z"},
		{"parseList('uuid', $1)", "0123ABCD-0000-4000-8000-00000000000F", "0123abcd-0000-4000-8000-00000000000f"},
		{"parseList('doubel', $1)", "", `?there is no item type "doubel"`},
		{"parseMap('string->int', $1)", "a -> 1, b->2, a->3", "a->3,b->2"},
		{"mapValue(parseMap('int->int', $1), 3)", strings.Join(many, ","), "23"},
		{"mapValue(parseMap('int->int', $1), 1L)", "1->2", nullCell},
		{"list(list(1, 2), $1, null)", "a", "1,2,a,"},
		{"listItem(listItem(list(list(1, $1)), 0), 1)", "a", "a"},
		{`transformListItems(list(parseList('int', $1)), 'add(transformListItems($0, "multiply($0, 2)"))')`, "1,2", "6.0"},
		{"transformListItems(list($1), '$2')", "", "?the expression for an item can refer only to $0"},
		{"mean(parseList('int', $1))", "1,2,6", "3.0"},
		{"divide($1, 0)", "-1", "-Infinity"},
		{"max(parseList('double', $1))", "1,NaN,2", "NaN"},
	})
}

func TestDatesAndGeometries(t *testing.T) {
	expectExamples(t, []example{
		{"dateHourMinuteSecondMillis($1)", "2015-01-01T00:00:00.000Z", "2015-01-01T00:00:00.000Z"},
		{"try(dateHourMinuteSecondMillis($1), 'no')", "2015-01-01T00:00:00.000+01:00", "no"},
		{"date('YYYY-MM-dd', $1)", "2024-12-31", "2024-12-31T00:00:00.000Z"},
		{"date('yyyy-MM-dd HH:mmXXX', $1)", "2024-12-31 23:00-05:00", "2025-01-01T04:00:00.000Z"},
		{"date('yyyy-MM', $1)", "2024-12", `!date: "2024-12" is not a date of the form yyyy-MM`},
		{"date($1, $1)", "", "?argument 1 of date must be a quoted string"},
		{"secsToDate($1::double)", "1.9", "1970-01-01T00:00:01.000Z"},
		{"point($1::float, 0.0)", "1.1", "POINT (1.100000023841858 0)"},
		{"point($1, $1)", "1", `!point: "1" ` + notCoordinate},
		{"point($1)", "LINESTRING (0 0, 1 1)", `!point: "LINESTRING (0 0, 1 1)" is not a Point`},
		{"polygon($1)", "POLYGON ((0 0, 1 0, 1 1))", `!polygon: "POLYGON ((0 0, 1 0, 1 1))" has a ring that is not closed or has too few points`},
		{"geometry($1)", "SRID=4326;POINT (1 2)", `!geometry: "SRID=4326;POINT (1 2)" is not well-known text`},
		{"linestring(list($1::int), list(1))", "1", "!linestring: 1 has too few points"},
		{"projectFrom('EPSG:3857', geometry($1))", "MULTIPOINT (0 0, 20037508.342789244 0)", "MULTIPOINT ((0 0), (180 0))"},
		{"projectFrom('EPSG:27700', point($1))", "", `?"EPSG:27700" is not Web Mercator (EPSG:3857), a WGS 84 UTM zone or EPSG:4326`},
	})
}
