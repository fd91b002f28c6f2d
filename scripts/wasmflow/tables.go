package wasmflow

import (
	"bytes"
	"encoding/binary"
)

// The layout of the runtime's tables: pcHeader in runtime/symtab.go and _func in runtime/runtime2.go.
const (
	tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerPCTables  = 56
	headerRecords   = 64

	funcStackTable = 16
	funcFileTable  = 20
	funcLineTable  = 24
	funcDataCount  = 28
	funcStartLine  = 36
	funcDataTables = 44
)

// dropLines blanks the tables from PCs to files and lines. The runtime then
// prints "?" for them, as for assembly.
func dropLines(memory []byte) {
	at := bytes.Index(memory, []byte(tablesMagic))
	if at < 0 {
		return
	}
	header := memory[at:]
	word := func(from []byte, offset int) int { return int(binary.LittleEndian.Uint32(from[offset:])) }
	tables, records := header[word(header, headerPCTables):word(header, headerRecords)], header[word(header, headerRecords):]
	// Equal tables are stored once, whatever they are for, so those in use are copied.
	kept := make([]byte, len(tables))
	keep := func(offset int) {
		if offset > 0 {
			copy(kept[offset:], tables[offset:][:tableSize(tables[offset:])])
		}
	}
	for i := range word(header, headerFunctions) {
		record := records[word(records, 8*i+4):]
		keep(word(record, funcStackTable))
		for k := range word(record, funcDataCount) {
			keep(word(record, funcDataTables+4*k))
		}
		for _, field := range []int{funcFileTable, funcLineTable, funcStartLine} {
			clear(record[field : field+4])
		}
	}
	copy(tables, kept)
}

// tableSize measures pairs of varints, which end at a zero that is not the first.
func tableSize(table []byte) (size int) {
	for size == 0 || table[size] != 0 {
		for range 2 {
			_, n := binary.Uvarint(table[size:])
			size += n
		}
	}
	return size + 1
}

// dropBuckets blanks what findfunc in runtime/symtab.go never reads. Its table has 16
// equal buckets for each function, which hold its number, and it looks in the first.
func dropBuckets(memory []byte) {
	const bucketSize = 20
	buckets := func(function uint32) []byte {
		return bytes.Repeat(append(binary.LittleEndian.AppendUint32(nil, function), make([]byte, bucketSize-4)...), 16)
	}
	at := bytes.Index(memory, append(buckets(1), buckets(2)...))
	for function := uint32(1); at >= 0 && bytes.HasPrefix(memory[at:], buckets(function)); function++ {
		clear(memory[at+bucketSize : at+16*bucketSize])
		at += 16 * bucketSize
	}
}
