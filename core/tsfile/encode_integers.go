package tsfile

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The encoders take a page's values as words of 32 or 64 bits: integers with
// their signs extended, or the bits of floats.

func appendPlain(dst []byte, words []int64, t Type) []byte {
	switch size := uint(t.Bits()); t {
	case Boolean:
		for _, v := range words {
			dst = append(dst, byte(v))
		}
	case Int32, Date:
		dst = appendVarints(dst, words)
	default:
		for _, v := range words {
			dst = appendWord(dst, v, size)
		}
	}
	return dst
}

func appendVarints(dst []byte, words []int64) []byte {
	for _, v := range words {
		dst = binary.AppendVarint(dst, v)
	}
	return dst
}

func appendZigzag(dst []byte, words []int64) []byte {
	start := len(dst)
	dst = appendVarints(dst, words)
	var buffer [2 * binary.MaxVarintLen32]byte
	head := binary.AppendUvarint(buffer[:0], uint64(len(dst)-start))
	head = binary.AppendUvarint(head, uint64(len(words)))
	dst = append(dst, head...)
	copy(dst[start+len(head):], dst[start:])
	copy(dst[start:], head)
	return dst
}

func appendTS2Diff(dst []byte, words []int64, size uint) []byte {
	var buffer [128]int64
	wrap := (64 - size) & 63
	for len(words) > 0 {
		first := words[0]
		deltas := buffer[:min(len(buffer), len(words)-1)]
		least, most, previous := int64(math.MaxInt64)>>wrap, int64(math.MinInt64), first
		for i, v := range words[1:][:len(deltas)] {
			delta := (v - previous) << wrap >> wrap
			deltas[i], previous = delta, v
			least, most = min(least, delta), max(most, delta)
		}
		width := bits.Len64(uint64(max(most, least) - least))
		dst = binary.BigEndian.AppendUint64(dst, uint64(len(deltas))<<32|uint64(width))
		dst = appendWord(appendWord(dst, least, size), first, size)
		dst = appendPacked(dst, deltas, least, uint(width))
		words = words[1+len(deltas):]
	}
	return dst
}

// appendRLE alternates between runs of one value and groups of eight packed ones.
func appendRLE(dst []byte, words []int64, size uint) []byte {
	all := int64(1)
	for _, v := range words {
		all |= v
	}
	width := min(uint(bits.Len64(uint64(all))), size)
	// A shorter run saves less than its header and the next group's cost.
	shortestRun := max(8, 48/int(width))
	// Java reads the value of a 64-bit run as big-endian, and C++ as little-endian.
	hasRuns := size == 32 || width <= 8
	start := len(dst)
	dst = append(dst, byte(width))
	packedFrom := 0
	for at := 0; hasRuns && at < len(words); {
		end := at + 1
		for end < len(words) && words[end] == words[at] {
			end++
		}
		if end-at < shortestRun {
			at += 8
			continue
		}
		dst = appendGroups(dst, words[packedFrom:at], width)
		dst = binary.AppendUvarint(dst, uint64(end-at)<<1)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(words[at]))[:len(dst)+int(width+7)/8]
		at, packedFrom = end, end
	}
	return insertLength(appendGroups(dst, words[packedFrom:], width), start)
}

func appendGroups(dst []byte, words []int64, width uint) []byte {
	const mostGroups = 63
	for len(words) > 0 {
		n := min(len(words), 8*mostGroups)
		groups := (n + 7) / 8
		dst = append(dst, byte(groups<<1|1), byte(n-8*(groups-1)))
		end := len(dst) + groups*int(width)
		dst = appendPacked(dst, words[:n], 0, width)
		dst = append(dst, make([]byte, end-len(dst))...)
		words = words[n:]
	}
	return dst
}

// dictionary numbers the distinct texts of a page.
type dictionary struct {
	numbers map[string]int64
	entries []byte
	indexes []int64
}

func (d *dictionary) append(dst []byte, c *Column, rows []int64) []byte {
	d.numbers, d.entries, d.indexes = map[string]int64{}, d.entries[:0], d.indexes[:0]
	for _, row := range rows {
		text := c.Bytes(int(row))
		number, known := d.numbers[string(text)]
		if !known {
			number = int64(len(d.numbers))
			d.numbers[string(text)] = number
			d.entries = appendVarString(d.entries, text)
		}
		d.indexes = append(d.indexes, number)
	}
	dst = append(binary.AppendVarint(dst, int64(len(d.numbers))), d.entries...)
	return appendRLE(dst, d.indexes, 32)
}
