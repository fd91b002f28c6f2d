package xlsx

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// cursor steps over the tags of what markup has read. Names lose their
// prefixes, and namespaces are not told apart, so strict files read as others do.
type cursor struct {
	xml []byte
	at  int // after the last tag

	start            int // of the last tag
	name, attributes []byte
	closing, empty   bool
}

// next moves past the next tag, and returns false if there is no whole one.
func (c *cursor) next() bool {
	xml, i := c.xml, c.at
	for i < len(xml) && xml[i] != '<' {
		i++
	}
	start := i
	i++
	closing := i < len(xml) && xml[i] == '/'
	if closing {
		i++
	}
	name := i
	for ; i < len(xml) && xml[i] > ' ' && xml[i] != '>' && xml[i] != '/'; i++ {
		if xml[i] == ':' {
			name = i + 1
		}
	}
	nameEnd := i
	for ; i < len(xml) && xml[i] != '>'; i++ {
		if quote := xml[i]; quote == '"' || quote == '\'' {
			for i++; i < len(xml) && xml[i] != quote; {
				i++
			}
		}
	}
	if i >= len(xml) {
		return false
	}
	c.at, c.start, c.name, c.attributes = i+1, start, xml[name:nameEnd], xml[nameEnd:i]
	c.closing, c.empty = closing, xml[i-1] == '/'
	return true
}

func (c *cursor) is(name string) bool     { return string(c.name) == name }
func (c *cursor) opens(name string) bool  { return !c.closing && c.is(name) }
func (c *cursor) closes(name string) bool { return c.closing && c.is(name) }

// content returns the raw text from the last tag to the next.
func (c *cursor) content() []byte {
	if c.empty {
		return nil
	}
	text, _, _ := bytes.Cut(c.xml[c.at:], []byte{'<'})
	c.at += len(text)
	return text
}

// attribute returns the raw value of one of the last tag's attributes, or nil.
func (c *cursor) attribute(want string) []byte {
	list, name := c.attributes, 0
	for i := 0; i < len(list); i++ {
		switch list[i] {
		case ':':
			name = i + 1
		case '"', '\'':
			found := trimSpace(bytes.TrimSuffix(trimSpace(list[name:i]), []byte{'='}))
			value, _, _ := bytes.Cut(list[i+1:], list[i:i+1])
			if string(found) == want {
				return value
			}
			i += len(value) + 1
			name = i + 1
		}
	}
	return nil
}

// text returns the value of an attribute.
func (c *cursor) text(attribute string) string {
	return string(appendUnescaped(nil, c.attribute(attribute)))
}

func (c *cursor) isOn(attribute string) bool {
	value := c.text(attribute)
	return value == "1" || value == "true"
}

// appendRichText appends the string in the element just opened, without its
// phonetic runs. As in Excel, a run keeps its outer spaces only if it asks to.
func (c *cursor) appendRichText(dst []byte) (_ []byte, whole bool) {
	if c.empty {
		return dst, true
	}
	element, phonetic := c.name, false
	for c.next() {
		switch {
		case c.opens("t") && !phonetic:
			text := c.content()
			if string(c.attribute("space")) != "preserve" {
				text = trimRun(text)
			}
			dst = appendUnescaped(dst, text)
		case c.is("rPh"):
			phonetic = !c.closing && !c.empty
		case c.closing && bytes.Equal(c.name, element):
			return dst, true
		}
	}
	return dst, false
}

// trimRun trims spaces, also those that are written as references.
func trimRun(text []byte) []byte {
	for text = trimSpace(text); len(text) > 0 && text[0] == '&'; {
		r, size := reference(text)
		if size == 0 || r > ' ' {
			break
		}
		text = trimSpace(text[size:])
	}
	for len(text) > 0 && text[len(text)-1] == ';' {
		last := text[max(bytes.LastIndexByte(text, '&'), 0):]
		if r, size := reference(last); last[0] != '&' || size != len(last) || r > ' ' {
			break
		}
		text = trimSpace(text[:len(text)-len(last)])
	}
	return text
}

func trimSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// wholeNumber reads from one to nine digits.
func wholeNumber(text []byte) (n int, ok bool) {
	for _, b := range text {
		if b-'0' > 9 {
			return 0, false
		}
		n = n*10 + int(b-'0')
	}
	return n, len(text) > 0 && len(text) <= 9
}

// appendUnescaped undoes XML's line ends and references, and the format's own
// _xHHHH_. What is not a whole escape stays as it is.
func appendUnescaped(dst, text []byte) []byte {
	done := 0
	for i := 0; i < len(text); i++ {
		var r rune
		var size int
		switch text[i] {
		case '&':
			r, size = reference(text[i:])
		case '_':
			r, size = escapedCharacter(text[i:])
		case '\r':
			r, size = '\n', 1
			if i+1 < len(text) && text[i+1] == '\n' {
				size = 2
			}
		}
		if size > 0 {
			dst, done = utf8.AppendRune(append(dst, text[done:i]...), r), i+size
			i = done - 1
		}
	}
	return append(dst, text[done:]...)
}

func reference(text []byte) (r rune, size int) {
	const longest = 16
	name, _, whole := bytes.Cut(text[1:min(len(text), longest)], []byte{';'})
	if !whole {
		return 0, 0
	}
	size = len(name) + len("&;")
	switch string(name) {
	case "amp":
		return '&', size
	case "lt":
		return '<', size
	case "gt":
		return '>', size
	case "quot":
		return '"', size
	case "apos":
		return '\'', size
	}
	digits, numeric := bytes.CutPrefix(name, []byte{'#'})
	base := 10
	if len(digits) > 0 && digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(string(digits), base, 31)
	if !numeric || err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), size
}

// escapeDigits reads the UTF-16 unit of a text that starts _xHHHH and goes on.
func escapeDigits(text []byte) (unit rune, ok bool) {
	if len(text) < len("_xHHHH_") || text[0] != '_' || text[1] != 'x' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(code), err == nil
}

func escapedCharacter(text []byte) (r rune, size int) {
	const one = len("_xHHHH_")
	first, ok := escapeDigits(text)
	if !ok || text[one-1] != '_' {
		return 0, 0
	}
	if !utf16.IsSurrogate(first) {
		return first, one
	}
	second, ok := escapeDigits(text[one:])
	r = utf16.DecodeRune(first, second)
	if !ok || text[2*one-1] != '_' || r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * one
}
