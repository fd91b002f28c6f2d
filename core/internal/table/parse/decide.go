package parse

import (
	"fmt"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// decider settles something about one column. It states each guess, and keeps
// the first question.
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
	if d.question == nil {
		d.question = question(d.name, setting, value, message, choices...)
	}
}

func question(column, setting, value, message string, choices ...table.Choice) *table.Problem {
	answers := make([]string, len(choices))
	for i, choice := range choices {
		answers[i] = choice.Value
	}
	return &table.Problem{
		Kind: table.Question, Field: column, Value: value, Message: message,
		Remedy: "set --" + setting + " to " + strings.Join(answers, " or "), Setting: setting, Choices: choices,
	}
}

// adopt takes over what another decider found.
func (d *decider) adopt(other *decider) {
	d.guesses = append(d.guesses, other.guesses...)
	if d.question == nil {
		d.question = other.question
	}
}

// few reports whether so many of the cells can be put down to damage.
func few(count, total int64) bool {
	return count == 0 || count*2 < total && (count <= 2 || lone(count, total))
}

// lone reports whether so many of the cells are too few to speak for the rest.
func lone(count, total int64) bool { return count*20 <= total }

// undecided reports whether neither of two kinds of cell is clearly the rule.
func undecided(a, b int64) bool { return a+b == 0 || !few(min(a, b), a+b) }

// decimal returns the decimal mark, or "" if no value depends on it.
func (d *decider) decimal() string {
	if d.c.Decimal != "" {
		return d.c.Decimal
	}
	mark := d.likelyDecimal()
	if mark == comma {
		d.guess("decimal", "has decimal commas, and any point in it separates thousands")
	} else if mark == point && d.e.Point&needsMark != 0 {
		d.guess("decimal", "has commas between its thousands")
	}
	return mark
}

func (d *decider) likelyDecimal() string {
	n, hint := &d.e.Counts, d.c.Hints.Decimal
	points, commas := n[onlyPoint], n[onlyComma]
	if hint == point && d.c.Hints.Semicolons {
		hint = ""
	}
	switch {
	case undecided(points, commas) && n[twoWayCommas] > 0 && (hint == "" || points > 0):
		d.askDecimal(d.e.TwoWayComma)
	case points+commas == 0 && n[twoWayCommas] > 0:
		return hint
	case points+commas == 0 && n[twoWayPoints] > 0 && hint == comma && d.e.saw(sawBare):
		return comma // 950 beside 1.200 shows that the column has no fixed decimals
	case commas > points && lone(commas, n[twoWayPoints]) && hint != comma:
		d.askDecimal(d.e.TwoWayPoint)
	case commas > points:
		return comma
	case points > 0 && lone(points, n[twoWayCommas]) && hint != point:
		d.askDecimal(d.e.TwoWayComma)
	case points > 0:
		return point
	}
	return ""
}

// askDecimal asks about a number with one point or one comma.
func (d *decider) askDecimal(example string) {
	mark, name := ".", point
	if strings.Contains(example, ",") {
		mark, name = ",", comma
	}
	readings := map[bool]string{true: strings.ReplaceAll(example, mark, "."), false: strings.ReplaceAll(example, mark, "")}
	if name == point {
		readings[true] = "a decimal"
	}
	d.ask("decimal", example, fmt.Sprintf("the %s in %q may separate thousands or decimals", name, example),
		table.Choice{Value: point, Label: example + " is " + readings[name == point]},
		table.Choice{Value: comma, Label: example + " is " + readings[name == comma]})
}

// dateOrder returns the order of day and month, or "" if no value depends on it.
func (d *decider) dateOrder() string {
	if d.c.DateOrder != "" {
		return d.c.DateOrder
	}
	if d.e.saw(sawShortYear) {
		d.guess("time-pattern", "has years of two digits, read as 1969 to 2068")
	}
	order := d.likelyDateOrder()
	switch order {
	case monthFirst:
		d.guess("date-order", "has the month before the day")
	case dayFirst:
		d.guess("date-order", "has the day before the month")
	}
	return order
}

func (d *decider) likelyDateOrder() string {
	days, months := d.e.Counts[onlyDayFirst], d.e.Counts[onlyMonthFirst]
	hint := d.c.Hints.DateOrder
	if hint == "" && !d.e.saw(sawUndottedDate) {
		hint = dayFirst // as in every country that writes dates with points
	}
	contradicts := hint == dayFirst && months > days || hint == monthFirst && days > months
	switch example := d.e.TwoWayDate; {
	case d.e.saw(sawMaybeYearFirst) && !d.e.saw(sawSurelyYearLast):
		d.ask("date-order", example, "dates with a year of two digits may start with the day, the month or the year",
			table.Choice{Value: dayFirst, Label: "day, month, year"}, table.Choice{Value: monthFirst, Label: "month, day, year"})
		d.question.Remedy += ", or give a pattern such as yy-MM-dd"
	case example != "" && days+months == 0 && hint != "":
		return hint
	case example != "" && (undecided(days, months) || contradicts && d.e.hasLoneOrder()):
		var m moment
		m.scan([]byte(example))
		d.ask("date-order", example, fmt.Sprintf("%q may have the day or the month first", example),
			table.Choice{Value: dayFirst, Label: example + " is " + dateInWords(m.days[0])},
			table.Choice{Value: monthFirst, Label: example + " is " + dateInWords(m.days[1])})
	case months > days:
		return monthFirst
	case days > 0 || d.e.saw(sawMaybeYearFirst):
		return dayFirst
	}
	return ""
}

// hasLoneOrder reports whether the dates that show an order are so few that they could be slips.
func (e *Evidence) hasLoneOrder() bool {
	count := e.Counts[onlyDayFirst] + e.Counts[onlyMonthFirst]
	return count <= 2 && lone(count, e.Counts[dates])
}

func dateInWords(days int64) string {
	year, month, day := table.CivilFromDays(days)
	return fmt.Sprintf("%d %s %d", day, javatime.MonthNames[month-1], year)
}

// zone states or asks for the zone of times that name none.
func (d *decider) zone() ZoneChoice {
	if d.c.Zone == nil {
		if d.question == nil {
			d.ask("zone", "", "the times name no zone", zoneChoices(append(d.c.Rivals, "UTC")...)...)
			d.question.Remedy += ", a name such as Europe/Berlin or an offset such as +08:00"
		}
		return ZoneChoice{}
	}
	choice := ZoneChoice{Name: nameOf(d.c.Zone), Source: d.c.ZoneSource}
	if !d.c.NeverAsk && choice.Source != StatedZone {
		choice.Doubted, choice.Rivals = true, strings.Join(d.c.Rivals, " ")
	}
	switch choice.Source {
	case StatedZone:
	case NamedZone:
		d.guess("zone", "has times in "+choice.Name+", as its name says")
	case DeviceZone:
		d.guess("zone", "has times that name no zone, read in "+choice.Name)
	}
	return choice
}

// zoneOfPattern does the same unless a pattern gives every time its zone. A
// faulty pattern is left for the Parser to report.
func (d *decider) zoneOfPattern(text string) ZoneChoice {
	if pattern, err := javatime.Compile(text); err == nil && !pattern.HasZone() {
		return d.zone()
	}
	return d.spareZone()
}

// spareZone is for times that are expected to name their own zones.
func (d *decider) spareZone() ZoneChoice {
	if d.c.Zone == nil || d.c.ZoneSource == DeviceZone {
		return ZoneChoice{}
	}
	return ZoneChoice{Name: nameOf(d.c.Zone), Source: d.c.ZoneSource}
}
