package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"rowmill/core"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sidecarOf is the path of the Recipe that reads a file of rejected rows again.
// It is hidden, so that no pattern such as *.json takes it for data.
func sidecarOf(path string) string {
	folder, name := filepath.Split(path)
	return folder + "." + name + ".recipe.json"
}

// readSidecar returns the Recipe that lies beside a file of rejected rows, or nil for another file.
func readSidecar(path string) (*recipe.Recipe, error) {
	sidecar := sidecarOf(path)
	if _, err := os.Stat(sidecar); err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, nil
	}
	text, err := os.ReadFile(sidecar)
	if err != nil {
		return nil, cannot("read "+sidecar, err)
	}
	resolved, err := recipe.Parse(text)
	if err != nil {
		problem := table.AsProblem(err, table.BadData)
		problem.Kind, problem.File = table.BadData, sidecar
		return nil, problem
	}
	return &resolved, nil
}

// prepareSidecar readies the Recipe for prepared rejected rows, and lets nobody
// read either who could not read the input.
func (c *conversion) prepareSidecar(rejects *delivery, file core.File) (*delivery, error) {
	sidecar := &delivery{to: place{path: sidecarOf(rejects.to.path), kind: aFile}}
	if err := c.temps.stage(sidecar, file.Resolved.JSON()); err != nil {
		return nil, err
	}
	if source := c.inputs[file.Input]; source.isRegular() {
		for _, temp := range []string{rejects.temp, sidecar.temp} {
			if made, err := os.Stat(temp); err == nil {
				_ = os.Chmod(temp, made.Mode().Perm()&(source.opened.Mode().Perm()|0o600)) // some file systems have no modes
			}
		}
	}
	return sidecar, nil
}
