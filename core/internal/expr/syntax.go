package expr

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

type form uint8

const (
	formLiteral form = iota
	formColumn       // $1
	formName         // $name
	formCall         // functions, casts, try and the operators of predicates
)

// node is a parsed expression.
type node struct {
	form     form
	at       int    // byte offset in the expression
	word     string // a name, or the content of a string
	literal  value  // only its kind, for a string
	column   int
	function *definition // nil for one that is refused
	args     []*node
}

// mistake is a fault in an expression, before it is known where that came from.
type mistake struct {
	at                    int // byte offset
	word, message, remedy string
}

func (e *mistake) Error() string { return e.message }

func mistakeAt(at int, word, remedy, format string, args ...any) *mistake {
	return &mistake{at, word, fmt.Sprintf(format, args...), remedy}
}

// suggest is the remedy for an unknown word.
func suggest(word string, valid []string, otherwise string) string {
	if nearest := table.Nearest(word, valid); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return otherwise
}

// parser reads an expression or predicate without backtracking. After its
// first mistake it stands at the end of the text, so every loop ends.
type parser struct {
	text   string
	at     int
	depth  int
	filter bool    // it is outside a converter, where predicates and numbers are looser
	names  []*node // every $name read
	err    *mistake
}

// all reads the whole text by a rule.
func (p *parser) all(rule func(*parser) *node) (*node, *mistake) {
	if !utf8.ValidString(p.text) {
		return nil, mistakeAt(0, "", "", "the expression is not valid UTF-8")
	}
	n := rule(p)
	if p.at < len(p.text) {
		p.unexpected("the end of the expression")
	}
	return n, p.err
}

func (p *parser) fail(e *mistake) *node {
	if p.err == nil {
		p.err = e
	}
	p.at = len(p.text)
	return &node{}
}

func (p *parser) unexpected(wanted string) *node {
	at := p.at
	if at == len(p.text) {
		return p.fail(mistakeAt(at, "", "", "the expression ends where %s should be", wanted))
	}
	word, remedy := table.Excerpt([]byte(p.word())), ""
	if word == "" {
		r, _ := utf8.DecodeRuneInString(p.text[at:])
		word = string(r)
	}
	if strings.ContainsAny(word, "+-*/%") {
		remedy = "there are no arithmetic operators: use add, subtract, multiply, divide or modulo"
	} else if word == "=" {
		remedy = "a predicate compares with =="
	}
	return p.fail(mistakeAt(at, word, remedy, "found %q where %s should be", word, wanted))
}

func (p *parser) take(token string) bool {
	if !strings.HasPrefix(p.text[p.at:], token) {
		return false
	}
	p.at += len(token)
	return true
}

func (p *parser) expect(token string) {
	if !p.take(token) {
		p.unexpected(strconv.Quote(token))
	}
}

func (p *parser) while(accept func(byte) bool) string {
	start := p.at
	for p.at < len(p.text) && accept(p.text[p.at]) {
		p.at++
	}
	return p.text[start:p.at]
}

func isDigit(c byte) bool { return c-'0' < 10 }

func (p *parser) word() string {
	return p.while(func(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 26 || c == '_' })
}

func (p *parser) space() {
	p.while(func(c byte) bool { return strings.IndexByte(" \t\r\n\f", c) >= 0 })
}

// nested reads by a rule one level down.
func (p *parser) nested(rule func(*parser) *node) *node {
	if p.depth >= table.MaxNesting {
		return p.fail(mistakeAt(p.at, "", "split it into fields", "the expression is nested more than %d deep", table.MaxNesting))
	}
	p.depth++
	n := rule(p)
	p.depth--
	return n
}

// arguments reads a list in parentheses.
func (p *parser) arguments(rule func(*parser) *node) (args []*node) {
	p.expect("(")
	p.space()
	if p.take(")") {
		return nil
	}
	for more := true; more; more = p.take(",") {
		args = append(args, p.nested(rule))
	}
	if !p.take(")") {
		p.unexpected(`"," or ")"`)
	}
	return args
}

func (p *parser) expression() *node {
	p.space()
	n := p.atom()
	if at := p.at; p.take("::") {
		n = p.cast(n, at)
	}
	p.space()
	return n
}

func (p *parser) cast(operand *node, at int) *node {
	name := p.word()
	if name == "r" {
		if operand.literal.kind != kindText {
			return p.fail(mistakeAt(at, "::r", "", "only a quoted string can be a regular expression"))
		}
		operand.literal.kind = kindRegex
		return operand
	}
	function := castNamed(name)
	if function == nil {
		remedy := suggest(name, castNames, "use int, long, float, double, string or boolean")
		return p.fail(mistakeAt(at+2, name, remedy, "there is no cast to %q", name))
	}
	return &node{form: formCall, at: at, word: "::" + name, function: function, args: []*node{operand}}
}

