package geometry

import (
	"bytes"
	"math"
	"strconv"

	"github.com/paulmach/orb"

	"rowmill/core/internal/table"
)

// AppendPoint appends a point's WKT, without allocating.
func AppendPoint(dst []byte, p orb.Point) []byte {
	return appendPointBody(append(dst, "POINT "...), p)
}

// AppendWKT appends a geometry as JTS's toText prints it.
func AppendWKT(dst []byte, g orb.Geometry) []byte {
	switch g := g.(type) {
	case orb.Point:
		return AppendPoint(dst, g)
	case orb.LineString:
		return appendPath(append(dst, "LINESTRING "...), g)
	case orb.Ring:
		return appendPath(append(dst, "LINEARRING "...), g)
	case orb.Polygon:
		return appendPolygon(append(dst, "POLYGON "...), g)
	case orb.MultiPoint:
		return appendList(append(dst, "MULTIPOINT "...), g, appendPointBody)
	case orb.MultiLineString:
		return appendList(append(dst, "MULTILINESTRING "...), g, appendPath)
	case orb.MultiPolygon:
		return appendList(append(dst, "MULTIPOLYGON "...), g, appendPolygon)
	case orb.Collection:
		return appendList(append(dst, "GEOMETRYCOLLECTION "...), g, AppendWKT)
	}
	return dst
}

func appendList[Part any](dst []byte, parts []Part, appendPart func([]byte, Part) []byte) []byte {
	if len(parts) == 0 {
		return append(dst, "EMPTY"...)
	}
	separator := "("
	for _, part := range parts {
		dst, separator = appendPart(append(dst, separator...), part), ", "
	}
	return append(dst, ')')
}

func appendPath[Path ~[]orb.Point](dst []byte, path Path) []byte {
	return appendList(dst, path, appendCoordinate)
}

func appendPolygon(dst []byte, rings orb.Polygon) []byte {
	if len(rings) > 0 && len(rings[0]) == 0 {
		rings = nil
	}
	return appendList(dst, rings, appendPath)
}

func appendPointBody(dst []byte, p orb.Point) []byte {
	if isEmpty(p) {
		return append(dst, "EMPTY"...)
	}
	return append(appendCoordinate(append(dst, '('), p), ')')
}

func appendCoordinate(dst []byte, p orb.Point) []byte {
	return appendOrdinate(append(appendOrdinate(dst, p[0]), ' '), p[1])
}

// appendOrdinate writes the shortest digits, rounded to at most 16 decimals,
// with no exponent and no ".0".
func appendOrdinate(dst []byte, f float64) []byte {
	const mostDecimals = 16
	start := len(dst)
	switch magnitude := math.Abs(f); {
	case magnitude >= 1e-3 && magnitude < 1e7: // where Java has no exponent
		dst = table.AppendFloat(dst, f, 64)
		if end := len(dst); dst[end-1] == '0' {
			return dst[:end-len(".0")]
		} else if end-start <= mostDecimals {
			return dst
		}
	case math.IsInf(f, 1):
		return append(dst, "Inf"...)
	default:
		dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	if point := bytes.IndexByte(dst[start:], '.'); point < 0 || len(dst)-start-point-1 <= mostDecimals {
		return dst
	}
	dst = strconv.AppendFloat(dst[:start], f, 'f', mostDecimals, 64)
	return bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte("."))
}
