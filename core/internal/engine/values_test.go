package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// valueCase is some inputs, separated by a form feed, and what they give: rows,
// or "?setting" and the answers of a Question. The device is in Berlin.
type valueCase struct{ name, flags, in, want string }

func filesOf(inputs string) (files []string) {
	for i, text := range strings.Split(inputs, "\f") {
		files = append(files, string(rune('a'+i))+".txt", text)
	}
	return files
}

func flagsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '|' })
}

// shown returns a job's rows as text, a TsFile's with short times, and then any rejections.
func shown(t *testing.T, o outcome) string {
	t.Helper()
	if problem, ok := errors.AsType[*Problem](o.err); ok && kindOf(problem) == "question" {
		text := "?" + problem.Setting
		for _, choice := range problem.Choices {
			text += " " + choice.Value
		}
		return text
	} else if o.err != nil {
		return o.String()
	}
	name := o.report.Files[0].Name
	text := o.files[name]
	if unit := o.report.Recipe.TsFile.Precision; strings.HasSuffix(name, ".tsfile") {
		back := runJob(t.Context(), t, jobOf(t, way{}, []string{"time-unit=" + unit}, name, text))
		text = strings.ReplaceAll(back.files[back.report.Files[0].Name], ":00.000Z", "")
	}
	for _, problem := range o.report.Problems {
		text += fmt.Sprintf("!%d %s\n", problem.Line, problem.Message)
	}
	return text
}

func checkValues(t *testing.T, to string, cases []valueCase) {
	t.Helper()
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			all := []way{{}, {blockBytes: 16, workers: 3, remote: true}}
			if len(tc.in) > 5000 {
				all = []way{{blockBytes: 30_000, remote: true, stream: true}}
			}
			for _, w := range all {
				o := runJob(t.Context(), t, jobOf(t, w, flagsOf("to="+to+"|"+tc.flags), filesOf(tc.in)...))
				got := shown(t, o)
				if strings.Contains(tc.want, "…") && o.err == nil {
					got = ends(got, 2)
				}
				if got != tc.want {
					t.Fatalf("%+v:\n got %.600q\nwant %q", w, got, tc.want)
				}
				if o.err == nil && len(o.report.Resolved) == 1 {
					checkResolved(t, o, tc.in)
				}
			}
		})
	}
}

// checkResolved converts again by the resolved Recipe, on a device in another
// zone. That must give the same, and guess nothing about a value.
func checkResolved(t *testing.T, first outcome, in string) {
	t.Helper()
	job := jobOf(t, way{}, nil, filesOf(in)...)
	job.Recipe, job.Zone = first.report.Recipe, "Asia/Tokyo"
	again := runJob(t.Context(), t, job)
	if name := first.report.Files[0].Name; again.err != nil || again.files[name] != first.files[name] {
		t.Fatalf("by %s:\n got %.300q\nwant %.300q", job.Recipe.JSON(), shown(t, again), shown(t, first))
	}
	for _, guess := range again.report.Guesses {
		if slices.Contains(strings.Fields("decimal date-order zone epoch time tags type"), guess.Setting) {
			t.Errorf("by %s: %s", job.Recipe.JSON(), guess.Text)
		}
	}
}

