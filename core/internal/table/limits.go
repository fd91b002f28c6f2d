package table

// The stated limits. Input past one gets a Problem of kind Limit.
const (
	MaxRecordBytes = 64 << 20
	MaxColumns     = 100_000
	MaxNesting     = 256
	MaxConfigBytes = 4 << 20
)
