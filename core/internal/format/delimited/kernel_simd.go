//go:build goexperiment.simd && (wasm || amd64)

package delimited

import (
	"simd/archsimd"
	"unicode/utf8"
)

type vector = archsimd.Uint8x16

func splat(b byte) vector                 { return archsimd.BroadcastUint8x16(b) }
func load(c cursor, pos int) vector       { return archsimd.LoadUint8x16Array(c.bytes16(pos)) }
func lanes(mask archsimd.Mask8x16) vector { return mask.ToInt8x16().ToBits() }

func swap(dst cursor, out int, src cursor, from, to int, old, flip byte) {
	if !hasVectors {
		swapPortable(dst, out, src, from, to, old, flip)
		return
	}
	for olds, flips := splat(old), splat(flip); from < to; from, out = from+16, out+16 {
		v := load(src, from)
		v.Xor(lanes(v.Equal(olds)).And(flips)).StoreArray(dst.bytes16(out))
	}
}

// plainlyValid reports that data[from:to] is UTF-8 made only of sequences that
// need no range check. It may say false of any text. rare is as screen's.
func plainlyValid(data []byte, from, to int) (valid, rare bool) {
	if !hasVectors || from < 2 || to+overrun > len(data) || data[from-1] >= 0xC0 || !utf8.RuneStart(data[from]) || !utf8.RuneStart(data[to]) {
		_, rare = screen(data, from, to)
		return false, rare
	}
	in, one, backslash := cursorOn(data), splat(1), splat('\\')
	c0, c1, e0, ed := splat(0xC0), splat(0xC1), splat(0xE0), splat(0xED)
	// Only the high bits of doubt count. Less these, a byte keeps its high bit if it is at least 0xC0, 0xE0 or 0xF0.
	twoBytes, threeBytes, fourBytes := splat(0x40), splat(0x60), splat(0x70)
	var doubt, most vector
	least := one
	for pos := from; pos <= to; pos += 16 {
		v := load(in, pos)
		follows := load(in, pos-1).SubSaturated(twoBytes).Or(load(in, pos-2).SubSaturated(threeBytes))
		continues := v.BitsToInt8().Less(c0.BitsToInt8())
		ranged := v.Or(one).Equal(c1).Or(v.Equal(e0)).Or(v.Equal(ed))
		doubt = doubt.Or(follows.Xor(lanes(continues))).Or(lanes(ranged))
		least, most = least.Min(v.Min(v.Xor(backslash))), most.Max(v)
	}
	return !anyBits(doubt.Or(most.SubSaturated(fourBytes)), highs), anyBits(least.Xor(one), ^uint64(0))
}

func anyBits(v vector, mask uint64) bool {
	halves := v.ReshapeToUint64s()
	return (halves.GetElem(0)|halves.GetElem(1))&mask != 0
}

// screen may also look at a few bytes past to.
func screen(data []byte, from, to int) (high, rare bool) {
	if !hasVectors || to+overrun > len(data) {
		return screenPortable(data, from, to)
	}
	in, backslash := cursorOn(data), splat('\\')
	var zero, seen, rares vector
	for pos := from; pos < to; pos += 32 {
		a, b := load(in, pos), load(in, pos+16)
		seen = seen.Or(a.Or(b))
		rares = rares.Or(lanes(a.Min(b).Equal(zero).Or(a.Equal(backslash)).Or(b.Equal(backslash))))
	}
	return anyBits(seen, highs), anyBits(rares, highs)
}
