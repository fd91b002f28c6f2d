package tsfile

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// bloomSeeds are as many as Apache's error rate of 5% calls for.
var bloomSeeds = [...]uint64{5, 7, 11, 19, 31}

// bloomFilter tells Apache's tree queries which series a file may hold.
type bloomFilter struct {
	bits []byte
	size uint32 // in bits
	key  []byte
}

func newBloomFilter(series int64) bloomFilter {
	// Past the largest size the filter errs more often, but stays right.
	const least, most = 256, 1 << 26
	size := uint32(min(max(float64(series)*-math.Log(0.05)/(math.Ln2*math.Ln2)+1, least), most))
	return bloomFilter{bits: make([]byte, (size+7)/8), size: size}
}

func (f *bloomFilter) add(device []byte, measurement string) {
	f.key = append(append(append(f.key[:0], device...), '.'), measurement...)
	f.set(true)
	// The readers' hashes differ on such a key, and each drops a series that it misses.
	if slices.ContainsFunc(f.key, func(c byte) bool { return c >= utf8.RuneSelf }) {
		f.set(false)
	}
}

func (f *bloomFilter) set(signed bool) {
	for _, seed := range bloomSeeds {
		hash := bloomHash(f.key, seed, signed)
		bit := uint32(max(hash, -hash)&math.MaxInt32) % f.size
		f.bits[bit/8] |= 1 << (bit % 8)
	}
}

// bloomHash is Apache's variant of MurmurHash3 x64 128, which no library has:
// the halves are summed, and in Java (but not in C++) the bytes of the last
// partial block are signed.
func bloomHash(key []byte, seed uint64, signed bool) int32 {
	const c1, c2 = 0x87c37b91114253d5, 0x4cf5ad432745937f
	h1, h2, length := seed, seed, uint64(len(key))
	for ; len(key) >= 16; key = key[16:] {
		h1 ^= bits.RotateLeft64(binary.LittleEndian.Uint64(key)*c1, 31) * c2
		h1 = (bits.RotateLeft64(h1, 27)+h2)*5 + 0x52dce729
		h2 ^= bits.RotateLeft64(binary.LittleEndian.Uint64(key[8:])*c2, 33) * c1
		h2 = (bits.RotateLeft64(h2, 31)+h1)*5 + 0x38495ab5
	}
	var tail [2]uint64
	for i, c := range key {
		word := uint64(c)
		if signed {
			word = uint64(int8(c))
		}
		tail[i>>3&1] ^= word << (i & 7 * 8)
	}
	h1 ^= bits.RotateLeft64(tail[0]*c1, 31)*c2 ^ length
	h2 ^= bits.RotateLeft64(tail[1]*c2, 33)*c1 ^ length
	h1 += h2
	h1, h2 = avalanche(h1), avalanche(h2+h1)
	return int32(2*h1 + 3*h2)
}

func avalanche(h uint64) uint64 {
	h = (h ^ h>>33) * 0xff51afd7ed558ccd
	h = (h ^ h>>33) * 0xc4ceb9fe1a85ec53
	return h ^ h>>33
}

func (f *bloomFilter) append(dst []byte) []byte {
	set := bytes.TrimRight(f.bits, "\x00")
	if len(set) == 0 { // Java reads no sizes after no bytes, but C++ does
		set = f.bits[:1]
	}
	dst = append(binary.AppendUvarint(dst, uint64(len(set))), set...)
	return append(binary.AppendUvarint(dst, uint64(f.size)), byte(len(bloomSeeds)))
}
