package expr

import (
	"slices"

	"github.com/paulmach/orb"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
)

// A lane does the usual case of a common function for a whole strip, without a
// call for each row. It leaves all other rows to step.eval, which defines the result.

// textLane hands a strip's texts to a kernel of package parse.
type textLane struct {
	data  []byte
	spans []table.Span // empty for a row that is not for the kernel
	left  []int32
}

// gather takes the texts that lie in the same buffer as the first value.
func (l *textLane) gather(m *machine, values []value) {
	buffer := uint32(0)
	if first := slices.IndexFunc(values, func(v value) bool { return v.kind == kindText }); first >= 0 {
		buffer = values[first].extra
	}
	spans := resize(l.spans, len(values))
	for row, v := range values {
		spans[row] = table.Span{}
		if v.kind == kindText && v.extra == buffer {
			spans[row] = v.span()
		}
	}
	l.data, l.spans = m.buffer(buffer), spans
}

func (l *textLane) evalLeft(m *machine, s *step) {
	for _, row := range l.left {
		s.out[row], l.spans[row] = s.eval(m, int(row)), table.Span{}
	}
}

// readsText reports whether a call's one argument is text that varies by row.
func (k call) readsText() bool {
	return len(k.args) == 1 && k.args[0].shape.kinds == kindText && !k.args[0].constant
}

// useDoubleLane speeds up a cast of text to a double.
func (k call) useDoubleLane() {
	if !k.readsText() {
		return
	}
	l := new(textLane)
	var doubles []float64
	k.digits = l
	k.vector = func(m *machine, s *step, rows int) {
		l.gather(m, s.args[0].out[:rows])
		doubles = resize(doubles, rows)
		l.left = parse.PlainDoubles(doubles, l.left[:0], l.data, l.spans)
		out := s.out[:len(doubles)]
		for row, f := range doubles {
			out[row] = realOf(kindDouble, f)
		}
		l.evalLeft(m, s)
	}
}

// useInstantLane speeds up a parser of ISO times that takes a Z.
func (k call) useInstantLane() {
	if !k.readsText() {
		return
	}
	var l textLane
	var millis []int64
	k.vector = func(m *machine, s *step, rows int) {
		l.gather(m, s.args[0].out[:rows])
		millis = resize(millis, rows)
		l.left = m.iso.UTCMillis(millis, l.left[:0], l.data, l.spans)
		out := s.out[:len(millis)]
		for row, n := range millis {
			out[row] = wholeOf(kindDate, n)
		}
		l.evalLeft(m, s)
	}
}

// shortText is the length up to which a text is copied in one move.
const shortText = 16

// putShort writes a short text at an offset, and up to shortText bytes of what follows it in its buffer.
func putShort(dst []byte, at int, buffer []byte, start uint32) {
	*(*[shortText]byte)(dst[at : at+shortText]) = *(*[shortText]byte)(buffer[start : start+shortText])
}

func isShort(buffer []byte, span table.Span) bool {
	return span.End-span.Start <= shortText && int(span.Start)+shortText <= len(buffer)
}

// concatenateLane joins short texts of the input.
func concatenateLane(m *machine, s *step, rows int) {
	most := shortText * len(s.args)
	for row := range rows {
		text, at := m.text, len(m.text)
		end, short := at, cap(text)-at >= most && m.room[row] >= most && at+most <= maxArena
		for _, arg := range s.args {
			v := arg.out[row]
			short = short && v.kind == kindText && v.extra != 0 && isShort(m.buffers[v.extra], v.span())
			if !short {
				break
			}
			putShort(text[:cap(text)], end, m.buffers[v.extra], v.span().Start)
			end += int(v.span().End - v.span().Start)
		}
		if !short {
			s.out[row] = s.eval(m, row)
			continue
		}
		m.text, m.room[row] = m.text[:end], m.room[row]-(end-at)
		s.out[row] = spanOf(kindText, 0, uint32(at), uint32(end))
	}
}

func stringToBytesLane(m *machine, s *step, rows int) {
	out := s.out[:rows]
	for row, v := range s.args[0].out[:rows] {
		if v.kind == kindText && len(s.args) == 1 {
			out[row] = value{kindBytes, v.extra, v.bits}
		} else {
			out[row] = s.eval(m, row)
		}
	}
}

func pointLane(m *machine, s *step, rows int) {
	xs, ys, out := s.args[0].out[:rows], s.args[len(s.args)-1].out[:rows], s.out[:rows]
	for row, x := range xs {
		if y := ys[row]; x.kind == kindDouble && y.kind == kindDouble && len(s.args) == 2 {
			out[row] = m.newPoint(orb.Point{x.real(), y.real()})
		} else {
			out[row] = s.eval(m, row)
		}
	}
}

// asWKT returns a step that prints a point whose coordinates were just read from
// text, by copying their digits: a decimal of up to 15 digits prints as itself,
// but for zeros at its end. Other values pass through.
func (c *compiler) asWKT(point *step) *step {
	if point.name != "point" || len(point.args) != 2 || point.args[0].digits == nil || point.args[1].digits == nil {
		return point
	}
	x, y := point.args[0].digits, point.args[1].digits
	return c.add(&step{name: point.name, shape: point.shape, operation: operation{vector: func(m *machine, s *step, rows int) {
		const opening = "POINT ("
		at := len(m.text)
		text := slices.Grow(m.text, rows*(len(opening)+2*shortText+2))
		text = text[:cap(text)]
		for row, v := range point.out[:rows] {
			s.out[row] = v
			if v.kind != kindPoint || !x.hasDigits(row) || !y.hasDigits(row) {
				continue
			}
			start := at
			*(*[8]byte)(text[at : at+8]) = [8]byte([]byte(opening + " "))
			at = x.putDigits(text, at+len(opening), row, ' ')
			at = y.putDigits(text, at, row, ')')
			s.out[row] = spanOf(kindText, 0, uint32(start), uint32(at))
		}
		m.text = text[:at]
	}}})
}

func (l *textLane) hasDigits(row int) bool {
	span := l.spans[row]
	return span.End-span.Start-1 < shortText-1 && int(span.Start)+shortText <= len(l.data)
}

// putDigits writes a decimal without the zeros that end its fraction, and then one more byte.
func (l *textLane) putDigits(dst []byte, at, row int, then byte) int {
	span := l.spans[row]
	putShort(dst, at, l.data, span.Start)
	end := at + int(span.End-span.Start)
	if dst[end-1] == '0' && slices.Contains(dst[at:end], '.') {
		for dst[end-1] == '0' {
			end--
		}
		if dst[end-1] == '.' {
			end--
		}
	}
	dst[end] = then
	return end + 1
}
