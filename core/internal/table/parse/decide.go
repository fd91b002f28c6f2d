package parse

import (
	"fmt"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// decider settles the conventions of one column. It states each guess, and
// keeps the first question.
type decider struct {
	name     string
	e        *Evidence
	c        Conventions
	guesses  []table.Guess
	question *table.Problem
}

func (d *decider) guess(setting, text string) {
	d.guesses = append(d.guesses, table.Guess{Setting: setting, Text: fmt.Sprintf("Column %q %s.", d.name, text)})
}

func (d *decider) ask(setting, value, message string, choices ...table.Choice) {
	if d.question != nil {
		return
	}
	answers := make([]string, len(choices))
	for i, choice := range choices {
		answers[i] = choice.Value
	}
	d.question = &table.Problem{
		Kind: table.Question, Field: d.name, Value: value, Message: message,
		Remedy: "set --" + setting + " to " + strings.Join(answers, " or "), Setting: setting, Choices: choices,
	}
}

// few reports whether so many of the cells can be put down to damage.
func few(count, total int64) bool {
	return count == 0 || count*2 < total && (count <= 2 || count*20 <= total)
}

// undecided reports whether neither of two kinds of cell is clearly the rule.
func undecided(a, b int64) bool { return a+b == 0 || !few(min(a, b), a+b) }

// decimal returns the decimal mark, or "" if no value tells.
func (d *decider) decimal() string {
	points, commas := d.e.Counts[onlyPoint], d.e.Counts[onlyComma]
	switch example := d.e.TwoWayNumber; {
	case d.c.Decimal != "":
		return d.c.Decimal
	case example != "" && undecided(points, commas):
		d.ask("decimal", example, fmt.Sprintf("the comma in %q may separate thousands or decimals", example),
			table.Choice{Value: point, Label: example + " is " + strings.ReplaceAll(example, ",", "")},
			table.Choice{Value: comma, Label: example + " is " + strings.ReplaceAll(example, ",", ".")})
	case commas > points:
		d.guess("decimal", "has decimal commas, and any point in it separates thousands")
		return comma
	case points > 0:
		if d.e.Point&needsMark != 0 {
			d.guess("decimal", "has commas between its thousands")
		}
		return point
	}
	return ""
}

// dateOrder returns the order of day and month, or "" if no value depends on it.
func (d *decider) dateOrder() string {
	days, months := d.e.Counts[onlyDayFirst], d.e.Counts[onlyMonthFirst]
	if d.e.saw(sawShortYear) {
		d.guess("time-pattern", "has years of two digits, read as 1969 to 2068")
	}
	switch example := d.e.TwoWayDate; {
	case d.c.DateOrder != "":
		return d.c.DateOrder
	case d.e.saw(sawMaybeYearFirst) && !d.e.saw(sawSurelyYearLast):
		d.ask("date-order", example, "dates with a year of two digits may start with the day, the month or the year",
			table.Choice{Value: dayFirst, Label: "day, month, year"}, table.Choice{Value: monthFirst, Label: "month, day, year"})
		d.question.Remedy += ", or give a pattern such as yy-MM-dd"
	case example != "" && undecided(days, months):
		var m moment
		m.scan([]byte(example))
		d.ask("date-order", example, fmt.Sprintf("%q may have the day or the month first", example),
			table.Choice{Value: dayFirst, Label: example + " is " + dateInWords(m.days[0])},
			table.Choice{Value: monthFirst, Label: example + " is " + dateInWords(m.days[1])})
	case months > days:
		d.guess("date-order", "has the month before the day")
		return monthFirst
	case days > 0 || d.e.saw(sawMaybeYearFirst):
		d.guess("date-order", "has the day before the month")
		return dayFirst
	}
	return ""
}

func dateInWords(days int64) string {
	year, month, day := table.CivilFromDays(days)
	return fmt.Sprintf("%d %s %d", day, javatime.MonthNames[month-1], year)
}

// zone states or asks for the zone of times that name none.
func (d *decider) zone() {
	if d.c.Zone != nil {
		d.guess("zone", "has times that name no zone, read in "+d.c.Zone.String())
		return
	}
	if d.question == nil {
		d.ask("zone", "", "the times name no zone", table.Choice{Value: "UTC", Label: "the times are in UTC"})
		d.question.Remedy += ", a name such as Europe/Berlin or an offset such as +08:00"
	}
}

// zoneOfPattern does the same unless a pattern gives every time its zone. A
// faulty pattern is left for the Parser to report.
func (d *decider) zoneOfPattern(text string) {
	if pattern, err := javatime.Compile(text); err == nil && !pattern.HasZone() {
		d.zone()
	}
}
