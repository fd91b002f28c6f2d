package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type shapeCase struct {
	name  string
	flags []string
	files []string
	want  string
}

func checkEveryWay(t *testing.T, cases []shapeCase) {
	t.Helper()
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways {
				if got := runJob(t.Context(), t, jobOf(t, w, tc.flags, tc.files...)).String(); got != tc.want {
					t.Fatalf("%+v:\n got %q\nwant %q", w, got, tc.want)
				}
			}
		})
	}
}

func TestExplode(t *testing.T) {
	const orders = `{"id":1,"items":[{"sku":"a","n":2},{"sku":"b"}],"to":"x"}` + "\n" + `{"id":2,"items":[],"to":"y"}` + "\n"
	checkEveryWay(t, []shapeCase{
		{"elements take the array's place", []string{"explode=items"}, []string{"a.jsonl", orders}, "== a.csv\nid,items.sku,items.n,to\n1,a,2,x\n1,b,,x\n2,,,y\n"},
		{
			"and nest in JSON", []string{"explode=items", "to=jsonl"}, []string{"a.jsonl", orders},
			"== a.jsonl\n" + `{"id":1,"items":{"sku":"a","n":2},"to":"x"}` + "\n" + `{"id":1,"items":{"sku":"b"},"to":"x"}` + "\n" + `{"id":2,"items":null,"to":"y"}` + "\n",
		},
		{"later settings know them", []string{"explode=items", "select=items.sku", "type=items.n=int"}, []string{"a.jsonl", orders}, "== a.csv\nitems.sku\na\nb\n\"\"\n"},
		{"values, and what is no array", []string{"explode=v"}, []string{"a.json", `[{"k":1,"v":[1,"a",[2, 3]]},{"k":2,"v":"[x"},{"k":3},{"k":4,"v":[null]}]`}, "== a.csv\nk,v\n1,1\n1,a\n1,\"[2,3]\"\n2,[x\n3,\n4,\n"},
		{"a lone object is one element", []string{"explode=v"}, []string{"a.json", `[{"v":[{"a":1}]},{"v":{"a":2}}]`}, "== a.csv\nv.a\n1\n2\n"},
		{"deeper", []string{"explode=a", "explode=a.b"}, []string{"a.json", `{"k":1,"a":[{"b":[{"c":1},{"c":2}],"d":3},{"b":[],"d":4}]}`}, "== a.csv\nk,a.b.c,a.d\n1,1,3\n1,2,3\n1,,4\n"},
		{"two arrays multiply", []string{"explode=a", "explode=b"}, []string{"a.json", `{"a":[1,2],"b":[3,4]}`}, "== a.csv\na,b\n1,3\n1,4\n2,3\n2,4\n"},
		{"or are zipped", []string{"zip=h"}, []string{"a.json", `{"k":0,"h":{"a":[1,2],"b":[3,4],"c":"x"}}`}, "== a.csv\nk,h.a,h.b,h.c\n0,1,3,x\n0,2,4,x\n"},
		{
			"if they are as long", []string{"zip=a,b"}, []string{"a.jsonl", "{\"a\":[1,2],\"b\":[3]}\n{\"a\":[5],\"b\":[6]}\n"},
			"== a.csv\na,b\n5,6\n== a.rejected.jsonl\n{\"a\":[1,2],\"b\":[3]}\n" +
				"!! a.jsonl:1: the array has 1 elements, but \"a\" has 2 (column \"b\"); mend it, or name in --zip only the arrays that belong together\n",
		},
		{"an object's members", []string{"explode=m.*"}, []string{"a.json", `{"m":{"x":1,"y":2}}`}, "== a.csv\nm.key,m.value\nx,1\ny,2\n"},
		{"named places", []string{"explode=p", "places=t,v"}, []string{"a.json", `{"p":[[1,2],[3,4,5]]}`}, "== a.csv\nt,v,column_3\n1,2,\n3,4,5\n"},
		{"JSON in a CSV's cells", []string{"explode=v"}, []string{"a.csv", "id,v\n1,\"[{\"\"a\"\":1},{\"\"b\"\":2}]\"\n2,\n"}, "== a.csv\nid,v.a,v.b\n1,1,\n1,,2\n2,,\n"},
		{
			"a fault rejects the whole record", []string{"explode=v", "type=v=int"}, []string{"a.jsonl", "{\"v\":[1,\"x\"]}\n{\"v\":[2,NaN]}\n{\"v\":[3]}\n"},
			"== a.csv\nv\n3\n== a.rejected.jsonl\n{\"v\":[1,\"x\"]}\n{\"v\":[2,NaN]}\n" +
				"!! a.jsonl:1:1: \"x\" is not an int32 (column \"v\"); correct it, or declare another type\n" +
				"!! a.jsonl:2: the JSON is not valid: invalid character 'N' at start of value (column \"v\"); mend the record\n",
		},
		{"a text that is declared a list", []string{"explode=v", "type=v=int[][|]", "to=jsonl"}, []string{"a.csv", "id,v\nx,1|2\n"}, "== a.jsonl\n{\"id\":\"x\",\"v\":1}\n{\"id\":\"x\",\"v\":2}\n"},
		{"an unknown key", []string{"explode=item"}, []string{"a.jsonl", orders}, `error: unknown column "item"; did you mean "items"?`},
	})
}

