package engine

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/format/series"
)

func chartOf(t *testing.T, w way, flags []string, request ChartRequest, files ...string) string {
	t.Helper()
	c, err := Chart(t.Context(), jobOf(t, w, flags, files...), request)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s of %v by %s, dated %v: %d rows from %s to %s, %d rejected: %v %v %v",
		c.Column, c.Columns, c.Time, c.Dated, c.Rows, c.Start, c.End, c.Rejected, c.Times, c.Min, c.Max)
}

const chartedText = "d,t,a,b\nx,1970-01-01T00:00:03Z,3,\ny,1970-01-01T00:00:01Z,1,0.5\nx,1970-01-01T00:00:01Z,-2,NaN\n"

func TestChart(t *testing.T) {
	const whole = "by t, dated true: 3 rows from 1970-01-01T00:00:01.000Z to 1970-01-01T00:00:03.000Z, "
	for _, tc := range []struct {
		name    string
		flags   []string
		request ChartRequest
		in      string
		want    string
	}{
		{"the first column of numbers", nil, ChartRequest{}, chartedText, "a of [a b] " + whole + "0 rejected: [1 3] [-2 3] [1 3]"},
		{"nulls and NaN are not drawn", nil, ChartRequest{Column: "b"}, chartedText, "b of [a b] " + whole + "0 rejected: [1] [0.5] [0.5]"},
		{"a bad row is counted", []string{"on-error=stop"}, ChartRequest{}, chartedText + "x,soon,1,1\n", "a of [a b] " + whole + "1 rejected: [1 3] [-2 3] [1 3]"},
		{"names are the input's", []string{"rename=a=z", "drop=b", "to=json"}, ChartRequest{}, chartedText, "a of [a] " + whole + "0 rejected: [1 3] [-2 3] [1 3]"},
		{"times alone", []string{"select=t,d"}, ChartRequest{}, chartedText, " of [] " + whole + "0 rejected: [] [] []"},
		{
			"bounds are inclusive", nil, ChartRequest{From: new(2.0), To: new(3.0)}, chartedText,
			"a of [a b] by t, dated true: 1 rows from 1970-01-01T00:00:03.000Z to 1970-01-01T00:00:03.000Z, 0 rejected: [3] [3] [3]",
		},
		{
			"a date and a time of day", []string{"zone=UTC"}, ChartRequest{}, "v,date,time\n7,1970-01-01,00:01:00\n",
			"v of [v] by date, dated true: 1 rows from 1970-01-01T00:01:00.000Z to 1970-01-01T00:01:00.000Z, 0 rejected: [60] [7] [7]",
		},
		{
			"a time in parts", []string{"zone=UTC"}, ChartRequest{}, "year,month,day,hour,v\n1970,1,1,1,7.5\n1970,1,1,2,8.5\n",
			"v of [v] by year, dated true: 2 rows from 1970-01-01T01:00:00.000Z to 1970-01-01T02:00:00.000Z, 0 rejected: [3600 7200] [7.5 8.5] [7.5 8.5]",
		},
		{
			"a pivot", []string{"pivot=tag=value"}, ChartRequest{Column: "b"}, "t,tag,value\n1970-01-01T00:00:01Z,a,1.5\n1970-01-01T00:00:01Z,b,2.5\n",
			"b of [a b] by t, dated true: 1 rows from 1970-01-01T00:00:01.000Z to 1970-01-01T00:00:01.000Z, 0 rejected: [1] [2.5] [2.5]",
		},
		{
			"words among numbers", nil, ChartRequest{}, "t,v\n1970-01-01T00:00:01Z,1.5\n1970-01-01T00:00:02Z,Bad\n1970-01-01T00:00:03Z,2.5\n",
			"v of [v] " + whole + "0 rejected: [1 3] [1.5 2.5] [1.5 2.5]",
		},
		{
			"a row of units", []string{"to=csv"}, ChartRequest{}, "t,v\nUTC,mm\n1970-01-01T00:00:01Z,1.5\n1970-01-01T00:00:02Z,2\n1970-01-01T00:00:03Z,2.5\n",
			"v of [v] " + whole + "0 rejected: [1 2 3] [1.5 2 2.5] [1.5 2 2.5]",
		},
		{"a column of text", nil, ChartRequest{Column: "d"}, chartedText, `unknown column of numbers "d"; use one of a, b`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for _, w := range ways[:3] {
				if got := chartOf(t, w, tc.flags, tc.request, "in.csv", tc.in); got != tc.want {
					t.Fatalf("got  %s\nwant %s", got, tc.want)
				}
			}
		})
	}
}

