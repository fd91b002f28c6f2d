package delimited

import (
	"bytes"
	"strings"

	"rowmill/core/internal/table"
)

// backslashWriter prints the text that PostgreSQL's COPY, MySQL's LOAD DATA and
// ClickHouse's TabSeparated read: no quotes, escapes in their place, and \N for null.
type backslashWriter struct {
	delimiter byte
	header    []string
	cell      []byte
}

func newBackslashWriter(style Style) (table.Writer, error) {
	// After a backslash, a letter, a digit or a full stop means something else.
	if d := style.Delimiter; len(d) != 1 || d[0] > ' ' && !strings.ContainsAny(d, ",;|:#~^!@$%&*+-/=") || d == "\r" || d == "\n" {
		problem := table.Errorf(table.BadSetting, "backslash text cannot have %q for its delimiter", d)
		problem.Setting, problem.Remedy = "out-delimiter", "use a tab, a comma or a pipe"
		return nil, problem
	}
	return &backslashWriter{delimiter: style.Delimiter[0], header: style.Header}, nil
}

func (w *backslashWriter) AppendHead(dst []byte) []byte {
	for _, name := range w.header {
		dst = append(w.appendEscaped(dst, []byte(name)), w.delimiter)
	}
	if len(w.header) > 0 {
		dst[len(dst)-1] = '\n'
	}
	return dst
}

func (w *backslashWriter) Joiner() int { return 0 }

func (w *backslashWriter) AppendTail(dst []byte, _ int64) []byte { return dst }

func (w *backslashWriter) AppendRows(dst []byte, ends []uint32, b *table.Batch) ([]byte, []uint32) {
	for row := range b.Rows {
		if b.IsDropped(row) {
			continue
		}
		for i := range b.Columns {
			if i > 0 {
				dst = append(dst, w.delimiter)
			}
			if column := &b.Columns[i]; column.IsNull(row) {
				dst = append(dst, `\N`...)
			} else {
				w.cell = column.AppendCell(w.cell[:0], row)
				dst = w.appendEscaped(dst, w.cell)
			}
		}
		dst = append(dst, '\n')
		ends = append(ends, uint32(len(dst)))
	}
	return dst, ends
}

func (w *backslashWriter) appendEscaped(dst, text []byte) []byte {
	for _, c := range text {
		if c >= ' ' && c != '\\' && c != w.delimiter {
			dst = append(dst, c)
		} else if at := bytes.IndexByte([]byte("\n\r\t\b\f\\"), c); at >= 0 {
			dst = append(dst, '\\', `nrtbf\`[at])
		} else if c == w.delimiter {
			dst = append(dst, '\\', c)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
