package core

import (
	"errors"
	"io"
	"math"

	"rowmill/core/block"
	"rowmill/core/table"
)

// errEnough ends a pass early, and is no failure.
var errEnough = errors.New("enough has been read")

// position is the start of a record, with all that is needed to go on from it.
type position struct {
	offset int64
	state  uint8
	lines  int64 // before it
	rows   int64 // of all Batches before it
}

// pass is the coordinator: it has one input's blocks converted by its plan,
// and commits their results in order.
type pass struct {
	*job
	in *input
	at position
	// until, unless zero, makes the pass a sample: the records before this offset.
	until int64
	// watcher, if set, converts every block itself, in order.
	watcher *block.Worker
	phase   string
	explain func() bool
	// commit takes each result. Its Problems have their places in the input.
	commit func(*block.Result) error

	ended   bool
	refused bool // commit failed, which is no fault of the input
	slack   int  // bytes read past a block's end, for the record that crosses it
	queue   []*slot
}

func (j *job) newPass(in *input, commit func(*block.Result) error) *pass {
	return &pass{job: j, in: in, at: in.start, commit: commit, slack: min(16<<10, j.Resources.BlockBytes)}
}

func (p *pass) run() (err error) {
	defer p.abandon()
	if p.in.archive != nil {
		err = p.runPages()
	} else {
		err = p.runText()
	}
	if err == nil || errors.Is(err, errEnough) {
		return nil
	}
	if p.refused {
		return err
	}
	return inFile(err, p.in.name)
}

// abandon waits out the blocks under way, which borrow our buffers.
func (p *pass) abandon() {
	for _, s := range p.queue {
		_ = <-s.done //nolint:staticcheck // its outcome no longer matters
		p.crew.release(s)
	}
	p.queue = nil
}

func (p *pass) serial() bool { return p.until > 0 || p.watcher != nil || p.in.needsLines }

// load weighs the pass, of whose input so much is known to exist.
func (p *pass) load(read int64) load {
	switch {
	case max(p.in.size, read) <= 4*int64(p.Resources.BlockBytes):
		return small
	case p.in.plan.MostlyCopies():
		return light
	}
	return heavy
}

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
			next, lastCut = next+p.blockBytes(), s.task.Final && s.task.Limit == s.size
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
	s.task = block.Task{Guess: guess, Explain: p.explain != nil && p.explain()}
	if guess {
		from -= int64(p.in.unit()) // a record may start right at the cut
	} else {
		s.task.State, s.task.Lines = p.at.state, p.at.lines
	}
	s.input, s.offset, s.size = p.in.index, from, int(to-from)+p.slack
	var err error
	if s.from = p.in.direct; s.from != nil {
		s.size, s.task.Final = s.from.Extent(from, s.size)
	} else {
		s.data, s.task.Final, err = p.in.source.Read(s.data, from, s.size)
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
	if start := s.offset + int64(result.Start); result.Start >= 0 && !result.Undecided {
		if err := p.catchUp(start); err != nil {
			return err
		}
		if !p.ended && p.at.offset == start && p.at.state == s.task.State && s.plan == p.in.plan {
			if err := p.accept(s); err != nil {
				return err
			}
		}
	}
	return p.catchUp(s.offset + int64(s.task.Limit) + int64(boolToInt(s.task.Final && s.task.Limit == s.size)))
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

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
			if err = p.accept(s); p.at.offset == from {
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

// accept commits a result that starts at the pass's position.
func (p *pass) accept(s *slot) error {
	if err := p.ctx.Err(); err != nil {
		return err
	}
	result := &s.result
	for i, problem := range result.Problems {
		result.Problems[i] = block.Place(problem, p.in.name, p.at.lines)
	}
	if err := p.commit(result); err != nil {
		p.refused = true
		return err
	}
	if result.Failure != nil {
		return block.Place(result.Failure, p.in.name, p.at.lines)
	}
	p.at.state, p.at.lines, p.at.rows = result.State, p.at.lines+int64(result.Lines), p.at.rows+int64(result.Rows)
	if p.in.archive != nil {
		return nil
	}
	if p.ended = s.task.Final && result.End == s.size; !p.ended && !result.Paused && s.task.Final && s.task.Limit == s.size {
		return table.Errorf(table.Bug, "the engine failed: it left the end of the input unread")
	}
	p.at.offset = s.offset + int64(result.End)
	p.report(p.in.progress(p.at.offset))
	if p.until > 0 {
		return nil
	}
	return p.in.source.Release(p.at.offset - int64(p.in.unit()))
}

func (p *pass) report(done int64) {
	if p.in.read = max(p.in.read, done); p.OnProgress == nil || p.phase == "" {
		return
	}
	progress := Progress{Phase: p.phase, Done: done}
	for i, input := range p.Inputs {
		if i < p.in.index {
			progress.Done += input.Size
		}
		progress.Total += input.Size
	}
	p.OnProgress(progress)
}

// runPages converts a TsFile, whose blocks are whole pages and need no guess.
func (p *pass) runPages() error {
	scan, err := p.in.scan(p.job)
	if err != nil {
		return err
	}
	for more := true; more || len(p.queue) > 0; {
		if more {
			s := p.crew.take(p.in.plan)
			s.task = block.Task{Lines: p.at.lines, Explain: p.explain != nil && p.explain()}
			s.data, err = scan.Next(s.data)
			switch more = err == nil; {
			case more && p.serial():
				s.done <- p.crew.convert(s, p.watcher)
			case more:
				p.crew.start(s, p.load(8*p.in.size))
			case errors.Is(err, io.EOF):
				continue
			default:
				return err
			}
			if p.queue = append(p.queue, s); !p.serial() && len(p.queue) < p.crew.depth(p.load(8*p.in.size)) {
				continue
			}
		}
		s := p.queue[0]
		p.queue = p.queue[1:]
		if err = <-s.done; err == nil {
			err = p.accept(s)
		}
		p.crew.release(s)
		p.report(scan.Progress())
		if err != nil || p.until > 0 && p.at.rows > 0 {
			return err
		}
	}
	p.ended, p.in.read = true, p.in.size
	return nil
}
