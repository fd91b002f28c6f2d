package delimited

import (
	"bytes"
	"slices"
	"strings"

	"rowmill/core/internal/format"
	"rowmill/core/internal/regions"
)

// InfluxDB's annotated CSV has a first column that only names its annotations.
// Of those, this one gives the value of each column's empty cells.
const defaultAnnotation = "#default,"

// readAnnotations leaves out the annotations' column, and returns the Table's line of defaults.
func readAnnotations(t *format.Table, header []string) (defaults string) {
	annotated := len(header) > 2 && header[1] == "result" && header[2] == "table"
	for _, line := range t.Preamble {
		if strings.HasPrefix(line, defaultAnnotation) {
			defaults = line
		}
		annotated = annotated || defaults != "" || strings.HasPrefix(line, "#datatype,") || strings.HasPrefix(line, "#group,")
	}
	if !annotated || len(header) < 2 || header[0] != "" {
		return ""
	}
	if t.Settings.Names == nil {
		t.Settings.Names = append([]string{""}, t.Columns[1:].Names()...)
	}
	return defaults
}

// defaultsIn returns the cells of a line of defaults, by column.
func defaultsIn(line string, d Dialect) (values []string) {
	d.comments = nil
	for record := range Records(d, []byte(line), true) {
		values = make([]string, len(record.Fields))
		for i := 1; i < len(values); i++ {
			values[i] = string(record.Field(i))
		}
	}
	return values
}

// withOwnDefaults makes a new header of one that repeats under other defaults.
func (r *Reader) withOwnDefaults(gap regions.Gap) regions.Gap {
	if gap.Kind != regions.Repeat || r.layout.Defaults == "" {
		return gap
	}
	rows := r.ahead[gap.Start:gap.End]
	if slices.ContainsFunc(rows, func(row *regions.Row) bool { return string(bytes.TrimRight(row.Text, "\r\n")) == r.layout.Defaults }) {
		return gap
	}
	return regions.Gap{Kind: regions.NewHeader, Start: gap.Start, End: gap.Start + slices.IndexFunc(rows, r.layout.Body.Repeats)}
}
