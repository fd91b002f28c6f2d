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
	opI64Load      = 0x29
	opLastLoad     = 0x35
	opLastMemory   = 0x3e
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45
	opI32Eqz       = 0x45
	opI32LeU       = 0x4d
	opI32GeU       = 0x4f
	opI64Eq        = 0x51
	opI64GeU       = 0x5a
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI64Add       = 0x7c
	opI64Sub       = 0x7d
	opI32WrapI64   = 0xa7
	opI64ExtendU   = 0xad
	opLastNumeric  = 0xc4
	opPrefixMisc   = 0xfc
	opPrefixVector = 0xfd

	// After opPrefixMisc.
	miscCopy = 10
	miscFill = 11

	// After opPrefixVector. Wider forms of a load or store follow the 8-bit one.
	vectorLoad       = 0x00
	vectorLoad8Splat = 0x07
	vectorStore      = 0x0b
	vectorSplat8     = 0x0f
	vectorEqual8     = 0x23
	vectorAnyTrue    = 0x53
	vectorStore8Lane = 0x58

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

// signed reads a signed LEB128 number.
func (r *reader) signed() (v int) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		v |= int(b&0x7f) << shift
		if b < 0x80 {
			return v - int(b&0x40)<<(shift+1)
		}
	}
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

// instruction reads one instruction. The operand is that of a branch, a direct call or an i32.const.
// It fails on an instruction that Go does not emit.
func (r *reader) instruction() (op byte, operand int) {
	op = r.byte()
	switch {
	case op == opBr, op == opBrIf, op == opCall:
		operand = r.index()
	case op == opI32Const:
		operand = r.signed()
	case op >= opLocalGet && op <= opGlobalSet, op == opMemorySize, op == opMemoryGrow, op == opI64Const,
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
	case op == miscCopy:
		r.skipNumbers(2)
	case op == miscFill:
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

// between returns what a reader consumed while its rest shrank from start to end.
func between(start, end []byte) []byte { return start[:len(start)-len(end)] }

func appendSized(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}

// A writer produces the binary format.
type writer struct{ out []byte }

// constant writes an i32.const that is not negative, in signed LEB128.
func (w *writer) constant(v int) {
	w.bytes(opI32Const)
	for ; v >= 0x40; v >>= 7 {
		w.bytes(byte(v) | 0x80)
	}
	w.bytes(byte(v))
}

func (w *writer) op(op byte, operand int) {
	w.bytes(op)
	w.number(operand)
}

func (w *writer) number(v int)    { w.out = binary.AppendUvarint(w.out, uint64(v)) }
func (w *writer) bytes(b ...byte) { w.out = append(w.out, b...) }
