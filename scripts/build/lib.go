package main

import (
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

// lib writes the npm library: entries for browsers and for Node, the scripts
// of their threads, and type declarations.
func (b *builder) lib() error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	files := map[string][]byte{"rowmill.wasm": wasm}
	options := api.BuildOptions{Format: api.FormatESModule, External: []string{"node:*"}}
	for _, name := range []string{"index", "worker", "node", "node-helper"} {
		if files[name+".js"], err = bundle("wasm/client/"+name+".ts", options); err != nil {
			return err
		}
	}
	if err := b.writeFolder("lib", files); err != nil {
		return err
	}
	return run(nil, "node", "node_modules/typescript/bin/tsc", "-p", "wasm/client/tsconfig.types.json", "--outDir", filepath.Join(b.out, "lib", "types"))
}
