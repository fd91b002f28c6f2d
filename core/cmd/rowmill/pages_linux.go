package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferLargePages asks Linux to back the heap that a large job will use with
// large pages, which Go does not. Otherwise faults take a tenth of such a job's
// time. The advice stays with the addresses when the slice is freed.
func preferLargePages() {
	_ = unix.Madvise(make([]byte, 96<<20), unix.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
