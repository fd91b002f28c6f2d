package wasmflow

import "slices"

// An emitter writes a function. The function and each loop open one block for every
// node but their first, and close it just before that node: leaving it goes there.
type emitter struct {
	*function
	writer
	open      []label // outermost first
	loopsTest bool    // some loop tests the pending PC, so entries must clear it
}

// A label is an open block or loop.
type label struct {
	node        // where a branch to it goes
	repeat bool // it is the loop itself, which leads only to its head
}

// levelTrap is that of the block around everything.
const levelTrap = 0

const localPC, localSP = 0, 1

func emit(f *function, root node) []byte {
	e := emitter{function: f, open: make([]label, levelTrap+1)}
	e.loopsTest = slices.ContainsFunc(root.body, e.isLoopWithEntry)
	e.prologue(f.locals, 1)
	if e.loopsTest {
		e.op(opLocalGet, localPC)
		e.op(opLocalSet, e.localPending())
	}
	e.bytes(opBlock, typeVoid)
	e.body(root, localPC, true)
	e.bytes(opEnd, opUnreachable, opEnd)
	return e.out
}

// localPending holds the PC of the entry being sought, or 0. The parameter cannot,
// because indirect calls use it for scratch.
func (e *emitter) localPending() int { return e.count }

func (e *emitter) isLoopWithEntry(n node) bool {
	return n.body != nil && slices.ContainsFunc(n.members, func(m int) bool { return e.segments[m].entry })
}

// body writes the nodes of a function or loop. If it has entries, pc is the local that picks one.
func (e *emitter) body(n node, pc int, hasEntries bool) {
	for _, inner := range slices.Backward(n.body[1:]) {
		e.begin(opBlock, label{node: inner})
	}
	if hasEntries {
		e.dispatch(n, pc)
	}
	for i, inner := range n.body {
		if i > 0 {
			e.end()
		}
		if inner.body != nil {
			e.begin(opLoop, label{node: inner, repeat: true})
			e.body(inner, e.localPending(), e.isLoopWithEntry(inner))
			e.end()
			continue
		}
		s := e.segments[inner.head]
		if e.loopsTest && (s.entry || i == 0 && hasEntries) {
			e.setPending(0) // at a head it is 0 already, but now the engine need not keep it
		}
		for _, p := range s.pieces {
			e.bytes(p.code...)
			e.branch(p)
		}
		if next := inner.head + 1; s.fallsThrough && (i+1 == len(n.body) || n.body[i+1].head != next) {
			e.branch(piece{target: next})
		}
	}
}

// dispatch branches to the node of n that holds the entry at a PC other than 0.
func (e *emitter) dispatch(n node, pc int) {
	e.op(opLocalGet, pc)
	e.begin(opIf, label{node: n.body[0]})
	levels := map[int]int{} // by entry
	first, last := len(e.segments), 0
	for i, inner := range n.body {
		for _, m := range inner.members {
			if e.segments[m].entry {
				levels[m] = len(e.open) - 1 - i
				first, last = min(first, m), max(last, m)
			}
		}
	}
	from, to := e.firstPC(first), e.firstPC(last+1)
	e.op(opLocalGet, pc)
	if from > 0 {
		e.constant(from)
		e.bytes(opI32Sub)
	}
	e.op(opBrTable, to-from)
	for _, s := range e.segmentAt[from:to] {
		level, ok := levels[s]
		if !ok {
			level = levelTrap
		}
		e.number(e.distance(level))
	}
	e.number(e.distance(levelTrap))
	e.end()
}

func (e *emitter) branch(p piece) {
	var level int
	switch p.target {
	case toNowhere:
		return
	case toUnwind:
		// These bytes are the same after every call, unlike a branch's distance, and so compress to little.
		e.bytes(opIf, typeVoid, opI32Const, 1, opReturn, opEnd)
		return
	case toTrap:
		level = levelTrap
	default:
		level = e.levelOf(p.target)
	}
	distance := e.distance(level) + p.depth
	switch {
	case p.target >= 0 && e.open[level].head != p.target: // into the middle of a loop
		if p.conditional {
			e.bytes(opIf, typeVoid)
			distance++
		}
		e.setPending(e.firstPC(p.target))
		e.op(opBr, distance)
		if p.conditional {
			e.bytes(opEnd)
		}
	case p.conditional:
		e.op(opBrIf, distance)
	default:
		e.op(opBr, distance)
	}
}

// levelOf finds the open label that leads to a segment.
func (e *emitter) levelOf(target int) int {
	for level := len(e.open) - 1; level > levelTrap; level-- {
		if l := &e.open[level]; l.head == target || !l.repeat && l.body != nil && l.contains(target) {
			return level
		}
	}
	panic("wasmflow: a jump goes backward but not to the head of a loop")
}

func (e *emitter) distance(level int) int { return len(e.open) - 1 - level }

func (e *emitter) firstPC(segment int) int {
	pc, _ := slices.BinarySearch(e.segmentAt, segment)
	return pc
}

func (e *emitter) setPending(pc int) {
	e.constant(pc)
	e.op(opLocalSet, e.localPending())
}

func (e *emitter) begin(op byte, l label) {
	e.bytes(op, typeVoid)
	e.open = append(e.open, l)
}

func (e *emitter) end() {
	e.bytes(opEnd)
	e.open = e.open[:len(e.open)-1]
}
