package columnar

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json/jsontext"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/bitpack/unsafecast"

	"rowmill/core/internal/table"
)

// Storage says how a file holds the values of a leaf.
type Storage uint8

// The storages. Narrow words come with their signs extended.
const (
	AsIs           Storage = iota // as the Field's Column has them, with a double's bits in a word
	Nothing                       // all are null
	Uint32                        // words
	Uint64                        // words
	Single                        // words with a float's bits
	Half                          // strings with a 16-bit float's bits
	Flag                          // words, true unless zero
	DecimalWord                   // words, unscaled
	DecimalBig                    // big-endian strings, unscaled
	DecimalLittle                 // little-endian strings, unscaled
	UUID                          // strings of 16 bytes
	Int96                         // strings of 8 bytes of nanoseconds, and 4 of a Julian day
	DateMillis                    // words
	Duration                      // words, in Units of the Scalar
	Months                        // words
	DayMillis                     // strings of 4 and 4 bytes
	MonthDayMillis                // strings of 4, 4 and 4 bytes, unsigned
	MonthDayNanos                 // strings of 4, 4 and 8 bytes
)

// Scalar is the type of a leaf.
type Scalar struct {
	Field   table.Field `json:",omitzero"`
	Storage Storage     `json:",omitzero"`
	Scale   int         `json:",omitzero"` // of a stored decimal, and maybe negative
	Unit    table.Unit  `json:",omitzero"` // of a Duration
}

// Typed returns the Scalar of a Type that needs no more said.
func Typed(t table.Type, storage Storage) Scalar {
	scalar := Scalar{Field: table.Field{Type: t}, Storage: storage}
	if storage == Uint64 {
		scalar.Field.Form = table.Unsigned
	}
	return scalar
}

// Timed returns the Scalar of a time.
func Timed(t table.Type, unit table.Unit) Scalar {
	return Scalar{Field: table.Field{Type: t, Unit: unit}}
}

// JSONText is the Scalar of strings that should be JSON.
var JSONText = Scalar{Field: table.Field{Form: table.JSON}}

// Decimal returns the Scalar of a decimal. One with too many digits to be written again is a plain number.
func Decimal(storage Storage, precision, scale int) (Scalar, error) {
	if precision < 1 || max(scale, -scale) > 400 {
		return Scalar{}, Damaged("a decimal has the precision %d and the scale %d", precision, scale)
	}
	scalar := Scalar{Storage: storage, Scale: scale}
	precision = max(precision, precision-scale, scale)
	if precision <= MaxPrecision {
		scalar.Field = table.Field{Form: table.Decimal, Precision: uint8(precision), Scale: uint8(max(scale, 0))}
	}
	return scalar, nil
}

// unfit is a stored value that is not of its type.
type unfit struct {
	at             int
	value, message string
}

// convert makes a leaf's column.
func (n *Node) convert() {
	n.unfit = n.unfit[:0]
	if n.Shape != Leaf {
		return
	}
	v, c := &n.Vector, &n.column
	for i, null := range n.Null {
		if null && len(v.Words) > 0 {
			v.Words[i] = 0
		} else if null && len(v.Spans) > 0 {
			v.Spans[i] = table.Span{}
		}
	}
	*c = table.Column{Field: n.Field(), Null: n.Null}
	switch storage := n.Scalar.Storage; {
	case c.Type == table.Bytes:
		c.Data, c.Spans = v.Data, v.Spans
	case c.Type == table.Text && storage == AsIs:
		n.checkText()
	case c.Type == table.Text:
		n.printEach()
		n.useText(storage == Uint64 || storage >= DecimalWord && storage <= DecimalLittle)
	case c.Type.HasFloats():
		c.Floats = n.floats()
	default:
		c.Ints = n.integers()
	}
}

// useText makes the column's cells those of the Node's text.
func (n *Node) useText(literal bool) {
	n.column.Data, n.column.Spans = n.text.Data, n.text.Spans
	if literal {
		n.column.Literal = Resize(&n.marks, n.Count)
		for i := range n.marks {
			n.marks[i] = !n.IsNull(i)
		}
	}
}

