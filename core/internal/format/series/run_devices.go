package series

import (
	"encoding/binary"
	"slices"

	"rowmill/core/internal/spill"
)

// A device's key is that of the number of its form if column names are paths, or
// else that of its tags. Devices lie in the file in the order of their keys.
const keyHashBytes = spill.KeyHashBytes

// formNumber is the index in forms of the device that has a key.
func (l *Layout) formNumber(key []byte) int {
	if !l.pathColumns {
		return 0
	}
	return int(binary.BigEndian.Uint32(key[keyHashBytes:]))
}

func (l *Layout) formOf(key []byte) *recordForm { return l.forms[l.formNumber(key)] }

func cutKeyText(key []byte) (text string, rest []byte) {
	joined, rest := spill.CutKeyText(make([]byte, 0, 64), key)
	return string(joined), rest
}

// resized returns a slice of n items of any value, in the same memory if it can.
func resized[T any](slice []T, n int) []T { return slices.Grow(slice[:0], n)[:n] }
