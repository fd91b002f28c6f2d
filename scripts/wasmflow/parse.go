package wasmflow

import (
	"bytes"
	"slices"
)

// A function is a parsed body. Go writes it in this shape, in which the outer block
// is absent without calls and the loop is absent without jumps:
//
//	global.get SP; local.set SP
//	block                    ;; a branch to here unwinds the stack
//	  loop                   ;; a jump sets the PC and branches to here
//	    block ... block      ;; one for each segment
//	      local.get PC; br_table
//	    end; segment 0
//	    end; segment 1 ...
//	  end
//	  unreachable
//	end
//	i32.const 1
type function struct {
	locals
	segmentAt []int // by PC, ascending
	segments  []segment
}

type locals struct {
	groups       int
	declarations []byte
	count        int // with the parameter
}

// A segment is code that is entered only at its start.
type segment struct {
	pieces       []piece
	fallsThrough bool // into the next segment
	entry        bool // reached by its PC, from outside the loops around it
}

// A piece is code to copy and the branch that follows it.
type piece struct {
	code        []byte
	target      int  // a segment, or one of the constants below
	depth       int  // of the blocks open within the segment
	conditional bool // on the value that the code leaves
}

const (
	toNowhere = -1 - iota // no branch follows
	toUnwind
	toTrap
)

// Local 0 is the PC parameter; local 1 caches global 0, the stack pointer.
var (
	loadSP            = []byte{opGlobalGet, 0, opLocalSet, 1}
	pushReturnAddress = []byte{opLocalGet, 1, opI32Const, 8, opI32Sub, opLocalTee, 1, opGlobalSet, 0}
	unwindTail        = []byte{opUnreachable, opEnd, opI32Const, 1, opEnd}
)

func (r *reader) declaredLocals() locals {
	l := locals{groups: r.index(), count: 1}
	start := r.rest
	for i := 0; i < l.groups && !r.failed; i++ {
		l.count += r.index()
		r.byte()
	}
	l.declarations = between(start, r.rest)
	return l
}

// prologue reads up to the first block. It fails unless Go's calling convention is in use.
func (r *reader) prologue() locals {
	l := r.declaredLocals()
	if !r.accept(loadSP...) {
		r.fail()
	}
	return l
}

// prologue writes a function's start, with more locals of type i32 from index l.count on.
func (w *writer) prologue(l locals, more byte) {
	w.number(l.groups + 1)
	w.bytes(l.declarations...)
	w.bytes(more, typeI32)
	w.bytes(loadSP...)
}

// neverReturns reports whether a function can only panic or run forever, as those
// behind bounds checks do. The code after a call to it is not its successor.
func neverReturns(body []byte) bool {
	r := reader{rest: body}
	r.prologue()
	for len(r.rest) > 0 {
		if op, _ := r.instruction(); op == opReturn {
			return false
		}
	}
	return !r.failed
}

type parser struct {
	reader
	function
	diverges         map[int]bool // by function index
	hasLoop, unwinds bool
}

// parse reports false for a body that is not in the shape of compiled Go.
func parse(body []byte, diverges map[int]bool) (*function, bool) {
	p := parser{reader: reader{rest: body}, diverges: diverges}
	p.locals = p.prologue()
	p.readFrame()
	for i := 0; i < len(p.segments) && !p.failed; i++ {
		last := p.rest
		p.readSegment(i)
		// The compiler ends a function with an empty segment, unless it has a defer and
		// hence jumps. The runtime's assembly has no jumps and ends with code.
		if i == len(p.segments)-1 && !p.hasLoop && len(bytes.Trim(last, string(rune(opNop)))) > 0 {
			p.fail()
		}
	}
	return &p.function, !p.failed
}

