package expr

import (
	"fmt"

	"rowmill/core/internal/expr/javaregex"
	"rowmill/core/internal/table"
)

// compiler turns parsed expressions into steps.
type compiler struct {
	env    Env
	m      *machine
	caches map[string]cache
	cached kind // all that they hold
	// json is set for a converter of JSON, whose columns are its document and then its rootPaths.
	json      bool
	rootPaths []string
	plain     bool // as in machine
	// lookup finds the field that a $name in another stands for, or nil.
	lookup func(name string, from *field) *field

	steps   []*step
	fields  []*field // as compiled, so each follows those that it uses
	columns map[int]*step
	names   *columnNames // nil in a converter
	needs   Needs
	// typeMatters has the input columns, from 0, that are used other than as text.
	typeMatters map[int]bool

	current *field
	record  *step // what $0 stands for, if not the whole record
	depth   int   // of calls
	inItem  bool  // within the expression of transformListItems
}

func newCompiler(env Env, plain bool) *compiler {
	none := func(string, *field) *field { return nil }
	return &compiler{env: env, plain: plain, m: newMachine(plain, env.Conventions), lookup: none, columns: map[int]*step{}, typeMatters: map[int]bool{}}
}

func (c *compiler) add(s *step) *step {
	s.out, s.row = make([]value, 1), make([]value, len(s.args))
	c.steps = append(c.steps, s)
	return s
}

func (c *compiler) constant(v value) *step {
	s := c.add(&step{constant: true, shape: shape{kinds: v.kind}})
	s.out[0] = v
	return s
}

// compile returns the step of an expression, and whether it is a literal or
// made only of literals.
func (c *compiler) compile(n *node) (s *step, literal bool, err *mistake) {
	switch {
	case n.form == formCall:
		return c.compileCall(n)
	case n.form == formLiteral:
		return c.constant(c.literal(n)), true, nil
	case n.form == formColumn && n.column == 0 && c.record != nil:
		return c.record, false, nil
	case c.inItem:
		return nil, false, mistakeAt(n.at, n.word, "", "the expression for an item can refer only to $0")
	case n.form == formName:
		s, err = c.compileName(n)
		return s, false, err
	case n.column > table.MaxColumns, c.plain && n.column > len(c.env.Schema):
		return nil, false, mistakeAt(n.at, n.word, "", "the input has no column %d", n.column)
	}
	return c.column(n.column), false, nil
}

func (c *compiler) literal(n *node) value {
	if !n.literal.is(kindText | kindRegex) {
		return n.literal
	}
	return c.m.made(n.literal.kind, append(c.m.text, n.word...))
}

func (c *compiler) compileName(n *node) (*step, *mistake) {
	if f := c.lookup(n.word, c.current); f != nil {
		return f.step, nil
	}
	if c.plain && c.names.input(n.word) > 0 {
		return c.column(c.names.input(n.word)), nil
	}
	if n.word == "inputFilePath" {
		return c.constant(c.m.newText(c.env.InputPath)), nil
	}
	if !c.plain {
		return c.constant(value{}), nil
	}
	remedy := suggest(n.word, c.names.all, "write ${a name} if it has more than letters, digits and _")
	return nil, mistakeAt(n.at, n.word, remedy, "there is no column %q", n.word)
}

// call is a use of a function, which its definition may bind to its arguments.
type call struct {
	*step
	c    *compiler
	node *node
}

func (c *compiler) compileCall(n *node) (*step, bool, *mistake) {
	def := n.function
	if def == nil {
		return nil, false, mistakeAt(n.at, n.word, "use the functions of the reference",
			"%s needs GeoMesa's own runtime: cql: and js: functions are not supported", n.word)
	}
	s := &step{operation: def.operation, name: n.word, shape: shape{kinds: def.gives}}
	literal := !def.impure
	c.depth++
	for i, arg := range n.args {
		operand, isLiteral, err := c.compile(arg)
		if err != nil {
			return nil, false, err
		}
		if def.takesText.has(i) {
			operand = c.asWritten(operand)
		} else if !def.ownsArguments || !c.plain {
			c.asTyped(operand)
		}
		s.args, literal = append(s.args, operand), literal && isLiteral
	}
	c.depth--
	switch least := def.leastArguments(); {
	case len(s.args) < least && (c.plain || literal):
		return nil, false, mistakeAt(n.at, n.word, fmt.Sprintf("write %s(%s)", n.word, def.params), "%s has too few arguments", n.word)
	case len(s.args) < least:
		s.operation = takingNull(func(m *machine, args []value) value {
			return m.fail(wholeOf(kindInt, int64(len(args))), "is too few arguments")
		})
	case def.bind != nil:
		if err := def.bind(call{s, c, n}); err != nil {
			return nil, false, err
		}
	}
	if s.shape.depth > table.MaxNesting {
		return nil, false, mistakeAt(n.at, n.word, "", "lists are nested more than %d deep", table.MaxNesting)
	}
	c.add(s)
	if !literal {
		return s, false, nil
	}
	return s, true, c.fold(s, n)
}

// fold evaluates a call of literals once, as GeoMesa does when it loads one.
func (c *compiler) fold(s *step, n *node) *mistake {
	s.run(c.m, 1)
	s.constant = true
	if c.m.room[0] < 0 {
		return mistakeAt(n.at, n.word, "", "the constants take more than %d MB", roomForConstants>>20)
	}
	if v := s.out[0]; v.is(kindFault) && v != missing {
		return mistakeAt(n.at, n.word, "", "%s", c.m.explain(c.m.faults[v.bits]).Message)
	}
	return nil
}

// mistake blames an argument.
func (k call) mistake(arg int, word, remedy, format string, args ...any) *mistake {
	return mistakeAt(k.node.args[arg].at, word, remedy, format, args...)
}

// text returns an argument that must be the same text for every row, or
// otherwise if it is left out.
func (k call) text(arg int, otherwise string) (string, *mistake) {
	if arg >= len(k.args) {
		return otherwise, nil
	}
	if s := k.args[arg]; s.constant && s.out[0].is(kindText|kindRegex) {
		return string(k.c.m.bytes(s.out[0])), nil
	}
	return "", k.mistake(arg, k.name, "", "argument %d of %s must be a quoted string", arg+1, k.name)
}

// regex compiles such an argument.
func (k call) regex(arg int, otherwise string) (*javaregex.Regex, *mistake) {
	source, bad := k.text(arg, otherwise)
	if bad != nil {
		return nil, bad
	}
	regex, err := javaregex.Compile(source)
	if err != nil {
		return nil, k.mistake(arg, source, "", "%v", err)
	}
	return regex, nil
}

// anyArgument is the shape of a value that is one of the arguments.
func (k call) anyArgument() (s shape) {
	for _, arg := range k.args {
		s = s.or(arg.shape)
	}
	return s
}

// givesAnArgument binds a function that returns one of its arguments.
func givesAnArgument(k call) *mistake {
	k.shape, k.chooses = k.anyArgument(), true
	return nil
}
