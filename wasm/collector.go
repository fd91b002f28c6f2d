//go:build js && wasm

package main

import (
	"runtime"
	"runtime/debug"
)

// paceCollector lets garbage reach about headroom before the next collection,
// and sets that anew after each. Go's default lets a heap double, and an
// instance's memory never shrinks.
func paceCollector(struct{}) {
	const headroom, leastPercent = 6 << 20, 10
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	debug.SetGCPercent(int(min(max(100*headroom/max(stats.HeapAlloc, 1), leastPercent), 100)))
	afterCollection()
}

func afterCollection() { runtime.AddCleanup(new(*byte), paceCollector, struct{}{}) }
