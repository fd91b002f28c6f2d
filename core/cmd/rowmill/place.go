package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"rowmill/core"
	"rowmill/core/internal/table"
)

// place is where results go.
type place struct {
	path string
	kind placeKind
	// inherited is the stream, if it is standard output or standard error.
	inherited *os.File
}

type placeKind int

const (
	nowhere placeKind = iota // none was named
	aFile                    // replaced once the result is whole
	aFolder                  // made if it is missing
	aStream                  // a pipe or device, which is written directly
)

var standardOutput = place{path: "standard output", kind: aStream, inherited: os.Stdout}

func placeAt(path string) place {
	switch {
	case path == "":
		return place{}
	case path == standard:
		return standardOutput
	case os.IsPathSeparator(path[len(path)-1]):
		return place{path: path, kind: aFolder}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return place{path: path, kind: aFile}
	case info.IsDir():
		return place{path: path, kind: aFolder}
	}
	// /dev/stdout may lead to a regular file that the shell has opened to append.
	for _, inherited := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := inherited.Stat(); err == nil && os.SameFile(info, open) {
			return place{path: path, kind: aStream, inherited: inherited}
		}
	}
	if info.Mode().IsRegular() && !strings.HasPrefix(path, "/dev/fd/") {
		return place{path: path, kind: aFile}
	}
	return place{path: path, kind: aStream}
}

func (p place) stat() (fs.FileInfo, error) {
	if p.inherited != nil {
		return p.inherited.Stat()
	}
	return os.Stat(p.path)
}

func isTerminal(file *os.File) bool { return file != nil && term.IsTerminal(int(file.Fd())) }

// openStream opens a place of kind aStream, for a format or for other text. A terminal gets only text, with its
// control characters made visible.
func (p place) openStream(format *core.Format) (_ io.WriteCloser, err error) {
	s := stream{place: p, file: p.inherited}
	if s.file == nil {
		if s.file, err = os.OpenFile(p.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return nil, cannot("write "+p.path, err)
		}
	}
	switch {
	case !isTerminal(s.file):
		return s, nil
	case format != nil && format.Write.Binary:
		return nil, usage("name a file with -o, or redirect the output", "a %s is binary, and the output is a terminal", format.Label)
	}
	return transform.NewWriter(s, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return visible(r)
	})), nil
}

type stream struct {
	place
	file *os.File
}

func (s stream) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		return n, table.Errorf(table.IO, "%s was closed before the result was complete", s.path)
	}
	return n, cannot("write "+s.path, err)
}

func (s stream) Close() error {
	if s.inherited != nil {
		return nil
	}
	return cannot("write "+s.path, s.file.Close())
}

// resolve returns the real path of the file that a write to path would reach,
// whether or not that exists yet.
func resolve(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		link, err := os.Readlink(filepath.Join(folder, name))
		if err != nil {
			return filepath.Join(folder, name), nil //nolint:nilerr // it is no link
		}
		path = link
		if !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link // Join would drop a link before ".."
		}
	}
	return "", syscall.ELOOP
}
