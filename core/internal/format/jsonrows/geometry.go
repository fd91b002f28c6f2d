package jsonrows

import (
	"bytes"
	"strings"
)

// geometryDepths is how many arrays lie around the positions of each type of GeoJSON geometry (RFC 7946, section 3.1).
var geometryDepths = map[string]int{"Point": 0, "MultiPoint": 1, "LineString": 1, "MultiLineString": 2, "Polygon": 2, "MultiPolygon": 3}

// AppendWKT appends a GeoJSON geometry as well-known text, with its numbers'
// digits as they are. It reports whether the text is such a geometry.
func AppendWKT(dst, text []byte) ([]byte, bool) {
	if peek(text, 0) != '{' || !isSound(text) {
		return dst, false
	}
	var kind, content []byte
	for key, value := range membersOf(text) {
		switch string(key) {
		case `"type"`:
			kind = bytes.Trim(value, `"`)
		case `"coordinates"`, `"geometries"`:
			content = value
		}
	}
	depth, known := geometryDepths[string(kind)]
	if peek(content, 0) != '[' || !known && string(kind) != "GeometryCollection" {
		return dst, false
	}
	for _, c := range kind {
		dst = append(dst, c&^0x20)
	}
	if !known {
		return appendList(append(dst, ' '), content, AppendWKT)
	}
	first := bytes.TrimLeft(content, "[ \t\r\n")
	size := bytes.Count(first[:bytes.IndexByte(first, ']')], []byte{','}) + 1
	dst = append(dst, [...]string{" ", " ", " ", " Z ", " ZM "}[min(size, 4)]...)
	return appendPositions(dst, content, depth, size, strings.HasSuffix(string(kind), "Point"))
}

// appendPositions appends positions of a size within so many arrays. Each of a
// point's has brackets of its own.
func appendPositions(dst, text []byte, depth, size int, points bool) ([]byte, bool) {
	switch {
	case peek(text, 0) != '[':
		return dst, false
	case depth > 0:
		return appendList(dst, text, func(dst, item []byte) ([]byte, bool) { return appendPositions(dst, item, depth-1, size, points) })
	case points && peek(text, skipSpace(text, 1)) == ']':
		return append(dst, "EMPTY"...), true
	case points:
		dst = append(dst, '(')
	}
	count := 0
	for _, number := range membersOf(text) {
		if numberEnd(number, 0) != len(number) {
			return dst, false
		}
		if count > 0 {
			dst = append(dst, ' ')
		}
		dst, count = append(dst, number...), count+1
	}
	if points {
		dst = append(dst, ')')
	}
	return dst, count == size && size >= 2 && size <= 4
}

func appendList(dst, array []byte, appendItem func(dst, item []byte) ([]byte, bool)) (_ []byte, ok bool) {
	before := "("
	for _, item := range membersOf(array) {
		if dst, ok = appendItem(append(dst, before...), item); !ok {
			return dst, false
		}
		before = ", "
	}
	if before == "(" {
		return append(dst, "EMPTY"...), true
	}
	return append(dst, ')'), true
}
