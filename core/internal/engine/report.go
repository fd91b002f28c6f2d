package engine

import (
	"slices"

	"rowmill/core/internal/block"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Report accounts for a finished job. RowsRead is RowsWritten + RowsRejected.
type Report struct {
	// RecordsRead counts the input's records, filtered and rejected ones too. A
	// stage may make more rows of them, or fewer.
	RecordsRead  int64         `json:"recordsRead"`
	RowsRead     int64         `json:"rowsRead"`
	RowsWritten  int64         `json:"rowsWritten"`
	RowsRejected int64         `json:"rowsRejected"`
	Skipped      table.Skipped `json:"skipped"`
	BytesRead    int64         `json:"bytesRead"`
	BytesWritten int64         `json:"bytesWritten"`
	// Files lists the results: the converted ones, then the rejected rows.
	Files []File `json:"files"`
	// Guesses states what was decided without being told.
	Guesses []table.Guess `json:"guesses"`
	// Problems explains the first hundred rejected rows.
	Problems []*Problem `json:"problems"`
	// Recipe is what the first input was converted by.
	Recipe recipe.Recipe `json:"recipe"`
	// Resolved has the same for each input.
	Resolved []Resolved `json:"resolved"`
}

// Resolved is what one table of an input is converted by.
type Resolved struct {
	// Name is the Input's. Table is the table's, if its file can hold several.
	Name   string        `json:"name"`
	Table  string        `json:"table,omitzero"`
	Recipe recipe.Recipe `json:"recipe"`
	// Input is its index. Rejects is the name for its rejected rows, in a Report.
	Input   int    `json:"input,omitzero"`
	Rejects string `json:"rejects,omitzero"`
}

// File is one result.
type File struct {
	// Name is a safe file name, unique in the job.
	Name string `json:"name"`
	// Path is the temporary file in the Job's Folder, if it has one.
	Path string `json:"path,omitzero"`
	// Rejects says that it holds rejected rows.
	Rejects bool  `json:"rejects"`
	Rows    int64 `json:"rows"`
	Bytes   int64 `json:"bytes"`
	// Statement loads it into a database, once its path, with any ' doubled, takes the place of {path}.
	Statement string `json:"statement,omitzero"`
	// Input is the index of the Input that rejected rows came from, and Resolved
	// reads them again, as the Resolved of a new Input.
	Input    int            `json:"input,omitzero"`
	Resolved *recipe.Recipe `json:"resolved,omitzero"`
}

func (r *Report) add(result *block.Result) {
	r.RecordsRead += int64(result.Records)
	r.RowsWritten += int64(result.Written)
	r.RowsRejected += int64(result.Rejected)
	r.Skipped.Blank += int64(result.Blank)
	r.Skipped.Comments += int64(result.Comments)
	r.Skipped.Notes += int64(result.Notes)
	r.Skipped.Filtered += int64(result.Filtered)
	r.explain(result.Problems...)
}

func (r *Report) explain(problems ...*Problem) {
	r.Problems = append(r.Problems, problems[:min(len(problems), table.MaxProblems-len(r.Problems))]...)
}

// distinct drops repeated guesses, such as the same one for each input.
func distinct(guesses []table.Guess) []table.Guess {
	seen := map[table.Guess]bool{}
	return slices.DeleteFunc(slices.Clone(guesses), func(guess table.Guess) bool {
		repeated := seen[guess]
		seen[guess] = true
		return repeated
	})
}
