package bind

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
	"example.org/settle/sim/protocol/internal/rulefile"
)

// value is the result of compiling an expression: a node, or a constant that no node can hold.
type value struct {
	id    network.NodeID
	other *expr.Number // a fraction, or a whole number past dag.MaxValue
	// A pointer's node is a port of the process owner, or 0 for none.
	pointer bool
	owner   network.NodeID
}

// scope is where an expression is read.
type scope struct {
	place
	names *binding
}

// binding is a list of the names that loops and calls have bound. One with no
// name marks the way into a sum over the ring.
type binding struct {
	name  string
	value value
	outer *binding
}

func (s scope) with(name string, v value) scope { return scope{s.place, &binding{name, v, s.names}} }

// binds reports whether a loop or a call has bound a name.
func (s scope) binds(name string) bool {
	for bound := s.names; bound != nil; bound = bound.outer {
		if bound.name == name {
			return true
		}
	}
	return false
}

// use identifies a definition with its place and arguments, so that it is compiled only once for them.
type use struct {
	name      string
	at        place
	arguments string
}

// pending stands for a use whose value is being worked out.
const pending network.NodeID = -1

// compile turns a syntax tree into a value.
func (b *binder) compile(n *expr.Node, s scope) value {
	if !b.spend(1) {
		return value{id: yes}
	}
	b.depth++
	defer func() { b.depth-- }()
	switch n.Kind {
	case expr.Literal:
		return b.number(expr.Exactly(n.Value))
	case expr.Name:
		return b.name(n, s)
	case expr.Index:
		return b.track(n, s)
	case expr.Call:
		return b.call(n, s)
	case expr.Chain:
		return value{id: b.chain(n, s)}
	case expr.Member:
		return b.member(n, s)
	case expr.Operator:
		return b.operator(n, s)
	}
	return value{id: b.failf("`%v` is a set, where one value is needed; to draw from it, write uniform(%[1]v)", n)}
}

// chain compiles each operand once, so that a draw in the middle is one draw.
func (b *binder) chain(n *expr.Node, s scope) network.NodeID {
	operands := n.Args
	if expr.IsMembership(n.Tests[len(n.Tests)-1]) {
		operands = operands[:len(n.Tests)]
	}
	result, values := yes, b.compileAll(operands, s)
	for i, test := range n.Tests {
		if !expr.IsMembership(test) {
			result = b.And(result, b.compare(test, values[i], values[i+1]))
			continue
		}
		holds := b.isIn(values[i], n.Args[i], n.Args[i+1], s)
		if test != "in" {
			holds = b.Not(holds)
		}
		result = b.And(result, holds)
	}
	return result
}

func (b *binder) compileAll(nodes []*expr.Node, s scope) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = b.compile(n, s)
	}
	return values
}

func (b *binder) number(x expr.Number) value {
	if whole, ok := x.Int64(); ok && -dag.MaxValue <= whole && whole <= dag.MaxValue {
		return value{id: b.Constant(whole)}
	}
	return value{other: &x}
}

// numberOf returns a value that is a constant.
func (b *binder) numberOf(v value) (expr.Number, bool) {
	if v.other != nil {
		return *v.other, true
	}
	if whole, ok := b.ValueOf(v.id); ok && !v.pointer {
		return expr.Whole(whole), true
	}
	return expr.Number{}, false
}

// whole returns the node of a value, which must be a whole number. A pointer gives its process's
// number, or -1 for none. The tree n is for the message.
func (b *binder) whole(v value, n *expr.Node) network.NodeID {
	if v.other != nil {
		return b.failf("`%v` is %v, where a whole number within ±2^60 is needed", n, v.other)
	}
	if v.pointer {
		return b.Choose(b.isNone(v), b.Constant(-1), b.pointee(v))
	}
	return v.id
}

func (b *binder) integer(n *expr.Node, s scope) network.NodeID { return b.whole(b.compile(n, s), n) }

func (b *binder) condition(n *expr.Node, s scope) network.NodeID {
	v := b.compile(n, s)
	if v.pointer {
		return b.failf("`%v` is a pointer, where true or false is needed; write %[1]v != none", n)
	}
	id := b.whole(v, n)
	if !b.IsTruth(id) {
		return b.failf("`%v` takes the values %v, where true or false is needed; compare it with something", n,
			b.Nodes[id].Span)
	}
	return id
}

// fixed returns the value of a node that must not depend on the configuration.
func (b *binder) fixed(id network.NodeID, n *expr.Node) int64 {
	whole, ok := b.ValueOf(id)
	if !ok {
		b.failf("`%v` must not depend on the state, the process or a draw here", n)
	}
	return whole
}

// name looks a name up: first among loops and arguments, then constants, definitions, built-ins and variables.
func (b *binder) name(n *expr.Node, s scope) value {
	for bound, crossed := s.names, false; bound != nil && n.Path == nil; bound = bound.outer {
		if crossed = crossed || bound.name == ""; bound.name != n.Name {
			continue
		}
		if crossed && (bound.value.pointer || b.Traits[bound.value.id]&dag.Local != 0) {
			b.failf("%s belongs to one process, so it cannot be read inside a sum over the network; loop over its "+
				"values, as in all(v in 0..3, count(x == v) <= 1)", n.Name)
		}
		return bound.value
	}
	if known, ok := b.constants[n.Name]; ok {
		return known
	}
	at := b.placeOf(n, s)
	switch _, defined := b.protocol.Definitions[n.Name]; {
	case defined:
		return b.defined(n.Name, at, nil)
	case n.Name == "j":
		return value{id: b.numberAt(at)}
	case n.Name == "privileged":
		return b.once(use{name: n.Name, at: at}, func() value { return value{id: b.privileged(at)} })
	case b.protocol.IsGraphName(n.Name):
		return b.graphName(n.Name, at)
	}
	return b.read(n.Name, 0, at)
}

