package oracle

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
)

// Zip packs names and contents in turn, with the standard library's writer.
func Zip(files ...string) string {
	var packed strings.Builder
	w := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		member, _ := w.Create(file[0]) // memory takes every write
		_, _ = io.WriteString(member, file[1])
	}
	w.Close()
	return packed.String()
}
