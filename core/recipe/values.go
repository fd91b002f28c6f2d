package recipe

// Values says how text becomes typed values.
type Values struct {
	Null      []string `json:"null,omitzero" flag:"null" takes:"A,B" adds:"true" help:"Texts that, like the empty cell, are null in typed output"`
	Zone      string   `json:"zone,omitzero" flag:"zone" takes:"ZONE" help:"The IANA zone or the offset of times that name none"`
	DateOrder string   `json:"dateOrder,omitzero" flag:"date-order" takes:"dmy|mdy" help:"The order of day and month in dates that end in the year"`
	Decimal   string   `json:"decimal,omitzero" flag:"decimal" takes:"point|comma" help:"The decimal mark"`
	// Words says what a few words among numbers make of a TsFile column:
	// "null" drops the words, and "text" keeps the column as text.
	Words string `json:"words,omitzero" flag:"words" takes:"null|text" help:"Whether a few words among numbers become null in a TsFile, or make their column text"`
}
