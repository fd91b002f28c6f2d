package parse

import "rowmill/core/internal/table"

// These lend the kernels to callers that have their own rules for other
// spellings. Each appends to left the rows that it does not take.

// PlainDoubles takes decimals of the form -12.5, with no zero before another whole digit.
func PlainDoubles(out []float64, left []int32, data []byte, spans []table.Span) []int32 {
	return fastFloats(out, left, data, spans, '.', 64)
}

// UTCMillis takes times of the form 2021-03-04T10:15:00Z, perhaps with a fraction, which it cuts.
func (r *ISOReader) UTCMillis(out []int64, left []int32, data []byte, spans []table.Span) []int32 {
	var m moment
	for row, span := range spans[:len(out)] {
		text := data[span.Start:span.End]
		if r.iso.scan(&m, text) && m.hasSeconds && text[10] == 'T' && text[len(text)-1] == 'Z' {
			out[row] = m.days[0]*(table.SecondsPerDay*1000) + m.nano/1e6
		} else {
			left = append(left, int32(row))
		}
	}
	return left
}
