package expr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/settle/sim/input"
)

var (
	constants   = []string{"e", "pi"}
	quantifiers = []string{"sum", "product", "prod", "min", "max", "count", "all", "any"}
)

// checker finds the mistakes in a formula that do not depend on its parameters' values.
type checker struct {
	formula    *Formula
	parameters []string
	uses       map[string]bool
}

func (c *checker) value(n *Node, bound []string) error {
	if err := n.CheckPostfix(); err != nil {
		return err
	}
	switch {
	case n.Path != nil || n.Kind == Index:
		return fmt.Errorf("`%v` has no meaning in a formula; a recurrence is written E(n)", n)
	case n.Kind == Set && len(n.Args) == 1 && n.Args[0].Kind != Range:
		return fmt.Errorf("`%v` is a set, where a number is needed; write (%v) or floor(%[2]v)", n, n.Args[0])
	case n.Kind == Range || n.Kind == Set:
		return fmt.Errorf("`%v` is a set, where a number is needed", n)
	case n.Kind == Name:
		return c.name(n.Name, bound)
	case n.Kind == Call:
		return c.call(n, bound)
	case n.Name == "in":
		return cmp.Or(c.value(n.Args[0], bound), c.set(n.Args[1], bound))
	case n.Kind == Chain && IsMembership(n.Tests[len(n.Tests)-1]):
		last := len(n.Tests)
		return cmp.Or(c.values(n.Args[:last], bound), c.set(n.Args[last], bound))
	case n.Name == "[]":
		return c.values(append(slices.Clone(n.Args[0].Args), n.Args[1]), bound)
	}
	return c.values(n.Args, bound)
}

func (c *checker) values(nodes []*Node, bound []string) error {
	for _, n := range nodes {
		if err := c.value(n, bound); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) set(n *Node, bound []string) error {
	if n.Kind != Range && n.Kind != Set {
		return fmt.Errorf("`%v` is no set such as 1..n or {2, 3}", n)
	}
	for _, ends := range n.spans() {
		if err := c.values(ends, bound); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) name(name string, bound []string) error {
	clauses := c.formula.definitions[name]
	switch {
	case slices.Contains(bound, name):
	case slices.Contains(c.parameters, name):
		c.uses[name] = true
	case clauses != nil && len(clauses[0].head.Args) > 0:
		return ArgumentsError(name, len(clauses[0].head.Args), 0)
	case clauses == nil && !slices.Contains(constants, name):
		known := slices.Concat(bound, c.parameters, slices.Sorted(maps.Keys(c.formula.definitions)), constants)
		return fmt.Errorf("unknown name %q%s", name, input.Suggest(name, known))
	}
	return nil
}

func (c *checker) call(n *Node, bound []string) error {
	clauses := c.formula.definitions[n.Name]
	_, isFunction := functions[n.Name]
	switch name, set, isLoop := n.Loop(); {
	case clauses != nil && len(clauses[0].head.Args) != len(n.Args):
		return ArgumentsError(n.Name, len(clauses[0].head.Args), len(n.Args))
	case clauses != nil:
	case isLoop && slices.Contains(quantifiers, n.Name):
		return cmp.Or(c.set(set, bound), c.value(n.Args[1], append(slices.Clip(bound), name)))
	case isFunction:
		if err := CheckArguments(n.Name, len(n.Args)); err != nil {
			return err
		}
	case slices.Contains(quantifiers, n.Name):
		return fmt.Errorf("%s is written %[1]s(i in 1..n, term)", n.Name)
	case slices.Contains(slices.Concat(bound, c.parameters, constants), n.Name):
		return fmt.Errorf("%s is not a function; a product is written %[1]s*(...)", n.Name)
	case slices.Contains(c.parameters, strings.ToLower(n.Name)):
		return fmt.Errorf("unknown name %q%s", n.Name, input.Suggest(n.Name, c.parameters))
	default:
		known := slices.Concat(slices.Sorted(maps.Keys(c.formula.definitions)), quantifiers, Functions())
		return fmt.Errorf("unknown function %q%s", n.Name, input.Suggest(n.Name, known))
	}
	return c.values(n.Args, bound)
}
