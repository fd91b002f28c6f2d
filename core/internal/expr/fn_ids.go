package expr

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/twmb/murmur3"

	"rowmill/core/internal/expr/geometry"
)

func idFunctions() []definition {
	return []definition{
		{names: "uuid", summary: "A random UUID, as text.", example: "uuid()", gives: kindText, impure: true,
			operation: takingNull(func(m *machine, _ []value) value { return m.randomUUID(rand.Uint64()) })},
		{names: "uuidZ3", params: "point, date, interval",
			summary: "A UUID whose first half comes from a place and a time, binned by day, week, month or year. A null point gives a random one.",
			example: "uuidZ3(point(4.5, 52.0), isoDate('2026-01-01'), 'week')", gives: kindText, impure: true, operation: uuidZ3(kindPoint)},
		{names: "uuidZ3Centroid", params: "geometry, date, interval", summary: "As uuidZ3, for a geometry's centroid.",
			example: "uuidZ3Centroid(linestring('LINESTRING (0 0, 2 2)'), isoDate('2026-01-01'), 'day')",
			gives:   kindText, impure: true, operation: uuidZ3(kindSpatial)},
	}
}

// randomUUID makes a version 4 UUID with a given first half. The generator of
// math/rand/v2 is ChaCha8, seeded by the system.
func (m *machine) randomUUID(first uint64) value {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], first&^0xF000|0x4000)
	binary.BigEndian.PutUint64(id[8:], rand.Uint64()>>2|1<<63)
	return m.newUUID(id)
}

func (m *machine) newUUID(id [16]byte) value {
	grown := hex.AppendEncode(m.text, id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		grown = hex.AppendEncode(append(grown, '-'), group)
	}
	return m.made(kindText, grown)
}

func uuidZ3(accepts kind) operation {
	return takingNull(func(m *machine, args []value) value {
		place, date, interval := args[0], args[1], args[2]
		if place.isNull() {
			return m.randomUUID(rand.Uint64())
		}
		if !place.is(accepts) || !isOnGlobe(m, place) {
			return m.fail(place, "is not a place on the globe")
		}
		if !date.is(kindTime) || date.whole() < 0 {
			return m.fail(date, "is not a date from 1970 on")
		}
		bin, share, ok := timeBin(date.whole(), m.bytes(m.toText(interval)))
		if !ok {
			return m.fail(interval, "is not day, week, month or year")
		}
		var centre orb.Point
		if place.kind == kindPoint {
			centre = m.points[place.bits]
		} else {
			centre, _ = planar.CentroidArea(m.geometry(place))
		}
		if !geometry.PointOnGlobe(centre) {
			return m.fail(place, "has no centroid")
		}
		return m.randomUUID(z3Prefix(bin, (centre.Lon()+180)/360, (centre.Lat()+90)/180, share))
	})
}

// timeBin returns the number of a time's interval since 1970, and the share of
// that interval that has passed.
func timeBin(millis int64, interval []byte) (bin int64, share float64, ok bool) {
	t := time.UnixMilli(millis).UTC()
	const week = 7 * millisPerDay
	switch string(interval) {
	case "day":
		return millis / millisPerDay, float64(millis%millisPerDay) / millisPerDay, true
	case "week":
		return millis / week, float64(millis%week) / week, true
	case "month":
		return int64(t.Year()-1970)*12 + int64(t.Month()-1), float64(int64(t.Day()-1)*millisPerDay+millis%millisPerDay) / (31 * millisPerDay), true
	case "year":
		return int64(t.Year() - 1970), float64(int64(t.YearDay()-1)*millisPerDay+millis%millisPerDay) / (366 * millisPerDay), true
	}
	return 0, 0, false
}

// z3Prefix lays out 4 bits of shard, 16 of time bin and 40 of Z-order curve,
// around the UUID's 4 bits of version. The coordinates are from 0 to 1.
func z3Prefix(bin int64, x, y, t float64) uint64 {
	const bits = 21
	var curve uint64
	for axis, share := range [...]float64{x, y, t} {
		cell := min(uint64(share*(1<<bits)), 1<<bits-1)
		for bit := range bits {
			curve |= cell >> bit & 1 << (3*bit + axis)
		}
	}
	key := uint64(uint16(bin))<<40 | curve>>24
	var spelled [8]byte
	binary.BigEndian.PutUint64(spelled[:], key)
	shard := uint64(murmur3.Sum32(spelled[:]) % 16)
	return shard<<60 | key>>12<<16 | key&0xFFF
}
