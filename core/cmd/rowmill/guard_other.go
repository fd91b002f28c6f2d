//go:build !unix

package main

import "io/fs"

// fileKey is equal for the same file. Here a FileInfo does not show a file's number.
func fileKey(fs.FileInfo) uint64 { return 0 }
