package format

import "rowmill/core/recipe"

// Found is what a format sees of series that lie inside a table's records.
type Found struct {
	// Shape brings the series out, and takes the place of the Recipe's. It is
	// set only for a Series output.
	Shape recipe.Shape
	// Time and Tags name columns of the table in that Shape. Further columns may
	// prove to be tags.
	Time string
	Tags []string
	// Zone is the offset that the file states for its times.
	Zone string
	// Inner says that the times lie in the exploded arrays, so an empty one gives no row.
	Inner bool
	// Offer is the same Shape for any other output, which gets it only if asked.
	Offer *Offer
}

// Offer is some settings that would give a better table.
type Offer struct {
	// Text says what they give, as in: A row for each element of "readings".
	Text string `json:"text"`
	// Flags are for Recipe.Set, in order. Recipe is the same, for recipe.Merge.
	Flags  []Flag        `json:"flags"`
	Recipe recipe.Recipe `json:"recipe"`
}

// Flag is a setting's name, without dashes, and its value.
type Flag struct {
	Flag  string `json:"flag"`
	Value string `json:"value"`
}

// LineDecoder is a Decoder whose tasks are lines of text. Its rejected records
// keep their own text and their lines.
type LineDecoder interface {
	Decoder
	// Record returns a record of the last Batch with its line end, and its line in the task, from 1.
	Record(index int) (text []byte, line int64)
	// Lines counts the lines of the task that have been passed.
	Lines() int
}
