package tsfile

import "math/bits"

func (in *numberSource) plain(dst []int64, t Type) {
	switch t {
	case Boolean:
		for i, b := range in.bytes(len(dst)) {
			dst[i] = int64(b)
		}
	case Int32, Date:
		in.varints(dst)
	default:
		in.packed(dst, in.width, len(dst)*int(in.width/8))
	}
}

func (in *numberSource) varints(dst []int64) {
	for i := range dst {
		dst[i] = in.svar64()
	}
}

func (in *numberSource) zigzag(dst []int64) {
	for len(dst) > 0 && !in.bad {
		in.uvar() // the length in bytes
		count := min(in.uvar(), len(dst))
		in.varints(dst[:count])
		dst = dst[count:]
	}
}

func (in *numberSource) ts2Diff(dst []int64) {
	for len(dst) > 0 {
		count, width := in.i32(), uint(in.i32())
		least, value := int64(in.fixed(int(in.width/8))), int64(in.fixed(int(in.width/8)))
		if in.bad || count < 0 || count >= len(dst) {
			in.fail()
			return
		}
		dst[0] = value
		block := dst[1 : 1+count]
		in.packed(block, width, (count*int(width)+7)/8)
		for i, delta := range block {
			value += delta + least
			block[i] = value
		}
		dst = dst[1+count:]
	}
}

func (in *numberSource) rle(dst []int64) {
	for len(dst) > 0 && !in.bad {
		size := in.uvar()
		end, width := in.pos+size, uint(in.u8())
		for in.pos < end && len(dst) > 0 && !in.bad {
			dst = dst[in.rleRun(dst, width):]
		}
	}
}

// rleRun decodes a run of repeats or of packed groups, and returns its length.
func (in *numberSource) rleRun(dst []int64, width uint) int {
	header := in.uvar()
	count := header >> 1
	if header&1 != 0 {
		groups, inLast := count, int(in.u8())
		count = 8*(groups-1) + inLast
		if groups == 0 || inLast > 8 || count > len(dst) {
			in.fail()
			return 0
		}
		in.packed(dst[:count], width, groups*int(width))
		return count
	}
	if count > len(dst) || width > in.width {
		in.fail()
		return 0
	}
	size := (width + 7) / 8
	value := in.fixed(int(size))
	if in.width == 32 { // only these are little-endian
		value = bits.ReverseBytes64(value) >> (64 - 8*size)
	}
	for i := range dst[:count] {
		dst[i] = int64(value)
	}
	return count
}

func (in *numberSource) sprintz(dst []int64, t Type) {
	const blockValues, tailFlag = 9, 0x80
	for len(dst) > 0 && !in.bad {
		width := in.u8()
		switch {
		case int(width) == tailFlag|len(dst) && t.IsFloat():
			in.gorilla(dst)
			return
		case int(width) == tailFlag|len(dst):
			in.rle(dst)
			return
		case len(dst) < blockValues:
			in.fail()
			return
		case t == Int32 || t == Date:
			dst[0] = int64(in.uvar64())
		default:
			dst[0] = int64(in.fixed(int(in.width / 8)))
		}
		in.packed(dst[1:blockValues], uint(width), int(width))
		if in.width == 32 {
			undoFire[int32](dst[:blockValues], 2, 8)
		} else {
			undoFire[int64](dst[:blockValues], 3, 16)
		}
		dst = dst[blockValues:]
	}
}

// undoFire replaces the errors that follow a block's first value by the values.
// The predictor's accumulator has 32 bits in Java, whatever the type.
func undoFire[T int32 | int64](block []int64, learnShift, scaleShift uint) {
	var accumulator int32
	value, delta := T(block[0]), T(0)
	for i := 1; i < len(block); i++ {
		stored := T(block[i])
		miss := (stored + 1) / 2
		if stored%2 == 0 {
			miss = -stored / 2
		}
		step := T(accumulator>>learnShift)*delta>>scaleShift + miss
		if miss > 0 {
			accumulator += int32(delta)
		} else {
			accumulator -= int32(delta)
		}
		value, delta = value+step, step
		block[i] = int64(value)
	}
}

func (in *numberSource) rlbe(dst []int64) {
	for len(dst) > 0 && !in.bad {
		count := in.i32()
		if count <= 0 || count > len(dst) || !in.rlbeBlock(dst[:count]) {
			in.fail()
			return
		}
		dst = dst[count:]
	}
}

func (in *numberSource) rlbeBlock(dst []int64) bool {
	lengthBits := uint(bits.Len(in.width))
	pos, end := in.bitRange()
	var value uint64
	for len(dst) > 0 {
		width := uint(in.bits.field(pos, lengthBits))
		run, codeBits := fibonacciCode(in.bits.peek(pos + lengthBits))
		pos += lengthBits + codeBits
		if width == 0 || width > in.width || run == 0 || run > len(dst) || pos+uint(run)*width > end {
			return false
		}
		var sign uint64
		if width == in.width { // a negative delta is stored with its sign bit clear
			sign = 1 << (width - 1)
		}
		for i := range dst[:run] {
			value += in.bits.field(pos, width) ^ sign
			dst[i] = int64(value)
			pos += width
		}
		dst = dst[run:]
	}
	in.pos = int(pos+7) / 8
	return true
}

// fibonacciCode reads the code at the top of word, which two set bits end. It
// gives 0 for one that is longer than any run.
func fibonacciCode(word uint64) (value int, length uint) {
	for term, next := 1, 2; length < 40; term, next = next, term+next {
		value += term * int(word>>63)
		length++
		if word>>62 == 3 {
			return value, length + 1
		}
		word <<= 1
	}
	return 0, 0
}
