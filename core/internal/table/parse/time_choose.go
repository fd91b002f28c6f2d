package parse

import (
	"cmp"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// TimeSettings are the user's settings for a time column, as in recipe.TsFile.
type TimeSettings struct{ Pattern, Precision, Epoch string }

// The values of Epoch that are not units.
const (
	rawEpoch     = "raw"
	compactEpoch = "compact" // the digits spell a date; only ever inferred
)

// TimeSpec says how to read a TsFile's time column.
type TimeSpec struct {
	Name      string
	Precision table.Unit
	// Stated is what the user set; the rest was inferred.
	Stated TimeSettings
	// Epoch is what a number counts: a unit, "raw" or "compact". If it is empty,
	// no number is a time.
	Epoch string `json:",omitzero"`
	// Decimal, DateOrder and Local are as in Spec.
	Decimal   string `json:",omitzero"`
	DateOrder string `json:",omitzero"`
	Local     bool   `json:",omitzero"`
	// Final says that the Evidence was the whole input's, so nothing can surprise.
	Final bool `json:",omitzero"`
}

// ChooseTime resolves a time column. If a second column has the time of day,
// its Evidence must be merged in. The error is a Question, a faulty setting, or
// that no value is a time.
func ChooseTime(name string, e Evidence, s TimeSettings, c Conventions) (TimeSpec, []table.Guess, error) {
	d, spec := decider{name: name, e: &e, c: c}, TimeSpec{Name: name, Stated: s}
	var ok bool
	if spec.Precision, ok = table.ParseUnit(cmp.Or(s.Precision, "ms")); !ok {
		return TimeSpec{}, nil, badSetting("precision", s.Precision, "is not a precision", "use ms, us, ns or s")
	}
	if _, ok = table.ParseUnit(s.Epoch); !ok && s.Epoch != "" && s.Epoch != rawEpoch {
		return TimeSpec{}, nil, badSetting("epoch", s.Epoch, "is not a unit of integer times", "use s, ms, us, ns or raw")
	}
	places := e.ClockPlaces
	switch n := &e.Counts; {
	case s.Pattern != "":
		pattern, err := javatime.Compile(s.Pattern)
		if err != nil {
			return TimeSpec{}, nil, forSetting(err, "time-pattern")
		}
		if n[dates] == 0 || !few(n[values]-n[dates]-n[clocks], n[values]) { // only the pattern can tell
			places = max(places, placesOf(pattern.Unit()))
		}
		spec.Local = true
		d.zoneOfPattern(s.Pattern)
	case n[values] > 0 && n[dates]+n[readable] == 0:
		return TimeSpec{}, nil, &table.Problem{
			Kind: table.BadData, Field: name, Message: "no value is a date or a number", Setting: "time-pattern",
			Remedy: "give the times' pattern with --time-pattern, or name another column with --time",
		}
	default:
		places = max(places, d.resolveNumbers(&spec))
		spec.DateOrder = d.dateOrder()
		spec.Local = e.saw(sawLocal) || spec.Epoch == compactEpoch
		if spec.Local {
			d.zone()
		}
	}
	if places > 3 && s.Precision == "" {
		d.askPrecision(unitFor(places))
	}
	if d.question != nil {
		return TimeSpec{}, nil, d.question
	}
	return spec, d.guesses, nil
}

// resolveNumbers sets Epoch and Decimal, and returns the digits of a second
// that the numbers need.
func (d *decider) resolveNumbers(spec *TimeSpec) int {
	n := &d.e.Counts
	spec.Epoch = spec.Stated.Epoch
	if spec.Epoch == "" && few(n[readable], n[readable]+n[dates]) && (n[compactDates] == 0 || n[compactDates] < n[readable]) {
		return 0 // they are damage among the dates
	}
	spec.Decimal = d.decimal()
	if spec.Epoch == "" {
		spec.Epoch = d.epoch(spec)
	}
	if unit, ok := table.ParseUnit(spec.Epoch); ok {
		return placesOf(unit) + d.e.Places - spareZeros
	}
	return 0
}

var unitWords = [...]string{
	table.Millis: "milliseconds", table.Micros: "microseconds", table.Nanos: "nanoseconds", table.Seconds: "seconds",
}

func (d *decider) epoch(spec *TimeSpec) string {
	n := &d.e.Counts
	rare := func(count int64) bool { return few(count, n[readable]) }
	switch {
	case rare(n[readable] - n[compactDates]):
		d.guess("epoch", "has dates without separators, such as 20210304")
		return compactEpoch
	case rare(n[readable] - n[tenDigits]):
		d.guess("epoch", "counts seconds since 1970")
		return table.Seconds.String()
	case !rare(n[tenDigits]):
		d.askEpoch("only some of the times have the ten digits of seconds since 1970", table.Seconds, table.Millis)
	case !rare(n[fractions]):
		d.askEpoch("the times are numbers with fractions, in an unknown unit", table.Seconds, table.Millis)
		d.question.Remedy += "; if they are a spreadsheet's day numbers, save them as dates"
	case !rare(n[manyDigits]) && !d.e.digitsSuit(spec.Precision):
		d.askEpoch("the times have too many digits to be milliseconds since 1970", table.Micros, table.Nanos)
	}
	d.guess("epoch", "has integer times, stored as they are")
	return rawEpoch
}

// digitsSuit reports whether the long integers are all times in a unit.
func (e *Evidence) digitsSuit(unit table.Unit) bool {
	return !e.saw(sawSixteenDigits.when(unit != table.Micros) | sawNineteenDigits.when(unit != table.Nanos))
}

func (d *decider) askEpoch(message string, units ...table.Unit) {
	var choices []table.Choice
	for _, unit := range units {
		choices = append(choices, table.Choice{Value: unit.String(), Label: "they count " + unitWords[unit] + " since 1970"})
	}
	d.ask("epoch", "", message, append(choices, table.Choice{Value: rawEpoch, Label: "store the integers as they are"})...)
}

func (d *decider) askPrecision(needed table.Unit) {
	d.ask("precision", "", "the times have digits finer than milliseconds",
		table.Choice{Value: needed.String(), Label: "store " + unitWords[needed] + ", for an IoTDB that is set to them"},
		table.Choice{Value: table.Millis.String(), Label: "store milliseconds, and reject the rows with finer digits"})
}
