package jsonpath

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"unicode/utf8"
)

// Cursor steps through the members of an object or the elements of an array.
type Cursor struct {
	// Key is a member's name, in its quotes. Value has no white space around it.
	Key, Value []byte

	rest   []byte
	object bool
}

// Open starts on a value. One that is neither an object nor an array has no parts.
func Open(value []byte) Cursor {
	if len(value) == 0 || value[0] != '{' && value[0] != '[' {
		return Cursor{}
	}
	return Cursor{rest: value[1:], object: value[0] == '{'}
}

// Next moves to the next part, if there is one.
func (c *Cursor) Next() bool {
	rest := skipPunctuation(c.rest)
	if len(rest) == 0 || rest[0] == '}' || rest[0] == ']' {
		return false
	}
	if c.object {
		end := stringEnd(rest, 0)
		c.Key, rest = rest[:end], skipPunctuation(rest[end:])
	}
	end, _ := End(rest)
	c.Value, c.rest = rest[:end], rest[end:]
	return true
}

// KeyIs reports whether the current member has a name.
func (c *Cursor) KeyIs(name string) bool {
	if bytes.IndexByte(c.Key, '\\') < 0 {
		return len(c.Key) >= 2 && string(c.Key[1:len(c.Key)-1]) == name
	}
	var buffer [64]byte
	return string(AppendUnquoted(buffer[:0], c.Key)) == name
}

// Member returns the value of an object's member, or nil.
func Member(object []byte, name string) []byte {
	for c := Open(object); c.object && c.Next(); {
		if c.KeyIs(name) {
			return c.Value
		}
	}
	return nil
}

func skipPunctuation(text []byte) []byte {
	for len(text) > 0 && (text[0] <= ' ' || text[0] == ',' || text[0] == ':') {
		text = text[1:]
	}
	return text
}

// End returns the length of the value that starts a text. If the text ends
// within an object or an array, that is all of it and closed is false.
func End(text []byte) (length int, closed bool) {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			at = stringEnd(text, at) - 1
			if depth == 0 {
				return at + 1, true
			}
		case c|0x20 == '{':
			depth++
		case depth == 0 && (c <= ' ' || c == ',' || c|0x20 == '}'):
			return at, true
		case c|0x20 == '}':
			depth--
			if depth == 0 {
				return at + 1, true
			}
		}
	}
	return len(text), depth == 0
}

// stringEnd returns the offset past the string that opens at an offset.
func stringEnd(text []byte, open int) int {
	for at := open + 1; at < len(text); at++ {
		switch text[at] {
		case '"':
			return at + 1
		case '\\':
			at++
		}
	}
	return len(text)
}

// AppendUnquoted appends the content of a string.
func AppendUnquoted(dst, quoted []byte) []byte {
	dst, _ = jsontext.AppendUnquote(dst, quoted) // the text is valid
	return dst
}

// AppendQuoted appends a string with the escapes that Gson writes.
func AppendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch short := bytes.IndexRune([]byte("\"\\\b\f\n\r\t"), r); {
		case short >= 0:
			dst = append(dst, '\\', `"\bfnrt`[short])
		case r < ' ' || r == '\u2028' || r == '\u2029':
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return append(dst, '"')
}

// AppendCompact appends a value as Gson prints it: with no white space, with
// its own escapes, and with the digits of numbers as they are.
func AppendCompact(dst, value []byte) []byte {
	for at := 0; at < len(value); at++ {
		switch c := value[at]; {
		case c == '"':
			quoted := value[at:stringEnd(value, at)]
			at += len(quoted) - 1
			if bytes.IndexByte(quoted, '\\') < 0 && !bytes.Contains(quoted, []byte("\xe2\x80")) {
				dst = append(dst, quoted...)
				continue
			}
			var buffer [256]byte
			dst = AppendQuoted(dst, AppendUnquoted(buffer[:0], quoted))
		case c > ' ':
			dst = append(dst, c)
		}
	}
	return dst
}
