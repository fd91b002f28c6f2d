package columnar

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// Dictionary numbers values in the order in which they first come.
type Dictionary struct {
	values Vector
	// keys has a word itself, a short string with its length, or a long one's hash, which is negative.
	keys  []int64
	slots []int32 // a value's number plus one, by open addressing; few are used, so that most searches end at once
}

// sparseness is the least ratio of slots to values.
const sparseness = 4

// The seeds differ from run to run, so that no file can be made to collide.
var (
	stringSeed = maphash.MakeSeed()
	keySeed    = maphash.String(stringSeed, "keys")
)

// Values returns the values by their numbers.
func (d *Dictionary) Values() Vector {
	if len(d.values.Spans) > 0 {
		return d.values
	}
	return Vector{Words: d.keys}
}

// reset empties the Dictionary, and leaves its table the size that was last needed.
func (d *Dictionary) reset() {
	d.slots = d.slots[:min(len(d.slots), 2*sparseness<<bits.Len(uint(len(d.keys))))]
	clear(d.slots)
	d.values.Reset()
	d.keys = d.keys[:0]
}

// slotOf returns where the search for a key starts, in a table of 2^(64-shift) slots.
func slotOf(key int64, shift uint) int {
	mixed := uint64(key) ^ keySeed
	return int((mixed ^ mixed>>32) * 0x9e3779b97f4a7c15 >> (shift & 63))
}

func (d *Dictionary) shift() uint { return uint(bits.LeadingZeros64(uint64(len(d.slots) - 1))) }

func (d *Dictionary) grow() {
	slots := Resize(&d.slots, max(2*len(d.slots), 8))
	clear(slots)
	shift := d.shift()
	for id, key := range d.keys {
		at := slotOf(key, shift)
		for slots[at] != 0 {
			at = (at + 1) & (len(slots) - 1)
		}
		slots[at] = int32(id + 1)
	}
}

// number sets the number of each value.
func number[ID uint16 | int32](d *Dictionary, ids []ID, values Vector) {
	for done := 0; done < len(ids); {
		if sparseness*len(d.keys) >= len(d.slots) {
			d.grow()
		}
		if len(values.Spans) == 0 {
			done += numberWords(d, ids[done:], values.Words[done:])
		} else {
			done += numberStrings(d, ids[done:], values.slice(done, len(ids)))
		}
	}
}

// numberWords stops early when the table must grow, and returns how many it did.
func numberWords[ID uint16 | int32](d *Dictionary, ids []ID, words []int64) int {
	slots, keys, shift := d.slots, d.keys, d.shift()
	for i, word := range words[:len(ids)] {
		at := slotOf(word, shift)
		id := slots[at]
		for id != 0 && keys[id-1] != word {
			at = (at + 1) & (len(slots) - 1)
			id = slots[at]
		}
		if id == 0 {
			if sparseness*len(keys) >= len(slots) {
				d.keys = keys
				return i
			}
			keys = append(keys, word)
			id = int32(len(keys))
			slots[at] = id
		}
		ids[i] = ID(id - 1)
	}
	d.keys = keys
	return len(ids)
}

func numberStrings[ID uint16 | int32](d *Dictionary, ids []ID, values Vector) int {
	slots, shift, data := d.slots, d.shift(), values.Data
	for i, span := range values.Spans[:len(ids)] {
		var key int64
		switch size := uint64(span.End - span.Start); {
		case size >= 8:
			key = int64(maphash.Bytes(stringSeed, data[span.Start:span.End]) | 1<<63)
		case int(span.Start)+8 <= len(data):
			key = int64(binary.LittleEndian.Uint64(data[span.Start:])&(1<<(8*size&63)-1) | size<<56)
		default:
			padded := [8]byte{7: byte(size)}
			copy(padded[:], data[span.Start:span.End])
			key = int64(binary.LittleEndian.Uint64(padded[:]))
		}
		at := slotOf(key, shift)
		id := slots[at]
		for id != 0 && (d.keys[id-1] != key || key < 0 && !bytes.Equal(d.values.Bytes(int(id-1)), data[span.Start:span.End])) {
			at = (at + 1) & (len(slots) - 1)
			id = slots[at]
		}
		if id == 0 {
			if sparseness*len(d.keys) >= len(slots) {
				return i
			}
			d.keys = append(d.keys, key)
			d.values.AppendBytes(data[span.Start:span.End])
			id = int32(len(d.keys))
			slots[at] = id
		}
		ids[i] = ID(id - 1)
	}
	return len(ids)
}
