package wasmflow

import "slices"

// A node is one segment or, if it has a body, a loop.
type node struct {
	head    int    // the segment that runs first
	members []int  // all its segments, ascending
	body    []node // in the order to emit, beginning with head
}

func (n node) contains(segment int) bool {
	_, found := slices.BinarySearch(n.members, segment)
	return found
}

type graph struct {
	segments     []segment
	predecessors [][]int
	loops        int

	// The state of Tarjan's algorithm for strongly connected components.
	visit []int // by segment: unvisited, placed, or 1 + its position on the stack
	stack []int
}

const (
	unvisited = 0
	placed    = -1
)

// arrange nests and orders the segments that can run, and counts the loops. The root
// is the function itself, not a loop. Targets of jumps into a loop's middle become entries.
func arrange(segments []segment) (root node, loops int) {
	g := graph{segments: segments, predecessors: make([][]int, len(segments)), visit: make([]int, len(segments))}
	reached := make([]bool, len(segments))
	var reach func(int)
	reach = func(from int) {
		if reached[from] {
			return
		}
		reached[from] = true
		for _, to := range g.successors(from) {
			g.predecessors[to] = append(g.predecessors[to], from)
			reach(to)
		}
	}
	for i, s := range segments {
		if s.entry {
			reach(i)
		}
	}
	for i := range segments {
		if reached[i] {
			root.members = append(root.members, i)
			slices.Sort(g.predecessors[i])
		}
	}
	root.body = g.order(root.members)
	return root, g.loops
}

func (g *graph) successors(from int) []int {
	var targets []int
	for _, p := range g.segments[from].pieces {
		if p.target >= 0 {
			targets = append(targets, p.target)
		}
	}
	if g.segments[from].fallsThrough {
		targets = append(targets, from+1)
	}
	return targets
}

// order groups members into nodes, each after all that lead to it and otherwise in
// Go's order, which has the panics last. All other segments are placed already.
func (g *graph) order(members []int) []node {
	for _, m := range members {
		g.visit[m] = unvisited
	}
	var nodes []node
	for _, m := range members {
		if g.visit[m] == unvisited {
			g.search(m, &nodes)
		}
	}
	for i, n := range nodes {
		if len(n.members) > 1 || slices.Contains(g.predecessors[n.head], n.head) {
			nodes[i] = g.loop(n)
		}
	}
	return nodes
}

// search walks against the jumps, so that it finishes a component after those that
// lead to it. It returns the lowest place on the stack that it met.
func (g *graph) search(at int, nodes *[]node) int {
	g.stack = append(g.stack, at)
	g.visit[at] = len(g.stack)
	lowest := g.visit[at]
	for _, from := range g.predecessors[at] {
		if g.visit[from] == unvisited {
			lowest = min(lowest, g.search(from, nodes))
		} else if g.visit[from] != placed {
			lowest = min(lowest, g.visit[from])
		}
	}
	if lowest == g.visit[at] {
		members := slices.Clone(g.stack[lowest-1:])
		slices.Sort(members)
		g.stack = g.stack[:lowest-1]
		for _, m := range members {
			g.visit[m] = placed
		}
		*nodes = append(*nodes, node{head: members[0], members: members})
	}
	return lowest
}

// loop picks the head of a cycle. Without the jumps to the head, the cycles that
// remain are the inner loops.
func (g *graph) loop(n node) node {
	g.loops++
	hasHead := false
	for _, m := range n.members {
		switch {
		case !slices.ContainsFunc(g.predecessors[m], func(from int) bool { return !n.contains(from) }):
		case hasHead:
			g.segments[m].entry = true
		default:
			n.head, hasHead = m, true
		}
	}
	g.predecessors[n.head] = nil
	n.body = g.order(n.members)
	return n
}
