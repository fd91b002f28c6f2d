package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"os"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/html"
	"github.com/tdewolff/minify/v2/svg"
)

// page is what the site and the one-file page each add to index.html.
type page struct {
	// policy holds the Content-Security-Policy's directives that are its own.
	policy     string
	head, body string
}

// commonPolicy allows no other origin. Workers are made from Blobs, and so inherit it.
const commonPolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; "

func (p page) html() ([]byte, error) {
	source, err := os.ReadFile("index.html")
	if err != nil {
		return nil, err
	}
	style, err := minified("web/styles/index.css", nil)
	if err != nil {
		return nil, err
	}
	shell, err := shrink(&html.Minifier{KeepDocumentTags: true, KeepEndTags: true},
		strings.NewReplacer("<!-- build:head -->", "<meta name=head>", "<!-- build:body -->", "<meta name=body>").Replace(string(source)))
	if err != nil {
		return nil, err
	}
	// These go in last, since the policy holds hashes of their exact text.
	policy := commonPolicy + p.policy + "; style-src " + allow(style)
	head := `<meta http-equiv=Content-Security-Policy content="` + policy + `">` + p.head + "<style>" + string(style) + "</style>"
	return []byte(strings.NewReplacer("<meta name=head>", head, "<meta name=body>", p.body).Replace(shell)), nil
}

// allow returns the source expression that admits one inline script or style.
func allow(text []byte) string {
	sum := sha256.Sum256(text)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// pageScript bundles an entry of the page, with the worker's script inside it.
func pageScript(entry string, constants map[string]any) ([]byte, error) {
	worker, err := minified("wasm/client/worker.ts", nil)
	if err != nil {
		return nil, err
	}
	constants["WORKER_SOURCE"] = string(worker)
	return minified(entry, constants)
}

// minified bundles a classic script or a style sheet. The constants are those of web/build.d.ts.
func minified(entry string, constants map[string]any) ([]byte, error) {
	defined := map[string]string{}
	for name, value := range constants {
		literal, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		defined[name] = string(literal)
	}
	return bundle(entry, api.BuildOptions{
		Format: api.FormatIIFE, Define: defined,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
}

func icon() (string, error) {
	source, err := os.ReadFile("web/icon.svg")
	if err != nil {
		return "", err
	}
	return shrink(&svg.Minifier{}, string(source))
}

func shrink(minifier minify.Minifier, text string) (string, error) {
	var small strings.Builder
	err := minifier.Minify(minify.New(), &small, strings.NewReader(text), nil)
	return small.String(), err
}
