package charset

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

var codecNames = []string{"UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252", "ISO-8859-1", "US-ASCII", "windows-1251", "GB18030", "GBK", "Shift_JIS", "EUC-JP", "EUC-KR", "Big5"}

func lookup(t testing.TB, name string) *Codec {
	t.Helper()
	c, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func encode(t testing.TB, name, text string) []byte {
	t.Helper()
	raw, bad := lookup(t, name).Encode(nil, []byte(text))
	if bad >= 0 {
		t.Fatalf("%s lacks the start of %q", name, text[bad:])
	}
	return raw
}

func TestLookup(t *testing.T) {
	for want, names := range map[string]string{
		"UTF-8":        "utf-8 UTF8 utf_8 utf-8-sig",
		"UTF-16LE":     "utf-16 UTF-16LE utf16le UnicodeLittleUnmarked ucs-2 unicode",
		"UTF-16BE":     "utf-16be UnicodeBigUnmarked",
		"US-ASCII":     "ascii us-ascii",
		"ISO-8859-1":   "latin1 latin-1 iso-8859-1 ISO8859_1",
		"ISO-8859-15":  "ISO8859_15 Latin-9",
		"windows-1252": "Cp1252 WINDOWS-1252 x-cp1252 windows1252 ansi",
		"windows-1251": "cp1251",
		"windows-874":  "cp874 tis-620 x-windows-874",
		"IBM850":       "cp850",
		"macintosh":    "MacRoman mac",
		"KOI8-R":       "koi8_r",
		"GB18030":      "gb18030 GB-18030",
		"GBK":          "gbk gb2312 cp936 MS936",
		"Shift_JIS":    "sjis shift-jis MS932 cp932 windows-31j",
		"EUC-JP":       "EUC_JP",
		"EUC-KR":       "euc_kr cp949 x-windows-949",
		"Big5":         "big5 cp950 Big5-HKSCS",
	} {
		for name := range strings.FieldsSeq(names + " " + want) {
			if c, err := Lookup(name); err != nil || c.Name() != want {
				t.Errorf("%s: want %s, got %v, %v", name, want, c != nil && c.Name() == want, err)
			}
		}
	}
	for _, name := range []string{"UTF-32", "utf-32le", "UTF-7", "ISO-2022-JP", "csISO2022KR", "HZ-GB-2312", "cp037"} {
		if _, err := Lookup(name); fmt.Sprint(err) != "the encoding "+name+" is not supported; save the file as UTF-8" {
			t.Errorf("%s: %v", name, err)
		}
	}
	const unknown = `"klingon" is not a known encoding; use a name such as UTF-8, UTF-16LE, windows-1252, GB18030 or Shift_JIS`
	if _, err := Lookup("klingon"); fmt.Sprint(err) != unknown {
		t.Error(err)
	}
}

func TestDecode(t *testing.T) {
	for _, tc := range []struct{ name, encoding, raw, want string }{
		{"euro sign", "windows-1252", "\x805", "€5"},
		{"unassigned byte", "windows-1252", "a\x81b", "a\xFFb"},
		{"not ASCII", "US-ASCII", "a\xE9", "a\xFF"},
		{"surrogate pair", "UTF-16BE", "\xD8\x3C\xDF\x21", "🌡"},
		{"lone surrogate before a line end", "UTF-16LE", "\x3C\xD8\n\x00", "\xFF\n"},
		{"real and made-up U+FFFD", "UTF-16LE", "\xFD\xFF\x3C\xD8a\x00\xFD\xFFb", "\uFFFD\xFFa\uFFFD\xFF"},
		{"a mark inside the text", "UTF-16LE", "\xFF\xFEa\x00", "\uFEFFa"},
		{"real U+FFFD", "GB18030", "\xFF\x84\x31\xA4\x37\xD6\xD0", "\xFF\uFFFD中"},
		{"half a character before a line end", "GB18030", "\xD6\r\n\x81\x30\n", "\xFF\r\n\xFF0\n"},
		{"a backslash as second byte", "Shift_JIS", "\x95\x5C,", "表,"},
		{"damage", "UTF-8", "é\xC3,\uFFFD", "é\xFF,\uFFFD"},
	} {
		if got := lookup(t, tc.encoding).Decode([]byte("\uFFFD"), []byte(tc.raw)); string(got) != "\uFFFD"+tc.want {
			t.Errorf("%s in %s: got %q, want %q after the prefix", tc.name, tc.encoding, got, tc.want)
		}
	}
}

func TestEncode(t *testing.T) {
	for _, tc := range []struct {
		encoding, text, want, bom string
		bad                       int
	}{
		{"UTF-8", "é", "é", "\xEF\xBB\xBF", -1},
		{"UTF-16LE", "é\n", "\xE9\x00\n\x00", "\xFF\xFE", -1},
		{"UTF-16BE", "é", "\x00\xE9", "\xFE\xFF", -1},
		{"windows-1252", "é€中x", "\xE9\x80", "", 5},
		{"Shift_JIS", "表é", "\x95\x5C", "", 3},
	} {
		c := lookup(t, tc.encoding)
		if got, bad := c.Encode([]byte(">"), []byte(tc.text)); string(got) != ">"+tc.want || bad != tc.bad || string(c.BOM()) != tc.bom {
			t.Errorf("%s: got %q, %d and the mark %q", tc.encoding, got, bad, c.BOM())
		}
	}
}

// checkCuts holds a Codec to what blocks need: text cut after a line break, or
// where RawLen says, decodes as it does whole.
func checkCuts(t *testing.T, c *Codec, raw []byte) {
	t.Helper()
	whole := c.Decode(nil, raw)
	var pieces []byte
	for rest := raw; len(rest) > 0; {
		end := c.AfterBreak(rest)
		if end < 0 {
			end = len(rest)
		}
		pieces, rest = c.Decode(pieces, rest[:end]), rest[end:]
	}
	if !bytes.Equal(pieces, whole) {
		t.Fatalf("%s: %q is %q by lines and %q whole", c.Name(), raw, pieces, whole)
	}
	for n := 0; n <= len(whole); {
		r, size := utf8.DecodeRune(whole[n:])
		joined := c.Name() == "Big5" && (r == '\u0304' || r == '\u030C') // two runes from one character
		if rest := c.Decode(nil, raw[c.RawLen(raw, whole, n):]); !joined && !bytes.Equal(rest, whole[n:]) {
			t.Fatalf("%s: %q from %d is %q, want %q", c.Name(), raw, n, rest, whole[n:])
		}
		n += max(size, 1)
	}
}

func TestCutsDoNotMatter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r", "\n\x00", "\x00\n", "a", "0", "\x00", "\xFD\xFF", "\xFF\xFD", "\x84\x31\xA4\x37", "\xD8", "\xDC", "\x8F", "\xB0\xA1", "é"}
	for _, name := range codecNames {
		c := lookup(t, name)
		for range 500 {
			var raw []byte
			for range r.IntN(30) {
				raw = append(raw, pieces[r.IntN(len(pieces))]...)
				if r.IntN(4) == 0 {
					raw = append(raw, byte(r.Uint32()))
				}
			}
			checkCuts(t, c, raw)
		}
	}
}

