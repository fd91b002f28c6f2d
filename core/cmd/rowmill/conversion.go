package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/core"
)

// conversion is one job of the engine, with the places of its results.
type conversion struct {
	*app
	job     core.Job
	paths   []string
	output  place
	rejects place
	// apache names results as csv2tsfile does: a TsFile never replaces another,
	// and rejected rows keep their input's name.
	apache bool
	// refusal, if set, is why the input is not even tried.
	refusal error

	inputs     inputs
	deliveries []*delivery
}

// run converts the inputs and puts the results in their places, where the
// Report's Files then point.
func (c *conversion) run() (report *core.Report, err error) {
	if c.refusal != nil {
		return nil, c.refusal
	}
	defer c.temps.sweep()
	if c.inputs == nil {
		if c.inputs, err = openInputs(c.paths); err != nil {
			return nil, err
		}
	}
	defer c.inputs.close()
	c.job.Inputs, c.job.Scratch = c.inputs.forEngine(), c.temps.scratch()
	c.job.KeepRejects = c.rejects.kind != nowhere || !slices.Contains(c.paths, standard) || c.job.Recipe.OnError == "reject"
	tempOf, err := c.direct()
	if err != nil {
		return nil, err
	}
	if !isTerminal(c.output.inherited) {
		c.job.OnProgress = c.track(c.title())
	}
	report, err = core.Convert(context.Background(), c.job)
	c.clearProgress()
	if err = cmp.Or(c.inputs.changed(), err); err != nil {
		return nil, err
	}
	return report, c.deliver(report.Files, tempOf)
}

// direct points the job at its output. It returns a way to find the temporary
// file of a result, which is empty for one that went straight to a stream.
func (c *conversion) direct() (tempOf func(core.File) string, err error) {
	if c.output.kind == aStream {
		return c.directToStream()
	}
	target := c.output.path
	if c.output.kind == aFolder {
		if err := c.temps.makeFolder(target); err != nil {
			return nil, err
		}
		target += string(filepath.Separator) + "."
	}
	folder, err := resolve(target)
	if err != nil {
		return nil, cannot("write "+c.output.path, err)
	}
	if c.output.kind == aFile {
		folder, c.job.Stem = filepath.Dir(folder), placeholderStem
	}
	temps := c.temps.in(folder)
	temps.action, c.job.Folder = "write "+c.output.path, temps
	return func(file core.File) string { return temps.path(file.Path) }, nil
}

// placeholderStem is replaced by the stem that the user gave, which need not be
// one that the engine would call safe.
const placeholderStem = "result"

func (c *conversion) directToStream() (tempOf func(core.File) string, err error) {
	format := c.job.Recipe.Output.Format
	if format == "tsfile" && isTerminal(c.output.inherited) {
		return nil, errBinary
	}
	rejected := map[string]string{}
	c.job.Stem = placeholderStem
	c.job.Open = func(file core.File) (out io.WriteCloser, err error) {
		switch {
		case file.Rejects:
			out, rejected[file.Name], err = c.temps.scratch().create()
			return out, err
		case file.Name == placeholderStem+core.Extension(format) || c.output.path == os.DevNull:
			return c.output.openStream(format == "tsfile")
		case strings.HasPrefix(file.Name, placeholderStem+"."):
			return nil, usage("name a folder or a file with -o, or choose a table with --from-table", "the result is a file for each table, which %s cannot take", c.output.path)
		}
		return nil, usage("name a folder or a file with -o", "the result is split into several files, which %s cannot take", c.output.path)
	}
	return func(file core.File) string { return rejected[file.Name] }, nil
}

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
	return strings.TrimRight(folder, "/"+string(filepath.Separator)) + string(filepath.Separator) + name
}

func never(place) bool { return false }

func exists(p place) bool {
	_, err := os.Lstat(p.path)
	return err == nil
}

// title names the inputs in a summary.
func (c *conversion) title() string {
	if len(c.paths) == 1 {
		return inputName(c.paths[0])
	}
	return plural(int64(len(c.paths)), "input")
}
