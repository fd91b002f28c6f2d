package wasmflow

import "math/bits"

const (
	vectorSize       = 16
	longestFixedMove = 8 * vectorSize
)

// A mover writes a memory.copy or memory.fill whose operands are in three locals.
type mover struct {
	writer
	dst, src, size int // src holds an address for a copy, a byte for a fill
	fill           bool
}

// inlineShortMoves gives memory.copy and memory.fill a path of plain loads and stores
// for short lengths, because engines call out of WebAssembly to run those two. Go uses
// them for copy, append and clear, and to assign structs.
func inlineShortMoves(body []byte) []byte {
	r := reader{rest: body}
	l := r.prologue()
	m := mover{dst: l.count, src: l.count + 1, size: l.count + 2}
	uncopied := r.rest
	for len(r.rest) > 0 {
		before := r.rest
		op, size := r.instruction()
		move := r.rest
		m.fill = r.accept(opPrefixMisc, miscFill, 0)
		if !m.fill && !r.accept(opPrefixMisc, miscCopy, 0, 0) {
			continue
		}
		fixed := op == opI32Const
		if fixed && (size < vectorSize || size > longestFixedMove) {
			continue
		}
		if m.out == nil {
			m.prologue(l, 3)
		}
		if fixed {
			m.bytes(between(uncopied, before)...)
			m.fixed(size)
		} else {
			m.bytes(between(uncopied, move)...)
			m.varied(between(move, r.rest))
		}
		uncopied = r.rest
	}
	if r.failed || m.out == nil {
		return body
	}
	return append(m.out, uncopied...)
}

// fixed moves whole vectors, the last of which may overlap the one before it.
func (m *mover) fixed(size int) {
	m.op(opLocalSet, m.src)
	m.op(opLocalSet, m.dst)
	var offsets []int
	for offset := 0; offset < size; offset += vectorSize {
		offsets = append(offsets, min(offset, size-vectorSize))
	}
	// All loads come before all stores, so source and destination may overlap.
	for _, offset := range offsets {
		m.op(opLocalGet, m.dst)
		m.op(opLocalGet, m.src)
		m.load(vectorSize, offset)
	}
	for i := range offsets {
		m.store(vectorSize, offsets[len(offsets)-1-i])
	}
}

// varied moves a length between width and 2*width as its first and its last width bytes.
func (m *mover) varied(original []byte) {
	m.op(opLocalSet, m.size)
	m.op(opLocalSet, m.src)
	m.op(opLocalSet, m.dst)
	m.bytes(opBlock, typeVoid)
	m.ifSize(opI32LeU, 2*vectorSize)
	for width := vectorSize; width > 0; width /= 2 {
		m.ifSize(opI32GeU, width)
		m.op(opLocalGet, m.dst)
		m.op(opLocalGet, m.src)
		m.load(width, 0)
		m.lastBytes(m.dst, width)
		if m.fill {
			m.op(opLocalGet, m.src)
		} else {
			m.lastBytes(m.src, width)
		}
		m.load(width, 0)
		m.store(width, 0)
		m.store(width, 0)
		m.bytes(opBr, 2, opEnd)
	}
	m.bytes(opElse)
	m.op(opLocalGet, m.dst)
	m.op(opLocalGet, m.src)
	m.op(opLocalGet, m.size)
	m.bytes(original...)
	m.bytes(opEnd, opEnd)
}

func (m *mover) ifSize(comparison byte, than int) {
	m.op(opLocalGet, m.size)
	m.constant(than)
	m.bytes(comparison, opIf, typeVoid)
}

func (m *mover) lastBytes(base, width int) {
	m.op(opLocalGet, base)
	m.op(opLocalGet, m.size)
	m.bytes(opI32Add)
	m.constant(width)
	m.bytes(opI32Sub)
}

// load turns the source into a vector that begins with the width bytes to store.
func (m *mover) load(width, offset int) {
	switch {
	case m.fill:
		m.bytes(opPrefixVector, vectorSplat8)
	case width == vectorSize:
		m.access(vectorLoad, offset)
	default:
		m.access(vectorLoad8Splat+bits.TrailingZeros(uint(width)), offset)
	}
}

func (m *mover) store(width, offset int) {
	if width == vectorSize {
		m.access(vectorStore, offset)
		return
	}
	m.access(vectorStore8Lane+bits.TrailingZeros(uint(width)), offset)
	m.bytes(0) // the lane
}

func (m *mover) access(op, offset int) {
	m.op(opPrefixVector, op)
	m.bytes(0) // no promise of alignment
	m.number(offset)
}
