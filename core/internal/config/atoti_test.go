package config

import "testing"

func TestAtoti(t *testing.T) {
	type types = map[string]string
	for text, want := range map[string]types{
		string(fixture(t, "overrides.java").Text): {"TENOR": "String", "PATH_IDS": "int[]", "DAILY_GAIN": "double[]"},
		`ParserOverridesDescription.builder() // .parserOverride("no", INT)
			/* .parserOverride("no", INT) */ .parserOverride("a \"b\"", "localDate[dd/MM/yyyy]")
			.parserOverride("c", ILiteralType.LOCAL_DATE + "[yyyyMMdd]").build();`: {`a "b"`: "localDate[dd/MM/yyyy]", "c": "localDate[yyyyMMdd]"},
		`return new ParserOverrides(Map.of(F.A, LONG, "b", "float[]"));`:                               {"A": "long", "b": "float[]"},
		`new ParserOverrides(Map.ofEntries(Map.entry("a", INT), entry("b", BOOLEAN)))`:                 {"a": "int", "b": "boolean"},
		"class C { static final String PV = \"Present Value\";\nb.parserOverride(C.PV,\u00a0DOUBLE) }": {"Present Value": "double"},
		`new CsvColumnParser("Path Ids", LONG_ARRAY); b.parserOverride(PATH_IDS, INT_ARRAY)`:           {"Path Ids": "long[]"},
	} {
		checkEqual(t, Recognise("", []byte(text), true), Atoti)
		got, _ := translate(t, Options{}, texts(text)...)
		checkEqual(t, got.Types, want)
	}
}

func TestColumnParserBeatsALaterOverride(t *testing.T) {
	got, _ := translate(t, Options{}, texts(`new CsvColumnParser("a", LONG)`, `.parserOverride("a", INT)`)...)
	checkEqual(t, got.Types, map[string]string{"a": "long"})
}

func TestEveryAtotiConstantIsAType(t *testing.T) {
	for constant, key := range atotiConstants {
		got, _ := translate(t, Options{}, texts(".parserOverride(A, "+constant+")")...)
		checkEqual(t, got.Types["A"], key)
	}
}

func TestAtotiFaults(t *testing.T) {
	faults{
		{"\n.parserOverride(A, DOUBLE_ARAY)", `a:2: unknown parser constant "DOUBLE_ARAY"; did you mean "DOUBLE_ARRAY"?`},
		{"\n.parserOverride(A, \"duble\")", `a:2: "duble" is not a type; did you mean double?`},
		{".parserOverride(name(), INT)", `a:1: expected a string or a constant, but found "name"; Java is not run, so write each column and parser key as a string or a constant`},
		{"new ParserOverrides(map)", `a:1: expected Map.of, but found "map"; Java is not run, so write each column and parser key as a string or a constant`},
		{".parserOverride(A, INT", "a:1: expected ), but the text ends"},
	}.check(t)
}
