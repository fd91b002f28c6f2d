package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
)

// site writes the page for any static host. Its addresses are all relative.
func (b *builder) site() error {
	wasm, err := b.wasm()
	if err != nil {
		return err
	}
	engine := "engine-" + fingerprint(wasm) + ".wasm"
	script, err := pageScript("web/site.ts", map[string]any{"ENGINE_FILE": engine})
	if err != nil {
		return err
	}
	app := "app-" + fingerprint(script) + ".js"
	picture, err := icon()
	if err != nil {
		return err
	}
	files := map[string][]byte{engine: wasm, app: script, "icon.svg": []byte(picture)}
	if files["manifest.webmanifest"], err = os.ReadFile("web/manifest.webmanifest"); err != nil {
		return err
	}
	files["index.html"], err = page{
		policy: "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; connect-src 'self'; img-src 'self'; manifest-src 'self'",
		head:   `<script defer src=` + app + `></script><link rel=icon href=icon.svg><link rel=manifest href=manifest.webmanifest>`,
	}.html()
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	release := fingerprint(slices.Concat(files["index.html"], files["manifest.webmanifest"], files["icon.svg"]))
	files["sw.js"], err = minified("web/service-worker.ts", map[string]any{"RELEASE": release, "SITE_FILES": names, "APP_FILE": app})
	if err != nil {
		return err
	}
	return b.writeFolder("site", files)
}

func fingerprint(content []byte) string { return fmt.Sprintf("%.5x", sha256.Sum256(content)) }
