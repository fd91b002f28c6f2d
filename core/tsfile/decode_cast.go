package tsfile

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
)

// holds reports whether a Column of type t takes values of another as they are.
func (t Type) holds(stored Type) bool {
	return t == stored || t.IsBinary() && stored.IsBinary() || t == Double && stored == Float ||
		(t == Int64 || t == Timestamp) && stored.isInteger()
}

func (t Type) isInteger() bool { return t == Int32 || t == Int64 || t == Timestamp }

// takes reports whether IoTDB can alter a column of another type to t. It leaves
// the files as they are, and casts their values as it reads them.
func (t Type) takes(stored Type) bool {
	return t.holds(stored) || t.IsBinary() && stored.IsValue() || t == Double && stored.isInteger() || t == Float && stored == Int32
}

// alteredTo returns the type of a column that is stored as t, and later as another.
func (t Type) alteredTo(later Type) Type {
	switch {
	case later.takes(t):
		return later
	case t.takes(later):
		return t
	}
	return String
}

// cast gives a column a type that takes its own.
func (c *Column) cast(to Type) {
	switch {
	case to.holds(c.Type):
	case to.IsFloat():
		c.Floats = resized(c.Floats, len(c.Ints))
		for row, v := range c.Ints {
			c.Floats[row] = float64(v)
			if to == Float {
				c.Floats[row] = float64(float32(v))
			}
		}
	default:
		for row := range c.Len() {
			if !c.IsNull(row) {
				c.Data = c.appendAsJava(c.Data, row)
			}
			c.Ends = append(c.Ends, uint32(len(c.Data)))
		}
	}
	c.Type = to
}

// appendAsJava appends the text that IoTDB makes of a value that is not binary.
func (c *Column) appendAsJava(dst []byte, row int) []byte {
	switch c.Type {
	case Float, Double:
		return appendJavaFloat(dst, c.Floats[row], c.Type.Bits())
	case Boolean:
		return strconv.AppendBool(dst, c.Ints[row] != 0)
	case Date:
		return fmt.Appendf(dst, "%04d-%02d-%02d", c.Ints[row]/10000, c.Ints[row]/100%100, c.Ints[row]%100)
	}
	return strconv.AppendInt(dst, c.Ints[row], 10)
}

func appendJavaFloat(dst []byte, v float64, bits int) []byte {
	switch {
	case math.IsNaN(v):
		return append(dst, "NaN"...)
	case math.IsInf(v, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(v, -1):
		return append(dst, "-Infinity"...)
	}
	form := byte('E')
	if size := math.Abs(v); size == 0 || 1e-3 <= size && size < 1e7 {
		form = 'f'
	}
	var buffer [32]byte
	digits, exponent, hasExponent := bytes.Cut(strconv.AppendFloat(buffer[:0], v, form, -1, bits), []byte("E"))
	dst = append(dst, digits...)
	if !bytes.ContainsRune(digits, '.') {
		dst = append(dst, ".0"...)
	}
	if !hasExponent {
		return dst
	}
	power, _ := strconv.Atoi(string(exponent))
	return strconv.AppendInt(append(dst, 'E'), int64(power), 10)
}
