package delimited

import (
	"slices"

	"rowmill/core/internal/format"
)

// Formats are the ways to read and write delimited text.
var Formats = slices.Concat(inputs, outputs)

var inputs = []*format.Format{
	{
		Name: "delimited", Label: "Delimited text", Extensions: []string{".csv", ".tsv", ".tab", ".txt"}, MediaType: "text/csv", Default: true,
		Read: &format.Reading{Grid: true, Whole: true, OpenText: open, NewReader: newReaderFor, Copies: copies},
	},
	{
		Name: "lines", Label: "A record on each line", Extensions: []string{".txt"}, MediaType: "text/plain",
		Read: &format.Reading{Whole: true, OpenText: open, NewReader: newReaderFor},
	},
}
