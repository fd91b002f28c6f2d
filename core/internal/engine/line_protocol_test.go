package engine

import (
	"fmt"
	"strings"
	"testing"
)

func TestLineProtocol(t *testing.T) {
	const at = "2024-07-01T10:00:00.000"
	jsonl := []string{"to=jsonl"}
	checkEveryWay(t, []shapeCase{
		{
			"types and escapes", jsonl, []string{"a.txt", `m,a\ b=c\,d\=e\f x=1,n=-3i,u=4u,ok=T,s="7",q="a \"b\", \\ c\d",e=1e3 1719828000000000000` + "\r\n"},
			"== a.jsonl\n" + `{"time":"` + at + `Z","a b":"c,d=e\\f","x":1.0,"n":-3,"u":4,"ok":true,"s":"7","q":"a \"b\", \\ c\\d","e":1000.0}` + "\n",
		},
		{
			"a table for each measurement", nil, []string{"a.lp", "\uFEFF# DDL\nCREATE DATABASE db\n\ncpu,h=a v=1 1719828000000000000\nmy\\ disk free=2i 1719828000000000000\ncpu,r=x w=2 1719828000000000000"},
			"== a.cpu.csv\ntime,h,r,v,w\n" + at + "Z,a,,1.0,\n" + at + "Z,,x,,2.0\n== a.my disk.csv\ntime,free\n" + at + "Z,2\n",
		},
		{"one of them", []string{"from-table=b"}, []string{"a.lp", "a v=1 1719828000\nb v=2 1719828000\n"}, "== a.csv\ntime,v\n" + at + "Z,2.0\n"},
		{"finer times are kept", nil, []string{"a.lp", "m v=1 1719828000000001000\n"}, "== a.csv\ntime,v\n" + at + "001Z,1.0\n"},
		{"a point without a time", nil, []string{"a.lp", "m v=1\nm v=2\n"}, "== a.csv\ntime,v\n,1.0\n,2.0\n"},
		{
			"lines of one series and time are one point", nil, []string{"a.lp", "m,a=1,b=2 x=1,s=\"\" 1719828000000\nm,b=2,a=1 y=2i 1719828000000\nm,a=1,b=2 x=3 1719828000000\n"},
			"== a.csv\ntime,a,b,x,s,y\n" + at + "Z,1,2,3.0,,2\n",
		},
		{
			"a type that changes", jsonl, []string{"a.lp", "m a=1i,b=1,c=18446744073709551615u 1719828000\nm a=1.5,b=\"x\ny\" 1719828001\n"},
			"== a.jsonl\n" + `{"time":"` + at + `Z","a":1.0,"b":"1","c":18446744073709551615}` + "\n" + `{"time":"2024-07-01T10:00:01.000Z","a":1.5,"b":"x\ny","c":null}` + "\n",
		},
		{
			"bad lines are rejected as they were", nil, []string{"a.lp", "m v=1 1719828000\n# note\nm v=NaN 1719828001\nm v=2 1719828002\nm v=3 1719828003\njunk\nm v=1,v=2 1719828004"},
			"== a.csv\ntime,v\n" + at + "Z,1.0\n2024-07-01T10:00:02.000Z,2.0\n2024-07-01T10:00:03.000Z,3.0\n== a.rejected.lp\nm v=NaN 1719828001\njunk\nm v=1,v=2 1719828004\n" +
				"!! a.lp:3: a field's value is not a number, a boolean or a string in double quotes; mend the line\n" +
				"!! a.lp:6: the line has no fields; mend the line\n!! a.lp:7: a key is repeated; mend the line\n",
		},
	})
}

func TestLineProtocolToTsFile(t *testing.T) {
	for stamp, stored := range map[string]string{"1719828000000000000": "1719828000000", "1719828000000000001": "1719828000000000001", "1719828000": "1719828000000"} {
		got := throughTsFile(t, way{}, nil, "a.lp", "pump,site=north\\ 1 flow=1.5,starts=3i "+stamp+"\n").String()
		if want := "== a.tsfile\ntime,site,flow,starts\n" + stored + ",north 1,1.5,3\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLineProtocolNamesLinesPastOtherTables(t *testing.T) {
	var input strings.Builder
	for i := range 70_000 {
		fmt.Fprintf(&input, "early,host=server value=1 %d\n", 1719828000+i)
	}
	o := runJob(t.Context(), t, jobOf(t, way{}, []string{"from-table=late"}, "a.lp", input.String()+"late v=1 1719828000\nlate v= 1719828000\n"))
	if o.err != nil || o.report.RowsWritten != 1 || len(o.report.Problems) != 1 || o.report.Problems[0].Line != 70_002 {
		t.Errorf("got %.300s", o)
	}
}
