package engine

import (
	"strings"
	"testing"
)

func TestExpressionsSeeTypedColumns(t *testing.T) {
	const readings, hours = "temp;limit\n9,5;10\n100,50;20\n;20\n", "t\n2024-07-01T10:00:00\n"
	for _, tc := range []struct {
		name, input string
		flags       []string
		want        string
	}{
		{"text output keeps the chosen cell's characters", readings,
			[]string{"rename=temp=t", "filter=$t > $limit", "compute=top=max($temp, $limit)"}, "t,limit,top\n\"100,50\",20,\"100,50\"\n"},
		{"typed output gets its value", readings,
			[]string{"to=jsonl", "compute=top=max($temp, $limit)", "compute=text=concat($temp, '!')", "select=top,text"},
			`{"top":10.0,"text":"9,5!"}` + "\n" + `{"top":100.5,"text":"100,50!"}` + "\n" + `{"top":20.0,"text":"!"}` + "\n"},
		{"words that are null stay null", "v\n9.5\nBad\n10.5\n11\n", []string{"words=null", "filter=$v > 10"}, "v\n10.5\n11\n"},
		{"a decimal comma that comes late", "a,b\n" + strings.Repeat(",5\n", 100_000) + "\"9,5\",10\n\"10,5\",10\n",
			[]string{"filter=$a > $b"}, "a,b\n\"10,5\",10\n"},
		{"a computed time stays zoneless", hours, []string{"to=jsonl", "compute=t=dateTime($t)"}, `{"t":"2024-07-01T10:00:00.000"}` + "\n"},
		{"a computed time takes the stated zone", hours,
			[]string{"zone=Asia/Tokyo", "compute=t=isoLocalDateTime($t)"}, "t\n2024-07-01T01:00:00.000Z\n"},
	} {
		o := runJob(t.Context(), t, jobOf(t, way{}, tc.flags, "a.csv", tc.input))
		if got := o.files["a.csv"] + o.files["a.jsonl"]; got != tc.want || len(o.files) != 1 {
			t.Errorf("%s\ngot  %.300v\nwant %s", tc.name, o, tc.want)
		}
	}
}

func TestInputFilePathIsTheWholePath(t *testing.T) {
	conf := `geomesa.converters.c { type = fixed-width, fields = [{name = user, transform = "regexReplace('.*/([0-9]+)/.*'::r, '$1', $inputFilePath)"}] }`
	job := jobOf(t, way{}, nil, "c.conf", conf, "a.txt", "x\n")
	job.Inputs[0].Path = "/data/007/a.txt"
	if o := runJob(t.Context(), t, job); o.files["a.csv"] != "id,user\n,007\n" {
		t.Errorf("%v", o)
	}
}
