package wasmflow

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
)

// knownVersions are the releases of Go whose code and tables this package has been checked against.
var knownVersions = []string{"go1.27"}

var release = regexp.MustCompile(`go1\.\d+`)

// CheckVersion refuses a module unless the producers section, which Go's linker
// always writes, names a known release.
func CheckVersion(module []byte) error {
	sections := bytes.TrimPrefix(module, []byte(moduleHeader))
	version := "an unknown compiler"
	for r := (reader{rest: sections}); len(r.rest) > 0; {
		id, content := r.byte(), reader{rest: r.sized()}
		if r.failed {
			return errMalformed
		}
		if id == sectionCustom && string(content.sized()) == "producers" && release.Match(content.rest) {
			version = string(release.Find(content.rest))
		}
	}
	if slices.Contains(knownVersions, version) {
		return nil
	}
	return fmt.Errorf("wasmflow: the module comes from %s, and only %v is known; build with ROWMILL_WASMFLOW=off, or check this package against that release", version, knownVersions)
}
