package parse

import (
	"cmp"
	"math"

	"rowmill/core/internal/table"
)

// TimeParser converts a TsFile's time column. It is for one goroutine.
type TimeParser struct {
	spec      TimeSpec
	sieve     sieve
	clock     clock
	counted   bool // numbers count a unit, and gain shift digits as they are stored
	shift     int
	times     []int64
	text      []byte // a typed cell, printed
	surprised bool
}

// NewTime makes a TimeParser. Its error is a faulty pattern.
func NewTime(spec TimeSpec, c Conventions) (*TimeParser, error) {
	spec.Decimal = cmp.Or(spec.Decimal, c.Decimal)
	p := &TimeParser{spec: spec}
	p.sieve.setNulls(c.Null)
	p.clock.order = cmp.Or(spec.DateOrder, c.DateOrder)
	if spec.Local {
		p.clock.local.Location = c.Zone
	}
	if unit, ok := table.ParseUnit(spec.Epoch); ok {
		p.counted, p.shift = true, placesOf(spec.Precision)-placesOf(unit)
	}
	if err := p.clock.usePattern(spec.Stated.Pattern); err != nil {
		return nil, forSetting(err, "time-pattern")
	}
	return p, nil
}

// Parse returns a time for each row, valid until the next call, and rejects the
// rows that have none. The columns may be typed, and timeOfDay may be nil.
//
// It is surprised by a value that might change ChooseTime's answer, unless the
// TimeSpec is Final. The times are then not to be used.
func (p *TimeParser) Parse(src, timeOfDay *table.Column, b *table.Batch) (times []int64, surprised bool) {
	p.times, p.surprised = resize(p.times, b.Rows), false
	if isTime(src.Type) { // it is parsed already, and prints as ISO
		p.clock.pattern = nil
	}
	for _, r := range p.sieve.widen(p.runKernel(src, timeOfDay), src, b.Rows, false) {
		row := int(r)
		p.times[row] = 0
		if b.IsDropped(row) {
			continue
		}
		text, dateLength := p.textOf(src, timeOfDay, row)
		ticks, why := int64(0), notType
		if dateLength != 0 && (timeOfDay == nil || len(text) > dateLength+1) {
			ticks, why = p.convert(text, dateLength, src.Type)
		}
		p.times[row] = ticks
		if why != fits {
			p.surprise(why >= needsOrder || why == otherOrder || why == tooFine && p.spec.Stated.Precision == "")
			b.Reject(row, func() *table.Problem { return p.explain(trim(text), why) })
		}
	}
	return p.times, p.surprised
}

func (p *TimeParser) surprise(surprising bool) {
	p.surprised = p.surprised || surprising && !p.spec.Final
}

// runKernel converts the common cells, and returns the rows of the others.
func (p *TimeParser) runKernel(src, timeOfDay *table.Column) []int32 {
	left := p.sieve.left[:0]
	plain := timeOfDay == nil && p.clock.pattern == nil
	integers := plain && (p.counted || p.spec.Epoch == rawEpoch)
	switch {
	case src.Type == table.Instant && timeOfDay == nil:
		return p.rescale(src, left)
	case src.Type == table.Text && integers:
		return p.scale(fastInts(p.times, left, src.Data, src.Spans, math.MaxInt64))
	case (src.Type == table.Int32 || src.Type == table.Int64) && integers:
		copy(p.times, src.Ints)
		return p.scale(left)
	case src.Type == table.Text && plain:
		return p.clock.fastInstants(p.times, left, src.Data, src.Spans, p.spec.Precision)
	}
	for row := range p.times {
		left = append(left, int32(row))
	}
	return left
}

// rescale converts instants to the precision. It never leaves a Unitless one.
func (p *TimeParser) rescale(src *table.Column, left []int32) []int32 {
	copy(p.times, src.Ints)
	if src.Unit == p.spec.Precision || src.Unit == table.Unitless {
		return left
	}
	for row, ticks := range p.times {
		seconds, fraction := table.FloorDiv(ticks, src.Unit.PerSecond())
		var why fault
		p.times[row], why = ticksOf(seconds, fraction*(1e9/src.Unit.PerSecond()), p.spec.Precision)
		if why != fits {
			left = append(left, int32(row))
		}
	}
	return left
}

