//go:build unix

package main

import (
	"io/fs"
	"syscall"
)

// fileKey is equal for the same file, and seldom for others.
func fileKey(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }
