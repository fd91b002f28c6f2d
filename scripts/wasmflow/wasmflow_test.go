//go:build !js

package wasmflow

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func output(t *testing.T, env []string, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = env
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", name, err, out, &stderr)
	}
	return string(out)
}

func buildFixture(t *testing.T) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fixture.wasm")
	output(t, append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd"), "go", "build", "-buildvcs=false", "-o", path, "./testdata/fixture")
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func runInNode(t *testing.T, module []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program.wasm")
	if err := os.WriteFile(path, module, 0o600); err != nil {
		t.Fatal(err)
	}
	goroot := strings.TrimSpace(output(t, nil, "go", "env", "GOROOT"))
	env := []string{"PATH=" + os.Getenv("PATH"), "GOGC=20"}
	return output(t, env, "node", "--stack-size=8192", filepath.Join(goroot, "lib", "wasm", "wasm_exec_node.js"), path)
}

func TestFixture(t *testing.T) {
	before := buildFixture(t)
	after, stats, err := Restructure(before, false)
	if err != nil {
		t.Fatal(err)
	}
	named, _, err := Restructure(before, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Run("refuses another Go", func(t *testing.T) {
		if err := CheckVersion(before); err != nil {
			t.Error(err)
		}
		newer := strings.ReplaceAll(string(before), "go1.27", "go1.99")
		if err := CheckVersion([]byte(newer)); err == nil || !strings.Contains(err.Error(), "comes from go1.99") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("prints the same", func(t *testing.T) {
		want := runInNode(t, before)
		if !strings.Contains(want, "\nscanning ") {
			t.Fatalf("the fixture stopped early:\n%s", want)
		}
		if got := runInNode(t, named); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
		want = regexp.MustCompile(`(?m)^(recovering .*)\[[\d ]+\]$`).ReplaceAllString(want, "$1[]")
		if got := runInNode(t, after); got != want {
			t.Errorf("without line numbers, got:\n%s\nwant:\n%s", got, want)
		}
	})
	// This is the test that fails when a new Go changes the shape of its functions.
	t.Run("no function keeps its dispatch loop", func(t *testing.T) {
		if stats.Rewritten < stats.Functions*9/10 || stats.Loops < 500 {
			t.Errorf("too little was rewritten: %+v", stats)
		}
		dispatchLoop := append(bytes.Clone(loadSP), opBlock, typeVoid, opLoop, typeVoid)
		if had, has := bytes.Count(before, dispatchLoop), bytes.Count(after, dispatchLoop); had < 500 || has > 0 {
			t.Errorf("%d of %d dispatch loops remain", has, had)
		}
	})
	t.Run("the scanners are still those we know", func(t *testing.T) {
		if stats.Scanners != len(scanners) {
			t.Errorf("found %d of %d: read internal/bytealg and update scanners.go", stats.Scanners, len(scanners))
		}
	})
	t.Run("names stay only on request", func(t *testing.T) {
		nameSection := []byte("\x04name\x01")
		if !bytes.Contains(named, nameSection) || bytes.Contains(after, nameSection) {
			t.Error("the name section does not follow keepNames")
		}
	})
}

func TestOnlyEntriesCanBeResumed(t *testing.T) {
	body := slices.Concat([]byte{1, 1, typeI32}, loadSP, []byte{
		opLoop, typeVoid, opBlock, typeVoid, opBlock, typeVoid, opBlock, typeVoid,
		opLocalGet, 0, opBrTable, 3, 0, 0, 1, 2, opEnd, // PCs 0 and 1 are in segment 0
		opI32Const, 2, opLocalSet, 0, opBr, 2, opEnd, // segment 0 jumps to PC 2
		opI32Const, 7, opReturn, opEnd,
		opEnd, opUnreachable, opEnd,
	})
	module := []byte(moduleHeader +
		"\x01\x06\x01\x60\x01\x7f\x01\x7f" + // the type (i32) -> i32
		"\x03\x02\x01\x00" + // one function
		"\x06\x06\x01\x7f\x01\x41\x00\x0b" + // the stack pointer
		"\x07\x05\x01\x01f\x00\x00") // exported as f
	module = appendSized(append(module, sectionCode), appendSized([]byte{1}, body))
	module, _, err := Restructure(module, false)
	if err != nil {
		t.Fatal(err)
	}
	const script = `
		const { f } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(process.argv[1], "hex"))).exports;
		console.log([0, 1, 2, 3, 9].map(pc => { try { return f(pc) } catch (e) { return e.message } }).join(" "))`
	got := output(t, nil, "node", "-e", script, hex.EncodeToString(module))
	if want := "7 7 unreachable unreachable unreachable\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMalformedModule(t *testing.T) {
	for name, module := range map[string]string{
		"empty":             "",
		"not WebAssembly":   "\x7fELF\x02\x01\x01\x00",
		"section cut short": moduleHeader + "\x0a\x05\x01",
		"body cut short":    moduleHeader + "\x0a\x03\x01\x07\x00",
		"bodies missing":    moduleHeader + "\x0a\x05\xff\xff\xff\xff\x07",
	} {
		t.Run(name, func(t *testing.T) {
			if _, _, err := Restructure([]byte(module), false); !errors.Is(err, errMalformed) {
				t.Errorf("got %v, want %v", err, errMalformed)
			}
		})
	}
}
