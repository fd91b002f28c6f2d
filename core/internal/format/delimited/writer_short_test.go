package delimited

import (
	"bytes"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rowmill/core/internal/table"
)

func TestRowsOfNumbersHaveEachCellsOwnText(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	types := []table.Type{table.Int64, table.Float64, table.Bool, table.Int32, table.Float64, table.Text, table.Instant, table.Float32}
	texts := []string{"a", "8 bytes.", "nine long", "a,b", `"`, "x\ny", "süd", "a text that is far too long to be short"}
	for range 200 {
		b := table.Batch{Rows: rng.IntN(300), Columns: make([]table.Column, 2+rng.IntN(12))}
		var want [][]string
		for row := range b.Rows {
			var cells []string
			for i := range b.Columns {
				c := &b.Columns[i]
				c.Type = types[i%len(types)]
				switch {
				case rng.IntN(9) == 0:
					c.AppendNull()
				case c.Type == table.Text:
					c.AppendText([]byte(texts[rng.IntN(len(texts))]))
				case c.Type == table.Bool:
					c.AppendInt(rng.Int64N(2))
				case c.Type.HasInts():
					c.AppendInt(int64(rng.Uint64()) >> (12 + rng.IntN(52)))
				default:
					c.AppendFloat(float64(rng.Int32()>>rng.IntN(31)) / math.Pow10(rng.IntN(7)))
				}
				cells = append(cells, string(c.AppendCell(nil, row)))
			}
			if rng.IntN(20) == 0 {
				b.Drop(row)
			} else {
				want = append(want, cells)
			}
		}
		w, _ := NewWriter(Style{Delimiter: ","})
		text, ends := w.AppendRows(nil, nil, &b)
		got, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil || len(ends) != len(want) || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%v:\n got %q\nwant %q", err, got, want)
		}
	}
}
