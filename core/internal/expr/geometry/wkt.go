package geometry

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/paulmach/orb"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

var errWKT = errors.New("is not well-known text")

// ParseWKT reads well-known text in any case. Unlike JTS, which passes over
// what follows the geometry, it takes that for an error.
func ParseWKT(text []byte) (orb.Geometry, error) {
	r := &wktReader{rest: text}
	r.advance()
	g := r.geometry()
	r.need(len(r.token) == 0)
	return g, r.err
}

// wktReader has no more tokens after its first error, so every loop ends.
type wktReader struct {
	token, rest []byte
	ordinates   int // in each coordinate, or 0 for two or three
	depth       int
	err         error
}

func (r *wktReader) check(err error) {
	r.err = cmp.Or(r.err, err)
	if r.err != nil {
		r.token, r.rest = nil, nil
	}
}

func (r *wktReader) need(found bool) {
	if !found {
		r.check(errWKT)
	}
}

func isPunctuation(c byte) bool { return c == '(' || c == ')' || c == ',' }

func (r *wktReader) advance() {
	rest := r.rest
	for len(rest) > 0 && rest[0] <= ' ' {
		rest = rest[1:]
	}
	end := 0
	for end < len(rest) && rest[end] > ' ' && !isPunctuation(rest[end]) {
		end++
	}
	end = min(max(end, 1), len(rest))
	r.token, r.rest = rest[:end], rest[end:]
}

func (r *wktReader) take(word string) bool {
	if len(r.token) != len(word) || !bytes.EqualFold(r.token, []byte(word)) {
		return false
	}
	r.advance()
	return true
}

// tag reads a type's name and its Z or M, which may be joined to it.
func (r *wktReader) tag() string {
	for _, name := range [...]string{"POINT", "LINESTRING", "LINEARRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION"} {
		if len(r.token) < len(name) || !strings.EqualFold(string(r.token[:len(name)]), name) {
			continue
		}
		r.token = r.token[len(name):]
		if len(r.token) == 0 {
			r.advance()
		}
		r.ordinates = 0
		if r.take("ZM") {
			r.ordinates = 4
		} else if r.take("Z") || r.take("M") {
			r.ordinates = 3
		}
		return name
	}
	return ""
}

func (r *wktReader) geometry() orb.Geometry {
	switch r.tag() {
	case "POINT":
		return r.point()
	case "LINESTRING":
		return r.line()
	case "LINEARRING":
		return r.ring()
	case "POLYGON":
		return r.polygon()
	case "MULTIPOINT":
		if next := bytes.TrimSpace(r.rest); len(next) > 0 && next[0] != '(' && next[0]|0x20 != 'e' {
			return orb.MultiPoint(readList(r, r.coordinate)) // the old form, without inner parentheses
		}
		return orb.MultiPoint(readList(r, r.point))
	case "MULTILINESTRING":
		return orb.MultiLineString(readList(r, r.line))
	case "MULTIPOLYGON":
		return orb.MultiPolygon(readList(r, r.polygon))
	case "GEOMETRYCOLLECTION":
		r.depth++
		if r.depth > table.MaxNesting {
			r.check(errTooDeep)
		}
		parts := readList(r, r.geometry)
		r.depth--
		return orb.Collection(parts)
	}
	r.need(false)
	return nil
}

func readList[Part any](r *wktReader, part func() Part) (parts []Part) {
	if r.take("EMPTY") {
		return []Part{}
	}
	r.need(r.take("("))
	for more := r.err == nil; more; more = r.take(",") {
		parts = append(parts, part())
	}
	r.need(r.take(")"))
	return parts
}

func (r *wktReader) point() orb.Point {
	if r.take("EMPTY") {
		return emptyPoint()
	}
	r.need(r.take("("))
	p := r.coordinate()
	r.need(r.take(")"))
	return p
}

func (r *wktReader) line() orb.LineString {
	points := readList(r, r.coordinate)
	r.check(checkLine(points))
	return points
}

func (r *wktReader) ring() orb.Ring {
	points := readList(r, r.coordinate)
	r.check(checkRing(points))
	return points
}

func (r *wktReader) polygon() orb.Polygon {
	rings := readList(r, r.ring)
	r.check(checkPolygon(rings))
	return rings
}

func (r *wktReader) coordinate() orb.Point {
	p, count := orb.Point{r.number(), r.number()}, 2
	for ; len(r.token) > 0 && !isPunctuation(r.token[0]); count++ {
		r.number()
	}
	r.need(count == r.ordinates || r.ordinates == 0 && count <= 3)
	return p
}

func (r *wktReader) number() float64 {
	if r.take("NaN") {
		return math.NaN()
	}
	f, ok := parse.Float(r.token, 64)
	r.need(ok)
	r.advance()
	return f
}
