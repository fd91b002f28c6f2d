package table

import "bytes"

// Block is a stretch of UTF-8 input that starts at a record, and the place of
// a Reader in it. Data may be cut anywhere, and may hold invalid UTF-8, which
// rejects the record that it is in.
type Block struct {
	// Data is never changed. A Reader may append unescaped text to a copy of
	// the slice, so its spare capacity belongs to the Reader.
	Data []byte
	// Limit ends the Block: records that start before it are read, to their ends.
	Limit int
	// Final says that the input ends where Data does.
	Final bool
	// MaxRecord is the length in bytes past which a record is refused.
	MaxRecord int
	// Explain asks for a Problem with each Fault.
	Explain bool

	// Used is where the next record starts. If it stays below Limit, that
	// record needs more Data.
	Used int
	// State is what a Reader must know, beyond Used, to go on from there.
	// Zero is the state between two records of the table.
	State uint8
	// Lines is CountLines(Data[:Used]).
	Lines int
	// Blank, Comments and Notes count lines that hold no record. Notes are
	// such as a repeated header or a footer.
	Blank, Comments, Notes int
	// Turn, once set, ends the Block at Used.
	Turn Turn
	// Above counts the lines from there to a NewHeader, which are its preamble.
	Above int
	// Faults lists the records that could not become rows, in order.
	Faults []Fault
	// NewNames lists columns that the Reader was not told of. They follow the
	// known columns in each Batch from the one where they first appear.
	NewNames []string
}

// Turn is a record that a Reader cannot read by its settings.
type Turn uint8

// The kinds of Turn.
const (
	NewHeader  Turn = iota + 1 // it names other columns
	NewEscapes                 // it depends on a setting that is still unset
)

// Fault is a rejected record of a Block.
type Fault struct {
	Record  Span
	At      int      // the offset in Data whose line the Problem names
	Problem *Problem // nil unless Explain was set
}

// MaxProblems is how many rejected rows a Report explains.
const MaxProblems = 100

// Reject records a Fault, and calls explain only if its Problem will be shown.
func (b *Block) Reject(start, end, at int, explain func() *Problem) {
	fault := Fault{Record: Span{uint32(start), uint32(end)}, At: at}
	if b.Explain && len(b.Faults) < MaxProblems {
		fault.Problem = explain()
	}
	b.Faults = append(b.Faults, fault)
}

// Reader splits Blocks into Batches. Its result for a record depends only on
// the bytes from that record's start, never on where Blocks were cut.
type Reader interface {
	// Resync guesses the first offset above 0 at which a record starts, in
	// data that was cut anywhere, or returns -1. A wrong guess costs only time.
	Resync(data []byte) int
	// Reset starts on a Block.
	Reset(block *Block)
	// Next sets the Batch's Rows, Columns and Records from the next records.
	// It returns false when it has made no row and can go no further. An error
	// is a *Problem that ends the job; its Line counts from 1 in the Block.
	Next(batch *Batch) (bool, error)
}

// CountLines counts line ends: LF, CRLF and a lone CR. A CR that ends data
// counts, so data must not be cut inside a CRLF.
func CountLines(data []byte) int {
	lines := bytes.Count(data, []byte{'\n'})
	for {
		cr := bytes.IndexByte(data, '\r')
		if cr < 0 {
			return lines
		}
		data = data[cr+1:]
		if len(data) == 0 || data[0] != '\n' {
			lines++
		}
	}
}
