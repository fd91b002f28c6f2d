package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"rowmill/core/recipe"
)

const frame = `{"schema":{"fields":[{"name":"Time"},{"name":"v","labels":{"job":"JOB"}}]},"data":{"values":[[1710806400000,1710810000000,1710813600000],[1,2,3]]}}`

// seriesInJSON has the ways in which services write series, each with its TsFile as CSV.
var seriesInJSON = []struct{ name, text, want string }{
	{
		"readings under their station",
		`{"value":{"timeSeries":[{"sourceInfo":{"siteCode":[{"value":"0333"}]},"values":[{"value":[{"value":"1.5","dateTime":"2024-03-19T00:00:00Z"}]}]},{"sourceInfo":{"siteCode":[{"value":"0544"}]},"values":[{"value":[{"value":"2.0","dateTime":"2024-03-19T00:00:00Z"}]}]}]}}`,
		"time,sourceinfo.sitecode.value,values.value.value\n1710806400000,0333,1.5\n1710806400000,0544,2.0\n",
	},
	{
		"arrays side by side, with their offset",
		`{"latitude":52.5,"generationtime_ms":0.1,"utc_offset_seconds":3600,"timezone":"Europe/Berlin","hourly_units":{"time":"iso8601","temp":"C"},"hourly":{"time":["2024-03-19T01:00","2024-03-19T02:00"],"temp":[3.4,null]}}`,
		"time,latitude,generationtime_ms,utc_offset_seconds,timezone,hourly_units.time,hourly_units.temp,hourly.temp\n1710806400000,52.5,0.1,3600,Europe/Berlin,iso8601,C,3.4\n1710810000000,52.5,0.1,3600,Europe/Berlin,iso8601,C,\n",
	},
	{
		"arrays side by side at several places",
		`[{"latitude":52.5,"longitude":1.5,"hourly":{"time":["2024-03-19T00:00:00Z","2024-03-19T01:00:00Z","2024-03-19T02:00:00Z"],"temp":[1,2,3]}},{"latitude":48.1,"longitude":2.5,"hourly":{"time":["2024-03-19T00:00:00Z","2024-03-19T01:00:00Z","2024-03-19T02:00:00Z"],"temp":[4,5,6]}}]`,
		"time,latitude,longitude,hourly.temp\n1710806400000,48.1,2.5,4\n1710810000000,48.1,2.5,5\n1710813600000,48.1,2.5,6\n1710806400000,52.5,1.5,1\n1710810000000,52.5,1.5,2\n1710813600000,52.5,1.5,3\n",
	},
	{
		"pairs under labels",
		`{"status":"success","data":{"resultType":"matrix","result":[{"metric":{"__name__":"up","instance":"a"},"values":[[1710806400.5,"1"],[1710810000.5,"1"],[1710813600.5,"1"]]},{"metric":{"__name__":"up","instance":"b","x":"y"},"values":[[1710806400,"NaN"],[1710810000,"0.5"]]}]}}`,
		"time,metric.__name__,metric.instance,metric.x,value\n1710806400500,up,a,,1.0\n1710810000500,up,a,,1.0\n1710813600500,up,a,,1.0\n1710806400000,up,b,y,NaN\n1710810000000,up,b,y,0.5\n",
	},
	{
		"one pair under labels",
		`{"status":"success","data":{"resultType":"vector","result":[{"metric":{"instance":"a"},"value":[1710806400,"1"]},{"metric":{"instance":"b"},"value":[1710806400,"2"]}]}}`,
		"time,metric.instance,value\n1710806400000,a,1\n1710806400000,b,2\n",
	},
	{
		"pairs beside their labels",
		`{"metric":{"job":"a"},"values":[[1710806400,"1"],[1710810000,"1"],[1710813600,"1"]]}`,
		"time,metric.job,value\n1710806400000,a,1\n1710810000000,a,1\n1710813600000,a,1\n",
	},
	{
		"pairs with the time last, and an empty series",
		`[{"target":"a.b","datapoints":[[1.5,1710806400],[null,1710810000],[2,1710813600]]},{"target":"c","datapoints":[[3,1710806400]]},{"target":"d","datapoints":[]}]`,
		"time,target,value\n1710806400000,a.b,1.5\n1710810000000,a.b,\n1710813600000,a.b,2.0\n1710806400000,c,3.0\n",
	},
	{
		"columns that differ by series",
		`{"results":[{"statement_id":0,"series":[{"name":"cpu","tags":{"host":"a"},"columns":["time","idle"],"values":[["2024-03-19T00:00:00Z",1],["2024-03-19T01:00:00Z",2]]},{"name":"cpu","tags":{"host":"b"},"columns":["time","user","idle"],"values":[["2024-03-19T00:00:00Z",3,4]]}]}]}`,
		"time,statement_id,series.name,series.tags.host,idle,user\n1710806400000,0,cpu,a,1,\n1710810000000,0,cpu,a,2,\n1710806400000,0,cpu,b,4,3\n",
	},
	{
		"times for keys",
		`[{"metric":"cpu","tags":{"host":"a"},"aggregateTags":[],"dps":{"1710806400":1,"1710810000":2}},{"metric":"cpu","tags":{"host":"b"},"aggregateTags":[],"dps":{"1710806400":3}}]`,
		"time,metric,tags.host,aggregatetags,value\n1710806400000,cpu,a,[],1\n1710810000000,cpu,a,[],2\n1710806400000,cpu,b,[],3\n",
	},
	{
		"times for keys, under each column",
		`{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2,3]},"properties":{"parameter":{"T2M":{"20240319":1.5,"20240320":2.5},"RH":{"20240319":50,"20240320":60}}}}`,
		"time,type,geometry,t2m,rh\n1710802800000,Feature,POINT Z (1 2 3),1.5,50\n1710889200000,Feature,POINT Z (1 2 3),2.5,60\n",
	},
	{
		"columns, index and data",
		`{"columns":["a","b"],"index":[1710806400000,1710810000000,1710813600000],"data":[[1,"x"],[2,"y"],[3,"z"]]}`,
		"time,a,b\n1710806400000,1,x\n1710810000000,2,y\n1710813600000,3,z\n",
	},
	{
		"columns with rows",
		`{"table":{"columnNames":["time","sst"],"columnTypes":["String","float"],"columnUnits":["UTC","C"],"rows":[["2024-03-19T00:00:00Z",1.5],["2024-03-19T01:00:00Z",1.5],["2024-03-19T02:00:00Z",1.5]]}}`,
		"time,sst\n1710806400000,1.5\n1710810000000,1.5\n1710813600000,1.5\n",
	},
	{
		"arrays side by side at different depths",
		`{"chart":{"result":[{"meta":{"symbol":"A","regularMarketTime":1710806400,"validRanges":["1d","5d"]},"timestamp":[1710806400,1710810000,1710813600],"indicators":{"quote":[{"open":[1,2,3],"close":[2,3,4]}],"adjclose":[{"adjclose":[5,6,7]}]}}],"error":null}}`,
		"time,meta.symbol,meta.regularmarkettime,meta.validranges,indicators.quote.open,indicators.quote.close,indicators.adjclose.adjclose\n1710806400000,A,1710806400,\"[\"\"1d\"\",\"\"5d\"\"]\",1,2,5\n1710810000000,A,1710806400,\"[\"\"1d\"\",\"\"5d\"\"]\",2,3,6\n1710813600000,A,1710806400,\"[\"\"1d\"\",\"\"5d\"\"]\",3,4,7\n",
	},
	{
		"one array of times for several series",
		`{"unix_seconds":[1710806400,1710810000,1710813600],"production_types":[{"name":"Solar","data":[1,2,3]},{"name":"Wind","data":[4,5,6]}]}`,
		"time,production_types.name,production_types.data\n1710806400000,Solar,1\n1710810000000,Solar,2\n1710813600000,Solar,3\n1710806400000,Wind,4\n1710810000000,Wind,5\n1710813600000,Wind,6\n",
	},
	{
		"pairs under each column",
		`{"prices":[[1710806400000,1.5],[1710810000000,1.5],[1710813600000,1.5]],"caps":[[1710806400000,7],[1710810000000,7],[1710813600000,7]]}`,
		"time,prices,caps\n1710806400000,1.5,7\n1710810000000,1.5,7\n1710813600000,1.5,7\n",
	},
	{
		"readings under each name",
		`{"temperature":[{"ts":1710806400000,"value":"1.5"},{"ts":1710810000000,"value":"1.5"},{"ts":1710813600000,"value":"1.5"}],"humidity":[{"ts":1710806400000,"value":"50"},{"ts":1710810000000,"value":"50"},{"ts":1710813600000,"value":"50"}]}`,
		"time,key,value.value\n1710806400000,humidity,50.0\n1710810000000,humidity,50.0\n1710813600000,humidity,50.0\n1710806400000,temperature,1.5\n1710810000000,temperature,1.5\n1710813600000,temperature,1.5\n",
	},
	{
		"stations for keys",
		`{"sensors":{"a":{"unit":"C","readings":[{"t":"2024-03-19T00:00:00Z","v":1},{"t":"2024-03-19T01:00:00Z","v":1},{"t":"2024-03-19T02:00:00Z","v":1}]},"b":{"unit":"C","readings":[{"t":"2024-03-19T00:00:00Z","v":2},{"t":"2024-03-19T01:00:00Z","v":2},{"t":"2024-03-19T02:00:00Z","v":2}]}}}`,
		"time,sensors.key,sensors.unit,sensors.readings.v\n1710806400000,a,C,1\n1710810000000,a,C,1\n1710813600000,a,C,1\n1710806400000,b,C,2\n1710810000000,b,C,2\n1710813600000,b,C,2\n",
	},
	{
		"a number that tells stations apart",
		`[{"id":7,"readings":[{"t":"2024-03-19T00:00:00Z","v":1},{"t":"2024-03-19T01:00:00Z","v":1}]},{"id":8,"readings":[{"t":"2024-03-19T02:00:00Z","v":1}]}]`,
		"time,id,readings.v\n1710806400000,7,1\n1710810000000,7,1\n1710813600000,8,1\n",
	},
	{
		"an array of arrays of readings",
		`[[{"entity_id":"s.a","state":"1.5","last_changed":"2024-03-19T00:00:00Z"},{"entity_id":"s.a","state":"1.5","last_changed":"2024-03-19T01:00:00Z"},{"entity_id":"s.a","state":"1.5","last_changed":"2024-03-19T02:00:00Z"}],[{"entity_id":"s.b","state":"2.5","last_changed":"2024-03-19T00:00:00Z"},{"entity_id":"s.b","state":"2.5","last_changed":"2024-03-19T01:00:00Z"},{"entity_id":"s.b","state":"2.5","last_changed":"2024-03-19T02:00:00Z"}]]`,
		"time,entity_id,state\n1710806400000,s.a,1.5\n1710810000000,s.a,1.5\n1710813600000,s.a,1.5\n1710806400000,s.b,2.5\n1710810000000,s.b,2.5\n1710813600000,s.b,2.5\n",
	},
	{
		"a first array of names",
		`[["time_tag","kp"],["2024-03-19T00:00:00Z","1.33"],["2024-03-19T01:00:00Z","1.33"],["2024-03-19T02:00:00Z","1.33"]]`,
		"time,kp\n1710806400000,1.33\n1710810000000,1.33\n1710813600000,1.33\n",
	},
	{
		"named values under each time",
		`{"data":[{"at":"2024-03-19T00:00Z","of":[{"name":"t","values":[1.5]},{"name":"p","values":[9]}]},{"at":"2024-03-19T01:00Z","of":[{"name":"t","values":[2.5]}]}]}`,
		"time,of.name,of.values\n1710806400000,p,9.0\n1710806400000,t,1.5\n1710810000000,t,2.5\n",
	},
	{
		"two series at one station",
		`[{"site":"a","values":[{"method":[{"methodID":1}],"value":[{"t":"2024-03-19T00:00Z","v":1}]},{"method":[{"methodID":2}],"value":[{"t":"2024-03-19T00:00Z","v":2}]}]}]`,
		"time,site,values.method.methodid,values.value.v\n1710806400000,a,1,1\n1710806400000,a,2,2\n",
	},
	{
		"features",
		`{"type":"FeatureCollection","links":[{"href":"x"}],"features":[{"type":"Feature","properties":{"mag":1.5,"time":1710806400000},"geometry":{"type":"Point","coordinates":[1.5,2,3]},"id":"a1710806400000"},{"type":"Feature","properties":{"mag":1.5,"time":1710810000000},"geometry":{"type":"Point","coordinates":[1.5,2,3]},"id":"a1710810000000"},{"type":"Feature","properties":{"mag":1.5,"time":1710813600000},"geometry":{"type":"Point","coordinates":[1.5,2,3]},"id":"a1710813600000"}]}`,
		"time,type,properties.mag,geometry,id\n1710806400000,Feature,1.5,POINT Z (1.5 2 3),a1710806400000\n1710810000000,Feature,1.5,POINT Z (1.5 2 3),a1710810000000\n1710813600000,Feature,1.5,POINT Z (1.5 2 3),a1710813600000\n",
	},
	{
		"columns beside their times",
		`{"expressions":["a","b"],"timestamps":[1710806400000,1710810000000,1710813600000],"values":[[1,2,3],[1.5,null,2.5]]}`,
		"time,a,b\n1710806400000,1,1.5\n1710810000000,2,\n1710813600000,3,2.5\n",
	},
	{
		"as many columns as times",
		`{"expressions":["a","b"],"timestamps":[1710806400000,1710810000000],"values":[[1,2],[3,4]]}`,
		"time,a,b\n1710806400000,1,3\n1710810000000,2,4\n",
	},
	{
		"frames of columns",
		`{"frames":[` + strings.Replace(frame, "JOB", "x", 1) + "," + strings.Replace(frame, "JOB", "y", 1) + "]}",
		"time,v job=x,v job=y\n1710806400000,1,1\n1710810000000,2,2\n1710813600000,3,3\n",
	},
	{
		"a station around its readings",
		`{"count":2,"readings":[{"time":1710806400000,"v":1},{"time":1710810000000,"v":2}],"station":"007"}`,
		"time,station,v\n1710806400000,007,1\n1710810000000,007,2\n",
	},
	{
		"records that are readings keep their arrays",
		`{"cod":"200","list":[{"dt":1710806400,"main":{"temp":1.5},"weather":[{"id":800,"main":"Clear"}]},{"dt":1710810000,"main":{"temp":1.5},"weather":[{"id":800,"main":"Clear"}]},{"dt":1710813600,"main":{"temp":1.5},"weather":[{"id":800,"main":"Clear"}]}],"city":{"name":"X"}}`,
		"time,city.name,main.temp,weather\n1710806400000,X,1.5,\"[{\"\"id\"\":800,\"\"main\"\":\"\"Clear\"\"}]\"\n1710810000000,X,1.5,\"[{\"\"id\"\":800,\"\"main\"\":\"\"Clear\"\"}]\"\n1710813600000,X,1.5,\"[{\"\"id\"\":800,\"\"main\"\":\"\"Clear\"\"}]\"\n",
	},
}

