package engine

import (
	"errors"

	"rowmill/core/internal/block"
)

// errEnough ends a pass early, and is no failure.
var errEnough = errors.New("enough has been read")

// position is the start of a record, with all that is needed to go on from it.
type position struct {
	offset int64
	state  uint8
	lines  int64 // before it; a binary table's lines are its records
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
	if len(p.inputs) > 1 {
		defer p.in.rest()
	}
	defer p.abandon()
	if p.in.reading.Binary {
		err = p.runScan()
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

func (p *pass) explains() bool { return p.explain != nil && p.explain() }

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

// accept commits a result that starts at the pass's position, and counts it into that.
func (p *pass) accept(result *block.Result) error {
	if err := p.ctx.Err(); err != nil {
		return err
	}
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
	return nil
}

func (p *pass) report(done int64) {
	p.in.read = max(p.in.read, done)
	if p.OnProgress == nil || p.phase == "" {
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
