//go:build goexperiment.simd && wasm

package expr

import (
	"encoding/binary"
	"math"
	"simd/archsimd"
	"slices"
	"sync"
)

// This is RFC 1321 on four messages at once, one in each lane of a vector. A
// lane that finishes takes the next message, so their lengths may differ.

const (
	md5Lanes     = 4
	md5BlockSize = 64
)

type md5Words = [md5Lanes]uint32

// md5Sines is the table T of section 3.4, in every lane.
var md5Sines = sync.OnceValue(func() *[64]md5Words {
	var table [64]md5Words
	for i := range table {
		t := uint32(math.Abs(math.Sin(float64(i+1))) * (1 << 32))
		table[i] = md5Words{t, t, t, t}
	}
	return &table
})

// md5Lane is where a lane stands in its message.
type md5Lane struct {
	message int  // its index
	at      int  // the offset of the next block, which may be past the end
	busy    bool // it has a message
	last    bool // the block just fed was that message's last
	padded  [md5BlockSize]byte
}

// feed puts the message's next block, padded by section 3.1, in a lane.
func (l *md5Lane) feed(block *[16]md5Words, lane int, message []byte) {
	source := &l.padded
	rest := len(message) - l.at
	if l.last = rest < md5BlockSize-8; rest >= md5BlockSize {
		source = (*[md5BlockSize]byte)(message[l.at:])
	} else {
		var zero archsimd.Uint8x16
		zero.StoreArray((*[16]byte)(source[0:]))
		zero.StoreArray((*[16]byte)(source[16:]))
		zero.StoreArray((*[16]byte)(source[32:]))
		zero.StoreArray((*[16]byte)(source[48:]))
		if rest >= 0 {
			source[copy(source[:], message[l.at:])] = 0x80
		}
		if l.last {
			binary.LittleEndian.PutUint64(source[md5BlockSize-8:], uint64(len(message))*8)
		}
	}
	l.at += md5BlockSize
	lane &= md5Lanes - 1
	spread := func(i int) {
		low, high := binary.LittleEndian.Uint64(source[4*i:]), binary.LittleEndian.Uint64(source[4*i+8:])
		block[i][lane], block[i+1][lane], block[i+2][lane], block[i+3][lane] = uint32(low), uint32(low>>32), uint32(high), uint32(high>>32)
	}
	spread(0)
	spread(4)
	spread(8)
	spread(12)
}

func sumMD5(sums []md5Sum, messages [][]byte) {
	var (
		lanes [md5Lanes]md5Lane
		state [4]md5Words
		block [16]md5Words
	)
	sines := md5Sines()
	for next, done := 0, 0; done < len(messages); {
		for i := range lanes {
			l := &lanes[i]
			if !l.busy && next < len(messages) {
				l.message, l.at, l.busy = next, 0, true
				state[0][i], state[1][i], state[2][i], state[3][i] = 0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476
				next++
			}
			if l.busy {
				l.feed(&block, i, messages[l.message])
			}
		}
		md5Block(&state, &block, sines)
		for i := range lanes {
			if l := &lanes[i]; l.busy && l.last {
				sum := &sums[l.message]
				binary.LittleEndian.PutUint64(sum[:], uint64(state[0][i])|uint64(state[1][i])<<32)
				binary.LittleEndian.PutUint64(sum[8:], uint64(state[2][i])|uint64(state[3][i])<<32)
				l.busy = false
				done++
			}
		}
	}
}

// md5Block is the four rounds of section 3.4.
func md5Block(state *[4]md5Words, x *[16]md5Words, t *[64]md5Words) {
	type vector = archsimd.Uint32x4
	load := func(words *md5Words) vector { return archsimd.LoadUint32x4Array(words) }
	// The mix is added last, since it alone waits for the step before.
	step := func(a, b, mix vector, k, i int, s uint64) vector {
		a = a.Add(load(&x[k&15])).Add(load(&t[i&63])).Add(mix)
		return a.ShiftAllLeft(s).Or(a.ShiftAllRight(32 - s)).Add(b)
	}
	a, b, c, d := load(&state[0]), load(&state[1]), load(&state[2]), load(&state[3])
	for i := 0; i < 16; i += 4 {
		a = step(a, b, c.Xor(d).And(b).Xor(d), i, i, 7)
		d = step(d, a, b.Xor(c).And(a).Xor(c), i+1, i+1, 12)
		c = step(c, d, a.Xor(b).And(d).Xor(b), i+2, i+2, 17)
		b = step(b, c, d.Xor(a).And(c).Xor(a), i+3, i+3, 22)
	}
	for i := 16; i < 32; i += 4 {
		a = step(a, b, b.And(d).Or(c.AndNot(d)), 5*i+1, i, 5)
		d = step(d, a, a.And(c).Or(b.AndNot(c)), 5*i+6, i+1, 9)
		c = step(c, d, d.And(b).Or(a.AndNot(b)), 5*i+11, i+2, 14)
		b = step(b, c, c.And(a).Or(d.AndNot(a)), 5*i, i+3, 20)
	}
	for i := 32; i < 48; i += 4 {
		a = step(a, b, c.Xor(d).Xor(b), 3*i+5, i, 4)
		d = step(d, a, b.Xor(c).Xor(a), 3*i+8, i+1, 11)
		c = step(c, d, a.Xor(b).Xor(d), 3*i+11, i+2, 16)
		b = step(b, c, d.Xor(a).Xor(c), 3*i+14, i+3, 23)
	}
	for i := 48; i < 64; i += 4 {
		a = step(a, b, d.Not().Or(b).Xor(c), 7*i, i, 6)
		d = step(d, a, c.Not().Or(a).Xor(b), 7*i+7, i+1, 10)
		c = step(c, d, b.Not().Or(d).Xor(a), 7*i+14, i+2, 15)
		b = step(b, c, a.Not().Or(c).Xor(d), 7*i+21, i+3, 21)
	}
	a.Add(load(&state[0])).StoreArray(&state[0])
	b.Add(load(&state[1])).StoreArray(&state[1])
	c.Add(load(&state[2])).StoreArray(&state[2])
	d.Add(load(&state[3])).StoreArray(&state[3])
}

// appendHex spreads each byte over two, and looks both digits up.
func appendHex(dst []byte, sums []md5Sum) []byte {
	digits, nibble := archsimd.LoadUint8x16([]byte("0123456789abcdef")).BitsToInt8(), archsimd.BroadcastUint8x16(0x0F)
	spell := func(wide archsimd.Uint16x8, out *[16]byte) {
		indexes := wide.ShiftAllRight(4).Or(wide.ShiftAllLeft(8)).ReshapeToUint8s().And(nibble)
		digits.LookupOrZero(indexes.BitsToInt8()).ToBits().StoreArray(out)
	}
	start := len(dst)
	dst = slices.Grow(dst, 32*len(sums))[:start+32*len(sums)]
	for i := range sums {
		sum, out := archsimd.LoadUint8x16Array(&sums[i]), (*[32]byte)(dst[start+32*i:])
		spell(sum.ExtendLo8ToUint16(), (*[16]byte)(out[:]))
		spell(sum.ExtendHi8ToUint16(), (*[16]byte)(out[16:]))
	}
	return dst
}
