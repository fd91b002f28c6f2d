// Package geometry reads, writes and reprojects geometries as JTS does, on
// orb's types. Z and M are read and dropped.
//
// It has its own readers because orb's take neither a third ordinate nor empty
// parts, and do not check rings or bound the nesting. An error's text follows
// the faulty value in a sentence.
package geometry

import (
	"errors"
	"math"

	"github.com/paulmach/orb"
)

// emptyBits is a NaN that no text or arithmetic gives. It marks POINT EMPTY.
const emptyBits = 0x7FF8_0000_E0E0_E0E0

func emptyPoint() orb.Point {
	return orb.Point{math.Float64frombits(emptyBits), math.Float64frombits(emptyBits)}
}

func isEmpty(p orb.Point) bool { return math.Float64bits(p[0]) == emptyBits }

var (
	errShortLine = errors.New("has a line of one point")
	errOpenRing  = errors.New("has a ring that is not closed or has too few points")
	errNoShell   = errors.New("has a polygon with holes and no shell")
	errTooDeep   = errors.New("has collections nested too deeply")
)

func checkLine(points []orb.Point) error {
	if len(points) == 1 {
		return errShortLine
	}
	return nil
}

func checkRing(points []orb.Point) error {
	if len(points) > 0 && (len(points) < 3 || points[0] != points[len(points)-1]) {
		return errOpenRing
	}
	return nil
}

func checkPolygon(rings []orb.Ring) error {
	for _, ring := range rings {
		if len(rings[0]) == 0 && len(ring) > 0 {
			return errNoShell
		}
	}
	return nil
}

// Is reports whether a geometry is of a type, as GeoJSON names it. As in JTS,
// a ring is a LineString, and every Multi type is a GeometryCollection.
func Is(g orb.Geometry, name string) bool {
	switch g.(type) {
	case orb.Ring:
		return name == "LineString"
	case orb.MultiPoint, orb.MultiLineString, orb.MultiPolygon:
		return name == "GeometryCollection" || name == g.GeoJSONType()
	}
	return name == g.GeoJSONType()
}

// PointOnGlobe reports whether a point lies within ±180 and ±90.
func PointOnGlobe(p orb.Point) bool { return math.Abs(p[0]) <= 180 && math.Abs(p[1]) <= 90 }

// OnGlobe reports whether a geometry has points, all within ±180 and ±90.
func OnGlobe(g orb.Geometry) bool {
	some, all := false, true
	eachPoint(g, func(p orb.Point) {
		if !isEmpty(p) {
			some, all = true, all && PointOnGlobe(p)
		}
	})
	return some && all
}

func eachPoint(g orb.Geometry, visit func(orb.Point)) {
	switch g := g.(type) {
	case orb.Point:
		visit(g)
	case orb.MultiPoint:
		for _, p := range g {
			visit(p)
		}
	case orb.LineString:
		eachPoint(orb.MultiPoint(g), visit)
	case orb.Ring:
		eachPoint(orb.MultiPoint(g), visit)
	case orb.MultiLineString:
		eachPart(g, visit)
	case orb.Polygon:
		eachPart(g, visit)
	case orb.MultiPolygon:
		eachPart(g, visit)
	case orb.Collection:
		eachPart(g, visit)
	}
}

func eachPart[Part orb.Geometry](parts []Part, visit func(orb.Point)) {
	for _, part := range parts {
		eachPoint(part, visit)
	}
}
