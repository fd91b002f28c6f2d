package javaregex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// replace is Java's replaceAll. Package expr compares that with a JDK.
func replace(source, template, text string) (string, error) {
	regex, err := Compile(source)
	if err != nil {
		return "", err
	}
	var out []byte
	copied, matches := 0, regex.Search([]byte(text))
	for matches.Next() {
		start, end := matches.Bounds()
		if out, err = matches.Expand(append(out, text[copied:start]...), []byte(template), 1<<20); err != nil {
			return "", err
		}
		copied = end
	}
	return string(out) + text[copied:], matches.Err()
}

func TestWhereJavaDiffersFromGo(t *testing.T) {
	for _, tc := range []struct{ name, source, template, text, want string }{
		{"an empty match after another", `a*`, "X", "aab", "XXbX"},
		{"$ before the last line end", `(a$)`, "<$1>", "a\na\r\n", "a\n<a>\r\n"},
		{"a dot stops at CR", `.+`, "X", "a\rb", "X\rX"},
		{"^ matches once", `^a`, "X", "aaa", "Xaa"},
		{"no line starts at the end", `(?m)^`, ">", "a\nb\n", ">a\n>b\n"},
		{"a letter after a group", `(a)`, "$1b$12", "a", "aba2"},
		{"case is ignored for ASCII", `(?i)é|k`, "X", "ÉK\u212a", "ÉX\u212a"},
		{"intersection", `[a-z&&[^aeiou]]`, "", "rowmill", "oi"},
		{"no POSIX brackets", `[[:alpha:]]`, "", "a:z", "z"},
	} {
		if got, err := replace(tc.source, tc.template, tc.text); got != tc.want || err != nil {
			t.Errorf("%s: got %q, %v", tc.name, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		`(?<!a)b`:     "uses lookahead or lookbehind, which is not supported",
		`(a)\1`:       "uses a backreference, which is not supported",
		`a++`:         "uses a possessive quantifier, which is not supported",
		`(?>a)`:       "uses an atomic group, which is not supported",
		`(?U)a`:       "uses the flag U, which is not supported",
		`\p{InGreek}`: `uses the property \p{InGreek}, which is not supported`,
		`a{1001}`:     "is not valid or too large: invalid repeat count",
		`(a`:          "has no closing )",
		`[b-a]`:       "has a range that is out of order",
		`*`:           "has a * that repeats nothing",
		`(?i)?`:       "has a ? that repeats nothing",
		`\y`:          `has the unknown escape \y`,
	} {
		if _, err := Compile(source); fmt.Sprint(err) != "the regular expression "+source+" "+want {
			t.Errorf("%s: %v", source, err)
		}
	}
	for _, source := range []string{strings.Repeat("(", 1e5), strings.Repeat("[", 1e5), strings.Repeat(`\PL`, 1e5)} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%.9s... compiles", source)
		}
	}
	if _, err := replace(`(?m)a$`, "", "a\r\nb"); err == nil {
		t.Error("multiline mode takes CR")
	}
}

// checkLanes compares every match and group with those that regexp finds, both
// for a search that is careful from its start and for one that is not.
func checkLanes(t *testing.T, source, text string) {
	t.Helper()
	translated, _, err := translate(source)
	if err != nil {
		return
	}
	q, err := newMatcher("(" + translated + ")")
	if err != nil {
		return
	}
	// regexp begins a search within a text only by taking the character before it.
	first := regexp.MustCompile("(" + translated + ")")
	later, err := regexp.Compile("(?s:.)(" + translated + ")")
	if err != nil {
		return
	}
	for _, left := range []int{allowance([]byte(text)), 0} {
		q.tried = q.tried[:0]
		for at := 0; at <= len(text); {
			_, before := utf8.DecodeLastRuneInString(text[:at])
			want := first.FindStringSubmatchIndex(text)
			if at > 0 {
				want = later.FindStringSubmatchIndex(text[at-before:])
			}
			for i, offset := range want {
				if offset >= 0 {
					want[i] += at - before
				}
			}
			found := q.find([]byte(text), at, &left)
			if (found == matched) != (want != nil) || want != nil && !slices.Equal(q.offsets[2:], want[2:]) {
				t.Fatalf("%q in %q from %d, %d left: got %v, want %v", source, text, at, left, q.offsets, want)
			}
			if want == nil {
				break
			}
			at = want[3]
			if _, size := utf8.DecodeRuneInString(text[at:]); want[2] == at {
				at += max(size, 1)
			}
		}
	}
}

func TestMatcherAgreesWithRegexp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	var pattern func(depth int) string
	pattern = func(depth int) (source string) {
		for range 1 + rng.IntN(3) {
			atom := pick("a", "b", "é", ".", "[ab]", "[^a]", `\w`, `\s`, `\p{L}`, "(?iu:É)", "(?s:.)", "^", "$", `\b`, `\B`, "(?m:^)", "(?m:$)")
			if depth > 0 && rng.IntN(3) == 0 {
				atom = pick("(", "(?:") + pattern(depth-1) + pick("", "|", "|"+pattern(depth-1)) + ")"
			}
			source += atom + pick("", "", "*", "+", "?", "*?", "+?", "{1,2}", "{2,}")
		}
		return source
	}
	for range 3000 {
		text := ""
		for range rng.IntN(12) {
			text += pick("a", "a", "b", "é", " ", "\n", "温")
		}
		checkLanes(t, pattern(2), text)
	}
}

func TestExponentialWorkIsAvoided(t *testing.T) {
	text := strings.Repeat("a", 5000)
	if got, err := replace(`(a+)+b|(a)`, "$2$2", text); got != text+text || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestAllMatchesTakeLinearWork(t *testing.T) {
	for source, unit := range map[string]string{
		`<[^>]*>|\s+`: "x <y ", `a.*b|a`: "a", `(a|aa)*b|a`: "a", `(?:é+)+!|é`: "é", `\s*,`: " ", `(.*?);|\w`: "w ", `\s+$|\s`: " ", `a*a*a*b|`: "a",
	} {
		work := func(size int) int {
			regex, _ := Compile(source)
			text := []byte(strings.Repeat(unit, size) + "x")
			matches := regex.Search(text)
			for more := true; more; {
				more = matches.Next()
			}
			if matches.Err() != nil {
				t.Fatal(matches.Err())
			}
			return allowance(text) - matches.allowance
		}
		if small, large := work(2000), work(20_000); small == 0 || large > 12*small {
			t.Errorf("%s takes %d steps, and %d at ten times the size", source, small, large)
		}
	}
}

func FuzzReplace(f *testing.F) {
	f.Add(`(?iu)^(?<n>[a-c&&[^b]]+?)\b|\Q.\E\x{41}\p{L}$`, `${n}$1\$`, "ac .Aé\n")
	f.Fuzz(func(t *testing.T, source, template, text string) {
		text = strings.ToValidUTF8(text, "")
		_, _ = replace(source, template, text) // it must not panic
		checkLanes(t, source, text)
	})
}
