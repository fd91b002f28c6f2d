// Package wasmflow gives the functions of a Go WebAssembly module real loops and
// branches, so that an engine can optimize them.
//
// # Why
//
// WebAssembly has no goto and cannot suspend a call, and Go needs both. So Go cuts
// each function into segments, numbers places in them with a PC, and wraps them all
// in one loop that begins with a jump table. Every jump, even that of a plain if,
// sets the PC and goes round through the table (see cmd/internal/obj/wasm). An
// engine sees one loop in which any segment may follow any other: it pays an
// indirect jump for each branch and keeps few values in registers.
//
// # Method
//
// The code inside the segments stays as it is; only the ways between them change.
//
//  1. parse.go cuts a function into its segments and finds their jumps.
//  2. loops.go finds the cycles among them, nests those as loops, and orders each
//     loop so that every jump goes forward or back to the head of a loop around it.
//  3. emit.go writes that order with loop, block and br.
//
// # Resuming
//
// To switch goroutines or grow a stack, Go returns from all WebAssembly calls and
// later calls each function again with the PC at which to go on. The runtime gets
// such a PC in three ways: it is in the function's first segment, it is the return
// address of a call, or it is the call of runtime.deferreturn that follows a
// recovered panic. These segments are the function's entries; any other PC traps.
// This holds for the runtime's own Go functions too, as the same compiler made them.
//
// A branch cannot lead into the middle of a loop. The PC is therefore kept in a new
// local, and the top of the function and of each loop with an entry inside tests it
// and branches one level inward. The entry clears it. A loop without calls has no
// test. A goto into the middle of a loop takes the same way in.
//
// PCs keep their values, so stack traces and the runtime's tables stay right. A
// function of any other shape, which means hand-written assembly, keeps its flow.
//
// # Memory
//
// Three local changes ride along: frame.go shortens the way to a function's frame,
// moves.go does short copies and fills in line, and
// scanners.go lets the routines that compare and search bytes take larger steps.
// They use SIMD instructions, so the output needs an engine that has them.
// data.go and tables.go make the module's initial memory smaller to send and quicker to load.
package wasmflow

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Stats counts what Restructure did.
type Stats struct {
	Functions int // in the module
	Rewritten int // with new control flow
	Loops     int // in the rewritten functions
	Scanners  int // of the three byte-scanning routines, those found and sped up
}

const (
	moduleHeader = "\x00asm\x01\x00\x00\x00"

	sectionCustom = 0
	sectionImport = 2
	sectionCode   = 10
	sectionData   = 11
)

var errMalformed = errors.New("wasmflow: the input is not a whole WebAssembly module")

// Restructure rewrites a module as Go's linker wrote it, with or without names.
// Unless keepNames is set, it drops what only tracebacks read, and the custom sections.
func Restructure(module []byte, keepNames bool) ([]byte, Stats, error) {
	sections, ok := bytes.CutPrefix(module, []byte(moduleHeader))
	if !ok {
		return nil, Stats{}, errMalformed
	}
	out := append(make([]byte, 0, len(module)), moduleHeader...)
	var stats Stats
	imports := 0
	for r := (reader{rest: sections}); len(r.rest) > 0; {
		id, content := r.byte(), r.sized()
		section := reader{rest: content}
		switch id {
		case sectionImport:
			imports = section.index() // Go imports nothing but functions
		case sectionCode:
			content, stats = restructureCode(&section, imports)
		case sectionData:
			content = packData(&section, keepNames)
		}
		if r.failed || section.failed {
			return nil, Stats{}, errMalformed
		}
		if id != sectionCustom || keepNames {
			out = appendSized(append(out, id), content)
		}
	}
	return out, stats, nil
}

func restructureCode(r *reader, imports int) ([]byte, Stats) {
	var bodies [][]byte
	diverges := map[int]bool{}
	for n := r.index(); n > 0 && !r.failed; n-- {
		body := r.sized()
		if neverReturns(body) {
			diverges[imports+len(bodies)] = true
		}
		bodies = append(bodies, body)
	}
	stats := Stats{Functions: len(bodies)}
	out := binary.AppendUvarint(nil, uint64(len(bodies)))
	for _, body := range bodies {
		if faster, ok := skipAhead(body); ok {
			body = faster
			stats.Scanners++
		}
		body = inlineShortMoves(body)
		if f, ok := parse(body, diverges); ok {
			top, loops := arrange(f.segments)
			body = foldFrameOffsets(emit(f, top))
			stats.Rewritten++
			stats.Loops += loops
		}
		out = appendSized(out, body)
	}
	return out, stats
}
