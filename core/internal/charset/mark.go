package charset

import "bytes"

// inspected is how much of a file's head says whether it is text.
const inspected = 8 << 10

// marks has UTF-32LE ahead of UTF-16LE, whose mark starts it.
var marks = []struct{ name, bytes string }{
	{utf8Name, "\xEF\xBB\xBF"},
	{"UTF-32LE", "\xFF\xFE\x00\x00"},
	{"UTF-32BE", "\x00\x00\xFE\xFF"},
	{utf16LEName, "\xFF\xFE"},
	{utf16BEName, "\xFE\xFF"},
}

// Mark returns the encoding that a byte-order mark names, and the mark's size.
// It also knows UTF-16 without a mark, which chardet does not. Otherwise the
// name is "".
func Mark(head []byte) (name string, size int) {
	for _, m := range marks {
		if bytes.HasPrefix(head, []byte(m.bytes)) {
			return m.name, len(m.bytes)
		}
	}
	head = head[:min(len(head), inspected)]
	switch {
	case isUTF16(head, 0):
		return utf16LEName, 0
	case isUTF16(head, 1):
		return utf16BEName, 0
	}
	return "", 0
}

// isUTF16 looks for the digits, delimiters and line ends that a table has in
// any script, each with a zero high byte. low is the offset of the low byte.
func isUTF16(head []byte, low int) bool {
	var ascii, swapped, controls, breaks int
	units := len(head) / 2
	for i := range units {
		switch lo, hi := head[2*i+low], head[2*i+1-low]; {
		case hi == 0 && isControl(lo):
			controls++
		case hi == 0 && lo < 0x80:
			ascii++
			if isBreak(lo) {
				breaks++
			}
		case lo == 0:
			swapped++
		}
	}
	otherScript := breaks > 1 && ascii*50 >= units && (!isASCII(head) || looksBinary(head))
	enough := ascii*4 >= units*3 || breaks > 0 && ascii*3 >= units || otherScript
	return ascii >= 2 && enough && ascii > 3*swapped && controls*50 <= ascii && breaks*8 >= bytes.Count(head, []byte{'\n'})
}

// isControl reports whether text has no use for a byte. Hive separates with 1
// to 3, others with 0x1C to 0x1F, DOS ends with 0x1A, and terminals use 0x1B.
func isControl(b byte) bool { return b == 0 || 4 <= b && b <= 8 || 0x0E <= b && b < 0x1A }

func isASCII(text []byte) bool { return firstHigh(text) < 0 }

func firstHigh(text []byte) int {
	for i, b := range text {
		if b >= 0x80 {
			return i
		}
	}
	return -1
}
