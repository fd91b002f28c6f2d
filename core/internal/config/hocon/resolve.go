package hocon

import (
	"slices"
	"strings"

	"rowmill/core/internal/table"
)

// maxWork bounds the time and memory of resolving, which a few lines of
// substitutions could make exponential. A byte of text costs 1.
const (
	maxWork       = 8 * table.MaxConfigBytes
	stepCost      = 8
	containerCost = 128
)

// progress is what the resolver knows of a node.
type progress struct {
	active    bool // being evaluated or finished, so that meeting it again is a cycle
	evaluated bool
	outcome   *node // nil for an optional substitution that found nothing
}

// resolver makes substitutions lazily. To evaluate a node is to learn only its
// top level, so that an object can refer to its own fields; finish goes down.
// After the first error every method returns nil at once.
type resolver struct {
	root   *node
	budget int
	depth  int
	err    *table.Problem
}

func (r *resolver) fail(problem *table.Problem) {
	if r.err == nil {
		r.err = problem
	}
}

// spend reports whether work may go on.
func (r *resolver) spend(at Place, work int) bool {
	r.budget -= work
	if r.budget < 0 && r.err == nil {
		r.err = at.Locate(table.Errorf(table.Limit, "the configuration has too many values once its substitutions are made"))
	}
	return r.err == nil
}

func (r *resolver) finish(n *node, depth int) *Value {
	if n == nil || !r.spend(n.Place, stepCost+len(n.Text)) {
		return nil
	}
	switch {
	case n.Kind < List:
		return n.Value
	case n.active:
		r.fail(n.Errorf("a substitution makes this value contain itself"))
	case depth > table.MaxNesting:
		r.fail(tooDeep(n.Place))
	}
	if !r.spend(n.Place, containerCost) {
		return nil
	}
	n.active = true
	value := &Value{Place: n.Place, Kind: n.Kind}
	for _, part := range n.parts {
		if item := r.finish(r.evaluate(part), depth+1); item != nil {
			value.Items = append(value.Items, item)
		}
	}
	if n.Kind == Object {
		value.members = map[string]*Value{}
	}
	for _, key := range n.Keys {
		if member := r.finish(r.outcome(n.fields[key]), depth+1); member != nil && r.spend(n.Place, stepCost+len(key)) {
			value.Keys, value.members[key] = append(value.Keys, key), member
		}
	}
	n.active = false
	return value
}

// outcome evaluates a key's definitions: the last, and those before it for as
// long as they are objects to merge.
func (r *resolver) outcome(top *definition) *node {
	if top == nil {
		return nil
	}
	var objects []*node
	for d := top; top.merged == nil && d != nil && r.spend(d.Place, 1); d = d.earlier {
		value := r.evaluate(d.node)
		if value == nil {
			continue
		}
		if value.Kind != Object && len(objects) == 0 {
			top.merged = value
			break
		}
		if value.Kind != Object {
			value = newObject(value.Place)
			value.sealed = true
		}
		objects = append(objects, value)
		if value.sealed {
			break
		}
	}
	if len(objects) > 0 {
		slices.Reverse(objects)
		top.merged = r.merge(objects)
	}
	return top.merged
}

func (n *node) is(kind Kind) bool { return n != nil && n.Kind == kind }

func (r *resolver) merge(objects []*node) *node {
	if len(objects) == 1 {
		return objects[0]
	}
	merged := newObject(objects[len(objects)-1].Place)
	for _, object := range objects {
		if object.sealed {
			merged = newObject(merged.Place)
			merged.sealed = true
		}
		for _, key := range object.Keys {
			for _, layer := range object.fields[key].layers() {
				if !r.spend(merged.Place, 4*stepCost+len(key)) {
					return nil
				}
				merged.define(key, layer)
			}
		}
	}
	return merged
}

// evaluate returns the simple value, List or Object that n stands for.
func (r *resolver) evaluate(n *node) *node {
	switch {
	case r.err != nil:
		return nil
	case n.Kind != substitution && n.Kind != concatenation:
		return n
	case n.evaluated:
		return n.outcome
	case r.depth >= 2*table.MaxNesting: // each step may be a concatenation and a substitution
		r.fail(n.Locate(table.Errorf(table.Limit, "too many substitutions depend on one another")))
		return nil
	}
	r.depth++
	n.active = true
	if n.Kind == substitution {
		n.outcome = r.lookUp(n)
	} else {
		n.outcome = r.join(n)
	}
	r.depth--
	n.active, n.evaluated = false, true
	return n.outcome
}

// find follows a path from the root. A key whose definition is being evaluated
// has the value that it had before that definition, and is then cyclic.
func (r *resolver) find(at Place, path []string) (found *node, cyclic bool) {
	found = r.root
	for _, key := range path {
		if !found.is(Object) {
			return nil, cyclic
		}
		from := found.fields[key]
		for d := from; d != nil && r.spend(at, 1); d = d.earlier {
			if d.active && d.Kind > Object {
				from, cyclic = d.earlier, true
			}
		}
		found = r.outcome(from)
	}
	return found, cyclic
}

// lookUp makes a substitution. In an included file, its path starts where the
// file was included, or else at the root.
func (r *resolver) lookUp(reference *node) *node {
	found, cyclic := r.find(reference.Place, slices.Concat(reference.base, reference.path))
	if found == nil && len(reference.base) > 0 {
		found, cyclic = r.find(reference.Place, reference.path)
	}
	if found != nil || reference.optional || r.err != nil {
		return found
	}
	name := "${" + table.Excerpt([]byte(strings.Join(reference.path, "."))) + "}"
	if cyclic {
		r.fail(reference.Errorf("%s depends on itself", name))
		return nil
	}
	problem := reference.Errorf("%s is not defined", name)
	problem.Remedy = "define it in a configuration, since the environment is not read, or put an expression in double quotes"
	r.fail(problem)
	return nil
}

func (r *resolver) join(n *node) *node {
	var parts, solid []*node // solid are the parts that are not gaps
	kinds := map[Kind]int{}
	for _, part := range n.parts {
		part = r.evaluate(part)
		if part != nil && r.spend(n.Place, 1+len(part.Text)+stepCost*len(part.parts)) {
			parts = append(parts, part)
			kinds[part.Kind]++
			if part.Kind != gap {
				solid = append(solid, part)
			}
		}
	}
	switch {
	case len(parts) == 0 || r.err != nil:
		return nil
	case len(parts) == 1 && len(solid) == 1:
		return parts[0]
	case kinds[List]+kinds[Object] == 0:
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part.Text)
		}
		return &node{Value: &Value{Place: n.Place, Kind: String, Text: text.String(), Joined: n.Joined}}
	case kinds[Object] == len(solid):
		return r.merge(solid)
	case kinds[List] == len(solid):
		list := newNode(n.Place, List)
		for _, part := range solid {
			list.parts = append(list.parts, part.parts...)
		}
		return list
	}
	problem := n.Errorf("text, lists and objects cannot be joined to one another")
	problem.Remedy = "put a comma between values, or double quotes around text that holds brackets"
	r.fail(problem)
	return nil
}
