package delimited

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"rowmill/core/internal/table"
)

func tooLong(block *table.Block) error {
	return &table.Problem{
		Kind: table.Limit, Line: int64(block.Lines) + 1,
		Message: fmt.Sprintf("the record is longer than the limit of %d MB", block.MaxRecord>>20),
		Remedy:  "check the line ends and the encoding",
	}
}

// problemAt starts a Problem in a field of the scanner's record, counted from 0.
func (r *Reader) problemAt(field int, value []byte) *table.Problem {
	problem := &table.Problem{Kind: table.BadData, Column: field + 1, Value: table.Excerpt(value)}
	if field < r.width {
		problem.Field = r.layout.Schema[field].Name
	}
	return problem
}

func (r *Reader) explainBroken() *table.Problem {
	problem := r.problemAt(r.Width-1, bytes.TrimRight(r.input[r.Opened:r.End], "\r\n"))
	switch r.Kind {
	case Unclosed:
		problem.Message = "the quote that opens on line " + table.ThisLine + " never closes"
		problem.Remedy = "close the quote, and double any quote inside the value"
	case AfterQuote:
		problem.Message = "text follows a closing quote"
		problem.Remedy = "double the quotes inside the value, or turn quoting off with --quote none"
	case Cut:
		problem.Message = fmt.Sprintf("the row breaks off in field %d of %d", min(r.Width, r.width), r.width)
		problem.Remedy = "complete the row, or end its line if it is whole"
	default:
		problem.Message = "the input ends with the escape character"
		problem.Remedy = "double it or remove it"
	}
	return problem
}

func (r *Reader) explainEncoding() *table.Problem {
	field := 0
	for field < len(r.Fields)-1 && utf8.Valid(r.Field(field)) {
		field++
	}
	problem := r.problemAt(field, r.Field(field))
	problem.Message = fmt.Sprintf("%q has a byte that does not decode", problem.Value)
	problem.Remedy = "mend the byte, or name the file's encoding with --encoding"
	return problem
}

func (r *Reader) explainLong() *table.Problem {
	field := r.surplusAt()
	problem := r.problemAt(field, r.Field(field))
	problem.Message = fmt.Sprintf("the row has %d fields, but the table has %d columns", r.Width, r.width)
	problem.Remedy = fmt.Sprintf("quote any value that holds the delimiter, or widen the table with --width %d", r.Width)
	return problem
}
