package expr

import "rowmill/core/internal/table"

// nullRule says what a function does when its main argument is null.
type nullRule uint8

const (
	nullGivesNull nullRule = iota
	nullFails
	nullIsTaken // the function sees it
)

// operation is how a function computes. It has unary or apply.
type operation struct {
	onNull   nullRule
	main     int  // the argument that onNull is about
	catches  bool // apply sees failed arguments, which otherwise fail the call
	defaults bool // it sees a missing argument as null
	chooses  bool // it gives one of its arguments
	// unary reads only the first argument, and makes little or nothing.
	unary func(m *machine, v value) value
	apply func(m *machine, args []value) value
	// vector, if set, does a whole strip. It leaves odd rows to step.eval.
	vector func(m *machine, s *step, rows int)
}

// loadFunc fills out from the rows of a Batch that begin at first.
type loadFunc = func(m *machine, out []value, b *table.Batch, first int)

// step is a vector of values, and the way to fill it.
type step struct {
	operation
	name  string
	shape shape
	args  []*step
	out   []value // a value for each row of the strip
	row   []value // the arguments of the row at hand

	constant bool // out never changes
	load     loadFunc
	column   int       // from 1, if the step is an input column
	idle     bool      // nothing uses the column's values so far
	written  *step     // see compiler.asWritten
	digits   *textLane // the texts that a cast to double has just read
}

func (s *step) run(m *machine, rows int) {
	m.running = s.name
	out := s.out[:rows]
	switch {
	case s.vector != nil:
		s.vector(m, s, rows)
	case s.unary != nil && len(s.args) == 1:
		unary := s.unary
		for row, v := range s.args[0].out[:rows] {
			if v.is(^kindFault) {
				out[row] = unary(m, v)
			} else {
				out[row] = s.eval(m, row)
			}
		}
	default:
		for row := range out {
			out[row] = s.eval(m, row)
		}
	}
}

func (s *step) eval(m *machine, row int) value {
	args := s.row
	for i, arg := range s.args {
		v := arg.out[row]
		if v.kind == kindFault && !s.catches {
			if v != missing || !s.defaults {
				return v
			}
			v = value{}
		}
		args[i] = v
	}
	if s.onNull != nullIsTaken && args[s.main].isNull() {
		if s.onNull == nullFails {
			return m.fail(value{}, "is not allowed")
		}
		return value{}
	}
	if s.unary != nil {
		return s.unary(m, args[0])
	}
	if room := m.room[row]; room >= 0 {
		m.limit = min(m.size()+room, maxArena)
		v := s.apply(m, args)
		m.room[row] = m.limit - m.size()
		if !m.full() {
			return v
		}
	}
	return m.fail(value{}, "stands for a value that is too large")
}

// plan runs steps over a Batch in strips of rows, which are short enough for
// all the vectors to stay in the cache however many steps there are.
type plan struct {
	*machine
	steps []*step
	strip int
	needs Needs
}

func newPlan(c *compiler) plan {
	p := plan{machine: c.m, needs: c.needs, strip: min(max(1<<16/max(len(c.steps), 1), 1), 256)}
	for _, s := range c.steps {
		first := s.out[0]
		s.out = make([]value, p.strip)
		if !s.constant && !s.idle {
			p.steps = append(p.steps, s)
			continue
		}
		for row := range s.out {
			s.out[row] = first
		}
	}
	p.room = make([]int, p.strip)
	p.keepConstants()
	return p
}

// run calls done after each strip, while the steps hold its values.
func (p *plan) run(b *table.Batch, done func(first, rows int)) {
	p.reset()
	for first := 0; first < b.Rows; first += p.strip {
		rows := min(p.strip, b.Rows-first)
		p.faults = p.faults[:0]
		for row := range p.room {
			p.room[row] = roomPerRow
		}
		for _, s := range p.steps {
			if s.load == nil {
				s.run(p.machine, rows)
				continue
			}
			p.running = s.name
			s.load(p.machine, s.out[:rows], b, first)
		}
		done(first, rows)
	}
}
