package roles_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/roles"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// sample reads lines of comma-separated cells, the first being the header.
func sample(text string) *table.Batch {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	b := &table.Batch{Rows: len(lines) - 1}
	for name := range strings.SplitSeq(lines[0], ",") {
		b.Columns = append(b.Columns, table.Column{Field: table.Field{Name: name}})
	}
	for _, line := range lines[1:] {
		for i, cell := range strings.Split(line, ",") {
			b.Columns[i].AppendText([]byte(cell))
		}
	}
	return b
}

func generate(header string, rows int, line func(row int) string) string {
	lines := []string{header}
	for row := range rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}

func TestFindTime(t *testing.T) {
	for _, tc := range []struct{ name, in, want string }{
		{"named in any case", "v,TIME\n5,1\n6,2", "TIME"},
		{"named with a unit", "v,Time (s)\n5,0.1\n6,0.2", "Time (s)"},
		{"no rows", "a,timestamp", "timestamp"},
		{"by content", "v,when\n5,2026-01-01 10:00\n6,2026-01-01 10:01", "when"},
		{"a few bad cells", "v,when\n5,2026-01-01 10:00\n6,oops\n7,2026-01-01 10:02", "when"},
		{"unnamed epochs", "column_1,column_2\n7,1767225600000\n8,1767225601000", "column_2"},
		{"a duration is not the time", "response_time,created_at\n12,1767225600\n14,1767225601", "created_at"},
		{"a time beats a date", "installed,seen\n2020-01-01,2026-01-01T10:00:00Z", "seen"},
		{"a date and a time of day", "Date,Time,v\n04.03.2021,10:00:00,1", "Date+Time"},
		{"the two apart", "Time,v,Date\n10:00,1,2021-03-04", "Date+Time"},
		{"a duration is no time of day", "day,duration\n2021-03-04,00:05:00", "day"},
		{"a name awaiting its pattern", "time,v\nday 4 of 2021,1", "time"},
		{"Chinese", "温度,时间\n1,2", "时间"},
		{"two alike", "start,end\n2026-01-01 10:00,2026-01-01 11:00",
			`more than one column could be the time, such as "start" and "end"; name it with --time`},
		{"a count named time beside dates", "date,time\n2026-01-01,1090",
			`more than one column could be the time, such as "date" and "time"; name it with --time`},
		{"an id is no epoch", "id,v\n1234567890,2", "no column looks like the time; name it with --time"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := sample(tc.in)
			time, err := roles.FindTime(b, nil, parse.Conventions{})
			got := fmt.Sprint(err)
			if err == nil {
				got = b.Columns[time.Column].Name
				for _, part := range time.Parts {
					got += " " + part.Name + "=" + b.Columns[part.Column].Name
				}
				if time.TimeOfDay >= 0 {
					got += "+" + b.Columns[time.TimeOfDay].Name
				}
			}
			if got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestChooseTags(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	const named, unnamed = "time,Region,FactoryNumber,DeviceNumber,Temperature,Rpm,Running", "time,a,b,c,d,e,f"
	sensor := func(time, device int) string {
		region := []string{"hebei", "hunan", "shanxi", "anhui"}[device%4]
		return fmt.Sprintf("%d,%s,%d,%d,%.1f,%d,%t", time, region, 1001+device%20, device, rng.Float64()*90, 1400+rng.IntN(50), rng.IntN(50) > 0)
	}
	inTurn := func(devices int) func(int) string {
		return func(row int) string { return sensor(row/devices, row%devices) }
	}
	shuffled := func(int) string { return sensor(rng.IntN(100_000), rng.IntN(100_000)) }
	reading := func(time int) string {
		return fmt.Sprintf("%d,%d,%d,%s,%.2f", time, rng.IntN(1000), rng.IntN(2), []string{"red", "blue"}[rng.IntN(2)], rng.Float64())
	}
	for _, tc := range []struct{ name, in, want string }{
		{"sensors", generate(named, 4000, inTurn(200)), "Region FactoryNumber DeviceNumber"},
		{"one time of 100,000 devices", generate(named, 4000, inTurn(100_000)), "Region FactoryNumber DeviceNumber"},
		{"100,000 devices shuffled", generate(named, 4000, shuffled), "Region FactoryNumber DeviceNumber"},
		{"sensors with no telling names", generate(unnamed, 4000, inTurn(200)), "a c"},
		{"one time with no telling names", generate(unnamed, 4000, inTurn(100_000)), "a c"},
		{"one row per time", generate("time,a,b,c,d", 500, reading), ""},
		{"a few times logged twice", generate("time,a,b,c,d", 500, func(row int) string { return reading(row - row/100) }), ""},
		{"many times logged twice", generate("time,a,b,c,d", 500, func(row int) string { return reading(row - row/10) }), ""},
		{"every time logged twice", generate("time,a,b,c,d", 500, func(row int) string { return reading(row / 2) }), ""},
		{"one duplicate", "time,v,w\n1,5,x\n2,6,y\n2,7,z\n3,8,x", ""},
		{"only a duplicate", "time,v\n1,5\n1,6", ""},
		{"a reading named sensor", "time,sensor\n1,512\n2,513\n2,514\n3,511", ""},
		{"constant text", "time,place,v\n1,roof,5\n2,roof,6", "place"},
		{"blockwise text", "time,who,v\n1,a,5\n2,a,6\n3,b,7\n4,b,8", "who"},
		{"a constant state", "time,status,x,v\n1,fine,ok,5\n2,fine,ok,6", ""},
		{"two keys", "time,x,y,v\n1,a,p,1.5\n1,a,q,2.5\n1,b,p,3.5\n1,b,q,4.5\n2,a,p,5.5\n2,a,q,6.5\n2,b,p,7.5\n2,b,q,8.5", "x y"},
		{"small and unnamed", "time,x,v\n1,a,5\n1,b,6\n2,a,7", "x"},
		{"a row id", generate("time,id,who,v", 60, func(row int) string { return fmt.Sprintf("%d,%d,u%d,1.5", row/3, row, row%3) }), "who"},
		{"an id that recurs", generate("time,id,v", 60, func(row int) string { return fmt.Sprintf("%d,%d,%d", row/3, row%3, row*7) }), "id"},
		{"free text", "time,x\n1,the pump was found to be very loud\n1,the valve was found to be shut again\n1,it is all well in the hall today", ""},
		{"exact copies", "time,x,v\n1,5,1\n1,5,1\n2,6,1\n2,6,1", ""},
		{"pairs added after a first try", generate("time,x,v", 104, func(row int) string {
			return fmt.Sprintf("%d,%s,%d.5", row%100, []string{"north", "south"}[row/100], row)
		}), "x"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := sample(tc.in)
			var got []string
			for _, i := range roles.ChooseTags(b, roles.Time{TimeOfDay: -1}, roles.Known{}, parse.Conventions{}) {
				got = append(got, b.Columns[i].Name)
			}
			if strings.Join(got, " ") != tc.want {
				t.Errorf("got %v, want %s", got, tc.want)
			}
		})
	}
}

func TestChooseTagsAmongManyTypedColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	b := &table.Batch{Rows: 40, Columns: make([]table.Column, 5000)}
	for i := range b.Columns {
		b.Columns[i].Reset(table.Field{Name: fmt.Sprint("c", i), Type: table.Int64})
		for row := range int64(b.Rows) {
			b.Columns[i].AppendInt([]int64{row / 4, row % 4, rng.Int64N(100)}[min(i, 2)])
		}
	}
	if got := roles.ChooseTags(b, roles.Time{TimeOfDay: -1}, roles.Known{}, parse.Conventions{}); !slices.Equal(got, []int{1}) {
		t.Errorf("got %v, want [1]", got)
	}
}
