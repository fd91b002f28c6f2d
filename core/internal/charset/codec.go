package charset

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// damage stands in decoded text for bytes that did not decode.
const damage = 0xFF

// replacement is what x/text writes for them.
var replacement = []byte("\uFFFD")

// Codec converts between one encoding and UTF-8. It is for one goroutine.
type Codec struct {
	name             string
	decoder, encoder transform.Transformer
	unit             int
	low              int    // the offset of a unit's low byte
	ownReplacement   []byte // U+FFFD in this encoding, if it has one
	scratch          [1024]byte
}

func newCodec(name string, enc encoding.Encoding) *Codec {
	c := &Codec{name: name, decoder: enc.NewDecoder(), encoder: enc.NewEncoder(), unit: 1}
	switch name {
	case utf16LEName:
		c.unit = 2
	case utf16BEName:
		c.unit, c.low = 2, 1
	}
	if own, bad := c.Encode(nil, replacement); bad < 0 && len(own) > 1 {
		c.ownReplacement = own
	}
	return c
}

// Name returns the encoding's canonical name, which Lookup takes back.
func (c *Codec) Name() string { return c.name }

// IsUTF8 reports whether the encoding is UTF-8, which needs no decoding.
func (c *Codec) IsUTF8() bool { return c.name == utf8Name }

// Unit returns the size of a code unit in bytes: 2 for UTF-16, otherwise 1.
func (c *Codec) Unit() int { return c.unit }

// BOM returns the byte-order mark of UTF-8 or UTF-16, and nil for the others.
func (c *Codec) BOM() []byte {
	for _, m := range marks {
		if m.name == c.name {
			return []byte(m.bytes)
		}
	}
	return nil
}

// Decode appends raw to dst as UTF-8. raw starts at a character. What does not
// decode becomes the byte 0xFF, while a U+FFFD that raw really holds stays.
// CR and LF are never taken for part of another character.
func (c *Codec) Decode(dst, raw []byte) []byte {
	start := len(dst)
	if c.IsUTF8() {
		dst = append(dst, raw...)
		markInvalid(dst[start:])
		return dst
	}
	dst, _ = appendTransformed(dst, raw, c.decoder)
	return dst[:start+c.markDamage(dst[start:], raw)]
}

func markInvalid(text []byte) {
	if utf8.Valid(text) {
		return
	}
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			text[0] = damage
		}
		text = text[size:]
	}
}

// markDamage shrinks, in place, each U+FFFD that the decoder made up to the
// byte 0xFF, and returns the new length of text.
func (c *Codec) markDamage(text, raw []byte) int {
	next := bytes.Index(text, replacement)
	if next < 0 {
		return len(text)
	}
	mayBeReal := c.ownReplacement != nil && bytes.Contains(raw, c.ownReplacement)
	out, rest := text[:0], text
	for ; next >= 0; next = bytes.Index(rest, replacement) {
		out = append(out, rest[:next]...)
		rest = rest[next+len(replacement):]
		isReal := false
		if mayBeReal {
			raw = raw[c.consumed(raw, next):]
			isReal = bytes.HasPrefix(raw, c.ownReplacement)
			raw = raw[c.consumed(raw, len(replacement)):]
		}
		if isReal {
			out = append(out, replacement...)
		} else {
			out = append(out, damage)
		}
	}
	return len(append(out, rest...))
}

// consumed returns how much of raw the decoder takes to write size bytes.
func (c *Codec) consumed(raw []byte, size int) int {
	taken := 0
	for size > 0 {
		wrote, read, _ := c.decoder.Transform(c.scratch[:min(size, len(c.scratch))], raw[taken:], true)
		if wrote == 0 {
			break
		}
		size -= wrote
		taken += read
	}
	return taken
}

// Encode appends UTF-8 text to dst in the encoding. It stops at the first
// character that the encoding lacks; bad is its offset in text, or -1.
func (c *Codec) Encode(dst, text []byte) (out []byte, bad int) {
	if c.IsUTF8() {
		return append(dst, text...), -1
	}
	out, read := appendTransformed(dst, text, c.encoder)
	if read < len(text) {
		return out, read
	}
	return out, -1
}

// appendTransformed is transform.Append, but writes into the room that dst
// has before it grows it, and then by what the rest of src is likely to need.
func appendTransformed(dst, src []byte, t transform.Transformer) (out []byte, read int) {
	for {
		wrote, took, err := t.Transform(dst[len(dst):cap(dst)], src[read:], true)
		dst, read = dst[:len(dst)+wrote], read+took
		if !errors.Is(err, transform.ErrShortDst) {
			return dst, read
		}
		dst = slices.Grow(dst, (len(src)-read)*3/2+2*utf8.UTFMax)
	}
}

// AfterBreak returns the offset just past the first CR or LF of raw, which is
// a safe place to start decoding, or -1. raw starts at a code unit.
func (c *Codec) AfterBreak(raw []byte) int {
	for i := 0; i+c.unit <= len(raw); i += c.unit {
		if c.breakAt(raw, i) {
			return i + c.unit
		}
	}
	return -1
}

func (c *Codec) breakAt(raw []byte, i int) bool {
	return isBreak(raw[i+c.low]) && (c.unit == 1 || raw[i+1-c.low] == 0)
}

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

// RawLen returns how many bytes of raw make decoded[:n]. decoded is all that
// Decode made of raw, and n is at a character boundary. It counts line breaks
// from the nearer end, and decodes again only from the start of n's line.
func (c *Codec) RawLen(raw, decoded []byte, n int) int {
	if c.IsUTF8() {
		return n
	}
	if n == len(decoded) {
		return len(raw)
	}
	line, size := n, 0
	for ; line > 0 && !isBreak(decoded[line-1]); line-- {
		size++
		if decoded[line-1] == damage {
			size += len(replacement) - 1
		}
	}
	at := 0
	if line <= len(decoded)/2 {
		for range countBreaks(decoded[:line]) {
			at += c.AfterBreak(raw[at:])
		}
	} else {
		at = len(raw) - len(raw)%c.unit
		for left := countBreaks(decoded[line:]) + 1; left > 0; {
			at -= c.unit
			if c.breakAt(raw, at) {
				left--
			}
		}
		at += c.unit
	}
	return at + c.consumed(raw[at:], size)
}

func countBreaks(text []byte) int {
	count := 0
	for _, b := range text {
		if isBreak(b) {
			count++
		}
	}
	return count
}
