package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

// longFloat returns a double from 1e-3 to 1e7, which every other time is a widened float.
func longFloat(rng *rand.Rand) float64 {
	v := math.Pow(10, rng.Float64()*10-3)
	if rng.IntN(2) == 0 {
		return float64(float32(v))
	}
	return v
}

func TestLongFloatsPrintAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for i := range 200_000 {
		v := longFloat(rng)
		if i < 1000 { // the neighbours of powers of two and of ten
			v = math.Nextafter(math.Pow([]float64{2, 10}[i%2], float64(rng.IntN(9)-2)), float64(rng.IntN(2))*1e9)
		}
		if want := strconv.FormatFloat(v, 'f', -1, 64); v >= 1e-3 && v < 1e7 && v != math.Trunc(v) && string(AppendFloat(nil, v, 64)) != want {
			t.Fatalf("got %s, want %s", AppendFloat(nil, v, 64), want)
		}
	}
}

func BenchmarkPrintLongFloats(b *testing.B) {
	rng, values, text := rand.New(rand.NewPCG(5, 6)), make([]float64, 4096), make([]byte, 0, 64)
	for i := range values {
		values[i] = longFloat(rng)
	}
	for i := 0; b.Loop(); i++ {
		AppendFloat(text, values[i%len(values)], 64)
	}
}
