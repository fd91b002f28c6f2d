package expr

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
	"rowmill/core/recipe"
)

// Predicate is a compiled condition of a composite converter.
type Predicate struct {
	plan   plan
	root   *step
	result []bool
}

// CompilePredicate compiles a condition, which was written at src.
func CompilePredicate(text string, src recipe.Source, env Env) (*Predicate, error) {
	c := newCompiler(env, false)
	f := &field{Derived: recipe.Derived{Expression: text, Source: src}}
	if err := c.parse(f, (*parser).predicate); err != nil {
		return nil, err
	}
	if err := c.require(f); err != nil {
		return nil, err
	}
	return &Predicate{plan: newPlan(c), root: f.step}, nil
}

// Needs says what Eval reads of a Batch.
func (p *Predicate) Needs() Needs { return p.plan.needs }

// Eval reports for each row whether the predicate holds. One that fails on a
// row does not hold.
func (p *Predicate) Eval(b *table.Batch) []bool {
	p.result = p.result[:0]
	p.plan.run(b, func(_, rows int) {
		for _, v := range p.root.out[:rows] {
			p.result = append(p.result, v == boolOf(true))
		}
	})
	return p.result
}

// predicate reads terms joined by && or by ||.
func (p *parser) predicate() *node {
	first := p.term()
	for _, operator := range []string{"&&", "||"} {
		chain := &node{form: formCall, at: p.at, word: operator, function: junction(operator == "||"), args: []*node{first}}
		for p.take(operator) {
			chain.args = append(chain.args, p.term())
		}
		if len(chain.args) == 1 {
			continue
		}
		if at := p.at; p.take("&&") || p.take("||") {
			return p.fail(mistakeAt(at, p.text[at:p.at], "add parentheses", "&& and || have no order of precedence"))
		}
		return chain
	}
	return first
}

func (p *parser) term() *node {
	p.space()
	defer p.space()
	if p.take("(") {
		n := p.nested((*parser).predicate)
		p.expect(")")
		return n
	}
	n := &node{form: formCall, at: p.at, word: "!"}
	if !p.take("!") {
		n.word = p.word()
	}
	p.space()
	rule, count := (*parser).predicate, 0
	switch operator := typedComparison(n.word); {
	case operator != "":
		n.function, rule, count = p.comparing(operator, strings.HasPrefix(n.word, "str")), (*parser).expression, 2
	case n.word == "!", n.word == "not":
		n.function, count = negation(), 1
	case n.word == "and", n.word == "or":
		n.function = junction(n.word == "or")
	default:
		p.at = n.at
		return p.comparison()
	}
	n.args = p.arguments(rule)
	if len(n.args) == 0 || count > 0 && len(n.args) != count {
		return p.fail(mistakeAt(n.at, n.word, "", "%s has the wrong number of arguments", n.word))
	}
	return n
}

func (p *parser) comparison() *node {
	left := p.expression()
	at := p.at
	for _, operator := range []string{"==", "!=", "<=", ">=", "<", ">"} {
		if p.take(operator) {
			args := []*node{left, p.expression()}
			return &node{form: formCall, at: at, word: operator, function: p.comparing(operator, false), args: args}
		}
	}
	if !p.filter {
		return p.unexpected("a comparison")
	}
	return &node{form: formCall, at: left.at, word: "the condition", function: condition(), args: []*node{left}}
}

func (p *parser) comparing(operator string, byText bool) *definition {
	if p.filter {
		return looseComparison(operator, byText)
	}
	return comparison(operator)
}

// condition makes a filter of a plain value.
func condition() *definition {
	return &definition{gives: kindBool, operation: takingNull(func(m *machine, args []value) value {
		if m.isBlank(args[0]) {
			return missing
		}
		return toBoolean(m, args[0])
	})}
}

// typedComparison returns the operator that a name such as intLTEq stands for.
func typedComparison(name string) string {
	suffixes := []string{"Eq", "NEq", "LT", "LTEq", "GT", "GTEq"}
	operators := []string{"==", "!=", "<", "<=", ">", ">="}
	for _, prefix := range []string{"str", "int", "integer", "long", "float", "double", "bool", "boolean"} {
		suffix, found := strings.CutPrefix(name, prefix)
		if i := slices.Index(suffixes, suffix); found && i >= 0 && (i < 2 || prefix[0] != 'b') {
			return operators[i]
		}
	}
	return ""
}

// junction is || if true decides it, and && if false does. What follows the
// deciding term does not count, even if it fails. A missing term decides nothing.
func junction(decides bool) *definition {
	return &definition{gives: kindBool, impure: true, operation: operation{onNull: nullIsTaken, catches: true,
		apply: func(_ *machine, terms []value) value {
			result := boolOf(!decides)
			for _, term := range terms {
				if term == missing {
					result = missing
				} else if term != boolOf(!decides) {
					return term
				}
			}
			return result
		}}}
}

func negation() *definition {
	return &definition{gives: kindBool, operation: unary(func(_ *machine, v value) value { return boolOf(v.bits == 0) })}
}