func TestSeriesInJSONAreFoundUnaided(t *testing.T) {
	for _, tc := range seriesInJSON {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range []way{{}, {blockBytes: 50, stream: true, remote: true}} {
				if got := throughTsFile(t, w, nil, "a.json", tc.text).String(); got != "== a.tsfile\n"+tc.want {
					t.Fatalf("%+v:\n got %q\nwant %q", w, got, tc.want)
				}
			}
		})
	}
}

func TestResolvedRecipeGivesTheSameSeries(t *testing.T) {
	for _, tc := range seriesInJSON {
		job := jobOf(t, way{}, []string{"to=tsfile"}, "a.json", tc.text)
		first := runJob(t.Context(), t, job)
		if first.err != nil {
			t.Fatal(tc.name, first.err)
		}
		job.Recipe = first.report.Recipe
		if again := runJob(t.Context(), t, job); again.String() != first.String() {
			t.Errorf("%s: %s gives %.200q", tc.name, job.Recipe.JSON(), again)
		}
	}
}

func TestOtherOutputsAreOfferedTheSameRows(t *testing.T) {
	for _, tc := range seriesInJSON {
		job := jobOf(t, way{}, nil, "a.json", tc.text)
		view, err := Preview(t.Context(), job, 10)
		if err != nil {
			t.Errorf("%s: %v", tc.name, err)
			continue
		}
		if view.Offer != nil {
			var flagged recipe.Recipe
			for _, flag := range view.Offer.Flags {
				err = flagged.Set(flag.Flag, flag.Value)
			}
			if err != nil || string(flagged.JSON()) != string(view.Offer.Recipe.JSON()) {
				t.Errorf("%s: the flags %v are not the Recipe %s: %v", tc.name, view.Offer.Flags, view.Offer.Recipe.JSON(), err)
			}
			job.Recipe = recipe.Merge(job.Recipe, view.Offer.Recipe)
		}
		want := strings.Count(tc.want, "\n") - 1 + strings.Count(tc.text, `"datapoints":[]`)
		if o := runJob(t.Context(), t, job); o.err != nil || o.report.RowsWritten != int64(want) {
			t.Errorf("%s: want %d rows, got %s", tc.name, want, o)
		}
	}
}

