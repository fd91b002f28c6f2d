//go:build goexperiment.simd && wasm

package delimited

import (
	"simd/archsimd"
	"unicode/utf8"
)

type vector = archsimd.Uint8x16

func splat(b byte) vector                 { return archsimd.BroadcastUint8x16(b) }
func load(c cursor, pos int) vector       { return archsimd.LoadUint8x16Array(c.bytes16(pos)) }
func lanes(mask archsimd.Mask8x16) vector { return mask.ToInt8x16().ToBits() }

// interleave orders the transposed bytes as two 64-bit masks.
var interleave = [16]int8{0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15}

// classify has no movemask to use. It stacks eight comparisons as the bits of
// one vector, and transposes each half as an 8 by 8 matrix of bits.
func classify(dst []mark, src []byte, a alphabet) {
	in := cursorOn(src[:len(dst)*64])
	delim, quote, watch, lf, cr := splat(a.delim), splat(a.quote), splat(a.watch), splat('\n'), splat('\r')
	for i := range dst {
		// Each step doubles the bits so far and adds one, since a match is -1.
		v := load(in, i*64+48)
		delims := lanes(v.Equal(delim))
		events := lanes(v.Equal(quote).Or(v.Equal(watch)).Or(v.Equal(lf)).Or(v.Equal(cr)))
		v = load(in, i*64+32)
		delims = delims.Add(delims).Add(lanes(v.Equal(delim)))
		events = events.Add(events).Add(lanes(v.Equal(quote).Or(v.Equal(watch)).Or(v.Equal(lf)).Or(v.Equal(cr))))
		v = load(in, i*64+16)
		delims = delims.Add(delims).Add(lanes(v.Equal(delim)))
		events = events.Add(events).Add(lanes(v.Equal(quote).Or(v.Equal(watch)).Or(v.Equal(lf)).Or(v.Equal(cr))))
		v = load(in, i*64)
		delims = delims.Add(delims).Add(lanes(v.Equal(delim)))
		events = events.Add(events).Add(lanes(v.Equal(quote).Or(v.Equal(watch)).Or(v.Equal(lf)).Or(v.Equal(cr))))

		x := delims.BitsToInt8().Neg().ToBits().ReshapeToUint64s().ShiftAllLeft(4).
			Or(events.BitsToInt8().Neg().ToBits().ReshapeToUint64s())
		t := x.Xor(x.ShiftAllRight(7)).And(archsimd.BroadcastUint64x2(0x00AA00AA00AA00AA))
		x = x.Xor(t).Xor(t.ShiftAllLeft(7))
		t = x.Xor(x.ShiftAllRight(14)).And(archsimd.BroadcastUint64x2(0x0000CCCC0000CCCC))
		x = x.Xor(t).Xor(t.ShiftAllLeft(14))
		t = x.Xor(x.ShiftAllRight(28)).And(archsimd.BroadcastUint64x2(0x00000000F0F0F0F0))
		x = x.Xor(t).Xor(t.ShiftAllLeft(28))
		x = x.ReshapeToUint8s().BitsToInt8().LookupOrZero(archsimd.LoadInt8x16Array(&interleave)).ToBits().ReshapeToUint64s()
		dst[i].events, dst[i].delims = x.GetElem(0), x.GetElem(1)
	}
}

func swap(dst cursor, out int, src cursor, from, to int, old, flip byte) {
	for olds, flips := splat(old), splat(flip); from < to; from, out = from+16, out+16 {
		v := load(src, from)
		v.Xor(lanes(v.Equal(olds)).And(flips)).StoreArray(dst.bytes16(out))
	}
}

// plainlyValid reports that data[from:to] is UTF-8 made only of sequences that
// need no range check. It may say false of any text.
func plainlyValid(data []byte, from, to int) bool {
	if from < 2 || to+overrun > len(data) || data[from-1] >= 0xC0 || !utf8.RuneStart(data[from]) || !utf8.RuneStart(data[to]) {
		return false
	}
	in := cursorOn(data)
	c0, c1, e0, ed, f0 := splat(0xC0), splat(0xC1), splat(0xE0), splat(0xED), splat(0xF0)
	doubt := c0.NotEqual(c0)
	for pos := from; pos <= to; pos += 16 {
		v := load(in, pos)
		follows := load(in, pos-1).GreaterEqual(c0).Or(load(in, pos-2).GreaterEqual(e0))
		continues := v.BitsToInt8().Less(c0.BitsToInt8())
		rare := v.Equal(c0).Or(v.Equal(c1)).Or(v.Equal(e0)).Or(v.Equal(ed)).Or(v.GreaterEqual(f0))
		doubt = doubt.Or(follows.Xor(continues)).Or(rare)
	}
	halves := lanes(doubt).ReshapeToUint64s()
	return halves.GetElem(0)|halves.GetElem(1) == 0
}
