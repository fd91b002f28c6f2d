package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"rowmill/core/internal/table"
)

const (
	// detectBytes is the most that Detect reads.
	detectBytes = 64 << 10
	// convincing is how much sound JSON outweighs damage on the first line.
	convincing = 1024
)

// startsWithKey also matches the keys of JavaScript and Python, whose records
// are better refused as JSON than split at their commas.
var startsWithKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[\s*)*\{\s*("(\\.|[^"\\])*"|'[^']*'|[A-Za-z_]\w*)\s*:`)
})

// Detect reports whether UTF-8 text is JSON records, sound or not, rather than
// delimited text that starts with a bracket. whole says that head is all of it.
func Detect(head []byte, whole bool) bool {
	start := skipSpace(head, 0)
	first := peek(head, start)
	if len(head) > start+detectBytes {
		head, whole = head[:start+detectBytes], false
	}
	if first != '{' && first != '[' {
		// JSON Lines may have been cut within the first line.
		return peek(head, lineEnd(head, start)-1) == '}' && linesFollow(head, start, whole)
	}
	keyed := startsWithKey().Match(head[start:])
	decoder := jsontext.NewDecoder(bytes.NewBuffer(head[start:]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := decoder.ReadValue()
	if err != nil {
		syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
		// Damage counts for JSON if the first line, or a long stretch, came before it.
		sound := ok && (syntax.ByteOffset > convincing || start+int(syntax.ByteOffset) > lineEnd(head, start))
		return keyed || sound || errors.Is(err, io.ErrUnexpectedEOF) || linesFollow(head, start, whole)
	}
	end := start + len(value)
	if first == '[' && keyed || lineEnd(value, 0) < len(value) {
		return true
	}
	after := skipBlanks(head, end)
	if first == '{' && peek(head, after) == ',' {
		after = skipBlanks(head, after+1)
	}
	next := skipSpace(head, after)
	return next == len(head) || head[next] == first || keyed && next > after
}

// Preface returns a Problem if JSON records follow lines that people put above
// them, such as a comment or a Markdown fence. Else they would pass for a column.
func Preface(head []byte, whole bool) *table.Problem {
	first := skipSpace(head, 0)
	start := first
	for slices.ContainsFunc([]string{"```", "//", "/*", "*", "#"}, func(mark string) bool { return bytes.HasPrefix(head[start:], []byte(mark)) }) {
		start = skipSpace(head, lineEnd(head, start))
	}
	rest, _, fenced := bytes.Cut(head[start:], []byte("\n```"))
	if start == first || !startsWithKey().Match(rest[:min(len(rest), detectBytes)]) || !Detect(rest, whole || fenced) {
		return nil
	}
	return &table.Problem{
		Kind: table.BadData, Line: int64(table.CountLines(head[:first])) + 1,
		Message: fmt.Sprintf("%q stands above the JSON records, and is not JSON", table.Excerpt(bytes.TrimSpace(head[first:lineEnd(head, first)]))),
		Remedy:  "remove comments and code fences",
	}
}

// linesFollow reports whether the line after start is an object of a sequence.
func linesFollow(head []byte, start int, whole bool) bool {
	second := skipSpace(head, lineEnd(head, start))
	end := lineEnd(head, second)
	next := skipSpace(head, end)
	return peek(head, second) == '{' && isSound(head[second:end]) &&
		(peek(head, next) == '{' || whole && next == len(head))
}
