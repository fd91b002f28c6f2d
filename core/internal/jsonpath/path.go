// Package jsonpath finds values in JSON text, as GeoMesa does with Jayway's
// JsonPath and Gson.
//
// Paths are parsed, and their filters evaluated, by github.com/theory/jsonpath
// (RFC 9535). That library selects from decoded maps, which have lost the order
// of their keys and the digits of their numbers, so the steps of a path are
// taken here, on the text. Every text must be valid JSON with no white space
// around it, and results are parts of it.
package jsonpath

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/theory/jsonpath/parser"
	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"

	"rowmill/core/internal/table"
)

// longestPath bounds the recursion of the parser.
const longestPath = 2000

// Path is a compiled path. It serves one selection at a time.
type Path struct {
	segments []*spec.Segment
	keys     []string
	definite bool
	usesRoot bool // in a filter

	found    [][]byte
	document []byte
	decoded  any // the document, once a filter has needed it
	budget   int // the bytes that the selection may still pass over
}

// Compile reads a path.
func Compile(source string) (*Path, error) {
	if len(source) > longestPath {
		return nil, fmt.Errorf("a JSONPath has at most %d characters", longestPath)
	}
	query, err := parser.Parse(registry.New(), standardSpelling(source))
	if err != nil {
		return nil, fmt.Errorf("%q is not a JSONPath of names, indexes, slices, *, .. and filters", table.Excerpt([]byte(source)))
	}
	segments := query.Segments()
	if slices.ContainsFunc(segments, runsBackwards) {
		return nil, fmt.Errorf("%q has a slice whose step is not positive", table.Excerpt([]byte(source)))
	}
	return &Path{segments: segments, keys: leadingNames(segments), definite: query.Singular() != nil, usesRoot: strings.Count(source, "$") > 1}, nil
}

func runsBackwards(segment *spec.Segment) bool {
	return slices.ContainsFunc(segment.Selectors(), func(selector spec.Selector) bool {
		slice, ok := selector.(spec.SliceSelector)
		return ok && slice.Step() <= 0
	})
}

// standardSpelling respells what Jayway takes and the RFC does not: no $ at the
// start, a dot before a bracket, and a name such as a-b or @id after a dot.
func standardSpelling(source string) string {
	rest := strings.TrimSpace(source)
	if strings.HasPrefix(rest, "$") || strings.HasPrefix(rest, "@") {
		rest = rest[1:]
	} else {
		rest = "." + rest
	}
	out := []byte{'$'}
	for rest != "" {
		if strings.HasPrefix(rest, "..") {
			out, rest = append(out, ".."...), rest[2:]
		} else if rest[0] == '.' {
			rest = rest[1:]
		}
		end := strings.IndexAny(rest+".", ".[")
		switch name := rest[:end]; {
		case strings.HasPrefix(rest, "["):
			end = bracketEnd(rest)
			out = append(out, rest[:end]...)
		case name == "*":
			out = append(out, "[*]"...)
		case name == "" || strings.ContainsAny(name, "( "):
			return "" // Jayway's functions, or a slip
		default:
			out = append(AppendQuoted(append(out, '['), []byte(name)), ']')
		}
		rest = rest[end:]
	}
	return string(out)
}

