package arrow

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"rowmill/core/internal/format/columnar"
	"rowmill/core/internal/table"
)

// writtenWidth is the bytes of a strand's value, or 0 for a bit or a string.
func writtenWidth(f *table.Field) int {
	switch {
	case f.Type == table.Int32, f.Type == table.Float32, f.Type == table.Date,
		f.Type == table.LocalTime && (f.Unit == table.Seconds || f.Unit == table.Millis):
		return 4
	case f.Type > table.Bool && f.Type <= table.LocalTime, f.Form == table.Unsigned:
		return 8
	case f.Form == table.Decimal: // few readers take less than 128 bits
		return max(columnar.DecimalBytes(f), 16)
	}
	return 0
}

// builder makes metadata. Flatbuffers are built from their leaves up.
type builder struct{ *flatbuffers.Builder }

type reference = flatbuffers.UOffsetT

func (b builder) schema(schema table.Schema) reference {
	fields := make([]reference, len(schema))
	for i, f := range schema {
		fields[i] = b.column(f)
	}
	list := b.CreateVectorOfTables(fields)
	b.StartObject(schemaFields + 1)
	b.PrependUOffsetTSlot(schemaFields, list, 0)
	return b.EndObject()
}

func (b builder) column(f table.Field) reference {
	switch strands := columnar.Strands(f); f.Type {
	case table.List:
		return b.nested(f.Name, true, typeList, b.scalar("item", true, strands[1]))
	case table.Map:
		entries := b.nested("entries", false, typeStruct, b.scalar("key", false, strands[1]), b.scalar("value", true, strands[2]))
		return b.nested(f.Name, true, typeMap, entries)
	default:
		return b.scalar(f.Name, true, strands[0])
	}
}

func (b builder) nested(name string, nullable bool, kind byte, children ...reference) reference {
	b.StartObject(0)
	return b.field(name, nullable, kind, b.EndObject(), children, nil)
}

func (b builder) scalar(name string, nullable bool, f table.Field) reference {
	var zone reference
	var metadata []reference
	if f.Type == table.Instant {
		zone = b.CreateString("UTC")
	} else if f.Form == table.JSON {
		metadata = []reference{b.pair("ARROW:extension:name", "arrow.json"), b.pair("ARROW:extension:metadata", "")}
	}
	kind, bitWidth, unit := byte(typeUtf8), int32(8*writtenWidth(&f)), int16(slices.Index(timeUnits, f.Unit))
	b.StartObject(3) // the slots and their defaults are in Schema.fbs
	switch {
	case f.Type == table.Bool:
		kind = typeBool
	case f.Type == table.Bytes:
		kind = typeBinary
	case f.Type == table.Int32, f.Type == table.Int64, f.Form == table.Unsigned:
		kind = typeInt
		b.PrependInt32Slot(0, bitWidth, 0)
		b.PrependBoolSlot(1, f.Form != table.Unsigned, false)
	case f.Type.HasFloats():
		kind = typeFloatingPoint
		b.PrependInt16Slot(0, int16(bitWidth/32), 0)
	case f.Type == table.Date:
		kind = typeDate
		b.PrependInt16Slot(0, 0, 1)
	case f.Type == table.LocalTime:
		kind = typeTime
		b.PrependInt16Slot(0, unit, 1)
		b.PrependInt32Slot(1, bitWidth, 32)
	case f.Type == table.Instant, f.Type == table.LocalDateTime:
		kind = typeTimestamp
		b.PrependInt16Slot(0, unit, 0)
		b.PrependUOffsetTSlot(1, zone, 0)
	case f.Form == table.Decimal:
		kind = typeDecimal
		b.PrependInt32Slot(0, int32(f.Precision), 0)
		b.PrependInt32Slot(1, int32(f.Scale), 0)
		b.PrependInt32Slot(2, bitWidth, 128)
	}
	return b.field(name, nullable, kind, b.EndObject(), nil, metadata)
}

func (b builder) pair(key, value string) reference {
	k, v := b.CreateString(key), b.CreateString(value)
	b.StartObject(2)
	b.PrependUOffsetTSlot(0, k, 0)
	b.PrependUOffsetTSlot(1, v, 0)
	return b.EndObject()
}

func (b builder) field(name string, nullable bool, kind byte, details reference, children, metadata []reference) reference {
	var pairs reference
	if metadata != nil {
		pairs = b.CreateVectorOfTables(metadata)
	}
	text, list := b.CreateString(name), b.CreateVectorOfTables(children)
	b.StartObject(fieldMetadata + 1)
	b.PrependUOffsetTSlot(fieldName, text, 0)
	b.PrependUOffsetTSlot(fieldType, details, 0)
	b.PrependUOffsetTSlot(fieldChildren, list, 0)
	b.PrependUOffsetTSlot(fieldMetadata, pairs, 0)
	b.PrependBoolSlot(fieldNullable, nullable, false)
	b.PrependByteSlot(fieldKind, kind, 0)
	return b.EndObject()
}

// structs makes a vector of structs that each have so many 64-bit fields.
func (b builder) structs(longs []int64, each int) reference {
	b.StartVector(8*each, len(longs)/each, 8)
	for _, long := range slices.Backward(longs) {
		b.PrependInt64(long)
	}
	return b.EndVector(len(longs) / each)
}
