package series

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
	"rowmill/core/tsfile"
)

// timeSpan is the first and the last of some stored times.
type timeSpan struct{ start, end int64 }

func (s timeSpan) isEmpty() bool { return s.start > s.end }

// spanOf reads the index for the times of the devices that keep accepts.
func (a *Archive) spanOf(info tsfile.TableInfo, keep func(tsfile.DeviceID) bool) (timeSpan, error) {
	span := timeSpan{math.MaxInt64, math.MinInt64}
	for device, err := range a.file.Devices(info, keep) {
		if err != nil {
			return span, readProblem(err)
		}
		for _, series := range device.Series {
			if series.Count > 0 {
				span = timeSpan{min(span.start, series.Start), max(span.end, series.End)}
			}
		}
	}
	return span, nil
}

var timeUnits = []table.Unit{table.Seconds, table.Millis, table.Micros, table.Nanos}

// plausibleUnit finds the unit in which the times are dates that data might have: not all
// close to 1970, and none centuries away. Units differ by more than that, so only one can do.
func (s timeSpan) plausibleUnit() (table.Unit, bool) {
	const secondsPerYear, mostYears = 365.25 * table.SecondsPerDay, 230
	farthest := max(math.Abs(float64(s.start)), math.Abs(float64(s.end)))
	for _, unit := range timeUnits {
		leastYears := 1.0
		if unit == table.Seconds { // which are rare, and which a stopwatch's milliseconds resemble
			leastYears = 20
		}
		if years := farthest / float64(unit.PerSecond()) / secondsPerYear; !s.isEmpty() && leastYears <= years && years <= mostYears {
			return unit, true
		}
	}
	return table.Millis, false
}

func (s timeSpan) in(unit table.Unit) string {
	if unit == table.Unitless {
		return fmt.Sprintf("%d to %d", s.start, s.end)
	}
	return fmt.Sprintf("%s to %s", table.AppendInstant(nil, s.start, unit), table.AppendInstant(nil, s.end, unit))
}

// settleUnit finds the unit for an output that needs real timestamps, or asks for it.
func (a *Archive) settleUnit(info tsfile.TableInfo) (table.Unit, []table.Guess, error) {
	span, err := a.spanOf(info, nil)
	unit, plausible := span.plausibleUnit()
	switch {
	case err != nil || span.isEmpty():
		return unit, nil, err
	case plausible:
		return unit, []table.Guess{{Setting: "time-unit", Text: fmt.Sprintf("The times are read as %v, the only unit that gives plausible dates: %s.", unit, span.in(unit))}}, nil
	}
	question := &table.Problem{
		Kind: table.Question, Setting: "time-unit", Remedy: "set --time-unit to s, ms, us or ns, or to raw to keep the integers",
		Message: fmt.Sprintf("a TsFile records no time unit, and none gives plausible dates for the times %s", span.in(table.Unitless)),
	}
	for _, unit := range append(timeUnits, table.Unitless) {
		question.Choices = append(question.Choices, table.Choice{Value: unit.String(), Label: span.in(unit)})
	}
	return unit, nil, question
}

func statedUnit(name string) (table.Unit, error) {
	if name == "" || name == table.Unitless.String() {
		return table.Unitless, nil
	}
	unit, ok := table.ParseUnit(name)
	if !ok {
		problem := recipe.Unknown("time unit", name, []string{"s", "ms", "us", "ns"})
		problem.Setting = "time-unit"
		return unit, problem
	}
	return unit, nil
}

// timeBound reads the setting "since" or "until": a stored integer, or a date and time, for
// which it asks for the unit. A date alone includes all of its day. It returns nil for no text.
func timeBound(setting, text string, zone *time.Location, unitOf func() (table.Unit, error)) (*int64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if ticks, err := strconv.ParseInt(text, 10, 64); err == nil {
		return &ticks, nil
	}
	problem := &table.Problem{Kind: table.BadSetting, Setting: setting, Value: table.Excerpt([]byte(text))}
	moment, ok := parse.ReadMoment([]byte(text), "")
	switch {
	case !ok || !moment.HasDate:
		problem.Message = strconv.Quote(problem.Value) + " is not a time"
		problem.Remedy = "give a stored integer, or a time such as 2026-03-04T05:06:07Z"
		return nil, problem
	case !moment.HasOffset && zone == nil:
		problem.Message = strconv.Quote(problem.Value) + " has no time zone"
		problem.Remedy = "give a time that ends in Z or an offset, or set the zone"
		return nil, problem
	}
	unit, err := unitOf()
	if err != nil {
		return nil, err
	}
	tick, fraction := 1e9/unit.PerSecond(), moment.Nano%1e9
	moment.Nano -= fraction
	switch {
	case setting == "since":
		fraction += tick - 1 // the first tick that is not before it
	case !moment.HasClock:
		moment.Days, fraction = moment.Days+1, -tick
	}
	// Nanoseconds reach only from 1677 to 2262, and a bound may lie beyond.
	seconds, _ := moment.Ticks(table.Seconds, zone)
	switch reach := math.MaxInt64 / unit.PerSecond(); {
	case seconds >= reach:
		return new(int64(math.MaxInt64)), nil
	case seconds <= -reach:
		return new(int64(math.MinInt64)), nil
	}
	return new(seconds*unit.PerSecond() + fraction/tick), nil
}
