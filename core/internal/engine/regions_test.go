package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// numbered repeats a line, with each number of a range for its %[1]d.
func numbered(line string, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, line+"\n", i)
	}
	return text.String()
}

// brief gives an outcome on one line, without the quotes of JSON, and a Question by its setting.
func brief(o outcome) string {
	if kindOf(o.err) == string(table.Question) {
		return "asks " + table.AsProblem(o.err, table.Bug).Setting
	}
	if o.err != nil {
		return o.String()
	}
	text := strings.NewReplacer(`\"`, "”", `"`, "", "}\n", "} ").Replace(o.files["a.jsonl"]) + o.files["a.csv"] + o.files["a.tsv"]
	if rejected := o.files["a.rejected.txt"]; rejected != "" {
		text += "!" + rejected
	}
	return strings.TrimSuffix(text, " ")
}

func TestTheTableIsFound(t *testing.T) {
	const logger = "\"LOG\",\"St\",\"M9\",\"7\",\"os\"\n\"n\",\"batt\",\"air\"\n\"RN\",\"Volts\",\"Deg C\"\n\"\",\"Min\",\"Avg\"\n"
	for _, tc := range []struct{ name, flags, in, want string }{
		{"units", "", "t;flow\n[s];[l/min]\n1;2.5\n2;3.5\n", "{t:1,flow:2.5} {t:2,flow:3.5}"},
		{"units stay in delimited output", "to=csv", "t;flow\ns;l/min\n1;2\n2;3\n", "t,flow\ns,l/min\n1,2\n2,3\n"},
		{"but not under a declared type", "to=csv type=flow=int", "t;flow\ns;l/min\n1;2\n2;3\n", "t,flow\n1,2\n2,3\n"},
		{"a word in the first row is data", "", "name,score\nAnn,absent\nBo,1\nCy,2\n", "{name:Ann,score:absent} {name:Bo,score:1} {name:Cy,score:2}"},
		{"a logger's block, twice", "", logger + "1,2.5,3.5\n2,2.5,4.5\n" + logger + "3,2.5,5.5\n", "{n:1,batt:2.5,air:3.5} {n:2,batt:2.5,air:4.5} {n:3,batt:2.5,air:5.5}"},
		{"column formats", "", "# survey\nsite\tflow\n15s\t8n\nA\t1\nB\t2\n", "{site:A,flow:1} {site:B,flow:2}"},
		{"names and units as remarks", "", "#YY  WSPD\n#yr  m/s\n2024 2.5\n2025 3.5\n", "{YY:2024,WSPD:2.5} {YY:2025,WSPD:3.5}"},
		{"a hash before names and spaces", "", "# x y\n1 2\n3 4\n", "{x:1,y:2} {x:3,y:4}"},
		{"annotations", "", "#datatype,long,double\n#group,false,false\n,table,_value\n,0,1.5\n,0,2.5\n\n#datatype,long,double\n#group,false,false\n,table,_value\n,1,3.5\n", "{table:0,_value:1.5} {table:0,_value:2.5} {table:1,_value:3.5}"},
		{"defaults that change", "", "#default,min,,\n,result,table,v\n,,0,1.5\n,own,0,2.5\n\n#default,max,,\n,result,table,v\n,,1,3.5\n", "{result:min,table:0,v:1.5} {result:own,table:0,v:2.5} {result:max,table:1,v:3.5}"},
		{"a shell's box", "to=csv", "db> select * from t;\n+------+----+\n| city | who |\n+------+----+\n| Rome | \"Al\" B |\n|      | Bo |\n+------+----+\n2 rows in set (0.00 sec)\n", "city,who\nRome,\"\"\"Al\"\" B\"\n,Bo\n"},
		{"a box of lines, with types", "", "┌──┬──┐\n│ n │ s │\n│ int32 │ varchar │\n├──┼──┤\n│  1 │ a|b │\n│ 22 │ c │\n└──┴──┘\n", "{n:1,s:a|b} {n:22,s:c}"},
		{"Markdown", "to=csv", "|id|name|\n|--:|:---|\n|1|Ann|\n2|Bo|\n", "id,name\n1,Ann\n2,Bo\n"},
		{"a box with old line ends", "", "+--+--+\r| a | b |\r+--+--+\r| 1 | x |\r| 2 | y |\r+--+--+\r", "{a:1,b:x} {a:2,b:y}"},
		{"a banner above a table", "", "+--------+\n| Logger |\n| No. 7  |\n+--------+\nt,v\n1,2\n2,3\n", "{t:1,v:2} {t:2,v:3}"},
		{"names after #Fields", "", "#Version: 1.0\n#Fields: date ip status\n2024-03-01 a 200\n2024-03-02 b 404\n", "{date:2024-03-01,ip:a,status:200} {date:2024-03-02,ip:b,status:404}"},
		{"and types under them", "", "#path\tconn\n#fields\tts\tuid\n#types\ttime\tstring\n1.5\ta\n2.5\tb\n3.5\tc\n", "{ts:1.5,uid:a} {ts:2.5,uid:b} {ts:3.5,uid:c}"},
		{"aligned values with spaces and gaps", "", "id  full name  v  \n--  ---------  ---\n1   Åsa Berg   1.5\n2              2.5\n3   Cy\n4   Di         3.5\n\n(4 rows affected)\n", "{id:1,full name:Åsa Berg,v:1.5} {id:2,full name:,v:2.5} {id:3,full name:Cy,v:null} {id:4,full name:Di,v:3.5}"},
		{"wide characters, and a value that overflows", "", "id  name    v\n--  ------  ---\n1   日本語  1.5\n2   Annabelle 2.5\n3   Bo      3.5\n", "{id:1,name:日本語,v:1.5} {id:2,name:Annabelle,v:2.5} {id:3,name:Bo,v:3.5}"},
		{"names of groups above names", "", "day,P1,,P2,\n,Flow,Head,Flow,Head\n2024-03-01,1,2,3,7\n2024-03-02,3,5,1,1\nTotal,4,,,\n", "{day:2024-03-01,P1 Flow:1,P1 Head:2,P2 Flow:3,P2 Head:7} {day:2024-03-02,P1 Flow:3,P1 Head:5,P2 Flow:1,P2 Head:1}"},
		{"settings beside units", "", "X,CH1,Start\nSequence,Volt,-6e-3\n0,1.5,\n1,2.5,\n2,1.5,\n3,1.5,\n", "{X:0,CH1:1.5,Start:} {X:1,CH1:2.5,Start:} {X:2,CH1:1.5,Start:} {X:3,CH1:1.5,Start:}"},
		{"dashes for units", "", "day,v\n-,-\n2024-03-01,1\n2024-03-02,2\n", "{day:2024-03-01,v:1} {day:2024-03-02,v:2}"},
		{"a second level of names", "", "Price,Close,High\nTicker,AB,AB\nDate,,\n2024-03-01,1,2\n2024-03-02,3,5\n", "{Price:2024-03-01,Close:1,High:2} {Price:2024-03-02,Close:3,High:5}"},
		{"a sentence above names and units", "", "Estimated data is marked with a star.\nyr tmax rain sun\n degC mm hours\n1 8.5 2.5 4\n2 3.5 1.5 7\n3 3.5 1.5 7\n", "{yr:1,tmax:8.5,rain:2.5,sun:4} {yr:2,tmax:3.5,rain:1.5,sun:7} {yr:3,tmax:3.5,rain:1.5,sun:7}"},
		{"thousands of settings", "", numbered("key%[1]d,%[1]d", 0, 2500) + "\nt,a,b\n1,2,7\n3,4,9\n" + strings.Repeat("5,6,1\n", 40), "{t:1,a:2,b:7} {t:3,a:4,b:9}" + strings.Repeat(" {t:5,a:6,b:1}", 40)},
		{"prose past the head", "", numbered("Line %d of the calibration was checked and found to be good", 0, 6000) + "a;b\n1;2\n3;4\n5;6\n", "{a:1,b:2} {a:3,b:4} {a:5,b:6}"},
		{"a site's table", "", "Lat,Lon,Elev\n40.5,-108.5,12\nYear,Month,GHI\n2024,1,0\n2024,2,310\n", "{Year:2024,Month:1,GHI:0} {Year:2024,Month:2,GHI:310}"},
		{"a site's table of several rows", "", "Site,Lat,Lon\nA,1.5,2.5\nB,3.5,4.5\n\nt,a,b,c\n" + numbered("%d,1,2,5", 0, 9), "asks skip-lines"},
		{"settings of many widths, and no header", "", "PLACE,Delft,52.5,4.5,1,7\nDAYS,No,0\n1995,1,5.5,2\n1995,2,4.5,2\n", "{column_1:1995,column_2:1,column_3:5.5,column_4:2} {column_1:1995,column_2:2,column_3:4.5,column_4:2}"},
		{"a title of two cells", "", "Export of 13.03.2026;Bonn\nArt;EK\nA;2\nB;3\n", "{Art:A,EK:2} {Art:B,EK:3}"},
		{"or a header of long names", "", "Monthly figures,Bonn branch\nfoo,bar\nA,1\nB,2\n", "asks skip-lines"},
		{"hundreds of settings", "", numbered("key%[1]d: some value %[1]d", 0, 600) + "a;b\n1;2\n3;4\n5;6\n", "{a:1,b:2} {a:3,b:4} {a:5,b:6}"},
		{"remarks past the head", "", numbered("# remark number %d of very many", 0, 9000) + "a,b\n1,2\n", "{a:1,b:2}"},
		{"sparse first rows", "to=csv", "Ann,,,\nBob,,,\nCy,Rome,IT,x\nDi,Oslo,NO,y\n", "Ann,,,\nBob,,,\nCy,Rome,IT,x\nDi,Oslo,NO,y\n"},
		{"a first row with a hash", "", "#1,red\n2,blue\n", "{column_1:#1,column_2:red} {column_1:2,column_2:blue}"},
		{"row names", "to=csv", "\"a\",\"b\"\n\"7\",2,3\n\"9\",4,5\n", ",a,b\n7,2,3\n9,4,5\n"},
		{"or a last column without a name", "", "a,b\n1,7,3\n2,4,5\n", "asks row-names"},
		{"a shell's rule and count", "", "id | name\n---+-----\n 1 | Ann\n 2 | Bo\n(2 rows)\n\n", "{id:1,name:Ann} {id:2,name:Bo}"},
		{"a total", "", "name,n\nA,1\nB,2\nTotal,3\n", "{name:A,n:1} {name:B,n:2}"},
		{"a company called Total", "", "name,n\nBP,1\nEni,2\nTotal,9\n", "{name:BP,n:1} {name:Eni,n:2} {name:Total,n:9}"},
		{"statistics under numbers", "", "n,v\n1,2\n2,4\n3,5\nMin,2\nMax,5\n", "{n:1,v:2} {n:2,v:4} {n:3,v:5}"},
		{"a person called Max", "", "name,v\nAnn,2\nBo,4\nMax,6\n", "{name:Ann,v:2} {name:Bo,v:4} {name:Max,v:6}"},
		{"files that were joined", "", "\"n\",\"v\"\n1,2\n2,3\n\uFEFF\"n\",\"v\"\n3,4\n", "{n:1,v:2} {n:2,v:3} {n:3,v:4}"},
		{"units in words", "", "site,flow\n,Litres per second\nA,1\nB,2\n", "{site:A,flow:1} {site:B,flow:2}"},
		{"aligned columns and a count", "", "ID   NAME\n---- ----\n   1 Ann\n   2 Bo\n\n  2 record(s) selected.\n", "{ID:1,NAME:Ann} {ID:2,NAME:Bo}"},
		{"people", "delimiter=none", "Smith, John\nDoe, Jane\n", "{column_1:Smith, John} {column_1:Doe, Jane}"},
		{"an odd row above a restart", "", "n,v\n1,2\n2,3\n3,4\nA7,x\nn,v\n5,6\n", "{n:1,v:2} {n:2,v:3} {n:3,v:4} {n:A7,v:x} {n:5,v:6}"},
		{"a short last row", "", "name,n\nAnn,3\nBo,4\nCy\n", "{name:Ann,n:3} {name:Bo,n:4} {name:Cy,n:null}"},
		{"a header that loses a column", "", "a,b,c\n1,2,3\n2,5,4\na,c\n5,6\n7,8\n", "{a:1,b:2,c:3} {a:2,b:5,c:4} {a:5,b:null,c:6} {a:7,b:null,c:8}"},
		{"a header that grows, to text", "to=csv", "a,b\n1,2\n3,4\na,c,b\n5,6,7\n", "a,b,c\n1,2,\n3,4,\n5,7,6\n"},
		{"a column of the second header", "select=c", "a,b\n1,2\n3,4\na,c,b\n5,6,7\n", "{c:null} {c:null} {c:6}"},
		{"a legend wider than the table stays", "to=tsv", "t,v\n1,2\n2,3\n\nv: wind speed, at 10 m, mean", "t\tv\n1\t2\n2\t3\nv: wind speed, at 10 m, mean\t\n"},
		{"stated header rows", "to=csv header-rows=2", "a,b\nx,y\n3,4\n5,6\n", "a,b\n3,4\n5,6\n"},
		{"one stated header row", "header-rows=1", "t,v\ns,mV\n1,2\n", "{t:s,v:mV} {t:1,v:2}"},
		{"a stated last line", "last-line=3", "a,b\r\n1,2\r\n3,4\r\n5,6\r\n", "{a:1,b:2} {a:3,b:4}"},
		{"a stated footer", "footer-lines=2", "a,b\n1,2\n3,4\n5,6", "{a:1,b:2}"},
		{"no footer", "footer-lines=0", "a,b\n1,2\n3,4\nTotal,6\n", "{a:1,b:2} {a:3,b:4} {a:Total,b:6}"},
		{"all rows", "all-rows=true", "a,b\n1,2\na,b\n3,4\n", "{a:1,b:2} {a:a,b:b} {a:3,b:4}"},
		{"gaps in one column", "", "Qty\n1\n\n3\n\n\n", "{Qty:1} {Qty:null} {Qty:3}"},
		{"one column, double-spaced", "", "Qty\n\n1\n\n2\n\n3\n\n4\n", "{Qty:1} {Qty:2} {Qty:3} {Qty:4}"},
		{"amounts", "", "1,200.25\n3,050.75\n", "{column_1:1200.25} {column_1:3050.75}"},
		{"amounts or two columns", "", "1,200.50\n3,400.00\n", "asks delimiter"},
		{"people or two columns", "", "Smith, John\nDoe, Jane\n", "asks delimiter"},
		{"addresses", "", "aa:bb:cc:dd:ee:ff\n00:11:22:33:44:55\n", "{column_1:aa:bb:cc:dd:ee:ff} {column_1:00:11:22:33:44:55}"},
		{"two pipes", "", "id||note\n1||a|b\n2||c\n", "{id:1,note:a|b} {id:2,note:c}"},
		{"or an empty column", "", "a|b|c\n1||2\n3||4\n", "{a:1,b:,c:2} {a:3,b:,c:4}"},
		{"three signs", "", "a~|~b\n1~|~x\n2~|~y\n", "{a:1,b:x} {a:2,b:y}"},
		{"carets", "", "a^b\n1^x\n2^y\n", "{a:1,b:x} {a:2,b:y}"},
		{"hashes", "", "a#b\n1#x, y\n2#z\n", "{a:1,b:x, y} {a:2,b:z}"},
		{"an escaped line break", "", "1\ta\\\nb\n2\tc\n3\td\n", `{column_1:1,column_2:a\nb} {column_1:2,column_2:c} {column_1:3,column_2:d}`},
		{"Windows paths", "to=csv", "n\tp\n1\tC:\\new\\table\n2\t\\\\nas\\temp\n", "n,p\n1,C:\\new\\table\n2,\\\\nas\\temp\n"},
		{"an escape or a path", "", "n\tp\n1\tdir\\new\n", "asks backslash-text"},
		{"IoTDB's export", "", "n,s\n1,\"a\\, b\"\n2,\"C:\\\\tmp\"\n3,\"say \"hi\"\"\n", `{n:1,s:a, b} {n:2,s:C:\\tmp} {n:3,s:say ”hi”}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways[:1+4*boolToInt(len(tc.in) < 4000)] {
				if got := brief(runJob(t.Context(), t, jobOf(t, w, strings.Fields("to=jsonl "+tc.flags), "a.txt", tc.in))); got != tc.want {
					t.Fatalf("%+v:\n got %.300q\nwant %q", w, got, tc.want)
				}
			}
		})
	}
}

// oddities follow the rows of "n,name,v", and each ends as a conversion to JSON does.
var oddities = []struct{ name, in, want string }{
	{"a repeated header", "n,name,v\n7,y,2.5\n", "{n:7,name:y,v:2.5}"},
	{"a restart under a title", "\nLogger started 2024-05-01\nn,name,v\n7,y,2.5\n", "{n:7,name:y,v:2.5}"},
	{"a line of words", "battery is low\n7,y,2.5\n", "{n:7,name:y,v:2.5}"},
	{"a sentence with a comma", "Logger restarted, battery low\n7,y,2.5\n", "{n:7,name:y,v:2.5}"},
	{"columns in another order", "v,n,name\n2.5,7,y\n", "{n:7,name:y,v:2.5}"},
	{"a legend", "\nv: speed (m/s)\nname: who, or what, it was\n", ""},
	{"a rule and a total", "---,---,---\nTotal,,99\n", ""},
	{"statistics", "\nMin,,1.5\nMax,,1.5\n", ""},
	{"a count of rows", "\n(9 rows affected)", ""},
	{"NULs between rows", "\x00\x00\x00\x00\x00\x007,y,2.5\n\x00\x00\x00", "{n:7,name:y,v:2.5}"},
	{"NULs in a row", "6,x,1.\x00\x00\x00\x007,y,2.5\n", "{n:7,name:y,v:2.5} !n,name,v\n6,x,1.\n"},
	{"a final Ctrl-Z", "7,y,2.5\x1A", "{n:7,name:y,v:2.5}"},
	{"a row that is cut off", "7,y", "!n,name,v\n7,y\n"},
	{"an escape", `7,"the \"old\" mill",2.5` + "\n", "{n:7,name:the ”old” mill,v:2.5}"},
	{"two stray quotes", "6,\"big,1.5\n7,y,2.5\n8,5\",2.5\n", "{n:7,name:y,v:2.5} {n:8,name:5”,v:2.5} !n,name,v\n6,\"big,1.5\n"},
	{"two stray quotes in numbers", "6,x,\"1.5\n7,y,2.5\n8,y,2.5\",9\n", "{n:7,name:y,v:2.5} !n,name,v\n6,x,\"1.5\n8,y,2.5\",9\n"},
	{"lines that belong in their cell", "7,\"a,b,c\n1,y,2.5\n2,y,2.5\",2.5\n", `{n:7,name:a,b,c\n1,y,2.5\n2,y,2.5,v:2.5}`},
	{"a broken record of lines", "6,\"one\nsaid \"hi\" to me\nthree\",1.5\n7,y,2.5\n", "{n:7,name:y,v:2.5} !n,name,v\n6,\"one\nsaid \"hi\" to me\nthree\",1.5\n"},
}

func TestOdditiesAtAnyDepthAndEdge(t *testing.T) {
	name := strings.Repeat("x", 120)
	for _, tc := range oddities {
		t.Run(tc.name, func(t *testing.T) {
			check := func(w way, rows int) {
				t.Helper()
				text := "n,name,v\n" + numbered("%d,"+name+",1.5", 0, rows) + tc.in
				want := strings.TrimSuffix(strings.ReplaceAll(numbered("{n:%d,name:"+name+",v:1.5}", 0, rows), "\n", " ")+tc.want, " ")
				if got := brief(runJob(t.Context(), t, jobOf(t, w, []string{"to=jsonl"}, "a.txt", text))); got != want {
					t.Fatalf("%+v after %d rows: got …%q", w, rows, got[max(len(got)-200, 0):])
				}
			}
			rowsEnd := len(numbered("%d,"+name+",1.5", 0, 5))
			for edge := rowsEnd - 2; edge < rowsEnd+len(tc.in)+2; edge += 2 {
				check(way{blockBytes: edge, workers: 2, stream: edge%4 == 0}, 5)
			}
			check(way{blockBytes: 1 << 16, remote: true}, 2500)
			check(way{blockBytes: 1 << 16, stream: true, spill: true}, 2500)
		})
	}
}

func TestTheReportQuotesWhatIsLeftOut(t *testing.T) {
	o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", "Pump 7\nt,flow\n[s],[l/min]\n1,2\nt,flow\n[s],[l/min]\n2,3\n3,4\n\nflow: mean of a minute\n"))
	for _, want := range []string{"“Pump 7”", "header: “[s],[l/min]”", "Units: t in s, flow in l/min.", "repeats (1×): “t,flow”", "below the table: “flow: mean of a minute”"} {
		if o.err != nil || !strings.Contains(fmt.Sprint(o.report.Guesses), want) {
			t.Fatalf("no %s in %+v, %v", want, o.report, o.err)
		}
	}
	if want := (table.Skipped{Titles: 1, Notes: 4, Blank: 1}); o.report.Skipped != want {
		t.Errorf("skipped %+v, want %+v", o.report.Skipped, want)
	}
}

func TestALateHeaderCannotTakeBackAStream(t *testing.T) {
	text := "a,b\n" + numbered("%d,2", 0, 50000) + "a,b,c\n1,2,3\n4,5,6\n"
	const want = "error: a.txt:50002: another header names other columns, and the rows above it have already gone through; " +
		"convert from a file to a file, which joins the columns, or read that line as a row with --all-rows"
	if got := runJob(t.Context(), t, jobOf(t, way{blockBytes: 1 << 16, stream: true}, []string{"to=tsv"}, "a.txt", text)).String(); got != want {
		t.Errorf("got %.200s", got)
	}
}

func TestALateEscapeKeepsAStreamGoing(t *testing.T) {
	text := numbered("%d\tplain\t5", 0, 30000) + "7\ta\\tb\t\\N\n"
	got := brief(runJob(t.Context(), t, jobOf(t, way{blockBytes: 1 << 16, stream: true}, []string{"to=csv"}, "a.txt", text)))
	if got != numbered("%d,plain,5", 0, 30000)+"7,a\tb,\n" {
		t.Errorf("got …%q", got[max(len(got)-100, 0):])
	}
}

func TestARecordPastTheLimitIsNoRunOfRows(t *testing.T) {
	for _, tc := range []struct{ inside, want string }{{"a line of prose, no. %d", "limit"}, {"%d,y,2", ""}} {
		job := jobOf(t, way{blockBytes: 4096}, []string{"to=jsonl"}, "a.txt", "n,name,v\n"+numbered("%d,x,1", 0, 50000)+"7,\"big,1\n"+numbered(tc.inside, 0, 20000)+"end\",1\n")
		job.Resources.RecordBytes = 1 << 16
		if o := runJob(t.Context(), t, job); kindOf(o.err) != tc.want || o.err == nil && o.report.RowsWritten < 70000 {
			t.Errorf("%s: got %v", tc.inside, o.err)
		}
	}
}

func TestAnEmptyFileAddsNoColumn(t *testing.T) {
	for _, files := range [][]string{{"a.txt", "id,v\n1,2\n", "b.txt", ""}, {"a.txt", "\n", "b.txt", "id,v\n1,2\n"}} {
		if got := brief(runJob(t.Context(), t, jobOf(t, way{}, []string{"to=csv"}, files...))); got != "id,v\n1,2\n" {
			t.Errorf("%q: got %q", files, got)
		}
	}
}

// PostgreSQL wrote these files, as testdata/dumps/postgresql.sql says.
func TestBackslashTextOfPostgreSQL(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../../../testdata/dumps/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	convert := func(text, flags string) string {
		return runJob(t.Context(), t, jobOf(t, way{}, strings.Fields(flags), "a.txt", text)).String()
	}
	want := convert(read("postgresql.want.json"), "to=jsonl")
	if got := convert(read("postgresql.tsv"), "to=jsonl names=id,note,amount"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if got := convert(read("postgresql-pipes.txt"), "to=jsonl"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	if got := convert(read("postgresql.want.json"), "to=tsv out-backslash-text=true out-header=false"); got != "== a.tsv\n"+read("postgresql.tsv") {
		t.Errorf("wrote %q", got)
	}
}

// wrapping is a clean table, and the same with what instruments put around it.
func wrapping(rng *rand.Rand) (clean, wrapped string) {
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	delimiter := pick(",", ";", "\t", "|")
	line := func(cells ...string) string { return strings.Join(cells, delimiter) + "\n" }
	kinds := []struct {
		name, unit string
		value      func(row int) string
	}{
		{"Taken", "UTC", func(row int) string { return fmt.Sprintf("2024-05-%02dT%02d:30:00Z", 1+row/24, row%24) }},
		{"Seq", "", func(row int) string { return fmt.Sprint(row + 1) }},
		{"Probe", "", func(int) string { return pick("north", "south", "old well") }},
		{"AirT", "°C", func(int) string { return fmt.Sprintf("%d.%d5", rng.IntN(60)-20, rng.IntN(10)) }},
		{"Wind", "m/s", func(int) string { return fmt.Sprintf("%d.5", rng.IntN(30)) }},
		{"Baro", "hPa", func(int) string { return fmt.Sprint(950 + rng.IntN(90)) }},
	}
	chosen := append([]int{rng.IntN(3)}, rng.Perm(3)[:1+rng.IntN(3)]...)
	var names, units, rule, total []string
	for i := range chosen {
		chosen[i] += 3 * min(i, 1)
		kind := kinds[chosen[i]]
		names, units, rule, total = append(names, kind.name), append(units, kind.unit), append(rule, "-----"), append(total, "17.5")
	}
	total[0] = "Total"
	rows := make([]string, 3+rng.IntN(40))
	for row := range rows {
		var cells []string
		for _, kind := range chosen {
			cells = append(cells, kinds[kind].value(row))
		}
		rows[row] = line(cells...)
	}
	preamble := pick("", "Weather at the plant\n", "Weather at the plant\n\n", line("Exported 2024-05-09", "Plant two"),
		numbered("# option %[1]d = %[1]d", 0, 1+rng.IntN(300)), numbered("Channel %d gain: high", 0, 1+rng.IntN(300)),
		line("Device:", "X1")+line("Serial:", "4711")+line("Rate:", "50")+"\n",
		line("Source", "Latitude", "Longitude", "Elevation", "Zone")+line("Survey", "40.5", "-108.5", "210", "-7"))
	header := line(names...) + pick("", "", line(units...), line(rule...), line(units...)+line(rule...))
	body := strings.Join(rows[:2], "") + pick("", "", header, "\n"+header, "\x00\x00\x00\x00\x00") + strings.Join(rows[2:], "")
	footer := pick("", "\n(3 rows affected)\n", "\nAirT: air temperature, at 2 m\nWind: mean of ten minutes\n\n(c) The plant, 2024\n",
		"\n"+line(total...), "# end of file\n", "\x1A", "\nThese data are provisional and may be revised")
	return line(names...) + strings.Join(rows, ""), strings.ReplaceAll(preamble+header+body+footer, "\n", pick("\n", "\r\n"))
}

func TestAWrappedTableGivesTheSameRowsOrAQuestion(t *testing.T) {
	rounds, asked := 600, 0
	if testing.Short() {
		rounds = 100
	}
	for seed := range uint64(rounds) {
		rng := rand.New(rand.NewPCG(seed, 12))
		clean, wrapped := wrapping(rng)
		want := brief(runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", clean)))
		switch got := brief(runJob(t.Context(), t, jobOf(t, way{blockBytes: 40 + rng.IntN(2000)}, []string{"to=jsonl"}, "a.txt", wrapped))); {
		case strings.HasPrefix(got, "asks"):
			asked++
		case got != want:
			t.Errorf("seed %d: %.150q … %q\n got %.120s\nwant %.120s", seed, wrapped, wrapped[max(len(wrapped)-150, 0):], got, want)
		}
	}
	if asked*20 > rounds {
		t.Errorf("%d of %d tables led to a question", asked, rounds)
	}
}

// Gaps are judged by looking ahead, which must not depend on where a block ends.
func TestGapsDoNotDependOnBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	for round := range 300 {
		header := []string{"n,name,v", "name,n,v", "n", "name\tn"}[round%4]
		row := []string{"%d,x,1.5", "x,%d,1.5", "%d", "x\t%d"}[round%4]
		odd := []string{header, header + ",w", "1,y,2,3", "", "", " ", ",,", "Total,3,4", "v: speed, or so", "(2 rows)", "---,---,---", "# paused", "s,m,kg",
			"\x00\x00", "\x1A", `7,"open`, `shut",2`, `7,"a\"b",1`, `7,"a "b" c",1`, "x\t\\N", "7,y", "foo,bar,baz", "\"a\nb\",1,2"}
		text := header + "\n" + numbered(row, 0, 12)
		for i := range rng.IntN(25) {
			if rng.IntN(3) == 0 {
				text += numbered(row, i, i+1+rng.IntN(3))
			} else {
				text += odd[rng.IntN(len(odd))] + "\n"
			}
		}
		text, flags := text[:len(text)-rng.IntN(2)], []string{"to=" + []string{"jsonl", "tsv"}[round/4%2]}
		want := runJob(t.Context(), t, jobOf(t, way{}, flags, "a.txt", text))
		got := runJob(t.Context(), t, jobOf(t, way{blockBytes: 2 + rng.IntN(80), workers: 2}, flags, "a.txt", text))
		if kindOf(want.err) == "bug" || got.whole() != want.whole() && !strings.Contains(got.String(), "already gone through") {
			t.Fatalf("%v %q:\n got %q\nwant %q", flags, text, got.whole(), want.whole())
		}
	}
}

func TestATotalUnderManyRowsMustBeLargeEnough(t *testing.T) {
	for last, want := range map[string]int64{"Total,3000\n": 3000, "Total,9\n": 3001} {
		o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", "firm,n\n"+numbered("f%d,1", 0, 3000)+last))
		if o.err != nil || o.report.RowsWritten != want {
			t.Errorf("%q: got %+v, %v", last, o.report, o.err)
		}
	}
}

func TestALateChangeOfEncodingIsAsked(t *testing.T) {
	text := "n,name\n" + numbered("%d,M\xFCller and partners", 0, 60000) + numbered("%d,Müller", 0, 2000)
	if got := brief(runJob(t.Context(), t, jobOf(t, way{}, nil, "a.txt", text))); got != "asks encoding" {
		t.Errorf("got %.100s", got)
	}
}

func TestResolvedSettingsGuessNoLayout(t *testing.T) {
	const text = "Pump 7\n#t;flow\n#s;l/min\n1;2\n2;3\n3;4;5\n4;5\n\nflow: mean of a minute\n"
	first := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", text))
	if first.err != nil || first.report.RowsWritten != 3 {
		t.Fatal(first)
	}
	job := jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", text)
	job.Recipe.Input = first.report.Recipe.Input
	if again := runJob(t.Context(), t, job); again.files["a.jsonl"] != first.files["a.jsonl"] {
		t.Errorf("got %s, want %s", again, first)
	}
	job = jobOf(t, way{}, []string{"to=jsonl"}, "a.txt", strings.Replace(first.files["a.rejected.txt"], ";5", "", 1))
	job.Inputs[0].Resolved = first.report.Files[1].Resolved
	if got := brief(runJob(t.Context(), t, job)); got != "{t:3,flow:4}" {
		t.Errorf("the mended row gave %s", got)
	}
}