func TestSeveralSeriesAreAQuestion(t *testing.T) {
	const text = `{"hourly":{"time":["2024-03-19T00:00Z","2024-03-19T01:00Z"],"temp":[1,2]},"daily":{"time":["2024-03-19T00:00Z","2024-03-20T00:00Z"],"max":[3,4]}}`
	asked, ok := errors.AsType[*Problem](throughTsFile(t, way{}, nil, "a.json", text).err)
	if !ok || len(asked.Choices) != 2 {
		t.Fatalf("got %v", asked)
	}
	got := throughTsFile(t, way{}, []string{asked.Setting + "=" + asked.Choices[1].Value}, "a.json", text).String()
	if want := "== a.tsfile\ntime,daily.max\n1710806400000,3\n1710892800000,4\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestForecastsStayInTheirReadings(t *testing.T) {
	const line = `{"time":"2024-03-19T0%d:00Z","temp":1.5,"next":[{"time":"2024-03-20T00:00Z","temp":2},{"time":"2024-03-21T00:00Z","temp":3}]}` + "\n"
	if o := throughTsFile(t, way{}, nil, "a.jsonl", fmt.Sprintf(line+line, 1, 2)); o.err != nil || o.report.RowsWritten != 2 {
		t.Errorf("got %s", o)
	}
}

