package parquet

import (
	"encoding/binary"

	"rowmill/core/internal/format/columnar"
)

// appendHybrid appends values of a width in the RLE and bit-packing hybrid.
// Values are packed in eights, so a run starts only where such a group would.
func appendHybrid(dst []byte, values []int32, width int) []byte {
	const group = 8
	worthwhile, packedFrom := max(2*group, 64/width), 0
	for at := 0; at < len(values); {
		first, end := values[at], at+1
		for end < len(values) && values[end] == first {
			end++
		}
		if end-at < worthwhile {
			at += (end - at + group - 1) / group * group
			continue
		}
		dst = appendRun(appendPacked(dst, values[packedFrom:at], width), first, end-at, width)
		packedFrom, at = end, end
	}
	return appendPacked(dst, values[packedFrom:], width)
}

func appendRun(dst []byte, value int32, count, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(value))[:len(dst)+(width+7)/8]
}

// appendPacked pads the last group with zeros.
func appendPacked(dst []byte, values []int32, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	groups := (len(values) + 7) / 8
	dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
	end := len(dst) + groups*width
	packed, shift := columnar.Extend(&dst, groups*width+8), uint(width)&63
	var word uint64 // has the bits of the byte under way
	var at, held uint
	put := func(bits uint64, count uint) {
		word, held = word|bits<<(held&7), held+count
		binary.LittleEndian.PutUint64(packed[at:at+8:at+8], word)
		word, at, held = word>>(held&^7), at+held>>3, held&7
	}
	for ; len(values) >= 4 && width <= 16; values = values[4:] {
		put(((uint64(values[3])<<shift|uint64(values[2]))<<shift|uint64(values[1]))<<shift|uint64(values[0]), 4*shift)
	}
	for _, value := range values {
		put(uint64(value), shift)
	}
	clear(packed[at:])
	packed[at] = byte(word)
	return dst[:end]
}

// appendLevels appends the levels of so many entries, which are all the most if none are given.
func appendLevels(dst []byte, levels []int32, entries int, most int32) []byte {
	switch {
	case most == 0:
		return dst
	case len(levels) == 0:
		return appendRun(dst, most, entries, levelWidth(most))
	}
	return appendHybrid(dst, levels, levelWidth(most))
}
