package javaregex

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A set of characters is kept as "items": what Go would have between brackets.

// nothing is a set that no valid text has a member of.
const nothing = `\x{D800}-\x{D802}`

func rangeItem(low, high rune) string { return fmt.Sprintf(`\x{%X}-\x{%X}`, low, high) }

// ranges resolves items to pairs of bounds. With nothing added, Go's parser
// never makes a literal of them.
func (t *translator) ranges(items string, flags syntax.Flags) []rune {
	switch re, err := syntax.Parse("["+items+nothing+"]", syntax.Perl|flags); {
	case err != nil:
		t.fail(err)
		return nil
	case re.Op == syntax.OpCharClass:
		return re.Rune
	case re.Op == syntax.OpAnyCharNotNL:
		return []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	}
	return []rune{0, unicode.MaxRune}
}

func (t *translator) complement(items string) string {
	var out strings.Builder
	out.WriteString(nothing)
	low := rune(0)
	for bounds := append(t.ranges(items, 0), unicode.MaxRune+1, 0); len(bounds) > 0; bounds = bounds[2:] {
		if low < bounds[0] {
			out.WriteString(rangeItem(low, bounds[0]-1))
		}
		low = bounds[1] + 1
	}
	return out.String()
}

// span is a range of characters in the current mode. Java ignores only the case
// of ASCII letters unless told otherwise, and Go always that of all.
func (t *translator) span(low, high rune) string {
	items := rangeItem(low, high)
	if !t.mode.ignoreCase {
		return items
	}
	if t.mode.unicodeCase {
		for bounds := t.ranges(items, syntax.FoldCase); len(bounds) > 0; bounds = bounds[2:] {
			items += rangeItem(bounds[0], bounds[1])
		}
		return items
	}
	for _, a := range [...]rune{'a', 'A'} {
		if from, to := max(low, a), min(high, a+25); from <= to {
			items += rangeItem(from^0x20, to^0x20)
		}
	}
	return items
}

// class reads what follows an opening bracket.
func (t *translator) class() string {
	t.descend()
	negated := t.take("^")
	items := t.union(true)
	for t.take("&&") {
		if other := t.union(false); other != "" {
			items = t.complement(t.complement(items) + t.complement(other))
		}
	}
	t.depth--
	if !t.take("]") {
		t.invalid("no closing ]")
	}
	if negated {
		return t.complement(items)
	}
	return items
}

// union reads members up to && or the class's end. A first ] is a member.
func (t *translator) union(first bool) string {
	var items strings.Builder
	for t.skipComments(); t.rest != "" && !strings.HasPrefix(t.rest, "&&") && (first || t.rest[0] != ']'); t.skipComments() {
		first = false
		items.WriteString(t.member())
		t.checkSize(items.Len())
	}
	return items.String()
}

func (t *translator) member() string {
	if t.take("[") {
		return t.class()
	}
	if t.take(`\Q`) {
		var items strings.Builder
		for _, r := range t.until(`\E`) {
			items.WriteString(t.span(r, r))
		}
		return items.String()
	}
	items, low := t.character()
	if items != "" {
		return items
	}
	high := low
	if !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.take("-") {
		items, high = t.character()
		if items != "" || high < low {
			t.invalid("a range that is out of order")
			return nothing
		}
	}
	return t.span(low, high)
}

func (t *translator) character() (items string, r rune) {
	if t.take(`\`) {
		return t.escape()
	}
	return "", t.next()
}

// escape reads what follows a backslash: a set, or else one character.
func (t *translator) escape() (items string, r rune) {
	r = t.next()
	switch r {
	case 'd', 'D':
		items = `0-9`
	case 'w', 'W':
		items = `\w`
	case 's', 'S':
		items = `[:space:]`
	case 'h', 'H':
		items = `\t\x{20}\x{A0}\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}`
	case 'v', 'V':
		items = `\v\f` + lineEnds
	case 'p', 'P':
		items = t.property()
	default:
		return "", t.escapedCharacter(r)
	}
	if unicode.IsUpper(r) {
		items = t.complement(items)
	}
	return items, 0
}

func (t *translator) escapedCharacter(r rune) rune {
	if i := strings.IndexRune("tnrfae", r); i >= 0 {
		return rune("\t\n\r\f\a\x1B"[i])
	}
	switch {
	case r == 'c':
		return t.next() ^ 0x40
	case r == '0':
		digits := min(len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")), 3)
		if digits == 3 && t.rest[0] > '3' {
			digits--
		}
		return t.fixedCode(digits, 8)
	case r == 'x' && t.take("{"):
		return t.code(t.until("}"), 16)
	case r == 'x':
		return t.fixedCode(2, 16)
	case r == 'u':
		r = t.fixedCode(4, 16)
		if utf16.IsSurrogate(r) && t.take(`\u`) {
			return utf16.DecodeRune(r, t.fixedCode(4, 16))
		}
	case r < 0x80 && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.invalid(fmt.Sprintf(`the unknown escape \%c`, r))
	}
	return r
}

func (t *translator) fixedCode(count, base int) rune {
	if count > len(t.rest) {
		count = 0
	}
	digits := t.rest[:count]
	t.rest = t.rest[count:]
	return t.code(digits, base)
}

func (t *translator) code(digits string, base int) rune {
	code, err := strconv.ParseUint(digits, base, 32)
	if err != nil || code > unicode.MaxRune {
		t.invalid("a character's code that is not valid")
		return 0
	}
	return rune(code)
}

// property reads a POSIX class, a general category or a script.
func (t *translator) property() string {
	var name string
	if t.take("{") {
		name = t.until("}")
	} else {
		name = string(t.next())
	}
	switch name {
	case "Lower", "Upper", "Ll", "Lu", "Lt":
		if t.mode.ignoreCase && len(name) == 2 {
			return `\p{Ll}\p{Lu}\p{Lt}`
		} else if t.mode.ignoreCase {
			return `[:alpha:]`
		}
	case "IsLetter", "IsDigit", "IsPunctuation", "IsControl":
		return map[string]string{"IsLetter": `\pL`, "IsDigit": `\p{Nd}`, "IsPunctuation": `\pP`, "IsControl": `\p{Cc}`}[name]
	}
	switch name {
	case "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit", "Space":
		return "[:" + strings.ToLower(name) + ":]"
	}
	bare := name
	for _, prefix := range [...]string{"Is", "script=", "sc=", "general_category=", "gc="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if unicode.Categories[bare] == nil && (bare == name || unicode.Scripts[bare] == nil) {
		t.refuse(`the property \p{` + name + `}`)
		return nothing
	}
	return `\p{` + bare + `}`
}
