package container

import (
	"fmt"
	"io"

	"rowmill/core/internal/table"
)

// An input may inflate to freeBytes, and beyond that to maxRatio times its size.
// Tables shrink 3 to 30 times, and deflate reaches 1,032.
const (
	freeBytes = 256 << 20
	maxRatio  = 250
)

const unpackFirst = "if you trust it, unpack it and convert what is inside"

// Allowance bounds the inflation of one input, over all that is nested in it.
type Allowance struct {
	// Packed returns how many of the input's own bytes are known to exist.
	Packed   func() int64
	unpacked uint64
}

// Spend counts unpacked bytes, and refuses those past the limit.
func (a *Allowance) Spend(bytes uint64) error {
	a.unpacked += min(bytes, 1<<62)
	if a.unpacked <= freeBytes || a.unpacked/maxRatio <= uint64(a.Packed()) {
		return nil
	}
	return &table.Problem{
		Kind: table.Limit, Remedy: unpackFirst,
		Message: fmt.Sprintf("the file inflates past the limit, which is %d MB or else %d times its size", freeBytes>>20, maxRatio),
	}
}

// Meter returns what wraps each reading of one unpacked stream. Bytes that are
// read again are spent only once.
func (a *Allowance) Meter() func(unpacked io.Reader) io.Reader {
	spent := new(uint64)
	return func(unpacked io.Reader) io.Reader { return &metered{Reader: unpacked, allowance: a, spent: spent} }
}

type metered struct {
	io.Reader
	allowance *Allowance
	read      uint64
	spent     *uint64
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.read += uint64(n)
	fresh := m.read - min(m.read, *m.spent)
	*m.spent += fresh
	if refusal := m.allowance.Spend(fresh); refusal != nil {
		return 0, refusal
	}
	return n, err
}
