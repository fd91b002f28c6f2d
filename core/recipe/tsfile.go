package recipe

// TsFile says how rows become series.
type TsFile struct {
	// Model is "table", "tree" (aligned) or "tree-unaligned".
	Model    string `json:"model,omitzero" flag:"model" takes:"table|tree|tree-unaligned" help:"The TsFile's data model"`
	Table    string `json:"table,omitzero" flag:"table" takes:"NAME" help:"The TsFile table's name, or in the tree model the path above the tags"`
	Database string `json:"database,omitzero" flag:"database" takes:"NAME" help:"The database that a table's LOAD statement names"`
	// Time is the time column. If TimeOfDay names another, Time holds dates.
	Time        string `json:"time,omitzero" flag:"time" takes:"COLUMN" help:"The time column"`
	TimeOfDay   string `json:"timeOfDay,omitzero" flag:"time-of-day" takes:"COLUMN" help:"A column of times of day, when the time column holds dates"`
	TimePattern string `json:"timePattern,omitzero" flag:"time-pattern" takes:"PATTERN" help:"A Java date pattern for the time column"`
	Precision   string `json:"precision,omitzero" flag:"precision" takes:"ms|us|ns|s" help:"The unit of the times stored in a TsFile"`
	// Finer settles what is otherwise a question: "cut" and "round" drop the digits
	// that Precision cannot hold, and "keep" takes the precision that holds them.
	Finer string `json:"finer,omitzero" flag:"finer" takes:"cut|round|keep" help:"Whether digits finer than the precision are cut or rounded, and counted, or kept by a finer precision"`
	// Epoch says what numeric times count, which are scaled to Precision, or is
	// "raw" to store them as they are.
	Epoch string `json:"epoch,omitzero" flag:"epoch" takes:"s|ms|us|ns|min|h|d|s1904|calendar|spreadsheet|raw" help:"What a number in the time column counts: a unit since 1970, calendar digits as in 2024070100, a spreadsheet's days, or raw to store it as it is"`
	// Tags tell devices apart, in order. An empty list, unlike none, means no tags.
	Tags         []string          `json:"tags,omitzero" flag:"tags" takes:"A,B" help:"The columns that tell devices apart, in order; empty for none"`
	ConstantTags map[string]string `json:"constantTags,omitzero" flag:"constant-tag" takes:"NAME=VALUE" help:"The value of a tag that is not a column"`
	Duplicates   string            `json:"duplicates,omitzero" flag:"duplicates" takes:"first|last" help:"Which of two rows with equal tags and time stays"`
	Encodings    map[string]string `json:"encodings,omitzero" flag:"tsfile-encoding" takes:"COLUMN=ENCODING" help:"A column's encoding in a TsFile; the column * stands for all"`
	Compressions map[string]string `json:"compressions,omitzero" flag:"tsfile-compression" takes:"COLUMN=COMPRESSION" help:"A column's compression in a TsFile; the column * stands for all"`
	Compact      *bool             `json:"compact,omitzero" flag:"compact" help:"Pick the smallest exact encoding and compression for each series"`
	// Unchecked is for reading a file whose writer got the statistics wrong.
	Unchecked *bool `json:"unchecked,omitzero" flag:"unchecked" help:"Read a TsFile even where its values disagree with its statistics"`
}
