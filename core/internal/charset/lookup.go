// Package charset tells text from other files, finds its encoding, and
// converts between that encoding and UTF-8. chardet detects and x/text decodes.
//
// Only encodings that can be decoded from the start of any line are offered,
// so that blocks are independent. Damage never turns into U+FFFD: it becomes
// the byte 0xFF, which leaves its row invalid as UTF-8.
package charset

import (
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"rowmill/core/internal/table"
)

const (
	utf8Name    = "UTF-8"
	utf16LEName = "UTF-16LE"
	utf16BEName = "UTF-16BE"
	westernName = "windows-1252"

	setting = "encoding"
	resave  = "save the file as UTF-8"
)

// aliases holds the spellings of Java, Python and chardet that neither index
// has, in lower case and without separators.
var aliases = map[string]string{
	"utf8sig": utf8Name, "utf8bom": utf8Name,
	"utf16": utf16LEName, "utf16le": utf16LEName, "utf16lebom": utf16LEName,
	"unicodelittle": utf16LEName, "unicodelittleunmarked": utf16LEName,
	"utf16be": utf16BEName, "unicodebig": utf16BEName, "unicodebigunmarked": utf16BEName,
	"ascii": "US-ASCII", "ansi": westernName, "macroman": "macintosh",
	"cp874": "windows-874", "ms874": "windows-874",
	"cp932": "Shift_JIS", "windows932": "Shift_JIS", "shiftjis": "Shift_JIS",
	"ms936": "GBK", "mswin936": "GBK", "euccn": "GBK",
	"cp949": "EUC-KR", "ms949": "EUC-KR", "euckr": "EUC-KR", "eucjp": "EUC-JP",
	"cp950": "Big5", "ms950": "Big5", "windows950": "Big5",
	"cp858": "IBM00858", "iso88598i": "ISO-8859-8",
}

// unsupported starts the names of the encodings that have a shift state, or
// in which a line end is neither one byte of ASCII nor a unit of UTF-16.
var unsupported = []string{"utf32", "ucs4", "utf7", "iso2022", "csiso2022", "hz", "ebcdic", "ibm037", "ibm1047", "ibm01140"}

// Lookup returns a new Codec for an IANA, WHATWG or Java name, in any case.
// Where they disagree IANA wins, so ISO-8859-1 is not windows-1252. "UTF-16"
// is little-endian; for input, prefer the byte order that Mark finds.
func Lookup(name string) (*Codec, error) {
	if bareName(name) == bareName(mixedName) {
		return newCodec(mixedName, mixed{}), nil
	}
	key, enc, canonical := bareName(name), find(name), ""
	if enc != nil {
		canonical, _ = ianaindex.MIME.Name(enc)
		if canonical == "" {
			canonical, _ = htmlindex.Name(enc)
		}
	}
	refusal := &table.Problem{Kind: table.BadSetting, Setting: setting, Value: table.Excerpt([]byte(name))}
	for _, prefix := range unsupported {
		if strings.HasPrefix(key, prefix) || strings.HasPrefix(bareName(canonical), prefix) {
			refusal.Message = fmt.Sprintf("the encoding %s is not supported", refusal.Value)
			refusal.Remedy = resave
			return nil, refusal
		}
	}
	if canonical == "" || enc == encoding.Replacement {
		refusal.Message = fmt.Sprintf("%q is not a known encoding", refusal.Value)
		refusal.Remedy = "use a name such as UTF-8, UTF-16LE, windows-1252, GB18030 or Shift_JIS"
		return nil, refusal
	}
	return newCodec(canonical, enc), nil
}

func find(name string) encoding.Encoding {
	bare := bareName(name)
	if alias, ok := aliases[bare]; ok {
		name = alias
	} else if part, ok := strings.CutPrefix(bare, "iso8859"); ok && len(part) <= 2 {
		name = "ISO-8859-" + part
	} else if page, ok := strings.CutPrefix(bare, "windows"); ok {
		name = "windows-" + page
	}
	spellings := []string{name, bare}
	for _, index := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, spelling := range spellings {
			if enc, _ := index(spelling); enc != nil {
				return enc
			}
		}
	}
	return nil
}

func bareName(name string) string {
	name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "x-")
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, name)
}
