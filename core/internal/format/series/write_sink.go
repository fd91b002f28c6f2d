package series

import (
	"bufio"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

func layoutOf(target format.Target) (*Layout, []table.Guess, error) {
	r := target.Roles
	source := Source{Schema: target.Schema, Time: r.Time, Tags: r.Tags, Text: r.Text, Precision: r.Precision, Name: target.Name}
	return NewLayout(source, target.Recipe.TsFile)
}

func check(target format.Target) ([]table.Guess, error) {
	_, guesses, err := layoutOf(target)
	for i, clause := range guesses {
		guesses[i].Text = strings.ToUpper(clause.Text[:1]) + clause.Text[1:] + "."
	}
	return guesses, err
}

func settled(target format.Target) recipe.TsFile {
	settings := target.Recipe.TsFile
	if layout, _, err := layoutOf(target); err == nil {
		settings.Model, settings.Table = layout.model, layout.root
	}
	return settings
}

// runEncoder makes a run of each block.
type runEncoder struct{ grouper *Grouper }

func newRunEncoder(target format.Target) (format.Encoder, error) {
	layout, _, err := layoutOf(target)
	if err != nil {
		return nil, err
	}
	return runEncoder{layout.NewGrouper()}, nil
}

func (e runEncoder) Add(_ *format.Fragment, b *table.Batch) { e.grouper.Add(b) }

func (e runEncoder) Flush(f *format.Fragment) error {
	f.Bytes = e.grouper.AppendRun(f.Bytes)
	return nil
}

func newRunner(target format.Target) (format.Runner, error) {
	layout, _, err := layoutOf(target)
	if err != nil {
		return nil, err
	}
	return layout.NewEncoder(), nil
}

// sink gathers the blocks' runs, and at the end orders and writes them.
type sink struct {
	site    format.Site
	builder *Builder
	rows    int64
	bytes   int
}

func newSink(target format.Target, site format.Site) (format.Sink, error) {
	layout, _, err := layoutOf(target)
	if err != nil {
		return nil, err
	}
	if len(layout.forms) == 0 {
		return nil, badLayout("tags", "use fewer tags, or add a column, as with --compute seen=true", "IoTDB loads no table unless it has a column that is neither the time nor a tag")
	}
	scratch := func() (File, error) { return site.Scratch.Create() }
	return &sink{site: site, builder: layout.NewBuilder(BuildOptions{Memory: site.Memory, Pool: site.Pool, Scratch: scratch, StartSmall: site.Scratch.BeatsNewMemory()})}, nil
}

func (s *sink) Add(f format.Fragment) error {
	s.rows, s.bytes = s.rows+int64(f.Rows), s.bytes+len(f.Bytes)
	return s.builder.Add(f.Bytes, f.First)
}

func (s *sink) Finish() error {
	file, err := s.site.Create()
	if err != nil {
		return err
	}
	buffered, written := bufio.NewWriterSize(file, min(s.bytes, 256<<10)), s.rows
	duplicate := func(dropped, kept, time int64) {
		written--
		s.site.Duplicate(dropped, kept, time)
	}
	if err := s.builder.Finish(s.site.Context, buffered, duplicate, func(done int64) { s.site.Progress(done, s.rows) }); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	for _, warning := range s.builder.Warnings() {
		s.site.Note(warning)
	}
	if err := file.Finish(written); err != nil {
		return err
	}
	s.site.Statement(s.builder.layout.statement())
	return nil
}

func (s *sink) Close() {
	if s.builder != nil {
		s.builder.Close()
		s.builder = nil
	}
}
