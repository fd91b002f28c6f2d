package expr

import (
	"bytes"
	"slices"

	"rowmill/core/internal/table/parse"
)

// A filter compares more loosely than a converter's predicate does. It orders
// any two numbers and any two times, and reads text as what it is compared with.

// looseComparison is an operator of filters. With byText, as for strEq, it gets
// the cells' own characters.
func looseComparison(operator string, byText bool) *definition {
	d := &definition{gives: kindBool, impure: true}
	if byText {
		d.takesText = everyArgument
	}
	d.bind = func(k call) *mistake {
		o := operatorNamed(operator)
		numerals := !byText && !o.equality && k.hasColumn()
		bothColumns := k.args[0].column > 0 && k.args[1].column > 0
		k.operation = operation{onNull: nullIsTaken, defaults: o.equality, apply: func(m *machine, args []value) value {
			a, b := args[0], args[1]
			if numerals {
				a, b = m.readNumerals(a, b, bothColumns)
			}
			return m.compareLoosely(o, a, b)
		}}
		if byText {
			return nil
		}
		return k.bindOperands(o)
	}
	d.ownsArguments = !byText
	return d
}

func (k call) hasColumn() bool {
	return slices.ContainsFunc(k.args, func(arg *step) bool { return arg.column > 0 })
}

// bindOperands looks at a quoted operand. A mere word is compared with the cell's
// characters, so that the column needs no type. Any other is read once, as the
// type of the other operand.
func (k call) bindOperands(o operator) *mistake {
	m := k.c.m
	for i, arg := range k.args {
		text, other := arg.out[0], k.args[1-i]
		if !arg.constant || text.kind != kindText {
			continue
		}
		like := other.shape.kinds & kindScalar
		if m.isWord(text) && (o.equality || like == 0) {
			k.args[1-i] = k.c.asWritten(other)
			return nil
		}
		m.running = ""
		if other.column > 0 && other.shape.kinds == kindText && !o.equality {
			if t, ok := m.plainTime(text); ok {
				k.args[i] = k.c.constant(t)
			}
		}
		if like == 0 || like != other.shape.kinds {
			continue
		}
		switch v := m.readLike(text, value{kind: like & -like}); {
		case !v.is(kindFault):
			k.args[i] = k.c.constant(v)
			if v.kind == kindWall && like == kindDate && k.c.env.cells(other.column) != nil {
				k.args[1-i] = k.c.onItsOwnClock(other)
			}
		case !o.equality && v != missing:
			return k.mistake(i, k.name, "", "%s", m.explain(m.faults[v.bits]).Message)
		}
	}
	k.c.asTyped(k.args[0])
	k.c.asTyped(k.args[1])
	return nil
}

// onItsOwnClock gives a time that is written with an offset as its clock showed
// it, so that 11:00+02:00 comes after a quoted 10:00.
func (c *compiler) onItsOwnClock(instants *step) *step {
	args := []*step{c.asTyped(instants), c.asWritten(instants)}
	return c.add(&step{name: instants.name, shape: shape{kinds: kindDate | kindWall}, args: args, operation: passingNull(func(m *machine, args []value) value {
		t, text := args[0], trimControls(m.bytes(args[1]))
		if t.kind != kindDate || bytes.HasSuffix(text, []byte("Z")) {
			return t
		}
		if written, ok := parse.ReadMoment(text, m.conventions.DateOrder); ok && written.Offset != 0 {
			t.kind, t.bits = kindWall, uint64(t.whole()+1000*written.Offset)
		}
		return t
	})})
}

// plainTime reads a text that is beyond doubt a time: one with a clock, or an ISO date.
func (m *machine) plainTime(v value) (value, bool) {
	text := trimControls(m.bytes(v))
	if _, isISO := m.iso.Read(text); !isISO && bytes.IndexByte(text, ':') < 0 {
		return v, false
	}
	t, ok := parse.ReadMoment(text, m.conventions.DateOrder)
	if !ok {
		return v, false
	}
	return m.readTime(v, !t.HasDate), true
}

func hasDigit(text []byte) bool { return slices.ContainsFunc(text, isDigit) }

// isWord reports whether a text cannot be a number, a time or a boolean.
func (m *machine) isWord(v value) bool {
	if v.kind != kindText {
		return false
	}
	text := m.bytes(v)
	return !hasDigit(text) && !bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false"))
}

