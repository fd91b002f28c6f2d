// Wasmtest is go test for WebAssembly in Node, with the code compiled and
// rewritten exactly as it ships:
//
//	go run ./scripts/wasmtest -short ./core/internal/...
//
// WASMTEST_NODE_FLAGS holds further flags for Node, such as --cpu-prof. With it
// the functions keep their names, and failures their line numbers.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/scripts/wasmbuild"
)

// Only these variables are passed on: Go's wasm has 8 KB for arguments and environment.
var (
	keptNames    = []string{"PATH", "HOME", "PWD", "TMPDIR", "CI", "TZ", "LANG", "GOROOT", "GODEBUG", "GOGC", "GOMEMLIMIT", "GOTRACEBACK"}
	keptPrefixes = []string{"ROWMILL_", "RAPID_"}
)

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == runOne {
		err = run(os.Args[2:])
	} else {
		err = test(os.Args[1:])
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "wasmtest:", err)
		os.Exit(1)
	}
}

// runOne is how go test calls this program back, for each test binary.
const runOne = "--run-binary"

var keepNames = os.Getenv("WASMTEST_NODE_FLAGS") != ""

func test(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command("go", slices.Concat([]string{"test", "-vet=off", "-exec", "'" + self + "' " + runOne}, wasmbuild.Flags(keepNames), args)...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), wasmbuild.Env...), os.Stdout, os.Stderr
	return command.Run()
}

func run(args []string) error {
	module, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	if module, err = wasmbuild.Finish(module, keepNames); err != nil {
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
