package expr

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// flags are those of a format specifier, as bits in the order of flagLetters.
type flags uint8

const flagLetters = "-#+ 0,(<"

const (
	flagLeft flags = 1 << iota
	flagAlternate
	flagPlus
	flagSpace
	flagZero
	flagGroup
	flagParentheses
	flagPrevious
)

// specifier is %[index$][flags][width][.precision]conversion.
type specifier struct {
	index, width, precision int // -1 if absent
	flags                   flags
	conversion              byte // in lower case
	upper                   bool
	field                   byte // of a date, after t
}

func (s specifier) has(f flags) bool { return s.flags&f != 0 }

// readCount reads digits, and gives -1 if there are none. It saturates at a
// count that no row has room for.
func readCount(format []byte) (int, []byte) {
	n := -1
	for ; len(format) > 0 && isDigit(format[0]); format = format[1:] {
		n = min(max(n, 0)*10+int(format[0]-'0'), maxArena)
	}
	return n, format
}

// readSpecifier reads what follows a percent sign.
func readSpecifier(format []byte) (s specifier, rest []byte, ok bool) {
	s.index, rest = readCount(format)
	if s.index > 0 && len(rest) > 0 && rest[0] == '$' {
		rest = rest[1:]
	} else {
		s.index, rest = -1, format
	}
	for ; len(rest) > 0; rest = rest[1:] {
		i := strings.IndexByte(flagLetters, rest[0])
		if i < 0 || s.has(1<<i) {
			break
		}
		s.flags |= 1 << i
	}
	if len(rest) > 0 && rest[0] == '0' { // a repeated flag
		return s, nil, false
	}
	s.width, rest = readCount(rest)
	s.precision = -1
	if len(rest) > 0 && rest[0] == '.' {
		s.precision, rest = readCount(rest[1:])
		if s.precision < 0 {
			return s, nil, false
		}
	}
	if len(rest) == 0 {
		return s, nil, false
	}
	s.conversion, rest = rest[0], rest[1:]
	if strings.IndexByte("BHSCXEGAT", s.conversion) >= 0 {
		s.conversion, s.upper = s.conversion|0x20, true
	}
	if s.conversion == 't' && len(rest) > 0 {
		s.field, rest = rest[0], rest[1:]
	}
	return s, rest, s.isValid()
}

// isValid applies Java's rules for the flags that go with a conversion.
func (s specifier) isValid() bool {
	const signs = flagPlus | flagSpace | flagParentheses
	allowed, precise := flags(0), false
	switch s.conversion {
	case 's', 'b', 'h':
		precise = true
	case 'c', 't':
	case '%':
		return s.flags&^flagLeft == 0 && s.precision < 0 && (s.flags == 0 || s.width >= 0)
	case 'n':
		return s.flags == 0 && s.width < 0 && s.precision < 0
	case 'd':
		allowed = signs | flagZero | flagGroup
	case 'x', 'o':
		allowed = signs | flagZero | flagAlternate
	case 'f':
		allowed, precise = signs|flagZero|flagGroup|flagAlternate, true
	case 'e', 'a':
		allowed, precise = signs|flagZero|flagAlternate, true
	case 'g':
		allowed, precise = signs|flagZero|flagGroup, true
	default:
		return false
	}
	return s.flags&^(allowed|flagLeft|flagPrevious) == 0 && (precise || s.precision < 0) &&
		(s.width >= 0 || !s.has(flagLeft|flagZero)) &&
		(!s.has(flagPlus) || !s.has(flagSpace)) && (!s.has(flagLeft) || !s.has(flagZero))
}

func (s specifier) isSupported() bool {
	return s.conversion != 'h' && s.conversion != 'a' && (s.conversion != 't' || s.field < utf8.RuneSelf && dateFieldPatterns[s.field] != "")
}

const unsupportedFormat = "has %h, %a or an unknown %t, which are not supported"

// bindPrintf refuses at once a constant format that Java would take and we
// cannot. One that Java refuses fails its rows, as in GeoMesa. A column gives
// its own characters, unless a specifier wants a number or a time of it.
func bindPrintf(k call) *mistake {
	format, _ := k.text(0, "")
	var place argumentPlace
	wantsType := map[int]bool{}
	for _, rest, found := bytes.Cut([]byte(format), []byte("%")); found; _, rest, found = bytes.Cut(rest, []byte("%")) {
		var s specifier
		var ok bool
		if s, rest, ok = readSpecifier(rest); ok && !s.isSupported() {
			return k.mistake(0, format, "", "%q %s", format, unsupportedFormat)
		}
		if ok && s.takesValue() && place.advance(s) > 0 && s.conversion != 's' {
			wantsType[place.last] = true
		}
	}
	for i := 1; i < len(k.args); i++ {
		if wantsType[i] || format == "" && k.c.env.cells(k.args[i].column) == nil {
			k.c.asTyped(k.args[i])
		} else {
			k.args[i] = k.c.asWritten(k.args[i])
		}
	}
	return nil
}

