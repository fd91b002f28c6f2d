package wasmflow

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// scanners holds three assembly routines of internal/bytealg, by the SHA-256 of their
// bodies: a stripped module has no names, and a routine that changed must be left alone.
// They go by one byte, or four. Each gets a loop in front that moves its parameters past
// whole words that cannot hold the answer; the routine itself then finds the answer.
var scanners = map[string][]byte{
	// memeqbody(a, b, length i64)
	"366203cf82e4b8319368e545902188f789d35569ec010f575ac5c668ac08b08f": skipLoop(i64, 8, []byte{
		opLocalGet, 0, opI32WrapI64, opI64Load, 0, 0, opLocalGet, 1, opI32WrapI64, opI64Load, 0, 0, opI64Eq,
	}, 0, 1),
	// memcmp(a, b, length i32)
	"fd195005cae296a54d9162691c3f1e4df5a16edff23f5e32e5493051c2e2b6bb": skipLoop(i32, 8, []byte{
		opLocalGet, 0, opI64Load, 0, 0, opLocalGet, 1, opI64Load, 0, 0, opI64Eq,
	}, 0, 1),
	// memchr(address, byte, length i32)
	"55d0ed588c529962a8c8c9505629d271574a301bfe4393fb29a9e44f6361cb77": skipLoop(i32, vectorSize, []byte{
		opLocalGet, 0, opPrefixVector, vectorLoad, 0, 0, opLocalGet, 1, opPrefixVector, vectorSplat8,
		opPrefixVector, vectorEqual8, opPrefixVector, vectorAnyTrue, opI32Eqz,
	}, 0),
}

// An integer holds the opcodes for one type.
type integer struct{ constant, atLeast, add, sub byte }

var (
	i32 = integer{opI32Const, opI32GeU, opI32Add, opI32Sub}
	i64 = integer{opI64Const, opI64GeU, opI64Add, opI64Sub}
)

// skipLoop is: while length >= step && canSkip { addresses += step; length -= step }.
func skipLoop(t integer, step byte, canSkip []byte, addresses ...byte) []byte {
	const length = 2
	var w writer
	w.bytes(opLoop, typeVoid, opLocalGet, length, t.constant, step, t.atLeast, opIf, typeVoid)
	w.bytes(canSkip...)
	w.bytes(opIf, typeVoid)
	for _, address := range addresses {
		w.bytes(opLocalGet, address, t.constant, step, t.add, opLocalSet, address)
	}
	w.bytes(opLocalGet, length, t.constant, step, t.sub, opLocalSet, length)
	w.bytes(opBr, 2, opEnd, opEnd, opEnd)
	return w.out
}

// skipAhead reports false unless body is one of the scanners.
func skipAhead(body []byte) ([]byte, bool) {
	sum := sha256.Sum256(body)
	loop, ok := scanners[hex.EncodeToString(sum[:])]
	if !ok {
		return nil, false
	}
	r := reader{rest: body}
	r.declaredLocals()
	return slices.Concat(between(body, r.rest), loop, r.rest), true
}