func (n *Node) floats() []float64 {
	words := n.Vector.Words
	floats := unsafecast.Slice[float64](words)
	switch n.Scalar.Storage {
	case Single:
		for i, word := range words {
			floats[i] = float64(math.Float32frombits(uint32(word)))
		}
	case Half:
		floats = unsafecast.Slice[float64](Resize(&n.text.Words, n.Count))
		for i := range floats {
			floats[i] = 0
			if !n.IsNull(i) {
				floats[i] = halfValue(binary.LittleEndian.Uint16(n.Vector.Bytes(i)))
			}
		}
	}
	return floats
}

func halfValue(half uint16) float64 {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	value := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		value = math.Inf(1)
	case exponent == 31:
		return math.NaN()
	}
	return math.Copysign(value, float64(int16(half)))
}

func (n *Node) integers() []int64 {
	words, field := n.Vector.Words, &n.Scalar.Field
	switch storage := n.Scalar.Storage; {
	case storage == Int96:
		return n.julianTimes()
	case storage == Uint32:
		for i, word := range words {
			words[i] = int64(uint32(word))
		}
	case storage == Flag:
		for i, word := range words {
			words[i] = min(word&0xff, 1)
		}
	case storage == DateMillis:
		for i, word := range words {
			words[i], _ = table.FloorDiv(word, 1000*table.SecondsPerDay)
		}
		n.keepWithin(math.MinInt32, math.MaxInt32, "the date is out of range")
	case field.Type == table.LocalTime:
		n.keepWithin(0, table.SecondsPerDay*field.Unit.PerSecond(), "the time is not one of a day")
	case field.Unit == table.Seconds:
		n.keepWithin(math.MinInt64/1000, math.MaxInt64/1000, "the time is out of range")
	}
	return words
}

func (n *Node) keepWithin(least, most int64, message string) {
	for i, word := range n.Vector.Words {
		if word < least || word > most {
			n.unfit, n.Vector.Words[i] = append(n.unfit, unfit{i, strconv.FormatInt(word, 10), message}), 0
		}
	}
}

func (n *Node) julianTimes() []int64 {
	const julianEpoch, nanosPerDay = 2440588, 1e9 * table.SecondsPerDay
	times, unit := Resize(&n.text.Words, n.Count), n.Scalar.Field.Unit
	tick := 1e9 / unit.PerSecond()
	perDay := nanosPerDay / tick
	clear(times)
	for i := range times {
		if n.IsNull(i) {
			continue
		}
		stored := n.Vector.Bytes(i)
		days, nanos := table.FloorDiv(int64(binary.LittleEndian.Uint64(stored)), nanosPerDay)
		days += int64(int32(binary.LittleEndian.Uint32(stored[8:]))) - julianEpoch
		if max(days, -days) < math.MaxInt64/perDay && nanos%tick == 0 {
			times[i] = days*perDay + nanos/tick
		} else {
			n.unfit = append(n.unfit, unfit{i, string(table.AppendDate(nil, days)), "the time does not fit 64 bits of " + unit.String()})
		}
	}
	return times
}

// IsUTF8 reports whether each string of a Vector without gaps is valid.
func (v *Vector) IsUTF8() bool {
	data := v.Data
	for _, span := range v.Spans {
		if int(span.Start) < len(data) && !utf8.RuneStart(data[span.Start]) || int(span.End) < len(data) && !utf8.RuneStart(data[span.End]) {
			return false
		}
	}
	return utf8.Valid(data)
}

