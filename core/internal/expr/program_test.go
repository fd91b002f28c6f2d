package expr

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func TestFieldsRunByDependency(t *testing.T) {
	p := mustConvert(t, recipe.Converter{
		Fields: named("twice=concat($id, $id)", "id=1", "id=uuid()", "unused=cql:f($9::int, $unused)", "n=$1::int", "a b.c=$inputFilePath"),
		Outputs: named("same=length(remove($twice, $id))", "unknown=$nothing", "rescued=try($n, 0)", "path=${a b.c}", "line=lineNo()",
			"optional=try($2, 'none')"),
	})
	expectRows(t, show(p, textBatch([]string{"7", "b"}, []string{"x"}, []string{"8"})),
		"0|<null>|7|in.csv|1|b", `!::int: "x" is not a whole number of 32 bits`, "0|<null>|8|in.csv|3|none")
	if want := (Needs{Lines: true, Columns: 2}); p.Needs() != want {
		t.Errorf("needs %+v, not %+v", p.Needs(), want)
	}
}

func TestRejectionNamesItsPlace(t *testing.T) {
	b := textBatch([]string{"a", " n/a"})
	mustConvert(t, recipe.Converter{Fields: named("depth=trim($2)::double"), Outputs: named("out=add($depth, 1)")}).Run(b)
	want := table.Problem{Kind: table.BadData, Column: 2, Field: "depth", Value: "n/a", Message: `::double: "n/a" is not a number`,
		Remedy: "correct the value, or give a fallback with try(value, fallback)"}
	if got := *b.Faults[0].Problem; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v", got)
	}
}

func TestMistakes(t *testing.T) {
	for expression, want := range map[string]string{
		"concat('é', trimm($1))":      `13 trimm: there is no function "trimm"; did you mean "trim"?`,
		"$1::doubel":                  `5 doubel: there is no cast to "doubel"; did you mean "double"?`,
		"$1::int::long":               `8 :: found ":" where the end of the expression should be; `,
		"$1 + 1":                      `4 +: found "+" where the end of the expression should be; there are no arithmetic operators: use add, subtract, multiply, divide or modulo`,
		"trim($1":                     `8 : the expression ends where "," or ")" should be; `,
		"1e3":                         `1 1e3: "1e3" is not a number of the language; write 1 (32 bits), 1L (64 bits), 1.0 or 1.0f`,
		"3000000000":                  `1 3000000000: "3000000000" is not a number of the language; write 1 (32 bits), 1L (64 bits), 1.0 or 1.0f`,
		`'\d'::r`:                     `2 \d: \d is not an escape; double the backslash, and double both again inside a HOCON string`,
		"'abc":                        `1 ': the string is never closed; `,
		"$1::r":                       `3 ::r: only a quoted string can be a regular expression; `,
		"name":                        `1 name: "name" is not a value; write $name for a column or 'name' for text`,
		"try('x'::int, 0)":            `8 ::int: ::int: "x" is not a whole number of 32 bits; `,
		"try($1)":                     `1 try: try takes two arguments; write try(value, fallback)`,
		"trim()":                      `1 trim: trim has too few arguments; write trim(text)`,
		"cql:buffer($1, 2)":           `1 cql:buffer: cql:buffer needs GeoMesa's own runtime: cql: and js: functions are not supported; use the functions of the reference`,
		"concat($1, $g)":              `12 g: "g" depends on itself: g -> f -> g; `,
		"$100001":                     `1 $100001: the input has no column 100001; `,
		"f(":                          `1 f: there is no function "f"; see the function reference`,
		strings.Repeat("trim(", 1000): `1286 : the expression is nested more than 256 deep; split it into fields`,
	} {
		fields := append(named("g=$f"), recipe.Derived{Name: "f", Expression: expression, Source: recipe.Source{File: "a.conf", Line: 3}})
		_, err := CompileConverter(&recipe.Converter{Fields: fields, Outputs: named("out=$g")}, testEnv())
		if err == nil {
			t.Errorf("%s compiles", expression)
			continue
		}
		p := table.AsProblem(err, table.Bug)
		if got := fmt.Sprintf("%d %s: %s; %s", p.Column, p.Value, p.Message, p.Remedy); got != want {
			t.Errorf("%.40s\ngot  %s\nwant %s", expression, got, want)
		}
		if p.Kind != table.BadSetting || p.File != "a.conf" || p.Line != 3 || p.Field != "f" {
			t.Errorf("%.40s: the place is %+v", expression, p)
		}
	}
}

