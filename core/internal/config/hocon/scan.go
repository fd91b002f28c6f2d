package hocon

import (
	"encoding/json/jsontext"
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reserved are the characters that end unquoted text.
const reserved = "$\"{}[]:=,+#`^?!@*&\\"

// scanner reads the words of a document. Its Place is that of rest.
type scanner struct {
	Place
	rest string
}

func isSpace(r rune) bool {
	return r != '\n' && (unicode.In(r, unicode.Z) || r >= '\t' && r <= '\r' || r >= 0x1C && r <= 0x1F || r == 0xFEFF)
}

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.rest, prefix) }

func (s *scanner) take(n int) (text string) {
	text, s.rest = s.rest[:n], s.rest[n:]
	s.Line += int64(strings.Count(text, "\n"))
	return text
}

func (s *scanner) accept(prefix string) bool {
	found := s.at(prefix)
	if found {
		s.take(len(prefix))
	}
	return found
}

// spaces takes the whitespace before the next word or line break.
func (s *scanner) spaces() string {
	return s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, isSpace)))
}

// blanks skips whitespace, comments and line breaks, and reports whether there
// was a line break.
func (s *scanner) blanks() bool {
	for line := s.Line; ; {
		s.spaces()
		if s.at("#") || s.at("//") {
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.take(len(comment))
		}
		if !s.accept("\n") {
			return s.Line > line
		}
	}
}

// atWord reports whether quoted or unquoted text comes next.
func (s *scanner) atWord() bool { return s.at(`"`) || !endsUnquoted(s.rest) }

func endsUnquoted(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == 0 || r == '\n' || isSpace(r) || strings.ContainsRune(reserved, r) || strings.HasPrefix(text, "//")
}

// word reads quoted text, a number or unquoted text.
func (s *scanner) word() (value *Value, quoted bool, err error) {
	value = &Value{Place: s.Place, Kind: String}
	if s.at(`"`) {
		value.Text, err = s.quoted()
		return value, true, err
	}
	if c := s.rest[0]; c == '-' || c >= '0' && c <= '9' {
		text := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, "0123456789eE+-."))]
		if isNumber(text) {
			value.Kind, value.Text = Number, s.take(len(text))
			return value, false, nil
		}
	}
	n := 0
	for !endsUnquoted(s.rest[n:]) {
		_, size := utf8.DecodeRuneInString(s.rest[n:])
		n += size
	}
	value.Text = s.take(n)
	switch value.Text {
	case "true", "false":
		value.Kind = Bool
	case "null":
		value.Kind = Null
	}
	return value, false, nil
}

// isNumber takes an integer too long for 64 bits for text, as Typesafe Config does.
func isNumber(text string) bool {
	if strings.ContainsAny(text, ".eE") {
		_, err := strconv.ParseFloat(text, 64)
		return !errors.Is(err, strconv.ErrSyntax)
	}
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

func (s *scanner) quoted() (string, error) {
	if start := s.Place; s.accept(`"""`) {
		end := strings.Index(s.rest, `"""`)
		if end < 0 {
			return "", start.Errorf(`this """ is never closed`)
		}
		for strings.HasPrefix(s.rest[end+1:], `"""`) {
			end++
		}
		return s.take(end + 3)[:end], nil
	}
	for i := 1; i < len(s.rest) && s.rest[i] != '\n' && s.rest[i] != '\r'; i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case c < ' ':
			problem := s.Errorf("a control character cannot stand in quotes")
			problem.Remedy = `write a tab as \t, and others as in \u001f`
			return "", problem
		case c == '"':
			text, err := jsontext.AppendUnquote(nil, s.rest[:i+1])
			if err != nil {
				problem := s.Errorf("this quoted text has a bad escape")
				problem.Remedy = `write a backslash as \\`
				return "", problem
			}
			s.take(i + 1)
			return string(text), nil
		}
	}
	return "", s.Errorf("this quote is not closed on its line")
}

// unexpected reports what comes next, in the place of what should.
func (s *scanner) unexpected(want string) error {
	r, size := utf8.DecodeRuneInString(s.rest)
	if size == 0 {
		return s.Errorf("expected %s, but the file ends", want)
	}
	problem := s.Errorf("expected %s, but found %q", want, string(r))
	if strings.ContainsRune("$:=+`^?!@*&\\", r) {
		problem.Remedy = "if it is part of a value, put the value in double quotes"
	}
	return problem
}
