//go:build goexperiment.simd

package delimited

import "simd/archsimd"

const hasVectors = true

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
