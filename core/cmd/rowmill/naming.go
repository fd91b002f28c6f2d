package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/core"
	"rowmill/core/internal/format"
)

// deliver names the results and publishes them, all or none.
func (c *conversion) deliver(files []core.File, tempOf func(core.File) string) (err error) {
	count := map[bool]int{}
	for _, file := range files {
		count[file.Rejects]++
	}
	var sidecars []*delivery
	for i, file := range files {
		d := &delivery{temp: tempOf(file)}
		if file.Rejects {
			err = c.prepareRejects(d, file, count[true] == 1)
		} else {
			err = c.prepareResult(d, file.Name, count[false] == 1)
		}
		if err != nil {
			return err
		}
		if file.Rejects && d.to.kind == aFile {
			sidecar, err := c.prepareSidecar(d, file)
			if err != nil {
				return err
			}
			sidecars = append(sidecars, sidecar)
		}
		files[i].Name, files[i].Path = filepath.Base(d.to.path), d.to.path
		c.deliveries = append(c.deliveries, d)
	}
	if err := c.temps.publish(slices.Concat(c.deliveries, sidecars)); err != nil {
		return err
	}
	for i, d := range c.deliveries {
		if d.to.kind != aFile {
			continue
		}
		c.published[identity(d.to.path)] = true
		if !files[i].Rejects {
			os.Remove(sidecarOf(d.to.path)) // of rejected rows that once had this name
		}
		absolute, _ := filepath.Abs(d.to.path)
		files[i].Statement = strings.ReplaceAll(files[i].Statement, format.ThisFile, strings.ReplaceAll(absolute, "'", "''"))
	}
	return nil
}

func (c *conversion) prepareResult(d *delivery, name string, only bool) error {
	switch {
	case c.output.kind == aStream:
		d.to = c.output
		return nil
	case c.output.kind == aFile && only:
		d.to = c.output
	case c.output.kind == aFile:
		stem, extension := splitExtension(c.output.path)
		suffix := strings.TrimSuffix(strings.TrimPrefix(name, placeholderStem), filepath.Ext(name))
		d.to = c.guard.claimLike(stem+suffix+cmp.Or(extension, filepath.Ext(name)), "-", 2, never)
	case c.apache:
		d.to = c.guard.claimLike(within(c.output.path, name), "_", 1, exists)
	default:
		d.to = c.guard.claimLike(within(c.output.path, name), "-", 2, never)
	}
	if err := c.guard.check(d.to); err != nil {
		return err
	}
	return c.temps.prepare(d)
}

func (c *conversion) prepareRejects(d *delivery, file core.File, only bool) (err error) {
	if c.rejects.kind == aStream || c.rejects.kind == aFile && only {
		d.to = c.rejects
		return c.temps.prepare(d)
	}
	if c.rejects.kind == aFolder {
		if err := c.temps.makeFolder(c.rejects.path); err != nil {
			return err
		}
	}
	for _, path := range c.rejectsPaths(file.Name, file.Input) {
		d.to = c.guard.claimLike(path, "-", 2, func(p place) bool { return c.guard.check(p) != nil })
		if err = c.temps.prepare(d); err == nil {
			break
		}
	}
	return err
}

// rejectsPaths returns the paths to try in turn for an input's rejected rows,
// given the engine's name for them.
func (c *conversion) rejectsPaths(name string, input int) []string {
	stem, extension := core.SplitName(name)
	stem = strings.TrimSuffix(stem, ".rejected")
	switch folder, _ := filepath.Split(c.output.path); {
	case c.rejects.kind == aFile:
		return []string{strings.TrimSuffix(c.rejects.path, filepath.Ext(c.rejects.path)) + "." + stem + extension}
	case c.rejects.kind == aFolder && c.apache:
		return []string{within(c.rejects.path, stem+extension)}
	case c.rejects.kind == aFolder:
		return []string{within(c.rejects.path, name)}
	case c.output.kind == aFolder:
		return []string{within(c.output.path, name)}
	case c.output.kind == aFile:
		return []string{folder + name}
	}
	in := c.inputs[input]
	if folder, _ := filepath.Split(in.Name); folder != "" && folder != "/dev/" && in.isRegular() {
		return []string{folder + name, name}
	}
	return []string{name}
}

// within is filepath.Join that keeps "..", which may follow a link.
func within(folder, name string) string {
	if os.IsPathSeparator(folder[len(folder)-1]) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

func never(place) bool { return false }

func exists(p place) bool {
	_, err := os.Lstat(p.path)
	return err == nil
}
