package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
)

// single writes the page as one file, which runs from file://.
func (b *builder) single() error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err = packer.Write(wasm)
	if err := errors.Join(err, packer.Close()); err != nil {
		return err
	}
	script, err := pageScript("web/single.ts", map[string]any{})
	if err != nil {
		return err
	}
	picture, err := icon()
	if err != nil {
		return err
	}
	encode := base64.StdEncoding.EncodeToString
	// The script comes first, so that the page takes a drop while the engine is read.
	text, err := page{
		policy: "script-src " + allow(script) + " 'wasm-unsafe-eval'; worker-src blob:; img-src data:",
		head:   `<link rel=icon href="data:image/svg+xml;base64,` + encode([]byte(picture)) + `">`,
		body:   "<script>" + string(script) + "</script><script id=engine type=text/plain>" + encode(packed.Bytes()) + "</script>",
	}.html()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.out, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.out, "rowmill.html"), text, 0o644)
}
