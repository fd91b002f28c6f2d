package core

import (
	"rowmill/core/block"
	"rowmill/core/table"
)

// textOutput joins the blocks of a text format into one file, or into numbered
// files of so many rows.
type textOutput struct {
	results         *results
	stem, extension string
	writer          table.Writer
	splitRows       int64
	current         *result
	count           int
}

func newTextOutput(rs *results, stem string, plan *block.Plan) (*textOutput, error) {
	writer, err := block.NewWriter(plan)
	output := plan.Recipe.Output
	return &textOutput{results: rs, stem: stem, extension: Extension(output.Format), writer: writer, splitRows: output.SplitRows}, err
}

func (o *textOutput) add(converted *block.Result, _ int64) error {
	start := 0
	for row := 0; row < converted.Written; {
		if o.current == nil || o.current.Rows == o.splitRows {
			if err := o.next(); err != nil {
				return err
			}
			start += o.writer.Joiner()
		}
		rows, end := converted.Written-row, len(converted.Output)
		if o.splitRows > 0 {
			rows = int(min(int64(rows), o.splitRows-o.current.Rows))
			end = int(converted.Ends[row+rows-1])
		}
		if _, err := o.current.Write(converted.Output[start:end]); err != nil {
			return err
		}
		start, row, o.current.Rows = end, row+rows, o.current.Rows+int64(rows)
	}
	return nil
}

// next starts a file. Files are numbered only if there is more than one.
func (o *textOutput) next() (err error) {
	if o.current != nil {
		o.current.number = o.count
		err = o.finish()
	}
	if err == nil {
		o.current, err = o.results.create(o.stem, o.extension, false)
	}
	if err != nil {
		return err
	}
	if o.count++; o.count > 1 {
		o.current.number = o.count
	}
	_, err = o.current.Write(o.writer.AppendHead(nil))
	return err
}

func (o *textOutput) finish() error {
	if o.current == nil {
		if err := o.next(); err != nil {
			return err
		}
	}
	if _, err := o.current.Write(o.writer.AppendTail(nil, o.current.Rows)); err != nil {
		return err
	}
	return o.current.finish()
}

func (o *textOutput) close() {}
