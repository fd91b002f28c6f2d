package delimited

import (
	"cmp"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sheetRows is the height of a sheet in Excel.
const sheetRows = 1 << 20

var outputs = []*format.Format{
	{
		Name: "csv", Label: "CSV", Extensions: []string{".csv"}, MediaType: "text/csv", Default: true,
		Write: format.Text(format.Writing{AppendRecord: AppendRecord}, false, writerOf(Style{})),
	},
	{
		Name: "tsv", Label: "TSV", Extensions: []string{".tsv", ".tab"}, MediaType: "text/tab-separated-values",
		Write: format.Text(format.Writing{}, false, writerOf(Style{Delimiter: "\t"})),
	},
	{
		Name: "excel-csv", Label: "CSV for Excel", Extensions: []string{".csv"}, MediaType: "text/csv",
		Write: format.Text(format.Writing{MaxRows: sheetRows}, true, writerOf(Style{Spreadsheet: true})),
	},
}

// writerOf makes Writers of a Style, whose Delimiter is the Recipe's unless it has one.
func writerOf(fixed Style) func(format.Target) (table.Writer, error) {
	return func(target format.Target) (table.Writer, error) {
		style := fixed
		style.Delimiter, style.Header = cmp.Or(fixed.Delimiter, target.Recipe.Output.Delimiter, ","), target.Header
		return NewWriter(style)
	}
}

// copies reports whether an output suits Reader.Rewrite.
func copies(out recipe.Output) bool {
	return (out.Format == "csv" || out.Format == "tsv") && out.Encoding == ""
}
