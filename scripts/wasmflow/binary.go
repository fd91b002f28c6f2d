package wasmflow

import (
	"encoding/binary"
	"math"
)

// Opcodes and types, from https://webassembly.github.io/spec/core/binary/.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstMemory  = 0x28
	opLastMemory   = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32Sub       = 0x6b
	opLastNumeric  = 0xc4
	opPrefixMisc   = 0xfc
	opPrefixVector = 0xfd

	typeVoid = 0x40
	typeI32  = 0x7f
)

// A reader consumes the binary format. Once it has failed it is empty and yields zeros.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// accept consumes want if it comes next.
func (r *reader) accept(want ...byte) bool {
	if len(r.rest) < len(want) || string(r.rest[:len(want)]) != string(want) {
		return false
	}
	r.take(len(want))
	return true
}

// index reads an unsigned LEB128 number: an index, a count or a size.
func (r *reader) index() int {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || v > math.MaxInt32 {
		r.fail()
		return 0
	}
	r.take(n)
	return int(v)
}

func (r *reader) sized() []byte { return r.take(r.index()) }

// skipNumbers passes over n LEB128 numbers of any sign and width.
func (r *reader) skipNumbers(n int) {
	for n > 0 && !r.failed {
		if r.byte() < 0x80 {
			n--
		}
	}
}

// instruction reads one instruction. The operand is that of a branch or a direct call.
// It fails on an instruction that Go does not emit.
func (r *reader) instruction() (op byte, operand int) {
	switch op = r.byte(); {
	case op == opBr, op == opBrIf, op == opCall:
		operand = r.index()
	case op >= opLocalGet && op <= opGlobalSet, op >= opMemorySize && op <= opI64Const,
		op == opBlock, op == opLoop, op == opIf:
		r.skipNumbers(1)
	case op >= opFirstMemory && op <= opLastMemory, op == opCallIndirect:
		r.skipNumbers(2)
	case op >= opFirstNumeric && op <= opLastNumeric, op == opUnreachable, op == opNop,
		op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect:
	case op == opBrTable:
		r.skipNumbers(r.index() + 1)
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opPrefixMisc:
		r.skipMisc()
	case op == opPrefixVector:
		r.skipVector()
	default:
		r.fail()
	}
	return op, operand
}

func (r *reader) skipMisc() {
	switch op := r.index(); {
	case op <= 7: // saturating truncations
	case op == 10: // memory.copy
		r.skipNumbers(2)
	case op == 11: // memory.fill
		r.skipNumbers(1)
	default:
		r.fail()
	}
}

func (r *reader) skipVector() {
	switch op := r.index(); {
	case op <= 0x0b, op == 0x5c, op == 0x5d: // loads and stores
		r.skipNumbers(2)
	case op == 0x0c, op == 0x0d: // v128.const, i8x16.shuffle
		r.take(16)
	case op >= 0x15 && op <= 0x22: // extract or replace a lane
		r.take(1)
	case op >= 0x54 && op <= 0x5b: // load or store a lane
		r.skipNumbers(3)
	case op > 0xff:
		r.fail()
	}
}

func appendSized(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}
