package javaregex

import (
	"errors"
	"regexp/syntax"
	"unicode/utf8"
)

// matcher runs a program of regexp/syntax by backtracking, which allocates
// nothing and takes a run of a class in one step.
//
// On a text that takes too many steps it turns careful: it notes each fork that
// it has tried at each offset, and never tries one again, not even for a later
// match. So finding all the matches is linear. Package regexp is linear only for
// one match, since each of its searches may read to the end of the text again.
type matcher struct {
	steps    []step
	forks    int
	start    uint32
	first    *byteSet // the bytes that a match can start with; nil if it can be empty
	anchored bool
	literal  string // all of the expression, if that is plain text

	offsets []int
	choices []choice
	// tried has a bit for each offset from base on and each fork. It is empty until the search turns careful.
	tried []uint64
	base  int
}

// byteSet holds ASCII bytes, unless its user says otherwise.
type byteSet [256]bool

type step struct {
	syntax.Inst
	// takes is what a character step matches, or what a greedy loop repeats.
	takes *byteSet
	fork  int // its number among the steps that choose
}

// choice is where to go on after a failure: at step, from each offset in
// [least, most], the last first. With a negative step it restores an offset.
type choice struct{ step, least, most int32 }

type verdict uint8

const (
	noMatch verdict = iota
	matched
	gaveUp
)

const (
	mostSteps = 100_000
	// These keep a careful search within about 300 MB.
	mostChoices = 8 << 20
	mostTried   = 1 << 30
)

// allowance is the work that a whole search of a text may take before it turns careful.
func allowance(text []byte) int { return 256 + 16*len(text) }

func newMatcher(pattern string) (*matcher, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > mostSteps {
		return nil, errors.New("is too large")
	}
	q := &matcher{
		steps: make([]step, len(program.Inst)), start: uint32(program.Start),
		anchored: program.StartCond()&syntax.EmptyBeginText != 0, offsets: make([]int, 2*tree.MaxCap()+2),
	}
	if prefix, whole := program.Prefix(); whole && tree.MaxCap() == 1 {
		q.literal = prefix
	}
	sets := map[byteSet]*byteSet{}
	for i, inst := range program.Inst {
		q.steps[i].Inst = inst
		if inst.Op >= syntax.InstRune {
			var takes byteSet
			for c := range rune(utf8.RuneSelf) {
				takes[c] = inst.MatchRune(c)
			}
			if sets[takes] == nil {
				sets[takes] = new(takes)
			}
			q.steps[i].takes = sets[takes]
		}
	}
	for i := range q.steps {
		s := &q.steps[i]
		if s.Op != syntax.InstAlt {
			continue
		}
		s.fork, q.forks = q.forks, q.forks+1
		if next := &q.steps[s.Out]; next.Op >= syntax.InstRune && next.Out == uint32(i) {
			s.takes = next.takes
		}
	}
	if first := new(byteSet); q.addFirst(first, q.start, make([]bool, len(q.steps))) {
		q.first = first
	}
	return q, nil
}

// addFirst adds the bytes that can come first from a step on, and reports
// whether one has to. Any byte that starts a longer character counts.
func (q *matcher) addFirst(first *byteSet, at uint32, seen []bool) bool {
	s := &q.steps[at]
	if seen[at] || s.Op == syntax.InstFail {
		return true
	}
	seen[at] = true
	switch {
	case s.Op == syntax.InstMatch:
		return false
	case s.Op == syntax.InstAlt:
		return q.addFirst(first, s.Out, seen) && q.addFirst(first, s.Arg, seen)
	case s.Op < syntax.InstRune:
		return q.addFirst(first, s.Out, seen)
	}
	for c := range first {
		first[c] = first[c] || s.takes[c] || c >= 0xC0
	}
	return true
}

// find looks for the first match from an offset on, and leaves it in offsets.
// It takes its work from left, and gives up only past its limits of memory.
func (q *matcher) find(text []byte, at int, left *int) verdict {
	if len(q.tried) == 0 {
		if found := q.search(text, at, left); found != gaveUp {
			return found
		}
		bits := int64(len(text)-at+1) * int64(q.forks)
		if bits > mostTried {
			return gaveUp
		}
		q.tried, q.base = append(q.tried, make([]uint64, bits/64+1)...), at
	} else {
		// What was tried up to the end of the last match may have been its way there.
		for bit := (at - q.base) * q.forks; bit < (q.offsets[3]+1-q.base)*q.forks; bit++ {
			q.tried[bit/64] &^= 1 << (bit % 64)
		}
	}
	return q.search(text, at, left)
}

// isNew notes that a fork is tried at an offset, and reports whether that is the first time.
func (q *matcher) isNew(fork, at int) bool {
	bit := uint((at-q.base)*q.forks + fork)
	word := q.tried[bit/64]
	q.tried[bit/64] |= 1 << (bit % 64)
	return word != q.tried[bit/64]
}

func (q *matcher) search(text []byte, at int, left *int) verdict {
	for i := range q.offsets {
		q.offsets[i] = -1
	}
	for ; at <= len(text) && (at == 0 || !q.anchored); at++ {
		if first := q.first; first != nil && !q.anchored {
			for at < len(text) && !first[text[at]] {
				at++
			}
		}
		if at < len(text) && !utf8.RuneStart(text[at]) {
			continue
		}
		if found := q.matchAt(text, at, left); found != noMatch {
			return found
		}
	}
	return noMatch
}

func (q *matcher) matchAt(text []byte, at int, left *int) verdict {
	q.choices = q.choices[:0]
	careful := len(q.tried) > 0
	for next := q.start; ; {
		*left--
		if *left < 0 && !careful || len(q.choices) > mostChoices {
			return gaveUp
		}
		s, ok := &q.steps[next], true
		next = s.Out
		switch s.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
			ok = false
		case syntax.InstNop:
		case syntax.InstCapture:
			q.choices = append(q.choices, choice{step: ^int32(s.Arg), least: int32(q.offsets[s.Arg])})
			q.offsets[s.Arg] = at
		case syntax.InstEmptyWidth:
			ok = s.MatchEmptyWidth(asciiAt(text, at-1), asciiAt(text, at))
		case syntax.InstAlt:
			if careful && !q.isNew(s.fork, at) {
				ok = false
				break
			}
			from := at
			for takes := s.takes; takes != nil && at < len(text) && takes[text[at]] && (!careful || q.isNew(s.fork, at+1)); {
				at++
			}
			*left -= at - from
			q.choices = append(q.choices, choice{int32(s.Arg), int32(from), int32(at)})
		default:
			if ok = at < len(text); ok && text[at] < utf8.RuneSelf {
				ok, at = s.takes[text[at]], at+1
			} else if ok {
				r, size := utf8.DecodeRune(text[at:])
				ok, at = s.MatchRune(r), at+size
			}
		}
		for !ok {
			last := len(q.choices) - 1
			if last < 0 {
				return noMatch
			}
			c := &q.choices[last]
			if ok = c.step >= 0; ok {
				next, at = uint32(c.step), int(c.most)
			} else {
				q.offsets[^c.step] = int(c.least)
			}
			c.most--
			if !ok || c.most < c.least {
				q.choices = q.choices[:last]
			}
		}
	}
}

// asciiAt is as much of a character as ^, $ and \b look at, or -1 outside the text.
func asciiAt(text []byte, at int) rune {
	if uint(at) >= uint(len(text)) {
		return -1
	}
	return rune(text[at])
}
