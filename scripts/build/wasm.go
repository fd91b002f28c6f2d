package main

import (
	"os"
	"path/filepath"

	"rowmill/scripts/wasmflow"
)

// coldPackages do no work for each row. Without inlining they are much smaller.
var coldPackages = []string{
	"encoding/json/v2", "encoding/json", "encoding/xml", "fmt", "os", "log", "regexp/syntax", "text/scanner", "crypto/internal/...",
	"golang.org/x/text/internal/language/...", "golang.org/x/text/language",
	"rowmill/core", "rowmill/core/host", "rowmill/core/internal/engine", "rowmill/core/internal/config/...", "rowmill/core/recipe", "rowmill/core/internal/expr/javaregex", "rowmill/wasm",
}

func buildWasm(keepNames bool) ([]byte, error) {
	folder, err := os.MkdirTemp("", "rowmill-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path, linker := filepath.Join(folder, "engine.wasm"), "-ldflags=-s -w"
	if keepNames {
		linker = "-ldflags=-w"
	}
	env := []string{"GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd"}
	args := []string{"build", "-trimpath", linker, "-o", path}
	for _, pattern := range coldPackages {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	if err := run(env, "go", append(args, "./wasm")...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	module, _, err = wasmflow.Restructure(module, keepNames)
	return module, err
}
