package engine

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"rowmill/core/internal/block"
	"rowmill/core/internal/charset"
	"rowmill/core/internal/format"
	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
	"rowmill/core/internal/table/parse"
	"rowmill/core/recipe"
)

// headBytes is how much of an input is looked at before it is converted.
const headBytes = 256 << 10

// input is one table of one of the Job's Inputs.
type input struct {
	index int // in the Job's Inputs
	name  string
	path  string
	// member is its path in an archive of several files, or "".
	member string
	size   int64 // zero for a stream
	read   int64 // the most that has been read of it

	source  storage.Source
	direct  *storage.Random // the source, if it is the Input itself
	stream  *storage.Stream // the source, if it spools for a replay
	packed  *counter        // counts the compressed bytes read, if it is compressed
	closers []io.Closer

	reading *format.Reading
	// table is opened, or the part of it that the Recipe selects.
	opened, table *format.Table
	// settings has what was stated and what was detected.
	settings recipe.Input
	// values is the Job's, over those that the input was resolved with.
	values  recipe.Values
	guesses []table.Guess
	codec   *charset.Codec // of a text; nil while all has been ASCII
	start   position
	// columns and labels are the table's, and then any late ones.
	columns table.Schema
	labels  []string
	// rejectsHead starts a file of rejected rows.
	rejectsHead []byte

	section
	shaping    reshaped
	plan       *block.Plan
	needsLines bool
	firstRow   int64 // the id in the job of its first row
}

// openAll makes the job's inputs of its Inputs.
func (j *job) openAll() error {
	groups := j.groupInputs()
	for i, given := range j.Inputs {
		var err error
		if group, grouped := groups[i]; !grouped {
			err = j.openContainer(j.add(i))
		} else if group.members[0] == i {
			err = j.openGroup(group)
		}
		if err != nil {
			return inFile(err, given.Name)
		}
		if len(j.Inputs) > 1 && len(j.inputs) > 0 {
			j.inputs[len(j.inputs)-1].rest()
		}
	}
	return nil
}

// add makes an input of one of the Job's Inputs.
func (j *job) add(index int) *input {
	in := j.newInput(index)
	j.inputs = append(j.inputs, in)
	return in
}

func (j *job) newInput(index int) *input {
	given := j.Inputs[index]
	in := &input{index: index, name: given.Name, path: cmp.Or(given.Path, given.Name), settings: j.Recipe.Input, values: j.Recipe.Values}
	if given.Resolved != nil {
		merged := recipe.Merge(*given.Resolved, recipe.Recipe{Input: in.settings, Values: in.values})
		in.settings, in.values = merged.Input, merged.Values
		in.settings.Encoding = cmp.Or(given.Resolved.Input.Encoding, in.settings.Encoding) // it is known only to whoever mended the rows
		in.guesses = []table.Guess{{Text: "These rows were rejected by an earlier job, and are read as it read the others."}}
	}
	if given.At != nil {
		in.direct = &storage.Random{At: given.At, Size: given.Size}
		in.source, in.size = in.direct, given.Size
	} else {
		in.stream = storage.NewStream(given.Stream, j.scratch)
		in.source = in.stream
	}
	in.closers = append(in.closers, in.source)
	return in
}

// openContent opens an input that is in no container, given its first bytes.
func (j *job) openContent(in *input, head []byte, final bool) error {
	binary, err := recognise(in.settings.Format, true, head, final)
	if err != nil {
		return err
	}
	asText := in.settings.Format != "" || in.settings.Delimiter != nil || j.Recipe.Converter != nil
	if binary != nil && binary.Read.Textual && asText && in.settings.Format != binary.Name {
		binary = nil
	}
	if len(head) == 0 && in.settings.Format == "" {
		binary = binaryByExtension(in.name)
	}
	if binary == nil {
		return j.openText(in, head, final)
	}
	file, err := j.asFile(in, in)
	if err != nil {
		return err
	}
	return j.openBinary(in, binary, []format.File{file})
}

// binaryByExtension returns the binary format that a name promises, or nil.
func binaryByExtension(name string) *format.Format {
	_, extension := table.SplitName(name)
	for _, f := range format.All() {
		if f.Read != nil && f.Read.Binary && slices.Contains(f.Extensions, strings.ToLower(extension)) {
			return f
		}
	}
	return nil
}

// recognise returns the binary format, or else the text format, that is stated
// or that an input starts as. A binary signature beats a stated text format.
func recognise(stated string, binary bool, head []byte, whole bool) (*format.Format, error) {
	named, err := format.Input(stated)
	if err != nil || stated != "" && named.Read.Binary == binary {
		return named, err
	}
	for _, f := range format.All() {
		if f.Read == nil || f.Read.Binary != binary || f.Read.Recognise == nil {
			continue
		}
		if is, err := f.Read.Recognise(head, whole); is || err != nil {
			return f, err
		}
	}
	if binary {
		return nil, nil
	}
	return named, nil
}

// options returns what a format is told when it opens an input.
func (j *job) options(in *input, f *format.Format) (o format.Options, err error) {
	o = format.Options{Name: in.name, Input: in.settings, Recipe: &j.Recipe, MaxRecord: j.Resources.RecordBytes, Scratch: j.scratch, Preview: j.glance}
	o.Input.Format = f.Name
	if converter := j.Recipe.Converter; converter != nil {
		o.ColumnsUsed = block.ColumnsUsed(converter)
	}
	if zone := cmp.Or(j.Recipe.Values.Zone, j.Zone); zone != "" && f.Read.Binary {
		o.Zone, err = parse.LoadZone(zone)
	}
	return o, err
}

// adopt makes the input one of an open table.
func (in *input) adopt(f *format.Format, t *format.Table) {
	in.reading, in.opened, in.table, in.settings = f.Read, t, t, t.Settings
	in.columns, in.labels, in.start.lines = t.Columns, t.Labels, t.Lines
	in.guesses = append(in.guesses, t.Guesses...)
}

// rest frees what a compressed file holds while it is read, since a job may have thousands.
func (in *input) rest() {
	for _, source := range in.closers {
		if stream, ok := source.(*storage.Stream); ok {
			stream.Rest()
		}
	}
}

func (in *input) close() {
	if in.opened != nil && in.opened.Close != nil {
		in.opened.Close()
	}
	for _, closer := range in.closers {
		closer.Close()
	}
	in.closers = nil
}

// progress converts an offset in the text to bytes of the Input.
func (in *input) progress(offset int64) int64 {
	if in.packed != nil {
		return in.packed.count
	}
	return offset
}

// describe names the input in a sentence.
func (in *input) describe() string {
	if in.name == "" {
		return "the input"
	}
	return table.BaseName(in.name)
}
