//go:build !race

package expr

import (
	"testing"

	"rowmill/core/recipe"
)

// The race detector makes code allocate that otherwise does not.
func TestNoAllocationPerRow(t *testing.T) {
	b := tracksBatch()
	programs := map[string]*Program{"tracks": mustConvert(t, tracks)}
	for _, expression := range commonExpressions {
		programs[expression] = mustConvert(t, recipe.Converter{Outputs: named("out=" + expression), Caches: testCaches})
	}
	for name, p := range programs {
		if allocations := testing.AllocsPerRun(3, func() { p.Run(b) }); allocations > 0 || len(b.Faults) > 0 {
			t.Errorf("%s: %v allocations and %d faults", name, allocations, len(b.Faults))
		}
	}
}
