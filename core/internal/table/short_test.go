package table_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"rowmill/core/internal/table"
)

func TestShortsAreWhatAppendCellPrints(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	ints := table.Column{Field: table.Field{Type: table.Int64}, Ints: []int64{0, -1, 1e8 - 1, -1e8, 1 - 1e14, 1e14, math.MinInt64, math.MaxInt64}}
	floats := table.Column{Field: table.Field{Type: table.Float64}, Floats: []float64{0.001, 0.0009, 9999.9999, 1e4, -999999.99, 1e6}}
	for _, f := range someFloats(5000) {
		floats.AppendFloat(f.value)
		floats.AppendFloat(float64(rng.Int64N(2e8)>>rng.IntN(28)-500) / math.Pow10(rng.IntN(6)))
		ints.AppendInt(int64(rng.Uint64()) >> rng.IntN(64))
	}
	floats.AppendNull()
	flags := table.Column{Field: table.Field{Type: table.Bool}, Ints: []int64{0, 1, 0}, Null: []bool{false, false, true}}
	for _, c := range []table.Column{ints, floats, flags} {
		shorts, printed := make([]table.Short, 2*c.Len()), 0
		c.PrintShorts(shorts, 2, 0, c.Len())
		for row := range c.Len() {
			if s := &shorts[2*row]; s.Len() != table.NotShort {
				printed++
				if got, want := string(s[:s.Len()]), string(c.AppendCell(nil, row)); got != want {
					t.Fatalf("got %q, want %q", got, want)
				}
			}
		}
		if printed < c.Len()/4 {
			t.Errorf("only %d of %d values of the type %v are short", printed, c.Len(), c.Type)
		}
	}
}