// checkText takes strings as they are, if they are all right. One that is not
// UTF-8 becomes its bytes in hex, so that the rejected row still shows them.
func (n *Node) checkText() {
	v, isJSON := &n.Vector, n.Scalar.Field.Form == table.JSON
	if !isJSON && (n.Valid || v.IsUTF8()) {
		n.column.Data, n.column.Spans = v.Data, v.Spans
		return
	}
	n.text.Reset()
	n.marks = n.marks[:0]
	var compact jsontext.Value
	for i := range n.Count {
		cell := v.Bytes(i)
		literal := isJSON && jsontext.Value(cell).IsValid(jsontext.AllowDuplicateNames(true))
		switch {
		case literal && bytes.ContainsAny(cell, "\r\n"):
			compact = append(compact[:0], cell...)
			literal, cell = compact.Compact() == nil, compact
		case !literal && !utf8.Valid(cell):
			n.unfit = append(n.unfit, unfit{i, table.Excerpt(cell), "the text is not valid UTF-8"})
			cell = hex.AppendEncode([]byte("0x"), cell)
		}
		n.text.AppendBytes(cell)
		n.marks = append(n.marks, literal)
	}
	n.useText(false)
	if isJSON {
		n.column.Literal = n.marks
	}
}

// printEach spells the values that no Type holds.
func (n *Node) printEach() {
	text, spans := n.text.Data[:0], Resize(&n.text.Spans, n.Count)
	for i := range spans {
		start := len(text)
		if !n.IsNull(i) {
			text = n.appendValue(text, i)
		}
		spans[i] = table.Span{Start: uint32(start), End: uint32(len(text))}
	}
	n.text.Data = text
}

func (n *Node) appendValue(dst []byte, i int) []byte {
	switch s := &n.Scalar; s.Storage {
	case Nothing:
		n.unfit = append(n.unfit, unfit{i, "", "the column is typed as null, but has a value"})
		return dst
	case Uint64:
		return strconv.AppendUint(dst, uint64(n.Vector.Words[i]), 10)
	case DecimalWord:
		return placePoint(table.AppendInt(dst, n.Vector.Words[i]), len(dst), s.Scale)
	case Duration:
		return appendInterval(dst, 0, 0, n.Vector.Words[i], s.Unit)
	case Months:
		return appendInterval(dst, n.Vector.Words[i], 0, 0, table.Seconds)
	}
	stored := n.Vector.Bytes(i)
	part := func(i int) uint32 { return binary.LittleEndian.Uint32(stored[4*i:]) }
	signed := func(i int) int64 { return int64(int32(part(i))) }
	switch s := &n.Scalar; s.Storage {
	case DayMillis:
		return appendInterval(dst, 0, signed(0), signed(1), table.Millis)
	case MonthDayMillis:
		return appendInterval(dst, int64(part(0)), int64(part(1)), int64(part(2)), table.Millis)
	case MonthDayNanos:
		return appendInterval(dst, signed(0), signed(1), int64(binary.LittleEndian.Uint64(stored[8:])), table.Nanos)
	case UUID:
		dst = hex.AppendEncode(dst, stored[:4])
		for at := 4; at < 12; at += 2 {
			dst = hex.AppendEncode(append(dst, '-'), stored[at:at+2])
		}
		return hex.AppendEncode(dst, stored[12:])
	default:
		unscaled, fits := wideOf(stored, s.Storage == DecimalBig)
		if !fits {
			n.unfit = append(n.unfit, unfit{i, "", "the decimal has more than 256 bits"})
			return append(dst, '0')
		}
		return placePoint(unscaled.appendDigits(dst), len(dst), s.Scale)
	}
}

// appendInterval appends an ISO 8601 duration whose parts each have their own sign: P1M-2DT0.5S.
func appendInterval(dst []byte, months, days, ticks int64, unit table.Unit) []byte {
	dst = append(dst, 'P')
	if months != 0 {
		dst = append(table.AppendInt(dst, months), 'M')
	}
	if days != 0 {
		dst = append(table.AppendInt(dst, days), 'D')
	}
	if ticks == 0 && (months != 0 || days != 0) {
		return dst
	}
	dst = append(dst, 'T')
	scale := 0
	for perSecond := unit.PerSecond(); perSecond > 1; perSecond /= 10 {
		if ticks%10 == 0 {
			ticks /= 10
		} else {
			scale++
		}
	}
	return append(placePoint(table.AppendInt(dst, ticks), len(dst), scale), 'S')
}
