package recipe

// Output says how rows become bytes.
type Output struct {
	Format        string `json:"format,omitzero" flag:"to" takes:"OUTPUT-FORMAT" help:"The output's format"`
	Delimiter     string `json:"delimiter,omitzero" flag:"out-delimiter" takes:"CHAR" help:"The character between output fields"`
	Encoding      string `json:"encoding,omitzero" flag:"out-encoding" takes:"NAME" help:"The output's text encoding"`
	Header        *bool  `json:"header,omitzero" flag:"out-header" help:"Write a header; the default if the columns have names"`
	TypedHeader   *bool  `json:"typedHeader,omitzero" flag:"typed-header" help:"Write GeoMesa's header, which has each attribute's type"`
	Zone          string `json:"zone,omitzero" flag:"out-zone" takes:"ZONE" help:"The IANA zone or the offset in which instants are shown; UTC by default"`
	Decimal       string `json:"decimal,omitzero" flag:"out-decimal" takes:"point|comma" help:"The decimal mark of delimited output; with a comma, semicolons separate the fields"`
	BackslashText *bool  `json:"backslashText,omitzero" flag:"out-backslash-text" help:"Write backslash escapes in place of quotes, as databases load them"`
	SplitRows     int64  `json:"splitRows,omitzero" flag:"split-rows" takes:"N" help:"Start a new numbered file after so many rows"`
}