func TestZones(t *testing.T) {
	checkValues(t, "jsonl", []valueCase{
		{"none is invented", "", "t,n\n2026-03-29 02:30,1\n2026-03-29 03:30,2\n", `{"t":"2026-03-29T02:30:00.000","n":1}` + "\n" + `{"t":"2026-03-29T03:30:00.000","n":2}` + "\n"},
		{"an offset stays", "", "t,n\n2026-07-01T10:00:00+02:00,1\n", `{"t":"2026-07-01T10:00:00.000+02:00","n":1}` + "\n"},
		{"a stated one converts", "zone=Asia/Tokyo", "t,n\n2026-07-01 10:00,1\n", `{"t":"2026-07-01T01:00:00.000Z","n":1}` + "\n"},
		{
			"and keeps both passes", "zone=Europe/Berlin|select=t", "t,n\n2026-10-25 01:00,1\n2026-10-25 02:00,1\n2026-10-25 02:00,1\n",
			`{"t":"2026-10-24T23:00:00.000Z"}` + "\n" + `{"t":"2026-10-25T00:00:00.000Z"}` + "\n" + `{"t":"2026-10-25T01:00:00.000Z"}` + "\n",
		},
	})
	autumn := func(clocks ...string) string {
		text := "time,v\n"
		for i, clock := range clocks {
			text += fmt.Sprintf("2026-10-25 %s,%d.5\n", clock, i)
		}
		return text
	}
	const bothPasses = "time,v\n2026-10-24T23:30,0.5\n2026-10-25T00:00,1.5\n2026-10-25T00:30,2.5\n2026-10-25T01:00,3.5\n2026-10-25T01:30,4.5\n"
	checkValues(t, "tsfile", []valueCase{
		{"the device's", "", "time,v\n2024-07-01 10:00,1.5\n", "time,v\n2024-07-01T08:00,1.5\n"},
		{"an offset in the name", "", "\"Date Time, GMT-06:00\",v\n07/21/24 10:00:00 AM,1.5\n", "time,v\n2024-07-21T16:00,1.5\n"},
		{"UTC in the name", "", "Time_UTC,v\n2024-07-01 10:00,1.5\n", "time,v\n2024-07-01T10:00,1.5\n"},
		{"in the clock's name", "", "Datum;Uhrzeit (UTC);v\n01.07.2024;10:00;1,5\n", "time,v\n2024-07-01T10:00,1.5\n"},
		{"a stated zone beats the name", "zone=+01:00", "Time_UTC,v\n2024-07-01 10:00,1.5\n", "time,v\n2024-07-01T09:00,1.5\n"},
		{"unless another column needs it", "zone=+01:00|time=Time_UTC", "Time_UTC,local\n2024-07-01 10:00,2024-07-01 11:00\n", "time,local\n2024-07-01T10:00,2024-07-01T10:00\n"},
		{"an abbreviation in its season", "", "Time (EST),v\n2024-01-01 10:00,1.5\n", "time,v\n2024-01-01T15:00,1.5\n"},
		{"and out of it", "", "Time (EST),v\n2024-07-01 10:00,1.5\n", "?zone America/New_York -05:00 UTC"},
		{"one in the preamble is offered", "", "# Time zone: UTC-07:00\ntime,v\n2024-07-01 10:00,1.5\n2024-07-01 11:00,2.5\n", "?zone -07:00 +02:00 UTC Europe/Berlin"},
		{"unless it changes nothing", "", "# Time zone: UTC+02:00\ntime,v\n2024-07-01 10:00,1.5\n", "time,v\n2024-07-01T08:00,1.5\n"},
		{"so is one in a column", "", "time,tz,v\n2024-07-01 10:00,EDT,1.5\n", "?zone -04:00 America/New_York +02:00 UTC Europe/Berlin"},
		{"a skipped hour", "", "time,v\n2026-03-29 01:30,0.5\n2026-03-29 02:30,1.5\n", "?zone +01:00 UTC +02:00 Europe/Berlin"},
		{"a late skipped hour", "", "time,v\n" + filler("2026-01-01 00:00,%d.5\n") + "2026-03-29 02:30,1\n", "?zone +01:00 UTC +02:00 Europe/Berlin"},
		{"a repeated hour", "", autumn("01:30", "02:00", "02:30", "02:00", "02:30"), bothPasses},
		{"retyped", "type=time=timestamp", autumn("01:30", "02:00", "02:30", "02:00", "02:30"), bothPasses},
		{"across files", "", autumn("01:30", "02:00", "02:30") + "\ftime,v\n2026-10-25 02:00,3.5\n2026-10-25 02:30,4.5\n", bothPasses},
		{"newest first", "", autumn("03:00", "02:00", "02:00", "01:00"), "time,v\n2026-10-24T23:00,3.5\n2026-10-25T00:00,2.5\n2026-10-25T01:00,1.5\n2026-10-25T02:00,0.5\n"},
		{
			"for each device", "", "time,device,v\n2026-10-25 01:00,a,1\n2026-10-25 01:00,b,1\n" + strings.Repeat("2026-10-25 02:00,a,1\n2026-10-25 02:00,b,1\n", 2),
			"time,device,v\n2026-10-24T23:00,a,1\n2026-10-25T00:00,a,1\n2026-10-25T01:00,a,1\n2026-10-24T23:00,b,1\n2026-10-25T00:00,b,1\n2026-10-25T01:00,b,1\n",
		},
		{"the rows end in the first pass", "", autumn("01:30", "02:00"), "time,v\n2026-10-24T23:30,0.5\n2026-10-25T00:00,1.5\n"},
		{"the order does not tell", "", autumn("02:30"), "?repeated-hour earlier later"},
		{"the answer", "repeated-hour=later", autumn("02:30"), "time,v\n2026-10-25T01:30,0.5\n"},
		{"a row out of order is no second pass", "zone=Europe/Berlin", autumn("01:30", "02:00", "02:40", "02:35", "03:00"), "?repeated-hour earlier later"},
		{"a clock that never goes back", "", autumn("01:00", "02:00", "03:00"), "?zone +01:00 UTC +02:00 Europe/Berlin"},
		{"a computed time", "compute=ts=concat($d,' ',$h,':00')|time=ts|zone=Asia/Tokyo|date-order=dmy|select=ts,v", "d,h,v\n01/07/2024,10,1.5\n", "time,v\n2024-07-01T01:00,1.5\n"},
		{"a retyped one", "type=t=localDateTime|zone=Asia/Tokyo", "t,v\n2024-07-01 10:00,1.5\n", "time,v\n2024-07-01T01:00,1.5\n"},
	})
}

