package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// bundle returns one entry and all that it imports as a single file.
func bundle(entry string, options api.BuildOptions) ([]byte, error) {
	options.EntryPoints, options.Bundle, options.Target = []string{entry}, true, api.ES2022
	options.Plugins = append(options.Plugins, goRuntime)
	result := api.Build(options)
	if len(result.Errors) > 0 {
		return nil, errors.New(strings.Join(api.FormatMessages(result.Errors, api.FormatMessagesOptions{}), ""))
	}
	return result.OutputFiles[0].Contents, nil
}

// goRuntime serves the toolchain's wasm_exec.js as the module "go-runtime". Its
// globals become parameters, so that each instance has its own and the host's
// are left alone.
var goRuntime = api.Plugin{Name: "go-runtime", Setup: func(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "^go-runtime$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Path, Namespace: "go"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "go"}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		root, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return api.OnLoadResult{}, err
		}
		source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
		module := "/*! Includes Go's wasm_exec.js. Copyright The Go Authors, BSD-3-Clause. */\n" +
			"export default function (globalThis, fs, timers) {\nconst { setTimeout, clearTimeout } = timers;\n" + string(source) + "\nreturn new globalThis.Go();\n}"
		return api.OnLoadResult{Contents: &module}, err
	})
}}
