package core

import (
	"slices"

	"rowmill/core/internal/format"
)

// Format describes a value of --from or of --to: its Name, Label, Extensions and
// MediaType, and the traits with which it is Read and written.
type Format = format.Format

// Formats lists the formats.
func Formats() []*Format { return slices.Clone(format.All()) }

// Extension returns the file extension of an output format, or "" if there is no such format.
func Extension(name string) string {
	f, err := format.Output(name)
	if err != nil {
		return ""
	}
	return f.Extensions[0]
}
