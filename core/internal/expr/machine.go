package expr

import (
	"cmp"
	"time"

	"github.com/paulmach/orb"

	"rowmill/core/internal/table/javatime"
	"rowmill/core/internal/table/parse"
)

// What expressions may make for one row, in bytes. The limit is by row so that
// no result depends on which rows share a Batch.
const (
	roomPerRow       = 256 << 10
	roomPerInputByte = 64
	roomForConstants = 16 << 20
	// maxArena keeps spans within 32 bits, whatever the rows' room adds up to.
	maxArena  = 1 << 30
	valueSize = 16
)

// machine holds what values refer to. Its arenas only grow during a Batch, so
// a slice of one stays valid while more is appended.
type machine struct {
	// plain is set outside a GeoMesa converter. A time may then have no zone,
	// and what GeoMesa would let fail or be null on every row is a mistake.
	plain       bool
	conventions parse.Conventions
	zone        javatime.Zone
	iso         parse.ISOReader

	text       []byte   // buffer 0
	buffers    [][]byte // the input's, from 1
	columns    []int    // for each buffer, its input column from 1, or 0
	items      []value
	points     []orb.Point
	geometries []orb.Geometry
	faults     []fault
	scratch    []byte
	tick       [1]int64 // for writeTime
	// lastSet is the characters last stripped, kept to save converting them.
	lastSet string

	// constants is how much of each arena outlives a Batch.
	constants struct{ text, items, points, geometries int }
	// room is how much each row of the strip may still make.
	room []int
	// limit is the size past which the current row has used up its room.
	limit int
	// running is the name of the current step, for faults.
	running string
}

// fault is why a value could not be made.
type fault struct {
	subject value
	reason  string // follows the subject in a sentence
	step    string
}

func newMachine(plain bool, conventions parse.Conventions) *machine {
	return &machine{
		plain: plain, conventions: conventions, zone: javatime.Zone{Location: cmp.Or(conventions.Zone, time.UTC)},
		buffers: [][]byte{nil}, columns: []int{0}, room: []int{roomForConstants},
	}
}

// isIndex reports whether a value is an int or, since whole numbers in a column
// are longs, a long of that size outside a converter.
func (m *machine) isIndex(v value) bool {
	return v.kind == kindInt || m.plain && v.kind == kindLong && v.whole() == int64(int32(v.whole()))
}

func (m *machine) addBuffer(column int) uint32 {
	m.buffers, m.columns = append(m.buffers, nil), append(m.columns, column)
	return uint32(len(m.buffers) - 1)
}

func (m *machine) keepConstants() {
	c := &m.constants
	c.text, c.items, c.points, c.geometries = len(m.text), len(m.items), len(m.points), len(m.geometries)
}

func (m *machine) reset() {
	c := m.constants
	m.text, m.items = m.text[:c.text], m.items[:c.items]
	m.points, m.geometries = m.points[:c.points], m.geometries[:c.geometries]
}

func (m *machine) size() int { return len(m.text) + valueSize*len(m.items) }

// full reports that the row has no room left. A function whose result can be
// far larger than its arguments then stops, and the result is thrown away.
func (m *machine) full() bool { return m.size() > m.limit }

func (m *machine) fail(subject value, reason string) value {
	m.faults = append(m.faults, fault{subject, reason, m.running})
	return value{kind: kindFault, bits: uint64(len(m.faults) - 1)}
}

func (m *machine) buffer(index uint32) []byte {
	if index == 0 {
		return m.text
	}
	return m.buffers[index]
}

// bytes returns the content of a text or of bytes.
func (m *machine) bytes(v value) []byte {
	return m.buffer(v.extra)[uint32(v.bits):uint32(v.bits>>32)]
}

// contents returns the items of a list, or a map's keys and values in turn.
func (m *machine) contents(v value) []value { return m.items[uint32(v.bits):uint32(v.bits>>32)] }

// made takes m.text with something appended, and returns that as a value.
func (m *machine) made(k kind, grown []byte) value {
	start := len(m.text)
	m.text = grown
	return m.since(k, start)
}

// since returns what was appended to m.text from an offset on.
func (m *machine) since(k kind, start int) value {
	return spanOf(k, 0, uint32(start), uint32(len(m.text)))
}

func (m *machine) newText(s string) value { return m.made(kindText, append(m.text, s...)) }

// reserve makes a list or map of so many nulls, to be set through contents.
func (m *machine) reserve(k kind, count int) value {
	start := len(m.items)
	m.items = append(m.items, make([]value, count)...)
	return m.itemsSince(k, start)
}

func (m *machine) itemsSince(k kind, start int) value {
	return spanOf(k, 0, uint32(start), uint32(len(m.items)))
}

func (m *machine) newPoint(p orb.Point) value {
	m.points = append(m.points, p)
	return value{kind: kindPoint, bits: uint64(len(m.points) - 1)}
}

func (m *machine) newGeometry(g orb.Geometry) value {
	if p, ok := g.(orb.Point); ok {
		return m.newPoint(p)
	}
	m.geometries = append(m.geometries, g)
	return value{kind: kindGeometry, bits: uint64(len(m.geometries) - 1)}
}

func (m *machine) geometry(v value) orb.Geometry {
	if v.kind == kindPoint {
		return m.points[v.bits]
	}
	return m.geometries[v.bits]
}
