package bind

import (
	"errors"
	"slices"
	"strings"

	"example.org/settle/sim/expr"
	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol/internal/dag"
	"example.org/settle/sim/protocol/internal/rulefile"
)

// place is the process whose variables names mean: the one at an offset round the ring, or the value of a node.
type place struct {
	offset  int
	process network.NodeID // 0 where the offset gives it
}

// ErrNoGraph says that an expression reads the graph, and was given none.
var ErrNoGraph = errors.New("it reads the graph, which is not known here")

// nobody is the pointer that points to no process. It belongs to none, so it compares with any other.
var nobody = value{id: no, pointer: true}

// numberAt returns the node of a place's process.
func (b *binder) numberAt(at place) network.NodeID {
	switch {
	case at.process != 0:
		return at.process
	case b.process >= 0:
		b.readProcess = true
		return b.Constant(int64(b.system.Neighbour(b.process, at.offset)))
	}
	return b.Leaf(network.Node{Op: network.OpIndex, Offset: at.offset, Span: network.Span{Hi: int64(b.system.N - 1)}})
}

// pointee returns the process that a pointer points to or, if that is none, the pointer's owner.
func (b *binder) pointee(v value) network.NodeID {
	if v.id == no {
		return v.owner
	}
	processes := network.Span{Hi: int64(b.system.N - 1)}
	return b.Leaf(network.Node{Op: network.OpNeighbour, A: v.owner, B: v.id, Span: processes})
}

func (b *binder) isNone(v value) network.NodeID { return b.Equal(v.id, no) }

// portOf returns the port at which a process has another as its neighbour, or 0.
func (b *binder) portOf(process, other network.NodeID) network.NodeID {
	return b.Leaf(network.Node{Op: network.OpPort, A: process, B: other, Span: network.Span{Hi: b.degrees().Hi}})
}

// degrees returns the least and the greatest degree.
func (b *binder) degrees() network.Span {
	if g := b.system.Graph; b.degreeSpan == nil {
		b.degreeSpan = &network.Span{Lo: int64(g.MaxDegree()), Hi: int64(g.MaxDegree())}
		for j := range g.N() {
			b.degreeSpan.Lo = min(b.degreeSpan.Lo, int64(g.Degree(j)))
		}
	}
	return *b.degreeSpan
}

// placeOf follows the path before a name, as in left.left.x or parent.parent.d.
func (b *binder) placeOf(n *expr.Node, s scope) place {
	for i, step := range n.Path {
		switch bound := s.binds(step); {
		case bound && i == 0 && !rulefile.IsSide(step):
			s.place = b.follow(b.name(&expr.Node{Kind: expr.Name, Name: step}, s), step)
		case rulefile.IsSide(step):
			s.place = b.shifted(s.place, map[string]int{"left": -1, "right": 1}[step], step)
		default:
			s.place = b.follow(b.name(&expr.Node{Kind: expr.Name, Name: step}, scope{place: s.place}), step)
		}
	}
	return s.place
}

// shifted returns the place some way to the right round the ring. word is how the file asked for it.
func (b *binder) shifted(at place, by int, word string) place {
	switch {
	case !b.onRing():
		b.failf("%s needs a ring; on any other graph a rule reads its neighbours as in any(q in neighbours, q.x == x)", word)
	case at.process != 0:
		b.failf("%s cannot follow a pointer", word)
	}
	return place{offset: b.system.Nearest(at.offset + by)}
}

// follow returns the place that a pointer points to. The text is how the file names the pointer.
func (b *binder) follow(v value, text string) place {
	if !v.pointer || v == nobody {
		b.failf("%s is no pointer and no neighbour, so nothing can follow it with a dot", text)
		return place{}
	}
	return place{process: b.pointee(v)}
}

// member compiles first(...).x and the like.
func (b *binder) member(n *expr.Node, s scope) value {
	const name = "(the member)" // no file can write it
	inner := *n.Args[1]
	inner.Path = slices.Concat([]string{name}, inner.Path)
	owner := b.compile(n.Args[0], s)
	b.follow(owner, "`"+n.Args[0].String()+"`")
	return b.compile(&inner, s.with(name, owner))
}

// graphName returns the value of one of the graph's own names.
func (b *binder) graphName(name string, at place) value {
	g := b.system.Graph
	if name == "none" {
		return nobody
	} else if g == nil {
		return value{id: b.Fail(ErrNoGraph)}
	}
	switch name {
	case "max_degree":
		return value{id: b.Constant(int64(g.MaxDegree()))}
	case "edges":
		return value{id: b.Constant(int64(g.Edges()))}
	case "connected":
		return value{id: b.Constant(network.Truth(g.Connected()))}
	case "diameter":
		if !g.Connected() {
			return value{id: b.failf("the graph is not connected, so it has no diameter")}
		}
		return value{id: b.Constant(int64(g.Diameter()))}
	case "degree":
		return value{id: b.degreeAt(at)}
	}
	return value{id: b.failf("%s is a set, which stands alone after in, as in count(q in %[1]s, q.x == x); "+
		"its size is degree", name)}
}

