package recipe

// Input says how bytes become rows.
type Input struct {
	// Format is "delimited", "lines" (each line is one record, for fixed-width
	// and composite converters), "json" or "tsfile".
	Format           string `json:"format,omitzero" flag:"from" takes:"INPUT-FORMAT" help:"The input's format"`
	Encoding         string `json:"encoding,omitzero" flag:"encoding" takes:"NAME" help:"The input's text encoding"`
	FallbackEncoding string `json:"fallbackEncoding,omitzero" flag:"fallback-encoding" takes:"NAME" help:"The encoding to assume when detection is unclear"`

	// Quote and Escape are one character each, and Delimiter may be several. An empty
	// Quote or Escape turns it off. An empty Delimiter makes each record one field.
	Delimiter *string `json:"delimiter,omitzero" flag:"delimiter" takes:"CHAR" help:"The characters between fields; none makes each record one field"`
	Quote     *string `json:"quote,omitzero" flag:"quote" takes:"CHAR" help:"The character around quoted fields, or none"`
	Escape    *string `json:"escape,omitzero" flag:"escape" takes:"CHAR" help:"The character that escapes the next one, or none"`
	// Escape, BackslashText and BareQuotes stay unset until a record depends on them.
	BackslashText *bool `json:"backslashText,omitzero" flag:"backslash-text" help:"Read backslashes as a database dumps them: line breaks, tabs and nulls"`
	BareQuotes    *bool `json:"bareQuotes,omitzero" flag:"bare-quotes" help:"Quotes inside a quoted value may be neither doubled nor escaped"`
	// Spaces is "keep"; "after-delimiter" for files that separate with ", ";
	// "trim" to drop them around each value; or "runs" when a run of spaces
	// is one delimiter and none at either end of a line.
	Spaces          string   `json:"spaces,omitzero" flag:"spaces" takes:"keep|after-delimiter|trim|runs" help:"Keep spaces, drop those after a delimiter or around a value, or take a run of them for one delimiter"`
	Border          *bool    `json:"border,omitzero" flag:"border" help:"A delimiter at the start of a line starts no column, as in a table that is drawn with bars"`
	Ruler           *string  `json:"ruler,omitzero" flag:"ruler" takes:"DASHES" help:"Cut each line into aligned columns where the runs of these dashes start"`
	LineEnd         string   `json:"lineEnd,omitzero" flag:"line-end" takes:"any|lf|crlf|cr" help:"What ends a record; naming one makes the others data"`
	SkipLines       *int     `json:"skipLines,omitzero" flag:"skip-lines" takes:"N" help:"How many lines precede the header or the first row"`
	CommentPrefixes []string `json:"commentPrefixes,omitzero" flag:"comment" takes:"A,B" adds:"true" help:"Skip lines that begin with any of these"`
	Header          *bool    `json:"header,omitzero" flag:"header" help:"The first row names the columns"`
	// HeaderRows counts the row of names too, and no blank line.
	HeaderRows int   `json:"headerRows,omitzero" flag:"header-rows" takes:"N" help:"How many rows the header has: the names, and units or the like under them"`
	RowNames   *bool `json:"rowNames,omitzero" flag:"row-names" help:"The header has no name for the first column, as R writes it"`
	// LastLine and FooterLines count physical lines. Under either, no footer is looked for.
	FooterLines *int   `json:"footerLines,omitzero" flag:"footer-lines" takes:"N" help:"How many lines follow the table's last row"`
	LastLine    int    `json:"lastLine,omitzero" flag:"last-line" takes:"N" help:"The line on which the table ends"`
	AllRows     *bool  `json:"allRows,omitzero" flag:"all-rows" help:"Read every line under the header as a row, also another header or a footer"`
	BlankLines  string `json:"blankLines,omitzero" flag:"blank-lines" takes:"keep|skip" help:"Whether a blank line between the values of a single column is an empty value"`
	// Names names the columns by position, in place of any header. A column
	// whose name is empty here is left out.
	Names []string `json:"names,omitzero" flag:"names" takes:"A,B" help:"Name the columns by position; an empty name leaves its column out"`
	Width int      `json:"width,omitzero" flag:"width" takes:"N" help:"The number of columns, where no header or names give it"`
	// Commons reads exactly as Apache Commons CSV does, and detects nothing.
	Commons *Commons `json:"commons,omitzero"`

	RecordsKey string `json:"recordsKey,omitzero" flag:"records-key" takes:"KEY" help:"The key of the JSON object whose array holds the records"`
	// Around gives JSON records the values that stood beside their array, once they are saved without it.
	Around map[string]string `json:"around,omitzero"`

	// Table, Where, Since and Until select from a TsFile. Where gives the
	// value of each named tag, or of "device". The times are inclusive.
	Table    string            `json:"table,omitzero" flag:"from-table" takes:"NAME" help:"The table to read from a TsFile"`
	Where    map[string]string `json:"where,omitzero" flag:"where" takes:"TAG=VALUE" help:"Read only a TsFile's devices that have this value of a tag, or of device"`
	Since    string            `json:"since,omitzero" flag:"since" takes:"TIME" help:"Read a TsFile from this time on"`
	Until    string            `json:"until,omitzero" flag:"until" takes:"TIME" help:"Read a TsFile up to and including this time"`
	TimeUnit string            `json:"timeUnit,omitzero" flag:"time-unit" takes:"s|ms|us|ns|raw" help:"The unit of a TsFile's stored times, which then print as instants; raw keeps the integers"`
}

// Commons holds what a Commons CSV format has beyond its characters. Under it
// records may differ in length, and an escape before r, n, t, b or f makes a
// control character.
type Commons struct {
	// KeepBlankLines reads a blank line as a record of one empty field.
	KeepBlankLines bool `json:"keepBlankLines,omitzero"`
	// Null is the text that stands for null.
	Null string `json:"null,omitzero"`
	// TrailingData adds text after a closing quote to the value.
	TrailingData bool `json:"trailingData,omitzero"`
	// QuoteAll quotes every value when a record is printed again as $0.
	QuoteAll bool `json:"quoteAll,omitzero"`
}