func (s specifier) takesValue() bool { return s.conversion != '%' && s.conversion != 'n' }

// argumentPlace follows which argument the specifiers of a format take.
type argumentPlace struct{ next, last int }

func (p *argumentPlace) advance(s specifier) int {
	switch {
	case s.has(flagPrevious):
	case s.index > 0:
		p.last = s.index
	default:
		p.next++
		p.last = p.next
	}
	return p.last
}

func printf(m *machine, args []value) value {
	if args[0].isNull() {
		return m.fail(args[0], "is not a format")
	}
	format := m.bytes(m.toText(args[0]))
	start, place := len(m.text), argumentPlace{}
	for !m.full() {
		literal, rest, found := bytes.Cut(format, []byte("%"))
		m.text = append(m.text, literal...)
		if !found {
			break
		}
		s, rest, ok := readSpecifier(rest)
		format = rest
		if !ok {
			return m.fail(args[0], "is not a valid format")
		}
		if !s.isSupported() {
			return m.fail(args[0], unsupportedFormat)
		}
		var v value
		if s.takesValue() {
			last := place.advance(s)
			if last == 0 || last >= len(args) {
				return m.fail(args[0], "has more specifiers than there are values")
			}
			v = args[last]
			if m.plain && v.isNull() && s.conversion != 's' && s.conversion != 'b' {
				return missing
			}
			if m.plain && v.is(kindWhole) && s.conversion >= 'e' && s.conversion <= 'g' {
				v = toDouble(m, v)
			}
		}
		if room := m.limit - m.size(); s.width > room || s.precision > room && v.is(kindReal) && s.conversion != 's' {
			m.limit = -1
		} else if !m.format(s, v) {
			return m.fail(v, "is not of the type that its format specifier takes")
		}
	}
	return m.since(kindText, start)
}

// format appends one value, and reports whether the conversion takes it.
func (m *machine) format(s specifier, v value) bool {
	start, general := len(m.text), false
	switch {
	case s.conversion == '%':
		m.text = append(m.text, '%')
	case s.conversion == 'n':
		m.text = append(m.text, '\n')
	case s.conversion == 'b':
		v, general = boolOf(!v.isNull() && v != boolOf(false)), true
	case s.conversion == 's' || v.isNull():
		general = true
	case s.conversion == 'c' && v.kind == kindInt && v.bits <= utf8.MaxRune:
		m.text = utf8.AppendRune(m.text, rune(v.bits))
	case s.conversion == 't' && v.is(kindTime|kindLong):
		m.text = appendDateField(m.text, s.field, v.whole())
	case s.conversion == 'd' && v.is(kindWhole):
		m.formatDecimal(s, v.whole())
	case (s.conversion == 'x' || s.conversion == 'o') && v.is(kindWhole) && !s.has(flagPlus|flagSpace|flagParentheses):
		m.formatBits(s, v)
	case s.conversion >= 'e' && s.conversion <= 'g' && v.is(kindReal):
		m.formatReal(s, v.real())
	default:
		return false
	}
	if general {
		m.write(v, asJava)
		if end, split := skipUnits(m.text[start:], max(s.precision, 0)); s.precision >= 0 && split {
			m.text = append(m.text[:start+end-utf8.UTFMax], '?')
		} else if s.precision >= 0 && end >= 0 {
			m.text = m.text[:start+end]
		}
	}
	if s.upper {
		m.text = append(m.text[:start], cases.Upper(language.Und).Bytes(m.text[start:])...)
	}
	at := start
	if s.has(flagLeft) {
		at = len(m.text)
	}
	m.pad(at, s.width-countUnits(m.text[start:]), ' ')
	return true
}

// pad inserts so many of a character into m.text.
func (m *machine) pad(at, count int, c byte) {
	if count <= 0 {
		return
	}
	end := len(m.text)
	m.text = slices.Grow(m.text, count)[:end+count]
	copy(m.text[at+count:], m.text[at:end])
	for i := range count {
		m.text[at+i] = c
	}
}
