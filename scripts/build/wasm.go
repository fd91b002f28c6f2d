package main

import (
	"os"
	"path/filepath"

	"rowmill/scripts/wasmflow"
)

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
	if err := run(env, "go", "build", "-trimpath", linker, "-o", path, "./wasm"); err != nil {
		return nil, err
	}
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	module, _, err = wasmflow.Restructure(module, keepNames)
	return module, err
}
