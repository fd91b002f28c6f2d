package parse

import (
	"cmp"
	"math"

	"rowmill/core/internal/table"
)

// TimeParser converts a TsFile's time column. It is for one goroutine.
type TimeParser struct {
	spec    TimeSpec
	sieve   sieve
	clock   clock
	counted bool // numbers count a unit, and gain shift digits as they are stored
	shift   int
	times   []int64
	// cells are those of a row: the time column's, each part's, and any time of day. They lie in text.
	cells     [][]byte
	text      []byte
	literal   bool // the time column's cell is a number with the decimal point
	rounded   int64
	surprised bool
}

// NewTime makes a TimeParser. Its error is a faulty pattern.
func NewTime(spec TimeSpec, c Conventions) (*TimeParser, error) {
	spec.Decimal = cmp.Or(spec.Decimal, c.Decimal)
	p := &TimeParser{spec: spec}
	p.sieve.setNulls(c.Null)
	p.clock.order = cmp.Or(spec.DateOrder, c.DateOrder)
	if err := p.clock.local.use(spec.Zone); err != nil {
		return nil, err
	}
	if unit, ok := unitOfEpoch(spec.Epoch); ok {
		p.counted, p.shift = true, placesOf(spec.Precision)-placesOf(unit)
	}
	if err := p.clock.usePattern(spec.Stated.Pattern); err != nil {
		return nil, forSetting(err, "time-pattern")
	}
	return p, nil
}

// Parse returns a time for each row, valid until the next call, and rejects the
// rows that have none. The columns may be typed, timeOfDay may be nil, and parts
// has a column for each of the settings' Parts.
//
// It is surprised by a value that might change ChooseTime's answer, unless the
// TimeSpec is Final. The times are then not to be used.
func (p *TimeParser) Parse(src, timeOfDay *table.Column, b *table.Batch, parts ...*table.Column) (times []int64, surprised bool) {
	p.times, p.surprised, p.rounded = resize(p.times, b.Rows), false, 0
	p.clock.begin()
	if isTime(src.Type) { // it is parsed already, and prints as ISO
		p.clock.pattern = nil
	}
	columns := append([]*table.Column{src}, parts...)
	if timeOfDay != nil {
		columns = append(columns, timeOfDay)
	}
	for _, r := range p.sieve.widen(p.runKernel(src, len(columns) == 1), src, b.Rows, false) {
		row := int(r)
		p.times[row], p.clock.local.row = 0, row
		if b.IsDropped(row) {
			continue
		}
		ticks, why := int64(0), notType
		if p.gather(columns, row) {
			ticks, why = p.convert(src.Type != table.Text || isLiteral(src, row))
		}
		p.times[row] = ticks
		if why != fits {
			p.surprise(why >= needsOrder || why == otherOrder || why == tooFine && p.spec.Stated.Precision == "")
			b.Reject(row, func() *table.Problem { return p.explain(trim(p.text), why) })
		}
	}
	p.spec.tally(b, p.spec.Name, p.rounded)
	return p.times, p.surprised
}

// Zoning returns what the last Parse met in the zone of times that name none.
func (p *TimeParser) Zoning() Zoning { return p.clock.local.zoning() }

func (p *TimeParser) surprise(surprising bool) {
	p.surprised = p.surprised || surprising && !p.spec.Final
}

