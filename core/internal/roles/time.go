package roles

import (
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// timeCandidate is a column as FindTime sees it.
type timeCandidate struct {
	name    string
	hint    timeHint
	content parse.Content
	// timeOfDay is the column that completes a column of dates, or -1.
	timeOfDay int
}

// How well a column would do as the time, from worst to best.
const (
	unfit         = iota
	namedDate     // its name alone speaks for it
	namedTime     // the same, more strongly
	bareEpoch     // numbers that look like times
	plainDates    // no time of day
	timelyEpoch   // created_at
	someDateTimes // with any name
	theTime       // both its name and its values say so
)

const maxChoices = 50

// FindTime returns the time column and, if that holds only dates, the column of
// their times of day, or else -1. If several columns would do equally, or none,
// the error is a Question.
func FindTime(sample *table.Batch, c parse.Conventions) (time, timeOfDay int, err error) {
	columns := make([]timeCandidate, len(sample.Columns))
	var clocks, best, counters []int
	for i := range columns {
		column := &sample.Columns[i]
		columns[i] = timeCandidate{column.Name, timeHintOf(column.Name), contentOf(column, sample, c), -1}
		if columns[i].content == parse.Clocks && columns[i].hint >= dateNamed {
			clocks = append(clocks, i)
		}
	}
	bestRank := namedDate
	for i := range columns {
		column := &columns[i]
		if column.content == parse.Dates {
			column.timeOfDay = clockFor(columns, i, clocks)
		}
		rank := column.rank()
		if rank > bestRank {
			bestRank, best = rank, nil
		}
		if rank == bestRank {
			best = append(best, i)
		}
		if rank == namedTime && (column.content == parse.Integers || column.content == parse.Decimals) {
			counters = append(counters, i)
		}
	}
	switch {
	case bestRank > bareEpoch && bestRank < theTime: // a count named "time" is as likely
		best = slices.Sorted(slices.Values(append(best, counters...)))
	case bestRank == bareEpoch && len(counters) > 0:
		best = counters
	}
	best = bestNamed(columns, best)
	if len(best) != 1 {
		return -1, -1, askTime(columns, best)
	}
	return best[0], columns[best[0]].timeOfDay, nil
}

func contentOf(column *table.Column, sample *table.Batch, c parse.Conventions) parse.Content {
	var evidence parse.Evidence
	evidence.Observe(column, sample, c)
	return evidence.Mostly()
}

// clockFor prefers the next column, and otherwise takes the only one named as a time.
func clockFor(columns []timeCandidate, date int, clocks []int) int {
	next := date + 1
	switch {
	case next < len(columns) && columns[next].content == parse.Clocks && (columns[next].hint != notTimely || isPlaceholder(columns[next].name)):
		return next
	case len(clocks) == 1:
		return clocks[0]
	}
	return -1
}

func (c *timeCandidate) rank() int {
	hasClock := c.content == parse.DateTimes || c.timeOfDay >= 0
	isTime := hasClock || c.content == parse.Dates || c.content == parse.Epochs
	switch {
	case isTime && c.hint == timeNamed, (hasClock || c.content == parse.Epochs) && c.hint == dateNamed:
		return theTime
	case hasClock:
		return someDateTimes
	case c.content == parse.Epochs && c.hint == timeAmong:
		return timelyEpoch
	case c.content == parse.Dates:
		return plainDates
	case c.content == parse.Epochs && hintOf(c.name) == noHint:
		return bareEpoch
	case c.content == parse.Booleans:
	case c.hint == timeNamed:
		return namedTime
	case c.hint == dateNamed:
		return namedDate
	}
	return unfit
}

// bestNamed breaks a tie in favour of a column named exactly "time", which
// Apache's tool takes, or of the only one with a name such as "date" among dates.
func bestNamed(columns []timeCandidate, tied []int) []int {
	for _, i := range tied {
		if c := columns[i]; strings.EqualFold(c.name, "time") && c.rank() == theTime {
			return []int{i}
		}
	}
	named := slices.DeleteFunc(slices.Clone(tied), func(i int) bool { return columns[i].hint < dateNamed })
	if len(named) == 1 && columns[named[0]].rank() == plainDates {
		return named
	}
	return tied
}

func askTime(columns []timeCandidate, among []int) error {
	question := &table.Problem{
		Kind: table.Question, Setting: "time", Message: "no column looks like the time", Remedy: "name it with --time",
	}
	if len(among) > 0 {
		first, second := strconv.Quote(columns[among[0]].name), strconv.Quote(columns[among[1]].name)
		question.Message = "more than one column could be the time, such as " + first + " and " + second
	} else {
		for i := range columns {
			among = append(among, i)
		}
	}
	for _, i := range among[:min(len(among), maxChoices)] {
		question.Choices = append(question.Choices, table.Choice{Value: columns[i].name, Label: columns[i].name + " is the time"})
	}
	return question
}
