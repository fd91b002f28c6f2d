package geometry

import (
	"bytes"
	"errors"
	"strings"
	"testing"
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