func (b *binder) read(name string, track int64, at place) value {
	variable, ok := b.variables[slot{name, track}]
	if !ok || b.mayRead == nothing || b.mayRead == identifiersOnly && !b.system.Vars[variable].Identifier {
		return value{id: b.failf("%s cannot be read here, where only the parameters and j are known", name)}
	}
	node := network.Node{Op: network.OpRead, Ref: variable, Offset: at.offset, Span: b.bounds[variable]}
	if at.process != 0 {
		node.Op, node.A = network.OpReadAt, at.process
	}
	if b.system.Vars[variable].Pointer {
		return value{id: b.Leaf(node), owner: b.numberAt(at), pointer: true}
	}
	return value{id: b.Leaf(node)}
}

func (b *binder) track(n *expr.Node, s scope) (v value) {
	index, at := b.trackIndex(n, s), b.placeOf(n, s)
	id := b.byCases(index, func(track int64) network.NodeID {
		v = b.read(n.Name, track, at)
		return v.id
	})
	v.id = id
	return v
}

// trackIndex returns the index of l[...], which must always name a track.
func (b *binder) trackIndex(n *expr.Node, s scope) network.NodeID {
	index, tracks := b.integer(n.Args[0], s), b.tracks[n.Name]
	span := b.Nodes[index].Span
	if tracks != nil && len(tracks.Missing(span)) > 0 {
		return b.failf("the index of `%v` can be %v, but the tracks are %v", n, tracks.Missing(span), tracks)
	}
	return index
}

// once works out the value of a use the first time that it is met.
func (b *binder) once(u use, work func() value) value {
	v, ok := b.uses[u]
	switch {
	case v.id == pending:
		return value{id: b.failf("%s is defined in terms of itself", u.name)}
	case !ok:
		b.uses[u] = value{id: pending}
		v = work()
		b.uses[u] = v
	}
	return v
}

// defined inlines a definition.
func (b *binder) defined(name string, at place, arguments []value) value {
	var key []byte
	for _, v := range arguments {
		if key = strconv.AppendInt(append(key, ' '), int64(v.id), 36); v.other != nil {
			key = fmt.Append(key, "=", v.other.Rat())
		} else if v.pointer {
			key = fmt.Append(key, " of ", v.owner)
		}
	}
	return b.once(use{name, at, string(key)}, func() value {
		d := b.protocol.Definitions[name]
		defer b.enter(d.Body)()
		return b.compile(d.Body.Tree, scopeOf(d, at, arguments))
	})
}

func scopeOf(d rulefile.Definition, at place, arguments []value) scope {
	s := scope{place: at}
	for i, argument := range d.Arguments {
		s = s.with(argument, arguments[i])
	}
	return s
}

// call compiles a call of a definition, of one of the language's own functions, or of an arithmetic function.
func (b *binder) call(n *expr.Node, s scope) value {
	if b.protocol.Definitions[n.Name].Arguments != nil {
		return b.defined(n.Name, b.placeOf(n, s), b.compileAll(n.Args, s))
	}
	if n.Name == "port" {
		return value{id: b.port(n, s)}
	}
	s.place = b.placeOf(n, s)
	if name, set, ok := b.protocol.LoopOf(n); ok {
		switch at, ok := b.neighboursOf(set, s); {
		case ok && rulefile.IsArgBest(n.Name):
			return b.argBest(n, name, at, s)
		case ok:
			term := func(q value) network.NodeID { return b.term(n.Name, n.Args[1], s.with(name, q)) }
			return b.overNeighbours(n.Name, at, s, term)
		case rulefile.IsArgBest(n.Name):
			return value{id: b.failf("%s runs over neighbours only; over `%v`, use first with min or max", n.Name, set)}
		}
		return value{id: b.loop(n, name, set, s)}
	}
	switch arg := n.Args[0]; {
	case n.Name == "coin":
		return value{id: b.coin(arg, s)}
	case n.Name == "uniform":
		if at, ok := b.neighboursOf(arg, s); ok && len(n.Args) == 1 {
			return b.overNeighbours("pick", at, s, func(value) network.NodeID { return yes })
		}
		return value{id: b.uniform(&expr.Node{Kind: expr.Set, Args: n.Args}, s)}
	case n.Name == "shift":
		s.place = b.shifted(s.place, int(b.fixed(b.integer(arg, s), arg)), "shift")
		return b.compile(n.Args[1], s)
	case rulefile.IsOwnFunction(n.Name) && len(n.Args) == 1:
		return value{id: b.overProcesses(n.Name, arg, s)}
	case slices.Contains([]string{"floor", "ceil"}, n.Name) && arg.Kind == expr.Operator && arg.Name == "/":
		return b.quotient(n, b.compileAll(arg.Args, s))
	}
	return b.apply(n, b.compileAll(n.Args, s))
}
