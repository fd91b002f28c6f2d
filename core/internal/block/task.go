package block

import (
	"encoding/binary"
	"encoding/json/v2"
	"slices"

	"rowmill/core/internal/table"
)

// Task says what to do with a block's bytes.
type Task struct {
	// ForSink says that the bytes are a task of the output's Sink.
	ForSink bool `json:",omitzero"`
	// Guess says that the bytes were cut anywhere: the block starts at the
	// first record after their first character.
	Guess bool `json:",omitzero"`
	// Limit ends the block: it has the records that start before this offset.
	Limit int
	// Final says that the input ends with the bytes.
	Final bool `json:",omitzero"`
	// State is the reader's at the start.
	State uint8 `json:",omitzero"`
	// Placed says that Lines and Rows, the numbers of each before the block, are known.
	Placed bool  `json:",omitzero"`
	Lines  int64 `json:",omitzero"`
	Rows   int64 `json:",omitzero"`
	// Explain asks for the Problems of rejected rows.
	Explain bool `json:",omitzero"`
}

// Result is what became of a block. Its positions count from the block.
type Result struct {
	// Start and End bound the records that were read. Start is -1 if none was found.
	Start, End int
	State      uint8
	Lines      int
	// Paused says that the block was left at End, because its rows are so much
	// larger written than read.
	Paused bool `json:",omitzero"`
	// Records counts those that were read, blank ones aside. Rows counts the rows of
	// all Batches after the shape stages, which is how a Sink numbers them.
	Records, Rows                                int
	Written, Rejected, Filtered, Blank, Comments int
	Problems                                     []*table.Problem `json:",omitzero"`
	// Failure ends the job, if Start proves right.
	Failure *table.Problem `json:",omitzero"`

	// Notes counts the lines under the header that are no rows.
	Notes int `json:",omitzero"`
	// Turn is what the reader stopped for, at End.
	Turn  table.Turn `json:",omitzero"`
	Above int        `json:",omitzero"`
	// Unplaced says that the block has to be converted again, with its place.
	Unplaced bool `json:",omitzero"`
	// Undecided is the revision that the input is not all ASCII.
	Undecided bool `json:",omitzero"`
	// Surprised is the revision that a key, a type or a length is not as planned.
	Surprised bool      `json:",omitzero"`
	Findings  *Findings `json:",omitzero"`
	// NewNames lists the late columns that a survey met, in order.
	NewNames []string      `json:",omitzero"`
	Tallies  table.Tallies `json:",omitzero"`

	// Output is the bytes of the format.Fragment.
	Output []byte `json:"-"`
	// Rejects is the rejected records, as they were in the input.
	Rejects []byte `json:"-"`
	// Ends is where each row ends in Output, if the output may be split.
	Ends []uint32 `json:"-"`
}

func (r *Result) reset() {
	*r = Result{Output: r.Output[:0], Rejects: r.Rejects[:0], Ends: r.Ends[:0]}
}

// Pack returns the Result as bytes that start with its Output, and may share
// that memory: Output, Rejects, Ends and JSON, then the sizes of the first three.
func (r *Result) Pack() ([]byte, error) {
	summary, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	packed := append(r.Output, r.Rejects...) //nolint:gocritic // Output is large, and keeps its length
	for _, end := range r.Ends {
		packed = binary.LittleEndian.AppendUint32(packed, end)
	}
	packed = append(packed, summary...)
	for _, size := range []int{len(r.Output), len(r.Rejects), len(r.Ends)} {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(size))
	}
	r.Output = packed[:len(r.Output)]
	return packed, nil
}

// Unpack sets the Result from what Pack made, and takes over its memory.
func (r *Result) Unpack(packed []byte) error {
	r.reset()
	sizes := packed[len(packed)-12:]
	size := func(i int) int { return int(binary.LittleEndian.Uint32(sizes[4*i:])) }
	rest := packed[size(0) : len(packed)-len(sizes)]
	r.Output, r.Rejects, rest = packed[:size(0)], append(r.Rejects, rest[:size(1)]...), rest[size(1):]
	r.Ends = slices.Grow(r.Ends, size(2))
	for range size(2) {
		r.Ends, rest = append(r.Ends, binary.LittleEndian.Uint32(rest)), rest[4:]
	}
	return json.Unmarshal(rest, r)
}
