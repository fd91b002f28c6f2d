package parse

import (
	"slices"

	"rowmill/core/internal/table"
	"rowmill/core/internal/table/javatime"
)

// textColumn holds the memory of a result that is Text with JSON's kinds.
type textColumn struct {
	data    []byte
	spans   []table.Span
	literal []bool
}

// respellNumbers returns the numbers that were just parsed, with their digits as
// typed, in JSON's grammar. Only the odd rows can differ from it.
func (p *Parser) respellNumbers(src *table.Column, odd []int32) *table.Column {
	t, rows := &p.text, p.dst.Len()
	t.literal = resize(t.literal, rows)
	for row := range t.literal {
		t.literal[row] = true
	}
	if p.spec.Words == keepWords {
		for _, row := range p.words.rows {
			p.dst.Null[row], t.literal[row] = false, false
		}
	}
	p.dst.Field, p.dst.Data, p.dst.Spans, p.dst.Literal = table.Field{Name: p.dst.Name}, src.Data, src.Spans, t.literal
	isNumber := func(row int) bool { return !p.dst.IsNull(row) && t.literal[row] }
	differs := func(row int32) bool {
		t.data = appendNumber(t.data[:0], src.Bytes(int(row)), '.')
		return isNumber(int(row)) && string(t.data) != string(src.Bytes(int(row)))
	}
	if p.mark == '.' && !slices.ContainsFunc(odd, differs) {
		return &p.dst
	}
	t.data, t.spans = t.data[:0], resize(t.spans, rows)
	for row := range rows {
		start := len(t.data)
		if isNumber(row) && !isLiteral(src, row) {
			t.data = appendNumber(t.data, src.Bytes(row), p.mark)
		} else if !p.dst.IsNull(row) {
			t.data = append(t.data, src.Bytes(row)...)
		}
		t.spans[row] = table.Span{Start: uint32(start), End: uint32(len(t.data))}
	}
	p.dst.Data, p.dst.Spans = t.data, t.spans
	return &p.dst
}

// appendNumber appends a number without its padding, its plus and its thousands
// separators, and with a digit on each side of any point.
func appendNumber(dst, number []byte, mark byte) []byte {
	start := len(dst)
	for i, b := range number {
		digitBefore := len(dst) > start && isDigit(dst[len(dst)-1])
		switch {
		case isDigit(b), b == '-', b == 'e', b == 'E', b == '+' && len(dst) > start:
			dst = append(dst, b)
		case b == minusSign[0] && len(dst) == start:
			dst = append(dst, '-')
		case b != mark || i+1 == len(number) || !isDigit(number[i+1]):
		case digitBefore:
			dst = append(dst, '.')
		default:
			dst = append(dst, '0', '.')
		}
	}
	return dst
}

// respellTimes returns times in ISO 8601, each with its own offset or with none.
func (p *Parser) respellTimes(src *table.Column, b *table.Batch) *table.Column {
	c, dst := &p.clock, &p.dst
	dst.Reset(table.Field{Name: p.field(src).Name})
	for row := range b.Rows {
		text := valueOf(src, row, p.sieve.nulls)
		if len(text) == 0 || b.IsDropped(row) {
			dst.AppendNull()
			continue
		}
		why := p.readTime(text)
		wall, whyNot := ticksOf(c.day*table.SecondsPerDay, c.nano, p.spec.Unit)
		why = max(why, whyNot)
		if why != fits || !c.hasDate {
			dst.AppendNull()
			p.misfit(row, max(why, notType))
			continue
		}
		if c.zone != nil {
			c.offset = (&javatime.Zone{Location: c.zone}).Offset(c.day*table.SecondsPerDay + c.nano/1e9)
		}
		start := len(dst.Data)
		dst.Data = table.AppendInstant(dst.Data, wall, p.spec.Unit)
		if unzoned := dst.Data[:len(dst.Data)-len("Z")]; !c.hasOffset {
			dst.Data = unzoned
		} else if c.offset != 0 || text[len(text)-1] == '0' && isDigit(text[0]) {
			dst.Data = appendOffset(unzoned, c.offset)
		}
		dst.AppendSpan(start, len(dst.Data))
	}
	return dst
}

// appendOffset appends +01:00, with seconds only if it has any.
func appendOffset(dst []byte, seconds int64) []byte {
	separator := byte('+')
	if seconds < 0 {
		separator, seconds = '-', -seconds
	}
	for scale := int64(3600); scale >= 60 || seconds > 0; scale /= 60 {
		part := byte(seconds / scale)
		dst, separator, seconds = append(dst, separator, '0'+part/10, '0'+part%10), ':', seconds%scale
	}
	return dst
}

// wordColumn holds the words that a Parse took out of a column of numbers.
type wordColumn struct {
	rows  []int32
	null  []bool
	spans []table.Span
}

// Words returns the words among the numbers of the last Parse, and null for the other rows.
func (p *Parser) Words(src *table.Column, rows int) table.Column {
	w := &p.words
	w.null, w.spans = resize(w.null, rows), resize(w.spans, rows)
	clear(w.spans)
	for row := range w.null {
		w.null[row] = true
	}
	for _, row := range w.rows {
		w.null[row], w.spans[row] = false, src.Spans[row]
	}
	return table.Column{Null: w.null, Data: src.Data, Spans: w.spans}
}
