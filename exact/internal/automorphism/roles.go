package automorphism

import (
	"slices"

	"example.org/settle/sim/network"
)

// kind says what becomes of a node's value when the processes are renamed.
type kind uint8

const (
	number  kind = iota // it stays
	port                // it is renamed with the neighbour that it names; 0 and below name none
	process             // it is renamed
	role                // it is a function of one process's number alone, as j == 0 is
)

// proof follows the form of the rules. Ports are compared with, and stored at, only ports of the same
// process: the rule language sees to that.
type proof struct {
	*network.System
	kinds   []kind
	subject []network.NodeID // the process of a role
	users   []int            // how many nodes and roots read each node
	roles   []int
	told    map[network.NodeID]bool // the roles that have split the processes
	failed  bool
}

// Roles gives the same number to processes that the rules cannot tell apart but by their places in the graph.
// So an automorphism that keeps the roles carries steps to steps of the same chance, if it renames pointers too.
// The result is nil if the rules may depend on the order of a process's neighbours, or read by offsets.
func Roles(s *network.System) []int {
	p := &proof{System: s, kinds: make([]kind, len(s.Nodes)), subject: make([]network.NodeID, len(s.Nodes)),
		users: make([]int, len(s.Nodes)), roles: make([]int, s.N), told: map[network.NodeID]bool{}}
	for _, root := range s.Roots() {
		p.users[*root]++
	}
	for _, n := range s.Nodes {
		for _, operand := range n.Operands() {
			p.users[operand]++
		}
	}
	for id, n := range s.Nodes {
		p.kinds[id] = p.kindOf(network.NodeID(id), n)
	}
	p.numbers(s.Privileged, s.Legitimate, s.Invariant)
	if p.numbers(s.Costs...); s.Observed != nil {
		p.numbers(s.Observed.Node)
	}
	for _, rule := range s.Rules {
		p.numbers(rule.Guard)
		for _, w := range rule.Writes {
			p.checkWrite(w)
		}
	}
	for _, v := range s.Vars {
		if v.DomainOf != nil {
			p.split(func(j int) int64 { return int64(v.DomainOf[j]) })
		}
		for j := 0; v.Pointer && j < s.N; j++ {
			p.require(slices.Equal(v.Domain(j), network.Domain{{Hi: int64(s.Graph.Degree(j))}}))
		}
	}
	if p.failed {
		return nil
	}
	return p.roles
}

func (p *proof) require(holds bool) { p.failed = p.failed || !holds }

func (p *proof) checkWrite(w network.Write) {
	p.require(w.Offset == 0)
	if p.numbers(w.When); w.Linked {
		p.processes(w.Process)
	}
	if p.Vars[w.Var].Pointer {
		p.require(p.isPort(w.Value))
	} else {
		p.numbers(w.Value)
	}
}

// kindOf returns the kind of a node, and checks those of its operands.
func (p *proof) kindOf(id network.NodeID, n network.Node) kind {
	p.require(n.Offset == 0)
	if n.Op.IsLink() && n.Op != network.OpLoop {
		p.processes(n.A)
	}
	switch n.Op {
	case network.OpRead, network.OpReadAt:
		if p.Vars[n.Ref].Pointer {
			return port
		}
	case network.OpIndex, network.OpNeighbour:
		p.require(n.Op == network.OpIndex || p.isPort(n.B))
		p.subject[id] = id
		return process
	case network.OpLoop:
		return port
	case network.OpPort:
		p.processes(n.B)
		return port
	case network.OpNth:
		p.numbers(n.B)
		p.require(p.isUniformChoice(n))
		return port
	case network.OpAny, network.OpSum, network.OpMin, network.OpMax:
		p.numbers(n.B)
	case network.OpTotal, network.OpBelow:
		p.numbers(n.A)
	case network.OpConst, network.OpDraw, network.OpDegree:
	default:
		p.require(n.Op.IsArithmetic())
		return p.arithmetic(id, n)
	}
	return number
}

