// Package wasmbuild says how the engine is compiled to WebAssembly, so that the
// build and the wasm tests use the same code.
package wasmbuild

import (
	"os"

	"rowmill/scripts/wasmflow"
)

// Env is what the go command needs in its environment.
var Env = []string{"GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd"}

// coldPackages do no work for each row. Without inlining they are much smaller.
var coldPackages = []string{
	"encoding/json/v2", "encoding/json", "encoding/xml", "fmt", "os", "log", "regexp/syntax", "text/scanner", "crypto/internal/...",
	"golang.org/x/text/internal/language/...", "golang.org/x/text/language", "github.com/klauspost/compress/zip", "reflect", "golang.org/x/text/cases",
	"github.com/parquet-go/parquet-go/...", "github.com/google/flatbuffers/go", "github.com/theory/jsonpath/...",
	"rowmill/core", "rowmill/core/host", "rowmill/core/recipe", "rowmill/wasm",
	"rowmill/core/internal/engine", "rowmill/core/internal/regions", "rowmill/core/internal/roles",
	"rowmill/core/internal/config/...", "rowmill/core/internal/expr/javaregex",
}

// Flags returns the flags of go build or go test. keepNames is for profiles.
func Flags(keepNames bool) []string {
	flags := []string{"-trimpath", "-ldflags=-s -w"}
	if keepNames {
		flags[1] = "-ldflags=-s=false -w"
	}
	for _, pattern := range coldPackages {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

// Finish makes a linked module what ships. ROWMILL_WASMFLOW=off leaves it as it is.
func Finish(module []byte, keepNames bool) ([]byte, error) {
	if os.Getenv("ROWMILL_WASMFLOW") == "off" {
		return module, nil
	}
	if err := wasmflow.CheckVersion(module); err != nil {
		return nil, err
	}
	module, _, err := wasmflow.Restructure(module, keepNames)
	return module, err
}
