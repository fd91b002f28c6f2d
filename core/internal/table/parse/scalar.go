package parse

import (
	"bytes"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// scalar is a value for a Column's Ints or Floats.
type scalar struct {
	int   int64
	float float64
}

// scalar converts a trimmed cell that is not empty. A literal has the decimal point.
func (p *Parser) scalar(text []byte, literal bool) (value scalar, why fault) {
	decimal := p.spec.Decimal
	if literal {
		decimal = point
	}
	switch t := p.spec.Type; {
	case t == table.Bool:
		value.int, why = p.boolean(text)
	case t.HasFloats():
		value.float, why = p.float(text, decimal)
	case isNumber(t):
		value.int, why = p.integer(text, decimal)
	default:
		value.int, why = p.time(text)
	}
	return value, why
}

// declaredBools has the other spellings of false, and of true.
var declaredBools = [2][]string{{"no", "n", "f", "off"}, {"yes", "y", "t", "on"}}

func (p *Parser) boolean(text []byte) (int64, fault) {
	if value, ok := plainBool(text); value {
		return 1, fits
	} else if ok {
		return 0, fits
	}
	if p.spec.Inferred {
		return 0, notType
	}
	for value, words := range declaredBools {
		for _, word := range words {
			if sameWord(text, word) || len(text) == 1 && int(text[0]) == '0'+value {
				return int64(value), fits
			}
		}
	}
	return 0, notType
}

// scanAs reads a number with the mark that a setting names. If it names none,
// only a number that needs none will do.
func (n *number) scanAs(text []byte, decimal string) fault {
	if n.scan(text, markOf(decimal)) {
		if decimal == "" && n.separator == ',' {
			return needsDecimal
		}
		return fits
	}
	if decimal == "" && n.scan(text, ',') {
		return needsDecimal
	}
	return notType
}

func (p *Parser) integer(text []byte, decimal string) (int64, fault) {
	var n number
	if why := n.scanAs(text, decimal); why != fits {
		return 0, why
	}
	if p.spec.Inferred && p.loses(&n, text, decimal, needsDouble.when(!p.spec.Bound)) {
		return 0, notType
	}
	v, why := n.scaled(0)
	switch {
	case why == tooFine:
		return 0, notWhole
	case v > p.limit || v < -p.limit-1 || v < -p.limit && p.limit == maxExactInt:
		return 0, outOfRange
	}
	return v, why
}

// loses reports whether a number needs what an inferred type lacks.
func (p *Parser) loses(n *number, text []byte, decimal string, lacking numberFacts) bool {
	return n.facts(text, markOf(decimal))&(needsText|lacking) != 0 || !p.spec.Shown && n.isListLike()
}

func (p *Parser) floatSize() int {
	if p.spec.Type == table.Float32 {
		return 32
	}
	return 64
}

func (p *Parser) float(text []byte, decimal string) (float64, fault) {
	var n number
	if why := n.scanAs(text, decimal); why != fits {
		if v, ok := nonFinite(text); ok && (!p.spec.Inferred || p.spec.Target.holdsNonFinite()) {
			return v, fits
		}
		return 0, why
	}
	if p.spec.Inferred && p.loses(&n, text, decimal, needsInt64) {
		return 0, notType
	}
	if v, ok := n.float(text, markOf(decimal), p.floatSize()); ok {
		return v, fits
	}
	return 0, outOfRange
}

func (p *Parser) time(text []byte) (int64, fault) {
	if p.spec.takesTicks() {
		if ticks, ok := Int(text); ok {
			return ticks, fits
		}
	}
	if why := p.readTime(text); why != fits {
		return 0, why
	}
	return p.timeValue()
}

func (p *Parser) readTime(text []byte) fault {
	c := &p.clock
	if why := c.read(text); why != fits {
		return why
	}
	if c.partial || !c.hasDate && c.nano == nanosPerDay {
		return notType
	}
	if p.spec.Inferred && !p.spec.Bound && (c.shortYear || c.unusual || !p.spec.Shown && c.isVersionLike() || !c.hasDate && c.isOddClock(text)) {
		return notType
	}
	return fits
}

// timeValue converts the moment that the clock has read.
func (p *Parser) timeValue() (int64, fault) {
	c, spec := &p.clock, &p.spec
	switch {
	case c.hasDate == (spec.Type == table.LocalTime), spec.Type == table.LocalTime && !c.hasClock:
		return 0, notType
	case spec.Inferred && c.reach() != 0 && c.reach()&spec.intolerable() != 0:
		return 0, outOfRange
	case spec.Type == table.Instant && spec.Unit == table.Unitless:
		return 0, needsUnit
	case spec.Type == table.Instant:
		return c.instant(spec.Unit)
	case spec.Type == table.Date && (c.nano != 0 && spec.Pattern == "" || c.hasClock && spec.Inferred):
		return 0, hasClock
	case spec.Type == table.Date:
		return c.day, fits
	case c.hasOffset:
		return 0, hasOffset
	}
	return ticksOf(c.day*table.SecondsPerDay, c.nano, spec.Unit)
}

// textFits checks a cell against a Guard, or as a char or a UUID.
func (p *Parser) textFits(cell []byte) bool {
	text := trim(cell)
	switch {
	case p.spec.Variant == variantChar:
		return utf8.RuneCount(cell) == 1
	case p.spec.Variant == variantUUID:
		return isUUID(cell)
	case len(text) == 0 || isAnyOf(text, p.sieve.nulls):
		return true
	}
	var n number
	return p.spec.Guard == NoGuard || p.spec.Guard == AnyNumber && n.scanAs(text, "") == notType
}

func isUUID(text []byte) bool {
	const shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
	if len(text) != len(shape) || bytes.Count(text, []byte{'-'}) != 4 {
		return false
	}
	for i, b := range text {
		if isHex := isDigit(b) || b|0x20-'a' < 6; isHex != (shape[i] == 'x') {
			return false
		}
	}
	return true
}
