package geometry

import (
	"math"
	"math/cmplx"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"
)

// ToDegrees returns the projection from a system such as "EPSG:3857" to WGS 84
// longitude and latitude, or nil if there is none here.
func ToDegrees(system string) orb.Projection {
	digits, found := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(system)), "EPSG:")
	code, _ := strconv.Atoi(digits)
	var inverse orb.Projection
	switch zone := code % 100; {
	case !found:
		return nil
	case code == 4326:
		inverse = func(p orb.Point) orb.Point { return p }
	case code == 3857, code == 3785, code == 900913:
		inverse = project.Mercator.ToWGS84
	case (code/100 == 326 || code/100 == 327) && zone >= 1 && zone <= 60:
		inverse = func(p orb.Point) orb.Point { return fromUTM(p, zone, code/100 == 327) }
	default:
		return nil
	}
	return func(p orb.Point) orb.Point {
		if isEmpty(p) {
			return p
		}
		return inverse(p)
	}
}

// Project returns a projected copy of a geometry.
func Project(g orb.Geometry, projection orb.Projection) orb.Geometry {
	return project.Geometry(orb.Clone(g), projection)
}

// fromUTM inverts the transverse Mercator projection by Krüger's series in the
// third flattening n, to its fourth power.
func fromUTM(p orb.Point, zone int, south bool) orb.Point {
	const (
		flattening     = 1 / 298.257223563
		n              = flattening / (2 - flattening)
		n2, n3, n4     = n * n, n * n * n, n * n * n * n
		radius         = 0.9996 * 6378137 / (1 + n) * (1 + n2/4 + n4/64) // rectifying, at the zone's scale
		falseEasting   = 500_000
		southernOrigin = 10_000_000
	)
	if south {
		p[1] -= southernOrigin
	}
	plane := complex(p[1]/radius, (p[0]-falseEasting)/radius)
	sphere := plane
	for i, beta := range [...]float64{n/2 - 2*n2/3 + 37*n3/96 - n4/360, n2/48 + n3/15 - 437*n4/1440, 17*n3/480 - 37*n4/840, 4397 * n4 / 161280} {
		sphere -= complex(beta, 0) * cmplx.Sin(complex(float64(2*i+2), 0)*plane)
	}
	north, east := real(sphere), math.Sinh(imag(sphere))
	conformal := math.Atan2(math.Sin(north), math.Hypot(east, math.Cos(north)))
	latitude := conformal
	for i, delta := range [...]float64{2*n - 2*n2/3 - 2*n3 + 116*n4/45, 7*n2/3 - 8*n3/5 - 227*n4/45, 56*n3/15 - 136*n4/35, 4279 * n4 / 630} {
		latitude += delta * math.Sin(float64(2*i+2)*conformal)
	}
	longitude := float64(6*zone-183) + math.Atan2(east, math.Cos(north))*180/math.Pi
	return orb.Point{math.Remainder(longitude, 360), latitude * 180 / math.Pi}
}
