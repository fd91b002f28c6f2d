package expr

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"rowmill/core/internal/table/parse"
)

const notNumber = "is not a number"

var castNames = []string{"int", "integer", "long", "float", "double", "string", "boolean", "bool"}

// castNamed returns the cast written ::name, or nil.
func castNamed(name string) *definition {
	toNumber := func(gives kind, cast unaryFunc) *definition {
		return &definition{gives: gives, operation: strictUnary(cast), bind: func(k call) *mistake { k.readDigitsOfTimes(); return nil }}
	}
	switch name {
	case "int", "integer":
		return toNumber(kindInt, toInt)
	case "long":
		return toNumber(kindLong, toLong)
	case "float":
		return toNumber(kindFloat, toFloat)
	case "double":
		return &definition{gives: kindDouble, operation: strictUnary(toDouble), bind: func(k call) *mistake {
			k.readDigitsOfTimes()
			k.useDoubleLane()
			return nil
		}}
	case "boolean", "bool":
		return &definition{gives: kindBool, operation: strictUnary(toBoolean)}
	case "string":
		return &definition{gives: kindText, takesText: everyArgument, operation: operation{onNull: nullFails, apply: toString}}
	}
	return nil
}

// readDigitsOfTimes gives a cast the digits of a column that is taken for times, such as 20260304.
func (k call) readDigitsOfTimes() {
	if k.args[0].column > 0 && k.args[0].shape.kinds&kindTime != 0 {
		k.args[0] = k.c.asWritten(k.args[0])
	}
}

func castFunctions() []definition {
	return []definition{
		lenientCast("toInt toInteger stringToInt stringToInteger", "::int", kindInt, toInt, "toInt('x', 0)", "0"),
		lenientCast("toLong stringToLong", "::long", kindLong, toLong, "toLong('5000000000')", "5000000000"),
		lenientCast("toFloat stringToFloat", "::float", kindFloat, toFloat, "toFloat('0.1')", "0.1"),
		lenientCast("toDouble stringToDouble", "::double", kindDouble, toDouble, "toDouble('1e7')", "1.0E7"),
		lenientCast("toBoolean toBool stringToBoolean stringToBool", "::boolean (but a number is true unless its int is 0)",
			kindBool, numberToBoolean, "toBoolean('TRUE')", "true"),
		{names: "intToBoolean", params: "int", summary: "Whether an int is not 0. Any other type fails.",
			example: "intToBoolean(2)", result: "true", gives: kindBool, operation: unary(intToBoolean)},
	}
}

func lenientCast(names, like string, gives kind, cast unaryFunc, example, result string) definition {
	return definition{
		names: names, params: "value, default?", example: example, result: result, gives: gives,
		summary: "As " + like + ", with the default or null in place of a failure.",
		bind: func(k call) *mistake {
			if len(k.args) > 1 {
				k.shape = k.shape.or(k.args[1].shape)
			}
			k.readDigitsOfTimes()
			return nil
		},
		operation: defaulting(func(m *machine, args []value) value {
			if v := cast(m, args[0]); !v.is(kindFault) {
				return v
			}
			if len(args) > 1 {
				return args[1]
			}
			return value{}
		}),
	}
}

func toInt(m *machine, v value) value {
	switch {
	case v.is(kindText):
		if n, ok := parseWhole(m.bytes(v)); ok && n == int64(int32(n)) {
			return wholeOf(kindInt, n)
		}
	case m.plain && v.is(kindNumber) && !(v.number() > math.MinInt32-1 && v.number() < math.MaxInt32+1):
	case v.is(kindWhole):
		return wholeOf(kindInt, int64(int32(v.whole())))
	case v.is(kindReal):
		return wholeOf(kindInt, min(max(truncate(v.real()), math.MinInt32), math.MaxInt32))
	}
	return m.fail(v, "is not a whole number of 32 bits")
}

func toLong(m *machine, v value) value {
	switch {
	case v.is(kindText):
		if n, ok := parseWhole(m.bytes(v)); ok {
			return wholeOf(kindLong, n)
		}
	case v.is(kindWhole):
		return wholeOf(kindLong, v.whole())
	case v.is(kindReal) && (!m.plain || math.Abs(v.real()) < math.MaxInt64):
		return wholeOf(kindLong, truncate(v.real()))
	}
	return m.fail(v, "is not a whole number of 64 bits")
}

// truncate is Java's cast to long, which saturates and takes NaN to 0.
func truncate(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	}
	return int64(f)
}

func toFloat(m *machine, v value) value {
	switch {
	case v.is(kindText):
		if f, ok := parseReal(m.bytes(v), 32); ok {
			return realOf(kindFloat, f)
		}
	case v.is(kindWhole):
		return realOf(kindFloat, float64(float32(v.whole())))
	case v.is(kindReal):
		return realOf(kindFloat, float64(float32(v.real())))
	}
	return m.fail(v, notNumber)
}

func toDouble(m *machine, v value) value {
	if v.is(kindText) {
		text := m.bytes(v)
		if f, ok := parse.Float(text, 64); ok {
			return realOf(kindDouble, f)
		}
		if f, ok := parseReal(text, 64); ok {
			return realOf(kindDouble, f)
		}
	} else if v.is(kindNumber) {
		return realOf(kindDouble, v.number())
	}
	return m.fail(v, notNumber)
}

func toBoolean(m *machine, v value) value {
	switch {
	case v.is(kindBool):
		return v
	case v.is(kindText) && bytes.EqualFold(m.bytes(v), []byte("true")):
		return boolOf(true)
	case v.is(kindText) && bytes.EqualFold(m.bytes(v), []byte("false")):
		return boolOf(false)
	}
	return m.fail(v, "is neither true nor false")
}

func numberToBoolean(m *machine, v value) value {
	if v.is(kindNumber) {
		if m.plain {
			return boolOf(truncate(v.number()) != 0)
		}
		return intToBoolean(m, toInt(m, v))
	}
	return toBoolean(m, v)
}

func intToBoolean(m *machine, v value) value {
	if !m.isIndex(v) {
		return m.fail(v, notInt)
	}
	return boolOf(v.bits != 0)
}

// parseWhole is Long.parseLong, which takes the digits of any script.
func parseWhole(text []byte) (int64, bool) {
	if n, ok := parse.Int(text); ok || isASCII(text) {
		return n, ok
	}
	ascii := make([]byte, 0, 32)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if size > 1 {
			if r > 0xFFFF || !unicode.IsDigit(r) {
				return 0, false
			}
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			r = '0' + r - zero
		}
		ascii = append(ascii, byte(r))
	}
	return parse.Int(ascii)
}

// parseReal is Double.parseDouble or Float.parseFloat.
func parseReal(text []byte, bits int) (float64, bool) {
	text = trimControls(text)
	unsigned := text
	if len(text) > 0 && (text[0] == '+' || text[0] == '-') {
		unsigned = text[1:]
	}
	switch {
	case string(unsigned) == "NaN":
		return math.NaN(), true
	case string(unsigned) == "Infinity" && text[0] == '-':
		return math.Inf(-1), true
	case string(unsigned) == "Infinity":
		return math.Inf(1), true
	case len(unsigned) == 0 || !isDigit(unsigned[0]) && unsigned[0] != '.':
		return 0, false
	}
	if last := text[len(text)-1] | 0x20; last == 'd' || last == 'f' {
		text = text[:len(text)-1]
	}
	if f, ok := parse.Float(text, bits); ok || bytes.IndexByte(text, '_') >= 0 {
		return f, ok
	}
	// What is left is hexadecimal, out of range, or no number.
	f, err := strconv.ParseFloat(string(text), bits)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}
