// Wasmtest runs a Go WebAssembly program in Node as it would ship, restructured by
// package wasmflow. It is meant for the -exec flag of go test and go run:
//
//	go build -o build/wasmtest ./scripts/wasmtest
//	GOOS=js GOARCH=wasm GOEXPERIMENT=simd go test -exec "$PWD/build/wasmtest" ./core/...
//
// WASMTEST_NODE_FLAGS holds further flags for Node, such as --cpu-prof. A profile
// names the functions only if the program was linked with -ldflags=-s=false.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/scripts/wasmflow"
)

// Only these variables are passed on: Go's wasm has 8 KB for arguments and environment.
var (
	keptNames    = []string{"PATH", "HOME", "PWD", "TMPDIR", "CI", "TZ", "LANG", "GOROOT", "GODEBUG", "GOGC", "GOMEMLIMIT", "GOTRACEBACK"}
	keptPrefixes = []string{"ROWMILL_", "RAPID_"}
)

func main() {
	err := run(os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "wasmtest:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errors.New("usage: wasmtest PROGRAM.wasm [ARGUMENT...]")
	}
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	if module, _, err = wasmflow.Restructure(module, true); err != nil {
		return err
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	dir, err := os.MkdirTemp("", "wasmtest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, filepath.Base(args[0]))
	if err := os.WriteFile(program, module, 0o600); err != nil {
		return err
	}
	node := exec.Command("node", slices.Concat(
		[]string{"--stack-size=8192"}, // as in the toolchain's go_js_wasm_exec
		strings.Fields(os.Getenv("WASMTEST_NODE_FLAGS")),
		[]string{filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm", "wasm_exec_node.js"), program},
		args[1:],
	)...)
	node.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return !kept(variable) })
	node.Stdin, node.Stdout, node.Stderr = os.Stdin, os.Stdout, os.Stderr
	return node.Run()
}

func kept(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains(keptNames, name) ||
		slices.ContainsFunc(keptPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