func (b *binder) degreeAt(at place) network.NodeID {
	if b.process >= 0 && at == (place{}) {
		b.readDegree = true
		return b.Constant(int64(b.system.Graph.Degree(b.process)))
	}
	return b.Leaf(network.Node{Op: network.OpDegree, A: b.numberAt(at), Span: b.degrees()})
}

// neighboursOf returns the process whose neighbours a set is, if it is such a set.
func (b *binder) neighboursOf(set *expr.Node, s scope) (at place, ok bool) {
	if set.Kind == expr.Set && len(set.Args) == 1 {
		return b.neighboursOf(set.Args[0], s)
	}
	if bound := s.binds(set.Name); set.Kind != expr.Name || bound && set.Path == nil {
		return at, false
	}
	if d, defined := b.protocol.Definitions[set.Name]; defined && d.Body.Tree.Kind == expr.Name && b.spend(1) {
		b.depth++
		defer func() { b.depth-- }()
		return b.neighboursOf(d.Body.Tree, scope{place: b.placeOf(set, s)})
	}
	if !b.protocol.IsNeighbours(set.Name) {
		return at, false
	}
	if b.system.Graph == nil {
		b.graphName(set.Name, at)
		return at, false
	}
	return b.placeOf(set, s), true
}

// overNeighbours compiles count, sum, all, any, min, max, first or pick over the neighbours of a process.
func (b *binder) overNeighbours(function string, at place, s scope, body func(q value) network.NodeID) value {
	if b.loops == network.MaxLoops {
		return value{id: b.failf("loops over neighbours are nested deeper than the limit of %d", network.MaxLoops)}
	}
	owner, depth, degrees := b.numberAt(at), b.loops, b.degrees()
	b.loops++
	port := b.Leaf(network.Node{Op: network.OpLoop, Ref: depth, Span: network.Span{Lo: 1, Hi: max(2, degrees.Hi)}})
	term := body(value{id: port, owner: owner, pointer: true})
	if b.loops--; b.Traits[term]&dag.Random != 0 {
		return value{id: b.failf("a loop over neighbours cannot hold a draw; use pick, " +
			`or for = "q in neighbours" in the rule's set`)}
	}
	loop := func(op network.Op, term, rank network.NodeID, span network.Span) network.NodeID {
		return b.Leaf(network.Node{Op: op, A: owner, B: term, C: rank, Ref: depth, Span: span})
	}
	each := b.Nodes[term].Span
	total := dag.SpanOf(network.OpMul, each, degrees, network.Span{})
	switch function {
	case "any":
		return value{id: loop(network.OpAny, term, 0, network.Span{Hi: each.Hi})}
	case "all":
		return value{id: b.Not(loop(network.OpAny, b.Not(term), 0, network.Span{Hi: 1 - each.Lo}))}
	case "count", "sum":
		return value{id: loop(network.OpSum, term, 0, total)}
	case "min":
		return value{id: loop(network.OpMin, term, 0, each)}
	case "max":
		return value{id: loop(network.OpMax, term, 0, each)}
	}
	rank := no
	if function == "pick" {
		rank = b.below(loop(network.OpSum, term, 0, total), s)
	}
	ports := network.Span{Lo: min(1, each.Lo*degrees.Lo), Hi: degrees.Hi}
	return value{id: loop(network.OpNth, term, rank, ports), owner: owner, pointer: true}
}

// argBest compiles argmin or argmax: the first neighbour whose values are best, compared in their order.
func (b *binder) argBest(n *expr.Node, name string, at place, s scope) value {
	function, tied := strings.TrimPrefix(n.Name, "arg"), yes
	for _, key := range n.Args[1:] {
		var term network.NodeID // the loops have one depth, so they share its variable
		best := b.overNeighbours(function, at, s, func(q value) network.NodeID {
			term = b.integer(key, s.with(name, q))
			worst := map[string]int64{"min": b.Nodes[term].Hi, "max": b.Nodes[term].Lo}[function]
			return b.Choose(tied, term, b.Constant(worst))
		})
		tied = b.And(tied, b.Equal(term, best.id))
	}
	return b.overNeighbours("first", at, s, func(value) network.NodeID { return tied })
}

// port compiles port(q): the place of a process among the neighbours, from 1. To keep it a track, any other gives 1.
// In q.port(j) the neighbours are those of q, and the argument is read at the process itself.
func (b *binder) port(n *expr.Node, s scope) network.NodeID {
	port := b.asPort(b.compile(n.Args[0], s), b.numberAt(b.placeOf(n, s)), n.Args[0])
	if b.Nodes[port].Op == network.OpLoop && b.degrees().Hi < b.Nodes[port].Hi {
		return yes
	}
	return b.Greater(port, yes)
}

