//go:build js && wasm

package main

import (
	"encoding/json/v2"
	"io"
	"runtime"
	"slices"
	"syscall/js"
	"unsafe"

	"rowmill/core"
	"rowmill/core/host"
)

// caller is the JavaScript side of one call.
type caller struct{ js.Value }

type outcome struct {
	value int
	err   error
}

var (
	waiting    = map[int]chan outcome{}
	lastTicket int
)

// ask calls an operation of the host and waits for its number. An operation
// that is not done at once returns undefined, and later calls settle.
func (h caller) ask(operation string, args ...any) (int, error) {
	lastTicket++
	ticket, done := lastTicket, make(chan outcome, 1)
	if value := h.Call("ask", append([]any{ticket, operation}, args...)...); !value.IsUndefined() {
		return value.Int(), nil
	}
	waiting[ticket] = done
	result := <-done
	return result.value, result.err
}

// settle(ticket, value, problem) ends a wait. problem is JSON, or undefined.
func settle(args []js.Value) any {
	ticket, result := args[0].Int(), outcome{value: args[1].Int()}
	if args[2].Truthy() {
		problem := new(core.Problem)
		result.err = json.Unmarshal([]byte(args[2].String()), problem, host.Lenient)
		if result.err == nil {
			result.err = problem
		}
	}
	waiting[ticket] <- result
	delete(waiting, ticket)
	return nil
}

// askWith lends the host a slice, which it reads or fills in place.
func (h caller) askWith(operation string, p []byte, args ...any) (int, error) {
	defer runtime.KeepAlive(p)
	return h.ask(operation, append([]any{address(p), len(p)}, args...)...)
}

// address is where a slice is in the instance's memory. Passing it through an
// interface keeps the slice on the heap, where it never moves.
func address(p []byte) uintptr {
	pinned = unsafe.SliceData(p)
	return uintptr(unsafe.Pointer(pinned.(*byte)))
}

var pinned any

// source is one of a call's inputs or configurations.
type source struct {
	caller
	index int
}

func (s source) ReadAt(p []byte, offset int64) (int, error) {
	n, err := s.askWith("read", p, s.index, offset)
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (s source) Read(p []byte) (int, error) {
	n, err := s.askWith("pull", p, s.index)
	if err == nil && n == 0 && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

// sink is a result that goes to a stream.
type sink struct {
	caller
	handle int
}

func (h caller) openSink(file core.File) (io.WriteCloser, error) {
	description, err := json.Marshal(file, host.Lenient)
	if err != nil {
		return nil, err
	}
	handle, err := h.ask("open", string(description))
	return sink{h, handle}, err
}

func (s sink) Write(p []byte) (int, error) { return s.askWith("send", p, s.handle) }

func (s sink) Close() error {
	_, err := s.ask("end", s.handle)
	return err
}

// remote is the host's pool of other instances.
type remote struct {
	caller
	planID int // of the last Plan that the host was given
}

func (r *remote) Ready(light bool) int {
	count, _ := r.ask("helpers", light)
	return count
}

func (r *remote) Run(order host.Order, dst []byte) ([]byte, error) {
	if order.PlanID != r.planID {
		r.planID = order.PlanID
		if _, err := r.ask("plan", string(order.Plan)); err != nil {
			return nil, err
		}
	}
	input := order.Input
	if order.Data != nil {
		input = -1
	}
	lastTicket++
	name := lastTicket
	size, err := r.askWith("order", order.Data, name, string(order.Task), input, order.Offset, order.Size)
	if err != nil {
		return nil, err
	}
	dst = slices.Grow(dst, size)
	if _, err := r.askWith("collect", dst[len(dst):][:size], name); err != nil {
		return nil, err
	}
	return dst[:len(dst)+size], nil
}
