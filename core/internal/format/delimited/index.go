package delimited

import (
	"math/bits"

	"rowmill/core/internal/table"
)

func countDelims(marks []mark, before int) int {
	for i := range marks {
		marks[i].before = before
		before += bits.OnesCount64(marks[i].delims)
	}
	return before
}

// index is the fast lane that makes rows. It walks the marks from delimiter to
// delimiter, and stops before the first record that needs the scanner.
func (r *Reader) index(most int) {
	src, marks, end := cursorOn(r.input), cursorOn(r.marks), r.laneEnd()
	spans, stride, lastColumn := r.spans, r.stride, (r.width-1)*r.stride
	delim, quote, escapes := r.alphabet.delim, r.alphabet.quote, r.escape != ""
	pos, limit, rows, lines := r.block.Used, min(r.block.Limit, end), r.rows, 0
	key, dropsSurplus := r.key*stride, !r.layout.Ragged && !r.layout.Whole

records:
	for pos < limit && rows < most {
		if r.stops.has(src.lead(pos)) && r.leavesLanes(pos) {
			break
		}
		slot, width, inner := rows, 1, 0
		start, at, base := pos, pos, pos&^63
		hits := (marks.mark(pos).events | marks.mark(pos).delims) >> (pos & 63) << (pos & 63)
		for {
			for hits == 0 {
				base += 64
				hits = marks.mark(base).events | marks.mark(base).delims
			}
			at, hits = base+bits.TrailingZeros64(hits), hits&(hits-1)
			if at >= end {
				break records
			}
			c, span := src.at(at), table.Span{Start: uint32(start), End: uint32(at)}
			if c != delim && c != '\n' && c != '\r' {
				if c != quote && escapes && (!r.backslashText || src.at(at+1) != 'N') {
					break records
				}
				if c != quote || at != start {
					continue
				}
				closing := marks.nextEvent(at + 1)
				span = table.Span{Start: uint32(at + 1), End: uint32(closing)}
				if src.at(closing) != quote || src.at(closing+1) == quote {
					var breaks int
					span, closing, breaks = r.indexQuoted(at)
					inner += breaks
				}
				at = closing + 1
				if at >= end {
					break records
				}
				c = src.at(at)
				if c != delim && c != '\n' && c != '\r' {
					break records
				}
				base = at &^ 63
				hits = (marks.mark(at).events | marks.mark(at).delims) >> (at & 63) &^ 1 << (at & 63)
			}
			spans[slot] = span
			if c != delim {
				break
			}
			if slot >= lastColumn {
				for at < end && src.at(at) == delim && dropsSurplus {
					at++
				}
				if at >= end || src.at(at) != '\n' && src.at(at) != '\r' {
					break records
				}
				break
			}
			slot, start, width = slot+stride, at+1, width+1
		}
		if at == pos || slot < lastColumn && (inner > 0 || width == 1) ||
			inner > 0 && (r.layout.OneLine || r.mayHoldRows(inner, marks.delimsBefore(at)-marks.delimsBefore(pos))) {
			break
		}
		for slot < lastColumn {
			slot += stride
			spans[slot] = table.Span{}
		}
		if key > 0 && r.startsWithWord(spans[key+rows]) {
			break
		}
		if src.at(at) == '\r' && src.at(at+1) == '\n' {
			at++
		}
		r.records[rows], r.widths[rows] = table.Span{Start: uint32(pos), End: uint32(at + 1)}, int32(width)
		pos, rows, lines = at+1, rows+1, lines+inner+1
	}
	r.block.Used, r.block.Lines, r.rows = pos, r.block.Lines+lines, rows
}

// indexQuoted reads a quoted field that holds quotes or line ends. If the
// field needs the scanner, its closing quote is past the lane's end.
func (r *Reader) indexQuoted(open int) (span table.Span, closing, lines int) {
	src, marks, end, quote := cursorOn(r.input), cursorOn(r.marks), r.laneEnd(), r.alphabet.quote
	value := unescaped{from: open + 1, start: -1}
	r.view = r.input
	for at := marks.nextEvent(open + 1); at < end-1; at = marks.nextEvent(at + 1) {
		switch c := src.at(at); {
		case c == quote && src.at(at+1) != quote:
			return r.finish(value, at), at, lines
		case c == quote:
			at++
			r.keep(&value, at)
			value.from = at + 1
		case c == '\n' || c == '\r' && src.at(at+1) != '\n':
			lines++
		case c != '\r' && r.escape != "":
			return span, end, 0
		}
	}
	return span, end, 0
}
