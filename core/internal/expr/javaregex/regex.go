// Package javaregex runs regular expressions in Java's dialect in linear time, by
// translating them for Go's regexp/syntax. What that cannot honour is refused: lookaround,
// backreferences, possessive and atomic matching, and a few flags.
//
// \b knows only ASCII words, as in Java 19 and later.
package javaregex

import (
	"bytes"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

// Regex is a compiled expression. It serves one search at a time.
type Regex struct {
	usual *matcher
	// atEnd is for the end of a text, where for Java no line starts.
	atEnd *matcher
	// literal is the whole expression, if that is plain text.
	literal []byte
	layout
}

// layout says what the groups of a translation are. Group 1 is the whole.
type layout struct {
	groups     []int          // by Java's number
	names      map[string]int // Java's numbers
	ends       []int          // empty groups where $ stood before a last line end
	lineStarts []int          // empty groups where ^ stood in multiline mode
	multiline  bool
}

// Compile translates an expression.
func Compile(source string) (*Regex, error) {
	pattern, groups, err := translate(source)
	r := &Regex{layout: groups}
	if err == nil {
		r.usual, err = newMatcher("(" + pattern + ")")
	}
	if err == nil && len(r.lineStarts) > 0 {
		r.atEnd, err = newMatcher("(" + strings.ReplaceAll(pattern, lineStart, "(?:["+nothing+"]())") + ")")
	}
	if refusal, ok := errors.AsType[*syntax.Error](err); ok {
		err = fmt.Errorf("is not valid or too large: %s", refusal.Code)
	}
	if err != nil {
		return nil, fmt.Errorf("the regular expression %s %w", table.Excerpt([]byte(source)), err)
	}
	if r.usual.literal != "" {
		r.literal = []byte(r.usual.literal)
	}
	return r, nil
}

// Matches steps through a text as Java's Matcher.find does. The text of its
// errors follows the faulty value in a sentence.
type Matches struct {
	regex      *Regex
	text       []byte
	at         int   // where the next search begins
	start, end int   // of the match
	offsets    []int // of Go's groups
	allowance  int   // the work that may still be done before turning careful
	err        error
}

var (
	errLineEnds = errors.New("has line ends at which ^ and $ cannot be matched as Java does")
	errNoGroup  = errors.New("names a group that the regular expression does not have")
	errTooLong  = errors.New("is too long for this regular expression")
	errDangling = errors.New("ends in a backslash")
)

// Search begins a search.
func (r *Regex) Search(text []byte) Matches {
	m := Matches{regex: r, text: text, allowance: allowance(text)}
	r.usual.tried = r.usual.tried[:0]
	if r.multiline && bytes.ContainsAny(text, "\r\u0085\u2028\u2029") {
		m.err = errLineEnds
	}
	return m
}

// Next finds the next match. Unlike in Go, an empty one may follow another.
func (m *Matches) Next() bool {
	if m.at > len(m.text) || m.err != nil {
		return false
	}
	if literal := m.regex.literal; literal != nil {
		found := bytes.Index(m.text[m.at:], literal)
		m.start = m.at + found
		m.end = m.start + len(literal)
		m.at = m.end
		return found >= 0
	}
	if !m.find(m.regex.usual) {
		return false
	}
	m.at = m.end
	if m.start == m.end {
		_, size := utf8.DecodeRune(m.text[m.at:])
		m.at += max(size, 1)
	}
	return true
}

func (m *Matches) find(by *matcher) bool {
	found := by.find(m.text, m.at, &m.allowance)
	if found == gaveUp {
		m.err = errTooLong
	}
	if found != matched {
		return false
	}
	m.offsets = by.offsets
	m.start, m.end = m.offsets[2], m.offsets[3]
	for _, group := range m.regex.ends {
		if at := m.offsets[2*group]; at >= 0 { // give the line end back
			m.end = at
			if m.end > 0 && string(m.text[m.end-1:]) == "\r\n" {
				m.err = errLineEnds
			}
		}
	}
	if slices.ContainsFunc(m.regex.lineStarts, func(group int) bool { return m.offsets[2*group] == len(m.text) }) {
		m.at = m.start
		if m.start == len(m.text) {
			m.regex.atEnd.tried = m.regex.atEnd.tried[:0]
			return m.find(m.regex.atEnd)
		}
		m.err = errLineEnds
	}
	return m.err == nil
}

// Err says why Next stopped early, if it did.
func (m *Matches) Err() error { return m.err }

// Bounds returns the match's offsets in the text.
func (m *Matches) Bounds() (start, end int) { return m.start, m.end }

func (m *Matches) group(number int) []byte {
	if number == 0 {
		return m.text[m.start:m.end]
	}
	bounds := m.offsets[2*m.regex.groups[number]:]
	if bounds[0] < 0 {
		return nil
	}
	return m.text[min(bounds[0], m.end):min(bounds[1], m.end)]
}

// Expand appends a replacement in Java's syntax. It stops soon after it has
// appended more than room bytes.
func (m *Matches) Expand(dst, template []byte, room int) ([]byte, error) {
	for limit := len(dst) + room; len(template) > 0 && len(dst) <= limit; {
		c := template[0]
		template = template[1:]
		switch {
		case c == '$':
			var number int
			number, template = m.regex.reference(template)
			if number < 0 {
				return dst, errNoGroup
			}
			dst = append(dst, m.group(number)...)
		case c != '\\':
			dst = append(dst, c)
		case len(template) == 0:
			return dst, errDangling
		default:
			dst, template = append(dst, template[0]), template[1:]
		}
	}
	return dst, nil
}

// reference reads what follows $: {name}, or as many digits as name a group.
// It gives -1 if there is no such group.
func (r *Regex) reference(template []byte) (number int, rest []byte) {
	if inner, braced := bytes.CutPrefix(template, []byte("{")); braced {
		name, rest, closed := bytes.Cut(inner, []byte("}"))
		if number, found := r.names[string(name)]; found && closed {
			return number, rest
		}
		return -1, nil
	}
	for number = -1; len(template) > 0 && template[0]-'0' < 10; template = template[1:] {
		longer := max(number, 0)*10 + int(template[0]-'0')
		if longer >= len(r.groups) {
			break
		}
		number = longer
	}
	return number, template
}
