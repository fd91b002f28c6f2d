package expr

import (
	"encoding/hex"
	"time"

	"rowmill/core/internal/expr/geometry"
	"rowmill/core/internal/jsonpath"
	"rowmill/core/internal/table"
)

// spelling is a way to write values as text.
type spelling struct{ null, openList, closeList, openMap, closeMap, comma, arrow string }

var (
	// asJava is Java's toString, which string functions use.
	asJava = &spelling{"null", "[", "]", "{", "}", ", ", "="}
	// asCell is how a table prints a cell.
	asCell = &spelling{comma: ",", arrow: "->"}
)

// write appends a value to m.text.
func (m *machine) write(v value, how *spelling) {
	switch v.kind {
	case kindText, kindRegex:
		m.text = append(m.text, m.bytes(v)...)
	case kindJSON:
		m.text = jsonpath.AppendCompact(m.text, m.bytes(v))
	case kindNull:
		m.text = append(m.text, how.null...)
	case kindBytes:
		m.text = hex.AppendEncode(append(m.text, "0x"...), m.bytes(v))
	case kindBool:
		m.text = append(m.text, [...]string{"false", "true"}[v.bits]...)
	case kindInt, kindLong:
		m.text = table.AppendInt(m.text, v.whole())
	case kindFloat:
		m.text = table.AppendFloat(m.text, v.real(), 32)
	case kindDouble:
		m.text = table.AppendFloat(m.text, v.real(), 64)
	case kindDate, kindWall, kindDay, kindClock:
		if how == asJava && !m.plain {
			m.text = time.UnixMilli(v.whole()).UTC().AppendFormat(m.text, "Mon Jan 02 15:04:05 UTC 2006")
		} else {
			m.writeTime(v)
		}
	case kindPoint:
		m.text = geometry.AppendPoint(m.text, m.points[v.bits])
	case kindGeometry:
		m.text = geometry.AppendWKT(m.text, m.geometries[v.bits])
	case kindList:
		m.writeItems(v, how, how.openList, how.comma, how.closeList)
	case kindMap:
		m.writeItems(v, how, how.openMap, how.arrow, how.closeMap)
	}
}

// writeTime appends a time as a cell prints it, with as many digits as it needs.
func (m *machine) writeTime(v value) {
	column := table.Column{Field: table.Field{Type: typeOfKinds(v.kind)}}
	if v.extra%1000 != 0 {
		column.Unit = table.Nanos
	} else if v.extra != 0 {
		column.Unit = table.Micros
	}
	m.tick[0] = v.stored(column.Field)
	column.Ints = m.tick[:]
	m.text = column.AppendCell(m.text, 0)
}

// writeItems puts afterEven after items 0, 2, 4..., which in a map are keys.
func (m *machine) writeItems(v value, how *spelling, open, afterEven, end string) {
	m.text = append(m.text, open...)
	separator := ""
	for i, item := range m.contents(v) {
		if m.full() {
			return
		}
		m.text = append(m.text, separator...)
		m.write(item, how)
		separator = how.comma
		if i%2 == 0 {
			separator = afterEven
		}
	}
	m.text = append(m.text, end...)
}

// toText returns a text as it is, and anything else as Java prints it.
func (m *machine) toText(v value) value {
	if v.kind == kindText {
		return v
	}
	start := len(m.text)
	m.write(v, asJava)
	return m.since(kindText, start)
}
