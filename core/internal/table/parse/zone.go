package parse

import (
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

var ianaName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(UTC|[A-Za-z]+(/[\w+-]+)+|[A-Z][a-z]+|[A-Z]{3}\d[A-Z]{3}|CET|EET|WET|PRC)$`)
})

// LoadZone takes an IANA name, or an offset such as +08:00, +0800 or UTC+8.
// "Local" is the system's zone, for a device that does not know its name.
func LoadZone(name string) (*time.Location, error) {
	s := scanner{text: []byte(name)}
	if seconds, ok := s.offset(); ok && s.done() {
		if seconds == 0 {
			return time.UTC, nil
		}
		return time.FixedZone(name, int(seconds)), nil
	}
	// Abbreviations are left out: CST and IST each name several zones.
	// In wasm, Go's Local knows only today's offset.
	if ianaName().MatchString(name) && (name != "Local" || runtime.GOOS != "js") {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, badSetting("zone", name, "is not a time zone", "give a name such as Europe/Berlin, or an offset such as +08:00")
}

// nameOf returns the name that LoadZone made a zone from.
func nameOf(zone *time.Location) string {
	if zone == time.Local {
		return "Local"
	}
	return zone.String()
}

// OffsetName returns a name that LoadZone takes for so many seconds east of UTC.
func OffsetName(seconds int64) string {
	if seconds == 0 {
		return "UTC"
	}
	return string(appendOffset(nil, seconds))
}

// ZoneSource says who chose a zone.
type ZoneSource uint8

// The sources.
const (
	StatedZone ZoneSource = iota
	NamedZone             // the column's name
	DeviceZone
)

// ZoneChoice is the zone of a column's times that name none.
type ZoneChoice struct {
	Name   string     `json:",omitzero"`
	Source ZoneSource `json:",omitzero"`
	// Doubted makes a Question of a time that the zone skips, and of one that has
	// another offset in one of the Rivals, which spaces separate.
	Doubted bool   `json:",omitzero"`
	Rivals  string `json:",omitzero"`
}

// Varies reports whether the rows may show more about the zone.
func (z ZoneChoice) Varies() bool {
	s := scanner{text: []byte(z.Name)}
	_, fixed := s.offset()
	return z.Rivals != "" || z.Name != "" && (!fixed || !s.done())
}

// Ask returns the Question of a zone that the rows contradict. It offers the
// zone's offsets before and after a change.
func (z ZoneChoice) Ask(column, message string, before, after int64) *table.Problem {
	offered := append(strings.Fields(z.Rivals), OffsetName(min(before, after)), "UTC", OffsetName(max(before, after)), z.Name)
	return question(column, "zone", "", message, zoneChoices(offered...)...)
}

func zoneChoices(names ...string) (choices []table.Choice) {
	for i, name := range names {
		label := "the times are in " + name
		if name[0] == '+' || name[0] == '-' {
			label = "the times are in UTC" + name + " all year"
		}
		if slices.Index(names, name) == i {
			choices = append(choices, table.Choice{Value: name, Label: label})
		}
	}
	return choices
}

// Zoning is what the times of a Batch met in their zone.
type Zoning struct {
	// Near lists the rows in and around a repeated hour, in order. Those in it have the earlier instant.
	Near []NearRow
	// Question is set if the time of a Row casts doubt on the zone.
	Question *table.Problem
	Row      int
}

// NearRow is a time in the hour that occurs twice, or within a few hours of it.
type NearRow struct {
	Row  int
	Hour RepeatedHour
	// Nanos counts on the wall clock from the start of the Hour.
	Nanos int64
}

// RepeatedHour is the wall times that occur twice when clocks go back.
type RepeatedHour struct {
	// Start is in seconds since 1970 on the wall clock. Before and After are offsets.
	Start, Before, After int64
}

// Seconds is how far the clocks go back.
func (h RepeatedHour) Seconds() int64 { return h.Before - h.After }

// Inside reports whether the time itself occurs twice.
func (r NearRow) Inside() bool { return r.Nanos >= 0 && r.Nanos < r.Hour.Seconds()*1e9 }

// nearSeconds is how far from a change of the offset a time counts as near.
const nearSeconds = 4 * 3600

// localZone finds the offsets of times that name no zone.
type localZone struct {
	choice ZoneChoice
	zones  []javatime.Zone // the chosen one and its rivals; none if times must name their own
	// The offset holds, in all zones and far from any change, for wall times in [from, until).
	from, until, offset int64

	row      int // under way
	near     []NearRow
	question *table.Problem
	askedRow int
}

func (z *localZone) use(choice ZoneChoice) error {
	z.choice = choice
	for name := range strings.FieldsSeq(choice.Name + " " + choice.Rivals) {
		location, err := LoadZone(name)
		if err != nil {
			return err
		}
		z.zones = append(z.zones, javatime.Zone{Location: location})
	}
	return nil
}

func (z *localZone) zoning() Zoning { return Zoning{z.near, z.question, z.askedRow} }

// isCalm reports whether a wall time simply has the zone's offset field.
func (z *localZone) isCalm(wall int64) bool {
	return wall >= z.from && wall < z.until || z.enter(wall)
}

func (z *localZone) enter(wall int64) bool {
	if len(z.zones) == 0 {
		return false
	}
	z.from, z.until, z.offset = math.MinInt64, math.MaxInt64, z.zones[0].Offset(wall)
	for i := range z.zones {
		start, end := time.Unix(wall-z.offset, 0).In(z.zones[i].Location).ZoneBounds()
		if !start.IsZero() {
			z.from = max(z.from, start.Unix()+z.offset+nearSeconds)
		}
		if !end.IsZero() {
			z.until = min(z.until, end.Unix()+z.offset-nearSeconds)
		}
		if z.zones[i].Offset(wall) != z.offset {
			z.until = z.from
		}
	}
	return wall >= z.from && wall < z.until
}

// offsetOf returns the offset of a wall time, and notes what is odd about it. A
// date with no clock is simply the start of its day.
func (z *localZone) offsetOf(wall, nanos int64, hasClock bool) (int64, fault) {
	if len(z.zones) == 0 {
		return 0, needsZone
	}
	if z.isCalm(wall) {
		return z.offset, fits
	}
	for i := range z.zones {
		if z.zones[i].Offset(wall) != z.offset {
			z.ask(fmt.Sprintf("the times may be in %s or in %s, which the file suggests", z.choice.Name, z.zones[i].Location), z.offset, z.offset)
		}
	}
	early := time.Unix(wall-z.offset-nearSeconds, 0).In(z.zones[0].Location)
	_, change := early.ZoneBounds()
	if !hasClock || change.IsZero() || change.Sub(early) > 2*nearSeconds*time.Second {
		return z.offset, fits
	}
	before, after := offsetAt(early), offsetAt(change)
	if start := change.Unix() + after; before > after {
		z.near = append(z.near, NearRow{z.row, RepeatedHour{start, before, after}, (wall-start)*1e9 + nanos})
	} else if wall >= change.Unix()+before && wall < start && z.choice.Doubted {
		z.ask(fmt.Sprintf("%s does not exist in %s, where the clocks skip that hour", WallText(wall), z.choice.Name), before, after)
	}
	return z.offset, fits
}

func (z *localZone) ask(message string, before, after int64) {
	if z.question == nil {
		z.question, z.askedRow = z.choice.Ask("", message, before, after), z.row
	}
}

func offsetAt(t time.Time) int64 {
	_, seconds := t.Zone()
	return int64(seconds)
}

// WallText prints seconds since 1970 on a wall clock, to the minute.
func WallText(wall int64) string { return time.Unix(wall, 0).UTC().Format("2006-01-02 15:04") }
