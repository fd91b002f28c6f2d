package format

import (
	"context"
	"io"

	"rowmill/core/internal/storage"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Writing is how Batches become a format. Text makes one for a format of lines.
type Writing struct {
	// Binary says that the result is not for a terminal.
	Binary bool `json:"binary,omitzero"`
	// Typed says that text columns get the types that their values show.
	Typed bool `json:"typed,omitzero"`
	// Kinds says that it writes a Text cell by its JSON kind, if it has one.
	Kinds bool `json:"kinds,omitzero"`
	// Schema says that a file has one type for each column, so merged inputs must agree.
	Schema bool `json:"schema,omitzero"`
	// Series says that it orders rows by their tags and time, and so needs Roles.
	Series bool `json:"series,omitzero"`
	// MaxRows, unless zero, is the most rows of a file, its header among them. More go on in another.
	MaxRows int64 `json:"maxRows,omitzero"`

	// Check, if set, refuses a Target that cannot be written, and states what it will do unasked.
	Check      func(Target) ([]table.Guess, error) `json:"-"`
	NewEncoder func(Target) (Encoder, error)       `json:"-"`
	NewSink    func(Target, Site) (Sink, error)    `json:"-"`
	// Settled, if set, returns the Target's TsFile settings with all that the format chooses itself filled in.
	Settled func(Target) recipe.TsFile `json:"-"`
	// ReadAs, if set, returns the settings that read a result back with nothing guessed.
	ReadAs func(Target) recipe.Input `json:"-"`
	// NewRunner, if set, makes what runs the tasks that the Sink starts on its Site's Pool.
	NewRunner func(Target) (Runner, error) `json:"-"`
	// AppendRecord prints one record. The Default format has it, for rejected rows that have no text.
	AppendRecord func(dst []byte, cells []string) []byte `json:"-"`
}

// Target describes the Batches that are written. Of merged inputs, a Sink gets the first's.
type Target struct {
	// Recipe has what was decided filled in, and is not to be changed.
	Recipe *recipe.Recipe
	// Schema has the names as they are written, which may repeat.
	Schema table.Schema
	// Header is the row of names, or nil if none is wanted.
	Header []string
	// Name is the first input's file name, without folders. Table is the name of its table.
	Name, Table string
	// Paths has the keys that lead to each column from a nested object, by its name.
	Paths map[string][]string
	// Roles is set for a Series format.
	Roles *Roles
}

// Fragment is the encoded rows of one block.
type Fragment struct {
	Bytes []byte
	// Ends is where each row ends in Bytes. It reaches the Sink only if the Recipe splits the output.
	Ends []uint32
	// Rows counts the rows, and First is the id of the block's row 0. A row's id
	// is First plus Batch.First plus its index. Both are set for the Sink.
	Rows  int
	First int64
}

// Encoder makes Fragments, one after another. It is for one goroutine.
type Encoder interface {
	// Add takes the rows that are not dropped, and rejects those that the
	// format cannot hold. It keeps nothing of the Batch.
	Add(f *Fragment, b *table.Batch)
	// Flush ends the Fragment, and forgets its rows.
	Flush(f *Fragment) error
}

// Sink joins Fragments, in order, into files.
type Sink interface {
	// Add borrows the next Fragment, which may have no rows.
	Add(Fragment) error
	// Finish ends the last file, and makes one if there is none.
	Finish() error
	// Close frees what the Sink holds, finished or not.
	Close()
}

// Runner runs tasks of a Sink, each a pure function of its bytes.
type Runner interface {
	Run(dst, task []byte) ([]byte, error)
}

// Site is what the engine lends a Sink.
type Site struct {
	Context context.Context
	// Create starts the next file. Files are numbered if there are several,
	// which there may be only if the Recipe's SplitRows is set.
	Create  func() (Result, error)
	Pool    table.Pool
	Scratch *storage.Scratch
	// Memory is how many bytes of rows the Sink may hold.
	Memory int
	// Progress counts rows while finishing.
	Progress func(done, total int64)
	// Note adds to the Report.
	Note func(table.Guess)
	// Statement gives the last file the statement that loads it into a database.
	// ThisFile stands for its path, between single quotes.
	Statement func(text string)
	// Duplicate says, during Finish, that a row was left out for having the tags and time of another.
	Duplicate func(dropped, kept, time int64)
}

// ThisFile stands for a result's path in its statement.
const ThisFile = "{path}"

// Result is a file under way.
type Result interface {
	io.Writer
	// Finish says that the file is whole, with so many rows.
	Finish(rows int64) error
}
