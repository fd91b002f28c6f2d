package expr

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"rowmill/core/internal/expr/javaregex"
)

const (
	notText = "is not text"
	notInt  = "is not an int"
)

func stringFunctions() []definition {
	definitions := []definition{
		{names: "strip", params: "text, characters?", summary: "Removes any of the characters, or else whitespace, from both ends.",
			example: "strip('--a-b-', '-')", result: "a-b", operation: stripping(bytes.Trim)},
		{names: "stripPrefix", params: "text, characters", summary: "Removes any of the characters from the start.",
			example: "stripPrefix('0070', '0')", result: "70", operation: stripping(bytes.TrimLeft)},
		{names: "stripSuffix", params: "text, characters", summary: "Removes any of the characters from the end.",
			example: "stripSuffix('12 km', 'km ')", result: "12", operation: stripping(bytes.TrimRight)},
		{names: "stripQuotes", params: "text", summary: "Removes single and double quotes from both ends.",
			example: `stripQuotes('"a"')`, result: "a", operation: trimming(func(s []byte) []byte { return bytes.Trim(s, `'"`) })},
		{names: "trim", params: "text", summary: "Removes spaces and control characters from both ends.",
			example: "trim(' a b ')", result: "a b", operation: trimming(trimControls)},
		{names: "replace", params: "text, old, new", summary: "Replaces every occurrence.",
			example: "replace('1,5', ',', '.')", result: "1.5",
			operation: passingNull(func(m *machine, args []value) value { return m.replace(args[0], args[1], args[2]) })},
		{names: "remove", params: "text, old", summary: "Deletes every occurrence.", example: "remove('1 000 000', ' ')", result: "1000000",
			operation: passingNull(func(m *machine, args []value) value { return m.replace(args[0], args[1], value{kind: kindText}) })},
		{names: "regexReplace", params: "regex, replacement, text",
			summary: "Replaces every match. In the replacement, $1 and ${name} are groups, and a backslash escapes.",
			example: `regexReplace('(\\d+)-(\\d+)'::r, '$2/$1', '10-20')`, result: "20/10", bind: bindRegexReplace},
		{names: "lowercase", params: "text", summary: "Lowers every letter.", example: "lowercase('ÅS')", result: "ås", bind: bindCase(false)},
		{names: "uppercase", params: "text", summary: "Raises every letter.", example: "uppercase('maß')", result: "MASS", bind: bindCase(true)},
		{names: "capitalize", params: "text", summary: "Raises the first character.",
			example: "capitalize('north sea')", result: "North sea", operation: passingNull(capitalize)},
		{names: "substring substr", params: "text, from, to", summary: "The UTF-16 units from one index, counted from 0, up to another. Out of range fails.",
			example: "substring('harbour', 1, 4)", result: "arb", takesText: firstArgument, operation: passingNull(substring)},
		{names: "concatenate concat", params: "values...", summary: "Joins the values as text. Null becomes the word null.",
			example: "concatenate('A', 1)", result: "A1", operation: operation{onNull: nullIsTaken, apply: concatenate, vector: concatenateLane}},
		{names: "mkstring", params: "separator, values...", summary: "Joins the values with a separator between them.",
			example: "mkstring('-', 'a', 1, 2.5)", result: "a-1-2.5", operation: takingNull(join)},
		{names: "toString", params: "value", summary: "The value as Java prints it.",
			example: "toString(list(1, 2))", result: "[1, 2]", operation: passingNull(toString)},
		{names: "printf", params: "format, values...", summary: "Formats as Java's String.format does.",
			example: "printf('%05d %.1f', 42, 2.25)", result: "00042 2.3", takesText: firstArgument, ownsArguments: true, operation: takingNull(printf), bind: bindPrintf},
	}
	for i := range definitions {
		definitions[i].gives, definitions[i].takesText = kindText, cmp.Or(definitions[i].takesText, everyArgument)
	}
	return append(definitions, definition{names: "length strlen stringLength", params: "text",
		summary: "The number of UTF-16 units, as an int. Null gives 0.", example: "length('naïve')", result: "5",
		gives: kindInt, takesText: everyArgument, operation: takingNull(length)})
}

