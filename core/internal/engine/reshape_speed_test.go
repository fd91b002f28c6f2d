package engine

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/hack-pad/hackpadfs/mem"
)

func BenchmarkShapes(b *testing.B) {
	const instants, tags = 30_000, 20
	rng := rand.New(rand.NewPCG(1, 2))
	var long []string
	var wide, orders, points strings.Builder
	columns := make([]string, tags)
	for tag := range columns {
		columns[tag] = fmt.Sprintf("FIC%d.PV", 100+tag)
	}
	wide.WriteString("time," + strings.Join(columns, ","))
	for i := range instants {
		at := time.Unix(1735689600+int64(i), 0).UTC()
		wide.WriteString("\n" + at.Format(time.DateTime))
		for tag, name := range columns {
			value := rng.Float64() * 100
			long = append(long, fmt.Sprintf("%s,%s,%.2f\n", at.Format(time.DateTime), name, value))
			fmt.Fprintf(&wide, ",%.2f", value)
			if tag%4 == 0 {
				fmt.Fprintf(&orders, `{"id":%d,"customer":"c%d","items":[%s{"sku":"B7","qty":2,"price":%.2f}]}`+"\n", i, tag, strings.Repeat(`{"sku":"A1234","qty":1,"price":12.5},`, rng.IntN(6)), value)
				fmt.Fprintf(&points, "pump,site=north,unit=%d flow=%.2f,starts=%di,state=\"on\" %d\n", tag, value, i, at.UnixNano())
			}
		}
	}
	ordered := "time,tag,value\n" + strings.Join(long, "")
	rng.Shuffle(len(long), func(i, j int) { long[i], long[j] = long[j], long[i] })
	for _, job := range []struct{ name, flag, file, text string }{
		{"pivot", "pivot=tag=value", "a.csv", ordered},
		{"shuffled", "pivot=tag=value", "a.csv", "time,tag,value\n" + strings.Join(long, "")},
		{"unpivot", "unpivot=" + strings.Join(columns, ","), "a.csv", wide.String()},
		{"explode", "explode=items", "a.jsonl", orders.String()},
		{"points", "to=tsfile", "a.lp", points.String()},
	} {
		b.Run(job.name, func(b *testing.B) {
			b.SetBytes(int64(len(job.text)))
			for b.Loop() {
				spec := jobOf(b, way{}, []string{job.flag}, job.file, job.text)
				spec.Scratch, _ = mem.NewFS()
				spec.Resources.StageBytes = 1 << 30
				spec.Open = func(File) (io.WriteCloser, error) { return nowhere{}, nil }
				if _, err := Convert(b.Context(), spec); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
