package parse

import (
	"cmp"
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// TimeSettings are the user's settings for a time column, as in recipe.TsFile.
type TimeSettings struct {
	Pattern, Precision, Epoch, Finer string
	// KeptEpoch is the one that an earlier job found.
	KeptEpoch string `json:",omitzero"`
	// Parts names what the further columns of the time hold, in their order.
	Parts []string `json:",omitzero"`
}

// The values of Finer.
const cutFiner, roundFiner, keepFiner = "cut", "round", "keep"

// Rounds reports whether digits finer than the precision may go.
func (s TimeSettings) Rounds() bool { return s.Finer == cutFiner || s.Finer == roundFiner }

// TimeSpec says how to read a TsFile's time column.
type TimeSpec struct {
	Name      string
	Precision table.Unit
	// Stated is what the user set; the rest was inferred.
	Stated TimeSettings
	// Epoch is what a number counts. If it is empty, no number is a time.
	Epoch string `json:",omitzero"`
	// Sure says that the Epoch does not rest on the numbers.
	Sure bool `json:",omitzero"`
	// Decimal, DateOrder and Zone are as in Spec.
	Decimal   string     `json:",omitzero"`
	DateOrder string     `json:",omitzero"`
	Zone      ZoneChoice `json:",omitzero"`
	// Final says that the Evidence was the whole input's, so nothing can surprise.
	Final bool `json:",omitzero"`
}

// Decisions returns what reads the column again in the same way.
func (s TimeSpec) Decisions() Decisions {
	return Decisions{Decimal: s.Decimal, DateOrder: s.DateOrder, Zone: s.Zone.decided(), Epoch: s.Epoch}
}

// ChooseTime resolves a time column. If a second column has the time of day,
// its Evidence must be added. The error is a Question, a faulty setting, or
// that no value is a time.
func ChooseTime(name string, e Evidence, s TimeSettings, c Conventions) (TimeSpec, []table.Guess, error) {
	d, spec := decider{name: name, e: &e, c: c}, TimeSpec{Name: name, Stated: s}
	var ok bool
	if spec.Precision, ok = table.ParseUnit(cmp.Or(s.Precision, "ms")); !ok {
		return TimeSpec{}, nil, badSetting("precision", s.Precision, "is not a precision", "use ms, us, ns or s")
	}
	if s.Epoch != "" && !slices.Contains(epochs, s.Epoch) {
		return TimeSpec{}, nil, forSetting(table.Unknown("epoch", s.Epoch, epochs), "epoch")
	}
	places := e.ClockPlaces
	switch n := &e.Counts; {
	case startsWithYear(s.Parts):
		spec.Zone = d.zone()
	case s.Pattern != "":
		pattern, err := javatime.Compile(s.Pattern)
		if err != nil {
			return TimeSpec{}, nil, forSetting(err, "time-pattern")
		}
		if n[dates] == 0 || !few(n[values]-n[dates]-n[clocks], n[values]) { // only the pattern can tell
			places = max(places, placesOf(pattern.Unit()))
		}
		spec.Zone = d.zoneOfPattern(s.Pattern)
	case n[values] > 0 && n[dates]+n[readable] == 0:
		return TimeSpec{}, nil, &table.Problem{
			Kind: table.BadData, Field: name, Message: "no value is a date or a number", Setting: "time-pattern",
			Remedy: "give the times' pattern with --time-pattern, or name another column with --time",
		}
	default:
		places = max(places, d.resolveNumbers(&spec))
		spec.DateOrder = d.dateOrder()
		if e.saw(sawLocal) || spec.Epoch == calendarEpoch || spec.Epoch == sheetEpoch {
			spec.Zone = d.zone()
		}
	}
	switch {
	case places <= 3 || s.Precision != "" || s.Rounds():
	case s.Finer == keepFiner:
		spec.Precision = unitFor(places)
	default:
		d.askPrecision(unitFor(places))
	}
	if d.question != nil {
		return TimeSpec{}, nil, d.question
	}
	return spec, d.guesses, nil
}

var unitWords = [...]string{
	table.Millis: "milliseconds", table.Micros: "microseconds", table.Nanos: "nanoseconds", table.Seconds: "seconds",
}

func (d *decider) askPrecision(needed table.Unit) {
	if d.question != nil {
		return
	}
	d.ask("precision", "", "the times have digits finer than milliseconds",
		table.Choice{Value: needed.String(), Label: "store " + unitWords[needed] + ", for an IoTDB that is set to them"},
		table.Choice{Value: table.Millis.String(), Label: "store milliseconds, and reject the rows with finer digits"})
	d.question.Remedy += ", or --finer to round"
}
