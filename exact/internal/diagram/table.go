package diagram

import (
	"context"
	"slices"

	"example.org/settle/exact/internal/limit"
	"example.org/settle/sim/network"
)

// A ref names a function from configurations to integers. Equal functions have equal refs.
type ref int32

// The constants 0 and 1, which are also false and true.
const no, yes ref = 0, 1

// A node is a constant, or else it branches on the value of the cell at its level.
type node struct {
	level int32 // the number of levels, for a constant
	first int64 // the place of its branches in table.branches, or the constant
}

// table holds the diagrams of one order of the cells. Once err is set, its results mean nothing.
type table struct {
	sizes     []int // of each level's domain
	nodes     []node
	branches  []ref
	constants map[int64]ref
	unique    []ref   // an open hash table of the branching nodes, with 0 for an empty place
	cache     []entry // recent results of apply, as many as there are places in unique
	stack     []ref   // the branches of the nodes under construction

	ctx          context.Context
	steps, limit int64
	err          error
}

// operation is an arithmetic operation of the rules. If most is above 0, a sum need not grow past it.
type operation struct {
	op   network.Op
	most int32
}

type entry struct {
	operation
	a, b, result ref
}

func newTable(sizes []int) *table {
	t := &table{sizes: sizes, constants: map[int64]ref{}, unique: make([]ref, 1<<10), cache: make([]entry, 1<<10)}
	t.constant(0)
	t.constant(1)
	return t
}

// spend counts work, and reports whether it may go on.
func (t *table) spend(steps int) bool {
	before := t.steps
	if t.steps += int64(steps); t.err == nil && t.steps > t.limit {
		t.err = limit.Passed("steps on decision diagrams", t.limit)
	} else if t.err == nil && before>>16 != t.steps>>16 {
		t.err = t.ctx.Err()
	}
	return t.err == nil
}

func (t *table) constant(value int64) ref {
	r, known := t.constants[value]
	if !known {
		r = ref(len(t.nodes))
		t.constants[value], t.nodes = r, append(t.nodes, node{int32(len(t.sizes)), value})
	}
	return r
}

func (t *table) isConstant(r ref) bool { return int(t.nodes[r].level) == len(t.sizes) }

func (t *table) branchesOf(r ref) []ref {
	return t.branches[t.nodes[r].first:][:t.sizes[t.nodes[r].level]]
}

// given returns what r becomes when the cell at a level, which is not below r's, has its i-th value.
func (t *table) given(r ref, level int32, i int) ref {
	if n := t.nodes[r]; n.level == level {
		return t.branches[n.first+int64(i)]
	}
	return r
}

func mix(hash uint64, r ref) uint64 {
	hash = (hash ^ uint64(r)) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// place returns the place in unique that holds a node, or the empty one where it belongs.
func (t *table) place(level int32, branches []ref) *ref {
	hash := mix(1, ref(level))
	for _, r := range branches {
		hash = mix(hash, r)
	}
	for ; ; hash++ {
		at := &t.unique[hash&uint64(len(t.unique)-1)]
		if *at == 0 || t.nodes[*at].level == level && slices.Equal(t.branchesOf(*at), branches) {
			return at
		}
	}
}

// branch returns the function that has the given branches at a level.
func (t *table) branch(level int32, branches []ref) ref {
	if !slices.ContainsFunc(branches, func(r ref) bool { return r != branches[0] }) {
		return branches[0]
	}
	if 2*len(t.nodes) > len(t.unique) {
		t.grow()
	}
	at := t.place(level, branches)
	if *at == 0 {
		*at, t.nodes = ref(len(t.nodes)), append(t.nodes, node{level, int64(len(t.branches))})
		t.branches = append(t.branches, branches...)
	}
	return *at
}

func (t *table) grow() {
	t.unique, t.cache = make([]ref, 4*len(t.unique)), make([]entry, 4*len(t.unique))
	for r := range ref(len(t.nodes)) {
		if !t.isConstant(r) {
			*t.place(t.nodes[r].level, t.branchesOf(r)) = r
		}
	}
}

func (t *table) cached(o operation, a, b ref) *entry {
	return &t.cache[mix(mix(mix(uint64(o.op)<<32, ref(o.most)), a), b)&uint64(len(t.cache)-1)]
}

// apply returns the function that is an operation on two functions (Bryant, IEEE Trans. Computers 35, 1986).
func (t *table) apply(o operation, a, b ref) ref {
	if result, plain := t.shortcut(o, a, b); plain {
		return result
	}
	if e := t.cached(o, a, b); e.operation == o && e.a == a && e.b == b {
		return e.result
	}
	level, base := min(t.nodes[a].level, t.nodes[b].level), len(t.stack)
	if !t.spend(t.sizes[level] + stepsPerNode) {
		return no
	}
	for i := range t.sizes[level] {
		r := t.apply(o, t.given(a, level, i), t.given(b, level, i))
		t.stack = append(t.stack, r)
	}
	result := t.branch(level, t.stack[base:])
	t.stack = t.stack[:base]
	*t.cached(o, a, b) = entry{o, a, b, result}
	return result
}

// stepsPerNode is what it costs to look a node up, beside one step for each of its branches.
const stepsPerNode = 6

// shortcut returns the result of an operation that needs no branching.
func (t *table) shortcut(o operation, a, b ref) (result ref, plain bool) {
	switch o.op {
	case network.OpAnd, network.OpMul:
		if a == no || b == yes {
			return a, true
		} else if b == no || a == yes {
			return b, true
		}
	case network.OpOr:
		if a == yes || b == no {
			return a, true
		} else if b == yes || a == no {
			return b, true
		}
	case network.OpAdd:
		if a == no || b == no {
			return max(a, b), true
		} else if o.most == 1 && (a == yes || b == yes) {
			return yes, true
		}
	}
	if !t.isConstant(a) || !t.isConstant(b) {
		return no, false
	}
	x, y := t.nodes[a].first, t.nodes[b].first
	if y < 1 && (o.op == network.OpDiv || o.op == network.OpMod) {
		return no, true // no configuration comes to this branch
	}
	value := o.op.Apply(x, y, 0)
	if o.most > 0 {
		value = min(value, int64(o.most))
	}
	if value == 0 || value == 1 {
		return ref(value), true
	}
	return t.constant(value), true
}

func (t *table) do(op network.Op, a, b ref) ref { return t.apply(operation{op: op}, a, b) }

func (t *table) not(a ref) ref { return t.do(network.OpEqual, a, no) }

// choose returns the function that is b where a holds, and c elsewhere.
func (t *table) choose(a, b, c ref) ref {
	return t.do(network.OpAdd, t.do(network.OpMul, a, b), t.do(network.OpMul, t.not(a), c))
}

// cases returns the function that is f(x) wherever a is x.
func (t *table) cases(a ref, f func(x int64) ref) ref {
	if t.isConstant(a) {
		return f(t.nodes[a].first)
	}
	result, seen := no, map[ref]bool{a: true}
	for pending := []ref{a}; len(pending) > 0 && t.spend(stepsPerNode); pending = pending[1:] {
		r := pending[0]
		if t.isConstant(r) {
			result = t.do(network.OpAdd, result, t.do(network.OpMul, t.do(network.OpEqual, a, r), f(t.nodes[r].first)))
			continue
		}
		for _, next := range t.branchesOf(r) {
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return result
}