func TestChartOfALateFraction(t *testing.T) {
	text := "time,v\n" + strings.Repeat("1970-01-01T00:00:01Z,1\n", 30_000) + "1970-01-01T00:00:02Z,2.5\n"
	const want = "v of [v] by time, dated true: 30001 rows from 1970-01-01T00:00:01.000Z to 1970-01-01T00:00:02.000Z, 0 rejected: [1 2] [1 2.5] [1 2.5]"
	if got := chartOf(t, way{}, nil, ChartRequest{}, "in.csv", text); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestChartAndDescriptionOfATsFile(t *testing.T) {
	file := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=tsfile", "tags=d"}, "in.csv", chartedText)).files["in.tsfile"]
	for flag, want := range map[string]string{
		"where=d=x":   "a of [a b] by time, dated false: 2 rows from 1000 to 3000, 0 rejected: [1000 3000] [-2 3] [-2 3]",
		"select=b":    "a of [a b] by time, dated false: 3 rows from 1000 to 3000, 0 rejected: [1000 3000] [-2 3] [1 3]",
		"time-unit=s": "a of [a b] by time, dated true: 3 rows from 1970-01-01T00:16:40.000Z to 1970-01-01T00:50:00.000Z, 0 rejected: [1000 3000] [-2 3] [1 3]",
	} {
		if got := chartOf(t, way{}, []string{flag}, ChartRequest{}, "in.tsfile", file); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", flag, got, want)
		}
	}
	described, err := Describe(t.Context(), jobOf(t, way{}, []string{"from-table=absent"}, "in.tsfile", file))
	if err != nil || len(described.(series.Description).Tables) != 1 || described.(series.Description).Tables[0].Rows != 3 {
		t.Errorf("Describe = %+v, %v", described, err)
	}
	if _, err := Describe(t.Context(), jobOf(t, way{}, nil, "in.csv", chartedText)); fmt.Sprint(err) != "in.csv: this is not a TsFile" {
		t.Errorf("Describe of text: %v", err)
	}
}

func TestChartOfOneDevice(t *testing.T) {
	const text = "time,site,pump,v\n1970-01-01T00:00:01Z,n,a,1\n1970-01-01T00:00:01Z,n,,2\n1970-01-01T00:00:01Z,s,a,3\n"
	stored := runJob(t.Context(), t, jobOf(t, way{}, []string{"to=tsfile"}, "in.csv", text)).files["in.tsfile"]
	for name, content := range map[string]string{"in.csv": text, "in.tsfile": stored} {
		c, err := Chart(t.Context(), jobOf(t, way{}, nil, name, content), ChartRequest{Device: []*string{new("n"), nil}, Search: "S"})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(c.Tags, c.Rows, c.Min, c.Max, len(c.Devices), " ", *c.Devices[0][0]); got != "[site pump] 1 [2] [2] 1 s" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestChartBoundsSelectItsRows(t *testing.T) {
	for _, times := range [][3]string{
		{"2026-01-01T00:00:01Z", "2026-01-01T00:00:02Z", "2026-01-01T00:00:03Z"},
		{"01.01.2026 09:00:01", "01.01.2026 09:00:02", "01.01.2026 09:00:03"},
		{"1767225601", "1767225602", "1767225603"},
		{"1767225601000", "1767225602000", "1767225603000"},
	} {
		text, flags := fmt.Sprintf("time,v\n%s,1\n%s,2\n%s,3\n", times[0], times[1], times[2]), []string{"zone=Asia/Tokyo"}
		c, err := Chart(t.Context(), jobOf(t, way{}, flags, "in.csv", text), ChartRequest{From: new(1767225601.5), To: new(1767225602.5)})
		if err != nil || len(c.Bounds) != 2 {
			t.Fatalf("%s: %+v, %v", times[0], c, err)
		}
		flags = append(flags, "select=v", "filter=$time >= "+c.Bounds[0]+" && $time <= "+c.Bounds[1])
		if got := runJob(t.Context(), t, jobOf(t, way{}, flags, "in.csv", text)); got.files["in.csv"] != "v\n2\n" {
			t.Errorf("%q gives %v", flags, got)
		}
	}
}

func TestChartFindsADevicePastTheListed(t *testing.T) {
	text := "time,pump,v\n"
	for i := range listedDevices + 50 {
		text += fmt.Sprintf("1970-01-01T00:00:01Z,p%d,1.5\n", i)
	}
	for search, want := range map[string]string{"": "1000 true", "p1049": "1 false"} {
		c, err := Chart(t.Context(), jobOf(t, way{}, nil, "in.csv", text), ChartRequest{Search: search})
		if err != nil || fmt.Sprint(len(c.Devices), c.MoreDevices) != want {
			t.Errorf("search %q: %v, want %s", search, err, want)
		}
	}
}

func TestBucketsKeepExtremesInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		count, narrow := 2+rng.IntN(40), rng.UintN(64)
		points := make([]bucket, 1+rng.IntN(200))
		for i := range points {
			value := rng.NormFloat64()
			points[i] = bucket{time: int64(rng.Uint64()) >> narrow, low: value, high: value}
		}
		if narrow == 0 {
			points[0].time, points[len(points)-1].time = math.MinInt64, math.MaxInt64
		}
		reduce := func() (*buckets, []bucket) {
			s := newBuckets(count)
			for _, point := range points {
				s.add(point)
			}
			return s, s.inOrder()
		}
		s, got := reduce()

		slices.SortFunc(points, func(a, b bucket) int { return cmp.Compare(a.time, b.time) })
		var want []bucket
		for _, point := range points {
			if last := len(want) - 1; last >= 0 && want[last].time>>s.shift == point.time>>s.shift {
				want[last].low, want[last].high = min(want[last].low, point.low), max(want[last].high, point.high)
			} else {
				point.filled = true
				want = append(want, point)
			}
		}
		if _, sorted := reduce(); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(sorted, want) {
			t.Fatalf("%d buckets:\ngot    %v\nsorted %v\nwant   %v", count, got, sorted, want)
		}
	}
}
