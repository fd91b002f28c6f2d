package expr

import (
	"sync"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

type clockForm uint8

const (
	noClock          clockForm = iota
	isoClock                   // HH:mm[:ss[.fraction]]
	lenientClock               // H:m:s[.fraction]
	basicClock                 // HHmmss
	basicMillisClock           // HHmmss.SSS
)

type offsetForm uint8

const (
	noOffset offsetForm = iota
	onlyZ
	optionalOffset
	requiredOffset
)

// isoForm is one of GeoMesa's named date formats. All take T and Z in any case.
type isoForm struct {
	shape      string // for people
	basic      bool   // the date has no dashes
	clock      clockForm
	offset     offsetForm
	hourOffset bool // the offset's minutes are optional
	region     bool // a zone's name may follow the offset
}

// isSmart says that February 30 is the month's last day, and 24:00 midnight.
func (f *isoForm) isSmart() bool { return f.clock > isoClock }

// moment is the fields of a date as they were written.
type moment struct{ year, month, day, hour, minute, second, nanos, offset int }

// kinds returns the kinds of time that the form can hold.
func (f *isoForm) kinds() kind {
	switch {
	case f.clock == noClock:
		return kindDay
	case f.offset == noOffset:
		return kindWall
	case f.offset == requiredOffset:
		return kindDate
	}
	return kindDate | kindWall
}

// parse leaves the usual spelling, with seconds and at most a Z, to the reader
// of columns. The rest is where Java's forms differ from it and from each other.
func (f *isoForm) parse(iso *parse.ISOReader, text []byte) (value, bool) {
	if t, ok := iso.Read(text); ok && t.HasSeconds && text[10] == 'T' && !f.basic && f.clock != noClock {
		millis := t.Days*millisPerDay + t.Nano/nanosPerMilli
		switch last := text[len(text)-1]; {
		case !t.HasOffset && f.offset != requiredOffset:
			return wholeOf(kindWall, millis), true
		case last == 'Z' && f.offset != noOffset:
			return wholeOf(kindDate, millis), true
		}
	}
	return f.parseAsJava(text)
}

func (f *isoForm) parseAsJava(text []byte) (value, bool) {
	var t moment
	s := dateScanner{text: text}
	s.date(&t, f.basic)
	s.clock(&t, f.clock)
	k := kindDate
	switch {
	case f.offset == noOffset, s.at == len(text) && f.offset != requiredOffset:
		k = kindWall
	case s.letter('z'):
		s.region(f.region)
	case f.offset != onlyZ:
		t.offset = s.offset(f)
		s.region(f.region)
	}
	if s.bad || s.at != len(text) {
		return value{}, false
	}
	if f.clock == noClock {
		t.offset, k = 0, kindDay
	}
	millis, ok := t.resolve(f.isSmart())
	return wholeOf(k, millis), ok
}

func (t *moment) resolve(smart bool) (int64, bool) {
	endOfDay := smart && t.hour == 24 && t.minute|t.second|t.nanos/nanosPerMilli == 0
	if t.month < 1 || t.month > 12 || t.day < 1 || t.day > 31 || t.hour > 23 && !endOfDay || t.minute > 59 || t.second > 59 {
		return 0, false
	}
	days := table.DaysFromCivil(t.year, t.month, t.day)
	if t.day > 28 {
		if last := table.DaysFromCivil(t.year+t.month/12, t.month%12+1, 1) - 1; days > last {
			days = last
			if !smart {
				return 0, false
			}
		}
	}
	seconds := t.hour*3600 + t.minute*60 + t.second - t.offset
	return days*millisPerDay + int64(seconds)*1000 + int64(t.nanos/nanosPerMilli), true
}

// dateScanner reads fields, and remembers if one was missing.
type dateScanner struct {
	text []byte
	at   int
	bad  bool
}

func (s *dateScanner) take(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

func (s *dateScanner) letter(lower byte) bool { return s.take(lower-0x20) || s.take(lower) }

func (s *dateScanner) need(found bool) { s.bad = s.bad || !found }

func (s *dateScanner) digits(least, most int) (n int) {
	text, at := s.text, s.at
	for end := min(at+most, len(text)); at < end && isDigit(text[at]); at++ {
		n = n*10 + int(text[at]-'0')
	}
	s.need(at-s.at >= least)
	s.at = at
	return n
}

// after reads a field that follows a separator.
func (s *dateScanner) after(separator byte, least, most int) int {
	s.need(s.take(separator))
	return s.digits(least, most)
}

func (s *dateScanner) date(t *moment, basic bool) {
	const mostYearDigits = 8 // more would overflow the milliseconds
	switch {
	case basic:
		t.year, t.month, t.day = s.digits(4, 4), s.digits(2, 2), s.digits(2, 2)
		return
	case s.take('+'):
		t.year = s.digits(5, mostYearDigits)
	case s.take('-'):
		t.year = -s.digits(4, mostYearDigits)
		s.need(t.year != 0)
	default:
		t.year = s.digits(4, 4)
	}
	t.month, t.day = s.after('-', 2, 2), s.after('-', 2, 2)
}

func (s *dateScanner) clock(t *moment, form clockForm) {
	if form == noClock {
		return
	}
	s.need(s.letter('t'))
	switch form {
	case lenientClock:
		t.hour, t.minute, t.second, t.nanos = s.digits(1, 9), s.after(':', 1, 9), s.after(':', 1, 9), s.fraction()
	case isoClock:
		t.hour, t.minute = s.digits(2, 2), s.after(':', 2, 2)
		if s.take(':') {
			t.second, t.nanos = s.digits(2, 2), s.fraction()
		}
	default:
		t.hour, t.minute, t.second = s.digits(2, 2), s.digits(2, 2), s.digits(2, 2)
		if form == basicMillisClock {
			t.nanos = s.after('.', 3, 3) * nanosPerMilli
		}
	}
}

// fraction reads an optional point and up to nine digits, as nanoseconds.
func (s *dateScanner) fraction() int {
	if !s.take('.') {
		return 0
	}
	start := s.at
	n := s.digits(0, 9)
	return n * nanosPerDigit[s.at-start]
}

var nanosPerDigit = [...]int{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// offset reads +HH:mm[:ss] as seconds. Only a basic date with no time has it
// without colons.
func (s *dateScanner) offset(f *isoForm) int {
	sign := 1
	if !s.take('+') {
		sign = -1
		s.need(s.take('-'))
	}
	seconds, parts := s.digits(2, 2)*3600, 0
	for _, unit := range [...]int{60, 1} {
		if colons := !f.basic || f.clock != noClock; colons && !s.take(':') || !colons && s.at == len(s.text) {
			break
		}
		n := s.digits(2, 2)
		s.need(n < 60)
		seconds, parts = seconds+n*unit, parts+1
	}
	s.need(parts > 0 || f.hourOffset)
	s.need(seconds <= 18*3600 || f.clock == noClock && seconds < 24*3600)
	return sign * seconds
}

// knownZones saves loading a zone for every row.
var knownZones sync.Map

// region reads a zone in brackets. It must exist, but the offset decides.
func (s *dateScanner) region(allowed bool) {
	if !allowed || !s.take('[') {
		return
	}
	end := len(s.text) - 1
	s.need(s.text[end] == ']' && end > s.at)
	if s.bad {
		return
	}
	name := string(s.text[s.at:end])
	if _, known := knownZones.Load(name); !known {
		if _, err := parse.LoadZone(name); err != nil {
			s.bad = true
			return
		}
		knownZones.Store(name, true)
	}
	s.at = len(s.text)
}
