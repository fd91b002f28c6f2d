package format

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"time"

	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Reading is how a format becomes Batches. A text format has OpenText and
// NewReader, and a binary one has Open and NewDecoder.
type Reading struct {
	// Binary says that the file is read through a Scan, not cut into ranges of text.
	Binary bool `json:"binary,omitzero"`
	// Typed says that the file states its columns' types, so its text stays text.
	Typed bool `json:"typed,omitzero"`
	// Kinds says that Text cells come with JSON's kinds, in Column.Literal.
	Kinds bool `json:"kinds,omitzero"`
	// Keyed says that any record may bring a new column.
	Keyed bool `json:"keyed,omitzero"`
	// Grid says that cells have positions, and that an empty one has no value.
	Grid bool `json:"grid,omitzero"`
	// Tables says that a file may hold several tables.
	Tables bool `json:"tables,omitzero"`
	// Series says that its tables have Roles, and that --where, --since and --until select from them.
	Series bool `json:"series,omitzero"`
	// Textual says that a Binary format is recognised by its grammar alone, so that settings for text beat it.
	Textual bool `json:"-"`
	// Whole says that a record has a text, the $0 of expressions.
	Whole bool `json:"-"`

	// Recognise looks at the start of an input, which whole says is all of it:
	// at its bytes for a Binary format, and else at its text. An error refuses
	// the input, such as one of a related kind that is not read.
	Recognise func(head []byte, whole bool) (bool, error) `json:"-"`
	// Group, if set, finds the inputs that are read together, by their names.
	// Open then gets each group, whatever its files start with.
	Group func(names []string) [][]int `json:"-"`
	// Companions, if set, returns the paths of files that belong to an input if they exist.
	Companions func(path string) []string `json:"-"`

	// OpenText finds the table at the start of a text, or returns ErrShort.
	OpenText  func(head []byte, whole bool, o Options) (*Table, error) `json:"-"`
	NewReader func(Setup) (table.Reader, error)                        `json:"-"`
	// Copies, if set, reports whether its Reader is likely to be a Rewriter for an output.
	Copies func(recipe.Output) bool `json:"-"`

	// Open returns the tables that Options choose, and at least one. It gets
	// one file, unless Group made more.
	Open       func(files []File, o Options) ([]*Table, error) `json:"-"`
	NewDecoder func(Setup) (Decoder, error)                    `json:"-"`
}

// ErrShort says that the head of a text must be longer.
var ErrShort = errors.New("the head is too short")

// File is a binary input. A stream has been spooled.
type File struct {
	Name string
	At   io.ReaderAt
	Size int64
}

// Options is what a job says about opening an input.
type Options struct {
	Name string
	// Input has the stated settings, with the format's name and any encoding that is known.
	Input recipe.Input
	// Recipe is the job's, and is not to be changed.
	Recipe *recipe.Recipe
	// ColumnsUsed is the highest n of any $n that the Recipe's converter needs.
	ColumnsUsed int
	// Zone is that of times that name none, or nil.
	Zone *time.Location
	// Preview says that only the first rows will be read.
	Preview   bool
	MaxRecord int
	Scratch   *storage.Scratch
}

// Table is an open table of an input.
type Table struct {
	// Name tells it from the others in its file.
	Name string
	// Settings has what was stated and what was detected.
	Settings recipe.Input
	Guesses  []table.Guess
	// Columns have unique names. Labels are their names as the file has them,
	// or nil if it has none. Units are nil, or one for each column.
	Columns table.Schema
	Labels  []string
	Units   []string
	// Preamble is the lines above the header, for what they say of the table.
	Preamble []string
	// Skipped counts what lies above the first row.
	Skipped table.Skipped
	// Roles is set if the file says which columns are the time and the tags.
	Roles *Roles
	// Found is the series that lie inside the records.
	Found Found
	// Layout is the format's own plain data, which comes back in a Setup.
	Layout jsontext.Value

	// Start is the offset of a text's first record in its head. The head from
	// HeaderStart up to there also starts a file of rejected rows.
	HeaderStart, Start int
	// End is the offset in the head at which another header starts, or zero.
	End int
	// RejectsExtension is that of a file of rejected records, if the input's name has none.
	RejectsExtension string
	// RejectsSettings, if set, reads a file of rejected records where Settings would not.
	RejectsSettings *recipe.Input

	// Lines is how many come before a binary table's first record.
	Lines int64
	// Scan starts on a binary table's rows. It may be called again and again.
	Scan func() (Scan, error)
	// Select, if set, returns the table with at least the columns of these names.
	Select func(names []string) (*Table, error)
	// Describe, if set, sums up the file as plain data.
	Describe func() (any, error)
	// Search, if set, lists as plain data the first devices whose tags hold every word of a text.
	Search func(words string) (any, error)
	// Like, if set, returns the settings that write another table like this one.
	Like func() recipe.Recipe
	// Close, if set, frees what the table holds. It may be called more than once.
	Close func()
}

// Roles says how a table's columns make series. Its numbers are indexes of columns.
type Roles struct {
	Time int
	// Tags is in the order of the tags, with -1 for a constant.
	Tags []int
	// Text marks the text columns that are stored as TEXT rather than STRING.
	Text []bool
	// Precision is the unit of the times.
	Precision table.Unit
	// Tree says that the one tag is a device's path.
	Tree bool
}

// Scan hands out a binary table in tasks, which any core decodes.
type Scan interface {
	// Next appends a task worth about a megabyte of text. After the last it returns io.EOF.
	Next(dst []byte) (task []byte, err error)
	// Progress is about how many bytes of the file have been dealt with.
	Progress() int64
}

// Setup is what a Reader or a Decoder is made from.
type Setup struct {
	// Recipe's Input is the Table's Settings.
	Recipe *recipe.Recipe
	// Columns are the Table's, and then the late ones of a Keyed format.
	Columns table.Schema
	Layout  jsontext.Value
	// Closed says that other columns than these do not matter.
	Closed bool
	// Whole asks for each record's text. Ragged lets records differ in width.
	// OneLine says that each line is a record.
	Whole, Ragged, OneLine bool
}

// Decoder turns the tasks of a Scan into Batches.
type Decoder interface {
	// Reset starts on a task, which it borrows until Next returns false.
	Reset(task []byte)
	// Next sets the Batch's Rows and Columns, and may reject rows. It returns
	// false after the task's last row. An error ends the job.
	Next(b *table.Batch) (bool, error)
}

// KeyedDecoder is the Decoder of a Keyed format.
type KeyedDecoder interface {
	Decoder
	// NewNames is as a table.Block's, for the task under way.
	NewNames() []string
}

// Surveyor is a Reader that finds its Block's NewNames faster than Next does.
type Surveyor interface{ Survey() error }

// Rewriter is a Reader that can print records without making Batches of them.
type Rewriter interface {
	// RewriteFor prepares to print as a Writer would, if that is possible.
	RewriteFor(table.Writer)
	// Rewrite appends the records that it can, and counts them. Next reads on from there.
	Rewrite(dst []byte) ([]byte, int)
}
