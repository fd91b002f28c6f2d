package config

import (
	"strconv"
	"strings"
	"text/scanner"
)

// javaToken is a name, a string literal or any other character of Java source.
type javaToken struct {
	place
	text    string // of a literal, without its quotes and escapes
	literal bool
}

// javaTokens drops comments and spaces. A pasted fragment need not compile, so
// nothing here is an error; a literal that is broken is not marked as one.
func javaTokens(s source) (tokens []javaToken) {
	var words scanner.Scanner
	words.Init(strings.NewReader(s.text))
	words.Mode = scanner.ScanIdents | scanner.ScanInts | scanner.ScanChars | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	words.Error = func(*scanner.Scanner, string) {}
	for kind := words.Scan(); kind != scanner.EOF; kind = words.Scan() {
		token := javaToken{place: s.line(words.Line), text: words.TokenText()}
		if kind == scanner.String {
			// Go's escapes are Java's, but for \' in a string.
			text, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\'`, `'`).Replace(token.text))
			if err == nil {
				token.text, token.literal = text, true
			}
		}
		if token.literal || strings.TrimSpace(token.text) != "" { // pages paste with no-break spaces
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// java is a cursor in the tokens of Java source.
type java struct {
	tokens []javaToken
	last   place // of the token last taken
}

// at reports whether these words or signs come next.
func (j *java) at(words ...string) bool {
	for i, word := range words {
		if i >= len(j.tokens) || j.tokens[i].literal || j.tokens[i].text != word {
			return false
		}
	}
	return true
}

func (j *java) accept(words ...string) bool {
	found := j.at(words...)
	for i := 0; found && i < len(words); i++ {
		j.next()
	}
	return found
}

// next takes a token, which at the end is empty.
func (j *java) next() javaToken {
	token := javaToken{place: j.last}
	if len(j.tokens) > 0 {
		token, j.tokens, j.last = j.tokens[0], j.tokens[1:], j.tokens[0].place
	}
	return token
}

// member takes a literal, or a dotted name, of which it returns the last part.
func (j *java) member() javaToken {
	token := j.next()
	for !token.literal && j.accept(".") {
		token = j.next()
	}
	return token
}
