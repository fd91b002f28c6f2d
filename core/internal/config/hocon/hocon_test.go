package hocon

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rowmill/core/internal/table"
)

// doubling defines 80 values, each made of the one before, twice.
func doubling(first, next string) string {
	text := "v0 = " + first + ", "
	for i := 1; i < 80; i++ {
		text += fmt.Sprintf("v%d = %s, ", i, strings.ReplaceAll(next, "@", fmt.Sprintf("${v%d}", i-1)))
	}
	return text
}

func TestFaultsNameTheirLine(t *testing.T) {
	const tooLarge = "c.conf:1: the configuration has too many values once its substitutions are made"
	const tooDeep = "c.conf:1: values are nested more than 256 deep"
	for _, tc := range []struct{ name, text, want string }{
		{"unclosed object", "a = 1\nb {\n c = 2\n", "c.conf:2: the bracket opened on this line has no closing }"},
		{"unclosed quote", "a = \"\"\"x\ny\"\"\"\nb = \"z\r\n", "c.conf:3: this quote is not closed on its line"},
		{"unquoted expression", "\na = md5($0)", `c.conf:2: expected a comma or a new line, but found "$"; if it is part of a value, put the value in double quotes`},
		{"regex escape", `a = "'\d'::r"`, `c.conf:1: this quoted text has a bad escape; write a backslash as \\`},
		{"no value", "a\nb = 1", `c.conf:1: the key "a" has no = or { after it`},
		{"include", `include required("base.conf")`, `c.conf:1: the included file "base.conf" was not given; add it as one more configuration`},
		{"environment", "a = ${PATH}", "c.conf:1: ${PATH} is not defined; define it in a configuration, since the environment is not read, or put an expression in double quotes"},
		{"cycle", "a = ${b}\nb = ${a}", "c.conf:2: ${a} depends on itself"},
		{"deep lists", "a = " + strings.Repeat("[", 1e6), tooDeep},
		{"deep objects", strings.Repeat("a{", 1e6), tooDeep},
		{"deep path", strings.Repeat("a.", 1e5) + "a = 1", tooDeep},
		{"long chain", strings.Repeat("a += 1, ", 1000), "c.conf:1: too many substitutions depend on one another"},
		{"doubled text", doubling("x", "@@"), tooLarge},
		{"doubled list", doubling("[1]", "@ @"), tooLarge},
		{"doubled nesting", doubling("[]", "[@, @]"), tooLarge},
		{"doubled object", doubling("{a = 1}", "@ @"), tooLarge},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if _, err := Parse(noIncludes, Document{"c.conf", tc.text}); err == nil || err.Error() != tc.want {
				t.Errorf("got %v\nwant %s", err, tc.want)
			}
		})
	}
}

func TestDocumentsCombine(t *testing.T) {
	root, err := Parse(noIncludes, Document{"one", "o { z = 1, y = ${late} }"}, Document{"two", "late = x\no { a = 2, z = 3 }"})
	if err != nil {
		t.Fatal(err)
	}
	if keys := root.Get("o").Keys; !slices.Equal(keys, []string{"z", "y", "a"}) {
		t.Errorf("keys are %q", keys)
	}
	if z := root.Get("o", "z"); z.Text != "3" || z.Place != (Place{"two", 2}) || root.Get("o", "y").Text != "x" {
		t.Errorf("got %v", plain(root))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range written {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := Parse(noIncludes, Document{Text: text})
		if err == nil {
			if !root.Is(Object) {
				t.Fatalf("the root is %v", root)
			}
			return
		}
		if problem, ok := errors.AsType[*table.Problem](err); !ok || problem.Line < 1 || problem.Line > int64(strings.Count(text, "\n"))+1 {
			t.Fatalf("%v has no line of the text", err)
		}
	})
}

func noIncludes(Include) (Document, bool) { return Document{}, false }
