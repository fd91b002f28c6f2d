package main

import "github.com/evanw/esbuild/pkg/api"

// lib writes the npm library.
func (b *builder) lib() error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	files := map[string][]byte{"rowmill.wasm": wasm}
	for _, name := range []string{"index", "worker"} {
		if files[name+".js"], err = bundle("wasm/client/"+name+".ts", api.BuildOptions{Format: api.FormatESModule}); err != nil {
			return err
		}
	}
	return b.writeFolder("lib", files)
}
