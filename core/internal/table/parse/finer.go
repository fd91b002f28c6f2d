package parse

import (
	"fmt"

	"rowmill/core/internal/table"
)

// coarsen divides a count by a step, downwards or to the nearest.
func (s TimeSettings) coarsen(count, step int64) int64 {
	quotient, rest := table.FloorDiv(count, step)
	if s.Finer == roundFiner && rest >= step-rest {
		quotient++
	}
	return quotient
}

// Coarsen brings instants to a coarser unit in dst, and counts in the Batch those that change.
func (s TimeSpec) Coarsen(dst []int64, src *table.Column, b *table.Batch) table.Column {
	step, changed := src.Unit.PerSecond()/s.Precision.PerSecond(), int64(0)
	column := *src
	column.Unit, column.Ints = s.Precision, resize(dst, b.Rows)
	for row, ticks := range src.Ints[:b.Rows] {
		column.Ints[row] = s.Stated.coarsen(ticks, step)
		if ticks%step != 0 && !b.IsDropped(row) {
			changed++
		}
	}
	s.tally(b, src.Name, changed)
	return column
}

func (s TimeSpec) tally(b *table.Batch, column string, changed int64) {
	if changed == 0 {
		return
	}
	verb := "cut"
	if s.Stated.Finer == roundFiner {
		verb = "rounded"
	}
	text := fmt.Sprintf("In column %q, %s of the times were %s to %s.", column, table.Count, verb, unitWords[s.Precision])
	b.Tallies.Add(table.Guess{Setting: "finer", Text: text}, changed)
}

// coarsened returns a number times 10^shift, without the digits that are finer.
func (s TimeSettings) coarsened(n *number, shift int) (int64, fault) {
	mantissa, lost := n.mantissa, -n.exponent-shift
	for ; (lost > 18 || mantissa >= 1<<63) && lost > 0; lost-- {
		mantissa /= 10
	}
	if lost < 0 || mantissa >= 1<<63 {
		return 0, outOfRange
	}
	count := int64(mantissa)
	if n.sign == '-' {
		count = -count
	}
	return s.coarsen(count, int64(powersOfTen[lost])), fits
}
