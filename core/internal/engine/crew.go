package engine

import (
	"encoding/json/v2"

	"rowmill/core/internal/block"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
)

// crew converts blocks, on goroutines or on a Remote. Its methods are for the
// coordinator's goroutine.
type crew struct {
	workers chan *block.Worker
	remote  Remote
	free    []*slot

	sent     *block.Plan // the last Plan that went to the Remote
	sentID   int
	sentJSON []byte
}

// slot holds one block from its reading to its commit.
type slot struct {
	plan *block.Plan
	task block.Task
	data []byte
	// If from is set, data is still to be read from it.
	from   *storage.Random
	input  int
	offset int64
	size   int

	result block.Result
	done   chan error
}

func newCrew(resources Resources) *crew {
	c := &crew{workers: make(chan *block.Worker, resources.Workers), remote: resources.Remote}
	for range resources.Workers {
		c.workers <- new(block.Worker)
	}
	return c
}

// load is how much work there is.
type load uint8

const (
	small load = iota // too little for other memories to share
	light
	heavy
)

// helpers counts the Remote's Helpers for some work.
func (c *crew) helpers(work load) int {
	if c.remote == nil || work == small {
		return 0
	}
	return c.remote.Ready(work == light)
}

// depth is how many blocks under way keep reading, converting and writing busy.
func (c *crew) depth(work load) int { return 2*max(c.helpers(work), cap(c.workers)) + 1 }

func (c *crew) take(plan *block.Plan) *slot {
	if len(c.free) == 0 {
		c.free = append(c.free, &slot{done: make(chan error, 1)})
	}
	s := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	s.plan, s.task, s.data, s.from = plan, block.Task{}, s.data[:0], nil
	return s
}

// release frees a slot, but keeps no buffers that a huge record or a Sink's task has grown.
func (c *crew) release(s *slot) {
	if s.task.ForSink && cap(s.result.Output) > 4<<20 {
		s.result.Output = nil
	}
	if cap(s.data) < 16<<20 {
		c.free = append(c.free, s)
	}
}

// start converts a block in the background; its slot's done says when.
func (c *crew) start(s *slot, work load) {
	if c.helpers(work) == 0 {
		go func() { s.done <- c.convert(s, nil) }()
		return
	}
	order, err := c.order(s)
	if err != nil {
		s.done <- err
		return
	}
	go func() {
		packed, err := c.remote.Run(order, s.result.Output[:0])
		if err == nil {
			err = s.result.Unpack(packed)
		}
		s.done <- err
	}()
}

// convert reads and converts a block here, on a given Worker or the next free one.
func (c *crew) convert(s *slot, worker *block.Worker) (err error) {
	if s.from != nil {
		if s.data, _, err = s.from.Read(s.data[:0], s.offset, s.size); err != nil {
			return err
		}
	}
	if worker == nil {
		worker = <-c.workers
		defer func() { c.workers <- worker }()
	}
	worker.Run(s.plan, s.task, s.data, &s.result)
	return nil
}

func (c *crew) order(s *slot) (order Order, err error) {
	if s.plan != c.sent {
		if c.sentJSON, err = json.Marshal(s.plan); err != nil {
			return order, table.AsProblem(err, table.Bug)
		}
		c.sent, c.sentID = s.plan, c.sentID+1
	}
	order = Order{PlanID: c.sentID, Plan: c.sentJSON, Input: s.input, Offset: s.offset, Size: s.size}
	if s.from == nil {
		order.Data = s.data[:len(s.data):len(s.data)]
		if order.Data == nil {
			order.Data = []byte{}
		}
	}
	order.Task, err = json.Marshal(s.task)
	return order, err
}

// sinkPool is the table.Pool on which a Sink's tasks run.
type sinkPool struct {
	bytes int // that the Sink has been given
	crew  *crew
	plan  *block.Plan
	work  load
}

func (e *sinkPool) Depth() int { return e.crew.depth(e.work) - 1 }

func (e *sinkPool) Start(task []byte) func([]byte) ([]byte, error) {
	s := e.crew.take(e.plan)
	own := s.data
	s.task.ForSink, s.data = true, task
	e.crew.start(s, e.work)
	return func(dst []byte) ([]byte, error) {
		err := <-s.done
		s.data = own
		defer e.crew.release(s)
		if err == nil && s.result.Failure != nil {
			err = s.result.Failure
		}
		return append(dst, s.result.Output...), err
	}
}
