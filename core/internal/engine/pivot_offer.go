package engine

import (
	"bytes"
	"fmt"
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// longTable counts, for each name in one column, the numbers and words of another.
type longTable struct {
	names, values int
	byName        map[string]*valueCounts
	order         []string
}

type valueCounts struct{ numbers, words int }

// offerPivot asks whether to pivot, if one of the mixed columns, which hold both
// numbers and words, has its numbers under some values of a tag and its words
// under others. Its arguments are indexes of the planner's columns.
func (p *planner) offerPivot(tags, mixed []int) error {
	const mostPairs = 64
	var pairs []*longTable
	for _, values := range mixed {
		for _, names := range tags {
			if names >= 0 && names != values && len(pairs) < mostPairs {
				pairs = append(pairs, &longTable{names: names, values: values, byName: map[string]*valueCounts{}})
			}
		}
	}
	if len(pairs) == 0 || p.Recipe.Shape.Pivot != "" || p.Recipe.HasExpressions() || p.Recipe.Values.Words != "" || p.Recipe.Values.Doubts != "" {
		return nil
	}
	known := p.found
	p.found = block.NewFindings() // only the watcher has anything to learn
	defer func() { p.found = known }()
	watch := func(point block.Point, b *table.Batch) bool {
		if point == block.AsChosen {
			for _, pair := range pairs {
				pair.count(b)
			}
		}
		return point < block.AsChosen
	}
	for _, in := range p.inputs {
		_, err := p.survey(in, block.SurveyOutputs, func(run *pass) {
			run.phase, run.watcher = "surveying", &block.Worker{Watch: watch}
			if p.complete < block.SurveyOutputs {
				run.until = sampleEnd(in)
			}
		})
		if err != nil {
			return err
		}
	}
	slices.SortStableFunc(pairs, func(a, b *longTable) int { return len(a.order) - len(b.order) })
	for _, pair := range pairs {
		if numeric, wordy, parted := pair.parts(); parted {
			return pivotQuestion(p.columns[pair.names].name, p.columns[pair.values].name, numeric, wordy)
		}
	}
	return nil
}

func pivotQuestion(names, values, numeric, wordy string) *Problem {
	return &Problem{
		Kind: table.Question, Setting: "pivot", Field: values,
		Message: fmt.Sprintf("the values are numbers where %q is %q, but words where it is %q", names, table.Excerpt([]byte(numeric)), table.Excerpt([]byte(wordy))),
		Remedy:  "pivot the table, so that each gets a column and a type of its own",
		Choices: []table.Choice{
			{Value: recipe.PivotOn(names, values), Label: fmt.Sprintf("a column for each value of %q, each of its own type", names)},
			{Value: recipe.NoPivot, Label: fmt.Sprintf("keep the one column %q", values)},
		},
	}
}

func (t *longTable) count(b *table.Batch) {
	var name, value []byte
	for row := 0; row < b.Rows && len(t.order) <= table.MaxColumns; row++ {
		value = bytes.TrimSpace(b.Columns[t.values].AppendCell(value[:0], row))
		if b.IsDropped(row) || len(value) == 0 {
			continue
		}
		name = b.Columns[t.names].AppendCell(name[:0], row)
		counts := t.byName[string(name)]
		if counts == nil {
			counts = new(valueCounts)
			t.byName[string(name)], t.order = counts, append(t.order, string(name))
		}
		if len(bytes.Trim(value, "0123456789+-.,eE ")) == 0 && bytes.ContainsAny(value, "0123456789") {
			counts.numbers++
		} else {
			counts.words++
		}
	}
}

// parts returns a name with numbers and one with words. It reports whether the
// names part the two, but for a few words that stand for missing readings.
func (t *longTable) parts() (numeric, wordy string, parted bool) {
	var numbers, words int
	for _, name := range slices.Backward(t.order) {
		switch counts := t.byName[name]; {
		case counts.numbers == 0:
			wordy, words = name, words+counts.words
		case counts.numbers >= counts.words:
			numeric, numbers = name, numbers+counts.numbers
		default:
			return "", "", false
		}
	}
	isLoneWord := words == 1 && numbers > 10
	return numeric, wordy, numbers > 0 && words > 0 && !isLoneWord && len(t.order) <= table.MaxColumns
}
