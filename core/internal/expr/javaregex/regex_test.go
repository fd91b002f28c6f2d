package javaregex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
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

// checkLanes compares every match and group that the quick lane finds with regexp's.
func checkLanes(t *testing.T, source, text string) {
	t.Helper()
	regex, err := Compile(source)
	if err != nil {
		return
	}
	all := func(m Matches) (found []string) {
		for m.Next() {
			found = append(found, fmt.Sprint(m.Bounds()))
			for number := range regex.groups {
				found = append(found, string(m.group(number)))
			}
		}
		return append(found, fmt.Sprint(m.Err()))
	}
	slow := regex.Search([]byte(text))
	slow.allowance = 0
	if got, want := all(regex.Search([]byte(text))), all(slow); !slices.Equal(got, want) {
		t.Fatalf("%q in %q: got %q, want %q", source, text, got, want)
	}
}

func TestQuickLaneAgreesWithRegexp(t *testing.T) {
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

func TestQuickLaneGivesUpOnExponentialWork(t *testing.T) {
	text := strings.Repeat("a", 5000)
	if got, err := replace(`(a+)+b|(a)`, "$2$2", text); got != text+text || err != nil {
		t.Errorf("got %d bytes, %v", len(got), err)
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
