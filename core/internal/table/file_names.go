package table

import (
	"path"
	"slices"
	"strings"
)

// compressions are the extensions that follow a compressed file's own.
var compressions = []string{".gz", ".zst"}

// BaseName is a file's name without its folders, under either separator.
func BaseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }

// SplitName returns the stem and the extension of a file's name, without its
// folders and without the extension of a compression.
func SplitName(name string) (stem, extension string) {
	name = BaseName(name)
	if last := path.Ext(name); slices.Contains(compressions, strings.ToLower(last)) {
		name = strings.TrimSuffix(name, last)
	}
	extension = path.Ext(name)
	return strings.TrimSuffix(name, extension), extension
}
