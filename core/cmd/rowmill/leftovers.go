package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rowmill/core"
)

// outdated ends the name of an earlier run's file that this run has no successor for.
const outdated = ".old"

// retireLeftovers renames the parts and rejected rows of an earlier run that this
// one did not replace, so that they do not pass for its own. They may have been
// edited since, so none is deleted.
func (c *conversion) retireLeftovers(report *core.Report) {
	for _, path := range slices.Concat(c.leftoverParts(report), c.leftoverRejects(report)) {
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() || c.wrote(path) || c.guard.check(placeAt(path)) != nil {
			continue
		}
		text := fmt.Sprintf("The earlier %s is not part of this result, and is now %s.", path, path+outdated)
		if err := os.Rename(path, path+outdated); err != nil {
			text = fmt.Sprintf("The earlier %s is not part of this result.", path)
		}
		_ = os.Rename(sidecarOf(path), sidecarOf(path+outdated)) // a part has none
		report.Guesses = append(report.Guesses, core.Guess{Text: text})
	}
}

// wrote reports whether this run has put a result at a path.
func (a *app) wrote(path string) bool { return a.published[identity(path)] }

// leftoverParts lists the numbered files past those written, if the result may be split.
func (c *conversion) leftoverParts(report *core.Report) (paths []string) {
	if c.output.kind == aStream || report.Recipe.Output.SplitRows == 0 && outputOf(report.Recipe.Output).Write.MaxRows == 0 {
		return nil
	}
	var written []string
	for _, file := range report.Files {
		if !file.Rejects {
			written = append(written, file.Path)
		}
	}
	for _, path := range written {
		stem, extension := splitExtension(path)
		if unnumbered, first := strings.CutSuffix(stem, "_1"); first && slices.Contains(written, unnumbered+"_2"+extension) {
			stem, paths = unnumbered, append(paths, unnumbered+extension)
		} else if !exists(place{path: stem + "_2" + extension}) {
			continue // a split result has at least two parts
		}
		for n := 1; exists(place{path: fmt.Sprint(stem, "_", n, extension)}); n++ {
			paths = append(paths, fmt.Sprint(stem, "_", n, extension))
		}
	}
	return paths
}

// leftoverRejects lists where each input's rejected rows would have gone.
func (c *conversion) leftoverRejects(report *core.Report) (paths []string) {
	if !c.job.KeepRejects || c.rejects.kind == aStream {
		return nil
	}
	if c.rejects.kind == aFile {
		paths = append(paths, c.rejects.path)
	}
	for _, resolved := range report.Resolved {
		paths = append(paths, c.rejectsPaths(resolved.Rejects, resolved.Input)[0])
	}
	return paths
}

// splitExtension cuts a path before its extension, which may be double, as .csv.gz is.
func splitExtension(path string) (stem, extension string) {
	name, _ := core.SplitName(path)
	at := len(path) - len(filepath.Base(path)) + len(name)
	return path[:at], path[at:]
}