func TestOutputTypes(t *testing.T) {
	for expression, want := range map[string]table.Field{
		"$1":                                {Type: table.Text},
		"null":                              {Type: table.Text},
		"try($1::int, null)":                {Type: table.Int32},
		"toLong($1, 0)":                     {Type: table.Int64},
		"toDouble($1, 0)":                   {Type: table.Text},
		"min($1::float, 1.0f)":              {Type: table.Float32},
		"dateTime($1)":                      {Type: table.Instant, Unit: table.Millis},
		"try(point($1), polygon($1))":       {Type: table.Geometry},
		"cacheLookup('ports', $1, 'name')":  {Type: table.Text},
		"parseList('long', $1)":             {Type: table.List, Item: table.Int64, Separator: ","},
		"parseMap('int->bool', $1)":         {Type: table.Map, Key: table.Int32, Item: table.Bool, Separator: ","},
		"listItem(parseList('int', $1), 0)": {Type: table.Int32},
	} {
		want.Name = "out"
		if got := mustConvert(t, recipe.Converter{Outputs: named("out=" + expression)}).Schema()[0]; got != want {
			t.Errorf("%s is %+v, not %+v", expression, got, want)
		}
	}
}

func TestTypeThatVariesByRow(t *testing.T) {
	p := mustConvert(t, recipe.Converter{Caches: testCaches,
		Fields:  named("v=try($1::int, withDefault(cacheLookup('ports', $1, 'depth'), 'x'))"),
		Outputs: named("v=$v", "half=try(divide($v, 2), null)", "flag=try(intToBoolean($v), null)")})
	records := [][]string{{"007"}, {"NLRTM"}, {"NOOSL"}, {"?"}}
	expectRows(t, show(p, textBatch(records...)), "7|3.5|true", "24|12.0|true", "11.5|5.75|<null>", "x|<null>|<null>")
	if got := p.Run(textBatch(records...))[0].Literal; !slices.Equal(got, []bool{true, true, true, false}) {
		t.Errorf("Literal is %v", got)
	}
}

func TestChecksSlicesAndTextOnly(t *testing.T) {
	c := recipe.Converter{
		Fields:  []recipe.Derived{{Name: "code", Expression: "try($0, 'short')", Slice: &recipe.Slice{Start: 1, Width: 2}}},
		Outputs: named("id=toInt($1, $code)", "at=point(toDouble($2), toDouble($2))", "when=millisToDate(toLong($3))", "note=$4"),
		Checks:  []recipe.Check{{Kind: "on-globe", Output: "at"}, {Kind: "date-range", Output: "when", Until: 1000}, {Kind: "not-null", Output: "note"}},
	}
	c.Outputs[0].TextOnly = true
	const globe, span = " is not a geometry within longitude ±180 and latitude ±90", " is not a date from 1970 until 1970-01-01T00:00:01.000Z"
	expectRows(t, show(mustConvert(t, c), textBatch(
		[]string{"é😀z", "90", "999", ""}, []string{"a"}, []string{"12", "0", "0", ""}, []string{"a", "90.5", "0", ""},
		[]string{"a", "", "0", ""}, []string{"a", "0", "1000", ""}, []string{"a", "0", "-1", ""}, []string{"a", "0", "0", nullCell})),
		"😀|POINT (90 90)|1970-01-01T00:00:00.999Z|", `!a fixed-width field: "a" does not have the range of characters asked for`,
		"!12 is not text", "!POINT (90.5 90.5)"+globe, "!null"+globe, "!1970-01-01T00:00:01.000Z"+span, "!1969-12-31T23:59:59.999Z"+span,
		"!null is not allowed")
}

func TestComputedColumnsAndFilter(t *testing.T) {
	records := [][]string{{"bolt", "2", "true"}, {"nut", "10.5", "false"}, {"gear", "n/a", "TRUE"}}
	const notANumber = `"n/a" is not a number`
	for _, tc := range []struct {
		computed []string
		filter   string
		want     []string
	}{
		{[]string{"item=uppercase($item)", "both=concat($item, $later)", "later=$3"}, "",
			[]string{"BOLT|2|true|BOLTtrue|true", "NUT|10.5|false|NUTfalse|false", "GEAR|n/a|TRUE|GEARTRUE|TRUE"}},
		{nil, "${unit price} > 3", []string{"-", "nut|10.5|false", "!>: " + notANumber}},
		{nil, "$item != 'gear' && $2 == 2.0", []string{"bolt|2|true", "-", "-"}},
		{nil, "$ok", []string{"bolt|2|true", "-", "gear|n/a|TRUE"}},
		{nil, "!(toBoolean($ok))", []string{"-", "nut|10.5|false", "-"}},
		{[]string{"ok=multiply($2, 2)"}, "$item != 'gear'", []string{"bolt|2|4.0", "nut|10.5|21.0", "-"}},
		{[]string{"ok=multiply($2, 2)"}, "$ok <= 4", []string{"bolt|2|4.0", "-", "!multiply: " + notANumber}},
		{[]string{"x=$itme"}, "", []string{`there is no column "itme" (column "x"); did you mean "item"?`}},
		{[]string{"x=$x"}, "", []string{`"x" depends on itself: x -> x (column "x")`}},
		{nil, "$4 == 1", []string{"the input has no column 4"}},
		{nil, "$item = 'a'", []string{`found "=" where the end of the expression should be; a predicate compares with ==`}},
	} {
		if p, err := CompileColumns(named(tc.computed...), tc.filter, testEnv("item", "unit price", "ok")); err != nil {
			expectRows(t, []string{err.Error()}, tc.want...)
		} else {
			expectRows(t, show(p, textBatch(records...)), tc.want...)
		}
	}
}

