package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"rowmill/core"
)

// listed is a file to open.
type listed struct {
	path     string
	inFolder bool
}

// expand replaces a folder that a format reads as one by its files, and follows
// each file with those that belong to it. Any other folder stays, to be refused.
func expand(paths []string) (all []listed) {
	named := map[string]bool{}
	for _, path := range paths {
		named[filepath.Clean(path)] = true
	}
	for _, path := range paths {
		if members := groupIn(path); members != nil {
			for _, member := range members {
				all = append(all, listed{member, true})
			}
			continue
		}
		all = append(all, listed{path: path})
		for _, companion := range companionsOf(path) {
			if _, err := os.Stat(companion); err == nil && !named[filepath.Clean(companion)] {
				all, named[filepath.Clean(companion)] = append(all, listed{path: companion}), true
			}
		}
	}
	return all
}

func companionsOf(path string) (companions []string) {
	for _, f := range core.Formats() {
		if f.Read != nil && f.Read.Companions != nil {
			companions = append(companions, f.Read.Companions(path)...)
		}
	}
	return companions
}

// groupIn returns the files under a folder that some format reads together.
// What cannot be listed is among them, so that reading it fails.
func groupIn(folder string) (members []string) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil
	}
	var files, unlisted []string
	_ = filepath.WalkDir(within(folder, ""), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			unlisted = append(unlisted, path)
		} else if !entry.IsDir() {
			files = append(files, path)
		}
		return nil
	})
	for _, f := range core.Formats() {
		if f.Read != nil && f.Read.Group != nil {
			for _, i := range slices.Concat(f.Read.Group(files)...) {
				members = append(members, files[i])
			}
		}
	}
	if members == nil {
		return nil
	}
	return append(members, unlisted...)
}