// readFrame consumes what stands before and after the segments.
func (p *parser) readFrame() {
	p.unwinds = p.accept(opBlock, typeVoid, opLoop, typeVoid)
	p.hasLoop = p.unwinds || p.accept(opLoop, typeVoid)
	blocks := 0
	for p.accept(opBlock, typeVoid) {
		blocks++
	}
	if !p.accept(opLocalGet, 0, opBrTable) {
		p.fail()
		return
	}
	for n := p.index(); n >= 0 && !p.failed; n-- {
		p.segmentAt = append(p.segmentAt, p.index())
	}
	if !p.accept(opEnd) {
		p.fail()
		return
	}
	count := p.segmentAt[len(p.segmentAt)-1] + 1
	if !p.hasLoop && blocks == count+1 {
		p.unwinds = true
		blocks--
	}
	tail := []byte{opUnreachable, opEnd}
	if p.unwinds {
		tail = unwindTail
	}
	if p.hasLoop {
		tail = append([]byte{opEnd}, tail...)
	}
	var ok bool
	p.rest, ok = bytes.CutSuffix(p.rest, tail)
	if !ok || blocks != count || !slices.IsSorted(p.segmentAt) || len(slices.Compact(slices.Clone(p.segmentAt))) != count {
		p.fail()
		return
	}
	p.segments = make([]segment, count)
	p.segments[0].entry = true
}

func (p *parser) readSegment(i int) {
	s := &p.segments[i]
	s.fallsThrough = true
	later := len(p.segments) - 1 - i // blocks of the frame that are still open
	unwindLabel := later
	if p.hasLoop {
		unwindLabel++
	}
	whole, start := p.rest, p.rest
	cut := func(before []byte, next piece) {
		next.code = between(start, before)
		s.pieces = append(s.pieces, next)
		start = p.rest
	}
	depth, diverging := 0, false
	for len(p.rest) > 0 {
		before := p.rest
		if target, conditional, ok := p.jump(depth + later); ok {
			cut(before, piece{target: target, depth: depth, conditional: conditional})
			s.fallsThrough = s.fallsThrough && (conditional || depth > 0)
			continue
		}
		switch op, operand := p.instruction(); op {
		case opBlock, opLoop, opIf:
			depth++
		case opEnd:
			depth--
			if depth >= 0 {
				break
			}
			cut(before, piece{target: toNowhere})
			if later == 0 {
				p.fail()
			}
			return
		case opReturn, opUnreachable:
			s.fallsThrough = s.fallsThrough && depth > 0
		case opCall, opCallIndirect:
			diverging = op == opCall && p.diverges[operand]
		case opBrTable:
			p.fail()
		case opBr, opBrIf:
			if operand < depth {
				break
			}
			if op != opBrIf || !p.unwinds || operand != depth+unwindLabel {
				p.fail()
				return
			}
			if depth > 0 || diverging {
				// The calls inside an if are those of sigpanic and morestack, which always
				// unwind. Saying so spares the engine from saving registers around them.
				code := bytes.TrimSuffix(between(start, before), loadSP)
				s.pieces = append(s.pieces, piece{code: append(slices.Clip(code), opReturn), target: toNowhere})
				start = p.rest
				s.fallsThrough = s.fallsThrough && depth > 0
				break
			}
			cut(before, piece{target: toUnwind, depth: depth, conditional: true})
			if later == 0 || !bytes.HasPrefix(p.rest, []byte{opEnd}) {
				p.fail()
				return
			}
			p.segments[i+1].entry = true
			// A stripped module does not tell which function is deferreturn, so any
			// segment that is just a call without arguments counts as calling it.
			if bytes.HasPrefix(bytes.TrimLeft(whole, string(rune(opNop))), pushReturnAddress) {
				s.entry = true
			}
		}
	}
	if later > 0 || depth > 0 {
		p.fail()
		return
	}
	cut(nil, piece{target: toTrap})
	s.fallsThrough = false
}

// jump consumes a jump, or an if that holds only a jump, when one comes next.
func (p *parser) jump(loopLabel int) (target int, conditional, ok bool) {
	r := p.reader
	conditional = r.accept(opIf, typeVoid)
	if conditional {
		loopLabel++
	}
	if !p.hasLoop || !r.accept(opI32Const) {
		return 0, false, false
	}
	pc := r.signed()
	if pc < 0 || !r.accept(opLocalSet, 0, opBr) || r.index() != loopLabel || conditional && !r.accept(opEnd) {
		return 0, false, false
	}
	p.reader = r
	target = p.segmentAt[min(pc, len(p.segmentAt)-1)]
	if target == 0 {
		p.fail() // the first segment has to stay first
	}
	return target, conditional, true
}