func (p *parser) atom() *node {
	at := p.at
	switch {
	case p.take("$"):
		return p.reference(at)
	case p.take("'"), p.take(`"`):
		return p.quoted(at)
	case at < len(p.text) && (isDigit(p.text[at]) || p.text[at] == '-' || p.text[at] == '.'):
		return p.number()
	}
	name := p.word()
	if name == "" {
		return p.unexpected("a value")
	}
	if !strings.HasPrefix(p.text[p.at:], "::") && p.take(":") {
		name += ":" + p.word()
	}
	end := p.at
	p.space()
	if strings.HasPrefix(p.text[p.at:], "(") {
		return p.call(name, at)
	}
	p.at = end
	switch {
	case name == "null":
		return &node{at: at}
	case strings.EqualFold(name, "true"), strings.EqualFold(name, "false"):
		return &node{at: at, literal: boolOf(strings.EqualFold(name, "true"))}
	}
	remedy := fmt.Sprintf("write $%s for a column or '%[1]s' for text", name)
	return p.fail(mistakeAt(at, name, remedy, "%q is not a value", name))
}

func (p *parser) call(name string, at int) *node {
	n := &node{form: formCall, at: at, word: name, function: library().byName[name]}
	if n.function == nil && !strings.HasPrefix(name, "cql:") && !strings.HasPrefix(name, "js:") {
		remedy := suggest(name, library().names, "see the function reference")
		return p.fail(mistakeAt(at, name, remedy, "there is no function %q", name))
	}
	n.args = p.arguments((*parser).expression)
	if name == "try" && len(n.args) != 2 {
		return p.fail(mistakeAt(at, name, "write try(value, fallback)", "try takes two arguments"))
	}
	return n
}

func (p *parser) reference(at int) *node {
	n := &node{form: formName, at: at}
	if p.take("{") {
		n.word = p.while(func(c byte) bool { return c != '}' })
		p.expect("}")
	} else {
		n.word = p.word()
		if column, err := strconv.ParseUint(n.word, 10, 31); err == nil {
			return &node{form: formColumn, at: at, word: "$" + n.word, column: int(column)}
		}
	}
	if n.word == "" {
		return p.fail(mistakeAt(at, "$", "write $1, $name or ${any name}", "$ is not followed by a column"))
	}
	p.names = append(p.names, n)
	return n
}

func (p *parser) number() *node {
	at := p.at
	p.take("-")
	p.while(isDigit)
	decimal := p.take(".") && p.while(isDigit) != ""
	if p.filter {
		decimal = p.exponent() || decimal
	}
	digits, suffix := p.text[at:p.at], p.word()
	k, bits := kindInt, 32
	switch _, notInt := strconv.ParseInt(digits, 10, 32); {
	case p.filter && !decimal && suffix == "" && notInt != nil:
		k, bits = kindLong, 64
	case decimal && strings.EqualFold(suffix, "f"):
		k, suffix = kindFloat, ""
	case decimal && (suffix == "" || strings.EqualFold(suffix, "d")):
		k, bits, suffix = kindDouble, 64, ""
	case !decimal && suffix == "L":
		k, bits, suffix = kindLong, 64, ""
	}
	if suffix == "" && decimal {
		if f, ok := parseReal([]byte(digits), bits); ok { // past the range it is infinite, as in Java
			return &node{at: at, literal: realOf(k, f)}
		}
	}
	n, err := strconv.ParseInt(digits, 10, bits)
	if suffix != "" || err != nil {
		word := table.Excerpt([]byte(p.text[at:p.at]))
		return p.fail(mistakeAt(at, word, "write 1 (32 bits), 1L (64 bits), 1.0 or 1.0f", "%q is not a number of the language", word))
	}
	return &node{at: at, literal: wholeOf(k, n)}
}

// exponent takes e3 or E-3, if that is next.
func (p *parser) exponent() bool {
	at := p.at
	if p.take("e") || p.take("E") {
		_ = p.take("-") || p.take("+")
		if p.while(isDigit) != "" {
			return true
		}
	}
	p.at = at
	return false
}

// quoted reads a string whose opening quote is at an offset.
func (p *parser) quoted(at int) *node {
	var units []uint16 // \u escapes may spell a surrogate pair
	for !p.take(p.text[at : at+1]) {
		r, size := utf8.DecodeRuneInString(p.text[p.at:])
		switch {
		case size == 0:
			return p.fail(mistakeAt(at, p.text[at:at+1], "", "the string is never closed"))
		case r < ' ':
			return p.fail(mistakeAt(p.at, string(r), `write it as \t, \n or \uXXXX`, "a string holds the control character %U", r))
		case r == '\\':
			units = append(units, p.escape())
		default:
			units, p.at = utf16.AppendRune(units, r), p.at+size
		}
	}
	return &node{at: at, word: string(utf16.Decode(units)), literal: value{kind: kindText}}
}

func (p *parser) escape() uint16 {
	rest := p.text[p.at+1:]
	letter, size := utf8.DecodeRuneInString(rest)
	if i := strings.IndexRune(`\/"'bfnrt`, letter); i >= 0 {
		p.at += 2
		return uint16("\\/\"'\b\f\n\r\t"[i])
	}
	if letter == 'u' && len(rest) >= 5 {
		if unit, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
			p.at += 6
			return uint16(unit)
		}
	}
	word := `\` + rest[:size]
	p.fail(mistakeAt(p.at, word, "double the backslash, and double both again inside a HOCON string", "%s is not an escape", word))
	return 0
}
