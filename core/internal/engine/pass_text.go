package engine

import (
	"cmp"
	"math"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
)

func (p *pass) blockBytes() int64 {
	size := max(p.Resources.BlockBytes, min(len(p.in.columns)*256, 4*p.Resources.BlockBytes))
	return int64(size+1) &^ 1 // whole UTF-16 units
}

// runText cuts blocks at fixed offsets. All but the first guess where their
// first record starts. Where a guess proves wrong, or a block lacked the end of
// its last record, the coordinator converts the gap itself.
func (p *pass) runText() error {
	limit := int64(math.MaxInt64)
	if p.until > 0 {
		limit = p.until
	}
	for p.serial() && !p.ended && p.at.offset < limit {
		if err := p.catchUp(min(p.at.offset+p.blockBytes(), limit)); err != nil {
			return err
		}
	}
	next, lastCut := p.at.offset, false
	for !p.serial() && !p.ended {
		for !lastCut && len(p.queue) < p.crew.depth(p.load(next)) {
			s, err := p.cut(next, next+p.blockBytes(), len(p.queue) > 0 || next != p.at.offset)
			if err != nil {
				return err
			}
			p.crew.start(s, p.load(next))
			p.queue = append(p.queue, s)
			next, lastCut = next+p.blockBytes(), s.isLast()
		}
		plan := p.in.plan
		if err := p.commitNext(); err != nil {
			return err
		}
		if p.in.plan != plan || len(p.queue) == 0 || next < p.at.offset { // new encoding, or one record outran the queue
			p.abandon()
			next, lastCut = p.at.offset, false
		}
	}
	return nil
}

// cut prepares the block of the records that start in [from, to).
func (p *pass) cut(from, to int64, guess bool) (*slot, error) {
	s := p.crew.take(p.in.plan)
	s.task = block.Task{Guess: guess, Explain: p.explains()}
	if guess {
		from -= int64(p.in.unit()) // a record may start right at the cut
	} else {
		s.task.State, s.task.Placed, s.task.Lines, s.task.Rows = p.at.state, true, p.at.lines, p.at.rows
	}
	s.input, s.offset, s.size = p.in.index, from, int(to-from)+p.slack
	var err error
	s.from = p.in.direct
	if s.from != nil {
		within := *s.from
		within.Size = cmp.Or(p.in.end, within.Size)
		s.size, s.task.Final = within.Extent(from, s.size)
	} else {
		s.data, s.task.Final, err = p.in.readText(s.data, from, s.size)
		s.size = len(s.data)
	}
	s.task.Limit = min(int(to-from), s.size)
	return s, err
}

// commitNext commits the records of the oldest block in the queue.
func (p *pass) commitNext() error {
	s := p.queue[0]
	p.queue = p.queue[1:]
	defer p.crew.release(s)
	if err := <-s.done; err != nil {
		return err
	}
	result := &s.result
	if start := s.offset + int64(result.Start); result.Start >= 0 && !result.Undecided && !result.Unplaced {
		if err := p.catchUp(start); err != nil {
			return err
		}
		if !p.ended && p.at.offset == start && p.at.state == s.task.State && s.plan == p.in.plan {
			if err := p.acceptText(s); err != nil {
				return err
			}
		}
	}
	end := s.offset + int64(s.task.Limit)
	if s.isLast() {
		end++ // so that an empty last block, too, ends the pass
	}
	return p.catchUp(end)
}

// isLast reports whether the block's range ends with the input.
func (s *slot) isLast() bool { return s.task.Final && s.task.Limit == s.size }

// catchUp converts here the records that start before an offset.
func (p *pass) catchUp(to int64) error {
	usual := p.slack
	defer func() { p.slack = max(usual, min(p.slack, p.Resources.BlockBytes/2)) }()
	for !p.ended && p.at.offset < to {
		from := p.at.offset
		s, err := p.cut(from, to, false)
		if err == nil {
			err = p.crew.convert(s, p.watcher)
		}
		switch {
		case err != nil:
		case s.result.Undecided:
			err = p.in.decideEncoding(from)
		default:
			err = p.acceptText(s)
			if p.at.offset == from {
				p.slack = p.moreSlack()
			}
		}
		p.crew.release(s)
		if err != nil {
			return err
		}
	}
	return nil
}

// moreSlack grows towards the limit on a record, and past it only as far as an
// encoding that shrinks in UTF-8 may need.
func (p *pass) moreSlack() int {
	if enough := p.Resources.RecordBytes + 1024; p.slack < enough {
		return min(p.slack*4, enough)
	}
	return p.slack * 2
}

// acceptText commits a block that starts at the pass's position, and moves past it.
func (p *pass) acceptText(s *slot) error {
	result := &s.result
	if result.Turn == table.NewHeader {
		return &newHeader{position{offset: s.offset + int64(result.End), lines: p.at.lines + int64(result.Lines)}, result.Above, p.in}
	}
	if err := p.accept(result); err != nil {
		return err
	}
	if result.Turn == table.NewEscapes {
		p.at.offset = s.offset + int64(result.End)
		return p.decideEscapes(p.in, p.at)
	}
	p.ended = s.task.Final && result.End == s.size
	if !p.ended && !result.Paused && s.isLast() {
		return table.Errorf(table.Bug, "the engine failed: it left the end of the input unread")
	}
	p.at.offset = s.offset + int64(result.End)
	p.report(p.in.progress(p.at.offset))
	if p.until > 0 {
		return nil
	}
	return p.in.source.Release(p.at.offset - int64(p.in.unit()))
}
