package table

import (
	"slices"
	"strconv"
	"strings"
)

// Skipped counts what is neither written nor rejected.
type Skipped struct {
	Titles   int64 `json:"titles"` // lines above the header
	Comments int64 `json:"comments"`
	Blank    int64 `json:"blank"`
	Notes    int64 `json:"notes,omitzero"` // rows of units, repeated headers and footers
	Filtered int64 `json:"filtered"`       // rows that a filter or a stage left out
}

// Add adds other counts.
func (s *Skipped) Add(more Skipped) {
	s.Titles += more.Titles
	s.Comments += more.Comments
	s.Blank += more.Blank
	s.Notes += more.Notes
	s.Filtered += more.Filtered
}

// Tally counts how often something happened that the Report should mention. In
// its Text, Count stands for the number.
type Tally struct {
	Guess
	Times int64 `json:"times"`
}

// Count stands, in the Text of a Tally, for its total.
const Count = "{count}"

// Tallies has a Tally for each thing that happened, in the order of their first times.
type Tallies []Tally

// Add counts something. Past MaxProblems different things, new ones are not kept.
func (t *Tallies) Add(what Guess, times int64) {
	if i := slices.IndexFunc(*t, func(tally Tally) bool { return tally.Guess == what }); i >= 0 {
		(*t)[i].Times += times
	} else if times > 0 && len(*t) < MaxProblems {
		*t = append(*t, Tally{what, times})
	}
}

// Guesses words the totals.
func (t Tallies) Guesses() (guesses []Guess) {
	for _, tally := range t {
		tally.Text = strings.Replace(tally.Text, Count, strconv.FormatInt(tally.Times, 10), 1)
		guesses = append(guesses, tally.Guess)
	}
	return guesses
}