func TestTypedInput(t *testing.T) {
	text := func(t table.Type, s string) table.Column {
		return table.Column{Field: table.Field{Type: t}, Data: []byte(s), Spans: []table.Span{{End: uint32(len(s))}}}
	}
	ints := func(t table.Type, unit table.Unit, n int64) table.Column {
		return table.Column{Field: table.Field{Type: t, Unit: unit}, Ints: []int64{n}}
	}
	key, item := text(table.Text, "k"), text(table.Text, "v")
	one := []table.Span{{End: 1}}
	for _, tc := range []struct {
		column                   table.Column
		expression, filter, want string
	}{
		{ints(table.Bool, 0, 1), "toString($v)", "$v", "true"},
		{ints(table.Int32, 0, -3), "intToBoolean($v)", "$v < 0.5", "true"},
		{ints(table.Instant, table.Unitless, 5), "printf('%d', $v)", "$v == '5'", "5"},
		{ints(table.Instant, table.Nanos, 1500), "$v", "$v > '1970-01-01'", "1970-01-01T00:00:00.000001500Z"},
		{ints(table.Instant, table.Micros, -1), "dateToMillis($v)", "", "-1"},
		{ints(table.LocalDateTime, table.Seconds, 2), "dateToMillis($v)", "", "2000"},
		{ints(table.Date, 0, 1), "dateToString('d/M', $v)", "$v == '1970-01-02'", "2/1"},
		{ints(table.LocalTime, table.Millis, 3_600_000), "substring($v, 0, 5)", "", "01:00"},
		{table.Column{Field: table.Field{Type: table.Float32}, Floats: []float64{float64(float32(0.1))}}, "toString($v)", "$v == 0.1", "0.1"},
		{text(table.Bytes, "a"), "base64Encode($v)", "", "YQ"},
		{text(table.Geometry, "POINT (0 0)"), "projectFrom('EPSG:3857', $v)", "", "POINT (0 0)"},
		{table.Column{Field: table.Field{Type: table.List}, Spans: one, Items: &item}, "listItem($v, 0)", "", "v"},
		{table.Column{Field: table.Field{Type: table.Map}, Spans: one, Items: &item, Keys: &key}, "mapValue($v, 'k')", "", "v"},
	} {
		tc.column.Name = "v"
		p, err := CompileColumns(named("out="+tc.expression), tc.filter, Env{Schema: table.Schema{tc.column.Field}})
		if err != nil {
			t.Fatal(err)
		}
		got := show(p, &table.Batch{Rows: 1, Explain: true, Columns: []table.Column{tc.column}})[0]
		if !strings.HasSuffix(got, "|"+tc.want) {
			t.Errorf("%s of %v gives %s, not %s", tc.expression, tc.column.Type, got, tc.want)
		}
	}
}

func TestPredicates(t *testing.T) {
	for text, want := range map[string]string{
		"$0 == '5'":                          "[true false]",
		"$0 == 5":                            "[false false]",
		"$0::int == 5.0":                     "[true false]",
		"$0::int < 6.0":                      "[false false]",
		"not($0::int > 9)":                   "[true false]",
		"$0 == 'x' || $0::int >= 5":          "[true true]",
		"$0::int > 9 || $0 == 'x'":           "[false false]",
		"($0 > 'a' && $0 < 'z') || 1 != 1":   "[false true]",
		"and(strNEq($0, ''), !($0 == null))": "[true true]",
		"or(integerLTEq(length($0), 0), boolEq(toBool($0, true), false))": "[false false]",
		`'\uffff' > '\ud83d\ude00'`:                                       "[true true]",
		"list($0) == list('x')":                                           "[false true]",
		"1 == 1 && 2 == 2 || 3 == 3":                                      "a.conf:2:18: && and || have no order of precedence; add parentheses",
		"true":                                                            "a.conf:2:5: the expression ends where a comparison should be",
		"strEq($0)":                                                       "a.conf:2:1: strEq has the wrong number of arguments",
		strings.Repeat("(", 300):                                          "a.conf:2:258: the expression is nested more than 256 deep; split it into fields",
	} {
		p, err := CompilePredicate(text, recipe.Source{File: "a.conf", Line: 2}, Env{})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(p.Eval(textBatch([]string{"5"}, []string{"x"})))
		}
		if got != want {
			t.Errorf("%.40s gives %s, not %s", text, got, want)
		}
	}
}

