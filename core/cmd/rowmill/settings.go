package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"rowmill/core"
	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// mostThreads bounds the default, since each thread holds blocks of its own.
const mostThreads = 8

const threadsHelp = "Convert on `N` threads, in place of one for each core up to 8"

// settings are the flags that make a Job's Recipe.
type settings struct {
	configs []string
	like    string
	flags   [][2]string // in the order given
	threads uint16
}

// settingFlag is the pflag.Value of one setting.
type settingFlag struct {
	recipe.Setting
	into *settings
}

func (f settingFlag) Set(value string) error {
	f.into.flags = append(f.into.flags, [2]string{f.Flag, value})
	return nil
}

func (settingFlag) String() string { return "" }

func (f settingFlag) Type() string { return f.Placeholder }

func (s *settings) register(a *app, flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringArrayVar(&s.configs, "config", nil, "A configuration `FILE` of any kind, or a resource that one names; later ones beat earlier ones, and flags beat all")
	flags.Var(settingFlag{recipe.Setting{Flag: "converter", Placeholder: "NAME"}, s}, "converter", "Which of a configuration's converters to use")
	flags.StringVar(&s.like, "like", "", "Take the table, the tags, their order and the types from an earlier TsFile, `FILE`")
	flags.Uint16Var(&s.threads, "threads", 0, threadsHelp)
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "Show only failures, and a count of any rejected rows")
	for _, setting := range recipe.Settings() {
		if flag := flags.VarPF(settingFlag{setting, s}, setting.Flag, "", setting.Help); setting.Switch {
			flag.NoOptDefVal = "true"
		}
	}
}

func (s *settings) has(flag string) bool {
	return slices.ContainsFunc(s.flags, func(given [2]string) bool { return given[0] == flag })
}

// job reads the configurations, and returns a Job that lacks only its files.
func (s *settings) job(g *guard, output place) (job core.Job, err error) {
	given := core.Settings{Flags: s.flags}
	for _, path := range s.configs {
		file, err := readConfig(g, path)
		if err != nil {
			return job, err
		}
		given.Configs = append(given.Configs, file)
	}
	if job.Recipe, job.Notes, err = core.Configure(given); err != nil {
		return job, s.blame(err)
	}
	if s.like != "" {
		if job.Recipe, err = likeFile(g, s.like, job.Recipe); err != nil {
			return job, err
		}
	}
	job.Zone, job.Resources.Workers = deviceZone(), cmp.Or(int(s.threads), min(runtime.GOMAXPROCS(0), mostThreads))
	return job, s.chooseFormat(&job.Recipe.Output, output)
}

func likeFile(g *guard, path string, r recipe.Recipe) (recipe.Recipe, error) {
	earlier, err := openInput(path)
	if err != nil {
		return r, err
	}
	defer earlier.close()
	g.protect(earlier.opened, "the earlier file "+path)
	return core.Like(context.Background(), earlier.Input, r)
}

func readConfig(g *guard, path string) (core.Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return core.Config{}, cannot("read "+path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		g.protect(info, "the configuration "+path)
	}
	// A resource may be larger than a configuration, whose limit the engine applies.
	const most = table.MaxRecordBytes
	text, err := io.ReadAll(io.LimitReader(file, most+1))
	if len(text) > most {
		err = &table.Problem{Kind: table.Limit, File: path, Message: "it is too large for a configuration or its resource", Remedy: "name data as an input, without --config"}
	}
	return core.Config{Name: path, Text: text}, cannot("read "+path, err)
}

// foreignExtensions promise a file that Rowmill cannot write.
var foreignExtensions = strings.Fields(".xls .xlsb .xlsm .ods .avro .orc .xml .pdf .zip .bz2 .xz")

func (s *settings) chooseFormat(o *recipe.Output, output place) error {
	if s.has("to") {
		return nil
	}
	extension := ""
	if output.kind != aFolder {
		_, extension = core.SplitName(strings.ToLower(output.path))
	}
	switch named := format.OutputByExtension(extension); {
	case named == nil && slices.Contains(foreignExtensions, extension):
		return usage("name a "+writtenExtensions()+" file, or give the format with --to", "Rowmill does not write %s files", extension)
	case named != nil && (o.Format == "" || core.Extension(named.Name) != core.Extension(o.Format)):
		if o.Format != "" && !s.has("out-delimiter") {
			o.Delimiter = "" // it belonged to the configuration's format
		}
		o.Format = named.Name
	case o.Format == "" && (s.has("time") || s.has("tags") || s.like != ""):
		o.Format = format.SeriesOutput().Name
	default:
		o.Format = outputOf(*o).Name
	}
	return nil
}

// outputOf returns the format of a valid Recipe's output.
func outputOf(o recipe.Output) *format.Format {
	f, _ := format.Output(o.Format)
	return f
}

// writtenExtensions lists the extensions of the output formats, as in ".csv, .tsv or .json".
func writtenExtensions() string {
	var all []string
	for _, f := range format.All() {
		if f.Write != nil && !slices.Contains(all, f.Extensions[0]) {
			all = append(all, f.Extensions[0])
		}
	}
	return strings.Join(all[:len(all)-1], ", ") + " or " + all[len(all)-1]
}

// blame makes wrong usage of a bad setting, unless a configuration gave it.
func (s *settings) blame(err error) error {
	problem := table.AsProblem(err, table.IO)
	if problem.Kind == table.BadSetting && !slices.Contains(s.configs, problem.File) && (len(s.configs) == 0 || s.has(problem.Setting)) {
		if strings.HasPrefix(problem.Message, problem.Setting+": ") {
			problem.Message = "--" + problem.Message
		}
		return usageError{problem}
	}
	return err
}
