package roles

import (
	"bytes"
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// partition puts the sample's distinct rows into numbered groups.
type partition struct {
	group  []int32 // by row
	groups int
}

// partitionBy groups rows by a comparable key.
func partitionBy[K comparable](rows int, key func(row int) K) partition {
	p, numbers := partition{group: make([]int32, rows)}, map[K]int32{}
	for row := range rows {
		k := key(row)
		number, ok := numbers[k]
		if !ok {
			number = int32(len(numbers))
			numbers[k] = number
		}
		p.group[row] = number
	}
	p.groups = len(numbers)
	return p
}

// split divides each group by another partition.
func (p partition) split(by partition) partition {
	return partitionBy(len(p.group), func(row int) int64 { return int64(p.group[row])<<32 | int64(by.group[row]) })
}

// repeats counts the rows that are not the first of their group.
func (p partition) repeats() int { return len(p.group) - p.groups }

func (p partition) largest() int {
	sizes, largest := make([]int, p.groups), 0
	for _, group := range p.group {
		sizes[group]++
		largest = max(largest, sizes[group])
	}
	return largest
}

// runs counts the stretches of rows in one group.
func (p partition) runs() int {
	runs := 0
	for row, group := range p.group {
		if row == 0 || group != p.group[row-1] {
			runs++
		}
	}
	return runs
}

// hashCell adds a cell to an FNV-1a hash. Two values that collide would only
// blur a guess.
func hashCell(hash uint64, cell []byte) uint64 {
	const prime = 1099511628211
	for _, b := range cell {
		hash = (hash ^ uint64(b)) * prime
	}
	return (hash ^ 0xff) * prime
}

const hashSeed = 14695981039346656037

// view is a sample without its dropped rows and its exact copies of a row,
// which no tag could tell apart.
type view struct {
	*table.Batch
	conventions parse.Conventions
	rows        []int
	cell        []byte
}

func newView(sample *table.Batch, c parse.Conventions) *view {
	v := &view{Batch: sample, conventions: c}
	hashes := make([]uint64, sample.Rows)
	for i := range sample.Columns {
		for row := range hashes {
			if !sample.IsDropped(row) {
				hashes[row] = hashCell(hashes[row]^hashSeed, v.text(i, row))
			}
		}
	}
	seen := make(map[uint64]bool, len(hashes))
	for row, hash := range hashes {
		if !sample.IsDropped(row) && !seen[hash] {
			seen[hash], v.rows = true, append(v.rows, row)
		}
	}
	return v
}

// text returns a cell, which is valid until the next call.
func (v *view) text(column, row int) []byte {
	v.cell = v.Columns[column].AppendCell(v.cell[:0], row)
	return v.cell
}

func (v *view) partition(column int) partition {
	return partitionBy(len(v.rows), func(i int) uint64 { return hashCell(hashSeed, v.text(column, v.rows[i])) })
}

// candidate is a column whose values could label devices.
type candidate struct {
	partition
	index   int
	hint    hint
	numeric bool
}

// A label is at most this long.
const maxLabelBytes, maxLabelSpaces = 128, 5

// candidate returns nil for a column of readings, times or free text.
func (v *view) candidate(index int) *candidate {
	column := &v.Columns[index]
	c := &candidate{index: index, hint: hintOf(column.Name)}
	if c.hint == readingHint || timeHintOf(column.Name) >= dateNamed || partOf(column.Name) != "" || column.Type > table.Float64 {
		return nil
	}
	switch content := evidenceOf(column, v.Batch, v.conventions).Mostly(); {
	case content == parse.Integers, c.hint <= keyHint && (content == parse.Epochs || content == parse.Dates):
		c.numeric = true
	case content == parse.Decimals && c.hint == ownerHint && column.Type == table.Text && v.repeatsMostly(index):
	case content != parse.Texts || !v.holdsLabels(index, c.hint):
		return nil
	case c.hint == twoFacedHint:
		c.hint = ownerHint
	}
	c.partition = v.partition(index)
	return c
}

func (v *view) repeatsMostly(index int) bool { return v.partition(index).groups*2 <= len(v.rows) }

// holdsLabels reports whether a column of text is neither prose, nor mostly
// empty, nor states such as on and off.
func (v *view) holdsLabels(index int, h hint) bool {
	filled, prose, onlyStates := 0, 0, true
	for _, row := range v.rows {
		cell := bytes.TrimSpace(v.text(index, row))
		if len(cell) == 0 {
			continue
		}
		filled++
		if len(cell) > maxLabelBytes || bytes.Count(cell, []byte{' '}) > maxLabelSpaces || cell[0] == '{' || cell[0] == '[' {
			prose++
		}
		onlyStates = onlyStates && (stateWords.has(strings.ToLower(string(cell))) || slices.Contains(v.conventions.Hints.Markers, string(cell)))
	}
	return h == ownerHint || filled*2 >= len(v.rows) && prose*10 <= filled && !onlyStates
}