func TestARepeatedHourLateInALargeInput(t *testing.T) {
	var in strings.Builder
	in.WriteString("time,v\n")
	const rows = 6 * 3600
	for second := range rows {
		wall := second - 3600*min(second/(3*3600), 1)
		fmt.Fprintf(&in, "2026-10-25 %02d:%02d:%02d,0.5\n", wall/3600, wall/60%60, wall%60)
	}
	for _, w := range largeWays {
		o := runJob(t.Context(), t, jobOf(t, w, []string{"to=tsfile"}, "a.csv", in.String()))
		if got := ends(shown(t, o), 2); o.report.RowsWritten != rows || got != "time,v\n2026-10-24T22:00,0.5\n…2026-10-25T03:59:59.000Z,0.5\n" {
			t.Fatalf("%+v: %d rows: %q", w, o.report.RowsWritten, got)
		}
	}
}

func TestFindingTheTime(t *testing.T) {
	const utc, ten, eleven = "zone=UTC", "time,v\n2024-07-01T10:00,1.5\n", "2024-07-01T11:00,2.5\n"
	checkValues(t, "tsfile", []valueCase{
		{"year, month, day and hour", "", "Year,Month,Day,Hour,v\n2024,07,01,12,1.5\n", ten},
		{"brief names, and seconds", utc, "YY MM DD hh mm ss v\n24 07 01 09 59 59.25 1.5\n", "time,v\n2024-07-01T09:59:59.250Z,1.5\n"},
		{"a minimum is no minute", utc, "year,month,day,hour,v,min\n2024,7,1,10,1.5,7\n", "time,v,min\n2024-07-01T10:00,1.5,7\n"},
		{"the day of the year, and hhmm", utc, "Year,DOY,HHMM,v\n2024,183,930,1.5\n2024,183,2400,2.5\n", "time,v\n2024-07-01T09:30,1.5\n2024-07-02T00:00,2.5\n"},
		{"a date and hours 1 to 24", utc, "YYYYMMDD,HH,v\n20240701,1,1.5\n20240701,24,2.5\n", "time,v\n2024-07-01T01:00,1.5\n2024-07-02T00:00,2.5\n"},
		{"minutes up to 60", utc, "year,month,day,hour,minute,v\n2024,7,1,1,30,1.5\n2024,7,1,1,60,2.5\n", "time,v\n2024-07-01T00:30,1.5\n2024-07-01T01:00,2.5\n"},
		{"parts with no names", utc, "2024,7,1,10,1.5\n2024,7,1,11,2.5\n", "time,column_5\n2024-07-01T10:00,1.5\n2024-07-01T11:00,2.5\n"},
		{"a whole time beats its parts", utc, "year,month,day,at\n2024,7,1,2024-07-01 10:00\n", "time,year,month,day\n2024-07-01T10:00,2024,7,1\n"},
		{"stated parts", utc + "|time-part=year=a|time-part=day-of-year=b|time-part=hour=c", "a,b,c,v\n2024,183,10,1.5\n", ten},
		{"a date that does not exist", utc, "year,month,day,v\n2024,2,29,1.5\n2024,2,30,2.5\n", "time,v\n2024-02-29T00:00,1.5\n!3 \"2024 2 30\" is not a time\n"},
		{"a clock of any name", utc + "|time=Date", "Date,Start,v\n2024-07-01,10:00,1.5\n", ten},
		{"events with and without a clock", utc, "date,at,v\n2024-07-01,10:00,1.5\n2024-08-01,,2.5\n", ten + "2024-08-01T00:00,2.5\n"},
		{"24:00", utc, "Date,Time,v\n01/31/2024,24:00,1.5\n", "time,v\n2024-02-01T00:00,1.5\n"},
		{"a colon between digits", utc, "time,v\n20240701:1000,1.5\n", ten},
		{"an interval", utc, "period,v\n2024-07-01T10:00:00.0/2024-07-01T10:01:00.0,1.5\n2024-07-01T11:00Z/PT1H,2.5\n", ten + "2024-07-01T11:00,2.5\n"},
		{"a range of clock times", utc, "Datum;Zeit;v\n01.07.2024;10:00 - 10:15;1,5\n01.07.2024;11:00-11:15;2,5\n", ten + eleven},
		{"a range of times", utc, "MTU,v\n01.07.2024 10:00 - 01.07.2024 11:00,1.5\n", ten},
		{"a clock with points", utc, "Date;Time;v\n01.07.2024;10.00.00;1,5\n01.07.2024;11.00.30;2,5\n", ten + "2024-07-01T11:00:30.000Z,2.5\n"},
		{"hours named as a time", utc, "Date,Time,v\n2024-07-01,10,1.5\n2024-07-01,11,2.5\n", ten + eleven},
		{"padded hhmm", utc, "Date,Time,v\n2024-07-01,0000,1.5\n2024-07-01,0010,2.5\n", "time,v\n2024-07-01T00:00,1.5\n2024-07-01T00:10,2.5\n"},
		{"hours with AM", utc, "Date,Hour,v\n2024-07-01,10 AM,1.5\n2024-07-01,11am,2.5\n", ten + eleven},
		{"AM and PM apart", utc, "Date,Time,Half,v\n2024-07-01,12:00,AM,1.5\n2024-07-01,2:00,PM,2.5\n", "time,v\n2024-07-01T00:00,1.5\n2024-07-01T14:00,2.5\n"},
		{"milliseconds apart", utc, "Date,Time,ms,v\n2024-07-01,10:00:00,0,1.5\n2024-07-01,10:00:00,500,2.5\n", ten + "2024-07-01T10:00:00.500Z,2.5\n"},
		{"hours with fractions", utc, "Year,DOY,Hour,v\n2024,183,10,1.5\n2024,183,10.5,2.5\n", ten + "2024-07-01T10:30,2.5\n"},
		{"a month's name", utc, "Year,Month,Day,Time,v\n2024,Jul,1,10:00,1.5\n", ten},
		{"a spreadsheet's date and time", utc, "Date,Time,v\n45474,0.416666667,1.5\n", ten},
		{
			"rare spellings", utc, "time,v\n2024-07-01 10,1.5\n2024-07-01 13:00 CEST,2.5\n2024/7/1 下午 2:30:00,3.5\n2024年7月1日 15时30分,4.5\n2024-07-01 16:00:00:250,5.5\n",
			ten + eleven + "2024-07-01T14:30,3.5\n2024-07-01T15:30,4.5\n2024-07-01T16:00:00.250Z,5.5\n",
		},
		{"a clock that is not understood is no tag", utc, "Date,Time,v\n2024-07-01,noon,1.5\n2024-07-01,dusk,2.5\n",
			"time,time_2,v\n2024-07-01T00:00,noon,1.5\n!3 line 3 has the same tags and time as line 2, which is kept\n"},
		{"digits in an unknown order", utc, "date,v\n240713,1.5\n", "?time-pattern yyMMdd ddMMyy"},
		{"a count named as a date", utc, "day,v\n1,1.5\n", "?epoch d spreadsheet s raw"},
		{"seconds of another epoch", utc, "time,v\n3802672800,1.5\n", "?epoch s1904 s raw"},
		{"and their answer", "read=time=epoch:s1904", "time,v\n3802672800,1.5\n", ten},
		{"too many digits", utc, "time,v\n946684800000000,1.5\n", "?epoch us ns raw"},
		{"a month", utc, "month,v\n2024-07,1.5\n", "time,v\n2024-07-01T00:00,1.5\n"},
		{"the name has the order", utc, "Date (MM/DD/YYYY),v\n07/01/2024 10:00,1.5\n", ten},
		{"the steps have it", utc, "time,v\n07/02/2024 23:00,1.5\n07/03/2024 00:00,2.5\n", "time,v\n2024-07-02T23:00,1.5\n2024-07-03T00:00,2.5\n"},
		{"digits with an hour", utc, "MESS_DATUM;v\n2024070110;1.5\n", ten},
		{"digits of a month", utc, "date,v\n202601,1.5\n", "time,v\n2026-01-01T00:00,1.5\n"},
		{"or of a count", utc, "time,v\n202601,1.5\n202602,2.5\n", "?epoch calendar s raw"},
		{"years", utc, "Year,v\n2023,1.5\n", "time,v\n2023-01-01T00:00,1.5\n"},
		{"nine digits", utc, "timestamp,v\n946684800,1.5\n", "?epoch s raw"},
		{"that are named", utc, "unix_time,v\n946684800,1.5\n", "time,v\n2000-01-01T00:00,1.5\n"},
		{"a spreadsheet's days", utc, "Date,v\n45474.25,1.5\n45474.416666667,2.5\n45474.4583,3.5\n", "time,v\n2024-07-01T06:00,1.5\n2024-07-01T10:00,2.5\n2024-07-01T11:00,3.5\n"},
		{"that are not named", utc, "time,v\n45474.25,1.5\n", "?epoch spreadsheet s raw"},
		{"a unit in the name", "", "Time (s),v\n60,1.5\n", "time,v\n1970-01-01T00:01,1.5\n"},
		{"a long one", "", "Time [h],v\n1.5,1.5\n", "time,v\n1970-01-01T01:30,1.5\n"},
		{"an answer is for the file that needs it", "epoch=s", "time,v\n946684800,1.5\n\ftime,v\n1719828000000,2.5\n", "time,v\n2000-01-01T00:00,1.5\n2024-07-01T10:00,2.5\n"},
		{"and for the file that shows nothing", "epoch=s", "time,v\n0.5,1.5\n\ftime,v\n60,2.5\n", "time,v\n1970-01-01T00:00:00.500Z,1.5\n1970-01-01T00:01,2.5\n"},
		{"finer digits are rounded on request", "finer=round", "time,seen\n2024-07-01T10:00:00.0015Z,2024-07-01T10:00:00.0025Z\n", "time,seen\n2024-07-01T10:00:00.002Z,2024-07-01T10:00:00.003Z\n"},
		{"or cut", "finer=cut", "time,v\n1719828000.0019,1.5\n", "time,v\n2024-07-01T10:00:00.001Z,1.5\n"},
		{"a finer field is text", "", "time,seen\n2024-07-01T10:00Z,2024-07-01T10:00:00.123456Z\n", "time,seen\n2024-07-01T10:00,2024-07-01T10:00:00.123456Z\n"},
		{"never asking", "doubts=text", "time,date,v\n5,01/02/2024,NA\n6,01/03/2024,1.5\n", "time,date,v\n1970-01-01T00:00:00.005Z,01/02/2024,NA\n1970-01-01T00:00:00.006Z,01/03/2024,1.5\n"},
	})
}

