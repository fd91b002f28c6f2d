package regions

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

var (
	// TotalWords label a row that sums up those above it.
	TotalWords = []string{
		"total", "totals", "grand total", "sum", "average", "mean", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "insgesamt",
		"totaal", "totale", "totalt", "total général", "suma", "summa", "razem", "celkem", "toplam", "Итого", "Всего", "合计", "总计", "合計", "합계",
	}
	// statisticWords do so only in a typed column, since they are names too.
	statisticWords = []string{"min", "max", "minimum", "maximum", "median", "avg", "count", "std", "stdev", "std dev", "mittelwert"}
)

// Sums adds up the columns of the rows that were seen.
type Sums struct {
	Of   []float64
	Rows int
	// Unsure has a bit for each column with a number that is not plainly written,
	// or with a negative one if the rows go on.
	Unsure uint64
	// All says that the table has no other rows.
	All bool
}

func newSums(rows []*Row, ended bool) Sums {
	s := Sums{All: ended}
	for _, row := range rows {
		if row.totalLabel() >= 0 {
			continue
		}
		s.Rows++
		s.Of = append(s.Of, make([]float64, max(len(row.Cells)-len(s.Of), 0))...)
		for column, shape := range row.Shapes {
			if shape != Number {
				continue
			}
			if value, plain := plainNumber(row.Cells[column]); plain && (ended || value >= 0) {
				s.Of[column] += value
			} else {
				s.Unsure |= 1 << column
			}
		}
	}
	return s
}

func plainNumber(cell []byte) (float64, bool) {
	const largest = 1e300 // so that no sum overflows
	value, err := strconv.ParseFloat(string(cell), 64)
	return value, err == nil && math.Abs(value) < largest
}

// bear reports whether one of a row's numbers could be the sum, or the mean, of its column.
func (s *Sums) bear(total *Row) bool {
	for column, sum := range s.Of[:min(len(s.Of), len(total.Cells))] {
		if total.Shapes[column] != Number {
			continue
		}
		stated, plain := plainNumber(total.Cells[column])
		near := func(want float64) bool { return math.Abs(stated-want) <= math.Abs(want)/100 }
		if !plain || s.Unsure>>column&1 != 0 || near(sum) || s.All && near(sum/float64(s.Rows)) || !s.All && stated > sum {
			return true
		}
	}
	return false
}

// totalLabel returns the column of the row's first filled cell if that could label a total, or -1.
func (r *Row) totalLabel() int {
	at := slices.IndexFunc(r.Shapes, func(s Shape) bool { return s != Empty })
	if at < 0 || r.Shapes[at] != Text || !r.isLabel(at, TotalWords) && !r.isLabel(at, statisticWords) {
		return -1
	}
	return at
}

func (r *Row) isLabel(column int, words []string) bool {
	return isWord(bytes.TrimRight(r.Cells[column], ":. "), words)
}

// isTotal reports whether a row sums up the others. In a column of text its label
// could be a value, so something else has to set it apart.
func (b *Body) isTotal(row *Row, apart bool) bool {
	label := row.totalLabel()
	switch {
	case label < 0 || b.Typed == 0:
		return false
	case b.Shapes[label].Typed() || label > 0 && b.LeadsTyped():
		return true
	case !row.isLabel(label, TotalWords):
		return false
	}
	return apart || row.Filled == row.typedCells()+1 && !slices.Contains(row.Shapes, Moment) && b.Sums.bear(row)
}
