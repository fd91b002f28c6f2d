package config

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"rowmill/core/internal/charset"
	"rowmill/core/internal/table"
)

var (
	xmlEncoding = pattern(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)
	codeFence   = pattern("^(\\s*)```\\w*((?s:.*))```\\s*$")
)

// decode returns a configuration's text. Without a byte-order mark or an XML
// declaration it must be UTF-8: a few names are too little to detect from, and a
// wrong guess would change the values that a transform writes.
func decode(file File) (source, error) {
	s := source{name: file.Name}
	if len(file.Text) > table.MaxConfigBytes {
		return s, s.line(0).Locate(table.Errorf(table.Limit, "a configuration has at most %d MiB", table.MaxConfigBytes>>20))
	}
	s = newSource(file.Name, file.Text)
	for i, r := range s.text {
		if r == utf8.RuneError && !strings.HasPrefix(s.text[i:], "\uFFFD") {
			return s, fault(s.offset(i), "save the configuration as UTF-8", "this line is not valid UTF-8")
		}
	}
	return s, nil
}

// decodeLoosely leaves invalid UTF-8 where the bytes do not decode. Lines that
// end in a lone CR get LF instead; CRLF stays, as HOCON keeps it inside """. A
// Markdown code fence around it all is dropped, and lines keep their numbers.
func decodeLoosely(raw []byte) string {
	encoding, size := charset.Mark(raw)
	raw = raw[size:]
	if declared := xmlEncoding().FindSubmatch(raw); encoding == "" && declared != nil && !utf8.Valid(raw) {
		encoding = string(declared[1])
	}
	if codec, err := charset.Lookup(encoding); err == nil && !codec.IsUTF8() {
		raw = codec.Decode(nil, raw)
	}
	if bytes.HasPrefix(bytes.TrimSpace(raw), []byte("```")) {
		raw = codeFence().ReplaceAll(raw, []byte("$1$2"))
	}
	if bytes.IndexByte(raw, '\n') < 0 {
		return strings.ReplaceAll(string(raw), "\r", "\n")
	}
	return string(raw)
}
