package network

// NodeID is an index in System.Nodes.
type NodeID int32

// Node is one operation of an integer expression, evaluated at a process j.
// Truth values are 0 and 1. No operation can fail or overflow.
type Node struct {
	Op      Op
	A, B, C NodeID // the operands that Op takes; the others are 0
	Ref     int    // OpRead: index in System.Vars; OpDraw: index in System.Draws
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
)

// Operands returns the nodes that n reads.
func (n Node) Operands() []NodeID {
	switch n.Op {
	case OpConst, OpRead, OpIndex, OpDraw:
		return nil
	case OpNot, OpTotal:
		return []NodeID{n.A}
	case OpIf:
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