// bracketEnd returns the offset past the bracket that closes the first.
func bracketEnd(text string) int {
	depth, quote := 0, byte(0)
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '[':
			depth++
		case c == ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// IsDefinite reports whether the path has only names and indexes, so that it
// leads to one value. The result of any other is an array of all that it finds.
func (p *Path) IsDefinite() bool { return p.definite }

// Keys returns the names that the path starts with.
func (p *Path) Keys() []string { return p.keys }

func leadingNames(segments []*spec.Segment) (names []string) {
	for _, segment := range segments {
		name, ok := segment.Selectors()[0].(spec.Name)
		if !ok || len(segment.Selectors()) > 1 || segment.IsDescendant() {
			break
		}
		names = append(names, string(name))
	}
	return names
}

// AtKeys returns the value that the path's Keys lead to, or nil. It also takes
// the mere head of a document, whose syntax has not been checked.
func (p *Path) AtKeys(document []byte) []byte {
	for _, key := range p.keys {
		document = Member(document, key)
	}
	return document
}

// TakesElementsAlike reports whether SelectInElement works: past its Keys, the
// path does not tell elements by their places or by the rest of the document.
func (p *Path) TakesElementsAlike() bool {
	rest := p.segments[len(p.Keys()):]
	if len(rest) == 0 {
		return true
	}
	switch selectors := rest[0].Selectors(); selectors[0].(type) {
	case spec.Index, spec.SliceSelector:
		return false
	default:
		return len(selectors) == 1 && !p.usesRoot
	}
}

// ErrTooMuch follows a document in a sentence.
var ErrTooMuch = errors.New("has too many values for the JSONPath")

// Select returns what the path finds. The slice is valid until the next call.
func (p *Path) Select(document []byte) ([][]byte, error) {
	p.begin(document)
	p.follow(document, p.segments)
	return p.end()
}

// SelectInElement returns what the path finds in one element of the array that
// its Keys lead to. A path of nothing but keys finds the element.
func (p *Path) SelectInElement(element []byte) ([][]byte, error) {
	p.begin(element)
	rest := p.segments[len(p.keys):]
	if len(rest) == 0 {
		p.found = append(p.found, element)
		return p.end()
	}
	if p.takes(rest[0].Selectors()[0], element) {
		p.follow(element, rest[1:])
	}
	if rest[0].IsDescendant() {
		p.follow(element, rest)
	}
	return p.end()
}

func (p *Path) begin(document []byte) {
	p.found, p.document, p.decoded = p.found[:0], document, nil
	p.budget = 4096 + 4*table.MaxNesting*len(document)
}

func (p *Path) end() ([][]byte, error) {
	if p.budget < 0 || len(p.found) > len(p.document) {
		return nil, ErrTooMuch
	}
	return p.found, nil
}

// absent stands for a last name that an object lacks, since GeoMesa sets Jayway's DEFAULT_PATH_LEAF_TO_NULL.
var absent = []byte("null")

// IsAbsent reports whether a null that was found is no part of the document.
func IsAbsent(value []byte) bool { return &value[0] == &absent[0] }

func (p *Path) follow(value []byte, segments []*spec.Segment) {
	p.budget -= len(value)
	switch {
	case p.budget < 0 || len(p.found) > len(p.document):
		return
	case len(segments) == 0:
		p.found = append(p.found, value)
		return
	}
	segment, rest := segments[0], segments[1:]
	for _, selector := range segment.Selectors() {
		name, isName := selector.(spec.Name)
		if !isName {
			p.followParts(value, selector, segment.IsDescendant(), rest)
		} else if member := Member(value, string(name)); member != nil {
			p.follow(member, rest)
		} else if len(rest) == 0 && value[0] == '{' {
			p.found = append(p.found, absent)
		}
	}
	for c := Open(value); segment.IsDescendant() && c.Next(); {
		p.follow(c.Value, segments)
	}
}

// followParts goes on from the members or elements that a selector takes.
func (p *Path) followParts(value []byte, selector spec.Selector, descending bool, rest []*spec.Segment) {
	first, last, stride := 0, len(value), 1
	switch s := selector.(type) {
	case spec.Index:
		first = int(s)
		if s < 0 {
			first += count(value)
		}
		last = first
	case spec.SliceSelector:
		from, to := s.Bounds(count(value))
		first, last, stride = from, to-1, s.Step()
	case *spec.FilterSelector:
		if value[0] == '{' { // Jayway tests an object itself, not its members
			if !descending && p.takes(s, value) {
				p.follow(value, rest)
			}
			return
		}
	}
	_, everyMember := selector.(spec.WildcardSelector)
	_, filters := selector.(*spec.FilterSelector)
	if value[0] == '{' && !everyMember {
		return
	}
	for c, i := Open(value), 0; i <= last && c.Next(); i++ {
		if i >= first && (i-first)%stride == 0 && (!filters || p.takes(selector, c.Value)) {
			p.follow(c.Value, rest)
		}
	}
}

func count(array []byte) (n int) {
	for c := Open(array); c.Next(); {
		n++
	}
	return n
}

// takes reports whether a value passes a wildcard or a filter.
func (p *Path) takes(selector spec.Selector, value []byte) bool {
	filter, filters := selector.(*spec.FilterSelector)
	if !filters {
		_, all := selector.(spec.WildcardSelector)
		return all
	}
	if p.usesRoot && p.decoded == nil {
		p.decoded = decode(p.document)
	}
	return filter.Eval(decode(value), p.decoded)
}

func decode(text []byte) (value any) {
	_ = json.Unmarshal(text, &value) // a number past a double's range makes null, which passes no comparison
	return value
}

// AppendArray appends values as an array.
func AppendArray(dst []byte, values [][]byte) []byte {
	dst = append(dst, '[')
	for i, value := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, value...)
	}
	return append(dst, ']')
}

// IsNull reports whether a value is null.
func IsNull(value []byte) bool { return value[0] == 'n' }
