package engine

import (
	"fmt"
	"strings"
	"testing"
)

func jsonConverter(settings string, fields ...string) string {
	return "geomesa.converters.c { type = json\n" + settings + "\nfields = [\n{" + strings.Join(fields, "}\n{") + "}\n]}"
}

const nameField = `name = n, json-type = string, path = "$.n"`

func TestGeoMesaJSON(t *testing.T) {
	const buoys = `{"source": {"name": "north sea"}, "buoys": [
  {"id": 1, "depth": "12.50", "at": {"type": "Point", "coordinates": [4.5, 52, 0]}, "tags": ["a", null, "b"], "more": {"x": 1.50}},
  {"id": 2, "depth": "deep", "at": "POINT (1 2)"},
  {"id": 3.9, "at": {"type": "polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}, "more": {"x": null}}
]}`
	for _, tc := range []struct{ name, conf, input, want string }{
		{"features, their document and their types", jsonConverter(`feature-path = "$.buoys[*]", id-field = "toString($key)"`,
			`name = key, json-type = integer, path = "$.id"`, `name = depth, json-type = double, path = "$.depth"`,
			`name = sea, json-type = string, root-path = "$.source.name", transform = "uppercase($0)"`, `name = at, json-type = geometry, path = "$.at"`,
			`name = tags, json-type = array, path = "$.tags", transform = "jsonList('string', $0)"`,
			`name = more, json-type = object, path = "$.more", transform = "toString(emptyJsonToNull($0))"`), buoys,
			"id,key,depth,sea,at,tags,more\n" + `1,1,12.5,NORTH SEA,POINT (4.5 52),"a,b","{""x"":1.50}"` + "\n" +
				`3,3,,NORTH SEA,"POLYGON ((0 0, 1 0, 1 1, 0 0))",,` + "\nrejected " + `{"id": 2, "depth": "deep", "at": "POINT (1 2)"}` + "\n"},
		{"a document on each line, and an id that is needed", jsonConverter(`id-field = "$n"`, nameField, `name = all, transform = "jsonPath('$.m[*].v', $0)"`),
			`{"n": "a", "m": [{"v": 1}, {"v": 2}]}` + "\n" + `{"n": ""}` + "\n" + `{"m": []}` + "\n",
			"id,n,all\na,a,\"[1,2]\"\nrejected " + `{"n": ""}` + "\n" + `{"m": []}` + "\n"},
		{"several documents, one without features", jsonConverter(`feature-path = "$.f"`, nameField, `name = v, transform = "jsonPath('$.v', $1)"`),
			`{"v": 1, "f": [{"n": "a"}, {"n": "b"}]}` + "\n" + `{"v": 2}` + "\n" + `{"f": []}` + "\n" + `{"f": [{"n": 7}], "v": 3}` + "\n",
			"id,n,v\n,a,1\n,b,1\n,7,3\nrejected " + `{"v": 2}` + "\n"},
		{"an array of features, filtered", jsonConverter(`feature-path = "$[?(@.ok == true)]"`, nameField),
			`[{"n": "a", "ok": true}, {"n": "b"}, {"n": "c", "ok": true}]`, "id,n\n,a\n,c\n"},
		{"features that are arrays", jsonConverter(`feature-path = "$[*]"`, `name = n, json-type = long, path = "$[1]"`), `[["a", 1], ["b", 2]]`, "id,n\n,1\n,2\n"},
		{"features under their keys, in order", jsonConverter(`feature-path = "$.f.*"`, nameField), `{"f": {"z": {"n": "z"}, "a": {"n": "a"}}}`, "id,n\n,z\n,a\n"},
	} {
		for _, w := range []way{{}, {blockBytes: 16, workers: 2}, {blockBytes: 40, stream: true}, {blockBytes: 30, remote: true}} {
			o := runJob(t.Context(), t, jobOf(t, w, nil, "c.conf", tc.conf, "a.json", tc.input))
			if got := writtenAndRejected(o); got != tc.want {
				t.Errorf("%s, %+v\ngot  %s\nwant %s\n%v", tc.name, w, got, tc.want, o)
			}
		}
	}
}

func writtenAndRejected(o outcome) string {
	text := o.files["a.csv"]
	for name, content := range o.files {
		if strings.Contains(name, "rejected") {
			text += "rejected " + content
		}
	}
	return text
}

func TestFeaturesOfADocumentLargerThanARecord(t *testing.T) {
	var input, want strings.Builder
	for i := range 7000 {
		fmt.Fprintf(&input, `,{"n": "buoy %d", "note": "%1000s"}`, i, "")
		fmt.Fprintf(&want, ",buoy %d\n", i)
	}
	conf := jsonConverter(`feature-path = "$.data.features[*]"`, nameField)
	job := jobOf(t, way{workers: 2}, nil, "c.conf", conf, "a.json", `{"data": {"features": [`+input.String()[1:]+`]}, "count": 1}`)
	job.Resources.RecordBytes = 6 << 20
	if o := runJob(t.Context(), t, job); o.files["a.csv"] != "id,n\n"+want.String() {
		t.Errorf("%.300v", o)
	}
}

func TestMendedFeaturesAreReadWithoutTheirDocument(t *testing.T) {
	conf := jsonConverter(`feature-path = "$.f[*]"`, `name = n, json-type = int, path = "$.n"`)
	first := runJob(t.Context(), t, jobOf(t, way{}, nil, "c.conf", conf, "a.json", `{"f": [{"n": 1}, {"n": "two"}]}`))
	job := jobOf(t, way{}, nil, "c.conf", conf, "a.jsonl", `{"n": 2}`+"\n")
	for _, file := range first.report.Files {
		if file.Resolved != nil {
			job.Inputs[0].Resolved = file.Resolved
		}
	}
	if o := runJob(t.Context(), t, job); o.files["a.csv"] != "id,n\n,2\n" {
		t.Errorf("%v", o)
	}
}

func TestJSONConverterRefusesAnotherInputFormat(t *testing.T) {
	o := runJob(t.Context(), t, jobOf(t, way{}, []string{"from=lines"}, "c.conf", jsonConverter("", nameField), "a.txt", "x\n\n"))
	if got := fmt.Sprint(o.err); !strings.HasSuffix(got, "a converter of type json reads its input in its own way; leave --from unset") {
		t.Error(got)
	}
}

func TestExcelFormatRejectsTextAfterAClosingQuote(t *testing.T) {
	conf := `geomesa.converters.c { type = delimited-text, format = EXCEL, fields = [{name = a, transform = "$1"}] }`
	o := runJob(t.Context(), t, jobOf(t, way{}, nil, "c.conf", conf, "a.txt", "\"a\"b,c\n\"d\" ,e\n"))
	if got := writtenAndRejected(o); got != "id,a\n,d\nrejected \"a\"b,c\n" {
		t.Errorf("%v", o)
	}
}