func (p *proof) arithmetic(id network.NodeID, n network.Node) kind {
	var subjects []network.NodeID
	others := false
	for _, operand := range n.Operands() {
		if p.kinds[operand] == process || p.kinds[operand] == role {
			subjects = append(subjects, p.subject[operand])
		} else if p.Nodes[operand].Op != network.OpConst {
			others = true
		}
	}
	switch {
	case !others && len(slices.Compact(subjects)) == 1:
		p.subject[id] = subjects[0]
		return role
	case n.Op == network.OpEqual && (p.isPort(n.A) && p.isPort(n.B) || p.kinds[n.A] == process && p.kinds[n.B] == process):
	case n.Op == network.OpIf && (p.kinds[n.B] == port || p.kinds[n.C] == port):
		p.numbers(n.A)
		p.require(p.isPort(n.B) && p.isPort(n.C))
		return port
	default:
		p.numbers(n.Operands()...)
	}
	return number
}

// isPort reports whether a node is a port. A choice between constants that name no neighbour is one too.
func (p *proof) isPort(id network.NodeID) bool {
	return p.kinds[id] == port || p.kinds[id] == number && p.Nodes[id].Hi <= 0
}

// isUniformChoice reports whether an OpNth takes each port that qualifies with the same chance,
// by a draw that nothing else reads.
func (p *proof) isUniformChoice(n network.Node) bool {
	draw, body := p.Nodes[n.C], p.Nodes[n.B]
	if draw.Op != network.OpDraw && draw.Op != network.OpBelow || p.users[n.C] > 1 || p.Draws[draw.Ref].Chances != nil {
		return false
	}
	all := body.Op == network.OpConst && body.Lo == 1
	if draw.Op == network.OpDraw {
		return all && int64(2*p.Graph.Edges()) == int64(p.N)*draw.Size() && int64(p.Graph.MaxDegree()) == draw.Size()
	}
	count := p.Nodes[draw.A]
	return count.A == n.A &&
		(count.Op == network.OpSum && count.B == n.B && count.Ref == n.Ref || count.Op == network.OpDegree && all)
}

// numbers requires that some nodes keep their values. A role does if only processes that agree in it are exchanged.
func (p *proof) numbers(ids ...network.NodeID) {
	for _, id := range ids {
		if p.require(p.kinds[id] != port); p.kinds[id] == number || p.failed || p.told[id] {
			continue
		}
		p.told[id] = true
		values := map[network.NodeID]int64{}
		p.split(func(j int) int64 {
			clear(values)
			return p.valueOf(id, j, values)
		})
	}
}

// valueOf returns the value of a role, given its process.
func (p *proof) valueOf(id network.NodeID, j int, known map[network.NodeID]int64) int64 {
	n := p.Nodes[id]
	if value, found := known[id]; found {
		return value
	} else if p.kinds[id] == process {
		return int64(j)
	} else if n.Op == network.OpConst {
		return n.Lo
	}
	var values [3]int64
	for i, operand := range n.Operands() {
		values[i] = p.valueOf(operand, j, known)
	}
	known[id] = n.Op.Apply(values[0], values[1], values[2])
	return known[id]
}

// processes requires that a node is a process. A constant one gets a role of its own.
func (p *proof) processes(id network.NodeID) {
	if n := p.Nodes[id]; n.Op == network.OpConst {
		p.split(func(j int) int64 { return network.Truth(int64(j) == n.Lo) })
	} else {
		p.require(p.kinds[id] == process)
	}
}

// split gives different roles to processes that differ in a value.
func (p *proof) split(value func(j int) int64) {
	roles := palette[[2]int64]{}
	for j, old := range p.roles {
		p.roles[j] = roles.of([2]int64{int64(old), value(j)})
	}
}

// palette numbers different things from 0.
type palette[T comparable] map[T]int

func (p palette[T]) of(thing T) int {
	if _, known := p[thing]; !known {
		p[thing] = len(p)
	}
	return p[thing]
}
