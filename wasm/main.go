//go:build js && wasm

// Command wasm is the bridge between JavaScript and the engine. It carries
// chunks, requests and errors across, and decides nothing. The other side is
// client/engine.ts.
package main

import (
	"context"
	"slices"
	"syscall/js"

	"rowmill/core"
	"rowmill/core/host"
)

func main() {
	exports := js.Global().Get("rowmill")
	for name, function := range map[string]func([]js.Value) any{
		"start": start, "cancel": cancel, "settle": settle, "lend": lend, "help": help,
	} {
		exports.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any { return function(args) }))
	}
	afterCollection()
	select {}
}

var cancelCall context.CancelFunc = func() {}

// start(method, request, host) begins a call, which ends by calling host.finish.
func start(args []js.Value) any {
	method, request, c := args[0].String(), args[1].String(), caller{args[2]}
	var ctx context.Context
	ctx, cancelCall = context.WithCancel(context.Background())
	h := host.Host{
		Source:  func(index int) host.Source { return source{c, index} },
		Results: hostFS{c, "results"}, Scratch: hostFS{c, "scratch"}, Open: c.openSink, Remote: &remote{caller: c},
		OnProgress: func(p core.Progress) { c.Call("progress", p.Phase, p.Done, p.Total) },
	}
	go func() { c.Call("finish", string(h.Call(ctx, method, []byte(request)))) }()
	return nil
}

func cancel([]js.Value) any {
	cancelCall()
	return nil
}

// The state of an instance that works as a Helper.
var (
	helper host.Helper
	lent   []byte
)

// lend(size) returns the address at which to put the next Order's bytes.
func lend(args []js.Value) any {
	size := args[0].Int()
	lent = slices.Grow(lent[:0], size+size/4)[:size] // the spare capacity is for unescaping
	return address(lent)
}

// help(plan, task) carries out an Order on the lent bytes, and returns the
// address and size of its answer, or a message.
func help(args []js.Value) any {
	packed, err := helper.Run([]byte(args[0].String()), []byte(args[1].String()), lent)
	if err != nil {
		return err.Error()
	}
	return []any{address(packed), len(packed)}
}