func toString(m *machine, args []value) value { return m.toText(args[0]) }

// trimControls is Java's trim.
func trimControls(s []byte) []byte {
	for len(s) > 0 && s[0] <= ' ' {
		s = s[1:]
	}
	for len(s) > 0 && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// isJavaSpace is Character.isWhitespace, which leaves out no-break spaces.
func isJavaSpace(r rune) bool {
	return r >= 0x1C && r <= 0x1F || unicode.IsSpace(r) && r != 0x85 && r != 0xA0 && r != 0x2007 && r != 0x202F
}

// narrow returns the part of a text that a function slices from it.
func (m *machine) narrow(text value, cut func([]byte) []byte) value {
	whole := m.bytes(text)
	part := cut(whole)
	if len(part) == 0 {
		return text.part(0, 0)
	}
	return text.within(whole, part)
}

func trimming(cut func([]byte) []byte) operation {
	return passingNull(func(m *machine, args []value) value { return m.narrow(m.toText(args[0]), cut) })
}

func stripping(trim func(s []byte, set string) []byte) operation {
	return passingNull(func(m *machine, args []value) value {
		text := m.toText(args[0])
		if len(args) < 2 || args[1].isNull() {
			return m.narrow(text, func(s []byte) []byte { return bytes.TrimFunc(s, isJavaSpace) })
		}
		set := m.bytes(m.toText(args[1]))
		if string(set) != m.lastSet {
			m.lastSet = string(set)
		}
		return m.narrow(text, func(s []byte) []byte { return trim(s, m.lastSet) })
	})
}

func (m *machine) replace(text, old, replacement value) value {
	if old.isNull() || replacement.isNull() {
		return m.fail(value{}, notText)
	}
	text = m.toText(text)
	rest, target, with := m.bytes(text), m.bytes(m.toText(old)), m.bytes(m.toText(replacement))
	start := len(m.text)
	for at := bytes.Index(rest, target); at >= 0 && !m.full(); at = bytes.Index(rest, target) {
		m.text, rest = append(append(m.text, rest[:at]...), with...), rest[at+len(target):]
		if len(target) == 0 { // it matches around every character
			_, size := utf8.DecodeRune(rest)
			m.text, rest = append(m.text, rest[:size]...), rest[size:]
			if size == 0 {
				break
			}
		}
	}
	if len(rest) == len(m.bytes(text)) && len(m.text) == start {
		return text
	}
	m.text = append(m.text, rest...)
	return m.since(kindText, start)
}

func bindRegexReplace(k call) *mistake {
	if k.args[0].shape.kinds != kindRegex {
		return k.mistake(0, k.name, "write it as '...'::r", "the first argument of regexReplace must be a regular expression")
	}
	regex, err := k.regex(0, "")
	k.operation = operation{main: 2, apply: func(m *machine, args []value) value { return m.replaceMatches(regex, args[1], args[2]) }}
	return err
}

func (m *machine) replaceMatches(regex *javaregex.Regex, replacement, text value) value {
	if replacement.isNull() {
		return m.fail(replacement, notText)
	}
	text = m.toText(text)
	source, template := m.bytes(text), m.bytes(m.toText(replacement))
	start, copied := len(m.text), 0
	matches := regex.Search(source)
	for matches.Next() && !m.full() {
		from, to := matches.Bounds()
		var err error
		if m.text, err = matches.Expand(append(m.text, source[copied:from]...), template, m.limit-m.size()); err != nil {
			return m.fail(replacement, err.Error())
		}
		copied = to
	}
	if err := matches.Err(); err != nil {
		return m.fail(text, err.Error())
	}
	if copied == 0 && len(m.text) == start {
		return text
	}
	m.text = append(m.text, source[copied:]...)
	return m.since(kindText, start)
}

func isASCII(s []byte) bool {
	var all byte
	for _, c := range s {
		all |= c
	}
	return all < utf8.RuneSelf
}

func bindCase(upper bool) func(call) *mistake {
	return func(k call) *mistake {
		caser, first := cases.Lower(language.Und), byte('A')
		if upper {
			caser, first = cases.Upper(language.Und), 'a'
		}
		var mapping transform.Transformer = caser
		k.operation = passingNull(func(m *machine, args []value) value {
			text := m.bytes(m.toText(args[0]))
			if !isASCII(text) {
				// A caser that runs out of space forgets its place in a word, which a
				// final sigma depends on. No text grows more than threefold.
				grown, _, _ := transform.Append(mapping, slices.Grow(m.text, 3*len(text)), text)
				return m.made(kindText, grown)
			}
			v := m.made(kindText, append(m.text, text...))
			letters := m.bytes(v)
			for i, c := range letters {
				if c-first < 26 {
					letters[i] = c ^ 0x20
				}
			}
			return v
		})
		return nil
	}
}

func capitalize(m *machine, args []value) value {
	v := m.toText(args[0])
	text := m.bytes(v)
	first, size := utf8.DecodeRune(text)
	if first > 0xFFFF || unicode.ToUpper(first) == first { // Java raises one UTF-16 unit
		return v
	}
	return m.made(kindText, append(utf8.AppendRune(m.text, unicode.ToUpper(first)), text[size:]...))
}

func length(m *machine, args []value) value {
	if args[0].isNull() {
		return wholeOf(kindInt, 0)
	}
	return wholeOf(kindInt, int64(countUnits(m.bytes(m.toText(args[0])))))
}

// countUnits returns the length of a text in UTF-16.
func countUnits(text []byte) (units int) {
	for _, c := range text {
		if c >= 0xF0 {
			units += 2
		} else if utf8.RuneStart(c) {
			units++
		}
	}
	return units
}

// skipUnits returns the offset past so many UTF-16 units, or -1 if the text is
// shorter. If that would split a surrogate pair, the offset is past the pair.
func skipUnits(text []byte, units int) (offset int, split bool) {
	for units > 0 {
		if offset == len(text) {
			return -1, false
		}
		r, size := utf8.DecodeRune(text[offset:])
		offset, units = offset+size, units-utf16.RuneLen(r)
	}
	return offset, units < 0
}

func substring(m *machine, args []value) value {
	for _, index := range args[1:3] {
		if !m.isIndex(index) {
			return m.fail(index, notInt)
		}
	}
	return m.substring(m.toText(args[0]), int(args[1].whole()), int(args[2].whole()))
}

// substring writes half of a surrogate pair as "?", as Java's encoder does.
func (m *machine) substring(v value, from, to int) value {
	text := m.bytes(v)
	if 0 <= from && from <= to && to <= len(text) && isASCII(text[:to]) {
		return v.part(from, to)
	}
	start, splitStart := skipUnits(text, from)
	end, splitEnd := skipUnits(text, to)
	switch {
	case from < 0 || to < from || end < 0:
		return m.fail(v, "does not have the range of characters asked for")
	case from == to || !splitStart && !splitEnd:
		return v.part(start, end)
	}
	grown := m.text
	if splitStart {
		grown = append(grown, '?')
	}
	if splitEnd {
		return m.made(kindText, append(append(grown, text[start:end-utf8.UTFMax]...), '?'))
	}
	return m.made(kindText, append(grown, text[start:end]...))
}

func concatenate(m *machine, args []value) value { return m.join(nil, args) }

func join(m *machine, args []value) value {
	if args[0].isNull() {
		return m.fail(args[0], "is not a separator")
	}
	return m.join(m.bytes(m.toText(args[0])), args[1:])
}

func (m *machine) join(separator []byte, values []value) value {
	start := len(m.text)
	for i, v := range values {
		if m.full() {
			break
		}
		if i > 0 && len(separator) > 0 {
			m.text = append(m.text, separator...)
		}
		if v.kind == kindText {
			m.text = append(m.text, m.bytes(v)...)
		} else {
			m.write(v, asJava)
		}
	}
	return m.since(kindText, start)
}
