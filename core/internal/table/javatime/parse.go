package javatime

import "time"

// Parsed is what a text says of a time.
type Parsed struct {
	Days      int64 // since 1970-01-01
	NanoOfDay int64
	HasDate   bool
	HasTime   bool
	HasOffset bool
	// Altered says that Java's answer is not all that the text said: a day was
	// moved back to its month's last, or clock fields made no time of day.
	Altered bool
	// OffsetSeconds is east of UTC. A named zone is resolved to its offset.
	OffsetSeconds int32
}

// fields holds the values read so far.
type fields struct {
	set    uint32
	values [fieldCount]int64
	zone   *time.Location
}

func (f *fields) has(which field) bool { return f.set>>which&1 != 0 }

// put fails if the field already has another value.
func (f *fields) put(which field, value int64) bool {
	if f.has(which) {
		return f.values[which] == value
	}
	f.set |= 1 << which
	f.values[which] = value
	return true
}

// Parse reads a text that matches the whole pattern.
func (p *Pattern) Parse(text []byte) (Parsed, bool) {
	var f fields
	if rest, ok := f.read(p.steps, text); !ok || len(rest) != 0 {
		return Parsed{}, false
	}
	return f.resolve()
}

func (f *fields) read(steps []step, text []byte) ([]byte, bool) {
	for i := range steps {
		s, ok := &steps[i], false
		switch {
		case s.kind == literal:
			text, ok = cut(text, s.text)
		case s.pad > 0:
			text, ok = f.readPadded(s, text)
		default:
			text, ok = f.readStep(s, text)
		}
		if !ok {
			return nil, false
		}
	}
	return text, true
}

func cut(text []byte, prefix string) ([]byte, bool) {
	if len(text) < len(prefix) {
		return text, false
	}
	for i := range len(prefix) {
		if text[i] != prefix[i] {
			return text, false
		}
	}
	return text[len(prefix):], true
}

func (f *fields) readPadded(s *step, text []byte) ([]byte, bool) {
	if len(text) < s.pad {
		return nil, false
	}
	cell := text[:s.pad]
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	rest, ok := f.readStep(s, cell)
	return text[s.pad:], ok && len(rest) == 0
}

func (f *fields) readStep(s *step, text []byte) (rest []byte, ok bool) {
	var value int64
	switch s.kind {
	case optional:
		before := *f
		if rest, ok = f.read(s.inner, text); ok {
			return rest, true
		}
		*f = before
		return text, true
	case zoneName:
		f.zone, rest = CutZone(text)
		return rest, f.zone != nil
	case name:
		value, rest, ok = s.readName(text)
	case offset:
		value, rest, ok = s.readOffset(text)
	case gmtOffset:
		value, rest, ok = s.readGMT(text)
	default:
		value, rest, ok = s.readNumber(text)
	}
	return rest, ok && f.put(s.field, value)
}

func (s *step) readName(text []byte) (int64, []byte, bool) {
	for i := len(s.names) - 1; i >= 0; i-- {
		if rest, ok := cut(text, s.names[i]); ok {
			return ranges[s.field][0] + int64(i), rest, true
		}
	}
	return 0, nil, false
}

func (s *step) readNumber(text []byte) (value int64, rest []byte, ok bool) {
	var sign byte
	if len(text) > 0 && (text[0] == '-' && s.sign != unsigned || text[0] == '+' && s.sign == plusIfWide) {
		sign, text = text[0], text[1:]
	}
	n := 0
	for n < len(text) && n < s.most+s.reserved && text[n]-'0' <= 9 {
		n++
	}
	if n < s.least {
		return 0, nil, false
	}
	n = max(s.least, n-s.reserved)
	for _, digit := range text[:n] {
		value = min(value*10+int64(digit-'0'), 1e17) // past every field's range
	}
	switch {
	case s.kind == shortYear:
		value += 2000
	case s.kind == fraction:
		value *= powersOfTen[9-n]
	case sign == '-':
		return -value, text[n:], value != 0
	}
	return value, text[n:], s.sign != plusIfWide || (sign == '+') == (n > s.least)
}

// offsetPart reads two digits up to 59, after a colon if one is wanted.
func offsetPart(text []byte, colon bool) (int64, []byte, bool) {
	rest, ok := text, true
	if colon {
		rest, ok = cut(text, ":")
	}
	if !ok || len(rest) < 2 || rest[0]-'0' > 5 || rest[1]-'0' > 9 {
		return 0, text, false
	}
	return int64(rest[0]-'0')*10 + int64(rest[1]-'0'), rest[2:], true
}

func hasSign(text []byte) bool { return len(text) > 0 && (text[0] == '+' || text[0] == '-') }

func (s *step) readOffset(text []byte) (seconds int64, rest []byte, ok bool) {
	if rest, ok = cut(text, s.text); ok || !hasSign(text) {
		return 0, rest, ok
	}
	hours, rest, ok := offsetPart(text[1:], false)
	seconds, rest, parts := offsetTail(text[0], hours, rest, s.colons, s.most)
	return seconds, rest, ok && parts >= s.least
}

// offsetTail reads what follows the hours, and counts the parts with them.
func offsetTail(sign byte, hours int64, text []byte, colons bool, most int) (seconds int64, rest []byte, parts int) {
	seconds, parts = hours*3600, 1
	for scale := int64(60); parts < most; parts, scale = parts+1, 1 {
		value, after, ok := offsetPart(text, colons)
		if !ok {
			break
		}
		seconds, text = seconds+value*scale, after
	}
	if sign == '-' {
		seconds = -seconds
	}
	return seconds, text, parts
}

// readGMT reads GMT, GMT+8 or GMT+08:00.
func (s *step) readGMT(text []byte) (int64, []byte, bool) {
	text, ok := cut(text, "GMT")
	if !ok || !hasSign(text) {
		return 0, text, ok
	}
	digits := step{kind: number, least: s.least, most: 2}
	hours, rest, ok := digits.readNumber(text[1:])
	seconds, rest, parts := offsetTail(text[0], hours, rest, true, 3)
	return seconds, rest, ok && parts >= s.least
}
