// Command rowmill converts tables from one format to another; docs/command.md is
// its manual. It gives the engine files, and shows what the engine reports.
//
// A result appears under its name only once it is whole. Until then it is a
// temporary file, and every way out of the program deletes those.
package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRejected
)

// app is one run of the command.
type app struct {
	console
	// temps last as long as a conversion, and spools as long as the run.
	temps, spools temporaries
	guard         guard
	// published has the identity of each result that is in its place.
	published map[string]bool
	status    int
	// signalled gets a signal that ends the program, and is never read.
	signalled chan os.Signal
}

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		limitMemory(struct{}{})
	}
	os.Unsetenv("PWD") // or filepath.Abs takes ".." from a linked folder's name
	a := &app{published: map[string]bool{}}
	a.handleSignals()
	if err := a.command().Execute(); err != nil {
		a.fail(err)
	}
	a.temps.sweepForGood()
	a.spools.sweepForGood()
	os.Exit(a.status)
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:  "rowmill COMMAND [FLAG...]",
		Long: "Rowmill converts CSV, TSV, JSON, xlsx, Parquet, Arrow and Apache TsFile,\nand never changes a value or loses a row.",
		Example: `  rowmill convert orders.csv -o orders.tsv
  rowmill convert sensors.csv -o sensors.tsfile
  rowmill convert --help`,
		Args: cobra.ArbitraryArgs,
		RunE: func(root *cobra.Command, args []string) error {
			var names []string
			for _, command := range root.Commands() {
				if command.IsAvailableCommand() {
					names = append(names, command.Name())
				}
			}
			if len(args) == 0 {
				return usage("use one of "+strings.Join(names, ", ")+", or --help", "a command is needed")
			}
			return usageError{recipe.Unknown("command", args[0], names)}
		},
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetFlagErrorFunc(explainFlag)
	root.SetHelpFunc(showHelp)
	root.AddCommand(a.convertCommand(), a.inspectCommand(), a.csv2tsfileCommand())
	return root
}

// usageError is a fault in the command line.
type usageError struct{ *table.Problem }

func (e usageError) Unwrap() error { return e.Problem }

func usage(remedy, format string, args ...any) error {
	problem := table.Errorf(table.BadSetting, format, args...)
	problem.Remedy = remedy
	return usageError{problem}
}

// fail shows an error and sets the exit status by it.
func (a *app) fail(err error) {
	a.temps.sweep()
	a.failure(table.AsProblem(err, table.IO))
	if _, wrong := errors.AsType[usageError](err); wrong && a.status != exitFailed {
		a.status = exitUsage
	} else {
		a.status = exitFailed
	}
}