func TestSpellings(t *testing.T) {
	outlier := "n,v\n" + strings.Repeat("1,1.100\n", 30) + "2,\"2,5\"\n"
	const us, uk, either = "d,n\n04/13/2026,1\n03/04/2026,2\n", "d,n\n13/04/2026,3\n03/04/2026,4\n", "d,n\n03/04/2026,5\n"
	rows := func(key string, values ...string) (text string) {
		for _, value := range values {
			text += `{"` + key + `":` + value + "}\n"
		}
		return text
	}
	checkValues(t, "jsonl", []valueCase{
		{"digits stay as typed", "select=v", "n,v\n1,1.10\n2,5\n", rows("v", "1.10", "5")},
		{"a lone comma overturns nothing", "", outlier, "?decimal point comma"},
		{"and is rejected by the answer", "decimal=point|select=v", outlier, strings.Repeat(rows("v", "1.100"), 30) + "!32 \"2,5\" is not a double as the others are written\n"},
		{"each file has its decimal mark", "select=v", "n,v\n1,1.250\n\fn;v\n3;2,5\n", rows("v", "1.250", "2.5")},
		{"and its date order", "select=d", us + "\f" + uk, rows("d", `"2026-04-13"`, `"2026-03-04"`, `"2026-04-13"`, `"2026-04-03"`)},
		{"which decides no other's", "", us + "\f" + either, "?date-order dmy mdy"},
		{"an answer leaves the others alone", "select=d|date-order=dmy", us + "\f" + either, rows("d", `"2026-04-13"`, `"2026-03-04"`, `"2026-04-03"`)},
		{"so does one for decimals", "select=v|decimal=comma", "n,v\n1,1.250\n\fn;v\n3;1,250\n", rows("v", "1.250", "1.250")},
		{"another column shows the comma", "select=v", "v;w\n1,250;3,50\n", rows("v", "1.250")},
		{"or the thousands", "select=v", "v;w\n1.250;3,50\n950;1,5\n", rows("v", "1250", "950")},
		{"a lone date overturns no name", "", "d (MM/DD/YYYY),n\n" + strings.Repeat("03/04/2026,1\n", 30) + "13/04/2026,2\n", "?date-order dmy mdy"},
		{"nor another column", "", "a,b\n" + strings.Repeat("03/04/2026,04/13/2026\n", 30) + "13/04/2026,04/13/2026\n", "?date-order dmy mdy"},
		{"points explain no comma among semicolons", "", "v;w\n1,250;10.30\n", "?decimal point comma"},
		{"or the order", "select=a", "a,b\n03/04/2026,13/04/2026\n", rows("a", `"2026-04-03"`)},
		{"points among semicolons", "", "n;v\na;1.234\nb;2.500\n", "?decimal point comma"},
		{"an answer for one column", "read=v=decimal:point", "v;w\n1.250;3,5\n", `{"v":1.250,"w":3.5}` + "\n"},
		{"a filter does not hide the order", "filter=$n == 4|select=d", uk, rows("d", `"2026-04-03"`)},
		{"lists, phone numbers and versions", "", "a,b,c\n\"101,102,103\",612 345 678,2024.1.5\n", `{"a":"101,102,103","b":"612 345 678","c":"2024.1.5"}` + "\n"},
		{"a late row shows the groups", "select=v", "n,v\n" + filler("%d,612 345 678\n") + filler("%d,1 234\n"), rows("v", "612345678", "612345678") + "…" + rows("v", "1234")},
		{"CSV with JSON", "", "id,ok\n10,true\n\f" + `[{"id":"12","ok":true}]`, `{"id":10,"ok":true}` + "\n" + `{"id":"12","ok":true}` + "\n"},
	})
}

