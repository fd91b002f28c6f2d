//go:build js && wasm

package main

import (
	"cmp"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
)

// headroom is 6 MiB, unless the host has less to spare.
var headroom = func() uint64 {
	bytes, _ := strconv.ParseUint(os.Getenv("ROWMILL_GARBAGE_BYTES"), 10, 32)
	return cmp.Or(bytes, 6<<20)
}()

// paceCollector lets garbage reach about headroom before the next collection,
// and sets that anew after each. Go's default lets a heap double, and an
// instance's memory never shrinks.
func paceCollector(struct{}) {
	const leastPercent = 10
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	debug.SetGCPercent(int(min(max(100*headroom/max(stats.HeapAlloc, 1), leastPercent), 100)))
	afterCollection()
}

func afterCollection() { runtime.AddCleanup(new(*byte), paceCollector, struct{}{}) }
