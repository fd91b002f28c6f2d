package series

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"rowmill/core/internal/table"
)

// timeBound reads the setting "since" or "until": a stored integer, or an ISO 8601
// time, for which a file without a unit is taken to have milliseconds. A date
// alone is its first moment. It returns nil for no text.
func timeBound(setting, text string, unit table.Unit, zone *time.Location) (*int64, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if ticks, err := strconv.ParseInt(text, 10, 64); err == nil {
		return &ticks, nil
	}
	problem := &table.Problem{Kind: table.BadSetting, Setting: setting, Value: table.Excerpt([]byte(text))}
	moment, zoned, ok := parseISO(text, zone)
	if !ok {
		problem.Message = strconv.Quote(problem.Value) + " is not a time"
		problem.Remedy = "give a stored integer, or a time such as 2026-03-04T05:06:07Z"
		return nil, problem
	}
	if !zoned {
		problem.Message = strconv.Quote(problem.Value) + " has no time zone"
		problem.Remedy = "give a time that ends in Z or an offset, or set the zone"
		return nil, problem
	}
	if unit == table.Unitless {
		unit = table.Millis
	}
	tick := int64(time.Second) / unit.PerSecond()
	fraction := int64(moment.Nanosecond())
	if setting == "since" {
		fraction += tick - 1 // the first tick that is not before it
	}
	// Nanoseconds reach only from 1677 to 2262, and a bound may lie beyond.
	switch reach := math.MaxInt64 / unit.PerSecond(); {
	case moment.Unix() >= reach:
		return new(int64(math.MaxInt64)), nil
	case moment.Unix() < -reach:
		return new(int64(math.MinInt64)), nil
	}
	return new(moment.Unix()*unit.PerSecond() + fraction/tick), nil
}

// parseISO reports with zoned whether the text or else zone says where the time is.
func parseISO(text string, zone *time.Location) (moment time.Time, zoned, ok bool) {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, local := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		for _, offset := range []string{"Z07:00", "Z0700", "Z07", ""} {
			if moment, err := time.ParseInLocation(local+offset, text, cmp.Or(zone, time.UTC)); err == nil {
				return moment, offset != "" || zone != nil, true
			}
		}
	}
	return moment, false, false
}
