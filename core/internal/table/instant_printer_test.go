package table

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestInstantPrinterAgreesWithAppendInstant(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var printer InstantPrinter
	var got, want []byte
	for range 200 {
		ticks, unit := rng.Int64N(6e14)-3e14, []Unit{Millis, Millis, Micros, Unitless}[rng.IntN(4)]
		for range 50 {
			ticks += rng.Int64N(2e7) - 5e6
			got, want = printer.Append(got, ticks, unit), AppendInstant(want, ticks, unit)
		}
	}
	if !bytes.Equal(got, want) {
		t.Error("they differ")
	}
}