// chain is a converter whose every field is made from the one before, $p.
func chain(length int, link, last string) recipe.Converter {
	c := recipe.Converter{Fields: named("f0=$1"), Outputs: named("out=" + strings.ReplaceAll(last, "$p", fmt.Sprint("$f", length)))}
	for i := range length {
		c.Fields = append(c.Fields, named(fmt.Sprintf("f%d=%s", i+1, strings.ReplaceAll(link, "$p", fmt.Sprint("$f", i))))...)
	}
	return c
}

func TestLimits(t *testing.T) {
	limit := "!" + tooLarge().Message
	for name, tc := range map[string]struct {
		converter recipe.Converter
		want      string
	}{
		"a long chain":            {chain(30_000, "trim($p)", "$p"), "ab"},
		"doubling text":           {chain(80, "concat($p, $p)", "try(length($p), 0)"), limit},
		"squaring text":           {chain(20, "replace($p, '', $p)", "$p"), limit},
		"squaring by a regex":     {chain(20, "regexReplace(''::r, $p, $p)", "$p"), limit},
		"lists that share":        {chain(100, "list($p, $p)", "$p"), limit},
		"printing such lists":     {chain(100, "list($p, $p)", "toString($p)"), limit},
		"a list of one long text": {chain(0, "", `transformListItems(parseList('string', printf('%999s', $p), ''), "'`+strings.Repeat("x", 999)+`'")`), limit},
		"a huge width":            {chain(0, "", "printf('%2000000000s', $p)"), limit},
		"a huge precision":        {chain(0, "", "printf('%.99999999999999999999f', add(length($p)))"), limit},
		"a precision for text":    {chain(0, "", "printf('%.2000000000s', $p)"), "ab"},
	} {
		t.Run(name, func(t *testing.T) {
			expectRows(t, show(mustConvert(t, tc.converter), textBatch([]string{"ab"}, []string{"ab"})), tc.want, tc.want)
		})
	}
	deep := chain(300, "list($p)", "$p")
	if _, err := CompileConverter(&deep, Env{}); fmt.Sprint(err) != `lists are nested more than 256 deep (column "f257")` {
		t.Errorf("deep lists give %v", err)
	}
	expectExamples(t, []example{
		{"printf('%99999999d', 1)", "", "?the constants take more than 16 MB"},
		{"length(uppercase(concat($1, $1)))", strings.Repeat("a", 1<<20), "2097152"},
	})
}

func TestBatchingNeverChangesARow(t *testing.T) {
	p := mustConvert(t, recipe.Converter{Outputs: named("a=md5(emptyToNull($1))", "b=try(parseList('int', $2), list($1))",
		"c=try(point($2::double, 1), 'none')", "d=withDefault(emptyToNull($2), $1)", "e=lowercase($1)", "f=try(parseMap('int->int', $2, '0'), null)")})
	rng := rand.New(rand.NewPCG(1, 2))
	var records [][]string
	var want []string
	for range 700 {
		record := []string{randomText(rng, 150, "a", "Σ", " "), randomText(rng, 4, "1", "0", ",", " ")}
		records, want = append(records, record), append(want, show(p, textBatch(record))...)
	}
	expectRows(t, show(p, textBatch(records...)), want...)
}

func FuzzCompile(f *testing.F) {
	for _, function := range Functions() {
		f.Add(function.Example, "1.5")
	}
	for _, c := range nullsAndFailures {
		f.Add(c[2], "POINT (1 2)")
	}
	f.Add("!($1 < 2) && or(strEq($0, '\\u00e9'), ${a}::int != -.5f)", "é")
	f.Fuzz(func(t *testing.T, text, cell string) {
		record := []string{strings.ToValidUTF8(cell, ""), nullCell}
		evaluate(text, record...)
		p, err := CompileColumns(nil, text, testEnv("a", "b"))
		if err == nil {
			show(p, textBatch(record))
		} else if problem := table.AsProblem(err, table.Bug); problem.Kind != table.BadSetting || problem.Column < 1 {
			t.Errorf("%q gives %+v", text, problem)
		}
	})
}
