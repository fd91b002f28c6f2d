package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"rowmill/core/table"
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

// openStream opens a place of kind aStream. A terminal gets only text, with its
// control characters made visible.
func (p place) openStream(binary bool) (_ io.WriteCloser, err error) {
	s := stream{place: p, file: p.inherited}
	if s.file == nil {
		if s.file, err = os.OpenFile(p.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return nil, cannot("write "+p.path, err)
		}
	}
	switch {
	case !isTerminal(s.file):
		return s, nil
	case binary:
		return nil, errBinary
	}
	return transform.NewWriter(s, runes.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return visible(r)
	})), nil
}

var errBinary = usage("name a file with -o, or redirect the output", "a TsFile is binary, and the output is a terminal")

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
		if path = link; !filepath.IsAbs(link) {
			path = folder + string(filepath.Separator) + link // Join would drop a link before ".."
		}
	}
	return "", syscall.ELOOP
}

// guard keeps results off the files that the run reads, and off one another.
type guard struct {
	read    map[fileKey][]readFile
	written map[string]bool // by identity
}

// fileKey narrows the search for the same file.
type fileKey struct{ size int64 }

type readFile struct {
	fs.FileInfo
	role string
}

func (g *guard) protect(info fs.FileInfo, role string) {
	if g.read == nil {
		g.read = map[fileKey][]readFile{}
	}
	if info.Mode().IsRegular() {
		key := fileKey{info.Size()}
		g.read[key] = append(g.read[key], readFile{info, role})
	}
}

// protectInputs leaves a file that cannot be found to fail when it is opened.
func (g *guard) protectInputs(paths []string) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == standard {
			info, err = os.Stdin.Stat()
		}
		if err == nil {
			g.protect(info, "the input "+inputName(path))
		}
	}
}

// check refuses a place that is a file which the run reads.
func (g *guard) check(p place) error {
	if info, err := p.stat(); err == nil {
		for _, read := range g.read[fileKey{info.Size()}] {
			if os.SameFile(info, read.FileInfo) {
				return usage("write to another file", "writing %s would destroy %s", p.path, read.role)
			}
		}
	}
	return nil
}

// identity is the same for all paths that some file system takes for one file.
func identity(path string) string {
	if resolved, err := resolve(path); err == nil {
		path = resolved
	}
	path, _ = filepath.Abs(path)
	return strings.ToLower(path)
}

// claim reserves a place that the user named.
func (g *guard) claim(p place) error {
	if err := g.check(p); err != nil || p.kind != aFile {
		return err
	}
	if _, err := resolve(p.path); err != nil {
		return cannot("write "+p.path, err)
	}
	if !g.reserve(p.path) {
		return usage("give each its own name", "%s is named for two results", p.path)
	}
	return nil
}

func (g *guard) reserve(path string) bool {
	if g.written == nil {
		g.written = map[string]bool{}
	}
	key := identity(path)
	free := !g.written[key]
	g.written[key] = true
	return free
}

// claimLike reserves path, or else the first numbered path like it that no other
// result has and that is not to be avoided.
func (g *guard) claimLike(path, separator string, n int, avoid func(place) bool) place {
	extension := filepath.Ext(path)
	if strings.HasSuffix(path, ".rejected"+extension) {
		extension = ".rejected" + extension
	}
	stem := strings.TrimSuffix(path, extension)
	for ; avoid(placeAt(path)) || !g.reserve(path); n++ {
		path = fmt.Sprint(stem, separator, n, extension)
	}
	return placeAt(path)
}
