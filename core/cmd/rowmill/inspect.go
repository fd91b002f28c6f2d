package main

import (
	"bytes"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"rowmill/core"
)

func (a *app) inspectCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "inspect [INPUT] [FLAG...]",
		Short: "Print the Recipe that convert would use",
		Long: `Prints the Recipe that convert would use with the same flags, as JSON that
--config takes back. Without INPUT it reads standard input.`,
		Example: `  rowmill inspect export.csv
  rowmill inspect sensors.csv --to tsfile > recipe.json
  rowmill convert sensors.csv --config recipe.json -o sensors.tsfile`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.inspect(&s, paths) },
	}
	s.register(a, command.Flags())
	return command
}

func (a *app) inspect(s *settings, paths []string) error {
	if len(paths) > 1 {
		return usage("inspect them one at a time", "inspect takes one input, not %d", len(paths))
	}
	paths, err := inputPaths(paths)
	if err != nil {
		return err
	}
	a.guard.protectInputs(paths)
	job, err := s.job(&a.guard, standardOutput)
	if err = cmp.Or(a.guard.check(standardOutput), err); err != nil {
		return err
	}
	opened, err := openInputs(paths)
	if err != nil {
		return err
	}
	defer opened.close()
	job.Inputs, job.Scratch, job.OnProgress = opened.forEngine(), a.temps.scratch(), a.track(opened[0].Name)
	found, err := core.Inspect(context.Background(), job)
	a.clearProgress()
	if err = cmp.Or(opened.changed(), err); err != nil {
		return s.blame(err)
	}
	a.notes("", found.Guesses)
	return a.temps.write(standardOutput, append(bytes.TrimSpace(found.Recipe.JSON()), '\n'))
}
