package parse

import (
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// Observe adds the rows that are not dropped. A typed column counts as it prints.
func (e *Evidence) Observe(src *table.Column, b *table.Batch, c Conventions) {
	if src.Type == table.Instant && src.Unit == table.Unitless {
		e.Seen |= sawTicks
		return
	}
	o := observer{Evidence: e, commaStated: c.Decimal == comma, pointStated: c.Decimal == point}
	var printed []byte
	plain := !o.commaStated && !anyLooksTyped(c.Null)
	for row := range b.Rows {
		var text []byte
		switch {
		case b.IsDropped(row):
		case src.Type == table.Text:
			text = src.Bytes(row)
			if plain && !src.IsNull(row) && (c.Cells || !isString(src, row)) && o.observePlain(text, isLiteral(src, row)) {
				continue
			}
			text = valueOf(src, row, c.Null)
		default:
			printed = src.AppendCell(printed[:0], row)
			text = printed
		}
		if len(text) != 0 {
			o.certain = src.Type != table.Text || isLiteral(src, row)
			o.observe(text, !c.Cells && isString(src, row))
		}
	}
}

type observer struct {
	*Evidence
	commaStated, pointStated bool
	certain                  bool // the cell is a number of a format that has only the decimal point
	iso                      isoReader
	moment                   moment
}

func (o *observer) observe(text []byte, quoted bool) {
	if len(text) == len(slashN) && string(text) == slashN {
		o.Seen |= sawSlashN
		return
	}
	o.Counts[values]++
	if o.iso.scan(&o.moment, text) {
		o.observeMoment(text)
		return
	}
	if (text[0] <= '9' || text[0] == minusSign[0]) && o.observeNumber(text) {
		o.Seen |= sawQuoted.when(quoted)
		return
	}
	if _, ok := nonFinite(text); ok {
		o.Counts[nonFinites]++
		o.Seen |= sawQuoted.when(quoted)
		return
	}
	if _, ok := plainBool(text); ok {
		o.Counts[booleans]++
		o.Seen |= sawQuotedBool.when(quoted)
	} else if mayBeMoment(text) && o.moment.scan(text) {
		o.observeMoment(text)
		return
	} else {
		o.observeOdd(text)
	}
	if o.Seen&sawProse == 0 {
		o.observeWord(text)
	}
}

// mayBeMoment spares most prose the reading of dates, which start with a digit,
// a sign or the name of a month or a day.
func mayBeMoment(text []byte) bool {
	if len(text) < 3 || !isLetter(text[0]) {
		return text[0] <= '9' || text[0] >= 0xE4 && isDigit(text[len(text)-1]) // 下午 2:30
	}
	return slices.Contains(nameStarts, uint32(text[0]|0x20)<<16|uint32(text[1]|0x20)<<8|uint32(text[2]|0x20))
}

var nameStarts = func() (starts []uint32) {
	for _, name := range slices.Concat(javatime.MonthNames, javatime.WeekdayNames) {
		starts = append(starts, uint32(name[0]|0x20)<<16|uint32(name[1])<<8|uint32(name[2]))
	}
	return starts
}()

func plainBool(text []byte) (value, ok bool) {
	value = sameWord(text, "true")
	return value, value || sameWord(text, "false")
}

func (o *observer) observeMoment(text []byte) {
	m := &o.moment
	o.Seen, o.Words = o.Seen|sawProse, nil
	switch {
	case m.nano%1e3 != 0:
		o.ClockPlaces = 9
	case m.nano%1e6 != 0:
		o.ClockPlaces = max(o.ClockPlaces, 6)
	case m.nano%1e9 != 0:
		o.ClockPlaces = max(o.ClockPlaces, 3)
	}
	if !m.hasDate {
		o.Counts[clocks]++
		o.Seen |= sawOddClock.when(m.isOddClock(text))
		return
	}
	o.Counts[dates]++
	if m.isVersionLike() {
		o.Counts[versionLikes]++
	}
	switch {
	case !m.valid[0]:
		o.Counts[onlyMonthFirst]++
	case !m.valid[1]:
		o.Counts[onlyDayFirst]++
	case m.readsTwoWays():
		o.TwoWayDate = lowest(o.TwoWayDate, text)
		o.Seen |= sawUndottedDate.when(!m.dotted)
	}
	o.Seen |= m.reach() | sawClock.when(m.hasClock) | sawDaytime.when(m.nano != 0) | sawLocal.when(!m.hasOffset) | sawOffset.when(m.hasOffset) |
		sawUnusual.when(m.unusual) | sawShortYear.when(m.shortYear) | sawMaybeYearFirst.when(m.maybeYearFirst) |
		sawSurelyYearLast.when(m.shortYear && !m.maybeYearFirst)
}

// reach notes a date that, in either order, is too far for some type.
func (m *moment) reach() sightings {
	first, last := min(m.days[0], m.days[1]), max(m.days[0], m.days[1])
	return sawPastNanos.when(first < firstNanoDay || last > lastNanoDay) | sawAncient.when(first < firstTsFileDay)
}

func (s sightings) when(seen bool) sightings {
	if seen {
		return s
	}
	return 0
}
