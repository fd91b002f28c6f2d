package main

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// apacheShort annotates a flag with its short name, which may be several letters.
const apacheShort = "short"

// apacheOptions are the flags of Apache's csv2tsfile.
type apacheOptions struct {
	settings
	source, target, schema, failDir, blockSize, format string
	tableName, timePrecision, separator                string
}

// apacheFormats gives the value of --format for each extension that Apache's tool takes.
// But for csv, they are values of --from too.
var apacheFormats = map[string]string{".csv": apacheText, ".parquet": "parquet", ".arrow": "arrow", ".ipc": "arrow", ".feather": "arrow"}

const apacheText = "csv"

func (a *app) csv2tsfileCommand() *cobra.Command {
	var o apacheOptions
	command := &cobra.Command{
		Use:   "csv2tsfile --source PATH --target FOLDER [FLAG...]",
		Short: "Convert CSV, Parquet or Arrow to TsFile with the flags of Apache's tool",
		Long: `Converts a CSV, Parquet or Arrow file, or those under a folder, to one TsFile
each. Without a schema it finds the time, the tags and the types by itself.

Exit status: 0 every row converted; 1 a file failed; 2 wrong usage;
3 finished with failed rows, which are in the fail directory.`,
		Example: `  rowmill csv2tsfile --source ./csv --target ./tsfile --fail_dir ./failed
  rowmill csv2tsfile -s plant.csv -t out -schema plant.schema -fd failed`,
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			flags := command.Flags()
			if err := flags.Parse(longSpellings(flags, args)); err != nil {
				return explainFlag(command, err)
			}
			if help, _ := flags.GetBool("help"); help {
				return pflag.ErrHelp
			}
			if flags.NArg() > 0 {
				return usage("name the input with --source", "unexpected argument %q", flags.Arg(0))
			}
			return a.csv2tsfile(&o)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&o.source, "source", "s", "", "The `PATH` of a file, or of a folder to search for .csv, .parquet, .arrow, .ipc and .feather files")
	flags.StringVarP(&o.target, "target", "t", "", "The `FOLDER` for the TsFiles, in which the source's folders are mirrored")
	flags.StringVar(&o.schema, "schema", "", "The schema `FILE`")
	flags.StringVar(&o.failDir, "fail_dir", "failed", "The `FOLDER` for failed rows, in place of ./failed")
	flags.StringVarP(&o.blockSize, "block_size", "b", "", "Has no effect: an input of any `SIZE` gives one file")
	flags.Uint16Var(&o.threads, "thread_num", 0, threadsHelp)
	flags.StringVar(&o.format, "format", "", "The inputs' `FORMAT`, which is csv, parquet or arrow, in place of their extensions'")
	flags.StringVar(&o.tableName, "table_name", "", "Without a schema: the table's `NAME`, in place of the file's")
	flags.StringVar(&o.timePrecision, "time_precision", "", "Without a schema: the `UNIT` of times, which is ms, us, ns or s")
	flags.StringVar(&o.separator, "separator", "", "Without a schema: the `CHAR` between fields, or tab")
	for long, short := range map[string]string{"schema": "schema", "fail_dir": "fd", "thread_num": "tn"} {
		flags.Lookup(long).Annotations = map[string][]string{apacheShort: {short}}
	}
	return command
}

// longSpellings rewrites the words that Commons CLI takes after one dash, where a
// value may follow a long name at once.
func longSpellings(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	flags.VisitAll(func(flag *pflag.Flag) {
		for i, arg := range args {
			word, _, _ := strings.Cut(arg, "=")
			if name, dashed := strings.CutPrefix(word, "-"); dashed && (name == flag.Name || slices.Contains(flag.Annotations[apacheShort], strings.TrimPrefix(name, "-"))) {
				args[i] = "--" + flag.Name + arg[len(word):]
			} else if value, joined := strings.CutPrefix(arg, "-"+flag.Name); joined {
				args[i] = "--" + flag.Name + "=" + value
			}
		}
	})
	return args
}

