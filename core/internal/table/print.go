package table

import "encoding/hex"

// AppendCell appends a value's one spelling, and nothing for a null. Like the
// other printers, it may write to the spare capacity of dst.
func (c *Column) AppendCell(dst []byte, row int) []byte {
	if c.IsNull(row) {
		return dst
	}
	switch c.Type {
	case Text, Geometry:
		return append(dst, c.Bytes(row)...)
	case Bool:
		if c.Ints[row] != 0 {
			return append(dst, 't', 'r', 'u', 'e')
		}
		return append(dst, 'f', 'a', 'l', 's', 'e')
	case Int32, Int64:
		return AppendInt(dst, c.Ints[row])
	case Float32:
		return AppendFloat(dst, c.Floats[row], 32)
	case Float64:
		return AppendFloat(dst, c.Floats[row], 64)
	case Date:
		return AppendDate(dst, c.Ints[row])
	case Instant:
		return AppendInstant(dst, c.Ints[row], c.Unit)
	case LocalDateTime:
		return appendDateTime(dst, c.Ints[row], c.Unit)
	case LocalTime:
		seconds, fraction := FloorDiv(c.Ints[row], c.Unit.PerSecond())
		return appendClock(dst, uint32(seconds), uint32(fraction), c.Unit)
	case Bytes:
		return hex.AppendEncode(append(dst, '0', 'x'), c.Bytes(row))
	case List, Map:
		return c.appendItems(dst, c.Spans[row])
	}
	return dst
}

func (c *Column) appendItems(dst []byte, items Span) []byte {
	for i := items.Start; i < items.End; i++ {
		if i > items.Start {
			dst = append(dst, c.Separator...)
		}
		if c.Type == Map {
			dst = append(c.Keys.AppendCell(dst, int(i)), '-', '>')
		}
		dst = c.Items.AppendCell(dst, int(i))
	}
	return dst
}
