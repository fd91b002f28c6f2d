package wasmflow

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// The layout of the runtime's tables: pcHeader and moduledata in runtime/symtab.go,
// _func in runtime/runtime2.go, and the kinds of table in internal/abi/symtab.go.
const (
	tablesMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerNames     = 32
	headerUnits     = 40
	headerPCTables  = 56
	headerRecords   = 64

	moduleFuncData = 8 * 43 // gofunc

	funcName       = 4
	funcStackTable = 16
	funcFileTable  = 20
	funcLineTable  = 24
	funcPCCount    = 28
	funcUnit       = 32
	funcStartLine  = 36
	funcID         = 40
	funcDataCount  = 43
	funcTables     = 44

	noFuncData = 1<<32 - 1
)

// Only tracebacks and preemption, which WebAssembly lacks, read these kinds of table.
var (
	tracebackPCTables = []int{0, 2, 3} // unsafe points, inlined calls, live arguments
	tracebackFuncData = []int{3, 5, 6} // inlined calls, arguments, live arguments
)

func word(from []byte, offset int) int { return int(binary.LittleEndian.Uint32(from[offset:])) }

// dropTracebacks blanks what the runtime needs only to print where it is: files,
// lines, inlined calls, arguments, and the names of functions other than its own.
func dropTracebacks(memory []byte) {
	at := bytes.Index(memory, []byte(tablesMagic))
	if at < 0 {
		return
	}
	header := memory[at:]
	records := make([][]byte, word(header, headerFunctions))
	for i := range records {
		all := header[word(header, headerRecords):]
		records[i] = all[word(all, 8*i+4):]
	}
	// The module's data starts with the addresses of the header and of the names.
	start := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(at)), uint64(at+word(header, headerNames)))
	dropFuncData(memory[word(memory, bytes.Index(memory, start)+moduleFuncData):], records)
	dropPCTables(header[word(header, headerPCTables):word(header, headerRecords)], records)
	dropNames(header[word(header, headerNames):word(header, headerUnits)], records)
	clear(header[word(header, headerUnits):word(header, headerPCTables)]) // the names of files
}

// isSpecial reports whether the runtime knows a function by an id. Among these are
// the wrappers, whose inlined calls recover looks at.
func isSpecial(record []byte) bool { return record[funcID] != 0 }

func dropPCTables(tables []byte, records [][]byte) {
	// Equal tables are stored once, whatever they are for, so those in use are copied.
	kept := make([]byte, len(tables))
	keep := func(offset int) {
		if offset > 0 {
			copy(kept[offset:], tables[offset:][:tableSize(tables[offset:])])
		}
	}
	for _, record := range records {
		keep(word(record, funcStackTable))
		for kind := range word(record, funcPCCount) {
			if field := record[funcTables+4*kind:][:4]; slices.Contains(tracebackPCTables, kind) && !isSpecial(record) {
				clear(field)
			} else {
				keep(word(field, 0))
			}
		}
		for _, field := range []int{funcFileTable, funcLineTable, funcUnit, funcStartLine} {
			clear(record[field : field+4])
		}
	}
	copy(tables, kept)
}

func dropFuncData(data []byte, records [][]byte) {
	inUse := map[int]bool{} // has the start of every piece
	for _, record := range records {
		for kind := range int(record[funcDataCount]) {
			field := record[funcTables+4*(word(record, funcPCCount)+kind):]
			offset := word(field, 0)
			if offset == noFuncData {
				continue
			}
			dropped := slices.Contains(tracebackFuncData, kind) && !isSpecial(record)
			inUse[offset] = inUse[offset] || !dropped
			if dropped {
				binary.LittleEndian.PutUint32(field, noFuncData)
			}
		}
	}
	starts := slices.Sorted(maps.Keys(inUse))
	for i, end := range starts[1:] {
		if !inUse[starts[i]] {
			clear(data[starts[i]:end])
		}
	}
}

// dropNames keeps the names that the runtime compares, which are in its own package and in reflect.
func dropNames(names []byte, records [][]byte) {
	kept := make([]byte, len(names))
	for _, record := range records {
		offset := word(record, funcName)
		name, _, _ := bytes.Cut(names[offset:], []byte{0})
		if bytes.HasPrefix(name, []byte("runtime.")) || bytes.HasPrefix(name, []byte("reflect.m")) {
			copy(kept[offset:], name)
		} else {
			clear(record[funcName : funcName+4])
		}
	}
	copy(names, kept)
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
