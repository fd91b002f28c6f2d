package geometry

import (
	"bytes"
	"errors"

	"github.com/paulmach/orb"

	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

var errNotGeoJSON = errors.New("is not a GeoJSON geometry")

// geoJSON keeps its first error, so that a geometry reads straight through.
type geoJSON struct{ err error }

func (g *geoJSON) check(err error) {
	if g.err == nil {
		g.err = err
	}
}

// GeoJSONPoint is ParseGeoJSON for a sound point, which it does not allocate.
func GeoJSONPoint(object []byte) (orb.Point, bool) {
	if string(jsonpath.Member(object, "type")) != `"Point"` {
		return orb.Point{}, false
	}
	var g geoJSON
	point := g.point(jsonpath.Member(object, "coordinates"))
	return point, g.err == nil
}

// ParseGeoJSON reads a geometry object from valid JSON. Its type may be in any case.
func ParseGeoJSON(object []byte) (orb.Geometry, error) {
	var g geoJSON
	read := g.geometry(object, 0)
	return read, g.err
}

func (g *geoJSON) geometry(object []byte, depth int) orb.Geometry {
	coordinates := jsonpath.Member(object, "coordinates")
	switch string(bytes.ToLower(jsonpath.Member(object, "type"))) {
	case `"point"`:
		return g.point(coordinates)
	case `"multipoint"`:
		return orb.MultiPoint(parts(g, coordinates, g.point))
	case `"linestring"`:
		return g.line(coordinates)
	case `"multilinestring"`:
		return orb.MultiLineString(parts(g, coordinates, g.line))
	case `"polygon"`:
		return g.polygon(coordinates)
	case `"multipolygon"`:
		return orb.MultiPolygon(parts(g, coordinates, g.polygon))
	case `"geometrycollection"`:
		if depth >= table.MaxNesting {
			g.check(errTooDeep)
			return nil
		}
		return orb.Collection(parts(g, jsonpath.Member(object, "geometries"), func(part []byte) orb.Geometry { return g.geometry(part, depth+1) }))
	}
	g.check(errNotGeoJSON)
	return nil
}

func parts[Part any](g *geoJSON, array []byte, read func([]byte) Part) (all []Part) {
	if !bytes.HasPrefix(array, []byte("[")) {
		g.check(errNotGeoJSON)
		return nil
	}
	for c := jsonpath.Open(array); c.Next(); {
		all = append(all, read(c.Value))
	}
	return all
}

// point takes two or three numbers, which may be in quotes.
func (g *geoJSON) point(array []byte) (p orb.Point) {
	count, sound := 0, bytes.HasPrefix(array, []byte("["))
	for c := jsonpath.Open(array); sound && c.Next(); count++ {
		var number float64
		number, sound = parse.Float(bytes.Trim(c.Value, `"`), 64)
		if count < len(p) {
			p[count] = number
		}
	}
	if !sound || count < 2 || count > 3 {
		g.check(errNotGeoJSON)
	}
	return p
}

func (g *geoJSON) line(array []byte) orb.LineString {
	points := parts(g, array, g.point)
	g.check(checkLine(points))
	return points
}

func (g *geoJSON) polygon(array []byte) orb.Polygon {
	rings := parts(g, array, func(ring []byte) orb.Ring {
		points := parts(g, ring, g.point)
		g.check(checkRing(points))
		return points
	})
	if len(rings) == 0 {
		g.check(errNotGeoJSON)
	}
	g.check(checkPolygon(rings))
	return rings
}
