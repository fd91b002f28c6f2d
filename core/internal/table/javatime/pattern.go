// Package javatime parses and formats times by the patterns of Java's
// DateTimeFormatter, with its smart resolver and English names, and applies
// zones as java.time does.
//
// It departs from Java in four ways. Y is the year, not the week-based year.
// The letters w, W, F, g, B, v and the numeric e and c are refused. Of the
// names of zones, z reads IANA's and the common abbreviations. A field that is
// out of range fails even where Java would not use it.
package javatime

import (
	"strings"

	"rowmill/core/internal/table"
)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	steps []step
}

type kind uint8

const (
	literal kind = iota
	number
	shortYear
	fraction
	name
	offset
	gmtOffset
	zoneName
	optional
)

type field uint8

const (
	noField field = iota
	era
	yearOfEra
	year
	quarter
	month
	dayOfMonth
	dayOfYear
	weekday
	halfDay
	clockHour12
	hour12
	clockHour24
	hour
	minute
	second
	nano
	milliOfDay
	nanoOfDay
	offsetSeconds
	fieldCount
)

// signStyle is Java's SignStyle.
type signStyle uint8

const (
	unsigned signStyle = iota
	minusOnly
	plusIfWide
)

// step is one element of a pattern.
type step struct {
	kind        kind
	field       field
	sign        signStyle
	least, most int      // digits; for an offset, its parts: hours, minutes, seconds
	reserved    int      // digits that a number leaves to the fixed-width ones after it
	pad         int      // width to fill with leading spaces
	colons      bool     // between the parts of an offset
	text        string   // a literal, or what stands for UTC
	names       []string // by value, from the field's lowest
	inner       []step   // an optional section
}

const anyWidth = 19

// Compile checks a pattern. Its error is a *table.Problem.
func Compile(pattern string) (*Pattern, error) {
	c := compiler{pattern: pattern, rest: pattern}
	steps, err := c.section(0)
	if err != nil {
		return nil, err
	}
	return &Pattern{steps}, nil
}

type compiler struct{ pattern, rest string }

func (c *compiler) fault(what, remedy string) error {
	shown := table.Excerpt([]byte(c.pattern))
	problem := table.Errorf(table.BadSetting, "the date pattern %q %s", shown, what)
	problem.Value, problem.Remedy = shown, remedy
	return problem
}

const quoteIt = "put literal text in single quotes, as in yyyy-MM-dd'T'HH:mm:ss"

// section compiles up to the ] that closes it, or to the end.
func (c *compiler) section(depth int) ([]step, error) {
	if depth > table.MaxNesting {
		return nil, c.fault("is nested too deeply", "")
	}
	var steps []step
	for c.rest != "" {
		var s step
		var err error
		switch first := c.rest[0]; {
		case isLetter(first):
			s, err = c.letters()
		case first == '\'':
			s.text, err = c.quoted()
		case first == '[':
			c.rest, s.kind = c.rest[1:], optional
			s.inner, err = c.section(depth + 1)
		case first == ']' && depth > 0:
			c.rest = c.rest[1:]
			return reserveDigits(steps), nil
		case strings.IndexByte("]{}#", first) >= 0:
			err = c.fault("has a stray "+c.rest[:1], quoteIt)
		default:
			s.text, c.rest = c.rest[:1], c.rest[1:]
		}
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return reserveDigits(steps), nil
}

// reserveDigits lets numbers run together, as in yyyyMMdd.
func reserveDigits(steps []step) []step {
	digits := 0
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		switch {
		case s.kind != number && s.kind != shortYear && s.kind != fraction || s.pad > 0:
			digits = 0
		case s.least == s.most:
			digits += s.most
		default:
			s.reserved, digits = digits, 0
		}
	}
	return steps
}

func (c *compiler) quoted() (string, error) {
	for i := 1; i < len(c.rest); i++ {
		if strings.HasPrefix(c.rest[i:], "''") {
			i++
		} else if c.rest[i] == '\'' {
			text := c.rest[1:i]
			c.rest = c.rest[i+1:]
			if text == "" {
				return "'", nil
			}
			return strings.ReplaceAll(text, "''", "'"), nil
		}
	}
	return "", c.fault("has a quote that never closes", quoteIt)
}

// run takes the repeats of the first letter.
func (c *compiler) run() string {
	rest := strings.TrimLeft(c.rest, c.rest[:1])
	run := c.rest[:len(c.rest)-len(rest)]
	c.rest = rest
	return run
}

func (c *compiler) letters() (step, error) {
	run, pad := c.run(), 0
	if run[0] == 'p' && c.rest != "" && isLetter(c.rest[0]) {
		pad, run = len(run), c.run()
	}
	s, ok := letterStep(run[0], len(run))
	switch {
	case ok:
		s.pad = pad
		return s, nil
	case strings.IndexByte("wWFgBvec", run[0]) >= 0:
		return s, c.fault("has "+table.Excerpt([]byte(run))+", which is not supported", "use the year, month and day")
	}
	return s, c.fault("has "+table.Excerpt([]byte(run))+", which is not a field", quoteIt)
}

func isLetter(b byte) bool { return b|0x20-'a' < 26 }

// uses reports whether some step passes a test.
func uses(steps []step, inOptional bool, test func(*step) bool) bool {
	for i := range steps {
		if test(&steps[i]) || inOptional && uses(steps[i].inner, true, test) {
			return true
		}
	}
	return false
}

// HasClock reports whether the pattern can hold a time of day.
func (p *Pattern) HasClock() bool {
	return uses(p.steps, true, func(s *step) bool { return s.field >= halfDay && s.field <= nanoOfDay })
}

// HasZone reports whether every text that matches has an offset or a zone.
func (p *Pattern) HasZone() bool {
	return uses(p.steps, false, func(s *step) bool { return s.field == offsetSeconds })
}

// MayHaveZone reports whether some text that matches has an offset or a zone.
func (p *Pattern) MayHaveZone() bool {
	return uses(p.steps, true, func(s *step) bool { return s.field == offsetSeconds })
}

// Unit returns the coarsest unit, from Millis on, that holds every match.
func (p *Pattern) Unit() table.Unit {
	finerThan := func(digits int) bool {
		return uses(p.steps, true, func(s *step) bool { return (s.field == nano || s.field == nanoOfDay) && s.most > digits })
	}
	switch {
	case finerThan(6):
		return table.Nanos
	case finerThan(3):
		return table.Micros
	}
	return table.Millis
}
