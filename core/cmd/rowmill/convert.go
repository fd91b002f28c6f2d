package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

// convertOptions are the flags of convert that are not settings.
type convertOptions struct {
	settings
	output, rejects, report, saveRecipe string
	keepFolders                         bool
}

func (a *app) convertCommand() *cobra.Command {
	var o convertOptions
	command := &cobra.Command{
		Use:   "convert [INPUT...] [-o OUTPUT] [FLAG...]",
		Short: "Convert files, or standard input",
		Long: `Converts tables, whose formats it tells apart by their content.
Without INPUT it reads standard input, and without -o it writes standard output.
Several inputs merge into one result, unless -o is a folder.

Exit status: 0 every row converted; 1 failed, and no partial file is left;
2 wrong usage; 3 finished with rejected rows.`,
		Example: `  rowmill convert orders.csv -o orders.tsv
  rowmill convert sensors.csv -o sensors.tsfile --time time --tags site,device
  rowmill convert sensors.tsfile --to jsonl --where site=north
  rowmill convert tracks.csv --config tracks.conf -o tracks.json
  rowmill convert january.csv february.csv --to excel-csv -o sheets/
  gunzip -c events.jsonl.gz | rowmill convert --rejects bad.jsonl > events.csv`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.convert(&o, paths) },
	}
	flags := command.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "The result's file, or a folder for each input's result; a `PATH` that ends in a slash is a folder")
	flags.StringVar(&o.rejects, "rejects", "", "The `PATH` for rejected rows, in place of NAME.rejected.EXT beside the output")
	flags.StringVar(&o.report, "report", "", "Write the Report to `FILE` as JSON")
	flags.StringVar(&o.saveRecipe, "save-recipe", "", "Write all that was decided to `FILE`, a Recipe with which --config converts later files alike")
	flags.BoolVar(&o.keepFolders, "keep-folders", false, "With a folder as the output, put each result under the folders in its input's relative path")
	o.register(a, flags)
	return command
}

func (a *app) convert(o *convertOptions, paths []string) error {
	paths, err := inputPaths(paths)
	if err != nil {
		return err
	}
	output, rejects, report, saved := standardOutput, placeAt(o.rejects), placeAt(o.report), placeAt(o.saveRecipe)
	if o.output != "" {
		output = placeAt(o.output)
	}
	a.guard.protectInputs(paths)
	job, err := o.job(&a.guard, output)
	if err != nil {
		return err
	}
	if err := a.claimAll(output, rejects, report, saved); err != nil {
		return err
	}
	all := []*conversion{{app: a, job: job, paths: paths, output: output, rejects: rejects}}
	if output.kind == aFolder && (len(paths) > 1 || o.keepFolders) {
		if rejects.kind == aFile {
			return usage("end it with a slash to make it a folder", "each input has its own rejected rows, and --rejects names one file")
		}
		all, job.Batch = nil, len(paths) > 1
		for path := range slices.Chunk(paths, 1) {
			all = append(all, &conversion{app: a, job: job, paths: path, output: o.folderFor(output, path[0]), rejects: o.folderFor(rejects, path[0])})
		}
		oneHeader := job.Recipe.SharesHeader()
		if oneHeader || outputOf(job.Recipe.Output).Write.Schema || job.Recipe.HasAnswers() {
			if err := a.share(all, oneHeader); err != nil {
				return err
			}
		}
	}
	outcomes := a.runAll(all, o.blame)
	if first := outcomes[0].Report; first != nil && saved.kind != nowhere {
		if err := a.temps.write(saved, first.Recipe.JSON()); err != nil {
			return err
		}
	}
	switch {
	case report.kind == nowhere:
		return nil
	case len(all) == 1:
		return a.writeReport(report, outcomes[0])
	}
	return a.writeReport(report, outcomes)
}

// folderFor returns where in a folder an input's files go.
func (o *convertOptions) folderFor(folder place, input string) place {
	if below := filepath.Dir(input); o.keepFolders && folder.kind == aFolder && below != "." && filepath.IsLocal(below) {
		folder.path = within(folder.path, below)
	}
	return folder
}

func inputPaths(paths []string) ([]string, error) {
	switch first := slices.Index(paths, standard); {
	case len(paths) == 0 && isTerminal(os.Stdin):
		return nil, usage("name a file, or - to type the input", "there is no input")
	case len(paths) == 0:
		return []string{standard}, nil
	case first >= 0 && slices.Contains(paths[first+1:], standard):
		return nil, usage("", "standard input is named twice")
	}
	return paths, nil
}

// claimAll checks the places that were named, before any work is done.
func (a *app) claimAll(output, rejects, report, saved place) error {
	if report.kind == aFolder {
		return usage("name a file", "--report names the folder %s", report.path)
	}
	if saved.kind == aFolder {
		return usage("name a file", "--save-recipe names the folder %s", saved.path)
	}
	toStandardOutput := 0
	for _, p := range []place{output, rejects, report, saved} {
		if p.kind == nowhere {
			continue
		}
		if p.inherited == os.Stdout && p.path != os.DevNull && !isTerminal(os.Stdout) {
			toStandardOutput++
			if toStandardOutput > 1 {
				return usage("name a file for all but one", "standard output is named for two results")
			}
		}
		if err := a.guard.claim(p); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) writeReport(to place, report any) error {
	text, err := json.Marshal(report, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return a.temps.write(to, append(text, '\n'))
}
