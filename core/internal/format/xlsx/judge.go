package xlsx

import (
	"fmt"
	"strconv"

	"rowmill/core/internal/regions"
	"rowmill/core/internal/table"
)

// pattern says, of a row's first columns, which have cells and which of those start with a digit or are numbers.
type pattern struct{ filled, valued uint64 }

// ordinaryRows has the patterns of rows of a task that were plainly the table's.
type ordinaryRows map[pattern]bool

func (g *grid) patternOf(row gridRow, e extent) (p pattern) {
	for _, c := range g.cellsOf(row) {
		bit := uint64(1) << uint(int(c.column)-e.Left)
		p.filled |= bit
		if c.literal || c.Start < c.End && g.data[c.Start]-'0' <= 9 {
			p.valued |= bit
		}
	}
	return p
}

// judge marks the rows that are not the table's.
func (d *decoder) judge(ended bool, tallies *table.Tallies) error {
	d.ordinary = ordinaryRows{}
	for at := 0; at < len(d.rows); {
		if d.isRow(at, ended) {
			at++
			continue
		}
		odd := at + 1
		for odd < len(d.rows) && !d.isRow(odd, ended) {
			odd++
		}
		end := min(odd+regions.Lookahead, len(d.rows))
		shaped := d.shape(d.rows[at:end], d.Shaped)
		for ; at < odd; shaped = shaped[len(shaped)-(end-at):] {
			gap := d.Body.Judge(shaped, ended && end == len(d.rows))
			switch gap.Kind {
			case regions.None:
				at = odd
				continue
			case regions.NewHeader:
				return anotherTable(shaped[gap.Start], shaped[gap.End])
			}
			for i := gap.Start; i < gap.End; i++ {
				d.rows[at+i].leftOut = true
				if gap.Kind == regions.Footer {
					d.rows[at+i].gap = 0 // the table has ended
				}
				if shaped[i].Filled > 0 {
					tallies.Add(gap.Kind.Note(shaped[i]), 1)
				}
			}
			at += gap.End
		}
	}
	return nil
}

// isRow spares most rows the test of their cells' shapes. A total or a repeated
// header may have the pattern of a row, so the last rows get it, and any that starts with a name.
func (d *decoder) isRow(at int, ended bool) bool {
	row := d.rows[at]
	p := d.patternOf(row, d.Shaped)
	if d.ordinary[p] && row.gap == 0 && (!ended || at+footerRows < len(d.rows)) && !d.startsWithName(row) {
		return true
	}
	is := d.Body.IsRow(d.shape(d.rows[at:at+1], d.Shaped)[0])
	d.ordinary[p] = d.ordinary[p] || is
	return is
}

func (d *decoder) startsWithName(row gridRow) bool {
	if len(d.Body.Header) == 0 || row.start == row.end {
		return false
	}
	first, names := d.cells[row.start], d.Body.Header[0]
	at := int(first.column) - d.Shaped.Left
	return at >= 0 && at < len(names) && names[at] == string(regions.Trim(d.data[first.Start:first.End]))
}

func anotherTable(first, header *regions.Row) error {
	return &table.Problem{
		Kind: table.Question, Setting: "last-line",
		Message: fmt.Sprintf("row %d starts another table, %s", header.Line+1, header.Quote()),
		Remedy:  fmt.Sprintf("read the upper one with --last-line %d, the lower one with --skip-lines %d, or every row with --all-rows", first.Line, header.Line),
		Choices: []table.Choice{{Value: strconv.Itoa(first.Line), Label: "only the table above it"}},
	}
}