func TestElementsThatComeLate(t *testing.T) {
	input := strings.Repeat(`{"a":[{"x":1}],"z":0}`+"\n", 15_000) + `{"a":[{"y":"2026-01-01","b":[{"c":1.5}]}],"late":1}` + "\n"
	got := runJob(t.Context(), t, jobOf(t, way{blockBytes: 40_000, remote: true}, []string{"explode=a", "explode=a.b"}, "a.jsonl", input)).String()
	if want := "== a.csv\na.x,a.y,a.b.c,z,late\n" + strings.Repeat("1,,,0,\n", 15_000) + ",2026-01-01,1.5,,1\n"; got != want {
		t.Errorf("got %.80q … %q", got, got[max(len(got)-40, 0):])
	}
}

func TestUnpivot(t *testing.T) {
	checkEveryWay(t, []shapeCase{
		{"in the order given", []string{"unpivot=y2,y1"}, []string{"a.csv", "land,y1,y2,k\nA,1,2,x\nB,3,4,y\n"}, "== a.csv\nland,k,name,value\nA,x,y2,2\nA,x,y1,1\nB,y,y2,4\nB,y,y1,3\n"},
		{"an empty cell makes no row, unless all are", []string{"unpivot=a,b"}, []string{"a.csv", "id,a,b\nx,,2\ny,,\n"}, "== a.csv\nid,name,value\nx,b,2\ny,a,\n"},
		{"a name that is taken", []string{"unpivot=a"}, []string{"a.csv", "name,a\nx,1\n"}, "== a.csv\nname,name_2,value\nx,a,1\n"},
		{"JSON keeps its kinds", []string{"unpivot=a,b,c", "to=jsonl"}, []string{"a.jsonl", `{"a":"1","b":1,"c":null}`}, "== a.jsonl\n{\"name\":\"a\",\"value\":\"1\"}\n{\"name\":\"b\",\"value\":1}\n"},
		{"typed columns share a type", []string{"unpivot=a,b"}, []string{"a.lp", "m a=1i,b=2.5 1000000\n"}, "== a.csv\ntime,name,value\n1970-01-01T00:00:00.001Z,a,1.0\n1970-01-01T00:00:00.001Z,b,2.5\n"},
	})
}

func TestPivot(t *testing.T) {
	const long = "tag,at,value\nstate,2,Shut\nflow,1,1.5\nstate,1,Open\nflow,2,2.5\nflow,3,7\n"
	const twice = "at,tag,value\n1,a,5\n2,a,6\n1,a,7\n"
	pivot := func(more ...string) []string { return append(more, "pivot=tag=value") }
	checkEveryWay(t, []shapeCase{
		{"in the order of first appearance", pivot(), []string{"a.csv", long}, "== a.csv\nat,state,flow\n2,Shut,2.5\n1,Open,1.5\n3,,7\n"},
		{"each column has its type", pivot("to=jsonl", "select=flow,state"), []string{"a.csv", strings.TrimSuffix(long, "flow,3,7\n")}, "== a.jsonl\n{\"flow\":2.5,\"state\":\"Shut\"}\n{\"flow\":1.5,\"state\":\"Open\"}\n"},
		{"inputs merge first", pivot(), []string{"a.csv", "at,tag,value\n1,a,5\n", "b.csv", "value,tag,at\n6,b,1\n"}, "== a.csv\nat,a,b\n1,5,6\n"},
		{"a dropped column identifies no row", pivot("drop=q"), []string{"a.csv", "at,q,tag,value\n1,good,a,5\n1,bad,b,6\n"}, "== a.csv\nat,a,b\n1,5,6\n"},
		{"a name that is taken", pivot(), []string{"a.csv", "at,tag,value\n1,at,5\n"}, "== a.csv\nat,at_2\n1,5\n"},
		{"no rows", pivot(), []string{"a.csv", "at,tag,value\n"}, "== a.csv\nat\n"},
		{
			"JSON keeps its kinds", pivot("to=jsonl"), []string{"a.json", `[{"k":{"id":1},"tag":"a","value":"1"},{"k":{"id":"1"},"tag":"a","value":1}]`},
			"== a.jsonl\n{\"k\":{\"id\":1},\"a\":\"1\"}\n{\"k\":{\"id\":\"1\"},\"a\":1}\n",
		},
		{"after explode", []string{"explode=r", "pivot=r.n=r.v"}, []string{"a.jsonl", `{"t":1,"r":[{"n":"a","v":2},{"n":"b","v":3}]}`}, "== a.csv\nt,a,b\n1,2,3\n"},
		{"typed values", pivot(), []string{"a.lp", "m,tag=a value=1.5 1000000\nm,tag=b value=2 1000000\n"}, "== a.csv\ntime,a,b\n1970-01-01T00:00:00.001Z,1.5,2.0\n"},
		{
			"the later of two values is rejected", pivot(), []string{"a.csv", twice},
			"== a.csv\nat,a\n1,5\n2,6\n== a.rejected.csv\nat,tag,value\n1,a,7\n" +
				"!! a.csv:4: line 4 is for the same cell of the pivot as line 2, which is kept; choose which stays with --duplicates\n",
		},
		{
			"or the earlier", pivot("duplicates=last"), []string{"a.csv", twice},
			"== a.csv\nat,a\n1,7\n2,6\n== a.rejected.csv\nat,tag,value\n1,a,5\n" +
				"!! a.csv:2: line 2 is for the same cell of the pivot as line 4, which is kept; choose which stays with --duplicates\n",
		},
		{
			"a row needs a name", pivot(), []string{"a.csv", "at,tag,value\n1,a,5\n2,,6\n,,\n"},
			"== a.csv\nat,a\n1,5\n== a.rejected.csv\nat,tag,value\n2,,6\n" +
				"!! a.csv:3: the cell is empty, so the row's value has no column to go to (column \"tag\"); give it a name\n",
		},
		{"an unknown column", []string{"pivot=tag=valeu"}, []string{"a.csv", long}, `error: unknown column "valeu"; did you mean "value"?`},
		{"rows are joined", []string{"join-rows=at"}, []string{"a.csv", "at,a,b\n1,5,\n2,,\n1,6,7\n"}, "== a.csv\nat,a,b\n1,6,7\n2,,\n"},
	})
}

