package recipe

// Values says how text becomes typed values.
type Values struct {
	Null      []string `json:"null,omitzero" flag:"null" takes:"A,B" adds:"true" help:"Texts that, like the empty cell, are null in typed output"`
	Zone      string   `json:"zone,omitzero" flag:"zone" takes:"ZONE" help:"The IANA zone or the offset of times that name none"`
	DateOrder string   `json:"dateOrder,omitzero" flag:"date-order" takes:"dmy|mdy" help:"The order of day and month in dates that end in the year"`
	Decimal   string   `json:"decimal,omitzero" flag:"decimal" takes:"point|comma" help:"The decimal mark"`
	Words     string   `json:"words,omitzero" flag:"words" takes:"null|text|split" help:"Whether a few words among numbers become null, make their column text, or go to a text column beside it"`
	// RepeatedHour is for the times whose rows' order does not tell.
	RepeatedHour string `json:"repeatedHour,omitzero" flag:"repeated-hour" takes:"earlier|later" help:"Which instant a time means in the hour that occurs twice when daylight saving ends"`
	// TimeParts completes TsFile.Time, which then holds the date or the year.
	TimeParts map[string]string `json:"timeParts,omitzero" flag:"time-part" takes:"PART=COLUMN" help:"A column that holds a part of the time: year, month, day, day-of-year, optional-clock, day-fraction, hour, hour-from-1, hhmm, hhmmss, minute, second, millisecond or am-pm"`
	Doubts    string            `json:"doubts,omitzero" flag:"doubts" takes:"ask|text" help:"Whether a column that reads two ways is a question, or stays text"`
	// Columns has what is decided about single columns, which beats the settings
	// above. A resolved Recipe has an entry for each column that has a type.
	Columns map[string]string `json:"columns,omitzero" flag:"read" takes:"COLUMN=DECISIONS" help:"How one column is read, as in 'flow=decimal:comma words:split'; the keys are type, decimal, date-order, zone, epoch and words"`
}

// HasAnswers reports whether the Recipe has a setting that, in a batch, is only
// for the files that need it. To tell which those are, the batch must be Shared.
func (r Recipe) HasAnswers() bool {
	return r.Values.Decimal != "" || r.Values.DateOrder != "" || r.TsFile.Epoch != ""
}