func (m *machine) compareLoosely(o operator, a, b value) value {
	switch {
	case o.equality && (a.isNull() || b.isNull() || (a.kind|b.kind)&kindBool == 0 && (m.isWord(a) || m.isWord(b))):
		return boolOf(m.equal(a, b) == o.orEqual)
	case a.kind != b.kind || !a.is(kindText|kindNumber):
		var failure value
		a, b, failure = m.alike(a, b)
		if failure.is(kindFault) {
			return failure
		}
	}
	if o.equality {
		return boolOf(m.equal(a, b) == o.orEqual)
	}
	if a.is(kindNumber) && b.is(kindNumber) {
		order, ordered := compareNumbers(a, b)
		return boolOf(ordered && o.holds(order))
	}
	order, ok := m.order(a, b)
	if !ok {
		return m.failToOrder(a, b)
	}
	return boolOf(o.holds(order))
}

// alike converts two values so that they can be compared, or gives a failure.
func (m *machine) alike(a, b value) (x, y, failure value) {
	if a.isNull() || b.isNull() {
		return a, b, missing
	}
	x = m.readLike(a, b)
	if x.is(kindFault) {
		return a, b, x
	}
	y = m.readLike(b, x)
	switch {
	case y.is(kindFault):
		return a, b, y
	case !x.is(kindTime) || !y.is(kindTime):
	case x.kind == kindDate || y.kind == kindDate:
		x, y = m.instant(x), m.instant(y)
	default:
		x.kind, y.kind = kindWall, kindWall
	}
	return x, y, value{}
}

// readLike converts a text to the kind of another value, and a double to the
// precision of a float, so that a float column can equal 0.1.
func (m *machine) readLike(v, other value) value {
	switch {
	case v.kind == kindDouble && other.kind == kindFloat:
		return toFloat(m, v)
	case v.kind != kindText || !other.is(kindScalar):
		return v
	case m.isBlank(v):
		return missing
	case other.is(kindNumber):
		if n, ok := m.numeral(v); ok {
			return m.readLike(n, other)
		}
		return m.fail(v, notNumber)
	case other.kind == kindBool:
		return toBoolean(m, v)
	}
	return m.readTime(v, other.kind == kindClock)
}

// numeral reads a text that is a number. It has a decimal comma if that is the stated mark.
func (m *machine) numeral(v value) (value, bool) {
	text := trimControls(m.bytes(v))
	if n, ok := parseWhole(text); ok {
		return wholeOf(kindLong, n), true
	}
	if comma := bytes.IndexByte(text, ','); comma >= 0 && m.conventions.Decimal == "comma" {
		m.scratch = append(m.scratch[:0], text...)
		text, m.scratch[comma] = m.scratch, '.'
	}
	if len(text) == 0 || !isDigit(text[len(text)-1]) && hasDigit(text) { // Java would read the size 3D as 3
		return v, false
	}
	f, ok := parseReal(text, 64)
	return realOf(kindDouble, f), ok
}

// readNumerals makes numbers of two texts that both are numbers, so that 9.5
// comes before 10 also in a column that is text because of its other cells. With
// either, one number is enough, and the other text must then be one too. So it
// is with times.
func (m *machine) readNumerals(a, b value, either bool) (value, value) {
	if a.kind != kindText || b.kind != kindText {
		return a, b
	}
	x, isX := m.numeral(a)
	y, isY := m.numeral(b)
	switch {
	case isX && x == y && x.kind == kindDouble && len(m.bytes(a)) == len(m.bytes(b)): // they differ past a double's digits, if at all
		return a, b
	case isX && (isY || either || m.isBlank(b)):
		return x, b
	case isY && (either || m.isBlank(a)):
		return a, y
	case !either:
		return a, b
	}
	if t, ok := m.plainTime(a); ok {
		return t, b
	}
	b, _ = m.plainTime(b)
	return a, b
}

// looseExtreme is min for -1 and max for 1 outside a converter. It passes over nulls.
func looseExtreme(sign int, numerals bool) applyFunc {
	beats := operator{less: sign < 0, greater: sign > 0}
	return func(m *machine, args []value) value {
		var best value
		for _, v := range m.operands(args) {
			if m.isBlank(v) {
				continue
			}
			if best.isNull() {
				best = v
				continue
			}
			a, b := v, best
			if numerals {
				a, b = m.readNumerals(a, b, true)
			}
			better := m.compareLoosely(beats, a, b)
			if better.is(kindFault) {
				return better
			}
			if better == boolOf(true) {
				best = v
			}
		}
		return best
	}
}
