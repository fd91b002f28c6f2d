//go:build goexperiment.simd && wasm

package expr

import (
	"bytes"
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
	block   [md5BlockSize]byte
	message int  // its index
	at      int  // the offset of the next block, which may be past the end
	busy    bool // it has a message
	last    bool // block is that message's last
}

// md5Edge, read from 64-n on, is n bytes of ones and then zeros. md5Stop is
// the byte that begins the padding, in the place that follows those ones.
var md5Edge, md5Stop = [2 * md5BlockSize]byte(append(bytes.Repeat([]byte{0xFF}, md5BlockSize), make([]byte, md5BlockSize)...)),
	[2 * md5BlockSize]byte{md5BlockSize: 0x80}

// advance takes the message's next block, padded by section 3.1. A short copy
// is slow, so it reads on into the slice's capacity and masks what is too much.
func (l *md5Lane) advance(message []byte) {
	rest := len(message) - l.at
	source := &l.block
	switch {
	case rest < 0:
		clear(l.block[:])
	case cap(message)-l.at >= md5BlockSize:
		source = (*[md5BlockSize]byte)(message[l.at : l.at+md5BlockSize])
	default:
		copy(l.block[:], message[l.at:])
	}
	if rest >= 0 {
		skip := md5BlockSize - min(rest, md5BlockSize)
		edge, stop := (*[md5BlockSize]byte)(md5Edge[skip:]), (*[md5BlockSize]byte)(md5Stop[skip:])
		for i := 0; i <= md5BlockSize-16; i += 16 {
			kept := archsimd.LoadUint8x16(source[i : i+16]).And(archsimd.LoadUint8x16(edge[i : i+16]))
			kept.Or(archsimd.LoadUint8x16(stop[i : i+16])).Store(l.block[i : i+16])
		}
	}
	l.last = rest < md5BlockSize-8
	if l.last {
		binary.LittleEndian.PutUint64(l.block[md5BlockSize-8:], uint64(len(message))*8)
	}
	l.at += md5BlockSize
}

// transpose gathers each word of the lanes' blocks into a vector.
func transpose(words *[16]md5Words, lanes *[md5Lanes]md5Lane) {
	low := archsimd.BroadcastUint64x2(math.MaxUint32)
	for i := range 4 {
		p := archsimd.LoadUint8x16(lanes[0].block[16*i:]).ReshapeToUint64s()
		q := archsimd.LoadUint8x16(lanes[1].block[16*i:]).ReshapeToUint64s()
		r := archsimd.LoadUint8x16(lanes[2].block[16*i:]).ReshapeToUint64s()
		s := archsimd.LoadUint8x16(lanes[3].block[16*i:]).ReshapeToUint64s()
		evenPQ, oddPQ := p.And(low).Or(q.ShiftAllLeft(32)), p.ShiftAllRight(32).Or(q.AndNot(low))
		evenRS, oddRS := r.And(low).Or(s.ShiftAllLeft(32)), r.ShiftAllRight(32).Or(s.AndNot(low))
		out := (*[4]md5Words)(words[4*i:])
		evenPQ.SetElem(1, evenRS.GetElem(0)).ReshapeToUint32s().StoreArray(&out[0])
		oddPQ.SetElem(1, oddRS.GetElem(0)).ReshapeToUint32s().StoreArray(&out[1])
		evenRS.SetElem(0, evenPQ.GetElem(1)).ReshapeToUint32s().StoreArray(&out[2])
		oddRS.SetElem(0, oddPQ.GetElem(1)).ReshapeToUint32s().StoreArray(&out[3])
	}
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
				l.advance(messages[l.message])
			}
		}
		transpose(&block, &lanes)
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
	load := func(words *md5Words) vector { return archsimd.LoadUint32x4Array(words) } //nolint:gocritic // an intrinsic must be called by name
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
