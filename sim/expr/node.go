// Package expr is the expression language of rule files and formulas.
//
// [Parse] gives the syntax tree that package ring turns into rules. A [Formula]
// adds recurrences and is evaluated in rational arithmetic where it can be, and
// else in floating point with a running bound on the error. docs/formulas.md
// describes the language.
package expr

import (
	"fmt"
	"math/big"
	"strings"
)

// Node is a node of a syntax tree.
type Node struct {
	Kind  Kind
	Name  string   // of a Name, Index or Call; the symbol of an Operator
	Path  []string // what stands before the name: "left" in left.gap(i)
	Value *big.Rat // of a Literal; true is 1 and false is 0
	Args  []*Node
	Tests []string // of a Chain: the comparison between each two Args
}

// Kind is the form of a Node.
type Kind uint8

// The kinds.
const (
	Literal  Kind = iota
	Name          // x
	Index         // x[Args[0]]
	Call          // f(Args...)
	Operator      // + - * / % ^ and or not in; "?" chooses Args[1] or Args[2]; "[]" is Args[0][Args[1]]
	Chain         // a <= b < c, with the tests == != < <= > >=; the last may be "in" or "not in"
	Range         // Args[0]..Args[1]
	Set           // {Args...}, of values and ranges
	Member        // Args[0].Args[1], where Args[0] is more than a path, and Args[1] is a Name, Index or Call
)

// Binding returns the parts of n if it has the form "name in set".
func (n *Node) Binding() (name string, set *Node, ok bool) {
	if n.Kind != Operator || n.Name != "in" || n.Args[0].Kind != Name || n.Args[0].Path != nil {
		return "", nil, false
	}
	return n.Args[0].Name, n.Args[1], true
}

// IsMembership reports whether a test of a Chain is "in" or "not in", so that a set follows it.
func IsMembership(test string) bool { return test == "in" || test == "not in" }

// CheckPostfix returns an error if n takes a member of anything but a path, or an item of anything but a name or a list.
func (n *Node) CheckPostfix() error {
	switch {
	case n.Kind == Member:
		return fmt.Errorf("`%v` has no member %v", n.Args[0], n.Args[1])
	case n.Name == "[]" && n.Args[0].Kind != Set:
		return fmt.Errorf("`%v` is no list, so it has no item [%v]; a product is written with *", n.Args[0], n.Args[1])
	}
	return nil
}

// LikeInterval reports whether a list of two values, such as "0, K-1", could be
// mistaken for an interval with more values in it.
func LikeInterval(items []*Node) bool {
	if len(items) != 2 || items[1].Kind == Range || items[1].Kind == Set {
		return false
	}
	lo, hi := items[0], items[1]
	if lo.Kind == Operator && lo.Name == "-" && len(lo.Args) == 1 {
		return true
	}
	return lo.Kind == Literal && (hi.Kind != Literal || new(big.Rat).Sub(hi.Value, lo.Value).Cmp(big.NewRat(1, 1)) > 0)
}

// String spells n in one way, whatever spacing and brackets it was written with.
func (n *Node) String() string {
	var text strings.Builder
	n.write(&text, false)
	return text.String()
}

func (n *Node) write(text *strings.Builder, isOperand bool) {
	list := func(open, closing string) {
		text.WriteString(open)
		for i, arg := range n.Args {
			if i > 0 {
				text.WriteString(", ")
			}
			arg.write(text, false)
		}
		text.WriteString(closing)
	}
	for _, step := range n.Path {
		text.WriteString(step + ".")
	}
	switch {
	case n.Kind == Literal && n.Value.IsInt():
		text.WriteString(n.Value.RatString())
	case n.Kind == Literal:
		digits, _ := n.Value.FloatPrec()
		text.WriteString(n.Value.FloatString(digits))
	case n.Kind == Name:
		text.WriteString(n.Name)
	case n.Kind == Index:
		list(n.Name+"[", "]")
	case n.Kind == Call:
		list(n.Name+"(", ")")
	case n.Kind == Set:
		list("{", "}")
	case n.Kind == Member:
		fmt.Fprintf(text, "(%v).%v", n.Args[0], n.Args[1])
	case n.Name == "[]":
		fmt.Fprintf(text, "(%v)[%v]", n.Args[0], n.Args[1])
	case isOperand:
		text.WriteByte('(')
		n.write(text, false)
		text.WriteByte(')')
	default:
		for i, arg := range n.Args {
			text.WriteString(n.symbolBefore(i))
			arg.write(text, true)
		}
	}
}

func (n *Node) symbolBefore(operand int) string {
	switch {
	case len(n.Args) == 1:
		return n.Name + " "
	case operand == 0:
		return ""
	case n.Kind == Range:
		return ".."
	case n.Kind == Chain:
		return " " + n.Tests[operand-1] + " "
	case operand == 2:
		return " : "
	}
	return " " + n.Name + " "
}

// Loop returns the parts of n if it has the form "f(name in set, term)".
func (n *Node) Loop() (name string, set *Node, ok bool) {
	if n.Kind != Call || len(n.Args) != 2 {
		return "", nil, false
	}
	return n.Args[0].Binding()
}

// spans returns the parts of a set: each is one value, or the two ends of a range.
func (n *Node) spans() [][]*Node {
	switch n.Kind {
	case Range:
		return [][]*Node{n.Args}
	case Set:
		var spans [][]*Node
		for _, item := range n.Args {
			spans = append(spans, item.spans()...)
		}
		return spans
	}
	return [][]*Node{{n}}
}
