package charset

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// mixedName reads a file to which programs have added lines in both encodings.
const mixedName = "UTF-8+windows-1252"

// mixed decodes what is valid as UTF-8, and any other byte as windows-1252. It encodes as UTF-8.
type mixed struct{ transform.NopResetter }

func (m mixed) NewDecoder() *encoding.Decoder { return &encoding.Decoder{Transformer: m} }
func (mixed) NewEncoder() *encoding.Encoder   { return encoding.Nop.NewEncoder() }

func (mixed) Transform(dst, src []byte, atEOF bool) (wrote, read int, err error) {
	for read < len(src) {
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			if !atEOF && !utf8.FullRune(src[read:]) {
				return wrote, read, transform.ErrShortSrc
			}
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		if wrote+utf8.RuneLen(r) > len(dst) {
			return wrote, read, transform.ErrShortDst
		}
		wrote, read = wrote+utf8.EncodeRune(dst[wrote:], r), read+size
	}
	return wrote, read, nil
}

// isPlainlyUTF8 reports whether a field is more than valid by chance: it has a
// Latin letter or a sign beside ASCII, or is several characters long.
func isPlainlyUTF8(field []byte) bool {
	good, bad := countCharacters(field)
	usual := bytes.ContainsFunc(field, func(r rune) bool { return 0xA0 <= r && r < 0x180 || 0x2010 <= r && r <= 0x20AC })
	return bad == 0 && (good > 3 || usual && bytes.ContainsFunc(field, func(r rune) bool { return ' ' < r && r < utf8.RuneSelf }))
}
