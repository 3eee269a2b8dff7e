package protocoltest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// RuleFile returns a random rule file that binds at any n from 2 up, and whose
// default n is 2 to 6. Between them such files use every operation, negative values,
// domains with holes or that differ by process, draws, idle rules, writes to a
// neighbour, invariants, and reads two places away. No rule leaves a domain or
// breaks the invariant. The protocol need not converge.
func RuleFile(r *rand.Rand) string { return (&generator{Rand: r}).file() }

func (g *generator) file() string {
	r := g.Rand
	var state, rules strings.Builder
	for _, name := range []string{"x", "y", "z"}[:1+r.IntN(3)] {
		v := variable{name: name, low: r.IntN(5) - 3, size: 2 + r.IntN(3), step: 1 + r.IntN(4)/3,
			pinned: r.IntN(5) == 0}
		g.variables = append(g.variables, v)
		fmt.Fprintf(&state, "%s = %q\n", name, v.domain())
	}
	if g.onGraph {
		state.WriteString("p = 'pointer'\n")
	}
	if g.identified {
		state.WriteString("id = 'identifier'\n")
	}
	invariant := ""
	if g.frozen = len(g.variables) > 1 && r.IntN(4) == 0; g.frozen {
		invariant = fmt.Sprintf("invariant = \"any(x == %d)\"\n", g.variables[0].low)
	}
	g.neighbours = r.IntN(4) == 0
	for range 1 + r.IntN(3) {
		g.rule(&rules)
	}
	g.draws = 0
	return fmt.Sprintf("%slegitimate = %q\n\n[parameters]\nn = %d\n\n[state]\n%s%s", invariant, g.legitimate(),
		2+r.IntN(5), &state, &rules)
}

// variable takes size values, step apart. A pinned one has only the lowest at process 0.
type variable struct {
	name            string
	low, size, step int
	pinned          bool
}

func (v variable) domain() string {
	values := make([]string, v.size)
	for i := range values {
		values[i] = fmt.Sprint(v.low + i*v.step)
	}
	if v.pinned {
		return fmt.Sprintf("j == 0 ? %d : {%s}", v.low, strings.Join(values, ", "))
	}
	return strings.Join(values, ", ")
}

type generator struct {
	*rand.Rand
	variables  []variable
	frozen     bool // whether the first variable is never written
	neighbours bool // whether rules may write to neighbours
	draws      int  // that the rule may still make

	onGraph, identified bool
	loops               int // over neighbours, around what is being written
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) rule(w *strings.Builder) {
	g.draws = 0
	fmt.Fprintf(w, "\n[[rule]]\nwhen = %q\n", g.condition(2))
	if g.IntN(6) == 0 {
		fmt.Fprintf(w, "on = %q\n", g.oneOf("0", "1..n-1", "0, n-1"))
	}
	g.draws = g.IntN(3)
	w.WriteString("set = [\n")
	for range (2 + g.IntN(10)) / 3 {
		written := g.variables
		if g.frozen {
			written = written[1:]
		}
		v, side, when := written[g.IntN(len(written))], "", "true"
		if g.neighbours && g.onGraph {
			side = g.oneOf("", "p.")
		} else if g.neighbours {
			side = g.oneOf("", "", "left.", "right.", "right.right.")
		}
		if g.IntN(3) == 0 {
			when = g.condition(1)
		}
		if v.pinned {
			when += " and " + side + "j != 0"
		}
		fmt.Fprintf(w, "  { if = %q, \"%s%s\" = \"%s %% %d * %d + %d\" },\n", when, side, v.name, g.number(2), v.size,
			v.step, v.low)
	}
	if g.onGraph && g.IntN(2) == 0 {
		fmt.Fprintf(w, "  { p = %q },\n", g.pointer())
	}
	w.WriteString("]\n")
}

func (g *generator) legitimate() string {
	switch g.IntN(6) {
	case 0:
		return "count(privileged) <= 1"
	case 1:
		return fmt.Sprintf("sum(%s) %% 3 == 0 or all(%s)", g.number(1), g.condition(1))
	case 2:
		return fmt.Sprintf("count(x == %s(x)) %s 2", g.oneOf("min", "max"), g.oneOf("<", ">="))
	}
	return fmt.Sprintf("count(%s) %s %s", g.condition(1), g.oneOf("==", "<=", ">"), g.oneOf("0", "1", "n/2"))
}

func (g *generator) read() string {
	if g.onGraph {
		return g.readOnGraph()
	}
	return g.oneOf("", "", "", "", "left.", "left.", "left.", "right.", "right.", "left.left.",
		"right.right.") + g.variables[g.IntN(len(g.variables))].name
}

func (g *generator) number(depth int) string {
	left := "left."
	if g.onGraph {
		left = "p."
	}
	if g.draws > 0 && g.IntN(3) == 0 {
		g.draws--
		return g.oneOf("coin(1/2)", "coin(0.3)", "uniform(0..2)", "uniform(-1, 2..4)", "pick(c in 0..2, c != "+left+"x)")
	}
	if depth == 0 {
		return g.oneOf(g.read(), g.read(), g.read(), g.read(), g.read(), g.read(), "1", "2", "(-3)",
			g.oneOf("j", left+"j", "n", "0"))
	}
	a, b := g.number(depth-1), g.number(g.IntN(depth))
	switch divisor := g.oneOf("2", "3", "4", "5", "(abs("+b+") + 1)", "max(1, "+b+")"); g.IntN(9) {
	case 0:
		return fmt.Sprintf("(%s %% %s)", a, divisor)
	case 1:
		return fmt.Sprintf("%s(%s / %s)", g.oneOf("floor", "ceil"), a, divisor)
	case 2:
		return fmt.Sprintf("(%s ? %s : %s)", g.condition(depth-1), a, b)
	case 3:
		return fmt.Sprintf("%s(%s, %s)", g.oneOf("min", "max"), a, b)
	case 4:
		return g.condition(depth - 1)
	}
	return fmt.Sprintf("(%s %s %s)", a, g.oneOf("+", "+", "-", "-", "*"), b)
}

func (g *generator) condition(depth int) string {
	switch kind := g.IntN(6); {
	case depth > 0 && kind < 2:
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), g.oneOf("and", "or"), g.condition(depth-1))
	case depth > 0 && kind == 2:
		return fmt.Sprintf("(not %s)", g.condition(depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", g.number(depth), g.oneOf("==", "!=", "!=", "<", "<=", ">", ">="), g.number(0))
}
