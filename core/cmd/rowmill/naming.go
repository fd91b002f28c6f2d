package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/core"
)

// deliver names the results and publishes them, all or none.
func (c *conversion) deliver(files []core.File, tempOf func(core.File) string) (err error) {
	count := map[bool]int{}
	for _, file := range files {
		count[file.Rejects]++
	}
	for i, file := range files {
		d := &delivery{temp: tempOf(file)}
		if file.Rejects {
			err = c.prepareRejects(d, file.Name, count[true] == 1)
		} else {
			err = c.prepareResult(d, file.Name, count[false] == 1)
		}
		if err != nil {
			return err
		}
		files[i].Name, files[i].Path = filepath.Base(d.to.path), d.to.path
		c.deliveries = append(c.deliveries, d)
	}
	return c.temps.publish(c.deliveries)
}

func (c *conversion) prepareResult(d *delivery, name string, only bool) error {
	switch {
	case c.output.kind == aStream:
		d.to = c.output
		return nil
	case c.output.kind == aFile && only:
		d.to = c.output
	case c.output.kind == aFile:
		extension := filepath.Ext(c.output.path)
		suffix := strings.TrimSuffix(strings.TrimPrefix(name, placeholderStem), filepath.Ext(name))
		d.to = c.guard.claimLike(strings.TrimSuffix(c.output.path, extension)+suffix+cmp.Or(extension, filepath.Ext(name)), "-", 2, never)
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

func (c *conversion) prepareRejects(d *delivery, name string, only bool) (err error) {
	var paths []string // to try in turn
	switch folder, _ := filepath.Split(c.output.path); {
	case c.rejects.kind == aStream, c.rejects.kind == aFile && only:
		d.to = c.rejects
		return c.temps.prepare(d)
	case c.rejects.kind == aFile:
		stem, extension := core.SplitName(name)
		paths = []string{strings.TrimSuffix(c.rejects.path, filepath.Ext(c.rejects.path)) + "." + strings.TrimSuffix(stem, ".rejected") + extension}
	case c.rejects.kind == aFolder:
		if err := c.temps.makeFolder(c.rejects.path); err != nil {
			return err
		}
		if stem, extension := core.SplitName(name); c.apache {
			name = strings.TrimSuffix(stem, ".rejected") + extension
		}
		paths = []string{within(c.rejects.path, name)}
	case c.output.kind == aFolder:
		paths = []string{within(c.output.path, name)}
	case c.output.kind == aFile:
		paths = []string{folder + name}
	default:
		paths = append(c.besideInput(name), name)
	}
	for _, path := range paths {
		d.to = c.guard.claimLike(path, "-", 2, func(p place) bool { return c.guard.check(p) != nil })
		if err = c.temps.prepare(d); err == nil {
			break
		}
	}
	return err
}

// besideInput places rejected rows by the input that they are named after, if
// that is a file in another folder.
func (c *conversion) besideInput(name string) []string {
	i := max(0, slices.IndexFunc(c.paths, func(path string) bool {
		stem, _ := core.SplitName(path)
		return strings.HasPrefix(name, stem+".rejected.")
	}))
	if folder, _ := filepath.Split(c.paths[i]); folder != "" && folder != "/dev/" && c.inputs[i].opened.Mode().IsRegular() {
		return []string{folder + name}
	}
	return nil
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
