package wasmflow

import "encoding/binary"

// foldFrameOffsets shortens how a function reaches its frame. Go widens the stack
// pointer, adds an offset, narrows the sum and only then loads or stores. The sum
// never wraps, so the offset can be the instruction's own. There are some 200,000
// such places, which a browser has to fetch, validate and compile.
func foldFrameOffsets(body []byte) []byte {
	r := reader{rest: body}
	r.prologue()
	w := writer{out: append(make([]byte, 0, len(body)), between(body, r.rest)...)}
	for len(r.rest) > 0 {
		before := r.rest
		offset, inFrame := r.frameAddress()
		if !inFrame {
			r.instruction()
			w.bytes(between(before, r.rest)...)
			continue
		}
		w.op(opLocalGet, localSP)
		if r.foldAccess(&w, offset, opFirstMemory, opLastLoad) {
			continue
		}
		ahead, value := r, writer{}
		if ahead.plainValue(&value) && ahead.foldAccess(&value, offset, opLastLoad+1, opLastMemory) {
			w.bytes(value.out...)
			r = ahead
			continue
		}
		w.constant(offset)
		w.bytes(opI32Add)
	}
	if r.failed {
		return body
	}
	return w.out
}

// frameAddress consumes the stack pointer plus a constant, if that comes next.
func (r *reader) frameAddress() (offset int, ok bool) {
	ahead := *r
	if !ahead.accept(opLocalGet, localSP, opI64ExtendU, opI64Const) {
		return 0, false
	}
	offset = ahead.signed()
	if offset < 0 || !ahead.accept(opI64Add, opI32WrapI64) {
		return 0, false
	}
	*r = ahead
	return offset, true
}

// foldAccess copies a load or store with an opcode in a range, if one comes next, with more offset.
func (r *reader) foldAccess(w *writer, offset int, first, last byte) bool {
	if len(r.rest) == 0 || r.rest[0] < first || r.rest[0] > last {
		return false
	}
	w.op(r.byte(), r.index()) // with its alignment
	w.out = binary.AppendUvarint(w.out, uint64(r.index()+offset))
	return true
}

// plainValue copies a local, a constant or a load from the frame, and reports whether one came next.
func (r *reader) plainValue(w *writer) bool {
	if offset, inFrame := r.frameAddress(); inFrame {
		w.op(opLocalGet, localSP)
		return r.foldAccess(w, offset, opFirstMemory, opLastLoad)
	}
	before := r.rest
	op, _ := r.instruction()
	w.bytes(between(before, r.rest)...)
	return op == opLocalGet || op == opI64Const
}
