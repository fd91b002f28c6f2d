package expr

import (
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
	"rowmill/core/internal/table/parse"
)

const notDate = "is not a date"

func dateFunctions() []definition {
	const day, noon = "2026-03-04T00:00:00.000Z", "2026-03-04T12:30:00.000Z"
	return []definition{
		{names: "date", params: "pattern, text", summary: "Reads a date by a Java DateTimeFormatter pattern, which must be a quoted string.",
			example: "date('d MMM yyyy HH:mm', '4 Mar 2026 12:30')", result: noon, takesText: everyArgument, bind: bindDate},
		isoFunction("dateTime datetime", "2026-03-04T14:30:00+02:00", noon,
			&isoForm{shape: "yyyy-MM-ddTH:m:s[.fraction][offset]", clock: lenientClock, offset: optionalOffset, hourOffset: true}),
		isoFunction("dateHourMinuteSecondMillis", "2026-03-04T12:30:00.000", noon,
			&isoForm{shape: "yyyy-MM-ddTH:m:s[.fraction][Z]", clock: lenientClock, offset: onlyZ}),
		isoFunction("basicDateTime isodatetime", "20260304T123000.000Z", noon,
			&isoForm{shape: "yyyyMMddTHHmmss.SSS[offset]", basic: true, clock: basicMillisClock, offset: optionalOffset}),
		isoFunction("basicDateTimeNoMillis", "20260304T123000Z", noon,
			&isoForm{shape: "yyyyMMddTHHmmss[offset]", basic: true, clock: basicClock, offset: optionalOffset}),
		isoFunction("basicIsoDate basicDate isodate", "20260304", day,
			&isoForm{shape: "yyyyMMdd[offset]", basic: true, offset: optionalOffset, hourOffset: true}),
		isoFunction("isoDate", "2026-03-04+05:00", day, &isoForm{shape: "yyyy-MM-dd[offset]", offset: optionalOffset}),
		isoFunction("isoLocalDate", "2026-03-04", day, isoLocalDate),
		isoFunction("isoLocalDateTime", "2026-03-04T12:30", noon, &isoForm{shape: "yyyy-MM-ddTHH:mm[:ss[.fraction]]", clock: isoClock}),
		isoFunction("isoOffsetDateTime", "2026-03-04T14:30+02", noon,
			&isoForm{shape: "yyyy-MM-ddTHH:mm[:ss[.fraction]]offset", clock: isoClock, offset: requiredOffset, hourOffset: true}),
		isoFunction("isoDateTime", "2026-03-04T13:30+01:00[Europe/Oslo]", noon, isoDateTime),
		{names: "millisToDate", params: "number", summary: "The date of milliseconds since 1970. Text fails.",
			example: "millisToDate(1772627400000L)", result: noon, gives: kindDate, operation: sinceEpoch(1)},
		{names: "secsToDate", params: "number", summary: "The date of whole seconds since 1970. Text fails.",
			example: "secsToDate(1772627400)", result: noon, gives: kindDate, operation: sinceEpoch(1000)},
		{names: "dateToMillis", params: "date", summary: "Milliseconds since 1970, as a long.",
			example: "dateToMillis(isoDate('1970-01-02'))", result: "86400000", gives: kindLong, operation: unary(dateToMillis)},
		{names: "dateToString", params: "pattern, date", summary: "Prints a date in UTC by a quoted pattern. Null fails.",
			example: "dateToString('dd.MM.yy', isoDate('2026-03-04'))", result: "04.03.26", gives: kindText, bind: bindDateToString},
		{names: "now", summary: "The time at which the conversion began.", example: "now()", gives: kindDate, impure: true, bind: bindNow},
	}
}

var (
	isoLocalDate = &isoForm{shape: "yyyy-MM-dd"}
	isoDateTime  = &isoForm{shape: "yyyy-MM-ddTHH:mm[:ss[.fraction]][offset[[zone]]]", clock: isoClock, offset: optionalOffset, region: true}
)

func isoFunction(names, argument, result string, form *isoForm) definition {
	summary := "Reads " + form.shape + "."
	if form.clock == noClock && form.offset != noOffset {
		summary += " The offset is ignored."
	}
	if form.isSmart() {
		summary += " Smart."
	}
	name, _, _ := strings.Cut(names, " ")
	return definition{
		names: names, params: "text", summary: summary, example: name + "('" + argument + "')", result: result,
		takesText: everyArgument, operation: form.reader("is not a date of the form " + form.shape),
		bind: func(k call) *mistake {
			k.shape.kinds = k.c.timeKinds(form.kinds())
			if !form.basic && form.clock != noClock && form.offset != noOffset {
				k.useInstantLane()
			}
			return nil
		},
	}
}

func (f *isoForm) reader(reason string) operation {
	return unary(func(m *machine, v value) value {
		if v.kind == kindText {
			if t, ok := f.parse(&m.iso, m.bytes(v)); ok {
				return m.timeRead(t)
			}
		}
		return m.fail(v, reason)
	})
}