// isIdentifier reports whether a node reads an identifier.
func (b *binder) isIdentifier(id network.NodeID) bool {
	n := b.Nodes[id]
	return n.Op.IsRead() && b.system.Vars[n.Ref].Identifier
}

// checkPointee refuses two things that papers write for the value of a process's pointer, and that would mislead here.
func (b *binder) checkPointee(owner network.NodeID, v value) {
	switch n := b.Nodes[v.id]; {
	case v.pointer || v.other != nil:
	case v.id == owner && n.Op != network.OpConst:
		b.failf("a pointer never points to its own process; write none for that")
	case b.isIdentifier(v.id), (n.Op == network.OpMin || n.Op == network.OpMax) && b.isIdentifier(n.B):
		b.failf("a pointer holds a neighbour, not its identifier; write as in q.parent == j, or " +
			"parent = \"argmin(q in neighbours, q.id)\"")
	}
}

// eachPort visits every port that a process can have, with the condition that it has it.
func (b *binder) eachPort(at place, visit func(q value, present network.NodeID)) {
	for port := int64(1); port <= b.degrees().Hi && b.spend(1); port++ {
		id := b.Constant(port)
		visit(value{id: id, owner: b.numberAt(at), pointer: true}, b.Not(b.Less(b.degreeAt(at), id)))
	}
}

// isProcess reports whether a value is a process's number by its very form, as j and q.j are.
func (b *binder) isProcess(v value) bool {
	op := b.Nodes[v.id].Op
	return v.other == nil && !v.pointer && (op == network.OpIndex || op == network.OpNeighbour)
}

// samePointee compares two values of which one is a pointer. Where it can it compares ports, which
// are narrower than the processes' numbers and do not break the graph's symmetries.
func (b *binder) samePointee(x, y value) (same network.NodeID, ok bool) {
	if !x.pointer || x == nobody && y.pointer {
		x, y = y, x
	}
	pointsTo := func(process network.NodeID) network.NodeID {
		return b.And(b.Not(b.isNone(x)), b.Equal(x.id, b.portOf(x.owner, process)))
	}
	if x.pointer && b.Nodes[x.id].Op.IsRead() {
		b.checkPointee(x.owner, y)
	}
	switch {
	case !x.pointer:
		return no, false
	case x == nobody && !y.pointer && !b.isProcess(y) && b.Nodes[y.id].Lo >= 0:
		return b.failf(`only a pointer can be none; declare one as parent = "pointer"`), true
	case y == nobody || y.pointer && y.owner == x.owner:
		return b.Equal(x.id, y.id), true
	case y.pointer:
		return b.Choose(b.isNone(y), b.isNone(x), pointsTo(b.pointee(y))), true
	case x != nobody && b.isProcess(y):
		return pointsTo(y.id), true
	}
	return no, false
}

// choose is c ? x : y. It keeps pointers of one process as pointers.
func (b *binder) choose(condition network.NodeID, x, y value, n *expr.Node) value {
	if x.pointer && y.pointer && (x.owner == y.owner || x == nobody || y == nobody) {
		return value{id: b.Choose(condition, x.id, y.id), owner: max(x.owner, y.owner), pointer: true}
	}
	return value{id: b.Choose(condition, b.whole(x, n.Args[1]), b.whole(y, n.Args[2]))}
}

// asPort returns what a pointer of a process stores for a value: 0 for none, or -1 if it is no neighbour.
func (b *binder) asPort(v value, owner network.NodeID, n *expr.Node) network.NodeID {
	if v == nobody || v.pointer && v.owner == owner {
		return v.id
	}
	process, none := v.id, no
	if v.pointer {
		process, none = b.pointee(v), b.isNone(v)
	} else if !b.isProcess(v) {
		process = b.whole(v, n)
		none = b.Equal(process, b.Constant(-1))
	}
	port := b.portOf(owner, process)
	return b.Choose(none, no, b.Choose(b.Equal(port, no), b.Constant(-1), port))
}

// isPortAt reports whether a node is, by its form, 0 or a port that a process has.
func (b *binder) isPortAt(id, process network.NodeID) bool {
	switch n := b.Nodes[id]; n.Op {
	case network.OpNth, network.OpPort:
		return n.A == process
	case network.OpIf:
		return b.isPortAt(n.B, process) && b.isPortAt(n.C, process)
	}
	return id == no
}

// asNumber returns a pointer as its process's number, and any other value as it is.
func (b *binder) asNumber(v value) value {
	if v.pointer {
		return value{id: b.whole(v, nil)}
	}
	return v
}