// runKernel converts the common cells, and returns the rows of the others.
func (p *TimeParser) runKernel(src *table.Column, alone bool) []int32 {
	left := p.sieve.left[:0]
	plain := alone && p.clock.pattern == nil
	integers := plain && (p.counted && p.spec.Epoch != epoch1904 || p.spec.Epoch == rawEpoch)
	switch {
	case src.Type == table.Instant && alone:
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
	switch {
	case p.shift < 0:
		low, high = 0, 0
	case p.counted:
		factor = int64(powersOfTen[p.shift])
		low, high = low/factor, high/factor
		if p.spec.Epoch == "s" && p.spec.Stated.Epoch == "" {
			high = min(high, 1e10-1)
		}
		if !p.spec.Sure {
			low = 1e9
		}
	case p.spec.Sure || p.spec.Final:
		return left
	case len(p.times) > 0 && p.times[0] < 1e9:
		low, high = 1-1e9, 1e9-1
	default:
		low, high = 1e10, 1e13-1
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

// gather sets the cells of a row, and reports whether each has a value that needs one.
func (p *TimeParser) gather(columns []*table.Column, row int) bool {
	filled := true
	p.text, p.cells = p.text[:0], p.cells[:0]
	for i, column := range columns {
		optional := i > 0 && i <= len(p.spec.Stated.Parts) && p.spec.Stated.Parts[i-1] == OptionalClock
		start := len(p.text)
		p.text = p.appendValue(p.text, column, row)
		p.cells, filled = append(p.cells, p.text[start:]), filled && (optional || len(p.text) > start)
		p.text = append(p.text, ' ')
	}
	return filled
}

func (p *TimeParser) appendValue(dst []byte, src *table.Column, row int) []byte {
	if src.Type == table.Text {
		return append(dst, valueOf(src, row, p.sieve.nulls)...)
	}
	return src.AppendCell(dst, row)
}

// convert reads the cells. A literal number has the decimal point.
func (p *TimeParser) convert(literal bool) (int64, fault) {
	c, first := &p.clock, p.cells[0]
	p.literal = literal
	var why fault
	switch {
	case c.pattern != nil && c.pattern.HasClock():
		why = c.read(trim(p.text))
	case len(p.cells) > 1:
		why = p.readParts(first, p.cells[1:])
	case c.pattern == nil && p.spec.Epoch != calendarEpoch && p.spec.Epoch != sheetEpoch && isNumeric(first):
		return p.fromNumber(first)
	default:
		why = p.readDate(first)
	}
	if why != fits || !c.hasDate {
		return 0, max(why, notType)
	}
	p.surprise(!p.spec.Sure && p.spec.Epoch != "" && p.spec.Epoch != calendarEpoch && !isNumeric(first)) // dates may outnumber the numbers
	c.nano = p.coarsen(c.nano)
	return c.instant(p.spec.Precision)
}

func isNumeric(text []byte) bool {
	var n number
	return n.scanAs(text, "") != notType
}

// coarsen takes from some nanoseconds the digits that may go.
func (p *TimeParser) coarsen(nanos int64) int64 {
	if step := 1e9 / p.spec.Precision.PerSecond(); p.spec.Stated.Rounds() && nanos%step != 0 {
		p.rounded++
		return p.spec.Stated.coarsen(nanos, step) * step
	}
	return nanos
}

// readDate sets the clock from a date, which may have a time of day, and may be a number.
func (p *TimeParser) readDate(text []byte) fault {
	c := &p.clock
	if c.pattern != nil || !isNumeric(text) {
		return c.read(text)
	}
	if p.spec.Epoch == sheetEpoch {
		return p.readSheetDay(text)
	}
	if c.scanCompactNumber(text) {
		return c.read(text)
	}
	days, hour, ok := calendarDigits(text)
	if !ok || p.spec.Epoch != calendarEpoch {
		return needsUnit
	}
	c.moment, c.day = moment{reading: reading{nano: int64(hour) * 3600e9, hasDate: true, hasClock: len(text) == len("yyyyMMddHH")}}, days
	return fits
}

func (p *TimeParser) readSheetDay(text []byte) fault {
	const epochDay, march1900, year10000 = 25569, 61, 2958466 // before March 1900, spreadsheets count a day that never was
	var n number
	if why := p.scan(&n, text); why != fits {
		return why
	}
	seconds, nanos, ok := n.inSeconds(table.SecondsPerDay)
	day, clock := table.FloorDiv(seconds, table.SecondsPerDay)
	if !ok || day < march1900 || day >= year10000 || p.spec.Stated.Epoch == "" && (day < 1e4 || day >= 1e5) {
		return needsUnit
	}
	p.clock.moment, p.clock.day = moment{reading: reading{nano: clock*1e9 + nanos, hasDate: true, hasClock: n.decimal}}, day-epochDay
	return fits
}

func (c *clock) addTimeOfDay(text []byte) fault {
	var m moment
	s := scanner{text}
	isClock := m.scanClock(&s) && s.done() || m.scan(text) && !m.hasDate
	if !isClock || c.nano != 0 {
		return notType
	}
	c.nano, c.hasClock = m.nano, true
	if m.hasOffset {
		c.hasOffset, c.offset, c.zone = true, m.offset, m.zone
	}
	return fits
}

func (p *TimeParser) scan(n *number, text []byte) fault {
	if p.literal {
		return n.scanAs(text, point)
	}
	return n.scanAs(text, p.spec.Decimal)
}

func (p *TimeParser) fromNumber(text []byte) (int64, fault) {
	if p.spec.Epoch == "" {
		return 0, needsUnit
	}
	var n number
	if why := p.scan(&n, text); why != fits {
		return 0, why
	}
	if unit, long := longUnits[p.spec.Epoch]; long {
		seconds, nanos, ok := n.inSeconds(unit)
		if !ok {
			return 0, outOfRange
		}
		return ticksOf(seconds, p.coarsen(nanos), p.spec.Precision)
	}
	ticks, why := n.scaled(p.shift)
	if why == tooFine && p.counted && p.spec.Stated.Rounds() {
		p.rounded++
		ticks, why = p.spec.Stated.coarsened(&n, p.shift)
	}
	switch digits, _ := n.wholeDigits(); {
	case p.spec.Epoch == epoch1904:
		return ticks - seconds1904*p.spec.Precision.PerSecond(), why
	case why == tooFine && !p.counted, p.spec.Epoch == "s" && p.spec.Stated.Epoch == "" && digits > 10:
		return 0, needsUnit
	case p.spec.Sure:
	case p.counted:
		p.surprise(digits != 10)
	default:
		p.surprise(digits == 10 || digits > 13 && p.spec.Precision != unitOfDigits(digits))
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
		problem.Remedy = "correct it, or set --precision or --finer"
	case why == needsUnit:
		problem.Message += " like the others"
		problem.Remedy = "correct it, or give the unit of numbers with --epoch"
	case why == notType:
		problem.Remedy = "correct it, or set --time-pattern"
	}
	return problem
}
