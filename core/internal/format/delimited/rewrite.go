package delimited

import (
	"slices"

	"rowmill/core/internal/table"
)

// rewriting is the state of the fast lane from delimited text to delimited text.
type rewriting struct {
	delim byte // the Writer's
	// detour is how many rows Next reads before the lane is tried again. It
	// grows while the lane gets nowhere.
	detour int
}

// RewriteFor lets Rewrite print rows as a Writer would, if the two dialects allow it.
// The rows must reach it unchanged.
func (r *Reader) RewriteFor(writer table.Writer) {
	w, delimited := writer.(*Writer)
	if !delimited || !r.regular() || r.quote != `"` || r.escape != "" || r.commons != nil || r.key > 0 || len(w.delimiter) != 1 || w.spreadsheet {
		return
	}
	r.rewrite = &rewriting{delim: w.delimiter[0], detour: 1}
	if w.delimiter != r.delimiter {
		r.alphabet.watch = w.delimiter[0]
	}
}

// Rewrite appends the regular records at the Reader's place, without making a
// Batch, and counts them. Next reads on from where it stops.
func (r *Reader) Rewrite(dst []byte) ([]byte, int) {
	const stretch = 1 << 15 // bytes a call: V8 optimises a function only between calls
	if r.rewrite == nil {
		return dst, 0
	}
	total := 0
	for r.block.Used < min(r.block.Limit, r.laneEnd()) {
		dst = slices.Grow(dst, r.marked-r.block.Used+overrun) // no record grows
		limit := min(r.block.Limit, r.laneEnd(), r.block.Used+stretch)
		size, rows := r.rewriteTo(cursorOn(dst[len(dst):cap(dst)]), limit)
		dst, total = dst[:len(dst)+size], total+rows
		if r.block.Used < limit {
			break
		}
	}
	r.rewrite.detour = min(r.rewrite.detour*2, r.most)
	if total >= 4 {
		r.rewrite.detour = 1
	}
	return dst, total
}

// rewriteTo visits only quotes and line ends. What lies between two places
// where bytes are left out is copied at once, with its delimiters swapped.
func (r *Reader) rewriteTo(dst cursor, limit int) (size, rows int) {
	src, marks, end := cursorOn(r.input), cursorOn(r.marks), r.laneEnd()
	delim, flip := r.alphabet.delim, r.alphabet.delim^r.rewrite.delim
	pos, lines := r.block.Used, 0
	// src[from:] is not yet copied, and src[i] goes to dst[i+shift].
	from, shift, delims := pos, -pos, marks.delimsBefore(pos)

records:
	for pos < limit {
		if r.stops.has(src.lead(pos)) && r.leavesLanes(pos) {
			break
		}
		size = pos + shift
		want, inner := delims+r.width-1, 0
		at := marks.nextEvent(pos)
		for at < end && src.at(at) == '"' {
			open, keep := at, false
			if open != pos && src.at(open-1) != delim {
				break records
			}
			for at = marks.nextEvent(at + 1); ; at = marks.nextEvent(at + 1) {
				if at >= end-1 {
					break records
				}
				c, next := src.at(at), src.at(at+1)
				if c == '"' && next != '"' {
					if next != delim && next != '\n' && next != '\r' {
						break records
					}
					break
				}
				keep = true
				if c == '"' {
					at++
				} else if c == '\n' || c == '\r' && next != '\n' {
					inner++
				}
			}
			held := marks.delimsBefore(at) - marks.delimsBefore(open)
			want += held
			switch {
			case keep && held == 0, flip == 0 && held > 0, r.width == 1 && at == open+1:
			case keep:
				swap(dst, from+shift, src, from, open, delim, flip)
				copyShort(dst, open+shift, src, open, at)
				from = at
			default:
				swap(dst, from+shift, src, from, open, delim, flip)
				copyShort(dst, open+shift, src, open+1, at)
				from, shift = at+1, shift-2
			}
			at = marks.nextEvent(at + 1)
		}
		c := src.at(at)
		if at >= end || at == pos || c != '\n' && c != '\r' || marks.delimsBefore(at) != want || inner > 0 && r.mayHoldRows(inner, want-delims) {
			break
		}
		if c == '\r' {
			swap(dst, from+shift, src, from, at, delim, flip)
			dst.set(at+shift, '\n')
			if src.at(at+1) == '\n' {
				at, shift = at+1, shift-1
			}
			from = at + 1
		}
		pos, delims, rows, lines = at+1, want, rows+1, lines+inner+1
		size = pos + shift
	}
	swap(dst, from+shift, src, from, pos, delim, flip) // nothing, if the last record was begun
	r.block.Used, r.block.Lines = pos, r.block.Lines+lines
	return size, rows
}
