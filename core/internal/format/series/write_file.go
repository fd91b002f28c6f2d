package series

import (
	"fmt"
	"io"
	"regexp"
	"strconv"

	"rowmill/core/internal/table"
	"rowmill/core/tsfile"
)

// fileWriter is a Writer for a Layout, which knows what the Report should say of its file.
type fileWriter struct {
	*tsfile.Writer
	layout *Layout
	// renamed is the first device that has a level in place of a reserved one.
	renamed string
}

var renamedLevel = regexp.MustCompile(`\.(?i:` + reservedLevels + `)_+(\.|$)`)

func (l *Layout) newFileWriter(w io.Writer, options tsfile.Options) *fileWriter {
	out := &fileWriter{layout: l}
	options.Properties = l.properties()
	if l.model != modelTable {
		options.OnDevice = func(path []byte) {
			if out.renamed == "" && renamedLevel.Match(path) {
				out.renamed = string(path)
			}
		}
	}
	out.Writer = tsfile.NewWriter(w, &options)
	return out
}

// warnings says, after Close, what other programs need, or may get wrong.
func (w *fileWriter) warnings() []table.Guess {
	first, last := w.Times()
	notes := w.layout.precisionNeeded(timeSpan{first, last})
	if w.renamed != "" {
		notes = append(notes, table.Guess{Setting: "model", Text: fmt.Sprintf("IoTDB has no level of a path named root, time or timestamp, so such a level gets an underscore, as in %s.", w.renamed)})
	}
	if field := w.LateField(); field != "" {
		notes = append(notes, table.Guess{Setting: "model", Text: "A device has a long stretch of rows without the field " + strconv.Quote(field) +
			". Apache's Java table query returns nulls for that field if it starts in the stretch; Python and Rowmill return the values."})
	}
	return notes
}
