package main

import (
	"os"
	"path/filepath"
	"slices"

	"rowmill/scripts/wasmbuild"
)

// buildWasm compiles the engine, unless ROWMILL_WASM names one that was built before.
func buildWasm(keepNames bool) ([]byte, error) {
	if built := os.Getenv("ROWMILL_WASM"); built != "" {
		return os.ReadFile(built)
	}
	folder, err := os.MkdirTemp("", "rowmill-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "engine.wasm")
	if err := run(wasmbuild.Env, "go", slices.Concat([]string{"build", "-o", path}, wasmbuild.Flags(keepNames), []string{"./wasm"})...); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return wasmbuild.Finish(module, keepNames)
}