// readISODate reads a text that is an ISO date, with or without a time.
func readISODate(m *machine, v value) value {
	for _, form := range [...]*isoForm{isoDateTime, isoLocalDate} {
		if t, ok := form.parse(&m.iso, m.bytes(v)); ok {
			return m.timeRead(t)
		}
	}
	return m.fail(v, "is not an ISO 8601 date")
}

// timeKinds returns the kinds that a parser gives. For GeoMesa every time is an instant.
func (c *compiler) timeKinds(written kind) kind {
	if c.plain {
		return written
	}
	return kindDate
}

// timeRead returns what a parser has read. For GeoMesa it is in UTC unless it has an offset.
func (m *machine) timeRead(t value) value {
	if m.plain {
		return t
	}
	return wholeOf(kindDate, t.whole())
}

// instant gives a time its zone, if it has none.
func (m *machine) instant(t value) value {
	if t.kind != kindDate {
		seconds, _ := table.FloorDiv(t.whole(), 1000)
		t.kind, t.bits = kindDate, uint64(t.whole()-1000*m.zone.Offset(seconds))
	}
	return t
}

// readTime reads a text that is compared with a time, or with a time of day.
func (m *machine) readTime(v value, clock bool) value {
	t, ok := parse.ReadMoment(trimControls(m.bytes(v)), m.conventions.DateOrder)
	switch {
	case clock && (!ok || t.HasDate):
		return m.fail(v, "is not a time of day")
	case !clock && (!ok || !t.HasDate):
		return m.fail(v, "is not a date, or not one whose day and month can be told apart")
	}
	read := value{kind: kindWall, extra: uint32(t.Nano % nanosPerMilli)}
	t.Nano -= int64(read.extra)
	millis, _ := t.Ticks(table.Millis, nil)
	read.bits = uint64(millis)
	if clock {
		read.kind = kindClock
	} else if t.HasOffset {
		read.kind = kindDate
	}
	return read
}

func (k call) datePattern() (*javatime.Pattern, string, *mistake) {
	source, bad := k.text(0, "")
	if bad != nil {
		return nil, "", bad
	}
	pattern, err := javatime.Compile(source)
	if err != nil {
		problem := table.AsProblem(err, table.BadSetting)
		return nil, "", k.mistake(0, source, problem.Remedy, "%s", problem.Message)
	}
	return pattern, source, nil
}

func bindDate(k call) *mistake {
	pattern, source, err := k.datePattern()
	if err != nil {
		return err
	}
	kinds := kindWall
	switch {
	case !pattern.HasClock():
		kinds = kindDay
	case pattern.HasZone():
		kinds = kindDate
	case pattern.MayHaveZone():
		kinds = kindDate | kindWall
	}
	k.args, k.shape.kinds = k.args[1:], k.c.timeKinds(kinds)
	reason := "is not a date of the form " + source
	k.operation = unary(func(m *machine, v value) value {
		if v.kind != kindText {
			return m.fail(v, reason)
		}
		p, ok := pattern.Parse(m.bytes(v))
		if !ok || !p.HasDate {
			return m.fail(v, reason)
		}
		t := value{kind: kinds}
		if kinds == kindDate|kindWall {
			t.kind = kindWall
		}
		millis := p.Days * millisPerDay
		if p.HasTime { // without one, Java drops the offset too
			millis += p.NanoOfDay/nanosPerMilli - int64(p.OffsetSeconds)*1000
		}
		if p.HasTime && p.HasOffset {
			t.kind = kindDate
		}
		t.bits = uint64(millis)
		return m.timeRead(t)
	})
	return nil
}

func bindDateToString(k call) *mistake {
	pattern, _, err := k.datePattern()
	if err != nil {
		return err
	}
	showsZone := pattern.MayHaveZone()
	k.operation = takingNull(func(m *machine, args []value) value {
		t := m.timeArgument(args[1])
		if t.is(kindFault) {
			return t
		}
		if showsZone {
			t = m.instant(t)
		}
		return m.made(kindText, pattern.AppendFormat(m.text, t.whole()))
	})
	return nil
}

// timeArgument returns a time, or why the value is none.
func (m *machine) timeArgument(v value) value {
	switch {
	case v.is(kindTime):
		return v
	case m.isBlank(v):
		return missing
	case m.plain && v.kind == kindText:
		return m.readTime(v, false)
	}
	return m.fail(v, notDate)
}

func bindNow(k call) *mistake {
	now := wholeOf(kindDate, k.c.env.Now.UnixMilli())
	k.operation = takingNull(func(*machine, []value) value { return now })
	return nil
}

func sinceEpoch(millisPerTick int64) operation {
	return unary(func(m *machine, v value) value {
		if !v.is(kindNumber) {
			return m.fail(v, "is not of a number type: cast text with ::long")
		}
		return wholeOf(kindDate, toLong(m, v).whole()*millisPerTick)
	})
}

func dateToMillis(m *machine, v value) value {
	t := m.timeArgument(v)
	if t.is(kindFault) {
		return t
	}
	return wholeOf(kindLong, m.instant(t).whole())
}
