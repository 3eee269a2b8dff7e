package protocoltest

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"example.org/settle/sim/network"
	"example.org/settle/sim/protocol"
	"example.org/settle/sim/topology"
)

// GraphRuleFile is [RuleFile] for any graph. Its rules read neighbours in loops, which may nest, and through the
// pointer p. They pick neighbours, write to them, and may read the identifier id.
func GraphRuleFile(r *rand.Rand) string {
	return (&generator{Rand: r, onGraph: true, identified: r.IntN(4) == 0}).file()
}

// GraphSystem returns the system of a GraphRuleFile on a random graph of n processes, which need not be connected.
func GraphSystem(r *rand.Rand, n int) *network.System {
	edges := [][2]int32{{0, 1}}
	for range r.IntN(2 * n) {
		if a, b := r.Int32N(int32(n)), r.Int32N(int32(n)); a != b {
			edges = append(edges, [2]int32{a, b})
		}
	}
	graph, err := topology.New(n, edges)
	if err != nil {
		panic(err)
	}
	text := GraphRuleFile(r)
	p, err := protocol.Parse("random.toml", text)
	if err != nil {
		panic(err.Error() + "\n" + text)
	}
	setup, err := p.Setup(protocol.Request{Graph: graph, Params: protocol.Params{"n": big.NewRat(int64(n), 1)}})
	if err != nil {
		panic(err.Error() + "\n" + text)
	}
	return setup.System
}

// owner returns the path to some process: this one, one that p leads to, or that of a loop.
func (g *generator) owner() string {
	if g.loops > 0 && g.IntN(3) > 0 {
		return fmt.Sprintf("q%d.%s", 1+g.IntN(g.loops), g.oneOf("", "", "", "", "p."))
	}
	return g.oneOf("", "", "", "", "p.", "p.", "p.p.")
}

// readOnGraph returns a number that some process holds, or a loop over its neighbours.
func (g *generator) readOnGraph() string {
	name := g.variables[g.IntN(len(g.variables))].name
	switch kind := g.IntN(12); {
	case kind < 2 && g.loops < 2:
		return g.loop(g.oneOf("any", "all", "count"), func() string { return g.condition(0) })
	case kind == 2 && g.loops < 2:
		return g.loop(g.oneOf("sum", "min", "max"), func() string { return g.number(0) })
	case kind == 3 && g.loops < 2:
		return g.loop("first", func() string { return g.condition(0) }) + "." + name
	case kind == 4:
		if owner := g.owner(); owner != "" {
			return fmt.Sprintf("(%sp == %s)", owner, g.oneOf("none", "j", "p"))
		}
		return "(p == none)"
	case kind == 5:
		return g.oneOf(g.owner()+"degree", g.owner()+"j", "(2 * "+g.owner()+"p)")
	case kind == 6 && g.identified:
		return g.owner() + "id"
	}
	return g.owner() + name
}

// loop returns a loop over some process's neighbours. Its body makes no draw.
func (g *generator) loop(function string, body func() string) string {
	return g.loopOver(g.owner(), function, body)
}

func (g *generator) loopOver(owner, function string, body func() string) string {
	draws := g.draws
	g.loops, g.draws = g.loops+1, 0
	text := fmt.Sprintf("%s(q%d in %sneighbours, %s)", function, g.loops, owner, body())
	g.loops, g.draws = g.loops-1, draws
	return text
}

// pointer returns a value for p.
func (g *generator) pointer() string {
	return g.oneOf("none", "uniform(neighbours)", g.loopOver("", g.oneOf("first", "pick"), func() string { return g.condition(0) }))
}
