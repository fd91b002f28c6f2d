package delimited

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"
)

func randomBytes(rng *rand.Rand, pieces []string, size int) []byte {
	var data []byte
	for len(data) < size {
		data = append(data, pieces[rng.IntN(len(pieces))]...)
	}
	return data
}

func TestClassifyMarksEachByte(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for count := range 40 {
		a := alphabet{delim: ',', quote: '"', watch: []byte{'\t', 0xFF, 0}[count%3]}
		src := randomBytes(rng, []string{",", `"`, "\t", "\n", "\r", "a", "\x00", "\x80", "\xAC", "\xA2", "\xFF", "-"}, count*64)
		want := make([]mark, count)
		for i, c := range src[:count*64] {
			switch c {
			case a.delim:
				want[i/64].delims |= 1 << (i % 64)
			case a.quote, a.watch, '\n', '\r':
				want[i/64].events |= 1 << (i % 64)
			}
		}
		for name, kernel := range map[string]func([]mark, []byte, alphabet){"shipped": classify, "portable": classifyPortable} {
			got := make([]mark, count)
			kernel(got, src, a)
			if !slices.Equal(got, want) {
				t.Fatalf("%s kernel on %q = %x, want %x", name, src, got, want)
			}
		}
	}
}

func TestSwapReplacesDelimiters(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for size := range 70 {
		src := randomBytes(rng, []string{",", "a", "\xAC", "-", "\t"}, size+3+overrun)
		want := bytes.ReplaceAll(src[3:3+size], []byte(","), []byte("\t"))
		for name, kernel := range map[string]func(cursor, int, cursor, int, int, byte, byte){"shipped": swap, "portable": swapPortable} {
			dst := make([]byte, 1+size+overrun)
			kernel(cursorOn(dst), 1, cursorOn(src), 3, 3+size, ',', ','^'\t')
			if !bytes.Equal(dst[1:1+size], want) || dst[0] != 0 {
				t.Fatalf("%s kernel made %q, want %q", name, dst, want)
			}
		}
	}
}

func TestFirstInvalidAgreesWithUTF8(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	damage := []string{"\x80", "\xC3", "\xE6\xB8", "\xE6", "\xC0\x80", "\xC1\xBF", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xF0\x9F", "\xFF", ""}
	for round := range 4000 {
		pieces := []string{"a", "plain text", "é", "温", "🌡", "한", "ก"}[:2+round%6]
		data := randomBytes(rng, pieces, 7000)
		at := []int{rng.IntN(len(data)), 2040 + rng.IntN(16), 4085 + rng.IntN(16)}[round%3]
		data = slices.Insert(data, at, []byte(damage[rng.IntN(len(damage))])...)
		want := 0
		for want < len(data) {
			r, size := utf8.DecodeRune(data[want:])
			if r == utf8.RuneError && size == 1 {
				break
			}
			want += size
		}
		if got := firstInvalid(data, 0); got != want {
			t.Fatalf("firstInvalid = %d, want %d, near %q", got, want, data[max(at-8, 0):min(at+8, len(data))])
		}
	}
}

func TestScreenMissesNothing(t *testing.T) {
	for size := 1; size < 100; size++ {
		for at := range size {
			for _, b := range []byte{0, '\\', 0x80, 'a'} {
				data := bytes.Repeat([]byte{'a'}, 1+size+overrun)
				data[1+at] = b
				high, rare := screen(data, 1, 1+size)
				_, alsoRare := plainlyValid(append([]byte{'a'}, data...), 2, 2+size)
				if _, want := screenPortable(data, 1, 1+size); rare != want || alsoRare != want || want != (b == 0 || b == '\\') || b == 0x80 && !high {
					t.Fatalf("%#x at %d of %d: high %v, rare %v", b, at, size, high, rare)
				}
			}
		}
	}
}
