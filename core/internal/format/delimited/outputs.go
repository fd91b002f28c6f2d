package delimited

import (
	"cmp"
	"slices"

	"rowmill/core/internal/format"
	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// sheetRows is the height of a sheet in Excel.
const sheetRows = 1 << 20

var outputs = []*format.Format{
	{
		Name: "csv", Label: "CSV", Extensions: []string{".csv"}, MediaType: "text/csv", Default: true,
		Write: Style{}.writing(format.Writing{AppendRecord: AppendRecord}),
	},
	{
		Name: "tsv", Label: "TSV", Extensions: []string{".tsv", ".tab"}, MediaType: "text/tab-separated-values",
		Write: Style{Delimiter: "\t"}.writing(format.Writing{}),
	},
	{
		Name: "excel-csv", Label: "CSV for Excel", Extensions: []string{".csv"}, MediaType: "text/csv",
		Write: Style{Spreadsheet: true}.writing(format.Writing{MaxRows: sheetRows}),
	},
}

// writing completes the traits of an output in this Style, whose Delimiter is the Recipe's unless it has one.
func (s Style) writing(traits format.Writing) *format.Writing {
	traits.ReadAs = s.readAs
	writing := format.Text(traits, s.Spreadsheet, s.newWriter)
	check := writing.Check
	writing.Check = func(target format.Target) ([]table.Guess, error) {
		guesses, err := check(target)
		if s.Spreadsheet && slices.ContainsFunc(target.Header, func(name string) bool { return isFormula([]byte(name)) }) {
			guesses = append(guesses, guardedHeader)
		}
		return guesses, err
	}
	return writing
}

func (s Style) of(target format.Target) Style {
	out, usual := target.Recipe.Output, ","
	if out.Decimal == "comma" {
		usual = ";"
	}
	s.Delimiter, s.Header = cmp.Or(s.Delimiter, out.Delimiter, usual), target.Header
	return s
}

func (s Style) usesBackslashes(target format.Target) bool {
	return recipe.Is(target.Recipe.Output.BackslashText) && !s.Spreadsheet
}

func (s Style) newWriter(target format.Target) (writer table.Writer, err error) {
	if s.usesBackslashes(target) {
		writer, err = newBackslashWriter(s.of(target))
	} else {
		writer, err = NewWriter(s.of(target))
	}
	if err == nil && target.Recipe.Output.Decimal == "comma" {
		writer = withDecimalCommas(writer, target)
	}
	return writer, err
}

func (s Style) readAs(target format.Target) recipe.Input {
	in := recipe.Input{
		Format: "delimited", Encoding: cmp.Or(target.Recipe.Output.Encoding, "UTF-8"), Delimiter: new(s.of(target).Delimiter),
		Quote: new(`"`), Escape: new(""), Spaces: "keep", SkipLines: new(0), Header: new(target.Header != nil), AllRows: new(true),
	}
	if s.usesBackslashes(target) {
		in.Quote, in.Escape, in.BackslashText, in.BlankLines = new(""), nil, new(true), "keep"
	} else {
		in.Commons = &recipe.Commons{KeepBlankLines: true}
	}
	return in
}

// copies reports whether an output suits Reader.Rewrite.
func copies(out recipe.Output) bool {
	respelled := out.Decimal == "comma" || out.Zone != "" || recipe.Is(out.BackslashText)
	return (out.Format == "csv" || out.Format == "tsv") && out.Encoding == "" && !respelled
}
