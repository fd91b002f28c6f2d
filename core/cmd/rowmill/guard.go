package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// guard keeps results off the files that the run reads, and off one another.
type guard struct {
	read    map[uint64][]readFile // by fileKey
	written map[string]bool       // by identity
}

type readFile struct {
	fs.FileInfo
	role string
}

func (g *guard) protect(info fs.FileInfo, role string) {
	if g.read == nil {
		g.read = map[uint64][]readFile{}
	}
	if info.Mode().IsRegular() {
		key := fileKey(info)
		g.read[key] = append(g.read[key], readFile{info, role})
	}
}

// protectInputs leaves a file that cannot be found to fail when it is opened.
func (g *guard) protectInputs(paths []string) {
	for _, file := range expand(paths) {
		path := file.path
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
		for _, read := range g.read[fileKey(info)] {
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
