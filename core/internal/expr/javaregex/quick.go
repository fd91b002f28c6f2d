package javaregex

import (
	"regexp/syntax"
	"unicode/utf8"
)

// quick is the fast lane: it runs regexp's own program by plain backtracking,
// which allocates nothing and takes a run of a class in one step. It gives up
// on a text that takes too many steps, and regexp then keeps the time linear.
type quick struct {
	steps    []step
	start    uint32
	first    *byteSet // the bytes that a match can start with; nil if it can be empty
	anchored bool

	offsets []int
	choices []choice
}

// byteSet holds ASCII bytes, unless its user says otherwise.
type byteSet [256]bool

type step struct {
	syntax.Inst
	// takes is what a character step matches, or what a greedy loop repeats.
	takes *byteSet
}

// choice is where to go on after a failure: at step, from each offset in
// [least, most], the last first. With a negative step it restores an offset.
type choice struct{ step, least, most int }

type verdict uint8

const (
	noMatch verdict = iota
	matched
	gaveUp
)

const (
	mostSteps   = 2000 // a larger program is left to regexp
	mostChoices = 4096
)

// allowance is the work that a whole search of a text may take.
func allowance(text []byte) int { return 256 + 32*len(text) }

// newQuick returns nil if it cannot run a pattern.
func newQuick(pattern string) *quick {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > mostSteps {
		return nil
	}
	q := &quick{
		steps: make([]step, len(program.Inst)), start: uint32(program.Start),
		anchored: program.StartCond()&syntax.EmptyBeginText != 0, offsets: make([]int, 2*tree.MaxCap()+2),
	}
	for i, inst := range program.Inst {
		q.steps[i].Inst = inst
		if inst.Op >= syntax.InstRune {
			q.steps[i].takes = new(byteSet)
			for c := range rune(utf8.RuneSelf) {
				q.steps[i].takes[c] = inst.MatchRune(c)
			}
		}
	}
	for i := range q.steps {
		if s := &q.steps[i]; s.Op == syntax.InstAlt && q.steps[s.Out].Op >= syntax.InstRune && q.steps[s.Out].Out == uint32(i) {
			s.takes = q.steps[s.Out].takes
		}
	}
	if first := new(byteSet); q.addFirst(first, q.start, make([]bool, len(q.steps))) {
		q.first = first
	}
	return q
}

// addFirst adds the bytes that can come first from a step on, and reports
// whether one has to. Any byte that starts a longer character counts.
func (q *quick) addFirst(first *byteSet, at uint32, seen []bool) bool {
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
// It takes its work from left.
func (q *quick) find(text []byte, at int, left *int) verdict {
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

func (q *quick) matchAt(text []byte, at int, left *int) verdict {
	q.choices = q.choices[:0]
	for next := q.start; ; {
		*left--
		if *left < 0 || len(q.choices) > mostChoices {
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
			q.choices = append(q.choices, choice{step: ^int(s.Arg), least: q.offsets[s.Arg]})
			q.offsets[s.Arg] = at
		case syntax.InstEmptyWidth:
			ok = s.MatchEmptyWidth(asciiAt(text, at-1), asciiAt(text, at))
		case syntax.InstAlt:
			from := at
			for takes := s.takes; takes != nil && at < len(text) && takes[text[at]]; {
				at++
			}
			*left -= at - from
			q.choices = append(q.choices, choice{int(s.Arg), from, at})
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
				next, at = uint32(c.step), c.most
			} else {
				q.offsets[^c.step] = c.least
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
