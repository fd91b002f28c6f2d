//go:build goexperiment.simd

package delimited

import "simd/archsimd"

var hasVectors = archsimd.X86.AVX2()

func classify(dst []mark, src []byte, a alphabet) {
	if !hasVectors {
		classifyPortable(dst, src, a)
		return
	}
	splat := archsimd.BroadcastUint8x32
	delim, quote, watch, lf, cr := splat(a.delim), splat(a.quote), splat(a.watch), splat('\n'), splat('\r')
	for i := range dst {
		low, high := archsimd.LoadUint8x32(src[i*64:]), archsimd.LoadUint8x32(src[i*64+32:])
		dst[i].delims = uint64(low.Equal(delim).ToBits()) | uint64(high.Equal(delim).ToBits())<<32
		dst[i].events = uint64(low.Equal(quote).Or(low.Equal(watch)).Or(low.Equal(lf)).Or(low.Equal(cr)).ToBits()) |
			uint64(high.Equal(quote).Or(high.Equal(watch)).Or(high.Equal(lf)).Or(high.Equal(cr)).ToBits())<<32
	}
	archsimd.ClearAVXUpperBits() // or the SSE code that follows is slow
}
