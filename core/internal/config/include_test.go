package config

import (
	"fmt"
	"strings"
	"testing"
)

func namedFiles(namesAndTexts ...string) (files []File) {
	for i := 0; i < len(namesAndTexts); i += 2 {
		files = append(files, File{namesAndTexts[i], []byte(namesAndTexts[i+1])})
	}
	return files
}

func definition(name, field string) string {
	return fmt.Sprintf(`geomesa.converters.%s { type = delimited-text, format = CSV, fields = [{name = %s, transform = "$1"}] }`, name, field)
}

func TestFileMadeOfIncludes(t *testing.T) {
	const index = "include \"sfts/ships/reference.conf\"\ninclude \"sfts/buses/reference.conf\"\ninclude \"sfts/trams/reference.conf\"\n"
	for _, folders := range [][2]string{{"conf/", "conf/sfts/"}, {"", "/opt/sfts/"}, {"", ""}, {`C:\conf\`, `C:\conf\sfts\`}} {
		files := namedFiles(
			folders[1]+"ships/reference.conf", definition("ships", "mmsi"),
			folders[0]+"reference.conf", index,
			folders[1]+"buses/reference.conf", definition("buses", "line"),
		)
		checkEqual(t, classify(files...), []Kind{Included, GeoMesa, Included})
		got, stated := translate(t, Options{Converter: "buses"}, files...)
		checkEqual(t, outputs(*got.Converter), []string{"id = ''", "line = ${line}"})
		checkEqual(t, stated, []string{folders[0] + `reference.conf:3: the include of "sfts/trams/reference.conf" is passed over, since that file was not given`})
	}
}

func TestIncludeWithinAnObject(t *testing.T) {
	files := namedFiles(
		"main.conf", "column = \"$2\"\ngeomesa.converters.c {\n format = TSV\n include required(classpath(\"parts/common\"))\n options.skip-lines = 2\n}",
		"common.conf", "type = delimited-text, format = CSV, options.skip-lines = 1\ninclude file(\"fields.json\")",
		"fields.json", `{"fields": [{"name": ${format}, "transform": ${column}}]}`,
	)
	checkEqual(t, classify(files...), []Kind{GeoMesa, Included, Included})
	got, stated := translate(t, Options{}, files...)
	field := got.Converter.Fields[0]
	checkEqual(t, []any{*got.Input.Delimiter, *got.Input.SkipLines, field.Name, field.Expression, len(stated)}, []any{",", 2, "CSV", "$2", 0})
}

func TestIncludeFaults(t *testing.T) {
	var doubling []string
	for i := range 40 {
		doubling = append(doubling, fmt.Sprint("f", i), strings.Repeat(fmt.Sprintf("include \"f%d\"\n", i+1), 2))
	}
	for want, files := range map[string][]File{
		`a:1: the included file "include_test.go" was not given; add it as one more configuration`: texts(`include "include_test.go"`),
		`a:2: the included file "x" was not given; add it as one more configuration`:               texts(definition("c", "a") + "\ninclude required(\"x\")"),
		"b:1: the files include each other: a -> b -> a":                                           texts(`include "b"`, `include "a"`),
		"b:1: the bracket opened on this line has no closing }":                                    texts(`include "b"`, "x {"),
		"the configuration includes too much":                                                      namedFiles(doubling...),
	} {
		if _, _, err := Translate(files, Options{}); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
