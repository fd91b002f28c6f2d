package geometry

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/paulmach/orb"
)

// Package expr compares reading and writing with JTS.

func TestDamageIsAnError(t *testing.T) {
	const wkt = "GEOMETRYCOLLECTION (POINT (1 2), POLYGON ((0 0, 1 0, 1 1, 0 0)))"
	wkb := append([]byte{1, 4, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0x03, 0xE9}, make([]byte, 24)...) // ISO's POINT Z, big-endian
	if g, err := ParseWKB(wkb); err != nil || string(AppendWKT(nil, g)) != "MULTIPOINT ((0 0))" {
		t.Errorf("got %v, %v", g, err)
	}
	for end := range len(wkt) {
		if _, err := ParseWKT([]byte(wkt[:end])); err == nil {
			t.Errorf("%q is taken", wkt[:end])
		}
		if _, err := ParseWKB(wkb[:end%len(wkb)]); err == nil {
			t.Errorf("%d bytes are taken", end)
		}
	}
	if _, err := ParseWKB([]byte{1, 2, 0, 0, 0, 255, 255, 255, 255}); !errors.Is(err, errWKB) {
		t.Errorf("a huge count gives %v", err)
	}
	_, deepText := ParseWKT([]byte(strings.Repeat("GEOMETRYCOLLECTION(", 1e5)))
	_, deepData := ParseWKB(bytes.Repeat([]byte{1, 7, 0, 0, 0, 1, 0, 0, 0}, 1e5))
	if !errors.Is(deepText, errTooDeep) || !errors.Is(deepData, errTooDeep) {
		t.Errorf("deep nesting gives %v and %v", deepText, deepData)
	}
}

func TestOnGlobe(t *testing.T) {
	for wkt, want := range map[string]bool{
		"POINT (-180 90)": true, "POINT EMPTY": false, "POINT (NaN 0)": false, "LINESTRING (0 0, 180.1 0)": false,
		"GEOMETRYCOLLECTION (POINT EMPTY, MULTIPOLYGON (((0 0, 1 0, 1 1, 0 0))))": true, "MULTILINESTRING EMPTY": false,
	} {
		if g, err := ParseWKT([]byte(wkt)); err != nil || OnGlobe(g) != want {
			t.Errorf("%s: %v", wkt, err)
		}
	}
}

// The degrees are from PROJ 9.5.1.
func TestToDegrees(t *testing.T) {
	for _, tc := range []struct {
		system      string
		place, want orb.Point
	}{
		{"EPSG:32633", orb.Point{597868.38, 6642681.51}, orb.Point{16.74999998092, 59.90999999880}},
		{"EPSG:32756", orb.Point{334368.63, 6250948.35}, orb.Point{151.20929996144, -33.86879995782}},
		{"EPSG:32601", orb.Point{166021.44, 1000}, orb.Point{179.99999993527, 0.00903483104}},
		{"EPSG:32660", orb.Point{833000, 2000000}, orb.Point{-179.85457863210, 18.06307403352}},
		{"EPSG:32618", orb.Point{900000, 8000000}, orb.Point{-63.49022470722, 71.75575054781}},
		{"EPSG:32719", orb.Point{350000, 1200000}, orb.Point{-76.17910306498, -79.18620820781}},
		{"EPSG:3857", orb.Point{-8238310.24, 4970071.58}, orb.Point{-74.00600003910, 40.71280000584}},
	} {
		if got := ToDegrees(tc.system)(tc.place); math.Hypot(got[0]-tc.want[0], got[1]-tc.want[1]) > 1e-10 {
			t.Errorf("%s: got %v, want %v", tc.system, got, tc.want)
		}
	}
	for _, system := range []string{"EPSG:32600", "EPSG:32661", "32633", ""} {
		if ToDegrees(system) != nil {
			t.Errorf("%q is taken", system)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("GEOMETRYCOLLECTION (MULTIPOINT Z (1 2 3), POLYGON EMPTY, LINESTRING (0 1e-3, 2 3))"))
	f.Add([]byte{1, 7, 0, 0, 0, 1, 0, 0, 0, 1, 3, 0, 0, 0, 0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, data []byte) {
		if g, err := ParseWKB(data); err == nil {
			AppendWKT(nil, Project(g, ToDegrees("EPSG:32633")))
		}
		if g, err := ParseWKT(data); err == nil {
			if _, err := ParseWKT(AppendWKT(nil, g)); err != nil {
				t.Errorf("%s: %v", AppendWKT(nil, g), err)
			}
		}
	})
}
