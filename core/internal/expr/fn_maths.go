package expr

import "math"

func mathFunctions() []definition {
	sum := func(a, b float64) float64 { return a + b }
	return []definition{
		{names: "add", params: "numbers...", summary: "The sum.", example: "add(1, '2.5')", result: "3.5",
			gives: kindDouble, operation: takingNull(folding(0, sum))},
		{names: "subtract", params: "number, numbers...", summary: "The first less the others.", example: "subtract(10, 1, 2)", result: "7.0",
			gives: kindDouble, operation: takingNull(reducing(func(a, b float64) float64 { return a - b }))},
		{names: "multiply", params: "numbers...", summary: "The product.", example: "multiply(list(2, 3))", result: "6.0",
			gives: kindDouble, operation: takingNull(folding(1, func(a, b float64) float64 { return a * b }))},
		{names: "divide", params: "number, numbers...", summary: "The first divided by the others. Dividing by 0 gives Infinity or NaN.",
			example: "divide(1, 8)", result: "0.125", gives: kindDouble, operation: takingNull(reducing(func(a, b float64) float64 { return a / b }))},
		{names: "mean", params: "numbers...", summary: "The average.", example: "mean(1, 2)", result: "1.5",
			gives: kindDouble, operation: takingNull(averaging(folding(0, sum)))},
		{names: "min", params: "value, values...", summary: "The least value, unconverted. In a converter they must be of one type, and text compares as text.",
			example: "min('10', '9')", result: "10", bind: bindExtreme(-1)},
		{names: "max", params: "value, values...", summary: "The greatest value, as for min.",
			example: "max(10, 9)", result: "10", bind: bindExtreme(1)},
		{names: "modulo", params: "dividend, divisor", summary: "The remainder of two ints, with the dividend's sign. A divisor of 0 fails.",
			example: "modulo(-7, 3)", result: "-1", bind: bindModulo},
		realFunction("sin", "The sine of radians.", "0", "0.0", math.Sin),
		realFunction("cos", "The cosine of radians.", "0", "1.0", math.Cos),
		realFunction("tan", "The tangent of radians.", "0", "0.0", math.Tan),
		realFunction("asin", "The arc sine, in radians.", "1", "1.5707963267948966", math.Asin),
		realFunction("acos", "The arc cosine, in radians.", "-1", "3.141592653589793", math.Acos),
		realFunction("atan", "The arc tangent, in radians.", "1", "0.7853981633974483", math.Atan),
		realFunction("ln", "The natural logarithm.", "1", "0.0", math.Log),
		realFunction("exp", "The power of e.", "0", "1.0", math.Exp),
		realFunction("sqrt", "The square root.", "2.25", "1.5", math.Sqrt),
	}
}

func realFunction(name, summary, argument, result string, f func(float64) float64) definition {
	return definition{
		names: name, params: "number", summary: summary, example: name + "(" + argument + ")", result: result, gives: kindDouble,
		operation: takingNull(func(m *machine, args []value) value {
			if len(args) > 1 {
				return m.fail(args[1], oneTooMany)
			}
			v := m.operand(args[0])
			if v.is(kindFault) {
				return v
			}
			return realOf(kindDouble, f(v.real()))
		}),
	}
}

const (
	oneTooMany = "is one argument too many"
	noItems    = "is an empty list"
)

// operands are the arguments, or the items of a list that comes first.
func (m *machine) operands(args []value) []value {
	if len(args) > 0 && args[0].kind == kindList {
		return m.contents(args[0])
	}
	return args
}

// operand returns a double, or why there is none.
func (m *machine) operand(v value) value {
	if m.isBlank(v) {
		return missing
	}
	return toDouble(m, v)
}

func bindExtreme(sign int) func(call) *mistake {
	return func(k call) *mistake {
		first := k.args[0].shape
		k.shape = first.item()
		if first.kinds != kindList {
			k.shape = k.shape.or(k.anyArgument())
		}
		k.operation = takingNull(extreme(sign))
		if k.c.plain {
			k.operation = defaulting(looseExtreme(sign, k.hasColumn()))
		}
		k.chooses = true
		return nil
	}
}

func (m *machine) accumulate(total float64, operands []value, combine func(a, b float64) float64) value {
	for _, v := range operands {
		v = m.operand(v)
		if v.is(kindFault) {
			return v
		}
		total = combine(total, v.real())
	}
	return realOf(kindDouble, total)
}

func folding(start float64, combine func(a, b float64) float64) applyFunc {
	return func(m *machine, args []value) value { return m.accumulate(start, m.operands(args), combine) }
}

func reducing(combine func(a, b float64) float64) applyFunc {
	return func(m *machine, args []value) value {
		operands := m.operands(args)
		if len(operands) == 0 {
			return m.fail(m.toText(args[0]), noItems)
		}
		first := m.operand(operands[0])
		if first.is(kindFault) {
			return first
		}
		return m.accumulate(first.real(), operands[1:], combine)
	}
}

func averaging(add applyFunc) applyFunc {
	return func(m *machine, args []value) value {
		sum := add(m, args)
		if sum.is(kindFault) || len(args) == 0 {
			return sum
		}
		return realOf(kindDouble, sum.real()/float64(len(m.operands(args))))
	}
}

// extreme finds the least value for -1, and the greatest for 1.
func extreme(sign int) applyFunc {
	return func(m *machine, args []value) value {
		operands := m.operands(args)
		if len(operands) == 0 {
			return m.fail(m.toText(args[0]), noItems)
		}
		best := operands[0]
		for _, v := range operands {
			order, ok := m.order(v, best)
			if !ok {
				return m.failToOrder(v, best)
			}
			if order == sign {
				best = v
			}
		}
		return best
	}
}

// bindModulo takes longs outside a converter, since a column's whole numbers are longs.
func bindModulo(k call) *mistake {
	toWhole, gives := toInt, kindInt
	if k.c.plain {
		toWhole = toLong
	}
	if k.c.plain && k.args[1].shape.kinds != kindInt {
		gives = kindLong
	}
	k.shape.kinds = gives
	k.operation = takingNull(func(m *machine, args []value) value {
		if m.isBlank(args[0]) || m.isBlank(args[1]) {
			return missing
		}
		dividend, divisor := toWhole(m, args[0]), toWhole(m, args[1])
		switch {
		case len(args) > 2:
			return m.fail(args[2], oneTooMany)
		case dividend.is(kindFault):
			return dividend
		case divisor.is(kindFault):
			return divisor
		case divisor.bits == 0:
			return m.fail(args[1], "cannot be a divisor")
		}
		return wholeOf(gives, dividend.whole()%divisor.whole())
	})
	return nil
}
