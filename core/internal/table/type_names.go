package table

import (
	"fmt"
	"strings"
)

var typeNames = [...]string{
	Text: "text", Bool: "boolean", Int32: "int32", Int64: "int64", Float32: "float", Float64: "double",
	Date: "date", Instant: "timestamp", LocalDateTime: "localDateTime", LocalTime: "localTime",
	Bytes: "blob", Geometry: "geometry", List: "list", Map: "map",
}

// String returns the name by which a user declares the type.
func (t Type) String() string { return typeNames[t] }

// TypeName names the Field's type for a message, with its Form.
func (f Field) TypeName() string {
	switch f.Form {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", f.Precision, f.Scale)
	case Unsigned:
		return "uint64"
	case JSON:
		return "JSON"
	}
	return f.Type.String()
}

var unitNames = [...]string{Millis: "ms", Micros: "us", Nanos: "ns", Seconds: "s", Unitless: "raw"}

// String returns "ms", "us", "ns", "s" or, for Unitless, "raw".
func (u Unit) String() string { return unitNames[u] }

// ParseUnit takes "ms", "us", "ns" or "s", in any case.
func ParseUnit(name string) (Unit, bool) {
	for unit := range Unitless {
		if strings.EqualFold(name, unit.String()) {
			return unit, true
		}
	}
	return Millis, false
}

var ticksPerSecond = [...]int64{Millis: 1e3, Micros: 1e6, Nanos: 1e9, Seconds: 1, Unitless: 1e3}

// PerSecond returns the ticks in a second. Unitless counts as IoTDB's default,
// milliseconds.
func (u Unit) PerSecond() int64 { return ticksPerSecond[u] }
