package tsfile

import "math/bits"

// Both encodings here end with a terminator, which data may equal. So they are
// decoded by count, and it is never read.

func (in *numberSource) gorilla(dst []int64) {
	source, width := in.bits, in.width
	countBits := uint(bits.Len(width)) - 1
	pos, end := in.bitRange()
	value := source.field(pos, width)
	pos += width
	length, trailing := width, uint(0)
	dst[0] = int64(value)
	for i := 1; i < len(dst) && pos <= end; i++ {
		head := source.peek(pos)
		if int64(head) >= 0 {
			pos++
			dst[i] = int64(value)
			continue
		}
		pos += 2
		if int64(head<<1) < 0 {
			leading := uint(head<<2>>(-countBits&63)) & 63
			length = uint(head<<((2+countBits)&63)>>(-countBits&63)) + 1
			if leading+length > width {
				in.fail()
				return
			}
			trailing = width - leading - length
			pos += 2 * countBits
		}
		value ^= source.field(pos, length) << (trailing & 63)
		pos += length
		dst[i] = int64(value)
	}
	if pos > end {
		in.fail()
	}
}

func (in *numberSource) chimp(dst []int64) {
	leadingZeros := [8]uint{0, 8, 12, 16, 18, 20, 22, 24}
	source, width := in.bits, in.width
	lengthBits := uint(bits.Len(width)) - 1
	ringBits, ringMask := lengthBits+1, int(2*width-1)
	pos, end := in.bitRange()
	take := func(n uint) uint64 {
		pos += n
		return source.field(pos-n, n)
	}
	var ring [128]uint64
	var leading uint
	value := take(width)
	ring[0], dst[0] = value, int64(value)
	for i := 1; i < len(dst) && pos <= end; i++ {
		switch take(2) {
		case 0:
			value = ring[take(ringBits)]
		case 1:
			value = ring[take(ringBits)]
			leading = leadingZeros[take(3)]
			length := (uint(take(lengthBits))-1)%width + 1 // 0 stands for the full width
			if leading+length > width {
				in.fail()
				return
			}
			value ^= take(length) << (width - leading - length)
		case 3:
			leading = leadingZeros[take(3)]
			fallthrough
		default:
			value ^= take(width - leading)
		}
		ring[i&ringMask], dst[i] = value, int64(value)
	}
	if pos > end {
		in.fail()
	}
}
