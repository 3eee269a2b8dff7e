package network

// NodeID is an index in System.Nodes.
type NodeID int32

// Node is one operation of an integer expression, evaluated at a process j.
// Truth values are 0 and 1. No operation can fail or overflow.
type Node struct {
	Op      Op
	A, B, C NodeID // the operands that Op takes; the others are 0
	Ref     int    // a variable's index in System.Vars, a draw's in System.Draws, or the depth of a loop
	Offset  int    // OpRead and OpIndex: places to the right of j, negative for the left
	Span           // bounds the value on every configuration, within ±2^60; one point for OpConst
}

// Op is the operation of a Node.
type Op uint8

// The operations.
const (
	OpConst Op = iota // Lo
	OpRead            // variable Ref of process (j+Offset) mod n
	OpIndex           // (j+Offset) mod n
	OpDraw            // draw Ref of the firing process
	OpAdd             // A + B
	OpSub             // A - B
	OpMul             // A * B
	OpDiv             // floor(A / B), where B.Lo >= 1
	OpMod             // A - B*floor(A / B), where B.Lo >= 1
	OpEqual           // A == B
	OpLess            // A < B
	OpAnd             // A and B, both truth values
	OpOr              // A or B, both truth values
	OpNot             // not A, a truth value
	OpIf              // B if the truth value A holds, else C
	OpTotal           // the sum of A over all processes; A reads no draw and no total
	OpBelow           // draw Ref, uniform in 0..A-1; 0 where A is 0

	// The operations on the graph. In each, A is a process: an OpIndex, an OpNeighbour or a constant.
	// A port is the place of a neighbour among those of a process in rising order, from 1.

	OpLoop      // the port that the loop of depth Ref has come to; with OpNeighbour, only of that loop's own A
	OpNeighbour // the neighbour of A at port B, or A itself if it has no such port
	OpPort      // the port of A at which process B is, or 0
	OpDegree    // the number of A's neighbours
	OpReadAt    // variable Ref of A

	// The loops of depth Ref over the ports of A. Their body B reads no draw.

	OpAny // whether B holds at some port
	OpSum // the sum of B
	OpMin // the least B, or Hi where A has no neighbour
	OpMax // the greatest B, or Lo where A has no neighbour
	OpNth // the port at which B holds after it has held at C others, or 0 if there is none
)

// IsArithmetic reports whether an operation depends on its operands' values alone, so that [Op.Apply] takes it.
func (op Op) IsArithmetic() bool { return OpAdd <= op && op <= OpIf }

// IsRead reports whether an operation reads a variable.
func (op Op) IsRead() bool { return op == OpRead || op == OpReadAt }

// IsLink reports whether an operation follows the edges of the graph.
func (op Op) IsLink() bool { return op >= OpLoop }

// IsLoop reports whether an operation runs over the neighbours of a process.
func (op Op) IsLoop() bool { return op >= OpAny }

// Operands returns the nodes that n reads.
func (n Node) Operands() []NodeID {
	switch n.Op {
	case OpConst, OpRead, OpIndex, OpDraw, OpLoop:
		return nil
	case OpNot, OpTotal, OpBelow, OpDegree, OpReadAt:
		return []NodeID{n.A}
	case OpIf, OpNth:
		return []NodeID{n.A, n.B, n.C}
	default:
		return []NodeID{n.A, n.B}
	}
}

// Apply returns the value of an operation from OpAdd to OpIf on the values of its operands.
func (op Op) Apply(a, b, c int64) int64 {
	switch op {
	case OpAdd:
		return a + b
	case OpSub:
		return a - b
	case OpMul:
		return a * b
	case OpDiv:
		return (a - OpMod.Apply(a, b, 0)) / b
	case OpMod:
		if a %= b; a < 0 {
			return a + b
		}
		return a
	case OpEqual:
		return Truth(a == b)
	case OpLess:
		return Truth(a < b)
	case OpAnd:
		return a & b
	case OpOr:
		return a | b
	case OpNot:
		return 1 - a
	case OpIf:
		if a != 0 {
			return b
		}
		return c
	}
	panic("network: the operation does not depend on its operands alone")
}

// Truth returns 1 for true and 0 for false.
func Truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}