func TestFields(t *testing.T) {
	const words = "time,flow,level\n1,1.5,7\n2,Bad,Off\n"
	const one, two = "1970-01-01T00:00:00.001Z,", "1970-01-01T00:00:00.002Z,"
	checkValues(t, "tsfile", []valueCase{
		{"seventeen digits", "", "time,v\n1,5.9600000381469727\n", "time,v\n" + one + "5.960000038146973\n"},
		{"zeros are doubles", "", "time,v\n1,0\n", "time,v\n" + one + "0.0\n"},
		{"until an integer comes", "", "time,v\n" + filler("%d,0\n") + "60000,5\n", "time,v\n1970-01-01T00:00,0\n…1970-01-01T00:01,5\n"},
		{"numbers in JSON's quotes", "", `[{"time":1,"v":"1.50"},{"time":2,"v":"NaN"}]`, "time,v\n" + one + "1.5\n" + two + "NaN\n"},
		{"words", "", words, "?words null text split"},
		{"words in most rows", "", "time,v\n1,1.5\n2,Bad\n3,Bad\n4,Off\n", "?words null text split"},
		{"words in the first rows", "", "time,v\n" + filler("%d,Calibrating\n") + "99999,1.5\n", "?words null text split"},
		{"words beside the numbers", "words=split", words, "time,flow,flow_text,level,level_text\n" + one + "1.5,,7,\n" + two + ",Bad,,Off\n"},
		{"answers by column", "words=null|read=level=words:text", words, "time,flow,level\n" + one + "1.5,7\n" + two + ",Off\n"},
		{"hold after retyping", "words=split|read=level=words:null|type=flow=float|type=level=int32", words, "time,flow,flow_text,level\n" + one + "1.5,,7\n" + two + ",Bad,\n"},
		{"and in filters", "words=null|filter=$flow < 2", words, "time,flow,level\n" + one + "1.5,7\n"},
		{"a kept type binds", "read=v=type:int64", "time,v\n1,3\n2,12.75\n", "time,v\n" + one + "3\n!3 \"12.75\" has a fraction, so it is not an int64, the type that the Recipe keeps from an earlier job\n"},
	})
	checkValues(t, "jsonl", []valueCase{{"elsewhere it widens", "read=v=type:int64", "n,v\n1,12.75\n", `{"n":1,"v":12.75}` + "\n"}})
}

