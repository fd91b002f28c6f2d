package engine

import (
	"errors"
	"io"

	"rowmill/core/internal/block"
	"rowmill/core/internal/format"
)

// runScan converts a binary table, whose tasks need no guess.
func (p *pass) runScan() error {
	scan, err := p.in.table.Scan()
	if err != nil {
		return err
	}
	if closer, ok := scan.(io.Closer); ok {
		defer closer.Close()
	}
	const compression = 8 // about how much more text a binary file holds than bytes
	work := p.load(compression * p.in.size)
	for more := true; more || len(p.queue) > 0; {
		for more && (len(p.queue) == 0 || !p.serial() && len(p.queue) < p.crew.depth(work)) {
			if more, err = p.startTask(scan, work); err != nil {
				return err
			}
		}
		if len(p.queue) == 0 {
			break
		}
		s := p.queue[0]
		p.queue = p.queue[1:]
		if err = <-s.done; err == nil && s.result.Unplaced {
			s.task.Placed, s.task.Lines, s.task.Rows = true, p.at.lines, p.at.rows
			err = p.crew.convert(s, p.watcher)
		}
		if err == nil {
			err = p.accept(&s.result)
		}
		p.crew.release(s)
		p.report(scan.Progress())
		if err != nil || p.until > 0 && p.at.lines-p.in.start.lines >= sampleRecords(p.in) {
			return err
		}
	}
	p.ended, p.in.read = true, p.in.size
	return nil
}

// sampleRecords is how many records of a binary table make at least its sample.
func sampleRecords(in *input) int64 {
	if in.reading.Typed {
		return 1 // any task will do
	}
	return 1000
}

// startTask queues the Scan's next task, and reports whether there was one.
func (p *pass) startTask(scan format.Scan, work load) (bool, error) {
	s := p.crew.take(p.in.plan)
	s.task = block.Task{Placed: len(p.queue) == 0, Lines: p.at.lines, Rows: p.at.rows, Explain: p.explains()}
	task, err := scan.Next(s.data)
	if err != nil {
		p.crew.release(s)
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return false, err
	}
	s.data = task
	if p.serial() {
		s.done <- p.crew.convert(s, p.watcher)
	} else {
		p.crew.start(s, work)
	}
	p.queue = append(p.queue, s)
	return true, nil
}