func TestSeriesThatOutrunTheHead(t *testing.T) {
	const readings = 25_000
	var times, values, pairs []string
	for i := range readings {
		times, values = append(times, fmt.Sprint(1710806400+i)), append(values, "1.5")
		pairs = append(pairs, fmt.Sprintf(`[%d,"2.5"]`, 1710806400+i))
	}
	arrays := `{"time":[` + strings.Join(times, ",") + `],"v":[` + strings.Join(values, ",") + `]}`
	labelled := `{"metric":{"job":"%s"},"values":[` + strings.Join(pairs, ",") + `]}`
	for _, text := range []string{
		`[{"id":"a","h":` + arrays + `},{"id":"b","h":` + arrays + `}]`,
		`{"id":"a","h":` + arrays + "}\n" + `{"id":"b","h":` + arrays + "}\n",
		fmt.Sprintf(`{"data":{"result":[`+labelled+","+labelled+"]}}", "a", "b"),
	} {
		o := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=tsfile"}, "a.json", text))
		if o.err != nil || o.report.RowsWritten != 2*readings || len(o.report.Recipe.TsFile.Tags) != 1 {
			t.Errorf("%.40s: %v %+v", text, o.err, o.report)
		}
	}
}

func TestGeometry(t *testing.T) {
	var input, want strings.Builder
	for _, tc := range [][2]string{
		{`{"coordinates":[1.50, -2e1],"type":"Point"}`, "POINT (1.50 -2e1)"},
		{`{"type":"MultiPoint","coordinates":[[1,2],[3,4]]}`, "MULTIPOINT ((1 2), (3 4))"},
		{`{"type":"LineString","coordinates":[[1,2,3],[4,5,6]]}`, "LINESTRING Z (1 2 3, 4 5 6)"},
		{`{"type":"MultiPolygon","coordinates":[[[[0,0],[1,0],[0,1],[0,0]]]]}`, "MULTIPOLYGON (((0 0, 1 0, 0 1, 0 0)))"},
		{`{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[]},{"type":"Polygon","coordinates":[]}]}`, "GEOMETRYCOLLECTION (POINT EMPTY, POLYGON EMPTY)"},
	} {
		fmt.Fprintf(&input, `{"g":%s}`+"\n", tc[0])
		fmt.Fprintf(&want, `{"g":%q}`+"\n", tc[1])
	}
	const bad = `{"g":{"type":"Point","coordinates":[[1,2]]}}` + "\n"
	checkEveryWay(t, []shapeCase{{
		"as WKT", []string{"geometry=g", "to=jsonl"}, []string{"a.jsonl", input.String() + bad},
		"== a.jsonl\n" + want.String() + "== a.rejected.jsonl\n" + bad + "!! a.jsonl:6: the value is not a GeoJSON geometry (column \"g\")\n",
	}})
}