// scale turns the integers in times into ticks, but for the rows already left.
// It adds to those the integers that need a second look.
func (p *TimeParser) scale(left []int32) []int32 {
	factor, low, high := int64(1), int64(math.MinInt64), int64(math.MaxInt64)
	stated := p.spec.Stated.Epoch != ""
	switch {
	case p.shift < 0:
		low, high = 0, 0
	case p.counted:
		factor = int64(powersOfTen[p.shift])
		low, high = low/factor, high/factor
		if !stated {
			low, high = 1e9, min(high, 1e10-1)
		}
	case stated || p.spec.Final:
		return left
	case len(p.times) > 0 && p.times[0] < 1e9:
		low, high = 1-1e9, 1e9-1
	default:
		low, high = 1e10, 1e15-1
	}
	all := p.sieve.all[:0]
	p.sieve.all = left // the two lists trade their memory
	for row, v := range p.times {
		if len(left) > 0 && int(left[0]) == row {
			all, left = append(all, left[0]), left[1:]
		} else if p.times[row] = v * factor; v < low || v > high {
			all = append(all, int32(row))
		}
	}
	return all
}

// textOf returns a row's time as text. With a second column that is the date,
// of the given length, a space and the time of day.
func (p *TimeParser) textOf(src, timeOfDay *table.Column, row int) (text []byte, dateLength int) {
	p.text = p.appendValue(p.text[:0], src, row)
	dateLength = len(p.text)
	if timeOfDay != nil {
		p.text = p.appendValue(append(p.text, ' '), timeOfDay, row)
	}
	return p.text, dateLength
}

func (p *TimeParser) appendValue(dst []byte, src *table.Column, row int) []byte {
	if src.Type == table.Text {
		return append(dst, valueOf(src, row, p.sieve.nulls)...)
	}
	return src.AppendCell(dst, row)
}

func (p *TimeParser) convert(text []byte, dateLength int, from table.Type) (int64, fault) {
	c := &p.clock
	var n number
	var why fault
	switch {
	case c.pattern != nil && c.pattern.HasClock():
		why = c.read(text)
	case dateLength < len(text):
		why = p.readPair(text[:dateLength], text[dateLength+1:])
	case c.pattern != nil || n.scanAs(text, "") == notType:
		why = c.read(text)
	case p.spec.Epoch != compactEpoch:
		return p.fromNumber(text, from)
	case c.scanCompactNumber(text):
		why = c.read(text)
	default:
		return 0, needsUnit
	}
	if why != fits || !c.hasDate {
		return 0, max(why, notType)
	}
	p.surprise(p.spec.Epoch != p.spec.Stated.Epoch && p.spec.Epoch != compactEpoch) // dates may outnumber the numbers
	return c.instant(p.spec.Precision)
}

func (p *TimeParser) readPair(date, timeOfDay []byte) fault {
	c := &p.clock
	if why := c.read(date); why != fits {
		return why
	}
	var m moment
	if !m.scan(timeOfDay) || m.hasDate || c.nano != 0 {
		return notType
	}
	c.nano = m.nano
	if m.hasOffset {
		c.hasOffset, c.offset, c.zone = true, m.offset, m.zone
	}
	return fits
}

func (p *TimeParser) fromNumber(text []byte, from table.Type) (int64, fault) {
	decimal := p.spec.Decimal
	if from != table.Text {
		decimal = point
	}
	if p.spec.Epoch == "" {
		return 0, needsUnit
	}
	var n number
	if why := n.scanAs(text, decimal); why != fits {
		return 0, why
	}
	ticks, why := n.scaled(p.shift)
	digits, _ := n.wholeDigits()
	switch {
	case why == tooFine && !p.counted:
		return 0, needsUnit
	case p.spec.Stated.Epoch != "":
	case p.counted && digits > 10:
		return 0, needsUnit
	case p.counted:
		p.surprise(digits != 10)
	default:
		p.surprise(digits == 10 || digits == 16 && p.spec.Precision != table.Micros || digits == 19 && p.spec.Precision != table.Nanos)
	}
	return ticks, why
}

func (p *TimeParser) explain(text []byte, why fault) *table.Problem {
	kind := "a time"
	if why == tooFine || why == outOfRange {
		kind += " in " + unitWords[p.spec.Precision]
	}
	problem := why.explain(text, p.spec.Name, kind, p.spec.Stated.Pattern)
	switch {
	case len(text) == 0:
		problem.Message, problem.Remedy = "the row has no time", "give it one"
	case why == tooFine || why == outOfRange:
		problem.Remedy = "correct it, or set --precision"
	case why == needsUnit:
		problem.Message += " like the others"
		problem.Remedy = "correct it, or give the unit of numbers with --epoch"
	case why == notType:
		problem.Remedy = "correct it, or set --time-pattern"
	}
	return problem
}
