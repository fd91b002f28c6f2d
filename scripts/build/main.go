// Command build writes what Rowmill ships. Run it from the project's root.
//
//	build [-out DIR] [-names] [TARGET...]
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

var targets = map[string]func(*builder) error{
	"bin":    (*builder).bin,
	"edge":   (*builder).edge,
	"lib":    (*builder).lib,
	"single": (*builder).single,
	"site":   (*builder).site,
}

// builder holds what the targets share.
type builder struct {
	out string
	// wasm returns the engine, which is built once.
	wasm func() ([]byte, error)
}

func main() {
	out := flag.String("out", "dist", "the folder to write to")
	names := flag.Bool("names", false, "keep function names in the wasm, for profiles")
	flag.Parse()
	b := &builder{out: *out, wasm: sync.OnceValues(func() ([]byte, error) { return buildWasm(*names) })}
	known := slices.Sorted(maps.Keys(targets))
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = known
	}
	for _, name := range chosen {
		err := fmt.Errorf("the targets are %v", known)
		if build := targets[name]; build != nil {
			err = build(b)
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "build %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}

func (b *builder) bin() error {
	return run([]string{"GOEXPERIMENT=simd"}, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(b.out, "bin")+string(filepath.Separator), "./core/cmd/rowmill")
}

// writeFolder replaces a folder of the output with the files.
func (b *builder) writeFolder(folder string, files map[string][]byte) error {
	folder = filepath.Join(b.out, folder)
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func run(env []string, program string, args ...string) error {
	command := exec.Command(program, args...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), env...), os.Stderr, os.Stderr
	return command.Run()
}
