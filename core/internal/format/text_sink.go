package format

import "rowmill/core/internal/table"

// Text completes the Writing of a format that prints each row by itself. Its
// results can be split and have any encoding; marked gives UTF-8 a byte-order mark too.
func Text(traits Writing, marked bool, newWriter func(Target) (table.Writer, error)) *Writing {
	open := func(target Target) (table.Writer, error) {
		writer, err := newWriter(target)
		if err != nil {
			return nil, err
		}
		if writer, err = zoned(writer, target); err != nil {
			return nil, err
		}
		return encoded(writer, target.Recipe.Output.Encoding, marked)
	}
	traits.Check = func(target Target) ([]table.Guess, error) {
		_, err := open(target)
		return nil, err
	}
	traits.NewEncoder = func(target Target) (Encoder, error) {
		writer, err := open(target)
		return TextEncoder{writer}, err
	}
	traits.NewSink = func(target Target, site Site) (Sink, error) {
		writer, err := open(target)
		return &textSink{site: site, writer: writer, splitRows: target.Recipe.Output.SplitRows}, err
	}
	return &traits
}

// TextEncoder is the Encoder of a Text format.
type TextEncoder struct{ Writer table.Writer }

// Add implements Encoder.
func (e TextEncoder) Add(f *Fragment, b *table.Batch) {
	f.Bytes, f.Ends = e.Writer.AppendRows(f.Bytes, f.Ends, b)
}

// Flush implements Encoder.
func (TextEncoder) Flush(*Fragment) error { return nil }

// textSink joins Fragments into one file, or into files of so many rows.
type textSink struct {
	site      Site
	writer    table.Writer
	splitRows int64
	file      Result
	rows      int64 // in file
}

func (s *textSink) Add(f Fragment) error {
	start := 0
	for row := 0; row < f.Rows; {
		if s.file == nil || s.rows == s.splitRows {
			if err := s.nextFile(); err != nil {
				return err
			}
			start += s.writer.Joiner()
		}
		rows, end := f.Rows-row, len(f.Bytes)
		if s.splitRows > 0 {
			rows = int(min(int64(rows), s.splitRows-s.rows))
			end = int(f.Ends[row+rows-1])
		}
		if _, err := s.file.Write(f.Bytes[start:end]); err != nil {
			return err
		}
		start, row, s.rows = end, row+rows, s.rows+int64(rows)
	}
	return nil
}

func (s *textSink) nextFile() (err error) {
	if s.file != nil {
		if err := s.Finish(); err != nil {
			return err
		}
	}
	s.rows = 0
	if s.file, err = s.site.Create(); err != nil {
		return err
	}
	_, err = s.file.Write(s.writer.AppendHead(nil))
	return err
}

func (s *textSink) Finish() error {
	if s.file == nil {
		if err := s.nextFile(); err != nil {
			return err
		}
	}
	if _, err := s.file.Write(s.writer.AppendTail(nil, s.rows)); err != nil {
		return err
	}
	return s.file.Finish(s.rows)
}

func (s *textSink) Close() {}