func TestAReadingThatIsAllNullIsADouble(t *testing.T) {
	o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=tsfile", "null=nil?", "words=null"}, "a.csv", "time,a,b,c,v\n1,,nil?,MM,1.5\n2,,nil?,MM,MM\n3,,nil?,MM,2.5\n"))
	if r := o.report.Recipe; len(r.TsFile.Tags) > 0 || fmt.Sprint(r.Inferred) != "[{a double} {b double} {c double} {v double}]" {
		t.Errorf("tags %v, types %v", r.TsFile.Tags, r.Inferred)
	}
}

func TestExpressionsSeeTypes(t *testing.T) {
	checkValues(t, "csv", []valueCase{
		{"numbers", "filter=$temp > $limit", "temp,limit\n9.5,10\n100.50,20\n", "temp,limit\n100.50,20\n"},
		{"the larger", "compute=m=max($a, $b)", "a,b\n100.50,20\n", "a,b,m\n100.50,20,100.50\n"},
		{"decimal commas", "filter=$t > 10", "id;t\n1;9,5\n2;10,5\n", "id,t\n2,\"10,5\"\n"},
		{"that come late", "filter=$t > 10|select=t", "id;t\n" + filler("%d;11\n") + "2;10,5\n3;9,5\n", "t\n11\n…\"10,5\"\n"},
		{"times", "filter=$t >= '2026-03-04T10:00:00'", "t,n\n25/02/2026 11:00,1\n04/03/2026 11:00,2\n", "t,n\n04/03/2026 11:00,2\n"},
		{"a new name", "rename=t=temp|filter=$temp > 10", "id,t\n1,9.5\n2,10.5\n", "id,temp\n2,10.5\n"},
		{"text functions get the characters", "compute=x=concat($d, $v)", "d;v\n03/04/2026;1,250\n", "d,v,x\n03/04/2026,\"1,250\",\"03/04/20261,250\"\n"},
		{"a doubt that matters is asked", "filter=$v > 2", "n;v\n1;1,250\n", "?decimal point comma"},
	})
	checkValues(t, "jsonl", []valueCase{
		{"a copy has the type", "compute=x=$t|select=x", "id;t\n1;9,50\n", `{"x":9.50}` + "\n"},
		{"a filter may take the words out", "filter=$v != 'Bad'|select=v", "n,v\n1,1.5\n2,Bad\n", `{"v":1.5}` + "\n"},
	})
}

