package expr

import (
	"github.com/paulmach/orb"

	"rowmill/core/internal/expr/geometry"
)

func geometryFunctions() []definition {
	return []definition{
		{names: "point", params: "x, y?, z?, m?",
			summary: "A point of numbers, or of one WKT, WKB or point. Text coordinates fail, and so does a null unless all are null.",
			example: "point(4.5, 52)", result: "POINT (4.5 52)", gives: kindPoint, operation: pointOperation()},
		{names: "pointM", params: "x, y, m", summary: "A point with a measure, which like z is not written.",
			example: "pointM(1, 2, 3)", result: "POINT (1 2)", gives: kindPoint, operation: pointOperation()},
		{names: "linestring", params: "value, ys?", summary: "A line of one WKT, WKB or line, or of a list of x and a list of y.",
			example: "linestring(list(0, 1.5), list(0, 2))", result: "LINESTRING (0 0, 1.5 2)", gives: kindGeometry,
			operation: ofCoordinates("LineString", func(points []orb.Point) (orb.Geometry, bool) { return orb.LineString(points), len(points) != 1 })},
		{names: "multipoint", params: "value, ys?", summary: "Points, made as for linestring.",
			example: "multipoint('multipoint (1 2, 3 4)')", result: "MULTIPOINT ((1 2), (3 4))", gives: kindGeometry,
			operation: ofCoordinates("MultiPoint", func(points []orb.Point) (orb.Geometry, bool) { return orb.MultiPoint(points), true })},
		typedGeometry("polygon", "Polygon", "POLYGON ((0 0, 1 0, 1 1, 0 0))"),
		typedGeometry("multilinestring", "MultiLineString", "MULTILINESTRING ((0 0, 1 1))"),
		typedGeometry("multipolygon", "MultiPolygon", "MULTIPOLYGON EMPTY"),
		typedGeometry("geometrycollection", "GeometryCollection", "GEOMETRYCOLLECTION (POINT (1 2))"),
		{names: "geometry", params: "value", summary: "Any geometry, of WKT, WKB or a geometry.",
			example: "geometry('POINT Z (1 2 3)')", result: "POINT (1 2)", gives: kindSpatial, operation: unary(toGeometry)},
		{names: "projectFrom", params: "system, geometry",
			summary: "Reprojects to longitude and latitude from Web Mercator (EPSG:3857) or a WGS 84 UTM zone (EPSG:32601 to 32660, 32701 to 32760).",
			example: "projectFrom('EPSG:32631', point(500000, 0))", result: "POINT (3 0)", gives: kindSpatial, bind: bindProjectFrom},
	}
}

func toGeometry(m *machine, v value) value {
	read := geometry.ParseWKT
	switch {
	case v.is(kindSpatial):
		return v
	case v.is(kindBytes):
		read = geometry.ParseWKB
	case !v.is(kindText):
		return m.fail(v, "is not WKT, WKB or a geometry")
	}
	g, err := read(m.bytes(v))
	if err != nil {
		return m.fail(v, err.Error())
	}
	return m.newGeometry(g)
}

// geometryOfType reads a geometry that must be of a type, as GeoJSON names it.
func geometryOfType(name string) unaryFunc {
	reason := "is not a " + name
	return func(m *machine, v value) value {
		g := toGeometry(m, v)
		if g.is(kindFault) || g.kind == kindPoint && name == "Point" || g.kind == kindGeometry && geometry.Is(m.geometry(g), name) {
			return g
		}
		return m.fail(v, reason)
	}
}

func typedGeometry(name, typeName, wkt string) definition {
	return definition{
		names: name, params: "value", summary: "A " + typeName + " of WKT, WKB or a geometry. Another type fails.",
		example: name + "('" + wkt + "')", result: wkt, gives: kindGeometry, operation: unary(geometryOfType(typeName)),
	}
}

const notCoordinate = "is not of a number type: cast text with ::double"

func pointOperation() operation {
	read := geometryOfType("Point")
	return operation{onNull: nullIsTaken, vector: pointLane, apply: func(m *machine, args []value) value {
		switch {
		case withDefault(m, args).isNull():
			return value{}
		case len(args) == 1:
			return read(m, args[0])
		case len(args) > 4:
			return m.fail(args[4], oneTooMany)
		}
		for _, v := range args {
			if !v.is(kindNumber) {
				return m.fail(v, notCoordinate)
			}
		}
		return m.newPoint(orb.Point{args[0].number(), args[1].number()})
	}}
}

func ofCoordinates(typeName string, build func([]orb.Point) (orb.Geometry, bool)) operation {
	read := geometryOfType(typeName)
	return passingNull(func(m *machine, args []value) value {
		if len(args) == 1 {
			return read(m, args[0])
		}
		if args[0].kind != kindList || args[1].kind != kindList || len(m.contents(args[0])) != len(m.contents(args[1])) {
			return m.fail(args[0], "is not a list of x with as long a list of y")
		}
		points := make([]orb.Point, len(m.contents(args[0])))
		for axis, list := range args[:2] {
			for i, v := range m.contents(list) {
				if !v.is(kindNumber) {
					return m.fail(v, notCoordinate)
				}
				points[i][axis] = v.number()
			}
		}
		g, ok := build(points)
		if !ok {
			return m.fail(args[0], "has too few points")
		}
		return m.newGeometry(g)
	})
}

func bindProjectFrom(k call) *mistake {
	const unsupported = "is not Web Mercator (EPSG:3857), a WGS 84 UTM zone or EPSG:4326"
	system, varies := k.text(0, "")
	projection := geometry.ToDegrees(system)
	if varies == nil && projection == nil {
		return k.mistake(0, system, "reproject the data first", "%q %s", system, unsupported)
	}
	k.operation = operation{main: 1, apply: func(m *machine, args []value) value {
		if name := m.bytes(m.toText(args[0])); string(name) != system {
			system = string(name)
			projection = geometry.ToDegrees(system)
		}
		switch v := args[1]; {
		case projection == nil:
			return m.fail(args[0], unsupported)
		case v.kind == kindPoint:
			return m.newPoint(projection(m.points[v.bits]))
		case v.kind == kindGeometry:
			return m.newGeometry(geometry.Project(m.geometry(v), projection))
		}
		return m.fail(args[1], "is not a geometry")
	}}
	return nil
}
