package roles

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// Time is the columns that hold a table's time.
type Time struct {
	// Column has all of it, or else its date or its year.
	Column int
	// TimeOfDay is a column of clock times, or -1.
	TimeOfDay int
	// Parts is in the order of parse.Parts.
	Parts []Part
}

// Part is a column of numbers that holds one of parse.Parts.
type Part struct {
	Name   string
	Column int
}

// Columns lists all of them.
func (t Time) Columns() []int {
	columns := []int{t.Column}
	for _, part := range t.Parts {
		columns = append(columns, part.Column)
	}
	if t.TimeOfDay >= 0 {
		columns = append(columns, t.TimeOfDay)
	}
	return columns
}

func (t Time) hasClock() bool {
	return t.TimeOfDay >= 0 || slices.ContainsFunc(t.Parts, func(p Part) bool {
		return p.Name != parse.Month && p.Name != parse.Day && p.Name != parse.DayOfYear
	})
}

// timeCandidate is a column as FindTime sees it.
type timeCandidate struct {
	name    string
	hint    timeHint
	content parse.Content
	// taken says that it has another role, and so completes no time.
	taken bool
	time  Time
}

// timeSearch looks for the time in a sample.
type timeSearch struct {
	sample  *table.Batch
	columns []timeCandidate
	clocks  []int
	cell    []byte
}

func newTimeSearch(sample *table.Batch, taken []int, c parse.Conventions) *timeSearch {
	s := &timeSearch{sample: sample, columns: make([]timeCandidate, len(sample.Columns))}
	for _, i := range taken {
		s.columns[i].taken = true
	}
	for i := range s.columns {
		name, evidence, column := sample.Columns[i].Name, evidenceOf(&sample.Columns[i], sample, c), &s.columns[i]
		column.name, column.hint, column.content, column.time = name, timeHintOf(name), evidence.Mostly(), Time{Column: i, TimeOfDay: -1}
		if evidence.MayBeDates() && isDated(name) {
			column.content = parse.Dates
		}
		if column.content == parse.Clocks && !column.taken && !isSpanOrEvent(name) {
			s.clocks = append(s.clocks, i)
		}
	}
	return s
}

// How well a column would do as the time, from worst to best.
const (
	unfit       = iota
	namedDate   // its name alone speaks for it
	namedTime   // the same, more strongly
	bareEpoch   // numbers that look like times
	years       // and nothing finer
	dateInParts // year, month and day
	plainDates  // no time of day
	timelyEpoch // created_at
	partsWithClock
	someDateTimes // with any name
	theTime       // both its name and its values say so
)

const maxChoices = 50

// CompleteTime finds the columns that belong to a time column, other than those that are taken.
func CompleteTime(sample *table.Batch, column int, taken []int, c parse.Conventions) Time {
	return newTimeSearch(sample, taken, c).complete(column)
}

// FindTime finds the time. If several columns would do equally, or none, the
// error is a Question.
func FindTime(sample *table.Batch, taken []int, c parse.Conventions) (Time, error) {
	s := newTimeSearch(sample, taken, c)
	columns, isPart := s.columns, map[int]bool{}
	for i := range columns {
		if c.NeverAsk && strings.EqualFold(columns[i].name, "time") && columns[i].content != parse.Clocks {
			return columns[i].time, nil
		}
	}
	for i := range columns {
		columns[i].time = s.complete(i)
		for _, part := range columns[i].time.Columns()[1:] {
			isPart[part] = true
		}
	}
	var best, counters []int
	bestRank := namedDate
	for i := range columns {
		column := &columns[i]
		rank := column.rank()
		if isPart[i] {
			continue
		}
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
	case bestRank > years && bestRank < theTime: // a count named "time" is as likely
		best = slices.Sorted(slices.Values(append(best, counters...)))
	case bestRank <= years && bestRank > namedTime && len(counters) > 0:
		best = counters
	}
	best = bestNamed(columns, best)
	if len(best) != 1 {
		return Time{}, askTime(columns, best)
	}
	return columns[best[0]].time, nil
}

func evidenceOf(column *table.Column, sample *table.Batch, c parse.Conventions) *parse.Evidence {
	var evidence parse.Evidence
	evidence.Observe(column, sample, c)
	return &evidence
}

// complete adds to a column of years its month and day, and to any date its clock.
func (s *timeSearch) complete(column int) Time {
	t := Time{Column: column, TimeOfDay: -1}
	if !s.addDate(&t) && (s.columns[column].content != parse.Dates || partOf(s.columns[column].name) == year) {
		return t
	}
	switch clock := s.clockFor(t); {
	case clock < 0:
		s.addClock(&t)
	case s.hasGaps(clock) && !s.repeats(t): // events, of which some have only their day
		t.Parts = append(t.Parts, Part{parse.OptionalClock, clock})
	default:
		t.TimeOfDay = clock
	}
	if t.hasClock() {
		s.addDetails(&t)
	}
	return t
}

// clockFor prefers the column after the date. Otherwise it takes the only one
// that is named as a time, or the only one at all if dates repeat.
func (s *timeSearch) clockFor(t Time) int {
	if next := slices.Max(t.Columns()) + 1; slices.Contains(s.clocks, next) {
		return next
	}
	named := slices.DeleteFunc(slices.Clone(s.clocks), func(i int) bool { return s.columns[i].hint < dateNamed })
	switch {
	case len(named) == 1:
		return named[0]
	case len(s.clocks) == 1 && (s.clocks[0] == 0 || s.columns[s.clocks[0]-1].content != parse.Dates) && s.repeats(t):
		return s.clocks[0]
	}
	return -1
}

// text returns a cell without its padding, which is valid until the next call.
func (s *timeSearch) text(column, row int) []byte {
	s.cell = s.sample.Columns[column].AppendCell(s.cell[:0], row)
	return bytes.TrimSpace(s.cell)
}

// hasGaps reports whether some row has no value in a column.
func (s *timeSearch) hasGaps(column int) bool {
	for row := range s.sample.Rows {
		if len(s.text(column, row)) == 0 {
			return true
		}
	}
	return false
}

// repeats reports whether many rows share a time with another.
func (s *timeSearch) repeats(t Time) bool {
	columns := t.Columns()
	times := partitionBy(s.sample.Rows, func(row int) (hash uint64) {
		for _, column := range columns {
			hash = hashCell(hash^hashSeed, s.text(column, row))
		}
		return hash
	})
	return times.repeats()*4 >= max(s.sample.Rows, 1)
}

func (c *timeCandidate) rank() int {
	hasClock := c.content == parse.DateTimes || c.time.hasClock()
	inParts := slices.ContainsFunc(c.time.Parts, func(p Part) bool { return p.Name == parse.Month || p.Name == parse.DayOfYear })
	isTime := hasClock || c.content == parse.Dates || c.content == parse.Epochs
	switch {
	case inParts && hasClock:
		return partsWithClock
	case inParts:
		return dateInParts
	case c.content == parse.Dates && partOf(c.name) == year:
		return years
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