func TestRawLenInALongLine(t *testing.T) {
	half := strings.Repeat("a中🌡\uFFFD", 1000)
	for _, name := range []string{"UTF-16BE", "GB18030"} {
		c, raw := lookup(t, name), encode(t, name, half+half)
		if decoded := c.Decode(nil, raw); string(decoded) != half+half || c.RawLen(raw, decoded, len(half)) != len(raw)/2 {
			t.Errorf("%s: the middle of %d bytes is at %d", name, len(raw), c.RawLen(raw, decoded, len(half)))
		}
	}
}

func FuzzCodec(f *testing.F) {
	for i, name := range codecNames {
		f.Add(uint8(i), encode(f, name, "a,b\r\n1,2\n"))
	}
	f.Fuzz(func(t *testing.T, which uint8, raw []byte) {
		checkCuts(t, lookup(t, codecNames[int(which)%len(codecNames)]), raw[:min(len(raw), 512)])
	})
}

func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{"UTF-16LE", "GB18030"} {
		b.Run(name, func(b *testing.B) {
			c, raw := lookup(b, name), encode(b, name, strings.Repeat("2024-01-01 10:00:00,一号水泵,12.5,0.75,正常\n", 20000))
			var text []byte
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				text = c.Decode(text[:0], raw)
				c.RawLen(raw, text, bytes.LastIndexByte(text[:len(text)-1], '\n')+1)
			}
		})
	}
}
