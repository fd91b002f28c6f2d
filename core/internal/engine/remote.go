package engine

import (
	"encoding/json/v2"

	"rowmill/core/internal/block"
)

// Remote is a pool of Helpers in other memories, such as Web Workers.
type Remote interface {
	// Ready returns how many Helpers can take Orders. It is called only when
	// there is enough work for them, so it may start them. Light work is
	// little more than copying, and may not be worth handing over.
	Ready(light bool) int
	// Run has a Helper carry out an Order, and appends its answer to dst. It is
	// called from several goroutines at once.
	Run(order Order, dst []byte) ([]byte, error)
}

// Order is a block for a Helper.
type Order struct {
	// Plan is the same for many Orders, and then so is PlanID.
	PlanID int
	Plan   []byte
	Task   []byte
	// Data is the block. If it is nil, the Helper's host reads Size bytes at
	// Offset from the Job's input of that index.
	Data   []byte
	Input  int
	Offset int64
	Size   int
}

// Helper carries out Orders, one at a time.
type Helper struct {
	plan   *block.Plan
	worker block.Worker
	result block.Result
}

// Run returns the answer to an Order, which is valid until the next call. An
// empty plan means the last one. The spare capacity of data is borrowed too.
func (h *Helper) Run(plan, task, data []byte) ([]byte, error) {
	if len(plan) > 0 {
		h.plan = new(block.Plan)
		if err := json.Unmarshal(plan, h.plan); err != nil {
			return nil, err
		}
	}
	var todo block.Task
	if err := json.Unmarshal(task, &todo); err != nil {
		return nil, err
	}
	h.worker.Run(h.plan, todo, data, &h.result)
	return h.result.Pack()
}