func TestFilesOfSeveralStationsMerge(t *testing.T) {
	const readings = `","readings":[{"time":1710806400000,"v":1}]}`
	got := throughTsFile(t, way{}, nil, "a.json", `{"station":"a`+readings, "b.json", `{"station":"b`+readings).String()
	if want := "time,station,v\n1710806400000,a,1\n1710806400000,b,1\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestColumnsOfUnequalLengthAreRejected(t *testing.T) {
	job := jobOf(t, way{}, []string{"explode=d", "by-column=true", "places=a,b", "to=csv"}, "a.jsonl", `{"d":[[1,2],[3,4]]}`+"\n"+`{"d":[[1,2],[3]]}`+"\n")
	if o := runJob(t.Context(), t, job); o.files["a.csv"] != "a,b\n1,3\n2,4\n" || o.files["a.rejected.jsonl"] != `{"d":[[1,2],[3]]}`+"\n" {
		t.Errorf("got %s", o)
	}
}

func TestRecordsWithoutTheirWrapperKeepItsLabels(t *testing.T) {
	job := jobOf(t, way{}, []string{"to=csv"}, "a.jsonl", `{"v":1}`+"\n"+`{"v":2,"station":"b"}`+"\n")
	job.Recipe.Input.Around = map[string]string{"station": "a"}
	if o := runJob(t.Context(), t, job); o.files["a.csv"] != "station,v\na,1\nb,2\n" {
		t.Errorf("got %s", o)
	}
}

func TestFilesOfSeveralPlacesMerge(t *testing.T) {
	const series = `,"hourly":{"time":[1710806400000,1710810000000],"v":[1,2]}}`
	if o := throughTsFile(t, way{}, nil, "a.json", `{"lat":1.5`+series, "b.json", `{"lat":2.5`+series); o.err != nil || o.report.RowsWritten != 4 {
		t.Errorf("got %s", o)
	}
}
