package delimited

import (
	"bytes"
	"slices"

	"rowmill/core/internal/table"
)

// wholeRecords holds the buffers of Batch.Whole.
type wholeRecords struct {
	spans   []table.Span
	surplus []table.Span // the Batch's fields past the table's width, in order
	fields  []table.Span
}

// printWhole prints each record again as Commons CSV does, which is GeoMesa's
// $0. A record that would come out as it went in stays where it is.
func (r *Reader) printWhole(batch *table.Batch) {
	w := &r.whole
	w.spans = slices.Grow(w.spans[:0], r.rows)[:r.rows]
	surplus := w.surplus
	for row := range w.spans {
		w.fields = w.fields[:0]
		for column := range min(int(r.widths[row]), r.width) {
			w.fields = append(w.fields, r.spans[column*r.stride+row])
		}
		if more := int(r.widths[row]) - r.width; more > 0 {
			w.fields, surplus = append(w.fields, surplus[:more]...), surplus[more:]
		}
		if span, ok := r.printsAsRead(r.records[row], w.fields); ok {
			w.spans[row] = span
			continue
		}
		start := len(r.Data)
		for i, field := range w.fields {
			if i > 0 {
				r.Data = append(r.Data, r.delimiter...)
			}
			r.Data = r.appendCommons(r.Data, r.Data[field.Start:field.End], i == 0)
		}
		w.spans[row] = table.Span{Start: uint32(start), End: uint32(len(r.Data))}
	}
	batch.Whole = table.Column{Data: r.Data, Spans: w.spans}
}

// printsAsRead returns the fields' joint Span if printing would change nothing.
func (r *Reader) printsAsRead(record table.Span, fields []table.Span) (table.Span, bool) {
	joint := table.Span{Start: fields[0].Start, End: fields[len(fields)-1].End}
	if r.quote == "" && r.escape == "" && !r.trimStart {
		return joint, true
	}
	if int(record.End) >= r.marked || joint.Start != record.Start || joint.End > record.End || r.quoteAll() ||
		cursorOn(r.marks).nextEvent(int(joint.Start)) != int(joint.End) {
		return joint, false
	}
	for i, field := range fields {
		if r.quote != "" && edgeNeedsQuotes(r.Data[field.Start:field.End], i == 0) {
			return joint, false
		}
	}
	return joint, true
}

func (d *Dialect) quoteAll() bool { return d.commons != nil && d.commons.QuoteAll }

func edgeNeedsQuotes(value []byte, first bool) bool {
	if len(value) == 0 {
		return first
	}
	return value[0] <= '#' || value[len(value)-1] <= ' '
}

// appendCommons prints a value as CSVFormat.print does.
func (d *Dialect) appendCommons(dst, value []byte, first bool) []byte {
	null := d.commons != nil && d.commons.Null != "" && string(value) == d.commons.Null
	switch {
	case null || d.quote == "" && d.escape == "":
		return append(dst, value...)
	case d.quote == "":
		for _, r := range string(value) {
			switch character := string(r); character {
			case "\n":
				dst = append(append(dst, d.escape...), 'n')
			case "\r":
				dst = append(append(dst, d.escape...), 'r')
			case d.delimiter, d.escape:
				dst = append(append(dst, d.escape...), character...)
			default:
				dst = append(dst, character...)
			}
		}
		return dst
	case !d.quoteAll() && !edgeNeedsQuotes(value, first) && !bytes.ContainsAny(value, "\r\n"+d.delimiter+d.quote+d.escape):
		return append(dst, value...)
	}
	escape := d.escape
	if escape == "" {
		escape = d.quote
	}
	dst = append(dst, d.quote...)
	for i, c := range value {
		if c == d.quote[0] && bytes.HasPrefix(value[i:], []byte(d.quote)) || c == escape[0] && bytes.HasPrefix(value[i:], []byte(escape)) {
			dst = append(dst, escape...)
		}
		dst = append(dst, c)
	}
	return append(dst, d.quote...)
}
