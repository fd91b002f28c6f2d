package geometry

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"

	"github.com/paulmach/orb"

	"rowmill/core/internal/table"
)

var errWKB = errors.New("is not well-known binary")

// ParseWKB reads well-known binary, with ISO's or PostGIS's marks for Z and M.
// As JTS does, it closes rings and repeats a point to fill a short line or ring.
func ParseWKB(data []byte) (orb.Geometry, error) {
	r := &wkbReader{rest: data}
	g := r.geometry()
	return g, r.err
}

// wkbReader reads zeros after its first error, so every loop ends.
type wkbReader struct {
	rest      []byte
	order     binary.ByteOrder
	ordinates int
	depth     int
	err       error
}

func (r *wkbReader) check(err error) {
	r.err = cmp.Or(r.err, err)
	if r.err != nil {
		r.rest = nil
	}
}

func (r *wkbReader) next(size int) []byte {
	if len(r.rest) < size {
		r.check(errWKB)
		return make([]byte, size)
	}
	field := r.rest[:size]
	r.rest = r.rest[size:]
	return field
}

// header reads the byte order and the ordinates, and returns the type's code.
func (r *wkbReader) header() uint32 {
	const hasZ, hasM, hasSRID = 1 << 31, 1 << 30, 1 << 29
	r.order = binary.BigEndian
	if r.next(1)[0] == 1 {
		r.order = binary.LittleEndian
	}
	word := r.order.Uint32(r.next(4))
	iso := word & 0xFFFF / 1000
	r.ordinates = 2
	if word&hasZ != 0 || iso&1 != 0 {
		r.ordinates++
	}
	if word&hasM != 0 || iso&2 != 0 {
		r.ordinates++
	}
	if word&hasSRID != 0 {
		r.next(4)
	}
	return word & 0xFFFF % 1000
}

func (r *wkbReader) geometry() orb.Geometry {
	r.depth++
	if r.depth > table.MaxNesting {
		r.check(errTooDeep)
	}
	defer func() { r.depth-- }()
	switch r.header() {
	case 1:
		if p := r.coordinate(); !math.IsNaN(p[0]) && !math.IsNaN(p[1]) {
			return p
		}
		return emptyPoint()
	case 2:
		points := readCounted(r, r.coordinate)
		if len(points) == 1 {
			points = append(points, points[0])
		}
		return orb.LineString(points)
	case 3:
		rings := readCounted(r, r.ring)
		r.check(checkPolygon(rings))
		return orb.Polygon(rings)
	case 4:
		return orb.MultiPoint(readMembers[orb.Point](r))
	case 5:
		return orb.MultiLineString(readMembers[orb.LineString](r))
	case 6:
		return orb.MultiPolygon(readMembers[orb.Polygon](r))
	case 7:
		return orb.Collection(readCounted(r, r.geometry))
	}
	r.check(errWKB)
	return nil
}

// readCounted allocates by the parts that it finds, not by their stated count.
func readCounted[Part any](r *wkbReader, part func() Part) []Part {
	parts := []Part{}
	for count := r.order.Uint32(r.next(4)); count > 0 && r.err == nil; count-- {
		parts = append(parts, part())
	}
	return parts
}

func readMembers[Member orb.Geometry](r *wkbReader) []Member {
	return readCounted(r, func() Member {
		member, ok := r.geometry().(Member)
		if !ok {
			r.check(errWKB)
		}
		return member
	})
}

func (r *wkbReader) ring() orb.Ring {
	points := readCounted(r, r.coordinate)
	if len(points) > 0 && points[0] != points[len(points)-1] {
		points = append(points, points[0])
	}
	for len(points) > 0 && len(points) < 4 {
		points = append(points, points[0])
	}
	r.check(checkRing(points))
	return points
}

func (r *wkbReader) coordinate() orb.Point {
	data := r.next(8 * r.ordinates)
	return orb.Point{math.Float64frombits(r.order.Uint64(data)), math.Float64frombits(r.order.Uint64(data[8:]))}
}