func TestPivotAccountsForEveryRecord(t *testing.T) {
	const input = "at,tag,value\n1,a,5\n1,b,6\n1,b,7\n2,b,8\n3,a,9\n2,a,x\n"
	for _, w := range ways {
		o := runJob(t.Context(), t, jobOf(t, w, []string{"pivot=tag=value", "type=a=int"}, "a.csv", input))
		if o.err != nil {
			t.Fatal(o.err)
		}
		r := o.report
		got := fmt.Sprint(r.RecordsRead, r.RowsRead, r.RowsWritten, r.RowsRejected, r.Problems[0].Line, r.Problems[1].Line, o.files["a.rejected-2.csv"]+o.files["a-2.rejected.csv"])
		if want := "6 4 2 2 4 5at,a,b\n2,x,8\n"; got != want {
			t.Errorf("%+v: got %q, want %q", w, got, want)
		}
	}
}

func TestLongTableOffersThePivot(t *testing.T) {
	const input = "time,tag,value\n2026-01-01T00:00Z,flow,1.5\n2026-01-01T00:00Z,valve,Open\n2026-01-01T00:01Z,flow,2.5\n2026-01-01T00:01Z,valve,Shut\n"
	asked, ok := errors.AsType[*Problem](throughTsFile(t, way{}, nil, "a.csv", input).err)
	if !ok || asked.Setting != "pivot" {
		t.Fatalf("got %v", asked)
	}
	got := throughTsFile(t, way{}, []string{"pivot=" + asked.Choices[0].Value}, "a.csv", input).String()
	if want := "== a.tsfile\ntime,flow,valve\n1767225600000,1.5,Open\n1767225660000,2.5,Shut\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestJSONKeepsNesting(t *testing.T) {
	same := func(name, line string) shapeCase {
		return shapeCase{name, []string{"to=jsonl"}, []string{"a.jsonl", line + "\n"}, "== a.jsonl\n" + line + "\n"}
	}
	checkEveryWay(t, []shapeCase{
		same("in order", `{"id":1,"user":{"name":"A","at":{"x":null}},"age":3}`),
		same("dots in keys", `{"log.level":"info","log":{"logger":"x","pm2.5":1}}`),
		same("objects that differ", `{"u":{"a":1}}`+"\n"+`{"u":{"b":null}}`+"\n"+`{"u":null}`+"\n"+`{"u":{}}`+"\n"+`{"u":7}`),
		same("one line keeps the keys beside its array", `{"id":1,"items":[{"a":1},{"a":2}]}`),
		{"a dropped key", []string{"to=jsonl", "drop=u.b"}, []string{"a.jsonl", `{"u":{"a":1,"b":2}}`}, "== a.jsonl\n{\"u\":{\"a\":1}}\n"},
		{"a key that takes an object's name", []string{"to=jsonl", "rename=v=u"}, []string{"a.jsonl", `{"u":{"a":1},"v":2}`}, "== a.jsonl\n{\"u\":2,\"u.a\":1}\n"},
	})
}
