package parse

import "rowmill/core/internal/table/javatime"

// scanner takes the pieces of a date or a time from the front of a text.
type scanner struct{ text []byte }

func (s *scanner) done() bool { return len(s.text) == 0 }

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.done() {
		return 0
	}
	return s.text[0]
}

func (s *scanner) take(b byte) bool {
	if s.done() || s.text[0] != b {
		return false
	}
	s.text = s.text[1:]
	return true
}

// takeAny takes the first of the texts that is next.
func (s *scanner) takeAny(texts ...string) bool {
	for _, text := range texts {
		if len(s.text) >= len(text) && s.text[0] == text[0] && string(s.text[:len(text)]) == text {
			s.text = s.text[len(text):]
			return true
		}
	}
	return false
}

// spaces takes spaces, and the no-break ones that programs put before AM.
func (s *scanner) spaces() bool {
	length := len(s.text)
	for s.take(' ') || s.peek() >= 0x80 && s.takeAny("\u202f", "\u00a0") {
		continue
	}
	return len(s.text) < length
}

func (s *scanner) digits(most int) (value, count int) {
	for count < most && count < len(s.text) && isDigit(s.text[count]) {
		value, count = value*10+int(s.text[count]-'0'), count+1
	}
	s.text = s.text[count:]
	return value, count
}

// word returns the letters that are next, without taking them.
func (s *scanner) word() []byte {
	n := 0
	for n < len(s.text) && isLetter(s.text[n]) {
		n++
	}
	return s.text[:n]
}

// name takes one of the names, whole or cut to three or four letters, and
// returns its place from 1, or 0.
func (s *scanner) name(names []string) int {
	word := s.word()
	if len(word) < 3 {
		return 0
	}
	for i, name := range names {
		if word[0]&^0x20 == name[0] && (len(word) <= min(4, len(name)) && sameWord(word, name[:len(word)]) || sameWord(word, name)) {
			s.text = s.text[len(word):]
			return i + 1
		}
	}
	return 0
}

func (s *scanner) month() int { return s.name(javatime.MonthNames) }

// fraction takes the digits after a decimal mark, as nanoseconds. It fails if
// there are none, or if they are finer.
func (s *scanner) fraction() (int64, bool) {
	value, count := s.digits(9)
	for s.take('0') {
		continue
	}
	return int64(value) * int64(powersOfTen[9-count]), count > 0 && !isDigit(s.peek())
}

// offset takes Z, UTC or GMT, or +8, +08, +0800 or +08:00, or the two together.
func (s *scanner) offset() (seconds int64, ok bool) {
	ok = s.takeAny("Z", "z", "UTC", "utc", "GMT")
	sign := int64(1)
	if s.take('-') {
		sign = -1
	} else if !s.take('+') {
		return 0, ok
	}
	hours, count := s.digits(2)
	seconds, ok = int64(hours)*3600, count > 0
	for scale := int64(60); scale > 0 && (s.take(':') || isDigit(s.peek())); scale /= 60 {
		part, count := s.digits(2)
		seconds, ok = seconds+int64(part)*scale, ok && count == 2 && part < 60
	}
	return sign * seconds, ok && seconds <= 18*3600
}
