package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// softMemory makes the collector work harder before the command nears 256 MB.
const softMemory = 200 << 20

// limitMemory sets the soft limit, and sets it anew after each collection. A job
// that needs more, such as one of 100,000 columns, would otherwise do little but collect.
func limitMemory(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(softMemory, int64(live[0].Value.Uint64())*3/2-softMemory/4))
	runtime.AddCleanup(new(*byte), limitMemory, struct{}{})
}
