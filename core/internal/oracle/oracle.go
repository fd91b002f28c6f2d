// Package oracle lets tests run the drivers in scripts/oracles, which call
// programs that we did not write: Apache TsFile, Commons CSV, Typesafe Config
// and JTS. A driver runs in the test's own directory.
//
// A test is skipped when Node, Java or Python is missing, unless CI is set,
// and always with -short and in the wasm build, which cannot start programs.
package oracle

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// missingStatus is how run.mjs says that Java or Python is not installed.
const missingStatus = 77

// Java runs scripts/oracles/NAME.java and returns its standard output.
func Java(t testing.TB, name string, stdin []byte, args ...string) []byte {
	t.Helper()
	return run(t, "java", name, stdin, args)
}

// Python runs scripts/oracles/NAME and returns its standard output.
func Python(t testing.TB, name string, stdin []byte, args ...string) []byte {
	t.Helper()
	return run(t, "python", name, stdin, args)
}

func run(t testing.TB, language, name string, stdin []byte, args []string) []byte {
	t.Helper()
	if runtime.GOOS == "js" {
		t.Skipf("SKIPPED: the wasm build cannot start %s", name)
	}
	if testing.Short() {
		t.Skipf("SKIPPED: -short leaves out %s", name)
	}
	runner := filepath.Join(Root(t), "scripts", "oracles", "run.mjs")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "node", append([]string{runner, language, name}, args...)...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	missing := errors.Is(err, exec.ErrNotFound) || cmd.ProcessState.ExitCode() == missingStatus
	if missing && os.Getenv("CI") == "" {
		t.Skipf("SKIPPED: %s cannot run: %v\n%s", name, err, &stderr)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return stdout
}

// Root returns the project's root, above the folder that the test runs in.
func Root(t testing.TB) string {
	t.Helper()
	folder, err := os.Getwd()
	for err == nil && folder != filepath.Dir(folder) {
		if _, missing := os.Stat(filepath.Join(folder, "go.mod")); missing == nil {
			return folder
		}
		folder = filepath.Dir(folder)
	}
	t.Fatalf("the test does not run inside the project: %v", err)
	return ""
}
