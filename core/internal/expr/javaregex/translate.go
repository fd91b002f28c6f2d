package javaregex

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// maxTranslation bounds the work, since a class can grow a thousandfold.
const maxTranslation = 1 << 20

const lineEnds = `\n\r\x{85}\x{2028}\x{2029}`

// lineStart is ^ in multiline mode, with a group that marks its place.
const lineStart = `(?m:^())`

// mode is Java's flags.
type mode struct{ ignoreCase, unicodeCase, multiline, dotAll, comments bool }

// translator has no more to read after its first error, so every loop ends.
type translator struct {
	rest  string
	out   strings.Builder
	mode  mode
	count int // of Go's groups so far
	depth int
	err   error
	layout
}

func translate(source string) (string, layout, error) {
	t := &translator{rest: source, count: 1, layout: layout{groups: []int{1}, names: map[string]int{}}}
	t.alternatives()
	if t.rest != "" {
		t.invalid("a ) that closes nothing")
	}
	return t.out.String(), t.layout, t.err
}

func (t *translator) fail(err error) { t.err, t.rest = cmp.Or(t.err, err), "" }

func (t *translator) invalid(what string) { t.fail(errors.New("has " + what)) }

func (t *translator) refuse(what string) { t.fail(fmt.Errorf("uses %s, which is not supported", what)) }

func (t *translator) take(token string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, token)
	return found
}

func (t *translator) next() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	if size == 0 {
		t.invalid("an unfinished escape or class")
	}
	return r
}

// until reads up to and past a token.
func (t *translator) until(token string) (text string) {
	text, rest, found := strings.Cut(t.rest, token)
	t.rest = rest
	if !found {
		t.invalid("no closing " + token)
	}
	return text
}

func (t *translator) skipComments() {
	for t.mode.comments {
		t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r")
		if !t.take("#") {
			return
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
}

// descend counts one more level of groups or classes.
func (t *translator) descend() {
	t.depth++
	if t.depth > table.MaxNesting {
		t.invalid("too many levels of nesting")
	}
}

func (t *translator) checkSize(size int) {
	if size > maxTranslation {
		t.fail(errors.New("is too large"))
	}
}

// alternatives translates up to a closing parenthesis.
func (t *translator) alternatives() {
	for t.skipComments(); t.rest != "" && t.rest[0] != ')'; t.skipComments() {
		if t.take("|") {
			t.out.WriteByte('|')
			continue
		}
		before := t.out.Len()
		t.atom()
		t.skipComments()
		if t.out.Len() > before { // flags alone are nothing to repeat
			t.quantifier()
		}
		t.checkSize(t.out.Len())
	}
}

var repetition = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([*+?]|\{\d+(,\d*)?\})\??`) })

func (t *translator) quantifier() {
	if found := repetition().FindString(t.rest); found != "" {
		t.out.WriteString(found)
		t.rest = t.rest[len(found):]
		if t.take("+") {
			t.refuse("a possessive quantifier")
		}
	}
}

func (t *translator) atom() {
	switch r := t.next(); r {
	case '(':
		t.group()
	case '[':
		t.writeClass(t.class())
	case '.':
		if t.mode.dotAll {
			t.out.WriteString(`(?s:.)`)
		} else {
			t.out.WriteString(`[^` + lineEnds + `]`)
		}
	case '^':
		if t.mode.multiline {
			t.multiline, t.lineStarts = true, append(t.lineStarts, t.newGroup())
			t.out.WriteString(lineStart)
		} else {
			t.out.WriteString(`(?:\A)`)
		}
	case '$':
		if t.mode.multiline {
			t.multiline = true
			t.out.WriteString(`(?m:$)`)
		} else {
			t.end()
		}
	case '*', '+', '?', '{':
		t.invalid(fmt.Sprintf("a %c that repeats nothing", r))
	case '\\':
		t.escapedAtom()
	default:
		t.writeClass(t.span(r, r))
	}
}

func (t *translator) writeClass(items string) { t.out.WriteString("[" + items + "]") }

func (t *translator) newGroup() int {
	t.count++
	return t.count
}

// end is Java's $, which also matches before a last line end. With no
// lookahead, it takes the line end and marks where the match should stop.
func (t *translator) end() {
	t.ends = append(t.ends, t.newGroup())
	t.out.WriteString(`(?:\z|()(?:\r\n|[` + lineEnds + `])\z)`)
}

func (t *translator) escapedAtom() {
	switch {
	case t.take("Q"):
		var quoted string
		quoted, t.rest, _ = strings.Cut(t.rest, `\E`)
		for _, r := range quoted {
			t.writeClass(t.span(r, r))
		}
	case t.take("Z"):
		t.end()
	case t.take("R"):
		t.out.WriteString(`(?:\r\n|[\v\f` + lineEnds + `])`)
	case t.take("b{"), t.take("G"), t.take("X"), t.take("N"):
		t.refuse(`\G, \X, \N or \b{g}`)
	case t.rest != "" && strings.ContainsAny(t.rest[:1], "AzbB"):
		fmt.Fprintf(&t.out, `(?:\%c)`, t.next())
	case t.rest != "" && strings.ContainsAny(t.rest[:1], "k123456789"):
		t.refuse("a backreference")
	default:
		items, r := t.escape()
		t.writeClass(cmp.Or(items, t.span(r, r)))
	}
}

func (t *translator) group() {
	outer, open := t.mode, "("
	switch {
	case t.take("?="), t.take("?!"), t.take("?<="), t.take("?<!"):
		t.refuse("lookahead or lookbehind")
	case t.take("?>"):
		t.refuse("an atomic group")
	case t.take("?<"):
		name := t.until(">")
		if _, taken := t.names[name]; taken || name == "" {
			t.invalid("a group's name that is empty or repeated")
		}
		t.names[name] = len(t.groups)
	case t.take("?"):
		open = "(?:"
		if !t.flags() {
			return // they hold to the end of the enclosing group
		}
	}
	if open == "(" {
		t.groups = append(t.groups, t.newGroup())
	}
	t.out.WriteString(open)
	t.descend()
	t.alternatives()
	if !t.take(")") {
		t.invalid("no closing )")
	}
	t.out.WriteByte(')')
	t.mode, t.depth = outer, t.depth-1
}

// flags reads flags, and reports whether a group's body follows them.
func (t *translator) flags() bool {
	for on := true; t.err == nil; {
		switch r := t.next(); r {
		case ':', ')':
			return r == ':'
		case '-':
			on = false
		case 'i':
			t.mode.ignoreCase = on
		case 'u':
			t.mode.unicodeCase = on
		case 'm':
			t.mode.multiline = on
		case 's':
			t.mode.dotAll = on
		case 'x':
			t.mode.comments = on
		default:
			t.refuse(fmt.Sprintf("the flag %c", r))
		}
	}
	return false
}
