package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rowmill/core"
	"rowmill/core/internal/container"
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
	stream     io.WriteCloser // the output, if it is one
	deliveries []*delivery
}

var largePages sync.Once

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
	if c.inputs[0].Size > 4<<20 && outputOf(c.job.Recipe.Output).Write.Schema { // such formats gather rows
		largePages.Do(preferLargePages)
	}
	tempOf, err := c.direct()
	if err != nil {
		return nil, err
	}
	if c.stream != nil {
		defer c.stream.Close()
	}
	if !isTerminal(c.output.inherited) {
		c.job.OnProgress = c.track(c.title())
	}
	report, err = core.Convert(context.Background(), c.job)
	c.yieldToSignal()
	c.clearProgress()
	if err = cmp.Or(c.inputs.changed(), err); err != nil {
		return nil, err
	}
	if err := c.deliver(report.Files, tempOf); err != nil {
		return nil, err
	}
	c.retireLeftovers(report)
	return report, nil
}

// direct points the job at its output. It returns a way to find the temporary
// file of a result, which is empty for one that went straight to a stream.
func (c *conversion) direct() (tempOf func(core.File) string, err error) {
	c.job.Separate = c.output.kind == aFolder
	if c.output.kind != aFolder && c.output.inherited == nil {
		c.job.Compress = container.Compressor(c.output.path)
	}
	if c.output.kind == aStream {
		return c.directToStream()
	}
	target := c.output.path
	if c.output.kind == aFolder {
		if err := c.temps.makeFolder(target); err != nil {
			return nil, err
		}
		target = within(target, ".")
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
	format := outputOf(c.job.Recipe.Output)
	if c.stream, err = c.output.openStream(format); err != nil {
		return nil, err
	}
	rejected := map[string]string{}
	c.job.Stem = placeholderStem
	c.job.Open = func(file core.File) (out io.WriteCloser, err error) {
		switch {
		case file.Rejects:
			out, rejected[file.Name], err = c.temps.scratch().create()
			return out, err
		case file.Name == placeholderStem+format.Extensions[0]:
			return c.stream, nil
		case c.output.path == os.DevNull:
			return c.output.openStream(nil)
		case strings.HasPrefix(file.Name, placeholderStem+"."):
			return nil, usage("name a folder or a file with -o, or choose a table with --from-table", "the result is a file for each table, which %s cannot take", c.output.path)
		}
		return nil, usage("name a folder or a file with -o", "the result is split into several files, which %s cannot take", c.output.path)
	}
	return func(file core.File) string { return rejected[file.Name] }, nil
}

// title names the inputs in a summary.
func (c *conversion) title() string {
	if len(c.paths) == 1 {
		return inputName(c.paths[0])
	}
	return plural(int64(len(c.paths)), "input")
}