func TestTheColumnsOfAWideTableKeepTheirOwnValues(t *testing.T) {
	var names, first, second, want []string
	for i := range 600 {
		names, first = append(names, fmt.Sprint("c", i)), append(first, []string{fmt.Sprint(i, ",50"), fmt.Sprint(i), "2024-07-01 10:00"}[i%3])
		second = append(second, []string{"", fmt.Sprint(-i), ""}[i%3])
		want = append(want, fmt.Sprintf(`"c%d":%s`, i, []string{fmt.Sprint(i, ".50"), fmt.Sprint(i), `"2024-07-01T10:00:00.000"`}[i%3]))
	}
	in := strings.Join(names, ";") + "\n" + strings.Join(first, ";") + "\n" + strings.Join(second, ";") + "\n"
	got := shown(t, runJob(t.Context(), t, jobOf(t, way{}, []string{"to=jsonl"}, "a.csv", in)))
	if !strings.HasPrefix(got, "{"+strings.Join(want, ",")+"}\n"+`{"c0":null,"c1":-1,"c2":null,"c3":null,"c4":-4,`) {
		t.Errorf("got %.300s", got)
	}
}

func TestInspectReadsWhatCouldChangeADecision(t *testing.T) {
	found, err := Inspect(t.Context(), jobOf(t, way{}, []string{"to=tsfile"}, "a.csv", "time;v\n"+filler("%d;3\n")+"99999;12,75\n", "b.csv", "time,v\n-1,1.250\n"))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"type:double decimal:comma", "type:double decimal:point"} {
		if got := found.Resolved[i].Recipe.Values.Columns["v"]; got != want {
			t.Errorf("input %d: got %q, want %q", i, got, want)
		}
	}
}

func TestAnAnswerLeavesAloneTheOtherFilesOfABatch(t *testing.T) {
	flags, files := []string{"to=jsonl", "decimal=comma"}, filesOf("n,v\n1,1.250\n\fn;v\n3;1,250\n")
	shared, err := Share(t.Context(), jobOf(t, way{}, flags, files...), false)
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(files); i += 2 {
		job := jobOf(t, way{}, flags, files[i:i+2]...)
		job.Shared = shared
		if got := shown(t, runJob(t.Context(), t, job)); !strings.HasSuffix(got, `"v":1.250}`+"\n") {
			t.Errorf("%s: got %q", files[i], got)
		}
	}
}
