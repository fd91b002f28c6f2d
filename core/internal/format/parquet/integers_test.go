package parquet

import (
	"math/rand/v2"
	"slices"
	"testing"

	spec "github.com/parquet-go/parquet-go/format"
)

func TestHybridGivesBackItsValuesInAnySteps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for try := range 3000 {
		width := 1 + try%31
		var values []int32
		for range rng.IntN(60) {
			values = append(values, slices.Repeat([]int32{int32(rng.Int64N(1 << width))}, 1+rng.IntN(100)>>rng.IntN(12))...)
		}
		var h hybrid
		h.reset(slices.Grow(appendHybrid(nil, values, width), padding), width)
		for len(values) > 0 {
			got := make([]int32, 1+rng.IntN(len(values)))
			if rng.IntN(3) == 0 && h.skip(len(got)) {
				copy(got, values)
			} else if !h.read(got) || !slices.Equal(got, values[:len(got)]) {
				t.Fatalf("width %d: got %v, want %v", width, got, values[:len(got)])
			}
			values = values[len(got):]
		}
	}
}

// The bytes are the examples in Parquet's Encodings.md.
func TestLevelsInBothBitOrders(t *testing.T) {
	for encoding, stored := range map[spec.Encoding][]byte{
		spec.RLE:       {4, 0, 0, 0, 3, 0b10001000, 0b11000110, 0b11111010, 'x'},
		spec.BitPacked: {0b00000101, 0b00111001, 0b01110111, 'x'},
	} {
		var h hybrid
		data, got := slices.Grow(stored, padding), make([]int32, 8)
		if !h.cut(&data, 7, encoding, 8) || !h.read(got) || !slices.Equal(got, []int32{0, 1, 2, 3, 4, 5, 6, 7}) || string(data) != "x" {
			t.Errorf("%v: got %v before %q", encoding, got, data)
		}
	}
}