func (a *app) csv2tsfile(o *apacheOptions) error {
	notes, err := o.translate()
	if err != nil {
		return err
	}
	job, err := o.job(&a.guard, place{})
	if err != nil {
		return err
	}
	sources, err := o.findSources()
	if err != nil {
		return err
	}
	a.noteOnce(notes)
	var all []*conversion
	for _, source := range sources {
		c := &conversion{
			app: a, job: job, paths: []string{source.path}, apache: true, refusal: source.refusal,
			output:  place{path: filepath.Join(o.target, source.folder), kind: aFolder},
			rejects: place{path: filepath.Join(o.failDir, source.folder), kind: aFolder},
		}
		if format := cmp.Or(o.format, apacheFormats[extensionOf(source.path)], apacheText); format != apacheText {
			matchByName(&c.job.Recipe, format)
		}
		a.guard.protectInputs(c.paths)
		all = append(all, c)
	}
	if len(all) > 1 && o.schema == "" && o.tableName != "" { // the files hold one table
		if err := a.share(all, false); err != nil {
			return err
		}
	}
	a.runAll(all, o.blame)
	return nil
}

// matchByName makes a Recipe for text fit a format whose columns have names and types.
func matchByName(r *recipe.Recipe, format string) {
	if names := r.Input.Names; names != nil {
		r.Select = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	}
	r.Input = recipe.Input{Format: format}
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// translate turns Apache's flags into settings, with notes on those that do nothing.
func (o *apacheOptions) translate() (notes []table.Guess, err error) {
	o.format = strings.ToLower(o.format)
	switch formats := slices.Compact(slices.Sorted(maps.Values(apacheFormats))); {
	case o.source == "" || o.target == "":
		return nil, usage("see rowmill csv2tsfile --help", "--source and --target are both needed")
	case o.failDir == "":
		return nil, usage("", "--fail_dir is empty")
	case o.format != "" && !slices.Contains(formats, o.format):
		return nil, usageError{recipe.Unknown("format", o.format, formats)}
	}
	if o.blockSize != "" {
		notes = append(notes, table.Guess{Text: "--block_size has no effect: each input gives one file, in bounded memory."})
	}
	o.flags = [][2]string{{"to", "tsfile"}}
	if o.schema != "" {
		o.configs = []string{o.schema}
	} else { // what Apache's auto mode takes for granted
		finer := "keep"
		if o.timePrecision != "" {
			finer = "cut"
		}
		o.flags = append(o.flags, [][2]string{{"null", `"",\N`}, {"epoch", "raw"}, {"doubts", "text"}, {"finer", finer}}...)
	}
	for _, auto := range []struct{ name, setting, value string }{
		{"table_name", "table", o.tableName}, {"time_precision", "precision", o.timePrecision}, {"separator", "delimiter", o.separator},
	} {
		if auto.value != "" && o.schema != "" {
			notes = append(notes, table.Guess{Text: "--" + auto.name + " has no effect beside a schema."})
		} else if auto.value != "" {
			if err := new(recipe.Recipe).Set(auto.setting, auto.value); err != nil {
				return nil, usage("", "--%s%s", auto.name, strings.TrimPrefix(err.Error(), auto.setting))
			}
			o.flags = append(o.flags, [2]string{auto.setting, auto.value})
		}
	}
	return notes, nil
}

// source is a file to convert, or the reason why one cannot be.
type source struct {
	path    string
	folder  string // below the source folder
	refusal error
}

func (o *apacheOptions) findSources() (found []source, err error) {
	add := func(path, folder string, err error) {
		found = append(found, source{path, folder, cannot("read "+path, err)})
	}
	if placeAt(o.source).kind != aFolder {
		add(o.source, "", nil)
		return found, nil
	}
	failDir, _ := os.Stat(o.failDir)
	root := within(o.source, "") // the separator lets a link to a folder be walked
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch format := apacheFormats[extensionOf(path)]; {
		case err != nil:
			add(path, "", err)
		case entry.IsDir():
			if info, _ := entry.Info(); path != root && os.SameFile(info, failDir) {
				return fs.SkipDir // an earlier run's failed rows
			}
		case format != "" && (o.format == "" || o.format == format):
			folder, err := filepath.Rel(root, filepath.Dir(path))
			add(path, folder, err)
		}
		return nil
	})
	if err == nil && found == nil {
		err = table.Errorf(table.IO, "there is no .%s file under %s", cmp.Or(o.format, apacheText), o.source)
	}
	return found, err
}
